//! A conflict, from gathering to verdict, as every game runs it.

mod ahead;
mod attendance;
mod board;
mod changes;
mod correct;
mod declare;
mod defend;
mod encounter;
mod escalate;
mod flow;
mod forget;
mod hand_back;
mod muster;
mod odds;
mod ordering;
mod overrule;
mod perform;
mod proceed;
mod report;
mod requests;
mod ruling;
mod sheets;
mod stand_in;
mod story;
mod tokens;
mod turns;
mod waiting;

use serde::{Deserialize, Serialize};

use self::ahead::Filed;
use self::attendance::Attendance;
use self::ruling::Petition;
use self::waiting::Held;
use super::condition::Impact;
use super::game::{Pace, Situation};
use super::goal::{Ending, Goal, Verdict};
use super::grid::Map;
use super::ledger::{Cause, Ledger};
use super::roster::{ActorId, Cast};
use super::system::Ruleset;
use super::turn::{Slot, Turn};
use super::{Context, Event, GoalInput, ModeId, Refusal, Settings};
use crate::ids::Ticket;
use crate::text::{Name, Typed};

pub use self::attendance::Pause;
pub use self::correct::Correction;
pub use self::encounter::Encounter;
pub use self::flow::Opening;
pub use self::muster::Entrant;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub ticket: Ticket,
    pub name: Name,
    pub rules: Ruleset,
    pub roster: Cast,
    pub(super) goal: Goal,
    phase: Phase,
    order: Vec<Slot>,
    /// The order of round 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    surprise: Vec<Slot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) map: Option<Map>,
    /// Without a map, how many range bands apart the teams started.
    #[serde(default)]
    pub(super) range: i32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    held: Vec<Held>,
    pub(super) turn: Turn,
    ledger: Ledger,
    pub(super) petitions: Vec<Petition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ahead: Vec<Filed>,
    #[serde(default)]
    attendance: Attendance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Phase {
    Gathering,
    Underway,
    /// The GM has called the turn, so it ends whatever the settings say.
    TurnCalled,
    Over(Verdict),
}

impl Conflict {
    pub(super) fn open(
        rules: Ruleset,
        name: Option<Name>,
        goal: &GoalInput,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        let mut conflict = Self {
            ticket: cx.ticket(),
            name: name.map_or_else(|| Name::new(&rules.kind().to_string().into()), Ok)?,
            rules,
            roster: Cast::default(),
            goal: Goal::default(),
            phase: Phase::Gathering,
            order: Vec::new(),
            surprise: Vec::new(),
            map: None,
            range: 1,
            held: Vec::new(),
            turn: Turn::default(),
            ledger: Ledger::default(),
            petitions: Vec::new(),
            ahead: Vec::new(),
            attendance: Attendance::default(),
        };
        conflict.change_goal(goal)?;
        conflict.announce(cx);
        Ok(conflict)
    }

    fn announce(&self, cx: &mut Context<'_>) {
        let (name, rules, stakes) = (&self.name, self.rules, self.rules.stakes(self));
        cx.say(format!("**{name}** is open · {} · {}\n{stakes}", rules.system, rules.kind()));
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

    pub fn set_goal(&mut self, wish: &GoalInput, cx: &mut Context<'_>) -> Result<(), Refusal> {
        if wish.rounds.is_some_and(|rounds| rounds > 0 && rounds < self.round()) {
            return Err(Refusal::RoundPassed(self.round()));
        }
        self.change_goal(wish)?;
        cx.say(format!("The goal: {}", self.rules.stakes(self)));
        Ok(())
    }

    fn change_goal(&mut self, wish: &GoalInput) -> Result<(), Refusal> {
        let is_about_score = wish.target.is_some_and(|target| target > 0) || wish.scorer.is_some();
        if is_about_score && self.rules.kind() != ModeId::Social {
            return Err(Refusal::NoStanding);
        }
        self.goal.change(wish, &self.roster)
    }

    /// Ends the conflict as it stands. Effects that were still waiting do not land.
    pub fn end(&mut self, winner: Option<&Typed>, cx: &mut Context<'_>) -> Result<(), Refusal> {
        let winner = winner.map(|typed| self.roster.find_team(typed)).transpose()?;
        let result = winner.map_or(Ending::Undecided, Ending::Won);
        self.finish(Verdict { result, reason: "The GM ended the conflict.".to_owned() }, cx);
        cx.events.push(Event::Summary(self.scoreboard(cx.settings)));
        Ok(())
    }

    fn finish(&mut self, verdict: Verdict, cx: &mut Context<'_>) {
        cx.say(format!("**{}** is over. {}.", self.name, verdict.headline(&self.roster)));
        for (_, actor) in self.roster.everyone_ever().filter(|(_, actor)| actor.is_a_copy()) {
            if actor.condition.tracks != actor.start && self.rules.harm(actor).is_some() {
                cx.say(format!(
                    "{}'s player never joined or acted, so the saved sheet is as it was.",
                    actor.name()
                ));
            }
        }
        self.turn = Turn { moment: self.turn.moment, ..Turn::default() };
        self.ledger = Ledger::default();
        self.petitions.clear();
        self.held.clear();
        self.ahead.clear();
        self.phase = Phase::Over(verdict);
    }

    fn require_underway(&self) -> Result<(), Refusal> {
        if self.is_underway() { Ok(()) } else { Err(Refusal::NotBegun) }
    }

    fn situation<'a>(&'a self, settings: &'a Settings) -> Situation<'a> {
        Situation { conflict: self, settings }
    }

    pub fn is_individual(&self) -> bool {
        self.rules.pace() == Pace::Individual
    }

    /// Whether a character is here and In Action.
    pub(super) fn is_able(&self, id: ActorId) -> bool {
        self.roster[id].present && self.rules.in_action(&self.roster[id])
    }

    /// Lands the waiting lines that `due` picks, together.
    fn land(&mut self, due: impl Fn(Cause) -> bool) -> Vec<Impact> {
        let landed = self.ledger.land(due);
        self.replay();
        landed
    }

    /// Leaves everyone as they now are, whatever is replayed later.
    pub(super) fn forget_the_ledger(&mut self) {
        self.ledger = Ledger::default();
    }

    fn replay(&mut self) -> Vec<ActorId> {
        self.ledger.replay(&mut self.roster, &*self.rules)
    }

    /// Makes a change at once that follows from no roll.
    fn impose(&mut self, impacts: Vec<Impact>, cx: &mut Context<'_>) {
        let cause = Cause::Direct(cx.ticket());
        self.ledger.post(cause, impacts);
        self.land(|other| other == cause);
        if self.is_gathering() {
            self.ledger = Ledger::default();
        }
    }
}
