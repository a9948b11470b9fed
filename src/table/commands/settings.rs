//! `/settings`. A server, a channel and a thread can each hold a value, and the nearest wins.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::IgnoredAny;

use crate::report::about_setting;
use crate::store::{Author, Set};
use crate::table::open::campaign::campaign_here;
use crate::table::prelude::*;
use crate::table::time::deadline_settings::{AT_DEADLINE, DEADLINE, SKIP_WEEKENDS};

pub const GM_ROLE: Setting<GmRole> = Setting { name: "gm-role", default: GmRole(None) };

#[derive(Clone, Copy, Debug, derive_more::Display)]
#[display("{}", _0.map_or("none".to_owned(), |role| role.to_string()))]
pub struct GmRole(pub Option<RoleId>);

impl SettingValue for GmRole {
    fn read(typed: &Typed) -> Option<Self> {
        match fold(typed.as_str()).as_str() {
            "none" | "off" | "anyone" | "everyone" | "@everyone" => Some(Self(None)),
            text => Some(Self(Some(RoleId(
                text.trim_start_matches("<@&").trim_end_matches('>').parse().ok()?,
            )))),
        }
    }

    fn expected() -> Remark {
        News::ARole.into()
    }
}

/// The shared settings, then those of one game or of them all, and then the table's own.
pub fn all_settings<'a>(
    games: &'a Games,
    of: Option<&'a Spec>,
) -> impl Iterator<Item = &'a dyn AnySetting> {
    const OWN: [&dyn AnySetting; 4] = [&DEADLINE, &AT_DEADLINE, &SKIP_WEEKENDS, &GM_ROLE];
    let shared: [&dyn AnySetting; 5] =
        [games, &DETAIL, &AUTO_END_TURN, &APPROVE_ACTIONS, &APPROVE_JOINS];
    let specs =
        games.all().map(|game| game.spec()).filter(move |it| of.is_none_or(|of| of.id == it.id));
    let (theirs, mut seen) = (specs.flat_map(|it| &it.settings).map(|it| &**it), BTreeSet::new());
    shared.into_iter().chain(theirs).chain(OWN).filter(move |it| seen.insert(it.name()))
}

/// Games can share a setting and differ in its default, so this table's comes first.
pub fn find_setting<'a>(
    table: &OpenTable,
    games: &'a Games,
    name: &Typed,
) -> Result<&'a dyn AnySetting> {
    let found = pick_word("setting", name, all_settings(games, None), |setting| setting.name())?;
    let spec = games.get(&table.game(None)?)?.spec();
    Ok(all_settings(games, Some(spec)).find(|it| it.name() == found.name()).unwrap_or(found))
}

/// Widest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    Server,
    Channel,
    Campaign,
    Thread,
}

/// Every value that has been set for one table, widest first.
pub struct Layers(Vec<(Scope, Set)>);

impl Layers {
    /// A thread keeps what it inherited from its channel when its GM took it or opened its
    /// conflict, until one of its own GMs or Manage Server changes that.
    pub fn of(
        caller: &Caller,
        rows: Vec<Set>,
        record: Option<&Record>,
        campaign: Option<&Campaign>,
    ) -> Self {
        // In a campaign its home stands in for the channel, and nothing is kept from before.
        let (root, record) = (caller.root(), record.filter(|_| campaign.is_none()));
        let home = campaign.map_or(root, |it| it.home);
        let applies = |set: &Set| {
            set.place.is_none_or(|it| it == home || (it == caller.channel && it != root))
        };
        let layer = |mut set: Set| {
            let scope = match set.place {
                None => Scope::Server,
                Some(channel) if channel == home && campaign.is_some() => Scope::Campaign,
                Some(channel) if channel == caller.channel => return (here(caller), set),
                Some(_) => Scope::Channel,
            };
            if let Some(record) =
                record.filter(|it| !it.gms.is_empty() && !answers_to(&it.gms, &set))
            {
                set.value = record.inherited.get(&set.name).cloned();
            }
            (scope, set)
        };
        let mut layers: Vec<_> = rows.into_iter().filter(applies).map(layer).collect();
        layers.retain(|(_, set)| set.value.is_some());
        layers.sort_by_key(|(scope, _)| *scope);
        Self(layers)
    }

    fn values(&self, wanted: impl Fn(Scope) -> bool) -> BTreeMap<String, String> {
        let layers = self.0.iter().filter(|(scope, _)| wanted(*scope));
        layers.filter_map(|(_, set)| Some((set.name.clone(), set.value.clone()?))).collect()
    }

    pub fn in_force(&self) -> Settings {
        Settings(self.values(|_| true))
    }

    /// What a thread has from its channel.
    pub fn inherited(&self, caller: &Caller) -> BTreeMap<String, String> {
        self.values(|scope| scope == Scope::Channel && caller.parent.is_some())
    }

    fn nearest(&self, setting: &dyn AnySetting) -> Option<&(Scope, Set)> {
        self.0.iter().rfind(|(_, set)| set.name == setting.name())
    }

    /// `**off**, set for this server`
    fn describe(&self, setting: &dyn AnySetting) -> Remark {
        let scope = self.nearest(setting).map(|(scope, _)| scope.to_string());
        News::InForce { value: Value::Finished(setting.value(&self.in_force())), scope }.into()
    }

    /// A line about the house rules that some other GM has left here, if there are any.
    pub fn left_by_others<'a>(
        &self,
        gms: &[UserId],
        settings: impl Iterator<Item = &'a dyn AnySetting>,
    ) -> Value {
        let theirs = settings.filter(|it| {
            it.name() != Games::SETTING
                && self.nearest(*it).is_some_and(|(_, set)| !answers_to(gms, set))
        });
        Value::all(theirs.map(|it| News::HouseRule {
            name: it.name(),
            value: Value::Finished(it.value(&self.in_force())),
        }))
    }
}

fn answers_to(gms: &[UserId], set: &Set) -> bool {
    match set.author {
        Author::ManageServer => true,
        Author::Gm(user) => gms.contains(&user),
    }
}

fn here(caller: &Caller) -> Scope {
    if caller.parent.is_some() { Scope::Thread } else { Scope::Channel }
}

pub fn settings_command(table: &mut OpenTable<'_>, it: SettingsRequest) -> Result<Reply> {
    match it {
        SettingsRequest::Show => {
            let line = |it: &dyn AnySetting| {
                let (name, value) = (it.name(), markdown(table.layers.describe(it)));
                format!("`{name}`: {value}\n{}", about_setting(name))
            };
            let lines = all_settings(&table.games, Some(table.rules()?.spec)).map(line).collect();
            Ok(Reply::Private(Post::titled("Settings here", lines)))
        }
        SettingsRequest::Set { name, value, scope } => {
            let games = table.games.clone();
            set_setting(table, find_setting(table, &games, &name)?, Some(value), scope)
        }
        SettingsRequest::Reset { name, scope } => {
            let games = table.games.clone();
            set_setting(table, find_setting(table, &games, &name)?, None, scope)
        }
    }
}

fn set_setting(
    table: &mut OpenTable<'_>,
    setting: &dyn AnySetting,
    typed: Option<Typed>,
    scope: Option<Scope>,
) -> Result<Reply> {
    let (caller, name) = (table.caller, setting.name());
    let scope = match (scope, &table.campaign) {
        (None | Some(Scope::Channel), Some(_)) => Scope::Campaign,
        (scope, _) => scope.unwrap_or(here(caller)),
    };
    let place = match (scope, caller.parent) {
        (Scope::Server, _) => None,
        (Scope::Campaign, _) => Some(campaign_here(table)?.home),
        (Scope::Channel, Some(parent)) => Some(parent),
        (Scope::Thread, None) => return Err(Denial::NotAThread.into()),
        (Scope::Channel | Scope::Thread, _) => Some(caller.channel),
    };
    may_change(table, name, place)?;
    let check = |typed| {
        setting.check(&typed).map_err(|expected| Denial::BadValue { name, typed, expected })
    };
    let value = typed.map(check).transpose()?;
    store_setting(table, place, name, value.clone())?;
    load_settings(table, true)?;
    let now = table.layers.describe(setting);
    let is_shadowed = table.layers.nearest(setting).is_some_and(|(nearest, _)| *nearest > scope);
    let (scope, spec) = (scope.to_string(), table.rules()?.spec);
    let is_idle =
        all_settings(&table.games, Some(spec)).all(|it| it.name() != name).then(|| spec.id.clone());
    Ok(table.say(match value {
        Some(it) => News::Set {
            name,
            value: Value::Finished(it),
            scope,
            here: is_shadowed.then_some(now),
            idle_in: is_idle,
        },
        None => News::Unset { name, scope, here: now },
    }))
}

pub fn store_setting(
    table: &mut OpenTable<'_>,
    place: Option<ChannelId>,
    name: &str,
    value: Option<String>,
) -> Result {
    let server = table.caller.server;
    let author = table.caller.author();
    crate::table::open::campaign::wake_the_campaign(table);
    Ok(table.tx.set(server, Set { place, name: name.to_owned(), value, author })?)
}

/// Unless it `keeps` what it inherited, a thread takes up its channel's values as they now are.
pub fn load_settings(table: &mut OpenTable<'_>, keeps: bool) -> Result {
    let loaded = table.tx.load::<IgnoredAny>(table.caller.address(), None, table.now.wall)?;
    table.layers = Layers::of(
        table.caller,
        loaded.settings,
        keeps.then_some(&table.record),
        table.campaign.as_ref(),
    );
    table.settings = table.layers.in_force();
    Ok(())
}

fn may_change(table: &mut OpenTable<'_>, name: &str, place: Option<ChannelId>) -> Result {
    if table.caller.manages_server {
        return Ok(());
    }
    let channel = place.filter(|_| name != GM_ROLE.name).ok_or(Denial::NeedsManageServer)?;
    let gms = match &table.campaign {
        Some(campaign) => campaign.gms.clone(),
        None => table.tx.table::<Record>(channel)?.unwrap_or_default().gms,
    };
    if gms.contains(&table.caller.user) { Ok(()) } else { Err(Denial::NotTheirSettings.into()) }
}
