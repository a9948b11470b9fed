//! Under whose name a post goes out. Nobody borrows the name of someone else at the table.

use super::acting_sheet::{sheet_to_roll_as, usual_sheet};
use crate::ids::Identity;
use crate::report::messages::denial::Denial;
use crate::rules::model::character::Sheet;
use crate::rules::model::state::Seat;
use crate::table::error::{Result, TableError};
use crate::table::input::lookup::{members_here, regulars_here};
use crate::table::open::OpenTable;
use crate::text::{Name, Typed, look_alike, same_name};

pub const NARRATOR: &str = "Narrator";
const MOST_VOICES: usize = 100;

/// Whose name and picture a speech goes out under.
pub struct Speaker {
    pub name: Name,
    /// A voice that the GM makes up has none.
    pub sheet: Option<Sheet>,
}

impl Speaker {
    pub fn narrator() -> Self {
        Self { name: Name::fixed(NARRATOR), sheet: None }
    }

    fn made_up(name: &Typed) -> Result<Self> {
        Ok(Self { name: Name::new(name)?, sheet: None })
    }

    fn of(sheet: Sheet) -> Self {
        Self { name: sheet.name.clone(), sheet: Some(sheet) }
    }
}

/// Whom `as` names, or else whoever the caller usually is here.
pub fn speaker(table: &mut OpenTable<'_>, typed: Option<&Typed>) -> Result<Speaker> {
    if table.is_gm() {
        return speaker_for_a_gm(table, typed);
    }
    let sheet = match typed {
        Some(typed) if look_alike(typed.as_str(), NARRATOR) => {
            return Err(Denial::NotTheNarrator.into());
        }
        Some(typed) => sheet_to_roll_as(table, typed)?,
        None => usual_sheet(table)?.ok_or(Denial::NoCharacter)?,
    };
    if passes_for_another(table, &sheet)? {
        return Err(Denial::SpeaksAsAnother(sheet.name).into());
    }
    Ok(Speaker::of(sheet))
}

/// A GM with no character in the conflict is the Narrator. A name that means nobody is a new voice.
fn speaker_for_a_gm(table: &mut OpenTable<'_>, typed: Option<&Typed>) -> Result<Speaker> {
    let Some(typed) = typed else {
        let own_seat = Seat::Player(table.caller.user);
        if table.present().all(|(_id, actor)| actor.seat() != own_seat) {
            return Ok(Speaker::narrator());
        }
        return Ok(Speaker::of(usual_sheet(table)?.ok_or(Denial::NoCharacter)?));
    };
    if look_alike(typed.as_str(), NARRATOR) {
        return Ok(Speaker::narrator());
    }
    let sheet = match sheet_to_roll_as(table, typed) {
        Err(TableError::Miss(miss)) if !miss.is_ambiguous() => return Speaker::made_up(typed),
        found => found?,
    };
    // The start of a player's character's name may be the whole of a new one.
    let is_a_players = !sheet.npc && sheet.owner != table.caller.user;
    if is_a_players && !same_name(sheet.name.as_str(), typed.as_str()) {
        return Speaker::made_up(typed);
    }
    Ok(Speaker::of(sheet))
}

/// Whether a reader would take this character for someone else, who belongs here.
fn passes_for_another(table: &mut OpenTable<'_>, sheet: &Sheet) -> Result<bool> {
    let is_alike = |name: &str| look_alike(name, sheet.name.as_str());
    if is_alike(NARRATOR) {
        return Ok(true);
    }
    if let Ok(conflict) = table.conflict()
        && let Some(namesake) = conflict.cast.find_lookalike(&sheet.name)
        && conflict.cast[namesake].true_identity.is_none()
    {
        return Ok(conflict.present_seat_of(sheet) != Some(namesake));
    }
    let members = members_here(table)?;
    if members.iter().any(|member| Identity::Saved(member.id) == sheet.id) {
        return Ok(false);
    }
    let is_a_members = members.iter().any(|member| is_alike(member.name.as_str()));
    Ok(is_a_members || table.record.voices.iter().any(|voice| is_alike(voice.as_str())))
}

/// Remembers the name that a GM speaks under as theirs, unless a player's character has it already.
pub fn note_voice(table: &mut OpenTable<'_>, speaker: &Speaker) -> Result {
    let name = &speaker.name;
    let has_a_player = speaker.sheet.as_ref().is_some_and(|sheet| !sheet.npc);
    if !table.is_gm() || has_a_player || name.as_str() == NARRATOR {
        return Ok(());
    }
    if regulars_here(table)?.iter().all(|regular| !look_alike(regular.name.as_str(), name.as_str()))
    {
        add_voice(&mut table.record.voices, name);
        if let Some(campaign) = &mut table.campaign {
            add_voice(&mut campaign.voices, name);
        }
    }
    Ok(())
}

/// In a full list, the voice that has gone longest unused makes way.
fn add_voice(voices: &mut Vec<Name>, name: &Name) {
    voices.retain(|voice| !same_name(voice.as_str(), name.as_str()));
    voices.push(name.clone());
    if voices.len() > MOST_VOICES {
        voices.remove(0);
    }
}
