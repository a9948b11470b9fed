//! Taking a step back, and reopening the turn that has just ended.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::denial::{Denial, Result};
use super::news::News;
use super::sitting::{OpenTable, Reply};
use crate::ids::{LogNumber, RollNumber, UserId};
use crate::rules::model::{Audience, Choice, Edit, Fact, Phrase, State, Thrown, Value};
use crate::rules::play::gm::correct::correctable;
use crate::rules::play::view::summary::status;
use crate::rules::play::{Command, Correction};
use crate::store::StoreError;
use crate::text::Typed;

const DEPTH: u32 = 30;
/// A table so large that its steps would take more keeps fewer of them.
const MOST_BYTES: usize = 4_000_000;

/// What it takes to go back over one command.
#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub before: State,
    pub last_turn: Option<State>,
    /// What takes back its changes to saved sheets.
    pub edits: Vec<Edit>,
    pub thrown: Vec<Thrown>,
    pub rolls: Vec<RollNumber>,
    pub entries: Range<LogNumber>,
}

impl OpenTable<'_> {
    pub async fn remember(&mut self, step: &Step) -> Result<(), StoreError> {
        self.tx.push_step(self.caller.channel, step, DEPTH, MOST_BYTES).await
    }

    pub async fn forget_steps(&mut self) -> Result<(), StoreError> {
        self.tx.trim_steps(self.caller.channel, 0).await
    }

    /// Takes a user's requests to join out of the steps, and forgets any step that still holds
    /// something of theirs.
    pub async fn forget_steps_of(&mut self, user: UserId) -> Result<(), StoreError> {
        let without_them = |step: &mut Step| {
            step.last_turn
                .iter_mut()
                .chain([&mut step.before])
                .for_each(|it| it.drop_requests_of(user));
        };
        self.tx.rewrite_steps(self.caller.channel, user, without_them).await
    }

    pub async fn undo(&mut self) -> Result<Reply> {
        self.require_gm()?;
        let channel = self.caller.channel;
        let step: Step = self.tx.last_step(channel).await?.ok_or(Denial::NothingToUndo(DEPTH))?;
        self.tx.drop_last_step(channel).await?;
        let first =
            self.tx.entry(channel, step.entries.start).await?.filter(|_| !step.entries.is_empty());
        let first = first.map_or(Fact::from(Phrase::Lines(Value::default())), |(it, _)| {
            Audience::Table.entry(&it).into_inner().into_owned()
        });
        self.tx.mark_undone(channel, step.entries).await?;
        self.save_edits(&step.edits).await?;
        self.known_debts = Some(self.debts());
        let before = step.before.with_requests_of(&self.record.state);
        let touched_the_conflict = self.record.state.latest().ok() != before.latest().ok();
        self.record.state = before;
        self.record.counters.keep_undone(step.thrown);

        let absent = self.absent();
        let waits = self.debts().iter().any(|debt| debt.is_pressing && absent.contains(&debt.by));
        let rest = News::Undone(Value::all(step.rolls.into_iter().map(News::Roll)), waits);
        let reply = self.say(Fact::Undone(Box::new(first), rest.into()));
        let summary = self.latest().ok().filter(|_| touched_the_conflict).map(|it| status(&it));
        Ok(summary.map_or(reply, |summary| self.show(summary)))
    }

    /// The turn that the last step ended. Its last roll ended it, so the GM had no chance to speak.
    async fn last_turn(&mut self) -> Result<Option<State>, StoreError> {
        Ok(self.tx.last_step::<Step>(self.caller.channel).await?.and_then(|step| step.last_turn))
    }

    pub async fn correctable_rolls(&mut self) -> Result<Vec<(RollNumber, Choice)>, StoreError> {
        let last_turn = self.last_turn().await?;
        let state = last_turn.as_ref().unwrap_or(&self.record.state);
        Ok(state.conflict().map(correctable).unwrap_or_default())
    }

    pub async fn correct_roll(&mut self, roll: &Typed, correction: Correction) -> Result<Reply> {
        self.require_gm()?;
        let digits =
            roll.as_str().trim_start_matches(|c: char| c.is_alphabetic() || " #".contains(c));
        let number = RollNumber(digits.parse().map_err(|_| Denial::RollNumber(roll.clone()))?);
        let last_turn = self.last_turn().await?;
        self.play(Command::Correct(number, correction, last_turn.map(Box::new))).await
    }
}
