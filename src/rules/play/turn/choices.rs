//! What a menu or a suggestion offers for each part of an action.

use crate::rules::game::prelude::*;

pub fn choices_for(legal: &Legal, field: Field, actor: ActorId, now: &Situation) -> Vec<Choice> {
    let cast = &now.cast;
    // Opponents first, as the likelier choice.
    let others = || {
        let mut others: Vec<_> = cast.present().filter(|(id, _)| *id != actor).collect();
        others.sort_by_key(|(id, _)| (!now.is_able(*id), cast.allies(actor, *id)));
        others.into_iter().map(|(_, other)| other.name().as_str())
    };
    let plain = |name: String| Choice::plain(&name);
    match field {
        Field::Action if legal.bar.is_none() => vec![legal.choice()],
        Field::Aim => legal.aims.iter().map(|aim| Choice::plain(aim.as_str())).collect(),
        Field::With => legal.means_choices(),
        Field::Spend => match legal.spend {
            Spend::X(most) => (1..=most).map(|x| plain(x.to_string())).collect(),
            _ => Vec::new(),
        },
        Field::Cost => {
            (legal.cost..=now.actions_left(actor)).map(|n| plain(n.to_string())).collect()
        }
        Field::Absorb => {
            legal.absorb.iter().flat_map(|&most| 0..=most).map(|n| plain(n.to_string())).collect()
        }
        Field::Target => {
            let actors = legal.targets.iter().flat_map(Targets::allowed).map(|id| &cast[id]);
            actors
                .map(|a| Choice {
                    who: Some(a.sheet.id),
                    name: a.name().as_str().into(),
                    note: cast[a.team].name.clone().into(),
                })
                .collect()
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
