//! Which entries of a log are wanted, and the SQL that finds them.

use serde::{Deserialize, Serialize};
use sqlx::{QueryBuilder, Sqlite};

use super::bundles::{EntryColumns, LINE_SQL};
use super::json::encode;
use super::{LoggedEntry, Result};
use crate::ids::{CampaignId, ChannelId, Identity, LogNumber, PostNumber, Ticket, UserId};
use crate::text::Typed;

/// By default, every entry of one table's log, newest first.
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

impl LogFilter {
    /// Whether the oldest entries come first.
    pub(super) fn reads_forward(&self) -> bool {
        self.after.is_some()
    }

    /// An entry's place in the log that is being read, which may be a campaign's.
    pub(super) fn place_of(&self, columns: &EntryColumns) -> LogNumber {
        match columns.place {
            Some(place) if self.campaign.is_some() => place,
            _ => columns.number,
        }
    }

    /// The tests that can be made before an entry's JSON is read.
    pub(super) fn admits_columns(&self, columns: &EntryColumns) -> bool {
        let place = self.place_of(columns);
        let is_in_a_wanted_post = match self.posts {
            Some((first, last)) => columns.post.is_some_and(|post| (first..=last).contains(&post)),
            None => true,
        };
        self.before.is_none_or(|before| place < before)
            && self.after.is_none_or(|after| place > after)
            && self.conflict.is_none_or(|conflict| columns.conflict == Some(conflict))
            && self.round.is_none_or(|round| columns.round == Some(round))
            && is_in_a_wanted_post
    }

    /// The other tests. `name_bearers` are all who have ever had the name in `character`.
    pub(super) fn admits_entry(&self, logged: &LoggedEntry, name_bearers: &[Identity]) -> bool {
        let LoggedEntry { entry, stamp, .. } = logged;
        let is_about = |wanted: &Typed| {
            entry.character.as_ref().is_some_and(|name| name.as_str() == wanted.as_str())
                || entry.who.is_some_and(|who| name_bearers.contains(&who))
        };
        self.character.as_ref().is_none_or(is_about)
            && self.user.is_none_or(|user| stamp.user == user || entry.owner == Some(user))
    }

    /// Adds a query for the rows of `log` and the bundles that may hold the wanted entries. They
    /// come in the order of reading, each by its `edge`: the place in it that the reading meets
    /// first.
    pub(super) fn push_query(
        &self,
        sql: &mut QueryBuilder<Sqlite>,
        channel: ChannelId,
    ) -> Result<()> {
        let place = self.place_column();
        let index = self.index_of_bundles();
        let (near_end, order) =
            if self.reads_forward() { ("first", "ASC") } else { ("last", "DESC") };

        sql.push(format!(
            "SELECT {place} AS edge, channel, false AS is_packed, {LINE_SQL} AS text FROM log WHERE "
        ));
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

    /// Adds the condition that picks a table's log, or a campaign's.
    pub(super) fn push_scope(
        &self,
        sql: &mut QueryBuilder<Sqlite>,
        channel: ChannelId,
    ) -> Result<()> {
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

    /// The column that orders the log: a table's entries have numbers, and a campaign's have
    /// places.
    fn place_column(&self) -> &'static str {
        if self.campaign.is_some() { "place" } else { "number" }
    }

    /// The index is named, since the planner would otherwise go back through the whole log, to
    /// save sorting a few rows.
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
}

/// The values that a column of `log` may have. A bundle has a `first_` and a `last_` of that
/// column.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Tx;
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
