//! Harm, healing and effects where there is no conflict. They go through the same rules, in a
//! conflict that is made for the one command, and what they leave is written to the sheets.

use std::borrow::Cow;

use crate::rules::game::prelude::*;
use crate::rules::play::cast::sheets::record_harm;
use crate::rules::play::turn::onward::Act;

/// They are all on one team, in the kind of conflict that leaves harm.
pub fn interlude<'a>(sheets: &[Sheet], house: House<'a>) -> Result<Situation<'a>> {
    let first = sheets.first().ok_or(Refusal::NobodyCalled)?;
    let rules = house.rules(&first.system)?;
    let mode = rules.mode(Some(ModeId::Combat))?.spec();
    let conflict = Conflict::new(Ticket::default(), Name::default(), first.system.clone(), mode);
    let mut now = house.to_change(Cow::Owned(conflict))?;
    let team = now.cast.team(&Name::fixed(Entrant::PLAYERS))?;
    for sheet in sheets {
        rules.require(sheet)?;
        let actor = Actor::new(sheet.clone(), Some(sheet.owner), team, now.entering(sheet));
        now.cast.push(actor)?;
    }
    (now.phase, now.turn.moment.round) = (Phase::Underway, 1);
    Ok(now)
}

pub fn between_fights(sheets: &[Sheet], cx: &mut Context, act: impl Act) -> Result {
    let mut now = interlude(sheets, cx.house)?;
    act(&mut now, cx)?;
    for id in now.cast.ids() {
        let Actor { sheet, condition, .. } = &mut now.cast[id];
        // Death is a harm, and an effect against someone needs them beside it.
        let lasts =
            |it: &&Effect| it.name() != Some(Shared::Dead) && !matches!(it.what, What::Against(..));
        let from = sheet.clone();
        sheet.effects = condition.effects.iter().filter(lasts).cloned().collect();
        cx.traces.edits.extend((*sheet != from).then(|| Edit { from, to: sheet.clone() }));
    }
    record_harm(&mut now, cx);
    if cx.traces.edits.is_empty() { Err(Refusal::DoesNotLast) } else { Ok(()) }
}
