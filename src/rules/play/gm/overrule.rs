//! The GM's direct changes: moving a track, giving or removing an effect, and landing what waits.

use crate::dice::Mods;
use crate::rules::game::{Context, Invocation, Situation};
use crate::rules::model::ability::{AbilityReading, ClauseKind, Magnitude};
use crate::rules::model::action::Plan;
use crate::rules::model::character::{
    ActorId, Change, Effect, EffectKind, Impact, ImpliedEffect, Until,
};
use crate::rules::model::fact::{Notice, Refusal, Result};
use crate::rules::model::roll::Modifier;
use crate::rules::play::turn::ability_dice::throw_all_amounts;
use crate::rules::play::turn::consequences::land_the_settled;
use crate::rules::play::view::changes::{changes_in, changes_since};
use crate::text::{Authored, Typed, fold};

/// On one character.
const MOST_EFFECTS: usize = 20;

/// Moves one of a character's tracks.
pub fn adjust(
    situation: &mut Situation,
    id: ActorId,
    track: &Typed,
    by: i32,
    reason: Option<&Authored>,
    context: &mut Context,
) -> Result {
    let track = situation.rules.spec.find_track(situation.tracks_of(id), track)?;
    let reason = Authored::checked_as_a_label(reason)?;

    let before = situation.cast[id].clone();
    situation.impose(vec![Impact(id, Change::Move(track.clone(), by))], context);

    let name = before.name().clone();
    let Some(changes) = changes_in(situation, id, &before.condition) else {
        return Err(Refusal::Unmoved { name, track });
    };
    context.say_of(&before.sheet, Notice::Adjusts { name, changes, reason });
    Ok(())
}

/// `words` can say whatever an ability's effects can. The rest becomes a note on the character.
pub fn give_effect(
    situation: &mut Situation,
    id: ActorId,
    words: &Authored,
    rounds: Option<u32>,
    context: &mut Context,
) -> Result {
    if rounds.is_some() && !situation.has_turns() {
        return Err(Refusal::NoRoundsHere);
    }
    let mut plan = plan_effect(situation, id, words, rounds)?;
    throw_all_amounts(situation, &mut plan, context);
    let mut planned = Impact::all_on(id, plan.for_targets.clone());
    planned.extend(plan.for_own_side.iter().cloned());

    let mut does_more_than_give_effects = false;
    for Impact(bearer, change) in planned {
        let Change::Gain(effect) = change else {
            does_more_than_give_effects = true;
            continue;
        };
        let bearer = &situation.cast[bearer];
        if bearer.condition.effects.len() + plan.for_targets.len().max(1) > MOST_EFFECTS {
            return Err(Refusal::TooManyEffects(MOST_EFFECTS));
        }
        let is_a_note = matches!(effect.kind, EffectKind::Note(_));
        let name = bearer.name().clone();
        context.say_of(&bearer.sheet, Notice::Gives { name, effect, is_a_note });
    }

    let before = situation.cast.clone();
    let impacts = situation.deliver_all(&plan, &[id]);
    situation.impose(impacts, context);

    if does_more_than_give_effects {
        let changes = changes_since(situation, &before);
        if changes.is_empty() {
            return Err(Refusal::NoChange(situation.name_of(id)));
        }
        let notice = Notice::Applies { words: words.clone(), changes: changes.into() };
        context.say_of(&situation.cast[id].sheet, notice);
    }
    Ok(())
}

/// Plans the words as an ability that the character uses on themselves.
fn plan_effect(
    situation: &Situation,
    id: ActorId,
    words: &Authored,
    rounds: Option<u32>,
) -> Result<Plan> {
    let EffectReading { mut reading, note } = read_effect(situation, id, words)?;
    for clause in &mut reading.clauses {
        if let Some(rounds) = rounds {
            if !clause.kind.can_be_timed() {
                return Err(Refusal::TimelessEffect(clause.told(situation.rules.spec)));
            }
            clause.rounds = Some(Magnitude { fixed: rounds.try_into().unwrap_or(1), times_x: 0 });
        }
        if let ClauseKind::Give { opponent: Some(opponent), .. } = &clause.kind {
            situation.cast.find(opponent)?;
        }
    }

    let invocation = Invocation {
        situation,
        user: id,
        name: &Modifier::GM,
        reading: &reading,
        x: 1,
        is_the_gms: true,
    };
    let mut plan = Plan::default();
    invocation.share_out(&mut plan, false);

    if let Some(note) = note {
        let until = rounds.map_or(Until::Removed, |rounds| situation.until_rounds_from_now(rounds));
        plan.for_targets.push(Change::Gain(Effect::new(
            EffectKind::Note(note),
            Modifier::GM,
            until,
        )));
    }
    Ok(plan)
}

/// The GM's words for an effect, split into what the bot can apply and what it can only note.
struct EffectReading {
    reading: AbilityReading,
    note: Option<Authored>,
}

fn read_effect(situation: &Situation, id: ActorId, words: &Authored) -> Result<EffectReading> {
    Authored::checked_as_a_label(Some(words))?;
    let skills = situation.rules.game.skills(&situation.cast[id].sheet.stats);
    let mut reading = AbilityReading::read(words.text.as_str(), situation.rules.spec, &skills);

    let mut unread_phrases = Vec::new();
    for clause in &reading.clauses {
        if let ClauseKind::Unread(phrase) = &clause.kind {
            refuse_mods_on_unknown_rolls(phrase)?;
            unread_phrases.push(phrase.as_str().to_owned());
        }
    }
    // A block means something only in a defence.
    reading
        .clauses
        .retain(|clause| !matches!(clause.kind, ClauseKind::Unread(_) | ClauseKind::Block(_)));

    let has_strings_attached =
        !reading.prerequisites.is_empty() || !reading.is_free() || reading.pace.is_some();
    if reading.clauses.is_empty() || has_strings_attached {
        return Ok(EffectReading { reading: AbilityReading::default(), note: Some(words.clone()) });
    }

    let unread = unread_phrases.join(", ");
    let note =
        if unread.is_empty() { None } else { Some(Authored { by: words.by, text: unread.into() }) };
    Ok(EffectReading { reading, note })
}

/// As a note, `a1 on climbing` would look like a modifier and never be applied.
fn refuse_mods_on_unknown_rolls(unread_phrase: &Typed) -> Result {
    if let Some((mods, rolls)) = fold(unread_phrase.as_str()).split_once(" on ")
        && Mods::parse(&mods.into()).is_ok_and(|mods| !mods.is_none())
    {
        return Err(Refusal::EffectOn(rolls.into()));
    }
    Ok(())
}

/// Every effect that a character has, held or implied, with what would take it away.
pub fn removable_effects(situation: &Situation, id: ActorId) -> Vec<ImpliedEffect> {
    let condition = &situation.cast[id].condition;
    let mut effects = Vec::new();
    for effect in &condition.effects {
        let lifted_by = vec![Change::Lose(effect.clone())];
        effects.push(ImpliedEffect { effect: effect.clone(), lifted_by });
    }
    effects.extend(situation.mode.implied(situation, id, condition));
    effects
}

pub fn remove_effect(
    situation: &mut Situation,
    id: ActorId,
    ImpliedEffect { effect, lifted_by }: ImpliedEffect,
    context: &mut Context,
) -> Result {
    let name = situation.name_of(id);
    context.say_of(&situation.cast[id].sheet, Notice::Takes { effect, name });
    situation.impose(Impact::all_on(id, lifted_by), context);
    Ok(())
}

/// Lands the waiting effects now, before the turn ends.
pub fn land_waiting(situation: &mut Situation, context: &mut Context) -> Result {
    situation.require_underway()?;
    let before = situation.cast.clone();
    if !land_the_settled(situation) {
        return Err(Refusal::NothingWaiting);
    }

    let changes = changes_since(situation, &before);
    context.say(Notice::LandsNow);
    if changes.is_empty() {
        context.say(Notice::NothingLands);
    } else {
        context.say(Notice::Landed(changes.into()));
    }
    Ok(())
}
