//! The parts of passive abilities that the bot cannot play. Nobody declares them, so the GM would
//! otherwise never hear of them.

use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::lodge_petition;

/// Each is put to the GM once in a conflict, when the conditions that the bot can see first hold.
pub fn put_the_unplayed_to_the_gm(now: &mut Situation, cx: &mut Context) {
    if now.rules.spec.lexicon.passive.is_empty() {
        return;
    }
    for id in now.cast.ids() {
        let unplayed = Vec::from_iter(Invocation::all(now, id).filter_map(unplayed_parts));
        for (name, parts) in unplayed {
            now.cast[id].put_to_the_gm.push(name.clone());
            let sheet = now.cast[id].sheet.clone();
            let parts = now.secret_of(id, parts);
            cx.say_of(
                &sheet,
                Notice::LeavesToTheGm {
                    name: sheet.name.clone(),
                    ability: name,
                    parts: parts.clone(),
                },
            );
            lodge_petition(now, &sheet, Plea::Unread(id, parts), cx);
        }
    }
}

fn unplayed_parts(ability: Invocation) -> Option<(Term, Value)> {
    let Invocation { now, user, name, reading, .. } = ability;
    if !reading.is_passive || !now.is_able(user) || now.cast[user].put_to_the_gm.contains(name) {
        return None;
    }
    let mut parts = Vec::new();
    for condition in ability.unmet(None) {
        match condition {
            Requirement::Unread(_) => parts.push(condition.told()),
            Requirement::Status { whom: Whom::Target, .. } => {}
            _ => return None,
        }
    }
    // One that goes off has its unread effects put to the GM then.
    for clause in reading.clauses.iter().filter(|_| !reading.goes_off()) {
        if now.rules.game.leaves_to_the_gm(reading, clause) {
            parts.push(clause.told(now.rules.spec));
        }
    }
    (!parts.is_empty()).then(|| (name.clone(), Value::List(parts)))
}
