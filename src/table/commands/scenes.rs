//! `/scene`

use super::calls::parties_named;
use super::gms::require_the_table;
use super::orders::fetch_orders;
use super::party::party_sheets;
use super::speech::narration;
use crate::rules::play::scene::Direction;
use crate::table::open::access::{Touch, take_the_table};
use crate::table::prelude::*;
use crate::text::pick_many;

#[derive(Clone, Debug)]
pub enum SceneRequest {
    Start { name: Typed, text: Option<Typed>, who: Option<Typed> },
    Cast { who: Typed, remove: bool },
    End { text: Option<Typed> },
}

pub fn scene_command(table: &mut OpenTable<'_>, request: SceneRequest) -> Result<Reply> {
    let direction = match request {
        SceneRequest::Start { name, text, who } => {
            require_the_table(table)?;
            if !table.is_gm() && table.conflict().is_err() {
                take_the_table(table)?;
            }
            table.require_gm()?;
            let sheets = match who {
                Some(who) => entrusted_sheets(table, &who)?,
                None if table.campaign.is_none() => return Err(Denial::SceneForWhom.into()),
                None => party_at_hand(table)?,
            };
            Direction::Open(
                Name::new(&name)?,
                cast_of(sheets)?,
                text.map(|it| narration(table, it)).transpose()?,
            )
        }
        SceneRequest::Cast { who, remove: false } => {
            table.require_gm()?;
            Direction::Add(cast_of(entrusted_sheets(table, &who)?)?)
        }
        SceneRequest::Cast { who, remove: true } => {
            let cast = &table.record.state.scene()?.cast;
            let named = pick_many(
                "character in this scene",
                &who,
                &Vec::from_iter(cast.iter().map(|it| (it.who, it.name.as_str()))),
            )?;
            if let Some(other) = cast.iter().find(|it| {
                named.contains(&it.who) && it.user != table.caller.user && !table.is_gm()
            }) {
                return Err(Denial::NotYourMember(other.name.clone()).into());
            }
            Direction::Remove(named)
        }
        SceneRequest::End { text } => {
            table.record.state.scene()?;
            table.require_gm()?;
            Direction::End(text.map(|it| narration(table, it)).transpose()?)
        }
    };
    table.play(Command::Scene(Box::new(direction)))
}

/// A scene pings its cast, and a ping brings them into a private thread. So there it is by default
/// for those who have been in it.
fn party_at_hand(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let party = party_sheets(table)?;
    if !table.caller.is_in_a_private_thread || party.is_empty() {
        return Ok(party);
    }
    let mut at_hand = Vec::new();
    for sheet in party {
        if table.tx.has_been_at(table.caller.server, sheet.owner, table.caller.channel)? {
            at_hand.push(sheet);
        }
    }
    if at_hand.is_empty() { Err(Denial::PrivateSceneForWhom.into()) } else { Ok(at_hand) }
}

/// The saved sheets that a list names. Nobody is made to owe, or is harmed, at a table to which
/// their player has not brought them.
pub fn entrusted_sheets(table: &mut OpenTable<'_>, who: &Typed) -> Result<Vec<Sheet>> {
    let sheets = Vec::from_iter(parties_named(table, who)?.into_iter().map(|it| it.sheet));
    match sheets.iter().find(|it| !table.may(Touch::Change, it)) {
        Some(stranger) => Err(Denial::NotEntrusted(stranger.name.clone()).into()),
        None => Ok(sheets),
    }
}

fn cast_of(sheets: Vec<Sheet>) -> Result<Vec<Player>> {
    let player = |it: Sheet| match it.id.saved().filter(|_| !it.npc) {
        Some(who) => Ok(Player { who, name: it.name, user: it.owner, owes: None }),
        None => Err(Denial::NoPlayer(it.name).into()),
    };
    if sheets.is_empty() {
        Err(Denial::NoParty.into())
    } else {
        sheets.into_iter().map(player).collect()
    }
}

/// Into a conflict that has just opened: all whose sheets are for its game.
pub fn bring_the_scenes_cast(table: &mut OpenTable<'_>) -> Result {
    let cast = table.record.state.scene().map(|it| it.cast.clone()).unwrap_or_default();
    for Player { who, user, .. } in cast {
        let Some(sheet) = table.tx.character(who)? else { continue };
        let entrant = Entrant::new(sheet, Some(user), Name::fixed(Entrant::PLAYERS));
        // One who cannot come, such as a namesake of an encounter's NPC, must not stop the rest.
        match table.run(Move::Admit(vec![entrant]).into()) {
            Ok(ran) => table.record.state = ran.state,
            Err(Refusal::AlreadyIn(_)) => {}
            Err(why) => drop(table.say(why)),
        }
    }
    fetch_orders(table)
}
