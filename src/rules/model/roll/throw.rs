//! What the dice and the modifiers come to.

use super::{Modifier, RollKind, RollValues};
use crate::rules::model::fact::{Phrase, Remark, Value};
use crate::rules::model::{apply, is_default, stored};

/// Dice and modifiers, added up. It has yet to be judged against anything.
#[apply(stored!)]
#[derive(Default)]
pub struct Throw {
    /// The sum as it is shown: the dice, the statistics and any bonus.
    pub working: Value,
    pub total: i64,
    /// What else it is judged by, to show after its total: other dice, or a number to get under.
    pub beside: Value,
    /// Where each of the mods came from.
    pub sources: Value,
    /// What its statistics added.
    pub statistic: i64,
    /// The dice themselves make it a critical.
    pub is_crit: bool,
    /// What the first dice showed, in a game whose criticals go by that.
    pub natural: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: RollKind,
    /// What else it is judged by: the roller's numbers as they were, and what the dice showed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: RollValues,
    /// For [`RollKind::Amounts`]: for each target, what each change with dice came to.
    pub amounts: Vec<Vec<i64>>,
    /// Why it could not be worked out, as when a game file's formula divides by zero.
    pub fault: Option<Remark>,
    /// Only the GM may know its numbers.
    pub is_hidden: bool,
}

impl Throw {
    /// Adds the statistics and the bonus to `dice_total`. `dice` is how the dice are to be shown.
    pub fn add_up(dice: impl Into<Value>, dice_total: i64, modifiers: &[Modifier]) -> Self {
        let statistic = i64::from(Modifier::sum_of_statistics(modifiers));
        let bonus = Modifier::sum_of_mods(modifiers).bonus;
        let working = Phrase::Sum {
            dice: dice.into(),
            statistics: Value::list(modifiers.iter().filter(|modifier| modifier.is_a_statistic())),
            flat: if bonus == 0 { Value::default() } else { Value::signed(bonus) },
        };
        Self {
            working: working.into(),
            total: dice_total + statistic + i64::from(bonus),
            sources: Value::commas(modifiers.iter().filter(|modifier| modifier.is_mods())),
            statistic,
            ..Self::default()
        }
    }

    /// `None` if only the GM may know it.
    pub fn open_total(&self) -> Option<i64> {
        if self.is_hidden { None } else { Some(self.total) }
    }

    /// Without the parts that are needed only to judge it.
    pub fn for_the_log(self) -> Self {
        Self { kind: RollKind::Usual, values: RollValues::default(), amounts: Vec::new(), ..self }
    }
}
