//! An entry of a table's log.
//!
//! An entry's fact is private to this folder. Everyone else reads it through an `Audience`, and so
//! cannot forget to take its secrets out.

use serde::{Deserialize, Serialize};

use super::secret_filter::has_a_secret;
use super::{
    DeclarationKind, Fact, Named, Performance, Remark, SecretKeepers, Speech, Tenure, ToldAction,
    Value, Voice,
};
use crate::dice::KeptDie;
use crate::ids::{Identity, PostNumber, RollNumber, Ticket, UserId};
use crate::rules::model::action::Verb;
use crate::rules::model::character::{Avatar, Sheet};
use crate::rules::model::roll::{Grade, Roll, Throw};
use crate::rules::model::spec::{GameId, Term};
use crate::rules::model::{apply, is_default, stored};
use crate::text::{Authored, Name, Typed};

/// One fact, as it is kept in a table's log.
#[apply(stored!)]
pub struct Entry {
    pub(super) fact: Fact,
    /// `None` if everyone may read all of it.
    pub(super) secret: Option<Secret>,
    /// Nobody but the GM is to know that there is such an entry.
    pub(super) is_private: bool,
    pub(super) roll: Option<LoggedRoll>,
    /// The name of the character whom it is about, by which the log is searched.
    pub character: Option<Name>,
    /// That character's identity.
    pub who: Option<Identity>,
    /// That character's owner.
    pub owner: Option<UserId>,
    /// The GM stepped in to change something.
    pub is_a_ruling: bool,
    /// The declared action on whose line of a turn's message it is told.
    pub action: Option<Ticket>,
    /// The rules set that action off, so its line comes straight after its cause.
    pub is_set_off: bool,
    /// Its post was given buttons for open choices, which its edits must keep up to date.
    pub has_offer_buttons: bool,
    /// That character's picture, if the entry is of a kind that can begin a passage of prose.
    pub picture: Option<Avatar>,
    #[serde(skip)]
    pub posting: PostingDetails,
}

/// What matters about an entry only until it is posted, and so is not stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PostingDetails {
    /// The game of the character whom it is about.
    pub game: Option<GameId>,
    pub is_an_npcs: bool,
    /// It says that an action was filed for a later turn, and not which.
    pub is_a_filing: bool,
    /// That character's picture, whatever kind of entry it is.
    pub avatar: Option<Avatar>,
    /// The round that it was made in, if a turn has started since its command arrived.
    pub round: Option<u32>,
    /// The turn whose message it belongs in.
    pub turn: Option<CharacterTurn>,
    /// For a speech whose inline rolls have yet to be made, the sheet to make them with.
    pub speaker: Option<Box<Sheet>>,
    /// In a replay: the entry of the old run, by its place there, on whose line it belongs.
    pub beside_old_entry: Option<usize>,
    /// The earlier post that has that line.
    pub earlier_post: Option<PostNumber>,
    /// It has further dice, such as damage, that its command's sender has just changed by a choice.
    pub is_for_the_receipt: bool,
}

/// One character's part in one turn. In a brief channel, each has a message to itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterTurn {
    pub turn: Ticket,
    pub who: Identity,
    /// The GMs play the character.
    pub is_the_gms: bool,
    /// An action that is no part of their turn, and so is not told in its message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action_apart: Option<Ticket>,
}

/// What has become of an entry since it was made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Validity {
    Stands,
    Undone,
    /// The GM corrected a roll, and this is no longer what happened.
    Corrected,
    /// Someone took a choice that a roll had left open, and this is no longer what happened.
    Superseded,
}

/// Who may read the whole of an entry that has a secret in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Secret {
    /// The GMs at the time.
    pub readers: Vec<UserId>,
    /// Their line, whose later GMs may read it too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tenure: Tenure,
    /// The button that reveals the secret holds this as well as the entry's number, since a restore
    /// from a backup gives the log's numbers out again.
    pub seal: Option<Ticket>,
}

/// A roll's bare numbers, for the exported log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedRoll {
    pub number: RollNumber,
    pub faces: Vec<u32>,
    pub totals: Vec<i64>,
    pub outcomes: Vec<Term>,
}

impl Entry {
    // Making an entry.

    pub fn new(fact: impl Into<Fact>) -> Self {
        let fact = fact.into();
        Self {
            secret: has_a_secret(&fact).then(Secret::default),
            fact,
            is_private: false,
            roll: None,
            character: None,
            who: None,
            owner: None,
            is_a_ruling: false,
            action: None,
            is_set_off: false,
            has_offer_buttons: false,
            picture: None,
            posting: PostingDetails::default(),
        }
    }

    pub fn spoken(sheet: &Sheet, words: Authored, voice: Voice) -> Self {
        let speech = Speech::new(Named(sheet.id, sheet.name.clone()), words, voice);
        Self::new(Fact::Spoken(Box::new(speech))).about(sheet)
    }

    /// Says which character the entry is about.
    pub fn about(mut self, sheet: &Sheet) -> Self {
        let can_begin_a_passage = matches!(self.fact, Fact::Spoken(_) | Fact::Declared { .. });
        self.character = Some(sheet.name.clone());
        self.who = if sheet.id == Identity::NEW { None } else { Some(sheet.id) };
        self.owner = Some(sheet.owner);
        self.picture = if can_begin_a_passage { sheet.avatar.clone() } else { None };

        self.posting.game = Some(sheet.system.clone());
        self.posting.is_an_npcs = sheet.npc;
        self.posting.avatar = sheet.avatar.clone();
        self
    }

    /// Keeps the bare numbers of an action's roll, or a defence's, if it had one.
    pub fn with_roll(self, roll: Option<&Roll>, grade: Option<&Grade>) -> Self {
        match roll {
            Some(roll) => self.with_throws(roll.number, &roll.faces, [(&roll.throw, grade)]),
            None => self,
        }
    }

    /// Keeps the bare numbers of a roll, which may have several throws.
    pub fn with_throws<'a>(
        self,
        number: RollNumber,
        dice: &[KeptDie],
        throws: impl IntoIterator<Item = (&'a Throw, Option<&'a Grade>)>,
    ) -> Self {
        let faces = dice.iter().map(|&KeptDie(_, face)| face).collect();
        let mut totals = Vec::new();
        let mut outcomes = Vec::new();
        for (throw, grade) in throws {
            totals.push(throw.total);
            if let Some(grade) = grade {
                outcomes.push(grade.outcome.clone());
            }
        }
        Self { roll: Some(LoggedRoll { number, faces, totals, outcomes }), ..self }
    }

    // Questions that give no secret away.

    /// The number of its roll, if it has one.
    pub fn roll_number(&self) -> Option<RollNumber> {
        self.roll.as_ref().map(|roll| roll.number)
    }

    /// Whether the two hold the same fact.
    pub fn has_the_same_fact(&self, other: &Self) -> bool {
        self.fact == other.fact
    }

    pub fn is_secret(&self) -> bool {
        self.secret.is_some()
    }

    /// The ticket that a button must hold to reveal its secret.
    pub fn seal(&self) -> Option<Ticket> {
        self.secret.as_ref()?.seal
    }

    pub fn is_inline(&self) -> bool {
        matches!(&self.fact, Fact::Rolled(roll) if roll.is_inline)
    }

    pub fn is_an_answer(&self) -> bool {
        matches!(self.fact, Fact::Answered { .. })
    }

    pub fn is_a_pass(&self) -> bool {
        matches!(self.fact, Fact::Declared { kind: DeclarationKind::Passes, .. })
    }

    pub fn is_an_aside(&self) -> bool {
        matches!(self.fact, Fact::Aside(_))
    }

    /// Whether a brief channel has anything to say of it.
    pub fn shows_in_brief(&self) -> bool {
        !matches!(
            self.fact,
            Fact::Aside(_) | Fact::Declared { kind: DeclarationKind::PassesTheRest, .. }
        )
    }

    // Parts of its fact, with any secrets still in them.

    /// Who declared what. A pass, or the withdrawal of an action, declares nothing.
    pub fn declaration(&self) -> Option<(&Named, &ToldAction)> {
        let Fact::Declared { who, kind: manner, action } = &self.fact else { return None };
        if action.verb == Verb::PASS || *manner == DeclarationKind::Withdraws {
            return None;
        }
        Some((who, action))
    }

    /// The action or the answer that it tells of, once that has been made.
    pub fn performance(&self) -> Option<&Performance> {
        match &self.fact {
            Fact::Acted(performance) | Fact::Answered { defence: performance, .. } => {
                Some(performance)
            }
            _ => None,
        }
    }

    /// For one that has an action's outcome: whose action that is, its verb, and how it was judged.
    pub fn judged_action(&self) -> Option<(&Name, &Verb, &Grade)> {
        match &self.fact {
            Fact::Acted(acted) => {
                Some((acted.who.name(), &acted.action.as_ref()?.verb, acted.grade.as_ref()?))
            }
            Fact::Answered { defence, attacker, attack_verb } => {
                Some((attacker.name(), attack_verb, defence.grade.as_ref()?))
            }
            _ => None,
        }
    }

    pub fn speech(&self) -> Option<&Speech> {
        if let Fact::Spoken(speech) = &self.fact { Some(speech) } else { None }
    }

    // Changing an entry.

    /// Lets the GMs of the moment read its secret for good. A ticket is issued only if it has one.
    pub fn set_keepers(&mut self, keepers: SecretKeepers, issue_ticket: impl FnOnce() -> Ticket) {
        if let Some(secret) = &mut self.secret {
            let seal = Some(issue_ticket());
            *secret = Secret { readers: keepers.gms, tenure: keepers.tenure, seal };
        }
    }

    /// Gives a speech new words.
    pub fn reword(&mut self, text: Typed) {
        let Fact::Spoken(speech) = &mut self.fact else { return };
        if speech.first_words.is_none() && !speech.words.rolls().is_empty() {
            speech.first_words = Some(speech.words.clone());
        }
        speech.words.text = text;
    }

    /// Says whether an inline roll's prose now has it between spoiler bars.
    pub fn mark_as_a_spoiler(&mut self, is_a_spoiler: bool) {
        if let Fact::Rolled(roll) = &mut self.fact {
            roll.is_a_spoiler = is_a_spoiler;
        }
    }

    /// Drops the scores that a `later` entry has brought up to date.
    pub fn drop_scores_given_again_by(&mut self, later: &Self) {
        let (Fact::Acted(performance) | Fact::Answered { defence: performance, .. }, Some(later)) =
            (&mut self.fact, later.performance())
        else {
            return;
        };
        performance.after.retain(|line| {
            let is_theirs = |later_line| whose_score(later_line) == whose_score(line);
            whose_score(line).is_none() || !later.after.iter().any(is_theirs)
        });
    }

    /// Has it told in full, on lines of its own, and not as part of a turn's message.
    pub fn tell_in_full(&mut self) {
        self.action = None;
        self.posting.turn = None;
        self.posting.earlier_post = None;
        if let Fact::Aside(remark) = &self.fact {
            self.fact = Fact::Notice(remark.clone());
        }
    }
}

/// A score opens with a name, as no other line after a performance does.
fn whose_score(line: &Value) -> Option<&Value> {
    match line {
        Value::Secret(versions) => versions.first().and_then(whose_score),
        Value::Remark(Remark(_, values)) => values.first(),
        _ => None,
    }
}
