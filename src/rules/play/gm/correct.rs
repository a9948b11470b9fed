//! The GM's correction of one roll, and of what follows from it.

use crate::ids::RollNumber;
use crate::rules::game::{Context, Occasion, Purpose};
use crate::rules::model::{
    ActorId, Answer, Cause, Choice, Conflict, Exchange, ExchangeAt, Modifier, Notice, Phrase,
    Refusal, Roll, Term, Throw,
};
use crate::text::{Typed, pick_word};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Correction {
    pub outcome: Option<Typed>,
    pub mods: Option<Typed>,
    pub reroll: bool,
}

/// Where one of the turn's rolls is.
#[derive(Clone, Copy)]
enum Place {
    Action(usize),
    Exchange(ExchangeAt),
}

impl Conflict {
    fn rolls(&self) -> impl Iterator<Item = (Place, ActorId, &Roll)> {
        let actions = self.turn.actions.iter().enumerate();
        let actions =
            actions.filter_map(|(at, d)| Some((Place::Action(at), d.actor, d.roll.as_ref()?)));
        let exchanges = self.turn.exchanges();
        actions.chain(
            exchanges
                .filter_map(|(at, _, c)| Some((Place::Exchange(at), c.target, c.roll.as_ref()?))),
        )
    }

    /// This turn's rolls, newest first.
    pub fn correctable(&self) -> Vec<(RollNumber, Choice)> {
        let rolls = self.rolls().map(|(_, actor, roll)| {
            let note = Phrase::Total(Term::named(self.cast[actor].name()), Some(roll.throw.total));
            (roll.number, Choice::noted(roll.number.to_string(), note))
        });
        let mut rolls: Vec<_> = rolls.collect();
        rolls.sort_by_key(|(number, _)| std::cmp::Reverse(*number));
        rolls
    }

    pub fn correct(
        &mut self,
        number: RollNumber,
        correction: &Correction,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let found = self.rolls().find(|(_, _, roll)| roll.number == number);
        let (place, actor, old) = found.ok_or(Refusal::NoSuchRoll(number))?;
        let roll = Some(self.corrected(actor, old, correction, cx)?);
        let note =
            Some(if correction.reroll { Phrase::Rerolled(number) } else { Phrase::Corrected });
        let mut out: Vec<ActorId> =
            self.turn.stopped.iter().map(|(id, _)| *id).filter(|&id| !self.is_able(id)).collect();
        out.dedup();
        match place {
            Place::Exchange(at) => {
                self.turn.exchange_mut(at).roll = roll;
                self.grade_exchange(at, cx);
                self.post(at.action, cx.settings);
                self.tell_answered(at, note, cx);
            }
            Place::Action(declared) => {
                self.turn.actions[declared].roll = roll;
                // Where both rolls share one outcome, the latest ruling on either holds.
                let shared = |exchange: &&mut Exchange| {
                    exchange.grade.as_ref().is_some_and(|grade| grade.opposed.is_some())
                };
                let answers = self.turn.actions[declared]
                    .exchanges
                    .iter_mut()
                    .filter(shared)
                    .flat_map(|exchange| &mut exchange.roll);
                answers
                    .filter(|_| correction.outcome.is_some())
                    .for_each(|answer| answer.ruled = None);
                self.grade_action(declared, cx);
                // The defences keep their dice, but may now face another total.
                let answered = self
                    .turn
                    .exchanges()
                    .filter(|(at, _, c)| at.action == declared && !c.is_open());
                let mut regraded: Vec<_> =
                    answered.map(|(at, _, c)| (at, c.grade.clone())).collect();
                regraded.retain(|(at, before)| {
                    self.grade_exchange(*at, cx);
                    self.turn.exchange(*at).grade != *before
                });
                self.post(declared, cx.settings);
                self.tell_acted(declared, note, cx);
                for (at, _) in regraded {
                    self.tell_answered(at, Some(Phrase::JudgedAgain), cx);
                }
            }
        }
        self.reopen_defences(cx);
        out.retain(|&id| self.is_able(id));
        for id in out {
            self.turn.stopped.retain(|(stopped, _)| *stopped != id);
            cx.say(Notice::BackInAction(self.cast[id].name().clone()));
            self.hand_back(id, false, cx);
        }
        Ok(())
    }

    /// Whoever had no answer only because of the roll as it was gets their defence after all.
    fn reopen_defences(&mut self, cx: &mut Context<'_>) {
        let exchanges =
            self.turn.exchanges().filter(|(_, _, exchange)| exchange.answer == Answer::Unable);
        for (at, cause, target) in exchanges
            .map(|(at, d, c)| (at, Cause::Exchange(d.ticket, c.target), c.target))
            .collect::<Vec<_>>()
        {
            let mut trial = self.clone();
            trial.ledger.hold(cause);
            trial.replay();
            if trial.can_defend(&trial.turn.actions[at.action], target, cx.settings)
                && !self.turn.leavers.contains(&target)
            {
                trial.turn.exchange_mut(at).answer = Answer::Owed(cx.ticket());
                *self = trial;
            }
        }
    }

    fn corrected(
        &self,
        actor: ActorId,
        old: &Roll,
        correction: &Correction,
        cx: &mut Context<'_>,
    ) -> Result<Roll, Refusal> {
        if *correction == Correction::default() {
            return Err(Refusal::NoCorrection);
        }
        let game = self.rules.system;
        let outcome = |typed| pick_word("outcome", typed, game.outcomes(), |term| term.as_str());
        let ruled = correction.outcome.as_ref().map(outcome).transpose()?;
        let mods = correction
            .mods
            .as_ref()
            .map(|typed| Modifier::granted(typed, game))
            .transpose()?
            .unwrap_or_default();
        let mut modifiers = old.modifiers.clone();
        modifiers.extend(Modifier::ruling(mods));
        if correction.reroll {
            return Ok(Roll { ruled, ..self.throw(actor, Purpose::Reroll, modifiers, cx) });
        }
        // The same dice, and a new one for each step of Advantage or Disadvantage that is added.
        let (settings, roller) = (cx.settings, Some(self.cast[actor].sheet.id));
        let occasion = Occasion { moment: self.turn.moment, roller, purpose: Purpose::Correction };
        let (throw, faces) = cx.throw_again(occasion, old.faces.clone(), |dice| {
            game.throw(&modifiers, settings, dice)
        });
        let throw = Throw { is_hidden: old.throw.is_hidden, ..throw };
        Ok(Roll {
            number: old.number,
            faces,
            modifiers,
            throw,
            ruled: ruled.or_else(|| old.ruled.clone()),
        })
    }
}
