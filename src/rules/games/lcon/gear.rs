//! Weapons and shields: their damage and its type, their range and their block.

use super::affliction::Affliction;
use super::said::Said;
use super::statistic::{Pool, Statistic};
use crate::rules::game::prelude::*;

pub const BASIC: Term = Term::fixed("Basic attack");

vocabulary! {
    pub enum DamageType { Basic = "basic", Crush, Slash, Stab, Burn, Freeze, Shock, Drain, Toxic }
}

vocabulary! {
    pub enum Reach { Melee = "melee", Ranged = "ranged", Psionic = "psionic" }
}

vocabulary! {
    enum Number { Damage, Range, Block, Armour }
}

impl DamageType {
    pub fn absorbed_by(self) -> Pool {
        match self {
            Self::Basic | Self::Crush | Self::Slash | Self::Stab => Pool::Strength,
            _ => Pool::Spirit,
        }
    }

    /// A Stab ignores armour instead.
    pub fn crit(self) -> Option<Affliction> {
        Some(match self {
            Self::Crush => Affliction::Feeble,
            Self::Slash => Affliction::Wounded,
            Self::Burn => Affliction::Burned,
            Self::Freeze => Affliction::Immobilised,
            Self::Shock => Affliction::Confused,
            Self::Drain => Affliction::Exhausted,
            Self::Toxic => Affliction::Poisoned,
            Self::Basic | Self::Stab => return None,
        })
    }
}

impl Reach {
    pub fn statistic(self) -> Statistic {
        match self {
            Self::Melee => Statistic::Dexterity,
            Self::Ranged => Statistic::Perception,
            Self::Psionic => Statistic::Willpower,
        }
    }

    /// Fills in whichever of the two was left out. The range is in metres.
    pub fn with_range(reach: Option<Self>, range: Option<i32>) -> (Self, i32) {
        let reach = reach.unwrap_or(if range > Some(2) { Self::Ranged } else { Self::Melee });
        (reach, range.unwrap_or(if reach == Self::Melee { 1 } else { 20 }))
    }
}

pub struct Gear {
    /// `None` for what is only worn, or only blocks.
    pub damage: Option<(i32, DamageType)>,
    pub reach: Reach,
    pub range: i32,
    pub block: i32,
    pub armour: i32,
}

/// Reads `3 Slash, range 2, block 1`.
pub fn parse(typed: &Typed) -> Result<Weapon> {
    let number = |name: Term| {
        let short = name.is(Number::Damage).then_some("DMG");
        StatSpec::count(name, short, 0..=99)
    };
    let form = GearForm {
        words: Reach::terms().into_iter().map(|word| (word, None)).collect(),
        numbers: [Number::terms(), DamageType::terms()].concat().into_iter().map(number).collect(),
        fillers: &["type"],
        example: "3 Slash, melee, range 2, block 1",
    };
    let synonyms =
        [("offence", "damage"), ("offense", "damage"), ("defence", "block"), ("defense", "block")];
    let weapon =
        form.read(&synonyms.iter().fold(fold(typed.as_str()), |text, (a, b)| text.replace(a, b)))?;
    if weapon.stats.0.keys().filter_map(Term::read::<DamageType>).count() > 1 {
        return Err(Refusal::StatTwice(Term::fixed("The damage type")));
    }
    if weapon.words.iter().any(|word| *word != weapon.words[0]) {
        return Err(Refusal::StatTwice(Term::fixed("The kind of attack")));
    }
    Ok(weapon)
}

impl Gear {
    /// The gear of that name, or else bare hands.
    pub fn of(sheet: &Sheet, name: Option<&Term>) -> Self {
        name.and_then(|name| sheet.weapons.get(name)).unwrap_or(&Weapon::default()).into()
    }

    pub fn all(sheet: &Sheet) -> impl Iterator<Item = (Term, Self)> {
        sheet.weapons.iter().map(|(name, weapon)| (name.clone(), weapon.into()))
    }
}

impl From<&Weapon> for Gear {
    fn from(stored: &Weapon) -> Self {
        let number = |name: Number| stored.stats.get(&name.term());
        let typed =
            stored.stats.0.iter().find_map(|(name, n)| Some((*n, name.read::<DamageType>()?)));
        let block = number(Number::Block).unwrap_or(0);
        let armour = number(Number::Armour).unwrap_or(0);
        // In `5 Slash DMG` and `Slash, damage 5`, the word without a number counts as 1.
        let amount = number(Number::Damage).max(typed.map(|(amount, _)| amount));
        let amount = amount.or((block + armour == 0).then_some(1));
        let (reach, range) = Reach::with_range(stored.word(), number(Number::Range));
        let kind = typed.map_or(DamageType::Basic, |(_, kind)| kind);
        Self { damage: amount.map(|amount| (amount, kind)), reach, range, block, armour }
    }
}

impl Gear {
    pub fn told(&self) -> Value {
        let Self { damage, reach, range, block, armour } = *self;
        let attack =
            damage.map(|(amount, kind)| Said::Attack(amount, kind.term(), reach.term(), range));
        Value::commas([
            attack,
            (block > 0).then_some(Said::Block(block)),
            (armour > 0).then_some(Said::Armour(armour)),
        ])
    }
}
