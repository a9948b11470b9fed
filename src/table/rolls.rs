//! `/roll`: what is owed, or else a roll on the side, which may be secret.

use super::denial::{Outcome, Stop};
use super::sitting::{Reply, Sitting};
use super::{Form, Intent, Post, prompt};
use crate::ids::LogNumber;
use crate::rules::{ActorId, Audience, FreeRoll, Owed, Roller, Seat, Sheet, Wish};
use crate::text::{Typed, same};

impl Sitting<'_> {
    pub async fn roll(&mut self, roll: FreeRoll, character: Option<Typed>) -> Outcome<Reply> {
        if roll.dice.is_none()
            && roll.stat.is_none()
            && let Some(reply) = self.roll_what_is_owed(&roll, &character).await?
        {
            return Ok(reply);
        }
        let sheet = match &character {
            Some(typed) => Some(self.sheet_to_roll_as(typed).await?),
            None if roll.may_need_a_sheet() => self.usual_sheet().await?,
            None => None,
        };
        let (user, gms, system) = (self.caller.user, self.record.gms.clone(), self.system());
        let ((), traces) = self.with_rules(|state, cx| {
            let roster = state.conflict().ok().map(|conflict| &conflict.roster);
            let mut actors = roster.into_iter().flat_map(|roster| roster.present().map(|(_, a)| a));
            let actor = actors.find(|actor| Some(&actor.sheet) == sheet.as_ref());
            roll.make(&Roller { user, system, sheet: sheet.as_ref(), actor, gms: &gms }, cx)
        })?;
        let secret = traces.entries.iter().find(|entry| entry.is_secret());
        let mut aside = secret.map(|entry| Post::plain(Audience::Player(user).read(entry)));
        if aside.is_none() && roll.stat.is_some() && !self.rolls_owed(None).is_empty() {
            aside = Some(Post::plain(
                "That was a roll on the side. `/roll` with no options makes the one you owe.",
            ));
        }
        Ok(Reply::Public { aside })
    }

    /// `None` when nothing is owed or coming, and the game's plain roll is meant.
    async fn roll_what_is_owed(
        &mut self,
        roll: &FreeRoll,
        character: &Option<Typed>,
    ) -> Outcome<Option<Reply>> {
        let Ok(conflict) = self.conflict() else { return Ok(None) };
        let only = match character {
            Some(typed) if conflict.roster.find(typed).is_err() => return Ok(None),
            Some(typed) => Some(self.named_actor(typed)?),
            None => None,
        };
        let actors = only.map_or_else(|| self.own_actors(), |id| vec![id]);
        let debts = self.debts();
        let owes = |wanted: fn(Owed) -> bool| {
            debts
                .iter()
                .any(|d| wanted(d.owed) && d.owed.actor().is_some_and(|id| actors.contains(&id)))
        };
        let tickets = self.rolls_owed(only);
        if owes(Owed::is_a_roll) && *roll != FreeRoll::default() {
            Err(Stop::Frozen)
        } else if !tickets.is_empty() {
            self.roll_owed(tickets).await.map(Some)
        } else if owes(Owed::is_a_roll) {
            let form = Form::new(Intent::Defend, Wish { guided: true, ..Wish::default() });
            self.act(Form { character: character.clone(), ..form }).await.map(Some)
        } else if owes(|owed| matches!(owed, Owed::Declaration(_))) {
            Err(Stop::DeclareFirst)
        } else if actors.iter().any(|&id| conflict.has_a_roll_coming(id)) {
            Err(Stop::NotYet(prompt::waiting_on(conflict)))
        } else {
            Ok(None)
        }
    }

    /// In a conflict the sheet is the conflict's copy, which an edit elsewhere does not reach.
    fn as_played_here(&self, saved: Sheet) -> Sheet {
        let playing = self.conflict().ok().filter(|conflict| conflict.is_underway());
        playing.and_then(|c| Some(c.roster[c.playing(&saved)?].sheet.clone())).unwrap_or(saved)
    }

    async fn sheet_to_roll_as(&mut self, typed: &Typed) -> Outcome<Sheet> {
        let saved = self.own_character(typed).await.map(|sheet| self.as_played_here(sheet));
        let is_exact = saved.as_ref().is_ok_and(|sheet| same(sheet.name.as_str(), typed.as_str()));
        match self.conflict() {
            Ok(conflict) if !is_exact && conflict.roster.find(typed).is_ok() => {
                Ok(conflict.roster[self.named_actor(typed)?].sheet.clone())
            }
            _ => saved,
        }
    }

    /// The caller's one character in this conflict, or else their active one.
    pub async fn usual_sheet(&mut self) -> Outcome<Option<Sheet>> {
        if let Ok(conflict) = self.conflict() {
            let own = Seat::Player(self.caller.user);
            let mut ids: Vec<ActorId> = self.own_actors();
            if ids.len() > 1 {
                ids.retain(|&id| conflict.roster[id].seat() == own);
            }
            if let [only] = ids[..] {
                return Ok(Some(conflict.roster[only].sheet.clone()));
            }
        }
        let active = self.tx.active_character(self.caller.server, self.caller.user).await?;
        Ok(active.map(|sheet| self.as_played_here(sheet)))
    }

    /// Claiming a quiet channel shows none of its old secrets: a GM's sight covers one conflict.
    pub async fn reveal(&mut self, number: LogNumber) -> Outcome<Reply> {
        let (entry, during) =
            self.tx.entry(self.caller.channel, number).await?.ok_or(Stop::Stale)?;
        let runs_it = self.is_gm() && self.conflict().is_ok_and(|now| Some(now.ticket) == during);
        let audience = if runs_it { Audience::Gm } else { Audience::Player(self.caller.user) };
        if !audience.reads_all_of(&entry) {
            return Err(Stop::Secret);
        }
        Ok(Reply::Private(Post::plain(audience.read(&entry))))
    }
}
