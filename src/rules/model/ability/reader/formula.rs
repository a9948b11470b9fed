//! Reads a deed whose amount has dice or statistics in it: `heal 1d8 + Wisdom`.
//!
//! A plain number is put in the formula's place, and the phrase is then read as any other is. So a
//! formula can stand wherever a number can, and changes the meaning of no phrase that has none.

use super::AbilityReader;
use super::names::coined_name;
use crate::rules::model::ability::amount_formula::FormulaPart;
use crate::rules::model::ability::{AmountFormula, ClauseKind};
use crate::rules::model::spec::Term;
use crate::text::{Typed, fold};

/// The number that stands in for a formula.
const STAND_IN: i32 = 97;
const MOST_OPERANDS: usize = 8;
/// In one formula, at the greatest x.
const MOST_DICE: usize = 100;
const GREATEST_X: i32 = 99;
/// A longer phrase is prose.
const MOST_CHARACTERS: usize = 120;

/// A formula in a phrase.
pub struct FoundFormula {
    pub formula: AmountFormula,
    /// The phrase, with a number in its place.
    pub plain_phrase: Typed,
}

/// Some parts of a formula, and the text that follows them.
type Taken<'t> = (Vec<FormulaPart>, &'t str);

impl FoundFormula {
    /// The deed that its plain phrase was read as, with 1 or −1 for an amount. `None` unless the
    /// formula stands where an amount does.
    pub fn as_its_amount(&self, mut deed: ClauseKind) -> Option<ClauseKind> {
        // `lower DEXT by PERC` could be read either way round.
        if self.formula.lone_statistic().is_some() && matches!(deed, ClauseKind::Shift(..)) {
            return None;
        }
        let amount = match &mut deed {
            ClauseKind::Deal(amount, _)
            | ClauseKind::ExtraDamage(amount)
            | ClauseKind::DamageOnNextAttack(amount)
            | ClauseKind::Heal(amount, _)
            | ClauseKind::Shift(amount, _)
            | ClauseKind::Give { strength: Some(amount), .. } => amount,
            _ => return None,
        };
        if amount.fixed.abs() != STAND_IN || amount.times_x != 0 {
            return None;
        }
        amount.fixed = amount.fixed.signum();
        Some(deed)
    }
}

impl AmountFormula {
    fn lone_statistic(&self) -> Option<&Term> {
        match &self.parts[..] {
            [FormulaPart::Statistic { name, .. }] => Some(name),
            _ => None,
        }
    }
}

impl AbilityReader<'_> {
    /// Whatever could be the phrase's amount, from left to right.
    pub fn formulas_in(&self, phrase: &Typed) -> Vec<FoundFormula> {
        let text = fold(phrase.as_str());
        let mut found = Vec::new();
        if text.len() > MOST_CHARACTERS {
            return found;
        }
        for (start, _) in text.char_indices() {
            let (before, rest) = text.split_at(start);
            if !before.ends_with(char::is_alphanumeric)
                && rest.starts_with(char::is_alphanumeric)
                && let Some((formula, after)) = self.leading_formula(rest, phrase)
                && !self.is_what_is_restored(&formula, before, after)
            {
                let plain_phrase = [before, &STAND_IN.to_string(), after].concat().into();
                found.push(FoundFormula { formula, plain_phrase });
            }
        }
        found
    }

    /// `heal Stamina` and `restore Willpower` say what, and not how much.
    fn is_what_is_restored(&self, formula: &AmountFormula, before: &str, after: &str) -> bool {
        let Some(name) = formula.lone_statistic() else { return false };
        let is_the_last_word = !after.contains(char::is_alphabetic);
        self.spec.lexicon.healed.contains(name) || (is_the_last_word && !before.starts_with("heal"))
    }

    /// `None` for one that is only numbers, or that has too many dice.
    fn leading_formula<'t>(
        &self,
        text: &'t str,
        phrase: &Typed,
    ) -> Option<(AmountFormula, &'t str)> {
        let (mut parts, mut rest) = self.leading_operand(text)?;
        for _ in 1..MOST_OPERANDS {
            let Some((operator, after)) = leading_operator(rest) else { break };
            let operand = self.leading_operand(after);
            let operand = operand.or_else(|| self.leading_skill(after, &parts));
            let Some((operand, after)) = operand else { break };
            parts.push(FormulaPart::Notation(operator.to_string()));
            parts.extend(operand);
            rest = after;
        }

        let has_a_statistic =
            parts.iter().any(|part| matches!(part, FormulaPart::Statistic { .. }));
        let formula = AmountFormula { parts, phrase: phrase.clone() };
        let notation = formula.with_values(GREATEST_X, |_| 1).notation().ok()?;
        let is_worked_out = has_a_statistic || notation.has_dice();
        if is_worked_out && notation.usual_dice() <= MOST_DICE {
            Some((formula, rest))
        } else {
            None
        }
    }

    fn leading_operand<'t>(&self, text: &'t str) -> Option<Taken<'t>> {
        let (word, rest) = split_off_a_word(text);
        let notation = |text: &str| FormulaPart::Notation(text.to_owned());
        let parts = if is_a_number(word) || is_dice(word) {
            vec![notation(word)]
        } else if let Some(dice) = word.strip_prefix('x')
            && (dice.is_empty() || (dice.starts_with('d') && is_dice(dice)))
        {
            vec![FormulaPart::X(dice.to_owned())]
        } else if let Some(factor) = word.strip_suffix('x')
            && is_a_number(factor)
        {
            vec![notation(factor), notation("*"), FormulaPart::X(String::new())]
        } else {
            return self.leading_statistic(text);
        };
        Some((parts, rest))
    }

    /// The longest name that fits. `your Wisdom modifier` is Wisdom.
    fn leading_statistic<'t>(&self, text: &'t str) -> Option<Taken<'t>> {
        let text = after_word("your", text).or(after_word("my", text)).unwrap_or(text).trim_start();
        let mut fits = Vec::new();
        for statistic in &self.spec.stats {
            for spelling in [&statistic.name].into_iter().chain(&statistic.abbreviation) {
                if let Some(rest) = after_word(&fold(spelling.as_str()), text) {
                    fits.push((&statistic.name, rest));
                }
            }
        }
        let (name, rest) = fits.into_iter().min_by_key(|(_, rest)| rest.len())?;
        let rest = after_word(" modifier", rest).or(after_word(" mod", rest)).unwrap_or(rest);
        Some((vec![FormulaPart::Statistic { name: name.clone(), value: 0 }], rest))
    }

    /// Where skills take any name, a word that is added to dice is one.
    fn leading_skill<'t>(&self, text: &'t str, earlier: &[FormulaPart]) -> Option<Taken<'t>> {
        let (word, rest) = split_off_a_word(text);
        let follows_dice =
            earlier.iter().any(|part| matches!(part, FormulaPart::Notation(text) if is_dice(text)));
        let means_something_else = self.status(&[word]).is_some()
            || self.term_among(&[word], &self.spec.lexicon.damage).is_some();
        if !self.spec.takes_any_skill || !follows_dice || means_something_else {
            return None;
        }
        Some((vec![FormulaPart::Statistic { name: coined_name(word)?, value: 0 }], rest))
    }
}

fn leading_operator(text: &str) -> Option<(char, &str)> {
    let mut characters = text.trim_start().chars();
    let operator = match characters.next()? {
        '×' => '*',
        operator @ ('+' | '-' | '*' | '/') => operator,
        _ => return None,
    };
    Some((operator, characters.as_str().trim_start()))
}

fn split_off_a_word(text: &str) -> (&str, &str) {
    let is_past_it = |character: char| !character.is_alphanumeric() && character != '!';
    text.split_at(text.find(is_past_it).unwrap_or(text.len()))
}

/// What follows, if the text begins with the whole of this word.
fn after_word<'t>(word: &str, text: &'t str) -> Option<&'t str> {
    text.strip_prefix(word).filter(|rest| !rest.starts_with(char::is_alphanumeric))
}

fn is_a_number(word: &str) -> bool {
    word.parse::<u16>().is_ok()
}

/// `d8`, `2d6` or `4d6kh3`
fn is_dice(word: &str) -> bool {
    let die = word.trim_start_matches(|character: char| character.is_ascii_digit());
    die.strip_prefix('d').is_some_and(|size| size.starts_with(|digit: char| digit.is_ascii_digit()))
}
