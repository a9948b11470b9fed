//! Opening a scene, its beats, and ending it.
//!
//! A scene is play between conflicts. It is part of a table's state, and adds its posts to the
//! debts. In each beat every player of the cast owes a post, and then the GM does. A scene waits
//! while a conflict is on.

use serde::{Deserialize, Serialize};

use super::prose::{Utterance, speak};
use crate::ids::{CharacterId, Identity, Ticket};
use crate::rules::game::Context;
use crate::rules::model::character::MOST_ACTORS;
use crate::rules::model::fact::{Fact, Notice, Refusal, Result, Value};
use crate::rules::model::state::{Scene, SceneCharacter, Seat, State};
use crate::text::Name;

/// A command about a scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SceneCommand {
    Open {
        name: Name,
        cast: Vec<SceneCharacter>,
        narration: Option<Utterance>,
    },
    Add(Vec<SceneCharacter>),
    Remove(Vec<CharacterId>),
    /// With the words that close it.
    End(Option<Utterance>),
}

pub fn direct(state: &mut State, direction: SceneCommand, context: &mut Context) -> Result {
    match direction {
        SceneCommand::Open { name, cast, narration } => open(state, name, cast, narration, context),
        SceneCommand::Add(newcomers) => add_to_the_cast(state, newcomers, context),
        SceneCommand::Remove(leavers) => remove_from_the_cast(state, &leavers, context),
        SceneCommand::End(narration) => end(state, narration, context),
    }
}

fn open(
    state: &mut State,
    name: Name,
    cast: Vec<SceneCharacter>,
    narration: Option<Utterance>,
    context: &mut Context,
) -> Result {
    if let Ok(conflict) = state.ongoing_conflict() {
        return Err(Refusal::ConflictOn(conflict.name.clone()));
    }
    if let Ok(scene) = state.ongoing_scene() {
        return Err(Refusal::SceneOn(scene.name.clone()));
    }
    if cast.len() > MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }

    context.say(Notice::SceneOpens { name: name.clone(), cast: names_of(&cast) });
    if let Some(narration) = narration {
        speak(state, narration, context)?;
    }

    let ticket = context.issue_ticket();
    let mut scene = Scene { ticket, name, cast, beat: Ticket::default(), is_over: false };
    begin_a_beat(&mut scene, context);
    state.scene = Some(scene);
    Ok(())
}

fn add_to_the_cast(
    state: &mut State,
    mut newcomers: Vec<SceneCharacter>,
    context: &mut Context,
) -> Result {
    let scene = running_scene(state)?;
    newcomers.retain(|newcomer| scene.cast.iter().all(|player| player.who != newcomer.who));
    if newcomers.is_empty() {
        return Err(Refusal::CastUnchanged);
    }
    if scene.cast.len() + newcomers.len() > MOST_ACTORS {
        return Err(Refusal::TooManyActors(MOST_ACTORS));
    }

    context.say(Notice::EntersTheScene { names: names_of(&newcomers), enters: true });
    let players_are_posting = !scene.waits_for_the_gm();
    for newcomer in newcomers {
        let owes = if players_are_posting { Some(context.issue_ticket()) } else { None };
        scene.cast.push(SceneCharacter { owes, ..newcomer });
    }
    Ok(())
}

fn remove_from_the_cast(
    state: &mut State,
    leavers: &[CharacterId],
    context: &mut Context,
) -> Result {
    let cast = &mut running_scene(state)?.cast;
    let gone: Vec<SceneCharacter> =
        cast.extract_if(.., |player| leavers.contains(&player.who)).collect();
    if gone.is_empty() {
        return Err(Refusal::CastUnchanged);
    }
    context.say(Notice::EntersTheScene { names: names_of(&gone), enters: false });
    Ok(())
}

fn end(state: &mut State, narration: Option<Utterance>, context: &mut Context) -> Result {
    let name = state.ongoing_scene()?.name.clone();
    if let Ok(conflict) = state.ongoing_conflict() {
        return Err(Refusal::EndTheConflictFirst(conflict.name.clone()));
    }

    running_scene(state)?.is_over = true;
    if let Some(narration) = narration {
        speak(state, narration, context)?;
    }
    context.say(Notice::SceneEnds(name));
    Ok(())
}

/// Only the GM's post that is owed begins a beat. Any other is talk in the middle of one.
pub(super) fn note_a_post(
    state: &mut State,
    speaker: Identity,
    by_gm: bool,
    context: &mut Context,
) {
    let Some(scene) = scene_in_play(state) else { return };
    let player = scene.cast.iter_mut().find(|player| Identity::Saved(player.who) == speaker);
    if let Some(player) = player {
        player.owes = None;
    } else if by_gm && scene.waits_for_the_gm() {
        begin_a_beat(scene, context);
    }
}

/// Ends the players' part of the beat as a conflict begins. The GM will post first afterwards, to
/// say what the conflict has left.
pub(super) fn suspend(state: &mut State, context: &mut Context) {
    if let Ok(scene) = running_scene(state) {
        excuse_the_players(scene);
        scene.beat = context.issue_ticket();
    }
}

pub(super) fn go_on_without_the_away(state: &mut State, context: &mut Context) {
    go_on_without(state, &[], context);
}

/// Nobody can write for those who are late or away, so the beat goes on without them. The GM is
/// only ever reminded.
pub(super) fn go_on_without(state: &mut State, overdue: &[Ticket], context: &mut Context) {
    let Some(scene) = scene_in_play(state) else { return };
    for player in &mut scene.cast {
        let Some(ticket) = player.owes else { continue };
        let is_late = overdue.contains(&ticket);
        let is_away = context.absent.contains(&Seat::Player(player.user));
        if !is_late && !is_away {
            continue;
        }

        player.owes = None;
        let name = player.name.clone();
        let notice = Notice::GoesOnWithout { player: player.user, is_late, name };
        // An absence would otherwise be told again in every beat.
        context.say(if is_late { notice.into() } else { Fact::aside(notice) });
    }
}

/// `/gm next`: stops waiting for the players, or for the GM's own post.
pub(super) fn call_the_beat(state: &mut State, context: &mut Context) -> Result {
    let scene = running_scene(state)?;
    let begins = scene.waits_for_the_gm();
    context.say(Notice::BeatCalled { begins });
    if begins {
        begin_a_beat(scene, context);
    } else {
        excuse_the_players(scene);
    }
    Ok(())
}

fn begin_a_beat(scene: &mut Scene, context: &mut Context) {
    for player in &mut scene.cast {
        player.owes = Some(context.issue_ticket());
    }
    scene.beat = context.issue_ticket();
}

fn excuse_the_players(scene: &mut Scene) {
    for player in &mut scene.cast {
        player.owes = None;
    }
}

/// The scene that has not ended, though it may be waiting for a conflict to.
fn running_scene(state: &mut State) -> Result<&mut Scene> {
    match &mut state.scene {
        Some(scene) if !scene.is_over => Ok(scene),
        _ => Err(Refusal::NoScene),
    }
}

/// The running scene, unless a conflict is on.
fn scene_in_play(state: &mut State) -> Option<&mut Scene> {
    if state.ongoing_conflict().is_ok() {
        return None;
    }
    running_scene(state).ok()
}

fn names_of(players: &[SceneCharacter]) -> Value {
    Value::list(players.iter().map(|player| &player.name))
}
