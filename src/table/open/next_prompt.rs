//! Who hears what is next after a command: the table, whoever must be pinged, or only its sender.

use super::telling::NewPosts;
use crate::table::output::prompt;
use crate::table::prelude::*;
use crate::table::time::deadlines::{note_the_ping, wind_timers};

/// A receipt is one message, and **Details** has the rest.
const MOST_IN_A_RECEIPT: usize = 4;

/// Those whose characters a step has killed or put Out of Action, or whose conflict it has ended.
pub fn alerts(table: &OpenTable, before: &State) -> Vec<(Alert, UserId)> {
    let (Ok(then), Ok(now)) = (before.conflict(), table.latest()) else { return Vec::new() };
    let players = now.cast.present().filter(|_| now.ticket == then.ticket && then.is_underway());
    let players = players.filter_map(|(id, it)| Some((id, it.player?)));
    if now.is_over() {
        let gms = table.record.gms.iter().copied().filter(|&gm| gm != table.caller.user);
        return players.map(|it| it.1).chain(gms).map(|user| (Alert::Over, user)).collect();
    }
    let stood = |id| then.cast.present().any(|(other, it)| other == id && now.mode.in_action(it));
    let mut alerts = Vec::new();
    for (id, user) in players.filter(|&(id, _)| !now.stands(id)) {
        let was_alive =
            then.cast.present().any(|(other, it)| other == id && !it.condition.is_dead());
        if was_alive && now.cast[id].condition.is_dead() {
            alerts.push((Alert::Dead, user));
        } else if stood(id) {
            alerts.push((Alert::Fallen, user));
        }
    }
    alerts
}

/// Ends the posts with what is next, where that is news. Returns what only the sender is told.
pub fn say_what_is_next(
    table: &mut OpenTable,
    telling: &mut NewPosts,
    debts: &[Debt],
) -> Option<Post> {
    let has_spoken = !telling.posts.is_empty() || !telling.receipted.is_empty();
    let timed = wind_timers(table, debts, has_spoken);
    let mut is_prompted = !has_spoken || (table.known_debts.is_none() && timed.is_empty());
    let (posts, is_open) = (&mut telling.posts, !telling.ends_in_story);
    offer_details(table, posts);
    if !is_prompted {
        let has_a_summary = posts.iter().any(|it| it.title.is_some());
        let (pings, alerts) =
            (pings(table, debts, &timed, has_a_summary), std::mem::take(&mut table.alerts));
        is_prompted = is_open && !posts.is_empty();
        let is_news =
            !pings.is_empty() || (!debts.is_empty() && (has_a_summary || !alerts.is_empty()));
        if !is_prompted && is_news {
            posts.push(Post::default());
            is_prompted = true;
        }
        let number = PostNumber(table.record.last_post.0 + posts.len() as u64);
        if let Some(post) = posts.last_mut() {
            (post.pings, post.alerts) = (pings, alerts.into_iter().collect());
            if is_prompted {
                prompt::add_to(post, table, debts);
                table.record.last_prompt = number;
                note_the_ping(table, &timed, number);
            }
        }
    }
    if let Some(((buttons, asked), first)) = table.asks.take().zip(posts.first_mut()) {
        first.buttons.splice(..0, buttons);
        first.alerts.extend(asked.into_iter().map(|user| (Alert::Asked, user)));
    }
    let mut offers = std::mem::take(&mut table.offered);
    if let Some(first) = posts.first_mut().filter(|_| !table.settings.is_brief()) {
        first.buttons.splice(..0, offers.drain(..));
    }
    let mut receipt = Post { buttons: offers, ..receipt(table, telling) };
    let own = Vec::from_iter(debts.iter().filter(|it| table.sits(it.by)).cloned());
    // A public prompt may have no room for their buttons beside other people's.
    let is_crowded_out =
        own.len() < debts.len() && table.settings.is_brief() && receipt != Post::default();
    // Nor has it anything for a lurker.
    let has_secret_debts = has_spoken
        && table.conflict().is_ok_and(|it| own.iter().any(|debt| prompt::is_a_lurkers(debt, it)));
    if !own.is_empty() && (!is_prompted || is_crowded_out || has_secret_debts) {
        prompt::add_for_the_sender(&mut receipt, table, &own);
        if is_prompted && !has_secret_debts {
            receipt.panels.clear();
            receipt.lines.push("You need not wait: these buttons are yours.".to_owned());
        }
    } else if !receipt.buttons.is_empty() && receipt.lines.is_empty() {
        receipt.lines.push("Next time I can do that for you.".to_owned());
    }
    (receipt != Post::default()).then_some(receipt)
}

/// A brief summary stands for all that was posted since the one before.
fn offer_details(table: &OpenTable, posts: &mut [Post]) {
    let mut since = table.record.last_summary;
    for (post, number) in posts.iter_mut().zip((table.record.last_post.0 + 1..).map(PostNumber)) {
        if post.tone == Tone::Summary && table.settings.is_brief() {
            post.buttons
                .push(Button::other("Details", Press::Details(PostNumber(since.0 + 1), number)));
            since = number;
        }
    }
}

/// What went into an older message, or into none, with its dice.
fn receipt(table: &OpenTable, telling: &NewPosts) -> Post {
    let mut entries = Vec::from_iter(telling.receipted.iter().map(|it| it.entry.clone()));
    let words = entries
        .extract_if(.., |it| it.speech().is_some_and(|it| it.voice != Voice::Unused))
        .count();
    if entries.iter().any(|it| it.number().is_some()) {
        entries.retain(|it| it.number().is_some());
    }
    let is_cut = entries.len() > MOST_IN_A_RECEIPT;
    entries.truncate(MOST_IN_A_RECEIPT);
    entries.iter_mut().for_each(Entry::spell_out);
    let entries = entries.iter().map(|it| (it, Validity::Stands));
    let mut post = Post::telling(report::story(entries, Audience::Player(table.caller.user)));
    post.lines.extend(is_cut.then(|| "\nThe rest is under **Details**.".to_owned()));
    post.lines
        .extend((words > 0 && post == Post::default()).then(|| "Your words are in.".to_owned()));
    post
}

/// For each debt that is new, has stopped waiting on someone else, or has a new deadline.
fn pings(table: &OpenTable, debts: &[Debt], timed: &[Ticket], has_a_summary: bool) -> Vec<UserId> {
    let covers = |old: &Debt, new: &Debt| {
        (old.ticket, old.owed) == (new.ticket, new.owed) && old.is_pressing >= new.is_pressing
    };
    let known = table.known_debts.as_ref();
    let is_known =
        |debt: &Debt| known.is_none_or(|known| known.iter().any(|old| covers(old, debt)));
    let is_news = |debt: &&Debt| timed.contains(&debt.ticket) || !is_known(debt);
    // A second attack on someone who has yet to answer the first is no reason to call them again.
    let is_called = |new: &Debt| {
        new.owed.is_an_answer()
            && debts.iter().any(|old| old.by == new.by && old.owed.is_an_answer() && !is_news(&old))
    };
    let mut pings = Vec::new();
    for debt in debts.iter().filter(is_news).filter(|it| !is_called(it)) {
        let owners = table.record.owners(debt).into_iter();
        for user in owners.filter_map(|user| {
            table.answers_for(user).filter(|&who| who == user || debt.by != Seat::Gm)
        }) {
            // Whoever sent the command is reading its reply. A summary comes separately.
            if !pings.contains(&user) && (has_a_summary || user != table.caller.user) {
                pings.push(user);
            }
        }
    }
    pings
}
