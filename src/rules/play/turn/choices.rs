//! What a menu or a suggestion offers for each part of an action.

use std::ops::RangeInclusive;

use crate::rules::game::prelude::*;

pub fn choices_for(legal: &Legal, field: Field, actor: ActorId, now: &Situation) -> Vec<Choice> {
    let cast = &now.cast;
    // Opponents first, as the likelier choice.
    let others = || {
        let mut others: Vec<_> = cast.in_sight().filter(|(id, _)| *id != actor).collect();
        others.sort_by_key(|(id, _)| (!now.is_able(*id), cast.allies(actor, *id)));
        others.into_iter().map(|(_, other)| other.name().as_str())
    };
    let plain = |name: String| Choice::plain(&name);
    let numbers = |all: RangeInclusive<u8>| all.map(|n| plain(n.to_string())).collect();
    match field {
        Field::Action if legal.bar.is_none() => vec![legal.choice()],
        Field::Aim => legal.aims.iter().map(|aim| Choice::plain(aim.as_str())).collect(),
        Field::With => legal.means_choices(),
        Field::Spend => {
            if let Spend::X(most) = legal.spend {
                numbers(1..=most)
            } else {
                Vec::new()
            }
        }
        Field::Cost => numbers(legal.cost..=now.actions_left(actor)),
        Field::Absorb => legal.absorb.map_or_else(Vec::new, |most| numbers(0..=most)),
        Field::Target => {
            let noted = |it: &Actor| Choice::noted(it.name().as_str(), &cast[it.team].name);
            let allowed = legal.targets.iter().flat_map(Targets::allowed).map(|id| &cast[id]);
            allowed.map(|it| Choice { who: Some(it.sheet.id), ..noted(it) }).collect()
        }
        Field::To if legal.heading != Need::Unwanted => others()
            .flat_map(|name| ["toward", "away from"].map(|way| [way, name].join(" ")))
            .map(plain)
            .collect(),
        Field::When => {
            let subjects = ["someone"].into_iter().chain(others());
            let seen =
                subjects.flat_map(|who| Trigger::phrases().map(move |cue| [who, cue].join(" ")));
            let mut triggers: Vec<Choice> = seen.map(plain).collect();
            triggers.insert(Trigger::phrases().count(), Choice::plain("the GM's word"));
            triggers
        }
        _ => Vec::new(),
    }
}
