//! Combat: initiative order, Action Points and Heat.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::actions::{ACTION_POINTS, Act};
use super::first_roll::Bloom;
use super::said::Said;
use super::statistic::Statistic;
use super::weapon::Gear;
use super::{Yzyrra, actions, attack, first_roll, flanking};
use crate::dice::Dice;
use crate::rules::game::{Context, Game, Mode, Pace, Part, Situation, roll_initiative};
use crate::rules::model::{
    Action, Actor, ActorId, Change, Condition, Conflict, DeclaredAction, Effect, Exchange, Grade,
    Impact, Implied, Legal, ModeId, Modifier, Nature, Opening, Phrase, Refusal, Roll, Rolls,
    Settings, Sheet, Term, TurnOrder, Until, Value, Verb, Vocabulary, What, vocabulary,
};
use crate::text::same;

vocabulary! { pub enum Track { Heat, Damage } }
vocabulary! { enum Status { Reckless, Stun } }

pub struct Combat;

/// Succumbing to Heat.
fn reckless() -> Effect {
    Effect::named(Status::Reckless, Until::NextTurn)
}

fn succumbs(id: ActorId, roll: Option<&Roll>) -> Option<Impact> {
    let has_failed = |roll: &&Roll| {
        roll.ruled.as_ref().map_or(first_roll::is_a_critical_failure(&roll.throw), |ruled| {
            ruled.is(first_roll::Outcome::CriticalFailure)
        })
    };
    roll.filter(has_failed).map(|_| Impact(id, Change::Gain(reckless())))
}

impl Mode for Combat {
    fn kind(&self) -> ModeId {
        ModeId::Combat
    }

    fn pace(&self) -> Pace {
        Pace::Individual
    }

    fn tracks(&self) -> Vec<Term> {
        vec![Statistic::Hp.term(), Track::Heat.term()]
    }

    fn effects(&self, _: &Conflict) -> Vec<Effect> {
        let blooms = Bloom::VARIANTS.iter().map(|&bloom| Effect::named(bloom, Until::Removed));
        let stuns = (1..=10).map(|value| attack::doubles_effect(Status::Stun.term(), value));
        blooms.chain([reckless()]).chain(stuns).collect()
    }

    fn implied(&self, conflict: &Conflict, id: ActorId, condition: &Condition) -> Vec<Implied> {
        flanking::implied(conflict, id, condition)
    }

    fn mark(&self, conflict: &Conflict, id: ActorId) -> Option<Term> {
        let condition = &conflict.cast[id].condition;
        (Bloom::held(condition).next().is_some()
            || !flanking::flanked(conflict, id, condition).is_empty())
        .then(|| Bloom::Single.term())
    }

    fn starting_condition(&self, sheet: &Sheet, _: &Settings) -> Condition {
        let left =
            sheet.stat(&Statistic::Hp.term()) - sheet.harm.get(&Track::Damage.term()).unwrap_or(&0);
        Condition {
            tracks: [(Statistic::Hp.term(), left.max(0)), (Track::Heat.term(), 1)].into(),
            ..Condition::default()
        }
    }

    fn in_action(&self, actor: &Actor) -> bool {
        actor.condition.track(Statistic::Hp) > 0
    }

    fn harm(&self, Actor { sheet, condition, .. }: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(
            [(
                Track::Damage.term(),
                (sheet.stat(&Statistic::Hp.term()) - condition.track(Statistic::Hp)).max(0),
            )]
            .into(),
        )
    }

    fn turn_order(
        &self,
        conflict: &Conflict,
        opening: &Opening,
        cx: &mut Context<'_>,
    ) -> Result<TurnOrder, Refusal> {
        if opening.surprised.is_some() {
            return Err(Refusal::because(Said::NoSurprise));
        }
        Ok(TurnOrder {
            rounds: roll_initiative(conflict, opening, Statistic::Agility.term(), cx)?,
            ..TurnOrder::default()
        })
    }

    fn actions_a_turn(&self) -> u8 {
        ACTION_POINTS
    }

    fn measure(&self, cost: u8) -> Value {
        Phrase::Points(cost).into()
    }

    /// Reckless ends as a turn starts, so whoever has it in their turn has just succumbed.
    fn actions_lost(&self, condition: &Condition) -> u8 {
        let lost = condition.effects.iter().map(|effect| match &effect.what {
            What::Valued(name, value)
                if same(name.as_str(), Status::Stun.into())
                    && effect.until != Until::EndOfNextTurn =>
            {
                *value as u8
            }
            What::Named(name) if name.is(Status::Reckless) && effect.until == Until::NextTurn => {
                ACTION_POINTS
            }
            _ => 0,
        });
        lost.fold(0, u8::saturating_add)
    }

    fn buttons(&self) -> Vec<Term> {
        vec![Act::Attack.term(), Act::Move.term(), Verb::PASS.term()]
    }

    fn actions(&self, now: Situation<'_>, actor: ActorId) -> Vec<Legal> {
        actions::on_their_turn(now.conflict, actor)
    }

    fn plan(&self, now: Situation<'_>, actor: ActorId, action: &mut Action) -> Result<(), Refusal> {
        actions::plan(now.conflict, actor, action)
    }

    /// An attack with the first weapon that reaches.
    fn opportunity(
        &self,
        now: Situation<'_>,
        actor: ActorId,
        target: Option<ActorId>,
    ) -> Option<Action> {
        let reaches = |gear: &Gear| {
            target
                .is_none_or(|target| now.conflict.require_reach(actor, target, gear.range).is_ok())
        };
        let with = Gear::weapons(&now.actor(actor).sheet)
            .find(|(_, gear)| reaches(gear))
            .map(|(name, _)| name);
        Some(Action { nature: Nature::Aimed, with, ..Action::plain(Act::Attack.term()) })
    }

    fn defences(&self, now: Situation<'_>, _: &DeclaredAction, target: ActorId) -> Vec<Legal> {
        vec![
            actions::strain(now.actor(target), Term::fixed(Yzyrra.words().answer)),
            Legal::plain(Verb::WAIVE),
        ]
    }

    fn kinds_of_attack(&self) -> Vec<Term> {
        vec![Act::MinorStrain.term(), Act::MajorStrain.term()]
    }

    /// The attacker's own skill if the target has it, or else their better statistic.
    fn default_defence(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Action {
        let actor = now.actor(target);
        let shared = declared
            .action
            .with
            .clone()
            .filter(|skill| super::statistic::skill(&actor.sheet.stats, skill).is_some());
        let with = shared.or([Statistic::Agility.term(), Statistic::Wits.term()]
            .into_iter()
            .max_by_key(|stat| actor.stat(stat)));
        Action { nature: Nature::Rolled, with, ..Action::plain(Term::fixed(Yzyrra.words().answer)) }
    }

    fn modifiers(
        &self,
        now: Situation<'_>,
        id: ActorId,
        action: &Action,
        attack: Option<&DeclaredAction>,
    ) -> Vec<Modifier> {
        let actor @ Actor { sheet, condition, .. } = now.actor(id);
        let mut modifiers = match &action.with {
            Some(skill) if action.nature != Nature::Aimed => {
                Yzyrra.statistic(sheet, condition, skill)
            }
            with => [attack::accuracy(actor, &Gear::of(sheet, with.as_ref()))]
                .into_iter()
                .chain(Bloom::held(condition))
                .collect(),
        };
        modifiers.extend(condition.modifiers(if attack.is_some() {
            Rolls::Defences
        } else {
            Rolls::Actions
        }));
        let enemy = attack.map(|declared| declared.actor).or(action.targets.first().copied());
        if enemy
            .is_some_and(|enemy| flanking::flanked(now.conflict, id, condition).contains(&enemy))
        {
            modifiers.push(Modifier::mods(Term::fixed("flanking"), Bloom::Single.mods()));
        }
        modifiers
    }

    fn grade(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        exchange: Option<&Exchange>,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let throw = &declared.roll.as_ref()?.throw;
        match (declared.action.nature, exchange.map(|exchange| &exchange.roll)) {
            (Nature::Aimed, _) => attack::grade(now, declared, dice),
            (_, Some(Some(answer))) => Some(first_roll::contest(throw, &answer.throw)),
            (_, Some(None)) => {
                Some(first_roll::criticals(throw, Yzyrra.grade_waived(throw.total, now.settings)))
            }
            (Nature::Contested, None) => None,
            (_, None) => Some(now.conflict.rules.system.judge(throw, None, None, now.settings)),
        }
    }

    fn impacts(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        part: Part<'_>,
    ) -> Vec<Impact> {
        match part {
            Part::AtOnce => attack::impacts(now, declared)
                .into_iter()
                .chain(succumbs(declared.actor, declared.roll.as_ref()))
                .collect(),
            Part::Exchange(exchange) => {
                succumbs(exchange.target, exchange.roll.as_ref()).into_iter().collect()
            }
            Part::Waiting => Vec::new(),
        }
    }

    fn lands_at_once(&self, _: &Settings) -> bool {
        true
    }

    fn land(&self, Actor { sheet, condition, .. }: &mut Actor, changes: &[&Change]) {
        for (track, value) in &mut condition.tracks {
            let moves = changes.iter().map(|change| match change {
                Change::Move(which, by) if which == track => *by,
                _ => 0,
            });
            *value = (*value + moves.sum::<i32>())
                .clamp(0, if track.is(Statistic::Hp) { sheet.stat(track) } else { 99 });
        }
    }

    fn score(&self, Actor { sheet, condition, .. }: &Actor) -> Value {
        let hp = Statistic::Hp.term();
        Value::commas([
            Phrase::Gauge(hp.clone(), condition.track(Statistic::Hp), sheet.stat(&hp)),
            Phrase::Pair(Track::Heat.term(), condition.track(Track::Heat).into()),
        ])
    }
}
