//! Weapons, spells, and armour that adds affinity.

use super::first_roll::MINIMUM_CRITICAL;
use super::said::Said;
use super::statistic::{Entry, Statistic};
use crate::dice::Pool;
use crate::rules::game::prelude::*;

pub const UNARMED: Term = Term::fixed("Unarmed");
pub const GUARDS: [Statistic; 2] = [Statistic::Defense, Statistic::Resistance];
pub const ELEMENT: &str = "Element: ";
pub const DOUBLES: &str = "Doubles: ";

vocabulary! { pub enum Reach { Melee = "melee", Ranged = "ranged", Magical = "magical" } }
vocabulary! { pub enum Speed { Fast, Normal, Slow } }
vocabulary! { pub enum Number { Dice, Sides, Bonus, Critical = "MC", Accuracy, Range, Targets } }

impl Speed {
    pub fn cost(self) -> u8 {
        match self {
            Self::Fast => 2,
            Self::Normal => 3,
            Self::Slow => 4,
        }
    }
}

#[derive(Clone)]
pub struct Damage {
    /// How many, of how many sides.
    pub dice: Vec<(i32, u32)>,
    pub bonus: i32,
}

pub struct Gear {
    /// `None` for what is only worn.
    pub damage: Option<Damage>,
    pub reach: Reach,
    pub element: Option<Term>,
    pub speed: Speed,
    pub minimum_critical: u32,
    pub accuracy: i32,
    pub range: i32,
    pub targets: usize,
    /// What it adds to Defense and Resistance.
    pub guards: Vec<(Term, i32)>,
    pub doubles: Option<Term>,
    pub affinities: Vec<(Term, i32)>,
}

impl Gear {
    /// The weapon of that name, or else bare hands.
    pub fn of(sheet: &Sheet, name: Option<&Term>) -> Self {
        let unarmed = || Self {
            damage: Some(Damage { dice: vec![(1, 4)], bonus: 0 }),
            speed: Speed::Fast,
            ..(&Weapon::default()).into()
        };
        name.and_then(|name| sheet.weapons.get(name)).map_or_else(unarmed, Self::from)
    }

    /// All that a character can attack with, bare hands last.
    pub fn weapons(sheet: &Sheet) -> impl Iterator<Item = (Term, Self)> {
        let names = sheet.weapons.keys().cloned().chain([UNARMED]);
        let all = names.map(|name| (name.clone(), Self::of(sheet, Some(&name))));
        all.filter(|(_, gear)| gear.damage.is_some())
    }
}

/// The sheet's own, and what its gear and its effects add.
pub fn affinity(sheet: &Sheet, condition: &Condition, element: &Term) -> i32 {
    let all = sheet.weapons.values().map(|gear| &gear.stats).chain([&sheet.stats]);
    all.map(|stats| Entry::Affinity.value(stats, element)).sum::<i32>()
        + condition.shift(&Entry::Affinity.key(element))
}

impl From<&Weapon> for Gear {
    fn from(stored: &Weapon) -> Self {
        let number = |name: Number| stored.stats.get(&name.term());
        let after = |lead| {
            stored
                .words
                .iter()
                .find_map(|word| Some(word.as_str().strip_prefix(lead)?.to_owned().into()))
        };
        let element = after(ELEMENT);
        let reach = stored.word().unwrap_or(match number(Number::Range) {
            _ if element.is_some() => Reach::Magical,
            Some(3..) => Reach::Ranged,
            _ => Reach::Melee,
        });
        let damage = number(Number::Dice).zip(number(Number::Sides));
        Self {
            damage: damage.map(|(count, sides)| {
                let more = stored.stats.0.iter().filter_map(|(key, count)| {
                    Some((*count, key.as_str().strip_prefix('d')?.parse().ok()?))
                });
                let dice = [(count, sides.unsigned_abs())].into_iter().chain(more).collect();
                Damage { dice, bonus: number(Number::Bonus).unwrap_or(0) }
            }),
            targets: number(Number::Targets).unwrap_or(1).max(1) as usize,
            guards: GUARDS
                .into_iter()
                .filter_map(|it| Some((it.term(), stored.stats.get(&it.term())?)))
                .collect(),
            reach,
            element,
            speed: stored.word().unwrap_or(Speed::Normal),
            minimum_critical: number(Number::Critical).map_or(MINIMUM_CRITICAL, i32::unsigned_abs),
            accuracy: number(Number::Accuracy).unwrap_or(0),
            range: number(Number::Range).unwrap_or(if reach == Reach::Melee { 1 } else { 20 }),
            doubles: after(DOUBLES),
            affinities: Entry::Affinity.all(&stored.stats).collect(),
        }
    }
}

impl Damage {
    /// One roll of it, and the working.
    pub fn throw(&self, extra: i32, dice: &mut dyn Dice) -> (i32, Value) {
        let pools = Vec::from_iter(
            self.dice.iter().map(|&(count, sides)| Pool::plain(count as u8, sides, 0, dice)),
        );
        let total = pools.iter().map(|it| it.total() as i32).sum::<i32>() + self.bonus + extra;
        let thrown = Phrase::Plus(Value::all(pools.iter().map(Pool::working)));
        (
            total.max(0),
            Phrase::Sentences(Value::List(vec![thrown.into(), signed(self.bonus), signed(extra)]))
                .into(),
        )
    }
}

impl Gear {
    /// As it can be typed again.
    pub fn told(&self) -> Value {
        let (reach, speed) = (self.reach.term(), self.speed.term());
        let weapon = self.damage.as_ref().map(|it| {
            let Self { minimum_critical, range, .. } = *self;
            Said::Weapon {
                dice: Value::all(it.dice.iter().map(|&(count, sides)| Said::Dice { count, sides })),
                bonus: signed(it.bonus),
                reach,
                speed,
                critical: minimum_critical,
                range,
            }
        });
        let accuracy = (self.accuracy != 0).then(|| Phrase::Pair {
            name: Number::Accuracy.term(),
            value: Value::signed(self.accuracy),
        });
        let named = [(ELEMENT, &self.element), (DOUBLES, &self.doubles)]
            .map(|(lead, name)| name.as_ref().map(|name| [lead, name.as_str()].concat()).into());
        let affinities = self.affinities.iter().map(|(element, by)| {
            Said::Affinity { element: element.clone(), by: Value::signed(*by) }.into()
        });
        let targets = (self.targets > 1)
            .then(|| Phrase::Pair { name: Number::Targets.term(), value: self.targets.into() });
        let guards = self.guards.iter().map(|(guard, by)| {
            Phrase::Pair { name: guard.clone(), value: Value::signed(*by) }.into()
        });
        Value::commas(
            [Value::from(weapon), accuracy.into(), targets.into()]
                .into_iter()
                .chain(named)
                .chain(affinities)
                .chain(guards),
        )
    }
}

fn signed(bonus: i32) -> Value {
    (bonus != 0).then(|| Value::signed(bonus)).into()
}
