//! `/conflict`

use super::access::Touch;
use super::denial::{Denial, Result};
use super::finding::Nearness;
use super::news::News;
use super::sitting::{OpenTable, PUBLIC, Reply};
use super::{ConflictRequest, Post};
use crate::ids::{Identity, UserId};
use crate::rules::game::Context;
use crate::rules::model::{
    Entrant, GameId, GoalInput, ModeId, Opening, Pause, Refusal, SYSTEM, Sheet, State,
};
use crate::text::{Name, Typed, closest};

impl OpenTable<'_> {
    pub async fn conflict_command(&mut self, request: ConflictRequest) -> Result<Reply> {
        match request {
            ConflictRequest::Start { kind, system, name, goal, encounter } => {
                self.start(kind, system, name, goal, encounter).await
            }
            ConflictRequest::Save { name, remove: false } => self.save_encounter(&name).await,
            ConflictRequest::Save { name, remove: true } => self.delete_encounter(&name).await,
            ConflictRequest::Join { character, team } => self.join(character, team).await,
            ConflictRequest::Add { name, team, stats, count, owner } => {
                self.add(name, team, stats, count, owner).await
            }
            ConflictRequest::Begin(opening) => self.begin(opening).await,
            ConflictRequest::Status => Ok(self.show(self.record.state.status(&self.settings)?)),
            ConflictRequest::Remove { character } => self.remove(&character).await,
            ConflictRequest::Goal(input) => {
                self.play_as_gm(|conflict, cx| conflict.set_goal(&input, cx)).await
            }
            ConflictRequest::Ally { team, with, end } => {
                self.play_as_gm(|conflict, cx| conflict.ally(&team, &with, end, cx)).await
            }
            ConflictRequest::Escalate { fails: true, .. } => {
                self.play_as_gm(|conflict, cx| conflict.break_down(cx)).await
            }
            ConflictRequest::Escalate { opening, .. } => self.escalate(opening).await,
            ConflictRequest::Pause => self.play_as_gm(|conflict, cx| conflict.pause(cx)).await,
            ConflictRequest::Resume => {
                if self.conflict()?.paused() == Some(Pause::ByTheGm) || self.own_actors().is_empty()
                {
                    self.require_gm()?;
                }
                self.play(|conflict, cx| conflict.resume(cx)).await?;
                self.known_debts = Some(Vec::new());
                Ok(PUBLIC)
            }
            ConflictRequest::End { winner } => {
                self.play_as_gm(|conflict, cx| conflict.end(winner.as_ref(), cx)).await
            }
        }
    }

    /// The conflict's game, or else the channel's.
    pub fn system(&self) -> GameId {
        self.conflict().map_or(self.settings.get(&SYSTEM), |conflict| conflict.rules.system)
    }

    async fn start(
        &mut self,
        kind: Option<ModeId>,
        system: Option<Typed>,
        name: Option<Typed>,
        goal: GoalInput,
        encounter: Option<Typed>,
    ) -> Result<Reply> {
        let (chosen, name) =
            (system.map(GameId::try_from).transpose()?, name.as_ref().map(Name::new).transpose()?);
        let encounter = match &encounter {
            Some(typed) => Some(self.encounter(typed, chosen, kind).await?),
            None => None,
        };
        let chosen = chosen.or(encounter.as_ref().map(|it| it.game().0));
        let system = chosen.unwrap_or(self.system());
        if chosen.is_some() {
            let (here, game) = (Some(self.caller.channel), Some(system.name().to_owned()));
            self.store_setting(here, SYSTEM.name, game).await?;
        }
        let Some(encounter) = encounter else {
            return self
                .open_conflict(|state, cx| state.start(system, kind, name, &goal, cx))
                .await;
        };
        self.open_conflict(|state, cx| state.start_from(&encounter, name, &goal, cx)).await?;
        Ok(self.show(self.record.state.status(&self.settings)?))
    }

    /// Opens a conflict, with the caller as its GM.
    pub async fn open_conflict(
        &mut self,
        open: impl FnOnce(&State, &mut Context<'_>) -> Result<State, Refusal>,
    ) -> Result<Reply> {
        self.require_gm_role()?;
        if !self.caller.bot_lacks.is_empty() {
            return Err(Denial::BotLacks(self.caller.bot_lacks.clone()));
        }
        self.known_debts = Some(self.debts());
        if !self.is_gm() && self.conflict().is_err() {
            self.hand_over().await?;
        }
        self.load_settings(false).await?;
        (self.record.state, _) = self.with_rules(open)?;
        self.forget_steps().await?;
        self.record.orders.keep_the_gms();
        self.record.offers.clear();
        self.fetch_orders().await?;
        let left_by_others = self.layers.left_by_others(&self.record.gms, self.system());
        Ok(self.say(News::Gms(self.record.gms.clone(), left_by_others)))
    }

    pub async fn join(&mut self, character: Option<Typed>, team: Option<Typed>) -> Result<Reply> {
        self.conflict()?;
        let (server, user) = (self.caller.server, self.caller.user);
        let sheet = match &character {
            Some(typed) => self.own_character(typed).await?,
            None => self.tx.active_character(server, user).await?.ok_or(Denial::NoCharacter)?,
        };
        let (team, by_gm) = (team.as_ref().map(Name::new).transpose()?, self.is_gm());
        let conflict = self.conflict()?;
        if let Some(copy) = conflict.playing(&sheet).filter(|&id| conflict.cast[id].is_a_copy()) {
            return self.bring(&[copy]).await.map(|()| PUBLIC);
        }
        let entrant =
            Entrant { team, ..Entrant::new(sheet, Some(user), Name::fixed(Entrant::PLAYERS)) };
        if by_gm || conflict.is_open_to(&entrant) {
            return self.play(|conflict, cx| conflict.admit(&[entrant], cx)).await;
        }
        self.known_debts = Some(self.debts());
        (self.record.state, _) = self.with_rules(|state, cx| state.ask_to_join(entrant, cx))?;
        Ok(PUBLIC)
    }

    async fn add(
        &mut self,
        name: Typed,
        team: Option<Typed>,
        stats: Option<Typed>,
        count: Option<u32>,
        owner: Option<UserId>,
    ) -> Result<Reply> {
        let system = self.conflict()?.rules.system;
        self.require_gm()?;
        let (user, count) = (self.caller.user, count.unwrap_or(1));
        let saved = match owner {
            Some(owner) => Some(self.owned(owner, &name).await?),
            None => self.saved_as(&name, stats.is_some()).await?,
        };
        let aside = match saved.is_none() && stats.is_none() {
            true => self.second_thought(&name).await?,
            false => None,
        };
        let mut sheet = match saved {
            Some(sheet) => sheet,
            None => Sheet::new(user, Name::new(&name)?, system, true),
        };
        sheet.set_stats(stats.as_ref())?;
        if stats.is_some() || count > 1 {
            sheet = Sheet { id: Identity::NEW, owner: user, npc: true, ..sheet };
        }
        let names = match count {
            1 => vec![sheet.name.clone()],
            _ => self.conflict()?.copy_names(&sheet.name, count as usize),
        };
        let (player, team) = (
            (sheet.owner != user).then_some(sheet.owner),
            team.as_ref().map(Name::new).transpose()?,
        );
        let entrant = |name| {
            let (sheet, usual_team) =
                (Sheet { name, ..sheet.clone() }, Name::fixed(Entrant::OPPONENTS));
            Entrant { sheet, player, team: team.clone(), usual_team, is_a_copy: player.is_some() }
        };
        let entrants: Vec<Entrant> = names.into_iter().map(entrant).collect();
        self.play(|conflict, cx| conflict.admit(&entrants, cx)).await?;
        Ok(Reply::Public { aside })
    }

    /// Only a whole name means a saved character, since any other makes an NPC.
    async fn saved_as(&mut self, name: &Typed, only_own: bool) -> Result<Option<Sheet>> {
        let mut near = self.candidates(name, Nearness::Own..=Nearness::Regular).await?;
        near.0.retain(|it| it.goes_by(name) && (!only_own || it.nearness == Nearness::Own));
        match near.0.is_empty() {
            true => Ok(None),
            false => self.sheet_of(near.one(name)?.known).await.map(Some),
        }
    }

    /// What a GM who has just made an NPC may have meant instead.
    async fn second_thought(&mut self, name: &Typed) -> Result<Option<Post>> {
        let known = self.candidates(name, Nearness::Own..=Nearness::Stranger).await?.0;
        let near = known.iter().filter(|it| it.nearness < Nearness::Stranger);
        let meant = match closest(name.as_str(), near.map(|it| it.label.as_str())) {
            _ if known.iter().any(|it| it.goes_by(name)) => {
                "a player's character, `/gm undo` and give `owner` too".to_owned()
            }
            Some(slip) => {
                format!("the saved {}, `/gm undo` and give that whole name", Typed::from(slip))
            }
            None => return Ok(None),
        };
        Ok(Some(Post::plain(format!("{name} is a new NPC. If you meant {meant}."))))
    }

    /// The saved sheets of everyone in the latest conflict, as they now stand.
    async fn saved_sheets(&mut self) -> Result<Vec<Sheet>> {
        let cast = self.record.state.latest()?.cast.present();
        let ids: Vec<_> =
            cast.filter_map(|(_, it)| Some((it.sheet.id.saved()?, it.is_a_copy()))).collect();
        let mut saved = Vec::new();
        for (id, is_a_copy) in ids {
            let sheet = self.tx.character(id).await?;
            saved.extend(sheet.filter(|sheet| !is_a_copy || self.may(Touch::Read, sheet)));
        }
        Ok(saved)
    }

    pub async fn begin(&mut self, opening: Opening) -> Result<Reply> {
        let saved = self.saved_sheets().await?;
        self.play_as_gm(|conflict, cx| conflict.begin(&opening, &saved, cx)).await
    }

    pub async fn escalate(&mut self, opening: Option<Opening>) -> Result<Reply> {
        let saved = self.saved_sheets().await?;
        self.require_gm()?;
        self.advance(|state, cx| state.escalate(opening.as_ref(), &saved, cx)).await
    }

    async fn remove(&mut self, character: &Typed) -> Result<Reply> {
        let id = self.named_actor(character).map_err(|denial| match denial {
            Denial::NotYours(name) => Denial::NotYoursToRemove(name),
            other => other,
        })?;
        self.play(|conflict, cx| {
            conflict.remove(id, cx);
            Ok(())
        })
        .await
    }
}
