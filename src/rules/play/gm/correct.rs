//! The GM's correction of one roll, and of what follows from it.

use crate::rules::game::prelude::*;
use crate::rules::play::turn::defend::{can_defend, grade_exchange};
use crate::rules::play::turn::hand_back::hand_back;
use crate::rules::play::turn::perform::{grade_action, post_impacts};
use crate::rules::play::view::story::{tell_acted, tell_answered};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Correction {
    pub outcome: Option<Typed>,
    pub mods: Option<Typed>,
    pub reroll: bool,
}

/// Where one of the turn's rolls is.
#[derive(Clone, Copy)]
enum Place {
    Action(usize),
    Exchange(ExchangeAt),
}

fn turn_rolls(now: &Conflict) -> impl Iterator<Item = (Place, ActorId, &Roll)> {
    let actions = now.turn.actions.iter().enumerate();
    let actions =
        actions.filter_map(|(at, d)| Some((Place::Action(at), d.actor, d.roll.as_ref()?)));
    let exchanges = now.turn.exchanges();
    actions.chain(
        exchanges.filter_map(|(at, _, c)| Some((Place::Exchange(at), c.target, c.roll.as_ref()?))),
    )
}

/// This turn's rolls, newest first.
pub fn correctable(now: &Conflict) -> Vec<(RollNumber, Choice)> {
    let rolls = turn_rolls(now).map(|(_, actor, roll)| {
        let note = Phrase::Total(Term::named(now.cast[actor].name()), Some(roll.throw.total));
        (roll.number, Choice::noted(roll.number.to_string(), note))
    });
    let mut rolls: Vec<_> = rolls.collect();
    rolls.sort_by_key(|(number, _)| std::cmp::Reverse(*number));
    rolls
}

pub fn correct(now: &mut Situation, n: RollNumber, how: &Correction, cx: &mut Context) -> Result {
    let found = turn_rolls(now).find(|(_, _, roll)| roll.number == n);
    let (place, actor, old) = found.ok_or(Refusal::NoSuchRoll(n))?;
    let roll = Some(corrected(now, actor, old, how, cx)?);
    let note = Some(if how.reroll { Phrase::Rerolled(n) } else { Phrase::Corrected });
    let mut out: Vec<ActorId> =
        now.turn.stopped.iter().map(|(id, _)| *id).filter(|&id| !now.is_able(id)).collect();
    out.dedup();
    match place {
        Place::Exchange(at) => {
            now.turn.exchange_mut(at).roll = roll;
            grade_exchange(now, at, cx);
            post_impacts(now, at.action);
            tell_answered(now, at, note, cx);
        }
        Place::Action(declared) => {
            now.turn.actions[declared].roll = roll;
            // Where both rolls share one outcome, the latest ruling on either holds.
            let exchanges = now.turn.actions[declared].exchanges.iter_mut();
            let shared =
                exchanges.filter(|it| it.grade.as_ref().is_some_and(|it| it.opposed.is_some()));
            let answers = shared.flat_map(|it| &mut it.roll).filter(|_| how.outcome.is_some());
            answers.for_each(|answer| answer.ruled = None);
            grade_action(now, declared, cx);
            // The defences keep their dice, but may now face another total.
            let answered =
                now.turn.exchanges().filter(|(at, _, c)| at.action == declared && !c.is_open());
            let mut regraded: Vec<_> = answered.map(|(at, _, c)| (at, c.grade.clone())).collect();
            regraded.retain(|(at, before)| {
                grade_exchange(now, *at, cx);
                now.turn.exchange(*at).grade != *before
            });
            post_impacts(now, declared);
            tell_acted(now, declared, note, cx);
            for (at, _) in regraded {
                tell_answered(now, at, Some(Phrase::JudgedAgain), cx);
            }
        }
    }
    reopen_defences(now, cx);
    out.retain(|&id| now.is_able(id));
    for id in out {
        now.turn.stopped.retain(|(stopped, _)| *stopped != id);
        cx.say(Notice::BackInAction(now.name_of(id)));
        hand_back(now, id, false, cx);
    }
    Ok(())
}

/// Whoever had no answer only because of the roll as it was gets their defence after all.
fn reopen_defences(now: &mut Situation, cx: &mut Context) {
    let unable = now.turn.exchanges().filter(|(.., it)| it.answer == Answer::Unable);
    for (at, attack, target) in
        Vec::from_iter(unable.map(|(at, by, it)| (at, by.ticket, it.target)))
    {
        let mut trial = now.clone();
        trial.ledger.hold(Cause::Exchange(attack, target));
        trial.replay();
        if can_defend(&trial, &trial.turn.actions[at.action], target)
            && !now.turn.leavers.contains(&target)
        {
            trial.turn.exchange_mut(at).answer = Answer::Owed(cx.ticket());
            *now = trial;
        }
    }
}

fn corrected(
    now: &Situation,
    actor: ActorId,
    old: &Roll,
    correction: &Correction,
    cx: &mut Context,
) -> Result<Roll> {
    if *correction == Correction::default() {
        return Err(Refusal::NoCorrection);
    }
    let Rules { game, spec, .. } = now.rules;
    let outcome = |typed| {
        pick_word("outcome", typed, &spec.outcomes, |it| it.name.as_str()).map(|it| it.name.clone())
    };
    let ruled = correction.outcome.as_ref().map(outcome).transpose()?;
    let mods = correction.mods.as_ref().map(|it| Modifier::granted(it, spec)).transpose()?;
    let mut modifiers = old.modifiers.clone();
    modifiers.extend(mods.and_then(Modifier::ruling));
    if correction.reroll {
        return Ok(Roll { ruled, ..now.throw(actor, Purpose::Reroll, modifiers, cx) });
    }
    // The same dice, and a new one for each step of Advantage or Disadvantage that is added.
    let throw = |dice: &mut dyn Dice| game.throw(&modifiers, now.settings, dice);
    let occasion = now.occasion(actor, Purpose::Correction);
    let (throw, faces) = cx.throw_again(occasion, old.faces.clone(), throw);
    let throw = Throw { is_hidden: old.throw.is_hidden, ..throw };
    Ok(Roll { number: old.number, faces, modifiers, throw, ruled: ruled.or(old.ruled.clone()) })
}

/// Goes back to an `earlier` state of the same conflict, and takes the harm done since off the
/// saved sheets.
pub fn reopen(state: &mut State, earlier: State, cx: &mut Context) {
    let [now, then] =
        [&*state, &earlier].map(|it| it.conflict.iter().flat_map(|it| it.cast.everyone_ever()));
    let hurt = now
        .zip(then)
        .map(|(now, then)| (&now.1.sheet, &then.1.sheet))
        .filter(|(now, then)| now.harm != then.harm);
    cx.traces.edits.extend(hurt.map(|(now, then)| Edit { from: now.clone(), to: then.clone() }));
    *state = earlier.with_requests_of(state);
}
