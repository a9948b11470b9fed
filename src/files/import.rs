//! What an import would do to one character, and its line in the preview.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::report::markdown;
use crate::rules::game::{Game, Games, sheet_changes};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Phrase;
use crate::text::plural;

/// One character of a file. It is stored until the user confirms the preview.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Import {
    /// The saved sheet of that name, if there is one.
    pub old: Option<Sheet>,
    pub new: Sheet,
}

impl Import {
    /// A line of Markdown, or `None` if the import changes nothing.
    pub fn preview(&self, games: &Games) -> Option<String> {
        let game = games.get(&self.new.system).ok()?;
        match &self.old {
            Some(old) => preview_of_a_change(game, old, &self.new),
            None => Some(preview_of_a_creation(game, &self.new)),
        }
    }
}

fn preview_of_a_change(game: &dyn Game, old: &Sheet, new: &Sheet) -> Option<String> {
    let mut changes = differences(game, old, new).join(", ");
    if changes.is_empty() {
        if old.abilities == new.abilities {
            return None;
        }
        changes = "an ability in other words".to_owned();
    }
    Some(format!("Change **{}**: {changes}", new.name))
}

fn preview_of_a_creation(game: &dyn Game, new: &Sheet) -> String {
    let blank =
        Sheet { npc: new.npc, ..Sheet::blank(new.owner, new.name.clone(), new.system.clone()) };
    let mut contents = differences(game, &blank, new).join(", ");
    if contents.is_empty() {
        contents = "a blank sheet".to_owned();
    }
    let npc = if new.npc { ", NPC" } else { "" };
    format!("Create **{}** ({}{npc}): {contents}", new.name, new.system)
}

/// Each difference, in a few words.
fn differences(game: &dyn Game, old: &Sheet, new: &Sheet) -> Vec<String> {
    let mut differences = Vec::new();

    // Only the owner reads this, so an NPC's numbers are not withheld.
    let revealed = |sheet: &Sheet| Sheet { npc: false, ..sheet.clone() };
    let edits = markdown(Phrase::Commas(sheet_changes(game, &revealed(old), &revealed(new))));
    if !edits.is_empty() {
        differences.push(edits);
    }

    if old.npc != new.npc {
        differences.push(if new.npc { "now an NPC" } else { "no longer an NPC" }.to_owned());
    }

    let tracks: BTreeSet<_> = new.harm.keys().chain(old.harm.keys()).collect();
    for track in tracks {
        let harm = new.harm.get(track);
        if harm != old.harm.get(track) {
            differences.push(format!("unhealed {track} {}", harm.unwrap_or(&0)));
        }
    }

    if old.effects != new.effects {
        differences.push(plural(new.effects.len() as u32, "lasting effect"));
    }
    differences
}
