//! Asking to join. A request is no step of play: it ends no pause, and outlasts an undo.

use crate::ids::{Ticket, UserId};
use crate::rules::game::Context;
use crate::rules::model::{
    Conflict, Entrant, MOST_ACTORS, MOST_TEAMS, Notice, Petition, Plea, Refusal, State, Stepped,
};
use crate::text::look_alike;

/// How many characters one member may bring in unasked, and have waiting at once.
const A_FEW: usize = 3;

impl Conflict {
    /// Before it begins, anyone may join, short of using up its places or its teams.
    pub fn is_open_to(&self, entrant: &Entrant) -> bool {
        let theirs = self.cast.everyone_ever().filter(|(_, it)| it.player == entrant.player);
        let founds_a_team = entrant.team.as_ref().is_some_and(|team| !self.cast.has_had(team));
        self.is_gathering()
            && match self.known(&entrant.sheet) {
                Some(_) => !founds_a_team || self.cast.teams_ever() < MOST_TEAMS,
                None => theirs.count() < A_FEW,
            }
    }

    fn ask_to_join(&mut self, entrant: Entrant, cx: &mut Context<'_>) -> Result<(), Refusal> {
        // Refuse now what could never be granted.
        let mut trial = self.clone();
        let id = trial.seat(&entrant, Ticket::default(), cx.settings)?;
        let sheet = &entrant.sheet;
        let others = self.petitions.iter().filter_map(Petition::entrant);
        let others: Vec<_> = others.map(|it| &it.sheet).filter(|it| it.id != sheet.id).collect();
        if let Some(other) =
            others.iter().find(|it| look_alike(it.name.as_str(), sheet.name.as_str()))
        {
            return Err(Refusal::NameTaken(other.name.clone()));
        }
        if others.iter().filter(|it| it.owner == sheet.owner).count() >= A_FEW {
            return Err(Refusal::TooManyRequests(A_FEW));
        }
        if others.len() >= MOST_ACTORS {
            return Err(Refusal::TooManyActors(MOST_ACTORS));
        }
        let team = self.introduce(&trial.cast[trial.cast[id].team].name);
        let changes = self.known(sheet).map(|id| self.cast[id].sheet.changes(sheet));
        cx.say_of(sheet, Notice::AsksToJoin(sheet.name.clone(), team, changes.into()));
        self.petition(&sheet.clone(), Plea::Join(Box::new(entrant)), cx);
        Ok(())
    }
}

impl State {
    pub fn ask_to_join(&self, entrant: Entrant, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let mut conflict = self.conflict()?.clone();
        conflict.ask_to_join(entrant, cx)?;
        Ok(Self { conflict: Some(conflict), ..self.clone() })
    }

    /// An earlier state, with the requests that are waiting `now`.
    pub fn with_requests_of(mut self, now: &Self) -> Self {
        if let (Some(then), Ok(now)) = (&mut self.conflict, now.conflict())
            && then.ticket == now.ticket
        {
            let new = now
                .petitions
                .iter()
                .filter(|it| it.entrant().is_some() && !then.petitions.contains(it));
            new.cloned().collect::<Vec<_>>().into_iter().for_each(|it| then.lodge(it));
        }
        self
    }

    pub fn drop_requests_of(&mut self, user: UserId) {
        let is_theirs = |it: &Petition| it.entrant().is_some_and(|it| it.sheet.owner == user);
        self.conflict
            .iter_mut()
            .for_each(|conflict| conflict.petitions.retain(|it| !is_theirs(it)));
    }

    /// Takes a member's characters and calls off the table.
    pub fn turn_out(&self, user: UserId, cx: &mut Context<'_>) -> Result<Stepped, Refusal> {
        let mut state = self.clone();
        state.drop_calls_of(user);
        let cast = state.conflict().into_iter().flat_map(|conflict| conflict.cast.present());
        let theirs: Vec<_> =
            cast.filter(|(_, it)| it.player == Some(user)).map(|(id, _)| id).collect();
        if theirs.is_empty() {
            return Ok(state.into());
        }
        state.step(cx, |conflict, cx| {
            theirs.into_iter().for_each(|id| conflict.remove(id, cx));
            Ok(())
        })
    }
}
