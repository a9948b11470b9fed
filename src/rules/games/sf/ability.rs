//! Abilities and spells: a line of text, of which the bot applies what it can read.

use super::combat::Wound;
use super::said::Said;
use super::{SPEC, combat};
use crate::rules::game::prelude::*;

/// How long it takes to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    Actions(u8),
    /// So many actions of channelling, and then one to release it.
    Channel(i32),
}

pub fn speed(ability: &Ability) -> Result<Speed> {
    let text = ability.speed.as_ref().map(|speed| fold(speed.as_str())).unwrap_or_default();
    let channelled =
        text.strip_prefix("channel").and_then(|n| n.trim_matches([' ', ':']).parse().ok());
    match (text.trim_end_matches("actions").trim_end_matches("action").trim(), channelled) {
        ("" | "single" | "1", _) => Ok(Speed::Actions(1)),
        ("double" | "2", _) => Ok(Speed::Actions(2)),
        (_, Some(actions @ 1..=99)) => Ok(Speed::Channel(actions)),
        _ => Err(Refusal::because(Said::BadSpeed)),
    }
}

/// One part of the text, between semicolons.
enum Clause {
    Heal(Term, i32),
    /// With the rounds that it lasts, if it says.
    Effect(Effect, Option<u32>),
    ForTheGm(Typed),
}

fn clauses(ability: &Ability, name: &Term) -> Result<Vec<Clause>> {
    let mut clauses = Vec::new();
    for part in Typed::parts(ability.text.as_str(), &[';', '\n']) {
        let text = fold(part.as_str());
        let text = text.trim_end_matches('.');
        if let Some(healed) =
            text.strip_prefix("heals ").or(text.strip_prefix("heal ")).and_then(wounds)
        {
            clauses.extend(healed.into_iter().map(|(track, count)| Clause::Heal(track, count)));
            continue;
        }
        let timed = text.trim_end_matches('s').strip_suffix(" round").and_then(|text| {
            let (rest, rounds) = text.rsplit_once(' ')?;
            let rounds = rounds.parse::<u8>().ok().filter(|n| *n > 0)?;
            Some((rest.trim_end_matches("for").trim_end_matches([' ', ',']), rounds))
        });
        let (text, rounds) =
            timed.map_or((text, None), |(text, rounds)| (text, Some(u32::from(rounds))));
        let timed = rounds.map(|_| Until::Removed);
        let effects = Effect::read(&text.into(), name, timed, &SPEC, combat::named_effects())
            .unwrap_or_default();
        clauses.extend(effects.is_empty().then_some(Clause::ForTheGm(part)));
        for effect in effects {
            let ends_itself = effect.until == Until::NextAction || combat::is_prone(&effect);
            clauses.push(Clause::Effect(effect, (!ends_itself).then(|| rounds.unwrap_or(1))));
        }
    }
    Ok(clauses)
}

/// `1 Minor`, `2 major wounds`
fn wounds(text: &str) -> Option<Vec<(Term, i32)>> {
    let text = text.replace("wounds", "").replace("wound", "");
    let specs: Vec<_> =
        Wound::terms().into_iter().map(|track| StatSpec::count(track, None, 1..=99)).collect();
    let healed = Stats::parse(&text.into(), &specs).ok()?;
    Some(healed.0.into_iter().collect::<Vec<_>>()).filter(|healed| !healed.is_empty())
}

pub fn describe(ability: &Ability) -> Result<Value> {
    let (mut applied, mut left) = (Vec::new(), Vec::new());
    for clause in clauses(ability, &Term::fixed(""))? {
        match clause {
            Clause::Heal(track, count) => applied.push(Said::Heals(track, count)),
            Clause::Effect(effect, rounds) => applied.push(Said::Lasts(effect, rounds)),
            Clause::ForTheGm(text) => left.push(Phrase::Quoted(text.as_str().into())),
        }
    }
    let speed = match speed(ability)? {
        Speed::Actions(actions) => Phrase::Actions(actions).into(),
        Speed::Channel(actions) => Said::Channelled(actions).into(),
    };
    Ok(Said::Ability(speed, applied.into(), left.into()).into())
}

/// What using it now gives its targets, and a few words for any part that is the GM's.
pub fn use_now(ability: &Ability, name: &Term, now: &Situation) -> Result<(Vec<Change>, Value)> {
    let (mut changes, mut left) = (Vec::new(), Vec::new());
    for clause in clauses(ability, name)? {
        match clause {
            Clause::Heal(track, count) if now.spec().tracks.contains(&track) => {
                changes.push(Change::Move(track, -count))
            }
            Clause::Heal(track, count) => left.push(Value::from(Said::Heals(track, count))),
            Clause::Effect(effect, rounds) => {
                let until = rounds.map_or(effect.until, |rounds| now.after_turn(rounds));
                changes.push(Change::Gain(Effect { until, ..effect }));
            }
            Clause::ForTheGm(text) => left.push(Phrase::Quoted(text.as_str().into()).into()),
        }
    }
    Ok((changes, (!left.is_empty()).then(|| Said::ForTheGm(left.into())).into()))
}
