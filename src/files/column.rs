//! What a heading in a spreadsheet, or a key in TOML or JSON, stands for.

use std::sync::Arc;

use crate::text::fold;

/// An export has its columns in the order of this type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Column {
    Name,
    System,
    Npc,
    Avatar,
    /// Several statistics, typed as for `/character create`.
    Stats,
    /// Any heading that is not known to be something else.
    Stat {
        /// Its place among the game's statistics, which orders an export. In an import it is 0.
        rank: usize,
        name: Arc<str>,
    },
    /// Harm that outlasts a conflict.
    Unhealed {
        track: Arc<str>,
    },
    Item(ItemSlot, ItemPart),
    /// A lasting effect, counted from 1.
    Effect(usize),
    /// The user's own notes.
    Skipped,
}

/// `Weapon 2`. It ties together the cells of one weapon, ability or saved roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemSlot {
    pub kind: ItemKind,
    /// Counted from 1.
    pub number: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
pub enum ItemKind {
    #[display("weapon")]
    Weapon,
    #[display("ability")]
    Ability,
    #[display("saved roll")]
    SavedRoll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemPart {
    Name,
    /// A weapon's stats, an ability's text, or a saved roll's dice.
    Text,
    Speed,
}

impl Column {
    pub fn from_heading(heading: &str) -> Self {
        let heading = heading.replace('_', " ");
        let folded = fold(&heading.replace([':', '?'], " "));
        if folded.starts_with('#') {
            return Self::Skipped;
        }
        let words: Vec<&str> = folded.split(' ').collect();
        Self::from_known_words(&words).unwrap_or_else(|| Self::stat(heading.trim()))
    }

    pub fn stat(name: &str) -> Self {
        Self::Stat { rank: 0, name: name.into() }
    }

    /// `None` for a heading that can only be a statistic, or the group's own.
    fn from_known_words(words: &[&str]) -> Option<Self> {
        match words {
            ["name" | "character"] | ["character", "name"] => Some(Self::Name),
            ["system" | "game"] => Some(Self::System),
            ["npc"] => Some(Self::Npc),
            ["avatar"] => Some(Self::Avatar),
            ["stats" | "statistics"] => Some(Self::Stats),
            ["unhealed", track @ ..] => Some(Self::Unhealed { track: track.join(" ").into() }),
            ["lasting", "effect", number] => number.parse().ok().map(Self::Effect),
            ["saved", "roll", rest @ ..] => Self::item(ItemKind::SavedRoll, rest),
            ["weapon", rest @ ..] => Self::item(ItemKind::Weapon, rest),
            ["ability", rest @ ..] => Self::item(ItemKind::Ability, rest),
            [first, part @ ..] => {
                Some(Self::Item(ItemSlot::from_one_word(first)?, ItemPart::from_words(part)?))
            }
            [] => None,
        }
    }

    /// `words` are the rest of the heading: a number, which is 1 if it is left out, and then a
    /// part.
    fn item(kind: ItemKind, words: &[&str]) -> Option<Self> {
        if let [number, part @ ..] = words
            && let Ok(number) = number.parse()
        {
            return Some(Self::Item(ItemSlot { kind, number }, ItemPart::from_words(part)?));
        }
        Some(Self::Item(ItemSlot { kind, number: 1 }, ItemPart::from_words(words)?))
    }

    /// As an export writes it.
    pub fn heading(&self) -> String {
        match self {
            Self::Name => "Name".to_owned(),
            Self::System => "System".to_owned(),
            Self::Npc => "NPC".to_owned(),
            Self::Avatar => "Avatar".to_owned(),
            Self::Stats => "Stats".to_owned(),
            Self::Stat { name, .. } => name.to_string(),
            Self::Unhealed { track } => format!("Unhealed {track}"),
            Self::Item(slot, part) => slot.heading(*part),
            Self::Effect(number) => format!("Lasting effect {number}"),
            Self::Skipped => "#".to_owned(),
        }
    }
}

impl ItemSlot {
    /// `weapon2`
    fn from_one_word(word: &str) -> Option<Self> {
        if let Some(number) = word.strip_prefix("weapon") {
            return Some(Self { kind: ItemKind::Weapon, number: number.parse().ok()? });
        }
        let number = word.strip_prefix("ability")?;
        Some(Self { kind: ItemKind::Ability, number: number.parse().ok()? })
    }

    fn heading(self, part: ItemPart) -> String {
        let Self { kind, number } = self;
        let (noun, word_for_its_text) = match kind {
            ItemKind::Weapon => ("Weapon", "stats"),
            ItemKind::Ability => ("Ability", "text"),
            ItemKind::SavedRoll => ("Saved roll", "dice"),
        };
        match part {
            ItemPart::Name => format!("{noun} {number}"),
            ItemPart::Text => format!("{noun} {number} {word_for_its_text}"),
            ItemPart::Speed => format!("{noun} {number} speed"),
        }
    }
}

impl ItemPart {
    fn from_words(words: &[&str]) -> Option<Self> {
        match words {
            [] | ["name"] => Some(Self::Name),
            ["stats" | "text" | "dice"] => Some(Self::Text),
            ["speed"] => Some(Self::Speed),
            _ => None,
        }
    }
}
