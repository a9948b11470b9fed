//! What the players come to know: who is there, and the numbers that open rolls have shown.

use crate::rules::game::prelude::*;
use crate::rules::play::cast::join::copy_names;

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
            let (alias, Actor { sheet, unseen, .. }) = (now.name_of(id), &mut now.cast[id]);
            (sheet.name, sheet.avatar) = unseen.take().unwrap_or_default();
            cx.say_of(sheet, Notice::IsSeen(alias, sheet.name.clone()));
        }
    }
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
