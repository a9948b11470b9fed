//! A conflict together with the rules that it is played by.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use super::prelude::*;

/// A game is only ever given one to read. A `trial` costs nothing until it is changed.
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

    pub fn trial(&self) -> Situation<'_> {
        Situation { conflict: Cow::Borrowed(&self.conflict), ..*self }
    }

    pub fn detached<'b>(self, like: &Situation<'b>) -> Situation<'b> {
        Situation { conflict: Cow::Owned(self.conflict.into_owned()), ..*like }
    }

    /// Whether they are here and In Action, or for an object, whole.
    pub fn stands(&self, id: ActorId) -> bool {
        self.cast[id].present && self.mode.in_action(&self.cast[id])
    }

    /// Whether only the GM may know where they are.
    pub fn is_concealed(&self, id: ActorId) -> bool {
        self.cast[id].sheet.npc && self.is_undetected(id)
    }

    /// Whether they can act.
    pub fn is_able(&self, id: ActorId) -> bool {
        self.stands(id) && !self.cast[id].is_an_object
    }

    /// Whether only the GM may know a character's numbers.
    pub fn is_hidden(&self, id: ActorId) -> bool {
        self.cast[id].sheet.npc && self.rules.hides_gm_rolls()
    }

    pub fn secret_of(&self, id: ActorId, value: impl Into<Value>) -> Value {
        Value::secret_if(self.is_hidden(id) || self.is_concealed(id), value)
    }

    pub fn score(&self, id: ActorId) -> Value {
        self.mode.score(&self.cast[id])
    }

    pub fn measure(&self, cost: u8) -> Value {
        if self.spec().counts_points { Phrase::Points(cost) } else { Phrase::Actions(cost) }.into()
    }

    pub fn actions_left(&self, id: ActorId) -> u8 {
        let whole = self
            .spec()
            .actions_a_turn
            .saturating_sub(self.mode.actions_lost(&self.cast[id].condition));
        self.turn.actions_of(id).fold(whole, |left, it| left.saturating_sub(it.action.cost))
    }

    /// The numbers that the GM can adjust: the mode's, and any that a sheet has added.
    pub fn tracks_of(&self, id: ActorId) -> impl Iterator<Item = &Term> {
        let (known, Actor { sheet, condition, .. }) = (&self.spec().tracks, &self.cast[id]);
        known.iter().chain(
            condition
                .tracks
                .keys()
                .filter(|it| !known.contains(it) && sheet.stats.get(it).is_some()),
        )
    }

    /// Those that are held, and those that are implied.
    pub fn effects(&self, id: ActorId, condition: &Condition) -> Vec<Effect> {
        let implied = self.mode.implied(self, id, condition).into_iter().map(|it| it.effect);
        condition.effects.iter().cloned().chain(implied).collect()
    }

    /// With its implied effects.
    pub fn whole_condition(&self, id: ActorId) -> Condition {
        let held = &self.cast[id].condition;
        Condition { effects: self.effects(id, held), ..held.clone() }
    }

    /// As they come in. Death is on the sheet, in a game that has no track for it too.
    pub fn entering(&self, sheet: &Sheet) -> Condition {
        let (mut condition, dead) = (self.mode.enter(sheet, self.settings), Shared::Dead.term());
        if sheet.harm.contains_key(&dead) && !condition.tracks.contains_key(&dead) {
            condition.effects.push(Effect::called(dead, Until::Removed));
        }
        condition.effects.extend(sheet.effects.iter().cloned());
        condition
    }

    /// Each statistic that a character can add to a roll.
    pub fn statistics(&self, id: ActorId) -> Vec<Means> {
        self.rules.means(&self.cast[id].sheet, &self.cast[id].condition)
    }

    /// One opponent who is In Action and can be seen, or an ally who is named outright.
    pub fn opponents(&self, of: ActorId) -> Targets {
        Targets::offering(self, |other| match self.access(of, other) {
            _ if other == of => Access::Barred(Phrase::IsNoOpponent.into()),
            _ if !self.mode.in_action(&self.cast[other]) => {
                Access::Barred(Phrase::IsOutOfAction.into())
            }
            _ if self.cast.allies(of, other) => Access::ByName,
            access => access,
        })
    }

    /// Anyone who can be seen, and usually the actor.
    pub fn anyone(&self, of: ActorId) -> Targets {
        Targets::offering(self, |other| self.access(of, other)).usually(of)
    }

    fn access(&self, of: ActorId, other: ActorId) -> Access {
        match self.is_undetected(other) && !self.cast.allies(of, other) {
            true => Access::ToTheGm(Phrase::IsHidden.into()),
            false => Access::Open,
        }
    }

    pub fn is_undetected(&self, id: ActorId) -> bool {
        let actor = &self.cast[id];
        // An ability can keep its owner Hidden for as long as its conditions hold.
        actor.condition.has(Shared::Hidden)
            || (!actor.sheet.abilities.is_empty() && self.whole_condition(id).has(Shared::Hidden))
    }

    /// Opponents block the way. A move cannot end on anyone, nor where another has declared to.
    pub fn ground(&self, id: ActorId, gait: Gait) -> Result<Option<Ground<'_>>> {
        let (Some(map), Some(start)) = (&self.map, self.place_of(id)?) else { return Ok(None) };
        let others = || self.placed().filter(move |(other, _)| *other != id);
        let blocking =
            others().filter(|(other, _)| !self.cast.allies(id, *other) && self.stands(*other));
        let moves = self.turn.actions.iter().filter(|it| it.actor != id && it.stage != Stage::Done);
        let changes = moves.map(|it| &it.action.plan).flat_map(|plan| {
            plan.sure.iter().chain(plan.branches.iter().flat_map(|it| &it.changes))
        });
        let claimed = changes.filter_map(|it| if let Change::Place(at) = it { *at } else { None });
        let held = blocking.flat_map(|(_, place)| place.squares()).collect();
        // Moves happen in the order declared, so a square that an ally is to leave will be free.
        let is_planning = !self.is_individual() && !self.turn.locked;
        let is_leaving = |other| {
            is_planning
                && self
                    .turn
                    .actions_of(other)
                    .any(|it| it.stage != Stage::Done && it.action.plan.destination().is_some())
        };
        let taken = others()
            .filter(|it| !is_leaving(it.0))
            .map(|it| it.1)
            .chain(claimed)
            .flat_map(Place::squares)
            .collect();
        Ok(Some(Ground { map, start, gait, held, taken }))
    }

    /// Makes the game's own roll, with the dice of the same roll if that was undone.
    pub fn throw(&self, id: ActorId, why: Purpose, request: RollRequest, cx: &mut Context) -> Roll {
        let open = self.turn.exchanges().filter(|(.., it)| it.target == id && it.is_open());
        let owed = Vec::from_iter(open.map(|(_, attack, _)| self.defence_against(attack)));
        cx.roll(self.rules, self.occasion(id, why), &owed, request, self.is_hidden(id))
    }

    pub fn occasion(&self, id: ActorId, purpose: Purpose) -> Occasion {
        Occasion {
            moment: self.turn.moment,
            roller: Some(self.cast[id].sheet.id),
            purpose,
            showing: Showing::Plain,
        }
    }

    /// Tells one character's attacks apart in a way that outlasts an undo, as tickets do not.
    pub fn defence_against(&self, attack: &DeclaredAction) -> Purpose {
        let earlier = self.turn.actions.iter().take_while(|it| it.ticket != attack.ticket);
        let theirs = earlier.filter(|it| it.actor == attack.actor && !it.exchanges.is_empty());
        Purpose::Defence(self.cast[attack.actor].sheet.id, theirs.count())
    }

    /// Lands the waiting lines that `due` picks, together.
    pub fn land(&mut self, due: impl Fn(Cause) -> bool) -> Vec<Impact> {
        let landed = self.ledger.land(due);
        self.replay();
        landed
    }

    pub fn land_now(&mut self, cause: Cause, impacts: Vec<Impact>) {
        self.ledger.post(cause, impacts);
        self.land(|other| other == cause);
    }

    /// Brings every condition up to date, and lists each fall Out of Action on the way.
    pub fn replay(&mut self) -> Vec<ActorId> {
        let (mode, Conflict { ledger, cast, .. }) = (self.mode, self.conflict.to_mut());
        let falls =
            ledger.replay(cast, |it| mode.holds_up(it), |it, changes| mode.land(it, changes));
        for &id in ledger.before().keys().filter(|_| mode.spec().has_single_effects) {
            let mut seen = Vec::new();
            cast[id].condition.effects.retain(|it| {
                !seen.contains(it) && {
                    seen.push(it.clone());
                    true
                }
            });
        }
        falls
    }

    /// Makes changes at once that follow from no roll.
    pub fn impose(&mut self, impacts: Vec<Impact>, cx: &mut Context) {
        self.land_now(Cause::Direct(cx.ticket()), impacts);
        if self.is_gathering() {
            self.ledger = Ledger::default();
        }
    }
}
