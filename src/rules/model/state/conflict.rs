//! A conflict, from gathering to verdict, as every game runs it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::{Identity, Ticket};
use crate::rules::model::*;
use crate::text::{Name, Typed, same};

#[apply(stored!)]
#[derive(Default)]
pub struct Conflict {
    pub ticket: Ticket,
    pub name: Name,
    pub game_id: GameId,
    /// Of a file game, the one that it began with.
    pub version: Option<crate::ids::GameVersion>,
    pub mode_id: ModeId,
    pub pace: Pace,
    pub cast: Cast,
    pub goal: Goal,
    pub phase: Phase,
    pub order: Vec<Slot>,
    /// The order of round 0.
    pub surprise: Vec<Slot>,
    /// The totals that a latecomer's roll for the order is set among.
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
    pub routines: Vec<Routine>,
    /// What each character declared in their latest turn, for doing it again.
    pub habits: BTreeMap<ActorId, Vec<ActionInput>>,
    /// Those who have been attacked, the latest last.
    pub attacked: Vec<ActorId>,
    pub attendance: Attendance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub enum Phase {
    #[default]
    Gathering,
    Underway,
    /// The GM has called the turn, so it ends whatever the settings say.
    TurnCalled,
    Over(Verdict),
}

impl Conflict {
    /// The harm stays, and what has landed goes on counting against the old sheet.
    pub fn change_sheet(&mut self, id: ActorId, sheet: Sheet) {
        let sheet = self.cast[id].disguise(sheet);
        let held = &mut self.cast[id].sheet;
        for petition in self.petitions.iter_mut().filter(|petition| petition.who == held.id) {
            petition.name = sheet.name.clone();
        }
        let sheet = sheet.faring_as(held);
        self.ledger.keep_sheet(id, std::mem::replace(held, sheet));
    }

    pub fn new(ticket: Ticket, name: Name, game_id: GameId, mode: &ModeSpec) -> Self {
        let (mode_id, pace) = (mode.id, mode.pace);
        Self { ticket, name, game_id, mode_id, pace, range: 1, ..Self::default() }
    }

    pub fn name_of(&self, id: ActorId) -> Name {
        self.cast[id].name().clone()
    }

    pub fn paused(&self) -> Option<Pause> {
        self.attendance.pause
    }
    pub fn held_by(&self, id: ActorId) -> Option<&Action> {
        self.held.iter().find(|held| held.actor == id).map(|held| &held.action)
    }
    pub fn asks_to_change(&self, id: ActorId) -> bool {
        self.petitions.iter().any(|petition| petition.changes_action_of(id))
    }
    /// The seat that this character has, or once had.
    pub fn known(&self, sheet: &Sheet) -> Option<ActorId> {
        let is_them = |old: &Sheet| match (old.id, sheet.id) {
            // A character deleted and made again is still the same character.
            (Identity::Saved(_), Identity::Saved(_)) => old.owner == sheet.owner,
            (Identity::Local(_), id) => id == Identity::NEW,
            _ => false,
        };
        let mut namesakes = self
            .cast
            .everyone_ever()
            .filter(|(_, it)| is_them(&it.sheet) && same(it.name().as_str(), sheet.name.as_str()));
        self.cast.seat_of(sheet.id).or_else(|| namesakes.next().map(|(id, _)| id))
    }

    /// The character in the conflict who plays from this saved sheet.
    pub fn playing(&self, sheet: &Sheet) -> Option<ActorId> {
        self.known(sheet).filter(|&id| self.cast[id].present)
    }

    /// `Round 2 · Players`
    pub fn whose_turn(&self) -> Option<Phrase> {
        self.is_underway()
            .then(|| Phrase::TurnOf { round: self.round_name().into(), who: self.who_is_up() })
    }

    pub fn round_name(&self) -> Phrase {
        if self.round() == 0 { Phrase::SurpriseRound } else { Phrase::Round(self.round()) }
    }

    /// Every action that is kept as it was typed, to be worked out later.
    pub fn inputs_mut(&mut self) -> impl Iterator<Item = &mut ActionInput> {
        let steps = self.routines.iter_mut().flat_map(|routine| &mut routine.steps);
        steps.chain(self.habits.values_mut().flatten())
    }

    /// The single actions that a character has filed, as they were read then.
    pub fn filed_actions_of(&self, id: ActorId) -> impl Iterator<Item = &Action> {
        let theirs = self.routines.iter().filter(move |routine| routine.actor == id);
        theirs.filter_map(|routine| routine.filed_action.as_deref())
    }

    /// The index of a character's routine that is not a filed action. They have at most one.
    pub fn main_routine_index(&self, id: ActorId) -> Option<usize> {
        self.routines.iter().position(|routine| routine.actor == id && !routine.is_a_filed_action())
    }

    /// A filed action adds to those before it. Any other routine replaces its actor's last.
    pub fn add_routine(&mut self, routine: Routine) {
        if !routine.is_a_filed_action()
            && let Some(index) = self.main_routine_index(routine.actor)
        {
            self.routines.remove(index);
        }
        self.routines.push(routine);
    }

    pub fn lodge(&mut self, petition: Petition) {
        self.petitions.retain(|earlier| !petition.plea.supersedes(&earlier.plea));
        self.petitions.push(petition);
    }

    pub fn is_gathering(&self) -> bool {
        self.phase == Phase::Gathering
    }

    pub fn is_underway(&self) -> bool {
        matches!(self.phase, Phase::Underway | Phase::TurnCalled)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(_))
    }

    pub fn round(&self) -> u32 {
        self.turn.moment.round
    }

    pub fn turn_ticket(&self) -> Ticket {
        self.turn.ticket
    }

    pub fn is_declaring(&self, id: ActorId) -> bool {
        self.turn.awaits(id)
    }

    pub fn require_underway(&self) -> Result {
        if self.is_underway() { Ok(()) } else { Err(Refusal::NotBegun) }
    }

    pub fn is_individual(&self) -> bool {
        self.pace == Pace::Individual
    }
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
/// How a conflict begins.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Opening {
    /// The team that started it.
    pub first: Option<Typed>,
    /// The characters or teams caught unprepared, which makes a Surprise Round.
    pub surprised: Option<Typed>,
    /// What the surprised roll.
    pub stat: Option<Typed>,
    pub range: Option<Typed>,
}
