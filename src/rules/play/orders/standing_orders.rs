//! Following standing orders: defences, automatic rolls, and the fallbacks of a character whose
//! turn the bot is finishing.

use super::completion::complete;
use super::fallback::choose_fallback;
use crate::ids::Ticket;
use crate::rules::game::{Context, Situation};
use crate::rules::model::action::{Action, ActionInput, Offer, Verb};
use crate::rules::model::character::{ActorId, OrderBook, OrderKind, StandingOrder};
use crate::rules::model::fact::{Fact, Notice};
use crate::rules::model::requirement::CharacterCircumstances;
use crate::rules::model::spec::Term;
use crate::rules::model::state::{Conflict, Debt, DeclaredAction, ExchangeIndex, Owed, Seat};
use crate::rules::play::turn::declarations::{MOST_ACTIONS, declare, pass_or_excuse};
use crate::rules::play::turn::defences::{offer_defence, owed_exchange, read_defence};
use crate::rules::play::turn::forecasts::as_planned;
use crate::rules::play::turn::owed_rolls::roll_owed;
use crate::rules::play::turn::play_loop::advance;
use crate::rules::play::turn::target_rules::with_target_chosen;
use crate::text::Typed;

/// Answers the first debt that an order covers, and says whether there was one.
pub fn follow_standing_orders(situation: &mut Situation, context: &mut Context) -> bool {
    let mut debts = situation.turn_debts().into_iter();
    let Some(first) = debts.find(|debt| answer_by_order(situation, debt, context)) else {
        return false;
    };
    // In a team's turn one defence leads to no new order, so the rest are made in the same pass.
    if first.owed.is_an_answer() && !situation.is_individual() {
        for debt in debts.filter(|debt| debt.owed.is_an_answer()) {
            advance(situation, context);
            answer_by_order(situation, &debt, context);
        }
    }
    true
}

/// Says whether it did.
fn answer_by_order(situation: &mut Situation, debt: &Debt, context: &mut Context) -> bool {
    if !context.has_dice() {
        return false;
    }
    let is_covered = |id| situation.turn.played_by_the_bot.contains(&id);
    match debt.owed {
        Owed::Declaration(id) if is_covered(id) => declare_by_fallback(situation, id, context),
        Owed::Roll(id) if is_covered(id) || context.orders.autorolls(&situation.cast[id]) => {
            roll_owed(situation, debt.ticket, context);
        }
        Owed::Defence { target, .. } if has_a_defence_order(situation, target, context.orders) => {
            match ordered_defence(situation, debt.ticket, context.orders) {
                Some(ordered) if ordered.duty == OrderKind::Defence => {
                    ordered.make(situation, context);
                }
                // None of its orders will do, or the one that will waits for the deadline.
                _ => return false,
            }
        }
        _ => return false,
    }
    true
}

/// Most have none, and a crowd can owe a thousand defences that are looked at after every roll.
fn has_a_defence_order(conflict: &Conflict, id: ActorId, order_book: &OrderBook) -> bool {
    let mut orders = order_book.orders_for(&conflict.cast[id]).flat_map(|layer| &layer.orders);
    orders.any(|order| order.duty == OrderKind::Defence)
}

/// A defence that a standing order calls for, and that can be made.
pub struct OrderedDefence {
    exchange_at: ExchangeIndex,
    duty: OrderKind,
    defence: Action,
}

impl OrderedDefence {
    pub fn make(self, situation: &mut Situation, context: &mut Context) {
        let defender = &situation.cast[situation.turn.exchange(self.exchange_at).target];
        let by_gm = defender.seat() == Seat::Gm;
        let notice = Notice::FollowsAnOrder(defender.name().clone());
        context.say_of(&defender.sheet, Fact::aside(notice));
        offer_defence(situation, self.exchange_at, self.defence, by_gm, context);
    }
}

/// The first of the target's orders that works against the attack whose debt has this ticket.
pub fn ordered_defence(
    situation: &Situation,
    ticket: Ticket,
    order_book: &OrderBook,
) -> Option<OrderedDefence> {
    let exchange_at = owed_exchange(situation, ticket)?;
    let attack = &situation.turn.actions[exchange_at.action];
    let target = situation.turn.exchange(exchange_at).target;

    for order in
        orders_in_force(situation, order_book, target, Some(attack), StandingOrder::is_a_defence)
    {
        let usual = situation.mode.default_defence(situation, target, attack);
        let input = with_gaps_filled(input_this_round(situation, order), usual);
        let read = |input: &ActionInput| read_defence(situation, exchange_at, input);
        if let Some((_, defence)) = complete(input, &read) {
            return Some(OrderedDefence { exchange_at, duty: order.duty, defence });
        }
    }
    None
}

/// An order that names no defence means the usual one, with the usual means unless it names others.
fn with_gaps_filled(mut input: ActionInput, usual: Action) -> ActionInput {
    let verb = input.action.get_or_insert_with(|| usual.verb.as_str().into());
    if verb.as_str() == usual.verb.as_str() && input.with.is_none() {
        input.with = usual.with.map(|with| with.as_str().into());
    }
    input
}

/// Declares one more action for someone who is covered: a fallback, a move toward one, or a Pass.
fn declare_by_fallback(situation: &mut Situation, id: ActorId, context: &mut Context) {
    let tries = situation.turn.played_by_the_bot.iter().filter(|&&covered| covered == id).count();
    situation.turn.played_by_the_bot.push(id);
    let orders = orders_in_force(situation, context.orders, id, None, |order| {
        order.duty == OrderKind::Fallback
    });

    let forecast = as_planned(situation, id);
    let mut inputs = Vec::new();
    for order in &orders {
        let input = input_this_round(situation, order);
        if let Ok(input) = with_target_chosen(&forecast, id, &input, Some(context)) {
            inputs.push(input);
        }
    }
    if tries <= MOST_ACTIONS
        && let Some(mut input) = choose_fallback(&forecast, id, &inputs)
    {
        input.by_gm = situation.cast[id].seat() == Seat::Gm;
        if declare(situation, id, &input, context).is_ok() {
            return;
        }
    }

    if !orders.is_empty() && !situation.has_declared(id) {
        context.say_of(&situation.cast[id].sheet, Notice::NoFallback(situation.name_of(id)));
    }
    pass_or_excuse(situation, id, context);
}

/// An order that lists several means takes them in turn, one each round.
fn input_this_round(conflict: &Conflict, order: &StandingOrder) -> ActionInput {
    let rounds_before = conflict.round().saturating_sub(1) as usize;
    let means = order.with_choices();
    let with = means.get(rounds_before % means.len().max(1)).cloned();
    ActionInput { with, is_unattended: true, ..order.input.clone() }
}

/// Whether its chooser has an order to take an offer that follows this action's roll.
pub fn is_ordered(
    situation: &Situation,
    offer: &Offer,
    declared: &DeclaredAction,
    order_book: &OrderBook,
) -> bool {
    let names_it = |order: &StandingOrder| {
        let name = order.input.action.as_ref().map(Typed::as_str);
        order.duty == OrderKind::Choice && name == Some(offer.name.as_str())
    };
    !orders_in_force(situation, order_book, offer.who, Some(declared), names_it).is_empty()
}

/// The wanted orders whose requirements hold. Those can ask about the `attack`, if there is one.
fn orders_in_force<'a>(
    situation: &Situation,
    order_book: &'a OrderBook,
    id: ActorId,
    attack: Option<&DeclaredAction>,
    is_wanted: impl Fn(&StandingOrder) -> bool,
) -> Vec<&'a StandingOrder> {
    let actor = &situation.cast[id];
    let attack_kinds = attack.map(|attack| kinds_of(situation, attack)).unwrap_or_default();
    let conditions = CharacterCircumstances {
        attack_kinds: &attack_kinds,
        ..CharacterCircumstances::new(situation.rules.spec, &actor.condition, None)
    };
    let is_in_force = |order: &&StandingOrder| {
        order.kind == situation.mode_id
            && is_wanted(order)
            && order.requirements.iter().all(|requirement| conditions.satisfy(requirement))
    };
    order_book.orders_for(actor).flat_map(|layer| &layer.orders).filter(is_in_force).collect()
}

/// All that an order can tell an attack by.
fn kinds_of(situation: &Situation, attack: &DeclaredAction) -> Vec<Term> {
    let mut kinds = situation.mode.kinds_of(situation, attack);
    if let Verb::Own(verb) = &attack.action.verb {
        kinds.push(verb.clone());
    }
    kinds.extend(attack.action.aim.clone());
    kinds
}
