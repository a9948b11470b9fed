//! What damage does to whoever it reaches, whether it comes from an action, an ability or the GM.

use super::consequences::{ChangeList, Source};
use super::purses::room_in;
use super::scope::Scope;
use super::subject::{Subject, to_track_size};
use super::{tracks, triggers};
use crate::game_file::Said;
use crate::game_file::ruleset::{ConsequenceKind, Ruleset, TriggerRule};
use crate::rules::game::Situation;
use crate::rules::model::action::{Action, Chosen};
use crate::rules::model::character::{ActorId, Change, Condition, Damage, Impact};
use crate::rules::model::spec::Term;

/// A character who is being hurt, as each blow and each step leaves them.
pub struct Victim<'a> {
    ruleset: &'a Ruleset,
    situation: &'a Situation<'a>,
    id: ActorId,
    condition: Condition,
}

impl<'a> Victim<'a> {
    /// As they will be once all that waits for them has landed, and then the `earlier` impacts.
    pub fn new(
        ruleset: &'a Ruleset,
        situation: &'a Situation<'a>,
        id: ActorId,
        earlier: &[Impact],
    ) -> Self {
        let mut victim =
            Self { ruleset, situation, id, condition: situation.cast[id].condition.clone() };
        let to_come = situation.ledger.waiting_impacts(|_| true).into_iter().chain(earlier);
        let changes: Vec<Change> = to_come
            .filter(|Impact(on, _)| *on == id)
            .map(|Impact(_, change)| change.clone())
            .collect();
        victim.apply(&changes);
        victim
    }

    /// All that one blow comes to. Its steps can ask what was `chosen` after its roll.
    pub fn suffer(
        &mut self,
        blow: &Damage,
        dealer: Option<ActorId>,
        chosen: &[Chosen],
    ) -> Vec<Change> {
        let (through, mut changes) = if self.subject().is_immune_to(&blow.kind) {
            (0, Vec::new())
        } else if self.ruleset.damage.steps.is_empty() {
            (blow.amount, self.onto_the_vital_track(blow.amount))
        } else {
            self.through_the_steps(blow, dealer, chosen)
        };

        // Otherwise the tracks say it all.
        let is_secret = self.situation.has_secret_numbers(self.id);
        if through != blow.amount || (is_secret && !self.ruleset.damage.steps.is_empty()) {
            changes.insert(0, self.note_on(blow, through));
        }
        if through > 0 {
            let is_for_hurt = |trigger: &TriggerRule| matches!(trigger, TriggerRule::Hurt);
            let set_off = triggers::of(self.ruleset, self.situation, self.id, dealer, is_for_hurt);
            let with_the_amount =
                |action| Change::SetOff(Box::new(Action { amount: Some(through), ..action }));
            changes.extend(set_off.into_iter().map(with_the_amount));
        }
        changes
    }

    /// The file's first kind is plain damage, and goes unnamed.
    fn note_on(&self, blow: &Damage, through: i32) -> Change {
        let mut note = Damage { through: Some(through), is_a_note: true, ..blow.clone() };
        if self.ruleset.damage.kinds.first() == Some(&blow.kind) {
            note.kind = Term::default();
        }
        Change::Damage(note)
    }

    fn onto_the_vital_track(&mut self, amount: i32) -> Vec<Change> {
        let subject = self.subject();
        let vital = tracks::vital_track(&subject)
            .and_then(|track| Some((track, room_in(&subject, track).ok()?)));
        let changes = match vital {
            Some((track, room)) if amount > 0 => {
                vec![Change::Move(track.name.clone(), amount * room.direction)]
            }
            Some(_) => Vec::new(),
            None => vec![Change::Unread(Said::NoTrackForDamage(amount).into())],
        };
        self.apply(&changes);
        changes
    }

    /// What gets through is all that is absorbed, and all that is then left.
    fn through_the_steps(
        &mut self,
        blow: &Damage,
        dealer: Option<ActorId>,
        chosen_since: &[Chosen],
    ) -> (i32, Vec<Change>) {
        let mut left = i64::from(blow.amount);
        let mut absorbed = 0;
        let mut all_changes = Vec::new();
        for step in &self.ruleset.damage.steps {
            let scope = Scope {
                own: self.subject(),
                blow: Some(blow),
                amount: left,
                chosen_since,
                ..Scope::of(self.ruleset, self.situation, self.id).at(dealer)
            };
            let mut list = ChangeList::without_dice(self.situation, Source::default());
            let still_left = list.play([step], &scope).max(0);
            if matches!(step.kind, ConsequenceKind::Absorbs { .. }) {
                absorbed += left - still_left;
            }
            left = still_left;

            let changes: Vec<Change> =
                list.impacts.into_iter().map(|Impact(_, change)| change).collect();
            self.apply(&changes);
            all_changes.extend(changes);
        }
        (to_track_size(absorbed + left), all_changes)
    }

    fn subject(&self) -> Subject<'_> {
        Subject::new(self.ruleset, &self.situation.cast[self.id].sheet, &self.condition)
    }

    fn apply(&mut self, changes: &[Change]) {
        let moved = tracks::after_landing(&self.subject(), &changes.iter().collect::<Vec<_>>());
        self.condition.tracks.extend(moved);
        for change in changes {
            self.condition.apply(change);
        }
    }
}

/// Each blow among an ability's changes, or the GM's, becomes what it does.
pub fn receive(
    ruleset: &Ruleset,
    situation: &Situation,
    id: ActorId,
    changes: Vec<Change>,
) -> Vec<Change> {
    let mut victim = Victim::new(ruleset, situation, id, &[]);
    let mut received = Vec::new();
    for change in changes {
        match change {
            Change::Damage(blow) => received.extend(victim.suffer(&blow, None, &[])),
            Change::Gain(effect)
                if effect.kind.name().is_some_and(|name| victim.subject().is_immune_to(name)) => {}
            // Effects do not stack.
            Change::Gain(effect) => {
                received.extend(
                    effect
                        .kind
                        .name()
                        .filter(|name| ruleset.effect(name).is_some())
                        .cloned()
                        .map(Change::Cure),
                );
                received.push(Change::Gain(effect));
            }
            other => received.push(other),
        }
    }
    received
}
