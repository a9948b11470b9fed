//! The buttons that offer to make a standing order of what a player has just done.

use serde::{Deserialize, Serialize};

use super::{OrdersSubject, give_orders, orders_of};
use crate::ids::Ticket;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::rules::game::Situation;
use crate::rules::model::action::{ActionInput, Verb};
use crate::rules::model::character::{ActorId, OrderHolder, OrderKind, StandingOrder};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::Seat;
use crate::rules::play::orders::new_orders::read_order;
use crate::table::error::Result;
use crate::table::input::press::Press;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::controls::Button;

/// A character's first declaration or defence, kept for the button beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderOffer {
    ticket: Ticket,
    pub holder: OrderHolder,
    /// `None` offers autoroll.
    pub order: Option<StandingOrder>,
}

impl OrderOffer {
    fn button(&self) -> Button {
        let label = match &self.order {
            None => ReplyText::AutorollButton,
            Some(order) if order.is_a_defence() => ReplyText::KeepDefenceButton,
            Some(_) => ReplyText::KeepFallbackButton,
        };
        Button::other(label.plain(), Press::Adopt(self.ticket))
    }

    fn is_to_the_caller(&self, table: &OpenTable) -> bool {
        let own_seat = Seat::Player(table.caller.user);
        table
            .present()
            .any(|(_id, actor)| OrderHolder::of(actor) == self.holder && actor.seat() == own_seat)
    }

    fn is_settled(&self, table: &OpenTable) -> bool {
        let given = orders_of(table, &self.holder);
        match &self.order {
            Some(order) => given.orders.contains(order),
            None => given.autoroll.is_some(),
        }
    }
}

/// The first time that a player declares an action or defends, offers to do the like for them.
pub fn offer_order(table: &mut OpenTable, id: ActorId, duty: OrderKind, input: &ActionInput) {
    let Ok(situation) = table.situation() else { return };
    let Some(order) = order_worth_offering(table, &situation, id, duty, input) else { return };
    let holder = OrderHolder::of(&situation.cast[id]);

    // In an individual's turn an action is rolled as it is declared.
    let would_gain_by_autoroll = duty != OrderKind::Defence && !situation.is_individual();
    if would_gain_by_autoroll && orders_of(table, &holder).autoroll.is_none() {
        make_offer(table, holder.clone(), None);
    }
    make_offer(table, holder, Some(order));
}

fn order_worth_offering(
    table: &OpenTable,
    situation: &Situation,
    id: ActorId,
    duty: OrderKind,
    input: &ActionInput,
) -> Option<StandingOrder> {
    let actor = &situation.cast[id];
    let is_the_callers = actor.seat() == Seat::Player(table.caller.user);
    let fits_only_this_moment = input.to.is_some() || input.when.is_some();
    if !is_the_callers
        || fits_only_this_moment
        || was_given_or_offered(table, &OrderHolder::of(actor), duty, situation.mode_id)
    {
        return None;
    }

    let order = read_order(situation, id, duty, input, None).ok()?;
    let does_nothing = [Verb::PASS, Verb::WAIVE, Verb::STANCE]
        .iter()
        .any(|verb| order.input.action == Some(verb.as_str().into()));
    if does_nothing { None } else { Some(order) }
}

/// Whether there is already a defence, or else an action, for this kind of conflict.
fn was_given_or_offered(
    table: &OpenTable,
    holder: &OrderHolder,
    duty: OrderKind,
    kind: ModeId,
) -> bool {
    let given = orders_of(table, holder).orders;
    let offers = table.record.offers.iter().filter(|offer| offer.holder == *holder);
    let offered = offers.filter_map(|offer| offer.order.as_ref());

    let is_a_defence = duty == OrderKind::Defence;
    given
        .iter()
        .chain(offered)
        .any(|order| order.is_a_defence() == is_a_defence && order.kind == kind)
}

fn make_offer(table: &mut OpenTable, holder: OrderHolder, order: Option<StandingOrder>) {
    let offer = OrderOffer { ticket: table.record.counters.issue_ticket(), holder, order };
    table.offered_orders.push(offer.button());
    table.record.offers.push(offer);
}

/// A button for each offer that the caller has been made, and has not taken up.
pub fn offers_to(table: &OpenTable) -> Vec<Button> {
    let is_open = |offer: &&OrderOffer| offer.is_to_the_caller(table) && !offer.is_settled(table);
    table.record.offers.iter().filter(is_open).map(OrderOffer::button).collect()
}

/// Takes up the offer with this ticket.
pub fn accept_offer(table: &mut OpenTable<'_>, ticket: Ticket) -> Result<Reply> {
    let offer = table.record.offers.iter().find(|offer| offer.ticket == ticket);
    let OrderOffer { holder, order, .. } = offer.cloned().ok_or(Denial::Stale)?;
    let (id, actor) = table
        .present()
        .find(|(_id, actor)| OrderHolder::of(actor) == holder)
        .ok_or(Denial::Stale)?;
    if actor.seat() != Seat::Player(table.caller.user) {
        return Err(Denial::NotYourOrders(actor.name().clone()).into());
    }

    let mut orders = orders_of(table, &holder);
    if let Some(order) = order {
        // The target will not be there for ever, so the same order without one stands behind it.
        let mut untargeted = order.clone();
        untargeted.input.targets.clear();
        orders.add(untargeted)?;
        orders.add(order)?;
    } else {
        orders.autoroll = Some(true);
    }
    give_orders(table, &OrdersSubject { holder, actor: id }, orders).map(Reply::Private)
}
