//! What the players come to know of NPCs: who they are, and the numbers that open rolls have shown.

use super::lurkers::stop_lurking;
use crate::rules::game::{Context, Situation};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::character::{Actor, ActorId, Change, Effect, Impact, Until};
use crate::rules::model::fact::Notice;
use crate::rules::model::roll::{Grade, ModifierAmount, Roll};
use crate::rules::model::spec::Term;
use crate::rules::model::state::DeclaredAction;
use crate::rules::play::cast::secret_names::{new_alias, unused_name};
use crate::text::{look_alike, same_name};

/// Hides a character, who has no picture and goes by another name until they are seen.
pub fn conceal(situation: &mut Situation, id: ActorId, context: &mut Context) {
    let alias = new_alias(&situation.cast);
    let actor = &mut situation.cast[id];
    let true_name = std::mem::replace(&mut actor.sheet.name, alias);
    actor.true_identity = Some((true_name, actor.sheet.avatar.take()));

    let hidden = Effect::named(SharedStatus::Hidden, Until::Removed);
    situation.impose(vec![Impact(id, Change::Gain(hidden))], context);
}

/// Gives their names and pictures back to those who are no longer Hidden.
pub fn unmask(situation: &mut Situation, context: &mut Context) {
    for id in situation.cast.ids() {
        if situation.cast[id].true_identity.is_some() && !situation.is_undetected(id) {
            reveal(situation, id, context);
        }
    }
}

fn reveal(situation: &mut Situation, id: ActorId, context: &mut Context) {
    let alias = situation.name_of(id);
    let was_lurking = situation.cast[id].lurks;
    stop_lurking(situation, id, context);

    let (mut name, avatar) = situation.cast[id].true_identity.take().unwrap_or_default();
    // A player may have taken the name, who could not be told that it was in use.
    let is_taken =
        situation.cast.present().any(|(_, other)| look_alike(other.name().as_str(), name.as_str()));
    if is_taken {
        name = unused_name(&situation.cast, &name);
    }
    let sheet = &mut situation.cast[id].sheet;
    sheet.name = name.clone();
    sheet.avatar = avatar;

    let notice =
        if was_lurking { Notice::ComesIntoSight(name) } else { Notice::IsSeen { alias, name } };
    context.say_of(sheet, notice);
}

/// Follows the roll of the action at `index`, or the settling of one of its exchanges.
pub fn note_what_a_roll_shows(
    situation: &mut Situation,
    index: usize,
    exchange_index: Option<usize>,
    context: &mut Context,
) {
    let declared = &situation.turn.actions[index];
    let attacker = declared.actor;
    // An attack gives its maker away, once it has caught all its targets unaware.
    let gives_its_maker_away = declared.action.attacks() && !declared.is_open();

    let mut shown = statistics_shown(declared, exchange_index);
    shown.retain(|shown| {
        situation.cast[shown.whose].sheet.npc && !situation.has_secret_numbers(shown.whose)
    });
    for ShownStatistic { whose, name } in shown {
        note_as_shown(&mut situation.cast[whose], &name);
    }

    if gives_its_maker_away {
        let changes =
            situation.cast[attacker].condition.changes_to_lose_status(SharedStatus::Hidden);
        if !changes.is_empty() {
            situation.impose(Impact::all_on(attacker, changes), context);
        }
    }
}

struct ShownStatistic {
    whose: ActorId,
    name: Term,
}

/// Those that the roller added, and those of the target's that the grade was set against.
fn statistics_shown(
    declared: &DeclaredAction,
    exchange_index: Option<usize>,
) -> Vec<ShownStatistic> {
    let mut shown = Vec::new();
    match exchange_index {
        Some(index) => {
            let exchange = &declared.exchanges[index];
            shown.extend(statistics_added(exchange.target, exchange.roll.as_ref()));
            shown.extend(statistics_faced(exchange.target, exchange.grade.as_ref()));
        }
        None => {
            shown.extend(statistics_added(declared.actor, declared.roll.as_ref()));
            if let Some(&target) = declared.action.targets.first() {
                shown.extend(statistics_faced(target, declared.grade.as_ref()));
            }
        }
    }
    shown
}

fn statistics_added(roller: ActorId, roll: Option<&Roll>) -> impl Iterator<Item = ShownStatistic> {
    roll.into_iter()
        .flat_map(|roll| &roll.modifiers)
        .filter(|modifier| matches!(modifier.amount, ModifierAmount::Statistic(_)))
        .map(move |modifier| ShownStatistic { whose: roller, name: modifier.source.clone() })
}

fn statistics_faced(
    target: ActorId,
    grade: Option<&Grade>,
) -> impl Iterator<Item = ShownStatistic> {
    let names = grade.into_iter().flat_map(|grade| &grade.revealed_stats);
    names.map(move |name| ShownStatistic { whose: target, name: name.clone() })
}

fn note_as_shown(actor: &mut Actor, statistic: &Term) {
    let mut statistics = actor.sheet.stats.0.iter();
    if let Some((name, value)) =
        statistics.find(|(name, _)| same_name(name.as_str(), statistic.as_str()))
    {
        actor.shown.insert(name.clone(), *value);
    }
}
