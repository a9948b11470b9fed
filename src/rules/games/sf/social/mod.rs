//! Social Conflicts: Standing and Decorum, won with words.

mod actions;
mod impacts;
mod victory;

use super::said::Said;
use super::{DIFFICULTY, EFFECTS, STARTING_DECORUM, STARTING_STANDING, order, skill_roll};
use crate::rules::game::prelude::*;
use crate::rules::model;

vocabulary! {
    pub enum Track { Standing, Decorum }
}

vocabulary! {
    enum Act { Offensive, Manoeuvre, Defensive }
}

vocabulary! {
    pub enum Aim {
        Recover = "recover",
        RaiseStanding = "raise my Standing",
        LowerStanding = "lower their Standing",
        LowerDecorum = "lower their Decorum",
        NextAction = "Advantage on next action",
        Defences = "Advantage on defences",
        RestoreDecorum = "restore Decorum",
        Withdraw = "withdraw",
    }
}

vocabulary! {
    enum Status { Withdrawn }
}

pub fn glossary() -> Vec<Term> {
    [Act::terms(), Track::terms(), Status::terms()].concat()
}

pub fn statuses() -> Vec<model::Status> {
    vec![model::Status::help(Status::Withdrawn, Lasts::Until(Until::NextTurn))]
}

static SOCIAL: LazyLock<ModeSpec> = LazyLock::new(|| ModeSpec {
    timing: Chosen::By(EFFECTS),
    buttons: vec![Act::Offensive.term(), Act::Manoeuvre.term(), Verb::PASS.term()],
    kinds_of_attack: [Aim::RaiseStanding, Aim::LowerStanding, Aim::LowerDecorum]
        .map(Aim::term)
        .into(),
    statuses: Status::terms(),
    is_scored: true,
    escalates_to: Some(ModeId::Combat),
    ..ModeSpec::new(ModeId::Social, Pace::Teams, 1, Track::terms())
});

pub struct SocialConflict;

impl Mode for SocialConflict {
    fn spec(&self) -> &ModeSpec {
        &SOCIAL
    }

    fn order(&self, now: &Situation, opening: &Opening, cx: &mut Context) -> Result<TurnOrder> {
        order::decide(now, opening, cx)
    }

    fn legal_actions(&self, situation: &Situation, id: ActorId) -> Vec<Legal> {
        actions::on_their_turn(situation, id)
    }

    fn legal_defences(&self, situation: &Situation, id: ActorId, _: &DeclaredAction) -> Vec<Legal> {
        actions::in_defence(situation, id)
    }

    /// An aim that is not one of the game's own is an ability on the sheet.
    fn plan_action(&self, now: &Situation, id: ActorId, action: &mut Action) -> Result {
        let aim = action.aim.as_ref();
        if let Some(spell) = aim.and_then(|aim| now.cast[id].sheet.abilities.get_key_value(aim)) {
            action.plan = Plan::default();
            let notes = Invocation::new(now, id, spell).with_x(action.spend).plan(action)?;
            action.plan.told = Phrase::Bracketed(notes.into()).into();
        }
        if action.verb.is(Act::Offensive) {
            action.plan.cues = vec![Cue::Attacks];
        }
        Ok(())
    }

    fn default_defence(&self, situation: &Situation, id: ActorId, _: &DeclaredAction) -> Action {
        actions::best_defence(situation, id)
    }

    fn action_request(&self, situation: &Situation, id: ActorId, action: &Action) -> RollRequest {
        let modifiers = actions::modifiers(situation, id, action, false);
        RollRequest::usual(super::passive::added_in_a_turn(modifiers, situation, id, action, None))
    }

    fn defence_request(
        &self,
        situation: &Situation,
        id: ActorId,
        defence: &Action,
        attack: &DeclaredAction,
    ) -> RollRequest {
        let modifiers = actions::modifiers(situation, id, defence, true);
        RollRequest::usual(super::passive::added_in_a_turn(
            modifiers,
            situation,
            id,
            defence,
            Some(attack),
        ))
    }

    fn impacts_at_once(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let mut impacts = impacts::unopposed(situation, declared);
        impacts.retain(|Impact(on, _)| *on == declared.actor);
        impacts
    }

    fn impacts_waiting(&self, situation: &Situation, declared: &DeclaredAction) -> Vec<Impact> {
        let mut impacts = impacts::unopposed(situation, declared);
        impacts.retain(|Impact(on, _)| *on != declared.actor);
        impacts
    }

    fn impacts_of_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
    ) -> Vec<Impact> {
        impacts::between(situation, attack, exchange)
    }

    fn enter(&self, sheet: &Sheet, settings: &Settings) -> Condition {
        let usual = [
            (Track::Standing.term(), settings.get(&STARTING_STANDING).0),
            (Track::Decorum.term(), settings.get(&STARTING_DECORUM).0),
        ];
        let tracks =
            usual.map(|(track, usual)| (track.clone(), sheet.stats.get(&track).unwrap_or(usual)));
        Condition { tracks: tracks.into(), ..Condition::default() }
    }

    fn vigour(&self, actor: &Actor) -> i32 {
        actor.condition.track(Track::Decorum)
    }

    fn holds_up(&self, actor: &Actor) -> bool {
        actor.condition.track(Track::Decorum) > 0
    }

    fn grade_action(
        &self,
        situation: &Situation,
        declared: &DeclaredAction,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        let total = declared.roll.as_ref()?.throw.total;
        Some(skill_roll::grade(total, declared.action.against, situation.settings))
    }

    /// The outcome is the defence's, which must beat both the attack and the difficulty.
    fn grade_exchange(
        &self,
        situation: &Situation,
        attack: &DeclaredAction,
        exchange: &Exchange,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        let attack_total = attack.roll.as_ref()?.throw.total;
        let defence_total = exchange.roll.as_ref()?.throw.total;
        let difficulty = situation.settings.get(&DIFFICULTY).0.into();
        Some(skill_roll::grade(
            defence_total,
            Some(attack_total.max(difficulty)),
            situation.settings,
        ))
    }

    fn receive(&self, _: &Situation, _: ActorId, changes: Vec<Change>) -> Vec<Change> {
        let received = changes.into_iter().map(|change| match change {
            Change::Heal(track, by) if by > 0 && track.is(Track::Decorum) => {
                Change::Restore(track, by)
            }
            other => other,
        });
        received.collect()
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        for (track, value) in &mut actor.condition.tracks {
            let moved = value.saturating_add(Change::moved(changes.iter().copied(), track));
            let restores = changes.iter().map(|it| match it {
                Change::Restore(which, by) if which == track => *by,
                _ => 0,
            });
            let restored = restores.sum();
            // Whoever began at 0 can still be brought In Action.
            let ceiling = actor.start.get(track).map_or(1, |start| (*start).max(1));
            *value = moved.max(moved.saturating_add(restored).min(ceiling)).max(0);
        }
    }

    fn remark_on_declaration(
        &self,
        situation: &Situation,
        id: ActorId,
        action: &Action,
    ) -> Option<Remark> {
        actions::remark(situation, id, action)
    }

    /// The whole team loses a point of Standing.
    fn price_of_a_fall(&self, situation: &Situation, fallen: ActorId) -> Option<PriceOfAFall> {
        let team = situation.cast[fallen].team;
        let mut impacts = Vec::new();
        for (id, actor) in situation.cast.everyone_ever() {
            if actor.team == team && (actor.present || actor.still_counts || id == fallen) {
                impacts.push(Impact(id, Change::Move(Track::Standing.term(), -1)));
            }
        }
        let remark = Said::Disgraced {
            name: situation.name_of(fallen),
            team: situation.cast[team].name.clone(),
        };
        Some(PriceOfAFall { remark: remark.into(), impacts })
    }

    fn score(&self, actor: &Actor) -> Value {
        let pair = |&track: &Track| Phrase::Pair {
            name: track.term(),
            value: actor.condition.track(track).into(),
        };
        Value::commas(Track::VARIANTS.iter().map(pair))
    }

    fn team_score(&self, situation: &Situation, team: TeamId) -> Option<Value> {
        let standing = victory::team_standing(&situation.cast, team);
        Some(Phrase::Pair { name: Track::Standing.term(), value: standing.into() }.into())
    }

    fn verdict(&self, now: &Situation, round_is_over: bool) -> Option<Verdict> {
        victory::verdict(now, round_is_over)
    }

    fn stakes(&self, now: &Situation) -> Value {
        victory::stakes(now)
    }
}
