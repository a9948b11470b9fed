//! Who goes first, with or without a Surprise Round.

use std::cmp::Reverse;

use super::SPEC;
use super::fraction::Fraction;
use super::said::Said;
use super::statistic::{Statistic, initial};
use crate::dice::{DicePool, Working};
use crate::rules::game::prelude::*;

/// Loaded dice could tie for ever. Past this, the order in which the teams formed decides.
const MOST_ROLL_OFFS: usize = 20;

pub fn decide(
    situation: &Situation,
    opening: &Opening,
    context: &mut Context,
) -> Result<TurnOrder> {
    let cast = &situation.cast;
    let initiator = opening.first.as_ref().map(|typed| cast.find_team(typed)).transpose()?;

    let Some(surprised) = &opening.surprised else {
        if opening.stat.is_some() {
            return Err(Refusal::because(Said::NobodySurprised));
        }
        let rounds = order_teams(situation, initiator, context);
        return Ok(TurnOrder { rounds, ..TurnOrder::default() });
    };

    let statistic = surprise_statistic(opening.stat.as_ref())?;
    let mut surprised = cast.find_characters(surprised)?;
    surprised.retain(|&id| !cast[id].is_an_object);

    let scores = roll_for_the_surprised(situation, &surprised, &statistic, context);
    let mut surprise = unsurprised(cast, &surprised, initiator);
    surprise.extend(order_the_surprised(cast, &scores, context));
    let rounds = order_teams_after_a_surprise(cast, &scores, context);
    Ok(TurnOrder { surprise, rounds, ..TurnOrder::default() })
}

/// The team that initiated the conflict goes first. The others roll, if there are several.
fn order_teams(
    situation: &Situation,
    initiator: Option<TeamId>,
    context: &mut Context,
) -> Vec<Slot> {
    let cast = &situation.cast;
    let mut order: Vec<Slot> = initiator.into_iter().map(Slot::Team).collect();
    let others: Vec<TeamId> = cast.teams().filter(|&team| Some(team) != initiator).collect();
    if let [only_other] = others[..] {
        order.push(Slot::Team(only_other));
        return order;
    }

    let mut contenders = Vec::new();
    for team in others {
        let score = roll_for_a_team(situation, team, context);
        contenders.push(Contender { slot: Slot::Team(team), name: &cast[team].name, score });
    }
    order.extend(rank(contenders, MOST_ROLL_OFFS, context));
    order
}

/// 1d6, and the average Agility of the team's members.
fn roll_for_a_team(situation: &Situation, team: TeamId, context: &mut Context) -> Fraction {
    let cast = &situation.cast;
    let agilities =
        cast.scoring_members(team).map(|(_, member)| SPEC.current_stat(member, Statistic::Agility));
    let bonus = OrderBonus {
        source: Said::AverageAgility.into(),
        amount: Fraction::average(agilities.map(Fraction::whole)),
    };
    let roll = OrderRoll {
        roller: &cast[team].name,
        reason: Phrase::TurnOrder.into(),
        bonus: Some(bonus),
        is_hidden: cast.members(team).any(|(id, _)| situation.has_secret_numbers(id)),
    };
    roll.make(context)
}

/// What the surprised add to their rolls: Agility, unless the GM names Social or Cognisance.
fn surprise_statistic(typed: Option<&Typed>) -> Result<Term> {
    let Some(typed) = typed else { return Ok(Statistic::Agility.term()) };
    let allowed = [Statistic::Agility, Statistic::Social, Statistic::Cognisance];
    let names = allowed.map(Statistic::term);
    let initials = allowed.map(initial);
    Ok(Term::find("statistic", typed, names.iter().zip(initials))?.clone())
}

/// What one surprised character rolled.
struct SurpriseScore {
    id: ActorId,
    score: Fraction,
}

fn roll_for_the_surprised(
    situation: &Situation,
    surprised: &[ActorId],
    statistic: &Term,
    context: &mut Context,
) -> Vec<SurpriseScore> {
    let mut scores = Vec::new();
    for &id in surprised {
        let actor = &situation.cast[id];
        let amount = Fraction::whole(SPEC.current_stat(actor, statistic));
        let roll = OrderRoll {
            roller: actor.name(),
            reason: Said::Surprised.into(),
            bonus: Some(OrderBonus { source: statistic.into(), amount }),
            is_hidden: situation.has_secret_numbers(id),
        };
        scores.push(SurpriseScore { id, score: roll.make(context) });
    }
    scores
}

/// Those who open a Surprise Round, one by one, beginning with the initiator's members.
fn unsurprised(cast: &Cast, surprised: &[ActorId], initiator: Option<TeamId>) -> Vec<Slot> {
    let mut unsurprised = Vec::new();
    for (id, actor) in cast.present() {
        if !surprised.contains(&id) && !actor.is_an_object {
            unsurprised.push(id);
        }
    }
    unsurprised.sort_by_key(|&id| Reverse(Some(cast[id].team) == initiator));
    unsurprised.into_iter().map(Slot::Actor).collect()
}

fn order_the_surprised(cast: &Cast, scores: &[SurpriseScore], context: &mut Context) -> Vec<Slot> {
    let mut contenders = Vec::new();
    for &SurpriseScore { id, score } in scores {
        contenders.push(Contender { slot: Slot::Actor(id), name: cast[id].name(), score });
    }
    rank(contenders, MOST_ROLL_OFFS, context)
}

/// How a team came out of a Surprise Round. The fields are compared in order, and greater is
/// better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TeamReadiness {
    members_surprised: Reverse<usize>,
    average_score: Fraction,
}

fn order_teams_after_a_surprise(
    cast: &Cast,
    scores: &[SurpriseScore],
    context: &mut Context,
) -> Vec<Slot> {
    let mut contenders = Vec::new();
    for team in cast.teams() {
        let members = scores.iter().filter(|surprised| cast[surprised.id].team == team);
        let team_scores: Vec<Fraction> = members.map(|member| member.score).collect();
        let score = TeamReadiness {
            members_surprised: Reverse(team_scores.len()),
            average_score: Fraction::average(team_scores),
        };
        contenders.push(Contender { slot: Slot::Team(team), name: &cast[team].name, score });
    }
    rank(contenders, MOST_ROLL_OFFS, context)
}

/// A team or a character who is to be given a place in the order.
struct Contender<'a, S> {
    slot: Slot,
    name: &'a Name,
    score: S,
}

/// Highest score first, with roll-offs among those who tie.
fn rank<S: Ord + Copy>(
    mut contenders: Vec<Contender<S>>,
    roll_offs_left: usize,
    context: &mut Context,
) -> Vec<Slot> {
    contenders.sort_by_key(|contender| Reverse(contender.score));

    let mut order = Vec::new();
    for tied in contenders.chunk_by(|first, second| first.score == second.score) {
        if tied.len() == 1 || roll_offs_left == 0 {
            order.extend(tied.iter().map(|contender| contender.slot));
        } else {
            let rolled_off = tied.iter().map(|contender| roll_off(contender, context)).collect();
            order.extend(rank(rolled_off, roll_offs_left - 1, context));
        }
    }
    order
}

/// The same contender, with a plain 1d6 for a score.
fn roll_off<'a, S>(tied: &Contender<'a, S>, context: &mut Context) -> Contender<'a, Fraction> {
    let reason = Said::RollOff.into();
    let roll = OrderRoll { roller: tied.name, reason, bonus: None, is_hidden: false };
    Contender { slot: tied.slot, name: tied.name, score: roll.make(context) }
}

/// A roll of 1d6 for a place in the order.
struct OrderRoll<'a> {
    roller: &'a Name,
    reason: Remark,
    bonus: Option<OrderBonus>,
    is_hidden: bool,
}

/// What is added to an [`OrderRoll`], and what to call it.
struct OrderBonus {
    source: Value,
    amount: Fraction,
}

impl OrderRoll<'_> {
    /// Rolls the die, with any modifiers that the GM has given it since, and logs the score.
    fn make(self, context: &mut Context) -> Fraction {
        let occasion = Occasion::outside_the_turns(None, RollPurpose::Order);
        let mut gm_bonus = 0;
        let (die, number, faces) = context.throw_numbered(occasion, &[], |dice, amendment| {
            gm_bonus = amendment.mods.bonus;
            DicePool::plain(1, 6, amendment.mods.advantage.signum() as i8, dice)
        });

        let mut score = Fraction::whole(die.total()) + Fraction::whole(gm_bonus);
        if let Some(bonus) = &self.bonus {
            score = score + bonus.amount;
        }

        let working = Said::OrderRoll {
            die: die.working(),
            source: self.bonus.as_ref().map(|bonus| bonus.source.clone()).into(),
            bonus: self.bonus.as_ref().map(|bonus| Working::of(bonus.amount)),
            score: Working::of(score),
        };
        let notice = Notice::RollsForOrder {
            roll: number,
            name: self.roller.clone(),
            why: self.reason,
            throw: Value::secret_if(self.is_hidden, working),
        };
        let throw = Throw { total: die.total(), ..Throw::default() };
        context.log(Entry::new(Fact::aside(notice)).with_throws(number, &faces, [(&throw, None)]));
        score
    }
}
