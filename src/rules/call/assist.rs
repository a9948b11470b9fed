//! Assisting an ally's roll.

use serde::{Deserialize, Serialize};

use super::{Attempt, MOST_REMEMBERED, remember};
use crate::dice::Mods;
use crate::rules::roll::{Modifier, Shown};
use crate::rules::{Context, Legal, Refusal, Sheet, State, Term};
use crate::text::{Name, same};

/// An Assist that waits for the ally's roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Help {
    helper: Name,
    ally: Name,
    mods: Mods,
    /// The one skill that it is for, if it is not for any roll.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    only: Option<Term>,
}

impl Help {
    fn is_for(&self, sheet: &Sheet, stat: Option<&Term>) -> bool {
        same(self.ally.as_str(), sheet.name.as_str())
            && self
                .only
                .as_ref()
                .is_none_or(|only| stat.is_some_and(|stat| same(stat.as_str(), only.as_str())))
    }
}

impl State {
    /// Takes the help that waits for a character's next Skill Roll.
    pub(in crate::rules) fn take_help(
        &mut self,
        sheet: &Sheet,
        stat: Option<&Term>,
    ) -> Vec<Modifier> {
        let help = self.help.extract_if(.., |help| help.is_for(sheet, stat));
        help.filter_map(|help| Modifier::any(Term::named(&help.helper), help.mods)).collect()
    }

    pub(in crate::rules) fn has_help(&self, sheet: &Sheet, stat: Option<&Term>) -> bool {
        self.help.iter().any(|help| help.is_for(sheet, stat))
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
        attempt.check()?;
        let means =
            Legal { needs_description: false, ..self.any_statistic(sheet, Term::fixed("Assist")) };
        let offer = means.resolve_alone(attempt.wish, sheet.system)?;
        if let Some(skill) = &offer.with
            && let Some(help) = sheet.system.sure_help(sheet, &attempt.other.sheet, skill)
        {
            let (help, name) = (help?, &sheet.name);
            cx.say_of(
                sheet,
                format!(
                    "**{name}** assists {ally}, whose next {skill} {} here has {}.{}",
                    sheet.system.words().roll,
                    help.source,
                    offer.quote()
                ),
            );
            let help = Help {
                helper: name.clone(),
                ally: ally.clone(),
                mods: Modifier::net(&[help]),
                only: offer.with,
            };
            remember(&mut state.help, help, MOST_REMEMBERED);
            return Ok(state);
        }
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
            Help { helper: name.clone(), ally: ally.clone(), mods, only: None },
            MOST_REMEMBERED,
        );
        Ok(state)
    }
}
