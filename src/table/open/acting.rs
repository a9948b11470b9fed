//! Who may act at a table, and as whom.

use super::OpenTable;
use super::record::Record;
use crate::ids::UserId;
use crate::report::messages::denial::Denial;
use crate::report::messages::news::News;
use crate::rules::game::Situation;
use crate::rules::model::action::{ActionOption, Choice, LegalAction, Question};
use crate::rules::model::character::{ActorId, means_everyone};
use crate::rules::model::fact::Audience;
use crate::rules::model::state::{Debt, Owed, Seat};
use crate::rules::play::turn::declarations::legal_actions;
use crate::store::Absence;
use crate::table::error::Result;
use crate::table::input::press::TicketSpan;
use crate::table::time::deadline_settings::{AT_DEADLINE, DEADLINE, Lapse};
use crate::text::Typed;

impl OpenTable<'_> {
    pub fn is_gm(&self) -> bool {
        self.record.gms.contains(&self.caller.user)
    }

    pub fn require_gm(&self) -> Result {
        if self.is_gm() {
            Ok(())
        } else if self.record.gms.is_empty() {
            Err(Denial::NoGm.into())
        } else {
            Err(Denial::NotGm(self.record.gms.clone()).into())
        }
    }

    /// Whose secrets the caller may read in what is being played now.
    pub fn audience(&self) -> Audience {
        if self.is_gm() { Audience::Gm } else { Audience::Player(self.caller.user) }
    }

    /// Whether the caller answers for a seat: as its player, as that player's cover, or as a GM.
    pub fn answers_for_seat(&self, seat: Seat) -> bool {
        let caller = self.caller.user;
        match seat {
            Seat::Player(user) => user == caller || self.who_plays_for(user) == Some(caller),
            Seat::Gm => self.is_gm(),
        }
    }

    /// The debts that the caller can answer.
    pub fn own_debts(&self) -> Vec<Debt> {
        self.debts().into_iter().filter(|debt| self.answers_for_seat(debt.by)).collect()
    }

    /// The caller's own characters in the conflict.
    pub fn own_actors(&self) -> Vec<ActorId> {
        self.present()
            .filter(|(_, actor)| self.answers_for_seat(actor.seat()))
            .map(|(id, _)| id)
            .collect()
    }

    /// Who plays for a user now: they themselves, their cover, or nobody.
    pub fn who_plays_for(&self, user: UserId) -> Option<UserId> {
        let Some(absence) = self.absence_of(user) else { return Some(user) };
        let cover = absence.cover?;
        if self.is_away(cover) || self.bars(cover) { None } else { Some(cover) }
    }

    pub fn is_away(&self, user: UserId) -> bool {
        self.absence_of(user).is_some()
    }

    fn absence_of(&self, user: UserId) -> Option<&Absence> {
        self.away.iter().find(|absence| absence.user == user)
    }

    /// The seats for which play does not wait.
    pub fn absent(&self) -> Vec<Seat> {
        let mut seats = Vec::new();
        for absence in &self.away {
            if self.who_plays_for(absence.user).is_none() {
                seats.push(Seat::Player(absence.user));
            }
        }
        for (_, actor) in self.present() {
            if let Some(player) = actor.player
                && self.bars(player)
            {
                seats.push(Seat::Player(player));
            }
        }

        let has_a_deadline = self.settings.get(&DEADLINE).period().is_some();
        if has_a_deadline && self.settings.get(&AT_DEADLINE) == Lapse::Act {
            seats.extend(self.record.silent.iter().copied().map(Seat::Player));
        }

        // A cover plays characters, and does not become a GM.
        let gms = &self.record.gms;
        if !gms.is_empty() && gms.iter().all(|&gm| self.is_away(gm)) {
            seats.push(Seat::Gm);
        }
        seats
    }

    /// Whether a user is barred from this table. Making someone a GM overrides a bar.
    pub fn bars(&self, user: UserId) -> bool {
        let Record { barred, gms, .. } = &self.record;
        !barred.is_empty() && barred.contains(&user.fingerprint()) && !gms.contains(&user)
    }

    /// Whether something is being played here in which the caller has no part.
    pub fn is_an_onlooker(&self) -> bool {
        if self.is_gm() {
            return false;
        }
        if self.conflict().is_ok() {
            return self.own_actors().is_empty();
        }
        let scene = self.record.state.ongoing_scene().ok();
        if self.campaign.is_none() && scene.is_none() {
            return false;
        }

        let party = self.campaign.iter().flat_map(|campaign| &campaign.party);
        let cast = scene.iter().flat_map(|scene| &scene.cast);
        let mut players = party.map(|member| member.player).chain(cast.map(|player| player.user));
        !players.any(|user| self.answers_for_seat(Seat::Player(user)))
    }

    /// The character that the option `as` names. The GM may stand in for anyone.
    pub fn named_actor(&self, name: &Typed) -> Result<ActorId> {
        let cast = &self.conflict()?.cast;
        let id = cast.find(name)?;
        if self.is_gm() || self.answers_for_seat(cast[id].seat()) {
            Ok(id)
        } else {
            Err(Denial::NotYours(cast[id].name().clone()).into())
        }
    }

    /// The character that `as` names, or else the only one of `likely`. Between several, it asks.
    pub fn named_or_only_actor(
        &self,
        name: Option<&Typed>,
        likely: Vec<ActorId>,
    ) -> Result<ActorId> {
        let cast = &self.conflict()?.cast;
        if let Some(name) = name {
            return self.named_actor(name);
        }
        match likely.as_slice() {
            [only] => Ok(*only),
            // The rules will say why this one cannot.
            [] => self.own_actors().first().copied().ok_or(Denial::NotPlaying.into()),
            several => {
                let names = cast.names(several);
                let choices = names.into_iter().map(|name| Choice::plain(name.as_str())).collect();
                Err(Question::one_of(ActionOption::Character, News::WhichCharacter, choices).into())
            }
        }
    }
}

/// Who declares: whoever is named, or owes a declaration, or else could change theirs. Of several,
/// it is those who have the `action`.
pub fn declarer(
    table: &OpenTable,
    name: Option<&Typed>,
    action: Option<&Typed>,
) -> Result<ActorId> {
    if let Some(name) = name {
        return table.named_actor(name);
    }
    let situation = table.situation()?;
    let owing = own_actors_who_owe(table, |debt| matches!(debt.owed, Owed::Declaration(_)));
    if !owing.is_empty() {
        return table.named_or_only_actor(None, those_who_have(action, owing, &situation));
    }

    let mut could_change = table.own_actors();
    could_change.retain(|&id| legal_actions(&situation, id, true).is_ok());
    if could_change.iter().any(|&id| situation.is_up(id)) {
        could_change.retain(|&id| situation.is_up(id));
    }
    table.named_or_only_actor(None, those_who_have(action, could_change, &situation))
}

/// If none of them has it, all of them, so that the rules can say what they do have.
fn those_who_have(
    action: Option<&Typed>,
    ids: Vec<ActorId>,
    situation: &Situation,
) -> Vec<ActorId> {
    if action.is_none() || ids.len() <= 1 {
        return ids;
    }
    let has_it = |&id: &ActorId| {
        LegalAction::find(&situation.mode.legal_actions(situation, id), action).is_ok()
    };
    let having: Vec<ActorId> = ids.iter().copied().filter(has_it).collect();
    if having.is_empty() { ids } else { having }
}

/// Who defends: whoever is named, or owes a defence. A button answers only the debts `within` its
/// span.
pub fn defender(
    table: &OpenTable,
    name: Option<&Typed>,
    within: Option<TicketSpan>,
) -> Result<ActorId> {
    let is_wanted = |debt: &Debt| {
        matches!(debt.owed, Owed::Defence { .. })
            && within.is_none_or(|span| span.holds(debt.ticket))
    };
    table.named_or_only_actor(name, own_actors_who_owe(table, is_wanted))
}

fn own_actors_who_owe(table: &OpenTable, is_wanted: impl Fn(&Debt) -> bool) -> Vec<ActorId> {
    let debts = table.debts();
    let mut actors = table.own_actors();
    actors.retain(|&id| debts.iter().any(|debt| is_wanted(debt) && debt.owed.actor() == Some(id)));
    actors
}

/// Those of the characters that `as` names for whom the caller may act. To a GM, `all` is their
/// own.
pub fn named_actors(table: &OpenTable, names: &Typed) -> Result<Vec<ActorId>> {
    let cast = &table.conflict()?.cast;
    if cast.find(names).is_ok() {
        return Ok(vec![table.named_actor(names)?]);
    }

    let named = cast.find_characters(names)?;
    let stands_in = table.is_gm() && !means_everyone(names);
    let (allowed, others): (Vec<ActorId>, Vec<ActorId>) =
        named.into_iter().partition(|&id| stands_in || table.answers_for_seat(cast[id].seat()));
    if allowed.is_empty()
        && let Some(&other) = others.first()
    {
        return Err(Denial::NotYours(cast[other].name().clone()).into());
    }
    Ok(allowed)
}
