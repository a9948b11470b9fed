//! The Combat Actions: what each costs, what it asks of a player, and when it cannot be declared.

use super::leap::Approach;
use super::status::CombatStatus;
use super::weapon::{UNARMED, Weapon};
use super::{activation, attack, progress, stance};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::{self, Statistic};

vocabulary! {
    pub enum CombatAction {
        Attack,
        QuickAttack = "Quick Attack",
        Charge,
        Move,
        Run,
        Walk,
        Crawl,
        Climb,
        Leap,
        Jump,
        Stand,
        ActivateAbility = "Activate Ability",
        Channel,
        Reload,
        Brace,
        Wait,
        SkillRoll = "Skill Roll",
        Assist,
    }
}

/// The cost of a Double Action. Any other costs 1, unless it takes the rest of the turn.
pub const DOUBLE_ACTION: u8 = 2;

impl CombatAction {
    /// Whether it uses a character's one move of the turn.
    fn is_a_move(self) -> bool {
        matches!(
            self,
            Self::Move
                | Self::Run
                | Self::Walk
                | Self::Crawl
                | Self::Climb
                | Self::Leap
                | Self::Charge
        )
    }

    fn is_impossible_when_prone(self) -> bool {
        self == Self::Jump || (self.is_a_move() && self != Self::Crawl)
    }

    /// Whether it can be readied for a trigger, provided that it is a Single Action.
    fn can_be_readied(self) -> bool {
        !matches!(self, Self::Channel | Self::Reload | Self::Brace | Self::Wait)
    }
}

pub fn legal_actions(situation: &Situation, id: ActorId) -> Vec<Legal> {
    let mut actions = Vec::new();
    for &verb in CombatAction::VARIANTS {
        let mut legal = cost_and_choices(situation, id, verb);
        legal.can_be_held = verb.can_be_readied() && legal.cost == 1;
        legal.bar = why_barred(situation, id, verb, &legal).map(Remark::from);
        actions.push(legal);
    }

    actions.push(stance::legal(situation, id));
    actions.push(Legal { cost: DOUBLE_ACTION, ..Legal::plain(Verb::READY) });
    actions.push(Legal::plain(Verb::PASS));
    actions
}

fn cost_and_choices(situation: &Situation, id: ActorId, verb: CombatAction) -> Legal {
    let actor = &situation.cast[id];
    let plain = Legal::plain(verb.term());
    let rest_of_the_turn = situation.actions_left(id).max(1);
    let heading_on_a_map = if situation.map.is_some() { Need::Required } else { Need::Optional };

    match verb {
        CombatAction::Attack => Legal { cost: DOUBLE_ACTION, ..weapon_attack(situation, id, verb) },
        CombatAction::QuickAttack => weapon_attack(situation, id, verb),
        CombatAction::Charge => Legal {
            cost: DOUBLE_ACTION,
            heading: Need::Optional,
            ..weapon_attack(situation, id, verb)
        },
        CombatAction::Move | CombatAction::Walk => Legal { heading: Need::Required, ..plain },
        CombatAction::Run => Legal { cost: DOUBLE_ACTION, heading: Need::Required, ..plain },
        CombatAction::Crawl => Legal { heading: Need::Optional, ..plain },
        CombatAction::Climb => Legal {
            heading: heading_on_a_map,
            ..rolled_with(&[Statistic::Brawn, Statistic::Agility], actor, verb)
        },
        CombatAction::Leap => Legal {
            heading: heading_on_a_map,
            aims: Approach::terms(),
            ..rolled_with(&[Statistic::Agility], actor, verb)
        },
        CombatAction::Jump => rolled_with(&[Statistic::Agility, Statistic::Brawn], actor, verb),
        CombatAction::Stand => plain,
        CombatAction::ActivateAbility => activation::legal(situation, id),
        CombatAction::Channel => {
            let means = progress::items_to_channel(actor);
            Legal { means, cost: rest_of_the_turn, spend: Spend::Actions, ..plain }
        }
        CombatAction::Reload => {
            let means = progress::items_to_reload(actor);
            Legal { means, cost: rest_of_the_turn, spend: Spend::Actions, ..plain }
        }
        CombatAction::Brace => Legal { cost: rest_of_the_turn, ..plain }
            .against(Nature::Guarding, situation.opponents(id)),
        CombatAction::Wait => plain.against(Nature::Waiting, allies_to_wait_for(situation, id)),
        CombatAction::SkillRoll => free_form_roll(actor, verb),
        CombatAction::Assist => {
            free_form_roll(actor, verb).against(Nature::Rolled, allies_to_assist(situation, id))
        }
    }
}

/// A Charge takes a melee weapon and one target. Other attacks take any weapon, and several
/// targets if the character has a weapon for that.
fn weapon_attack(situation: &Situation, id: ActorId, verb: CombatAction) -> Legal {
    let actor = &situation.cast[id];
    let is_a_charge = verb == CombatAction::Charge;

    let mut means = Vec::new();
    let mut takes_several_targets = false;
    for name in actor.sheet.weapons.keys().cloned().chain([UNARMED]) {
        let weapon = Weapon::of(actor, Some(&name));
        if weapon.is_melee || !is_a_charge {
            means.push(Means::new(name, weapon.told()));
        }
        if weapon.targets > 1 && !is_a_charge {
            takes_several_targets = true;
        }
    }

    let legal = Legal {
        means,
        asks_with: Asks::FromAButton,
        takes_a_stat: true,
        ..Legal::plain(verb.term())
    };
    legal.against(Nature::Contested, situation.opponents(id).several_if(takes_several_targets))
}

/// A Skill Roll with one of these statistics, of which the first is the default.
fn rolled_with(statistics: &[Statistic], actor: &Actor, verb: CombatAction) -> Legal {
    let mut means = Vec::new();
    for &statistic in statistics {
        let value = Value::signed(SPEC.current(actor, statistic));
        means.push(statistic::as_means(statistic, value));
    }
    Legal { asks_with: Asks::FromAButton, ..Legal::rolled(verb.term(), means) }
}

/// A Skill Roll with any statistic, for something that the player describes.
fn free_form_roll(actor: &Actor, verb: CombatAction) -> Legal {
    Legal {
        needs_description: true,
        asks_with: Asks::Always,
        ..rolled_with(Statistic::VARIANTS, actor, verb)
    }
}

fn allies_to_assist(situation: &Situation, id: ActorId) -> Targets {
    Targets::one(situation, |other| {
        let is_an_ally = other != id && situation.cast.allies(id, other);
        if is_an_ally && situation.is_able(other) { None } else { Some(Said::IsNoAlly.into()) }
    })
}

fn allies_to_wait_for(situation: &Situation, id: ActorId) -> Targets {
    let turn = &situation.turn;
    Targets::one(situation, |other| {
        let acts_in_this_turn = turn.awaits(other) || turn.actions_of(other).next().is_some();
        if other != id && acts_in_this_turn { None } else { Some(Said::IsNotActing.into()) }
    })
}

fn why_barred(
    situation: &Situation,
    id: ActorId,
    verb: CombatAction,
    legal: &Legal,
) -> Option<Said> {
    let is_prone = situation.cast[id].condition.has(CombatStatus::Prone);
    if verb.is_a_move() && has_declared_a_move(situation, id) {
        return Some(Said::MovedAlready);
    }
    if is_prone && verb.is_impossible_when_prone() {
        return Some(Said::Prone);
    }

    let has_no_target = legal.targets.iter().all(|targets| targets.allowed().next().is_none());
    match verb {
        CombatAction::Stand if !is_prone => Some(Said::NotProne),
        CombatAction::ActivateAbility if legal.means.is_empty() => Some(Said::NoAbility),
        CombatAction::Channel | CombatAction::Reload if legal.means.is_empty() => {
            Some(Said::NothingToWorkOn { is_channelling: verb == CombatAction::Channel })
        }
        CombatAction::Wait if situation.actions_left(id) == 1 => Some(Said::TooLateToWait),
        CombatAction::Wait if has_no_target => Some(Said::NobodyToWaitFor),
        _ => None,
    }
}

fn has_declared_a_move(situation: &Situation, id: ActorId) -> bool {
    let mut declared = situation.turn.actions_of(id);
    declared.any(|earlier| earlier.action.verb.read().is_some_and(CombatAction::is_a_move))
}

/// What the game's rules add to an action's roll.
pub fn modifiers(situation: &Situation, id: ActorId, action: &Action) -> Vec<Modifier> {
    if action.nature == Nature::Contested {
        return attack::modifiers(situation, id, action);
    }
    match &action.with {
        Some(statistic) => vec![statistic::modifier(&situation.cast[id], statistic)],
        None => Vec::new(),
    }
}
