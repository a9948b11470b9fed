//! What the numbers in format 2's `given` stood for.

use serde_json::Value;

use crate::game_file::FileGame;
use crate::game_file::ruleset::{ActionRule, Consequence, RollRule, Ruleset, quantities_in};
use crate::rules::model::formula::Quantity;
use crate::rules::model::roll::{RollKind, RollValue, RollValues};

/// Its value says which roll it was: its place in the file, or one of the codes in
/// [`OldKeys::kind`].
const WHICH_ROLL: u16 = u16::MAX;

pub struct OldKeys<'a> {
    ruleset: Option<&'a Ruleset>,
    /// Each with its key.
    quantities: Vec<(u16, Quantity)>,
}

impl<'a> OldKeys<'a> {
    /// A bundled game's text was stored only once a conflict had begun. Of those games, only
    /// Blades in the Dark asked anything of a throw but its total.
    pub fn of(game: Option<&'a FileGame>, name: &Value) -> Self {
        let ruleset = game.map(FileGame::ruleset);
        let quantities = match ruleset {
            Some(ruleset) => (0..).zip(in_order_of_first_use(ruleset)).collect(),
            None if name == "Blades in the Dark" => {
                vec![(16, Quantity::Bonus), (17, Quantity::Count(6))]
            }
            None => Vec::new(),
        };
        Self { ruleset, quantities }
    }

    pub fn kind(&self, given: &[(u16, i64)]) -> RollKind {
        let code = given.iter().find(|(key, _)| *key == WHICH_ROLL).map_or(0, |(_, code)| *code);
        match code {
            0 => RollKind::Usual,
            1.. => {
                let roll =
                    self.ruleset.and_then(|ruleset| ruleset.rolls.get(usize::try_from(code).ok()?));
                roll.map_or(RollKind::Usual, |roll| RollKind::Named(roll.name.clone()))
            }
            -1 => RollKind::Initiative,
            // Typed dice and an action's amounts have no outcomes, and what they did is in the
            // ledger.
            _ => RollKind::Typed(Default::default()),
        }
    }

    pub fn values(&self, given: &[(u16, i64)]) -> RollValues {
        let mut values = RollValues::default();
        for (key, quantity) in &self.quantities {
            if let Some((_, value)) = given.iter().find(|(given_key, _)| given_key == key) {
                values.set(quantity.clone(), RollValue::Number(*value));
            }
        }
        values
    }
}

/// Release 2 numbered each quantity as its reader first came to it, and this is the way that it
/// went.
fn in_order_of_first_use(ruleset: &Ruleset) -> Vec<Quantity> {
    let mut uses = Vec::new();
    for derived in &ruleset.derived {
        uses.extend_from_slice(&derived.formula.quantities);
    }
    for track in &ruleset.tracks {
        uses.extend(track.formulas().flat_map(|formula| formula.quantities.clone()));
        uses.extend(quantities_in(&track.out));
    }
    uses.extend(ruleset.rolls.iter().flat_map(uses_in_a_roll));
    uses.extend(IN_THE_PLAIN_ROLL);
    for effect in ruleset.catalogue.effects() {
        uses.extend(effect.each_turn.iter().flat_map(Consequence::quantities));
    }
    uses.extend(ruleset.turns.initiative.quantities_in_the_dice());
    uses.extend(ruleset.turns.squares_a_move.iter().flat_map(|formula| formula.quantities.clone()));
    uses.extend(ruleset.common.actions.iter().flat_map(uses_in_an_action));

    let mut quantities = Vec::new();
    for quantity in uses {
        if !quantities.contains(&quantity) {
            quantities.push(quantity);
        }
    }
    quantities
}

/// It read that roll after the file's own, and for each of those that had no outcomes.
const IN_THE_PLAIN_ROLL: [Quantity; 2] = [Quantity::Margin, Quantity::Stat];

fn uses_in_a_roll(roll: &RollRule) -> Vec<Quantity> {
    let mut uses = Vec::new();
    uses.extend(roll.dice.iter().flat_map(|dice| quantities_in(&dice.when)));
    uses.extend(roll.dice.iter().flat_map(|dice| dice.formula.quantities.clone()));
    uses.extend(roll.listed_outcomes.iter().flat_map(|outcome| quantities_in(&outcome.when)));
    uses.extend(roll.against.iter().flat_map(|against| against.quantities.clone()));
    if roll.listed_outcomes.is_empty() {
        uses.extend(IN_THE_PLAIN_ROLL);
    }
    uses
}

fn uses_in_an_action(action: &ActionRule) -> Vec<Quantity> {
    let mut uses = Vec::new();
    for formula in
        [&action.most_targets, &action.range, &action.against, &action.save].into_iter().flatten()
    {
        uses.extend_from_slice(&formula.quantities);
    }
    uses.extend(quantities_in(&action.terms.needs));
    uses.extend(action.terms.payments.iter().flat_map(|payment| payment.amount.quantities.clone()));
    uses.extend(action.consequences().flat_map(Consequence::quantities));
    uses
}
