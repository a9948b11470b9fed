//! `/character`

use super::access::Touch;
use super::denial::{Denial, Result};
use super::finding::Known;
use super::sitting::{OpenTable, Reply};
use super::{CharacterRequest, Item, Post};
use crate::files::MOST_CHARACTERS;
use crate::ids::{Identity, UserId};
use crate::report::panel;
use crate::rules::game::{Games, set_ability, set_weapon, sheet_card};
use crate::rules::model::{Avatar, Edit, Sheet};
use crate::rules::play::Command;
use crate::store::{Listed, StoreError};
use crate::text::{Name, Typed, pick, same};

impl OpenTable<'_> {
    pub async fn character_command(&mut self, request: CharacterRequest) -> Result<Reply> {
        match request {
            CharacterRequest::Create { name, stats, system, npc, avatar } => {
                let system = self.game(system.as_ref())?;
                let mut sheet = Sheet::new(self.caller.user, Name::new(&name)?, system, npc);
                revise(self.games, &mut sheet, stats, avatar)?;
                self.create(sheet).await
            }
            CharacterRequest::Edit { name, stats, rename, avatar } => {
                let old = self.editable(&name).await?;
                let name = rename.as_ref().map_or(Ok(old.name.clone()), Name::new)?;
                let mut new = Sheet { name, ..old.clone() };
                revise(self.games, &mut new, stats, avatar)?;
                self.edit(old, new).await
            }
            CharacterRequest::Equip { character, name, item, remove } => {
                let old = self.equippable(character).await?;
                let (mut new, game) = (old.clone(), self.games.get(&old.system)?);
                match item {
                    Item::Weapon { .. } if remove => new.remove_weapon(&name)?,
                    Item::Ability { .. } if remove => new.remove_ability(&name)?,
                    Item::Weapon { stats } => {
                        set_weapon(game, &mut new, &Name::new(&name)?, stats.as_ref())?
                    }
                    Item::Ability { text, speed } => {
                        set_ability(game, &mut new, &Name::new(&name)?, text.as_ref(), speed)?
                    }
                }
                self.edit(old, new).await
            }
            CharacterRequest::Show { name, owner } => self.show_sheet(name, owner).await,
            CharacterRequest::List => self.list().await,
            CharacterRequest::Import { rows, system } => self.plan_import(rows, system).await,
            CharacterRequest::Propose(imports, preview) => {
                self.propose_import(&imports, *preview).await
            }
            CharacterRequest::Export { format } => self.export(format).await,
            CharacterRequest::Use { name } => {
                let Listed { id, name, .. } = self.own_listing(&name).await?;
                self.tx.choose_character(id).await?;
                Ok(Reply::Private(Post::plain(format!("**{name}** is now your active character."))))
            }
            CharacterRequest::Delete { name } => self.delete(&name).await,
        }
    }

    pub async fn own_characters(&mut self) -> Result<Vec<Listed>, StoreError> {
        self.tx.characters_of(self.caller.server, self.caller.user).await
    }

    async fn own_listing(&mut self, typed: &Typed) -> Result<Listed> {
        Ok(pick("character of yours", typed, self.own_characters().await?, |l| l.name.as_str())?)
    }

    pub async fn own_character(&mut self, typed: &Typed) -> Result<Sheet> {
        let listed = self.own_listing(typed).await?;
        self.tx.character(listed.id).await?.ok_or(Denial::NoCharacter)
    }

    /// One of the caller's own or, for the GM, an NPC that was made on the spot.
    async fn editable(&mut self, typed: &Typed) -> Result<Sheet> {
        let cast = self.conflict().into_iter().flat_map(|conflict| conflict.cast.present());
        let made_here =
            cast.filter(|(_, actor)| actor.sheet.id.saved().is_none() && self.sits(actor.seat()));
        let mut all: Vec<(Known, Typed)> =
            made_here.map(|(id, actor)| (Known::Here(id), actor.name().as_str().into())).collect();
        let mut own = self.own_characters().await?;
        own.retain(|listed| !all.iter().any(|(_, name)| same(name.as_str(), listed.name.as_str())));
        all.extend(own.into_iter().map(|listed| (Known::Saved(listed.id), listed.name)));
        self.sheet_of(pick("character", typed, all, |(_, name)| name.as_str())?.0).await
    }

    /// The character that `as` names, or else the caller's usual one.
    pub async fn equippable(&mut self, character: Option<Typed>) -> Result<Sheet> {
        if let Some(typed) = character {
            return self.editable(&typed).await;
        }
        let usual = self.usual_sheet().await?.ok_or(Denial::NoCharacter)?;
        match usual.id.saved() {
            Some(id) => self
                .tx
                .character(id)
                .await?
                .filter(|saved| saved.owner == self.caller.user)
                .ok_or(Denial::NoCharacter),
            None => Ok(usual),
        }
    }

    /// Another of the owner's characters that already has this sheet's name.
    async fn namesake(&mut self, sheet: &Sheet) -> Result<Option<Typed>, StoreError> {
        let own = self.tx.characters_of(self.caller.server, sheet.owner).await?.into_iter();
        let mut others =
            own.filter(|other| Identity::Saved(other.id) != sheet.id).map(|other| other.name);
        Ok(others.find(|name| same(name.as_str(), sheet.name.as_str())))
    }

    async fn create(&mut self, sheet: Sheet) -> Result<Reply> {
        if let Some(name) = self.namesake(&sheet).await? {
            return Err(Denial::Duplicate(name));
        }
        if self.own_characters().await?.len() >= MOST_CHARACTERS {
            return Err(Denial::TooManyCharacters(MOST_CHARACTERS));
        }
        let id = self.tx.add_character(self.caller.server, &sheet).await?;
        if sheet.npc {
            return Ok(self.card(&sheet, "Saved. `/conflict add` brings them into a conflict."));
        }
        self.tx.choose_character(id).await?;
        Ok(self.card(&sheet, "Saved, and now your active character."))
    }

    async fn edit(&mut self, old: Sheet, new: Sheet) -> Result<Reply> {
        if new.id.saved().is_some()
            && let Some(name) = self.namesake(&new).await?
        {
            return Err(Denial::Duplicate(name));
        }
        let conflict = self.conflict().ok().filter(|_| self.may(Touch::Change, &old));
        let here = conflict.and_then(|c| c.playing(&old).map(|id| (id, &c.cast[id].sheet)));
        match here {
            Some((id, played))
                if *played != (Sheet { harm: played.harm.clone(), ..new.clone() }) =>
            {
                // The table is not told what changed on an NPC's sheet, so its GM is.
                let (by_gm, card) = (self.is_gm(), self.card_post(&new, ""));
                let aside = Some(card).filter(|_| new.npc);
                self.play(Command::Edit(id, Box::new(new), by_gm)).await?;
                Ok(Reply::Public { aside })
            }
            _ if old == new => Err(Denial::NoEdit),
            _ => {
                self.save_edits(&[Edit { from: old, to: new.clone() }]).await?;
                let note = match self
                    .conflict()
                    .is_ok_and(|it| it.is_underway() && it.playing(&new).is_some())
                {
                    true => {
                        "Saved. The conflict here keeps the old sheet. Once you have joined it, send this again to ask the GM."
                    }
                    false => {
                        "Saved. Any conflict that they are already in elsewhere keeps the old sheet."
                    }
                };
                Ok(self.card(&new, note))
            }
        }
    }

    /// Edits those of the sheets that are still kept, and returns the edits that would undo that.
    pub async fn save_edits(&mut self, edits: &[Edit]) -> Result<Vec<Edit>, StoreError> {
        let mut reverse = Vec::new();
        for (id, edit) in edits.iter().filter_map(|edit| Some((edit.to.id.saved()?, edit))) {
            let Some(old) = self.tx.character(id).await? else { continue };
            let mut new = old.clone();
            edit.apply(&mut new);
            // The owner may have given the name to another character in the meantime.
            if new.name != old.name && self.namesake(&new).await?.is_some() {
                new.name = old.name.clone();
            }
            self.tx.save_character(id, &new).await?;
            reverse.insert(0, Edit { from: new, to: old });
        }
        Ok(reverse)
    }

    async fn delete(&mut self, typed: &Typed) -> Result<Reply> {
        let sheet = self.own_character(typed).await?;
        if self.conflict().is_ok_and(|conflict| conflict.playing(&sheet).is_some()) {
            return Err(Denial::InConflict(sheet.name));
        }
        if let Some(id) = sheet.id.saved() {
            self.tx.delete_character(id).await?;
        }
        Ok(self.card(&sheet, "Deleted. This was the sheet."))
    }

    async fn show_sheet(&mut self, name: Option<Typed>, owner: Option<UserId>) -> Result<Reply> {
        let sheet = match (name, owner) {
            (None, None) => self.usual_sheet().await?.ok_or(Denial::NoCharacter)?,
            (None, Some(owner)) => {
                let active = self.tx.active_character(self.caller.server, owner).await?;
                let active = active.filter(|sheet| !sheet.npc || owner == self.caller.user);
                self.as_played_here(active.ok_or(Denial::NoneOfTheirs(owner))?)
            }
            (Some(typed), Some(owner)) => {
                let saved = self.owned(owner, &typed).await?;
                self.as_played_here(saved)
            }
            (Some(typed), None) => {
                let known = self.anyone(&typed).await?.one(&typed)?.known;
                self.sheet_of(known).await?
            }
        };
        Ok(self.card(&sheet, ""))
    }

    fn card(&self, sheet: &Sheet, note: &str) -> Reply {
        Reply::Private(self.card_post(sheet, note))
    }

    fn card_post(&self, sheet: &Sheet, note: &str) -> Post {
        let role = if sheet.npc { "NPC of" } else { "character of" };
        Post {
            title: Some(sheet.name.to_string()),
            panels: self
                .games
                .get(&sheet.system)
                .into_iter()
                .flat_map(|game| sheet_card(game, sheet, self.audience_for(sheet)))
                .map(panel)
                .collect(),
            avatar: sheet.avatar.clone(),
            ..Post::plain(format!("{} {role} {}. {note}", sheet.system, sheet.owner))
        }
    }

    async fn list(&mut self) -> Result<Reply> {
        let active = self.tx.active_character(self.caller.server, self.caller.user).await?;
        let line = |listed: Listed| {
            let is_active =
                active.as_ref().is_some_and(|sheet| sheet.id == Identity::Saved(listed.id));
            let marks = [(listed.npc, " · NPC"), (is_active, " · **active**")];
            let marks: String =
                marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)).collect();
            format!("{}{marks}", listed.name)
        };
        let mut lines: Vec<String> = self.own_characters().await?.into_iter().map(line).collect();
        if lines.is_empty() {
            lines.push("None yet. `/character create` makes one.".to_owned());
        }
        Ok(Reply::Private(Post {
            title: Some("Your characters".to_owned()),
            lines,
            ..Post::default()
        }))
    }
}

fn revise(
    games: &Games,
    sheet: &mut Sheet,
    stats: Option<Typed>,
    avatar: Option<Typed>,
) -> Result<()> {
    let game = games.get(&sheet.system)?;
    stats.iter().try_for_each(|it| game.read_stats(it, &mut sheet.stats))?;
    if let Some(avatar) = avatar {
        sheet.avatar = Avatar::parse(&avatar)?;
    }
    Ok(())
}
