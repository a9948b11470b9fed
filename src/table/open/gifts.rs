//! When a character is given away in one campaign, every other table goes on with the giver's copy.
//!
//! A gift does not search for those tables. Each catches up as its next command begins.

use super::OpenTable;
use super::record::Record;
use super::steps::UndoStep;
use crate::ids::CharacterId;
use crate::rules::model::character::OrderHolder;
use crate::rules::model::state::Substitution;
use crate::table::error::Result;

/// Puts the giver's copy in the place of each character who has been given away since the last
/// command.
pub fn follow_the_gifts(table: &mut OpenTable<'_>) -> Result {
    for (id, gift) in table.tx.gifts_after(table.caller.server, table.record.last_gift)? {
        table.record.last_gift = id;
        if table.record.campaign == Some(gift.campaign) || !mentions(&table.record, gift.character)
        {
            continue;
        }

        let substitution = Substitution { old: gift.character, new: gift.copy };
        substitute_in_record(&mut table.record, substitution);
        let revise = |step: &mut UndoStep| substitute_in_step(step, substitution);
        table.tx.revise_steps(table.caller.channel, None, revise)?;
    }
    Ok(())
}

fn mentions(record: &Record, character: CharacterId) -> bool {
    // The state mentions a character if replacing them would change it.
    let mut without_them = record.state.clone();
    Substitution { old: character, new: CharacterId::default() }.in_state(&mut without_them);
    without_them != record.state || record.regulars.iter().any(|regular| regular.id == character)
}

fn substitute_in_record(record: &mut Record, substitution: Substitution) {
    substitution.in_state(&mut record.state);
    substitution.in_dice(&mut record.counters.undone_dice);
    for regular in &mut record.regulars {
        substitution.in_id(&mut regular.id);
    }
    for card in &mut record.cards {
        substitution.in_identity(&mut card.of.who);
    }

    let offered_to = record.offers.iter_mut().map(|offer| &mut offer.holder);
    for holder in record.orders.holders_mut().chain(offered_to) {
        if let OrderHolder::Character(who) = holder {
            substitution.in_identity(who);
        }
    }

    let offered_orders = record.offers.iter_mut().flat_map(|offer| &mut offer.order);
    for order in record.orders.orders_mut().chain(offered_orders) {
        substitution.in_targets(&mut order.input);
    }
}

/// The step can still be undone. Its command names the old sheet, so it can no longer be played
/// again.
fn substitute_in_step(step: &mut UndoStep, substitution: Substitution) {
    substitution.in_state(&mut step.before);
    substitution.in_dice(&mut step.thrown);
    for edit in &mut step.edits {
        substitution.in_identity(&mut edit.from.id);
        substitution.in_identity(&mut edit.to.id);
    }
    for track_change in &mut step.track_changes {
        for campaign_track in track_change.from.iter_mut().chain(&mut track_change.to) {
            if let Some(holder) = &mut campaign_track.holder {
                substitution.in_id(holder);
            }
        }
    }
    step.source = None;
}
