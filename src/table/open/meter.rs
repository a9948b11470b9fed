//! What a command stores, set against what its sender may store in a day and in pictures.
//!
//! It reads the size of the database, so whatever a command writes is counted without being listed.

use jiff::Timestamp;

use super::entries;
use crate::rules::play::Ruling;
use crate::table::prelude::*;

/// In bytes, as are the rest.
const MOST_IN_A_DAY: i64 = 2_000_000;
/// Moving play on stores its rolls and its orders' words, so that too must stop somewhere.
const MOST_WHILE_MOVING_ON: i64 = 2 * MOST_IN_A_DAY;
/// A command that only looks can still leave this much in its table's record.
const TRIFLE: i64 = 1000;
/// What an entry takes besides its text: its columns, its keys, and the record of its post.
const ROW: usize = 100;
const MOST_IN_A_MEMBERS_PICTURES: i64 = 10_000_000;
const MOST_IN_A_SERVERS_PICTURES: i64 = 200_000_000;

/// What a command is for, which decides whether it can be refused.
#[derive(Clone, Copy, PartialEq)]
enum Intention {
    /// It saves a sheet, an encounter or a game.
    Saves,
    Plays,
    /// Others may be waiting for it.
    MovesOn,
    /// It ends or erases something, or nobody sent it.
    Unrefusable,
}

/// Started before a command is decided.
pub struct Meter {
    server: ServerId,
    payer: UserId,
    intention: Intention,
    now: Timestamp,
    start: Level,
}

/// How much the database holds, and how much of that is the payer's pictures.
#[derive(Clone, Copy)]
struct Level {
    all: i64,
    pictures: i64,
}

/// What a command has stored, apart from its table's record.
pub struct Bill {
    meter: Meter,
    logged: i64,
    other: i64,
}

impl Meter {
    pub fn for_a_command(table: &mut OpenTable<'_>, request: &Request) -> Stored<Self> {
        Self::start(table, table.caller.user, intention_of(request))
    }

    /// What a deadline plays counts toward the day of the table's first GM, who can set it going again.
    pub fn for_a_deadline(table: &mut OpenTable<'_>) -> Stored<Self> {
        let gm = table.record.gms.first().copied().unwrap_or_default();
        Self::start(table, gm, Intention::Unrefusable)
    }

    fn start(table: &mut OpenTable<'_>, payer: UserId, intention: Intention) -> Stored<Self> {
        let server = table.caller.server;
        let start = Level::of(&mut table.tx, server, payer)?;
        Ok(Self { server, payer, intention, now: table.now.wall, start })
    }

    /// Before the command's entries are logged, since logging may compress older ones.
    pub fn stop(self, table: &mut OpenTable<'_>) -> Result<Bill> {
        let end = Level::of(&mut table.tx, self.server, self.payer)?;
        let new_pictures = end.pictures - self.start.pictures;
        if new_pictures > 0 {
            if end.pictures > MOST_IN_A_MEMBERS_PICTURES {
                return Err(Limit::MembersPictures.into());
            }
            if table.tx.picture_bytes_on(self.server)? > MOST_IN_A_SERVERS_PICTURES {
                return Err(Limit::ServersPictures.into());
            }
        }
        let mut logged = 0;
        for entry in entries(&table.events) {
            logged += ROW + serde_json::to_vec(entry).map_err(StoreError::from)?.len();
        }
        let other = end.all - self.start.all - new_pictures;
        Ok(Bill { meter: self, logged: logged as i64, other })
    }
}

impl Level {
    fn of(tx: &mut Tx<'_>, server: ServerId, payer: UserId) -> Stored<Self> {
        Ok(Self { all: tx.bytes_in_use()?, pictures: tx.picture_bytes_of(server, payer)? })
    }
}

impl Bill {
    /// What a command frees is given back.
    pub fn pay(self, tx: &mut Tx<'_>, growth_of_the_record: i64) -> Result {
        let Meter { payer, intention, now, .. } = self.meter;
        let cost = self.logged + self.other + growth_of_the_record;
        let before = tx.stored_today(payer, now)?;
        let after = (before + cost).max(0);
        let stores_something = self.logged > 0 || cost > TRIFLE;
        let is_refused = match intention {
            Intention::Saves => after > MOST_IN_A_DAY,
            Intention::Plays => stores_something && after > MOST_IN_A_DAY,
            Intention::MovesOn => stores_something && before > MOST_WHILE_MOVING_ON,
            Intention::Unrefusable => false,
        };
        match intention {
            Intention::MovesOn if is_refused => return Err(Limit::MovedOnTooMuch.into()),
            _ if is_refused => return Err(Limit::StoredTooMuch.into()),
            _ if after != before => tx.set_stored_today(payer, now, after)?,
            _ => {}
        }
        Ok(())
    }
}

fn intention_of(request: &Request) -> Intention {
    if ends_or_erases(request) {
        Intention::Unrefusable
    } else if moves_on(request) {
        Intention::MovesOn
    } else if request.adds_to_what_is_kept()
        || matches!(request, Request::Game(GameRequest::Add(_)))
    {
        Intention::Saves
    } else {
        Intention::Plays
    }
}

/// None of these can be sent again and again without something being made in between.
fn ends_or_erases(request: &Request) -> bool {
    matches!(
        request,
        Request::Character(
            CharacterRequest::Delete { .. } | CharacterRequest::Equip { remove: true, .. }
        ) | Request::Conflict(
            ConflictRequest::Save { remove: true, .. } | ConflictRequest::Remove { .. }
        ) | Request::Campaign(CampaignRequest::End | CampaignRequest::Leave { .. })
            | Request::Scene(SceneRequest::End { .. })
            | Request::Ruling(Ruling::End { .. } | Ruling::Pause)
            | Request::Track(TrackRequest::Change { change: TrackChange::Remove, .. })
            | Request::Game(GameRequest::Remove(_))
            | Request::Press(Press::Clear(_))
    )
}

fn moves_on(request: &Request) -> bool {
    match request {
        Request::Roll(it) => it.roll.dice.is_none() && it.roll.stat.is_none(),
        Request::Act(form) => form.intent == Intent::Declare || form.intent == Intent::Defend,
        Request::Gm(it) => !matches!(it, GmRequest::Call { .. } | GmRequest::Rest { .. }),
        Request::Ruling(it) => matches!(it, Ruling::Resolve | Ruling::Permit { .. }),
        Request::Conflict(it) => matches!(it, ConflictRequest::Begin(_) | ConflictRequest::Resume),
        Request::Orders { request, .. } => matches!(request, OrdersRequest::Clear),
        // A post can be mended to take words out.
        Request::Press(Press::Write(what, _)) => matches!(what, Writing::Mending(..)),
        Request::Press(Press::Start(_)) => false,
        Request::Press(_) => !request.adds_to_what_is_kept(),
        Request::Done { .. } | Request::Away(_) => true,
        _ => false,
    }
}
