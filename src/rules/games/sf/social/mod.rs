//! Social Conflicts: Standing and Decorum, won with words.

mod actions;
mod impacts;
mod victory;

use super::said::Said;
use super::settings::{DIFFICULTY, EFFECTS, STARTING_DECORUM, STARTING_STANDING, Timing};
use super::{CrossroadsSf, ability, order};
use crate::dice::Dice;
use crate::rules::game::{Context, Game, Mode, Pace, Part, Situation};
use crate::rules::model::{
    Action, Actor, ActorId, Change, Condition, Conflict, DeclaredAction, Effect, Exchange, Grade,
    Impact, Legal, ModeId, Modifier, Opening, Phrase, Refusal, Remark, Settings, Sheet, TeamId,
    Term, TurnOrder, Value, Verb, Verdict, Vocabulary, vocabulary,
};

vocabulary! {
    pub enum Track { Standing, Decorum }
}

vocabulary! {
    enum Act { Offensive, Manoeuvre, Defensive }
}

vocabulary! {
    enum Aim {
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

pub fn aims() -> Vec<Term> {
    Aim::terms()
}

pub struct SocialConflict;

impl Mode for SocialConflict {
    fn kind(&self) -> ModeId {
        ModeId::Social
    }

    fn pace(&self) -> Pace {
        Pace::Teams
    }

    fn tracks(&self) -> Vec<Term> {
        Track::terms()
    }

    fn effects(&self, _: &Conflict) -> Vec<Effect> {
        vec![impacts::withdrawn()]
    }

    fn starting_condition(&self, sheet: &Sheet, settings: &Settings) -> Condition {
        let usual = [
            (Track::Standing.term(), settings.get(&STARTING_STANDING).0),
            (Track::Decorum.term(), settings.get(&STARTING_DECORUM).0),
        ];
        let tracks =
            usual.map(|(track, usual)| (track.clone(), sheet.stats.get(&track).unwrap_or(usual)));
        Condition { tracks: tracks.into(), ..Condition::default() }
    }

    fn in_action(&self, actor: &Actor) -> bool {
        actor.condition.track(Track::Decorum) > 0
    }

    fn turn_order(
        &self,
        conflict: &Conflict,
        opening: &Opening,
        cx: &mut Context<'_>,
    ) -> Result<TurnOrder, Refusal> {
        order::decide(conflict, opening, cx)
    }

    fn escalates_to(&self) -> Option<ModeId> {
        Some(ModeId::Combat)
    }

    fn actions_a_turn(&self) -> u8 {
        1
    }

    /// An aim that is not one of the game's own is an ability on the sheet.
    fn plan(&self, now: Situation<'_>, actor: ActorId, action: &mut Action) -> Result<(), Refusal> {
        if let Some((name, spell)) =
            action.aim.as_ref().and_then(|aim| now.actor(actor).sheet.abilities.get_key_value(aim))
        {
            (action.plan.bestows, action.plan.told) = ability::use_now(spell, name, now.conflict)?;
        }
        Ok(())
    }

    fn buttons(&self) -> Vec<Term> {
        vec![Act::Offensive.term(), Act::Manoeuvre.term(), Verb::PASS.term()]
    }

    fn actions(&self, now: Situation<'_>, actor: ActorId) -> Vec<Legal> {
        actions::on_their_turn(now, actor)
    }

    fn defences(&self, now: Situation<'_>, _: &DeclaredAction, target: ActorId) -> Vec<Legal> {
        actions::in_defence(now, target)
    }

    fn kinds_of_attack(&self) -> Vec<Term> {
        [Aim::RaiseStanding, Aim::LowerStanding, Aim::LowerDecorum].map(Aim::term).into()
    }

    fn default_defence(&self, now: Situation<'_>, _: &DeclaredAction, target: ActorId) -> Action {
        actions::best_defence(now, target)
    }

    fn remark(&self, now: Situation<'_>, actor: ActorId, action: &Action) -> Option<Remark> {
        actions::remark(now, actor, action)
    }

    fn modifiers(
        &self,
        now: Situation<'_>,
        actor: ActorId,
        action: &Action,
        attack: Option<&DeclaredAction>,
    ) -> Vec<Modifier> {
        actions::modifiers(now, actor, action, attack.is_some())
    }

    fn grade(
        &self,
        now: Situation<'_>,
        declared: &DeclaredAction,
        exchange: Option<&Exchange>,
        _: &mut dyn Dice,
    ) -> Option<Grade> {
        let attack = declared.roll.as_ref()?.throw.total;
        let difficulty = now.settings.get(&DIFFICULTY).0.into();
        Some(match exchange {
            None => CrossroadsSf.grade(attack, None, now.settings),
            Some(exchange) => CrossroadsSf.grade(
                exchange.roll.as_ref()?.throw.total,
                Some(attack.max(difficulty)),
                now.settings,
            ),
        })
    }

    fn impacts(&self, _: Situation<'_>, declared: &DeclaredAction, part: Part<'_>) -> Vec<Impact> {
        impacts::of(declared, part)
    }

    fn lands_at_once(&self, settings: &Settings) -> bool {
        settings.get(&EFFECTS) == Timing::Immediate
    }

    fn land(&self, actor: &mut Actor, changes: &[&Change]) {
        for (track, value) in &mut actor.condition.tracks {
            let (mut moved, mut restored) = (*value, 0);
            for change in changes {
                match change {
                    Change::Move(which, by) if which == track => moved = moved.saturating_add(*by),
                    Change::Restore(which, by) if which == track => restored += by,
                    _ => {}
                }
            }
            // Whoever began at 0 can still be brought In Action.
            let ceiling = actor.start.get(track).map_or(1, |start| (*start).max(1));
            *value = moved.max(moved.saturating_add(restored).min(ceiling)).max(0);
        }
    }

    fn fall(&self, conflict: &Conflict, fallen: ActorId) -> Option<(Value, Vec<Impact>)> {
        let (cast, actor) = (&conflict.cast, &conflict.cast[fallen]);
        let team = &cast[actor.team].name;
        let line = Said::Disgraced(actor.name().clone(), team.clone()).into();
        let losers = cast
            .everyone_ever()
            .filter(|(id, a)| a.team == actor.team && (a.present || *id == fallen));
        Some((
            line,
            losers.map(|(id, _)| Impact(id, Change::Move(Track::Standing.term(), -1))).collect(),
        ))
    }

    fn verdict(&self, conflict: &Conflict, round_is_over: bool) -> Option<Verdict> {
        victory::verdict(conflict, round_is_over)
    }

    fn stakes(&self, conflict: &Conflict) -> Value {
        victory::stakes(conflict)
    }

    fn team_score(&self, conflict: &Conflict, team: TeamId) -> Option<Value> {
        Some(
            Phrase::Pair(
                Track::Standing.term(),
                victory::team_standing(&conflict.cast, team).into(),
            )
            .into(),
        )
    }

    fn score(&self, actor: &Actor) -> Value {
        Value::commas(
            [Track::Standing, Track::Decorum]
                .map(|it| Phrase::Pair(it.term(), actor.condition.track(it).into())),
        )
    }
}
