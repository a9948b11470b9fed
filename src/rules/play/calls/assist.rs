//! Assisting an ally's roll.

use super::{Attempt, MOST_REMEMBERED, remember, tell};
use crate::rules::game::Context;
use crate::rules::model::{Help, Legal, Modifier, Notice, Phrase, Refusal, Sheet, State, Term};

impl State {
    /// Takes the help that waits for a character's next Skill Roll.
    pub fn take_help(&mut self, sheet: &Sheet, stat: Option<&Term>) -> Vec<Modifier> {
        let help = self.help.extract_if(.., |help| help.is_for(sheet, stat));
        help.filter_map(|help| Modifier::any(Term::named(&help.name), help.mods)).collect()
    }

    pub fn has_help(&self, sheet: &Sheet, stat: Option<&Term>) -> bool {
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
        if self
            .help
            .iter()
            .any(|help| (help.helper, help.ally) == (sheet.id, attempt.other.sheet.id))
        {
            return Err(Refusal::AlreadyAssisted(sheet.name.clone()));
        }
        let mut state = self.clone();
        attempt.check()?;
        let means =
            Legal { needs_description: false, ..self.any_statistic(sheet, Term::fixed("Assist")) };
        let offer = means.resolve_alone(attempt.input, sheet.system)?;
        if let Some(skill) = &offer.with
            && let Some(help) = sheet.system.sure_help(sheet, &attempt.other.sheet, skill)
        {
            let (help, name) = (help?, &sheet.name);
            cx.say_of(
                sheet,
                Notice::Helps(
                    name.clone(),
                    ally.clone(),
                    skill.clone(),
                    Term::fixed(sheet.system.words().roll),
                    help.source.clone(),
                    offer.description,
                ),
            );
            let help = Help {
                helper: sheet.id,
                name: name.clone(),
                ally: attempt.other.sheet.id,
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
            .ok_or(Refusal::Unsupported(sheet.system, true))?;
        let (name, gain) = (&sheet.name, Phrase::AssistGives(ally.clone(), mods.if_any()));
        tell(
            sheet,
            Phrase::Assists(name.clone(), ally.clone()),
            action.description,
            (&roll, Some(&grade)),
            Some(gain),
            cx,
        );
        remember(
            &mut state.help,
            Help {
                helper: sheet.id,
                name: name.clone(),
                ally: attempt.other.sheet.id,
                mods,
                only: None,
            },
            MOST_REMEMBERED,
        );
        Ok(state)
    }
}
