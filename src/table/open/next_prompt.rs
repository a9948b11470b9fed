//! Who hears what is next after a command: the table, whoever must be pinged, or only its sender.

use super::OpenTable;
use super::pings::users_to_ping;
use super::receipt::receipt_for;
use super::telling::NewPosts;
use crate::ids::{PostNumber, Ticket};
use crate::report::markdown;
use crate::report::messages::post::PostText;
use crate::rules::model::state::Debt;
use crate::table::commands::open_offers::buttons_for_npcs;
use crate::table::output::controls::details_button;
use crate::table::output::post::{Alert, Post, Tone};
use crate::table::output::prompt;
use crate::table::time::timers::{drop_idle_timers, note_the_ping, start_timers};

/// Ends the posts with a prompt, where that is news, and starts the deadlines that it announces.
/// Returns what only the sender is told.
pub fn say_what_is_next(
    table: &mut OpenTable,
    new_posts: &mut NewPosts,
    debts: &[Debt],
) -> Option<Post> {
    let has_spoken = !new_posts.posts.is_empty() || !new_posts.for_the_receipt.is_empty();
    drop_idle_timers(table, debts);
    let newly_timed = if has_spoken { start_timers(table, debts) } else { Vec::new() };

    add_details_to_summaries(table, &mut new_posts.posts);
    // The table's last prompt still holds, unless the command may have changed what is owed.
    let mut is_prompt_current = true;
    if has_spoken && (table.known_debts.is_some() || !newly_timed.is_empty()) {
        is_prompt_current = prompt_the_table(table, new_posts, debts, &newly_timed);
    }
    add_questions(table, &mut new_posts.posts);

    let mut receipt = receipt_for(table.caller.user, &new_posts.for_the_receipt);
    add_offers(table, &mut new_posts.posts, &mut receipt);

    let own_debts: Vec<Debt> =
        debts.iter().filter(|debt| table.answers_for_seat(debt.by)).cloned().collect();
    // A public prompt has nothing for a lurker.
    let lacks_a_prompt = !is_prompt_current || (has_spoken && concerns_a_lurker(table, &own_debts));
    // Nor may it have room for the sender's buttons beside other people's.
    let may_be_crowded_out =
        own_debts.len() < debts.len() && table.settings.is_brief() && !receipt.is_empty();

    if !own_debts.is_empty() && lacks_a_prompt {
        prompt::add_for_the_sender(&mut receipt, table, &own_debts);
    } else if !own_debts.is_empty() && may_be_crowded_out {
        prompt::add_for_the_sender(&mut receipt, table, &own_debts);
        receipt.panels.clear();
        receipt.lines.push(markdown(PostText::ButtonsAreYours));
    } else if !receipt.buttons.is_empty() && receipt.lines.is_empty() {
        receipt.lines.push(markdown(PostText::OffersAnOrder));
    }
    add_the_gms_open_choices(table, &mut receipt);
    if receipt.is_empty() { None } else { Some(receipt) }
}

/// Adds a public prompt, and says whether it did. A prompt that cannot join the last post gets one
/// of its own only if it is news.
fn prompt_the_table(
    table: &mut OpenTable,
    new_posts: &mut NewPosts,
    debts: &[Debt],
    newly_timed: &[Ticket],
) -> bool {
    let posts = &mut new_posts.posts;
    let has_a_summary = posts.iter().any(|post| post.title.is_some());
    let mut pings = users_to_ping(table, debts, newly_timed);
    // Whoever sent the command is reading its reply. A summary comes separately.
    if !has_a_summary {
        pings.retain(|&user| user != table.caller.user);
    }
    let mut alerts = std::mem::take(&mut table.alerts);
    // One ping does for a blow and the choice that it leaves.
    let is_called =
        |user| posts.iter().flat_map(|post| &post.calls).any(|(called, _)| *called == user);
    alerts.retain(|&(alert, user)| alert != Alert::Hurt || !is_called(user));
    let has_no_turns = table.is_in_a_conflict_with_no_turns();
    if has_no_turns {
        alerts.extend(pings.drain(..).map(|user| (Alert::Awaited, user)));
    }

    let can_join_the_last_post = !posts.is_empty() && !new_posts.ends_in_story;
    let has_anything_next = !debts.is_empty() || has_no_turns;
    let is_news = !pings.is_empty() || (has_anything_next && (has_a_summary || !alerts.is_empty()));
    if is_news && !can_join_the_last_post {
        posts.push(Post::default());
    }

    let number = PostNumber(table.record.last_post.0 + posts.len() as u64);
    let Some(last_post) = posts.last_mut() else { return false };
    last_post.pings = pings;
    last_post.alerts = alerts.into_iter().collect();
    if !is_news && !can_join_the_last_post {
        return false;
    }

    prompt::add_for_the_table(last_post, table, debts);
    table.record.last_prompt = number;
    note_the_ping(table, newly_timed, number);
    true
}

/// A brief summary stands for all that was posted since the one before, and its button shows that.
fn add_details_to_summaries(table: &OpenTable, posts: &mut [Post]) {
    if !table.settings.is_brief() {
        return;
    }
    let mut last_summary = table.record.last_summary;
    let mut number = table.record.last_post;
    for post in posts {
        number.0 += 1;
        if post.tone == Tone::Summary {
            post.buttons.push(details_button(PostNumber(last_summary.0 + 1), number));
            last_summary = number;
        }
    }
}

/// Puts the buttons with which the command asks someone something on its first post.
fn add_questions(table: &mut OpenTable, posts: &mut [Post]) {
    if let Some((buttons, asked)) = table.asks.take()
        && let Some(first) = posts.first_mut()
    {
        first.buttons.splice(..0, buttons);
        first.alerts.extend(asked.into_iter().map(|user| (Alert::Asked, user)));
    }
}

/// Offers of standing orders go on the first post, or in the receipt where the channel is brief.
fn add_offers(table: &mut OpenTable, posts: &mut [Post], receipt: &mut Post) {
    let offers = std::mem::take(&mut table.offered_orders);
    match posts.first_mut() {
        Some(first) if !table.settings.is_brief() => {
            first.buttons.splice(..0, offers);
        }
        _ => receipt.buttons = offers,
    }
}

/// Those that this command has opened. What an NPC could still do is for the GM alone.
fn add_the_gms_open_choices(table: &OpenTable, receipt: &mut Post) {
    let buttons = buttons_for_npcs(table, |offer| table.new_offers.contains(&offer.ticket));
    if !buttons.is_empty() {
        receipt.lines.push(markdown(PostText::StillOpen));
        receipt.buttons.splice(..0, buttons);
    }
}

fn concerns_a_lurker(table: &OpenTable, debts: &[Debt]) -> bool {
    let Ok(conflict) = table.conflict() else { return false };
    debts.iter().any(|debt| prompt::is_a_lurkers(debt, conflict))
}
