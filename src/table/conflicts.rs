//! `/conflict`

use super::access::Touch;
use super::denial::{Denial, Result};
use super::finding::Nearness;
use super::news::News;
use super::sitting::{OpenTable, PUBLIC, Reply};
use super::{ConflictRequest, Post, settings};
use crate::ids::{Identity, UserId};
use crate::rules::game::Games;
use crate::rules::model::{Entrant, GoalInput, ModeId, Opening, Pause, Sheet};
use crate::rules::play::cast::join::copy_names;
use crate::rules::play::cast::requests::is_open_to;
use crate::rules::play::view::summary::status;
use crate::rules::play::{Command, Start};
use crate::text::{Name, Typed, closest};

impl OpenTable<'_> {
    pub async fn conflict_command(&mut self, request: ConflictRequest) -> Result<Reply> {
        match request {
            ConflictRequest::Start { kind, system, name, goal, encounter } => {
                self.start_conflict(kind, system, name, goal, encounter).await
            }
            ConflictRequest::Save { name, remove: false } => self.save_encounter(&name).await,
            ConflictRequest::Save { name, remove: true } => self.delete_encounter(&name).await,
            ConflictRequest::Join { character, team } => self.join(character, team).await,
            ConflictRequest::Add { name, team, stats, count, owner } => {
                self.add(name, team, stats, count, owner).await
            }
            ConflictRequest::Begin(opening) => self.begin_conflict(opening).await,
            ConflictRequest::Status => Ok(self.show(status(&self.latest()?))),
            ConflictRequest::Remove { character } => self.remove(&character).await,
            ConflictRequest::Escalate(opening) => self.escalate_conflict(opening).await,
            ConflictRequest::Resume => {
                if self.conflict()?.paused() == Some(Pause::ByTheGm) || self.own_actors().is_empty()
                {
                    self.require_gm()?;
                }
                self.play(Command::Resume).await?;
                self.known_debts = Some(Vec::new());
                Ok(PUBLIC)
            }
        }
    }

    async fn start_conflict(
        &mut self,
        kind: Option<ModeId>,
        system: Option<Typed>,
        name: Option<Typed>,
        goal: GoalInput,
        encounter: Option<Typed>,
    ) -> Result<Reply> {
        let chosen = system.map(|it| self.games.find(&it)).transpose()?;
        let name = name.as_ref().map(Name::new).transpose()?;
        let encounter = match &encounter {
            Some(typed) => Some(self.encounter(typed, chosen.as_ref(), kind).await?),
            None => None,
        };
        let chosen = chosen.or(encounter.as_ref().map(|it| it.game_id.clone()));
        if let Some(game) = &chosen {
            self.store_setting(
                Some(self.caller.channel),
                Games::SETTING,
                Some(game.0.as_str().to_owned()),
            )
            .await?;
        }
        let (game, saved) =
            (chosen.map_or_else(|| self.game(None), Ok)?, encounter.as_ref().map(|it| it.mode_id));
        self.open_conflict(Command::Start(Box::new(Start {
            game,
            mode: saved.or(kind),
            name,
            goal,
            encounter,
        })))
        .await?;
        Ok(if saved.is_some() { self.show(status(&self.latest()?)) } else { PUBLIC })
    }

    /// Opens a conflict, with the caller as its GM.
    pub async fn open_conflict(&mut self, open: Command) -> Result<Reply> {
        self.require_gm_role()?;
        if !self.caller.bot_lacks.is_empty() {
            return Err(Denial::BotLacks(self.caller.bot_lacks.clone()));
        }
        self.known_debts = Some(self.debts());
        if !self.is_gm() && self.conflict().is_err() {
            self.take_the_table().await?;
        }
        self.load_settings(false).await?;
        self.record.state = self.run(open)?.state;
        self.forget_steps().await?;
        self.record.orders.keep_the_gms();
        self.record.offers.clear();
        self.fetch_orders().await?;
        let left_by_others = self
            .layers
            .left_by_others(&self.record.gms, settings::all(self.games, Some(self.rules()?.spec)));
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
            return self.bring_own(&[copy]).await.map(|()| PUBLIC);
        }
        let entrant =
            Entrant { team, ..Entrant::new(sheet, Some(user), Name::fixed(Entrant::PLAYERS)) };
        if by_gm || is_open_to(conflict, &entrant) {
            return self.play(Command::Admit(vec![entrant])).await;
        }
        self.known_debts = Some(self.debts());
        self.record.state = self.run(Command::AskToJoin(Box::new(entrant)))?.state;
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
        let system = self.conflict()?.game_id.clone();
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
        let game = self.games.get(&sheet.system)?;
        stats.iter().try_for_each(|it| game.read_stats(it, &mut sheet.stats))?;
        if stats.is_some() || count > 1 {
            sheet = Sheet { id: Identity::NEW, owner: user, npc: true, ..sheet };
        }
        let names = match count {
            1 => vec![sheet.name.clone()],
            _ => copy_names(self.conflict()?, &sheet.name, count as usize),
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
        self.play(Command::Admit(entrants)).await?;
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

    pub async fn begin_conflict(&mut self, opening: Opening) -> Result<Reply> {
        let saved = self.saved_sheets().await?;
        self.play_as_gm(Command::Begin(opening, saved)).await
    }

    pub async fn escalate_conflict(&mut self, opening: Option<Opening>) -> Result<Reply> {
        let saved = self.saved_sheets().await?;
        self.require_gm()?;
        self.play(Command::Escalate(opening, saved)).await
    }

    async fn remove(&mut self, character: &Typed) -> Result<Reply> {
        let id = self.named_actor(character).map_err(|denial| match denial {
            Denial::NotYours(name) => Denial::NotYoursToRemove(name),
            other => other,
        })?;
        self.play(Command::Remove(id)).await
    }
}
