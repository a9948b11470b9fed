//! Erasing a user: when they ask, and again after a restore has brought their data back.
//!
//! Each erasure is first written to a list beside the database. It is then done a little at a time,
//! so that other commands are served between, and every part of it can safely be done again.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::gms::who_the_gms_are;
use crate::ids::{ChannelId, CharacterId, Identity, LogNumber, ServerId, UserId};
use crate::report::markdown;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::OrderHolder;
use crate::rules::model::fact::Phrase;
use crate::rules::play::cast::orphans::{Orphans, forget};
use crate::store::{Belongings, OwedPost, StoreError, Tx, unless_it_panics, without_words_of};
use crate::sync::lock;
use crate::table::error::{Result, TableError};
use crate::table::handling::Handled;
use crate::table::open::OpenTable;
use crate::table::open::campaign::finish_entering_the_campaign;
use crate::table::open::commit::commit;
use crate::table::open::record::Record;
use crate::table::open::steps::{forget_steps, forget_steps_of};
use crate::table::output::outbox::Postbox;
use crate::table::output::post::Post;
use crate::table::time::timekeeper;
use crate::table::{ReplyPermit, Stored, Tables};

/// Leaves posts in the outbox, for the courier to find when it starts.
pub struct NoCourier;

impl Postbox for NoCourier {
    fn accept(&self, _: OwedPost<Arc<Post>>, _: Option<oneshot::Sender<ReplyPermit>>) {}
}

/// One table, and who is to be erased from it.
#[derive(Clone)]
struct TableErasure {
    server: ServerId,
    channel: ChannelId,
    user: UserId,
    characters: Vec<CharacterId>,
}

impl Tables {
    /// Answers **Delete my data**.
    pub async fn forget(
        self: &Arc<Self>,
        user: UserId,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<Handled> {
        if let Err(error) = self.list_and_erase(user, postbox).await {
            tracing::error!(%error, "a user's data was not all deleted");
            return Ok(Handled::Refused(Post::refusal(&markdown(ReplyText::ErasureFailed), None)));
        }
        Ok(Handled::Private(Post::plain(markdown(ReplyText::DataErased))))
    }

    async fn list_and_erase(
        self: &Arc<Self>,
        user: UserId,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<()> {
        let belongings = self.belongings(user).await?;
        if belongings.servers.is_empty() && self.store.has_listed(user.fingerprint())? {
            return Ok(());
        }
        self.store.list_erasure(user.fingerprint(), self.clock.now()).await?;
        self.carry_out_erasure(user, belongings, postbox).await
    }

    /// Carries out what the list beside the database has and the database has not: the erasures
    /// since a restored backup, or one that a crash cut short.
    pub async fn finish_erasures(self: &Arc<Self>) -> Stored<()> {
        let owed = self.store.erasures_owed().await?;
        if owed.is_empty() {
            return Ok(());
        }

        let fingerprints = owed.clone();
        let users = self.store.read(move |mut tx| tx.users_among(&fingerprints)).await?;
        tracing::info!(users = users.len(), "erasing again what users have had deleted");
        for user in users {
            let belongings = self.belongings(user).await?;
            self.carry_out_erasure(user, belongings, Arc::new(NoCourier)).await?;
        }
        self.store.note_erased(&owed).await
    }

    /// It is marked as done only at the end, so one that is cut short runs again at the next start.
    async fn carry_out_erasure(
        self: &Arc<Self>,
        user: UserId,
        belongings: Belongings,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<()> {
        let Belongings { servers, tables, characters } = belongings;
        for (server, channel) in tables {
            self.erase_from_the_log(channel, user).await?;
            let erasure = TableErasure { server, channel, user, characters: characters.clone() };
            let attempt = || self.erase_from_a_table(erasure.clone(), Arc::clone(&postbox));
            self.with_games_read(attempt).await?;
        }
        for server in servers {
            let characters = characters.clone();
            self.store.write(move |tx| tx.erase_from_campaigns(server, user, &characters)).await?;
        }
        self.store.write(move |tx| tx.erase_user(user)).await?;
        self.store.note_erased(&[user.fingerprint()].into()).await?;

        // The write-ahead log still holds the old pages. If this fails, they are overwritten in
        // time.
        self.store.checkpoint().await.ok();
        Ok(())
    }

    async fn erase_from_the_log(&self, channel: ChannelId, user: UserId) -> Stored<()> {
        let mut next = Some(LogNumber::default());
        while let Some(from) = next {
            next = self.store.write(move |tx| tx.erase_from_log(channel, user, from)).await?;
        }
        Ok(())
    }

    /// A table that is too damaged to open must not keep the user's data, or stop the erasure.
    async fn erase_from_a_table(
        self: &Arc<Self>,
        erasure: TableErasure,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<()> {
        self.with_the_writer(move |tables, writer| {
            match unless_it_panics(|| tables.open_and_erase(writer.begin()?, &erasure)) {
                Ok(owed_posts) => {
                    for owed_post in owed_posts {
                        postbox.accept(owed_post, None);
                    }
                    Ok(())
                }
                Err(TableError::Store(
                    error @ (StoreError::Sql(_)
                    | StoreError::RolledBack
                    | StoreError::UnreadGames { .. }),
                )) => Err(error),
                Err(_) => writer.write(|tx| tx.erase_from_damaged(erasure.channel, erasure.user)),
            }
        })
        .await
    }

    /// Returns the posts that tell the table of it.
    fn open_and_erase(
        &self,
        mut tx: Tx,
        erasure: &TableErasure,
    ) -> Result<Vec<OwedPost<Arc<Post>>>> {
        let TableErasure { server, channel, user, .. } = *erasure;
        let now = self.now();
        let mut dice = lock(&self.dice);
        tx.rewrite_outbox(channel, |post: &mut Post| post.forget(user))?;

        let caller = timekeeper::bot_as_caller(&mut tx, server, channel)?;
        let mut table = OpenTable::open(&self.library, tx, &caller, now, &mut *dice)?;
        finish_entering_the_campaign(&mut table)?;
        if table.record.gms.contains(&user) {
            // Any step may hold a GM's words.
            forget_steps(&mut table)?;
        } else {
            forget_steps_of(&mut table, user)?;
        }

        take_out_of_play(&mut table, user, &erasure.characters);
        if let Some(campaign) = &mut table.campaign {
            campaign.forget(user);
        }
        table.record.silent.retain(|&player| player != user);
        let record = without_words_of(user, &table.record)?;
        table.record = record;

        let cause = timekeeper::id_for_unasked_posts(now.wall, channel);
        Ok(commit(table, None, cause, false, &self.earliest_alarm)?.owed)
    }
}

/// Leaves the user's characters to the GM, and tells those who are still playing.
fn take_out_of_play(table: &mut OpenTable, user: UserId, characters: &[CharacterId]) {
    let mut debts_before = table.debts();
    let record = &mut table.record;
    let was_gm = record.gms.contains(&user);
    let was_in_the_scene = record
        .state
        .ongoing_scene()
        .is_ok_and(|scene| scene.cast.iter().any(|player| player.user == user));

    record.gms.retain(|&gm| gm != user);
    let heir = record.gms.first().copied().unwrap_or(UserId::ERASED);
    let orphans = forget(&mut record.state, user, heir, &mut record.counters);
    record.regulars.retain(|regular| !characters.contains(&regular.id));
    record.drafts.retain(|draft| draft.user != user);
    record.orders.retain(|holder| match holder {
        OrderHolder::Character(Identity::Saved(id)) => !characters.contains(id),
        OrderHolder::Npcs | OrderHolder::Character(Identity::Local(_)) => !was_gm,
    });
    clear_orders_of_orphans(record, &orphans);

    let mut news = Vec::new();
    if !orphans.played.is_empty() {
        news.push(News::PlayerErased(orphans.played.clone()));
    }
    if was_gm && table.record.gms.is_empty() {
        news.push(News::LastGmErased);
    } else if was_gm {
        news.push(News::GmErased(who_the_gms_are(table).into()));
    }
    if was_in_the_scene && news.is_empty() {
        news.push(News::Meanwhile);
    }

    if table.record.state.chapter().is_some() && !news.is_empty() {
        table.say(Phrase::Lines(news.into()));
        // What the user owed is new to the GM, who is pinged for it.
        debts_before.retain(|debt| !orphans.played.contains(&debt.name));
        table.known_debts = Some(debts_before);
    }
}

/// Drops the orphans' own orders, and keeps others' orders that aim at them on target.
fn clear_orders_of_orphans(record: &mut Record, orphans: &Orphans) {
    record.orders.retain(|holder| !orphans.holds(holder));
    record.offers.retain(|offer| !orphans.holds(&offer.holder));

    let offered = record.offers.iter_mut().filter_map(|offer| offer.order.as_mut());
    for order in record.orders.orders_mut().chain(offered) {
        orphans.retarget(&mut order.input);
    }
}
