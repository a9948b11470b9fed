//! The rules that a table may choose, and the ones that all games share.
//!
//! Values are stored as text. A [`Setting`] knows its type, and reads the text as it is asked for.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Vocabulary, vocabulary};
use crate::rules::model::fact::{Phrase, Remark, Result, Value};
use crate::text::{Typed, fold, pick_word};

/// One rule that a table may choose, whose values are of type `T`.
pub struct Setting<T> {
    /// As users type it, and as it is stored.
    pub name: &'static str,
    pub default: T,
}

/// A turn ends as soon as nothing is owed. Otherwise the GM ends it.
pub const AUTO_END_TURN: Setting<Switch> = Setting { name: "auto-end-turn", default: Switch::On };

/// Players' declarations and defences wait for the GM.
pub const APPROVE_ACTIONS: Setting<Switch> =
    Setting { name: "approve-actions", default: Switch::Off };

/// Joining a campaign's party waits for the GM.
pub const APPROVE_JOINS: Setting<Switch> = Setting { name: "approve-joins", default: Switch::Off };

pub const GM_ROLLS: Setting<Visibility> = Setting { name: "gm-rolls", default: Visibility::Open };

pub const DETAIL: Setting<Detail> = Setting { name: "detail", default: Detail::Brief };

/// For the games whose characters take turns one by one.
pub const TURNS: Setting<TurnSharing> = Setting { name: "turns", default: TurnSharing::Single };

/// The values in force at one table, by name, each as its [`SettingValue`] writes it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings(pub BTreeMap<String, String>);

impl Settings {
    /// The table's value, or the default if the table has none that can be read.
    pub fn get<T: SettingValue>(&self, setting: &Setting<T>) -> T {
        let stored = self.0.get(setting.name).and_then(|text| T::read(&text.into()));
        stored.unwrap_or_else(|| setting.default.clone())
    }

    pub fn chosen<T: SettingValue>(&self, chosen: &FixedOrSetting<T>) -> T {
        match chosen {
            FixedOrSetting::Fixed(value) => value.clone(),
            FixedOrSetting::Setting(setting) => self.get(setting),
        }
    }

    pub fn is_brief(&self) -> bool {
        self.get(&DETAIL) == Detail::Brief
    }

    pub fn is_on(&self, setting: &Setting<Switch>) -> bool {
        self.get(setting) == Switch::On
    }
}

/// A value that a game either fixes, or leaves to a setting.
pub enum FixedOrSetting<T> {
    Fixed(T),
    Setting(Setting<T>),
}

impl<T: Default> Default for FixedOrSetting<T> {
    fn default() -> Self {
        Self::Fixed(T::default())
    }
}

/// A setting of any type, for listing and changing it.
pub trait AnySetting: Send + Sync {
    fn name(&self) -> &'static str;

    /// Its value at a table, as text.
    fn value(&self, settings: &Settings) -> String;

    /// The values to suggest. A setting with no list of values suggests its default.
    fn choices(&self) -> Vec<String>;

    /// The typed value as it is to be stored, or else what the setting takes instead.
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
        let choices = T::choices();
        if choices.is_empty() { vec![self.default.to_string()] } else { choices }
    }

    fn check(&self, typed: &Typed) -> Result<String, Remark> {
        let value = T::read(typed).ok_or_else(T::expected)?;
        Ok(value.to_string())
    }
}

/// A type that a setting can have. It must be able to read what it displays.
pub trait SettingValue: Clone + Display + Send + Sync {
    fn read(typed: &Typed) -> Option<Self>;

    /// Every value, if they can be listed.
    fn choices() -> Vec<String> {
        Vec::new()
    }

    /// Completes "It takes …".
    fn expected() -> Remark {
        takes_one_of(Self::choices())
    }
}

/// Completes "It takes …" with a list of values.
pub fn takes_one_of(choices: Vec<String>) -> Remark {
    let choices = choices.into_iter().map(|choice| Phrase::Code(choice.into()));
    Phrase::OneOf(Value::list(choices)).into()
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

/// A setting's value that is a whole number from `LOW` to `HIGH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display, Default)]
pub struct NumberInRange<const LOW: i32, const HIGH: i32>(pub i32);

impl<const LOW: i32, const HIGH: i32> SettingValue for NumberInRange<LOW, HIGH> {
    fn read(typed: &Typed) -> Option<Self> {
        let number = fold(typed.as_str()).parse().ok()?;
        if (LOW..=HIGH).contains(&number) { Some(Self(number)) } else { None }
    }

    fn expected() -> Remark {
        Phrase::WholeNumber { low: LOW, high: HIGH }.into()
    }
}

vocabulary! {
    pub enum Switch {
        On = "on",
        Off = "off",
    }
}

vocabulary! {
    /// How much of a turn is told in the channel.
    pub enum Detail {
        /// A turn is one message, and its dice are behind a button.
        Brief = "brief",
        /// All the arithmetic is posted.
        Full = "full",
    }
}

vocabulary! {
    /// Whether characters share turns.
    pub enum TurnSharing {
        Single = "single",
        /// Allies who are next to each other in the order share a turn.
        Blocks = "blocks",
    }
}

vocabulary! {
    /// Whether players see the GM's dice, and NPCs' statistics and totals.
    #[derive(Default)]
    pub enum Visibility {
        Hidden = "hidden",
        #[default]
        Open = "open",
    }
}

vocabulary! {
    /// When an action's results land on other characters.
    #[derive(Default)]
    pub enum Timing {
        EndOfTurn = "end-of-turn",
        #[default]
        Immediate = "immediate",
    }
}
