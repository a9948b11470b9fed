//! Reading `mods`: Advantage, a bonus or some dice, perhaps with a condition.

use super::consequence::split_off_condition;
use super::formula::{Known, Usage, formula};
use super::key::{Key, Table};
use super::syntax::tidy;
use super::{NamedKey, TakenNames};
use crate::dice::Mods;
use crate::game_file::fault::FileProblem;
use crate::game_file::ruleset::{ModsAmount, ModsRule, quantities_in};
use crate::text::Typed;

impl Table<'_> {
    pub fn mods(&self, wanted: &str, known: Known) -> Vec<ModsRule> {
        let read = |key: Key| {
            let rule = key.check(mods_rule(&key.expression()?, known))?;
            key.note_lookups(quantities_in(&rule.when));
            Some(rule)
        };
        let Some(table) = self.get(wanted).filter(|key| key.is_a_table()) else {
            return self.items_of(wanted).into_iter().filter_map(read).collect();
        };

        let mut rules = Vec::new();
        for NamedKey { name, key } in TakenNames::default().take(table.keys()) {
            let unnamed = key.items().into_iter().filter_map(read);
            rules.extend(unnamed.map(|rule| ModsRule { name: Some(name.clone()), ..rule }));
        }
        rules
    }
}

fn mods_rule(written: &str, known: Known) -> Result<ModsRule, FileProblem> {
    let whole = tidy(written)?;
    let (when, text) = split_off_condition(&whole, known)?;
    let typed = Typed::from(text);
    let has_dice = Mods::take_dice(&typed).is_ok_and(|(_, dice)| !dice.is_empty());
    let as_a_formula = || formula(text.trim_start_matches('+'), known, Usage::Amount);
    let amount = match Mods::parse(&typed) {
        Ok(mods) if !has_dice => ModsAmount::Fixed(mods),
        // Without a sign it is more likely a slip in a word such as `advantage` than a name.
        Err(why) if !has_dice && !text.starts_with(['+', '-']) => {
            ModsAmount::Formula(as_a_formula().map_err(|_| FileProblem::Dice(why))?)
        }
        _ => ModsAmount::Formula(as_a_formula()?),
    };
    Ok(ModsRule { name: None, when, amount })
}
