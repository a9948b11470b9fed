//! Who may act, and as whom.

use super::Span;
use super::denial::{Denial, Result};
use super::news::News;
use super::sitting::OpenTable;
use crate::rules::model::{ActorId, Choice, Field, Owed, Question, Seat};
use crate::rules::play::turn::declare::legal_actions;
use crate::text::Typed;

impl OpenTable<'_> {
    pub fn is_gm(&self) -> bool {
        self.record.gms.contains(&self.caller.user)
    }

    pub fn require_gm(&self) -> Result<()> {
        match &self.record.gms[..] {
            _ if self.is_gm() => Ok(()),
            [] => Err(Denial::NoGm),
            gms => Err(Denial::NotGm(gms.to_vec())),
        }
    }

    /// Whether the caller is the one whom a seat stands for.
    pub fn sits(&self, seat: Seat) -> bool {
        match seat {
            Seat::Player(user) => {
                user == self.caller.user || self.answers_for(user) == Some(self.caller.user)
            }
            Seat::Gm => self.is_gm(),
        }
    }

    /// The caller's own characters in the conflict.
    pub fn own_actors(&self) -> Vec<ActorId> {
        let present = self.conflict().into_iter().flat_map(|conflict| conflict.cast.present());
        present.filter(|(_, actor)| self.sits(actor.seat())).map(|(id, _)| id).collect()
    }

    /// Whether a conflict is running in which the caller has no part.
    pub fn is_an_onlooker(&self) -> bool {
        self.conflict().is_ok() && !self.is_gm() && self.own_actors().is_empty()
    }

    /// The character that `as` names. The GM may stand in for anyone.
    pub fn named_actor(&self, typed: &Typed) -> Result<ActorId> {
        let cast = &self.conflict()?.cast;
        let id = cast.find(typed)?;
        if self.is_gm() || self.sits(cast[id].seat()) {
            Ok(id)
        } else {
            Err(Denial::NotYours(cast[id].name().clone()))
        }
    }

    pub fn declarer(&self, typed: Option<&Typed>) -> Result<ActorId> {
        let conflict = self.situation()?;
        let owing = self.owing(None, |owed| matches!(owed, Owed::Declaration(_)));
        let mut could_change = self.own_actors();
        could_change.retain(|&id| legal_actions(&conflict, id, true).is_ok());
        if could_change.iter().any(|&id| conflict.is_up(id)) {
            could_change.retain(|&id| conflict.is_up(id));
        }
        self.one_of(typed, if owing.is_empty() { could_change } else { owing })
    }

    pub fn defender(&self, typed: Option<&Typed>, within: Option<Span>) -> Result<ActorId> {
        self.one_of(typed, self.owing(within, |owed| matches!(owed, Owed::Defence { .. })))
    }

    fn owing(&self, within: Option<Span>, wanted: impl Fn(Owed) -> bool) -> Vec<ActorId> {
        let mut debts = self.debts();
        debts.retain(|debt| wanted(debt.owed) && within.is_none_or(|span| span.holds(debt.ticket)));
        let mut own = self.own_actors();
        own.retain(|&id| debts.iter().any(|debt| debt.owed.actor() == Some(id)));
        own
    }

    pub fn one_of(&self, typed: Option<&Typed>, could: Vec<ActorId>) -> Result<ActorId> {
        let cast = &self.conflict()?.cast;
        match (typed, &could[..]) {
            (Some(typed), _) => self.named_actor(typed),
            (None, [only]) => Ok(*only),
            // The rules will say why this one cannot.
            (None, []) => self.own_actors().first().copied().ok_or(Denial::NotPlaying),
            (None, several) => {
                let names =
                    cast.names(several).into_iter().map(|name| Choice::plain(name.as_str()));
                Err(Question::one_of(Field::Character, News::WhichCharacter, names.collect())
                    .into())
            }
        }
    }
}
