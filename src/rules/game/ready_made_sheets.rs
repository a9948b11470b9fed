//! Makes the sheet of a ready-made character, as the commands of a user who typed it would.

use super::{Game, give_entry, set_ability, set_weapon};
use crate::ids::UserId;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Result;
use crate::rules::model::spec::{ReadyMadeCharacter, ReadyMadeNpc};

pub fn ready_made_sheet(
    game: &dyn Game,
    character: &ReadyMadeCharacter,
    owner: UserId,
) -> Result<Sheet> {
    let mut sheet = Sheet::blank(owner, character.name.clone(), game.spec().id.clone());
    game.read_stats(&character.stats, &mut sheet.stats)?;
    for (name, stats) in &character.weapons {
        set_weapon(game, &mut sheet, name, Some(stats))?;
    }
    for (name, text) in &character.abilities {
        set_ability(game, &mut sheet, name, Some(text), None)?;
    }
    Ok(sheet)
}

/// One with no statistics is the game's entry of that name, if there is one.
pub fn ready_made_npc(game: &dyn Game, npc: &ReadyMadeNpc, gm: UserId) -> Result<Sheet> {
    let ReadyMadeCharacter { name, stats, .. } = &npc.character;
    let mut sheet = Sheet { npc: true, ..ready_made_sheet(game, &npc.character, gm)? };
    if stats.as_str().is_empty() && game.entry_called(name.as_str()).is_some() {
        give_entry(game, &mut sheet, &name.as_str().into())?;
    }
    Ok(sheet)
}
