//! Play time, and the alarms that bring the bot to a table unasked.
//!
//! Each table's earliest timer is in the store's index of waits, and the earliest of all is kept in
//! memory. So a second in which nothing is due reads no table.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use jiff::{SignedDuration, Timestamp};

use super::deadlines::do_what_is_due;
use crate::clock::{Now, PlayTime};
use crate::ids::{ChannelId, InteractionId, ServerId};
use crate::store::{Alarm, Heartbeat, StoreError, Tx, Writer, unless_it_panics};
use crate::sync::lock;
use crate::table::error::{Result, TableError};
use crate::table::input::caller::Caller;
use crate::table::open::OpenTable;
use crate::table::open::commit::{Committed, commit};
use crate::table::open::meter::Meter;
use crate::table::open::record::Record;
use crate::table::output::outbox::Postbox;
use crate::table::{Stored, Tables};

/// Seconds for which a table that could not be served waits, so that it holds up no other.
const RETRY_DELAY: i64 = 600;

impl Tables {
    pub fn now(&self) -> Now {
        lock(&self.play_clock).at(self.clock.read())
    }

    /// Play time passes only while the bot can be reached, so that an outage makes nobody late.
    pub fn note_reachable(&self) {
        lock(&self.play_clock).note_reachable(self.clock.read());
    }

    pub fn note_unreachable(&self) {
        lock(&self.play_clock).note_unreachable();
    }

    /// Stores the play time, for the next start.
    pub async fn save_play_time(&self) -> Stored<()> {
        let now = self.now();
        let heartbeat = Heartbeat { at: now.wall.as_second(), lost: now.seconds_lost() };
        self.store.write(move |tx| tx.save_heartbeat(heartbeat)).await
    }

    /// Lets time pass with the bot up, as far as the next alarm, and returns how many seconds did.
    #[cfg(feature = "practice")]
    pub async fn skip(&self, most_seconds: i64) -> Stored<i64> {
        let seconds = seconds_to_the_earliest_alarm(self).clamp(0, most_seconds);
        self.clock.skip(SignedDuration::from_secs(seconds));
        lock(&self.play_clock).skip(SignedDuration::from_secs(seconds));
        self.note_reachable();
        self.save_play_time().await?;
        Ok(seconds)
    }

    /// Whether some table's alarm may have come. This asks the database nothing.
    pub fn may_have_a_deadline_due(&self) -> bool {
        seconds_to_the_earliest_alarm(self) <= 0
    }

    /// Serves one table whose alarm has come, and says whether there was one.
    pub async fn serve_a_deadline(self: &Arc<Self>, postbox: Arc<dyn Postbox>) -> Stored<bool> {
        if !self.may_have_a_deadline_due() {
            return Ok(false);
        }
        let attempt = || {
            let postbox = Arc::clone(&postbox);
            self.with_the_writer(move |tables, writer| serve_an_alarm(tables, writer, &*postbox))
        };
        self.with_games_read(attempt).await
    }
}

fn seconds_to_the_earliest_alarm(tables: &Tables) -> i64 {
    let PlayTime(now) = tables.now().play;
    tables.earliest_alarm.load(Ordering::Relaxed).saturating_sub(now)
}

/// Says whether an alarm was due, even if serving it failed.
fn serve_an_alarm(tables: &Tables, writer: &mut Writer, postbox: &dyn Postbox) -> Stored<bool> {
    let mut tx = writer.begin()?;
    let now = tables.now();
    let Some(Alarm { at: alarm, server, channel }) = tx.next_alarm()? else {
        tables.earliest_alarm.store(i64::MAX, Ordering::Relaxed);
        return Ok(false);
    };
    tables.earliest_alarm.store(alarm.0, Ordering::Relaxed);
    if alarm > now.play {
        return Ok(false);
    }

    match unless_it_panics(|| serve_the_table(tables, tx, server, channel, now)) {
        Ok(committed) => {
            for owed_post in committed.owed {
                postbox.accept(owed_post, None);
            }
        }
        Err(TableError::Store(unread @ StoreError::UnreadGames { .. })) => return Err(unread),
        Err(error) => {
            tracing::error!(channel = channel.0, %error, "a deadline could not be served");
            writer.write(|tx| tx.set_alarm(channel, now.play + RETRY_DELAY))?;
        }
    }
    Ok(true)
}

fn serve_the_table(
    tables: &Tables,
    mut tx: Tx<'_>,
    server: ServerId,
    channel: ChannelId,
    now: Now,
) -> Result<Committed> {
    let bot = bot_as_caller(&mut tx, server, channel)?;
    let mut dice = lock(&tables.dice);
    let mut table = OpenTable::open(&tables.library, tx, &bot, now, &mut *dice)?;
    // Another table may have set this alarm in the index, and not in the record. An alarm that no
    // timer can have makes the commit write the index whatever happens.
    table.record.wait.alarm = Some(PlayTime(i64::MIN));

    let meter = Meter::for_a_deadline(&mut table)?;
    do_what_is_due(&mut table)?;

    let is_secret = false;
    commit(
        table,
        Some(meter),
        id_for_unasked_posts(now.wall, channel),
        is_secret,
        &tables.earliest_alarm,
    )
}

/// The bot itself as the caller, at a table to which no command has brought it.
pub fn bot_as_caller(tx: &mut Tx<'_>, server: ServerId, channel: ChannelId) -> Stored<Caller> {
    let parent = tx.table::<Record>(channel)?.and_then(|record| record.parent);
    Ok(Caller { server, channel, parent, ..Caller::default() })
}

/// An id for posts that no interaction caused. It is from a little before `now`, so that a
/// channel's history can be searched from it even if Discord's clock is behind.
pub fn id_for_unasked_posts(now: Timestamp, channel: ChannelId) -> InteractionId {
    // The largest prime that fits in the 22 bits below a snowflake's time.
    const LOW_BITS_MODULUS: u64 = 4_194_301;
    let InteractionId(time_bits) = InteractionId::at(now - SignedDuration::from_mins(5));
    // These keep different channels' nonces apart.
    let channel_bits = channel.0 % LOW_BITS_MODULUS;
    InteractionId(time_bits | channel_bits)
}
