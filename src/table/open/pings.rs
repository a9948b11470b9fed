//! Who is notified after a command: pinged for a new debt, or alerted to news of their character.

use super::OpenTable;
use crate::ids::{Ticket, UserId};
use crate::rules::game::Situation;
use crate::rules::model::character::ActorId;
use crate::rules::model::state::{Conflict, Debt, Seat, State};
use crate::table::output::post::Alert;

/// Those who must answer a debt that is new, has stopped waiting on someone else, or has a new
/// deadline.
pub fn users_to_ping(table: &OpenTable, debts: &[Debt], newly_timed: &[Ticket]) -> Vec<UserId> {
    let (new_debts, old_debts): (Vec<&Debt>, Vec<&Debt>) =
        debts.iter().partition(|debt| newly_timed.contains(&debt.ticket) || !is_known(table, debt));

    let mut users = Vec::new();
    for debt in new_debts {
        // A second attack on someone who has yet to answer the first is no reason to call them
        // again.
        let owes_an_earlier_answer =
            old_debts.iter().any(|old| old.by == debt.by && old.owed.is_an_answer());
        if debt.owed.is_an_answer() && owes_an_earlier_answer {
            continue;
        }
        for user in users_in_seat(table, debt.by) {
            if !users.contains(&user) {
                users.push(user);
            }
        }
    }
    users
}

/// Whether the table knew of a debt before this command, and knew it to be as pressing.
fn is_known(table: &OpenTable, debt: &Debt) -> bool {
    let Some(known_debts) = &table.known_debts else { return true };
    known_debts.iter().any(|known| {
        let has_become_pressing = debt.is_pressing && !known.is_pressing;
        known.ticket == debt.ticket && known.owed == debt.owed && !has_become_pressing
    })
}

/// A player's cover answers for them. A GM's does not, since a cover does not become a GM.
pub fn users_in_seat(table: &OpenTable, seat: Seat) -> Vec<UserId> {
    match seat {
        Seat::Player(user) => table.who_plays_for(user).into_iter().collect(),
        Seat::Gm => table.record.gms.iter().copied().filter(|&gm| !table.is_away(gm)).collect(),
    }
}

/// Those whose characters a step has killed or put Out of Action, or whose conflict it has ended.
pub fn alerts_since(table: &OpenTable, before: &State) -> Vec<(Alert, UserId)> {
    let Ok(conflict_before) = before.ongoing_conflict() else { return Vec::new() };
    let Ok(situation) = table.latest_situation() else { return Vec::new() };

    let mut alerts = Vec::new();
    if situation.ticket == conflict_before.ticket && conflict_before.is_underway() {
        for (id, actor) in situation.cast.present() {
            if let Some(player) = actor.player
                && let Some(alert) = alert_about(id, conflict_before, &situation)
                && (alert != Alert::Hurt || player != table.caller.user)
            {
                alerts.push((alert, player));
            }
        }
    }
    if situation.is_over() {
        let other_gms = table.record.gms.iter().filter(|&&gm| gm != table.caller.user);
        alerts.extend(other_gms.map(|&gm| (Alert::Over, gm)));
    }
    alerts
}

fn alert_about(id: ActorId, before: &Conflict, situation: &Situation) -> Option<Alert> {
    if situation.is_over() {
        return Some(Alert::Over);
    }
    let (_, actor_before) = before.cast.present().find(|&(other, _)| other == id)?;
    if situation.stands(id) {
        // With no turns, nothing else would call them.
        let is_hurt = !situation.has_turns()
            && situation.mode.vigour(&situation.cast[id]) < situation.mode.vigour(actor_before);
        return is_hurt.then_some(Alert::Hurt);
    }

    if situation.cast[id].condition.is_dead() && !actor_before.condition.is_dead() {
        Some(Alert::Dead)
    } else if situation.mode.in_action(actor_before) {
        Some(Alert::Fallen)
    } else {
        None
    }
}
