//! Who may touch which sheet. Every path to someone else's sheet asks [`OpenTable::may`].

use serde::{Deserialize, Serialize};

use super::steps::forget_steps;
use crate::rules::play::calls::hand_over;
use crate::store::Stamp;
use crate::table::commands::settings::load_settings;
use crate::table::prelude::*;

/// The longest-gone makes way, and is found again by `owner`.
const MOST_REGULARS: usize = 300;

#[derive(Clone, Copy)]
pub enum Touch {
    /// The caller sees its numbers.
    Read,
    /// This table follows its standing orders, and writes to it.
    Change,
}

/// A saved character whose owner has played them at this table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regular {
    pub id: CharacterId,
    /// That was under the present GMs, and not before someone else took the channel.
    pub is_entrusted: bool,
}

impl OpenTable<'_> {
    pub fn may(&self, touch: Touch, sheet: &Sheet) -> bool {
        let is_theirs = sheet.owner == self.caller.user;
        // The command that ends a conflict still acts within it.
        let conflict =
            self.record.state.latest().ok().filter(|it| !it.is_over() || self.during.is_some());
        let seat = conflict.and_then(|conflict| Some(&conflict.cast[conflict.known(sheet)?]));
        let is_entrusted = |it: &Regular| Some(it.id) == sheet.id.saved() && it.is_entrusted;
        let was_brought = match seat {
            Some(actor) => !actor.is_a_copy(),
            None if self
                .campaign
                .as_ref()
                .is_some_and(|it| sheet.id.saved().is_some_and(|id| it.former.contains(&id))) =>
            {
                is_theirs
            }
            None => {
                is_theirs
                    || self.is_in_the_party(sheet)
                    || self.record.regulars.iter().any(is_entrusted)
            }
        };
        match touch {
            Touch::Read => {
                !sheet.npc || is_theirs || (self.is_gm() && seat.is_some() && was_brought)
            }
            Touch::Change => was_brought,
        }
    }

    pub fn is_in_the_party(&self, sheet: &Sheet) -> bool {
        self.campaign
            .as_ref()
            .zip(sheet.id.saved())
            .is_some_and(|(it, id)| it.player_of(id).is_some())
    }

    pub fn audience_for(&self, sheet: &Sheet) -> Audience {
        if self.may(Touch::Read, sheet) { Audience::Gm } else { Audience::Table }
    }

    pub fn audience_of_the_status(&self) -> Audience {
        if self.is_gm() && self.conflict().is_ok() { Audience::Gm } else { Audience::Table }
    }

    /// A GM's sight covers one campaign, or else what is being played, and no claim widens it.
    pub fn audience_during(&self, stamp: &Stamp) -> Audience {
        let state = &self.record.state;
        let playing =
            [state.conflict().ok().map(|it| it.ticket), state.scene().ok().map(|it| it.ticket)];
        let is_now = stamp.channel == self.caller.channel
            && stamp.during.is_some_and(|it| playing.contains(&Some(it.0)));
        let is_ours = stamp.campaign.is_some() && stamp.campaign == self.record.campaign;
        if self.is_gm() && (is_now || is_ours) {
            Audience::GmOf(self.caller.user, self.record.tenure)
        } else {
            Audience::Player(self.caller.user)
        }
    }
}

/// By acting as them, the caller brings those of these characters who are copies of their own,
/// or of someone's whom they cover for.
pub fn bring_own(table: &mut OpenTable<'_>, ids: &[ActorId]) -> Result {
    let Ok(conflict) = table.record.state.conflict() else { return Ok(()) };
    let is_theirs = |&id: &ActorId| {
        let actor = &conflict.cast[id];
        actor.is_a_copy() && table.sits(Seat::Player(actor.sheet.owner))
    };
    let copies: Vec<ActorId> = ids.iter().copied().filter(is_theirs).collect();
    if !copies.is_empty() {
        table.play(Command::Bring(copies))?;
    }
    Ok(())
}

/// By answering calls, the caller brings their characters to the table. A GM's saved NPC has
/// been a blank sheet until now, so that nobody else could make it roll.
pub fn bring_the_called(table: &mut OpenTable<'_>, which: impl Fn(Ticket) -> bool) -> Result {
    let (server, user, mut brought) = (table.caller.server, table.caller.user, Vec::new());
    let is_gm = table.is_gm();
    let cast = table.conflict().map(|it| it.cast.clone()).unwrap_or_default();
    for (_, party) in table.record.state.called().filter(|(ticket, _)| which(*ticket)) {
        let is_a_stand_in =
            party.sheet.id.saved().is_none() && cast.named(&party.sheet.name).is_none();
        if is_gm && is_a_stand_in {
            let mut own = table.tx.characters_of(server, user)?;
            own.retain(|it| it.npc && same(it.name.as_str(), party.sheet.name.as_str()));
            if let Some(npc) = own.first() {
                let saved = table.tx.character(npc.id)?;
                saved
                    .filter(|it| it.system == party.sheet.system)
                    .into_iter()
                    .for_each(|it| party.sheet = it);
            }
        }
        brought.extend(party.sheet.id.saved().filter(|_| party.sheet.owner == user));
    }
    brought.into_iter().for_each(|id| note_regular(table, id));
    Ok(())
}

/// Remembers everyone whom their owner has brought into the latest conflict.
pub fn note_regulars(table: &mut OpenTable) {
    let cast = table.record.state.latest().into_iter().flat_map(|it| it.cast.present());
    let brought =
        cast.filter(|(_, actor)| !actor.is_a_copy()).filter_map(|(_, it)| it.sheet.id.saved());
    brought.collect::<Vec<_>>().into_iter().for_each(|id| note_regular(table, id));
}

fn note_regular(table: &mut OpenTable, id: CharacterId) {
    let regulars = &mut table.record.regulars;
    match regulars.iter_mut().find(|it| it.id == id) {
        Some(known) => known.is_entrusted = true,
        None => regulars.push(Regular { id, is_entrusted: true }),
    }
    regulars.drain(..regulars.len().saturating_sub(MOST_REGULARS));
}

/// Makes the caller the GM of a quiet table, with nothing of the last GM's.
pub fn take_the_table(table: &mut OpenTable<'_>) -> Result {
    // Otherwise a campaign's GM could take any thread into it, and keep it for good.
    if table.campaign_around.is_some()
        && !table.record.gms.is_empty()
        && !table.caller.manages_server
    {
        return Err(Denial::KeptApart(table.record.gms.clone()).into());
    }
    let record = &mut table.record;
    record.pass_to(table.caller.user);
    let house = House { games: &table.games, settings: &table.settings };
    hand_over(&mut record.state, table.caller.user, house);
    record.start_afresh();
    load_settings(table, false)?;
    forget_steps(table)
}
