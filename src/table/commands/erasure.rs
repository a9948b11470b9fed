//! Erasing a user: when they ask, and again after a restore has brought their data back.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::gms::who_the_gms_are;
use crate::rules::play::cast::forget::forget;
use crate::store::{Belongings, unless_it_panics, without_words_of};

use crate::sync::lock;
use crate::table::open::campaign::finish_entering;
use crate::table::open::commit::commit;
use crate::table::open::steps::{forget_steps, forget_steps_of};
use crate::table::prelude::*;
use crate::table::time::timekeeper;

/// Posts stay in the outbox, for the courier to find when it starts.
pub struct NoCourier;

impl Postbox for NoCourier {
    fn accept(&self, _: Owing<Arc<Post>>, _: Option<oneshot::Sender<Clearance>>) {}
}

impl Tables {
    pub async fn forget(
        self: &Arc<Self>,
        user: UserId,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<Handled> {
        let erased = async {
            let belongings = self.belongings(user).await?;
            if belongings.servers.is_empty() && self.store.has_listed(user.fingerprint())? {
                return Ok(());
            }
            self.store.list_erasure(user.fingerprint(), self.clock.now()).await?;
            self.erase_user(user, belongings, postbox).await
        };
        if let Err(error) = erased.await {
            tracing::error!(%error, "a user's data was not all deleted");
            let why = "Something went wrong on my side, and some of your data may be left. Press the button again; if it goes on, tell the bot's host.";
            return Ok(Handled::Refused(Post::refusal(&why, None)));
        }
        Ok(Handled::Private(Post::plain("Your data is deleted.")))
    }

    /// Carries out what the list beside the database has and the database has not: the erasures
    /// since a restored backup, or one that a crash cut short.
    pub async fn finish_erasures(self: &Arc<Self>) -> Stored<()> {
        let owed = self.store.erasures_owed().await?;
        if owed.is_empty() {
            return Ok(());
        }
        let wanted = owed.clone();
        let users = self.store.read(move |mut tx| tx.users_among(&wanted)).await?;
        tracing::info!(users = users.len(), "erasing again what users have had deleted");
        for user in users {
            self.erase_user(user, self.belongings(user).await?, Arc::new(NoCourier)).await?;
        }
        self.store.note_erased(&owed).await
    }

    /// A little at a time, so that other commands are served between. It can safely be done again.
    async fn erase_user(
        self: &Arc<Self>,
        user: UserId,
        Belongings { servers, tables, characters }: Belongings,
        postbox: Arc<dyn Postbox>,
    ) -> Stored<()> {
        for (server, channel) in tables {
            self.erase_from_the_log(channel, user).await?;
            let (theirs, postbox) = (characters.clone(), Arc::clone(&postbox));
            self.with_the_writer(move |tables, writer| {
                let erase = || tables.erase_at(writer.begin()?, server, channel, user, &theirs);
                match unless_it_panics(erase) {
                    Ok(owed) => owed.into_iter().for_each(|owing| postbox.accept(owing, None)),
                    Err(TableError::Store(
                        error @ (StoreError::Sql(_) | StoreError::RolledBack),
                    )) => {
                        return Err(error);
                    }
                    Err(_) => writer.write(|tx| tx.erase_from_damaged(channel, user))?,
                }
                Ok(())
            })
            .await?;
        }
        for server in servers {
            let theirs = characters.clone();
            self.store.write(move |tx| tx.erase_from_campaigns(server, user, &theirs)).await?;
        }
        self.store.write(move |tx| tx.erase_user(user)).await?;
        self.store.note_erased(&[user.fingerprint()].into()).await?;
        // The write-ahead log still holds the old pages. If this fails, they are overwritten in time.
        self.store.checkpoint().await.ok();
        Ok(())
    }

    async fn erase_from_the_log(&self, channel: ChannelId, user: UserId) -> Stored<()> {
        let mut next = Some(LogNumber::default());
        while let Some(from) = next {
            next = self.store.write(move |tx| tx.rewrite_log(channel, user, from)).await?;
        }
        Ok(())
    }

    fn erase_at(
        &self,
        mut tx: Tx,
        server: ServerId,
        channel: ChannelId,
        user: UserId,
        characters: &[CharacterId],
    ) -> Result<Vec<Owing<Arc<Post>>>> {
        let (now, mut dice) = (self.now(), lock(&self.dice));
        tx.rewrite_outbox(channel, |post: &mut Post| post.forget(user))?;
        let caller = timekeeper::unasked(&mut tx, server, channel)?;
        let mut table = OpenTable::open(&self.library, tx, &caller, now, &mut *dice)?;
        finish_entering(&mut table)?;
        match table.record.gms.contains(&user) {
            // Any step may hold a GM's words.
            true => forget_steps(&mut table)?,
            false => forget_steps_of(&mut table, user)?,
        }
        part_with(&mut table, user, characters);
        table.campaign.iter_mut().for_each(|it| it.forget(user));
        table.record.silent.retain(|it| *it != user);
        table.record = without_words_of(user, &table.record)?.0;
        Ok(commit(table, None, timekeeper::cause(now.wall, channel), false, &self.earliest_alarm)?
            .owed)
    }
}

fn part_with(table: &mut OpenTable, user: UserId, characters: &[CharacterId]) {
    let (debts, record) = (table.debts(), &mut table.record);
    let was_gm = record.gms.extract_if(.., |gm| *gm == user).count() > 0;
    let was_cast = record.state.scene().is_ok_and(|it| it.cast.iter().any(|it| it.user == user));
    let heir = record.gms.first().copied().unwrap_or_default();
    let orphans = forget(&mut record.state, user, heir, &mut record.counters);
    record.orders.retain(|holder| match holder {
        _ if orphans.holds(holder) => false,
        Holder::Character(Identity::Saved(id)) => !characters.contains(id),
        Holder::Npcs | Holder::Character(Identity::Local(_)) => !was_gm,
    });
    record.regulars.retain(|regular| !characters.contains(&regular.id));
    record.drafts.retain(|draft| draft.user != user);
    record.offers.retain(|offer| !orphans.holds(&offer.holder));
    let offered = record.offers.iter_mut().flat_map(|offer| &mut offer.order);
    record.orders.all().chain(offered).for_each(|order| orphans.retarget(&mut order.input));

    let played = Some(orphans.played.clone()).filter(|it| !it.is_empty());
    let mut news = Vec::from_iter(played.map(News::PlayerErased));
    news.extend(was_gm.then(|| match table.record.gms.is_empty() {
        true => News::LastGmErased,
        false => News::GmErased(who_the_gms_are(table).into()),
    }));
    news.extend((was_cast && news.is_empty()).then_some(News::Meanwhile));
    if table.record.state.chapter().is_some() && !news.is_empty() {
        table.say(Phrase::Lines(news.into()));
        let others = debts.into_iter().filter(|debt| !orphans.played.contains(&debt.name));
        table.known_debts = Some(others.collect());
    }
}
