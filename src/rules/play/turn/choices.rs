//! What a menu or a suggestion offers for each part of an action.

use std::ops::RangeInclusive;

use crate::rules::game::Situation;
use crate::rules::model::action::{
    ActionOption, Choice, LegalAction, OptionUse, Spend, Targets, Trigger,
};
use crate::rules::model::character::{ActorId, Cast};

pub fn choices_for(
    legal: &LegalAction,
    field: ActionOption,
    actor: ActorId,
    situation: &Situation,
) -> Vec<Choice> {
    match field {
        ActionOption::Action if legal.why_barred.is_none() => vec![legal.choice()],
        ActionOption::Aim => legal.aims.iter().map(|aim| Choice::plain(aim.as_str())).collect(),
        ActionOption::Choices => {
            let choices = legal.choices.iter();
            choices.map(|choice| Choice::noted(choice.name.as_str(), choice.note.clone())).collect()
        }
        ActionOption::With => legal.means_choices(),
        ActionOption::Spend => match legal.spend {
            Spend::X(most) => numbers(1..=most),
            _ => Vec::new(),
        },
        ActionOption::Cost => numbers(legal.cost..=situation.actions_left(actor)),
        ActionOption::Absorb => match legal.absorb {
            Some(most) => numbers(0..=most),
            None => Vec::new(),
        },
        ActionOption::Against => match legal.hardest_difficulty {
            Some(hardest) => numbers(0..=hardest),
            None => Vec::new(),
        },
        ActionOption::Target => targets(legal, &situation.cast),
        ActionOption::To if legal.heading != OptionUse::Unwanted => headings(situation, actor),
        ActionOption::When => triggers(situation, actor),
        _ => Vec::new(),
    }
}

fn numbers(range: RangeInclusive<u8>) -> Vec<Choice> {
    range.map(|number| Choice::plain(&number.to_string())).collect()
}

fn targets(legal: &LegalAction, cast: &Cast) -> Vec<Choice> {
    let mut choices = Vec::new();
    for id in legal.targets.iter().flat_map(Targets::allowed) {
        let target = &cast[id];
        let choice = Choice::noted(target.name().as_str(), &cast[target.team].name);
        choices.push(Choice { who: Some(target.sheet.id), ..choice });
    }
    choices
}

fn headings(situation: &Situation, actor: ActorId) -> Vec<Choice> {
    let mut choices = Vec::new();
    for name in names_of_the_others(situation, actor) {
        choices.push(Choice::plain(&format!("toward {name}")));
        choices.push(Choice::plain(&format!("away from {name}")));
    }
    choices
}

fn triggers(situation: &Situation, actor: ActorId) -> Vec<Choice> {
    let triggers_by = |who: &str| -> Vec<Choice> {
        Trigger::phrases().map(|cue| Choice::plain(&format!("{who} {cue}"))).collect()
    };
    let mut choices = triggers_by("someone");
    choices.push(Choice::plain("the GM's word"));
    for name in names_of_the_others(situation, actor) {
        choices.extend(triggers_by(name));
    }
    choices
}

/// The likelier choices come first: those who can act, and of those the opponents.
fn names_of_the_others<'a>(situation: &'a Situation, actor: ActorId) -> Vec<&'a str> {
    let cast = &situation.cast;
    let mut others: Vec<ActorId> =
        cast.known_to_the_sender().map(|(id, _)| id).filter(|&id| id != actor).collect();
    others.sort_by_key(|&id| (!situation.is_able(id), cast.are_allies(actor, id)));
    others.into_iter().map(|id| cast[id].name().as_str()).collect()
}
