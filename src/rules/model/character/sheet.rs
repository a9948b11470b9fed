use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::ids::{Identity, UserId};
use crate::rules::game::Kit;
use crate::rules::model::{
    Audience, GameId, Phrase, Refusal, Section, Settings, Stats, Term, Value,
};
use crate::text::{Name, Prose, Typed, pick, same};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The tracks that outlast a conflict, such as wounds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub harm: BTreeMap<Term, i32>,
}

/// A weapon's numbers and words, which only its game can read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    pub stats: Stats,
    pub words: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ability {
    pub text: Prose,
    pub speed: Option<Typed>,
}

impl Sheet {
    /// How many squares a side the character takes up on a map.
    pub const SIZE: Term = Term::fixed("Size");
    /// Of weapons, and of abilities.
    const MOST_ITEMS: usize = 20;

    pub fn new(owner: UserId, name: Name, system: GameId, npc: bool) -> Self {
        let (stats, weapons, abilities, harm) = Default::default();
        Self {
            id: Identity::NEW,
            owner,
            name,
            system,
            npc,
            avatar: None,
            stats,
            weapons,
            abilities,
            harm,
        }
    }

    fn kit(&self) -> Result<&'static dyn Kit, Refusal> {
        self.system.kit().ok_or(Refusal::NoSheet)
    }

    /// Takes lasting harm off the sheet: so much of it, or all.
    pub fn rest(&mut self, amount: Option<u32>) {
        if let Some(kit) = self.system.kit() {
            kit.rest(self, amount);
        }
    }

    /// Whether the rolls made from this sheet are for the GM's eyes only.
    pub fn rolls_in_secret(&self, settings: &Settings) -> bool {
        self.npc && self.system.hides_gm_rolls(settings)
    }

    /// Those who are on no cast and no list, such as bystanders, have only their names.
    pub fn is(&self, other: &Self) -> bool {
        self.id == other.id
            && (self.id != Identity::NEW || same(self.name.as_str(), other.name.as_str()))
    }

    pub fn size(&self) -> i32 {
        self.stat(&Self::SIZE).max(1)
    }

    /// Adds a weapon, or replaces the one of that name.
    pub fn set_weapon(&mut self, name: &Name, stats: Option<&Typed>) -> Result<(), Refusal> {
        let weapon = self.kit()?.weapon(stats.unwrap_or(&Typed::default()))?;
        self.check_item_name(name, self.abilities.keys())?;
        put(&mut self.weapons, name, weapon)
    }

    /// Adds an ability, or changes what is given of the one of that name.
    pub fn set_ability(
        &mut self,
        name: &Name,
        text: Option<&Typed>,
        speed: Option<Typed>,
    ) -> Result<(), Refusal> {
        let old = self
            .abilities
            .iter()
            .find(|(key, _)| same(key.as_str(), name.as_str()))
            .map(|(_, old)| old.clone());
        let text = Prose::optional(text)?
            .or(old.as_ref().map(|old| old.text.clone()))
            .ok_or(Refusal::NoAbilityText)?;
        let ability = Ability { text, speed: speed.or(old.and_then(|old| old.speed)) };
        self.kit()?.describe_ability(&ability)?;
        self.check_item_name(name, self.weapons.keys())?;
        put(&mut self.abilities, name, ability)
    }

    fn check_item_name<'a>(
        &self,
        name: &Name,
        others: impl Iterator<Item = &'a Term>,
    ) -> Result<(), Refusal> {
        let mut taken = others.cloned().chain(self.kit()?.reserved_names());
        match taken.any(|other| same(other.as_str(), name.as_str())) {
            true => Err(Refusal::ItemNameTaken(name.clone())),
            false => Ok(()),
        }
    }

    pub fn remove_weapon(&mut self, name: &Typed) -> Result<(), Refusal> {
        take(&mut self.weapons, "weapon of theirs", name)
    }

    pub fn remove_ability(&mut self, name: &Typed) -> Result<(), Refusal> {
        take(&mut self.abilities, "ability of theirs", name)
    }

    /// Each weapon and ability, by name, as its game describes it.
    pub fn items(&self) -> BTreeMap<&Term, Value> {
        let Some(kit) = self.system.kit() else { return BTreeMap::new() };
        let weapons = self.weapons.iter().map(|(name, weapon)| (name, kit.describe_weapon(weapon)));
        let describe = |ability| kit.describe_ability(ability).unwrap_or_else(Value::from);
        weapons
            .chain(self.abilities.iter().map(|(name, ability)| (name, describe(ability))))
            .collect()
    }

    /// Changes the statistics that `typed` names, and leaves the rest.
    pub fn set_stats(&mut self, typed: Option<&Typed>) -> Result<(), Refusal> {
        typed.map_or(Ok(()), |typed| self.system.read_stats(typed, &mut self.stats))
    }

    pub fn stat(&self, name: &Term) -> i32 {
        self.stated(name).unwrap_or(0)
    }

    fn stated(&self, name: &Term) -> Option<i32> {
        let default = || self.system.stats().iter().find(|spec| spec.name == *name)?.default;
        self.stats.get(name).or_else(default)
    }

    /// What the table may know of the differences between this sheet and `new`.
    pub fn changes(&self, new: &Self) -> Value {
        let (had, has, mut changes) = (self.items(), new.items(), Vec::new());
        changes.extend((self.name != new.name).then(|| Phrase::NowCalled(new.name.clone())));
        changes
            .extend((self.avatar != new.avatar).then(|| Phrase::NewAvatar(self.avatar.is_some())));
        if !Audience::Table.sees(self) {
            changes.extend((self.stats != new.stats || had != has).then_some(Phrase::OtherGear));
            return changes.into();
        }
        let lost = had.keys().copied().filter(|name| !has.contains_key(name));
        let lost = lost.chain(self.stats.0.keys().filter(|name| new.stats.get(name).is_none()));
        changes.extend(lost.cloned().map(Phrase::Without));
        let gained = has.iter().filter(|(name, told)| had.get(*name) != Some(told));
        changes.extend(gained.map(|(&name, told)| Phrase::Item(name.clone(), told.clone())));
        let moved = new.stats.0.iter().filter(|(name, now)| self.stated(name) != Some(**now));
        changes
            .extend(moved.map(|(name, now)| Phrase::Shift(name.clone(), self.stated(name), *now)));
        changes.into()
    }

    pub fn unhealed(&self) -> Vec<Phrase> {
        self.harm
            .iter()
            .map(|(track, amount)| Phrase::Labelled(track.into(), (*amount).into()))
            .collect()
    }

    pub fn card(&self, audience: Audience) -> Vec<Section> {
        if !audience.sees(self) {
            return vec![Section::wide(Phrase::Statistics, [Phrase::KnownToTheGm])];
        }
        let group = |rolled: bool| {
            let specs = self.system.stats().iter().filter(|spec| spec.rolled == rolled);
            let shown = specs.filter_map(|spec| {
                let value = self.stats.get(&spec.name).or(spec.default)?;
                Some(Phrase::Pair(
                    spec.name.clone(),
                    if rolled { Value::signed(value) } else { value.into() },
                ))
            });
            Phrase::Dotted(Value::all(shown)).into()
        };
        let lines =
            [group(true), group(false)].into_iter().chain(self.system.describe_stats(&self.stats));
        let items = self
            .items()
            .into_iter()
            .map(|(name, told)| Phrase::Labelled(Phrase::Bold(name.into()).into(), told));
        vec![
            Section::wide(Phrase::Statistics, lines),
            Section::wide(Phrase::Items, items),
            Section::wide(Phrase::Unhealed, self.unhealed()),
        ]
    }
}

fn put<T>(items: &mut BTreeMap<Term, T>, name: &Name, item: T) -> Result<(), Refusal> {
    items.retain(|other, _| !same(other.as_str(), name.as_str()));
    if items.len() >= Sheet::MOST_ITEMS {
        return Err(Refusal::TooManyItems(Sheet::MOST_ITEMS));
    }
    items.insert(Term::named(name), item);
    Ok(())
}

fn take<T>(items: &mut BTreeMap<Term, T>, what: &'static str, name: &Typed) -> Result<(), Refusal> {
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
    pub fn apply(&self, sheet: &mut Sheet) {
        let Self { from, to } = self;
        patch(&mut sheet.name, &from.name, &to.name);
        patch(&mut sheet.avatar, &from.avatar, &to.avatar);
        patch_each(&mut sheet.stats.0, &from.stats.0, &to.stats.0);
        patch_each(&mut sheet.weapons, &from.weapons, &to.weapons);
        patch_each(&mut sheet.abilities, &from.abilities, &to.abilities);
        // Another fight may have hurt them meanwhile, so harm moves by the difference.
        for track in BTreeSet::from_iter(from.harm.keys().chain(to.harm.keys())) {
            let [was, now, saved] = [from, to, sheet].map(|it| *it.harm.get(track).unwrap_or(&0));
            sheet.harm.insert(track.clone(), saved.saturating_add(now - was));
        }
        sheet.harm.retain(|_, amount| *amount > 0);
    }
}

fn patch<T: Clone + PartialEq>(field: &mut T, from: &T, to: &T) {
    if from != to {
        *field = to.clone();
    }
}

fn patch_each<T: Clone + PartialEq>(
    map: &mut BTreeMap<Term, T>,
    from: &BTreeMap<Term, T>,
    to: &BTreeMap<Term, T>,
) {
    map.retain(|key, _| to.contains_key(key) || !from.contains_key(key));
    let changed = to.iter().filter(|(key, value)| from.get(key) != Some(value));
    map.extend(changed.map(|(key, value)| (key.clone(), value.clone())));
}

/// The address of a picture. Discord fetches it; the bot never does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Avatar(Url);

impl Avatar {
    pub const MOST: usize = 500;

    /// `none` takes the picture away.
    pub fn parse(typed: &Typed) -> Result<Option<Self>, Refusal> {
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
