//! A conflict, from gathering to verdict, as every game runs it.

use serde::{Deserialize, Serialize};

use crate::ids::Ticket;
use crate::rules::game::{Context, Pace, Situation};
use crate::rules::model::{
    Action, ActionInput, ActorId, Cast, Cause, Ending, Event, Goal, GoalInput, Impact, Ledger, Map,
    ModeId, Moment, Notice, Petition, Phrase, Refusal, Ruleset, Settings, Slot, Turn, Verdict,
};
use crate::text::{Name, Typed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub ticket: Ticket,
    pub name: Name,
    pub rules: Ruleset,
    pub cast: Cast,
    pub goal: Goal,
    pub phase: Phase,
    pub order: Vec<Slot>,
    /// The order of round 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub surprise: Vec<Slot>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<Map>,
    /// Without a map, how many range bands apart the teams started.
    pub range: i32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<Held>,
    pub turn: Turn,
    pub ledger: Ledger,
    pub petitions: Vec<Petition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ahead: Vec<Filed>,
    pub attendance: Attendance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Gathering,
    Underway,
    /// The GM has called the turn, so it ends whatever the settings say.
    TurnCalled,
    Over(Verdict),
}

impl Conflict {
    pub fn open(
        rules: Ruleset,
        name: Option<Name>,
        goal: &GoalInput,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        let mut conflict = Self {
            ticket: cx.ticket(),
            name: name.map_or_else(|| Name::new(&rules.kind().to_string().into()), Ok)?,
            rules,
            cast: Cast::default(),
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

    pub fn announce(&self, cx: &mut Context<'_>) {
        cx.say(Notice::Open(
            self.name.clone(),
            self.rules.system,
            self.rules.kind(),
            self.rules.stakes(self),
        ));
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

    pub fn set_goal(&mut self, input: &GoalInput, cx: &mut Context<'_>) -> Result<(), Refusal> {
        if input.rounds.is_some_and(|rounds| rounds > 0 && rounds < self.round()) {
            return Err(Refusal::RoundPassed(self.round()));
        }
        self.change_goal(input)?;
        cx.say(Notice::Goal(self.rules.stakes(self)));
        Ok(())
    }

    pub fn change_goal(&mut self, input: &GoalInput) -> Result<(), Refusal> {
        let is_about_score =
            input.target.is_some_and(|target| target > 0) || input.scorer.is_some();
        if is_about_score && self.rules.kind() != ModeId::Social {
            return Err(Refusal::NoStanding);
        }
        self.goal.change(input, &self.cast)
    }

    /// Ends the conflict as it stands. Effects that were still waiting do not land.
    pub fn end(&mut self, winner: Option<&Typed>, cx: &mut Context<'_>) -> Result<(), Refusal> {
        let winner = winner.map(|typed| self.cast.find_team(typed)).transpose()?;
        let result = winner.map_or(Ending::Undecided, Ending::Won);
        self.finish(Verdict { result, reason: Phrase::EndedByTheGm.into() }, cx);
        cx.events.push(Event::Summary(self.scoreboard(cx.settings)));
        Ok(())
    }

    pub fn finish(&mut self, verdict: Verdict, cx: &mut Context<'_>) {
        cx.say(Notice::Over(self.name.clone(), verdict.headline(&self.cast)));
        for (_, actor) in self.cast.everyone_ever().filter(|(_, actor)| actor.is_a_copy()) {
            if actor.condition.tracks != actor.start && self.rules.harm(actor).is_some() {
                cx.say(Notice::NeverBrought(actor.name().clone()));
            }
        }
        self.turn = Turn { moment: self.turn.moment, ..Turn::default() };
        self.ledger = Ledger::default();
        self.petitions.clear();
        self.held.clear();
        self.ahead.clear();
        self.phase = Phase::Over(verdict);
    }

    pub fn require_underway(&self) -> Result<(), Refusal> {
        if self.is_underway() { Ok(()) } else { Err(Refusal::NotBegun) }
    }

    pub fn situation<'a>(&'a self, settings: &'a Settings) -> Situation<'a> {
        Situation { conflict: self, settings }
    }

    pub fn is_individual(&self) -> bool {
        self.rules.pace() == Pace::Individual
    }

    /// Whether a character is here and In Action.
    pub fn is_able(&self, id: ActorId) -> bool {
        self.cast[id].present && self.rules.in_action(&self.cast[id])
    }

    /// Lands the waiting lines that `due` picks, together.
    pub fn land(&mut self, due: impl Fn(Cause) -> bool) -> Vec<Impact> {
        let landed = self.ledger.land(due);
        self.replay();
        landed
    }

    /// Leaves everyone as they now are, whatever is replayed later.
    pub fn forget_the_ledger(&mut self) {
        self.ledger = Ledger::default();
    }

    pub fn replay(&mut self) -> Vec<ActorId> {
        self.ledger.replay(&mut self.cast, &*self.rules)
    }

    /// Makes a change at once that follows from no roll.
    pub fn impose(&mut self, impacts: Vec<Impact>, cx: &mut Context<'_>) {
        let cause = Cause::Direct(cx.ticket());
        self.ledger.post(cause, impacts);
        self.land(|other| other == cause);
        if self.is_gathering() {
            self.ledger = Ledger::default();
        }
    }
}

/// An action held ready, until its holder's next turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Held {
    pub actor: ActorId,
    pub action: Action,
}
/// An action for a character's next turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filed {
    pub actor: ActorId,
    pub input: ActionInput,
    /// What it came to when it was filed.
    pub action: Action,
    pub by_gm: bool,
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opening {
    /// The team that started it.
    pub first: Option<Typed>,
    /// The characters or teams caught unprepared, which makes a Surprise Round.
    pub surprised: Option<Typed>,
    /// What the surprised roll.
    pub stat: Option<Typed>,
    pub range: Option<Typed>,
}
