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
    let track = now.rules.spec.find_track(now.tracks_of(id), track)?;
    let reason = Authored::checked(reason)?;
    let before = now.cast[id].clone();
    now.impose(vec![Impact(id, Change::Move(track.clone(), by))], cx);
    let changes = changes_in(now, id, &before.condition);
    let changes = changes.ok_or_else(|| Refusal::Unmoved { name: before.name().clone(), track })?;
    cx.say_of(&before.sheet, Notice::Adjusts { name: before.name().clone(), changes, reason });
    Ok(())
}

/// It takes whatever an ability's effects can say. The rest is a note.
pub fn give_effect(
    now: &mut Situation,
    id: ActorId,
    words: &Authored,
    rounds: Option<u32>,
    cx: &mut Context,
) -> Result {
    let (mut reading, unread) = read_effect(now, id, words)?;
    let timed = rounds.map(|it| Magnitude { fixed: i32::try_from(it).unwrap_or(1), times_x: 0 });
    for clause in &mut reading.clauses {
        if timed.is_some() && !clause.deed.can_be_timed() {
            return Err(Refusal::TimelessEffect(clause.told(now.rules.spec)));
        }
        if let Deed::Give(.., Some(against)) = &clause.deed {
            now.cast.find(against)?;
        }
        clause.rounds = timed.or(clause.rounds);
    }
    let mut plan = Plan::default();
    let invocation = Invocation {
        now,
        user: id,
        name: &Modifier::GM,
        reading: &reading,
        x: 1,
        is_the_gms: true,
    };
    invocation.share_out(&mut plan, false);
    let until = rounds.map_or(Until::Removed, |rounds| now.after(rounds));
    plan.bestows
        .extend(unread.map(|it| Change::Gain(Effect::new(What::Note(it), Modifier::GM, until))));
    let (before, mut is_more) = (now.cast.clone(), false);
    for Impact(on, change) in Impact::all(id, plan.bestows.clone()).iter().chain(&plan.also) {
        match change {
            Change::Gain(_)
                if now.cast[*on].condition.effects.len() + plan.bestows.len().max(1)
                    > MOST_EFFECTS =>
            {
                return Err(Refusal::TooManyEffects(MOST_EFFECTS));
            }
            Change::Gain(it) => cx.say_of(
                &now.cast[*on].sheet,
                Notice::Gives {
                    name: now.name_of(*on),
                    effect: it.clone(),
                    is_a_note: matches!(it.what, What::Note(_)),
                },
            ),
            _ => is_more = true,
        }
    }
    let impacts = now.deliver_all(&plan, &[id]);
    now.impose(impacts, cx);
    if is_more {
        let changes = Some(changes_since(now, &before)).filter(|it| !it.is_empty());
        cx.say_of(
            &now.cast[id].sheet,
            Notice::Applies {
                words: words.clone(),
                changes: changes.ok_or(Refusal::NoChange(now.name_of(id)))?.into(),
            },
        );
    }
    Ok(())
}

/// What the bot can apply, and the words of the rest.
fn read_effect(
    now: &Situation,
    id: ActorId,
    words: &Authored,
) -> Result<(Reading, Option<Authored>)> {
    Authored::checked(Some(words))?;
    let skills = now.rules.game.skills(&now.cast[id].sheet.stats);
    let mut reading = Reading::of(words.text.as_str(), now.rules.spec, &skills);
    let unread =
        reading.clauses.extract_if(.., |it| matches!(it.deed, Deed::Unread(_) | Deed::Block(_)));
    let unread = Vec::from_iter(
        unread.filter_map(|it| if let Deed::Unread(text) = it.deed { Some(text) } else { None }),
    );
    for text in &unread {
        let text = fold(text.as_str());
        if let Some((_, rolls)) = text
            .split_once(" on ")
            .filter(|(mods, _)| Mods::parse(&(*mods).into()).is_ok_and(|it| !it.is_none()))
        {
            return Err(Refusal::EffectOn(rolls.into()));
        }
    }
    if reading.clauses.is_empty() || !reading.prerequisites.is_empty() || !reading.costs.is_empty()
    {
        return Ok((Reading::default(), Some(words.clone())));
    }
    let text = Vec::from_iter(unread.iter().map(Typed::as_str)).join(", ");
    Ok((reading, (!text.is_empty()).then(|| Authored { by: words.by, text: text.into() })))
}

pub fn remove_effect(now: &mut Situation, id: ActorId, it: Implied, cx: &mut Context) -> Result {
    cx.say_of(&now.cast[id].sheet, Notice::Takes { effect: it.effect, name: now.name_of(id) });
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
