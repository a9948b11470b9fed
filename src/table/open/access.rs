//! Who may read or change which sheet. Every path to someone else's sheet asks [`OpenTable::may`].
//!
//! A table follows a character's orders, and writes to their saved sheet, only once their owner has
//! *brought* them there: by joining with them, acting as them, or answering a call with them. A
//! character whom someone else put in a conflict is a copy until then.
//!
//! That trust is given to the table's GMs of the time. A new GM of a quiet table inherits none of
//! it.

use serde::{Deserialize, Serialize};

use super::record::Record;
use super::steps::forget_steps;
use super::{OpenTable, scene_ticket};
use crate::ids::{CharacterId, Ticket};
use crate::report::messages::denial::Denial;
use crate::rules::game::TableGames;
use crate::rules::model::character::{Actor, ActorId, Sheet};
use crate::rules::model::fact::Audience;
use crate::rules::model::state::Seat;
use crate::rules::play::Command;
use crate::rules::play::calls::hand_over;
use crate::store::{EntryStamp, ListedCharacter, Tx};
use crate::table::Stored;
use crate::table::commands::settings::inherit_settings_afresh;
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::text::same_name;

/// The oldest makes way, and can still be reached with the option `owner`.
const MOST_REGULARS: usize = 300;

/// What is to be done with a sheet.
#[derive(Clone, Copy)]
pub enum SheetAccess {
    /// The caller sees its numbers.
    Read,
    /// This table follows its standing orders, and writes to it.
    Change,
}

/// A saved character whose owner has played them at this table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regular {
    pub id: CharacterId,
    /// They were played under the present GMs, and not only before someone else took the channel.
    pub is_entrusted: bool,
}

impl OpenTable<'_> {
    pub fn may(&self, touch: SheetAccess, sheet: &Sheet) -> bool {
        match touch {
            SheetAccess::Read => may_read(self, sheet),
            SheetAccess::Change => was_brought_here(self, sheet),
        }
    }

    pub fn is_in_the_party(&self, sheet: &Sheet) -> bool {
        let Some(campaign) = &self.campaign else { return false };
        sheet.id.saved().is_some_and(|id| campaign.player_of(id).is_some())
    }

    /// The audience as which the caller is shown a sheet.
    pub fn audience_for(&self, sheet: &Sheet) -> Audience {
        if self.may(SheetAccess::Read, sheet) { Audience::Gm } else { Audience::Table }
    }

    /// Once a conflict is over, its status keeps its secrets even from the GM.
    pub fn audience_of_the_status(&self) -> Audience {
        if self.is_gm() && self.conflict().is_ok() { Audience::Gm } else { Audience::Table }
    }

    /// The audience as which the caller reads a log entry. A GM's sight covers one campaign, or
    /// else what is being played, and no claim widens it.
    pub fn audience_during(&self, stamp: &EntryStamp) -> Audience {
        let is_of_this_campaign =
            stamp.campaign.is_some() && stamp.campaign == self.record.campaign;
        if self.is_gm() && (is_of_this_campaign || is_of_what_is_being_played(self, stamp)) {
            Audience::GmLookingBack { user: self.caller.user, tenure: self.record.tenure }
        } else {
            Audience::Player(self.caller.user)
        }
    }
}

/// Anyone may read a player character. An NPC is for their owner, and for the GMs of a conflict
/// that the owner has brought them into.
fn may_read(table: &OpenTable, sheet: &Sheet) -> bool {
    if !sheet.npc || sheet.owner == table.caller.user {
        return true;
    }
    table.is_gm() && actor_of(table, sheet).is_some_and(|actor| !actor.is_a_copy())
}

fn was_brought_here(table: &OpenTable, sheet: &Sheet) -> bool {
    if let Some(actor) = actor_of(table, sheet) {
        return !actor.is_a_copy();
    }
    if sheet.owner == table.caller.user {
        return true;
    }
    let Some(id) = sheet.id.saved() else { return false };
    if table.campaign.as_ref().is_some_and(|campaign| campaign.former.contains(&id)) {
        return false;
    }
    table.is_in_the_party(sheet)
        || table.record.regulars.iter().any(|regular| regular.id == id && regular.is_entrusted)
}

/// The actor in this table's conflict whose sheet it is.
fn actor_of<'t>(table: &'t OpenTable, sheet: &Sheet) -> Option<&'t Actor> {
    let conflict = table.record.state.latest_conflict().ok()?;
    // The command that ends a conflict still acts within it.
    if conflict.is_over() && table.during.is_none() {
        return None;
    }
    Some(&conflict.cast[conflict.seat_ever_of(sheet)?])
}

fn is_of_what_is_being_played(table: &OpenTable, stamp: &EntryStamp) -> bool {
    let Some((ticket, _round)) = stamp.during else { return false };
    let is_of_the_conflict = table.conflict().is_ok_and(|conflict| conflict.ticket == ticket);
    let is_of_the_scene = scene_ticket(&table.record.state) == Some(ticket);
    stamp.channel == table.caller.channel && (is_of_the_conflict || is_of_the_scene)
}

/// By acting as them, the caller brings those of these characters who are copies of their own,
/// or of someone's whom they cover for.
pub fn bring_own(table: &mut OpenTable<'_>, ids: &[ActorId]) -> Result {
    let Ok(conflict) = table.conflict() else { return Ok(()) };
    let mut copies = Vec::new();
    for &id in ids {
        let actor = &conflict.cast[id];
        if actor.is_a_copy() && table.answers_for_seat(Seat::Player(actor.sheet.owner)) {
            copies.push(id);
        }
    }

    if !copies.is_empty() {
        table.play(Command::Bring(copies))?;
    }
    Ok(())
}

/// By answering calls, the caller brings their characters to the table. A GM's saved NPC has
/// been a blank sheet until now, so that nobody else could make it roll.
pub fn bring_the_called(table: &mut OpenTable<'_>, is_answered: impl Fn(Ticket) -> bool) -> Result {
    let caller = table.caller;
    let is_gm = table.is_gm();
    let cast = table.conflict().map(|conflict| conflict.cast.clone()).unwrap_or_default();

    let mut brought = Vec::new();
    for (ticket, party) in table.record.state.called_participants_mut() {
        if !is_answered(ticket) {
            continue;
        }
        let is_blank =
            party.sheet.id.saved().is_none() && cast.find_lookalike(&party.sheet.name).is_none();
        if is_gm
            && is_blank
            && let Some(saved) = saved_npc_for(&mut table.tx, caller, &party.sheet)?
        {
            party.sheet = saved;
        }
        if party.sheet.owner == caller.user
            && let Some(id) = party.sheet.id.saved()
        {
            brought.push(id);
        }
    }

    for id in brought {
        note_regular(&mut table.record, id);
    }
    Ok(())
}

/// The caller's saved NPC with the name and the game of a blank sheet.
fn saved_npc_for(tx: &mut Tx<'_>, caller: &Caller, blank: &Sheet) -> Stored<Option<Sheet>> {
    let characters = tx.characters_of(caller.server, caller.user)?;
    let is_meant = |listed: &ListedCharacter| {
        listed.npc && same_name(listed.name.as_str(), blank.name.as_str())
    };
    let Some(npc) = characters.into_iter().find(is_meant) else { return Ok(None) };
    Ok(tx.character(npc.id)?.filter(|saved| saved.system == blank.system))
}

/// Remembers everyone whom their owner has brought into the latest conflict.
pub fn note_regulars(table: &mut OpenTable) {
    let Ok(conflict) = table.record.state.latest_conflict() else { return };
    let brought = conflict.cast.present().filter(|(_, actor)| !actor.is_a_copy());
    let ids: Vec<CharacterId> = brought.filter_map(|(_, actor)| actor.sheet.id.saved()).collect();
    for id in ids {
        note_regular(&mut table.record, id);
    }
}

fn note_regular(record: &mut Record, id: CharacterId) {
    let regulars = &mut record.regulars;
    match regulars.iter_mut().find(|regular| regular.id == id) {
        Some(regular) => regular.is_entrusted = true,
        None => regulars.push(Regular { id, is_entrusted: true }),
    }
    let surplus = regulars.len().saturating_sub(MOST_REGULARS);
    regulars.drain(..surplus);
}

/// Makes the caller the GM of a quiet table, with nothing of the last GM's.
pub fn take_the_table(table: &mut OpenTable<'_>) -> Result {
    // Otherwise a campaign's GM could take any thread into the campaign, and keep it for good.
    let is_kept_apart = table.campaign_around.is_some() && !table.record.gms.is_empty();
    if is_kept_apart && !table.caller.manages_server {
        return Err(Denial::KeptApart(table.record.gms.clone()).into());
    }

    let record = &mut table.record;
    record.pass_to_a_claimer(table.caller.user);
    let table_games = TableGames { games: &table.games, settings: &table.settings };
    hand_over(&mut record.state, table.caller.user, table_games);
    record.start_afresh();

    inherit_settings_afresh(table)?;
    forget_steps(table)
}
