//! A table's part in its campaign.
//!
//! A campaign is one row, which links tie to its channels. Each of their threads keeps a record of
//! its own. As a command begins, [`enter`] copies the campaign's GMs and bars into that record, and
//! as it ends, [`leave`] writes them back. So nothing else need ask whether there is a campaign.
//!
//! A log entry also has a place in its campaign's log, which recaps and exports read.

use super::OpenTable;
use super::gifts::follow_the_gifts;
use super::record::Record;
use super::steps::forget_steps;
use crate::ids::ChannelId;
use crate::report::messages::denial::Denial;
use crate::rules::game::TableGames;
use crate::rules::model::state::{Campaign, State};
use crate::rules::play::calls::hand_over;
use crate::store::{Authority, CampaignLink, LogFilter, Tx};
use crate::table::Stored;
use crate::table::error::Result;
use crate::table::input::caller::Caller;

/// Whether a table is part of its channel's campaign. One that has a GM joins only if that GM, or
/// Manage Server, linked the channel, or if they link the table itself later.
pub fn takes_in(link: &CampaignLink, record: &Record) -> bool {
    if record.campaign == Some(link.campaign.id) {
        return true;
    }
    let is_agreed = match link.author {
        Authority::ManageServer => true,
        Authority::Gm(user) => record.gms.is_empty() || record.gms.contains(&user),
    };
    is_agreed && !would_interrupt(&link.campaign, record)
}

/// Whether someone who is no GM of the campaign has a conflict or a scene on at the table.
pub fn would_interrupt(campaign: &Campaign, record: &Record) -> bool {
    record.state.chapter().is_some() && !is_run_by_the_gms_of(campaign, record)
}

fn is_run_by_the_gms_of(campaign: &Campaign, record: &Record) -> bool {
    !record.gms.is_empty() && record.gms.iter().all(|gm| campaign.gms.contains(gm))
}

/// Brings the record into line with its campaign. It writes nothing.
pub fn enter(table: &mut OpenTable) {
    let record = &mut table.record;
    let Some(campaign) = &mut table.campaign else {
        record.campaign = None;
        return;
    };

    let is_new = record.campaign != Some(campaign.id);
    record.campaign = Some(campaign.id);
    if is_new && !is_run_by_the_gms_of(campaign, record) {
        let table_games = TableGames { games: &table.games, settings: &table.settings };
        let first_gm = campaign.gms.first().copied().unwrap_or_default();
        hand_over(&mut record.state, first_gm, table_games);
        record.start_afresh();
        record.has_anothers_steps = true;
    }

    record.gms = campaign.gms.clone();
    record.tenure = campaign.tenure;
    record.barred = campaign.barred.clone();
    if record.state.sync_with_party(campaign) {
        record.is_behind = true;
    }
}

/// The part of entering that writes, which a command that only looks must leave for later.
pub fn finish_entering_the_campaign(table: &mut OpenTable<'_>) -> Result {
    if table.record.has_anothers_steps {
        table.record.has_anothers_steps = false;
        forget_steps(table)?;
    }
    follow_the_gifts(table)
}

/// Stores what the command has changed in the campaign. If that may change who owes what at the
/// campaign's other tables, it sets their alarms, and returns true.
pub fn leave(table: &mut OpenTable<'_>) -> Result<bool> {
    let channel = table.caller.channel;
    let record = &mut table.record;
    let Some(campaign) = &mut table.campaign else { return Ok(false) };

    record.state.sync_with_party(campaign);
    campaign.gms = record.gms.clone();
    campaign.tenure = record.tenure;
    campaign.barred = record.barred.clone();
    list_what_is_open(campaign, channel, &record.state);

    let stored = table.stored_campaign.as_ref();
    if stored != Some(campaign) {
        table.tx.save_campaign(campaign)?;
    }
    if stored.is_some_and(|stored| has_the_same_people(stored, campaign)) {
        return Ok(false);
    }

    for &(other, _) in &campaign.open {
        if other != channel {
            table.tx.set_alarm(other, table.now.play)?;
        }
    }
    Ok(true)
}

/// Keeps one table's line in the campaign's list of open conflicts and scenes up to date.
fn list_what_is_open(campaign: &mut Campaign, channel: ChannelId, state: &State) {
    let line = state.chapter().map(|(_, name)| (channel, name.clone()));
    let listed_line = campaign.open.iter().find(|(listed, _)| *listed == channel);
    if listed_line != line.as_ref() {
        campaign.open.retain(|(listed, _)| *listed != channel);
        campaign.open.extend(line);
    }
}

fn has_the_same_people(before: &Campaign, after: &Campaign) -> bool {
    before.gms == after.gms && before.party == after.party && before.barred == after.barred
}

/// Has the campaign's other tables look again at what they owe, once this command ends.
pub fn wake_the_campaign(table: &mut OpenTable) {
    // With nothing to compare it with, `leave` takes the campaign to have changed.
    table.stored_campaign = None;
}

pub fn campaign_here<'a>(table: &'a OpenTable) -> Result<&'a Campaign> {
    table.campaign.as_ref().ok_or(Denial::NoCampaign.into())
}

/// The filter for all that someone may read. One of the campaign's own people reads its log at
/// every table that they are known to see. Anyone else reads only this table's.
pub fn whole_log(tx: &mut Tx, campaign: Option<&Campaign>, reader: &Caller) -> Stored<LogFilter> {
    let mut filter = LogFilter::default();
    if let Some(campaign) = campaign
        && campaign.has(reader.user)
    {
        filter.campaign = Some((campaign.id, tx.tables_in_sight(reader.visit())?));
    }
    Ok(filter)
}
