//! Weapons, spells and armour, all of which a sheet stores as weapons. `weapon_text` reads them.

use super::entry::{EntryKind, SheetEntry};
use super::first_roll::MINIMUM_CRITICAL;
use super::overload::DamageKind;
use super::said::Said;
use super::statistic::YzyrraStatistic;
use crate::dice::DicePool;
use crate::rules::game::prelude::*;

pub const UNARMED: Term = Term::fixed("Unarmed");
/// The element and the Doubles effect are stored among a weapon's words, each after its prefix.
pub const ELEMENT_PREFIX: &str = "Element: ";
pub const DOUBLES_PREFIX: &str = "Doubles: ";

/// A stored weapon, with the usual value for whatever that does not say.
pub struct Equipment {
    /// `None` for what is only worn.
    pub damage: Option<DamageDice>,
    pub combat_type: CombatType,
    pub element: Option<Term>,
    pub speed: WeaponSpeed,
    pub minimum_critical: u32,
    /// What it adds to its user's Accuracy.
    pub accuracy: i32,
    /// In squares.
    pub range: i32,
    pub most_targets: usize,
    pub doubles_effect: Option<Term>,
    /// What it adds to Defense and to Resistance.
    pub guards: Vec<(Term, i32)>,
    pub affinities: Vec<SheetEntry>,
}

/// `2d6+1d4+1`
pub struct DamageDice {
    groups: Vec<DiceOfOneSize>,
    bonus: i32,
}

struct DiceOfOneSize {
    count: i32,
    sides: u32,
}

vocabulary! {
    pub enum CombatType { Melee = "melee", Ranged = "ranged", Magical = "magical" }
}

vocabulary! {
    pub enum WeaponSpeed { Fast, Normal, Slow }
}

vocabulary! {
    /// The names under which a weapon's numbers are stored.
    pub enum EquipmentNumber { Dice, Sides, Bonus, MinimumCritical = "MC", Accuracy, Range, Targets }
}

impl Equipment {
    /// The weapon of that name, or else bare hands.
    pub fn of(sheet: &Sheet, name: Option<&Term>) -> Self {
        match name.and_then(|name| sheet.weapons.get(name)) {
            Some(stored) => Self::from(stored),
            None => Self::unarmed(),
        }
    }

    fn unarmed() -> Self {
        let damage = DamageDice { groups: vec![DiceOfOneSize { count: 1, sides: 4 }], bonus: 0 };
        Self { damage: Some(damage), speed: WeaponSpeed::Fast, ..Self::from(&Weapon::default()) }
    }

    /// All that a character can attack with, by name, and bare hands last.
    pub fn weapons(sheet: &Sheet) -> Vec<(Term, Self)> {
        let mut weapons = Vec::new();
        for name in sheet.weapons.keys().cloned().chain([UNARMED]) {
            let equipment = Self::of(sheet, Some(&name));
            if equipment.damage.is_some() {
                weapons.push((name, equipment));
            }
        }
        weapons
    }

    /// In words that can be typed again.
    pub fn told(&self) -> Value {
        let attack = self.damage.as_ref().map(|damage| Said::Weapon {
            dice: Value::list(damage.groups.iter().map(DiceOfOneSize::told)),
            bonus: signed_unless_zero(damage.bonus),
            reach: self.combat_type.term(),
            speed: self.speed.term(),
            critical: self.minimum_critical,
            range: self.range,
        });
        let pair = |name: Term, value: Value| Value::from(Phrase::Pair { name, value });
        let label = |prefix: &str, name: &Term| [prefix, name.as_str()].concat();

        let mut parts = vec![
            Value::from(attack),
            (self.accuracy != 0)
                .then(|| pair(EquipmentNumber::Accuracy.term(), Value::signed(self.accuracy)))
                .into(),
            (self.most_targets > 1)
                .then(|| pair(EquipmentNumber::Targets.term(), self.most_targets.into()))
                .into(),
            self.element.as_ref().map(|element| label(ELEMENT_PREFIX, element)).into(),
            self.doubles_effect.as_ref().map(|effect| label(DOUBLES_PREFIX, effect)).into(),
        ];
        for affinity in &self.affinities {
            let by = Value::signed(affinity.value);
            parts.push(Said::Affinity { element: affinity.name.clone(), by }.into());
        }
        for (guard, added) in &self.guards {
            parts.push(pair(guard.clone(), Value::signed(*added)));
        }
        Value::commas(parts)
    }
}

impl From<&Weapon> for Equipment {
    fn from(stored: &Weapon) -> Self {
        let number = |name: EquipmentNumber| stored.stats.get(&name.term());

        let element = word_after(stored, ELEMENT_PREFIX);
        let combat_type = match (stored.word(), number(EquipmentNumber::Range)) {
            (Some(stated), _) => stated,
            (None, _) if element.is_some() => CombatType::Magical,
            (None, Some(3..)) => CombatType::Ranged,
            (None, _) => CombatType::Melee,
        };
        let usual_range = if combat_type == CombatType::Melee { 1 } else { 20 };

        let mut guards = Vec::new();
        for guard in [YzyrraStatistic::Defense.term(), YzyrraStatistic::Resistance.term()] {
            if let Some(added) = stored.stats.get(&guard) {
                guards.push((guard, added));
            }
        }

        Self {
            damage: DamageDice::from_stored(&stored.stats),
            combat_type,
            element,
            speed: stored.word().unwrap_or(WeaponSpeed::Normal),
            minimum_critical: number(EquipmentNumber::MinimumCritical)
                .map_or(MINIMUM_CRITICAL, i32::unsigned_abs),
            accuracy: number(EquipmentNumber::Accuracy).unwrap_or(0),
            range: number(EquipmentNumber::Range).unwrap_or(usual_range),
            most_targets: number(EquipmentNumber::Targets).unwrap_or(1).max(1) as usize,
            doubles_effect: word_after(stored, DOUBLES_PREFIX),
            guards,
            affinities: EntryKind::Affinity.entries(&stored.stats).collect(),
        }
    }
}

fn word_after(stored: &Weapon, prefix: &str) -> Option<Term> {
    stored.words.iter().find_map(|word| word.as_str().strip_prefix(prefix)).map(Term::from)
}

impl DamageDice {
    fn from_stored(stats: &Stats) -> Option<Self> {
        let count = stats.get(&EquipmentNumber::Dice.term())?;
        let sides = stats.get(&EquipmentNumber::Sides.term())?.unsigned_abs();
        let mut groups = vec![DiceOfOneSize { count, sides }];

        // Further dice are each stored as a count under their size, such as `d4`.
        for (key, &count) in &stats.0 {
            if let Some(size) = key.as_str().strip_prefix('d')
                && let Ok(sides) = size.parse()
            {
                groups.push(DiceOfOneSize { count, sides });
            }
        }
        Some(Self { groups, bonus: stats.get(&EquipmentNumber::Bonus.term()).unwrap_or(0) })
    }

    /// One roll of the damage with `extra` added, and its working.
    pub fn roll(&self, extra: i32, dice: &mut dyn Dice) -> (i32, Value) {
        let mut total = self.bonus + extra;
        let mut workings = Vec::new();
        for group in &self.groups {
            let pool = DicePool::plain(group.count as u8, group.sides, 0, dice);
            total += pool.total() as i32;
            workings.push(pool.working());
        }

        let terms = vec![
            Phrase::Plus(workings.into()).into(),
            signed_unless_zero(self.bonus),
            signed_unless_zero(extra),
        ];
        (total.max(0), Phrase::Sentences(Value::List(terms)).into())
    }
}

impl DiceOfOneSize {
    fn told(&self) -> Said {
        Said::Dice { count: self.count, sides: self.sides }
    }
}

fn signed_unless_zero(number: i32) -> Value {
    if number == 0 { Value::default() } else { Value::signed(number) }
}

impl CombatType {
    pub fn accuracy(self) -> YzyrraStatistic {
        match self {
            Self::Melee => YzyrraStatistic::MeleeAccuracy,
            Self::Ranged => YzyrraStatistic::RangedAccuracy,
            Self::Magical => YzyrraStatistic::MagicalAccuracy,
        }
    }

    pub fn evasion(self) -> YzyrraStatistic {
        match self {
            Self::Melee => YzyrraStatistic::MeleeEvasion,
            Self::Ranged => YzyrraStatistic::RangedEvasion,
            Self::Magical => YzyrraStatistic::MagicalEvasion,
        }
    }

    pub fn damage_kind(self) -> DamageKind {
        if self == Self::Magical { DamageKind::Magical } else { DamageKind::Physical }
    }
}

impl WeaponSpeed {
    /// Of an attack, in Action Points.
    pub fn cost(self) -> u8 {
        match self {
            Self::Fast => 2,
            Self::Normal => 3,
            Self::Slow => 4,
        }
    }
}

/// A character's affinity for an element: their own, and what their equipment and effects add.
pub fn affinity(sheet: &Sheet, condition: &Condition, element: &Term) -> i32 {
    let affinity_in = |stats: &Stats| EntryKind::Affinity.value(stats, element);
    let from_equipment: i32 = sheet.weapons.values().map(|stored| affinity_in(&stored.stats)).sum();
    let from_effects = condition.shift(&EntryKind::Affinity.key(element));
    affinity_in(&sheet.stats) + from_equipment + from_effects
}
