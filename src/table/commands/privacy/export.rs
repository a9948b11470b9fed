//! `/privacy export`: one user's data as a file of JSON.
//!
//! Its parts are written out as they are read, since a tree of JSON takes ten times the memory.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use crate::ids::{ChannelId, CharacterId, ServerId, UserId};
use crate::report::markdown;
use crate::report::messages::reply::ReplyText;
use crate::rules::model::character::Orders;
use crate::rules::model::fact::{Audience, SecretKeepers};
use crate::rules::model::state::{Campaign, CampaignTrack};
use crate::store::{Belongings, FoundEntries, ListedCampaign, LogFilter, Tx};
use crate::table::Stored;
use crate::table::open::record::Record;
use crate::table::output::post::{Attachment, Post};
use crate::table::output::transcript;
use crate::text::Name;

const MOST_ENTRIES_OF_A_TABLE: u32 = 20_000;

#[derive(Serialize)]
struct ExportedUser {
    format: &'static str,
    version: u32,
    user: String,
    whole: bool,
    bytes_stored_today: i64,
    servers: Vec<ExportedServer>,
}

#[derive(Serialize)]
struct ExportedServer {
    id: String,
    characters: Vec<Box<RawValue>>,
    encounters: Vec<Box<RawValue>>,
    /// JPEGs in Base64, by the number that a sheet's `avatar` has.
    portraits: BTreeMap<u64, String>,
    campaigns: Vec<serde_json::Value>,
    away: Option<serde_json::Value>,
    channels: Vec<ExportedChannel>,
}

#[derive(Serialize)]
struct ExportedChannel {
    id: String,
    gm: bool,
    last_played: Option<Name>,
    log: Vec<Box<RawValue>>,
}

/// The file, or a refusal if not even the user's sheets and encounters would fit in one.
pub fn export_post(
    tx: &mut Tx,
    user: UserId,
    belongings: &Belongings,
    now: Timestamp,
) -> Stored<Post> {
    let too_large = Post::refusal(&markdown(ReplyText::ExportTooLarge), None);
    let mut exporter = Exporter { tx, user, now, room: Attachment::MOST_BYTES / 2, is_whole: true };

    let mut servers = Vec::new();
    let mut bytes_kept = 0;
    for &server in &belongings.servers {
        bytes_kept += exporter.tx.bytes_of(server, user)?;
        if bytes_kept > Attachment::MOST_BYTES {
            return Ok(too_large);
        }
        servers.push(exporter.server(server, belongings)?);
    }

    let bytes = serde_json::to_vec(&ExportedUser {
        format: "crossroads-user",
        version: 2,
        user: user.0.to_string(),
        whole: exporter.is_whole,
        bytes_stored_today: exporter.tx.stored_today(user, now)?,
        servers,
    })?;
    if bytes.len() > Attachment::MOST_BYTES {
        return Ok(too_large);
    }

    let note =
        if exporter.is_whole { ReplyText::ExportIsWhole } else { ReplyText::ExportIsPartial };
    let attachment = Some(Attachment::File { name: "your-data.json".to_owned(), bytes });
    Ok(Post { attachment, ..Post::plain(markdown(note)) })
}

/// Reads one user's data, and keeps count of the room that is left for it.
struct Exporter<'a, 'tx> {
    tx: &'a mut Tx<'tx>,
    user: UserId,
    now: Timestamp,
    /// In bytes, for portraits and log entries. All else always goes in.
    room: usize,
    /// Nothing has been left out so far.
    is_whole: bool,
}

impl Exporter<'_, '_> {
    fn server(&mut self, server: ServerId, belongings: &Belongings) -> Stored<ExportedServer> {
        let mut exported = ExportedServer {
            id: server.0.to_string(),
            characters: self.characters(server)?,
            encounters: self.encounters(server)?,
            campaigns: self.campaigns(server)?,
            away: self.absence(server)?,
            portraits: self.portraits(server)?,
            channels: Vec::new(),
        };
        for &(tables_server, channel) in &belongings.tables {
            if tables_server == server
                && let Some(channel) = self.channel(server, channel)?
            {
                exported.channels.push(channel);
            }
        }
        Ok(exported)
    }

    fn characters(&mut self, server: ServerId) -> Stored<Vec<Box<RawValue>>> {
        let mut characters = Vec::new();
        for sheet in self.tx.sheets_of(server, self.user)? {
            let orders: Option<Orders> = self.tx.orders(sheet.id.saved().unwrap_or_default())?;
            characters.push(to_raw_value(&json!({ "sheet": sheet, "orders": orders }))?);
        }
        Ok(characters)
    }

    fn encounters(&mut self, server: ServerId) -> Stored<Vec<Box<RawValue>>> {
        let mut encounters = Vec::new();
        for name in self.tx.encounter_names(server, self.user)? {
            encounters.push(to_raw_value(&self.tx.encounter(server, self.user, &name)?)?);
        }
        Ok(encounters)
    }

    fn campaigns(&mut self, server: ServerId) -> Stored<Vec<serde_json::Value>> {
        let mut campaigns = Vec::new();
        for ListedCampaign { campaign, is_over } in self.tx.campaigns_on(server)? {
            if !campaign.has(self.user) {
                continue;
            }
            let party: Vec<CharacterId> = campaign.played_by(self.user).collect();
            let tracks = self.tracks(&campaign, &party)?;
            campaigns.push(json!({
                "name": campaign.name,
                "over": is_over,
                "gm": campaign.gms.contains(&self.user),
                "party": party,
                "tracks": tracks,
            }));
        }
        Ok(campaigns)
    }

    /// A GM has all that they may see, and a player the open ones of their own characters.
    fn tracks(
        &mut self,
        campaign: &Campaign,
        played: &[CharacterId],
    ) -> Stored<Vec<CampaignTrack>> {
        let is_gm = campaign.gms.contains(&self.user);
        let audience = if is_gm {
            Audience::GmLookingBack { user: self.user, tenure: campaign.tenure }
        } else {
            Audience::Table
        };

        let mut tracks = Vec::new();
        for track in self.tx.tracks(campaign.id)? {
            let is_theirs = is_gm || track.holder.is_some_and(|holder| played.contains(&holder));
            if is_theirs && track.is_known_to(audience) {
                // The keepers are other people's ids.
                tracks.push(CampaignTrack { keepers: SecretKeepers::default(), ..track });
            }
        }
        Ok(tracks)
    }

    fn absence(&mut self, server: ServerId) -> Stored<Option<serde_json::Value>> {
        let absences = self.tx.absences(server, self.now)?;
        let Some(away) = absences.iter().find(|away| away.user == self.user) else {
            return Ok(None);
        };
        let cover = away.cover.map(|cover| cover.0.to_string());
        Ok(Some(json!({ "until": away.until, "cover": cover })))
    }

    fn portraits(&mut self, server: ServerId) -> Stored<BTreeMap<u64, String>> {
        let mut portraits = BTreeMap::new();
        for (id, jpeg) in self.tx.portraits_of(server, self.user)? {
            let encoded = BASE64_STANDARD.encode(jpeg);
            if encoded.len() > self.room {
                self.is_whole = false;
                break;
            }
            self.room -= encoded.len();
            portraits.insert(id, encoded);
        }
        Ok(portraits)
    }

    /// `None` for a channel that the user has never seen. A GM may have spoken as their character
    /// there.
    fn channel(&mut self, server: ServerId, channel: ChannelId) -> Stored<Option<ExportedChannel>> {
        let user = self.user;
        let audience = Audience::Player(user);
        let is_in_sight = self.tx.has_been_at(server, user, channel)?;

        let filter = LogFilter { user: Some(user), ..LogFilter::default() };
        let most = if self.room == 0 { 0 } else { MOST_ENTRIES_OF_A_TABLE };
        let FoundEntries { entries: mut newest_first, is_all } =
            self.tx.entries(channel, &filter, most)?;
        newest_first.retain(|logged| {
            (is_in_sight || logged.stamp.user == user) && audience.knows_of(&logged.entry)
        });
        if newest_first.is_empty() && !is_in_sight {
            return Ok(None);
        }

        let mut log = Vec::new();
        for logged in &newest_first {
            let entry = to_raw_value(&transcript::entry_as_json(server, logged, audience))?;
            self.room = self.room.saturating_sub(entry.get().len());
            if self.room == 0 {
                break;
            }
            log.push(entry);
        }
        self.is_whole &= is_all && log.len() == newest_first.len();
        log.reverse();

        let record = self.tx.table::<Record>(channel).ok().flatten();
        Ok(Some(ExportedChannel {
            id: channel.0.to_string(),
            gm: record.is_some_and(|record| record.gms.contains(&user)),
            last_played: self.tx.last_played(channel, user)?.map(|sheet| sheet.name),
            log,
        }))
    }
}
