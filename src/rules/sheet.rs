use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use url::Url;

use super::stats::Stats;
use super::{Audience, Refusal, System, Term};
use crate::ids::{CharacterId, UserId};
use crate::text::{Minus, Name, Typed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    /// `None` for an NPC made on the spot, who lasts for one conflict.
    pub id: Option<CharacterId>,
    pub owner: UserId,
    pub name: Name,
    pub system: System,
    pub npc: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub avatar: Option<Avatar>,
    pub stats: Stats,
}

impl Sheet {
    pub fn new(owner: UserId, name: Name, system: System, npc: bool) -> Self {
        Self { id: None, owner, name, system, npc, avatar: None, stats: Stats::default() }
    }

    /// Changes the statistics that `typed` names, and leaves the rest.
    pub fn set_stats(&mut self, typed: Option<&Typed>) -> Result<(), Refusal> {
        if let Some(typed) = typed {
            self.stats.0.extend(Stats::parse(typed, self.system.stats())?.0);
        }
        Ok(())
    }

    pub fn stat(&self, name: &Term) -> i32 {
        self.stated(name).unwrap_or(0)
    }

    fn stated(&self, name: &Term) -> Option<i32> {
        let default = || self.system.stats().iter().find(|spec| spec.name == *name)?.default;
        self.stats.get(name).or_else(default)
    }

    /// What the table may know of the differences between this sheet and `new`.
    pub fn changes(&self, new: &Self) -> String {
        let mut changes = Vec::new();
        if self.name != new.name {
            changes.push(format!("now called {}", new.name));
        }
        if self.avatar != new.avatar {
            changes.push("another avatar".to_owned());
        }
        if !Audience::Table.sees(self) && self.stats != new.stats {
            changes.push("other statistics".to_owned());
        } else {
            for (name, &now) in new.stats.0.iter().filter(|(k, v)| self.stats.get(k) != Some(**v)) {
                let was = self.stated(name).map(|was| format!("{} → ", Minus(was.into())));
                changes.push(format!("{name} {}{}", was.unwrap_or_default(), Minus(now.into())));
            }
        }
        changes.join(", ")
    }
}

/// A change to a saved sheet. It touches only what differs, so other edits to the sheet survive it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub from: Sheet,
    pub to: Sheet,
}

impl Edit {
    pub fn apply(&self, sheet: &mut Sheet) {
        let Self { from, to } = self;
        patch(&mut sheet.name, &from.name, &to.name);
        patch(&mut sheet.avatar, &from.avatar, &to.avatar);
        patch_each(&mut sheet.stats.0, &from.stats.0, &to.stats.0);
    }
}

fn patch<T: Clone + PartialEq>(field: &mut T, from: &T, to: &T) {
    if from != to {
        *field = to.clone();
    }
}

fn patch_each<T: Clone + PartialEq>(
    map: &mut BTreeMap<Term, T>,
    from: &BTreeMap<Term, T>,
    to: &BTreeMap<Term, T>,
) {
    map.retain(|key, _| to.contains_key(key) || !from.contains_key(key));
    let changed = to.iter().filter(|(key, value)| from.get(key) != Some(value));
    map.extend(changed.map(|(key, value)| (key.clone(), value.clone())));
}

/// The address of a picture. Discord fetches it; the bot never does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Avatar(Url);

impl Avatar {
    pub const MOST: usize = 500;

    /// `none` takes the picture away.
    pub fn parse(typed: &Typed) -> Result<Option<Self>, Refusal> {
        if typed.as_str().eq_ignore_ascii_case("none") {
            return Ok(None);
        }
        // Discord refuses a whole message over a malformed address, so be as strict as it is.
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        let is_public = |domain: &str| domain.contains('.') && domain.split('.').all(is_label);
        Url::parse(typed.as_str().trim_matches(['<', '>']))
            .ok()
            .filter(|url| matches!(url.scheme(), "https" | "http"))
            .filter(|url| url.domain().is_some_and(is_public) && url.as_str().len() <= Self::MOST)
            .map(|url| Some(Self(url)))
            .ok_or(Refusal::Avatar)
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}
