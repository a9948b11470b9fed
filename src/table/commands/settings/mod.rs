//! `/settings`: showing them, and who may change one where.

mod catalogue;
mod layers;

use serde::de::IgnoredAny;

pub use self::catalogue::{GM_ROLE, GmRole, all_settings, find_setting};
pub use self::layers::{SettingLayers, SettingScope};
use crate::ids::ChannelId;
use crate::report::messages::Markdown;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::report::messages::reply::ReplyText;
use crate::report::{about_setting, markdown};
use crate::rules::model::spec::AnySetting;
use crate::store::StoredSetting;
use crate::table::error::Result;
use crate::table::input::request::SettingsRequest;
use crate::table::open::campaign::{campaign_here, wake_the_campaign};
use crate::table::open::record::Record;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::text::Typed;

pub fn settings_command(table: &mut OpenTable<'_>, request: SettingsRequest) -> Result<Reply> {
    match request {
        SettingsRequest::Show => show(table),
        SettingsRequest::Set { name, value, scope } => change(table, &name, Some(value), scope),
        SettingsRequest::Reset { name, scope } => change(table, &name, None, scope),
    }
}

fn show(table: &OpenTable) -> Result<Reply> {
    let mut lines = Vec::new();
    for setting in all_settings(&table.games, Some(table.rules()?.spec)) {
        lines.push(markdown(ReplyText::SettingListed {
            name: Markdown(setting.name().to_owned()),
            value: table.layers.describe(setting),
            about: Markdown(about_setting(setting.name()).to_owned()),
        }));
    }
    Ok(Reply::Private(Post::titled(markdown(ReplyText::SettingsTitle), lines)))
}

/// With no value, it takes away whatever is set for that scope.
fn change(
    table: &mut OpenTable<'_>,
    typed_name: &Typed,
    typed_value: Option<Typed>,
    scope: Option<SettingScope>,
) -> Result<Reply> {
    let games = table.games.clone();
    let setting = find_setting(table, &games, typed_name)?;
    let name = setting.name();
    let scope = scope_meant(table, scope);
    let place = place_of(table, scope)?;
    require_right_to_change(table, name, place)?;

    let value = match typed_value {
        None => None,
        Some(typed) => match setting.check(&typed) {
            Ok(value) => Some(value),
            Err(expected) => return Err(Denial::BadValue { name, typed, expected }.into()),
        },
    };
    store_setting(table, place, name, value.clone())?;
    reload_settings(table)?;

    let news = news_of_a_change(table, setting, value, scope)?;
    Ok(table.say(news))
}

/// In a campaign, the campaign stands in for the channel.
fn scope_meant(table: &OpenTable, asked: Option<SettingScope>) -> SettingScope {
    match asked {
        None | Some(SettingScope::Channel) if table.campaign.is_some() => SettingScope::Campaign,
        None => SettingScope::narrowest_for(table.caller),
        Some(scope) => scope,
    }
}

/// The channel that holds a scope's values. `None` is the server.
fn place_of(table: &OpenTable, scope: SettingScope) -> Result<Option<ChannelId>> {
    match scope {
        SettingScope::Server => Ok(None),
        SettingScope::Campaign => Ok(Some(campaign_here(table)?.home)),
        SettingScope::Channel => Ok(Some(table.caller.root())),
        SettingScope::Thread if table.caller.parent.is_none() => Err(Denial::NotAThread.into()),
        SettingScope::Thread => Ok(Some(table.caller.channel)),
    }
}

/// A GM may change what is set for their own table or campaign, except who may be a GM.
fn require_right_to_change(
    table: &mut OpenTable<'_>,
    name: &str,
    place: Option<ChannelId>,
) -> Result {
    if table.caller.manages_server {
        return Ok(());
    }
    let channel = match place {
        Some(channel) if name != GM_ROLE.name => channel,
        _ => return Err(Denial::NeedsManageServer.into()),
    };

    let gms = match &table.campaign {
        Some(campaign) => campaign.gms.clone(),
        None => table.tx.table::<Record>(channel)?.unwrap_or_default().gms,
    };
    if gms.contains(&table.caller.user) { Ok(()) } else { Err(Denial::NotTheirSettings.into()) }
}

/// It also says if a nearer value hides the new one, or if this table's game has no such setting.
fn news_of_a_change(
    table: &OpenTable,
    setting: &dyn AnySetting,
    value: Option<String>,
    scope: SettingScope,
) -> Result<News> {
    let name = setting.name();
    let in_force = table.layers.describe(setting);
    let spec = table.rules()?.spec;
    let Some(value) = value else {
        return Ok(News::Unset { name, scope: scope.to_string(), here: in_force });
    };

    let is_hidden = table.layers.scope_in_force(setting).is_some_and(|nearest| nearest > scope);
    let applies_here = all_settings(&table.games, Some(spec)).any(|other| other.name() == name);
    Ok(News::Set {
        name,
        value: Markdown(value).into(),
        scope: scope.to_string(),
        here: if is_hidden { Some(in_force) } else { None },
        idle_in: if applies_here { None } else { Some(spec.id.clone()) },
    })
}

/// A `place` of `None` is the server, and a `value` of `None` takes the setting away.
pub fn store_setting(
    table: &mut OpenTable<'_>,
    place: Option<ChannelId>,
    name: &str,
    value: Option<String>,
) -> Result {
    wake_the_campaign(table);
    let set = StoredSetting { place, name: name.to_owned(), value, author: table.caller.author() };
    Ok(table.tx.save_setting(table.caller.server, set)?)
}

/// Reads the settings again. A thread keeps what it has inherited.
fn reload_settings(table: &mut OpenTable<'_>) -> Result {
    load_settings(table, true)
}

/// Reads the settings again. A thread takes up its channel's values as they now are.
pub fn inherit_settings_afresh(table: &mut OpenTable<'_>) -> Result {
    load_settings(table, false)
}

fn load_settings(table: &mut OpenTable<'_>, keeps_what_it_inherited: bool) -> Result {
    let loaded = table.tx.load::<IgnoredAny>(table.caller.address(), None, table.now.wall)?;
    let record = if keeps_what_it_inherited { Some(&table.record) } else { None };
    table.layers =
        SettingLayers::of(table.caller, loaded.settings, record, table.campaign.as_ref());
    table.settings = table.layers.in_force();
    Ok(())
}
