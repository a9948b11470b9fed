//! Whose turn it is, whose is next, and what ends as it comes.

use crate::rules::game::Context;
use crate::rules::model::{
    Actor, ActorId, Change, Conflict, DeclaredAction, Ending, Moment, Notice, Phrase, Slot, TURNS,
    Turn, Turns, Undeclared, Until, Value, Verdict,
};

impl Conflict {
    fn order_of(&self, round: u32) -> &[Slot] {
        if round == 0 { &self.surprise } else { &self.order }
    }

    fn slots_at(&self, first: Moment, further: usize) -> &[Slot] {
        self.order_of(first.round).get(first.slot..=first.slot + further).unwrap_or_default()
    }

    /// The places in the order whose turn this is.
    pub fn slots(&self) -> &[Slot] {
        self.slots_at(self.turn.moment, self.turn.further)
    }

    pub fn is_up(&self, id: ActorId) -> bool {
        self.slots().iter().any(|slot| slot.holds(id, &self.cast))
    }

    pub fn who_is_up(&self) -> Value {
        Value::all(self.slots().iter().map(|slot| slot.name(&self.cast)))
    }

    /// The point at which something that lasts `rounds` from now ends.
    pub fn after(&self, rounds: u32) -> Until {
        self.rounds_from(self.turn.moment.slot, rounds)
    }

    /// The same, for something that lands only as this turn ends.
    pub fn after_turn(&self, rounds: u32) -> Until {
        self.rounds_from(self.turn.moment.slot + self.turn.further + 1, rounds)
    }

    fn rounds_from(&self, slot: usize, rounds: u32) -> Until {
        let round = self.round();
        let slot = if round == 0 { 0 } else { slot };
        Until::Moment(Moment { round: round.max(1).saturating_add(rounds), slot })
    }

    /// Whoever is up is waited on for as long as they can still declare.
    pub fn call_on_those_up(&mut self, cx: &mut Context<'_>) {
        if self.turn.locked {
            return;
        }
        let is_decided = self.is_decided();
        for id in self.cast.present().map(|(id, _)| id).collect::<Vec<_>>() {
            if is_decided || !self.is_up(id) || !self.is_able(id) || self.actions_left(id) == 0 {
                self.turn.undeclared.retain(|undeclared| undeclared.actor != id);
            } else if !self.turn.awaits(id) {
                self.turn.undeclared.push(Undeclared {
                    ticket: cx.ticket(),
                    actor: id,
                    changed_plan: false,
                });
            }
        }
    }

    /// Whether this turn has put out someone whose fall ends the conflict, so that nobody need
    /// be asked for their remaining actions.
    fn is_decided(&self) -> bool {
        let fell = |(&id, was): (&ActorId, &_)| {
            let actor = &self.cast[id];
            !self.rules.in_action(actor)
                && self.rules.in_action(&Actor { condition: Clone::clone(was), ..actor.clone() })
        };
        self.is_individual()
            && !self.turn.actions.is_empty()
            && !self.turn.actions.iter().any(DeclaredAction::is_open)
            && self.ledger.before().iter().any(fell)
            && self.rules.verdict(self, false).is_some()
    }

    /// The rest of this round, from `from` onward, and all of the next.
    fn moments(&self, from: Moment) -> Vec<Moment> {
        let round = |round, first| {
            (first..self.order_of(round).len()).map(move |slot| Moment { round, slot })
        };
        round(from.round, from.slot).chain(round(from.round + 1, 0)).collect()
    }

    /// Someone who can act at that point.
    fn able_at(&self, moment: Moment) -> Option<ActorId> {
        let acts = |id| self.slots_at(moment, 0).iter().any(|slot| slot.holds(id, &self.cast));
        self.cast.present().map(|(id, _)| id).find(|&id| acts(id) && self.is_able(id))
    }

    fn next_to_act(&self, from: Moment) -> Option<(Moment, ActorId)> {
        self.moments(from).into_iter().find_map(|moment| Some((moment, self.able_at(moment)?)))
    }

    fn is_postponed(&self, id: ActorId) -> bool {
        self.rules.postponement(&self.cast[id].condition).is_some()
    }

    /// A last turn that is moved back ends the round at the point where it would have been.
    pub fn round_ends_before(&self, next: Moment) -> bool {
        let in_this_round = |from| self.next_to_act(from).filter(|(at, _)| at.round == next.round);
        in_this_round(next).is_none_or(|(at, id)| {
            self.is_postponed(id) && in_this_round(Moment { slot: at.slot + 1, ..at }).is_none()
        })
    }

    /// Starts the first turn, from `from` onward, in which anyone can act.
    pub fn start_turn(&mut self, mut from: Moment, cx: &mut Context<'_>) {
        // Each pass but the last uses up an effect, so this ends.
        let (next, first) = loop {
            let Some((next, id)) = self.next_to_act(from) else {
                let reason = Phrase::NobodyLeft.into();
                return self.finish(Verdict { result: Ending::Drawn, reason }, cx);
            };
            // A skipped turn still ends the effects that were waiting for it.
            for moment in self.moments(from).into_iter().take_while(|moment| *moment < next) {
                self.expire(moment, 0, cx);
            }
            match self.postpone(next, id, cx) {
                Some(resume) => from = resume,
                None => break (next, id),
            }
        };
        let further = match cx.settings.get(&TURNS) {
            Turns::Blocks if self.is_individual() => self.block_after(next, first),
            _ => 0,
        };
        cx.round = Some(next.round);
        self.expire(next, further, cx);
        self.turn = Turn { ticket: cx.ticket(), moment: next, further, ..Turn::default() };
        self.call_on_those_up(cx);
    }

    /// How many of the following places join a turn. Whoever cannot act does not part two allies.
    fn block_after(&self, at: Moment, first: ActorId) -> usize {
        let later = (at.slot + 1..self.order_of(at.round).len())
            .filter_map(|slot| Some((slot, self.able_at(Moment { slot, ..at })?)));
        let allies =
            later.take_while(|&(_, id)| self.cast.allies(first, id) && !self.is_postponed(id));
        allies.last().map_or(0, |(slot, _)| slot - at.slot)
    }

    /// Moves a turn behind the next one if an effect says so, and returns where the order goes on.
    fn postpone(&mut self, at: Moment, id: ActorId, cx: &mut Context<'_>) -> Option<Moment> {
        let effect = self.rules.postponement(&self.cast[id].condition)?.clone();
        self.cast[id].condition.take(&Change::Lose(effect.clone()));
        let Some((next, other)) =
            self.next_to_act(Moment { slot: at.slot + 1, ..at }).filter(|(_, other)| *other != id)
        else {
            return Some(at);
        };
        let slot = self.order.remove(at.slot);
        if next.round == at.round {
            self.order.insert(next.slot, slot);
        } else {
            self.order.insert(next.slot + 1, slot);
            self.make_room_after(next, at);
        }
        let [name, other] = [id, other].map(|id| self.cast[id].name().clone());
        cx.say(Notice::Postponed(name, effect, other));
        Some(if next.round == at.round { at } else { Moment { slot: 0, ..next } })
    }

    /// Keeps timed effects with the turns in which they began, when a place moves from `old` to
    /// just behind `at`.
    fn make_room_after(&mut self, at: Moment, old: Moment) {
        for id in self.cast.everyone_ever().map(|(id, _)| id).collect::<Vec<_>>() {
            for effect in &mut self.cast[id].condition.effects {
                if let Until::Moment(end) = &mut effect.until
                    && end.round >= at.round
                    && (at.slot + 1..old.slot).contains(&end.slot)
                {
                    end.slot += 1;
                }
            }
        }
    }

    fn expire(&mut self, first: Moment, further: usize, cx: &mut Context<'_>) {
        let now = Moment { slot: first.slot + further, ..first };
        for id in self.cast.everyone_ever().map(|(id, _)| id).collect::<Vec<_>>() {
            let their_turn =
                self.slots_at(first, further).iter().any(|slot| slot.holds(id, &self.cast));
            self.cast[id].condition.effects.retain_mut(|effect| effect.outlasts(now, their_turn));
            for unused in self.held.extract_if(.., |held| their_turn && held.actor == id) {
                cx.say(Notice::HeldIsLost(self.cast[id].name().clone(), unused.action.verb));
            }
        }
    }
}
