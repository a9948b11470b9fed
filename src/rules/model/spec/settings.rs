//! Typed settings, and the ones that all games share.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::rules::model::*;
use crate::text::{Typed, fold, pick_word};

pub const AUTO_END_TURN: Setting<Switch> = Setting { name: "auto-end-turn", default: Switch::On };

pub const APPROVE_ACTIONS: Setting<Switch> =
    Setting { name: "approve-actions", default: Switch::Off };

pub const GM_ROLLS: Setting<Visibility> = Setting { name: "gm-rolls", default: Visibility::Open };

pub const DETAIL: Setting<Detail> = Setting { name: "detail", default: Detail::Brief };
pub const APPROVE_JOINS: Setting<Switch> = Setting { name: "approve-joins", default: Switch::Off };
/// For the games whose characters take turns one by one.
pub const TURNS: Setting<Turns> = Setting { name: "turns", default: Turns::Single };

/// The values in force at one table, by name, each as its [`SettingValue`] writes it.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Settings(pub BTreeMap<String, String>);

impl Settings {
    pub fn get<T: SettingValue>(&self, setting: &Setting<T>) -> T {
        let stored = self.0.get(setting.name).and_then(|text| T::read(&text.into()));
        stored.unwrap_or_else(|| setting.default.clone())
    }

    pub fn chosen<T: SettingValue>(&self, chosen: &Chosen<T>) -> T {
        match chosen {
            Chosen::Always(value) => value.clone(),
            Chosen::By(setting) => self.get(setting),
        }
    }

    pub fn is_brief(&self) -> bool {
        self.get(&DETAIL) == Detail::Brief
    }

    pub fn is_on(&self, setting: &Setting<Switch>) -> bool {
        self.get(setting) == Switch::On
    }
}

/// What a game either fixes, or leaves to a setting.
pub enum Chosen<T> {
    Always(T),
    By(Setting<T>),
}

pub struct Setting<T> {
    pub name: &'static str,

    pub default: T,
}

pub trait SettingValue: Clone + Display + Send + Sync {
    fn read(typed: &Typed) -> Option<Self>;

    fn choices() -> Vec<String> {
        Vec::new()
    }

    /// Completes "It takes …".
    fn expected() -> Remark {
        takes_one_of(Self::choices())
    }
}

/// A setting of any type, for listing and changing it.
pub trait AnySetting: Send + Sync {
    fn name(&self) -> &'static str;

    fn value(&self, settings: &Settings) -> String;
    fn choices(&self) -> Vec<String>;
    /// The value as it is stored, or what the setting takes instead.
    fn check(&self, typed: &Typed) -> Result<String, Remark>;
}

impl<T: SettingValue> AnySetting for Setting<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn value(&self, settings: &Settings) -> String {
        settings.get(self).to_string()
    }

    fn choices(&self) -> Vec<String> {
        Some(T::choices()).filter(|all| !all.is_empty()).unwrap_or(vec![self.default.to_string()])
    }

    fn check(&self, typed: &Typed) -> Result<String, Remark> {
        T::read(typed).map(|value| value.to_string()).ok_or_else(T::expected)
    }
}

vocabulary! {
    pub enum Switch { On = "on", Off = "off" }
}

vocabulary! { pub enum Detail { Brief = "brief", Full = "full" } }
vocabulary! { pub enum Turns { Single = "single", Blocks = "blocks" }
}

impl<V: Vocabulary + Display + Send + Sync> SettingValue for V {
    fn read(typed: &Typed) -> Option<Self> {
        let typed = match fold(typed.as_str()).as_str() {
            "true" | "yes" | "1" | "enabled" => "on".into(),
            "false" | "no" | "0" | "disabled" => "off".into(),
            other => Typed::from(other),
        };
        pick_word("value", &typed, V::VARIANTS.iter().copied(), |&word| word.into()).ok()
    }

    fn choices() -> Vec<String> {
        V::VARIANTS.iter().map(V::to_string).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display, Default)]
pub struct Between<const LOW: i32, const HIGH: i32>(pub i32);

impl<const LOW: i32, const HIGH: i32> SettingValue for Between<LOW, HIGH> {
    fn read(typed: &Typed) -> Option<Self> {
        fold(typed.as_str()).parse().ok().filter(|n| (LOW..=HIGH).contains(n)).map(Self)
    }

    fn expected() -> Remark {
        Phrase::WholeNumber { low: LOW, high: HIGH }.into()
    }
}

vocabulary! { #[derive(Default)] pub enum Visibility { Hidden = "hidden", #[default] Open = "open" } }
vocabulary! {
    #[derive(Default)]
    pub enum Timing { EndOfTurn = "end-of-turn", #[default] Immediate = "immediate" }
}

impl<T: Default> Default for Chosen<T> {
    fn default() -> Self {
        Self::Always(T::default())
    }
}
pub fn takes_one_of(choices: Vec<String>) -> Remark {
    Phrase::OneOf(Value::all(choices.into_iter().map(|it| Phrase::Code(it.into())))).into()
}
