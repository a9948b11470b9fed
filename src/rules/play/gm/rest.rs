//! `/gm rest`, in a conflict or out of one.

use crate::rules::game::prelude::*;
use crate::rules::play::cast::sheets::{hurt_here, moves};
use crate::rules::play::turn::onward::within;
use crate::rules::play::view::changes::changes_in;

pub fn rest(state: &mut State, sheets: &[Sheet], amount: Option<u32>, cx: &mut Context) -> Result {
    let fight = state.conflict().ok().map(|it| cx.house.situation(it)).transpose()?;
    let (mut fighters, mut healed) = (Vec::new(), false);
    for from in sheets {
        if let Some(id) = fight.as_ref().and_then(|it| hurt_here(it, from)) {
            fighters.push(id);
            continue;
        }
        let mut to = from.clone();
        if to.harm.contains_key(&Shared::Dead.term()) {
            continue;
        }
        cx.house.games.get(&to.system)?.rest(&mut to.harm, amount);
        if to != *from {
            let left = Value::secret_if(cx.house.hides(&to), to.unhealed());
            cx.say_of(&to, Notice::Heals { name: to.name.clone(), left });
            cx.traces.edits.push(Edit { from: from.clone(), to });
            healed = true;
        }
    }
    if !fighters.is_empty() {
        within(state, cx, |now, cx| {
            fighters.iter().for_each(|&id| healed |= rest_actor(now, id, amount, cx));
            Ok(())
        })?;
    }
    if healed { Ok(()) } else { Err(Refusal::Unharmed) }
}

/// Says whether there was anything to heal.
fn rest_actor(now: &mut Situation, id: ActorId, amount: Option<u32>, cx: &mut Context) -> bool {
    let actor = &now.cast[id];
    let mut sheet = Sheet { harm: now.mode.harm(actor).unwrap_or_default(), ..actor.sheet.clone() };
    now.rules.game.rest(&mut sheet.harm, amount);
    let rested = now.mode.enter(&sheet, now.settings).tracks;
    let moves = Impact::all(id, moves(&actor.condition.tracks, rested));
    let before = actor.condition.clone();
    now.impose(moves, cx);
    let changes = changes_in(now, id, &before);
    changes
        .map(|it| cx.say_of(&sheet, Notice::Rests { name: sheet.name.clone(), changes: it }))
        .is_some()
}
