//! Turning what a command gathered into log entries, posts and index rows, in its one transaction.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use super::deadlines::Timer;
use super::denial::{Denial, Result};
use super::post::Tone;
use super::sitting::{OpenTable, during};
use super::{Button, Caller, Post, Press, prompt};
use crate::ids::{InteractionId, LogNumber, PostNumber, Ticket, UserId};
use crate::report::{self, Detail, picture};
use crate::rules::model::{Audience, Debt, Entry, Event, Seat};
use crate::store::{Owing, Stamp, StoreError, Wait};

impl OpenTable<'_> {
    pub async fn commit(
        mut self,
        cause: InteractionId,
        earliest_alarm: &AtomicI64,
    ) -> Result<Vec<Owing<Arc<Post>>>> {
        let Caller { server, channel, parent, .. } = *self.caller;
        let (mut posts, debts) = (self.log_events().await?, self.debts());
        if let Some(first) = posts.first_mut() {
            first.buttons.append(&mut self.offered);
        }
        let last = PostNumber(self.record.last_post.0 + posts.len() as u64);
        let newly_timed = self.wind_timers(&debts, posts.last().map(|_| last));
        if let Some(post) =
            posts.last_mut().filter(|_| self.known_debts.is_some() || !newly_timed.is_empty())
        {
            self.add_what_is_next(post, &debts, &newly_timed);
            self.record.last_prompt = last;
        }
        let mut owed = Vec::new();
        for mut post in posts {
            post.shorten();
            self.record.last_post.0 += 1;
            if post.tone == Tone::Summary {
                self.record.last_summary = self.record.last_post;
            }
            let owing =
                Owing { channel, number: self.record.last_post, cause, post: Arc::new(post) };
            self.tx.owe(&owing).await?;
            owed.push(owing);
        }
        self.index(&debts).await?;
        (self.record.parent, self.record.inherited) = (parent, self.layers.inherited(self.caller));
        let size = self.tx.save_table(server, channel, &self.record).await?;
        if self.room.is_some_and(|room| size > room) {
            return Err(Denial::TableFull);
        }
        self.tx.commit().await?;
        let alarm = self
            .record
            .wait
            .alarm
            .into_iter()
            .chain(self.wakes_others.then_some(self.now.play))
            .min();
        earliest_alarm.fetch_min(alarm.map_or(i64::MAX, |at| at.0), Ordering::Relaxed);
        Ok(owed)
    }

    async fn log_events(&mut self) -> Result<Vec<Post>, StoreError> {
        let Caller { channel, user, .. } = *self.caller;
        let stamp = Stamp {
            channel,
            during: self.during.or(during(&self.record.state)),
            user,
            at: self.now.wall,
        };
        let mut posts: Vec<Post> = Vec::new();
        for event in std::mem::take(&mut self.events) {
            match event {
                Event::Summary(summary) => posts.push(Post::summary(summary, Audience::Table)),
                Event::Map(map) => posts
                    .last_mut()
                    .into_iter()
                    .for_each(|post| post.map = Some(picture(map.clone()))),
                Event::Quarrel(ticket, modes) => posts
                    .last_mut()
                    .into_iter()
                    .for_each(|post| prompt::offer_conflict(post, ticket, &modes)),
                Event::Entry(mut entry) => {
                    entry.entrust(&self.record.gms, || self.record.counters.ticket());
                    self.record.last_entry.0 += 1;
                    tell(&mut posts, &entry, self.record.last_entry);
                    let during = stamp
                        .during
                        .map(|(conflict, round)| (conflict, entry.passing.round.unwrap_or(round)));
                    let post = PostNumber(self.record.last_post.0 + posts.len() as u64);
                    self.tx
                        .log(Stamp { during, ..stamp }, self.record.last_entry, post, &entry)
                        .await?;
                }
            }
        }
        Ok(posts)
    }

    /// Pings for each debt that is new, has stopped waiting on someone else, or has a new deadline.
    fn add_what_is_next(&self, post: &mut Post, debts: &[Debt], newly_timed: &[Ticket]) {
        prompt::add_to(post, &self.record, self.latest().ok().as_ref(), self.now);
        let is_known = |debt: &Debt| {
            self.known_debts.as_ref().is_none_or(|known| {
                known.iter().any(|old| {
                    (old.ticket, old.owed) == (debt.ticket, debt.owed)
                        && old.is_pressing >= debt.is_pressing
                })
            })
        };
        let news =
            debts.iter().filter(|debt| newly_timed.contains(&debt.ticket) || !is_known(debt));
        for user in news.flat_map(|debt| {
            self.record.owners(debt).into_iter().filter_map(|user| {
                self.answers_for(user).filter(|&who| who == user || debt.by != Seat::Gm)
            })
        }) {
            // Whoever sent the command is reading its reply. A summary comes separately.
            if !post.pings.contains(&user) && (post.title.is_some() || user != self.caller.user) {
                post.pings.push(user);
            }
        }
    }

    async fn index(&mut self, debts: &[Debt]) -> Result<(), StoreError> {
        let users: BTreeSet<UserId> =
            debts.iter().flat_map(|debt| self.record.owners(debt)).collect();
        let wait = Wait {
            users: users.into_iter().collect(),
            alarm: self.record.timers.iter().filter_map(Timer::alarm).min(),
        };
        if wait != self.record.wait && !self.wakes_others {
            self.tx.set_wait(self.caller.server, self.caller.channel, &wait).await?;
            self.record.wait = wait;
        }
        let open = self.record.state.conflict().ok();
        if let Some(conflict) = open.filter(|open| Some(open.ticket) != self.record.board) {
            self.tx.open_board(self.caller.channel, conflict.ticket).await?;
            self.tx.note_conflict(self.caller.channel, conflict).await?;
        }
        self.record.board = open.map(|conflict| conflict.ticket);
        Ok(())
    }
}

/// Adds an entry to the post that is being told, or starts one after a summary.
fn tell(posts: &mut Vec<Post>, entry: &Entry, number: LogNumber) {
    let open = posts.pop_if(|post| post.title.is_none());
    let mut post =
        open.unwrap_or_else(|| Post { avatar: entry.passing.avatar.clone(), ..Post::default() });
    let text = report::fact(Audience::Table.entry(entry), Detail::Full);
    // An entry of several lines stands apart from the next.
    if post.lines.last().is_some_and(|last| last.contains('\n') || text.contains('\n')) {
        post.lines.push(String::new());
    }
    post.lines.push(text);
    if entry.is_secret() {
        match post.buttons.iter_mut().find(|button| matches!(button.press, Press::Reveal(..))) {
            Some(Button { press: Press::Reveal(_, last, _), .. }) => *last = number,
            _ => post
                .buttons
                .push(Button::other("Reveal", Press::Reveal(number, number, entry.seal()))),
        }
    }
    posts.push(post);
}
