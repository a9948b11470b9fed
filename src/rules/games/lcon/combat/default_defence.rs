//! The defence that the bot makes for a target who has no choice, or who does not choose.

use super::actions::LconAction;
use super::defence::{self, ChosenBy, DefenceKind};
use super::{attack, block, counter_attack, surprise};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::SPEC;
use crate::rules::games::lcon::statistic::Statistic;

/// The unaware can only Resist, and whoever delayed an attack for just this has already chosen.
pub fn forced(situation: &Situation, id: ActorId, attack: &DeclaredAction) -> Option<Action> {
    if attack.action.verb.is(LconAction::Clash) {
        return None;
    }
    if surprise::is_unaware_of(situation, id, attack) {
        let resist = Action::rolled(DefenceKind::Resist.term(), None);
        return Some(planned(situation, id, resist, attack));
    }

    let Some(Trigger::Seen { who, cue: Cue::Attacks, .. }) = situation.held_by(id)?.trigger else {
        return None;
    };
    if who.is_some_and(|awaited| awaited != attack.actor) {
        return None;
    }
    counter_attack::against(situation, id, attack).ok()
}

/// The best defence that costs nothing. A plain Clash is answered with the highest statistic.
pub fn best(situation: &Situation, id: ActorId, attack: &DeclaredAction) -> Action {
    let defender = &situation.cast[id];
    if attack.action.verb.is(LconAction::Clash) {
        let statistics = Statistic::terms().into_iter();
        let highest = statistics.max_by_key(|statistic| SPEC.current_stat(defender, statistic));
        return planned(situation, id, Action::rolled(LconAction::Clash.term(), highest), attack);
    }

    let mut options = options(situation, id, &attack.action);
    options.retain(|option| defence::why_barred(situation, id, attack, option.defence).is_none());

    let best = options.into_iter().max_by_key(|option| option.worth(defender, situation.settings));
    let chosen = match best {
        Some(option) => Action::rolled(option.defence.term(), option.shield),
        None => Action::rolled(DefenceKind::Resist.term(), None),
    };
    planned(situation, id, chosen, attack)
}

/// A defence that the bot might choose.
struct DefenceOption {
    defence: DefenceKind,
    shield: Option<Term>,
    /// How much damage a win would save.
    saves: i32,
}

impl DefenceOption {
    /// What it saves, weighed by the defender's average total. That is counted in halves, since a
    /// d12 adds 6.5.
    fn worth(&self, defender: &Actor, settings: &Settings) -> i32 {
        let statistic = self.defence.statistic(settings);
        let added = statistic.map_or(0, |statistic| SPEC.current_stat(defender, statistic));
        let average_total = (2 * added + 13).max(1);
        average_total * self.saves
    }
}

/// Their order breaks ties: of two that are worth the same, the later is chosen.
fn options(situation: &Situation, id: ActorId, attack: &Action) -> Vec<DefenceOption> {
    let damage = attack::first_damage(attack).map_or(0, |damage| damage.amount);
    // Against an attack that deals no damage, any win is as good as another.
    let saving = |amount: i32| if damage == 0 { 1 } else { amount };

    let resist =
        DefenceOption { defence: DefenceKind::Resist, shield: None, saves: saving(damage / 2) };
    let mut options = vec![resist];
    if let Some(shield) = block::shields(situation, id).into_iter().find(|shield| shield.is_free) {
        let saves = saving(shield.block.min(damage));
        options.push(DefenceOption {
            defence: DefenceKind::Block,
            shield: Some(shield.name),
            saves,
        });
    }
    options.push(DefenceOption {
        defence: DefenceKind::Dodge,
        shield: None,
        saves: saving(damage),
    });
    options
}

/// The defence that the bot has chosen, with its plan filled in.
fn planned(
    situation: &Situation,
    id: ActorId,
    mut chosen: Action,
    attack: &DeclaredAction,
) -> Action {
    // The bot chooses no Counter-Attack and no shield with a price, so it expects no refusal.
    defence::plan(situation, id, &mut chosen, attack, ChosenBy::Bot).ok();
    chosen
}
