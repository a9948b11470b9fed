//! Who goes first, with or without a Surprise Round.

use std::cmp::Reverse;

use super::SPEC;
use super::said::Said;
use super::statistic::{Statistic, initial};
use crate::dice::{Pool, Working};
use crate::rules::game::prelude::*;

/// Loaded dice could tie for ever. Past this, the order in which the teams formed decides.
const MOST_ROLL_OFFS: usize = 20;

pub fn decide(now: &Situation, opening: &Opening, cx: &mut Context) -> Result<TurnOrder> {
    let first = opening.first.as_ref().map(|typed| now.cast.find_team(typed)).transpose()?;
    match (&opening.surprised, &opening.stat) {
        (Some(surprised), stat) => surprise(now, first, surprised, stat.as_ref(), cx),
        (None, Some(_)) => Err(Refusal::because(Said::NobodySurprised)),
        (None, None) => Ok(TurnOrder { rounds: teams(now, first, cx), ..TurnOrder::default() }),
    }
}

/// The unsurprised act one by one, then the surprised by their rolls. After that, teams go by
/// fewest surprised, and then by their average roll.
fn surprise(
    now: &Situation,
    first: Option<TeamId>,
    surprised: &Typed,
    stat: Option<&Typed>,
    cx: &mut Context,
) -> Result<TurnOrder> {
    let cast = &now.cast;
    let choices = [Statistic::Agility, Statistic::Social, Statistic::Cognisance]
        .map(|stat| (stat.term(), initial(stat)));
    let stat = stat.map(|typed| {
        Term::find("statistic", typed, choices.iter().map(|(name, short)| (name, *short)))
    });
    let stat = stat.transpose()?.unwrap_or(&choices[0].0);
    let mut surprised = now.cast.find_characters(surprised)?;
    surprised.retain(|&id| !cast[id].is_an_object);
    let score = |&id: &ActorId| {
        let bonus = (stat.into(), Average::of([SPEC.current(&cast[id], stat).into()]));
        (id, roll(cast[id].name(), Said::Surprised.into(), Some(bonus), now.is_hidden(id), cx))
    };
    let scores: Vec<(ActorId, Average)> = surprised.iter().map(score).collect();

    let mut ready: Vec<ActorId> = cast
        .present()
        .map(|(id, _)| id)
        .filter(|id| !surprised.contains(id) && !cast[*id].is_an_object)
        .collect();
    ready.sort_by_key(|&id| Some(cast[id].team) != first);
    let caught = rank(scores.clone(), &|id| cast[id].name(), MOST_ROLL_OFFS, cx);
    let teams = cast.teams().map(|team| {
        let theirs = || scores.iter().filter(|(id, _)| cast[*id].team == team);
        (team, (Reverse(theirs().count()), Average::of(theirs().map(|(_, score)| score.sum))))
    });
    let teams = rank(teams.collect(), &|team| &cast[team].name, MOST_ROLL_OFFS, cx);
    let surprise = ready.into_iter().chain(caught).map(Slot::Actor).collect();
    let rounds = teams.into_iter().map(Slot::Team).collect();
    Ok(TurnOrder { surprise, rounds, ..TurnOrder::default() })
}

/// The initiator leads. Everyone else rolls 1d6 + their team's average Agility.
fn teams(now: &Situation, first: Option<TeamId>, cx: &mut Context) -> Vec<Slot> {
    let cast = &now.cast;
    let mut rest: Vec<TeamId> = cast.teams().filter(|&team| Some(team) != first).collect();
    if rest.len() > 1 {
        let scores = rest.iter().map(|&team| {
            let agility =
                cast.counted(team).map(|(_, a)| SPEC.current(a, Statistic::Agility).into());
            let bonus = (Said::AverageAgility.into(), Average::of(agility));
            (
                team,
                roll(
                    &cast[team].name,
                    Phrase::TurnOrder.into(),
                    Some(bonus),
                    cast.members(team).any(|it| now.is_hidden(it.0)),
                    cx,
                ),
            )
        });
        rest = rank(scores.collect(), &|team| &cast[team].name, MOST_ROLL_OFFS, cx);
    }
    first.into_iter().chain(rest).map(Slot::Team).collect()
}

/// Highest first, with roll-offs among those who tie.
fn rank<'a, T: Copy, S: Ord + Copy>(
    mut scores: Vec<(T, S)>,
    name: &dyn Fn(T) -> &'a Name,
    roll_offs: usize,
    cx: &mut Context,
) -> Vec<T> {
    scores.sort_by_key(|(_, score)| Reverse(*score));
    let mut ranked = Vec::new();
    for tied in scores.chunk_by(|a, b| a.1 == b.1) {
        if tied.len() == 1 || roll_offs == 0 {
            ranked.extend(tied.iter().map(|(who, _)| *who));
        } else {
            let again = tied
                .iter()
                .map(|&(who, _)| (who, roll(name(who), Said::RollOff.into(), None, false, cx)));
            ranked.extend(rank(again.collect(), name, roll_offs - 1, cx));
        }
    }
    ranked
}

fn roll(
    name: &Name,
    why: Remark,
    bonus: Option<(Value, Average)>,
    is_hidden: bool,
    cx: &mut Context,
) -> Average {
    let occasion = Occasion::aside(None, Purpose::Order);
    let ((die, more), number, faces) =
        cx.throw_numbered(occasion, &[], |dice, Amendment { mods, .. }| {
            (Pool::plain(1, 6, mods.advantage.signum() as i8, dice), i64::from(mods.bonus))
        });
    let (source, bonus) = bonus.unzip();
    let score = bonus.unwrap_or(Average::of([0])).plus(die.total() + more);

    let shown = Said::OrderRoll {
        die: die.working(),
        source: source.into(),
        bonus: bonus.map(Working::of),
        score: Working::of(score),
    };
    let told = Notice::RollsForOrder {
        roll: number,
        name: name.clone(),
        why,
        throw: Value::secret_if(is_hidden, shown),
    };
    let throw = Throw { total: die.total(), ..Throw::default() };
    cx.log(Entry::new(Fact::aside(told)).rolled(number, &faces, [(&throw, None)]));
    score
}

/// An exact mean: the book rounds Team Standing, but not this.
#[derive(Clone, Copy, Debug)]
struct Average {
    sum: i64,
    count: i64,
}

impl Average {
    fn of(values: impl IntoIterator<Item = i64>) -> Self {
        let (sum, count) = values.into_iter().fold((0, 0), |(sum, count), n| (sum + n, count + 1));
        Self { sum, count: count.max(1) }
    }

    fn plus(self, whole: i64) -> Self {
        Self { sum: self.sum + whole * self.count, ..self }
    }
}

impl Ord for Average {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (self.sum * other.count).cmp(&(other.sum * self.count))
    }
}

impl PartialOrd for Average {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Average {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Average {}

impl std::fmt::Display for Average {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let hundredths = (self.sum as f64 * 100.0 / self.count as f64).round_ties_even();
        f.write_str(&(hundredths / 100.0).to_string().replace('-', "−"))
    }
}
