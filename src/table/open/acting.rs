//! Who may act, and as whom.

use crate::rules::play::turn::declare::legal_actions;
use crate::table::prelude::*;
use crate::table::time::deadline_settings::{AT_DEADLINE, DEADLINE, Lapse};

impl OpenTable<'_> {
    pub fn is_gm(&self) -> bool {
        self.record.gms.contains(&self.caller.user)
    }

    pub fn require_gm(&self) -> Result {
        match &self.record.gms[..] {
            _ if self.is_gm() => Ok(()),
            [] => Err(Denial::NoGm.into()),
            gms => Err(Denial::NotGm(gms.to_vec()).into()),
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

    /// Those that the caller can answer.
    pub fn own_debts(&self) -> Vec<Debt> {
        self.debts().into_iter().filter(|it| self.sits(it.by)).collect()
    }

    /// Who plays for a user now: they themselves, their cover, or nobody.
    pub fn answers_for(&self, user: UserId) -> Option<UserId> {
        let absence = |user| self.away.iter().find(|away| away.user == user);
        absence(user).map_or(Some(user), |away| {
            away.cover.filter(|&cover| absence(cover).is_none() && !self.bars(cover))
        })
    }

    /// A cover plays characters, and does not become a GM.
    pub fn absent(&self) -> Vec<Seat> {
        let gms = &self.record.gms;
        let no_gm_is_here =
            !gms.is_empty() && gms.iter().all(|&gm| self.answers_for(gm) != Some(gm));
        let players = self.away.iter().filter(|away| self.answers_for(away.user).is_none());
        let acts = self.settings.get(&DEADLINE).0.is_some()
            && self.settings.get(&AT_DEADLINE) == Lapse::Act;
        players
            .map(|away| away.user)
            .chain(self.present().filter_map(|(_, it)| it.player).filter(|&it| self.bars(it)))
            .chain(self.record.silent.iter().copied().filter(|_| acts))
            .map(Seat::Player)
            .chain(no_gm_is_here.then_some(Seat::Gm))
            .collect()
    }
    /// Making someone a GM overrides a bar.
    pub fn bars(&self, user: UserId) -> bool {
        let Record { barred, gms, .. } = &self.record;
        !barred.is_empty() && barred.contains(&user.fingerprint()) && !gms.contains(&user)
    }

    /// The caller's own characters in the conflict.
    pub fn own_actors(&self) -> Vec<ActorId> {
        self.present().filter(|(_, actor)| self.sits(actor.seat())).map(|(id, _)| id).collect()
    }

    pub fn audience(&self) -> Audience {
        if self.is_gm() { Audience::Gm } else { Audience::Player(self.caller.user) }
    }

    /// Whether something is being played here in which the caller has no part.
    pub fn is_an_onlooker(&self) -> bool {
        let is_a_member = self
            .campaign
            .as_ref()
            .map(|it| it.party.iter().any(|it| self.sits(Seat::Player(it.player))));
        let is_cast = self
            .record
            .state
            .scene()
            .ok()
            .map(|it| it.cast.iter().any(|it| self.sits(Seat::Player(it.user))));
        let takes_part = match self.conflict() {
            Ok(_) => !self.own_actors().is_empty(),
            Err(_) => {
                [is_a_member, is_cast].into_iter().flatten().reduce(|a, b| a || b).unwrap_or(true)
            }
        };
        !takes_part && !self.is_gm()
    }

    /// The character that `as` names. The GM may stand in for anyone.
    pub fn named_actor(&self, typed: &Typed) -> Result<ActorId> {
        let cast = &self.conflict()?.cast;
        let id = cast.find(typed)?;
        if self.is_gm() || self.sits(cast[id].seat()) {
            Ok(id)
        } else {
            Err(Denial::NotYours(cast[id].name().clone()).into())
        }
    }

    pub fn one_of(&self, typed: Option<&Typed>, could: Vec<ActorId>) -> Result<ActorId> {
        let cast = &self.conflict()?.cast;
        match (typed, &could[..]) {
            (Some(typed), _) => self.named_actor(typed),
            (None, [only]) => Ok(*only),
            // The rules will say why this one cannot.
            (None, []) => self.own_actors().first().copied().ok_or(Denial::NotPlaying.into()),
            (None, several) => {
                let names =
                    cast.names(several).into_iter().map(|name| Choice::plain(name.as_str()));
                Err(Question::one_of(Field::Character, News::WhichCharacter, names.collect())
                    .into())
            }
        }
    }
}

pub fn declarer(table: &OpenTable, typed: Option<&Typed>) -> Result<ActorId> {
    if let Some(typed) = typed {
        return table.named_actor(typed);
    }
    let conflict = table.situation()?;
    let owing = own_debtors(table, None, |owed| matches!(owed, Owed::Declaration(_)));
    let mut could_change = table.own_actors();
    could_change.retain(|&id| legal_actions(&conflict, id, true).is_ok());
    if could_change.iter().any(|&id| conflict.is_up(id)) {
        could_change.retain(|&id| conflict.is_up(id));
    }
    table.one_of(typed, if owing.is_empty() { could_change } else { owing })
}

pub fn defender(table: &OpenTable, who: Option<&Typed>, within: Option<Span>) -> Result<ActorId> {
    table.one_of(who, own_debtors(table, within, |owed| matches!(owed, Owed::Defence { .. })))
}

fn own_debtors(table: &OpenTable, within: Option<Span>, wanted: fn(Owed) -> bool) -> Vec<ActorId> {
    let mut debts = table.debts();
    debts.retain(|debt| wanted(debt.owed) && within.is_none_or(|span| span.holds(debt.ticket)));
    let mut own = table.own_actors();
    own.retain(|&id| debts.iter().any(|debt| debt.owed.actor() == Some(id)));
    own
}

/// The characters that `as` names, of whom the caller may act for some. To a GM, `all` is their own.
pub fn named_actors(table: &OpenTable, typed: &Typed) -> Result<Vec<ActorId>> {
    let (cast, stands_in) = (&table.conflict()?.cast, table.is_gm() && !means_everyone(typed));
    if cast.find(typed).is_ok() {
        return Ok(vec![table.named_actor(typed)?]);
    }
    let (own, others): (Vec<_>, Vec<_>) = cast
        .find_characters(typed)?
        .into_iter()
        .partition(|&id| stands_in || table.sits(cast[id].seat()));
    match others.first().filter(|_| own.is_empty()) {
        Some(&id) => Err(Denial::NotYours(cast[id].name().clone()).into()),
        None => Ok(own),
    }
}
