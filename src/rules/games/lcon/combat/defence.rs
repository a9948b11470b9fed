//! The four ways of defending: which of them a target may choose, and the plan for one.

use super::actions::LconAction;
use super::passive::{self, RollToJoin};
use super::plan::ending_steady;
use super::{attack, block, counter_attack, rolls, surprise};
use crate::rules::game::prelude::*;
use crate::rules::games::lcon::affliction::Affliction;
use crate::rules::games::lcon::damage;
use crate::rules::games::lcon::said::Said;
use crate::rules::games::lcon::settings::{DODGE_STAT, RESIST_STAT};
use crate::rules::games::lcon::statistic::{ResourcePool, Statistic};

vocabulary! {
    pub enum DefenceKind { Dodge, Block, Resist, CounterAttack = "Counter-Attack" }
}

impl DefenceKind {
    /// A Counter-Attack has none of its own. It uses the delayed attack's.
    pub fn statistic(self, settings: &Settings) -> Option<Statistic> {
        match self {
            Self::Dodge => Some(settings.get(&DODGE_STAT).0),
            Self::Block => Some(Statistic::Perception),
            Self::Resist => Some(settings.get(&RESIST_STAT).0),
            Self::CounterAttack => None,
        }
    }

    /// What the attacker suffers when this defence wins with a crit.
    pub fn crit_bonus(self) -> Option<Affliction> {
        match self {
            Self::Dodge => Some(Affliction::Staggered),
            Self::Block => Some(Affliction::Dazed),
            Self::Resist | Self::CounterAttack => None,
        }
    }

    /// What winning with it does, for a menu.
    fn note(self, attack: &Action) -> Said {
        let is_with_a_weapon = attack.verb.is(LconAction::Attack);
        match self {
            Self::Dodge => Said::AllOrNothing,
            Self::Block if is_with_a_weapon => Said::LessDamage,
            Self::Resist if is_with_a_weapon => Said::HalfDamage,
            Self::Block | Self::Resist => Said::AWinStopsIt,
            Self::CounterAttack => Said::LoserTakesIt,
        }
    }
}

/// A plain Clash is answered in kind, with any statistic.
pub fn legal_defences(
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
) -> Vec<LegalAction> {
    let mut defences = Vec::new();
    if attack.action.verb.is(LconAction::Clash) {
        defences.push(LegalAction::rolled(LconAction::Clash.term(), situation.statistics(id)));
    } else {
        for &defence in DefenceKind::VARIANTS {
            defences.push(legal_defence(situation, id, attack, defence));
        }
    }
    defences.push(LegalAction::plain(Verb::WAIVE));
    defences
}

fn legal_defence(
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
    defence: DefenceKind,
) -> LegalAction {
    let mut legal = LegalAction {
        note: defence.note(&attack.action).into(),
        when_to_ask_with: WhenToAsk::FromAButton,
        spend: Spend::Optional,
        takes_a_stat: true,
        why_barred: why_barred(situation, id, attack, defence),
        ..LegalAction::rolled(defence.term(), Vec::new())
    };

    match defence {
        DefenceKind::Block => {
            for shield in block::shields(situation, id) {
                legal.with_choices.push(WithChoice::new(shield.name, Said::Block(shield.block)));
            }
            legal.absorb = most_to_absorb(situation, id, &attack.action);
        }
        DefenceKind::CounterAttack => {
            legal.spend = Spend::Unwanted;
            legal.absorb = most_to_absorb(situation, id, &attack.action);
        }
        DefenceKind::Dodge | DefenceKind::Resist => {}
    }
    legal
}

pub fn why_barred(
    situation: &Situation,
    id: ActorId,
    attack: &DeclaredAction,
    defence: DefenceKind,
) -> Option<Remark> {
    if defence == DefenceKind::Resist {
        return None;
    }
    if surprise::is_unaware_of(situation, id, attack) {
        return Some(Said::Unaware.into());
    }
    if defence == DefenceKind::CounterAttack {
        return counter_attack::against(situation, id, attack).err();
    }

    // To dodge or block in the middle of a dash makes the dash a rolled action.
    let is_dashing = situation
        .turn
        .actions_of(id)
        .any(|declared| attack.cause == Some(declared.ticket) && declared.action.heading.is_some());
    if is_dashing && rolls::has_finished_all_rolled_actions(situation, id) {
        return Some(Said::DashWouldRoll.into());
    }
    if defence == DefenceKind::Block && block::shields(situation, id).is_empty() {
        return Some(Said::NoShield.into());
    }
    None
}

/// How much of an attack's damage the target's Strength and Spirit could take.
fn most_to_absorb(situation: &Situation, target: ActorId, attack: &Action) -> Option<u8> {
    let parts = attack::undefended_damage(situation, target, attack);

    let mut most = 0;
    for pool in [ResourcePool::Strength, ResourcePool::Spirit] {
        let for_this_pool = parts.iter().filter(|part| damage::pool_that_absorbs(part) == pool);
        let through: i32 = for_this_pool.filter_map(|part| part.through).sum();
        most += through.min(situation.cast[target].condition.track(pool));
    }
    u8::try_from(most).ok()
}

/// Who chose a defence. The bot spends nothing on passive abilities for one that it chose.
#[derive(Clone, Copy, PartialEq)]
pub enum ChosenBy {
    Defender,
    Bot,
}

pub fn plan(
    situation: &Situation,
    id: ActorId,
    defence: &mut Action,
    attack: &DeclaredAction,
    chosen_by: ChosenBy,
) -> Result {
    if defence.verb.is(DefenceKind::CounterAttack) {
        return counter_attack::plan(situation, id, defence, attack);
    }
    if !defence.rolls() {
        return Ok(());
    }

    // A Block may work out an x for its own ability. Passive abilities get only the player's.
    let stated_x = defence.spend;
    defence.plan = ending_steady(&situation.cast[id].condition);
    if defence.verb.is(DefenceKind::Block)
        && let Some(ability) = Invocation::of(situation, id, &defence.clone())
    {
        block::plan_with_an_ability(situation, ability, defence, attack)?;
    }

    let roll = RollToJoin {
        statistic: rolls::statistic_for(situation, id, defence),
        kind: AffectedRolls::Defences,
        target: None,
        x: stated_x,
        may_spend: chosen_by == ChosenBy::Defender,
    };
    passive::join(situation, id, &roll, &mut defence.plan);
    Ok(())
}
