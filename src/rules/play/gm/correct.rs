//! The GM's correction of one roll. Play since then is gone over again, and the differences told.

use super::replay::{Played, Replayed, StepSource, replay, tapes_from};
use crate::rules::game::prelude::*;
use crate::rules::play::Stepped;
use crate::rules::play::prose::give_back_the_unused;
use crate::rules::play::view::changes::changes_since;
use crate::rules::play::view::glance::outlook_in_mid_turn;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Correction {
    pub outcome: Option<Typed>,
    pub mods: Option<Typed>,
    pub reroll: bool,
}

/// `history` is the latest steps, oldest first, which led to `state`.
pub fn correct(
    state: &State,
    history: &[Played],
    roll: RollNumber,
    how: &Correction,
    mut cx: Context,
) -> Result<Stepped> {
    let (start, mut tapes) = tapes_from(history, roll).ok_or(Refusal::NoSuchRoll(roll))?;
    let history = &history[start..];
    let old = replay(history, tapes.clone(), None, &cx, &mut crate::dice::Random)?;
    let game =
        entries(&old).find(|it| it.number() == Some(roll)).and_then(|it| it.passing.game.as_ref());
    let conflict = state.conflict().ok().map(|it| &it.game_id);
    let usual = &cx.house.games.chosen(cx.house.settings).spec().id;
    let rules = cx.house.rules(game.or(conflict).unwrap_or(usual))?;
    let thrown = tapes.iter_mut().flatten().flatten().find(|it| it.number == Some(roll));
    let (number, ruled) =
        amend(thrown.ok_or(Refusal::NoSuchRoll(roll))?, how, rules.spec, &mut cx)?;
    let mut unused = crate::dice::Random;
    let then = Context::new(cx.house, cx.counters.clone(), &mut unused);
    let occasion = Occasion::aside(None, Purpose::Correction);
    let mut new = cx.throw(occasion, |dice| replay(history, tapes, Some(number), &then, dice))?;
    new.state.follow(state);

    let is_secret = entries(&new).any(|it| it.number() == Some(number) && it.is_secret());
    cx.say(Notice::Corrects {
        roll,
        outcome: Value::secret_if(is_secret, ruled),
        reroll: (number != roll).then_some(number),
    });
    cx.traces.corrected.push(roll);
    tell_the_differences(&old, &new, number, &mut cx);
    give_back_the_unused(state, &new.state, &mut cx);
    show_where_things_stand(state, &new, &mut cx)?;
    cx.counters.skip(Ticket(new.counters.tickets), RollNumber(new.counters.rolls));
    cx.counters.keep_undone(new.unused.into_iter().filter(|it| !it.faces.is_empty()).collect());
    let source = StepSource::Correction(new.tapes);
    Ok(Stepped { state: new.state, counters: cx.counters, traces: cx.traces, source })
}

/// Returns the roll's number from now on, and any outcome that is ruled.
fn amend(
    thrown: &mut Thrown,
    how: &Correction,
    spec: &Spec,
    cx: &mut Context,
) -> Result<(RollNumber, Option<Term>)> {
    let outcome = |typed| pick_word("outcome", typed, &spec.outcomes, |it| it.name.as_str());
    let outcome = how.outcome.as_ref().map(outcome).transpose()?.map(|it| it.name.clone());
    let mods =
        how.mods.as_ref().map(|it| Modifier::granted(it, spec)).transpose()?.unwrap_or_default();
    let old = thrown.number.unwrap_or_default();
    let Thrown { occasion, faces, number, amendment } = thrown;
    match (&outcome, mods.is_none(), how.reroll) {
        (None, true, false) => return Err(Refusal::NoCorrection),
        (Some(_), ..) if occasion.purpose == Purpose::Order => return Err(Refusal::NoOutcome(old)),
        (.., true) => {
            (*faces, *number, amendment.ruled) = (Vec::new(), Some(cx.counters.roll_number()), None)
        }
        _ => {}
    }
    amendment.mods = amendment.mods + mods;
    amendment.ruled = outcome.clone().map(|it| Ruled(cx.ticket(), it)).or(amendment.ruled.take());
    Ok((number.unwrap_or(old), outcome))
}

fn entries(of: &Replayed) -> impl Iterator<Item = &Entry> {
    of.events.iter().filter_map(|it| if let Event::Entry(entry) = it { Some(entry) } else { None })
}

fn tell_the_differences(old: &Replayed, new: &Replayed, corrected: RollNumber, cx: &mut Context) {
    let mut lost = Vec::from_iter(entries(old));
    let action = entries(new).find(|it| it.number() == Some(corrected)).and_then(|it| it.action);
    for event in &new.events {
        match event {
            Event::Entry(entry) => {
                let before =
                    lost.iter().position(|it| it.tells_the_same(entry)).map(|at| lost.remove(at));
                // An answer's dice may stand, though what comes of it has changed.
                let is_changed = before.is_some_and(|old| !old.says(entry));
                let follows = action.is_some()
                    && entry.action == action
                    && entry.is_an_answer()
                    && (is_changed || entry.number().is_none());
                if follows {
                    cx.traces.corrected.extend(entry.number());
                }
                if before.is_none() || follows || entry.number() == Some(corrected) {
                    cx.show(event.clone());
                }
            }
            Event::Quarrel(it, _) if new.state.has_quarrel(*it) && !old.state.has_quarrel(*it) => {
                cx.show(event.clone())
            }
            _ => {}
        }
    }
    cx.traces.corrected.extend(lost.iter().filter_map(|it| it.number()));
    for (Named(_, name), action) in lost.iter().filter_map(|it| it.declaration()) {
        cx.say(Notice::TakenBack { name: name.clone(), verb: action.verb.clone() });
    }
    let rolls = Value::all(new.unused.iter().filter_map(|it| it.number).map(Phrase::Roll));
    if !rolls.is_nothing() {
        cx.say(Notice::NoLongerStand(rolls));
    }
}

/// It also takes the difference in harm to the saved sheets.
fn show_where_things_stand(old: &State, new: &Replayed, cx: &mut Context) -> Result {
    let (Ok(old), Ok(conflict)) = (old.latest(), new.state.latest()) else { return Ok(()) };
    for (_, Actor { sheet: from, .. }) in old.cast.everyone_ever() {
        let to = conflict
            .cast
            .seat_of(from.id)
            .map(|id| &conflict.cast[id].sheet.harm)
            .filter(|harm| **harm != from.harm);
        cx.traces.edits.extend(to.map(|harm| Edit {
            from: from.clone(),
            to: Sheet { harm: harm.clone(), ..from.clone() },
        }));
    }
    let now = cx.house.situation(conflict)?;
    let is_the_same_cast = old.ticket == now.ticket && old.cast.ids().eq(now.cast.ids());
    let changes = if is_the_same_cast { changes_since(&now, &old.cast) } else { Vec::new() };
    let has_a_summary = new.events.iter().any(|it| matches!(it, Event::Summary(_)));
    if has_a_summary && !changes.is_empty() {
        cx.say(Notice::NowStands(changes.into()));
    }
    if has_a_summary || old.turn.moment != now.turn.moment || old.phase != now.phase {
        cx.show(Event::Summary(outlook_in_mid_turn(&now)));
    }
    Ok(())
}
