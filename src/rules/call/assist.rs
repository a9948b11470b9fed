//! Assisting an ally's roll.

use super::{Attempt, MOST_REMEMBERED, remember};
use crate::dice::Mods;
use crate::rules::roll::{Modifier, Shown};
use crate::rules::{Context, Refusal, Sheet, State, Term};
use crate::text::{Name, same};
use serde::{Deserialize, Serialize};

/// An Assist that waits for the ally's roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Help {
    helper: Name,
    ally: Name,
    mods: Mods,
}

impl State {
    /// Takes the help that waits for a character's next Skill Roll.
    pub(in crate::rules) fn take_help(&mut self, sheet: &Sheet) -> Vec<Modifier> {
        let help = self.help.extract_if(.., |help| same(help.ally.as_str(), sheet.name.as_str()));
        help.filter_map(|help| Modifier::any(Term::named(&help.helper), help.mods)).collect()
    }

    pub(in crate::rules) fn has_help(&self, sheet: &Sheet) -> bool {
        self.help.iter().any(|help| same(help.ally.as_str(), sheet.name.as_str()))
    }

    pub fn assist(&self, attempt: &Attempt<'_>, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let (sheet, ally) = (&attempt.by.sheet, &attempt.other.sheet.name);
        if self
            .conflict()
            .is_ok_and(|c| c.is_underway() && c.playing(&attempt.other.sheet).is_some())
        {
            return Err(Refusal::AssistInConflict(ally.clone()));
        }
        if self.help.iter().any(|help| (&help.helper, &help.ally) == (&sheet.name, ally)) {
            return Err(Refusal::AlreadyAssisted(sheet.name.clone()));
        }
        let mut state = self.clone();
        let (action, roll) = state.make_attempt(attempt, "Assist", Vec::new(), cx)?;
        let grade = sheet.system.grade(roll.throw.total, None, cx.settings);
        let mods = sheet
            .system
            .assistance(&grade.outcome)
            .ok_or(Refusal::Unsupported(sheet.system, "assisting"))?;
        let gain = if mods.is_none() { "nothing".to_owned() } else { mods.to_string() };
        let (number, name, shown) = (roll.number, &sheet.name, Shown(&roll.throw, Some(&grade)));
        let text = format!(
            "Roll {number} · **{name}** assists {ally}{}\n{shown}\n{ally}'s next Skill Roll here gets {gain}.",
            action.quote()
        );
        cx.say_roll(sheet, text, &roll, Some(&grade));
        remember(
            &mut state.help,
            Help { helper: name.clone(), ally: ally.clone(), mods },
            MOST_REMEMBERED,
        );
        Ok(state)
    }
}
