//! Which post has the button for each open choice.
//!
//! The record keeps that list, and each command brings it into line with the choices that are open.
//! A post whose buttons have changed is edited, so one that has closed does not stay in view.

use serde::{Deserialize, Serialize};

use super::OpenTable;
use super::pings::users_in_seat;
use super::record::Record;
use crate::ids::{PostNumber, RollNumber, Ticket, UserId};
use crate::report::markdown;
use crate::report::messages::post::PostText;
use crate::rules::model::action::OpenOffer;
use crate::rules::model::fact::{Entry, Notice, Phrase, Value};
use crate::rules::model::spec::Term;
use crate::rules::model::state::Seat;
use crate::table::input::press::Press;
use crate::table::output::controls::Button;
use crate::text::Name;

/// Two rows.
const MOST_BUTTONS: usize = 10;

/// An open choice, as its button has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferButton {
    ticket: Ticket,
    roll: RollNumber,
    name: Name,
    choice: Term,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownOffer {
    post: PostNumber,
    button: OfferButton,
}

impl OfferButton {
    pub fn of(offer: &OpenOffer) -> Self {
        let OpenOffer { ticket, roll, name, chosen, .. } = offer;
        Self { ticket: *ticket, roll: *roll, name: name.clone(), choice: chosen.choice.clone() }
    }
}

/// The first that fit. A label says whose choice it is, and for which roll, if the others need it to.
pub fn labelled(offers: &[OfferButton]) -> Vec<Button> {
    let mut buttons = Vec::new();
    for offer in offers.iter().take(MOST_BUTTONS) {
        let is_one_of_several_choosers = offers.iter().any(|other| other.name != offer.name);
        let has_several_rolls =
            offers.iter().any(|other| other.name == offer.name && other.roll != offer.roll);
        let label = PostText::OfferButton {
            name: is_one_of_several_choosers.then(|| offer.name.clone()),
            choice: offer.choice.clone(),
            roll: has_several_rolls.then_some(offer.roll),
        };
        buttons.push(Button::other(label.plain(), Press::Choose(offer.ticket)));
    }
    buttons
}

pub fn offer_buttons_of(record: &Record, post: PostNumber) -> Vec<Button> {
    let on_the_post = record.shown_offers.iter().filter(|shown| shown.post == post);
    labelled(&on_the_post.map(|shown| shown.button.clone()).collect::<Vec<_>>())
}

/// Takes the closed choices off their posts, and returns those that have yet to be shown, in a
/// group for each chooser and roll. The sender's own come first.
pub(super) fn offers_to_show(table: &mut OpenTable) -> Vec<Vec<OpenOffer>> {
    let Record { shown_offers, state, .. } = &mut table.record;
    let is_closed = |shown: &mut ShownOffer| {
        state.offers.iter().all(|offer| offer.ticket != shown.button.ticket)
    };
    table.changed_posts.extend(shown_offers.extract_if(.., is_closed).map(|shown| shown.post));

    let mut groups: Vec<Vec<OpenOffer>> = Vec::new();
    for offer in table.record.state.offers.iter().filter(|offer| is_to_be_shown(table, offer)) {
        let is_its_group = |group: &&mut Vec<OpenOffer>| {
            group.iter().any(|other| other.roll == offer.roll && other.name == offer.name)
        };
        match groups.iter_mut().find(is_its_group) {
            Some(group) => group.push(offer.clone()),
            None => groups.push(vec![offer.clone()]),
        }
    }
    groups.sort_by_key(|group| !group.iter().any(|offer| table.answers_for_seat(offer.seat)));
    groups
}

/// A GM who is present gets an NPC's choices in private. Those of one with secrets are never shown.
fn is_to_be_shown(table: &OpenTable, offer: &OpenOffer) -> bool {
    let is_shown =
        table.record.shown_offers.iter().any(|shown| shown.button.ticket == offer.ticket);
    if is_shown || offer.is_quiet || !table.has_stepped {
        return false;
    }
    offer.seat != Seat::Gm
        || (table.new_offers.contains(&offer.ticket)
            && !table.is_gm()
            && is_no_secret(table, offer))
}

fn is_no_secret(table: &OpenTable, offer: &OpenOffer) -> bool {
    let Ok(situation) = table.latest_situation() else { return false };
    let chooser = situation.cast.id_of(offer.chosen.who);
    chooser.is_some_and(|id| !situation.has_secret_numbers(id) && !situation.has_secret_place(id))
}

pub(super) fn has_room_for_offers(record: &Record, post: PostNumber, offers: &[OpenOffer]) -> bool {
    let shown = record.shown_offers.iter().filter(|shown| shown.post == post);
    shown.count() + offers.len() <= MOST_BUTTONS
}

pub(super) fn note_as_shown(record: &mut Record, post: PostNumber, offers: &[OpenOffer]) {
    let shown = offers.iter().map(|offer| ShownOffer { post, button: OfferButton::of(offer) });
    record.shown_offers.extend(shown);
}

/// Says what one character can choose after a roll, and how that went, if it is among `told`.
pub(super) fn notice_of<'a>(
    offers: &[OpenOffer],
    told: impl Iterator<Item = &'a Entry>,
) -> Option<Notice> {
    let OpenOffer { name, roll, .. } = offers.first()?;
    let told: Vec<&Entry> = told.collect();
    let of_the_roll = told.iter().rfind(|entry| entry.roll_number() == Some(*roll));
    let action = of_the_roll.and_then(|entry| how_it_went(entry));

    let choices = offers.iter().map(|offer| Phrase::ChoiceWithNote {
        choice: offer.chosen.choice.clone(),
        note: offer.note.clone(),
    });
    Some(Notice::MayChoose {
        name: name.clone(),
        choices: Value::list(choices),
        roll: *roll,
        action: action.into(),
    })
}

fn how_it_went(entry: &Entry) -> Option<Phrase> {
    let (name, verb, grade) = entry.judged_action()?;
    let total = match grade.opposed {
        Some(total) => Value::secret_if(grade.is_hidden, total),
        None => {
            let throw = &entry.performance()?.roll.as_ref()?.throw;
            Value::secret_if(throw.is_hidden, throw.total)
        }
    };
    let against = if grade.is_absolute {
        Value::default()
    } else {
        Value::secret_if(grade.is_hidden, grade.against)
    };
    let outcome = if grade.is_the_only_outcome { None } else { Some(grade.outcome.clone()) };
    Some(Phrase::HowItWent { name: name.clone(), verb: verb.clone(), outcome, total, against })
}

/// The pings for one character's choices. Whoever sent the command needs none.
pub(super) fn calls_for(table: &OpenTable, offers: &[OpenOffer]) -> Vec<(UserId, String)> {
    let Some(OpenOffer { name, seat, .. }) = offers.first() else { return Vec::new() };
    let choices = offers.iter().map(|offer| offer.chosen.choice.clone()).collect();
    let news = markdown(PostText::HasAChoice { name: name.clone(), choices });

    let mut users = users_in_seat(table, *seat);
    users.retain(|&user| user != table.caller.user);
    users.into_iter().map(|user| (user, news.clone())).collect()
}
