//! Rolling a locked action, and entering what follows from it in the ledger.

use super::waiting::Timing;
use crate::dice::Mods;
use crate::ids::Ticket;
use crate::rules::game::{Context, Occasion, Part, Purpose};
use crate::rules::model::{
    ActorId, Answer, Cause, Conflict, DeclaredAction, Exchange, Grade, Modifier, Nature, Roll,
    Settings, Stage, Throw,
};

impl Conflict {
    /// Makes the roll that a debt calls for: a locked action's, or the default defence.
    pub fn roll_owed(&mut self, ticket: Ticket, cx: &mut Context<'_>) {
        let exchange =
            self.turn.exchanges().find(|(_, _, exchange)| exchange.answer == Answer::Owed(ticket));
        if let Some((at, declared, exchange)) = exchange {
            let defence =
                self.rules.default_defence(self.situation(cx.settings), declared, exchange.target);
            self.answer(at, defence, cx);
        } else if let Some(at) =
            self.turn.actions.iter().position(|d| d.stage == Stage::Due(ticket))
        {
            let actor = self.turn.actions[at].actor;
            self.perform(at, cx);
            // A Climb or a Leap arrives only with its roll.
            if self.turn.actions[at].branch().is_some() {
                self.fire_triggers(at, Timing::After, cx);
            }
            self.advance(cx);
            // A second action has nothing left to choose, so it costs no second visit.
            if let Some(Stage::Due(next)) = self.next_action(actor).map(|declared| declared.stage) {
                self.roll_owed(next, cx);
            }
        }
        self.advance(cx);
    }

    pub fn perform(&mut self, at: usize, cx: &mut Context<'_>) {
        let awaits_answer = self.is_individual();
        let declared = &mut self.turn.actions[at];
        declared.stage = Stage::Done;
        if declared.action.nature == Nature::Contested {
            let exchange = |&target| {
                let answer = Answer::Owed(cx.ticket());
                Exchange { target, answer, granted: Mods::NONE, roll: None, grade: None }
            };
            declared.exchanges = declared.action.targets.iter().map(exchange).collect();
        }
        if !awaits_answer || declared.exchanges.is_empty() {
            self.roll_action(at, cx);
        } else if declared.reaction.is_some() || !cx.is_new(declared.ticket) {
            self.tell_acted(at, None, cx);
        }
    }

    pub fn roll_action(&mut self, at: usize, cx: &mut Context<'_>) {
        let declared = &mut self.turn.actions[at];
        let (actor, modifiers) = (declared.actor, std::mem::take(&mut declared.modifiers));
        self.turn.actions[at].roll = Some(self.throw(actor, Purpose::Action, modifiers, cx));
        self.grade_action(at, cx);
        self.post(at, cx.settings);
        self.tell_acted(at, None, cx);
    }

    pub fn throw(
        &self,
        actor: ActorId,
        purpose: Purpose,
        modifiers: Vec<Modifier>,
        cx: &mut Context<'_>,
    ) -> Roll {
        let (settings, roller) = (cx.settings, Some(self.cast[actor].sheet.id));
        let occasion = Occasion { moment: self.turn.moment, roller, purpose };
        let open = self.turn.exchanges().filter(|(_, _, c)| c.target == actor && c.is_open());
        let owed: Vec<_> = open.map(|(_, declared, _)| self.defence_against(declared)).collect();
        let (throw, faces) =
            cx.throw(occasion, &owed, |dice| self.rules.system.throw(&modifiers, settings, dice));
        let throw = Throw { is_hidden: self.cast[actor].sheet.rolls_in_secret(settings), ..throw };
        Roll { number: cx.roll_number(), faces, modifiers, throw, ruled: None }
    }

    /// Tells one character's attacks apart in a way that outlasts an undo, as tickets do not.
    pub fn defence_against(&self, attack: &DeclaredAction) -> Purpose {
        let theirs =
            self.turn.actions.iter().filter(|declared| {
                declared.actor == attack.actor && !declared.exchanges.is_empty()
            });
        Purpose::Defence(
            self.cast[attack.actor].sheet.id,
            theirs.take_while(|declared| declared.ticket != attack.ticket).count(),
        )
    }

    /// Judges an action or an exchange, with the dice that settled it before if it needed any.
    pub fn judge(
        &self,
        declared: &DeclaredAction,
        exchange: Option<&Exchange>,
        cx: &mut Context<'_>,
    ) -> Option<Grade> {
        let earlier = exchange
            .map_or(&declared.grade, |exchange| &exchange.grade)
            .iter()
            .flat_map(|grade| grade.faces.clone())
            .collect();
        let (now, roller) = (self.situation(cx.settings), Some(self.cast[declared.actor].sheet.id));
        let occasion = Occasion { moment: self.turn.moment, roller, purpose: Purpose::TieBreak };
        let (grade, faces) = cx
            .throw_again(occasion, earlier, |dice| self.rules.grade(now, declared, exchange, dice));
        grade.map(|grade| Grade { faces, ..grade })
    }

    pub fn grade_action(&mut self, at: usize, cx: &mut Context<'_>) {
        let declared = &self.turn.actions[at];
        let grade = self.judge(declared, None, cx);
        self.turn.actions[at].grade = overruled(grade, declared.roll.as_ref());
    }

    /// Enters all that follows from an action as it now stands, and lands what need not wait.
    pub fn post(&mut self, at: usize, settings: &Settings) {
        self.post_parts(at, None, settings);
    }

    /// With `only`, the action's other targets are left as they were posted.
    pub fn post_parts(&mut self, at: usize, only: Option<usize>, settings: &Settings) {
        let declared = &self.turn.actions[at];
        let ticket = declared.ticket;
        let own = [(Cause::AtOnce(ticket), Part::AtOnce), (Cause::Waiting(ticket), Part::Waiting)];
        let exchanges =
            declared.exchanges.iter().enumerate().filter(|(at, _)| only.is_none_or(|it| it == *at));
        let exchanges =
            exchanges.map(|(_, c)| (Cause::Exchange(ticket, c.target), Part::Exchange(c)));
        let parts = own.into_iter().chain(exchanges);
        let lines = parts.map(|(cause, part)| {
            (cause, self.rules.impacts(self.situation(settings), declared, part))
        });
        for (cause, impacts) in lines.collect::<Vec<_>>() {
            self.ledger.post(cause, impacts);
        }
        if self.rules.lands_at_once(settings) {
            self.land_the_settled();
        } else {
            let is_prompt = self.is_prompt(Cause::AtOnce(ticket));
            let open = if is_prompt { self.open_exchanges() } else { Vec::new() };
            let is_due = |cause: Cause| {
                is_prompt && cause.action() == Some(ticket) && !open.contains(&cause)
            };
            self.land(|cause| cause == Cause::AtOnce(ticket) || is_due(cause));
        }
    }

    /// Lands everything but attacks that are still to be answered. Says whether there was any.
    pub fn land_the_settled(&mut self) -> bool {
        let open = self.open_exchanges();
        !self.land(|cause| !open.contains(&cause)).is_empty()
    }

    fn open_exchanges(&self) -> Vec<Cause> {
        let open = self.turn.exchanges().filter(|(_, _, exchange)| exchange.is_open());
        open.map(|(_, declared, exchange)| Cause::Exchange(declared.ticket, exchange.target))
            .collect()
    }
}

/// The grade, with the GM's outcome in place of the dice's if there is one.
pub fn overruled(grade: Option<Grade>, roll: Option<&Roll>) -> Option<Grade> {
    let ruled = roll.and_then(|roll| roll.ruled.clone());
    grade.map(|grade| Grade { outcome: ruled.unwrap_or(grade.outcome), ..grade })
}
