//! `/conflict save`, and starting from what was saved.

use super::denial::{Denial, Result};
use super::post::Post;
use super::sitting::{OpenTable, Reply};
use crate::report::markdown;
use crate::rules::model::{Encounter, GameId, ModeId};
use crate::rules::play::cast::encounter::encounter_of;
use crate::text::{Name, Typed, pick, same};

const MOST_ENCOUNTERS: usize = 100;

impl OpenTable<'_> {
    pub async fn encounter_names(&mut self) -> Result<Vec<String>> {
        Ok(self.tx.encounter_names(self.caller.server, self.caller.user).await?)
    }

    async fn encounter_named(&mut self, typed: &Typed) -> Result<String> {
        Ok(pick("encounter of yours", typed, self.encounter_names().await?, String::as_str)?)
    }

    pub async fn save_encounter(&mut self, name: &Typed) -> Result<Reply> {
        let (server, user, name) = (self.caller.server, self.caller.user, Name::new(name)?);
        let conflict = self.record.state.latest()?;
        self.require_gm()?;
        let (encounter, kept) = encounter_of(conflict, name, user);
        let kept = markdown(kept);
        let (names, name) = (self.encounter_names().await?, &encounter.name);
        let old = names.iter().find(|old| same(old, name.as_str()));
        match old {
            Some(old) => self.tx.delete_encounter(server, user, old).await?,
            None if names.len() >= MOST_ENCOUNTERS => {
                return Err(Denial::TooManyEncounters(MOST_ENCOUNTERS));
            }
            None => {}
        }
        self.tx.add_encounter(server, user, &encounter).await?;
        let replaces = if old.is_some() { ", in place of the old one" } else { "" };
        Ok(Reply::Private(Post::plain(format!(
            "Saved **{name}**{replaces}: {kept} `/conflict start` with `encounter` opens it in any channel."
        ))))
    }

    pub async fn delete_encounter(&mut self, typed: &Typed) -> Result<Reply> {
        let name = self.encounter_named(typed).await?;
        self.tx.delete_encounter(self.caller.server, self.caller.user, &name).await?;
        Ok(Reply::Private(Post::plain(format!(
            "The encounter **{}** is deleted.",
            Typed::from(name)
        ))))
    }

    /// One of the caller's, if it can be played here and fits what else they asked for.
    pub async fn encounter(
        &mut self,
        typed: &Typed,
        system: Option<&GameId>,
        kind: Option<ModeId>,
    ) -> Result<Encounter> {
        let name = self.encounter_named(typed).await?;
        let encounter = self.tx.encounter(self.caller.server, self.caller.user, &name).await?;
        if system.is_some_and(|it| *it != encounter.game_id)
            || kind.is_some_and(|it| it != encounter.mode_id)
        {
            return Err(Denial::OtherEncounter(
                encounter.name,
                encounter.game_id,
                encounter.mode_id,
            ));
        }
        if encounter.has_a_map() && !self.caller.bot_can_attach {
            Err(Denial::CannotAttach)
        } else {
            Ok(encounter)
        }
    }
}
