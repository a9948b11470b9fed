//! `/roll` when nothing is owed: any dice, or the game's own roll.

use std::cell::RefCell;

use super::world_line;
use crate::dice::{Dice, DiceError, Notation};
use crate::ids::UserId;
use crate::rules::game::{Context, Occasion, Purpose};
use crate::rules::model::{
    Entry, Fact, GameId, Grade, Modifier, Moment, Origin, Phrase, Refusal, Settings, Sheet,
    SideRoll, State, Term, Throw, Value,
};
use crate::text::{Authored, Typed};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FreeRoll {
    pub dice: Option<Typed>,
    pub stat: Option<Typed>,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    pub label: Option<Authored>,
    pub secret: bool,
}

/// Who makes a free roll.
pub struct Roller<'a> {
    pub user: UserId,
    pub system: GameId,
    pub sheet: Option<&'a Sheet>,
    pub state: &'a State,
    /// Assistance that this roll uses up.
    pub help: Vec<Modifier>,
}

impl Roller<'_> {
    fn stat(&self, typed: &Typed, untrained: bool) -> Result<(Term, i32), Refusal> {
        let system = self.sheet.map_or(self.system, |sheet| sheet.system);
        let name = system.find_rolled(self.sheet.as_slice(), typed, untrained)?;
        let sheet = self.sheet.ok_or(Refusal::NoSheet)?;
        Ok((name.clone(), self.state.stat(sheet, &name)))
    }
}

/// A roll that has been read, and not yet thrown.
pub struct Readied {
    pub game: GameId,
    /// For typed dice, these are already part of the notation.
    pub modifiers: Vec<Modifier>,
    /// `None` for the game's own roll.
    pub notation: Option<Notation>,
    pub notes: Vec<Value>,
}

/// The throws of a roll, and what to say about them.
#[derive(Default)]
struct Made {
    throws: Vec<(Throw, Option<Grade>)>,
    world: Option<Throw>,
    labels: Vec<Typed>,
    notes: Vec<Value>,
}

impl State {
    /// Returns the new state if the roll used up any assistance.
    pub fn roll_freely(
        &self,
        roll: &FreeRoll,
        user: UserId,
        system: GameId,
        sheet: Option<&Sheet>,
        is_an_onlooker: bool,
        cx: &mut Context<'_>,
    ) -> Result<Option<Self>, Refusal> {
        // Using up help is a step of play, which no onlooker takes.
        let player = sheet.filter(|_| !is_an_onlooker);
        let (after, help) = self.help_for(roll, player);
        roll.make(&Roller { user, system, sheet, state: self, help }, player, cx)?;
        Ok(after)
    }

    /// The assistance that a roll would use up, and the state without it if there is any.
    pub fn help_for(
        &self,
        roll: &FreeRoll,
        sheet: Option<&Sheet>,
    ) -> (Option<Self>, Vec<Modifier>) {
        let stat = sheet
            .zip(roll.stat.as_ref())
            .and_then(|(sheet, typed)| sheet.system.find_rolled(&[sheet], typed, true).ok());
        let helped =
            sheet.filter(|sheet| roll.is_a_skill_roll() && self.has_help(sheet, stat.as_ref()));
        let mut after = helped.map(|_| self.clone());
        let help = after
            .as_mut()
            .zip(helped)
            .map(|(state, sheet)| state.take_help(sheet, stat.as_ref()))
            .unwrap_or_default();
        (after, help)
    }
}

impl FreeRoll {
    /// Whether the roll can draw on a sheet, which most typed dice do not.
    pub fn may_need_a_sheet(&self) -> bool {
        self.stat.is_some()
            || self
                .dice
                .as_ref()
                .is_none_or(|d| Notation::parse(d, &|_| Err(String::new())).is_err())
    }

    fn is_a_skill_roll(&self) -> bool {
        self.dice.is_none() || self.stat.is_some()
    }

    fn make(
        &self,
        roller: &Roller<'_>,
        player: Option<&Sheet>,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let label = Authored::checked(self.label.as_ref())?;
        // Only an assisted roll can be undone, so only that one can have dice waiting for it.
        let who = player.filter(|_| self.is_a_skill_roll()).map(|sheet| sheet.id);
        let (occasion, settings) = (
            Occasion { moment: Moment::default(), roller: who, purpose: Purpose::Called },
            cx.settings,
        );
        let (made, faces) = cx.throw(occasion, &[], |dice| self.throw(roller, settings, dice));
        let made = made?;
        let number = cx.roll_number();

        let labels = label
            .into_iter()
            .chain(made.labels.into_iter().map(|text| Authored { by: roller.user, text }));
        let heading =
            Phrase::Roller(roller.sheet.map(|it| it.name.clone()), roller.user, Value::all(labels))
                .into();
        let mut after = made.notes;
        after.extend(Some(world_line(made.world)).filter(|line| !line.is_nothing()));
        let secret_of = self.secret.then_some(roller.user);
        let told = SideRoll {
            number,
            heading,
            words: None,
            throws: made.throws.clone(),
            after,
            secret_of,
        };
        let throws = made.throws.iter().map(|(throw, grade)| (throw, grade.as_ref()));
        let entry = Entry::new(Fact::Rolled(Box::new(told))).rolled(number, &faces, throws);
        cx.log(roller.sheet.filter(|_| !self.secret).into_iter().fold(entry, Entry::about));
        Ok(())
    }

    pub fn ready(&self, roller: &Roller<'_>, settings: &Settings) -> Result<Readied, Refusal> {
        let stated =
            [Modifier::stated(self.mods.as_ref(), roller.system)?, roller.help.clone()].concat();
        let stat = self.stat.as_ref().map(|typed| roller.stat(typed, true)).transpose()?;
        let game = roller
            .sheet
            .filter(|_| self.stat.is_some())
            .map_or(roller.system, |sheet| sheet.system);
        let Some(typed) = &self.dice else {
            let stat = stat
                .zip(roller.sheet)
                .map(|((name, _), sheet)| roller.state.statistic(sheet, &name));
            let modifiers = [stat.unwrap_or_default(), stated].concat();
            return Ok(Readied { game, modifiers, notation: None, notes: Vec::new() });
        };
        let unknown = RefCell::new(None);
        let parsed = Notation::parse(typed, &|typed| match roller.stat(typed, false) {
            Ok((name, value)) => Ok((name.as_str().into(), value.into())),
            Err(why) => {
                unknown.replace(Some(why));
                Err(String::new())
            }
        });
        let mut notation = parsed.map_err(|error| match (&error, unknown.take()) {
            (DiceError::Unreadable { advice, .. }, Some(why)) if advice.is_empty() => {
                Refusal::InDice(error, why.into())
            }
            _ => error.into(),
        })?;
        if let Some(reason) =
            stated.iter().find(|it| it.origin != Origin::Stated && !game.reasons_suit_any_dice())
        {
            return Err(Refusal::OnlyOwnRoll(reason.source.clone()));
        }
        notation.modify(Modifier::net(&stated))?;
        if let Some((name, value)) = stat {
            notation.add(name.as_str().into(), value.into());
        }
        let notes = game
            .restrict(&mut notation, settings)
            .into_iter()
            .chain(notation.doubtful_disadvantage().map(|n| Phrase::ReadAsDisadvantage(n).into()))
            .collect();
        Ok(Readied { game, modifiers: stated, notation: Some(notation), notes })
    }

    pub fn is_graded(&self) -> bool {
        self.against.is_some() || self.is_a_skill_roll()
    }

    fn throw(
        &self,
        roller: &Roller<'_>,
        settings: &Settings,
        dice: &mut dyn Dice,
    ) -> Result<Made, Refusal> {
        let Readied { game, modifiers, notation, notes } = self.ready(roller, settings)?;
        let throws = match &notation {
            None => vec![game.throw(&modifiers, settings, dice)],
            Some(notation) => {
                let sources = Value::commas(&modifiers);
                let rolled = notation.roll(dice)?.into_iter();
                rolled
                    .map(|it| Throw {
                        working: it.working().into(),
                        total: it.total,
                        sources: sources.clone(),
                        ..Throw::default()
                    })
                    .collect()
            }
        };
        let world =
            self.is_graded().then(|| game.challenge(self.against, settings, dice)).flatten();
        let is_hidden = roller.sheet.is_some_and(|sheet| sheet.rolls_in_secret(settings));
        let judged = throws.into_iter().map(|throw| {
            let grade = self
                .is_graded()
                .then(|| game.judge(&throw, self.against, world.as_ref(), settings));
            (Throw { is_hidden, ..throw }, grade)
        });
        let labels = notation.into_iter().filter_map(|notation| notation.label).collect();
        Ok(Made { throws: judged.collect(), world, labels, notes })
    }
}
