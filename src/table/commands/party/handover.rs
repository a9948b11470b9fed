//! `/character give`: handing a party member to another player, who must accept.
//!
//! The character keeps their id, and so their place in this campaign. The giver is left a copy,
//! which takes the character's place everywhere else.

use super::{campaign_to_change, member_meant, require_a_say_over, say_about, sheets_of};
use crate::ids::{CharacterId, UserId};
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::{Avatar, Sheet};
use crate::rules::model::state::{PartyMember, Substitution};
use crate::store::{Gift, ListedCampaign};
use crate::table::commands::characters::require_room_to_own;
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::campaign::campaign_here;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::text::{Typed, same_name};

pub fn offer_character(
    table: &mut OpenTable<'_>,
    name: &Typed,
    to: UserId,
    is_bot: bool,
) -> Result<Reply> {
    let sheet = member_meant(table, Some(name))?;
    let who = require_a_say_over(table, &sheet)?;
    if is_bot || to == sheet.owner || table.bars(to) {
        return Err(Denial::BadHeir(sheet.name).into());
    }

    let offers = &mut campaign_to_change(table)?.offered;
    offers.retain(|offer| offer.who != who);
    offers.push(PartyMember { who, player: to });
    let accept_button = Button::main(ReplyText::AcceptButton.plain(), Press::Accept(who));
    table.asks = Some((vec![accept_button], vec![to]));
    Ok(table.say(News::Offers { name: sheet.name, to }))
}

/// The character of exactly this name, if they are on offer to the caller.
pub fn offered_to_the_caller(
    table: &mut OpenTable<'_>,
    name: &Typed,
) -> Result<Option<CharacterId>> {
    let mut offers = campaign_here(table)?.offered.clone();
    offers.retain(|offer| offer.player == table.caller.user);
    let sheets = sheets_of(table, &offers)?;
    let named = sheets.iter().find(|sheet| same_name(sheet.name.as_str(), name.as_str()));
    Ok(named.and_then(|sheet| sheet.id.saved()))
}

pub fn accept_character(table: &mut OpenTable<'_>, who: CharacterId) -> Result<Reply> {
    let user = table.caller.user;
    let offers = &campaign_here(table)?.offered;
    let offer = *offers.iter().find(|offer| offer.who == who).ok_or(Denial::Stale)?;
    let old = table.tx.character(who)?.ok_or(Denial::Stale)?;
    if offer.player != user {
        let reason = ReplyText::OfferedToAnother { name: old.name, player: offer.player };
        return Err(Denial::NotOwed(reason.into()).into());
    }

    let mut new = Sheet { owner: user, ..old.clone() };
    require_room_to_own(table, &new)?;
    copy_portrait_for_the_caller(table, &mut new)?;
    hand_over(table, who, &old, &new)?;

    let campaign = campaign_to_change(table)?;
    campaign.offered.retain(|offer| offer.who != who);
    for member in campaign.party.iter_mut().filter(|member| member.who == who) {
        member.player = user;
    }
    table.prompt_and_ping_from_here();
    Ok(say_about(table, &new, News::TakesUp { name: new.name.clone(), to: user, from: old.owner }))
}

/// A portrait goes when its uploader's data does, so a new owner needs a copy of their own.
fn copy_portrait_for_the_caller(table: &mut OpenTable<'_>, sheet: &mut Sheet) -> Result {
    if let Some(id) = sheet.avatar.as_ref().and_then(Avatar::portrait)
        && let Some(jpeg) = table.tx.portrait(id)?
    {
        let copy = table.tx.add_portrait(table.caller.server, table.caller.user, &jpeg)?;
        sheet.avatar = Avatar::of_portrait(copy);
    }
    Ok(())
}

fn hand_over(table: &mut OpenTable<'_>, who: CharacterId, old: &Sheet, new: &Sheet) -> Result {
    let server = table.caller.server;
    let copy = table.tx.add_character(server, old)?;
    table.tx.hand_over(who, new, copy)?;

    let gift = Gift { campaign: campaign_here(table)?.id, character: who, copy };
    table.tx.note_gift(server, gift)?;
    leave_the_copy_in_other_campaigns(table, gift)
}

fn leave_the_copy_in_other_campaigns(table: &mut OpenTable<'_>, gift: Gift) -> Result {
    let substitution = Substitution { old: gift.character, new: gift.copy };
    for ListedCampaign { campaign, .. } in table.tx.campaigns_on(table.caller.server)? {
        if campaign.id == gift.campaign {
            continue;
        }
        let mut revised = campaign.clone();
        revised.substitute(substitution);
        if revised == campaign {
            continue;
        }
        table.tx.save_campaign(&revised)?;

        let mut tracks = table.tx.tracks(campaign.id)?;
        for holder in tracks.iter_mut().filter_map(|track| track.holder.as_mut()) {
            substitution.in_id(holder);
        }
        table.tx.save_tracks(campaign.id, &tracks)?;
    }
    Ok(())
}
