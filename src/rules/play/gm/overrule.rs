//! The GM's direct changes: tracks, effects, and effects brought forward.

use crate::rules::game::prelude::*;
use crate::rules::play::turn::perform::land_the_settled;
use crate::rules::play::view::changes::{changes_in, changes_since};

const MOST_EFFECTS: usize = 20;

pub fn adjust(
    now: &mut Situation,
    id: ActorId,
    track: &Typed,
    by: i32,
    reason: Option<&Authored>,
    cx: &mut Context,
) -> Result {
    let track = now.rules.spec.find_track(now.spec(), track)?;
    let reason = Authored::checked(reason)?;
    let before = now.cast[id].clone();
    now.impose(vec![Impact(id, Change::Move(track.clone(), by))], cx);
    let changes = changes_in(now, id, &before.condition);
    let changes = changes.ok_or_else(|| Refusal::Unmoved(before.name().clone(), track))?;
    cx.say_of(&before.sheet, Notice::Adjusts(before.name().clone(), changes, reason));
    Ok(())
}

pub fn give_effect(
    now: &mut Situation,
    id: ActorId,
    words: &Authored,
    rounds: Option<u32>,
    cx: &mut Context,
) -> Result {
    let timed = rounds.map(|rounds| now.after(rounds));
    let mut effects =
        Effect::read(&words.text, &Modifier::GM, timed, now.rules.spec, now.mode.effects(now))?;
    if effects.is_empty() {
        let until = timed.unwrap_or(Until::Removed);
        let note = |words| Effect { what: What::Note(words), source: Modifier::GM, until };
        effects.extend(Authored::checked(Some(words))?.map(note));
    }
    if now.cast[id].condition.effects.len() + effects.len() > MOST_EFFECTS {
        return Err(Refusal::TooManyEffects(MOST_EFFECTS));
    }
    let sheet = &now.cast[id].sheet;
    for effect in &effects {
        let is_counted = !giving(now, id, effect).iter().any(|it| matches!(it.1, Change::Gain(_)));
        if is_counted && rounds.is_some() {
            return Err(Refusal::TimelessEffect(effect.clone()));
        }

        let is_a_note = matches!(effect.what, What::Note(_));
        let told = Notice::Gives(now.name_of(id), effect.clone(), is_a_note);
        cx.say_of(sheet, told);
    }
    now.impose(Vec::from_iter(effects.iter().flat_map(|effect| giving(now, id, effect))), cx);
    Ok(())
}

fn giving(now: &Situation, id: ActorId, effect: &Effect) -> Vec<Impact> {
    let usual = || vec![Impact(id, Change::Gain(effect.clone()))];
    now.mode.react(now, id, Happening::Given(effect)).map_or_else(usual, |it| it.1)
}

pub fn remove_effect(now: &mut Situation, id: ActorId, it: Implied, cx: &mut Context) -> Result {
    cx.say_of(&now.cast[id].sheet, Notice::Takes(it.effect, now.name_of(id)));
    now.impose(Impact::all(id, it.lifted_by), cx);
    Ok(())
}

pub fn removable(now: &Situation, id: ActorId) -> Vec<Implied> {
    let condition = &now.cast[id].condition;
    let held = condition.effects.iter().map(|effect| Implied {
        effect: effect.clone(),
        lifted_by: vec![Change::Lose(effect.clone())],
    });
    held.chain(now.mode.implied(now, id, condition)).collect()
}

/// Lands the waiting effects now, before the turn ends.
pub fn land_waiting(now: &mut Situation, cx: &mut Context) -> Result {
    now.require_underway()?;
    let before = now.cast.clone();
    if !land_the_settled(now) {
        return Err(Refusal::NothingWaiting);
    }
    let lines = changes_since(now, &before);
    cx.say(Notice::LandsNow);
    cx.say(if lines.is_empty() { Notice::NothingLands } else { Notice::Landed(lines.into()) });
    Ok(())
}
