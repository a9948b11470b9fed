//! Combat: two actions a turn, wounds, and distance with or without a map.

mod actions;
mod attack;
mod charge;
mod leap;
mod movement;
mod plan;
mod range;
pub mod weapon;
pub mod wounds;

use std::collections::BTreeMap;

use self::weapon::Reach;
use super::order;
use super::settings::{EFFECTS, Timing};
use crate::dice::Dice;
use crate::rules::game::{Context, Mode, Pace, Part, Situation};
use crate::rules::model::{
    Action, Actor, ActorId, Change, Condition, Conflict, DeclaredAction, Effect, Exchange, Grade,
    Impact, Legal, ModeId, Modifier, Opening, Phrase, Refusal, Section, Settings, Sheet, Term,
    TurnOrder, Until, Value, Verb, Vocabulary, What, vocabulary,
};

pub use self::wounds::Wound;

vocabulary! {
    enum Act {
        Attack,
        QuickAttack = "Quick Attack",
        Charge,
        Move,
        Run,
        Walk,
        Crawl,
        Climb,
        Leap,
        Jump,
        Stand,
        Activate = "Activate Ability",
        Channel,
        Reload,
        Brace,
        Wait,
    }
}

vocabulary! {
    enum Avoidance { Dodge, Parry, Block, Resist }
}

vocabulary! {
    enum Stance { Offensive, Defensive, Basic }
}

vocabulary! {
    enum Status {
        Prone,
        Unaware,
        Braced,
        Running,
        Offensive = "Offensive stance",
        Dodging = "Defensive stance (Dodge)",
        Parrying = "Defensive stance (Parry)",
        Blocking = "Defensive stance (Block)",
    }
}

vocabulary! {
    /// What is counted across turns.
    enum Task { Fired = "fired", Reloaded = "reloaded", Channelled = "channelled" }
}

pub fn glossary() -> Vec<Term> {
    let others = vec![
        Verb::READY.term(),
        Verb::STANCE.term(),
        Verb::PASS.term(),
        Verb::WAIVE.term(),
        Status::Prone.term(),
        Status::Unaware.term(),
    ];
    [Act::terms(), Avoidance::terms(), others].concat()
}

pub fn named_effects() -> Vec<Effect> {
    vec![
        Effect::named(Status::Prone, Until::Removed),
        Effect::named(Status::Unaware, Until::NextTurn),
    ]
}

/// Only standing up ends it.
pub fn is_prone(effect: &Effect) -> bool {
    effect.what == What::Named(Status::Prone.term())
}

pub struct Combat;

impl Mode for Combat {
    fn kind(&self) -> ModeId {
        ModeId::Combat
    }

    fn pace(&self) -> Pace {
        Pace::Teams
    }

    fn tracks(&self) -> Vec<Term> {
        wounds::tracks()
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(actor.condition.tracks.clone())
    }

    fn effects(&self, _: &Conflict) -> Vec<Effect> {
        named_effects()
    }

    fn starting_condition(&self, sheet: &Sheet, _: &Settings) -> Condition {
        wounds::starting(sheet)
    }

    fn in_action(&self, actor: &Actor) -> bool {
        wounds::in_action(&actor.condition)
    }

    fn turn_order(
        &self,
        conflict: &Conflict,
        opening: &Opening,
        cx: &mut Context<'_>,
    ) -> Result<TurnOrder, Refusal> {
        order::decide(conflict, opening, cx)
    }

    fn bands(&self) -> Vec<Term> {
        range::steps()
    }

    fn actions_a_turn(&self) -> u8 {
        2
    }

    fn buttons(&self) -> Vec<Term> {
        vec![
            Act::Attack.term(),
            Act::QuickAttack.term(),
            Act::Move.term(),
            Act::Charge.term(),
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
        attack::obstacle(now, declared)
    }

    fn in_range(&self, now: Situation<'_>, actor: ActorId, held: &Action, other: ActorId) -> bool {
        let weapon = weapon::Weapon::of(now.actor(actor), held.with.as_ref());
        range::between(now.conflict, actor, other)
            .is_ok_and(|band| weapon.bands_past(band) == Some(0))
    }

    fn defences(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Vec<Legal> {
        attack::avoidances(now, declared, target)
    }

    fn kinds_of_attack(&self) -> Vec<Term> {
        [Reach::terms(), [Act::QuickAttack, Act::Charge].map(Act::term).into()].concat()
    }

    fn kinds_of(&self, now: Situation<'_>, declared: &DeclaredAction) -> Vec<Term> {
        let weapon = weapon::Weapon::of(now.actor(declared.actor), declared.action.with.as_ref());
        vec![if weapon.is_melee { Reach::Melee } else { Reach::Ranged }.term()]
    }

    fn default_defence(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        target: ActorId,
    ) -> Action {
        attack::best_avoidance(now, declared, target)
    }

    fn modifiers(
        &self,
        now: Situation<'_>,
        actor: ActorId,
        action: &Action,
        attack: Option<&DeclaredAction>,
    ) -> Vec<Modifier> {
        match attack {
            Some(attack) => attack::avoidance_modifiers(now, actor, action, attack),
            None => attack::action_modifiers(now, actor, action),
        }
    }

    fn grade(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        exchange: Option<&Exchange>,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        attack::grade(now, declared, exchange)
    }

    fn impacts(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        part: Part<'_>,
    ) -> Vec<Impact> {
        let (actor, plan) = (declared.actor, &declared.action.plan);
        let bestowed = |to: &ActorId| {
            plan.bestows.iter().map(|change| Impact(*to, change.clone())).collect::<Vec<_>>()
        };
        let given = |at_once| {
            declared
                .action
                .targets
                .iter()
                .filter(move |&&to| (to == actor) == at_once)
                .flat_map(bestowed)
        };
        match part {
            Part::Exchange(exchange) => attack::impacts(now, declared, exchange),
            Part::Waiting => given(false).collect(),
            Part::AtOnce => {
                let own = declared.branch().into_iter().flat_map(|branch| &branch.changes);
                own.map(|change| Impact(actor, change.clone())).chain(given(true)).collect()
            }
        }
    }

    fn lands_at_once(&self, settings: &Settings) -> bool {
        settings.get(&EFFECTS) == Timing::Immediate
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        wounds::land(actor, changes);
    }

    fn score(&self, actor: &Actor) -> Value {
        wounds::score(actor)
    }

    fn panel(&self, conflict: &Conflict) -> Option<Section> {
        conflict.map.is_none().then(|| range::panel(conflict))
    }
}
