//! Weapons and shields: their damage and its type, their range and their block.

use super::affliction::Affliction;
use super::said::Said;
use super::statistic;
use super::statistic::{Pool, Statistic};
use crate::rules::game::prelude::*;
use crate::rules::game::weapon_text::{ExclusiveGroup, WeaponForm, WordField};

pub const BASIC: Term = Term::fixed("Basic attack");

vocabulary! {
    pub enum DamageType { Basic = "basic", Crush, Slash, Stab, Burn, Freeze, Shock, Drain, Toxic }
}

vocabulary! {
    pub enum Reach { Melee = "melee", Ranged = "ranged", Psionic = "psionic" }
}

vocabulary! {
    enum Number { Damage, Range, Block, Armour, Targets }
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
    pub fn statistic(self, settings: &Settings) -> Statistic {
        match self {
            Self::Melee => Statistic::Dexterity,
            Self::Ranged => settings.get(&super::RANGED_STAT).0,
            Self::Psionic => settings.get(&super::PSIONIC_STAT).0,
        }
    }

    /// Where it is left out, the range says which.
    pub fn of(reach: Option<Self>, range: Option<i32>) -> Self {
        reach.unwrap_or(if range > Some(2) { Self::Ranged } else { Self::Melee })
    }

    /// In metres, where none is stated. A psionic one is its user's maximum Spirit.
    pub fn usual_range(self) -> Option<i32> {
        match self {
            Self::Melee => Some(1),
            Self::Ranged => Some(20),
            Self::Psionic => None,
        }
    }
}

pub struct Gear {
    /// `None` for what is only worn, or only blocks.
    pub damage: Option<(i32, DamageType)>,
    pub reach: Reach,
    pub range: Option<i32>,
    pub stat: Option<Term>,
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
    let mut words: Vec<WordField> = Reach::terms().into_iter().map(WordField::new).collect();
    for (statistic, abbreviation) in statistic::abbreviated() {
        words.push(WordField { abbreviation, ..WordField::new(statistic) });
    }

    let mut counts = Vec::new();
    for name in [Number::terms(), DamageType::terms()].concat() {
        let abbreviation = if name.is(Number::Damage) { Some("DMG") } else { None };
        counts.push(StatSpec::count(name, abbreviation, 0..=99));
    }

    WeaponForm {
        words,
        counts,
        exclusive_groups: vec![
            ExclusiveGroup { what: "The damage type", members: DamageType::terms() },
            ExclusiveGroup { what: "The kind of attack", members: Reach::terms() },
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
        let reach = Reach::of(stored.word(), number(Number::Range));
        let (range, stat) =
            (number(Number::Range).or(reach.usual_range()), stored.word().map(Statistic::term));
        let targets = number(Number::Targets).unwrap_or(1).max(1) as usize;
        let kind = typed.map_or(DamageType::Basic, |(_, kind)| kind);
        Self {
            damage: amount.map(|amount| (amount, kind)),
            reach,
            range,
            stat,
            targets,
            block,
            armour,
        }
    }
}

impl Gear {
    pub fn told(&self) -> Value {
        let Self { damage, reach, range, ref stat, targets, block, armour } = *self;
        let attack = damage.map(|(amount, kind)| Said::Attack {
            damage: amount,
            kind: kind.term(),
            reach: reach.term(),
            range,
        });
        let aim = [
            stat.as_ref().map(|it| Gloss::RolledWith(it.into())),
            (targets > 1).then_some(Gloss::Targets(targets)),
        ];
        let worn = [
            (block > 0).then_some(Said::Block(block)),
            (armour > 0).then_some(Said::Armour(armour)),
        ];
        Value::commas(
            [attack.into()].into_iter().chain(aim.map(Value::from)).chain(worn.map(Value::from)),
        )
    }
}
