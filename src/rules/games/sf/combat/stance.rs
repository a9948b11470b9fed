//! Combat stances. Taking one costs no action, and it holds until the character's next turn.

use super::avoidance::Avoidance;
use super::status::CombatStatus;
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;

vocabulary! {
    enum CombatStance { Offensive, Defensive, Basic }
}

/// What a roll's modifiers call a Defensive stance, whichever Avoidance Roll it favours.
pub const DEFENSIVE_STANCE: Term = Term::fixed("Defensive stance");

/// A Defensive stance favours one of these.
const CAN_BE_FAVOURED: [Avoidance; 3] = [Avoidance::Dodge, Avoidance::Parry, Avoidance::Block];

/// The stance is the action's aim, and the Avoidance Roll that it favours is its `with`.
pub fn legal(situation: &Situation, id: ActorId) -> LegalAction {
    let mut legal = LegalAction {
        cost: 0,
        aims: CombatStance::terms(),
        with_choices: CAN_BE_FAVOURED.map(|avoidance| WithChoice::new(avoidance.term(), "")).into(),
        when_to_ask_with: WhenToAsk::Never,
        ..LegalAction::plain(Verb::STANCE)
    };

    let has_attacked = situation.turn.actions_of(id).any(|declared| {
        declared.action.nature == ActionNature::Contested && declared.roll.is_some()
    });
    if has_attacked {
        legal.why_barred = Some(Said::StanceTooLate.into());
    }
    legal
}

pub fn plan(actor: &Actor, action: &mut Action) -> Result {
    let chosen = chosen_status(action)?;

    action.plan.before_the_roll = actor.condition.changes_to_lose_if(is_a_stance);
    if let Some(status) = chosen {
        action.plan.before_the_roll.push(Change::Gain(Effect::named(status, Until::NextTurn)));
    }
    Ok(())
}

/// `None` for the Basic stance, which gives nothing.
fn chosen_status(action: &Action) -> Result<Option<CombatStatus>> {
    let stance = action.aim.as_ref().and_then(Term::read).unwrap_or(CombatStance::Basic);
    let favoured = action.with.as_ref().and_then(Term::read::<Avoidance>);

    match (stance, favoured) {
        (CombatStance::Defensive, Some(avoidance)) => Ok(status_favouring(avoidance)),
        (CombatStance::Defensive, None) => {
            let choices = CAN_BE_FAVOURED.map(|avoidance| Choice::plain(avoidance.into()));
            Err(Question::one_of(ActionOption::With, Said::WhichDefence, choices.into()))
        }
        (_, Some(_)) => Err(Refusal::because(Said::StanceTakesNoWith)),
        (CombatStance::Offensive, None) => Ok(Some(CombatStatus::OffensiveStance)),
        (CombatStance::Basic, None) => Ok(None),
    }
}

fn status_favouring(avoidance: Avoidance) -> Option<CombatStatus> {
    match avoidance {
        Avoidance::Dodge => Some(CombatStatus::DodgingStance),
        Avoidance::Parry => Some(CombatStatus::ParryingStance),
        Avoidance::Block => Some(CombatStatus::BlockingStance),
        Avoidance::Resist => None,
    }
}

fn is_a_stance(effect: &EffectKind) -> bool {
    let EffectKind::Named(name) = effect else { return false };
    matches!(
        name.read(),
        Some(
            CombatStatus::OffensiveStance
                | CombatStatus::DodgingStance
                | CombatStatus::ParryingStance
                | CombatStatus::BlockingStance
        )
    )
}

/// Whether a character is in the Defensive stance that favours this Avoidance Roll.
pub fn favours(condition: &Condition, avoidance: Avoidance) -> bool {
    status_favouring(avoidance).is_some_and(|status| condition.has_plain_status(status))
}

pub fn is_defensive(condition: &Condition) -> bool {
    CAN_BE_FAVOURED.into_iter().any(|avoidance| favours(condition, avoidance))
}
