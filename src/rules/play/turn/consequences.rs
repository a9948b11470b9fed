//! Entering what follows from an action in the ledger, and landing what need not wait.

use super::ability_dice::throw_an_amount;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::ActionNature;
use crate::rules::model::character::{ActorId, Impact};
use crate::rules::model::roll::Roll;
use crate::rules::model::spec::Timing;
use crate::rules::model::state::{Cause, DeclaredAction};
use crate::rules::play::gm::ruling::owe_the_unread;

/// What follows from one cause.
struct CausedImpacts {
    cause: Cause,
    impacts: Vec<Impact>,
}

/// Enters what follows from the action at `index` as it now stands. With `only_exchange`, its other
/// targets are left as they were entered.
pub fn post_consequences(
    situation: &mut Situation,
    index: usize,
    only_exchange: Option<usize>,
    context: &mut Context,
) {
    let lines = impacts_with_their_amounts(situation, index, only_exchange, context);
    let declared = &situation.turn.actions[index];
    let DeclaredAction { ticket, actor, reaction, .. } = *declared;
    let unanswered: Vec<Cause> = unanswered_causes(declared).collect();

    for CausedImpacts { cause, impacts } in lines {
        if !unanswered.contains(&cause) {
            owe_the_unread(situation, actor, &impacts, context);
        }
        situation.ledger.post(cause, impacts);
    }

    if situation.settings.chosen(&situation.spec().timing) == Timing::Immediate {
        land_the_settled(situation);
    } else if reaction.is_some() {
        // What a held action does lands at once, so that it can stop what it interrupts.
        situation.land(|cause| cause.action() == Some(ticket) && !unanswered.contains(&cause));
    } else {
        situation.land(|cause| cause == Cause::AtOnce(ticket));
    }
}

/// They are worked out again after each amount that is thrown, since armour acts on its total.
fn impacts_with_their_amounts(
    situation: &mut Situation,
    index: usize,
    only_exchange: Option<usize>,
    context: &mut Context,
) -> Vec<CausedImpacts> {
    loop {
        let lines = impacts_by_cause(situation, &situation.turn.actions[index], only_exchange);
        let impacts = lines.iter().flat_map(|line| &line.impacts);
        if !throw_an_amount(situation, index, impacts, context) {
            return lines;
        }
    }
}

fn impacts_by_cause(
    situation: &Situation,
    declared: &DeclaredAction,
    only_exchange: Option<usize>,
) -> Vec<CausedImpacts> {
    let mode = situation.mode;
    let mut at_once = mode.impacts_at_once(situation, declared);
    at_once.extend(aftermath(situation, declared.actor, declared.roll.as_ref()));
    let waiting = mode.impacts_waiting(situation, declared);
    let mut lines = vec![
        CausedImpacts { cause: Cause::AtOnce(declared.ticket), impacts: at_once },
        CausedImpacts { cause: Cause::Waiting(declared.ticket), impacts: waiting },
    ];

    for (index, exchange) in declared.exchanges.iter().enumerate() {
        // A line lands only once, and only then sets anything off. So it must wait for its grade.
        let is_unjudged = declared.action.nature == ActionNature::Aimed && exchange.grade.is_none();
        if only_exchange.map_or(!is_unjudged, |only| only == index) {
            let mut impacts = mode.impacts_of_exchange(situation, declared, exchange);
            impacts.extend(aftermath(situation, exchange.target, exchange.roll.as_ref()));
            let cause = Cause::Exchange { action: declared.ticket, target: exchange.target };
            lines.push(CausedImpacts { cause, impacts });
        }
    }
    lines
}

/// What a roll does to its roller, whatever it was for.
pub fn aftermath(situation: &Situation, roller: ActorId, roll: Option<&Roll>) -> Vec<Impact> {
    match roll {
        Some(roll) => situation.mode.impacts_of_roll(roller, roll),
        None => Vec::new(),
    }
}

/// Lands everything but the attacks that are still to be answered. Says whether anything landed.
pub fn land_the_settled(situation: &mut Situation) -> bool {
    let unanswered: Vec<Cause> =
        situation.turn.actions.iter().flat_map(unanswered_causes).collect();
    let landed = situation.land(|cause| !unanswered.contains(&cause));
    !landed.is_empty()
}

fn unanswered_causes(attack: &DeclaredAction) -> impl Iterator<Item = Cause> {
    let open = attack.exchanges.iter().filter(|exchange| exchange.is_open());
    open.map(|exchange| Cause::Exchange { action: attack.ticket, target: exchange.target })
}
