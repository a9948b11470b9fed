//! Who is in a campaign's party: joining, leaving, and handing a character over.

use super::acting_sheet::usual_saved_sheet;
use super::characters::{namesake_of, own_character, own_characters};
use super::ready_made::offer_characters;
use crate::files::MOST_CHARACTERS;
use crate::store::Gift;
use crate::table::open::campaign::campaign_here;
use crate::table::prelude::*;

/// Any more of one player's wait for the GM, so that nobody fills the party.
const MOST_UNASKED: usize = 3;

pub fn means_the_party(typed: &Typed) -> bool {
    ["party", "the party", "each", "everyone", "all"].iter().any(|it| same(it, typed.as_str()))
}

fn sheets_of(table: &mut OpenTable<'_>, members: Vec<Member>) -> Result<Vec<Sheet>> {
    let mut sheets = Vec::new();
    for Member { who, .. } in members {
        sheets.extend(table.tx.character(who)?);
    }
    Ok(sheets)
}

pub fn party_sheets(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    sheets_of(table, campaign_here(table)?.party.clone())
}

/// The party member whom a name means, if they are the caller's or the caller is the GM.
fn own_member(table: &mut OpenTable<'_>, typed: Option<&Typed>) -> Result<(CharacterId, Sheet)> {
    let (mut sheets, user) = (party_sheets(table)?, table.caller.user);
    let is_named = |it: &Sheet| typed.is_none_or(|typed| same(it.name.as_str(), typed.as_str()));
    if typed.is_none() || sheets.iter().any(|it| it.owner == user && is_named(it)) {
        sheets.retain(|it| it.owner == user);
    }
    let sheet = match (typed, &sheets[..]) {
        (Some(typed), _) => pick("party member", typed, sheets, |it| it.name.as_str())?,
        (None, []) => return Err(Denial::NotInTheParty.into()),
        (None, [only]) => only.clone(),
        (None, _) => {
            return Err(Denial::WhichOfYours(sheets.into_iter().map(|it| it.name).collect()).into());
        }
    };
    match sheet.id.saved().filter(|_| sheet.owner == user || table.is_gm()) {
        Some(id) => Ok((id, sheet)),
        None => Err(Denial::NotYourMember(sheet.name).into()),
    }
}

fn change(table: &mut OpenTable, change: impl FnOnce(&mut Campaign)) {
    table.campaign.as_mut().map(change);
}

pub fn join_the_party(table: &mut OpenTable<'_>, typed: Option<Typed>) -> Result<Reply> {
    let (campaign, player) = (campaign_here(table)?.clone(), table.caller.user);
    let offered = campaign.offered.iter().filter(|it| it.player == player).copied().collect();
    let is_meant =
        |it: &Sheet| typed.as_ref().is_some_and(|typed| same(it.name.as_str(), typed.as_str()));
    if let Some(who) =
        sheets_of(table, offered)?.iter().find(|it| is_meant(it)).and_then(|it| it.id.saved())
    {
        return accept(table, who);
    }
    let game = table.game(None)?;
    let sheet = match &typed {
        Some(typed) => Some(own_character(table, typed)?),
        // Whoever has one in the party already means another.
        None if campaign.played_by(player).next().is_some() => {
            table.tx.active_character(table.caller.server, player)?
        }
        None => usual_saved_sheet(table)?.filter(|it| it.system == game),
    };
    match sheet {
        Some(sheet) => join_the_party_as(table, sheet),
        None => offer_characters(table, None),
    }
}

pub fn join_the_party_as(table: &mut OpenTable<'_>, sheet: Sheet) -> Result<Reply> {
    let (campaign, player) = (campaign_here(table)?.clone(), table.caller.user);
    table.rules()?.require(&sheet)?;
    let who =
        sheet.id.saved().filter(|_| !sheet.npc).ok_or(Denial::NpcInTheParty(sheet.name.clone()))?;
    if campaign.party.iter().chain(&campaign.asking).any(|it| it.who == who) {
        return Err(Denial::AlreadyInTheParty(sheet.name).into());
    }
    let must_ask =
        table.settings.is_on(&APPROVE_JOINS) || campaign.played_by(player).count() >= MOST_UNASKED;
    if table.is_gm() || !must_ask {
        return admit(table, Member { who, player }, sheet);
    }
    if campaign.asking.iter().filter(|it| it.player == player).count() >= MOST_UNASKED {
        return Err(Refusal::TooManyRequests(MOST_UNASKED).into());
    }
    change(table, |it| {
        it.asking.push(Member { who, player });
        it.asking.drain(..it.asking.len().saturating_sub(Campaign::MOST_MEMBERS));
    });
    table.asks = Some((buttons_for(&sheet), table.record.gms.clone()));
    Ok(table.say(News::AsksForTheParty { name: sheet.name, player }))
}

fn admit(table: &mut OpenTable<'_>, member: Member, sheet: Sheet) -> Result<Reply> {
    let party = party_sheets(table)?;
    if party.len() >= Campaign::MOST_MEMBERS {
        return Err(Denial::PartyFull(Campaign::MOST_MEMBERS).into());
    }
    if party.iter().any(|it| crate::text::look_alike(it.name.as_str(), sheet.name.as_str())) {
        return Err(Denial::SpeaksAsAnother(sheet.name).into());
    }
    change(table, |it| it.admit(member));
    Ok(say_of(
        table,
        &sheet,
        News::JoinsTheParty { name: sheet.name.clone(), player: member.player },
    ))
}

fn say_of(table: &mut OpenTable, sheet: &Sheet, news: News) -> Reply {
    table.events.push(Event::Entry(Entry::new(news).about(sheet)));
    PUBLIC
}

pub fn join_button() -> Button {
    Button::main("Join the party", Press::JoinTheParty)
}

fn buttons_for(sheet: &Sheet) -> Vec<Button> {
    let (name, who) = (sheet.name.as_str(), sheet.id.saved().unwrap_or_default());
    vec![
        Button::main(format!("Permit {name}"), Press::Admit(who, true)),
        Button::other(format!("Refuse {name}"), Press::Admit(who, false)),
    ]
}

fn askers(table: &mut OpenTable<'_>) -> Result<Vec<Sheet>> {
    let asking =
        table.campaign.iter().filter(|_| table.is_gm()).flat_map(|it| it.asking.clone()).collect();
    sheets_of(table, asking)
}

/// For a GM, those for each request that waits.
pub fn request_buttons(table: &mut OpenTable<'_>) -> Result<Vec<Button>> {
    Ok(askers(table)?.iter().flat_map(buttons_for).collect())
}

pub fn is_asking(table: &mut OpenTable<'_>, name: &Typed) -> Result<bool> {
    Ok(askers(table)?.iter().any(|it| same(it.name.as_str(), name.as_str())))
}

pub fn rule_by_name(table: &mut OpenTable<'_>, name: &Typed, permitted: bool) -> Result<Reply> {
    let sheet = pick("character", name, askers(table)?, |it| it.name.as_str())?;
    rule_on(table, sheet.id.saved().unwrap_or_default(), permitted)
}

pub fn rule_on(table: &mut OpenTable<'_>, who: CharacterId, permitted: bool) -> Result<Reply> {
    let member =
        *campaign_here(table)?.asking.iter().find(|it| it.who == who).ok_or(Denial::Stale)?;
    table.require_gm()?;
    let sheet = table.tx.character(who)?.ok_or(Denial::Stale)?;
    if permitted {
        return admit(table, member, sheet);
    }
    change(table, |it| it.asking.retain(|it| it.who != who));
    Ok(table.say(News::TurnedAway(sheet.name)))
}

pub fn leave_the_party(table: &mut OpenTable<'_>, typed: Option<Typed>) -> Result<Reply> {
    let (who, sheet) = own_member(table, typed.as_ref())?;
    table.known_debts = Some(table.debts());
    change(table, |it| it.part_with(|it| it.who == who));
    Ok(say_of(table, &sheet, News::LeavesTheParty(sheet.name.clone())))
}

pub fn offer_character(
    table: &mut OpenTable<'_>,
    name: &Typed,
    to: UserId,
    is_bot: bool,
) -> Result<Reply> {
    let (who, sheet) = own_member(table, Some(name))?;
    if is_bot || to == sheet.owner || table.bars(to) {
        return Err(Denial::BadHeir(sheet.name).into());
    }
    change(table, |it| {
        it.offered.retain(|it| it.who != who);
        it.offered.push(Member { who, player: to });
    });
    table.asks = Some((vec![Button::main("Accept", Press::Accept(who))], vec![to]));
    Ok(table.say(News::Offers { name: sheet.name, to }))
}

pub fn accept(table: &mut OpenTable<'_>, who: CharacterId) -> Result<Reply> {
    let Caller { server, user, .. } = *table.caller;
    let offer =
        *campaign_here(table)?.offered.iter().find(|it| it.who == who).ok_or(Denial::Stale)?;
    let old = table.tx.character(who)?.ok_or(Denial::Stale)?;
    if offer.player != user {
        return Err(Denial::NotOwed(Markdown(format!(
            "{} is offered to {}.",
            old.name, offer.player
        )))
        .into());
    }
    let mut new = Sheet { owner: user, ..old.clone() };
    if let Some(name) = namesake_of(table, &new)? {
        return Err(Denial::Duplicate(name).into());
    }
    if own_characters(table)?.len() >= MOST_CHARACTERS {
        return Err(Denial::TooManyCharacters(MOST_CHARACTERS).into());
    }
    // A portrait goes when its uploader's data does.
    if let Some(id) = old.avatar.as_ref().and_then(Avatar::portrait)
        && let Some(jpeg) = table.tx.portrait(id)?
    {
        new.avatar = Avatar::of_portrait(table.tx.add_portrait(server, user, &jpeg)?);
    }
    let copy = table.tx.add_character(server, &old)?;
    table.tx.hand_over(who, &new, copy)?;
    let gift = Gift { campaign: campaign_here(table)?.id, character: who, copy };
    table.tx.note_gift(server, gift)?;
    leave_the_copy_in_other_campaigns(table, gift)?;
    change(table, |it| {
        it.offered.retain(|it| it.who != who);
        it.party.iter_mut().filter(|it| it.who == who).for_each(|it| it.player = user);
    });
    table.known_debts = Some(table.debts());
    Ok(say_of(table, &new, News::TakesUp { name: new.name.clone(), to: user, from: old.owner }))
}

fn leave_the_copy_in_other_campaigns(table: &mut OpenTable<'_>, gift: Gift) -> Result {
    let substitution = Substitution { old: gift.character, new: gift.copy };
    for (other, _) in table.tx.campaigns_on(table.caller.server)? {
        if other.id == gift.campaign {
            continue;
        }
        let mut revised = other.clone();
        revised.substitute(substitution);
        if revised == other {
            continue;
        }
        table.tx.save_campaign(&revised)?;
        let mut tracks = table.tx.tracks(other.id)?;
        for holder in tracks.iter_mut().filter_map(|track| track.holder.as_mut()) {
            substitution.in_id(holder);
        }
        table.tx.save_tracks(other.id, &tracks)?;
    }
    Ok(())
}
