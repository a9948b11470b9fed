//! Reading the `mods` option, such as `a1, +2` or `inelegant, size a1`.
//!
//! Each part between commas may name one of the game's reasons for a modifier. A reason alone has
//! its usual size, and a number with no sign beside it gives it another.

use super::Modifier;
use crate::dice::{DiceError, Mods};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::spec::{Spec, Term};
use crate::text::{Typed, fold};

impl Modifier {
    /// Reads a player's `mods`: a modifier for each reason, and then one for all the other parts.
    pub fn parse(typed: Option<&Typed>, spec: &Spec) -> Result<Vec<Self>> {
        match typed {
            Some(typed) => ModsReader { typed, spec }.read(),
            None => Ok(Vec::new()),
        }
    }

    /// Reads the GM's `mods`, which are shown as the GM's whatever their reason.
    pub fn parse_net(typed: &Typed, spec: &Spec) -> Result<Mods> {
        let modifiers = ModsReader { typed, spec }.read()?;
        Ok(Self::sum_of_mods(&modifiers))
    }
}

struct ModsReader<'a> {
    /// The whole of the option.
    typed: &'a Typed,
    spec: &'a Spec,
}

/// A part of the option that names a reason.
struct PartWithAReason {
    reason: Term,
    usual_mods: Option<Mods>,
    /// The part without the reason's name.
    rest: String,
}

impl ModsReader<'_> {
    fn read(&self) -> Result<Vec<Modifier>> {
        let mut modifiers = Vec::new();
        let mut unexplained_parts = Vec::new();
        for part in self.typed.as_str().split([',', ';']) {
            match self.find_reason(part) {
                Some(part) => modifiers.extend(self.modifiers_for(part)?),
                None => unexplained_parts.push(part),
            }
        }

        let unexplained = self.parse_mods(unexplained_parts.join(","))?;
        modifiers.extend(Modifier::unexplained(unexplained));
        Ok(modifiers)
    }

    /// The first of the game's reasons that the part names, in full or by its first word.
    fn find_reason(&self, part: &str) -> Option<PartWithAReason> {
        let words = self.with_reasons_unhyphenated(fold(part));
        for (reason, usual_mods) in &self.spec.modifier_reasons {
            let name = fold(reason.as_str());
            let first_word = name.split(' ').next().unwrap_or_default();
            for spelling in [name.as_str(), first_word] {
                if words.contains(spelling) {
                    return Some(PartWithAReason {
                        reason: reason.clone(),
                        usual_mods: *usual_mods,
                        rest: words.replacen(spelling, " ", 1).replace(['(', ')', ':'], " "),
                    });
                }
            }
        }
        None
    }

    /// Makes `double-bloom` two words, and leaves the dash in `size -1`.
    fn with_reasons_unhyphenated(&self, mut words: String) -> String {
        for (reason, _) in &self.spec.modifier_reasons {
            let hyphenated = fold(reason.as_str()).replace(' ', "-");
            words = words.replace(&hyphenated, &hyphenated.replace('-', " "));
        }
        words
    }

    fn modifiers_for(&self, part: PartWithAReason) -> Result<Vec<Modifier>> {
        let PartWithAReason { reason, mut usual_mods, rest } = part;
        let mut words: Vec<&str> = rest.split_whitespace().collect();
        if let Some((size_word, size)) = find_size(&rest) {
            words.retain(|word| *word != size_word);
            usual_mods = usual_mods.map(|mods| resized(mods, size));
        }
        let typed_mods = self.parse_mods(words.join(" "))?;

        match usual_mods {
            // A signed number beside a reason for Advantage is a further modifier.
            Some(usual_mods) if usual_mods.advantage > 0 && typed_mods.advantage == 0 => {
                let further = Modifier::unexplained(typed_mods);
                Ok(further.into_iter().chain([Modifier::mods(reason, usual_mods)]).collect())
            }
            _ if !typed_mods.is_none() => Ok(vec![Modifier::mods(reason, typed_mods)]),
            Some(usual_mods) => Ok(vec![Modifier::mods(reason, usual_mods)]),
            None => Err(Refusal::ReasonNeedsMods(reason)),
        }
    }

    /// A game that has its own way to write mods gives its own advice on a mistake.
    fn parse_mods(&self, text: String) -> Result<Mods> {
        Mods::parse(&text.into()).map_err(|error| match &self.spec.mods_advice {
            Some(advice) if error != DiceError::DiceInMods => {
                Refusal::Mods { typed: self.typed.clone(), advice: advice.clone() }
            }
            _ => error.into(),
        })
    }
}

/// The first word that is a number with no sign, such as `2` or `x2`, and its value.
fn find_size(text: &str) -> Option<(&str, u8)> {
    // In `2 advantage`, the number belongs to the word after it.
    if text.contains("adv") || text.contains("dis") {
        return None;
    }
    let mut unsigned_words = text.split_whitespace().filter(|word| !word.starts_with('+'));
    unsigned_words.find_map(|word| Some((word, word.trim_start_matches('x').parse().ok()?)))
}

/// Mods of the same kind and direction, and of another size.
fn resized(mods: Mods, size: u8) -> Mods {
    let size = i32::from(size);
    Mods { advantage: mods.advantage.signum() * size, bonus: mods.bonus.signum() * size, ..mods }
}
