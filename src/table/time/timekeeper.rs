//! The heartbeat that tells an outage, and the alarms that bring the bot to a table unasked.

use std::sync::atomic::Ordering;

use jiff::{SignedDuration, Timestamp};

use super::deadlines::do_what_is_due;
use crate::clock::{Now, PlayTime};
use crate::store::{Heartbeat, Writer, unless_it_panics};
use crate::sync::lock;

use crate::table::open::commit::commit;
use crate::table::open::meter::Meter;
use crate::table::prelude::*;

/// How long a table that could not be served waits, so that it holds up no other.
const RETRY: i64 = 600;

/// A snowflake from a little before now, so that a channel's history can be searched from it
/// even if Discord's clock is behind. Its low bits keep channels' nonces apart.
pub fn cause(now: Timestamp, channel: ChannelId) -> InteractionId {
    InteractionId(InteractionId::at(now - SignedDuration::from_mins(5)).0 | (channel.0 % 4_194_301))
}

/// The bot itself, at a table to which no command has brought it.
pub fn unasked(tx: &mut Tx<'_>, server: ServerId, channel: ChannelId) -> Stored<Caller> {
    let parent = tx.table::<Record>(channel)?.and_then(|record| record.parent);
    Ok(Caller { server, channel, parent, ..Caller::default() })
}

impl Tables {
    pub fn now(&self) -> Now {
        lock(&self.play_clock).at(self.clock.read())
    }

    /// Nobody is late while they cannot reach the bot.
    pub fn note_reach(&self, can_be_reached: bool) {
        let mut play_clock = lock(&self.play_clock);
        if can_be_reached { play_clock.beat(self.clock.read()) } else { play_clock.stop() }
    }

    /// Stores the play time, for the next start.
    pub async fn beat(&self) -> Stored<()> {
        let now = self.now();
        let heartbeat = Heartbeat { at: now.wall.as_second(), lost: now.lost() };
        self.store.write(move |tx| tx.beat(heartbeat)).await
    }

    pub fn may_ring(&self) -> bool {
        self.now().play.0 >= self.earliest_alarm.load(Ordering::Relaxed)
    }

    /// Lets time pass with the bot up, as far as the next alarm, and returns how many seconds did.
    #[cfg(feature = "practice")]
    pub async fn skip(&self, most: i64) -> Stored<i64> {
        let alarm = self.earliest_alarm.load(Ordering::Relaxed);
        let seconds = alarm.saturating_sub(self.now().play.0).clamp(0, most);
        self.clock.skip(SignedDuration::from_secs(seconds));
        lock(&self.play_clock).skip(SignedDuration::from_secs(seconds));
        self.note_reach(true);
        self.beat().await.map(|()| seconds)
    }

    /// Serves one table whose alarm has come, and says whether there was one.
    pub async fn ring(self: &Arc<Self>, postbox: Arc<dyn Postbox>) -> Stored<bool> {
        if !self.may_ring() {
            return Ok(false);
        }
        self.with_the_writer(move |tables, writer| tables.serve_an_alarm(writer, &*postbox)).await
    }

    fn serve_an_alarm(&self, writer: &mut Writer, postbox: &dyn Postbox) -> Stored<bool> {
        let (mut tx, now) = (writer.begin()?, self.now());
        let next = tx.next_alarm()?;
        self.earliest_alarm.store(next.map_or(i64::MAX, |(at, ..)| at.0), Ordering::Relaxed);
        let Some((_, server, channel)) = next.filter(|(at, ..)| *at <= now.play) else {
            return Ok(false);
        };
        let served = || {
            let caller = unasked(&mut tx, server, channel)?;
            let mut dice = lock(&self.dice);
            let mut table = OpenTable::open(&self.library, tx, &caller, now, &mut *dice)?;
            // The alarm may have been set from another table, so the index is written whatever happens.
            table.record.wait.alarm = Some(PlayTime(i64::MIN));
            let meter = Meter::for_a_deadline(&mut table)?;
            do_what_is_due(&mut table)?;
            commit(table, Some(meter), cause(now.wall, channel), false, &self.earliest_alarm)
        };
        match unless_it_panics(served) {
            Ok(it) => it.owed.into_iter().for_each(|owing| postbox.accept(owing, None)),
            Err(error) => {
                tracing::error!(channel = channel.0, %error, "a deadline could not be served");
                writer.write(|tx| tx.set_alarm(channel, now.play + RETRY))?;
            }
        }
        Ok(true)
    }
}
