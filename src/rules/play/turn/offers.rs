//! Taking the offers that follow a roll, before that roll is judged.
//!
//! One is taken if the game says so, if a standing order names it, or if its chooser has taken it
//! up since and this step is being played again for that. The rest are left open.

use super::roll_requests::{declared_request, defence_request};
use crate::dice::Notation;
use crate::ids::RollNumber;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Chosen, Offer, OpenOffer, Revision};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Entry, Fact, Notice, Phrase, Value};
use crate::rules::model::roll::{Roll, RollPurpose, Throw};
use crate::rules::model::state::{DeclaredAction, Exchange, ExchangeIndex};
use crate::rules::play::gm::ruling::owe_the_unread;
use crate::rules::play::orders::standing_orders::is_ordered;
use crate::rules::play::view::story::{tell_acted, turn_stamper};

const MOST_FOR_ONE_ROLL: usize = 20;

/// An action that has no exchanges, or one exchange of an attack.
#[derive(Clone, Copy)]
pub struct RollInHand {
    pub action: usize,
    pub exchange: Option<usize>,
}

pub fn take_offers(situation: &mut Situation, at: RollInHand, context: &mut Context) {
    let Some(latest_roll) = at.latest_roll(situation) else { return };
    let roll = latest_roll.number;
    let mut wanted = latest_roll.chosen.clone();
    // What choices have added to the action's roll, and to the defence's.
    let mut added = [0, 0];

    for _ in 0..MOST_FOR_ONE_ROLL {
        let declared = &situation.turn.actions[at.action];
        let exchange = at.exchange.map(|index| &declared.exchanges[index]);
        let offers = situation.mode.offers(situation, declared, exchange);
        let taken = exchange.map_or(&declared.chosen, |exchange| &exchange.chosen);

        let goes_without_saying = |offer: &&Offer| {
            !taken.contains(&as_chosen(situation, offer))
                && (offer.is_automatic
                    || (!offer.is_needless
                        && is_ordered(situation, offer, declared, context.orders)))
        };
        let unasked = offers.iter().find(goes_without_saying).cloned();
        match unasked.or_else(|| next_wanted(situation, &offers, &mut wanted)) {
            Some(offer) => take(situation, at, offer, &mut added, context),
            None => return leave_open(situation, &offers, roll, context),
        }
    }
}

fn as_chosen(situation: &Situation, offer: &Offer) -> Chosen {
    Chosen { who: situation.cast[offer.who].sheet.id, choice: offer.name.clone() }
}

/// Takes out of `wanted` the first that is on offer.
fn next_wanted(situation: &Situation, offers: &[Offer], wanted: &mut Vec<Chosen>) -> Option<Offer> {
    for (index, chosen) in wanted.iter().enumerate() {
        if let Some(offer) = offers.iter().find(|offer| as_chosen(situation, offer) == *chosen) {
            wanted.remove(index);
            return Some(offer.clone());
        }
    }
    None
}

fn leave_open(situation: &Situation, offers: &[Offer], roll: RollNumber, context: &mut Context) {
    for offer in offers {
        let chooser = &situation.cast[offer.who];
        let ticket = context.issue_ticket();
        context.traces.offers.push(OpenOffer {
            ticket,
            roll,
            chosen: as_chosen(situation, offer),
            name: chooser.name().clone(),
            seat: chooser.seat(),
            note: situation.secret_of(offer.who, offer.note.clone()),
            is_quiet: offer.is_quiet,
        });
    }
}

fn take(
    situation: &mut Situation,
    at: RollInHand,
    offer: Offer,
    added: &mut [i64; 2],
    context: &mut Context,
) {
    let chosen = as_chosen(situation, &offer);
    let declared = &mut situation.turn.actions[at.action];
    match at.exchange {
        Some(index) => declared.exchanges[index].chosen.push(chosen),
        None => declared.chosen.push(chosen),
    }

    let target = at.exchange.map(|index| declared.exchanges[index].target);
    owe_the_unread(situation, offer.who, &offer.impacts, context);
    situation.impose_on_the_way(at.action, target, offer.impacts, context);

    let defence_at = at.defence_by(situation, offer.on_behalf_of);
    let added = &mut added[usize::from(defence_at.is_some())];
    let changes_a_roll =
        matches!(offer.revision, Some(Revision::Add(_) | Revision::Total(_) | Revision::Reroll));
    let set_aside = match offer.revision {
        Some(Revision::TakeTheirPlace) => {
            change_the_target(
                &mut situation.turn.actions[at.action],
                offer.on_behalf_of,
                offer.who,
            );
            None
        }
        Some(revision) => revise(situation, at.action, defence_at, revision, added, context),
        None => None,
    };

    let declared = &situation.turn.actions[at.action];
    let roll = match defence_at {
        Some(exchange_at) => &situation.turn.exchange(exchange_at).roll,
        None => &declared.roll,
    };
    let new_roll = roll.as_ref().filter(|_| changes_a_roll);
    let notice = Notice::Chooses {
        name: situation.name_of(offer.who),
        choice: offer.name,
        is_automatic: offer.is_automatic,
        old_roll: set_aside.as_ref().map(|roll| roll.number),
        old_throw: set_aside.as_ref().map(|roll| roll.throw.clone()).into(),
        new_throw: new_roll.map(|roll| roll.throw.clone()).into(),
    };
    // The action's own line names the choice, with what it has cost.
    let entry = Entry::new(Fact::aside(notice)).about(&situation.cast[offer.who].sheet);
    let with_the_action = turn_stamper(situation, declared.actor, declared.ticket);
    context.log(with_the_action(entry.with_roll(set_aside.as_ref(), None)));

    // An attack was told before its answer came, with the roll that it had then.
    if changes_a_roll && at.exchange.is_some() && defence_at.is_none() {
        tell_acted(situation, at.action, context);
    }
}

fn change_the_target(declared: &mut DeclaredAction, old: ActorId, new: ActorId) {
    let of_exchanges = declared.exchanges.iter_mut().map(|exchange| &mut exchange.target);
    for target in declared.action.targets.iter_mut().chain(of_exchanges) {
        if *target == old {
            *target = new;
        }
    }
}

/// Changes the defence's roll, or with no `defence_at` the action's. Returns any that it replaces.
fn revise(
    situation: &mut Situation,
    action: usize,
    defence_at: Option<ExchangeIndex>,
    revision: Revision,
    added: &mut i64,
    context: &mut Context,
) -> Option<Roll> {
    let declared = &situation.turn.actions[action];
    let exchange = defence_at.map(|exchange_at| situation.turn.exchange(exchange_at));
    let roller = exchange.map_or(declared.actor, |exchange| exchange.target);
    let old = exchange.map_or(&declared.roll, |exchange| &exchange.roll).clone()?;

    let mut new = old.clone();
    match &revision {
        Revision::TakeTheirPlace => return None,
        Revision::Total(total) => add_number(&mut new.throw, total - old.throw.total),
        Revision::Add(text) => {
            let notation = Notation::parse_without_statistics(text).ok()?;
            let occasion = situation.occasion(roller, RollPurpose::Choice);
            let rolled = context.throw(occasion, |dice| notation.roll(dice)).ok()?.pop()?;
            if notation.has_dice() {
                add(&mut new.throw, rolled.working().into(), Value::default(), rolled.total);
            } else {
                add_number(&mut new.throw, rolled.total);
            }
            *added += rolled.total;
        }
        Revision::Reroll => {
            let mut request = match (defence_at, exchange.and_then(Exchange::defence)) {
                (Some(exchange_at), Some(defence)) => {
                    defence_request(situation, exchange_at, defence)
                }
                _ => declared_request(situation, declared),
            };
            // The effects that the first roll used up still count.
            request.modifiers.clone_from(&old.modifiers);
            new = situation.throw(roller, RollPurpose::Choice, request, context);
            add_number(&mut new.throw, *added);
        }
    }
    match defence_at {
        Some(exchange_at) => situation.turn.exchange_mut(exchange_at).roll = Some(new),
        None => situation.turn.actions[action].roll = Some(new),
    }
    if matches!(revision, Revision::Reroll) { Some(old) } else { None }
}

fn add_number(throw: &mut Throw, number: i64) {
    if number != 0 {
        add(throw, Value::default(), Value::Signed(number), number);
    }
}

fn add(throw: &mut Throw, more_dice: Value, flat: Value, amount: i64) {
    let dice = std::mem::take(&mut throw.working);
    throw.working = Phrase::Sum { dice, statistics: more_dice, flat }.into();
    throw.total = throw.total.saturating_add(amount);
}

impl RollInHand {
    /// The defence's roll, or else the action's.
    fn latest_roll<'a>(self, situation: &'a Situation) -> Option<&'a Roll> {
        let declared: &DeclaredAction = &situation.turn.actions[self.action];
        let defence = self.exchange.and_then(|index| declared.exchanges[index].roll.as_ref());
        defence.or(declared.roll.as_ref())
    }

    /// Where the defence is, if this character has rolled one.
    fn defence_by(self, situation: &Situation, id: ActorId) -> Option<ExchangeIndex> {
        let exchange_at = ExchangeIndex { action: self.action, exchange: self.exchange? };
        let exchange = situation.turn.exchange(exchange_at);
        if exchange.target == id && exchange.roll.is_some() { Some(exchange_at) } else { None }
    }
}
