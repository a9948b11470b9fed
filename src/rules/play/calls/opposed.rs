//! Opposed Actions, and the conflicts that a failed one can start.

use super::{Attempt, remember, tell};
use crate::ids::{Ticket, UserId};
use crate::rules::game::{Context, Occasion, Purpose};
use crate::rules::model::{
    Action, ActionInput, Asked, Call, CallKind, Entrant, Event, GoalInput, Grade, Legal, ModeId,
    Moment, Nature, Notice, Party, Phrase, Quarrel, Refusal, Sheet, State, Term, Verb,
};
use crate::text::Name;

fn answer(sheet: &Sheet) -> Term {
    Term::fixed(sheet.system.words().answer)
}

impl State {
    pub fn oppose(&self, attempt: Attempt<'_>, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let is_same = |call: &Call| {
            matches!(&call.kind, CallKind::Opposed { by, .. } if by.sheet.is(&attempt.by.sheet))
                && call.asked.iter().any(|asked| asked.party.sheet.is(&attempt.other.sheet))
        };
        if self.calls.iter().any(is_same) {
            return Err(Refusal::StillOpposing(attempt.other.sheet.name));
        }
        let mut state = self.with_room()?;
        let game = attempt.by.sheet.system;
        let contest = game.words().contest;
        let given = game.contest_modifiers(&self.condition(&attempt.by.sheet), true);
        let (action, roll) = state.make_attempt(&attempt, contest, given, cx)?;
        let Attempt { by, other, .. } = attempt;
        let heading =
            Phrase::Contests(by.sheet.name.clone(), Term::fixed(contest), other.sheet.name.clone());
        tell(&by.sheet, heading, action.description, (&roll, None), None, cx);
        let kind = CallKind::Opposed { by: Box::new(by), throw: roll.throw };
        state.calls.push(Call {
            kind,
            asked: vec![Asked { ticket: cx.ticket(), party: other, outcome: None }],
        });
        Ok(state)
    }

    /// The ways to answer the Opposed Action that `ticket` names.
    pub fn oppositions(&self, ticket: Ticket) -> Vec<Legal> {
        let ways = |(_, party): (usize, Party)| {
            vec![self.any_statistic(&party.sheet, answer(&party.sheet)), Legal::plain(Verb::WAIVE)]
        };
        self.find_asked(ticket).map(ways).unwrap_or_default()
    }

    pub fn answer_opposed(
        &self,
        ticket: Ticket,
        input: &ActionInput,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        let (at, party) = self.find_asked(ticket).ok_or(Refusal::NobodyCalled)?;
        let (ways, usual) = (self.oppositions(ticket), answer(&party.sheet).as_str().into());
        let action = Legal::find(&ways, input.action.as_ref().or(Some(&usual)))?
            .resolve_alone(input, party.sheet.system)?;
        let mut state = self.clone();
        state.conclude(at, &action, cx);
        Ok(state)
    }

    pub fn oppose_by_default(&mut self, at: usize, sheet: &Sheet, cx: &mut Context<'_>) {
        let with = self.best_statistic(sheet);
        self.conclude(
            at,
            &Action { with, nature: Nature::Rolled, ..Action::plain(answer(sheet)) },
            cx,
        );
    }

    fn conclude(&mut self, at: usize, action: &Action, cx: &mut Context<'_>) {
        let Call { kind, mut asked } = self.calls.remove(at);
        let (CallKind::Opposed { by, throw }, Some(Asked { ticket, party, .. })) =
            (kind, asked.pop())
        else {
            return;
        };
        let (sheet, name) = (&party.sheet, &by.sheet.name);
        let roll = action.rolls().then(|| {
            self.skill_roll(
                sheet,
                action.with.as_ref(),
                &[
                    sheet.system.contest_modifiers(&self.condition(sheet), false),
                    action.stated.clone(),
                ]
                .concat(),
                cx,
            )
        });
        let grade = match &roll {
            Some(roll) => {
                let settings = cx.settings;
                let occasion = Occasion {
                    moment: Moment::default(),
                    roller: Some(by.sheet.id),
                    purpose: Purpose::TieBreak,
                };
                cx.throw(occasion, &[], |dice| {
                    sheet.system.contest(&throw, &roll.throw, settings, dice)
                })
                .0
            }
            None => Grade {
                is_hidden: throw.is_hidden,
                ..sheet.system.grade_waived(throw.total, cx.settings)
            },
        };
        let (verdict, words) =
            (Phrase::Attempt(name.clone(), grade.clone()), action.description.clone());
        let [own, other] = [&sheet.name, name].map(Name::clone);
        match &roll {
            Some(roll) => tell(
                sheet,
                Phrase::Opposes(own, other),
                words,
                (roll, Some(&grade)),
                Some(verdict),
                cx,
            ),
            None => cx.say_of(sheet, Notice::DoesNotOppose(own, other, words, verdict)),
        }
        if let Some(remark) = sheet.system.contest_remark(&grade.outcome) {
            cx.say(remark);
        }
        let can_escalate = self.conflict().is_err() && sheet.system.kinds().next().is_some();
        if can_escalate && sheet.system.is_failure(&grade.outcome) {
            cx.say(Notice::MayQuarrel);
            cx.events.push(Event::Quarrel(ticket, sheet.system));
            remember(&mut self.quarrels, Quarrel { ticket, parties: [*by, party] }, 5);
        }
    }

    pub fn has_quarrel(&self, ticket: Ticket) -> bool {
        self.quarrels.iter().any(|quarrel| quarrel.ticket == ticket)
    }

    /// Opens a conflict between the two sides of a failed Opposed Action.
    pub fn quarrel(
        &self,
        ticket: Ticket,
        kind: ModeId,
        gm: UserId,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        let quarrel = self
            .quarrels
            .iter()
            .find(|quarrel| quarrel.ticket == ticket)
            .ok_or(Refusal::NobodyCalled)?;
        let mut parties = quarrel.parties.clone();
        parties.sort_by_key(|party| party.sheet.npc);
        let state =
            self.start(parties[0].sheet.system, Some(kind), None, &GoalInput::default(), cx)?;
        let stepped = state.step(cx, |conflict, cx| {
            parties.into_iter().zip([Entrant::PLAYERS, Entrant::OPPONENTS]).try_for_each(
                |(Party { sheet, player }, team)| {
                    let is_a_copy = sheet.id.saved().is_some() && sheet.owner != gm;
                    if is_a_copy && sheet.npc {
                        cx.say(Notice::OnlyTheirsToBring(sheet.owner, sheet.name));
                        return Ok(());
                    }
                    let player = player.filter(|&player| !(sheet.npc && player == gm));
                    let entrant = Entrant::new(sheet, player, Name::fixed(team));
                    conflict.admit(&[Entrant { is_a_copy, ..entrant }], cx)
                },
            )
        })?;
        Ok(stepped.state)
    }
}
