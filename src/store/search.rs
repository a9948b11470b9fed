//! Reading a log, whose entries are in `log` or in `bundles`.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::{QueryBuilder, Sqlite};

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

/// The values that a column of `log` may have. A bundle has a `first_` and a `last_` of that column.
struct ColumnBounds {
    column: &'static str,
    least: i64,
    most: i64,
}

impl ColumnBounds {
    fn new(column: &'static str, least: u64, most: u64) -> Self {
        let signed = |bound| i64::try_from(bound).unwrap_or(i64::MAX);
        Self { column, least: signed(least), most: signed(most) }
    }
}

impl LogFilter {
    /// Adds the condition that picks a table's log, or a campaign's.
    fn push_scope(&self, sql: &mut QueryBuilder<Sqlite>, channel: ChannelId) -> Result<()> {
        match &self.campaign {
            None => {
                sql.push("channel = ").push_bind(channel);
            }
            Some((campaign, channels)) => {
                sql.push("campaign = ").push_bind(campaign);
                // The `+` keeps the planner from choosing an index on the channel.
                sql.push(" AND +channel IN (SELECT value FROM json_each(");
                sql.push_bind(encode(channels)?).push("))");
            }
        }
        Ok(())
    }

    /// The column that orders the log: a table's entries have numbers, and a campaign's have places.
    fn place_column(&self) -> &'static str {
        if self.campaign.is_some() { "place" } else { "number" }
    }

    /// The planner would otherwise go back through the whole log, to save sorting a few rows.
    fn index_of_bundles(&self) -> &'static str {
        match (&self.campaign, self.posts, self.after) {
            (None, Some(_), _) => "bundles_by_post",
            (None, None, Some(_)) => "bundles_forward",
            (None, None, None) => "bundles_backward",
            (Some(_), _, Some(_)) => "bundles_forward_in_campaign",
            (Some(_), _, None) => "bundles_backward_in_campaign",
        }
    }

    fn bounds(&self) -> Vec<ColumnBounds> {
        let first_place = self.after.map_or(0, |after| after.0.saturating_add(1));
        let last_place = self.before.map_or(u64::MAX, |before| before.0.saturating_sub(1));
        let mut bounds = vec![ColumnBounds::new(self.place_column(), first_place, last_place)];
        if let Some(conflict) = self.conflict {
            bounds.push(ColumnBounds::new("conflict", conflict.0, conflict.0));
        }
        if let Some((first, last)) = self.posts {
            bounds.push(ColumnBounds::new("post", first.0, last.0));
        }
        bounds
    }

    /// Adds a query for the rows and the bundles that may hold its entries, by how near each begins.
    fn push_query(&self, sql: &mut QueryBuilder<Sqlite>, channel: ChannelId) -> Result<()> {
        let place = self.place_column();
        let index = self.index_of_bundles();
        let (near_end, order) =
            if self.after.is_some() { ("first", "ASC") } else { ("last", "DESC") };

        sql.push(format!("SELECT {place} AS edge, channel, false, {LINE} FROM log WHERE "));
        self.push_scope(sql, channel)?;
        for ColumnBounds { column, least, most } in self.bounds() {
            sql.push(format!(" AND {column} >= ")).push_bind(least);
            sql.push(format!(" AND {column} <= ")).push_bind(most);
        }

        sql.push(format!(
            " UNION ALL SELECT {near_end}_{place}, channel, true, packed
             FROM bundles INDEXED BY {index} WHERE "
        ));
        self.push_scope(sql, channel)?;
        for ColumnBounds { column, least, most } in self.bounds() {
            sql.push(format!(" AND last_{column} >= ")).push_bind(least);
            sql.push(format!(" AND first_{column} <= ")).push_bind(most);
        }

        sql.push(format!(" ORDER BY edge {order}"));
        Ok(())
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
        let mut sql = QueryBuilder::default();
        filter.push_query(&mut sql, channel)?;
        // The stream is left early, which must be done in a part.
        let mut tx = self.part()?;
        // `cut` is the distance of the nearest entry that there was no room for.
        let (mut found, mut bytes, mut cut) = (BTreeMap::new(), 0, i64::MAX);
        for part in tx.stream(sql.build())? {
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
        tx.commit()?;
        Ok((found.into_values().map(|it| it.0).collect(), cut == i64::MAX))
    }

    /// Each name that an entry is about, with whoever bore it.
    pub fn characters_in_log(
        &mut self,
        channel: ChannelId,
        filter: &LogFilter,
    ) -> Result<Vec<(String, Option<Identity>)>> {
        let mut sql =
            QueryBuilder::new("SELECT json_extract(entry, '$.character', '$.who') FROM log WHERE ");
        filter.push_scope(&mut sql, channel)?;
        sql.push(
            " AND json_valid(entry)
             UNION SELECT CAST(value AS TEXT) FROM bundles, json_each(characters) WHERE ",
        );
        filter.push_scope(&mut sql, channel)?;
        let pairs: Vec<Option<Bytes>> = self.column(sql.build())?;
        Ok(pairs.iter().flatten().filter_map(|it| serde_json::from_slice(&it.0).ok()).collect())
    }
}

/// One entry that cannot be read, in the place of a bundle that cannot.
fn lost(place: i64) -> Vec<u8> {
    format!("[{place},null,null,0,0,0,0,null,null,{place}]\t").into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::migrations::migrated_in_memory;

    /// The steps of SQLite's plan, one to a line.
    fn plan(filter: &LogFilter) -> String {
        let mut connection = migrated_in_memory();
        let mut sql = QueryBuilder::new("EXPLAIN QUERY PLAN ");
        filter.push_query(&mut sql, ChannelId(1)).unwrap();
        let steps: Vec<(i64, i64, i64, String)> =
            Tx::to_read(&mut connection).unwrap().rows(sql.build()).unwrap();
        steps.into_iter().map(|(_id, _parent, _cost, detail)| detail + "\n").collect()
    }

    #[test]
    fn a_log_is_read_in_the_order_of_its_indexes_so_that_a_search_can_stop_early() {
        for campaign in [None, Some((CampaignId(1), vec![ChannelId(1)]))] {
            for after in [None, Some(LogNumber(5))] {
                let filter = LogFilter { campaign: campaign.clone(), after, ..Default::default() };
                let plan = plan(&filter);
                assert!(plan.contains("SEARCH log") && plan.contains("SEARCH bundles"), "{plan}");
                assert!(!plan.contains("TEMP B-TREE"), "{plan}");
            }
        }
    }

    #[test]
    fn the_bundles_of_a_post_are_found_by_its_number() {
        let posts = Some((PostNumber(3), PostNumber(4)));
        let plan = plan(&LogFilter { posts, ..Default::default() });
        assert!(plan.contains("bundles_by_post (channel=? AND last_post>?)"), "{plan}");
    }
}
