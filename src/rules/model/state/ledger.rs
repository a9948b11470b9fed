//! Everything that this turn has done to anyone, and when it landed.
//!
//! Conditions are always worked out again from how they stood when the turn began. That is what
//! lets the GM correct one roll, even after it took effect, and leave the others alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::Ticket;
use crate::rules::model::*;

#[apply(stored!)]
#[derive(Default)]
pub struct Ledger {
    before: BTreeMap<ActorId, Condition>,
    lines: Vec<Line>,
    /// Sheets that were replaced in this turn, each with the first batch that came after it.
    sheets: Vec<(u32, ActorId, Sheet)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Line {
    cause: Cause,
    impacts: Vec<Impact>,
    /// Lines of one batch are summed and then limited once. `None` is still waiting.
    batch: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// What an action does before any roll.
    Sure(Ticket),
    AtOnce(Ticket),
    Waiting(Ticket),
    Exchange(Ticket, ActorId),
    /// The GM's doing, or the rules' own.
    Direct(Ticket),
}

impl Cause {
    /// The action whose result this is.
    pub fn action(self) -> Option<Ticket> {
        match self {
            Self::AtOnce(declared) | Self::Waiting(declared) | Self::Exchange(declared, _) => {
                Some(declared)
            }
            Self::Sure(_) | Self::Direct(_) => None,
        }
    }
}

impl Ledger {
    /// Sets what follows from a cause. If it has landed, it keeps its place.
    pub fn post(&mut self, cause: Cause, impacts: Vec<Impact>) {
        match self.lines.iter_mut().find(|line| line.cause == cause) {
            Some(line) => line.impacts = impacts,
            None => self.lines.push(Line { cause, impacts, batch: None }),
        }
    }

    fn next_batch(&self) -> u32 {
        let used = self.lines.iter().filter_map(|line| Some(line.batch? + 1));
        used.chain(self.sheets.iter().map(|(after, ..)| *after)).max().unwrap_or(0)
    }

    /// What has landed on a character so far stays as it landed on this sheet.
    pub fn keep_sheet(&mut self, id: ActorId, old: Sheet) {
        let last = self.sheets.iter().rfind(|(_, whose, _)| *whose == id).map(|(after, ..)| *after);
        let is_on_it = |line: &Line| {
            line.batch >= last.or(Some(0)) && line.impacts.iter().any(|it| it.0 == id)
        };
        if self.lines.iter().any(is_on_it) {
            self.sheets.push((self.next_batch(), id, old));
        }
    }

    /// Lands the waiting lines that `due` picks, as one batch, and returns what they hold.
    pub fn land(&mut self, due: impl Fn(Cause) -> bool) -> Vec<Impact> {
        let batch = self.next_batch();
        let mut landed = Vec::new();
        for line in self.lines.iter_mut().filter(|line| line.batch.is_none() && due(line.cause)) {
            line.batch = Some(batch);
            landed.extend(line.impacts.iter().cloned());
        }
        landed
    }

    /// Brings every condition up to date, and lists each fall Out of Action on the way.
    pub fn replay(
        &mut self,
        cast: &mut Cast,
        in_action: impl Fn(&Actor) -> bool,
        land: impl Fn(&mut Actor, &[&Change]),
    ) -> Vec<ActorId> {
        let mut batches: BTreeMap<(u32, ActorId), Vec<&Change>> = BTreeMap::new();
        for line in &self.lines {
            let Some(batch) = line.batch else { continue };
            for Impact(id, change) in &line.impacts {
                self.before.entry(*id).or_insert_with(|| cast[*id].condition.clone());
                batches.entry((batch, *id)).or_default().push(change);
            }
        }
        for (&id, condition) in &self.before {
            cast[id].condition = condition.clone();
        }
        let mut falls = Vec::new();
        for ((batch, id), changes) in batches {
            let was_in_action =
                self.on_the_sheet_of(batch, id, &mut cast[id], |actor| in_action(actor));
            let is_in_action = self.on_the_sheet_of(batch, id, &mut cast[id], |actor| {
                apply(actor, &changes, &land);
                in_action(actor)
            });
            if was_in_action && !is_in_action {
                falls.push(id);
            }
        }
        falls.sort_unstable();
        falls
    }

    /// A character just before the lines that `wanted` picks landed, and as those alone left them.
    pub fn around(
        &self,
        cast: &Cast,
        id: ActorId,
        wanted: impl Fn(Cause) -> bool,
        land: impl Fn(&mut Actor, &[&Change]),
    ) -> (Actor, Actor) {
        let mut earlier: BTreeMap<u32, Vec<&Change>> = BTreeMap::new();
        let mut theirs: BTreeMap<u32, Vec<&Change>> = BTreeMap::new();
        for line in &self.lines {
            let Some(batch) = line.batch else { continue };
            let batches = if wanted(line.cause) { &mut theirs } else { &mut earlier };
            for Impact(_, change) in line.impacts.iter().filter(|impact| impact.0 == id) {
                batches.entry(batch).or_default().push(change);
            }
        }
        let first = theirs.keys().next().copied().unwrap_or(u32::MAX);
        earlier.retain(|&batch, _| batch < first);

        let mut actor = cast[id].clone();
        if let Some(condition) = self.before.get(&id) {
            actor.condition = condition.clone();
        }
        let mut after = |batches: BTreeMap<u32, Vec<&Change>>| {
            for (batch, changes) in batches {
                self.on_the_sheet_of(batch, id, &mut actor, |actor| apply(actor, &changes, &land));
            }
            actor.clone()
        };
        (after(earlier), after(theirs))
    }

    /// Gives a character, for a moment, the sheet that they had when a batch landed.
    fn on_the_sheet_of<T>(
        &self,
        batch: u32,
        id: ActorId,
        actor: &mut Actor,
        work: impl FnOnce(&mut Actor) -> T,
    ) -> T {
        let then = self.sheets.iter().find(|(after, whose, _)| *whose == id && batch < *after);
        let Some((.., sheet)) = then else { return work(actor) };
        let newest = std::mem::replace(&mut actor.sheet, sheet.clone());
        let result = work(actor);
        actor.sheet = newest;
        result
    }

    /// The impacts of the lines that `wanted` picks, of those that have landed or those waiting.
    pub fn impacts(&self, landed: bool, wanted: impl Fn(Cause) -> bool) -> Vec<&Impact> {
        let lines = self.lines.iter().filter(|l| l.batch.is_some() == landed && wanted(l.cause));
        lines.flat_map(|line| &line.impacts).collect()
    }

    pub fn effects_mut(&mut self) -> impl Iterator<Item = &mut Effect> {
        let changed =
            self.lines.iter_mut().flat_map(|line| &mut line.impacts).filter_map(
                |it| match &mut it.1 {
                    Change::Gain(effect) | Change::Lose(effect) => Some(effect),
                    _ => None,
                },
            );
        self.before.values_mut().flat_map(|it| &mut it.effects).chain(changed)
    }

    /// Everyone whom the turn has touched, as they were before it.
    pub fn before(&self) -> &BTreeMap<ActorId, Condition> {
        &self.before
    }
}

/// `land` moves the tracks, which is the game's part.
fn apply(actor: &mut Actor, changes: &[&Change], land: impl Fn(&mut Actor, &[&Change])) {
    land(actor, changes);
    for change in changes {
        actor.condition.take(change);
    }
}
