//! Combat: individual turns in initiative order, each of 5 Action Points.
//!
//! An attack is `Aimed`, so its target makes no roll. At one target it is graded as an action, and
//! at several it has an exchange for each. A contested strain is `Contested`.

use super::actions::{ACTION_POINTS, YzyrraAction};
use super::bloom::Bloom;
use super::entry::{find_skill, is_immune};
use super::equipment::Equipment;
use super::outcome::{StrainOutcome, grade_contest};
use super::overload::{DamageKind, Overload};
use super::said::Said;
use super::setback::Setback;
use super::statistic::YzyrraStatistic::{Agility, Hp};
use super::strain::{action_modifiers, better_statistic};
use super::{SPEC, actions, attack, flanking, plan, setback};
use crate::rules::game::prelude::*;

pub struct YzyrraCombat;

vocabulary! {
    /// Heat is a track beside HP. Damage is the HP that stay lost on a sheet between conflicts.
    pub enum YzyrraTrack { Heat, Damage }
}

const STARTING_HEAT: i32 = 1;
const MOST_HEAT: i32 = 99;

static COMBAT: LazyLock<ModeSpec> = LazyLock::new(|| {
    let tracks = vec![Hp.term(), YzyrraTrack::Heat.term()];
    ModeSpec {
        counts_action_points: true,
        buttons: vec![YzyrraAction::Attack.term(), YzyrraAction::Move.term(), Verb::PASS.term()],
        kinds_of_attack: vec![YzyrraAction::MinorStrain.term(), YzyrraAction::MajorStrain.term()],
        starred_effects: Bloom::terms(),
        initiative_stat: Some(Agility.term()),
        ..ModeSpec::new(ModeId::Combat, Pace::Individual, ACTION_POINTS, tracks)
    }
});

impl Mode for YzyrraCombat {
    fn spec(&self) -> &ModeSpec {
        &COMBAT
    }

    // Characters.

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        let damage = sheet.harm.get(&YzyrraTrack::Damage.term()).copied().unwrap_or(0);
        let hp = (SPEC.base_stat(sheet, Hp) - damage).max(0);
        let tracks = [(Hp.term(), hp), (YzyrraTrack::Heat.term(), STARTING_HEAT)];
        Condition { tracks: tracks.into(), ..Condition::default() }
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        actor.condition.track(Hp) > 0
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        actor.condition.track(Hp)
    }

    fn harm(&self, actor: &Actor) -> Option<BTreeMap<Term, i32>> {
        let damage = SPEC.base_stat(&actor.sheet, Hp) - actor.condition.track(Hp);
        Some([(YzyrraTrack::Damage.term(), damage.max(0))].into())
    }

    fn implied(
        &self,
        situation: &Situation,
        id: ActorId,
        condition: &Condition,
    ) -> Vec<ImpliedEffect> {
        flanking::implied_blooms(situation, id, condition)
    }

    fn score(&self, actor: &Actor) -> Value {
        let hp = Phrase::Gauge {
            track: Hp.term(),
            value: actor.condition.track(Hp),
            most: SPEC.base_stat(&actor.sheet, Hp),
        };
        let heat = Phrase::Pair {
            name: YzyrraTrack::Heat.term(),
            value: actor.condition.track(YzyrraTrack::Heat).into(),
        };
        Value::commas([hp, heat])
    }

    // Turns.

    fn order(
        &self,
        situation: &Situation,
        opening: &Opening,
        context: &mut Context,
    ) -> Result<TurnOrder> {
        if opening.surprised.is_some() {
            return Err(Refusal::because(Said::NoSurprise));
        }
        initiative(situation, opening, context)
    }

    fn actions_lost(&self, condition: &Condition) -> u8 {
        setback::action_points_lost(condition)
    }

    // Actions.

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<LegalAction> {
        actions::legal_actions(situation, id)
    }

    fn plan_action(&self, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
        plan::plan_action(situation, id, action)
    }

    fn range(
        &self,
        situation: &Situation,
        id: ActorId,
        action: &Action,
        other: ActorId,
    ) -> Distance {
        let weapon = Equipment::of(&situation.cast[id].sheet, action.with.as_ref());
        let is_beyond = action.nature == ActionNature::Aimed
            && situation.require_reach(id, other, weapon.range).is_err();
        if is_beyond { Distance::Beyond } else { Distance::Within }
    }

    /// An attack with the first weapon that reaches.
    fn opportunity_action(
        &self,
        situation: &Situation,
        id: ActorId,
        target: Option<ActorId>,
    ) -> Option<Action> {
        let reaches = |weapon: &Equipment| {
            target.is_none_or(|target| situation.require_reach(id, target, weapon.range).is_ok())
        };
        let mut weapons = Equipment::weapons(&situation.cast[id].sheet).into_iter();
        let with = weapons.find(|(_, weapon)| reaches(weapon)).map(|(name, _)| name);
        Some(Action {
            nature: ActionNature::Aimed,
            with,
            ..Action::plain(YzyrraAction::Attack.term())
        })
    }

    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
        RollRequest::usual(action_modifiers(situation, id, action, &action.targets))
    }

    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let throw = &declared.roll.as_ref()?.throw;
        let action = &declared.action;
        match action.nature {
            ActionNature::Aimed if declared.exchanges.is_empty() => {
                attack::grade(situation, declared, *action.targets.first()?, dice)
            }
            ActionNature::Aimed | ActionNature::Contested => None,
            _ => Some(situation.rules.judge(throw, action.against, None)),
        }
    }

    fn impacts_at_once(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let DeclaredAction { action, exchanges, grade, .. } = declared;
        match (action.nature, &action.targets[..]) {
            (ActionNature::Unrolled, targets) => situation.deliver_all(&action.plan, targets),
            (ActionNature::Aimed, &[target]) if exchanges.is_empty() => {
                attack::impacts(situation, declared, target, grade.as_ref())
            }
            _ => Vec::new(),
        }
    }

    // Defences.

    fn legal_defences(
        &self,
        situation: &Situation,
        id: ActorId,
        _: &DeclaredAction,
    ) -> Vec<LegalAction> {
        vec![
            actions::strain(situation, id, SPEC.roll_names.answer.clone()),
            LegalAction::plain(Verb::WAIVE),
        ]
    }

    /// The attacker's own skill if the target has it too, or else the target's better statistic.
    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        let target = &situation.cast[id];
        let with = match &attack.action.with {
            Some(skill) if find_skill(&target.sheet.stats, skill).is_some() => skill.clone(),
            _ => better_statistic(target),
        };
        Action::rolled(SPEC.roll_names.answer.clone(), Some(with))
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        RollRequest::usual(action_modifiers(situation, id, defence, &[attack.actor]))
    }

    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let throw = &attack.roll.as_ref()?.throw;
        if attack.action.nature == ActionNature::Aimed {
            let grade = attack::grade(situation, attack, exchange.target, dice)?;
            return Some(Grade { opposed: Some(throw.total), ..grade });
        }
        Some(match &exchange.roll {
            Some(answer) => grade_contest(throw, &answer.throw),
            None => situation.rules.game.grade_unopposed(throw, situation.settings),
        })
    }

    fn impacts_of_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        let grade = exchange.grade.as_ref();
        if attack.action.nature == ActionNature::Aimed {
            return attack::impacts(situation, attack, exchange.target, grade);
        }
        let outcome = grade.and_then(|grade| grade.outcome.read());
        if outcome.is_some_and(StrainOutcome::is_a_win) {
            situation.deliver_on_a_win(attack, exchange)
        } else {
            Vec::new()
        }
    }

    // Consequences.

    fn impacts_of_roll(&self, roller: ActorId, roll: &Roll) -> Vec<Impact> {
        if !setback::succumbs_to_heat(roll) {
            return Vec::new();
        }
        vec![Impact(roller, Change::Gain(Effect::named(Setback::Reckless, Until::NextTurn)))]
    }

    fn receive(&self, situation: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
        let mut received = Vec::new();
        for change in changes {
            match change {
                Change::Damage(damage) => received.push(hp_lost(&situation.cast[id], &damage)),
                Change::Gain(effect) => received.extend(effects_gained(situation, id, effect)),
                other => received.push(other),
            }
        }
        received
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        for (track, value) in &mut actor.condition.tracks {
            let most = if track.is(Hp) { SPEC.base_stat(&actor.sheet, Hp) } else { MOST_HEAT };
            *value = (*value + Change::net_move(changes.iter().copied(), track)).clamp(0, most);
        }
    }
}

/// Damage from an ability or from the GM meets Overload, as an attack's does.
fn hp_lost(target: &Actor, damage: &Damage) -> Change {
    let kind = damage.kind.read().unwrap_or(DamageKind::Magical);
    let overload = Overload::of(target, damage.amount, kind, damage.piercing);
    Change::Move(Hp.term(), -overload.damage_dealt())
}

fn effects_gained(situation: &Situation, id: ActorId, effect: Effect) -> Vec<Change> {
    if let EffectKind::Valued(name, _) | EffectKind::Named(name) = &effect.kind
        && is_immune(&situation.cast[id].sheet.stats, name)
    {
        return Vec::new();
    }

    // However long Reckless is to last, succumbing ends this turn and no later one.
    let is_reckless_for_longer =
        effect.name() == Some(Setback::Reckless) && effect.until != Until::NextTurn;
    let mut changes = vec![Change::Gain(effect)];
    if is_reckless_for_longer && situation.is_up(id) {
        changes.push(Change::Gain(Effect::named(Setback::Succumbed, Until::EndOfTurn)));
    }
    changes
}
