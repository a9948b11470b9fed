//! `/settings`. A server, a channel and a thread can each hold a value, and the nearest wins.

use serde::de::IgnoredAny;
use std::fmt::{self, Display};

use super::deadline_settings::{AT_DEADLINE, DEADLINE, SKIP_WEEKENDS};
use super::denial::{Outcome, Stop};
use super::record::Record;
use super::sitting::{Reply, Sitting};
use super::{Caller, Post, SettingsRequest};
use crate::ids::{ChannelId, RoleId};
use crate::rules::settings::{self, AnySetting, Setting, Value};
use crate::rules::{Settings, System};
use crate::text::{Typed, fold, pick_word};

pub static GM_ROLE: Setting<GmRole> = Setting {
    name: "gm-role",
    about: "The role needed to become a GM. Only Manage Server can change it.",
    default: GmRole(None),
};

#[derive(Clone, Copy, Debug)]
pub struct GmRole(pub Option<RoleId>);

impl Display for GmRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(role) => role.fmt(f),
            None => f.write_str("none"),
        }
    }
}

impl Value for GmRole {
    fn read(typed: &Typed) -> Option<Self> {
        match fold(typed.as_str()).as_str() {
            "none" | "off" | "anyone" | "everyone" | "@everyone" => Some(Self(None)),
            text => text
                .trim_start_matches("<@&")
                .trim_end_matches('>')
                .parse()
                .ok()
                .map(|id| Self(Some(RoleId(id)))),
        }
    }

    fn expected() -> String {
        "a role, chosen with the option `role`, or `none`".to_owned()
    }
}

pub fn all(of: Option<System>) -> impl Iterator<Item = &'static dyn AnySetting> {
    let own: [&dyn AnySetting; 4] = [&DEADLINE, &AT_DEADLINE, &SKIP_WEEKENDS, &GM_ROLE];
    settings::all(of).chain(own)
}

pub fn find(name: &Typed) -> Outcome<&'static dyn AnySetting> {
    Ok(pick_word("setting", name, all(None), |setting| setting.name())?)
}

/// Widest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    Server,
    Channel,
    Thread,
}

/// Every value that bears on one table, widest first.
pub struct Layers(Vec<(Scope, String, String)>);

impl Layers {
    pub fn of(caller: &Caller, rows: Vec<(Option<ChannelId>, String, String)>) -> Self {
        let scope = |place| match place {
            None => Scope::Server,
            Some(channel) if channel == caller.channel => here(caller),
            Some(_) => Scope::Channel,
        };
        let mut layers: Vec<_> =
            rows.into_iter().map(|(place, name, value)| (scope(place), name, value)).collect();
        layers.sort();
        Self(layers)
    }

    pub fn in_force(&self) -> Settings {
        Settings(self.0.iter().map(|(_, name, value)| (name.clone(), value.clone())).collect())
    }

    /// `**off**, set for this server`
    fn describe(&self, setting: &dyn AnySetting) -> String {
        let nearest = self.0.iter().rfind(|(_, name, _)| name == setting.name());
        let origin = nearest.map(|(scope, ..)| format!(", set for this {scope}"));
        format!("**{}**{}", setting.value(&self.in_force()), origin.unwrap_or_default())
    }
}

fn here(caller: &Caller) -> Scope {
    if caller.parent.is_some() { Scope::Thread } else { Scope::Channel }
}

impl Sitting<'_> {
    pub async fn settings_command(&mut self, request: SettingsRequest) -> Outcome<Reply> {
        match request {
            SettingsRequest::Show => {
                let line = |s: &dyn AnySetting| {
                    format!("`{}`: {}\n{}", s.name(), self.layers.describe(s), s.about())
                };
                let (title, lines) = (
                    Some("Settings here".to_owned()),
                    all(Some(self.system())).map(line).collect(),
                );
                Ok(Reply::Private(Post { title, lines, ..Post::default() }))
            }
            SettingsRequest::Set { name, value, scope } => {
                self.set(find(&name)?, Some(value), scope).await
            }
            SettingsRequest::Reset { name, scope } => self.set(find(&name)?, None, scope).await,
        }
    }

    async fn set(
        &mut self,
        setting: &'static dyn AnySetting,
        typed: Option<Typed>,
        scope: Option<Scope>,
    ) -> Outcome<Reply> {
        let (caller, name) = (self.caller, setting.name());
        let scope = scope.unwrap_or(here(caller));
        let place = match (scope, caller.parent) {
            (Scope::Server, _) => None,
            (Scope::Channel, Some(parent)) => Some(parent),
            (Scope::Thread, None) => return Err(Stop::NotAThread),
            (Scope::Channel | Scope::Thread, _) => Some(caller.channel),
        };
        self.may_change(name, place).await?;
        let check = |typed| {
            setting.check(&typed).map_err(|expected| Stop::BadValue { name, typed, expected })
        };
        let value = typed.map(check).transpose()?;
        self.tx.set(caller.server, place, name, value.as_deref()).await?;

        let loaded = self.tx.load::<IgnoredAny>(caller.place(), None, self.now.wall).await?;
        self.layers = Layers::of(caller, loaded.settings);
        self.settings = self.layers.in_force();
        let now = self.layers.describe(setting);
        let is_shadowed =
            self.layers.0.iter().any(|(nearer, other, _)| other == name && *nearer > scope);
        Ok(self.say(match value {
            Some(value) if is_shadowed => {
                format!("`{name}` is now **{value}** for this {scope}. Here it stays {now}.")
            }
            Some(value) => format!("`{name}` is now **{value}** for this {scope}."),
            None => format!("`{name}` is no longer set for this {scope}. Here it is {now}."),
        }))
    }

    async fn may_change(&mut self, name: &str, place: Option<ChannelId>) -> Outcome<()> {
        if self.caller.manages_server {
            return Ok(());
        }
        let channel = place.filter(|_| name != GM_ROLE.name).ok_or(Stop::NeedsManageServer)?;
        let record: Record = self.tx.table(channel).await?.unwrap_or_default();
        if record.gms.contains(&self.caller.user) { Ok(()) } else { Err(Stop::NotTheirSettings) }
    }
}
