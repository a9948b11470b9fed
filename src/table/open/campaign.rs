//! A table's part in its campaign. The record holds a copy of the campaign's GMs and bars, which is
//! taken as a command begins and written back as it ends.

use super::undo::forget_steps;
use crate::rules::play::calls::hand_over;
use crate::table::prelude::*;

/// The campaign, unless another GM's conflict or scene was on here when it came. That plays out first.
pub fn applying(campaign: Option<Campaign>, record: &Record) -> Option<Campaign> {
    let is_theirs =
        |it: &Campaign| !record.gms.is_empty() && record.gms.iter().all(|gm| it.gms.contains(gm));
    campaign.filter(|it| {
        record.campaign == Some(it.id) || record.state.chapter().is_none() || is_theirs(it)
    })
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
    Ok(())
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
    table.campaign.as_ref().ok_or(Denial::NoCampaign)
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
