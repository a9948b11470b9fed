//! One character by a file's rules: what they have, and what their numbers come to.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::dice::DiceError;
use crate::game_file::ruleset::{
    ActionRule, ByRank, ChoiceRule, Feature, Holder, Holders, NumberRule, Ruleset, TrackRule,
};
use crate::rules::model::ability::Whom;
use crate::rules::model::action::{Action, Verb};
use crate::rules::model::character::{Actor, Condition, Effect, EffectKind, Sheet, Weapon};
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::requirement::Circumstances;
use crate::rules::model::spec::Term;

/// With all that they bring along. It bounds the work that one character can be.
const MOST_FEATURES: usize = 300;

/// A character, as far as they are known: whoever an expression calls `self` or `target`.
#[derive(Clone)]
pub struct Subject<'a> {
    pub ruleset: &'a Ruleset,
    /// `None` is a blank one.
    pub sheet: Option<&'a Sheet>,
    /// `None` is how they are between conflicts.
    pub condition: Option<&'a Condition>,
    /// Their tracks as they came into the conflict.
    began: Option<&'a BTreeMap<Term, i32>>,
    /// What everyone has, then their entries, and then their effects.
    held: Rc<[Held<'a>]>,
    worked_out: Rc<WorkedOut>,
}

/// Each thing is worked out once, and only if it is asked for.
#[derive(Default)]
struct WorkedOut {
    /// A number that is asked for while it is being worked out depends on itself.
    numbers: RefCell<BTreeMap<Term, Result<i64, DiceError>>>,
    bounds: RefCell<BTreeMap<Term, Result<Bounds, DiceError>>>,
    unaffected: OnceCell<Rc<WorkedOut>>,
}

/// A feature that a character has, with an entry's rank or an effect's value.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub feature: &'a Feature,
    pub rank: i32,
    /// It is an effect, or has come with one.
    is_passing: bool,
}

/// The least and the most that a track can hold.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub least: i64,
    pub most: i64,
}

impl<'a> Subject<'a> {
    pub fn blank(ruleset: &'a Ruleset) -> Self {
        Self::as_far_as_known(ruleset, None, None)
    }

    pub fn at_rest(ruleset: &'a Ruleset, sheet: &'a Sheet) -> Self {
        Self::as_far_as_known(ruleset, Some(sheet), None)
    }

    pub fn new(ruleset: &'a Ruleset, sheet: &'a Sheet, condition: &'a Condition) -> Self {
        Self::as_far_as_known(ruleset, Some(sheet), Some(condition))
    }

    fn as_far_as_known(
        ruleset: &'a Ruleset,
        sheet: Option<&'a Sheet>,
        condition: Option<&'a Condition>,
    ) -> Self {
        let held = all_that_is_held(ruleset, sheet, condition).into();
        Self { ruleset, sheet, condition, began: None, held, worked_out: Rc::default() }
    }

    pub fn of(ruleset: &'a Ruleset, actor: &'a Actor) -> Self {
        Self {
            began: Some(&actor.starting_tracks),
            ..Self::new(ruleset, &actor.sheet, &actor.condition)
        }
    }

    // What they have.

    pub fn held(&self) -> &[Held<'a>] {
        &self.held
    }

    pub fn features(&self) -> impl DoubleEndedIterator<Item = &'a Feature> + Clone {
        self.held().iter().map(|held| held.feature)
    }

    /// An entry's rank or an effect's value, or 0 if they do not have it.
    pub fn rank_of(&self, name: &Term) -> i32 {
        match self.held().iter().find(|held| held.feature.name == *name) {
            Some(held) => held.rank,
            // Out of Action, Dead and Hidden are no file's.
            None => self.condition.is_some_and(|condition| condition.has_status(name)).into(),
        }
    }

    pub fn is_an_npc(&self) -> bool {
        self.sheet.is_some_and(|sheet| sheet.npc)
    }

    pub fn is_among(&self, Holders(holders): &Holders) -> bool {
        let is_theirs = |holder: &Holder| match holder {
            Holder::Players => !self.is_an_npc(),
            Holder::Npcs => self.is_an_npc(),
            Holder::Entry(entry) => self.unaffected().rank_of(entry) > 0,
        };
        holders.is_empty() || holders.iter().any(is_theirs)
    }

    pub fn is_immune_to(&self, kind_or_effect: &Term) -> bool {
        self.features().any(|feature| feature.immunities.contains(kind_or_effect))
    }

    /// Their sheet's own, and then those of their entries.
    pub fn weapons(&self) -> Vec<(&'a Term, &'a Weapon)> {
        let mut weapons: Vec<(&Term, &Weapon)> =
            self.sheet.iter().flat_map(|sheet| &sheet.weapons).collect();
        for (name, weapon) in self.features().flat_map(|feature| &feature.weapons) {
            if weapons.iter().all(|(other, _)| *other != name) {
                weapons.push((name, weapon));
            }
        }
        weapons
    }

    /// With their triggers. An entry's takes the place of an earlier one that has its name.
    pub fn actions(&self) -> Vec<&'a ActionRule> {
        latest_of_each_name(self.features().flat_map(|feature| &feature.actions))
    }

    pub fn defences(&self) -> Vec<&'a ActionRule> {
        latest_of_each_name(self.features().flat_map(|feature| &feature.defences))
    }

    pub fn choices(&self) -> impl Iterator<Item = &'a ChoiceRule> {
        let all = self.features().flat_map(|feature| &feature.choices);
        all.filter(|choice| self.is_among(&choice.terms.holders))
    }

    /// The rule for an action of theirs. It may come from an effect that they have since lost.
    pub fn rule_of(&self, action: &Action) -> Option<&'a ActionRule> {
        if action.verb == Verb::CHECK {
            return Some(&self.ruleset.check);
        }
        self.find_rule(action, |feature| &feature.actions)
    }

    pub fn rule_of_defence(&self, defence: &Action) -> Option<&'a ActionRule> {
        self.find_rule(defence, |feature| &feature.defences)
    }

    fn find_rule(
        &self,
        action: &Action,
        list_of: fn(&Feature) -> &Vec<ActionRule>,
    ) -> Option<&'a ActionRule> {
        let Verb::Own(name) = &action.verb else { return None };
        let find_in =
            |feature: &'a Feature| list_of(feature).iter().find(|rule| rule.name == *name);
        let source = action.source.as_ref().and_then(|source| self.ruleset.catalogue.get(source));
        source.and_then(find_in).or_else(|| self.features().rev().find_map(find_in))
    }

    // Their numbers.

    pub fn number_from(&self, formula: &Formula) -> Result<i64, DiceError> {
        formula.number(self)
    }

    /// Any of their numbers. In an open game, that may be one that the file does not name.
    pub fn number(&self, name: &Term) -> Result<i64, DiceError> {
        let rule = self.ruleset.number(name).or_else(|| self.ruleset.find_number(name.as_str()));
        match rule {
            Some(NumberRule::Track(track)) => self.track(track),
            Some(rule) => self.with_their_features(rule),
            None => Ok(self.unlisted_number(name)),
        }
    }

    pub fn track(&self, track: &TrackRule) -> Result<i64, DiceError> {
        // A conflict keeps no track that a character has no room in.
        match self.condition.filter(|condition| !condition.tracks.is_empty()) {
            Some(condition) => Ok(condition.tracks.get(&track.name).copied().unwrap_or(0).into()),
            None => Ok(self.start(track)?.saturating_add(self.lasting_change(&track.name))),
        }
    }

    pub fn start(&self, track: &TrackRule) -> Result<i64, DiceError> {
        if !self.has_track(track)? {
            return Ok(0);
        }
        self.unaffected().with_their_features(NumberRule::Track(track))
    }

    /// They always hold the start.
    pub fn bounds(&self, track: &TrackRule) -> Result<Bounds, DiceError> {
        once(&self.worked_out.bounds, &track.name, || {
            if !self.has_track(track)? {
                return Ok(Bounds::default());
            }
            let start = self.start(track)?;
            let bound = |formula: &Option<Formula>, usual| {
                formula.as_ref().map_or(Ok(usual), |formula| self.unaffected().number_from(formula))
            };
            Ok(Bounds {
                least: bound(&track.min, 0)?.min(start),
                most: bound(&track.max, start)?.max(start),
            })
        })
    }

    /// It must be for their kind of sheet, and within what they have of any row that it is in.
    fn has_track(&self, track: &TrackRule) -> Result<bool, DiceError> {
        for row in &self.ruleset.rows {
            let Some(place) = row.slots.iter().position(|slot| slot.track == track.name) else {
                continue;
            };
            let worth_so_far: i32 = row.slots[..=place].iter().map(|slot| slot.worth).sum();
            if self.unaffected().with_their_features(NumberRule::Row(row))? < worth_so_far.into() {
                return Ok(false);
            }
        }
        Ok(self.is_among(&track.holders))
    }

    /// How far from its start earlier conflicts have left a track.
    pub fn lasting_change(&self, track: &Term) -> i64 {
        let Some(sheet) = self.sheet else { return 0 };
        let harm = |name: &Term| i64::from(sheet.harm.get(name).copied().unwrap_or(0));
        harm(&gained(track)) - harm(track)
    }

    /// A track's number is its start. What an effect sets comes first, then what the sheet states,
    /// then what an entry sets, and last the file's own. Entries add nothing to what is stated.
    fn with_their_features(&self, rule: NumberRule) -> Result<i64, DiceError> {
        let name = rule.name();
        once(&self.worked_out.numbers, name, || {
            let (passing, lasting): (Vec<Held>, Vec<Held>) =
                self.held().iter().partition(|held| held.is_passing);
            let highest_set_by =
                |held| Ok(self.values(held, |feature| feature.sets.get(name))?.into_iter().max());
            let added_by = |held| {
                let values = self.values(held, |feature| feature.adds.get(name))?;
                Ok::<_, DiceError>(values.into_iter().fold(0, i64::saturating_add))
            };

            let base = match (highest_set_by(&passing)?, self.stated(name)) {
                (Some(set), _) => set.saturating_add(added_by(&lasting)?),
                (None, Some(stated)) => stated,
                (None, None) => {
                    let set: Option<i64> = highest_set_by(&lasting)?;
                    set.map_or_else(|| self.usual(rule), Ok)?.saturating_add(added_by(&lasting)?)
                }
            };
            Ok(base.saturating_add(added_by(&passing)?).saturating_add(self.shift(name)))
        })
    }

    fn values(
        &self,
        held: &[Held<'a>],
        formulas_of: impl Fn(&'a Feature) -> Option<&'a ByRank>,
    ) -> Result<Vec<i64>, DiceError> {
        let formulas = held.iter().filter_map(|held| formulas_of(held.feature)?.at(held.rank));
        formulas.map(|formula| self.number_from(formula)).collect()
    }

    fn usual(&self, rule: NumberRule) -> Result<i64, DiceError> {
        match rule {
            NumberRule::Stat(stat) => Ok(stat.default.unwrap_or(0).into()),
            NumberRule::Derived(derived) => self.number_from(&derived.formula),
            NumberRule::Track(track) => self.number_from(&track.start),
            NumberRule::Row(row) => Ok(row.slots.iter().map(|slot| i64::from(slot.worth)).sum()),
        }
    }

    fn unlisted_number(&self, name: &Term) -> i64 {
        let in_this_conflict = self.condition.and_then(|condition| condition.tracks.get(name));
        let between_conflicts = || self.stated(name).unwrap_or(0) + self.lasting_change(name);
        in_this_conflict.map_or_else(between_conflicts, |&value| value.into()) + self.shift(name)
    }

    /// No effect moves a track's start or its bounds.
    fn unaffected(&self) -> Self {
        if self.condition.is_none() {
            return self.clone();
        }
        Self {
            condition: None,
            began: None,
            held: self.held.iter().filter(|held| !held.is_passing).copied().collect(),
            worked_out: self.worked_out.unaffected.get_or_init(Rc::default).clone(),
            ..*self
        }
    }

    fn stated(&self, name: &Term) -> Option<i64> {
        self.sheet?.stats.get(name).map(i64::from)
    }

    /// By an effect of the GM's own making, or an ability's.
    fn shift(&self, name: &Term) -> i64 {
        self.condition.map_or(0, |condition| condition.shift(name).into())
    }
}

/// Every name is taken to be their own.
impl Circumstances for Subject<'_> {
    fn value(&self, quantity: &Quantity) -> Result<i64, DiceError> {
        let track = |name| self.ruleset.track(name).ok_or(DiceError::Circular);
        Ok(match quantity {
            Quantity::Number { name, .. } => self.number(name)?,
            Quantity::Bears { effect, .. } => self.rank_of(effect).into(),
            Quantity::Most { name, .. } => self.bounds(track(name)?)?.most,
            Quantity::Began { name, .. } => match self.began {
                Some(tracks) => tracks.get(name).copied().unwrap_or(0).into(),
                None => self.unaffected().track(track(name)?)?,
            },
            Quantity::IsAnNpc(_) => self.is_an_npc().into(),
            _ => 0,
        })
    }

    fn condition_of(&self, _: Whom) -> Option<&Condition> {
        self.condition
    }

    fn bears(&self, _: Whom, effect: &Term) -> Option<bool> {
        Some(self.rank_of(effect) > 0)
    }
}

fn all_that_is_held<'a>(
    ruleset: &'a Ruleset,
    sheet: Option<&Sheet>,
    condition: Option<&Condition>,
) -> Vec<Held<'a>> {
    let mut held = vec![Held { feature: &ruleset.common, rank: 1, is_passing: false }];
    for (name, &rank) in sheet.iter().flat_map(|sheet| &sheet.stats.0) {
        if let Some(feature) = ruleset.entry(name) {
            hold(ruleset, Held { feature, rank, is_passing: false }, &mut held);
        }
    }
    for effect in condition.iter().flat_map(|condition| &condition.effects) {
        if let Some(feature) = effect.kind.name().and_then(|name| ruleset.effect(name)) {
            hold(ruleset, Held { feature, rank: value_of(effect), is_passing: true }, &mut held);
        }
    }
    held[1..].sort_by_key(|held| (held.is_passing, held.feature.line));
    held
}

/// Adds a feature and all that comes with it. Of one that comes twice, the higher rank holds.
fn hold<'a>(ruleset: &'a Ruleset, new: Held<'a>, held: &mut Vec<Held<'a>>) {
    let mut waiting = vec![new];
    while let Some(next) = waiting.pop() {
        match held.iter().position(|other| other.feature.name == next.feature.name) {
            Some(index) if held[index].rank >= next.rank => continue,
            Some(index) => held[index].rank = next.rank,
            None if next.rank < 1 || held.len() >= MOST_FEATURES => continue,
            None => held.push(next),
        }

        for inclusion in
            next.feature.has.iter().filter(|inclusion| inclusion.from_rank <= next.rank)
        {
            if let Some(feature) = ruleset.catalogue.get(&inclusion.name) {
                waiting.push(Held { feature, rank: 1, ..next });
            }
        }
    }
}

fn once<T: Copy>(
    known: &RefCell<BTreeMap<Term, Result<T, DiceError>>>,
    name: &Term,
    work_out: impl FnOnce() -> Result<T, DiceError>,
) -> Result<T, DiceError> {
    if let Some(value) = known.borrow().get(name) {
        return value.clone();
    }
    known.borrow_mut().insert(name.clone(), Err(DiceError::Circular));
    let value = work_out();
    known.borrow_mut().insert(name.clone(), value.clone());
    value
}

fn latest_of_each_name<'a>(rules: impl Iterator<Item = &'a ActionRule>) -> Vec<&'a ActionRule> {
    let mut kept: Vec<&ActionRule> = Vec::new();
    for rule in rules {
        // Each entry's triggers are its own, whatever they are called.
        let is_replaced = |earlier: &&mut &ActionRule| {
            earlier.name == rule.name
                && rule.source.is_some()
                && (rule.trigger.is_none() || earlier.source.is_none())
        };
        match kept.iter_mut().find(is_replaced) {
            Some(earlier) => *earlier = rule,
            None => kept.push(rule),
        }
    }
    kept
}

pub fn value_of(effect: &Effect) -> i32 {
    if let EffectKind::Valued(_, value) = effect.kind { value } else { 1 }
}

/// A sheet's harm is what a track has lost. This is its name there for one that has gone up.
pub fn gained(track: &Term) -> Term {
    [track.as_str(), " gained"].concat().into()
}

/// To a size that is more than any track holds, and safe to add up.
pub fn to_track_size(number: i64) -> i32 {
    number.clamp(-99_999, 99_999) as i32
}
