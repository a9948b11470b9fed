//! A conflict together with the rules that it is played by, and the questions that need both.
//!
//! Implied effects follow from tracks or from the map. They are worked out here each time that they
//! are asked for, and never stored.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use super::{Context, Mode, Occurrence, Rules, remove_repeats};
use crate::rules::model::ability::SharedStatus;
use crate::rules::model::action::{Targetability, Targets, Verb, WithChoice};
use crate::rules::model::character::{
    Actor, ActorId, Change, Condition, Effect, Impact, Sheet, Until,
};
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::roll::{Occasion, Roll, RollPurpose, RollRequest, RollVisibility};
use crate::rules::model::spec::{ModeSpec, Settings, Term, Vocabulary};
use crate::rules::model::state::{Cause, Conflict, DeclaredAction, Ledger};

/// A conflict, with its game and its table's settings. A game is only ever given one to read.
#[derive(Clone)]
pub struct Situation<'a> {
    pub conflict: Cow<'a, Conflict>,
    pub rules: Rules<'a>,
    pub mode: &'a dyn Mode,
    pub settings: &'a Settings,
}

impl Deref for Situation<'_> {
    type Target = Conflict;

    fn deref(&self) -> &Conflict {
        &self.conflict
    }
}

impl DerefMut for Situation<'_> {
    fn deref_mut(&mut self) -> &mut Conflict {
        self.conflict.to_mut()
    }
}

impl<'a> Situation<'a> {
    pub fn spec(&self) -> &'a ModeSpec {
        self.mode.spec()
    }

    /// A copy to try things on. The conflict is not cloned until the copy is changed.
    pub fn trial(&self) -> Situation<'_> {
        Situation { conflict: Cow::Borrowed(&self.conflict), ..*self }
    }

    /// Lets a trial outlive the trial that it was made from, by taking its rules from `original`.
    pub fn detached<'b>(self, original: &Situation<'b>) -> Situation<'b> {
        Situation { conflict: Cow::Owned(self.conflict.into_owned()), ..*original }
    }

    // Characters.

    /// Whether a character is here and In Action, or an object is here and whole.
    pub fn stands(&self, id: ActorId) -> bool {
        self.cast[id].present && self.mode.in_action(&self.cast[id])
    }

    /// Whether a character can act.
    pub fn is_able(&self, id: ActorId) -> bool {
        self.stands(id) && !self.cast[id].is_an_object
    }

    /// A character's numbers, as a summary shows them.
    pub fn score(&self, id: ActorId) -> Value {
        self.mode.score(&self.cast[id])
    }

    /// A cost as it is told: in Action Points or in actions.
    pub fn cost_told(&self, cost: u8) -> Value {
        let phrase = if self.spec().counts_action_points {
            Phrase::Points(cost)
        } else {
            Phrase::Actions(cost)
        };
        phrase.into()
    }

    pub fn actions_left(&self, id: ActorId) -> u8 {
        let lost = self.mode.actions_lost(&self.cast[id].condition);
        let mut left = self.spec().actions_a_turn.saturating_sub(lost);
        for declared in self.turn.actions_of(id) {
            left = left.saturating_sub(declared.action.cost);
        }
        left
    }

    /// Whether a character's turn goes on: they have an action left or, until they pass, something
    /// that costs none and that their game waits for.
    pub fn has_more_to_do(&self, id: ActorId) -> bool {
        let has_passed =
            || self.turn.actions_of(id).any(|declared| declared.action.verb == Verb::PASS);
        self.actions_left(id) > 0
            || (self.is_individual() && !has_passed() && self.mode.has_something_left(self, id))
    }

    /// The numbers that the GM can adjust: the mode's, and any that a sheet has added.
    pub fn tracks_of(&self, id: ActorId) -> impl Iterator<Item = &Term> {
        let Actor { sheet, condition, .. } = &self.cast[id];
        let usual_tracks = &self.spec().tracks;
        let added_tracks = condition
            .tracks
            .keys()
            .filter(|track| !usual_tracks.contains(track) && sheet.stats.get(track).is_some());
        usual_tracks.iter().chain(added_tracks)
    }

    /// The effects that a condition holds, and then those that it implies.
    pub fn effects(&self, id: ActorId, condition: &Condition) -> Vec<Effect> {
        let mut effects = condition.effects.clone();
        for implied in self.mode.implied(self, id, condition) {
            effects.push(implied.effect);
        }
        effects
    }

    /// A character's condition, with its implied effects.
    pub fn whole_condition(&self, id: ActorId) -> Condition {
        let condition = &self.cast[id].condition;
        Condition { effects: self.effects(id, condition), ..condition.clone() }
    }

    /// The condition in which a character comes into the conflict.
    pub fn entering(&self, sheet: &Sheet) -> Condition {
        let mut condition = self.mode.enter(sheet, self.settings);
        // Death stays on a sheet. In a game that has no track for it, it comes in as an effect.
        let dead = SharedStatus::Dead.term();
        if sheet.harm.contains_key(&dead) && !condition.tracks.contains_key(&dead) {
            condition.effects.push(Effect::status(dead, Until::Removed));
        }
        condition.effects.extend(sheet.effects.iter().cloned());
        condition
    }

    /// Each statistic that a character can add to a roll.
    pub fn statistics(&self, id: ActorId) -> Vec<WithChoice> {
        self.rules.means(&self.cast[id].sheet, &self.cast[id].condition)
    }

    // Secrets.

    /// Whether only the GM may know a character's numbers.
    pub fn has_secret_numbers(&self, id: ActorId) -> bool {
        self.cast[id].sheet.npc && self.rules.hides_gm_rolls()
    }

    /// Whether only the GM may know where a character is.
    pub fn has_secret_place(&self, id: ActorId) -> bool {
        self.cast[id].sheet.npc && self.is_undetected(id)
    }

    /// Whether a character has the status Hidden, and so cannot be seen by their opponents.
    pub fn is_undetected(&self, id: ActorId) -> bool {
        let actor = &self.cast[id];
        // An ability can keep its owner Hidden for as long as its conditions hold.
        actor.condition.has_plain_status(SharedStatus::Hidden)
            || (!actor.sheet.abilities.is_empty()
                && self.whole_condition(id).has_plain_status(SharedStatus::Hidden))
    }

    /// Marks a value as the GM's alone, if the numbers or the place of this character are.
    pub fn secret_of(&self, id: ActorId, value: impl Into<Value>) -> Value {
        Value::secret_if(self.has_secret_numbers(id) || self.has_secret_place(id), value)
    }

    // Targets.

    /// One opponent who is In Action and can be seen, or an ally who is named outright.
    pub fn opponents(&self, actor: ActorId) -> Targets {
        Targets::offering(self, |other| {
            if other == actor {
                Targetability::Barred(Phrase::IsNoOpponent.into())
            } else if !self.mode.in_action(&self.cast[other]) {
                Targetability::Barred(Phrase::IsOutOfAction.into())
            } else if self.cast.are_allies(actor, other) {
                Targetability::OnlyByName
            } else {
                self.access_by_sight(actor, other)
            }
        })
    }

    /// Anyone who can be seen, and by default the actor.
    pub fn anyone(&self, actor: ActorId) -> Targets {
        Targets::offering(self, |other| self.access_by_sight(actor, other)).with_default(actor)
    }

    fn access_by_sight(&self, actor: ActorId, other: ActorId) -> Targetability {
        if self.is_undetected(other) && !self.cast.are_allies(actor, other) {
            Targetability::OnlyForTheGm(Phrase::IsHidden.into())
        } else {
            Targetability::Open
        }
    }

    // Rolls.

    /// Makes the game's own roll, with the dice of the same roll if that was undone.
    pub fn throw(
        &self,
        id: ActorId,
        purpose: RollPurpose,
        request: RollRequest,
        context: &mut Context,
    ) -> Roll {
        let mut owed_defences = Vec::new();
        for (_, attack, exchange) in self.turn.exchanges() {
            if exchange.target == id && exchange.is_open() {
                owed_defences.push(self.defence_against(attack));
            }
        }
        let occasion = self.occasion(id, purpose);
        context.roll(self.rules, occasion, &owed_defences, request, self.has_secret_numbers(id))
    }

    pub fn occasion(&self, roller: ActorId, purpose: RollPurpose) -> Occasion {
        Occasion {
            moment: self.turn.moment,
            roller: Some(self.cast[roller].sheet.id),
            purpose,
            showing: RollVisibility::Plain,
        }
    }

    /// The purpose of a defence's roll. It names the attack by how many its attacker made before it
    /// in this turn, because that outlasts an undo and a ticket does not.
    pub fn defence_against(&self, attack: &DeclaredAction) -> RollPurpose {
        let earlier_actions =
            self.turn.actions.iter().take_while(|declared| declared.ticket != attack.ticket);
        let earlier_attacks = earlier_actions
            .filter(|declared| declared.actor == attack.actor && !declared.exchanges.is_empty());
        RollPurpose::Defence {
            attacker: self.cast[attack.actor].sheet.id,
            earlier_attacks: earlier_attacks.count(),
        }
    }

    // The ledger.

    /// Lands, together, the waiting lines whose cause is due, and notes what they set off.
    pub fn land(&mut self, is_due: impl Fn(Cause) -> bool) -> Vec<Impact> {
        let landed = self.ledger.land(is_due);
        let mut conditions_before = BTreeMap::new();
        for Impact(id, change) in &landed {
            if let Change::SetOff(action) = change {
                self.set_off.push((*id, (**action).clone()));
            } else if self.spec().has_triggers {
                conditions_before.entry(*id).or_insert_with(|| self.cast[*id].condition.clone());
            }
        }
        self.replay();
        for (id, before) in conditions_before {
            self.note_occurrence(id, Occurrence::Changed { before: &before });
        }
        landed
    }

    /// Queues whatever this sets off. The engine does it before play goes on.
    pub fn note_occurrence(&mut self, id: ActorId, occurrence: Occurrence) {
        if !self.spec().has_triggers || !self.cast[id].present {
            return;
        }
        for action in self.mode.set_off_by(self, id, occurrence) {
            self.set_off.push((id, action));
        }
    }

    pub fn land_now(&mut self, cause: Cause, impacts: Vec<Impact>) {
        self.ledger.post(cause, impacts);
        self.land(|other| other == cause);
    }

    /// Makes changes at once that follow from no roll.
    pub fn impose(&mut self, impacts: Vec<Impact>, context: &mut Context) {
        self.land_now(Cause::Direct(context.issue_ticket()), impacts);
        // Before the first turn, there is no turn for the ledger to record.
        if self.is_gathering() {
            self.ledger = Ledger::default();
        }
    }

    /// The same, for changes that are told with the action at `index`, or with `target`'s answer.
    pub fn impose_on_the_way(
        &mut self,
        index: usize,
        target: Option<ActorId>,
        impacts: Vec<Impact>,
        context: &mut Context,
    ) {
        let action = self.turn.actions[index].ticket;
        self.land_now(Cause::OnTheWay { action, target, own: context.issue_ticket() }, impacts);
    }

    /// Brings every condition up to date, and lists each fall Out of Action on the way.
    pub fn replay(&mut self) -> Vec<ActorId> {
        let mode = self.mode;
        let Conflict { ledger, cast, .. } = self.conflict.to_mut();
        let falls = ledger.replay(
            cast,
            |actor| mode.holds_up(actor),
            |actor, changes| mode.land(actor, changes),
        );
        if mode.spec().has_single_effects {
            for &id in ledger.before().keys() {
                remove_repeats(&mut cast[id].condition.effects);
            }
        }
        falls
    }
}
