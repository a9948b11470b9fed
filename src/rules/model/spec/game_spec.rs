//! The description of a game: its sheets, its rolls and its words.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    AnySetting, EntrySpec, FixedOrSetting, GameFile, NumberInRange, Outcome, ReadyMade, Setting,
    StatSpec, Term, Visibility,
};
use crate::dice::Mods;
use crate::ids::GameVersion;
use crate::rules::model::ability::Lexicon;
use crate::rules::model::character::{Actor, Condition, Sheet};
use crate::rules::model::fact::{Phrase, Remark, Result, Value};
use crate::rules::model::roll::{Modifier, ModifierAmount, RollRequest};
use crate::text::Typed;

/// All that is constant about one game, in any kind of conflict and outside them.
#[derive(Default)]
pub struct Spec {
    pub id: GameId,
    /// `None` for a game that is written in Rust.
    pub file: Option<GameFile>,
    /// The game's own words for things that are done or suffered. Its manual explains each.
    pub glossary: Vec<Term>,
    pub roll_names: RollNames,
    /// The words that its abilities are written in.
    pub lexicon: Lexicon,
    /// The settings that it brings to a table.
    pub settings: Vec<Arc<dyn AnySetting>>,

    // Sheets.
    pub stats: Vec<StatSpec>,
    /// Skills take any name, and anyone may attempt any skill.
    pub takes_any_skill: bool,
    /// The names that a weapon or an ability may not have.
    pub reserved_names: Vec<Term>,
    /// The tracks that stay on a sheet between conflicts.
    pub lasting_tracks: Vec<Term>,
    /// Its own kinds of rest, shortest first.
    pub rests: Vec<Term>,
    /// What a sheet can take by name.
    pub entries: Vec<EntrySpec>,
    pub ready_made: ReadyMade,
    /// The one of those that is meant when none is named.
    pub usual_rest: Option<Term>,
    /// Its own roll has choices after it, or consequences, outside the turns too.
    pub has_checks: bool,

    // Rolls.
    /// How its rolls can turn out, best first.
    pub outcomes: Vec<Outcome>,
    /// An attack is told by its outcome's name, and not as a hit or a miss.
    pub names_its_outcomes: bool,
    pub difficulty: Difficulty,
    /// What the difficulty is called, in a game where the GM adds it to a roll for the world.
    pub world_roll_name: Option<Term>,
    /// Whether players see the GM's dice, and NPCs' numbers.
    pub gm_rolls: FixedOrSetting<Visibility>,
    /// A defence, or a roll outside the turns, uses up an effect that is for the "next action".
    pub every_roll_is_an_action: bool,
    /// Dice that a player might type in place of the game's own roll, and a warning of what such
    /// a roll lacks.
    pub lookalike_dice: Option<(Term, Remark)>,

    // Modifiers.
    /// The most net Advantage or Disadvantage that a roll can have.
    pub advantage_cap: Option<Setting<NumberInRange<0, 20>>>,
    /// The reasons that a player can give for a modifier, each with its usual size if it has one.
    pub modifier_reasons: Vec<(Term, Option<Mods>)>,
    /// The `reasons` are the game's names for Advantage, and mean nothing for typed dice.
    pub renames_advantage: bool,
    /// Modifiers are written as `a1` and `b2`, and not in words.
    pub writes_mods_in_letters: bool,
    /// How to type `mods`, in a game whose way is not the dice notation's.
    pub mods_advice: Option<Remark>,
    /// What a helper gives without a roll, if both characters have the skill.
    pub trained_help: Option<Modifier>,
}

/// A game's name, by which it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default, derive_more::Display)]
pub struct GameId(pub Term);

/// What a plain roll is set against, unless the command says.
#[derive(Default)]
pub enum Difficulty {
    /// The same number for everyone.
    Number(FixedOrSetting<NumberInRange<0, 99>>),
    /// A number of the roller's own, as where one must roll under a statistic.
    RollersOwn,
    /// The outcome is read off the dice, and no number is told with it.
    #[default]
    None,
}

/// What a game calls the rolls that are made outside the turns.
#[derive(Default)]
pub struct RollNames {
    /// One character's roll against a difficulty: "check".
    pub roll: Term,
    /// A roll against another character's: "Contest".
    pub contest: Term,
    /// The other character's side of a contest: "Oppose".
    pub answer: Term,
    /// Several characters' rolls, with one result for them all: "team check".
    pub group: Term,
    /// The result of a group that succeeds, and of one that fails.
    pub verdicts: [Term; 2],
}

impl RollNames {
    /// From the words in the order of the fields.
    pub fn new(words: [&'static str; 6]) -> Self {
        let [roll, contest, answer, group, success, failure] = words.map(Term::fixed);
        Self { roll, contest, answer, group, verdicts: [success, failure] }
    }
}

impl Spec {
    /// A game with nothing in it yet.
    pub fn new(name: &str) -> Self {
        let words =
            RollNames::new(["roll", "Contest", "Oppose", "group roll", "Success", "Failure"]);
        Self { id: GameId(name.into()), roll_names: words, ..Self::default() }
    }

    pub fn version(&self) -> Option<GameVersion> {
        self.file.as_ref().map(|file| file.version)
    }

    // Statistics.

    fn stat_spec(&self, name: &Term) -> Option<&StatSpec> {
        self.stats.iter().find(|stat| stat.name == *name)
    }

    pub fn is_signed(&self, name: &Term) -> bool {
        self.stat_spec(name).is_some_and(|stat| stat.is_signed)
    }

    /// The statistics that can be added to a roll.
    pub fn rolled_stats(&self) -> impl Iterator<Item = &StatSpec> + Clone {
        self.stats.iter().filter(|stat| stat.is_rolled)
    }

    /// A statistic as the sheet has it, or else the game's default, if there is one.
    pub fn stat_if_given(&self, sheet: &Sheet, name: &Term) -> Option<i32> {
        sheet.stats.get(name).or_else(|| self.stat_spec(name)?.default)
    }

    /// A statistic before any effects. It is 0 if neither the sheet nor the game gives it.
    pub fn base_stat(&self, sheet: &Sheet, name: impl Into<Term>) -> i32 {
        self.stat_if_given(sheet, &name.into()).unwrap_or(0)
    }

    /// A statistic as effects and passive abilities have left it.
    pub fn current_stat(&self, actor: &Actor, name: impl Into<Term>) -> i32 {
        self.shifted_stat(&actor.sheet, &actor.condition, &name.into())
    }

    /// The modifier that adds a statistic's current value to a roll.
    pub fn stat_modifier(&self, sheet: &Sheet, condition: &Condition, name: &Term) -> Modifier {
        Modifier::statistic(name.clone(), self.shifted_stat(sheet, condition, name))
    }

    fn shifted_stat(&self, sheet: &Sheet, condition: &Condition, name: &Term) -> i32 {
        let from_passive_abilities = match self.lexicon.passive_shift {
            Some(passive_shift) => passive_shift(sheet, condition, name),
            None => 0,
        };
        self.base_stat(sheet, name) + condition.shift(name) + from_passive_abilities
    }

    /// Picks one of `tracks` by its name, or by the abbreviation that sheets have for it.
    pub fn find_track<'a>(
        &'a self,
        tracks: impl IntoIterator<Item = &'a Term>,
        typed: &Typed,
    ) -> Result<Term> {
        let abbreviation = |track| self.stat_spec(track).and_then(StatSpec::abbreviation);
        let spellings = tracks.into_iter().map(|track| (track, abbreviation(track)));
        Ok(Term::find("track", typed, spellings)?.clone())
    }

    // Outcomes.

    pub fn outcome(&self, name: &Term) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.name == *name)
    }

    pub fn is_failure(&self, name: &Term) -> bool {
        self.outcome(name).is_some_and(|outcome| outcome.is_failure)
    }

    // Modifiers, in the game's own words.

    /// One modifier, with where it came from.
    pub fn spell_modifier(&self, modifier: &Modifier) -> Value {
        let ModifierAmount::Mods(mods) = modifier.amount else { return modifier.into() };
        let words = self.words_for(mods).unwrap_or_else(|| mods.to_string().into());
        // `Bloom (Bloom)` would say nothing.
        let source =
            if words == modifier.source { Modifier::STATED } else { modifier.source.clone() };
        Phrase::Mods { mods: words, source }.into()
    }

    /// A list of a roll's modifiers, without its statistics and its die.
    pub fn spell_sources(&self, modifiers: &[Modifier]) -> Value {
        let mods = modifiers.iter().filter(|modifier| modifier.is_mods());
        Value::commas(mods.map(|modifier| self.spell_modifier(modifier)))
    }

    /// Mods alone, with no source.
    pub fn spell_mods(&self, mods: Mods) -> Value {
        match self.words_for(mods) {
            Some(words) => words.into(),
            None => mods.into(),
        }
    }

    /// `Bloom and +2`, or `None` in a game that writes that as `a1 b2`.
    pub fn words_for(&self, mods: Mods) -> Option<Term> {
        if self.writes_mods_in_letters {
            return None;
        }
        Some(mods.in_words(self.name_for_advantage(mods.advantage)).into())
    }

    /// The game's own name for just so much Advantage, if it has one.
    fn name_for_advantage(&self, advantage: i32) -> Option<&str> {
        if !self.renames_advantage {
            return None;
        }
        let wanted = Some(Mods::advantage(advantage));
        let (name, _) =
            self.modifier_reasons.iter().find(|(_, usual_size)| *usual_size == wanted)?;
        Some(name.as_str())
    }

    /// `… with Brawn (2), a1 (stated)`
    pub fn phrase_with_modifiers(&self, what: impl Into<Value>, request: &RollRequest) -> Value {
        // One that only says where some dice came from is told with those.
        let is_for_dice = |modifier: &&Modifier| {
            modifier.amount == ModifierAmount::Mods(Mods::NONE)
                && request.more_dice.iter().any(|(source, _)| *source == modifier.source)
        };
        let others = request.modifiers.iter().filter(|modifier| !is_for_dice(modifier));
        let mut told: Vec<Value> = others.map(|modifier| self.spell_modifier(modifier)).collect();
        told.extend(request.more_dice_told());
        Phrase::With { what: what.into(), modifiers: told.into() }.into()
    }
}
