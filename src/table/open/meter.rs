//! What a command stores, set against what its sender may store in a day and in pictures.
//!
//! The meter reads the size of the database before and after, so whatever a command writes is
//! counted without being listed. Pictures have limits of their own, and are left out of the day's
//! total.

use jiff::Timestamp;

use super::{OpenTable, entries};
use crate::ids::{ServerId, UserId};
use crate::report::messages::limit::Limit;
use crate::rules::model::fact::Event;
use crate::rules::play::Ruling;
use crate::store::Tx;
use crate::table::Stored;
use crate::table::commands::campaigns::CampaignRequest;
use crate::table::commands::games::GameRequest;
use crate::table::commands::scenes::SceneRequest;
use crate::table::commands::speech::Writing;
use crate::table::commands::tracks::{TrackChange, TrackRequest};
use crate::table::error::Result;
use crate::table::input::form::Intent;
use crate::table::input::press::Press;
use crate::table::input::request::{
    CharacterRequest, ConflictRequest, GmRequest, OrdersRequest, Request,
};

// All of these are in bytes.
const MOST_IN_A_DAY: i64 = 2_000_000;
/// Moving play on stores its rolls and its orders' words, so that too must stop somewhere.
const MOST_WHILE_MOVING_ON: i64 = 2 * MOST_IN_A_DAY;
const MOST_IN_A_MEMBERS_PICTURES: i64 = 10_000_000;
const MOST_IN_A_SERVERS_PICTURES: i64 = 200_000_000;
/// A command that only looks can still leave this much in its table's record.
const NEGLIGIBLE: i64 = 1000;
/// What an entry takes besides its text: its columns, its keys, and the record of its post.
const OVERHEAD_OF_AN_ENTRY: usize = 100;

/// It is started before a command is decided, and stopping it gives a [`Bill`].
pub struct Meter {
    server: ServerId,
    payer: UserId,
    intention: Intention,
    now: Timestamp,
    at_the_start: BytesInUse,
}

/// What a command has stored, in bytes, apart from its table's record.
pub struct Bill {
    meter: Meter,
    in_the_log: i64,
    elsewhere: i64,
}

/// What a command is for, which decides when it is refused.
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

#[derive(Clone, Copy)]
struct BytesInUse {
    whole_database: i64,
    payers_pictures: i64,
}

impl Meter {
    pub fn for_a_command(table: &mut OpenTable<'_>, request: &Request) -> Stored<Self> {
        Self::start(table, table.caller.user, intention_of(request))
    }

    /// What a deadline plays counts toward the day of the table's first GM, who can set it going
    /// again.
    pub fn for_a_deadline(table: &mut OpenTable<'_>) -> Stored<Self> {
        let first_gm = table.record.gms.first().copied().unwrap_or_default();
        Self::start(table, first_gm, Intention::Unrefusable)
    }

    fn start(table: &mut OpenTable<'_>, payer: UserId, intention: Intention) -> Stored<Self> {
        let server = table.caller.server;
        let at_the_start = BytesInUse::read(&mut table.tx, server, payer)?;
        Ok(Self { server, payer, intention, now: table.now.wall, at_the_start })
    }

    /// Call this before the command's entries are logged, since logging may compress older ones.
    pub fn stop(self, table: &mut OpenTable<'_>) -> Result<Bill> {
        let at_the_end = BytesInUse::read(&mut table.tx, self.server, self.payer)?;
        let growth = at_the_end.whole_database - self.at_the_start.whole_database;
        let growth_in_pictures = at_the_end.payers_pictures - self.at_the_start.payers_pictures;
        if growth_in_pictures > 0 {
            if at_the_end.payers_pictures > MOST_IN_A_MEMBERS_PICTURES {
                return Err(Limit::MembersPictures.into());
            }
            if table.tx.picture_bytes_on(self.server)? > MOST_IN_A_SERVERS_PICTURES {
                return Err(Limit::ServersPictures.into());
            }
        }

        let in_the_log = bytes_to_be_logged(&table.events)?;
        Ok(Bill { meter: self, in_the_log, elsewhere: growth - growth_in_pictures })
    }
}

impl BytesInUse {
    fn read(tx: &mut Tx<'_>, server: ServerId, payer: UserId) -> Stored<Self> {
        let whole_database = tx.bytes_in_use()?;
        let payers_pictures = tx.picture_bytes_of(server, payer)?;
        Ok(Self { whole_database, payers_pictures })
    }
}

fn bytes_to_be_logged(events: &[Event]) -> Stored<i64> {
    let mut bytes = 0;
    for entry in entries(events) {
        bytes += OVERHEAD_OF_AN_ENTRY + serde_json::to_vec(entry)?.len();
    }
    Ok(bytes as i64)
}

impl Bill {
    /// Charges the payer's day, or refuses the command. What a command frees is given back.
    pub fn pay(self, tx: &mut Tx<'_>, growth_of_the_record: i64) -> Result {
        let Meter { payer, intention, now, .. } = self.meter;
        let cost = self.in_the_log + self.elsewhere + growth_of_the_record;
        let stores_something = self.in_the_log > 0 || cost > NEGLIGIBLE;
        let before = tx.stored_today(payer, now)?;
        let after = (before + cost).max(0);

        match intention {
            Intention::Saves if after > MOST_IN_A_DAY => return Err(Limit::StoredTooMuch.into()),
            Intention::Plays if stores_something && after > MOST_IN_A_DAY => {
                return Err(Limit::StoredTooMuch.into());
            }
            Intention::MovesOn if stores_something && before > MOST_WHILE_MOVING_ON => {
                return Err(Limit::MovedOnTooMuch.into());
            }
            _ => {}
        }

        if after != before {
            tx.set_stored_today(payer, now, after)?;
        }
        Ok(())
    }
}

fn intention_of(request: &Request) -> Intention {
    let adds_a_game = matches!(request, Request::Game(GameRequest::Add(_)));
    if ends_or_erases(request) {
        Intention::Unrefusable
    } else if moves_on(request) {
        Intention::MovesOn
    } else if adds_a_game || request.adds_to_what_is_kept() {
        Intention::Saves
    } else {
        Intention::Plays
    }
}

/// None of these can be sent again and again without something being made in between.
fn ends_or_erases(request: &Request) -> bool {
    match request {
        Request::Character(CharacterRequest::Equip { remove, .. })
        | Request::Conflict(ConflictRequest::Save { remove, .. }) => *remove,
        Request::Character(CharacterRequest::Delete { .. })
        | Request::Conflict(ConflictRequest::Remove { .. })
        | Request::Campaign(CampaignRequest::End | CampaignRequest::Leave { .. })
        | Request::Scene(SceneRequest::End { .. })
        | Request::Ruling(Ruling::End { .. } | Ruling::Pause)
        | Request::Track(TrackRequest::Change { change: TrackChange::Remove, .. })
        | Request::Game(GameRequest::Remove(_))
        | Request::Press(Press::Clear(_)) => true,
        _ => false,
    }
}

fn moves_on(request: &Request) -> bool {
    match request {
        // With no dice or statistic of its own, a roll is one that is owed.
        Request::Roll(command) => command.roll.dice.is_none() && command.roll.stat.is_none(),
        Request::Act(form) => matches!(form.intent, Intent::Declare | Intent::Defend),
        Request::Gm(GmRequest::Call { .. } | GmRequest::Rest { .. }) => false,
        // A post can be mended to take words out.
        Request::Press(Press::Write { writing, .. }) => matches!(writing, Writing::Mending(..)),
        Request::Press(Press::Start(_)) => false,
        Request::Press(_) => !request.adds_to_what_is_kept(),
        Request::Gm(_)
        | Request::Ruling(Ruling::Resolve | Ruling::Permit { .. })
        | Request::Conflict(ConflictRequest::Begin(_) | ConflictRequest::Resume)
        | Request::Orders { request: OrdersRequest::Clear, .. }
        | Request::Done { .. }
        | Request::Away(_) => true,
        _ => false,
    }
}
