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

    fn legal(&self, now: &Situation, id: ActorId, attack: Attack) -> Vec<Legal> {
        if attack.is_some() {
            actions::in_defence(now, id)
        } else {
            actions::on_their_turn(now, id)
        }
    }

    /// An aim that is not one of the game's own is an ability on the sheet.
    fn plan(&self, now: &Situation, id: ActorId, action: &mut Action, attack: Attack) -> Result {
        let aim = action.aim.as_ref().filter(|_| attack.is_none());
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

    fn reflex(&self, now: &Situation, id: ActorId, prompt: Prompt) -> Option<Action> {
        matches!(prompt, Prompt::Unanswered(_)).then(|| actions::best_defence(now, id))
    }

    fn modifiers(&self, now: &Situation, id: ActorId, it: &Action, vs: Attack) -> Vec<Modifier> {
        super::passive::added_in_a_turn(
            actions::modifiers(now, id, it, vs.is_some()),
            now,
            id,
            it,
            vs,
        )
    }

    fn impacts(&self, now: &Situation, declared: &DeclaredAction, part: Part) -> Vec<Impact> {
        impacts::of(now, declared, part)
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

    fn grade(&self, now: &Situation, (it, answer): Judged, _: &mut dyn Dice) -> Option<Grade> {
        let attack = it.roll.as_ref()?.throw.total;
        let difficulty = now.settings.get(&DIFFICULTY).0.into();
        let Some(answer) = answer else {
            return Some(skill_roll::grade(attack, it.action.against, now.settings));
        };
        let total = answer.roll.as_ref()?.throw.total;
        Some(skill_roll::grade(total, Some(attack.max(difficulty)), now.settings))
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

    fn react(&self, now: &Situation, id: ActorId, to: Happening) -> Option<Sequel> {
        match to {
            Happening::Declared(action) => Some((actions::remark(now, id, action), Vec::new())),
            Happening::Rolled(_) => None,
            Happening::Fell => {
                let (fallen, loss) = (&now.cast[id], Change::Move(Track::Standing.term(), -1));
                let said = Said::Disgraced {
                    name: fallen.name().clone(),
                    team: now.cast[fallen.team].name.clone(),
                };
                let losers = now.cast.everyone_ever().filter(|(other, it)| {
                    it.team == fallen.team && (it.present || it.still_counts || *other == id)
                });
                Some((Some(said.into()), losers.map(|(id, _)| Impact(id, loss.clone())).collect()))
            }
        }
    }

    fn score(&self, now: &Situation, of: Slot) -> Option<Value> {
        let pair =
            |track: Track, value: i64| Phrase::Pair { name: track.term(), value: value.into() };
        Some(match of {
            Slot::Team(team) => {
                pair(Track::Standing, victory::team_standing(&now.cast, team)).into()
            }
            Slot::Actor(id) => Value::commas(
                Track::VARIANTS.iter().map(|&it| pair(it, now.cast[id].condition.track(it).into())),
            ),
        })
    }

    fn verdict(&self, now: &Situation, round_is_over: bool) -> Option<Verdict> {
        victory::verdict(now, round_is_over)
    }

    fn stakes(&self, now: &Situation) -> Value {
        victory::stakes(now)
    }
}
