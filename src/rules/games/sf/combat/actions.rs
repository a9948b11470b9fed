//! The Combat Actions: what each costs, what it asks of a player, and when it cannot be declared.

use super::leap::Approach;
use super::status::CombatStatus;
use super::weapon::{SfWeapon, UNARMED};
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

pub fn legal_actions(situation: &Situation, id: ActorId) -> Vec<LegalAction> {
    let mut actions = Vec::new();
    for &verb in CombatAction::VARIANTS {
        let mut legal = cost_and_choices(situation, id, verb);
        legal.can_be_held = verb.can_be_readied() && legal.cost == 1;
        legal.why_barred = why_barred(situation, id, verb, &legal).map(Remark::from);
        actions.push(legal);
    }

    actions.push(stance::legal(situation, id));
    actions.push(LegalAction { cost: DOUBLE_ACTION, ..LegalAction::plain(Verb::READY) });
    situation.offer_to_improvise(id, LegalAction::improvised_with_a_roll(1), &mut actions);
    actions.push(LegalAction::plain(Verb::PASS));
    actions
}

fn cost_and_choices(situation: &Situation, id: ActorId, verb: CombatAction) -> LegalAction {
    let actor = &situation.cast[id];
    let plain = LegalAction::plain(verb.term());
    let rest_of_the_turn = situation.actions_left(id).max(1);
    let heading_on_a_map =
        if situation.map.is_some() { OptionUse::Required } else { OptionUse::Optional };

    match verb {
        CombatAction::Attack => {
            LegalAction { cost: DOUBLE_ACTION, ..weapon_attack(situation, id, verb) }
        }
        CombatAction::QuickAttack => weapon_attack(situation, id, verb),
        CombatAction::Charge => LegalAction {
            cost: DOUBLE_ACTION,
            heading: OptionUse::Optional,
            ..weapon_attack(situation, id, verb)
        },
        CombatAction::Move | CombatAction::Walk => {
            LegalAction { heading: OptionUse::Required, ..plain }
        }
        CombatAction::Run => {
            LegalAction { cost: DOUBLE_ACTION, heading: OptionUse::Required, ..plain }
        }
        CombatAction::Crawl => LegalAction { heading: OptionUse::Optional, ..plain },
        CombatAction::Climb => LegalAction {
            heading: heading_on_a_map,
            ..rolled_with(&[Statistic::Brawn, Statistic::Agility], actor, verb)
        },
        CombatAction::Leap => LegalAction {
            heading: heading_on_a_map,
            aims: Approach::terms(),
            ..rolled_with(&[Statistic::Agility], actor, verb)
        },
        CombatAction::Jump => rolled_with(&[Statistic::Agility, Statistic::Brawn], actor, verb),
        CombatAction::Stand => plain,
        CombatAction::ActivateAbility => activation::legal(situation, id),
        CombatAction::Channel => {
            let means = progress::items_to_channel(actor);
            LegalAction {
                with_choices: means,
                cost: rest_of_the_turn,
                spend: Spend::Actions,
                ..plain
            }
        }
        CombatAction::Reload => {
            let means = progress::items_to_reload(actor);
            LegalAction {
                with_choices: means,
                cost: rest_of_the_turn,
                spend: Spend::Actions,
                ..plain
            }
        }
        CombatAction::Brace => LegalAction { cost: rest_of_the_turn, ..plain }
            .against(ActionNature::Guarding, situation.opponents(id)),
        CombatAction::Wait => {
            plain.against(ActionNature::Waiting, allies_to_wait_for(situation, id))
        }
        CombatAction::SkillRoll => free_form_roll(actor, verb),
        CombatAction::Assist => free_form_roll(actor, verb)
            .against(ActionNature::Rolled, allies_to_assist(situation, id)),
    }
}

/// A Charge takes a melee weapon and one target. Other attacks take any weapon, and several
/// targets if the character has a weapon for that.
fn weapon_attack(situation: &Situation, id: ActorId, verb: CombatAction) -> LegalAction {
    let actor = &situation.cast[id];
    let is_a_charge = verb == CombatAction::Charge;

    let mut means = Vec::new();
    let mut takes_several_targets = false;
    for name in actor.sheet.weapons.keys().cloned().chain([UNARMED]) {
        let weapon = SfWeapon::of(actor, Some(&name));
        if weapon.is_melee || !is_a_charge {
            means.push(WithChoice::new(name, weapon.told()));
        }
        if weapon.targets > 1 && !is_a_charge {
            takes_several_targets = true;
        }
    }

    let legal = LegalAction {
        with_choices: means,
        when_to_ask_with: WhenToAsk::FromAButton,
        takes_a_stat: true,
        ..LegalAction::plain(verb.term())
    };
    legal
        .against(ActionNature::Contested, situation.opponents(id).several_if(takes_several_targets))
}

/// A Skill Roll with one of these statistics, of which the first is the default.
fn rolled_with(statistics: &[Statistic], actor: &Actor, verb: CombatAction) -> LegalAction {
    let mut means = Vec::new();
    for &statistic in statistics {
        let value = Value::signed(SPEC.current_stat(actor, statistic));
        means.push(statistic::as_means(statistic, value));
    }
    LegalAction {
        when_to_ask_with: WhenToAsk::FromAButton,
        ..LegalAction::rolled(verb.term(), means)
    }
}

/// A Skill Roll with any statistic, for something that the player describes.
fn free_form_roll(actor: &Actor, verb: CombatAction) -> LegalAction {
    LegalAction {
        needs_description: true,
        when_to_ask_with: WhenToAsk::Always,
        ..rolled_with(Statistic::VARIANTS, actor, verb)
    }
}

fn allies_to_assist(situation: &Situation, id: ActorId) -> Targets {
    Targets::unless_barred(situation, |other| {
        let is_an_ally = other != id && situation.cast.are_allies(id, other);
        if is_an_ally && situation.is_able(other) { None } else { Some(Said::IsNoAlly.into()) }
    })
}

fn allies_to_wait_for(situation: &Situation, id: ActorId) -> Targets {
    let turn = &situation.turn;
    Targets::unless_barred(situation, |other| {
        let acts_in_this_turn = turn.awaits(other) || turn.actions_of(other).next().is_some();
        if other != id && acts_in_this_turn { None } else { Some(Said::IsNotActing.into()) }
    })
}

fn why_barred(
    situation: &Situation,
    id: ActorId,
    verb: CombatAction,
    legal: &LegalAction,
) -> Option<Said> {
    let is_prone = situation.cast[id].condition.has_plain_status(CombatStatus::Prone);
    if verb.is_a_move() && has_declared_a_move(situation, id) {
        return Some(Said::MovedAlready);
    }
    if is_prone && verb.is_impossible_when_prone() {
        return Some(Said::Prone);
    }

    let has_no_target = legal.targets.iter().all(|targets| targets.allowed().next().is_none());
    match verb {
        CombatAction::Stand if !is_prone => Some(Said::NotProne),
        CombatAction::ActivateAbility if legal.with_choices.is_empty() => Some(Said::NoAbility),
        CombatAction::Channel | CombatAction::Reload if legal.with_choices.is_empty() => {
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
    if action.nature == ActionNature::Contested {
        return attack::modifiers(situation, id, action);
    }
    match &action.with {
        Some(statistic) => vec![statistic::modifier(&situation.cast[id], statistic)],
        None => Vec::new(),
    }
}
