//! The choices that a roll has left open: their buttons, and taking one by button or by name.

use super::{Denial, Seat};
use crate::ids::Ticket;
use crate::rules::model::action::OpenOffer;
use crate::rules::model::fact::{Refusal, Validity};
use crate::rules::play::gm::correct::take_up_offer;
use crate::table::error::Result;
use crate::table::open::correction::change_a_roll;
use crate::table::open::shown_offers::{OfferButton, labelled};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::text::{Typed, same_name};

pub fn press_offer(table: &mut OpenTable<'_>, ticket: Ticket) -> Result<Reply> {
    let mut offers = table.record.state.offers.iter();
    let offer = offers.find(|offer| offer.ticket == ticket).ok_or(Refusal::ChoiceIsGone)?.clone();
    if !table.answers_for_seat(offer.seat) {
        return Err(Denial::NotYourChoice.into());
    }
    take_offer(table, &offer)
}

pub fn take_offer(table: &mut OpenTable<'_>, offer: &OpenOffer) -> Result<Reply> {
    change_a_roll(table, offer.roll, Validity::Superseded, |state, played, context| {
        take_up_offer(state, played, offer, context)
    })
}

/// The caller's latest open choice that has this name, for the character who is named if one is.
pub fn offer_named(
    table: &OpenTable,
    typed: &Typed,
    character: Option<&Typed>,
) -> Option<OpenOffer> {
    let named = character.and_then(|name| table.conflict().ok()?.cast.find(name).ok());
    let who = named.and_then(|id| Some(table.conflict().ok()?.cast[id].sheet.id));
    let mut offers = own_offers(table);
    offers.retain(|offer| who.is_none_or(|who| offer.chosen.who == who));
    offers.into_iter().rfind(|offer| same_name(offer.chosen.choice.as_str(), typed.as_str()))
}

pub fn own_offers(table: &OpenTable) -> Vec<OpenOffer> {
    let mut offers = table.record.state.offers.clone();
    offers.retain(|offer| table.answers_for_seat(offer.seat));
    offers
}

/// For the wanted choices of the GM's characters. None, unless the caller is a GM.
pub fn buttons_for_npcs(table: &OpenTable, is_wanted: impl Fn(&OpenOffer) -> bool) -> Vec<Button> {
    let mut offers = own_offers(table);
    offers.retain(|offer| offer.seat == Seat::Gm && !offer.is_quiet && is_wanted(offer));
    labelled(&offers.iter().map(OfferButton::of).collect::<Vec<_>>())
}
