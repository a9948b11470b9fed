//! Activate Ability, the action that uses one of the abilities or spells on a sheet.

use super::actions::{CombatAction, DOUBLE_ACTION};
use super::progress;
use super::range::{self, Band};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::ability::{self, SfSpeed};
use crate::rules::games::sf::said::Said;

pub fn legal(situation: &Situation, id: ActorId) -> LegalAction {
    let mut means = Vec::new();
    for (name, ability) in ability::usable(&situation.cast[id].sheet) {
        means.push(WithChoice::new(name.clone(), note_on_speed(ability)));
    }

    LegalAction {
        with_choices: means,
        targets: Some(Targets { allows_several: true, ..situation.anyone(id) }),
        spend: Spend::Optional,
        may_roll: true,
        takes_a_stat: true,
        ..LegalAction::plain(CombatAction::ActivateAbility.term())
    }
}

/// For a menu. A Single Action needs no note.
fn note_on_speed(ability: &Ability) -> Value {
    match ability::speed(ability) {
        Ok(SfSpeed::Actions(DOUBLE_ACTION)) => Phrase::Actions(DOUBLE_ACTION).into(),
        Ok(SfSpeed::Channel(actions)) => Said::ChannelFirst(actions).into(),
        _ => Value::default(),
    }
}

/// The ability decides what the action costs, and whether it is an attack.
pub fn plan(situation: &Situation, id: ActorId, action: &mut Action) -> Result {
    let actor = &situation.cast[id];
    let declared = action.clone();
    let Some((name, ability)) = declared.ability(&actor.sheet) else {
        return Err(Refusal::because(Said::AbilityGone));
    };
    if let SfSpeed::Actions(actions) = ability::speed(ability)? {
        action.cost = actions;
    }

    let invocation = Invocation::new(situation, id, (name, ability)).with_x(action.spend);
    // On a map, the invocation measures the range itself.
    if situation.map.is_none() {
        require_range_by_bands(situation, invocation, &action.targets)?;
    }
    let notes = invocation.plan(action)?;
    action.plan.told = Phrase::Bracketed(notes.into()).into();

    if invocation.is_opposed(&action.targets) {
        action.nature = ActionNature::Contested;
        action.plan.cues.push(Cue::Attacks);
    } else {
        action.nature = ActionNature::Unrolled;
    }
    action.plan.before_the_roll.extend(progress::spend_channelling(actor, name)?);
    Ok(())
}

/// Without a map nobody is nearer than Adjacent, so every ability reaches that far.
fn require_range_by_bands(
    situation: &Situation,
    invocation: Invocation,
    targets: &[ActorId],
) -> Result {
    let Some(metres) = invocation.reading.range else { return Ok(()) };
    let Some(farthest) = range::farthest(situation, invocation.user, targets)? else {
        return Ok(());
    };

    if Band::of_metres(metres).is_some_and(|reach| farthest.band > reach.max(Band::Adjacent)) {
        return Err(farthest.out_of_range(situation, invocation.name));
    }
    Ok(())
}
