//! Declaring actions, and changing them.

use std::borrow::Cow;

use crate::dice::Mods;
use crate::rules::game::Context;
use crate::rules::model::{
    APPROVE_ACTIONS, Action, ActionInput, ActorId, Cause, Conflict, DeclaredAction, Impact, Legal,
    Manner, Modifier, Origin, Phrase, Plea, Refusal, Settings, Stage, Term, Undeclared, Value,
    Verb,
};

/// What a change to a locked action costs, unless the GM says otherwise.
pub const CHANGED_PLAN: Mods = Mods::advantage(-1);

/// Actions that cost nothing could otherwise go on for ever.
pub const MOST_ACTIONS: usize = 20;

pub fn changed_plan(mods: Mods) -> Option<Modifier> {
    Modifier::any(Term::fixed("changed plan"), mods)
}

impl Conflict {
    /// What a character could declare now, or why they cannot.
    pub fn actions(
        &self,
        id: ActorId,
        replace: bool,
        settings: &Settings,
    ) -> Result<Vec<Legal>, Refusal> {
        if self.must_file_ahead(id) {
            return Ok(self.on_their_turn(id, self.starts_over(replace)).affordable(id, settings));
        }
        self.require_their_turn(id)?;
        Ok(self.foreseen(id, self.starts_over(replace)).affordable(id, settings))
    }

    fn require_their_turn(&self, id: ActorId) -> Result<(), Refusal> {
        self.require_underway()?;
        let name = self.cast[id].name().clone();
        if !self.is_up(id) {
            return Err(Refusal::NotTheirTurn(name, self.who_is_up()));
        }
        let has_acted = self.turn.actions_of(id).next().is_some();
        let can_change =
            self.turn.awaits(id) || self.turn.actions_of(id).any(DeclaredAction::can_be_withdrawn);
        match (self.is_able(id), can_change) {
            (_, false) if has_acted => Err(Refusal::AlreadyRolled(name)),
            (false, _) => Err(Refusal::OutOfAction(name)),
            (true, false) => Err(Refusal::TooLate(name)),
            (true, true) => Ok(()),
        }
    }

    /// With one action a turn, a second declaration can only mean a change.
    pub fn starts_over(&self, replace: bool) -> bool {
        replace || self.rules.actions_a_turn() == 1
    }

    pub fn actions_left(&self, id: ActorId) -> u8 {
        let lost = self.rules.actions_lost(&self.cast[id].condition);
        self.turn
            .actions_of(id)
            .fold(self.rules.actions_a_turn().saturating_sub(lost), |left, declared| {
                left.saturating_sub(declared.action.cost)
            })
    }

    /// The conflict as it will stand once the character's declared actions have all gone well.
    pub fn foreseen(&self, id: ActorId, starts_over: bool) -> Cow<'_, Self> {
        if !self.turn.actions_of(id).any(DeclaredAction::can_be_withdrawn) {
            return Cow::Borrowed(self);
        }
        let mut future = self.clone();
        if starts_over {
            future.withdraw(id);
            return Cow::Owned(future);
        }
        for declared in self.turn.actions_of(id).filter(|declared| declared.stage != Stage::Done) {
            let plan = &declared.action.plan;
            let hoped = plan
                .sure
                .iter()
                .chain(plan.branches.first().into_iter().flat_map(|best| &best.changes));
            let cause = Cause::Sure(declared.ticket);
            future.ledger.post(cause, hoped.map(|change| Impact(id, change.clone())).collect());
            future.land(|other| other == cause);
        }
        Cow::Owned(future)
    }

    pub fn affordable(&self, id: ActorId, settings: &Settings) -> Vec<Legal> {
        let (mut all, left) =
            (self.rules.actions(self.situation(settings), id), self.actions_left(id));
        for legal in
            all.iter_mut().filter(|legal| legal.cost.max(u8::from(legal.verb == Verb::PASS)) > left)
        {
            legal.bar = Some(match left {
                0 => Phrase::AllDeclared.into(),
                _ => Phrase::Unaffordable(self.rules.measure(legal.cost), self.rules.measure(left))
                    .into(),
            });
        }
        all
    }

    pub fn too_costly(&self, action: &Action, left: u8) -> Refusal {
        let [cost, left] = [action.cost, left].map(|it| self.rules.measure(it));
        Refusal::TooCostly(
            action.verb.clone(),
            cost,
            left,
            action.trigger.is_some() && !self.is_individual(),
        )
    }

    /// `2 AP`, for a character who is part of the way through an individual turn.
    pub fn rest_of_turn(&self, id: ActorId) -> Option<Value> {
        let left = self.actions_left(id);
        (self.is_individual() && left < self.rules.actions_a_turn())
            .then(|| self.rules.measure(left))
    }

    /// Reads an input against the state in which it will be carried out.
    pub fn read(
        &self,
        id: ActorId,
        input: &ActionInput,
        settings: &Settings,
    ) -> Result<Action, Refusal> {
        let legal = self.affordable(id, settings);
        let chosen = self.choose(id, &legal, input)?;
        let mut action = chosen.resolve(input, id, self)?;
        let left = self.actions_left(id);
        if action.verb == Verb::PASS {
            action.cost = left;
        } else if action.trigger.is_some() {
            let cost = self.cost_when_fired(id, &action, settings)?;
            // It is the last of an individual turn. In a team's, the wait takes an action of its own.
            action.cost = if self.is_individual() { cost.max(left) } else { cost + 1 };
        } else {
            self.rules.plan(self.situation(settings), id, &mut action)?;
        }
        if action.cost > left {
            return Err(self.too_costly(&action, left));
        }
        self.check_waiting(id, &action)?;
        Ok(action)
    }

    pub fn declare(
        &mut self,
        id: ActorId,
        input: &ActionInput,
        by_gm: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        self.require_their_turn(id)?;
        let (sheet, is_awaited) = (&self.cast[id].sheet, self.turn.awaits(id));
        let (name, starts_over) = (sheet.name.clone(), self.starts_over(input.replace));
        let is_locked = self.turn.locked && !is_awaited;
        if is_locked && !starts_over {
            return Err(Refusal::Locked(name));
        }
        if starts_over && self.is_individual() && self.is_interrupted(id) {
            return Err(Refusal::Interrupted(name));
        }
        let action = self.foreseen(id, starts_over).read(id, input, cx.settings)?;
        if action.verb != Verb::PASS
            && !starts_over
            && self.turn.actions_of(id).count() >= MOST_ACTIONS
        {
            return Err(Refusal::TooManyActions(MOST_ACTIONS));
        }
        let earlier: Vec<&DeclaredAction> =
            self.turn.actions_of(id).filter(|declared| declared.can_be_withdrawn()).collect();
        if starts_over && matches!(earlier[..], [only] if only.action == action) {
            return Err(Refusal::AlreadyDeclared(name));
        }
        let manner = match (earlier.is_empty(), starts_over, action.verb == Verb::PASS) {
            _ if is_locked && !by_gm => Manner::AsksToChange,
            (false, true, _) => Manner::Changes,
            (.., true) if self.turn.actions_of(id).next().is_some() => Manner::PassesTheRest,
            (.., true) => Manner::Passes,
            (.., false) => Manner::Declares,
        };
        self.tell_declared(id, manner, &action, cx);
        if is_locked && !by_gm {
            self.petition(&sheet.clone(), Plea::Change(id, Box::new(action)), cx);
            return Ok(());
        }
        self.rules
            .remark(self.situation(cx.settings), id, &action)
            .into_iter()
            .for_each(|it| cx.say(it));
        let has_changed =
            is_locked || self.turn.undeclared.iter().any(|u| u.actor == id && u.changed_plan);
        let needs_approval =
            !by_gm && action.verb != Verb::PASS && cx.settings.is_on(&APPROVE_ACTIONS);
        let stage = if needs_approval { Stage::Proposed } else { Stage::Declared };
        self.file(
            id,
            action,
            starts_over,
            stage,
            changed_plan(CHANGED_PLAN).filter(|_| has_changed),
            cx,
        );
        Ok(())
    }

    /// Declares nothing more this turn.
    pub fn done(&mut self, id: ActorId, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.require_their_turn(id)?;
        if !self.turn.awaits(id) {
            return Err(Refusal::NothingToDeclare(self.cast[id].name().clone()));
        }
        self.declare(
            id,
            &ActionInput { action: Some(Verb::PASS.as_str().into()), ..ActionInput::default() },
            true,
            cx,
        )
    }

    pub fn file(
        &mut self,
        actor: ActorId,
        action: Action,
        starts_over: bool,
        stage: Stage,
        modifier: Option<Modifier>,
        cx: &mut Context<'_>,
    ) {
        // Declaring again does not shed what the GM has added.
        let given = self
            .turn
            .actions_of(actor)
            .filter(|_| starts_over)
            .flat_map(|declared| &declared.modifiers);
        let modifiers = given
            .filter(|modifier| modifier.origin == Origin::Ruling)
            .cloned()
            .chain(modifier)
            .collect();
        if starts_over {
            self.withdraw(actor);
        }
        self.turn.actions.push(DeclaredAction {
            modifiers,
            ..DeclaredAction::new(cx.ticket(), actor, action, stage)
        });
        if self.actions_left(actor) == 0 {
            self.turn.undeclared.retain(|undeclared| undeclared.actor != actor);
        } else if !self.turn.awaits(actor) {
            self.turn.undeclared.push(Undeclared {
                ticket: cx.ticket(),
                actor,
                changed_plan: self.turn.locked,
            });
        }
    }
}
