//! Actions filed during someone else's turn, for the character's next.

use super::declare::MOST_ACTIONS;
use crate::ids::Ticket;
use crate::rules::game::Context;
use crate::rules::model::{
    ActionInput, ActorId, Conflict, DeclaredAction, Entry, Filed, Ledger, Moment, Notice, Phase,
    Phrase, Refusal, Slot, Stage, Turn, Value,
};

impl Conflict {
    /// The conflict as if the character's turn began now, with what they have filed declared.
    pub fn on_their_turn(&self, id: ActorId, starts_over: bool) -> Self {
        let mut trial = self.clone();
        (trial.ledger, trial.phase, trial.order) =
            (Ledger::default(), Phase::Underway, vec![Slot::Actor(id)]);
        trial.turn =
            Turn { moment: Moment { round: self.round() + 1, slot: 0 }, ..Turn::default() };
        trial.held.retain(|held| held.actor != id);
        trial.cast[id]
            .condition
            .effects
            .retain_mut(|effect| effect.outlasts(self.turn.moment, true));
        for (filed, number) in
            self.ahead.iter().filter(|filed| filed.actor == id && !starts_over).zip(1..)
        {
            trial.turn.actions.push(DeclaredAction::new(
                Ticket(number),
                id,
                filed.action.clone(),
                Stage::Declared,
            ));
        }
        trial.foreseen(id, false).into_owned()
    }

    pub fn must_file_ahead(&self, id: ActorId) -> bool {
        self.is_underway() && !self.is_up(id) && self.is_able(id)
    }

    pub fn file_ahead(
        &mut self,
        id: ActorId,
        input: &ActionInput,
        by_gm: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let starts_over = self.starts_over(input.replace);
        let action = self.on_their_turn(id, starts_over).read(id, input, cx.settings)?;
        let replaces = starts_over && self.ahead.iter().any(|filed| filed.actor == id);

        if starts_over {
            self.withdraw_filed(id);
        }
        let (sheet, earlier) =
            (&self.cast[id].sheet, self.ahead.iter().filter(|filed| filed.actor == id).count());
        if earlier >= MOST_ACTIONS {
            return Err(Refusal::TooManyActions(MOST_ACTIONS));
        }
        let mut entry = Entry::new(Notice::Files(sheet.name.clone(), replaces)).about(sheet);
        entry.passing.is_a_filing = true;
        cx.log(entry);
        self.ahead.push(Filed {
            actor: id,
            input: input.matched(&action, &self.cast),
            action,
            by_gm,
        });
        Ok(())
    }

    pub fn filed_roll(&self, id: ActorId) -> Option<&ActionInput> {
        let is_theirs = |filed: &&Filed| {
            filed.actor == id && filed.action.rolls() && filed.input.action.is_some()
        };
        self.ahead.iter().find(is_theirs).map(|filed| &filed.input)
    }

    pub fn withdraw_filed(&mut self, id: ActorId) {
        self.ahead.retain(|filed| filed.actor != id);
    }

    /// What a character has filed, for their player and the GM.
    pub fn filed(&self, id: ActorId) -> Vec<Phrase> {
        let theirs = self.ahead.iter().filter(|filed| filed.actor == id);
        let mut lines = Vec::from_iter(
            theirs.map(|it| Phrase::NextTurn(it.action.told_with_numbers(&self.cast, false))),
        );
        if !lines.is_empty()
            && let left @ 1.. = self.on_their_turn(id, false).actions_left(id)
        {
            lines.push(Phrase::LeavesToFile(self.rules.measure(left)));
        }
        lines
    }

    /// Declares one action whose turn has come, and says whether there was one.
    pub fn declare_the_filed(&mut self, cx: &mut Context<'_>) -> bool {
        let is_due = |filed: &Filed| self.is_up(filed.actor);
        let Some(at) = self.ahead.iter().position(is_due) else { return false };
        let Filed { actor, input, action, by_gm } = self.ahead.remove(at);
        let is_over = self.turn.actions_of(actor).next().is_some() && !self.turn.awaits(actor);
        if is_over || !self.is_able(actor) {
            self.withdraw_filed(actor);
        } else if let Err(why) = self.declare(actor, &input, by_gm, cx) {
            let sheet = &self.cast[actor].sheet;
            let why = Value::secret_if(sheet.rolls_in_secret(cx.settings), why);
            cx.say_of(
                sheet,
                Notice::FiledFails(sheet.name.clone(), action.verb, why, action.description),
            );
            self.withdraw_filed(actor);
        }
        true
    }
}
