//! Where each member has used the bot, which is all that it knows of what Discord lets them see.

use std::collections::BTreeSet;

use sqlx::query;

use super::{Result, Tx, encode};
use crate::ids::{ChannelId, ServerId, UserId};
use crate::rules::model::Campaign;

/// A member at a table.
#[derive(Clone, Copy)]
pub struct Visit {
    pub server: ServerId,
    pub user: UserId,
    pub channel: ChannelId,
    /// The channel itself, or the one that this thread belongs to.
    pub root: ChannelId,
    /// Whoever can see this can see the table: the thread if it is private, and else the root.
    pub gate: ChannelId,
}

impl Tx<'_> {
    pub fn note_visit(&mut self, visit: Visit) -> Result<()> {
        let sql = "INSERT INTO places (channel, server, root, gate) VALUES (?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET gate = excluded.gate WHERE gate != excluded.gate";
        self.run(
            query(sql).bind(visit.channel).bind(visit.server).bind(visit.root).bind(visit.gate),
        )?;
        let sql =
            "INSERT OR IGNORE INTO visits (server, user, gate) VALUES (?1, ?2, ?3), (?1, ?2, ?4)";
        self.run(query(sql).bind(visit.server).bind(visit.user).bind(visit.gate).bind(visit.root))
    }

    /// The tables that the visitor is known to be able to see, by this visit or an earlier one.
    pub fn tables_in_sight(&mut self, visit: Visit) -> Result<Vec<ChannelId>> {
        let sql = "SELECT ?3 UNION SELECT channel FROM places WHERE gate IN (
                SELECT gate FROM visits WHERE server = ?1 AND user = ?2 UNION SELECT ?4
            )";
        self.column(
            query(sql).bind(visit.server).bind(visit.user).bind(visit.channel).bind(visit.root),
        )
    }

    /// The tables that are no private threads, in the campaign's home or where anyone but its GMs
    /// has been.
    pub fn tables_in_the_open(
        &mut self,
        server: ServerId,
        campaign: &Campaign,
    ) -> Result<BTreeSet<ChannelId>> {
        let sql = "SELECT channel FROM places WHERE gate = root AND gate IN (
                SELECT gate FROM visits WHERE server = ? AND user NOT IN (SELECT value FROM json_each(?))
                UNION SELECT ?
            )";
        Ok(self
            .column(query(sql).bind(server).bind(encode(&campaign.gms)?).bind(campaign.home))?
            .into_iter()
            .collect())
    }

    pub fn has_been_at(
        &mut self,
        server: ServerId,
        user: UserId,
        table: ChannelId,
    ) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM places JOIN visits USING (server, gate)
             WHERE server = ? AND user = ? AND channel = ?)";
        self.one(query(sql).bind(server).bind(user).bind(table)).map(|(has,)| has)
    }
}
