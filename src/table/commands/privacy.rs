//! `/privacy`: all that is stored about one user, on every server.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use crate::store::{Belongings, Logged};
use crate::table::output::transcript;
use crate::table::prelude::*;
use crate::text::plural;

/// Of one table's log entries, in an export.
const MOST_ENTRIES: u32 = 20_000;

#[derive(Clone, Copy, Debug)]
pub enum PrivacyRequest {
    Show,
    Export,
    /// Only asks. The button that it offers does the deleting.
    Delete,
}

/// Its parts are written as they are read, since a tree of JSON takes ten times the memory.
#[derive(Serialize)]
struct Export {
    format: &'static str,
    version: u32,
    user: String,
    whole: bool,
    bytes_stored_today: i64,
    servers: Vec<Server>,
}

#[derive(Serialize)]
struct Server {
    id: String,
    characters: Vec<Box<RawValue>>,
    encounters: Vec<Box<RawValue>>,
    /// JPEGs in Base64, by the number that a sheet's `avatar` has.
    portraits: BTreeMap<u64, String>,
    campaigns: Vec<serde_json::Value>,
    away: Option<serde_json::Value>,
    channels: Vec<Channel>,
}

#[derive(Serialize)]
struct Channel {
    id: String,
    gm: bool,
    last_played: Option<Name>,
    log: Vec<Box<RawValue>>,
}

const WHAT_GOES: &str = "This deletes, on **every server** and for good:
- your characters, their portraits and standing orders, your encounters and your absences;
- your place in each campaign, and your characters' tracks;
- your rolls, prose and whispers in each log, and your id wherever I keep it.

Conflicts go on. The GM takes over your characters in them, and the steps that they had a part in can no longer be undone. Messages that are already in Discord stay there. `/privacy export` gives you a copy first.";

impl Tables {
    pub async fn privacy(&self, user: UserId, request: PrivacyRequest) -> Stored<Handled> {
        Ok(Handled::Private(match request {
            PrivacyRequest::Show => {
                let Belongings { servers, tables, characters } = self.belongings(user).await?;
                let count = |count: usize, what| plural(count as u32, what);
                let (servers, tables) =
                    (count(servers.len(), "server"), count(tables.len(), "channel"));
                let characters = count(characters.len(), "character");
                let kept = format!(
                    "I keep data of yours from {servers}: {characters}, and your part in the play of {tables}."
                );
                let more = "`/privacy export` gives you all of it, and `/privacy delete` erases it. `/help topic:Privacy` says what is kept, why, and for how long.";
                Post::titled("Your data", vec![kept, more.to_owned()])
            }
            PrivacyRequest::Export => {
                let (belongings, now) = (self.belongings(user).await?, self.clock.now());
                self.store.read(move |tx| export(tx, user, &belongings, now)).await?
            }
            PrivacyRequest::Delete => Post {
                buttons: vec![Button::main("Delete my data", Press::Forget)],
                ..Post::plain(WHAT_GOES)
            },
        }))
    }

    pub async fn belongings(&self, user: UserId) -> Stored<Belongings> {
        let _one_at_a_time = self.searching.lock().await;
        self.store.read(move |mut tx| tx.belongings(user)).await
    }
}

fn export(mut tx: Tx, user: UserId, belongings: &Belongings, now: Timestamp) -> Stored<Post> {
    let mut servers = Vec::new();
    let (mut room, mut is_whole, mut kept) = (Attachment::MOST_BYTES / 2, true, 0);
    let too_large = || {
        let why = "Your data is more than Discord lets me attach. `/character export` and `/log` with `file` give it in parts.";
        Ok(Post::refusal(&why, None))
    };
    for &server in &belongings.servers {
        kept += tx.bytes_of(server, user)?;
        if kept > Attachment::MOST_BYTES {
            return too_large();
        }
        let mut theirs = kept_on(&mut tx, server, user, now)?;
        for (id, jpeg) in tx.portraits_of(server, user)? {
            let encoded = BASE64_STANDARD.encode(jpeg);
            if encoded.len() > room {
                is_whole = false;
                break;
            }
            room -= encoded.len();
            theirs.portraits.insert(id, encoded);
        }
        for &(_, channel) in belongings.tables.iter().filter(|(at, _)| *at == server) {
            // A GM may have spoken as their character where they cannot see.
            let is_in_sight = tx.has_been_at(server, user, channel)?;
            let filter = LogFilter { user: Some(user), ..LogFilter::default() };
            let most = if room == 0 { 0 } else { MOST_ENTRIES };
            let (found, is_all) = tx.entries(channel, &filter, most)?;
            let mut log = Vec::new();
            let may_read = |logged: &Logged| {
                (is_in_sight || logged.stamp.user == user)
                    && Audience::Player(user).knows_of(&logged.entry)
            };
            let found = Vec::from_iter(found.into_iter().filter(may_read));
            if found.is_empty() && !is_in_sight {
                continue;
            }
            for logged in &found {
                let entry =
                    to_raw_value(&transcript::entry(server, logged, Audience::Player(user)))?;
                room = room.saturating_sub(entry.get().len());
                if room == 0 {
                    break;
                }
                log.push(entry);
            }
            is_whole &= is_all && log.len() == found.len();
            log.reverse();
            let record = tx.table::<Record>(channel).ok().flatten();
            let gm = record.is_some_and(|record| record.gms.contains(&user));
            let last_played = tx.last_played(channel, user)?.map(|it| it.name);
            theirs.channels.push(Channel { id: channel.0.to_string(), gm, last_played, log });
        }
        servers.push(theirs);
    }
    let bytes_stored_today = tx.stored_today(user, now)?;
    let user = user.0.to_string();
    let all = Export {
        format: "crossroads-user",
        version: 2,
        user,
        whole: is_whole,
        bytes_stored_today,
        servers,
    };
    let bytes = serde_json::to_vec(&all)?;
    if bytes.len() > Attachment::MOST_BYTES {
        return too_large();
    }
    let said = match is_whole {
        true => "Your characters, orders, encounters and absences, and your part of each log.",
        false => {
            "Some of your portraits or log entries did not fit in one file. `/log` with `file` gives each channel's."
        }
    };
    let attachment = Some(Attachment::File { name: "your-data.json".to_owned(), bytes });
    Ok(Post { attachment, ..Post::plain(said) })
}

fn kept_on(tx: &mut Tx, server: ServerId, user: UserId, now: Timestamp) -> Stored<Server> {
    let (mut characters, mut encounters) = (Vec::new(), Vec::new());
    for sheet in tx.sheets_of(server, user)? {
        let orders: Option<Orders> = tx.orders(sheet.id.saved().unwrap_or_default())?;
        characters.push(to_raw_value(&json!({ "sheet": sheet, "orders": orders }))?);
    }
    for name in tx.encounter_names(server, user)? {
        encounters.push(to_raw_value(&tx.encounter(server, user, &name)?)?);
    }
    let mut campaigns = Vec::new();
    for (it, is_over) in tx.campaigns_on(server)?.into_iter().filter(|it| it.0.has(user)) {
        let (party, gm) = (Vec::from_iter(it.played_by(user)), it.gms.contains(&user));
        let audience = if gm { Audience::GmOf(user, it.tenure) } else { Audience::Table };
        let mut tracks = Vec::new();
        for track in tx.tracks(it.id)? {
            let is_theirs = gm || track.holder.is_some_and(|holder| party.contains(&holder));
            if is_theirs && track.is_known_to(audience) {
                // The keepers are other people's ids.
                tracks.push(Counter { keepers: Keepers::default(), ..track });
            }
        }
        campaigns.push(
            json!({ "name": it.name, "over": is_over, "gm": gm, "party": party, "tracks": tracks }),
        );
    }
    let away = tx.away(server, now)?.into_iter().find(|away| away.user == user);
    let away = away.map(
        |away| json!({ "until": away.until, "cover": away.cover.map(|cover| cover.0.to_string()) }),
    );
    Ok(Server {
        id: server.0.to_string(),
        characters,
        encounters,
        portraits: BTreeMap::new(),
        campaigns,
        away,
        channels: Vec::new(),
    })
}
