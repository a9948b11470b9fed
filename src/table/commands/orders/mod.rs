//! `/orders`: giving, clearing and showing standing orders.
//!
//! Orders are part of a table's record and not of its game, so an undo leaves them alone. Those of
//! a saved character are also saved with them, and taken up in each conflict that they are brought
//! to.

mod offers;

pub use self::offers::{OrderOffer, accept_offer, offer_order, offers_to};
use super::turns::group_named;
use crate::ids::{CharacterId, Identity};
use crate::report;
use crate::report::messages::denial::Denial;
use crate::report::messages::reply::ReplyText;
use crate::report::{Panel, markdown};
use crate::rules::game::Situation;
use crate::rules::model::character::{ALL_NPCS, ActorId, Cast, OrderHolder, OrderKind, Orders};
use crate::rules::model::fact::Refusal;
use crate::rules::model::state::{Seat, State};
use crate::rules::play::Move;
use crate::rules::play::orders::new_orders::read_order;
use crate::rules::play::prose::check_prose;
use crate::rules::play::turn::filed_actions::filed_lines;
use crate::table::error::{Result, TableError};
use crate::table::input::request::OrdersRequest;
use crate::table::open::access::{SheetAccess, bring_own};
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::table::time::deadline_settings::DEADLINE;
use crate::text::{Typed, same_name};

/// Whose orders a command is about.
pub struct OrdersSubject {
    pub holder: OrderHolder,
    /// The character that the orders are checked against. For all the NPCs, it is the first of
    /// them.
    pub actor: ActorId,
}

impl OrdersSubject {
    /// A player who covers for another has no part in their orders.
    pub fn find(table: &OpenTable, typed: Option<&Typed>) -> Result<Self> {
        let cast = &table.conflict()?.cast;
        let own_seat = Seat::Player(table.caller.user);
        let own_actors = actors_in_seat(cast, own_seat);

        let means_the_npcs = match typed {
            Some(typed) => {
                [ALL_NPCS, "NPCs", "all"].iter().any(|word| same_name(word, typed.as_str()))
            }
            None => table.is_gm() && own_actors.is_empty(),
        };
        if means_the_npcs {
            table.require_gm()?;
            let actor = *actors_in_seat(cast, Seat::Gm).first().ok_or(Denial::NoNpcs)?;
            return Ok(Self { holder: OrderHolder::Npcs, actor });
        }

        let actor = table.named_or_only_actor(typed, own_actors)?;
        if !table.is_gm() && cast[actor].seat() != own_seat {
            return Err(Denial::NotYourOrders(cast[actor].name().clone()).into());
        }
        Ok(Self { holder: OrderHolder::of(&cast[actor]), actor })
    }

    fn is_all_npcs(&self) -> bool {
        self.holder == OrderHolder::Npcs
    }
}

fn actors_in_seat(cast: &Cast, seat: Seat) -> Vec<ActorId> {
    cast.present().filter(|(_id, actor)| actor.seat() == seat).map(|(id, _actor)| id).collect()
}

fn orders_of(table: &OpenTable, holder: &OrderHolder) -> Orders {
    table.record.orders.get(holder).cloned().unwrap_or_default()
}

/// The NPCs hold orders together. Any other group is given them one by one.
pub fn orders_command(
    table: &mut OpenTable<'_>,
    who: Option<Typed>,
    request: OrdersRequest,
) -> Result<Reply> {
    let means_the_npcs =
        OrdersSubject::find(table, who.as_ref()).is_ok_and(|subject| subject.is_all_npcs());
    match group_named(table, who.as_ref())? {
        Some(group) if !means_the_npcs => orders_for_a_group(table, &group, &request),
        _ => orders_for_one(table, who.as_ref(), request).map(Reply::Private),
    }
}

fn orders_for_a_group(
    table: &mut OpenTable<'_>,
    group: &[ActorId],
    request: &OrdersRequest,
) -> Result<Reply> {
    let cast = &table.conflict()?.cast;
    let names: Vec<Typed> = cast.names(group).iter().map(|name| name.as_str().into()).collect();

    let mut joined = None;
    for name in names {
        let mut post = orders_for_one(table, Some(&name), request.clone())?;
        if let Some(title) = post.title.take() {
            post.lines.insert(0, format!("**{title}**"));
        }
        joined = Post::joined(joined, Some(post));
    }

    if table.events.is_empty() {
        Ok(Reply::Private(joined.unwrap_or_default()))
    } else {
        Ok(Reply::Public { aside: joined })
    }
}

/// Returns the orders as they then stand.
fn orders_for_one(
    table: &mut OpenTable<'_>,
    who: Option<&Typed>,
    request: OrdersRequest,
) -> Result<Post> {
    let subject = match OrdersSubject::find(table, who) {
        Err(TableError::Rules(Refusal::Missing(_))) => return Err(Denial::WhoseOrders.into()),
        subject => subject?,
    };
    let id = subject.actor;
    if !subject.is_all_npcs() && !matches!(request, OrdersRequest::Show) {
        bring_own(table, &[id])?;
    }

    let mut orders = orders_of(table, &subject.holder);
    match request {
        OrdersRequest::Show => return orders_post(table, &subject),
        OrdersRequest::Autoroll(is_on) => orders.autoroll = Some(is_on),
        OrdersRequest::Give { duty, input, requirements } => {
            let sheet = &table.conflict()?.cast[id].sheet;
            check_prose(input.description.as_ref(), sheet, table.table_games())?;
            orders.add(read_order(
                &table.situation()?,
                id,
                duty,
                &input,
                requirements.as_ref(),
            )?)?;
        }
        OrdersRequest::Clear => {
            orders = Orders::default();
            if !subject.is_all_npcs() && !filed_lines(&table.situation()?, id).is_empty() {
                table.play(Move::WithdrawFiled(id))?;
            }
        }
    }
    give_orders(table, &subject, orders)
}

/// New orders take effect at once, on whatever is already owed. Only a character's owner saves
/// them.
fn give_orders(table: &mut OpenTable<'_>, subject: &OrdersSubject, orders: Orders) -> Result<Post> {
    if let OrderHolder::Character(Identity::Saved(id)) = subject.holder
        && table.conflict()?.cast[subject.actor].sheet.owner == table.caller.user
    {
        table.tx.save_orders(id, &orders.lasting())?;
    }
    table.record.orders.set(subject.holder.clone(), orders);

    let post = orders_post(table, subject)?;
    table.play_and_keep_unless_empty(Move::FollowOrders.into())?;
    Ok(post)
}

fn orders_post(table: &OpenTable, subject: &OrdersSubject) -> Result<Post> {
    let situation = table.situation()?;
    let actor = &situation.cast[subject.actor];

    let mut post = if subject.is_all_npcs() {
        npcs_orders_post(table, &situation)
    } else {
        let title = markdown(ReplyText::OrdersTitle(actor.name().as_str().into()));
        Post::titled(title, character_lines(table, &situation, subject.actor))
    };
    if !subject.is_all_npcs() && actor.is_a_copy() {
        post.lines.push(markdown(ReplyText::OrdersOfACopy));
    } else if post.lines.is_empty() {
        post.lines.push(markdown(ReplyText::NoOrders));
    }

    let orders = orders_of(table, &subject.holder).orders;
    let some_wait_for_a_deadline = orders
        .iter()
        .any(|order| matches!(order.duty, OrderKind::DefenceAtTheDeadline | OrderKind::Fallback));
    if some_wait_for_a_deadline && table.settings.get(&DEADLINE).0.is_none() {
        post.lines.push(markdown(ReplyText::OrdersWithNoDeadline));
    }
    Ok(post)
}

/// The orders that the NPCs share, and a panel for each one's own.
fn npcs_orders_post(table: &OpenTable, situation: &Situation) -> Post {
    let title = markdown(ReplyText::OrdersTitle(ALL_NPCS.into()));
    let mut post = Post::titled(title, order_lines(table, situation, &OrderHolder::Npcs));
    for id in actors_in_seat(&situation.cast, Seat::Gm) {
        let heading = markdown(ReplyText::OwnOrdersHeading(situation.cast[id].name().clone()));
        post.panels.push(Panel::wide(heading, character_lines(table, situation, id)));
    }
    post
}

/// A character's own orders, and then the actions that they have filed ahead.
fn character_lines(table: &OpenTable, situation: &Situation, id: ActorId) -> Vec<String> {
    let mut lines = order_lines(table, situation, &OrderHolder::of(&situation.cast[id]));
    lines.extend(filed_lines(situation, id).into_iter().map(markdown));
    lines
}

fn order_lines(table: &OpenTable, situation: &Situation, holder: &OrderHolder) -> Vec<String> {
    match table.record.orders.get(holder) {
        Some(orders) => report::orders(orders, situation.mode_id, &situation.cast),
        None => Vec::new(),
    }
}

/// Takes up the saved orders of characters who have just come in.
pub fn fetch_orders(table: &mut OpenTable<'_>) -> Result {
    let mut newly_come = Vec::new();
    for (_id, actor) in table.present() {
        if table.record.orders.get(&OrderHolder::of(actor)).is_none()
            && let Some(id) = actor.sheet.id.saved()
            && table.may(SheetAccess::Change, &actor.sheet)
        {
            newly_come.push(id);
        }
    }

    for id in newly_come {
        let orders = table.tx.orders(id)?.unwrap_or_default();
        table.record.orders.set(OrderHolder::Character(Identity::Saved(id)), orders);
    }
    Ok(())
}

/// A character's own orders take the place of any that a GM gave a copy of them.
pub fn drop_the_copies_orders(table: &mut OpenTable, before: &State) {
    let brought_before = brought_by_their_owners(before);
    let mut newly_brought = brought_by_their_owners(&table.record.state);
    newly_brought.retain(|id| !brought_before.contains(id));

    table.record.orders.retain(|holder| match holder {
        OrderHolder::Character(Identity::Saved(id)) => !newly_brought.contains(id),
        _ => true,
    });
}

/// The saved characters of the latest conflict who are not copies.
fn brought_by_their_owners(state: &State) -> Vec<CharacterId> {
    let Ok(conflict) = state.latest_conflict() else { return Vec::new() };
    let brought = conflict.cast.everyone_ever().filter(|(_id, actor)| !actor.is_a_copy());
    brought.filter_map(|(_id, actor)| actor.sheet.id.saved()).collect()
}
