//! Every way in which a file game's roll can fall.

use super::book::{Book, Known};
use super::rolls::{Prepared, Rolled};
use super::said;
use crate::rules::game::prelude::*;

const MOST_THROWS: usize = 300_000;
const MOST_RESULTS: usize = 400;

/// Shows each way in which some dice can fall, one after another.
#[derive(Default)]
struct Odometer {
    /// Each die's face and sides.
    path: Vec<(u32, u32)>,
    thrown: usize,
}

impl Dice for Odometer {
    fn roll(&mut self, sides: u32) -> u32 {
        self.path.extend((self.thrown == self.path.len()).then_some((1, sides)));
        self.thrown += 1;
        self.path[self.thrown - 1].0
    }
}

impl Odometer {
    fn turn(&mut self) -> bool {
        while self.path.pop_if(|(face, sides)| face >= sides).is_some() {}
        self.thrown = 0;
        self.path.last_mut().map(|it| it.0 += 1).is_some()
    }
}

/// Each result stands alone, since a file's outcomes need not follow the total.
pub fn chances(book: &Book, modifiers: &[Modifier]) -> Result<Chances> {
    let prepared = Prepared::new(book, modifiers);
    let rule = Rolled::of(&prepared.given).rule(book).ok_or_else(|| {
        Refusal::because(said(
            "That action has no outcomes. `/odds dice:` gives the odds of its dice.",
        ))
    })?;
    let (notation, asked) = (prepared.notation()?, Vec::from_iter(rule.names_in_the_outcomes()));
    let readings = Vec::from_iter(prepared.readings().filter(|it| asked.contains(&it.0)));
    let mut results = BTreeMap::<(i64, Vec<(Known, i64)>), f64>::new();
    if readings.is_empty() {
        results
            .extend(notation.spread()?.iter().map(|(total, chance)| ((total, Vec::new()), chance)));
    } else {
        let (mut dice, mut effort) = (Odometer::default(), 0);
        while effort == 0 || dice.turn() {
            let rolled = notation
                .roll(&mut dice)
                .map_err(
                    |why| if why == DiceError::TooManyDice { DiceError::TooInvolved } else { why },
                )?
                .swap_remove(0);
            let (faces, ways) =
                (rolled.faces(), dice.path.iter().map(|it| f64::from(it.1)).product::<f64>());
            *results
                .entry((
                    rolled.total,
                    readings.iter().map(|(known, it)| (*known, it.of(&faces))).collect(),
                ))
                .or_default() += 1.0 / ways;
            effort += 1 + (dice.path.len() + readings.len()) / 12;
            if effort > MOST_THROWS {
                return Err(DiceError::TooInvolved.into());
            }
        }
    }
    if results.len() > MOST_RESULTS {
        return Err(DiceError::TooInvolved.into());
    }
    let blank = prepared.blank();
    let each = |((total, read), chance)| {
        (
            Throw { given: [blank.given.clone(), read].concat(), ..blank.clone() },
            Spread::from_iter([(total, chance)]),
        )
    };
    Ok(Chances(results.into_iter().map(each).collect()))
}
