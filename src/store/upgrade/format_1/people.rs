//! Format 1 knew characters by name. This finds who was meant.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::store::upgrade::json::list;
use crate::text::fold;

/// Those whom one table's rows may name.
#[derive(Clone, Default)]
pub struct People {
    pub gm: Value,
    pub game: Value,
    /// The sheets of a conflict's cast, in their seats and with their ids, and with whose words their
    /// actions carry.
    pub cast: Vec<Value>,
    /// The server's saved characters, by their folded names.
    saved: std::sync::Arc<Vec<(String, Value)>>,
}

/// The id of a sheet that has been neither saved nor seated.
pub fn new_id() -> Value {
    json!({ "Local": 0 })
}

fn folded(name: &Value) -> String {
    fold(name.as_str().unwrap_or_default())
}

impl People {
    pub fn of(record: &Value, saved: &Value) -> Self {
        let saved =
            list(saved).iter().map(|it| (folded(&it["name"]), it.clone())).collect::<Vec<_>>();
        let people = Self { gm: record["gms"][0].clone(), saved: saved.into(), ..Self::default() };
        people.during(&record["state"]["conflict"])
    }

    /// A character made on the spot gets a ticket far below any that the clock now gives, and the
    /// same one in each stored state of their conflict.
    pub fn during(&self, conflict: &Value) -> Self {
        let first = conflict["ticket"].as_u64().unwrap_or_default().saturating_mul(1000);
        let seated = list(&conflict["roster"]["actors"]).iter().zip(1..).map(|(actor, seat)| {
            let mut sheet = json!(actor["sheet"].as_object().cloned().unwrap_or_default());
            if sheet["id"].is_null() {
                sheet["id"] = json!({ "Local": first.saturating_add(seat) });
            }
            sheet["is_present"] = actor["present"].clone();
            sheet["author"] =
                [&actor["player"], &self.gm].into_iter().find(|it| !it.is_null()).cloned().into();
            sheet
        });
        Self { cast: seated.collect(), game: conflict["rules"][0].clone(), ..self.clone() }
    }

    pub fn seated(&self, seat: &Value) -> &Value {
        seat.as_u64().and_then(|seat| self.cast.get(seat as usize)).unwrap_or(&Value::Null)
    }

    /// Whoever is here comes first, then whoever was, and then the server's. `owner` may be null.
    pub fn find(&self, name: &Value, owner: &Value) -> Option<Value> {
        let name = folded(name);
        let cast = || self.cast.iter().filter(|sheet| folded(&sheet["name"]) == name);
        let saved = self.saved.iter().filter(|(theirs, _)| *theirs == name).map(|(_, it)| it);
        let mut all = cast().filter(|sheet| sheet["is_present"] == true).chain(cast()).chain(saved);
        all.find(|it| owner.is_null() || it["owner"] == *owner).map(|it| it["id"].clone())
    }

    pub fn id(&self, name: &Value) -> Value {
        self.find(name, &Value::Null).unwrap_or_else(new_id)
    }

    /// One who was made on the spot, and never a saved namesake.
    pub fn unsaved(&self, name: &Value) -> Value {
        let is_them = |it: &&Value| it["id"].is_object() && folded(&it["name"]) == folded(name);
        self.cast.iter().find(is_them).map_or_else(new_id, |it| it["id"].clone())
    }

    /// Those of the cast whom a list names, in its order. A name may itself hold a comma.
    pub fn ids(&self, names: &Value) -> Vec<Value> {
        let names = format!(", {}, ", names.as_str().unwrap_or_default());
        let place = |it: &Value| names.find(&format!(", {}, ", it["name"].as_str()?));
        let named =
            BTreeMap::from_iter(self.cast.iter().filter_map(|it| Some((place(it)?, &it["name"]))));
        named.into_values().map(|name| self.id(name)).collect()
    }
}
