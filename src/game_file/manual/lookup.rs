//! Finding all that a game calls by one name.

use std::collections::BTreeMap;

use super::{DAMAGE, ManualPart, deeds, features, numbers, rolls};
use crate::game_file::ruleset::{ActionRule, ChoiceRule, Feature, FeatureKind, MOVE, Ruleset};
use crate::rules::game::Article;
use crate::rules::model::action::Choice;
use crate::rules::model::fact::Value;
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold, same_name};

/// Hundreds of monsters may each have a Bite of their own. Past so many, they are only named.
const MOST_OF_ONE_NAME: usize = 3;
/// The same, of the things that one entry or effect lets its holder do.
const MOST_OF_ONE_FEATURE: usize = 8;

/// The entries that a file gives one `group`, or those that it gives none.
pub struct Group<'a> {
    pub name: Option<&'a Typed>,
    pub members: Vec<&'a Term>,
}

/// Something that a feature lets its holder do.
#[derive(Clone, Copy)]
enum Deed<'a> {
    Action(&'a ActionRule),
    Defence(&'a ActionRule),
    Choice(&'a ChoiceRule),
}

/// Every name that can be looked up, with what it is. It words no rule, so it is cheap.
pub fn topics(ruleset: &Ruleset) -> Vec<Choice> {
    let topic = |name: &Term, kind: Value| Choice::noted(name.as_str(), kind);
    let mut topics = Vec::new();
    topics.extend(deeds_of(&ruleset.common).map(|deed| topic(deed.name(), deed.kind())));
    for Group { name, members } in groups(ruleset) {
        let size = ManualPart::AGroup(members.len());
        topics.extend(name.map(|name| Choice::noted(name.as_str(), size)));
    }
    topics.extend(ruleset.catalogue.all().map(|feature| topic(&feature.name, kind_of(feature))));
    topics.extend(ruleset.numbers().map(|number| topic(number.name(), ManualPart::ANumber.into())));
    topics.extend(ruleset.rolls.iter().map(|roll| topic(&roll.name, ManualPart::ARoll.into())));
    if numbers::damage(ruleset).is_some() {
        topics.push(topic(&DAMAGE, ManualPart::ARule.into()));
    }

    let is_unlisted = |name: &&Term| ruleset.catalogue.get(name).is_none();
    for name in ruleset.deed_names.values().filter(is_unlisted) {
        topics.push(topic(name, ManualPart::AnAction.into()));
    }
    for name in ruleset.choice_names.values().filter(is_unlisted) {
        topics.push(topic(name, ManualPart::AChoice.into()));
    }
    topics
}

/// Empty if nothing has this name, in any letter case.
pub fn look_up(ruleset: &Ruleset, name: &str) -> Vec<Article> {
    let mut articles = Vec::new();
    if let Some(feature) = ruleset.catalogue.find(name) {
        articles.extend(feature_with_its_deeds(feature, ruleset));
    }
    articles.extend(deeds_called(name, ruleset));
    if let Some(number) = ruleset.find_number(name) {
        articles.push(Article::new(ManualPart::ANumber, numbers::number(number, ruleset)));
    }
    if let Some(roll) = ruleset.rolls.iter().find(|roll| same_name(roll.name.as_str(), name)) {
        articles.push(Article::new(ManualPart::ARoll, rolls::by_itself(roll, ruleset)));
    }
    for Group { name: group, members } in groups(ruleset) {
        if group.is_some_and(|group| same_name(group.as_str(), name)) {
            let size = ManualPart::AGroup(members.len());
            articles.push(Article::new(size, vec![Value::commas(members)]));
        }
    }

    if same_name(name, DAMAGE.as_str()) {
        articles
            .extend(numbers::damage(ruleset).map(|lines| Article::new(ManualPart::ARule, lines)));
    }
    if same_name(name, MOVE.as_str())
        && let Some(line) = deeds::plain_move(ruleset)
    {
        articles.push(Article::new(ManualPart::AnAction, vec![line]));
    }
    articles
}

/// In the order of the file.
pub fn groups(ruleset: &Ruleset) -> Vec<Group<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut places = BTreeMap::new();
    for entry in ruleset.catalogue.entries() {
        let name = group_of(entry);
        let place = *places.entry(name.map(Typed::as_str)).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.members.push(&entry.name),
            None => groups.push(Group { name, members: vec![&entry.name] }),
        }
    }
    groups
}

fn group_of(feature: &Feature) -> Option<&Typed> {
    match &feature.kind {
        FeatureKind::Entry { group, .. } => group.as_ref(),
        _ => None,
    }
}

fn kind_of(feature: &Feature) -> Value {
    match group_of(feature) {
        Some(group) => group.into(),
        None if feature.is_an_effect() => ManualPart::AnEffect.into(),
        None => ManualPart::AnEntry.into(),
    }
}

/// One that is only its deeds, as an ability is, has no article of its own.
fn feature_with_its_deeds(feature: &Feature, ruleset: &Ruleset) -> Vec<Article> {
    let mut articles = Vec::new();
    for deed in deeds_of(feature).take(MOST_OF_ONE_FEATURE) {
        let heading = ManualPart::Headed { kind: deed.kind(), name: deed.name().clone() };
        articles.push(Article::new(heading, deed.lines(feature, ruleset)));
    }
    let others = Value::commas(deeds_of(feature).skip(MOST_OF_ONE_FEATURE).map(Deed::name));
    if !others.is_nothing() {
        articles.push(Article::new(ManualPart::AlsoHas, vec![others]));
    }

    let mut lines = features::feature(feature, ruleset);
    if lines.is_empty() && articles.is_empty() {
        lines.push(ManualPart::NoRules.into());
    }
    if !lines.is_empty() {
        articles.insert(0, Article::new(kind_of(feature), lines));
    }
    articles
}

/// Whoever has them, but for a feature of the same name, whose deeds are shown with it.
fn deeds_called(name: &str, ruleset: &Ruleset) -> Vec<Article> {
    let folded = fold(name);
    if !ruleset.deed_names.contains_key(&folded) && !ruleset.choice_names.contains_key(&folded) {
        return Vec::new();
    }

    let mut articles = Vec::new();
    let mut other_holders = Vec::new();
    for feature in ruleset.features().filter(|feature| fold(feature.name.as_str()) != folded) {
        for deed in deeds_of(feature).filter(|deed| deed.is_called(name)) {
            let source = match feature.kind {
                FeatureKind::Common => None,
                _ => Some(feature.name.clone()),
            };
            if articles.len() < MOST_OF_ONE_NAME {
                let heading = ManualPart::FromA { kind: deed.kind(), source };
                articles.push(Article::new(heading, deed.lines(feature, ruleset)));
            } else {
                other_holders.extend(source);
            }
        }
    }
    if !other_holders.is_empty() {
        articles.push(Article::new(ManualPart::OthersWithIt, vec![Value::commas(other_holders)]));
    }
    articles
}

fn deeds_of(feature: &Feature) -> impl Iterator<Item = Deed<'_>> {
    let actions = feature.actions.iter().map(Deed::Action);
    let defences = feature.defences.iter().map(Deed::Defence);
    actions.chain(defences).chain(feature.choices.iter().map(Deed::Choice))
}

impl<'a> Deed<'a> {
    fn name(self) -> &'a Term {
        match self {
            Self::Action(rule) | Self::Defence(rule) => &rule.name,
            Self::Choice(choice) => &choice.name,
        }
    }

    /// A choice also goes by the name of each of its options.
    fn is_called(self, name: &str) -> bool {
        let options = match self {
            Self::Choice(choice) => choice.options.as_slice(),
            _ => &[],
        };
        let mut names = options.iter().map(|option| &option.name).chain([self.name()]);
        names.any(|own| same_name(own.as_str(), name))
    }

    fn kind(self) -> Value {
        Value::from(match self {
            Self::Action(rule) if rule.trigger.is_some() => ManualPart::ATrigger,
            Self::Action(_) => ManualPart::AnAction,
            Self::Defence(_) => ManualPart::ADefence,
            Self::Choice(_) => ManualPart::AChoice,
        })
    }

    fn lines(self, source: &Feature, ruleset: &Ruleset) -> Vec<Value> {
        match self {
            Self::Action(rule) => deeds::action(rule, source, ruleset),
            Self::Defence(rule) => deeds::defence(rule, source, ruleset),
            Self::Choice(choice) => deeds::choice(choice, ruleset),
        }
    }
}
