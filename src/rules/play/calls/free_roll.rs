//! `/roll` when nothing is owed, and a roll in prose: any dice, or the game's own roll.
//!
//! `ready_roll.rs` reads what was typed. This file throws the dice, grades them and logs them.

use super::checks::Check;
use super::ready_roll::ReadyRoll;
use super::roller::rolls_out_of_sight;
use super::world_line;
use crate::dice::{Dice, KeptDie, Notation};
use crate::ids::UserId;
use crate::rules::game::Context;
use crate::rules::model::action::Chosen;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Entry, Fact, Phrase, Refusal, Result, SideRoll, Value};
use crate::rules::model::roll::{
    Amendment, Grade, Occasion, Roll, RollPurpose, RollVisibility, RuledOutcome, Throw,
};
use crate::rules::model::spec::GameId;
use crate::rules::model::state::State;
use crate::text::{Authored, Typed};

/// A roll that nobody has asked for, as it was typed.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FreeRoll {
    /// `None` for the game's own roll.
    pub dice: Option<Typed>,
    pub stat: Option<Typed>,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    pub label: Option<Authored>,
    pub secret: bool,
    /// `Some` for a roll that stands in prose, with those to whom the prose was whispered.
    pub inline: Option<Vec<UserId>>,
}

/// Who makes a free roll.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Thrower {
    pub user: UserId,
    /// The table's game, which may not be the sheet's.
    pub game: GameId,
    pub sheet: Option<Sheet>,
    /// An onlooker's rolls are no steps of play, and so use up no help.
    pub is_an_onlooker: bool,
    pub is_a_gm: bool,
}

/// How a free roll fell.
struct FreeRollResult {
    /// Typed dice may be several rolls, of which only some have an outcome.
    throws: Vec<(Throw, Option<Grade>)>,
    /// The world's own roll, in a game where a roll faces one and not a number.
    world: Option<Throw>,
    /// The outcome that the GM has given it in a correction.
    ruled: Option<RuledOutcome>,
    /// The offers that have been taken up after it.
    chosen: Vec<Chosen>,
}

/// Reads, throws and logs a free roll. A character's own roll then has its usual aftermath.
pub fn roll_freely(
    state: &mut State,
    roll: &FreeRoll,
    thrower: &Thrower,
    context: &mut Context,
) -> Result {
    let label = Authored::checked_as_a_label(roll.label.as_ref())?;
    let mut ready = roll.ready(state, thrower, context.table_games)?;
    let sheet = thrower.sheet.as_ref();
    let is_hidden =
        sheet.is_some_and(|sheet| rolls_out_of_sight(state, context.table_games, sheet));

    let (result, number, faces) =
        context.throw_numbered(roll.occasion(thrower), &[], |dice, amendment| {
            throw_and_grade(roll, &mut ready, amendment, is_hidden, dice)
        });
    let result = result?;
    if result.ruled.is_some() && !roll.is_graded() {
        return Err(Refusal::NoOutcome(number));
    }

    let FreeRollResult { throws, world, ruled, chosen } = result;
    let side_roll = SideRoll {
        number,
        heading: heading(&ready, label, thrower).into(),
        throws: throws
            .iter()
            .map(|(throw, grade)| (throw.clone().for_the_log(), grade.clone()))
            .collect(),
        after: closing_lines(&ready, world, thrower),
        secret_of: roll.secret.then_some(thrower.user),
        is_inline: roll.inline.is_some(),
        is_a_spoiler: false,
        hearers: roll.inline.clone().unwrap_or_default(),
    };
    let sheet_to_name = sheet.filter(|_| !roll.secret);

    let in_play = ready.roller.filter(|_| !thrower.is_an_onlooker);
    let (Some(roller), Some((throw, _))) = (in_play, throws.into_iter().next()) else {
        log(side_roll, &faces, sheet_to_name, context);
        return Ok(());
    };
    let own_roll = Roll { number, faces, modifiers: ready.request.modifiers, throw, ruled, chosen };

    // What follows from a check is public, and an inline roll is part of a post.
    let is_open = !roll.secret && roll.inline.is_none();
    if let Some(statistic) = ready.statistic
        && is_open
        && roller.makes_checks(state)
    {
        let check = Check { roll: own_roll, statistic, against: roll.against };
        return roller.settle_check(state, check, context, |revised, context| {
            let grade =
                roller.rules.judge(&revised.throw, roll.against, None).overruled(&revised.ruled);
            let throws = vec![(revised.throw.clone().for_the_log(), Some(grade))];
            log(
                SideRoll { number: revised.number, throws, ..side_roll },
                &revised.faces,
                sheet_to_name,
                context,
            );
        });
    }
    log(side_roll, &own_roll.faces, sheet_to_name, context);
    roller.apply_aftermath(state, &own_roll, context)
}

fn log(side_roll: SideRoll, faces: &[KeptDie], sheet: Option<&Sheet>, context: &mut Context) {
    let throws = side_roll.throws.iter().map(|(throw, grade)| (throw, grade.as_ref()));
    let entry = Entry::new(Fact::Rolled(Box::new(side_roll.clone()))).with_throws(
        side_roll.number,
        faces,
        throws,
    );
    context.log(match sheet {
        Some(sheet) => entry.about(sheet),
        None => entry,
    });
}

impl FreeRoll {
    /// Whether the roll can draw on a sheet, which most typed dice do not.
    pub fn may_need_a_sheet(&self) -> bool {
        let has_plain_dice = self
            .dice
            .as_ref()
            .is_some_and(|dice| Notation::parse_without_statistics(dice.as_str()).is_ok());
        self.stat.is_some() || !has_plain_dice
    }

    /// Whether it has an outcome, and not only a total.
    pub fn is_graded(&self) -> bool {
        self.against.is_some() || self.is_a_skill_roll()
    }

    /// Whether it is a character's roll in play, and not just some dice that a member throws.
    pub(super) fn counts_in_play(&self, thrower: &Thrower) -> bool {
        self.is_a_skill_roll() && !thrower.is_an_onlooker
    }

    fn is_a_skill_roll(&self) -> bool {
        self.dice.is_none() || self.stat.is_some()
    }

    /// This decides which undone roll's dice it gets again.
    fn occasion(&self, thrower: &Thrower) -> Occasion {
        let occasion = match &thrower.sheet {
            Some(sheet) if self.counts_in_play(thrower) => {
                Occasion::outside_the_turns(Some(sheet.id), RollPurpose::Called)
            }
            _ => Occasion::outside_the_turns(None, RollPurpose::Loose(thrower.user.fingerprint())),
        };
        let showing = if self.secret {
            RollVisibility::Unseen
        } else if self.inline.is_some() {
            RollVisibility::Inline
        } else {
            RollVisibility::Plain
        };
        Occasion { showing, ..occasion }
    }
}

/// `amendment` is what the GM has changed about the roll, if it is being played again.
fn throw_and_grade(
    roll: &FreeRoll,
    ready: &mut ReadyRoll,
    amendment: &Amendment,
    is_hidden: bool,
    dice: &mut dyn Dice,
) -> Result<FreeRollResult> {
    ready.add_the_gms_mods(amendment.mods)?;
    let ungraded_throws = ready.throw(dice)?;

    let rules = ready.rules;
    let mut world = None;
    let mut throws_to_grade = 0;
    if roll.is_graded() {
        world = rules.throw_for_the_world(roll.against, dice);
        // The second roll of `d20; 2d6` is damage, as a rule, and has no outcome.
        throws_to_grade = ready.notation.as_ref().map_or(1, Notation::repeats);
    }

    let mut throws = Vec::new();
    for (index, throw) in ungraded_throws.into_iter().enumerate() {
        let throw = Throw { is_hidden, ..throw };
        let grade = if index < throws_to_grade {
            Some(rules.judge(&throw, roll.against, world.as_ref()).overruled(&amendment.ruled))
        } else {
            None
        };
        throws.push((throw, grade));
    }
    Ok(FreeRollResult {
        throws,
        world,
        ruled: amendment.ruled.clone(),
        chosen: amendment.chosen.clone(),
    })
}

/// Who rolls, and the roll's labels: its saved rolls, its `label`, and any `# comment` on its dice.
fn heading(ready: &ReadyRoll, label: Option<Authored>, thrower: &Thrower) -> Phrase {
    let mut labels: Vec<Value> = ready.saved_rolls.iter().map(Value::from).collect();
    labels.extend(label.map(Value::from));
    if let Some(notation) = &ready.notation
        && let Some(comment) = &notation.label
    {
        labels.push(Authored { by: thrower.user, text: comment.clone() }.into());
    }

    let name = thrower.sheet.as_ref().map(|sheet| sheet.name.clone());
    Phrase::Roller { name, user: thrower.user, labels: Value::List(labels) }
}

fn closing_lines(ready: &ReadyRoll, world: Option<Throw>, thrower: &Thrower) -> Vec<Value> {
    let mut lines = ready.notes.clone();
    let Some(world) = world else { return lines };

    // The table could not otherwise tell this from a roll against the GM's own number.
    if let Some(against) = ready.request.against
        && !thrower.is_a_gm
    {
        lines.push(Phrase::OwnNumber(against).into());
    }
    lines.push(world_line(world));
    lines
}
