//! Combat: initiative order, Action Points and Heat.

use super::actions::{ACTION_POINTS, Act};
use super::first_roll::Bloom;
use super::said::Said;
use super::statistic::Statistic;
use super::weapon::Gear;
use super::{SPEC, actions, attack, first_roll, flanking};
use crate::rules::game::prelude::*;

vocabulary! { pub enum Track { Heat, Damage } }
vocabulary! { enum Status { Reckless, Stun } }

static COMBAT: LazyLock<ModeSpec> = LazyLock::new(|| {
    let tracks = vec![Statistic::Hp.term(), Track::Heat.term()];
    ModeSpec {
        counts_points: true,
        buttons: vec![Act::Attack.term(), Act::Move.term(), Verb::PASS.term()],
        kinds_of_attack: vec![Act::MinorStrain.term(), Act::MajorStrain.term()],
        marks: Bloom::terms(),
        ..ModeSpec::new(ModeId::Combat, Pace::Individual, ACTION_POINTS, tracks)
    }
});

pub struct Combat;

/// Succumbing to Heat.
fn reckless() -> Effect {
    Effect::named(Status::Reckless, Until::NextTurn)
}

fn succumbs(id: ActorId, roll: &Roll) -> Option<Impact> {
    let ruled = roll.ruled.as_ref().map(|it| it.1.is(first_roll::Outcome::CriticalFailure));
    ruled
        .unwrap_or(first_roll::is_a_critical_failure(&roll.throw))
        .then(|| Impact(id, Change::Gain(reckless())))
}

impl Mode for Combat {
    fn spec(&self) -> &ModeSpec {
        &COMBAT
    }

    fn effects(&self, _: &Situation) -> Vec<Effect> {
        let blooms = Bloom::VARIANTS.iter().map(|&bloom| Effect::named(bloom, Until::Removed));
        let stuns = (1..=10).map(|value| attack::doubles_effect(Status::Stun.term(), value));
        blooms.chain([reckless()]).chain(stuns).collect()
    }

    fn implied(&self, now: &Situation, id: ActorId, condition: &Condition) -> Vec<Implied> {
        flanking::implied(now, id, condition)
    }

    fn enter(&self, sheet: &Sheet, _: &Settings) -> Condition {
        let left =
            SPEC.stat(sheet, Statistic::Hp) - sheet.harm.get(&Track::Damage.term()).unwrap_or(&0);
        let tracks = [(Statistic::Hp.term(), left.max(0)), (Track::Heat.term(), 1)].into();
        Condition { tracks, ..Condition::default() }
    }

    fn in_action(&self, actor: &Actor) -> bool {
        actor.condition.track(Statistic::Hp) > 0
    }

    fn harm(&self, Actor { sheet, condition, .. }: &Actor) -> Option<BTreeMap<Term, i32>> {
        let lost = SPEC.stat(sheet, Statistic::Hp) - condition.track(Statistic::Hp);
        Some([(Track::Damage.term(), lost.max(0))].into())
    }

    fn order(&self, now: &Situation, opening: &Opening, cx: &mut Context) -> Result<TurnOrder> {
        if opening.surprised.is_some() {
            return Err(Refusal::because(Said::NoSurprise));
        }
        initiative(now, opening, Statistic::Agility.term(), cx)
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

    fn legal(&self, now: &Situation, id: ActorId, attack: Attack) -> Vec<Legal> {
        let answers = |_| {
            vec![actions::strain(now, id, SPEC.words.answer.clone()), Legal::plain(Verb::WAIVE)]
        };
        attack.map_or_else(|| actions::on_their_turn(now, id), answers)
    }

    fn plan(&self, now: &Situation, id: ActorId, action: &mut Action, attack: Attack) -> Result {
        if attack.is_some() { Ok(()) } else { actions::plan(now, id, action) }
    }

    /// An attack with the first weapon that reaches.
    fn reflex(&self, now: &Situation, actor: ActorId, prompt: Prompt) -> Option<Action> {
        let Prompt::Opportunity(target) = prompt else { return None };
        let reaches = |gear: &Gear| {
            target.is_none_or(|target| now.require_reach(actor, target, gear.range).is_ok())
        };
        let with = Gear::weapons(&now.cast[actor].sheet)
            .find(|(_, gear)| reaches(gear))
            .map(|(name, _)| name);
        Some(Action { nature: Nature::Aimed, with, ..Action::plain(Act::Attack.term()) })
    }

    /// The attacker's own skill if the target has it, or else their better statistic.
    fn default_defence(&self, now: &Situation, id: ActorId, attack: &DeclaredAction) -> Action {
        let actor = &now.cast[id];
        let is_theirs = |skill: &Term| super::statistic::skill(&actor.sheet.stats, skill).is_some();
        let stats = [Statistic::Agility, Statistic::Wits].map(Statistic::term).into_iter();
        let better = stats.max_by_key(|stat| SPEC.current(actor, stat));
        Action::rolled(
            SPEC.words.answer.clone(),
            attack.action.with.clone().filter(is_theirs).or(better),
        )
    }

    fn modifiers(&self, now: &Situation, id: ActorId, it: &Action, vs: Attack) -> Vec<Modifier> {
        let actor @ Actor { sheet, condition, .. } = &now.cast[id];
        let mut modifiers = match &it.with {
            Some(skill) if it.nature != Nature::Aimed => {
                now.rules.game.modifiers(sheet, condition, Aspect::Statistic(skill))
            }
            with => [attack::accuracy(actor, &Gear::of(sheet, with.as_ref()))]
                .into_iter()
                .chain(Bloom::held(condition, None))
                .collect(),
        };

        let enemy = vs.map(|declared| declared.actor).or(it.targets.first().copied());
        modifiers.extend(
            enemy.into_iter().flat_map(|it| Bloom::held(&now.whole_condition(id), Some(it))),
        );
        modifiers
    }

    fn grade(&self, now: &Situation, (it, answer): Judged, dice: &mut dyn Dice) -> Option<Grade> {
        let throw = &it.roll.as_ref()?.throw;

        match (it.action.nature, answer.map(|answer| &answer.roll)) {
            (Nature::Aimed, _) => attack::grade(now, it, dice),
            (_, Some(Some(answer))) => Some(first_roll::contest(throw, &answer.throw)),
            (_, Some(None)) => {
                Some(now.rules.game.grade(throw, Against::Waived, now.settings, dice))
            }
            (Nature::Contested, None) => None,
            (_, None) => Some(now.rules.judge(throw, None, None, dice)),
        }
    }

    fn impacts(&self, now: &Situation, declared: &DeclaredAction, part: Part) -> Vec<Impact> {
        match part {
            Part::AtOnce => attack::impacts(now, declared),
            Part::Exchange(_) | Part::Waiting => Vec::new(),
        }
    }

    fn react(&self, _: &Situation, id: ActorId, to: Happening) -> Option<Sequel> {
        let Happening::Rolled(roll) = to else { return None };
        Some((None, vec![succumbs(id, roll)?]))
    }

    fn land(&self, Actor { sheet, condition, .. }: &mut Actor, changes: &[&Change]) {
        for (track, value) in &mut condition.tracks {
            let most = if track.is(Statistic::Hp) { SPEC.stat(sheet, track) } else { 99 };
            *value = (*value + Change::moved(changes.iter().copied(), track)).clamp(0, most);
        }
    }

    fn score(&self, now: &Situation, of: Slot) -> Option<Value> {
        let Actor { sheet, condition, .. } = &now.cast[of.actor()?];
        let (hp, heat) = (Statistic::Hp, Track::Heat);
        let hp = Phrase::Gauge(hp.term(), condition.track(hp), SPEC.stat(sheet, hp));
        Some(Value::commas([hp, Phrase::Pair(heat.term(), condition.track(heat).into())]))
    }
}
