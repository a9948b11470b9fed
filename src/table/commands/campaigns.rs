//! `/campaign`: making one, its channels, and where it stands.

use super::gms::{require_gm_role, who_the_gms_are};
use super::party::{join_the_party, leave_the_party, party_sheets, request_buttons};
use super::settings::{load_settings, store_setting};
use super::tracks::track_lines;
use crate::store::Address;
use crate::table::open::campaign::{campaign_here, enter, finish_entering, would_interrupt};
use crate::table::prelude::*;
use crate::text::listed;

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
        CampaignRequest::Link { name, remove: true } => {
            let Campaign { id, name, home, open, .. } =
                pick("campaign here", &name, [run_here(table)?], |it| it.name.as_str())?;
            if home == table.caller.root() {
                return Err(Denial::NotLinked(name).into());
            }
            table.tx.unlink_channel(table.caller.root(), id)?;
            for (channel, _) in open {
                let parent =
                    table.tx.table::<Record>(channel).ok().flatten().and_then(|it| it.parent);
                if parent.unwrap_or(channel) == table.caller.root() {
                    table.campaign.iter_mut().for_each(|it| it.open.retain(|it| it.0 != channel));
                }
            }
            if let Some(campaign) = table.campaign.take() {
                table.tx.save_campaign(&campaign)?;
            }
            Ok(table.say(News::Linked { name, is: false }))
        }
        CampaignRequest::End => {
            let Campaign { id, name, open, .. } = run_here(table)?;
            table.tx.close_campaign(id, true)?;
            Ok(table.say(News::CampaignEnds { name, has_open: !open.is_empty() }))
        }
    }
}

/// The campaign here, for one of its GMs or Manage Server.
fn run_here(table: &OpenTable) -> Result<Campaign> {
    let campaign = campaign_here(table)?.clone();
    if table.caller.manages_server { Ok(campaign) } else { table.require_gm().map(|()| campaign) }
}

/// The caller's that are not over.
pub fn own_campaigns(table: &mut OpenTable<'_>) -> Result<Vec<Campaign>> {
    let all = table.tx.campaigns_on(table.caller.server)?.into_iter();
    Ok(all
        .filter(|(it, is_over)| !is_over && it.gms.contains(&table.caller.user))
        .map(|it| it.0)
        .collect())
}

/// Nobody takes in a channel that is another campaign's, or another GM's.
fn require_a_free_channel(table: &mut OpenTable<'_>) -> Result {
    require_gm_role(table)?;
    let Caller { server, user, manages_server, .. } = *table.caller;
    let root = Address { server, parent: None, channel: table.caller.root() };
    let loaded = table.tx.load::<Record>(root, None, table.now.wall)?;
    if let Some(link) = loaded.link {
        return Err(Denial::CampaignOn(link.campaign.name).into());
    }
    for record in loaded.record.iter().chain([&table.record]) {
        if record.gms.contains(&user) {
            continue;
        }
        if let Some((_, name)) = record.state.chapter() {
            return Err(Denial::AnothersChannel(name.clone()).into());
        }
        if !record.gms.is_empty() && !manages_server {
            return Err(Denial::AnothersQuietChannel(record.gms.clone()).into());
        }
    }
    Ok(())
}

/// Has this command go on as one of the campaign's.
fn take_part(table: &mut OpenTable<'_>, campaign: Campaign) -> Result {
    table.tx.link_channel(table.caller.root(), campaign.id, table.caller.author())?;
    if table.record.state.chapter().is_some() {
        table.record.campaign = Some(campaign.id);
    }
    table.campaign = Some(campaign);
    enter(table);
    finish_entering(table)?;
    load_settings(table, false)
}

fn create(table: &mut OpenTable<'_>, name: Name, system: Option<Typed>) -> Result<Reply> {
    require_a_free_channel(table)?;
    let (user, home) = (table.caller.user, table.caller.root());
    if own_campaigns(table)?.iter().any(|it| same(it.name.as_str(), name.as_str())) {
        return Err(Denial::CampaignNameTaken(name).into());
    }
    let last = table.tx.campaigns_in(home)?.into_iter().find(|it| {
        it.home == home && it.gms.contains(&user) && same(it.name.as_str(), name.as_str())
    });
    let (game, is_again) = (table.game(system.as_ref())?, last.is_some());
    let campaign = match last {
        Some(mut campaign) => {
            campaign.open.clear();
            // Its other channels may have gone to other campaigns meanwhile.
            for channel in table.tx.channels_of(campaign.id)? {
                table.tx.unlink_channel(channel, campaign.id)?;
            }
            table.tx.close_campaign(campaign.id, false).map(|()| campaign)?
        }
        None => {
            let mut campaign = Campaign { name: name.clone(), home, ..Campaign::default() };
            if table.is_gm() {
                campaign.gms = table.record.gms.clone();
                campaign.tenure = table.record.tenure;
                campaign.barred = table.record.barred.clone();
            } else {
                campaign.gms = vec![user];
                campaign.tenure = Tenure(table.record.counters.ticket());
            }
            Campaign { id: table.tx.add_campaign(table.caller.server, &campaign)?, ..campaign }
        }
    };
    store_setting(table, Some(home), Games::SETTING, Some(game.0.as_str().to_owned()))?;
    take_part(table, campaign)?;
    table.asks = Some((vec![super::party::join_button()], Vec::new()));
    Ok(table.say(News::CampaignOpens {
        name,
        game,
        gms: who_the_gms_are(table).into(),
        again: is_again,
    }))
}

/// A thread's GM agrees to its being part of the campaign around it.
fn link_the_thread(table: &mut OpenTable<'_>, campaign: Campaign) -> Result<Reply> {
    if !table.caller.manages_server {
        table.require_gm()?;
    }
    if would_interrupt(&campaign, &table.record) {
        return Err(Denial::EndBeforeLinking(campaign.name).into());
    }
    let name = campaign.name.clone();
    take_part(table, campaign)?;
    Ok(table.say(News::ThreadLinked { name, gms: who_the_gms_are(table).into() }))
}

fn link(table: &mut OpenTable<'_>, name: &Typed) -> Result<Reply> {
    if let Some(around) = table.campaign_around.take() {
        let campaign = pick("campaign of this channel", name, [around], |it| it.name.as_str())?;
        return link_the_thread(table, campaign);
    }
    require_a_free_channel(table)?;
    let campaign = pick("campaign of yours", name, own_campaigns(table)?, |it| it.name.as_str())?;
    if table.tx.channels_of(campaign.id)?.len() >= Campaign::MOST_CHANNELS {
        return Err(Denial::TooManyLinks(Campaign::MOST_CHANNELS).into());
    }
    let name = campaign.name.clone();
    take_part(table, campaign)?;
    Ok(table.say(News::Linked { name, is: true }))
}

fn show(table: &mut OpenTable<'_>) -> Result<Reply> {
    let (campaign, sheets) = (campaign_here(table)?.clone(), party_sheets(table)?);
    let member = |it: &Sheet| {
        let harm = it.harm.iter().map(|(track, amount)| {
            News::Unhealed { track: track.clone(), amount: (*amount).into() }.into()
        });
        let state = Value::all(harm.chain(it.effects.iter().cloned().map(Value::from)));
        markdown(Phrase::Dotted(Value::all([
            Phrase::Bold((&it.name).into()).into(),
            it.owner.into(),
            Value::from(Phrase::Commas(state)),
        ])))
    };
    let mut party = Vec::from_iter(sheets.iter().map(member));
    party.extend(
        party
            .is_empty()
            .then(|| "Nobody yet. `/campaign join` brings your character in.".to_owned()),
    );
    let in_sight = match campaign.has(table.caller.user) {
        true => table.tx.tables_in_sight(table.caller.visit())?,
        false => vec![table.caller.channel],
    };
    let open = campaign
        .open
        .iter()
        .filter(|(channel, _)| in_sight.contains(channel))
        .map(|(channel, name)| format!("**{name}** in {channel}"));
    let mut panels =
        vec![Panel::wide("The party", party), Panel::wide("Being played", open.collect())];
    panels.insert(1, Panel::wide("Tracks", track_lines(table, None)?));
    let channels = listed(table.tx.channels_of(campaign.id)?);
    let lines =
        vec![format!("{}, in {channels}. {}", table.game(None)?, markdown(who_the_gms_are(table)))];
    let buttons = request_buttons(table)?;
    Ok(Reply::Private(Post { panels, buttons, ..Post::titled(campaign.name.to_string(), lines) }))
}
