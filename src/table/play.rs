//! Declaring and defending, whether typed or begun from a button.

use super::denial::{Denial, Result};
use super::news::News;
use super::sitting::{OpenTable, Reply};
use super::{Form, Intent, Post, Span};
use crate::ids::Ticket;
use crate::report::markdown;
use crate::rules::model::{ActorId, Duty, Field, Owed, Question, Refusal};
use crate::rules::play::Command;
use crate::rules::play::turn::ahead::{filed_lines, must_file_ahead};
use crate::rules::play::turn::defend::attacks_on;
use crate::text::{Typed, pick};

impl OpenTable<'_> {
    /// Whatever the form leaves open is asked, and the form is kept until the answer comes.
    pub async fn act(&mut self, mut form: Form) -> Result<Reply> {
        match self.attempt(&mut form).await {
            Err(Denial::Rules(Refusal::Missing(question))) => self.ask(form, question),
            decided => decided,
        }
    }

    /// Pins the form to its character and its attack, so that later answers cannot drift.
    async fn attempt(&mut self, form: &mut Form) -> Result<Reply> {
        if let Some((who, conflict)) = form.who.zip(self.conflict().ok())
            && let Some(id) = conflict.cast.seat_of(who)
        {
            form.character = Some(conflict.cast[id].name().as_str().into());
        }
        let id = match form.intent {
            Intent::Oppose | Intent::Assist => return self.involve(form).await,
            Intent::Declare => self.declarer(form.character.as_ref())?,
            Intent::Defend => match self.opposition(form)? {
                Some(debt) => return self.answer_opposition(debt, form).await,
                None if self.conflict().is_err() => return Err(Denial::NothingToAnswer),
                None => self.defender(form.character.as_ref(), form.within)?,
            },
        };
        let sheet = &self.conflict()?.cast[id].sheet;
        (form.character, form.who) = (Some(sheet.name.as_str().into()), Some(sheet.id));
        self.bring_own(&[id]).await?;
        let (input, by_gm) = (Box::new(form.input.clone()), self.is_gm());
        if form.intent == Intent::Declare && must_file_ahead(&self.situation()?, id) {
            self.play(Command::FileAhead(id, input, by_gm)).await?;
            let lines = self.situation().map(|now| filed_lines(&now, id)).unwrap_or_default();
            let lines = Vec::from_iter(lines.into_iter().map(markdown));
            return Ok(Reply::Public {
                aside: (!lines.is_empty()).then(|| Post { lines, ..Post::default() }),
            });
        }
        if form.intent == Intent::Declare {
            self.play(Command::Declare(id, input, by_gm)).await?;
            return Ok(self.offer(id, Duty::Fallback, &form.input));
        }
        let attack = self.attack(id, form)?;
        form.within = Some(Span::one(attack));
        self.play(Command::Defend(id, attack, input, by_gm)).await?;
        Ok(self.offer(id, Duty::Defence, &form.input))
    }

    pub fn attack(&self, id: ActorId, form: &Form) -> Result<Ticket> {
        let conflict = self.conflict()?;
        let mut attacks = attacks_on(conflict, id);
        attacks.retain(|(ticket, _)| form.within.is_none_or(|span| span.holds(*ticket)));
        match (&form.against, &attacks[..]) {
            (_, []) => Err(Refusal::NoAttack(conflict.cast[id].name().clone()).into()),
            (None, [_, _, ..]) if form.input.guided => {
                let choices = attacks.into_iter().map(|(_, choice)| choice).collect();
                Err(Question::one_of(Field::Attack, News::WhichAttack, choices).into())
            }
            (None, [(oldest, _), ..]) => Ok(*oldest),
            (Some(typed), _) => {
                // An attack is named `Noble #12`, and either half will do.
                let number = format!(" #{}", typed.as_str().trim_start_matches('#'));
                let attacker =
                    |name: &str| name.rsplit_once(" #").map_or(name, |(who, _)| who).to_owned();
                let by_number = attacks
                    .iter()
                    .find(|(_, c)| c.name == *typed || c.name.as_str().ends_with(&number));
                let mut by_name: Vec<_> =
                    attacks.iter().map(|(t, c)| (*t, attacker(c.name.as_str()))).collect();
                by_name.dedup_by(|later, first| later.1 == first.1);
                match by_number {
                    Some((ticket, _)) => Ok(*ticket),
                    None => Ok(pick("attacker", typed, by_name, |(_, name)| name)?.0),
                }
            }
        }
    }

    /// Without `as`, it is said for all of the caller's characters who have yet to declare.
    pub async fn done(&mut self, character: Option<Typed>) -> Result<Reply> {
        let owing = self.debts().into_iter().filter(|debt| self.sits(debt.by));
        let mut ids: Vec<ActorId> = owing
            .filter_map(|debt| {
                matches!(debt.owed, Owed::Declaration(_)).then_some(debt.owed.actor()?)
            })
            .collect();
        if let Some(typed) = &character {
            ids = vec![self.named_actor(typed)?];
        } else if ids.is_empty() {
            self.conflict()?;
            ids.push(*self.own_actors().first().ok_or(Denial::NotPlaying)?);
        }
        self.bring_own(&ids).await?;
        self.play(Command::Done(ids)).await
    }

    pub async fn roll_for(&mut self, tickets: Vec<Ticket>) -> Result<Reply> {
        let owed = self.debts().into_iter().filter(|debt| tickets.contains(&debt.ticket));
        self.bring_own(&Vec::from_iter(owed.filter_map(|debt| debt.owed.actor()))).await?;
        self.bring_the_called(|ticket| tickets.contains(&ticket)).await?;
        self.play(Command::RollOwed(tickets)).await
    }
}
