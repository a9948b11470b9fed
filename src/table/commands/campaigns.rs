//! `/campaign`: making one, linking its channels, ending it, and showing where it stands.

use super::gms::{require_gm_or_manager, require_gm_role, who_the_gms_are};
use super::party::{join_button, join_the_party, leave_the_party, party_sheets, request_buttons};
use super::settings::{inherit_settings_afresh, store_setting};
use super::tracks::track_lines;
use crate::ids::ChannelId;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::report::{Panel, markdown};
use crate::rules::game::Games;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Tenure, Value};
use crate::rules::model::state::Campaign;
use crate::store::{ListedCampaign, TableAddress, Tx};
use crate::table::error::Result;
use crate::table::input::caller::Caller;
use crate::table::open::campaign::{
    campaign_here, enter, finish_entering_the_campaign, would_interrupt,
};
use crate::table::open::record::Record;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::text::{Name, Typed, pick, same_name};

#[derive(Clone, Debug)]
pub enum CampaignRequest {
    Create { name: Typed, system: Option<Typed> },
    Join { character: Option<Typed> },
    Leave { character: Option<Typed> },
    Show,
    Link { name: Typed, remove: bool },
    End,
}

pub fn campaign_command(table: &mut OpenTable<'_>, request: CampaignRequest) -> Result<Reply> {
    match request {
        CampaignRequest::Create { name, system } => create(table, Name::new(&name)?, system),
        CampaignRequest::Join { character } => join_the_party(table, character),
        CampaignRequest::Leave { character } => leave_the_party(table, character),
        CampaignRequest::Show => show(table),
        CampaignRequest::Link { name, remove: false } => link(table, &name),
        CampaignRequest::Link { name, remove: true } => unlink(table, &name),
        CampaignRequest::End => end(table),
    }
}

/// The campaigns that the caller is a GM of, and that are not over.
pub fn own_campaigns(table: &mut OpenTable<'_>) -> Result<Vec<Campaign>> {
    let mut campaigns = Vec::new();
    for ListedCampaign { campaign, is_over } in table.tx.campaigns_on(table.caller.server)? {
        if !is_over && campaign.gms.contains(&table.caller.user) {
            campaigns.push(campaign);
        }
    }
    Ok(campaigns)
}

/// The name of one that the caller has ended here opens that campaign again.
fn create(table: &mut OpenTable<'_>, name: Name, system: Option<Typed>) -> Result<Reply> {
    require_a_free_channel(table)?;
    let has_the_name = |campaign: &Campaign| same_name(campaign.name.as_str(), name.as_str());
    if own_campaigns(table)?.iter().any(has_the_name) {
        return Err(Denial::CampaignNameTaken(name).into());
    }

    let home = table.caller.root();
    let ended = table.tx.campaigns_in(home)?.into_iter().find(|campaign| {
        campaign.home == home && campaign.gms.contains(&table.caller.user) && has_the_name(campaign)
    });
    let game = table.game(system.as_ref())?;
    let is_reopened = ended.is_some();
    let campaign = match ended {
        Some(campaign) => reopen(table, campaign)?,
        None => add_campaign(table, name.clone())?,
    };

    store_setting(table, Some(home), Games::SETTING, Some(game.0.as_str().to_owned()))?;
    link_and_enter(table, campaign)?;
    table.asks = Some((vec![join_button()], Vec::new()));
    let gms = who_the_gms_are(table).into();
    Ok(table.say(News::CampaignOpens { name, game, gms, again: is_reopened }))
}

fn reopen(table: &mut OpenTable<'_>, mut campaign: Campaign) -> Result<Campaign> {
    campaign.open.clear();
    // Its other channels may have gone to other campaigns meanwhile.
    for channel in table.tx.channels_of(campaign.id)? {
        table.tx.unlink_channel(channel, campaign.id)?;
    }
    table.tx.reopen_campaign(campaign.id)?;
    Ok(campaign)
}

/// A campaign that the table's GM makes keeps the table's GMs and bars.
fn add_campaign(table: &mut OpenTable<'_>, name: Name) -> Result<Campaign> {
    let mut campaign = Campaign { name, home: table.caller.root(), ..Campaign::default() };
    if table.is_gm() {
        campaign.gms = table.record.gms.clone();
        campaign.tenure = table.record.tenure;
        campaign.barred = table.record.barred.clone();
    } else {
        campaign.gms = vec![table.caller.user];
        campaign.tenure = Tenure(table.record.counters.issue_ticket());
    }
    campaign.id = table.tx.add_campaign(table.caller.server, &campaign)?;
    Ok(campaign)
}

fn link(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    if let Some(around) = table.campaign_around.take() {
        let campaign = pick("campaign of this channel", typed, [around], name_of)?;
        return link_the_thread(table, campaign);
    }

    require_a_free_channel(table)?;
    let campaign = pick("campaign of yours", typed, own_campaigns(table)?, name_of)?;
    if table.tx.channels_of(campaign.id)?.len() >= Campaign::MOST_CHANNELS {
        return Err(Denial::TooManyLinks(Campaign::MOST_CHANNELS).into());
    }

    let name = campaign.name.clone();
    link_and_enter(table, campaign)?;
    Ok(table.say(News::Linked { name, is: true }))
}

fn name_of(campaign: &Campaign) -> &str {
    campaign.name.as_str()
}

/// A thread's GM agrees to its being part of the campaign around it.
fn link_the_thread(table: &mut OpenTable<'_>, campaign: Campaign) -> Result<Reply> {
    require_gm_or_manager(table)?;
    if would_interrupt(&campaign, &table.record) {
        return Err(Denial::EndBeforeLinking(campaign.name).into());
    }

    let name = campaign.name.clone();
    link_and_enter(table, campaign)?;
    Ok(table.say(News::ThreadLinked { name, gms: who_the_gms_are(table).into() }))
}

/// Nobody takes in a channel that is another campaign's, or another GM's.
fn require_a_free_channel(table: &mut OpenTable<'_>) -> Result {
    require_gm_role(table)?;
    let Caller { server, user, manages_server, .. } = *table.caller;
    let root_address = TableAddress { server, parent: None, channel: table.caller.root() };
    let root = table.tx.load::<Record>(root_address, None, table.now.wall)?;
    if let Some(link) = root.link {
        return Err(Denial::CampaignOn(link.campaign.name).into());
    }

    for record in root.record.iter().chain([&table.record]) {
        if record.gms.contains(&user) {
            continue;
        }
        if let Some((_ticket, being_played)) = record.state.chapter() {
            return Err(Denial::AnothersChannel(being_played.clone()).into());
        }
        if !record.gms.is_empty() && !manages_server {
            return Err(Denial::AnothersQuietChannel(record.gms.clone()).into());
        }
    }
    Ok(())
}

/// Links the channel, and has the rest of this command go on as one of the campaign's.
fn link_and_enter(table: &mut OpenTable<'_>, campaign: Campaign) -> Result {
    table.tx.link_channel(table.caller.root(), campaign.id, table.caller.author())?;
    if table.record.state.chapter().is_some() {
        table.record.campaign = Some(campaign.id);
    }
    table.campaign = Some(campaign);
    enter(table);
    finish_entering_the_campaign(table)?;
    inherit_settings_afresh(table)
}

fn unlink(table: &mut OpenTable<'_>, typed: &Typed) -> Result<Reply> {
    let mut campaign = pick("campaign here", typed, [campaign_to_manage(table)?], name_of)?;
    let root = table.caller.root();
    if campaign.home == root {
        return Err(Denial::NotLinked(campaign.name).into());
    }

    table.tx.unlink_channel(root, campaign.id)?;
    campaign.open.retain(|(channel, _name)| root_of(&mut table.tx, *channel) != root);
    table.tx.save_campaign(&campaign)?;
    table.campaign = None;
    Ok(table.say(News::Linked { name: campaign.name, is: false }))
}

/// The channel that a thread belongs to, or else the channel itself.
fn root_of(tx: &mut Tx<'_>, channel: ChannelId) -> ChannelId {
    match tx.table::<Record>(channel) {
        Ok(Some(Record { parent: Some(parent), .. })) => parent,
        _ => channel,
    }
}

fn end(table: &mut OpenTable<'_>) -> Result<Reply> {
    let Campaign { id, name, open, .. } = campaign_to_manage(table)?;
    table.tx.end_campaign(id)?;
    Ok(table.say(News::CampaignEnds { name, has_open: !open.is_empty() }))
}

/// The campaign here, for one of its GMs or Manage Server.
fn campaign_to_manage(table: &OpenTable) -> Result<Campaign> {
    let campaign = campaign_here(table)?.clone();
    require_gm_or_manager(table)?;
    Ok(campaign)
}

fn show(table: &mut OpenTable<'_>) -> Result<Reply> {
    let campaign = campaign_here(table)?.clone();
    let sheets = party_sheets(table)?;
    let mut party: Vec<String> = sheets.iter().map(|sheet| member_line(table, sheet)).collect();
    if party.is_empty() {
        party.push(markdown(ReplyText::EmptyParty));
    }
    let being_played = being_played_lines(table, &campaign)?;
    let panels = vec![
        Panel::wide(markdown(ReplyText::PartyHeading), party),
        Panel::wide(markdown(ReplyText::TracksTitle), track_lines(table, None)?),
        Panel::wide(markdown(ReplyText::BeingPlayedHeading), being_played),
    ];

    let overview = ReplyText::CampaignOverview {
        channels: table.tx.channels_of(campaign.id)?,
        game: table.game(None)?,
        gms: who_the_gms_are(table).into(),
    };
    let buttons = request_buttons(table)?;
    let post = Post::titled(campaign.name.to_string(), vec![markdown(overview)]);
    Ok(Reply::Private(Post { panels, buttons, ..post }))
}

/// A party member's name, their player, and the harm and effects that they carry.
fn member_line(table: &OpenTable, sheet: &Sheet) -> String {
    let mut condition: Vec<Value> = Vec::new();
    let mut unhealed = sheet.harm.clone();
    // The sheet's game may have been removed from the server.
    if let Ok(game) = table.games.get(&sheet.system) {
        let shown = game.show_sheet(sheet, None);
        unhealed = shown.unhealed;
        if !table.table_games().hides(sheet) {
            condition.extend(shown.changed_tracks.into_iter().map(Value::from));
        }
    }
    for (track, &amount) in &unhealed {
        condition.push(News::Unhealed { track: track.clone(), amount: amount.into() }.into());
    }
    condition.extend(sheet.effects.iter().cloned().map(Value::from));
    markdown(ReplyText::PartyMember { name: sheet.name.clone(), player: sheet.owner, condition })
}

/// Only what is being played at tables that the caller may read.
fn being_played_lines(table: &mut OpenTable<'_>, campaign: &Campaign) -> Result<Vec<String>> {
    let in_sight = if campaign.has(table.caller.user) {
        table.tx.tables_in_sight(table.caller.visit())?
    } else {
        vec![table.caller.channel]
    };

    let mut lines = Vec::new();
    for (channel, name) in campaign.open.clone() {
        if in_sight.contains(&channel) {
            lines.push(markdown(ReplyText::BeingPlayedIn { name, channel }));
        }
    }
    Ok(lines)
}
