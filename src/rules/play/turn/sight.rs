//! What the players come to know: who is there, and the numbers that open rolls have shown.

use super::ahead::has_filed;
use super::declare::declare_done;
use crate::rules::game::prelude::*;
use crate::rules::play::cast::join::copy_names;
use crate::text::look_alike;

/// Hides a character, who goes by another name until they are seen.
pub fn conceal(now: &mut Situation, id: ActorId, cx: &mut Context) {
    let alias = copy_names(now, &Name::fixed("Unseen"), 1).pop().unwrap_or_default();
    let Actor { sheet, unseen, .. } = &mut now.cast[id];
    unseen.get_or_insert((std::mem::replace(&mut sheet.name, alias), sheet.avatar.take()));
    now.impose(vec![Impact(id, Change::Gain(Effect::named(Shared::Hidden, Until::Removed)))], cx);
}

/// Gives their names back to those who are no longer Hidden.
pub fn unmask(now: &mut Situation, cx: &mut Context) {
    for id in now.cast.ids() {
        if now.cast[id].unseen.is_some() && !now.is_undetected(id) {
            let (alias, was_lurking) = (now.name_of(id), now.cast[id].lurks);
            stop_lurking(now, id, cx);
            let (mut name, avatar) = now.cast[id].unseen.take().unwrap_or_default();
            // A player may have taken the name, who could not be told that it was in use.
            if now.cast.present().any(|(_, other)| look_alike(other.name().as_str(), name.as_str()))
            {
                name = copy_names(now, &name, 1).pop().unwrap_or(name);
            }
            let sheet = &mut now.cast[id].sheet;
            (sheet.name, sheet.avatar) = (name.clone(), avatar);
            let notice = if was_lurking {
                Notice::ComesIntoSight(name)
            } else {
                Notice::IsSeen { alias, name }
            };
            cx.say_of(sheet, notice);
        }
    }
}

/// An action shows that a lurker is there if it has prose, or is between them and anyone else.
pub fn give_away_any_lurker(now: &mut Situation, id: ActorId, action: &Action, cx: &mut Context) {
    let involved = [&[id], &action.targets[..]].concat();
    let is_only_held = action.trigger.is_some() && now.cast[id].lurks;
    if !is_only_held && involved.iter().any(|&other| !now.cast[other].lurks) {
        involved.into_iter().for_each(|other| stop_lurking(now, other, cx));
    } else if action.description.is_some() {
        stop_lurking(now, id, cx);
    }
}

fn stop_lurking(now: &mut Situation, id: ActorId, cx: &mut Context) {
    if now.cast[id].lurks {
        // What it has done up to now stays secret.
        Lurkers::of(now).hide_in(&mut cx.traces.events);
        now.cast[id].lurks = false;
    }
}

/// A turn that waited for the GM would show that someone is there. So a lurker lets its own go by,
/// unless something is filed for it, no player has yet had a turn, or no other NPC is left.
pub fn lies_in_wait(now: &Situation, id: ActorId, at: Moment) -> bool {
    if !now.cast[id].lurks || has_filed(now, id) {
        return false;
    }
    let has_a_player = |slot: &Slot| {
        now.cast.present().any(|(other, it)| it.seat() != Seat::Gm && slot.holds(other, &now.cast))
    };
    let first_round = if now.surprise.is_empty() { 1 } else { 0 };
    let players_have_begun =
        at.round > first_round || now.order_of(at.round).iter().take(at.slot).any(has_a_player);
    let is_a_known_npc =
        |(other, it): (ActorId, &Actor)| it.seat() == Seat::Gm && !it.lurks && now.is_able(other);
    players_have_begun && now.cast.present().any(is_a_known_npc)
}

/// Ends a lurker's turn once nothing is filed for it and no other NPC has yet to declare. Says
/// whether there was one.
pub fn let_a_lurker_be(now: &mut Situation, cx: &mut Context) -> bool {
    let is_waiting = |&id: &ActorId| now.turn.awaits(id) && lies_in_wait(now, id, now.turn.moment);
    let Some(lurker) = now.cast.ids().find(is_waiting) else { return false };
    let gm_is_declaring =
        now.cast.known().any(|(id, actor)| actor.seat() == Seat::Gm && now.turn.awaits(id));
    !gm_is_declaring && declare_done(now, lurker, cx).is_ok()
}

/// After an action's own roll, or one of its exchanges.
pub fn note_what_it_shows(
    now: &mut Situation,
    at: usize,
    exchange: Option<usize>,
    cx: &mut Context,
) {
    let declared @ DeclaredAction { actor, action, .. } = &now.turn.actions[at];
    let (roller, target, roll, grade) = match exchange.map(|at| &declared.exchanges[at]) {
        Some(it) => (it.target, Some(it.target), &it.roll, &it.grade),
        None => (*actor, action.targets.first().copied(), &declared.roll, &declared.grade),
    };
    let added = roll
        .iter()
        .flat_map(|it| &it.modifiers)
        .filter(|it| matches!(it.amount, Amount::Statistic(_)));
    let faced =
        grade.iter().flat_map(|it| &it.shows).filter_map(|name| Some((target?, name.clone())));
    let mut shown = Vec::from_iter(added.map(|it| (roller, it.source.clone())).chain(faced));
    shown.retain(|(id, _)| now.cast[*id].sheet.npc && !now.is_hidden(*id));
    // An attack gives its maker away, once it has caught all its targets unaware.
    let is_made = !declared.is_open() && action.attacks();
    let given_away = Impact::all(
        *actor,
        now.cast[*actor].condition.lose(Shared::Hidden).into_iter().filter(|_| is_made),
    );
    for (id, name) in shown {
        let stats = now.cast[id].sheet.stats.0.iter();
        let known = stats
            .map(|(key, value)| (key.clone(), *value))
            .find(|(key, _)| same(key.as_str(), name.as_str()));
        if let Some((key, value)) =
            known.filter(|(key, value)| now.cast[id].shown.get(key) != Some(value))
        {
            now.cast[id].shown.insert(key, value);
        }
    }
    if !given_away.is_empty() {
        now.impose(given_away, cx);
    }
}
