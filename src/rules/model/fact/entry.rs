//! What happened, in a form that belongs to no one game.

use serde::{Deserialize, Serialize};

use crate::ids::{Identity, RollNumber, Ticket, UserId};
use crate::rules::model::{Avatar, GameId, MapView, Sheet, Term, is_veiled, unveil};
use crate::text::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Entry(Entry),
    Summary(Summary),
    /// A picture to go with what was just said.
    Map(MapView),
    /// A failed Opposed Action that the GM may turn into one of this game's conflicts.
    Quarrel(Ticket, GameId),
}

/// One thing said to the table and kept in its log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Markdown that anyone may read.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret: Option<Secret>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roll: Option<Rolled>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub character: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub who: Option<Identity>,
    /// Whose character that is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<UserId>,
    /// The GM stepped in to change something.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_a_ruling: bool,
    /// The game, if that character is an NPC.
    #[serde(skip)]
    pub npc_of: Option<GameId>,
    /// It says that an action was filed, and not which.
    #[serde(skip)]
    pub is_a_filing: bool,
    #[serde(skip)]
    pub avatar: Option<Avatar>,
    /// The round that it was made in, if a turn has started since its command arrived.
    #[serde(skip)]
    pub round: Option<u32>,
}

/// The whole of an entry that the table sees only part of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Secret {
    pub text: String,
    pub readers: Vec<UserId>,
    /// A secret roll's own roller, and what they may read of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roller: Option<(UserId, String)>,
    /// Its button holds this too, since a restore gives the log's numbers out again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<Ticket>,
}

/// A roll's facts, kept beside its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rolled {
    pub number: RollNumber,
    pub faces: Vec<u32>,
    pub totals: Vec<i64>,
    pub outcomes: Vec<Term>,
}

impl Entry {
    pub fn new(text: String) -> Self {
        let secret = is_veiled(&text).then(|| Secret {
            text: unveil(&text, true),
            readers: Vec::new(),
            roller: None,
            seal: None,
        });
        Self { text: unveil(&text, false), secret, ..Self::default() }
    }

    /// Stands in the log for one that cannot be read.
    pub fn damaged() -> Self {
        Self::new("This entry is damaged.".to_owned())
    }

    /// Shows the table only `public`, and the roller what the table would have seen.
    pub fn conceal(&mut self, public: String, roller: UserId) {
        let open = std::mem::replace(&mut self.text, public);
        let text = self.secret.take().map_or_else(|| open.clone(), |secret| secret.text);
        self.secret =
            Some(Secret { text, readers: Vec::new(), roller: Some((roller, open)), seal: None });
    }

    /// Lets the GMs of the moment read it for good.
    pub fn entrust(&mut self, gms: &[UserId], seal: impl FnOnce() -> Ticket) {
        if let Some(secret) = &mut self.secret {
            secret.readers.extend(gms);
            secret.seal = Some(seal());
        }
    }

    pub fn seal(&self) -> Option<Ticket> {
        self.secret.as_ref()?.seal
    }

    pub fn about(sheet: &Sheet, text: String) -> Self {
        Self {
            character: Some(sheet.name.clone()),
            who: Some(sheet.id).filter(|id| *id != Identity::NEW),
            owner: Some(sheet.owner),
            npc_of: sheet.npc.then_some(sheet.system),
            avatar: sheet.avatar.clone(),
            ..Self::new(text)
        }
    }

    /// Erases a user's own rolls and their characters' acts, and elsewhere their id and their words.
    pub fn forget(&mut self, user: UserId, is_their_command: bool) {
        let is_theirs =
            self.owner.map_or(is_their_command && self.roll.is_some(), |owner| owner == user);
        if is_theirs {
            let roll = self.roll.take().filter(|_| self.secret.is_none());
            let number = roll.as_ref().map(|roll| format!("Roll {} · ", roll.number));
            let text = format!("{}Erased at its author's request.", number.unwrap_or_default());
            *self = Self { text, roll, is_a_ruling: self.is_a_ruling, ..Self::default() };
        }
        let mut texts = vec![&mut self.text];
        if let Some(Secret { text, readers, roller, .. }) = &mut self.secret {
            readers.retain(|reader| *reader != user);
            roller.take_if(|(roller, _)| *roller == user);
            texts.push(text);
            texts.extend(roller.as_mut().map(|(_, text)| text));
        }
        for text in texts {
            let kept = text.lines().filter(|line| !(is_their_command && line.starts_with('>')));
            *text = user.unnamed_in(&kept.collect::<Vec<_>>().join("\n"));
        }
    }

    pub fn is_secret(&self) -> bool {
        self.secret.is_some()
    }
}

/// Where a conflict stands, for someone who has read nothing before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub title: String,
    pub story: Vec<String>,
    pub panels: Vec<Panel>,
    pub map: Option<MapView>,
}

impl Summary {
    pub const IN_EFFECT: &str = "Now in effect";
    pub const NO_CHANGE: &str = "Nothing changes.";

    /// What a turn came to, if anything, without the scores.
    pub fn abridged(&self, with_story: bool) -> Option<String> {
        let effects = self.panels.iter().filter(|panel| panel.heading == Self::IN_EFFECT);
        let lines = effects.flat_map(|panel| &panel.lines).filter(|line| *line != Self::NO_CHANGE);
        let told: String = self
            .story
            .iter()
            .filter(|_| with_story)
            .chain(lines)
            .map(|line| format!("\n{line}"))
            .collect();
        (!told.is_empty()).then(|| format!("**{}**{told}", self.title))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub heading: String,
    pub lines: Vec<String>,
    /// Whether it may stand beside another.
    pub narrow: bool,
}

impl Panel {
    pub fn wide(heading: impl Into<String>, lines: Vec<String>) -> Self {
        Self { heading: heading.into(), lines, narrow: false }
    }
}
