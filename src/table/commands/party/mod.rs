//! Who is in a campaign's party: joining, asking to join, and leaving.

mod handover;

use self::handover::offered_to_the_caller;
pub use self::handover::{accept_character, offer_character};
use super::acting_sheet::usual_saved_sheet;
use super::characters::own_character;
use super::ready_made::offer_characters;
use crate::ids::CharacterId;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Entry, Event, Refusal};
use crate::rules::model::spec::APPROVE_JOINS;
use crate::rules::model::state::{Campaign, PartyMember};
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::campaign::campaign_here;
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::table::output::controls::Button;
use crate::text::{Typed, look_alike, pick, same_name};

/// Any more of one player's characters wait for the GM, so that nobody fills the party.
const MOST_JOINED_UNASKED: usize = 3;
/// Of one player's that wait for the GM at a time.
const MOST_REQUESTS: usize = 3;

pub fn means_the_party(typed: &Typed) -> bool {
    ["party", "the party", "each", "everyone", "all"]
        .iter()
        .any(|word| same_name(word, typed.as_str()))
}

pub fn party_sheets(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let party = campaign_here(table)?.party.clone();
    sheets_of(table, &party)
}

fn sheets_of(table: &mut OpenTable<'_>, members: &[PartyMember]) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    for member in members {
        if let Some(sheet) = table.tx.character(member.who)? {
            sheets.push(sheet);
        }
    }
    Ok(sheets)
}

fn campaign_to_change<'a>(table: &'a mut OpenTable<'_>) -> Result<&'a mut Campaign> {
    table.campaign.as_mut().ok_or(Denial::NoCampaign.into())
}

/// Logs the news as part of this character's story.
fn say_about(table: &mut OpenTable, sheet: &Sheet, news: News) -> Reply {
    table.events.push(Event::Entry(Entry::new(news).about(sheet)));
    PUBLIC
}

pub fn join_button() -> Button {
    Button::main(ReplyText::JoinThePartyButton.plain(), Press::JoinTheParty)
}

/// Naming a character who is on offer to the caller accepts them.
pub fn join_the_party(table: &mut OpenTable<'_>, typed: Option<Typed>) -> Result<Reply> {
    let player = table.caller.user;
    let has_one_in_the_party = campaign_here(table)?.played_by(player).next().is_some();
    if let Some(typed) = &typed
        && let Some(offered) = offered_to_the_caller(table, typed)?
    {
        return accept_character(table, offered);
    }

    let game = table.game(None)?;
    let sheet = match &typed {
        Some(typed) => Some(own_character(table, typed)?),
        // One of theirs is in the party already, so try the one whom they made or chose last.
        None if has_one_in_the_party => table.tx.active_character(table.caller.server, player)?,
        None => usual_saved_sheet(table)?.filter(|sheet| sheet.system == game),
    };
    match sheet {
        Some(sheet) => join_the_party_as(table, sheet),
        None => offer_characters(table, None),
    }
}

pub fn join_the_party_as(table: &mut OpenTable<'_>, sheet: Sheet) -> Result<Reply> {
    let campaign = campaign_here(table)?;
    table.rules()?.require_same_game(&sheet)?;
    let member = match sheet.id.saved() {
        Some(who) if !sheet.npc => PartyMember { who, player: table.caller.user },
        _ => return Err(Denial::NpcInTheParty(sheet.name).into()),
    };
    if campaign.party.iter().chain(&campaign.asking).any(|other| other.who == member.who) {
        return Err(Denial::AlreadyInTheParty(sheet.name).into());
    }

    let needs_permission = table.settings.is_on(&APPROVE_JOINS)
        || campaign.played_by(member.player).count() >= MOST_JOINED_UNASKED;
    if needs_permission && !table.is_gm() {
        ask_to_join(table, member, sheet)
    } else {
        admit(table, member, sheet)
    }
}

fn ask_to_join(table: &mut OpenTable<'_>, member: PartyMember, sheet: Sheet) -> Result<Reply> {
    let asking = &mut campaign_to_change(table)?.asking;
    if asking.iter().filter(|other| other.player == member.player).count() >= MOST_REQUESTS {
        return Err(Refusal::TooManyRequests(MOST_REQUESTS).into());
    }

    asking.push(member);
    let oldest_to_drop = asking.len().saturating_sub(Campaign::MOST_MEMBERS);
    asking.drain(..oldest_to_drop);
    table.asks = Some((permit_and_refuse_buttons(&sheet), table.record.gms.clone()));
    Ok(table.say(News::AsksForTheParty { name: sheet.name, player: member.player }))
}

fn admit(table: &mut OpenTable<'_>, member: PartyMember, sheet: Sheet) -> Result<Reply> {
    let party = party_sheets(table)?;
    if party.len() >= Campaign::MOST_MEMBERS {
        return Err(Denial::PartyFull(Campaign::MOST_MEMBERS).into());
    }
    if party.iter().any(|other| look_alike(other.name.as_str(), sheet.name.as_str())) {
        return Err(Denial::SpeaksAsAnother(sheet.name).into());
    }

    campaign_to_change(table)?.admit(member);
    let news = News::JoinsTheParty { name: sheet.name.clone(), player: member.player };
    Ok(say_about(table, &sheet, news))
}

fn permit_and_refuse_buttons(sheet: &Sheet) -> Vec<Button> {
    let who = sheet.id.saved().unwrap_or_default();
    vec![
        Button::main(
            ReplyText::PermitButton(sheet.name.clone()).plain(),
            Press::Admit { character: who, is_admitted: true },
        ),
        Button::other(
            ReplyText::RefuseButton(sheet.name.clone()).plain(),
            Press::Admit { character: who, is_admitted: false },
        ),
    ]
}

/// Those who are asking to join. Only a GM is told of any.
fn sheets_awaiting_the_gm(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let asking = match &table.campaign {
        Some(campaign) if table.is_gm() => campaign.asking.clone(),
        _ => Vec::new(),
    };
    sheets_of(table, &asking)
}

/// For a GM, the buttons for each request that waits.
pub fn request_buttons(table: &mut OpenTable<'_>) -> Result<Vec<Button>> {
    Ok(sheets_awaiting_the_gm(table)?.iter().flat_map(permit_and_refuse_buttons).collect())
}

/// Whether the caller is a GM, and someone of exactly this name is asking to join.
pub fn is_asking(table: &mut OpenTable<'_>, name: &Typed) -> Result<bool> {
    Ok(sheets_awaiting_the_gm(table)?
        .iter()
        .any(|sheet| same_name(sheet.name.as_str(), name.as_str())))
}

pub fn rule_by_name(table: &mut OpenTable<'_>, name: &Typed, is_permitted: bool) -> Result<Reply> {
    let sheet =
        pick("character", name, sheets_awaiting_the_gm(table)?, |sheet| sheet.name.as_str())?;
    rule_on_request_to_join(table, sheet.id.saved().unwrap_or_default(), is_permitted)
}

/// The GM's answer to a request to join.
pub fn rule_on_request_to_join(
    table: &mut OpenTable<'_>,
    who: CharacterId,
    is_permitted: bool,
) -> Result<Reply> {
    let asking = &campaign_here(table)?.asking;
    let member = *asking.iter().find(|member| member.who == who).ok_or(Denial::Stale)?;
    table.require_gm()?;
    let sheet = table.tx.character(who)?.ok_or(Denial::Stale)?;
    if is_permitted {
        return admit(table, member, sheet);
    }

    campaign_to_change(table)?.asking.retain(|member| member.who != who);
    Ok(table.say(News::TurnedAway(sheet.name)))
}

pub fn leave_the_party(table: &mut OpenTable<'_>, typed: Option<Typed>) -> Result<Reply> {
    let sheet = member_meant(table, typed.as_ref())?;
    let who = require_a_say_over(table, &sheet)?;

    table.prompt_and_ping_from_here();
    campaign_to_change(table)?.part_with(|member| member.who == who);
    Ok(say_about(table, &sheet, News::LeavesTheParty(sheet.name.clone())))
}

/// The party member whom a name means, or with no name the caller's only one.
fn member_meant(table: &mut OpenTable<'_>, typed: Option<&Typed>) -> Result<Sheet> {
    let party = party_sheets(table)?;
    let mut own = party.clone();
    own.retain(|sheet| sheet.owner == table.caller.user);

    if let Some(typed) = typed {
        let names_their_own =
            own.iter().any(|sheet| same_name(sheet.name.as_str(), typed.as_str()));
        let sheets = if names_their_own { own } else { party };
        return Ok(pick("party member", typed, sheets, |sheet| sheet.name.as_str())?);
    }
    match &own[..] {
        [] => Err(Denial::NotInTheParty.into()),
        [only] => Ok(only.clone()),
        _ => Err(Denial::WhichOfYours(own.into_iter().map(|sheet| sheet.name).collect()).into()),
    }
}

/// Only a member's owner, or the GM, decides what becomes of them. Returns the member's id.
fn require_a_say_over(table: &OpenTable, member: &Sheet) -> Result<CharacterId> {
    match member.id.saved() {
        Some(id) if member.owner == table.caller.user || table.is_gm() => Ok(id),
        _ => Err(Denial::NotYourMember(member.name.clone()).into()),
    }
}
