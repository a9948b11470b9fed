//! A table's part in its campaign. The record holds a copy of the campaign's GMs and bars, which is
//! taken as a command begins and written back as it ends.

use super::gifts::follow_the_gifts;
use super::steps::forget_steps;
use crate::rules::play::calls::hand_over;
use crate::store::{Author, Link};
use crate::table::prelude::*;

/// Whether a table is part of its channel's campaign. One that has a GM joins only if that GM, or
/// Manage Server, linked the channel, or if they link the table itself later.
pub fn takes_in(link: &Link, record: &Record) -> bool {
    if record.campaign == Some(link.campaign.id) {
        return true;
    }
    let is_agreed = match link.author {
        Author::ManageServer => true,
        Author::Gm(user) => record.gms.is_empty() || record.gms.contains(&user),
    };
    is_agreed && !would_interrupt(&link.campaign, record)
}

/// Whether someone who is no GM of the campaign has a conflict or a scene on at the table.
pub fn would_interrupt(campaign: &Campaign, record: &Record) -> bool {
    let is_the_campaigns =
        !record.gms.is_empty() && record.gms.iter().all(|gm| campaign.gms.contains(gm));
    record.state.chapter().is_some() && !is_the_campaigns
}

pub fn enter(table: &mut OpenTable) {
    let record = &mut table.record;
    let Some(campaign) = &mut table.campaign else { return record.campaign = None };
    let is_new = record.campaign.replace(campaign.id) != Some(campaign.id);
    if is_new && (record.gms.is_empty() || record.gms.iter().any(|gm| !campaign.gms.contains(gm))) {
        let house = House { games: &table.games, settings: &table.settings };
        hand_over(&mut record.state, campaign.gms.first().copied().unwrap_or_default(), house);
        record.start_afresh();
        record.has_anothers_steps = true;
    }
    record.gms = campaign.gms.clone();
    record.tenure = campaign.tenure;
    record.barred = campaign.barred.clone();
    record.is_behind |= record.state.follow_the_party(campaign);
}

/// The part of entering that writes, which a command that only looks must leave for later.
pub fn finish_entering(table: &mut OpenTable<'_>) -> Result {
    if std::mem::take(&mut table.record.has_anothers_steps) {
        forget_steps(table)?;
    }
    follow_the_gifts(table)
}

/// Stores what the command has changed, and says whether other tables must look at that.
pub fn leave(table: &mut OpenTable<'_>) -> Result<bool> {
    let (record, channel) = (&mut table.record, table.caller.channel);
    let Some(campaign) = &mut table.campaign else { return Ok(false) };
    record.state.follow_the_party(campaign);
    campaign.gms = record.gms.clone();
    campaign.tenure = record.tenure;
    campaign.barred = record.barred.clone();
    let here = record.state.chapter().map(|(_, name)| (channel, name.clone()));
    if campaign.open.iter().find(|it| it.0 == channel) != here.as_ref() {
        campaign.open.retain(|it| it.0 != channel);
        campaign.open.extend(here);
    }
    let before = table.stored_campaign.as_ref();
    if before != Some(campaign) {
        table.tx.save_campaign(campaign)?;
    }
    let moves_debts = before.is_none_or(|it| {
        (&it.gms, &it.party, &it.barred) != (&campaign.gms, &campaign.party, &campaign.barred)
    });
    for &(other, _) in &campaign.open {
        if moves_debts && other != channel {
            table.tx.set_alarm(other, table.now.play)?;
        }
    }
    Ok(moves_debts)
}

/// Has the campaign's other tables look again at what they owe, once this command ends.
pub fn wake_the_campaign(table: &mut OpenTable) {
    table.stored_campaign = None;
}

pub fn campaign_here<'a>(table: &'a OpenTable) -> Result<&'a Campaign> {
    table.campaign.as_ref().ok_or(Denial::NoCampaign.into())
}

/// For one of the campaign's own people, its log at every table that they are known to see. Anyone
/// else reads only this table's.
pub fn whole_log(tx: &mut Tx, campaign: Option<&Campaign>, reader: &Caller) -> Stored<LogFilter> {
    let mut filter = LogFilter::default();
    if let Some(campaign) = campaign
        && campaign.has(reader.user)
    {
        filter.campaign = Some((campaign.id, tx.tables_in_sight(reader.visit())?));
    }
    Ok(filter)
}
