//! Abilities that go off without being declared.

use crate::rules::game::prelude::*;
use crate::rules::play::gm::ruling::owe_the_unread;
use crate::rules::play::view::changes::{changes_since, tell_the_blows};

/// Two abilities could otherwise set each other off for ever.
const MOST_IN_A_TURN: usize = 3;

/// Sets off each Instant ability whose conditions have just come true, and says whether any went off.
pub fn set_off_instants(now: &mut Situation, cx: &mut Context) -> bool {
    if now.rules.spec.lexicon.instant.is_none() {
        return false;
    }
    for id in now.cast.ids() {
        if now.cast[id].sheet.abilities.is_empty() {
            continue;
        }
        let ready = Invocation::all(now, id).filter(|it| it.reading.goes_off() && can_go_off(*it));
        let ready = Vec::from_iter(ready.map(|it| (it.name.clone(), occasions(it))));
        let met = BTreeMap::from_iter(
            ready.iter().filter(|it| !it.1.is_empty()).map(|(name, all)| (name.clone(), all.len())),
        );
        let was = |name: &Term| now.cast[id].met.get(name).copied().unwrap_or(0);
        match ready.iter().find_map(|(name, all)| Some((name.clone(), *all.get(was(name))?))) {
            Some((name, other)) => {
                *now.cast[id].met.entry(name.clone()).or_default() += 1;
                if now.turn.gone_off.iter().filter(|it| **it == (id, name.clone())).count()
                    < MOST_IN_A_TURN
                {
                    now.turn.gone_off.push((id, name.clone()));
                    go_off(now, id, &name, other, false, cx);
                }
                return true;
            }
            None if met != now.cast[id].met => now.cast[id].met = met,
            None => {}
        }
    }
    false
}

/// It takes no action, so one that waits for its user to fall is not stopped by their falling.
fn can_go_off(Invocation { now, user, reading, .. }: Invocation) -> bool {
    let waits_for_the_fall = reading.prerequisites.iter().any(|condition| match condition {
        Requirement::Status { whom: Whom::User, name: status, is_borne: true } => {
            now.rules.spec.lexicon.fallen.as_ref() == Some(status) || status.is(Shared::OutOfAction)
        }
        Requirement::AtMost(track, 0) => now.spec().tracks.first() == Some(track),
        _ => false,
    });
    let actor = &now.cast[user];
    now.is_able(user) || (waits_for_the_fall && actor.present && !actor.condition.is_dead())
}

/// One for each time that its conditions now hold, with the attacker who was beaten if there is one.
fn occasions(it: Invocation) -> Vec<Option<ActorId>> {
    let holds = |other: Option<ActorId>| {
        it.unmet(other).iter().all(|it| matches!(it, Requirement::Wins(_)))
    };
    let Some(defence) = it.reading.follows_a_win() else {
        return Vec::from_iter((holds(None) && it.can_pay(&[])).then_some(None));
    };
    let won = it.now.turn.exchanges().filter(|(_, attack, exchange)| {
        exchange.target == it.user
            && exchange.defence().is_some_and(|it| it.verb.term() == *defence)
            && exchange
                .grade
                .as_ref()
                .is_some_and(|grade| it.now.rules.spec.is_failure(&grade.outcome))
            && holds(Some(attack.actor))
    });
    won.map(|(_, attack, _)| Some(attack.actor)).collect()
}

/// Nobody rolls. What harms falls on `other`, or is the GM's to place.
pub fn go_off(
    now: &mut Situation,
    id: ActorId,
    name: &Term,
    other: Option<ActorId>,
    by_hand: bool,
    cx: &mut Context,
) {
    let Some(it) = Invocation::all(now, id).find(|it| it.name == name && it.can_pay(&[])) else {
        return;
    };
    let mut plan = Plan::default();
    it.share_out(&mut plan, !by_hand || other.is_none() || it.reading.is_hostile());
    if other.is_none() {
        let unplaced = it
            .reading
            .clauses
            .iter()
            .filter(|it| it.is_unread() || it.whom == Some(Whom::Target) || it.is_hostile());
        plan.bestows = unplaced.map(|clause| it.left_to_the_gm(clause)).collect();
    }
    let impacts =
        [Impact::all(id, it.payment()), now.deliver_all(&plan, &[other.unwrap_or(id)])].concat();
    cx.say_of(
        &now.cast[id].sheet,
        Notice::GoesOff { name: now.name_of(id), ability: name.clone(), by_hand },
    );
    let before = now.cast.clone();
    owe_the_unread(now, id, &impacts, cx);
    let unread = impacts.iter().filter_map(|it| it.1.unread().cloned());
    let unread = Some(Value::all(unread)).filter(|it| !it.is_nothing()).map(Phrase::LeftToTheGm);
    tell_the_blows(now, &impacts, cx);
    now.impose(impacts, cx);
    let lines =
        Vec::from_iter(changes_since(now, &before).into_iter().chain(unread.map(Value::from)));
    if !lines.is_empty() {
        cx.say(Notice::Landed(lines.into()));
    }
}
