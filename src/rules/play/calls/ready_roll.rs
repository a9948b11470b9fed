//! A free roll that has been read and not yet thrown.
//!
//! It is one of two things. With no `dice` it is the game's own roll, which the game throws from a
//! request. With `dice` it is a notation, into which the statistic and the mods are written. The
//! odds and the suggestions read a roll in the same way, and throw nothing.

use std::cell::RefCell;

use super::free_roll::{FreeRoll, Thrower};
use super::roller::Roller;
use crate::dice::{Dice, DiceError, Mods, Notation};
use crate::rules::game::{Rules, TableGames, UntrainedSkills};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Phrase, Refusal, Result, Value};
use crate::rules::model::roll::{Modifier, Origin, RollRequest, Throw};
use crate::rules::model::spec::{NumberInRange, Spec, Term};
use crate::rules::model::state::State;
use crate::text::{Typed, fold};

pub struct ReadyRoll<'a> {
    pub rules: Rules<'a>,
    /// The character whose roll it is, if it is the game's own.
    pub roller: Option<Roller<'a>>,
    /// The one that the game's own roll is made with.
    pub statistic: Option<Term>,
    /// For typed dice, its modifiers are only told, since they are already part of the notation.
    pub request: RollRequest,
    /// `None` for the game's own roll.
    pub notation: Option<Notation>,
    /// The dice that `mods` adds to the game's own roll.
    pub more_dice: Option<Notation>,
    /// What the thrower should know about how it was read.
    pub notes: Vec<Value>,
    /// The saved rolls that its dice name.
    pub saved_rolls: Vec<Term>,
}

/// What a roll's `stat` and `mods` add to it, whichever kind it is.
struct Additions {
    statistic: Option<FoundStatistic>,
    /// The stated mods, and any help that was waiting.
    modifiers: Vec<Modifier>,
    /// Dice that were typed among the mods, such as `+1d4`.
    dice: Option<String>,
}

struct FoundStatistic {
    name: Term,
    value: i64,
}

/// Where the names in a roll are looked up.
struct RollScope<'a> {
    table_rules: Rules<'a>,
    roller: Option<Roller<'a>>,
}

impl FreeRoll {
    /// Reads the roll, and takes from `state` any help that was waiting for it.
    pub fn ready<'a>(
        &self,
        state: &mut State,
        thrower: &'a Thrower,
        table_games: TableGames<'a>,
    ) -> Result<ReadyRoll<'a>> {
        let scope = RollScope::of(thrower, state, table_games)?;
        let statistic = match &self.stat {
            Some(typed) => Some(scope.find_statistic(typed, UntrainedSkills::Allowed)?),
            None => None,
        };
        // A roll that adds a statistic is made in the sheet's game, and any other in the table's.
        let rules = if statistic.is_some() { scope.sheet_rules() } else { scope.table_rules };

        let mut additions = Additions::read(statistic, self.mods.as_ref(), rules.spec)?;
        if let Some(roller) = &scope.roller
            && self.counts_in_play(thrower)
        {
            let help = roller.take_help(state, additions.statistic_name());
            additions.modifiers.extend(help);
        }

        let mut ready = match &self.dice {
            Some(typed) => ReadyRoll::of_typed_dice(typed, additions, rules, &scope)?,
            None => ReadyRoll::of_the_game(additions, rules, scope.roller)?,
        };
        ready.request.against = self.against;
        Ok(ready)
    }
}

impl<'a> ReadyRoll<'a> {
    fn of_the_game(
        additions: Additions,
        rules: Rules<'a>,
        roller: Option<Roller<'a>>,
    ) -> Result<Self> {
        // A sheet from another game brings nothing to this game's roll.
        let roller = roller.filter(|roller| roller.rules.spec.id == rules.spec.id);
        let mut request = match &roller {
            Some(roller) => roller.request(additions.statistic_name()),
            None => RollRequest::default(),
        };
        request.modifiers.extend(additions.modifiers);

        Ok(Self {
            rules,
            roller,
            statistic: additions.statistic.map(|statistic| statistic.name),
            request,
            notation: None,
            more_dice: additions
                .dice
                .as_deref()
                .map(Notation::parse_without_statistics)
                .transpose()?,
            notes: Vec::new(),
            saved_rolls: Vec::new(),
        })
    }

    fn of_typed_dice(
        typed: &Typed,
        additions: Additions,
        rules: Rules<'a>,
        scope: &RollScope,
    ) -> Result<Self> {
        let (dice, saved_rolls) = match &scope.roller {
            Some(roller) => roller.sheet.rolls.written_out(typed),
            None => (typed.clone(), Vec::new()),
        };
        let mut notation = scope.parse_dice(&dice)?;
        additions.write_into(&mut notation, rules.spec)?;

        let mut notes = Vec::new();
        if let Some(setting) = &rules.spec.advantage_cap {
            let NumberInRange(cap) = rules.settings.get(setting);
            let was_over_the_cap = notation.cap_advantage(cap);
            if was_over_the_cap {
                notes.push(Phrase::AdvantageCapped(cap).into());
            }
        }
        notes.extend(notation.doubts.iter().map(|doubt| Value::Finished(doubt.to_string())));
        notes.extend(difference_from_the_games_roll(&dice, rules.spec));

        Ok(Self {
            rules,
            roller: None,
            statistic: None,
            request: RollRequest::usual(additions.modifiers),
            notation: Some(notation),
            more_dice: None,
            notes,
            saved_rolls,
        })
    }

    /// How many dice were typed for it. A roll with none counts as one, since it is logged too.
    pub fn typed_dice(&self) -> usize {
        let notations = self.notation.iter().chain(&self.more_dice);
        notations.map(Notation::usual_dice).sum::<usize>().max(1)
    }

    pub(super) fn add_the_gms_mods(&mut self, mods: Mods) -> Result {
        self.request.modifiers.extend(Modifier::ruling(mods));
        if let Some(notation) = &mut self.notation {
            notation.modify(mods)?;
        }
        Ok(())
    }

    /// The game's own roll is one throw. Typed dice may be several.
    pub(super) fn throw(&self, dice: &mut dyn Dice) -> Result<Vec<Throw>> {
        let Some(notation) = &self.notation else {
            return Ok(vec![self.throw_the_games_roll(dice)?]);
        };

        let mut throws = Vec::new();
        for rolled in notation.roll(dice)? {
            throws.push(Throw {
                working: rolled.working().into(),
                total: rolled.total,
                sources: Value::commas(&self.request.modifiers),
                ..Throw::default()
            });
        }
        Ok(throws)
    }

    fn throw_the_games_roll(&self, dice: &mut dyn Dice) -> Result<Throw> {
        let mut throw = self.rules.game.throw(&self.request, self.rules.settings, dice);
        if let Some(fault) = throw.fault {
            return Err(Refusal::because(fault));
        }

        if let Some(more_dice) = &self.more_dice {
            for rolled in more_dice.roll(dice)? {
                let added = rolled.working().into();
                let sum =
                    Phrase::Sum { dice: throw.working, statistics: added, flat: Value::default() };
                throw.working = sum.into();
                throw.total += rolled.total;
            }
        }
        Ok(throw)
    }
}

impl Additions {
    fn read(statistic: Option<FoundStatistic>, mods: Option<&Typed>, spec: &Spec) -> Result<Self> {
        let Some(typed) = mods else {
            return Ok(Self { statistic, modifiers: Vec::new(), dice: None });
        };
        let (mods_without_dice, dice) = Mods::take_dice(typed)?;
        let modifiers = Modifier::parse(Some(&mods_without_dice), spec)?;
        let dice = if dice.is_empty() { None } else { Some(dice) };
        Ok(Self { statistic, modifiers, dice })
    }

    fn statistic_name(&self) -> Option<&Term> {
        self.statistic.as_ref().map(|statistic| &statistic.name)
    }

    fn write_into(&self, notation: &mut Notation, spec: &Spec) -> Result {
        // What a game has its own name for, such as Bloom, works only on its own roll.
        if spec.renames_advantage
            && let Some(named) =
                self.modifiers.iter().find(|modifier| modifier.origin != Origin::Stated)
        {
            let mods = Modifier::sum_of_mods(std::slice::from_ref(named));
            return Err(Refusal::OnlyOwnRoll(spec.spell_mods(mods)));
        }

        notation.modify(Modifier::sum_of_mods(&self.modifiers))?;
        if let Some(dice) = &self.dice {
            notation.add_dice(dice)?;
        }
        if let Some(FoundStatistic { name, value }) = &self.statistic {
            notation.add_statistic(name.as_str().into(), *value);
        }
        Ok(())
    }
}

impl<'a> RollScope<'a> {
    fn of(thrower: &'a Thrower, state: &State, table_games: TableGames<'a>) -> Result<Self> {
        let roller = match &thrower.sheet {
            Some(sheet) => Some(Roller::new(state, table_games, sheet)?),
            None => None,
        };
        Ok(Self { table_rules: table_games.rules(&thrower.game)?, roller })
    }

    /// The sheet's game, or with no sheet, the table's.
    fn sheet_rules(&self) -> Rules<'a> {
        self.roller.as_ref().map_or(self.table_rules, |roller| roller.rules)
    }

    /// A name that the game does not know is refused as that, even if there is no sheet.
    fn find_statistic(&self, typed: &Typed, untrained: UntrainedSkills) -> Result<FoundStatistic> {
        let sheets: Vec<&Sheet> = self.roller.iter().map(|roller| roller.sheet).collect();
        let name = self.sheet_rules().find_rolled(&sheets, typed, untrained)?;

        let roller = self.roller.as_ref().ok_or(Refusal::NoSheet)?;
        Ok(FoundStatistic { value: roller.value_of(&name).into(), name })
    }

    /// Reads dice that may name statistics, as in `d20 + Brawn`.
    fn parse_dice(&self, typed: &Typed) -> Result<Notation> {
        // The grammar takes only text as advice. So a lookup that fails gives none, and leaves its
        // refusal here.
        let failed_lookup = RefCell::new(None);
        let look_up = |name: &Typed| match self.find_statistic(name, UntrainedSkills::Refused) {
            Ok(FoundStatistic { name, value }) => Ok((name.as_str().into(), value)),
            Err(refusal) => {
                failed_lookup.replace(Some(refusal));
                Err(String::new())
            }
        };
        let error = match Notation::parse(typed, &look_up) {
            Ok(notation) => return Ok(notation),
            Err(error) => error,
        };

        let lacks_advice =
            matches!(&error, DiceError::Unreadable { advice, .. } if advice.is_empty());
        match failed_lookup.take() {
            Some(why) if lacks_advice => {
                Err(Refusal::InDice { dice: error.into(), why: why.into() })
            }
            _ => Err(error.into()),
        }
    }
}

/// Dice that are typed just like the game's own roll may lack some of its rules.
fn difference_from_the_games_roll(typed: &Typed, spec: &Spec) -> Option<Value> {
    let (lookalike, difference) = spec.lookalike_dice.as_ref()?;
    if fold(typed.as_str()).starts_with(lookalike.as_str()) {
        return Some(difference.clone().into());
    }
    None
}
