//! Which value of a setting is in force. A server, a channel or campaign, and a thread can each
//! hold one, and the nearest wins.
//!
//! A thread keeps what it inherited from its channel when its GM took it or opened its conflict,
//! until one of its own GMs or Manage Server changes that. So the channel's GM cannot change the
//! rules of another's game.

use std::collections::BTreeMap;

use crate::ids::{ChannelId, UserId};
use crate::report::messages::Markdown;
use crate::report::messages::news::News;
use crate::rules::game::Games;
use crate::rules::model::fact::{Remark, Value};
use crate::rules::model::spec::{AnySetting, Settings};
use crate::rules::model::state::Campaign;
use crate::store::{Authority, StoredSetting};
use crate::table::input::caller::Caller;
use crate::table::open::record::Record;

/// What a value is set for, widest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum SettingScope {
    Server,
    Channel,
    Campaign,
    Thread,
}

impl SettingScope {
    pub fn narrowest_for(caller: &Caller) -> Self {
        if caller.parent.is_some() { Self::Thread } else { Self::Channel }
    }

    /// What a value that is held at `place` is to this table. `None` if it does not apply here.
    fn of_place(
        place: Option<ChannelId>,
        caller: &Caller,
        campaign: Option<&Campaign>,
    ) -> Option<Self> {
        let Some(place) = place else { return Some(Self::Server) };
        // A campaign's home stands in for the channel.
        match campaign {
            Some(campaign) if place == campaign.home => Some(Self::Campaign),
            None if place == caller.root() => Some(Self::Channel),
            _ if place == caller.channel && place != caller.root() => Some(Self::Thread),
            _ => None,
        }
    }
}

/// Every value that has been set for one table, widest first.
pub struct SettingLayers(Vec<LayeredValue>);

struct LayeredValue {
    scope: SettingScope,
    name: String,
    value: String,
    author: Authority,
}

impl SettingLayers {
    /// `record` has what the table has inherited. With none, it takes its channel's values as they
    /// are.
    pub fn of(
        caller: &Caller,
        rows: Vec<StoredSetting>,
        record: Option<&Record>,
        campaign: Option<&Campaign>,
    ) -> Self {
        let mut values = Vec::new();
        for StoredSetting { place, name, mut value, author } in rows {
            let Some(scope) = SettingScope::of_place(place, caller, campaign) else { continue };

            // In a campaign, nothing is kept from before.
            let is_inherited = place != Some(caller.channel) && campaign.is_none();
            if is_inherited
                && let Some(record) = record
                && !record.gms.is_empty()
                && !speaks_for(&author, &record.gms)
            {
                value = record.inherited.get(&name).cloned();
            }
            if let Some(value) = value {
                values.push(LayeredValue { scope, name, value, author });
            }
        }
        values.sort_by_key(|value| value.scope);
        Self(values)
    }

    pub fn in_force(&self) -> Settings {
        Settings(nearest_by_name(&self.0))
    }

    /// What a thread has from its channel.
    pub fn inherited(&self, caller: &Caller) -> BTreeMap<String, String> {
        if caller.parent.is_none() {
            return BTreeMap::new();
        }
        nearest_by_name(self.0.iter().filter(|value| value.scope == SettingScope::Channel))
    }

    fn nearest(&self, setting: &dyn AnySetting) -> Option<&LayeredValue> {
        self.0.iter().rfind(|value| value.name == setting.name())
    }

    /// `None` for a setting that has its default.
    pub fn scope_in_force(&self, setting: &dyn AnySetting) -> Option<SettingScope> {
        self.nearest(setting).map(|value| value.scope)
    }

    fn shown_value(&self, setting: &dyn AnySetting) -> Value {
        Markdown(setting.value(&self.in_force())).into()
    }

    /// `**off**, set for this server`
    pub fn describe(&self, setting: &dyn AnySetting) -> Remark {
        let scope = self.scope_in_force(setting).map(|scope| scope.to_string());
        News::InForce { value: self.shown_value(setting), scope }.into()
    }

    /// A list of the house rules that someone other than these GMs has left here.
    pub fn left_by_others<'a>(
        &self,
        gms: &[UserId],
        settings: impl Iterator<Item = &'a dyn AnySetting>,
    ) -> Value {
        let mut house_rules = Vec::new();
        for setting in settings {
            let is_anothers =
                self.nearest(setting).is_some_and(|value| !speaks_for(&value.author, gms));
            if is_anothers && setting.name() != Games::SETTING {
                house_rules.push(News::HouseRule {
                    name: setting.name(),
                    value: self.shown_value(setting),
                });
            }
        }
        house_rules.into()
    }
}

/// The values come widest first, so a nearer one replaces a wider.
fn nearest_by_name<'a>(
    values: impl IntoIterator<Item = &'a LayeredValue>,
) -> BTreeMap<String, String> {
    values.into_iter().map(|layered| (layered.name.clone(), layered.value.clone())).collect()
}

/// Whether what this author sets binds a table with these GMs.
fn speaks_for(author: &Authority, gms: &[UserId]) -> bool {
    match author {
        Authority::ManageServer => true,
        Authority::Gm(user) => gms.contains(user),
    }
}
