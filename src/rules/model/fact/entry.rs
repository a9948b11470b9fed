//! What a command leaves for the table: entries for its log, summaries and pictures.

use serde::{Deserialize, Serialize};

use crate::dice::KeptDie;
use crate::ids::{Identity, RollNumber, Ticket, UserId};
use crate::rules::model::{
    Avatar, Fact, GameId, Grade, Keepers, Manner, Named, Notice, Roll, Sheet, Speech, Tenure, Term,
    Throw, Told, Verb, Voice, apply, is_default, stored,
};
use crate::text::{Authored, Name, Typed};

/// One fact, as it is kept in a table's log.
#[apply(stored!)]
pub struct Entry {
    pub(super) fact: Fact,
    pub(super) secret: Option<Secret>,
    /// Nobody but the GM is to know that there is such an entry.
    pub(super) is_private: bool,
    pub(super) roll: Option<Rolled>,
    pub character: Option<Name>,
    pub who: Option<Identity>,
    /// Whose character that is.
    pub owner: Option<UserId>,
    /// The GM stepped in to change something.
    pub is_a_ruling: bool,
    /// The declared action on whose line of a turn's message it is told.
    pub action: Option<Ticket>,
    /// Its character's, where it may head a passage.
    pub picture: Option<Avatar>,
    #[serde(skip)]
    pub passing: Passing,
}

/// What matters about an entry only until it is posted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passing {
    /// Its character's.
    pub game: Option<GameId>,
    pub is_an_npcs: bool,
    /// It says that an action was filed, and not which.
    pub is_a_filing: bool,
    pub avatar: Option<Avatar>,
    /// The round that it was made in, if a turn has started since its command arrived.
    pub round: Option<u32>,
    pub turn: Option<TurnOf>,
    /// For a speech whose inline rolls have yet to be made.
    pub speaker: Option<Box<Sheet>>,
}

/// Whose turn's message an entry belongs in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnOf {
    pub turn: Ticket,
    pub who: Identity,
    pub is_the_gms: bool,
}

/// What has become of an entry since it was made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Validity {
    Stands,
    Undone,
    Corrected,
}

/// Who may read the whole of an entry that has a secret in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Secret {
    pub readers: Vec<UserId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tenure: Tenure,
    /// Its button holds this too, since a restore gives the log's numbers out again.
    pub seal: Option<Ticket>,
}

/// A roll's bare numbers, for the exported log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rolled {
    pub number: RollNumber,
    pub faces: Vec<u32>,
    pub totals: Vec<i64>,
    pub outcomes: Vec<Term>,
}

impl Entry {
    pub fn says(&self, other: &Self) -> bool {
        self.fact == other.fact
    }

    pub fn new(fact: impl Into<Fact>) -> Self {
        let mut fact = fact.into();
        let secret = super::seen::has_a_secret(&mut fact).then(Secret::default);
        Self {
            fact,
            secret,
            is_private: false,
            roll: None,
            character: None,
            who: None,
            owner: None,
            is_a_ruling: false,
            action: None,
            picture: None,
            passing: Passing::default(),
        }
    }

    pub fn spoken(sheet: &Sheet, words: Authored, voice: Voice) -> Self {
        let speech = Speech::new(Named(sheet.id, sheet.name.clone()), words, voice);
        Self::new(Fact::Spoken(Box::new(speech))).about(sheet)
    }

    pub fn with_roll(self, roll: Option<&Roll>, grade: Option<&Grade>) -> Self {
        roll.into_iter()
            .fold(self, |entry, it| entry.rolled(it.number, &it.faces, [(&it.throw, grade)]))
    }

    pub fn about(self, sheet: &Sheet) -> Self {
        let (game, avatar) = (Some(sheet.system.clone()), sheet.avatar.clone());
        let (character, who) =
            (Some(sheet.name.clone()), Some(sheet.id).filter(|id| *id != Identity::NEW));
        let passing = Passing { game, is_an_npcs: sheet.npc, avatar, ..self.passing };
        let may_head = matches!(self.fact, Fact::Spoken(_) | Fact::Declared(..));
        let picture = sheet.avatar.clone().filter(|_| may_head);
        Self { character, who, owner: Some(sheet.owner), picture, passing, ..self }
    }

    pub fn rolled<'a>(
        self,
        number: RollNumber,
        dice: &[KeptDie],
        throws: impl IntoIterator<Item = (&'a Throw, Option<&'a Grade>)>,
    ) -> Self {
        let (totals, grades): (_, Vec<_>) =
            throws.into_iter().map(|(it, grade)| (it.total, grade)).unzip();
        let outcomes = grades.into_iter().flatten().map(|grade| grade.outcome.clone()).collect();
        let faces = dice.iter().map(|die| die.1).collect();
        Self { roll: Some(Rolled { number, faces, totals, outcomes }), ..self }
    }

    /// Lets the GMs of the moment read it for good.
    pub fn entrust(&mut self, keepers: Keepers, seal: impl FnOnce() -> Ticket) {
        if let Some(secret) = &mut self.secret {
            *secret = Secret { readers: keepers.gms, tenure: keepers.tenure, seal: Some(seal()) };
        }
    }

    pub fn number(&self) -> Option<RollNumber> {
        self.roll.as_ref().map(|roll| roll.number)
    }

    /// A roll is the same if its dice and its outcome are, however it has left its target.
    pub fn tells_the_same(&self, other: &Self) -> bool {
        self.roll == other.roll && (self.roll.is_some() || self.fact == other.fact)
    }

    pub fn declaration(&self) -> Option<(&Named, &Told)> {
        let Fact::Declared(who, manner, action) = &self.fact else { return None };
        (action.verb != Verb::PASS && *manner != Manner::Withdraws).then_some((who, &**action))
    }

    pub fn speech(&self) -> Option<&Speech> {
        if let Fact::Spoken(speech) = &self.fact { Some(speech) } else { None }
    }

    pub fn reword(&mut self, text: Typed) {
        if let Fact::Spoken(speech) = &mut self.fact {
            if !speech.words.rolls().is_empty() {
                speech.first_words.get_or_insert(speech.words.clone());
            }
            speech.words.text = text;
        }
    }

    pub fn is_inline(&self) -> bool {
        matches!(&self.fact, Fact::Rolled(roll) if roll.is_inline)
    }

    /// For an inline roll, as its prose now has it.
    pub fn mark_as_a_spoiler(&mut self, is_a_spoiler: bool) {
        if let Fact::Rolled(roll) = &mut self.fact {
            roll.is_a_spoiler = is_a_spoiler;
        }
    }

    pub fn is_an_answer(&self) -> bool {
        matches!(self.fact, Fact::Answered(..))
    }

    pub fn is_a_pass(&self) -> bool {
        matches!(self.fact, Fact::Declared(_, Manner::Passes, _))
    }

    pub fn is_an_aside(&self) -> bool {
        matches!(self.fact, Fact::Aside(_))
    }

    /// Whether a brief channel has anything to say of it.
    pub fn shows_in_brief(&self) -> bool {
        !matches!(self.fact, Fact::Aside(_) | Fact::Declared(_, Manner::PassesTheRest, _))
    }

    /// Has it told whole, on lines of its own.
    pub fn spell_out(&mut self) {
        (self.action, self.passing.turn) = (None, None);
        if let Fact::Aside(remark) = &self.fact {
            self.fact = Fact::Notice(remark.clone());
        }
    }

    pub fn seal(&self) -> Option<Ticket> {
        self.secret.as_ref()?.seal
    }

    pub fn is_secret(&self) -> bool {
        self.secret.is_some()
    }

    /// Erases a user's own rolls and their characters' acts, unless that would take somebody
    /// else's words too. Their own words and their id are for the store to find.
    pub fn forget(&mut self, user: UserId, is_their_command: bool, quotes_another: bool) {
        if self.owner.map_or(is_their_command && self.roll.is_some(), |owner| owner == user) {
            let roll = self.roll.take().filter(|_| self.secret.is_none());
            let erased = Self::new(Notice::Erased(roll.as_ref().map(|roll| roll.number)));
            let is_a_ruling = self.is_a_ruling;
            let kept = if quotes_another { self.clone() } else { erased };
            *self = Self {
                roll,
                character: None,
                who: None,
                owner: None,
                picture: None,
                is_a_ruling,
                ..kept
            };
        }
        // Finished text does not say whose its quotations are, except by what kind of entry it is.
        let quotes_them = is_their_command && (self.owner.is_none() || self.is_a_ruling);
        if let Fact::Text(open, whole, roller) = &mut self.fact {
            for text in [open].into_iter().chain(whole).chain(roller.as_mut().map(|(_, text)| text))
            {
                let kept = text
                    .split_inclusive('\n')
                    .filter(|line| !(quotes_them && line.starts_with('>')));
                *text = user.unnamed_in(kept.collect::<String>().trim_end());
            }
        }
    }
}
