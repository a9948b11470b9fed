//! Answering an attack that waits behind another, so that one visit and one deadline serve for all.

use super::defend::{can_defend, give_answer, narrate_defence};
use crate::rules::game::prelude::*;

/// Asks the targets of queued attacks, unless their answer will come by itself.
pub fn ask_ahead(now: &mut Situation, cx: &mut Context) {
    if !now.is_individual() {
        return;
    }
    let mut asked = Vec::new();
    for (at, attack) in now.turn.actions.iter().enumerate() {
        let is_queued = attack.stage == Stage::Declared
            && attack.action.nature == Nature::Contested
            && attack.action.rolls();
        let is_needed = |&&id: &&ActorId| {
            let mut orders = cx.orders.layers(&now.cast[id]).flat_map(|it| &it.orders);
            attack.exchanges.iter().all(|it| it.target != id)
                && !cx.absent.contains(&now.cast[id].seat())
                && !orders.any(|it| it.duty == Duty::Defence && it.kind == now.mode_id)
                && can_defend(now, attack, id)
                && now.mode.forced_defence(now, id, attack).is_none()
        };
        asked.extend(
            attack
                .action
                .targets
                .iter()
                .filter(|_| is_queued)
                .filter(is_needed)
                .map(|&id| (at, id)),
        );
    }
    for (at, id) in asked {
        now.turn.actions[at].exchanges.push(Exchange::new(id, Answer::Owed(cx.ticket())));
    }
}

/// The attacker is not told which it is, since they could still change their attack.
pub fn keep_ready(now: &mut Situation, at: ExchangeAt, defence: Action, cx: &mut Context) {
    let (sheet, attacker) =
        (&now.cast[now.turn.exchange(at).target].sheet, now.turn.actions[at.action].actor);
    let mut entry = Entry::new(Fact::aside(Notice::AnswersAhead {
        name: sheet.name.clone(),
        attacker: now.name_of(attacker),
    }))
    .about(sheet);
    entry.passing.is_a_filing = true;
    cx.log(entry);
    now.turn.exchange_mut(at).answer = Answer::Ready(cx.ticket(), defence);
}

/// Gives one answer whose attack has now been made, or asks again if it no longer works. Says
/// whether there was one.
pub fn give_a_ready_answer(now: &mut Situation, cx: &mut Context) -> bool {
    let ready = now.turn.live_exchanges().find_map(|(at, attack, it)| match &it.answer {
        Answer::Ready(_, defence) => Some((at, attack, it.target, defence.clone())),
        _ => None,
    });
    let Some((at, attack, id, mut defence)) = ready else { return false };
    let bar = now
        .mode
        .legal_defences(now, id, attack)
        .into_iter()
        .find(|it| it.verb == defence.verb)
        .and_then(|it| it.bar);
    let barred = bar
        .map(|why| Err(Refusal::Barred { name: now.name_of(id), verb: defence.verb.clone(), why }));
    match barred.unwrap_or_else(|| now.mode.plan_defence(now, id, &mut defence, attack)) {
        Ok(()) => {
            narrate_defence(now, at, &defence, cx);
            give_answer(now, at, defence, cx)
        }
        Err(why) => {
            cx.say_of(
                &now.cast[id].sheet,
                Notice::AnswerFails { name: now.name_of(id), why: now.secret_of(id, why) },
            );
            now.turn.exchange_mut(at).answer = Answer::Owed(cx.ticket());
        }
    }
    true
}
