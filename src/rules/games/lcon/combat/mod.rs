//! Combat: turns one by one, and every attack a clash.

mod actions;
mod defence;
mod impacts;
mod passive;
mod plan;

use super::affliction::{Affliction, Stance};
use super::boon::Boon;
use super::gear::{DamageType, Gear, Reach};
use super::said::Said;
use super::statistic::{Pool, Statistic, Trait};
use super::{affliction, boon, clash, pools};
use crate::rules::game::prelude::*;

pub use self::passive::standing_modifiers;

const ACTIONS: u8 = 3;

vocabulary! {
    enum Act { Attack, Dash, HalfDash = "Dash (not preferred)", Check, Clash, Free = "Free Action", FinishOff = "Finish Off" }
}

vocabulary! {
    enum Defence { Dodge, Block, Resist, Counter = "Counter-Attack" }
}

vocabulary! {
    enum Surprise { Unaware }
}
vocabulary! { enum Harm { Physical = "physical", Elemental = "elemental" } }

pub fn verbs() -> Vec<Term> {
    let built_in = [Verb::PASS, Verb::WAIVE, Verb::READY, Verb::ABILITY, Verb::STANCE];
    [Act::terms(), Defence::terms(), built_in.map(|it| it.term()).into()].concat()
}

pub fn defences() -> Vec<Term> {
    Defence::terms()
}

pub fn unaware() -> Status {
    Status::harm(Surprise::Unaware, Lasts::Until(Until::NextTurn))
}

static COMBAT: LazyLock<ModeSpec> = LazyLock::new(|| {
    let built_in = [Verb::STANCE, Verb::ABILITY, Verb::PASS].map(|verb| verb.term());
    let kinds = [Reach::terms(), Harm::terms(), DamageType::terms(), vec![Act::Clash.term()]];
    ModeSpec {
        buttons: [&[Act::Attack.term(), Act::Dash.term()], &built_in[..]].concat(),
        kinds_of_attack: kinds.concat(),
        initiative: Some(Statistic::Perception.term()),
        postponing: Some(Affliction::Confused.term()),
        ..ModeSpec::new(ModeId::Combat, Pace::Individual, ACTIONS, Pool::terms())
    }
});

pub struct Combat;

impl Mode for Combat {
    fn spec(&self) -> &ModeSpec {
        &COMBAT
    }

    fn implied(&self, now: &Situation, id: ActorId, condition: &Condition) -> Vec<Implied> {
        pools::implied(condition).into_iter().chain(boon::implied(now, id, condition)).collect()
    }

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        pools::starting(sheet)
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        actor.condition.track(Pool::Stamina)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        pools::in_action(&actor.condition)
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(pools::harm(actor))
    }

    fn order(&self, now: &Situation, opening: &Opening, cx: &mut Context) -> Result<TurnOrder> {
        let surprised =
            opening.surprised.as_ref().map(|typed| now.cast.find_characters(typed)).transpose()?;
        let unaware =
            |id| Impact(id, Change::Gain(Effect::named(Surprise::Unaware, Until::NextTurn)));
        let impacts = surprised.into_iter().flatten().map(unaware).collect();
        Ok(TurnOrder { impacts, ..initiative(now, opening, cx)? })
    }

    fn actions_lost(&self, condition: &Condition) -> u8 {
        let bites = |effect: &Effect| {
            effect.name() == Some(Affliction::Exhausted) && effect.until != Until::EndOfNextTurn
        };
        condition.effects.iter().any(bites).into()
    }

    fn kinds_of(&self, now: &Situation, declared: &DeclaredAction) -> Vec<Term> {
        let kind = defence::blow(declared).and_then(|blow| blow.kind.read::<DamageType>());
        let harm = kind.map(|kind| {
            if kind.absorbed_by() == Pool::Strength { Harm::Physical } else { Harm::Elemental }
        });
        let reach = (!declared.action.verb.is(Act::Clash))
            .then(|| plan::reach(&now.cast[declared.actor], &declared.action).0);
        [kind.map(DamageType::term), harm.map(Harm::term), reach.map(Reach::term)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Either side of a clash rolls in the same way.
    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        _: &DeclaredAction,
    ) -> RollRequest {
        self.action_request(situation, id, defence)
    }

    fn action_request(&self, now: &Situation, id: ActorId, it: &Action) -> RollRequest {
        let Actor { sheet, condition, .. } = &now.cast[id];
        let mut modifiers = affliction::statistic(sheet, condition, &plan::statistic(now, id, it));

        // Stances apply to clashes only. A dasher who defends does so in their own turn.
        let is_active = !it.was_held && now.is_up(id);
        modifiers.extend((!it.verb.is(Act::Check)).then(|| Stance::of(condition).die(is_active)));
        RollRequest::usual(modifiers)
    }

    fn impacts_at_once(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let action = &declared.action;
        if action.nature != Nature::Unrolled {
            return Vec::new();
        }
        situation.deliver_all(&action.plan, &action.targets)
    }

    fn impacts_of_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        impacts::between(situation, attack, exchange).unwrap_or_default()
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        pools::land(actor, changes);
    }

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<Legal> {
        actions::on_their_turn(situation, id)
    }

    fn legal_defences(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Vec<Legal> {
        defence::legal(situation, attack, id)
    }

    fn plan_action(&self, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
        plan::fill(situation, id, action)
    }

    fn plan_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &mut Action,
        attack: &DeclaredAction,
    ) -> Result {
        defence::fill(situation, attack, id, defence, true)
    }

    fn range(&self, now: &Situation, id: ActorId, action: &Action, other: ActorId) -> Distance {
        match now.require_reach(id, other, plan::reach(&now.cast[id], action).1) {
            Ok(()) => Distance::Within,
            Err(_) if action.verb.is(Act::Clash) => Distance::Stretched,
            Err(_) => Distance::Beyond,
        }
    }

    fn forced_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Option<Action> {
        defence::foregone(situation, attack, id)
    }

    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        defence::best(situation, attack, id)
    }

    /// A check is set against the world's own roll.
    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        if declared.action.nature == Nature::Contested {
            return None;
        }
        let throw = &declared.roll.as_ref()?.throw;
        let world = situation.rules.throw_for_the_world(declared.action.against, dice)?;
        let how = Said::World { working: world.working.clone(), total: world.total }.into();
        Some(Grade { how, ..situation.rules.judge(throw, None, Some(&world)) })
    }

    fn grade_exchange(
        &self,
        _: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let throw = &attack.roll.as_ref()?.throw;
        Some(match &exchange.roll {
            Some(answer) => clash::decide(throw, &answer.throw, dice),
            None => clash::unopposed(throw),
        })
    }

    fn receive(&self, now: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
        let Actor { sheet, condition, .. } = &now.cast[id];
        let armour = || {
            Gear::all(sheet).map(|(_, it)| it.armour).sum::<i32>()
                + passive::with_passives(now, id, Trait::Armour)
        };
        let received = changes.into_iter().flat_map(|change| match change {
            Change::Damage(it) => {
                vec![Change::Damage(Damage { armour: (armour() - it.piercing).max(0), ..it })]
            }
            Change::Gain(effect) => match (effect.name::<Boon>(), effect.name::<Stance>()) {
                (Some(boon), _) => boon.give(condition, effect.until),
                (_, Some(stance)) => stance.take(condition),
                _ => affliction::giving(effect),
            },
            other => vec![other],
        });
        let mut received = Vec::from_iter(received);
        pools::foresee(condition, &mut received);
        received
    }

    fn score(&self, actor: &Actor) -> Value {
        pools::score(actor)
    }
}
