//! Format 1 knew characters by name. This finds who was meant.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::store::upgrade::json::elements;
use crate::text::fold;

/// Those whom one table's rows may name.
#[derive(Clone, Default)]
pub struct People {
    /// The user id of the table's first GM.
    pub gm: Value,
    /// The name of the conflict's game.
    pub game: Value,
    /// The conflict's cast, in their seats.
    pub cast: Vec<OldActor>,
    /// The server's saved characters.
    saved: Arc<Vec<NamedCharacter>>,
}

/// A character in a conflict of format 1.
#[derive(Clone)]
pub struct OldActor {
    /// The id that they have in format 2.
    pub id: Value,
    pub sheet: Value,
    /// The user whose words their actions carry: their player, or else the GM.
    pub author: Value,
    is_present: bool,
}

/// For a seat that nobody has.
static NOBODY: OldActor =
    OldActor { id: Value::Null, sheet: Value::Null, author: Value::Null, is_present: false };

/// What it takes to find a character by name.
struct NamedCharacter {
    folded_name: String,
    id: Value,
    owner: Value,
}

/// The id of a sheet that has been neither saved nor seated.
pub fn new_id() -> Value {
    json!({ "Local": 0 })
}

fn folded(name: &Value) -> String {
    fold(name.as_str().unwrap_or_default())
}

impl OldActor {
    pub fn was_made_on_the_spot(&self) -> bool {
        self.id.is_object()
    }

    fn is_called(&self, name: &Value) -> bool {
        folded(&self.sheet["name"]) == folded(name)
    }
}

impl People {
    pub fn of(record: &Value, saved_characters: &Value) -> Self {
        let saved = elements(saved_characters).iter().map(|character| NamedCharacter {
            folded_name: folded(&character["name"]),
            id: character["id"].clone(),
            owner: character["owner"].clone(),
        });
        let gm = record["gms"][0].clone();
        let people = Self { gm, saved: Arc::new(saved.collect()), ..Self::default() };
        people.during(&record["state"]["conflict"])
    }

    /// The same people, with the cast of this conflict.
    ///
    /// A character who was made on the spot gets a ticket far below any that the clock now gives,
    /// and the same one in each stored state of their conflict.
    pub fn during(&self, conflict: &Value) -> Self {
        let base_ticket = conflict["ticket"].as_u64().unwrap_or_default().saturating_mul(1000);
        let mut cast = Vec::new();
        for (actor, seat_number) in elements(&conflict["roster"]["actors"]).iter().zip(1..) {
            let sheet = actor["sheet"].clone();
            let id = match &sheet["id"] {
                Value::Null => json!({ "Local": base_ticket.saturating_add(seat_number) }),
                saved_id => saved_id.clone(),
            };
            let author = match &actor["player"] {
                Value::Null => self.gm.clone(),
                player => player.clone(),
            };
            cast.push(OldActor { id, sheet, author, is_present: actor["present"] == true });
        }
        Self { cast, game: conflict["rules"][0].clone(), ..self.clone() }
    }

    /// Whoever has that seat. If nobody does, all their fields are null.
    pub fn seated(&self, seat: &Value) -> &OldActor {
        seat.as_u64().and_then(|seat| self.cast.get(seat as usize)).unwrap_or(&NOBODY)
    }

    /// The id of the character with that name, whoever owns them.
    pub fn find(&self, name: &Value) -> Option<Value> {
        self.find_owned(name, &Value::Null)
    }

    /// Whoever is here comes first, then whoever was, and then the server's saved characters. A
    /// null `owner` stands for anyone.
    pub fn find_owned(&self, name: &Value, owner: &Value) -> Option<Value> {
        let is_the_owner = |user: &Value| owner.is_null() || user == owner;
        let could_be_meant =
            |actor: &&OldActor| actor.is_called(name) && is_the_owner(&actor.sheet["owner"]);
        let seated: Vec<&OldActor> = self.cast.iter().filter(could_be_meant).collect();
        if let Some(actor) = seated.iter().find(|actor| actor.is_present).or(seated.first()) {
            return Some(actor.id.clone());
        }

        let folded_name = folded(name);
        let saved = self
            .saved
            .iter()
            .find(|saved| saved.folded_name == folded_name && is_the_owner(&saved.owner))?;
        Some(saved.id.clone())
    }

    /// For a place that needs an id even if the name is nobody's.
    pub fn id_of(&self, name: &Value) -> Value {
        self.find(name).unwrap_or_else(new_id)
    }

    /// The id of one who was made on the spot, and never that of a saved namesake.
    pub fn id_of_unsaved(&self, name: &Value) -> Value {
        let actor =
            self.cast.iter().find(|actor| actor.was_made_on_the_spot() && actor.is_called(name));
        actor.map_or_else(new_id, |actor| actor.id.clone())
    }

    /// The ids of those of the cast whom a list names, in its order. A name may itself hold a
    /// comma, so the list is searched and not split.
    pub fn ids_in_list(&self, list: &Value) -> Vec<Value> {
        let list = format!(", {}, ", list.as_str().unwrap_or_default());
        let mut names_by_position = BTreeMap::new();
        for actor in &self.cast {
            let name = &actor.sheet["name"];
            if let Some(text) = name.as_str()
                && let Some(position) = list.find(&format!(", {text}, "))
            {
                names_by_position.insert(position, name);
            }
        }
        names_by_position.into_values().map(|name| self.id_of(name)).collect()
    }
}
