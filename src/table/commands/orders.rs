//! `/orders`, and the buttons that offer to make something a standing order.

use serde::{Deserialize, Serialize};

use crate::rules::play::orders::ordering::read_order;
use crate::rules::play::prose::check_prose;
use crate::rules::play::turn::ahead::filed_lines;
use crate::table::open::access::{Touch, bring_own};
use crate::table::prelude::*;
use crate::table::time::deadline_settings::DEADLINE;

/// A character's first declaration or defence, kept for the button beside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    ticket: Ticket,
    pub holder: Holder,
    /// `None` offers autoroll.
    pub order: Option<StandingOrder>,
}

/// A character's own orders take the place of any that a GM gave a copy of them.
pub fn drop_the_copies_orders(table: &mut OpenTable, before: &State) {
    let brought = |state: &State| -> Vec<CharacterId> {
        let cast = state.latest().into_iter().flat_map(|it| it.cast.everyone_ever());
        cast.filter(|(_, it)| !it.is_a_copy()).filter_map(|(_, it)| it.sheet.id.saved()).collect()
    };
    let (old, now) = (brought(before), brought(&table.record.state));
    table.record.orders.retain(
            |holder| !matches!(holder, Holder::Character(Identity::Saved(id)) if now.contains(id) && !old.contains(id)),
        );
}

/// Takes up the saved orders of characters who have just come in.
pub fn fetch_orders(table: &mut OpenTable<'_>) -> Result {
    let present = table.present();
    let new = present
        .filter(|(_, actor)| table.record.orders.get(&Holder::of(actor)).is_none())
        .filter_map(|(_, actor)| {
            actor.sheet.id.saved().filter(|_| table.may(Touch::Change, &actor.sheet))
        });
    for id in new.collect::<Vec<_>>() {
        table
            .record
            .orders
            .set(Holder::Character(Identity::Saved(id)), table.tx.orders(id)?.unwrap_or_default());
    }
    Ok(())
}

/// Whose orders are meant, and a character to check them against. A cover has no part in them.
pub fn holder_meant(table: &OpenTable, typed: Option<&Typed>) -> Result<(Holder, ActorId)> {
    let (cast, own) = (&table.conflict()?.cast, Seat::Player(table.caller.user));
    let seated =
        |seat| cast.present().filter(move |(_, actor)| actor.seat() == seat).map(|(id, _)| id);
    let means_npcs = typed.map_or(table.is_gm() && seated(own).next().is_none(), |typed| {
        [ALL_NPCS, "NPCs", "all"].iter().any(|word| same(word, typed.as_str()))
    });
    if means_npcs {
        table.require_gm()?;

        return Ok((Holder::Npcs, seated(Seat::Gm).next().ok_or(Denial::NoNpcs)?));
    }
    let id = table.one_of(typed, seated(own).collect())?;
    match table.is_gm() || cast[id].seat() == own {
        true => Ok((Holder::of(&cast[id]), id)),
        false => Err(Denial::NotYourOrders(cast[id].name().clone()).into()),
    }
}

pub fn orders_command(
    table: &mut OpenTable<'_>,
    who: Option<Typed>,
    request: OrdersRequest,
) -> Result<Reply> {
    let means_npcs = matches!(holder_meant(table, who.as_ref()), Ok((Holder::Npcs, _)));
    let Some(group) = super::turns::group_named(table, who.as_ref())?.filter(|_| !means_npcs)
    else {
        return orders_for(table, who, request);
    };
    let (names, mut all) = (
        Vec::from_iter(
            table.conflict()?.cast.names(&group).into_iter().map(|it| Typed::from(it.as_str())),
        ),
        None,
    );
    for name in names {
        if let Reply::Private(post) | Reply::Public { aside: Some(post) } =
            orders_for(table, Some(name), request.clone())?
        {
            let lines = post.title.iter().map(|it| format!("**{it}**")).chain(post.lines).collect();
            all = Post::joined(all, Some(Post { lines, title: None, ..post }));
        }
    }
    Ok(if table.events.is_empty() {
        Reply::Private(all.unwrap_or_default())
    } else {
        Reply::Public { aside: all }
    })
}

fn orders_for(
    table: &mut OpenTable<'_>,
    character: Option<Typed>,
    request: OrdersRequest,
) -> Result<Reply> {
    let (holder, id) = holder_meant(table, character.as_ref()).map_err(|denial| match denial {
        TableError::Rules(Refusal::Missing(_)) => Denial::WhoseOrders.into(),
        other => other,
    })?;
    if holder != Holder::Npcs && !matches!(request, OrdersRequest::Show) {
        bring_own(table, &[id])?;
    }
    let mut orders = table.record.orders.get(&holder).cloned().unwrap_or_default();
    match request {
        OrdersRequest::Show => return show_orders(table, &holder, id),
        OrdersRequest::Autoroll(on) => orders.autoroll = Some(on),
        OrdersRequest::Give { duty, input, requirements } => {
            check_prose(
                input.description.as_ref(),
                &table.conflict()?.cast[id].sheet,
                table.house(),
            )?;
            orders.add(read_order(&table.situation()?, id, duty, &input, requirements.as_ref())?)?
        }
        OrdersRequest::Clear => {
            orders = Orders::default();
            if holder != Holder::Npcs && !filed_lines(&table.situation()?, id).is_empty() {
                table.play(Move::WithdrawFiled(id))?;
            }
        }
    }
    give_orders(table, holder, id, orders)
}

/// New orders take effect at once, on whatever is already owed.
fn give_orders(
    table: &mut OpenTable<'_>,
    holder: Holder,
    id: ActorId,
    orders: Orders,
) -> Result<Reply> {
    if let Holder::Character(Identity::Saved(saved)) = holder
        && table.conflict()?.cast[id].sheet.owner == table.caller.user
    {
        table.tx.save_orders(saved, &orders.lasting())?;
    }
    table.record.orders.set(holder.clone(), orders);
    let reply = show_orders(table, &holder, id)?;
    table.play_if_it_speaks(Move::FollowOrders.into())?;
    Ok(reply)
}

fn show_orders(table: &OpenTable, holder: &Holder, id: ActorId) -> Result<Reply> {
    let conflict = table.situation()?;
    let (book, cast) = (&table.record.orders, &conflict.cast);
    let told = |orders| report::orders(orders, conflict.mode_id, cast);
    let lines_of = |holder: &Holder| book.get(holder).map(told).unwrap_or_default();
    let filed = |id| filed_lines(&conflict, id).into_iter().map(markdown).collect();
    let own = |id: ActorId| [lines_of(&Holder::of(&cast[id])), filed(id)].concat();
    let (whose, mut lines) = if *holder == Holder::Npcs {
        (ALL_NPCS.to_owned(), lines_of(holder))
    } else {
        (conflict.cast[id].name().to_string(), own(id))
    };
    if *holder != Holder::Npcs && conflict.cast[id].is_a_copy() {
        lines.push("Their saved orders count here once their player joins or acts.".to_owned());
    } else if lines.is_empty() {
        lines.push("None. `/help topic:Keeping a game moving` says what they can do.".to_owned());
    }
    let waits =
        book.get(holder).iter().flat_map(|it| &it.orders).any(|it| it.duty != Duty::Defence);
    if waits && table.settings.get(&DEADLINE).0.is_none() {
        lines.push(
            "This table has no deadline, so what waits for one is used only while you are `/away`, or when the GM ends the turn."
                .to_owned(),
        );
    }
    let others = cast.present().filter(|it| *holder == Holder::Npcs && it.1.seat() == Seat::Gm);
    let panels = others.map(|(id, it)| Panel::wide(format!("For {} alone", it.name()), own(id)));
    let post = Post::titled(format!("Orders for {whose}"), lines);
    Ok(Reply::Private(Post { panels: panels.collect(), ..post }))
}

/// The first time that a player rolls for an action or defends, offers to do the like for them.
pub fn offer_order(table: &mut OpenTable, id: ActorId, duty: Duty, input: &ActionInput) -> Reply {
    let house = House { games: &table.games, settings: &table.settings };
    let Ok(conflict) = table.record.state.conflict().and_then(|it| house.situation(it)) else {
        return PUBLIC;
    };
    let (actor, is_a_defence) = (&conflict.cast[id], duty == Duty::Defence);
    let holder = Holder::of(actor);
    let given = table.record.orders.get(&Holder::of(actor)).cloned().unwrap_or_default();
    let offered = table.record.offers.iter().filter(|offer| offer.holder == holder);
    let mut known = given.orders.iter().chain(offered.flat_map(|offer| &offer.order));
    let has_one = known.any(|it| it.is_a_defence() == is_a_defence && it.kind == conflict.mode_id);
    if has_one
        || actor.seat() != Seat::Player(table.caller.user)
        || input.to.is_some()
        || input.when.is_some()
    {
        return PUBLIC;
    }
    let is_worth_keeping = |order: &StandingOrder| {
        [Verb::PASS, Verb::WAIVE, Verb::STANCE]
            .iter()
            .all(|idle| order.input.action != Some(idle.as_str().into()))
    };
    let Some(order) = read_order(&conflict, id, duty, input, None).ok().filter(is_worth_keeping)
    else {
        return PUBLIC;
    };
    let autoroll = !is_a_defence && !conflict.is_individual() && given.autoroll.is_none();
    for order in autoroll.then_some(None).into_iter().chain([Some(order)]) {
        let offer = Offer { ticket: table.record.counters.ticket(), holder: holder.clone(), order };
        table.offered.push(offer.button());
        table.record.offers.push(offer);
    }
    PUBLIC
}

impl Offer {
    fn button(&self) -> Button {
        let label = match &self.order {
            None => "Throw my dice for me",
            Some(order) if order.is_a_defence() => "Keep as my usual defence",
            Some(_) => "Keep as my fallback",
        };
        Button::other(label, Press::Adopt(self.ticket))
    }
}

/// Those that the caller has been made, and has not taken up.
pub fn offers_to(table: &OpenTable) -> Vec<Button> {
    let is_open = |offer: &&Offer| {
        let given = table.record.orders.get(&offer.holder).cloned().unwrap_or_default();
        let is_theirs = |it: &Actor| {
            Holder::of(it) == offer.holder && it.seat() == Seat::Player(table.caller.user)
        };
        table.present().any(|(_, it)| is_theirs(it))
            && offer
                .order
                .as_ref()
                .map_or(given.autoroll.is_none(), |it| !given.orders.contains(it))
    };
    table.record.offers.iter().filter(is_open).map(Offer::button).collect()
}

pub fn adopt(table: &mut OpenTable<'_>, ticket: Ticket) -> Result<Reply> {
    let offer = table.record.offers.iter().find(|offer| offer.ticket == ticket);
    let Offer { holder, order, .. } = offer.cloned().ok_or(Denial::Stale)?;
    let (id, actor) =
        table.present().find(|(_, actor)| Holder::of(actor) == holder).ok_or(Denial::Stale)?;
    if actor.seat() != Seat::Player(table.caller.user) {
        return Err(Denial::NotYourOrders(actor.name().clone()).into());
    }
    let mut orders = table.record.orders.get(&holder).cloned().unwrap_or_default();
    match order {
        // The target will not be there for ever, so the same without one stands behind it.
        Some(order) => {
            let input = ActionInput { targets: Vec::new(), ..order.input.clone() };
            orders.add(StandingOrder { input, ..order.clone() })?;
            orders.add(order)?
        }
        None => orders.autoroll = Some(true),
    }
    give_orders(table, holder, id, orders)
}
