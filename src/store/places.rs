//! Where each member has used the bot, which is all that it knows of what Discord lets them see.
//!
//! Each table has a **gate**: whoever can see the gate can see the table. A channel or a private
//! thread is its own gate, and a public thread's is its channel. A member may read a table's words
//! from elsewhere only if they have used the bot behind its gate.

use std::collections::BTreeSet;

use sqlx::query;

use super::json::encode;
use super::{Result, Tx};
use crate::ids::{ChannelId, ServerId, UserId};
use crate::rules::model::state::Campaign;

/// A member's use of the bot at a table.
#[derive(Clone, Copy)]
pub struct Visit {
    pub server: ServerId,
    pub user: UserId,
    pub channel: ChannelId,
    /// The channel itself, or the one that this thread belongs to.
    pub root: ChannelId,
    /// The thread if it is private, and else the root.
    pub gate: ChannelId,
}

impl Tx<'_> {
    pub fn note_visit(&mut self, visit: Visit) -> Result<()> {
        let Visit { server, user, channel, root, gate } = visit;
        let note_the_gate = "INSERT INTO places (channel, server, root, gate) VALUES (?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET gate = excluded.gate WHERE gate != excluded.gate";
        self.run(query(note_the_gate).bind(channel).bind(server).bind(root).bind(gate))?;

        // Whoever can see a private thread can see its channel too.
        let note_the_visitor =
            "INSERT OR IGNORE INTO visits (server, user, gate) VALUES (?1, ?2, ?3), (?1, ?2, ?4)";
        self.run(query(note_the_visitor).bind(server).bind(user).bind(gate).bind(root))
    }

    /// The tables that the visitor is known to be able to see, by this visit or an earlier one.
    pub fn tables_in_sight(&mut self, visit: Visit) -> Result<Vec<ChannelId>> {
        let Visit { server, user, channel, root, .. } = visit;
        let sql = "SELECT ? UNION SELECT channel FROM places WHERE gate IN (
                 SELECT gate FROM visits WHERE server = ? AND user = ?
                 UNION SELECT ?
             )";
        self.column(query(sql).bind(channel).bind(server).bind(user).bind(root))
    }

    /// The tables that are not private threads, and are either in the campaign's home or where
    /// someone besides its GMs has been.
    pub fn tables_in_the_open(
        &mut self,
        server: ServerId,
        campaign: &Campaign,
    ) -> Result<BTreeSet<ChannelId>> {
        let sql = "SELECT channel FROM places WHERE gate = root AND gate IN (
                 SELECT gate FROM visits
                 WHERE server = ? AND user NOT IN (SELECT value FROM json_each(?))
                 UNION SELECT ?
             )";
        let gms = encode(&campaign.gms)?;
        let channels = self.column(query(sql).bind(server).bind(gms).bind(campaign.home))?;
        Ok(channels.into_iter().collect())
    }

    /// Whether a member has used the bot behind a table's gate.
    pub fn has_been_at(
        &mut self,
        server: ServerId,
        user: UserId,
        channel: ChannelId,
    ) -> Result<bool> {
        let sql = "SELECT EXISTS (
                 SELECT 1 FROM places JOIN visits USING (server, gate)
                 WHERE server = ? AND user = ? AND channel = ?
             )";
        self.one_value(query(sql).bind(server).bind(user).bind(channel))
    }
}
