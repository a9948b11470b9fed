//! `/roll` when nothing is owed: any dice, or the game's own roll.

use super::context::{Occasion, Purpose};
use super::event::{Entry, Rolled};
use super::roll::{Grade, Modifier, Shown, Throw, world_line};
use super::turn::Moment;
use super::{Context, Refusal, Settings, Sheet, State, System, Term};
use crate::dice::{Dice, Notation};
use crate::ids::UserId;
use crate::text::{Name, Prose, Typed};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FreeRoll {
    pub dice: Option<Typed>,
    pub stat: Option<Typed>,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    pub label: Option<Typed>,
    pub secret: bool,
}

/// Who makes a free roll.
struct Roller<'a> {
    pub user: UserId,
    pub system: System,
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

/// The throws of a roll, and what to say about them.
#[derive(Default)]
struct Made {
    throws: Vec<(Throw, Option<Grade>)>,
    world: Option<Throw>,
    labels: Vec<Typed>,
    notes: Vec<String>,
}

impl State {
    /// Returns the new state if the roll used up any assistance.
    pub fn roll_freely(
        &self,
        roll: &FreeRoll,
        user: UserId,
        system: System,
        sheet: Option<&Sheet>,
        cx: &mut Context<'_>,
    ) -> Result<Option<Self>, Refusal> {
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
        roll.make(&Roller { user, system, sheet, state: self, help }, cx)?;
        Ok(after)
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

    fn make(&self, roller: &Roller<'_>, cx: &mut Context<'_>) -> Result<(), Refusal> {
        let label = Prose::optional(self.label.as_ref())?;
        // Only an assisted roll can be undone, so only that one can have dice waiting for it.
        let name = roller
            .sheet
            .filter(|_| self.is_a_skill_roll())
            .map_or(Name::fixed(""), |sheet| sheet.name.clone());
        let (occasion, settings) = (
            Occasion { moment: Moment::default(), roller: name, purpose: Purpose::Called },
            cx.settings,
        );
        let (made, faces) = cx.throw(occasion, &[], |dice| self.throw(roller, settings, dice));
        let made = made?;
        let number = cx.roll_number();

        let who = match roller.sheet {
            Some(sheet) => format!("**{}** ({})", sheet.name, roller.user),
            None => roller.user.to_string(),
        };
        let labels =
            label.iter().map(Prose::to_string).chain(made.labels.iter().map(Typed::to_string));
        let labels: String = labels.map(|label| format!(" · {label}")).collect();
        let lines =
            made.throws.iter().map(|(throw, grade)| Shown(throw, grade.as_ref()).to_string());
        let lines: Vec<String> = lines.chain(made.notes).collect();
        let text = format!(
            "Roll {number} · {who}{labels}\n{}{}",
            lines.join("\n"),
            world_line(made.world.as_ref())
        );

        let mut entry = match roller.sheet {
            Some(sheet) if !self.secret => Entry::about(sheet, text),
            _ => Entry::new(text),
        };
        if self.secret {
            let public = format!("Roll {number} · {} rolls in secret.", roller.user);
            // The roller reads what the table would have, which may still hide the GM's part.
            entry.conceal(public, roller.user);
        }
        let totals = made.throws.iter().map(|(throw, _)| throw.total).collect();
        let outcomes =
            made.throws.into_iter().filter_map(|(_, grade)| Some(grade?.outcome)).collect();
        entry.roll = Some(Rolled { number, faces, totals, outcomes });
        cx.log(entry);
        Ok(())
    }

    fn throw(
        &self,
        roller: &Roller<'_>,
        settings: &Settings,
        dice: &mut dyn Dice,
    ) -> Result<Made, Refusal> {
        let stated =
            [Modifier::stated(self.mods.as_ref(), roller.system)?, roller.help.clone()].concat();
        let stat = self.stat.as_ref().map(|typed| roller.stat(typed, true)).transpose()?;
        let against = self.against;
        let game = roller
            .sheet
            .filter(|_| self.stat.is_some())
            .map_or(roller.system, |sheet| sheet.system);
        let is_hidden = roller.sheet.is_some_and(|sheet| sheet.rolls_in_secret(settings));
        let Some(typed) = &self.dice else {
            let stat = stat
                .zip(roller.sheet)
                .map(|((name, _), sheet)| roller.state.statistic(sheet, &name));
            let modifiers = [stat.unwrap_or_default(), stated].concat();
            let throw = game.throw(&modifiers, settings, dice);
            let world = game.challenge(against, settings, dice);
            let grade = Some(game.judge(&throw, against, world.as_ref(), settings));
            return Ok(Made {
                throws: vec![(Throw { is_hidden, ..throw }, grade)],
                world,
                ..Made::default()
            });
        };

        let mut notation = Notation::parse(typed, &|typed| match roller.stat(typed, false) {
            Ok((name, value)) => Ok((name.as_str().into(), value.into())),
            Err(refusal) => Err(refusal.to_string()),
        })?;
        if let Some(reason) =
            stated.iter().find(|it| it.source != Modifier::STATED && !game.reasons_suit_any_dice())
        {
            return Err(Refusal::Impossible(format!(
                "{} belongs to the game's own roll. Leave `dice` out.",
                reason.source
            )));
        }
        notation.modify(Modifier::net(&stated))?;
        let graded = against.is_some() || stat.is_some();
        if let Some((name, value)) = stat {
            notation.add(name.as_str().into(), value.into());
        }
        let notes = game.restrict(&mut notation, settings).into_iter().chain(notation.reading());
        let sources = stated.iter().map(Modifier::to_string).collect::<Vec<_>>().join(", ");
        let rolled = notation.roll(dice)?;
        let world = graded.then(|| game.challenge(against, settings, dice)).flatten();
        let throws = rolled.into_iter().map(|rolled| {
            let total = rolled.total;
            let throw = Throw {
                working: rolled.to_string(),
                total,
                sources: sources.clone(),
                is_hidden,
                ..Throw::default()
            };
            let grade = graded.then(|| game.judge(&throw, against, world.as_ref(), settings));
            (throw, grade)
        });
        let labels = notation.label.iter().cloned().collect();
        let throws = throws.collect();
        Ok(Made { throws, world, labels, notes: notes.collect() })
    }
}
