//! A conflict, from gathering to verdict, as every game runs it. Games keep no state of their own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Goal, Ledger, Moment, Petition, Slot, Turn, Verdict};
use crate::ids::{GameVersion, Identity, Ticket};
use crate::rules::model::action::{Action, ActionInput};
use crate::rules::model::character::{ActorId, Cast, Condition, Sheet};
use crate::rules::model::fact::{Phrase, Refusal, Result};
use crate::rules::model::map::Map;
use crate::rules::model::spec::{GameId, ModeId, ModeSpec, Pace};
use crate::rules::model::{apply, stored};
use crate::text::{Name, Typed, same_name};

#[apply(stored!)]
#[derive(Default)]
pub struct Conflict {
    pub ticket: Ticket,
    pub name: Name,
    pub game_id: GameId,
    /// For a file game, the version that the conflict began with.
    pub version: Option<GameVersion>,
    pub mode_id: ModeId,
    pub pace: Pace,
    pub cast: Cast,
    pub goal: Goal,
    pub phase: Phase,
    pub order: Vec<Slot>,
    /// The order of round 0, the Surprise Round.
    pub surprise: Vec<Slot>,
    /// What each character rolled for their place. It is empty where places are not rolled for.
    pub initiative: BTreeMap<ActorId, i64>,
    pub map: Option<Map>,
    /// Without a map, how many range bands apart the teams started.
    pub range: i32,
    pub held: Vec<Held>,
    pub turn: Turn,
    pub ledger: Ledger,
    /// Those whom turns have touched since the last brief summary, as they were then.
    pub unsummed: BTreeMap<ActorId, Condition>,
    pub petitions: Vec<Petition>,
    /// All that is filed or still being followed, in the order in which it was given.
    pub routines: Vec<Routine>,
    /// What each character declared in their latest turn, for doing it again.
    pub habits: BTreeMap<ActorId, Vec<ActionInput>>,
    /// Those who have been attacked, the latest last.
    pub attacked: Vec<ActorId>,
    pub attendance: Attendance,
    /// The actions that have been set off and are yet to be done. None outlasts its command.
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub set_off: Vec<(ActorId, Action)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Phase {
    /// It is open for people to join, and no turn has begun.
    #[default]
    Gathering,
    Underway,
    /// The GM has called the turn, so it ends whatever the settings say.
    TurnCalled,
    Over(Verdict),
}

impl Conflict {
    pub fn new(ticket: Ticket, name: Name, game_id: GameId, mode: &ModeSpec) -> Self {
        Self {
            ticket,
            name,
            game_id,
            mode_id: mode.id,
            pace: mode.pace,
            range: 1,
            ..Self::default()
        }
    }

    // How far it has got.

    pub fn is_gathering(&self) -> bool {
        self.phase == Phase::Gathering
    }

    pub fn is_underway(&self) -> bool {
        matches!(self.phase, Phase::Underway | Phase::TurnCalled)
    }

    pub fn require_underway(&self) -> Result {
        if self.is_underway() { Ok(()) } else { Err(Refusal::NotBegun) }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(_))
    }

    pub fn paused(&self) -> Option<Pause> {
        self.attendance.pause
    }

    pub fn round(&self) -> u32 {
        self.turn.moment.round
    }

    pub fn round_name(&self) -> Phrase {
        match self.round() {
            _ if !self.has_turns() => Phrase::Underway,
            0 => Phrase::SurpriseRound,
            round => Phrase::Round(round),
        }
    }

    // The turn.

    /// Whether characters take turns, and not teams.
    pub fn is_individual(&self) -> bool {
        self.pace != Pace::Teams
    }

    pub fn has_turns(&self) -> bool {
        self.pace != Pace::NoTurns
    }

    /// Whether it was made for one command, to act on characters who are in no conflict.
    pub fn is_between_fights(&self) -> bool {
        self.ticket == Ticket::default()
    }

    pub fn turn_ticket(&self) -> Ticket {
        self.turn.ticket
    }

    /// `Round 2 · Players`
    pub fn whose_turn(&self) -> Option<Phrase> {
        if !self.is_underway() || !self.has_turns() {
            return None;
        }
        Some(Phrase::TurnOf { round: self.round_name().into(), who: self.who_is_up() })
    }

    /// Whether the turn is waiting for a character to declare.
    pub fn is_declaring(&self, id: ActorId) -> bool {
        self.turn.awaits(id)
    }

    /// Whether a character has declared anything in this turn.
    pub fn has_declared(&self, id: ActorId) -> bool {
        self.turn.actions_of(id).next().is_some()
    }

    pub fn held_by(&self, id: ActorId) -> Option<&Action> {
        self.held.iter().find(|held| held.actor == id).map(|held| &held.action)
    }

    // The cast.

    pub fn name_of(&self, id: ActorId) -> Name {
        self.cast[id].name().clone()
    }

    /// The seat that the character with this sheet has, or once had.
    pub fn seat_ever_of(&self, sheet: &Sheet) -> Option<ActorId> {
        let made_again = || self.cast.ids().find(|&id| is_made_again(&self.cast[id].sheet, sheet));
        self.cast.id_of(sheet.id).or_else(made_again)
    }

    /// The seat of the character with this sheet, if they are here now.
    pub fn present_seat_of(&self, sheet: &Sheet) -> Option<ActorId> {
        self.seat_ever_of(sheet).filter(|&id| self.cast[id].present)
    }

    /// Gives a character a new sheet. Their harm stays, and what has landed in this turn goes on
    /// counting against the old sheet.
    pub fn change_sheet(&mut self, id: ActorId, sheet: Sheet) {
        let actor = &mut self.cast[id];
        let disguised = actor.disguise(sheet);
        for petition in self.petitions.iter_mut().filter(|petition| petition.who == actor.sheet.id)
        {
            petition.name = disguised.name.clone();
        }
        let new_sheet = disguised.with_harm_and_effects_of(&actor.sheet);
        let old_sheet = std::mem::replace(&mut actor.sheet, new_sheet);
        self.ledger.keep_sheet(id, old_sheet);
    }

    // What waits for the GM.

    /// Adds a petition, in place of an earlier try at the same thing.
    pub fn lodge(&mut self, petition: Petition) {
        self.petitions.retain(|earlier| !petition.kind.supersedes(&earlier.kind));
        self.petitions.push(petition);
    }

    /// Whether a character has asked to change an action that is locked.
    pub fn asks_to_change(&self, id: ActorId) -> bool {
        self.petitions.iter().any(|petition| petition.changes_action_of(id))
    }

    // Routines.

    /// A filed action adds to those before it. Any other routine replaces its actor's main one.
    pub fn add_routine(&mut self, routine: Routine) {
        if !routine.is_a_filed_action()
            && let Some(index) = self.main_routine_index(routine.actor)
        {
            self.routines.remove(index);
        }
        self.routines.push(routine);
    }

    /// A character's main routine is the one that is not a filed action. They have at most one.
    pub fn main_routine_index(&self, id: ActorId) -> Option<usize> {
        self.routines.iter().position(|routine| routine.actor == id && !routine.is_a_filed_action())
    }

    /// The single actions that a character has filed, as they were read then.
    pub fn filed_actions_of(&self, id: ActorId) -> impl Iterator<Item = &Action> {
        let theirs = self.routines.iter().filter(move |routine| routine.actor == id);
        theirs.filter_map(|routine| routine.filed_action.as_deref())
    }

    /// Every action that is kept as it was typed, to be worked out later.
    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut ActionInput> {
        let steps = self.routines.iter_mut().flat_map(|routine| &mut routine.steps);
        steps.chain(self.habits.values_mut().flatten())
    }
}

/// Whether a sheet is of the same character as a seated one, though its identity is new: a saved
/// character who was deleted and made again, or one who is made on the spot a second time.
fn is_made_again(seated: &Sheet, new: &Sheet) -> bool {
    let is_of_the_same_kind = match (seated.id, new.id) {
        (Identity::Saved(_), Identity::Saved(_)) => seated.owner == new.owner,
        (Identity::Local(_), new_identity) => new_identity == Identity::NEW,
        _ => false,
    };
    is_of_the_same_kind && same_name(seated.name.as_str(), new.name.as_str())
}

/// An action held ready, until its holder's next turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Held {
    pub actor: ActorId,
    pub action: Action,
}

/// What a character is to do in this turn or their next. Each step is worked out when its time
/// comes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    pub actor: ActorId,
    pub steps: Vec<ActionInput>,
    /// The last step is taken as often as the turn allows.
    pub repeats: bool,
    /// After the last step, its actor passes.
    pub ends_the_turn: bool,
    /// For a single action that was filed ahead: what its one step came to then. That step is
    /// declared just as it was given, without closing in or passing on to another target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filed_action: Option<Box<Action>>,
}

impl Routine {
    pub fn new(actor: ActorId, steps: Vec<ActionInput>) -> Self {
        Self { actor, steps, repeats: false, ends_the_turn: false, filed_action: None }
    }

    pub fn is_a_filed_action(&self) -> bool {
        self.filed_action.is_some()
    }
}

/// Whether people are still playing, or only the bot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attendance {
    /// The turn in which a person last acted.
    pub last_act: Moment,
    /// The bot has stood in for someone since then.
    pub is_unattended: bool,
    pub pause: Option<Pause>,
}

/// A pause stops deadlines and cover for the absent. People can still play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pause {
    ByTheGm,
    /// It ends as soon as anyone acts.
    Idle,
}

/// How a conflict begins, as the GM typed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// The team that started it.
    pub first: Option<Typed>,
    /// The characters or teams caught unprepared, which makes a Surprise Round.
    pub surprised: Option<Typed>,
    /// What the surprised roll.
    pub stat: Option<Typed>,
    /// The range band at which the teams start.
    pub range: Option<Typed>,
}
