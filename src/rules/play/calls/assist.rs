//! Assisting an ally's roll.

use super::{Attempt, MOST_REMEMBERED, headed, remember};
use crate::rules::game::prelude::*;
use crate::rules::play::turn::resolve::resolve_alone;

pub fn assist(state: &mut State, attempt: &Attempt, cx: &mut Context) -> Result {
    let (sheet, ally) = (&attempt.by.sheet, &attempt.other.sheet);
    let [name, theirs] = [sheet, ally].map(|it| it.name.clone());
    if let Some((conflict, id)) = state
        .conflict()
        .ok()
        .filter(|it| it.is_underway())
        .and_then(|it| Some((it, it.playing(ally)?)))
    {
        let now = cx.house.situation(conflict)?;
        let is_an_action =
            now.mode.legal_actions(&now, id).iter().any(|it| it.verb.as_str() == "Assist");
        return Err(Refusal::AssistInConflict { name: theirs, is_an_action });
    }
    if state.help.iter().any(|help| (help.helper, help.ally) == (sheet.id, ally.id)) {
        return Err(Refusal::AlreadyAssisted(name));
    }
    let roller = attempt.roller(state, cx.house)?;
    let Rules { game, spec, .. } = roller.rules;
    let legal = Legal {
        needs_description: spec.trained_help.is_none(),
        ..roller.any_statistic(&Term::fixed("Assist"))
    };
    let Action { with, stated, description, .. } = resolve_alone(&legal, &attempt.input, spec)?;
    cx.narrate(sheet, description.as_ref(), std::convert::identity);
    let (mods, only) = if let Some((gift, skill)) = spec.trained_help.clone().zip(with.clone()) {
        let lacks = |sheet: &&Sheet| {
            !game.skills(&sheet.stats).iter().any(|it| same(it.as_str(), skill.as_str()))
        };
        if let Some(untrained) = [sheet, ally].into_iter().find(lacks) {
            return Err(Refusal::Untrained {
                gift: gift.source,
                name: untrained.name.clone(),
                skill,
            });
        }
        let roll = spec.words.roll.clone();
        let told = Notice::Helps {
            name: name.clone(),
            ally: theirs,
            skill,
            roll,
            gift: gift.source.clone(),
        };
        cx.say_of(sheet, told);
        (Modifier::net(&[gift]), with)
    } else {
        let roll = roller.roll(state, with.as_ref(), &stated, cx);
        let grade = roller.rules.judge(&roll.throw, None, None).overruled(&roll.ruled);
        let mods = spec.outcome(&grade.outcome).and_then(|it| it.assistance);
        let mods =
            mods.ok_or_else(|| Refusal::Unsupported { game: spec.id.clone(), is_assisting: true })?;
        let gain = Phrase::AssistGives { ally: theirs.clone(), mods: mods.if_any() };
        let told = headed(Phrase::Assists { name: name.clone(), ally: theirs }, Some(gain));
        roller.tell(told, &roll, Some(&grade), cx);
        roller.bear(state, &roll, cx)?;
        (mods, None)
    };
    let help = Help { helper: sheet.id, name, ally: ally.id, mods, only };
    remember(&mut state.help, help, MOST_REMEMBERED);
    Ok(())
}
