//! `/privacy`: all that is stored about one user, on every server.

use serde_json::{Value, json};

use super::post::{Attachment, Button, Post};
use super::record::Record;
use super::sitting::Sitting;
use super::{Answer, LogFilter, Postbox, Press, Tables, timekeeper, transcript};
use crate::ids::{ChannelId, CharacterId, ServerId, UserId};
use crate::rules::{Audience, Holder, Orders};
use crate::store::{Belongings, StoreError, Tx};
use crate::text::{listed, plural};

/// Of one table's log entries, in an export.
const MOST_ENTRIES: u32 = 20_000;

#[derive(Clone, Copy, Debug)]
pub enum PrivacyRequest {
    Show,
    Export,
    /// Only asks. The button that it offers does the deleting.
    Delete,
}

const WHAT_GOES: &str = "This deletes, on **every server** and for good:
- your characters, their standing orders, your encounters and your absences;
- your rolls and descriptions in each log, and your id wherever I keep it.

Conflicts go on. The GM takes over your characters in them, and the steps that they had a part in can no longer be undone. Messages that are already in Discord stay there. `/privacy export` gives you a copy first.";

impl Tables {
    pub(super) async fn privacy(
        &self,
        user: UserId,
        request: PrivacyRequest,
    ) -> Result<Answer, StoreError> {
        Ok(Answer::Private(match request {
            PrivacyRequest::Show => {
                let Belongings { servers, tables, characters } = self.belongings(user).await?;
                let [servers, tables, characters] = [
                    (servers.len(), "server"),
                    (tables.len(), "channel"),
                    (characters.len(), "character"),
                ]
                .map(|(count, what)| plural(count as u32, what));
                let kept = format!(
                    "I keep data of yours from {servers}: {characters}, and your part in the play of {tables}."
                );
                let more = "`/privacy export` gives you all of it, and `/privacy delete` erases it. `/help topic:Privacy` says what is kept, why, and for how long.";
                Post {
                    title: Some("Your data".to_owned()),
                    lines: vec![kept, more.to_owned()],
                    ..Post::default()
                }
            }
            PrivacyRequest::Export => self.export(user).await?,
            PrivacyRequest::Delete => Post {
                buttons: vec![Button::main("Delete my data", Press::Forget)],
                ..Post::plain(WHAT_GOES)
            },
        }))
    }

    async fn belongings(&self, user: UserId) -> Result<Belongings, StoreError> {
        let _one_at_a_time = self.searching.lock().await;
        self.store.read().await?.belongings(user).await
    }

    async fn export(&self, user: UserId) -> Result<Post, StoreError> {
        let (belongings, mut servers) = (self.belongings(user).await?, Vec::new());
        let (mut tx, mut room, mut is_whole) =
            (self.store.read().await?, Attachment::MOST_BYTES / 2, true);
        for &server in &belongings.servers {
            let mut channels = Vec::new();
            for &(_, channel) in belongings.tables.iter().filter(|(at, _)| *at == server) {
                let filter = LogFilter { user: Some(user), ..LogFilter::default() };
                let found = tx.entries(channel, &filter, MOST_ENTRIES).await?;
                let each = found
                    .iter()
                    .map(|logged| transcript::entry(server, logged, Audience::Player(user)));
                let fits = |entry: &Value| {
                    room.checked_sub(entry.to_string().len()).map(|left| room = left).is_some()
                };
                let mut log: Vec<Value> = each.take_while(fits).collect();
                is_whole &= log.len() == found.len() && found.len() < MOST_ENTRIES as usize;
                log.reverse();
                let record: Record = tx.table(channel).await?.unwrap_or_default();
                channels.push(json!({ "id": channel.0.to_string(), "gm": record.gms.contains(&user), "log": log }));
            }
            let mut kept = self.kept_on(&mut tx, server, user).await?;
            kept["channels"] = channels.into();
            servers.push(kept);
        }
        let all = json!({ "format": "crossroads-user", "version": 1, "user": user.0.to_string(), "whole": is_whole, "servers": servers });
        let bytes = serde_json::to_vec(&all)?;
        if bytes.len() > Attachment::MOST_BYTES {
            return Ok(Post::refusal(
                &"Your data is more than Discord lets me attach. `/character export` and `/log` with `file` give it in parts.",
                None,
            ));
        }
        let said = match is_whole {
            true => "Your characters, orders, encounters and absences, and your part of each log.",
            false => {
                "Some of your log entries did not fit in one file. `/log` with `file` gives each channel's."
            }
        };
        let attachment = Some(Attachment::File { name: "your-data.json".to_owned(), bytes });
        Ok(Post { attachment, ..Post::plain(said) })
    }

    async fn kept_on(
        &self,
        tx: &mut Tx<'_>,
        server: ServerId,
        user: UserId,
    ) -> Result<Value, StoreError> {
        let (mut characters, mut encounters) = (Vec::new(), Vec::new());
        for sheet in tx.sheets_of(server, user).await? {
            let orders: Option<Orders> = tx.orders(sheet.id.unwrap_or_default()).await?;
            characters.push(json!({ "sheet": sheet, "orders": orders }));
        }
        for name in tx.encounter_names(server, user).await? {
            encounters.push(tx.encounter(server, user, &name).await?);
        }
        let away =
            tx.away(server, self.clock.now()).await?.into_iter().find(|away| away.user == user);
        let away = away.map(|away| json!({ "until": away.until, "cover": away.cover.map(|cover| cover.0.to_string()) }));
        Ok(
            json!({ "id": server.0.to_string(), "characters": characters, "encounters": encounters, "away": away }),
        )
    }

    /// A table at a time, so that other commands are served between. It can safely be done again.
    pub(super) async fn forget(
        &self,
        user: UserId,
        postbox: &dyn Postbox,
    ) -> Result<Answer, StoreError> {
        let Belongings { tables, characters, .. } = self.belongings(user).await?;
        let erased = async {
            for (server, channel) in tables {
                self.forget_at(server, channel, user, &characters, postbox).await?;
            }
            let mut writer = self.store.writer().await;
            let mut tx = writer.begin().await?;
            tx.erase_user(user).await?;
            tx.commit().await
        };
        if let Err(error) = erased.await {
            tracing::error!(%error, "a user's data was not all deleted");
            let why = "Something went wrong on my side, and some of your data may be left. Press the button again; if it goes on, tell the bot's host.";
            return Ok(Answer::Refused(Post::refusal(&why, None)));
        }
        // The write-ahead log still holds the old pages. If this fails, they are overwritten in time.
        self.store.checkpoint().await.ok();
        Ok(Answer::Private(Post::plain("Your data is deleted.")))
    }

    async fn forget_at(
        &self,
        server: ServerId,
        channel: ChannelId,
        user: UserId,
        characters: &[CharacterId],
        postbox: &dyn Postbox,
    ) -> Result<(), StoreError> {
        let mut writer = self.store.writer().await;
        let (mut tx, now, mut dice) = (writer.begin().await?, self.now(), self.dice.lock().await);
        tx.rewrite_log(channel, user, |entry, is_their_command| {
            entry.forget(user, is_their_command)
        })
        .await?;
        tx.rewrite_outbox(channel, |post: &mut Post| post.forget(user)).await?;
        let caller = timekeeper::unasked(&mut tx, server, channel).await?;
        let mut sitting = Sitting::open(tx, &caller, now, &mut *dice).await?;
        match sitting.record.gms.contains(&user) {
            // Any step may hold a GM's words.
            true => sitting.forget_steps().await?,
            false => sitting.forget_steps_of(user).await?,
        }
        sitting.part_with(user, characters);
        let owed =
            sitting.commit(timekeeper::cause(now.wall, channel), &self.earliest_alarm).await?;
        owed.into_iter().for_each(|owing| postbox.accept(owing, None));
        Ok(())
    }
}

impl Sitting<'_> {
    fn part_with(&mut self, user: UserId, characters: &[CharacterId]) {
        let (debts, record) = (self.debts(), &mut self.record);
        let was_gm = record.gms.extract_if(.., |gm| *gm == user).count() > 0;
        let orphans = record.state.forget(user, record.gms.first().copied().unwrap_or_default());
        record.orders.retain(|holder| match holder {
            _ if orphans.holders.contains(holder) => false,
            Holder::Saved(id) => !characters.contains(id),
            Holder::Npcs | Holder::Unsaved(_) => !was_gm,
        });
        record.regulars.retain(|regular| !characters.contains(&regular.id));
        record.drafts.retain(|draft| draft.user != user);
        record.offers.retain(|offer| !orphans.holders.contains(&offer.holder));

        let mut news = Vec::new();
        if !orphans.played.is_empty() {
            news.push(format!(
                "A player has had their data deleted, so the GM now plays {}.",
                listed(&orphans.played)
            ));
        }
        match (was_gm, record.gms.is_empty()) {
            (true, true) => news.push(
                "The GM has had their data deleted. `/gm claim` takes this conflict over."
                    .to_owned(),
            ),
            (true, false) => {
                news.push(format!("A GM has had their data deleted. {}", self.gm_line()))
            }
            (false, _) => {}
        }
        if self.conflict().is_ok() && !news.is_empty() {
            self.say(news.join("\n"));
            self.known_debts = Some(
                debts.into_iter().filter(|debt| !orphans.played.contains(&debt.name)).collect(),
            );
        }
    }
}
