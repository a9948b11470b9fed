//! Weapons and shields: their damage and its type, their range and their block.

use super::affliction::Affliction;
use super::said::Said;
use super::statistic;
use super::statistic::{ResourcePool, Statistic};
use crate::rules::game::prelude::*;
use crate::rules::game::weapon_text::{ExclusiveGroup, WeaponForm, WordField};

/// An attack with no weapon.
pub const BASIC: Term = Term::fixed("Basic attack");

vocabulary! {
    pub enum DamageType { Basic = "basic", Crush, Slash, Stab, Burn, Freeze, Shock, Drain, Toxic }
}

vocabulary! {
    /// The kind of an attack.
    pub enum AttackKind { Melee = "melee", Ranged = "ranged", Psionic = "psionic" }
}

vocabulary! {
    /// The names under which gear's numbers are stored, besides its type of damage.
    enum GearNumber { Damage, Range, Block, Armour, Targets }
}

impl DamageType {
    pub fn absorbed_by(self) -> ResourcePool {
        match self {
            Self::Basic | Self::Crush | Self::Slash | Self::Stab => ResourcePool::Strength,
            _ => ResourcePool::Spirit,
        }
    }

    /// The affliction that a crit gives its target. A Stab's crit ignores armour instead.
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

impl AttackKind {
    /// What an attack of this kind is rolled with.
    pub fn statistic(self, settings: &Settings) -> Statistic {
        match self {
            Self::Melee => Statistic::Dexterity,
            Self::Ranged => settings.get(&super::RANGED_STAT).0,
            Self::Psionic => settings.get(&super::PSIONIC_STAT).0,
        }
    }

    /// The kind that is stated, or else the one that the range suggests.
    pub fn of(stated: Option<Self>, range: Option<i32>) -> Self {
        match (stated, range) {
            (Some(reach), _) => reach,
            (None, Some(3..)) => Self::Ranged,
            (None, _) => Self::Melee,
        }
    }

    /// In metres. `None` for a psionic attack, whose range is its user's maximum Spirit.
    pub fn usual_range(self) -> Option<i32> {
        match self {
            Self::Melee => Some(1),
            Self::Ranged => Some(20),
            Self::Psionic => None,
        }
    }
}

/// A stored weapon, shield or coat, with the usual value for whatever that does not say.
pub struct Gear {
    /// `None` for what is only worn, or only blocks.
    pub damage: Option<(i32, DamageType)>,
    pub reach: AttackKind,
    pub range: Option<i32>,
    /// In place of the statistic that its kind of attack is rolled with.
    pub stat: Option<Term>,
    /// The most that one attack can have.
    pub targets: usize,
    pub block: i32,
    pub armour: i32,
}

/// Reads `3 Slash, range 2, block 1`.
pub fn parse(typed: &Typed) -> Result<Weapon> {
    const EXAMPLE: &str = "3 Slash, melee, range 2, block 1";
    weapon_form().read(&fold(typed.as_str())).map_err(|error| error.with_example(EXAMPLE))
}

fn weapon_form() -> WeaponForm {
    let mut words: Vec<WordField> = AttackKind::terms().into_iter().map(WordField::new).collect();
    for (statistic, abbreviation) in statistic::abbreviated() {
        words.push(WordField { abbreviation, ..WordField::new(statistic) });
    }

    let mut counts = Vec::new();
    for name in [GearNumber::terms(), DamageType::terms()].concat() {
        let abbreviation = if name.is(GearNumber::Damage) { Some("DMG") } else { None };
        counts.push(StatSpec::count(name, abbreviation, 0..=99));
    }

    WeaponForm {
        words,
        counts,
        exclusive_groups: vec![
            ExclusiveGroup { what: "The damage type", members: DamageType::terms() },
            ExclusiveGroup { what: "The kind of attack", members: AttackKind::terms() },
            ExclusiveGroup { what: "The statistic", members: Statistic::terms() },
        ],
        respellings: &[
            ("offence", "damage"),
            ("offense", "damage"),
            ("defence", "block"),
            ("defense", "block"),
        ],
        padding: &["with", "and", "m", "metres", "meters", "type"],
        ..WeaponForm::default()
    }
}

impl From<&Weapon> for Gear {
    fn from(stored: &Weapon) -> Self {
        let number = |name: GearNumber| stored.stats.get(&name.term());
        let block = number(GearNumber::Block).unwrap_or(0);
        let armour = number(GearNumber::Armour).unwrap_or(0);
        let reach = AttackKind::of(stored.word(), number(GearNumber::Range));
        let usual_damage = if block + armour == 0 { Some((1, DamageType::Basic)) } else { None };

        Self {
            damage: stated_damage(stored).or(usual_damage),
            reach,
            range: number(GearNumber::Range).or(reach.usual_range()),
            stat: stored.word().map(Statistic::term),
            targets: number(GearNumber::Targets).unwrap_or(1).max(1) as usize,
            block,
            armour,
        }
    }
}

fn stated_damage(stored: &Weapon) -> Option<(i32, DamageType)> {
    let plain_amount = stored.stats.get(&GearNumber::Damage.term());
    for (name, &amount) in &stored.stats.0 {
        if let Some(damage_type) = name.read::<DamageType>() {
            // In `5 Slash DMG` and `Slash, damage 5`, the word without a number was stored as 1.
            return Some((amount.max(plain_amount.unwrap_or(amount)), damage_type));
        }
    }
    Some((plain_amount?, DamageType::Basic))
}

impl Gear {
    /// The gear of that name, or else bare hands.
    pub fn of(sheet: &Sheet, name: Option<&Term>) -> Self {
        match name.and_then(|name| sheet.weapons.get(name)) {
            Some(stored) => Self::from(stored),
            None => Self::from(&Weapon::default()),
        }
    }

    /// Each piece of gear on a sheet, with its name.
    pub fn all(sheet: &Sheet) -> impl Iterator<Item = (Term, Self)> {
        sheet.weapons.iter().map(|(name, stored)| (name.clone(), Self::from(stored)))
    }

    pub fn told(&self) -> Value {
        let attack = self.damage.map(|(amount, damage_type)| Said::Attack {
            damage: amount,
            kind: damage_type.term(),
            reach: self.reach.term(),
            range: self.range,
        });
        Value::commas([
            Value::from(attack),
            self.stat.as_ref().map(|statistic| AbilityPhrase::RolledWith(statistic.into())).into(),
            (self.targets > 1).then_some(AbilityPhrase::Targets(self.targets)).into(),
            (self.block > 0).then_some(Said::Block(self.block)).into(),
            (self.armour > 0).then_some(Said::Armour(self.armour)).into(),
        ])
    }
}
