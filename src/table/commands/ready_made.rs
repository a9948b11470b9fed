//! Characters and encounters that come with the bot, so that a first fight needs no typing.

use std::sync::LazyLock;

use serde::Deserialize;

use super::characters::{namesake_of, own_character, save_new_character};
use super::conflicts::join_as;
use super::party::{join_the_party_as, party_sheets};
use crate::rules::game::set_weapon;
use crate::table::prelude::*;
use crate::text::look_alike;

static ALL: LazyLock<Vec<StarterSet>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        game: Vec<StarterSet>,
    }
    toml::from_str(include_str!("ready_made.toml")).map_or(Vec::new(), |it: File| it.game)
});

/// What there is for one game.
#[derive(Deserialize)]
pub struct StarterSet {
    pub system: GameId,
    pub encounter: Name,
    /// They are obstacles, which take no turn.
    #[serde(default)]
    pub are_objects: bool,
    npcs: Vec<Character>,
    characters: Vec<Character>,
}

#[derive(Deserialize)]
struct Character {
    name: Name,
    about: Option<Typed>,
    count: Option<usize>,
    stats: Typed,
    weapon: Option<(Name, Typed)>,
}

/// What a player who has no character has pressed.
#[derive(Clone, Debug, PartialEq, serde::Serialize, Deserialize)]
pub enum Newcomer {
    ReadyMade(Typed),
    /// With no name, it opens the form for these.
    Own {
        name: Typed,
        stats: Typed,
    },
}

impl Newcomer {
    pub fn form() -> Self {
        Self::Own { name: Typed::default(), stats: Typed::default() }
    }

    pub fn form_button(conflict: Option<Ticket>) -> Button {
        Button::other("Make my own", Press::JoinAs(conflict, Self::form()))
    }
}

impl StarterSet {
    pub fn all() -> &'static [Self] {
        &ALL
    }

    pub fn of(game: &GameId) -> Option<&'static Self> {
        ALL.iter().find(|it| it.system == *game)
    }

    /// Each NPC's sheet, and how many there are of them.
    pub fn npcs(&self, table: &OpenTable) -> Result<Vec<(Sheet, usize)>> {
        let each =
            |it: &Character| Ok((it.sheet(table, &self.system, true)?, it.count.unwrap_or(1)));
        self.npcs.iter().map(each).collect()
    }
}

impl Character {
    fn sheet(&self, table: &OpenTable, system: &GameId, npc: bool) -> Result<Sheet> {
        let mut sheet = Sheet::new(table.caller.user, self.name.clone(), system.clone(), npc);
        let game = table.games.get(system)?;
        game.read_stats(&self.stats, &mut sheet.stats)?;
        self.weapon
            .iter()
            .try_for_each(|(name, stats)| set_weapon(game, &mut sheet, name, Some(stats)))?;
        Ok(sheet)
    }
}

/// The game of the conflict, or with none of the party, and those of its characters whose names are free there.
fn unclaimed(
    table: &mut OpenTable<'_>,
    conflict: Option<Ticket>,
) -> Result<(GameId, Vec<&'static Character>)> {
    let taken = match conflict {
        Some(_) => Vec::from_iter(table.present().map(|(_, it)| it.name().clone())),
        None => party_sheets(table)?.into_iter().map(|it| it.name).collect(),
    };
    let game = table.game(None)?;
    let all = StarterSet::of(&game).into_iter().flat_map(|it| &it.characters);
    let free = all
        .filter(|it| taken.iter().all(|name| !look_alike(name.as_str(), it.name.as_str())))
        .collect();
    Ok((game, free))
}

pub fn offer_characters(table: &mut OpenTable<'_>, conflict: Option<Ticket>) -> Result<Reply> {
    let (game, free) = unclaimed(table, conflict)?;
    let press = |it| Press::JoinAs(conflict, it);
    let mut post = Post::titled("Who will you play?", Vec::new());
    for Character { name, about, stats, weapon, .. } in free {
        let weapon = weapon.as_ref().map(|it| format!(" · {}", it.0)).unwrap_or_default();
        post.lines
            .push(format!("**{name}**, {}: {stats}{weapon}", about.clone().unwrap_or_default()));
        post.buttons
            .push(Button::main(name.as_str(), press(Newcomer::ReadyMade(name.as_str().into()))));
    }
    post.buttons.push(Newcomer::form_button(conflict));
    post.lines.push(format!(
        "\nYou have no active character for {game}. The one you choose is yours to keep, and `/character edit` and `/character weapon` change it. For one that you already have, use `/{} join` with `character`.", if conflict.is_some() { "conflict" } else { "campaign" }
    ));
    Ok(Reply::Private(post))
}

pub fn join_as_new(
    table: &mut OpenTable<'_>,
    conflict: Option<Ticket>,
    newcomer: Newcomer,
) -> Result<Reply> {
    let (system, free) = unclaimed(table, conflict)?;
    let is_ready_made = matches!(newcomer, Newcomer::ReadyMade(_));
    let sheet = match newcomer {
        Newcomer::ReadyMade(name) => {
            match free.into_iter().find(|it| it.name.as_str() == name.as_str()) {
                Some(it) => it.sheet(table, &system, false)?,
                None => return Err(Denial::Claimed(name).into()),
            }
        }
        Newcomer::Own { ref name, .. } if name.as_str().is_empty() => {
            let (title, value) =
                (format!("A character for {}", system.0.as_str()), Some(example_stats(table)?));
            let press = Press::JoinAs(conflict, newcomer);
            return Ok(Reply::Modal(Modal {
                press,
                title,
                label: "Statistics, each a name and a number",
                value,
            }));
        }
        Newcomer::Own { name, stats } => {
            // Unarmed, their first attack could be out of reach.
            let weapon = model(&system).and_then(|it| it.weapon.clone());
            let it = Character { name: Name::new(&name)?, stats, about: None, count: None, weapon };
            it.sheet(table, &system, false)?
        }
    };
    let sheet = match namesake_of(table, &sheet)?.filter(|_| is_ready_made) {
        Some(taken_before) => own_character(table, &taken_before)?,
        None => save_new_character(table, sheet)?,
    };
    let weapon = sheet.weapons.keys().next().filter(|_| !is_ready_made);
    let note = weapon.map(|name| {
        Post::plain(format!(
            "You start with a weapon, **{name}**. `/character weapon` changes it or adds another."
        ))
    });
    let reply = match conflict {
        Some(_) => join_as(table, sheet, None)?,
        None => join_the_party_as(table, sheet)?,
    };
    Ok(match reply {
        Reply::Public { aside } => Reply::Public { aside: Post::joined(aside, note) },
        other => other,
    })
}

fn model(game: &GameId) -> Option<&'static Character> {
    StarterSet::of(game)?.characters.first()
}

/// Statistics that make a sheet in the game that is played here.
pub fn example_stats(table: &OpenTable) -> Result<Typed> {
    let spec = table.rules()?.spec;
    let usual =
        spec.stats.iter().filter_map(|it| Some(format!("{} {}", it.name.as_str(), it.default?)));
    Ok(model(&spec.id)
        .map_or_else(|| Vec::from_iter(usual.take(12)).join(", ").into(), |it| it.stats.clone()))
}
