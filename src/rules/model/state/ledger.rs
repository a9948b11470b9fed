//! Everything that this turn has done to anyone, and when it landed.
//!
//! Conditions are always worked out again from how they stood when the turn began. That is what
//! lets the GM correct one roll, even after it took effect, and leave the others alone.
//!
//! Impacts are posted as a line for each cause, and wait there until they land. The lines that land
//! together are a batch. A batch is summed and then limited, so the order in which players posted
//! cannot matter. It keeps the sheet that it landed on, so a later edit does not rewrite it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::Ticket;
use crate::rules::model::character::{
    Actor, ActorId, Cast, Change, Condition, Effect, Impact, Sheet,
};
use crate::rules::model::{apply, stored};

/// One turn's record of impacts.
#[apply(stored!)]
#[derive(Default)]
pub struct Ledger {
    /// Everyone whom the turn has touched, as they were before it.
    before: BTreeMap<ActorId, Condition>,
    lines: Vec<LedgerLine>,
    /// The sheets that were replaced in this turn, oldest first.
    sheets: Vec<ReplacedSheet>,
}

/// All that follows from one cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct LedgerLine {
    cause: Cause,
    impacts: Vec<Impact>,
    /// The number of the batch that it landed in. `None` while it waits.
    batch: Option<u32>,
}

/// A sheet that a character had earlier in the turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ReplacedSheet {
    /// The first batch that came after it was replaced.
    next_batch: u32,
    actor: ActorId,
    sheet: Sheet,
}

/// Why some impacts happen. But for `Direct`, the ticket is that of a declared action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// What an action does before any roll.
    Sure(Ticket),
    /// What takes effect as soon as it is done.
    AtOnce(Ticket),
    /// What it does whatever its targets answer, which may wait for the end of the turn.
    Waiting(Ticket),
    /// What passes between its actor and this target.
    Exchange { action: Ticket, target: ActorId },
    /// What lands at once on the way to an action's result, or to one target's: the price of a
    /// choice or a defence, or what a helper uses up. `own` sets it apart from others like it.
    OnTheWay { action: Ticket, target: Option<ActorId>, own: Ticket },
    /// The GM's doing, or the rules' own.
    Direct(Ticket),
}

/// The changes to one character, by the number of their batch.
type Batches<'a> = BTreeMap<u32, Vec<&'a Change>>;

impl Cause {
    /// The action whose result this is.
    pub fn action(self) -> Option<Ticket> {
        match self {
            Self::AtOnce(action) | Self::Waiting(action) | Self::Exchange { action, .. } => {
                Some(action)
            }
            Self::Sure(_) | Self::OnTheWay { .. } | Self::Direct(_) => None,
        }
    }
}

impl Ledger {
    /// Sets what follows from a cause. If that has landed already, it keeps its batch.
    pub fn post(&mut self, cause: Cause, impacts: Vec<Impact>) {
        match self.lines.iter_mut().find(|line| line.cause == cause) {
            Some(line) => line.impacts = impacts,
            None => self.lines.push(LedgerLine { cause, impacts, batch: None }),
        }
    }

    /// Lands the waiting lines that are due, as one batch, and returns their impacts. Nobody's
    /// condition changes until [`Self::replay`].
    pub fn land(&mut self, is_due: impl Fn(Cause) -> bool) -> Vec<Impact> {
        let batch = self.next_batch();
        let mut landed = Vec::new();
        for line in &mut self.lines {
            if line.batch.is_none() && is_due(line.cause) {
                line.batch = Some(batch);
                landed.extend(line.impacts.iter().cloned());
            }
        }
        landed
    }

    fn next_batch(&self) -> u32 {
        let after_each_line = self.lines.iter().filter_map(|line| Some(line.batch? + 1));
        let after_each_sheet = self.sheets.iter().map(|replaced| replaced.next_batch);
        after_each_line.chain(after_each_sheet).max().unwrap_or(0)
    }

    /// Keeps a sheet that is being replaced, so that what has landed on it stays as it landed.
    pub fn keep_sheet(&mut self, id: ActorId, old_sheet: Sheet) {
        let sheet_before_it = self.sheets.iter().rfind(|replaced| replaced.actor == id);
        let first_batch_on_it = sheet_before_it.map_or(0, |replaced| replaced.next_batch);
        let has_anything_landed_on_it =
            self.batches_on(id, |_| true).keys().any(|&batch| batch >= first_batch_on_it);
        if has_anything_landed_on_it {
            let next_batch = self.next_batch();
            self.sheets.push(ReplacedSheet { next_batch, actor: id, sheet: old_sheet });
        }
    }

    /// Brings every condition up to date, and lists each fall Out of Action on the way.
    /// `move_tracks` is the game's part in applying a batch.
    pub fn replay(
        &mut self,
        cast: &mut Cast,
        is_in_action: impl Fn(&Actor) -> bool,
        move_tracks: impl Fn(&mut Actor, &[&Change]),
    ) -> Vec<ActorId> {
        self.note_the_newly_touched(cast);

        let mut falls = Vec::new();
        for (&id, condition_before) in &self.before {
            let actor = &mut cast[id];
            actor.condition = condition_before.clone();
            for (batch, changes) in self.batches_on(id, |_| true) {
                self.on_the_sheet_of(batch, id, actor, |actor| {
                    let was_in_action = is_in_action(actor);
                    apply_batch(actor, &changes, &move_tracks);
                    if was_in_action && !is_in_action(actor) {
                        falls.push(id);
                    }
                });
            }
        }
        falls
    }

    /// Keeps the condition of anyone on whom something has landed for the first time.
    fn note_the_newly_touched(&mut self, cast: &Cast) {
        for line in self.lines.iter().filter(|line| line.batch.is_some()) {
            for &Impact(id, _) in &line.impacts {
                self.before.entry(id).or_insert_with(|| cast[id].condition.clone());
            }
        }
    }

    /// A character just before the wanted lines landed, and as those lines alone left them.
    pub fn before_and_after(
        &self,
        cast: &Cast,
        id: ActorId,
        is_wanted: impl Fn(Cause) -> bool,
        move_tracks: impl Fn(&mut Actor, &[&Change]),
    ) -> (Actor, Actor) {
        let wanted_batches = self.batches_on(id, &is_wanted);
        let mut earlier_batches = self.batches_on(id, |cause| !is_wanted(cause));
        if let Some(first_wanted) = wanted_batches.keys().next() {
            earlier_batches.retain(|batch, _| batch < first_wanted);
        }

        let mut actor = cast[id].clone();
        if let Some(condition) = self.before.get(&id) {
            actor.condition = condition.clone();
        }
        self.apply_batches(earlier_batches, id, &mut actor, &move_tracks);
        let before = actor.clone();
        self.apply_batches(wanted_batches, id, &mut actor, &move_tracks);
        (before, actor)
    }

    /// What has landed on one character from the wanted lines.
    fn batches_on(&self, id: ActorId, is_wanted: impl Fn(Cause) -> bool) -> Batches<'_> {
        let mut batches = Batches::new();
        for line in self.lines.iter().filter(|line| is_wanted(line.cause)) {
            let Some(batch) = line.batch else { continue };
            for Impact(target, change) in &line.impacts {
                if *target == id {
                    batches.entry(batch).or_default().push(change);
                }
            }
        }
        batches
    }

    fn apply_batches(
        &self,
        batches: Batches<'_>,
        id: ActorId,
        actor: &mut Actor,
        move_tracks: impl Fn(&mut Actor, &[&Change]),
    ) {
        for (batch, changes) in batches {
            self.on_the_sheet_of(batch, id, actor, |actor| {
                apply_batch(actor, &changes, &move_tracks);
            });
        }
    }

    /// Gives a character, while `work` is done, the sheet that they had when a batch landed.
    fn on_the_sheet_of(
        &self,
        batch: u32,
        id: ActorId,
        actor: &mut Actor,
        work: impl FnOnce(&mut Actor),
    ) {
        let was_theirs_then =
            |replaced: &&ReplacedSheet| replaced.actor == id && batch < replaced.next_batch;
        let Some(replaced) = self.sheets.iter().find(was_theirs_then) else { return work(actor) };
        let newest_sheet = std::mem::replace(&mut actor.sheet, replaced.sheet.clone());
        work(actor);
        actor.sheet = newest_sheet;
    }

    pub fn landed_impacts(&self, is_wanted: impl Fn(Cause) -> bool) -> Vec<&Impact> {
        self.impacts_of(|line| line.batch.is_some() && is_wanted(line.cause))
    }

    pub fn waiting_impacts(&self, is_wanted: impl Fn(Cause) -> bool) -> Vec<&Impact> {
        self.impacts_of(|line| line.batch.is_none() && is_wanted(line.cause))
    }

    fn impacts_of(&self, is_wanted: impl Fn(&LedgerLine) -> bool) -> Vec<&Impact> {
        self.lines.iter().filter(|line| is_wanted(line)).flat_map(|line| &line.impacts).collect()
    }

    /// Every effect in the ledger: those that anyone began the turn with, gains or loses.
    pub fn effects_mut(&mut self) -> impl Iterator<Item = &mut Effect> {
        let held_before = self.before.values_mut().flat_map(|condition| &mut condition.effects);
        let impacts = self.lines.iter_mut().flat_map(|line| &mut line.impacts);
        let gained_or_lost = impacts.filter_map(|Impact(_, change)| match change {
            Change::Gain(effect) | Change::Lose(effect) => Some(effect),
            _ => None,
        });
        held_before.chain(gained_or_lost)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Everyone whom the turn has touched, as they were before it.
    pub fn before(&self) -> &BTreeMap<ActorId, Condition> {
        &self.before
    }
}

fn apply_batch(
    actor: &mut Actor,
    changes: &[&Change],
    move_tracks: impl Fn(&mut Actor, &[&Change]),
) {
    move_tracks(actor, changes);
    for change in changes {
        actor.condition.apply(change);
    }
}
