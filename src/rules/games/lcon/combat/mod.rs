//! Combat: turns one by one, and every attack a clash.

mod actions;
mod defence;
mod impacts;
mod invoke;
mod plan;

use std::collections::BTreeMap;

use strum::VariantArray;

use super::affliction::{Affliction, Stance};
use super::boon::Boon;
use super::clash::Outcome;
use super::gear::{DamageType, Reach};
use super::said::Said;
use super::statistic::{Pool, Statistic};
use super::{LCon, affliction, boon, clash, pools};
use crate::dice::Dice;
use crate::rules::game::{Context, Game, Mode, Pace, Part, Situation, roll_initiative};
use crate::rules::model::{
    Action, Actor, ActorId, Change, Condition, Conflict, DeclaredAction, Effect, Exchange, Grade,
    Impact, Implied, Legal, ModeId, Modifier, Nature, Opening, Phrase, Refusal, Rolls, Settings,
    Sheet, Term, TurnOrder, Until, Value, Verb, Vocabulary, vocabulary,
};

pub use self::invoke::standing_modifiers;

const ACTIONS: u8 = 3;

vocabulary! {
    enum Act { Attack, Dash, HalfDash = "Dash (not preferred)", Check, Clash, Free = "Free Action", FinishOff = "Finish Off" }
}

vocabulary! {
    enum Defence { Dodge, Block, Resist, Counter = "Counter-Attack" }
}

vocabulary! {
    enum Status { Unaware }
}
vocabulary! { enum Harm { Physical = "physical", Elemental = "elemental" } }

pub fn verbs() -> Vec<Term> {
    [
        Act::terms(),
        Defence::terms(),
        vec![
            Verb::PASS.term(),
            Verb::WAIVE.term(),
            Verb::READY.term(),
            Verb::ABILITY.term(),
            Verb::STANCE.term(),
        ],
    ]
    .concat()
}

pub struct Combat;

impl Mode for Combat {
    fn kind(&self) -> ModeId {
        ModeId::Combat
    }

    fn pace(&self) -> Pace {
        Pace::Individual
    }

    fn tracks(&self) -> Vec<Term> {
        Pool::terms()
    }

    fn effects(&self, conflict: &Conflict) -> Vec<Effect> {
        let afflictions = Affliction::VARIANTS.iter().map(|it| it.effect(conflict));
        let others = [Boon::terms(), Stance::terms()]
            .concat()
            .into_iter()
            .map(|name| Effect::called(name, Until::Removed));
        afflictions.chain(others).chain([Effect::named(Status::Unaware, Until::NextTurn)]).collect()
    }

    fn giving(&self, actor: &Actor, effect: Effect) -> Vec<Change> {
        match (effect.name::<Boon>(), effect.name::<Stance>()) {
            (Some(boon), _) => boon.give(&actor.condition, effect.until),
            (_, Some(stance)) => stance.take(&actor.condition),
            _ => affliction::giving(effect),
        }
    }

    fn implied(&self, conflict: &Conflict, id: ActorId, condition: &Condition) -> Vec<Implied> {
        pools::implied(condition)
            .into_iter()
            .chain(boon::implied(conflict, id, condition))
            .collect()
    }

    fn starting_condition(&self, sheet: &Sheet, _: &Settings) -> Condition {
        pools::starting(sheet)
    }

    fn in_action(&self, actor: &Actor) -> bool {
        pools::in_action(&actor.condition)
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(pools::harm(actor))
    }

    fn turn_order(
        &self,
        conflict: &Conflict,
        opening: &Opening,
        cx: &mut Context<'_>,
    ) -> Result<TurnOrder, Refusal> {
        let surprised =
            opening.surprised.as_ref().map(|typed| conflict.find_characters(typed)).transpose()?;
        let unaware =
            |id| Impact(id, Change::Gain(Effect::named(Status::Unaware, Until::NextTurn)));
        let rounds = roll_initiative(conflict, opening, Statistic::Perception.term(), cx)?;
        Ok(TurnOrder {
            impacts: surprised.into_iter().flatten().map(unaware).collect(),
            rounds,
            ..TurnOrder::default()
        })
    }

    fn actions_a_turn(&self) -> u8 {
        ACTIONS
    }

    fn actions_lost(&self, condition: &Condition) -> u8 {
        let bites = |effect: &Effect| {
            effect.name() == Some(Affliction::Exhausted) && effect.until != Until::EndOfNextTurn
        };
        condition.effects.iter().any(bites).into()
    }

    fn postponement<'a>(&self, condition: &'a Condition) -> Option<&'a Effect> {
        condition.effects.iter().find(|effect| effect.name() == Some(Affliction::Confused))
    }

    fn buttons(&self) -> Vec<Term> {
        vec![
            Act::Attack.term(),
            Act::Dash.term(),
            Verb::STANCE.term(),
            Verb::ABILITY.term(),
            Verb::PASS.term(),
        ]
    }

    fn actions(&self, now: Situation<'_>, actor: ActorId) -> Vec<Legal> {
        actions::on_their_turn(now, actor)
    }

    fn plan(&self, now: Situation<'_>, actor: ActorId, action: &mut Action) -> Result<(), Refusal> {
        plan::fill(now, actor, action)
    }

    fn obstacle(&self, now: Situation<'_>, declared: &DeclaredAction) -> Option<Phrase> {
        let &target =
            declared.action.targets.first().filter(|_| !declared.action.verb.is(Act::Clash))?;
        (!self.in_range(now, declared.actor, &declared.action, target))
            .then(|| Phrase::OutOfReach(now.actor(target).name().clone()))
    }

    fn in_range(&self, now: Situation<'_>, actor: ActorId, held: &Action, other: ActorId) -> bool {
        now.conflict
            .require_reach(actor, other, plan::reach(&now.actor(actor).sheet, held).1)
            .is_ok()
    }

    fn defences(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Vec<Legal> {
        defence::legal(now, declared, target)
    }

    fn plan_defence(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
        action: &mut Action,
    ) -> Result<(), Refusal> {
        defence::fill(now, declared, target, action, true)
    }

    fn foregone_defence(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Option<Action> {
        defence::foregone(now, declared, target)
    }

    fn kinds_of_attack(&self) -> Vec<Term> {
        [Reach::terms(), Harm::terms(), DamageType::terms(), vec![Act::Clash.term()]].concat()
    }

    fn kinds_of(&self, now: Situation<'_>, declared: &DeclaredAction) -> Vec<Term> {
        let kind = defence::blow(declared).and_then(|blow| blow.kind.read::<DamageType>());
        let harm = kind.map(|kind| {
            if kind.absorbed_by() == Pool::Strength { Harm::Physical } else { Harm::Elemental }
        });
        let reach = (!declared.action.verb.is(Act::Clash))
            .then(|| plan::reach(&now.actor(declared.actor).sheet, &declared.action).0);
        [kind.map(DamageType::term), harm.map(Harm::term), reach.map(Reach::term)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn default_defence(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Action {
        defence::best(now, declared, target)
    }

    fn modifiers(
        &self,
        now: Situation<'_>,
        id: ActorId,
        action: &Action,
        attack: Option<&DeclaredAction>,
    ) -> Vec<Modifier> {
        let Actor { sheet, condition, .. } = now.actor(id);
        let mut modifiers =
            affliction::statistic(sheet, condition, &plan::statistic(sheet, action));
        modifiers.extend(condition.modifiers(if attack.is_some() {
            Rolls::Defences
        } else {
            Rolls::Actions
        }));
        // Stances apply to clashes only. A dasher who defends does so in their own turn.
        let is_active = !action.was_held && now.conflict.is_up(id);
        modifiers
            .extend((!action.verb.is(Act::Check)).then(|| Stance::of(condition).die(is_active)));
        modifiers
    }

    fn grade(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        exchange: Option<&Exchange>,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let (throw, settings) = (&declared.roll.as_ref()?.throw, now.settings);
        match exchange.map(|exchange| &exchange.roll) {
            Some(Some(answer)) => Some(clash::decide(throw, &answer.throw, dice)),
            Some(None) => {
                let outcome =
                    if throw.is_crit { Outcome::WonWithACrit } else { Outcome::Won }.term();
                Some(Grade {
                    outcome,
                    is_hidden: throw.is_hidden,
                    ..LCon.grade_waived(throw.total, settings)
                })
            }
            None if declared.action.nature == Nature::Contested => None,
            None => {
                let world = LCon.challenge(None, settings, dice)?;
                let how = Said::World(world.working.clone(), world.total).into();
                Some(Grade {
                    how,
                    ..now.conflict.rules.system.judge(throw, None, Some(&world), settings)
                })
            }
        }
    }

    fn impacts(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        part: Part<'_>,
    ) -> Vec<Impact> {
        impacts::of(now, declared, part)
    }

    fn lands_at_once(&self, _: &Settings) -> bool {
        true
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        pools::land(actor, changes);
    }

    fn score(&self, actor: &Actor) -> Value {
        pools::score(actor)
    }
}
