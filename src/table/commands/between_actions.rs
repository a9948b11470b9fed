//! `/declare` where no conflict is on: a cure, a potion, a resistance roll.
//!
//! It is played in a conflict that is made for the one command, of the actor and their companions.

use super::acting_sheet::{sheet_to_roll_as, usual_saved_sheet};
use super::scenes::entrusted_sheets;
use super::{Denial, Move};
use crate::ids::CharacterId;
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::{ActorId, MOST_ACTORS, Sheet};
use crate::rules::model::fact::Refusal;
use crate::rules::play::Command;
use crate::rules::play::prose::check_prose;
use crate::table::error::Result;
use crate::table::input::form::Form;
use crate::table::open::access::SheetAccess;
use crate::table::open::forwarding::part_from_other_fights;
use crate::table::open::{OpenTable, Reply};
use crate::text::{Typed, same_name};

/// As many as a conflict holds, with the actor.
const MOST_COMPANIONS: usize = MOST_ACTORS - 1;

/// The actor is the first of the cast.
pub fn declare_between_fights(table: &mut OpenTable<'_>, form: &mut Form) -> Result<Reply> {
    let sheets = actor_and_companions(table, form.character.as_ref())?;
    let Some(sheet) = sheets.first() else { return Err(Refusal::NoConflict.into()) };
    form.character = Some(sheet.name.as_str().into());
    check_prose(form.input.description.as_ref(), sheet, table.table_games())?;

    let input = Box::new(ActionInput { by_gm: table.is_gm(), ..form.input.clone() });
    let the_move = Box::new(Move::Declare { actor: ActorId::default(), input });
    table.play(Command::BetweenFights { sheets, the_move })
}

/// Whoever `as` names, or else the caller's usual character, and then all whom they can reach.
pub fn actor_and_companions(table: &mut OpenTable<'_>, name: Option<&Typed>) -> Result<Vec<Sheet>> {
    if table.is_an_onlooker() {
        return Err(Refusal::NoConflict.into());
    }
    let actor = match name {
        Some(name) => named_actor(table, name)?,
        None => usual_saved_sheet(table)?.ok_or(Refusal::NoConflict)?,
    };

    let company = company_of(table, &actor);
    let mut sheets = vec![actor.clone()];
    for id in company {
        if let Some(sheet) = table.tx.character(id)?
            && sheets.len() <= MOST_COMPANIONS
            && sheets.iter().all(|other| !same_name(other.name.as_str(), sheet.name.as_str()))
            && sheet.system == actor.system
            && !sheet.npc
            && table.may(SheetAccess::Change, &sheet)
        {
            sheets.push(sheet);
        }
    }

    let (at_hand, _fights) = part_from_other_fights(table, sheets)?;
    if at_hand.first() != Some(&actor) {
        return Err(Denial::FightingElsewhere(actor.name).into());
    }
    Ok(at_hand)
}

/// A GM may stand in for anyone who has been brought to their table.
fn named_actor(table: &mut OpenTable<'_>, name: &Typed) -> Result<Sheet> {
    match sheet_to_roll_as(table, name) {
        Err(_) if table.is_gm() => {
            let named = entrusted_sheets(table, name)?;
            named.into_iter().next().ok_or(Refusal::NoConflict.into())
        }
        own => own,
    }
}

/// The scene's cast and the party, or else the table's regulars. Someone who is not among them, nor
/// the GM's, reaches none of them.
fn company_of(table: &OpenTable, actor: &Sheet) -> Vec<CharacterId> {
    let mut company = Vec::new();
    if let Ok(scene) = table.record.state.ongoing_scene() {
        company.extend(scene.cast.iter().map(|player| player.who));
    }
    if let Some(campaign) = &table.campaign {
        company.extend(campaign.party.iter().map(|member| member.who));
    }
    if company.is_empty() {
        company.extend(
            table.record.regulars.iter().rev().take(MOST_COMPANIONS).map(|regular| regular.id),
        );
    }

    let is_among_them = actor.id.saved().is_some_and(|id| company.contains(&id));
    if is_among_them || table.is_gm() { company } else { Vec::new() }
}
