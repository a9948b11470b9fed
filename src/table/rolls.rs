//! `/roll`: what is owed, or else a roll on the side, which may be secret.

use super::denial::{Denial, Result};
use super::sitting::{OpenTable, Reply, entries};
use super::{Form, Intent, Post, prompt};
use crate::ids::{LogNumber, Ticket};
use crate::report::{self, Detail};
use crate::rules::model::{ActionInput, ActorId, Audience, Debt, Owed, Seat, Sheet};
use crate::rules::play::{Command, FreeRoll, Thrower};
use crate::text::{Typed, fold, pick, same};

/// `12`, `DC 12` or `vs. 12`
pub fn difficulty(typed: &Typed) -> Option<i64> {
    let text = fold(typed.as_str());
    let bare = ["difficulty", "dc", "tn", "vs"].iter().find_map(|word| text.strip_prefix(word));
    bare.unwrap_or(&text).trim_matches([' ', '.', ':']).parse::<i32>().ok().map(i64::from)
}

impl OpenTable<'_> {
    pub async fn roll(
        &mut self,
        mut roll: FreeRoll,
        against: Option<Typed>,
        assist: Option<Typed>,
        character: Option<Typed>,
    ) -> Result<Reply> {
        roll.against = against.as_ref().and_then(difficulty);
        let opposer = against.clone().filter(|_| roll.against.is_none());
        let (intent, other) = match (opposer, assist) {
            (None, None) => return self.roll_alone(roll, character).await,
            _ if roll.dice.is_some() || roll.secret => return Err(Denial::NotASkillRoll),
            (Some(opposer), None) => (Intent::Oppose, opposer),
            (None, Some(ally)) if against.is_none() => (Intent::Assist, ally),
            _ => return Err(Denial::NotASkillRoll),
        };
        let input = ActionInput {
            with: roll.stat,
            mods: roll.mods,
            description: roll.label,
            ..ActionInput::default()
        };
        self.act(Form { character, against: Some(other), ..Form::new(intent, input) }).await
    }

    async fn roll_alone(&mut self, roll: FreeRoll, character: Option<Typed>) -> Result<Reply> {
        if roll.dice.is_none()
            && roll.stat.is_none()
            && let Some(reply) = self.roll_what_is_owed(&roll, &character).await?
        {
            return Ok(reply);
        }
        let (by, has_a_stat) =
            (self.thrower(&roll, character.as_ref()).await?, roll.stat.is_some());
        let ran = self.run(Command::Roll(Box::new((roll, by))))?;
        let audience = if self.is_gm() { Audience::Gm } else { Audience::Player(self.caller.user) };
        let secret = entries(&self.events).find(|entry| audience.is_in_on(entry));
        let mut aside =
            secret.map(|it| Post::plain(report::fact(audience.entry(it), Detail::Full)));
        if aside.is_none()
            && has_a_stat
            && self.debts().iter().any(|d| d.is_a_players_roll() && self.sits(d.by))
        {
            aside = Some(Post::plain(
                "That was a roll on the side. `/roll` with no options makes the one you owe.",
            ));
        }
        if ran.state.help != self.record.state.help {
            self.take_step(ran).await?;
        }
        Ok(Reply::Public { aside })
    }

    pub async fn thrower(&mut self, roll: &FreeRoll, character: Option<&Typed>) -> Result<Thrower> {
        let sheet = match character {
            Some(typed) => Some(self.sheet_to_roll_as(typed).await?),
            None if roll.may_need_a_sheet() => self.usual_sheet().await?,
            None => None,
        };
        Ok(Thrower {
            user: self.caller.user,
            game: self.game(None)?,
            sheet,
            is_an_onlooker: self.is_an_onlooker(),
        })
    }

    /// The caller's debts, or those of the character that `as` names.
    fn debts_of(&self, character: Option<&Typed>) -> Result<Vec<Debt>> {
        let mut debts = self.debts();
        debts.retain(|debt| !debt.owed.is_a_ruling() && debt.owed != Owed::EndOfTurn);
        let Some(typed) = character else {
            debts.retain(|debt| self.sits(debt.by));
            return Ok(debts);
        };
        let name = match self.conflict() {
            Ok(conflict) if conflict.cast.find(typed).is_ok() => {
                Some(conflict.cast[self.named_actor(typed)?].name())
            }
            _ => debts
                .iter()
                .map(|debt| &debt.name)
                .find(|name| pick("", typed, [name], |name| name.as_str()).is_ok()),
        };
        let name = name.cloned();
        debts.retain(|debt| {
            Some(&debt.name) == name.as_ref() && (self.is_gm() || self.sits(debt.by))
        });
        Ok(debts)
    }

    /// `None` when nothing is owed or coming, and the game's plain roll is meant. For the GM it
    /// covers the NPCs' usual defences too.
    async fn roll_what_is_owed(
        &mut self,
        roll: &FreeRoll,
        character: &Option<Typed>,
    ) -> Result<Option<Reply>> {
        let debts = self.debts_of(character.as_ref())?;
        let owes = |wanted: fn(Owed) -> bool| debts.iter().any(|debt| wanted(debt.owed));
        let needs_no_choice = |debt: &&Debt| {
            debt.is_a_players_roll() || (debt.owed.is_a_roll() && debt.by == Seat::Gm)
        };
        let tickets: Vec<Ticket> =
            debts.iter().filter(needs_no_choice).map(|debt| debt.ticket).collect();
        let actors = match character {
            Some(typed) => self.named_actor(typed).into_iter().collect(),
            None => self.own_actors(),
        };
        if owes(Owed::is_a_roll) && *roll != FreeRoll::default() {
            Err(Denial::Frozen)
        } else if !tickets.is_empty() {
            self.roll_for(tickets).await.map(Some)
        } else if owes(Owed::is_an_answer) {
            let form =
                Form::new(Intent::Defend, ActionInput { guided: true, ..ActionInput::default() });
            self.act(Form { character: character.clone(), ..form }).await.map(Some)
        } else if owes(|owed| matches!(owed, Owed::Declaration(_))) {
            Err(Denial::DeclareFirst)
        } else if self
            .conflict()
            .is_ok_and(|conflict| actors.iter().any(|&id| conflict.has_a_roll_coming(id)))
        {
            Err(Denial::NotYet(prompt::waiting_on(&self.debts(), self.situation().ok().as_ref())))
        } else {
            Ok(None)
        }
    }

    /// In a conflict the sheet is the conflict's copy, which an edit elsewhere does not reach.
    pub fn as_played_here(&self, saved: Sheet) -> Sheet {
        let playing = self.conflict().ok().filter(|conflict| conflict.is_underway());
        playing.and_then(|c| Some(c.cast[c.playing(&saved)?].sheet.clone())).unwrap_or(saved)
    }

    pub async fn sheet_to_roll_as(&mut self, typed: &Typed) -> Result<Sheet> {
        let saved = self.own_character(typed).await.map(|sheet| self.as_played_here(sheet));
        let is_exact = saved.as_ref().is_ok_and(|sheet| same(sheet.name.as_str(), typed.as_str()));
        match self.conflict() {
            Ok(conflict) if !is_exact && conflict.cast.find(typed).is_ok() => {
                Ok(conflict.cast[self.named_actor(typed)?].sheet.clone())
            }
            _ => saved,
        }
    }

    /// The caller's one character in this conflict, or else their active one.
    pub async fn usual_sheet(&mut self) -> Result<Option<Sheet>> {
        if let Ok(conflict) = self.conflict() {
            let own = Seat::Player(self.caller.user);
            let mut ids: Vec<ActorId> = self.own_actors();
            if ids.len() > 1 {
                ids.retain(|&id| conflict.cast[id].seat() == own);
            }
            if let [only] = ids[..] {
                return Ok(Some(conflict.cast[only].sheet.clone()));
            }
        }
        let active = self.tx.active_character(self.caller.server, self.caller.user).await?;
        Ok(active.map(|sheet| self.as_played_here(sheet)))
    }

    pub async fn reveal(
        &mut self,
        first: LogNumber,
        last: LogNumber,
        seal: Option<Ticket>,
    ) -> Result<Reply> {
        let mut lines = Vec::new();
        for number in (first.0..=last.0).map(LogNumber) {
            let (entry, during) =
                self.tx.entry(self.caller.channel, number).await?.ok_or(Denial::Stale)?;
            if number == first && entry.is_secret() && entry.seal() != seal {
                return Err(Denial::Stale);
            }
            let audience = Some(self.audience_during(during)).filter(|it| it.is_in_on(&entry));
            lines.extend(audience.map(|it| report::fact(it.entry(&entry), Detail::Full)));
        }
        if lines.is_empty() {
            Err(Denial::Secret)
        } else {
            Ok(Reply::Private(Post::plain(lines.join("\n\n"))))
        }
    }
}
