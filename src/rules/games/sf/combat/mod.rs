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

use self::weapon::Reach;
use super::{EFFECTS, SPEC, order, passive};
use crate::rules::game::prelude::*;
use crate::rules::model;
use wounds::Wound;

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
        SkillRoll = "Skill Roll",
        Assist,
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
    let built_in = [Verb::READY, Verb::STANCE, Verb::PASS, Verb::WAIVE].map(|it| it.term());
    let statuses = [Status::Prone, Status::Unaware].map(Status::term);
    [Act::terms(), Avoidance::terms(), built_in.into(), statuses.into()].concat()
}

pub fn statuses() -> Vec<model::Status> {
    let each = [(Status::Prone, Until::Removed), (Status::Unaware, Until::NextTurn)];
    each.map(|(name, until)| model::Status::harm(name, Lasts::Until(until))).into()
}

static COMBAT: LazyLock<ModeSpec> = LazyLock::new(|| {
    let buttons = [Act::Attack, Act::QuickAttack, Act::Move, Act::Charge].map(Act::term);
    ModeSpec {
        timing: Chosen::By(EFFECTS),
        buttons: [&buttons[..], &[Verb::PASS.term()]].concat(),
        kinds_of_attack: [Reach::terms(), vec![Act::QuickAttack.term(), Act::Charge.term()]]
            .concat(),
        bands: range::steps(),
        metres_a_square: Some(range::METRES_A_SQUARE),
        ..ModeSpec::new(ModeId::Combat, Pace::Teams, 2, wounds::tracks())
    }
});

pub struct Combat;

impl Mode for Combat {
    fn spec(&self) -> &ModeSpec {
        &COMBAT
    }

    fn order(&self, now: &Situation, opening: &Opening, cx: &mut Context) -> Result<TurnOrder> {
        order::decide(now, opening, cx)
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
        attack::avoidances(situation, attack, id)
    }

    fn plan_action(&self, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
        plan::fill(situation, id, action)
    }

    fn range(&self, now: &Situation, id: ActorId, action: &Action, other: ActorId) -> Distance {
        if action.verb.is(Act::Activate) {
            return Distance::Within;
        }
        let weapon = weapon::Weapon::of(&now.cast[id], action.with.as_ref());
        match range::between(now, id, other).ok().and_then(|band| weapon.bands_past(band)) {
            Some(0) => Distance::Within,
            Some(_) => Distance::Stretched,
            None => Distance::Beyond,
        }
    }

    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        attack::best_avoidance(situation, attack, id)
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(actor.condition.tracks.clone())
    }

    fn kinds_of(&self, now: &Situation, declared: &DeclaredAction) -> Vec<Term> {
        let weapon = weapon::Weapon::of(&now.cast[declared.actor], declared.action.with.as_ref());
        vec![if weapon.is_melee { Reach::Melee } else { Reach::Ranged }.term()]
    }

    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
        let modifiers = attack::action_modifiers(situation, id, action);
        RollRequest::usual(passive::added_in_a_turn(modifiers, situation, id, action, None))
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        let modifiers = attack::avoiding(situation, id, defence, attack.actor);
        RollRequest::usual(passive::added_in_a_turn(
            modifiers,
            situation,
            id,
            defence,
            Some(attack),
        ))
    }

    /// An attack has no outcome until it is answered.
    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        if declared.action.nature == Nature::Contested {
            return None;
        }
        let total = declared.roll.as_ref()?.throw.total;
        Some(super::skill_roll::grade(total, declared.action.against, situation.settings))
    }

    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        attack::grade(situation, attack, exchange)
    }

    fn impacts_at_once(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let mut impacts = unopposed_impacts(situation, declared);
        impacts.retain(|Impact(on, _)| *on == declared.actor);
        impacts
    }

    fn impacts_waiting(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let mut impacts = unopposed_impacts(situation, declared);
        impacts.retain(|Impact(on, _)| *on != declared.actor);
        impacts
    }

    fn impacts_of_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        attack::impacts(situation, attack, exchange)
    }

    fn receive(&self, _: &Situation, _: ActorId, changes: Vec<Change>) -> Vec<Change> {
        changes.into_iter().flat_map(wounds::receive).collect()
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        wounds::land(actor, changes);
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        let left = |it: &Wound| SPEC.stat(&actor.sheet, it.boxes()) - actor.condition.track(*it);
        Wound::VARIANTS.iter().zip(1..).map(|(it, weight)| weight * left(it)).sum()
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        wounds::in_action(&actor.condition)
    }

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        wounds::starting(sheet)
    }

    fn score(&self, actor: &Actor) -> Value {
        wounds::score(actor)
    }
}

/// What an action does to anyone, whatever its targets answer.
fn unopposed_impacts(situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
    let DeclaredAction { actor, action, grade, .. } = declared;
    let mut impacts = Vec::new();
    if let Some(branch) = declared.branch() {
        impacts.extend(Impact::all(*actor, branch.changes.clone()));
    }
    if action.nature == Nature::Unrolled {
        impacts.extend(situation.deliver_all(&action.plan, &action.targets));
    } else if action.verb.is(Act::Assist)
        && let Some(mods) = grade.as_ref().and_then(assistance)
    {
        let help = Effect::on_next_action(mods.advantage, Act::Assist.term());
        for &ally in &action.targets {
            impacts.push(Impact(ally, Change::Gain(help.clone())));
        }
    }
    impacts
}

fn assistance(grade: &Grade) -> Option<Mods> {
    SPEC.outcome(&grade.outcome)?.assistance?.if_any()
}
