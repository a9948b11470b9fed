//! The choices that a roll has left open: their buttons, and taking one by button or by name.

use super::{Denial, Seat};
use crate::ids::Ticket;
use crate::report::messages::post::PostText;
use crate::rules::model::action::OpenOffer;
use crate::rules::model::fact::{Audience, Refusal};
use crate::rules::play::gm::correct::take_up_offer;
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::correction::change_a_roll;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;
use crate::text::{Typed, same_name};

/// One row's worth.
const MOST_BUTTONS: usize = 5;

pub fn press_offer(table: &mut OpenTable<'_>, ticket: Ticket) -> Result<Reply> {
    let mut offers = table.record.state.offers.iter();
    let offer = offers.find(|offer| offer.ticket == ticket).ok_or(Refusal::ChoiceIsGone)?.clone();
    if !table.answers_for_seat(offer.seat) {
        return Err(Denial::NotYourChoice.into());
    }
    take_offer(table, &offer)
}

pub fn take_offer(table: &mut OpenTable<'_>, offer: &OpenOffer) -> Result<Reply> {
    change_a_roll(table, offer.roll, |state, played, context| {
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

/// For those that this command has opened. What an NPC could still do is for the GM alone.
pub fn offer_buttons(table: &OpenTable, reader: Audience) -> Vec<Button> {
    let is_the_gms = |offer: &OpenOffer| offer.seat == Seat::Gm;
    let mut offers: Vec<&OpenOffer> = table.record.state.offers.iter().collect();
    offers.retain(|offer| {
        is_the_gms(offer) == (reader == Audience::Gm) && table.new_offers.contains(&offer.ticket)
    });
    let are_all_one_characters = offers.iter().all(|offer| offer.name == offers[0].name);

    let mut buttons = Vec::new();
    for offer in offers.iter().rev().take(MOST_BUTTONS).rev() {
        let name = if are_all_one_characters && table.answers_for_seat(offer.seat) {
            None
        } else {
            Some(offer.name.clone())
        };
        let label = PostText::OfferButton { name, choice: offer.chosen.choice.clone() }.plain();
        buttons.push(Button::other(label, Press::Choose(offer.ticket)));
    }
    buttons
}
