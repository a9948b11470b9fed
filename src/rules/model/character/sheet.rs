use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::ids::{Identity, PortraitId, UserId};
use crate::rules::model::*;
use crate::text::{Name, Typed, pick, same};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Sheet {
    pub id: Identity,
    pub owner: UserId,
    pub name: Name,
    pub system: GameId,
    pub npc: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub avatar: Option<Avatar>,
    pub stats: Stats,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub weapons: BTreeMap<Term, Weapon>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub abilities: BTreeMap<Term, Ability>,
    #[serde(default, skip_serializing_if = "SavedRolls::is_empty")]
    pub rolls: SavedRolls,
    /// The tracks that outlast a conflict, such as wounds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub harm: BTreeMap<Term, i32>,
    /// What the GM gave between fights. Each goes into a conflict, and stays until it ends there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<Effect>,
}

/// A weapon's numbers and words, which only its game can read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    pub stats: Stats,
    pub words: Vec<Term>,
}

impl Weapon {
    /// Its first word of that kind.
    pub fn word<V: Vocabulary>(&self) -> Option<V> {
        self.words.iter().find_map(Term::read)
    }
}

impl Sheet {
    /// How many squares a side the character takes up on a map.
    pub const SIZE: Term = Term::fixed("Size");

    pub fn new(owner: UserId, name: Name, system: GameId, npc: bool) -> Self {
        Self { id: Identity::NEW, owner, name, system, npc, ..Self::default() }
    }

    /// Those who are on no cast and no list, such as bystanders, have only their names.
    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
            && (self.id != Identity::NEW || same(self.name.as_str(), other.name.as_str()))
    }

    pub fn size(&self) -> i32 {
        self.stats.get(&Self::SIZE).unwrap_or(1).max(1)
    }

    pub fn remove_weapon(&mut self, name: &Typed) -> Result {
        take(&mut self.weapons, "weapon of theirs", name)
    }

    pub fn remove_ability(&mut self, name: &Typed) -> Result {
        take(&mut self.abilities, "ability of theirs", name)
    }

    pub fn remove_roll(&mut self, name: &Typed) -> Result {
        take(&mut self.rolls.0, "saved roll of theirs", name)
    }

    /// With the harm and the effects that `other` has.
    pub fn faring_as(self, other: &Self) -> Self {
        Self { harm: other.harm.clone(), effects: other.effects.clone(), ..self }
    }

    /// Whether the rules would find the two alike.
    pub fn plays_like(&self, other: &Self) -> bool {
        *self
            == Self {
                avatar: self.avatar.clone(),
                rolls: self.rolls.clone(),
                ..other.clone().faring_as(self)
            }
    }

    pub fn unhealed(&self) -> Vec<Phrase> {
        self.harm
            .iter()
            .map(|(track, amount)| Phrase::Labelled { name: track.into(), value: (*amount).into() })
            .collect()
    }
}

fn take<T>(items: &mut BTreeMap<Term, T>, what: &'static str, name: &Typed) -> Result {
    let name = pick(what, name, items.keys(), |name| name.as_str())?.clone();
    items.remove(&name);
    Ok(())
}

/// A change to a saved sheet. It touches only what differs, so other edits to the sheet survive it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub from: Sheet,
    pub to: Sheet,
}

impl Edit {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub fn moves_harm(&self) -> bool {
        self.from.harm != self.to.harm
    }

    pub fn heals(&self) -> bool {
        self.from
            .harm
            .iter()
            .any(|(track, was)| self.to.harm.get(track).is_none_or(|now| now < was))
    }

    /// Whether the sheet still has all that this would change, so that nothing later is overwritten.
    pub fn fits(&self, sheet: &Sheet) -> bool {
        let mut there_and_back = sheet.clone();
        self.apply(&mut there_and_back);
        self.clone().reversed().apply(&mut there_and_back);
        // Effects come back in another order.
        let effects = std::mem::replace(&mut there_and_back.effects, sheet.effects.clone());
        there_and_back == *sheet && effects.len() == sheet.effects.len()
    }

    pub fn apply(&self, sheet: &mut Sheet) {
        let Self { from, to } = self;
        patch(&mut sheet.name, &from.name, &to.name);
        patch(&mut sheet.avatar, &from.avatar, &to.avatar);
        patch_each(&mut sheet.stats.0, &from.stats.0, &to.stats.0);
        patch_each(&mut sheet.weapons, &from.weapons, &to.weapons);
        patch_each(&mut sheet.abilities, &from.abilities, &to.abilities);
        patch_each(&mut sheet.rolls.0, &from.rolls.0, &to.rolls.0);
        let mut gained = to.effects.clone();
        for old in &from.effects {
            let list = if gained.contains(old) { &mut gained } else { &mut sheet.effects };
            list.iter().position(|it| it == old).map(|at| list.remove(at));
        }
        sheet.effects.append(&mut gained);
        // Another fight may have hurt them meanwhile, so harm moves by the difference.
        for track in BTreeSet::from_iter(from.harm.keys().chain(to.harm.keys())) {
            let [was, now, saved] = [from, to, sheet].map(|it| *it.harm.get(track).unwrap_or(&0));
            sheet.harm.insert(track.clone(), saved.saturating_add(now - was));
        }
        sheet.harm.retain(|_, amount| *amount > 0);
    }
}

type ByName<T> = BTreeMap<Term, T>;

fn patch<T: Clone + PartialEq>(field: &mut T, from: &T, to: &T) {
    if from != to {
        *field = to.clone();
    }
}

fn patch_each<T: Clone + PartialEq>(map: &mut ByName<T>, from: &ByName<T>, to: &ByName<T>) {
    map.retain(|key, _| to.contains_key(key) || !from.contains_key(key));
    let changed = to.iter().filter(|(key, value)| from.get(key) != Some(value));
    map.extend(changed.map(|(key, value)| (key.clone(), value.clone())));
}

/// The address of a picture: one that Discord fetches, or a portrait that is sent with the post.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Avatar(Url);

impl Avatar {
    pub const MOST: usize = 500;

    const PORTRAIT: &str = "attachment://portrait-";

    pub fn of_portrait(id: PortraitId) -> Option<Self> {
        Url::parse(&[Self::PORTRAIT, &id.0.to_string(), ".jpg"].concat()).ok().map(Self)
    }

    pub fn portrait(&self) -> Option<PortraitId> {
        self.0
            .as_str()
            .strip_prefix(Self::PORTRAIT)?
            .strip_suffix(".jpg")?
            .parse()
            .ok()
            .map(PortraitId)
    }

    /// `None` for a portrait, which has no address outside its message.
    pub fn link(&self) -> Option<&str> {
        self.portrait().is_none().then(|| self.as_str())
    }

    /// `none` takes the picture away.
    pub fn parse(typed: &Typed) -> Result<Option<Self>> {
        if typed.as_str().eq_ignore_ascii_case("none") {
            return Ok(None);
        }
        // Discord refuses a whole message over a malformed address, so be as strict as it is.
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        let is_public = |domain: &str| domain.contains('.') && domain.split('.').all(is_label);
        Url::parse(typed.as_str().trim_matches(['<', '>']))
            .ok()
            .filter(|url| matches!(url.scheme(), "https" | "http"))
            .filter(|url| url.domain().is_some_and(is_public) && url.as_str().len() <= Self::MOST)
            .map(|url| Some(Self(url)))
            .ok_or(Refusal::Avatar(Self::MOST))
    }

    pub fn as_str(&self) -> &str {
        // Discord's own links expire with their signature, and are renewed when sent without it.
        match self.0.domain() {
            Some("cdn.discordapp.com" | "media.discordapp.net") => &self.0[..Position::AfterPath],
            _ => self.0.as_str(),
        }
    }
}
