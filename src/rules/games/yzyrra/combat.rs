//! Combat: initiative order, Action Points and Heat.

use super::actions::{ACTION_POINTS, Act};
use super::first_roll::Bloom;
use super::said::Said;
use super::statistic::Statistic;
use super::weapon::Gear;
use super::{SPEC, actions, attack, first_roll, flanking};
use crate::rules::game::prelude::*;

vocabulary! { pub enum Track { Heat, Damage } }
vocabulary! { enum Setback { Reckless, Stun, Succumbed = "succumbed to Heat" } }

vocabulary! {
    /// Any other kind is an element, and so magical.
    pub enum Harm { Physical = "physical", Magical = "magical" }
}

pub fn lexicon() -> Lexicon {
    let blooms = Bloom::terms()
        .into_iter()
        .map(|it| Status { form: StatusForm::Directed, ..Status::help(it, Lasts::AsGiven) });
    let stun = Status {
        form: StatusForm::Valued,
        ..Status::harm(Setback::Stun, Lasts::Until(Until::EndOfNextTurn))
    };
    Lexicon {
        statuses: blooms
            .chain([Status::harm(Setback::Reckless, Lasts::Until(Until::NextTurn)), stun])
            .collect(),
        damage: Harm::terms(),
        healed: vec![Statistic::Hp.term()],
        spent: vec![Statistic::Hp.term()],
        added_damage: AddedDamage::ToTheNextAttack,
        ..Lexicon::default()
    }
}

static COMBAT: LazyLock<ModeSpec> = LazyLock::new(|| {
    let tracks = vec![Statistic::Hp.term(), Track::Heat.term()];
    ModeSpec {
        counts_points: true,
        buttons: vec![Act::Attack.term(), Act::Move.term(), Verb::PASS.term()],
        kinds_of_attack: vec![Act::MinorStrain.term(), Act::MajorStrain.term()],
        marks: Bloom::terms(),
        initiative: Some(Statistic::Agility.term()),
        ..ModeSpec::new(ModeId::Combat, Pace::Individual, ACTION_POINTS, tracks)
    }
});

pub struct Combat;

/// Succumbing to Heat.
fn reckless() -> Effect {
    Effect::named(Setback::Reckless, Until::NextTurn)
}

fn succumbs(id: ActorId, roll: &Roll) -> Option<Impact> {
    let ruled = roll.ruled.as_ref().map(|it| it.1.is(first_roll::Outcome::CriticalFailure));
    ruled
        .unwrap_or(first_roll::is_a_critical_failure(&roll.throw))
        .then(|| Impact(id, Change::Gain(reckless())))
}

fn better_statistic(actor: &Actor) -> Option<Term> {
    [Statistic::Agility, Statistic::Wits]
        .map(Statistic::term)
        .into_iter()
        .max_by_key(|it| SPEC.current(actor, it))
}

impl Mode for Combat {
    fn spec(&self) -> &ModeSpec {
        &COMBAT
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

    fn vigour(&self, actor: &Actor) -> i32 {
        actor.condition.track(Statistic::Hp)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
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
        initiative(now, opening, cx)
    }

    /// Reckless ends as a turn starts, so whoever has it in their turn has just succumbed.
    fn actions_lost(&self, condition: &Condition) -> u8 {
        let lost = condition.effects.iter().map(|effect| match &effect.what {
            What::Valued(name, value)
                if same(name.as_str(), Setback::Stun.into())
                    && effect.until != Until::EndOfNextTurn =>
            {
                u8::try_from(*value).unwrap_or(ACTION_POINTS)
            }
            What::Named(name) if name.is(Setback::Reckless) && effect.until == Until::NextTurn => {
                ACTION_POINTS
            }
            What::Named(name) if name.is(Setback::Succumbed) => ACTION_POINTS,
            _ => 0,
        });
        lost.fold(0, u8::saturating_add)
    }

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<Legal> {
        actions::on_their_turn(situation, id)
    }

    fn legal_defences(&self, situation: &Situation, id: ActorId, _: &DeclaredAction) -> Vec<Legal> {
        vec![actions::strain(situation, id, SPEC.words.answer.clone()), Legal::plain(Verb::WAIVE)]
    }

    fn plan_action(&self, situation: &Situation, id: ActorId, action: &mut Action) -> Result {
        actions::plan(situation, id, action)
    }

    fn range(&self, now: &Situation, id: ActorId, action: &Action, other: ActorId) -> Distance {
        let range = Gear::of(&now.cast[id].sheet, action.with.as_ref()).range;
        let is_beyond =
            action.nature == Nature::Aimed && now.require_reach(id, other, range).is_err();
        if is_beyond { Distance::Beyond } else { Distance::Within }
    }

    fn opportunity_action(
        &self,
        situation: &Situation,
        id: ActorId,
        target: Option<ActorId>,
    ) -> Option<Action> {
        Some(first_that_reaches(situation, id, target))
    }

    fn default_defence(
        &self,
        situation: &Situation,
        id: ActorId,
        attack: &DeclaredAction,
    ) -> Action {
        best_answer(&situation.cast[id], attack)
    }

    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
        RollRequest::usual(roll_modifiers(situation, id, action, &action.targets))
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        RollRequest::usual(roll_modifiers(situation, id, defence, &[attack.actor]))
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
            Nature::Aimed if declared.exchanges.is_empty() => {
                attack::grade(situation, declared, *action.targets.first()?, dice)
            }
            Nature::Aimed | Nature::Contested => None,
            _ => Some(situation.rules.judge(throw, action.against, None)),
        }
    }

    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        dice: &mut dyn Dice,
    ) -> Option<Grade> {
        let throw = &attack.roll.as_ref()?.throw;
        if attack.action.nature == Nature::Aimed {
            let grade = attack::grade(situation, attack, exchange.target, dice)?;
            return Some(Grade { opposed: Some(throw.total), ..grade });
        }
        Some(match &exchange.roll {
            Some(answer) => first_roll::contest(throw, &answer.throw),
            None => situation.rules.game.grade_unopposed(throw, situation.settings),
        })
    }

    fn impacts_at_once(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let DeclaredAction { action, exchanges, grade, .. } = declared;
        match (action.nature, &action.targets[..]) {
            (Nature::Unrolled, targets) => situation.deliver_all(&action.plan, targets),
            (Nature::Aimed, &[target]) if exchanges.is_empty() => {
                attack::impacts(situation, declared, target, grade.as_ref())
            }
            _ => Vec::new(),
        }
    }

    fn impacts_of_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        let grade = exchange.grade.as_ref();
        if attack.action.nature == Nature::Aimed {
            return attack::impacts(situation, attack, exchange.target, grade);
        }
        let is_won =
            grade.is_some_and(|grade| grade.outcome.read() < Some(first_roll::Outcome::Tie));
        if is_won { situation.deliver_on_a_win(attack, exchange) } else { Vec::new() }
    }

    fn receive(&self, now: &Situation, id: ActorId, changes: Vec<Change>) -> Vec<Change> {
        let actor = &now.cast[id];
        let received =
            changes.into_iter().flat_map(|change| match change {
                Change::Damage(it) => vec![Change::Move(
                    Statistic::Hp.term(),
                    -attack::overload(actor, it.amount, !it.kind.is(Harm::Physical), it.piercing).0,
                )],
                Change::Gain(Effect {
                    what: What::Valued(name, _) | What::Named(name), ..
                }) if attack::is_immune(actor, &name) => Vec::new(),
                // However long it is to last, succumbing ends this turn and no later one.
                Change::Gain(it)
                    if it.name() == Some(Setback::Reckless)
                        && it.until != Until::NextTurn
                        && now.is_up(id) =>
                {
                    vec![
                        Change::Gain(it),
                        Change::Gain(Effect::named(Setback::Succumbed, Until::EndOfTurn)),
                    ]
                }
                other => vec![other],
            });
        received.collect()
    }

    fn impacts_of_roll(&self, roller: ActorId, roll: &Roll) -> Vec<Impact> {
        succumbs(roller, roll).into_iter().collect()
    }

    fn land(&self, Actor { sheet, condition, .. }: &mut Actor, changes: &[&Change]) {
        for (track, value) in &mut condition.tracks {
            let most = if track.is(Statistic::Hp) { SPEC.stat(sheet, track) } else { 99 };
            *value = (*value + Change::moved(changes.iter().copied(), track)).clamp(0, most);
        }
    }

    fn score(&self, Actor { sheet, condition, .. }: &Actor) -> Value {
        let (hp, heat) = (Statistic::Hp, Track::Heat);
        let hp = Phrase::Gauge {
            track: hp.term(),
            value: condition.track(hp),
            most: SPEC.stat(sheet, hp),
        };
        Value::commas([hp, Phrase::Pair { name: heat.term(), value: condition.track(heat).into() }])
    }
}

fn first_that_reaches(now: &Situation, id: ActorId, target: Option<ActorId>) -> Action {
    let reaches =
        |gear: &Gear| target.is_none_or(|it| now.require_reach(id, it, gear.range).is_ok());
    let with =
        Gear::weapons(&now.cast[id].sheet).find(|(_, gear)| reaches(gear)).map(|(name, _)| name);
    Action { nature: Nature::Aimed, with, ..Action::plain(Act::Attack.term()) }
}

/// The attacker's own skill if the target has it, or else their better statistic.
fn best_answer(actor: &Actor, attack: &DeclaredAction) -> Action {
    let is_theirs = |skill: &Term| super::statistic::skill(&actor.sheet.stats, skill).is_some();
    let with = attack.action.with.clone().filter(is_theirs).or(better_statistic(actor));
    Action::rolled(SPEC.words.answer.clone(), with)
}

/// For an action or a defence, made against `enemies`.
fn roll_modifiers(now: &Situation, id: ActorId, it: &Action, enemies: &[ActorId]) -> Vec<Modifier> {
    let actor @ Actor { sheet, condition, .. } = &now.cast[id];
    let ability = Invocation::of(now, id, it).filter(|_| it.verb.ability().is_some());
    let skill = match ability {
        Some(ability) => {
            it.stat.clone().or(ability.reading.stat.clone()).or(better_statistic(actor))
        }
        None if it.nature == Nature::Aimed => it.stat.clone(),
        None => it.with.clone(),
    };
    let gear = Gear::of(sheet, it.with.as_ref());
    let mut modifiers = match &skill {
        Some(skill) => now.rules.statistic_modifiers(sheet, condition, skill),
        None => [attack::accuracy(actor, &gear)]
            .into_iter()
            .chain(Bloom::held(condition, None))
            .collect(),
    };
    if it.nature == Nature::Aimed && skill.is_some() && gear.accuracy != 0 {
        modifiers.push(Modifier::statistic(Term::fixed("Accuracy"), gear.accuracy));
    }

    // One roll serves for every target, so it has only the Bloom that it has against them all.
    let whole = now.whole_condition(id);
    let blooms = enemies.iter().map(|&it| Bloom::held(&whole, Some(it)));
    modifiers.extend(blooms.min_by_key(|it| Bloom::of(it)).unwrap_or_default());
    modifiers
}
