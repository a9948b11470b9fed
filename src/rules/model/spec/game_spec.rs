use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::dice::Mods;
use crate::ids::GameVersion;
use crate::rules::model::{
    Actor, Amount, AnySetting, Between, Chosen, Condition, Lexicon, Modifier, Outcome, Phrase,
    Remark, Result, Setting, Sheet, StatSpec, Term, Value, Visibility,
};
use crate::text::Typed;

/// A game's name, by which it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default, derive_more::Display)]
pub struct GameId(pub Term);

#[derive(Default)]
pub struct Spec {
    pub id: GameId,
    pub file: Option<GameFile>,
    /// The game's own words for things that are done or suffered, each of which its manual explains.
    pub glossary: Vec<Term>,
    pub words: Words,
    pub lexicon: Lexicon,
    pub stats: Vec<StatSpec>,
    /// Skills take any name, and anyone may attempt any.
    pub takes_any_skill: bool,
    /// What a weapon or ability cannot be called.
    pub reserved: Vec<Term>,
    /// The tracks that stay on a sheet between conflicts.
    pub harms: Vec<Term>,
    pub settings: Vec<Arc<dyn AnySetting>>,
    /// Best first.
    pub outcomes: Vec<Outcome>,
    /// An attack is told by its outcome's name, and not as a hit or a miss.
    pub names_its_outcomes: bool,
    pub difficulty: Difficulty,
    /// What the difficulty is called, in a game where the world adds it to a roll of its own.
    pub world: Option<Term>,
    pub gm_rolls: Chosen<Visibility>,
    pub advantage_cap: Option<Setting<Between<0, 20>>>,
    /// The reasons that a player can give for a modifier, each with its usual size if it has one.
    pub reasons: Vec<(Term, Option<Mods>)>,
    /// It writes modifiers as `a1` and `b2`.
    pub writes_mods_in_letters: bool,
    /// What it takes as `mods`, if that is not the dice notation's own.
    pub mods_advice: Option<Remark>,
    /// Those reasons are the game's names for Advantage, and mean nothing for typed dice.
    pub renames_advantage: bool,
    /// A defence or a roll on the side is a "next action" too.
    pub every_roll_is_an_action: bool,
    /// Typed dice that look like the game's own roll, and what they lack of it.
    pub typed_like_its_own: Option<(Term, Remark)>,
    /// What a helper gives without a roll, if both have the skill.
    pub trained_help: Option<Modifier>,
}

/// What a plain roll is set against, unless the command says.
#[derive(Default)]
pub enum Difficulty {
    /// The same number for everyone.
    Number(Chosen<Between<0, 99>>),
    /// A number of the roller's own, as where one must roll under a statistic.
    RollersOwn,
    /// The outcome is read off the dice, and no number is told with it.
    #[default]
    None,
}

/// What a game was read from.
#[derive(Clone, Debug)]
pub struct GameFile {
    pub version: GameVersion,
    pub text: Arc<str>,
}

/// What a game calls its rolls.
#[derive(Default)]
pub struct Words {
    pub roll: Term,
    pub contest: Term,
    pub answer: Term,
    pub group: Term,
    /// For a group that succeeds, and one that fails.
    pub verdicts: [Term; 2],
}

impl Spec {
    /// A game with nothing in it yet.
    pub fn new(name: &str) -> Self {
        let words = Words::new(["roll", "Contest", "Oppose", "group roll", "Success", "Failure"]);
        Self { id: GameId(name.into()), words, ..Self::default() }
    }

    pub fn version(&self) -> Option<GameVersion> {
        self.file.as_ref().map(|it| it.version)
    }

    /// What a sheet says, or else the usual value, if there is one.
    pub fn stated(&self, sheet: &Sheet, name: &Term) -> Option<i32> {
        sheet.stats.get(name).or_else(|| self.stats.iter().find(|spec| spec.name == *name)?.default)
    }

    pub fn rolled(&self) -> impl Iterator<Item = &StatSpec> + Clone {
        self.stats.iter().filter(|it| it.rolled)
    }

    pub fn stat(&self, sheet: &Sheet, name: impl Into<Term>) -> i32 {
        self.stated(sheet, &name.into()).unwrap_or(0)
    }

    /// A statistic as effects have left it.
    pub fn current(&self, actor: &Actor, name: impl Into<Term>) -> i32 {
        self.shifted(&actor.sheet, &actor.condition, &name.into())
    }

    fn shifted(&self, sheet: &Sheet, condition: &Condition, name: &Term) -> i32 {
        let passive = self.lexicon.passive_shift.map_or(0, |shift| shift(sheet, condition, name));
        self.stat(sheet, name) + condition.shift(name) + passive
    }

    pub fn added(&self, sheet: &Sheet, condition: &Condition, name: &Term) -> Modifier {
        Modifier::statistic(name.clone(), self.shifted(sheet, condition, name))
    }

    /// By its name, or by the abbreviation that the sheet has for it.
    pub fn find_track<'a>(
        &'a self,
        tracks: impl IntoIterator<Item = &'a Term>,
        typed: &Typed,
    ) -> Result<Term> {
        let short = |track: &Term| self.stats.iter().find(|it| it.name == *track)?.spellings().1;
        Ok(Term::find(
            "track",
            typed,
            Vec::from_iter(tracks.into_iter().map(|it| (it, short(it)))),
        )?
        .clone())
    }

    pub fn outcome(&self, name: &Term) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.name == *name)
    }

    pub fn is_failure(&self, name: &Term) -> bool {
        self.outcome(name).is_some_and(|outcome| outcome.is_failure)
    }

    /// A modifier in the game's own words.
    pub fn spell(&self, modifier: &Modifier) -> Value {
        let Amount::Mods(mods) = modifier.amount else { return modifier.into() };
        let words = self.words_for(mods).unwrap_or_else(|| mods.to_string().into());
        let source =
            if words == modifier.source { Modifier::STATED } else { modifier.source.clone() };
        Phrase::Mods { mods: words, source }.into()
    }

    /// Those of a roll's modifiers that are no statistic.
    pub fn sources(&self, modifiers: &[Modifier]) -> Value {
        let mods = modifiers.iter().filter(|modifier| matches!(modifier.amount, Amount::Mods(_)));
        Value::commas(mods.map(|modifier| self.spell(modifier)))
    }

    pub fn spell_mods(&self, mods: Mods) -> Value {
        self.words_for(mods).map_or_else(|| mods.into(), Value::from)
    }

    /// `Bloom and +2`, or `None` in the game that writes that as `a1 b2`.
    pub fn words_for(&self, mods: Mods) -> Option<Term> {
        if self.writes_mods_in_letters {
            return None;
        }
        let advantage = Some(Mods::advantage(mods.advantage));
        let own_name =
            self.reasons.iter().find(|(_, usual)| self.renames_advantage && *usual == advantage);
        Some(mods.in_words(own_name.map(|(name, _)| name.as_str())).into())
    }

    /// `… with Brawn (2), a1 (stated)`
    pub fn with(&self, what: impl Into<Value>, modifiers: &[Modifier]) -> Value {
        Phrase::With {
            what: what.into(),
            modifiers: Value::all(
                modifiers.iter().map(|it| self.spell(it)).filter(|it| !it.is_nothing()),
            ),
        }
        .into()
    }
}

impl Words {
    pub fn new(words: [&'static str; 6]) -> Self {
        let [roll, contest, answer, group, success, failure] = words.map(Term::fixed);
        Self { roll, contest, answer, group, verdicts: [success, failure] }
    }
}
