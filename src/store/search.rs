//! Reading a log, whose entries are in `log` or in `bundles`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use serde::{Deserialize, Serialize};

use super::bundles::{Heading, LINE, lines};
use super::packing::unpack;
use super::{Bytes, Result, Stamp, Tx, decode, encode};
use crate::ids::{
    CampaignId, ChannelId, Identity, LogNumber, MessageId, PostNumber, Ticket, UserId,
};
use crate::rules::model::{Entry, Notice, Validity};
use crate::text::Typed;

const MOST_BYTES: usize = 12_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogFilter {
    /// Only entries older than this.
    pub before: Option<LogNumber>,
    pub conflict: Option<Ticket>,
    pub round: Option<u32>,
    /// A whole name.
    pub character: Option<Typed>,
    /// Only what this user sent, or their characters did.
    #[serde(skip)]
    pub user: Option<UserId>,
    /// Only what the posts from the first of these to the second tell.
    #[serde(skip)]
    pub posts: Option<(PostNumber, PostNumber)>,
    /// A campaign's log at these tables, in place of one table's. `before` and `after`
    /// are then places in it.
    #[serde(skip)]
    pub campaign: Option<(CampaignId, Vec<ChannelId>)>,
    /// The oldest entries after this, in place of the newest.
    #[serde(skip)]
    pub after: Option<LogNumber>,
}

pub struct Logged {
    pub number: LogNumber,
    /// In the log that was read, which may be a campaign's.
    pub place: LogNumber,
    pub stamp: Stamp,
    pub validity: Validity,
    pub entry: Entry,
    /// The message that told it, once that has been posted.
    pub message: Option<MessageId>,
    pub post: Option<PostNumber>,
}

impl LogFilter {
    /// The condition that picks a table's log, or a campaign's, and the values of its `?1` and `?2`.
    fn scope(&self, channel: ChannelId) -> Result<(&'static str, Vec<Value>)> {
        Ok(match &self.campaign {
            None => ("channel = ?1", vec![channel.0.cast_signed().into()]),
            Some((id, tables)) => (
                "campaign = ?1 AND +channel IN (SELECT value FROM json_each(?2))",
                vec![id.0.cast_signed().into(), encode(tables)?.into()],
            ),
        })
    }

    /// The rows and the bundles that may hold its entries, by how near each begins.
    fn parts(&self, channel: ChannelId) -> Result<(String, Vec<Value>)> {
        let key = if self.campaign.is_some() { "place" } else { "number" };
        let (near, way) = if self.after.is_some() { ("first", "ASC") } else { ("last", "DESC") };
        // The planner would otherwise go back through the whole log, to save sorting a few rows.
        let index = match (&self.campaign, self.posts, self.after) {
            (None, Some(_), _) => "bundles_by_post",
            (None, _, Some(_)) => "bundles_forward",
            (None, _, None) => "bundles_backward",
            (_, _, Some(_)) => "bundles_forward_in_campaign",
            (_, _, None) => "bundles_backward_in_campaign",
        };
        let (scope, mut values) = self.scope(channel)?;
        let mut rows =
            format!("SELECT {key} AS edge, channel, false, {LINE} FROM log WHERE {scope}");
        let mut bundles = format!(
            "SELECT {near}_{key}, channel, true, packed FROM bundles INDEXED BY {index} WHERE {scope}"
        );
        let places = (
            self.after.map_or(0, |it| it.0.saturating_add(1)),
            self.before.map_or(u64::MAX, |it| it.0.saturating_sub(1)),
        );
        let bounds = [
            (key, Some(places)),
            ("conflict", self.conflict.map(|it| (it.0, it.0))),
            ("post", self.posts.map(|(first, last)| (first.0, last.0))),
        ];
        for (column, ends) in bounds.into_iter().filter_map(|(it, ends)| Some((it, ends?))) {
            values.extend(
                <[u64; 2]>::from(ends).map(|it| Value::from(it.try_into().unwrap_or(i64::MAX))),
            );
            let (least, most) = (values.len() - 1, values.len());
            rows += &format!(" AND {column} BETWEEN ?{least} AND ?{most}");
            bundles += &format!(" AND last_{column} >= ?{least} AND first_{column} <= ?{most}");
        }
        Ok((format!("{rows} UNION ALL {bundles} ORDER BY edge {way}"), values))
    }

    fn place_of(&self, it: &Heading) -> LogNumber {
        LogNumber(it.place.filter(|_| self.campaign.is_some()).unwrap_or(it.number))
    }

    fn admits(&self, it: &Heading) -> bool {
        self.before.is_none_or(|before| self.place_of(it) < before)
            && self.after.is_none_or(|after| self.place_of(it) > after)
            && self.conflict.is_none_or(|wanted| it.conflict == Some(wanted.0))
            && self.round.is_none_or(|wanted| it.round == Some(wanted))
            && self.posts.is_none_or(|(first, last)| {
                it.post.is_some_and(|it| (first.0..=last.0).contains(&it))
            })
    }

    /// `bearers` are all who have had the name that it asks for.
    fn wants(&self, Logged { entry, stamp, .. }: &Logged, bearers: &[Identity]) -> bool {
        let is_theirs = |name: &Typed| {
            entry.character.as_ref().is_some_and(|it| it.as_str() == name.as_str())
                || entry.who.is_some_and(|it| bearers.contains(&it))
        };
        self.character.as_ref().is_none_or(is_theirs)
            && self.user.is_none_or(|user| stamp.user == user || entry.owner == Some(user))
    }

    fn read(&self, channel: ChannelId, it: &Heading, json: &[u8]) -> Logged {
        Logged {
            number: LogNumber(it.number),
            place: self.place_of(it),
            stamp: Stamp {
                channel,
                campaign: it.campaign.map(CampaignId),
                during: it.conflict.map(Ticket).zip(it.round),
                user: UserId(it.user.cast_unsigned()),
                at: Timestamp::from_second(it.at).unwrap_or_default(),
            },
            validity: match it.undone {
                0 => Validity::Stands,
                1 => Validity::Undone,
                _ => Validity::Corrected,
            },
            post: it.post.map(PostNumber),
            entry: decode((it.format, json)).unwrap_or_else(|_| Entry::new(Notice::Damaged)),
            message: None,
        }
    }
}

impl Tx<'_> {
    /// With where and when it was made.
    pub fn entry(&mut self, channel: ChannelId, number: LogNumber) -> Result<Option<Logged>> {
        let filter = LogFilter {
            before: Some(LogNumber(number.0.saturating_add(1))),
            ..LogFilter::default()
        };
        Ok(self.entries(channel, &filter, 1)?.0.pop().filter(|it| it.number == number))
    }

    /// Newest first unless the filter says, and whether those are all: it stops at `most`, or at more than a file holds.
    pub fn entries(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
        most: u32,
    ) -> Result<(Vec<Logged>, bool)> {
        let (mut found, is_all) = self.unlinked_entries(channel, filter, most)?;
        for it in &mut found {
            let Some(post) = it.post else { continue };
            it.message = self.delivery(it.stamp.channel, post)?.and_then(|sent| sent.message);
        }
        Ok((found, is_all))
    }

    /// The same, without their messages.
    pub fn unlinked_entries(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
        most: u32,
    ) -> Result<(Vec<Logged>, bool)> {
        let mut bearers = Vec::new();
        if let Some(name) = &filter.character {
            let all = self.characters_in_log(channel, filter)?.into_iter();
            bearers.extend(all.filter(|it| it.0 == name.as_str()).filter_map(|it| it.1));
        }
        let distance = |place: i64| if filter.after.is_some() { place } else { -place };
        let (sql, values) = filter.parts(channel)?;
        let mut parts = self.prepare(&sql)?;
        // `cut` is the distance of the nearest entry that there was no room for.
        let (mut found, mut bytes, mut cut) = (BTreeMap::new(), 0, i64::MAX);
        for part in parts.query_map(params_from_iter(values), |row| row.try_into())? {
            let (edge, channel, is_packed, Bytes(mut text)) = part?;
            if distance(edge) >= cut {
                break;
            }
            if is_packed {
                text = unpack(&text).unwrap_or_else(|_| lost(edge));
            }
            for (heading, json) in lines(&text).filter(|it| filter.admits(&it.0)) {
                let at = distance(filter.place_of(&heading).0.cast_signed());
                let it = (at < cut).then(|| filter.read(channel, &heading, json));
                if let Some(it) = it.filter(|it| filter.wants(it, &bearers)) {
                    found.insert(at, (it, json.len()));
                    bytes += json.len();
                }
            }
            while (found.len() > most as usize || bytes > MOST_BYTES)
                && let Some((at, (_, size))) = found.pop_last()
            {
                (cut, bytes) = (at, bytes - size);
            }
        }
        Ok((found.into_values().map(|it| it.0).collect(), cut == i64::MAX))
    }

    /// Each name that an entry is about, with whoever bore it.
    pub fn characters_in_log(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
    ) -> Result<Vec<(String, Option<Identity>)>> {
        let (scope, values) = filter.scope(channel)?;
        let sql = format!("SELECT json_extract(entry, '$.character', '$.who') FROM log WHERE {scope} AND json_valid(entry)
             UNION SELECT CAST(value AS TEXT) FROM bundles, json_each(characters) WHERE {scope}");
        let pairs: Vec<Option<Bytes>> = self.column(&sql, params_from_iter(values))?;
        Ok(pairs.iter().flatten().filter_map(|it| serde_json::from_slice(&it.0).ok()).collect())
    }
}

/// One entry that cannot be read, in the place of a bundle that cannot.
fn lost(place: i64) -> Vec<u8> {
    format!("[{place},null,null,0,0,0,0,null,null,{place}]\t").into_bytes()
}
