use crate::rules::model::{
    Amount, Modifier, Phrase, Remark, RollKind, RollValues, Value, apply, is_default, stored,
};

/// Dice and modifiers, worked out.
#[apply(stored!)]
#[derive(Default)]
pub struct Throw {
    pub working: Value,
    pub total: i64,
    /// Where each of the mods came from.
    pub sources: Value,
    /// What its statistics added.
    pub statistic: i64,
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
    /// Why it could not be worked out.
    pub fault: Option<Remark>,
    /// Only the GM may know its numbers.
    pub is_hidden: bool,
}

impl Throw {
    /// Without what only its game needs, to judge it.
    pub fn for_the_log(self) -> Self {
        Self { kind: RollKind::Usual, values: RollValues::default(), amounts: Vec::new(), ..self }
    }

    /// Adds the statistics and the flat mods to what the dice show.
    pub fn add_up(dice: impl Into<Value>, shown: i64, modifiers: &[Modifier]) -> Self {
        let (statistic, flat) = (Modifier::statistics(modifiers).into(), Modifier::flat(modifiers));
        let statistics = modifiers.iter().filter(|it| matches!(it.amount, Amount::Statistic(_)));
        let sources = modifiers.iter().filter(|it| matches!(it.amount, Amount::Mods(_)));
        Self {
            working: Phrase::Sum {
                dice: dice.into(),
                statistics: Value::all(statistics),
                flat: (flat.bonus != 0).then(|| Value::signed(flat.bonus)).into(),
            }
            .into(),
            total: shown + statistic + i64::from(flat.bonus),
            sources: Value::commas(sources),
            statistic,
            ..Self::default()
        }
    }
}
