//! Opening a scene, its beats, and ending it.

use serde::{Deserialize, Serialize};

use super::prose::{Utterance, speak};
use crate::ids::CharacterId;
use crate::rules::game::prelude::*;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Direction {
    /// With the words that set it.
    Open(Name, Vec<Player>, Option<Utterance>),
    Add(Vec<Player>),
    Remove(Vec<CharacterId>),
    End(Option<Utterance>),
}

fn running(state: &mut State) -> Result<&mut Scene> {
    state.scene.as_mut().filter(|it| !it.is_over).ok_or(Refusal::NoScene)
}

fn names(cast: &[Player]) -> Value {
    Value::all(cast.iter().map(|it| &it.name))
}

pub fn direct(state: &mut State, direction: Direction, cx: &mut Context) -> Result {
    match direction {
        Direction::Open(name, cast, words) => {
            if let Some((_, name)) = state.chapter() {
                return Err(if state.conflict().is_ok() {
                    Refusal::ConflictOn(name.clone())
                } else {
                    Refusal::SceneOn(name.clone())
                });
            }
            if cast.len() > MOST_ACTORS {
                return Err(Refusal::TooManyActors(MOST_ACTORS));
            }
            cx.say(Notice::SceneOpens { name: name.clone(), cast: names(&cast) });
            words.map_or(Ok(()), |it| speak(state, it, cx))?;
            let scene = state.scene.insert(Scene {
                ticket: cx.ticket(),
                name,
                cast,
                beat: Ticket::default(),
                is_over: false,
            });
            next_beat(scene, cx);
        }
        Direction::Add(mut new) => {
            let scene = running(state)?;
            new.retain(|new| scene.cast.iter().all(|it| it.who != new.who));
            if new.is_empty() || scene.cast.len() + new.len() > MOST_ACTORS {
                return Err(if new.is_empty() {
                    Refusal::CastUnchanged
                } else {
                    Refusal::TooManyActors(MOST_ACTORS)
                });
            }
            cx.say(Notice::EntersTheScene { names: names(&new), enters: true });
            let is_their_beat = !scene.waits_for_the_gm();
            scene.cast.extend(
                new.into_iter().map(|it| Player { owes: is_their_beat.then(|| cx.ticket()), ..it }),
            );
        }
        Direction::Remove(who) => {
            let gone =
                Vec::from_iter(running(state)?.cast.extract_if(.., |it| who.contains(&it.who)));
            if gone.is_empty() {
                return Err(Refusal::CastUnchanged);
            }
            cx.say(Notice::EntersTheScene { names: names(&gone), enters: false });
        }
        Direction::End(words) => {
            let name = state.scene()?.name.clone();
            if let Ok(conflict) = state.conflict() {
                return Err(Refusal::EndTheConflictFirst(conflict.name.clone()));
            }
            running(state)?.is_over = true;
            words.map_or(Ok(()), |it| speak(state, it, cx))?;
            cx.say(Notice::SceneEnds(name));
        }
    }
    Ok(())
}

fn next_beat(scene: &mut Scene, cx: &mut Context) {
    scene.cast.iter_mut().for_each(|it| it.owes = Some(cx.ticket()));
    scene.beat = cx.ticket();
}

/// The scene, if it is what is being played.
fn in_play(state: &mut State) -> Option<&mut Scene> {
    let is_suspended = state.conflict().is_ok();
    running(state).ok().filter(|_| !is_suspended)
}

/// Only the GM's post that is owed begins a beat. Any other is talk in the middle of one.
pub(super) fn note_a_post(state: &mut State, who: Identity, by_gm: bool, cx: &mut Context) {
    let Some(scene) = in_play(state) else { return };
    match scene.cast.iter().position(|it| Identity::Saved(it.who) == who) {
        Some(at) => scene.cast[at].owes = None,
        None if by_gm && scene.waits_for_the_gm() => next_beat(scene, cx),
        None => {}
    }
}

/// A conflict hands back to the GM, who says what it has left.
pub(super) fn suspend(state: &mut State, cx: &mut Context) {
    if let Ok(scene) = running(state) {
        scene.cast.iter_mut().for_each(|it| it.owes = None);
        scene.beat = cx.ticket();
    }
}

/// Nobody can write for those who are late or away, so the beat goes on without them. The GM is
/// only ever reminded.
pub(super) fn go_on_without(state: &mut State, overdue: &[Ticket], cx: &mut Context) {
    for player in in_play(state).into_iter().flat_map(|it| &mut it.cast) {
        let is_late = player.owes.is_some_and(|it| overdue.contains(&it));
        if player
            .owes
            .take_if(|_| is_late || cx.absent.contains(&Seat::Player(player.user)))
            .is_some()
        {
            let notice =
                Notice::GoesOnWithout { player: player.user, is_late, name: player.name.clone() };
            // An absence would otherwise be told again in every beat.
            cx.say(if is_late { notice.into() } else { Fact::aside(notice) });
        }
    }
}

/// `/gm next`
pub(super) fn call_the_beat(state: &mut State, cx: &mut Context) -> Result {
    let scene = running(state)?;
    cx.say(Notice::BeatCalled { begins: scene.waits_for_the_gm() });
    match scene.waits_for_the_gm() {
        true => next_beat(scene, cx),
        false => scene.cast.iter_mut().for_each(|it| it.owes = None),
    }
    Ok(())
}
