//! What may be declared in a Social Conflict, and the modifiers that it takes.

use super::{Act, Aim, Status};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::REPETITION;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::ability;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::{self, Statistic};

pub fn on_their_turn(now: &Situation, actor: ActorId) -> Vec<Legal> {
    let mut opponents = Targets { many: true, ..now.opponents(actor) };
    for (id, access) in &mut opponents.candidates {
        if *access == Access::ByName {
            *access = Access::Barred(Phrase::IsNoOpponent.into());
        } else if now.cast[*id].condition.has(Status::Withdrawn) {
            *access = Access::Barred(Said::HasWithdrawn.into());
        }
    }
    let allies =
        Targets::one(now, |id| (!now.cast.allies(actor, id)).then(|| Said::IsNoAlly.into()));
    let offensive = [Aim::RaiseStanding, Aim::LowerStanding, Aim::LowerDecorum];
    let manoeuvre = [Aim::NextAction, Aim::Defences, Aim::RestoreDecorum, Aim::Withdraw];
    vec![
        rolled(now, actor, Act::Offensive, &offensive).against(Nature::Contested, opponents),
        rolled(now, actor, Act::Manoeuvre, &manoeuvre)
            .against(Nature::Rolled, allies.usually(actor)),
        Legal::plain(Verb::PASS),
    ]
}

pub fn in_defence(now: &Situation, actor: ActorId) -> Vec<Legal> {
    let aims = [Aim::Recover, Aim::RaiseStanding, Aim::LowerStanding, Aim::LowerDecorum];
    vec![rolled(now, actor, Act::Defensive, &aims), Legal::plain(Verb::WAIVE)]
}

fn rolled(now: &Situation, actor: ActorId, verb: Act, aims: &[Aim]) -> Legal {
    let means = Statistic::VARIANTS.iter().map(|&stat| {
        let name = stat.term();
        let repeats = repeats(now, actor, &name, verb == Act::Defensive);
        let value = Value::signed(SPEC.current(&now.cast[actor], &name));
        statistic::means(stat, if repeats { Said::WouldRepeat(value).into() } else { value })
    });
    let abilities = ability::usable(&now.cast[actor].sheet)
        .filter(|_| verb != Act::Defensive)
        .map(|(name, _)| name.clone());
    let abilities_have_x = Invocation::all(now, actor).any(|it| it.reading.has_x());
    let aims = aims.iter().map(|aim| aim.term()).chain(abilities).collect();
    Legal {
        aims,
        spend: if abilities_have_x { Spend::Optional } else { Spend::Unwanted },
        needs_description: true,
        ..Legal::rolled(verb.term(), means.collect())
    }
}

/// Recovers, with the statistic that gives the highest total on average.
pub fn best_defence(now: &Situation, actor: ActorId) -> Action {
    // In quarters of a point: d1 takes about 1.75 off 3d6.
    let worth = |stat: &Term| {
        4 * SPEC.current(&now.cast[actor], stat) - 7 * i32::from(repeats(now, actor, stat, true))
    };
    // Among equals, Willpower is the natural way to keep one's composure.
    let best = Statistic::terms()
        .into_iter()
        .max_by_key(|stat| (worth(stat), stat.is(Statistic::Willpower)));
    Action { aim: Some(Aim::Recover.term()), ..Action::rolled(Act::Defensive.term(), best) }
}

pub fn modifiers(now: &Situation, id: ActorId, action: &Action, defence: bool) -> Vec<Modifier> {
    let actor = &now.cast[id];
    let stat =
        action.with.iter().map(|stat| Modifier::statistic(stat.clone(), SPEC.current(actor, stat)));

    let repeated = action.with.iter().filter(|stat| repeats(now, id, stat, defence));
    let repetition =
        repeated.map(|_| Modifier::mods(Term::fixed("Repetition"), Mods::advantage(-1)));
    stat.chain(repetition).collect()
}

fn last_round<'a>(now: &'a Situation, actor: ActorId) -> impl Iterator<Item = &'a Past> {
    let counts = now.settings.is_on(&REPETITION);
    now.cast[actor].past.iter().filter(move |past| counts && past.round + 1 == now.round())
}

fn repeats(now: &Situation, actor: ActorId, stat: &Term, defence: bool) -> bool {
    last_round(now, actor).any(|past| past.defence == defence && past.with.as_ref() == Some(stat))
}

/// Warns of Repetition while the action can still change, and points out what the GM may
/// want to rule on.
pub fn remark(now: &Situation, actor: ActorId, action: &Action) -> Option<Remark> {
    let cast = &now.cast;
    let mut remarks = Vec::new();
    if let Some(stat) = action.with.as_ref().filter(|stat| repeats(now, actor, stat, false)) {
        remarks.push(Said::Repeats(stat.clone()));
    }
    let is_copied = |it: &&DeclaredAction| {
        let Action { verb, with, aim, .. } = &it.action;
        it.actor != actor
            && action.rolls()
            && (verb, with, aim) == (&action.verb, &action.with, &action.aim)
    };
    remarks.extend(
        now.turn
            .actions
            .iter()
            .find(is_copied)
            .filter(|_| now.settings.is_on(&REPETITION))
            .map(|it| Said::Copies(now.name_of(it.actor))),
    );
    let mut again = action.targets.clone();
    again.retain(|target| {
        last_round(now, actor)
            .any(|past| past.verb.is(Act::Offensive) && past.targets.contains(target))
    });
    // Nobody is picked on when there is no one else to pick.
    let has_a_choice = cast
        .present()
        .any(|(id, _)| !cast.allies(actor, id) && now.is_able(id) && !action.targets.contains(&id));
    if action.verb.is(Act::Offensive) && has_a_choice && !again.is_empty() {
        remarks.push(Said::PicksOn(cast.names(&again).into()));
    }
    if action.with.as_ref().is_some_and(|stat| stat.is(Statistic::Power)) {
        remarks.push(Said::UsesMagic);
    }
    (!remarks.is_empty()).then(|| Phrase::Sentences(remarks.into()).into())
}
