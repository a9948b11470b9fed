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

    fn legal(&self, now: &Situation, id: ActorId, attack: Attack) -> Vec<Legal> {
        attack.map_or_else(|| actions::on_their_turn(now, id), |it| attack::avoidances(now, it, id))
    }

    fn plan(&self, now: &Situation, id: ActorId, action: &mut Action, attack: Attack) -> Result {
        if attack.is_some() { Ok(()) } else { plan::fill(now, id, action) }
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

    fn reflex(&self, now: &Situation, id: ActorId, prompt: Prompt) -> Option<Action> {
        let Prompt::Unanswered(attack) = prompt else { return None };
        Some(attack::best_avoidance(now, attack, id))
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        Some(actor.condition.tracks.clone())
    }

    fn kinds_of(&self, now: &Situation, declared: &DeclaredAction) -> Vec<Term> {
        let weapon = weapon::Weapon::of(&now.cast[declared.actor], declared.action.with.as_ref());
        vec![if weapon.is_melee { Reach::Melee } else { Reach::Ranged }.term()]
    }

    fn modifiers(&self, now: &Situation, id: ActorId, it: &Action, vs: Attack) -> Vec<Modifier> {
        let own = match vs {
            Some(vs) => attack::avoiding(now, id, it, vs.actor),
            None => attack::action_modifiers(now, id, it),
        };
        passive::added_in_a_turn(own, now, id, it, vs)
    }

    fn grade(&self, now: &Situation, it: Judged, _: &mut dyn Dice) -> Option<Grade> {
        attack::grade(now, it)
    }

    fn impacts(&self, now: &Situation, declared: &DeclaredAction, part: Part) -> Vec<Impact> {
        let DeclaredAction { actor, action, .. } = declared;
        if let Part::Exchange(exchange) = part {
            return attack::impacts(now, declared, exchange);
        }
        let mut all =
            Impact::all(*actor, declared.branch().into_iter().flat_map(|it| it.changes.clone()));
        if action.nature == Nature::Unrolled {
            all.extend(now.deliver_all(&action.plan, &action.targets));
        } else if action.verb.is(Act::Assist) {
            let mods = declared
                .grade
                .as_ref()
                .and_then(|it| SPEC.outcome(&it.outcome)?.assistance?.if_any());
            let help = mods
                .map(|it| Change::Gain(Effect::on_next_action(it.advantage, Act::Assist.term())));
            all.extend(action.targets.iter().flat_map(|&ally| Impact::all(ally, help.clone())));
        }
        all.retain(|Impact(on, _)| (on == actor) == matches!(part, Part::AtOnce));
        all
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

    fn score(&self, now: &Situation, of: Slot) -> Option<Value> {
        Some(wounds::score(&now.cast[of.actor()?]))
    }
}
