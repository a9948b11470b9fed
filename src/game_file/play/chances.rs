//! Every way in which a file game's roll can fall.

use super::said::Said;
use super::throw::{AllTheDice, Fallen, before_the_dice};
use crate::dice::Notation;
use crate::game_file::ruleset::Ruleset;
use crate::rules::game::prelude::*;

/// About how many throws are tried before giving up.
const MOST_EFFORT: usize = 300_000;
/// A throw of so many dice counts as one more.
const DICE_FOR_AN_EFFORT: usize = 12;
const MOST_RESULTS: usize = 600;

/// All that a roll's outcomes can tell about one way for its dice to fall.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fall {
    total: i64,
    /// The value of each thing that the outcomes ask about the dice.
    shown: Vec<i64>,
}

/// Each result stands alone, since a file's outcomes need not follow the total.
pub fn chances(ruleset: &Ruleset, request: &RollRequest) -> Result<Chances> {
    chances_counting_effort(ruleset, request, &mut 0)
}

/// It adds about how many throws it has tried to `effort_so_far`.
pub fn chances_counting_effort(
    ruleset: &Ruleset,
    request: &RollRequest,
    effort_so_far: &mut usize,
) -> Result<Chances> {
    let roll = ruleset.roll(&request.kind).ok_or(Refusal::because(Said::NoOutcomes))?;
    let all_the_dice = AllTheDice::of(ruleset, request)?;
    let mut asked = Vec::new();
    for quantity in roll.quantities_in_the_outcomes() {
        if quantity.is_on_the_dice() && !asked.contains(&quantity) {
            asked.push(quantity);
        }
    }

    let falls = if asked.is_empty() && all_the_dice.added.is_empty() {
        by_total(&all_the_dice.own)?
    } else {
        by_trying_each(&all_the_dice, &asked, effort_so_far)?
    };
    if falls.len() > MOST_RESULTS {
        return Err(DiceError::TooInvolved.into());
    }

    let blank = before_the_dice(ruleset, request);
    let mut chances = Vec::new();
    for (Fall { total, shown }, chance) in falls {
        let mut throw = blank.clone();
        for (quantity, value) in asked.iter().zip(shown) {
            throw.values.set(quantity.clone(), RollValue::Number(value));
        }
        chances.push((throw, Spread::from_iter([(total, chance)])));
    }
    Ok(Chances(chances))
}

fn by_total(notation: &Notation) -> Result<BTreeMap<Fall, f64>, DiceError> {
    let spread = notation.spread()?;
    Ok(spread.iter().map(|(total, chance)| (Fall { total, shown: Vec::new() }, chance)).collect())
}

fn by_trying_each(
    all_the_dice: &AllTheDice,
    asked: &[Quantity],
    effort: &mut usize,
) -> Result<BTreeMap<Fall, f64>, DiceError> {
    let mut falls = BTreeMap::new();
    let AllTheDice { own, added, beside, .. } = all_the_dice;
    let is_one_hand = own.is_one_hand() && added.is_empty() && beside.is_empty();
    let mut dice = Odometer { ignores_order: is_one_hand, ..Odometer::default() };
    let most_effort = *effort + MOST_EFFORT;
    loop {
        let Fallen { total, shown: all_shown, .. } = match all_the_dice.fall(&mut dice) {
            Ok(fallen) => fallen,
            Err(DiceError::TooManyDice) => return Err(DiceError::TooInvolved),
            Err(other) => return Err(other),
        };

        let value_of = |wanted| {
            all_shown.iter().find(|(quantity, _)| quantity == wanted).map_or(0, |(_, value)| *value)
        };
        let fall = Fall { total, shown: asked.iter().map(value_of).collect() };
        *falls.entry(fall).or_default() += dice.chance();

        *effort += 1 + (dice.wheels.len() + asked.len()) / DICE_FOR_AN_EFFORT;
        if *effort > most_effort {
            return Err(DiceError::TooInvolved);
        }
        if !dice.turn() {
            return Ok(falls);
        }
    }
}

/// Dice that show each way in which they can fall, one throw after another.
#[derive(Default)]
struct Odometer {
    /// One for each die of the throw.
    wheels: Vec<Wheel>,
    /// How many of them this throw has read.
    read: usize,
    /// It shows only the throws whose faces never go down. Each stands for all of its orders.
    ignores_order: bool,
}

struct Wheel {
    face: u32,
    sides: u32,
}

impl Dice for Odometer {
    fn roll(&mut self, sides: u32) -> u32 {
        if self.read == self.wheels.len() {
            let face = match self.wheels.last() {
                Some(last) if self.ignores_order => last.face,
                _ => 1,
            };
            self.wheels.push(Wheel { face, sides });
        }
        self.read += 1;
        self.wheels[self.read - 1].face
    }
}

impl Odometer {
    /// Of fair dice falling just as these stand.
    fn chance(&self) -> f64 {
        let mut chance = 1.0;
        let mut dice_so_far = 0.0;
        for alike in self.wheels.chunk_by(|wheel, next| wheel.face == next.face) {
            for (wheel, alike_so_far) in alike.iter().zip(1..) {
                dice_so_far += 1.0;
                let orders =
                    if self.ignores_order { dice_so_far / f64::from(alike_so_far) } else { 1.0 };
                chance *= orders / f64::from(wheel.sides);
            }
        }
        chance
    }

    /// Says whether there is another way.
    fn turn(&mut self) -> bool {
        self.read = 0;
        while self.wheels.pop_if(|wheel| wheel.face >= wheel.sides).is_some() {}
        let Some(last) = self.wheels.last_mut() else { return false };
        last.face += 1;
        true
    }
}
