//! The parts of passive abilities that the bot cannot play. Nobody declares them, so the GM would
//! otherwise never hear of them.

use crate::rules::game::{Context, Invocation, Situation};
use crate::rules::model::ability::Whom;
use crate::rules::model::fact::{Notice, Value};
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::Term;
use crate::rules::model::state::PetitionKind;
use crate::rules::play::gm::ruling::lodge_petition;

/// What the bot cannot play of one ability.
struct UnplayedParts {
    ability: Term,
    parts: Vec<Value>,
}

/// Each is put to the GM once in a conflict, when the conditions that the bot can see first hold.
pub fn put_unplayed_parts_to_the_gm(situation: &mut Situation, context: &mut Context) {
    if situation.rules.spec.lexicon.passive.is_empty() {
        return;
    }
    for id in situation.cast.ids() {
        let unplayed: Vec<UnplayedParts> = Invocation::all(situation, id)
            .filter_map(|ability| unplayed_parts(situation, ability))
            .collect();

        for UnplayedParts { ability, parts } in unplayed {
            situation.cast[id].put_to_the_gm.push(ability.clone());
            let sheet = situation.cast[id].sheet.clone();
            let parts = situation.secret_of(id, Value::List(parts));
            let name = sheet.name.clone();
            context.say_of(&sheet, Notice::LeavesToTheGm { name, ability, parts: parts.clone() });
            lodge_petition(
                situation,
                &sheet,
                PetitionKind::Unread { actor: id, words: parts },
                context,
            );
        }
    }
}

/// `None` if the GM need not hear of this ability now.
fn unplayed_parts(situation: &Situation, ability: Invocation) -> Option<UnplayedParts> {
    let Invocation { user, name, reading, .. } = ability;
    let was_put_to_the_gm = situation.cast[user].put_to_the_gm.contains(name);
    if !reading.is_passive || !situation.is_able(user) || was_put_to_the_gm {
        return None;
    }

    let mut parts = Vec::new();
    for requirement in ability.unmet(None) {
        match requirement {
            Requirement::Unread(_) => parts.push(requirement.told()),
            // There is no target yet, so this one may come to hold.
            Requirement::Status { whom: Whom::Target, .. } => {}
            _ => return None,
        }
    }
    // An ability that goes off has its unread effects put to the GM then.
    if !reading.goes_off() {
        for clause in &reading.clauses {
            if situation.rules.game.leaves_to_the_gm(reading, clause) {
                parts.push(clause.told(situation.rules.spec));
            }
        }
    }

    if parts.is_empty() { None } else { Some(UnplayedParts { ability: name.clone(), parts }) }
}
