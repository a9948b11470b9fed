//! Weapons and attack spells: how they are typed, and what they do.

use super::range::Band;
use super::wounds::Wound;
use crate::rules::game::prelude::*;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::{Statistic, initial};
use crate::rules::model;

pub const UNARMED: Term = Term::fixed("Unarmed");

vocabulary! {
    enum Number { Range, Reload, Shots, Channel, Piercing, Targets, Advantage, Bonus }
}

vocabulary! {
    pub enum Reach { Melee = "melee", Ranged = "ranged" }
}

#[derive(Clone, Debug)]
pub struct Weapon {
    pub stat: Statistic,
    pub damage: Vec<(Wound, i32)>,
    pub range: Band,
    pub is_melee: bool,
    /// The actions that a reload takes, and the attacks between reloads.
    pub reload: i32,
    pub shots: i32,
    pub channel: i32,
    /// For each attack with it.
    pub mods: Mods,
    pub targets: usize,
}

/// Reads `Agility, 2 Minor, 1 Major, Medium range, reload 2, p1`, in any order, with or without commas.
pub fn parse(typed: &Typed) -> Result<model::Weapon> {
    let initials = Statistic::VARIANTS.iter().map(|&stat| (stat.term(), initial(stat)));
    let others = [Band::terms(), Reach::terms()].concat().into_iter().map(|word| (word, None));
    let form = GearForm {
        words: initials.chain(others).collect(),
        numbers: specs(),
        fillers: &["stat", "statistic", "damage", "dmg", "wound", "wounds"],
        example: "Agility, 1 Major, Medium range, reload 2, p1",
    };
    let (text, mods) = without_mods(&fold(typed.as_str()).replace("very long", "verylong"));
    let mut weapon = form.read(&text)?;
    for (name, amount) in [(Number::Advantage, mods.advantage), (Number::Bonus, mods.bonus)] {
        if amount != 0 {
            weapon.stats.0.insert(name.term(), amount);
        }
    }
    let count = |terms: Vec<Term>| terms.iter().filter(|term| weapon.words.contains(term)).count();
    let ranges =
        count(Band::terms()) + usize::from(weapon.stats.get(&Number::Range.term()).is_some());
    let counts = [
        ("The statistic", count(Statistic::terms())),
        ("The range", ranges),
        ("Melee or ranged", count(Reach::terms())),
    ];
    match counts.iter().find(|(_, count)| *count > 1) {
        Some((what, _)) => Err(Refusal::StatTwice(Term::fixed(what))),
        None => Ok(weapon),
    }
}

/// Takes out `a1`, `d1`, `b2`, `n2`, `Advantage` and `Disadvantage`, each between commas or at the
/// end. Elsewhere `A1 Major` is Agility and a wound.
fn without_mods(text: &str) -> (String, Mods) {
    let mut mods = Mods::NONE;
    let mut pieces = Vec::new();
    for piece in text.split([',', ';']) {
        let mut words = Vec::from_iter(piece.split_whitespace());
        let mut piercing = Vec::new();
        while let Some(&word) = words.last() {
            let is_named = word.starts_with(['a', 'd', 'b', 'n', 'p']) && word.len() > 1;
            match Mods::parse(&word.trim_end_matches('.').into()) {
                Ok(more) if is_named && more.piercing != 0 => piercing.push(word),
                Ok(more) if is_named && !more.is_none() => mods = mods + more,
                _ => break,
            }
            words.pop();
        }
        pieces.push([words, piercing].concat().join(" "));
    }
    pieces.retain(|piece| !piece.is_empty());
    (pieces.join(", "), mods)
}

fn specs() -> Vec<StatSpec> {
    let tiers =
        Wound::VARIANTS.iter().map(|wound| StatSpec::count(wound.boxes().term(), None, 0..=20));
    let numbers = [
        (Number::Range, None, 80),
        (Number::Reload, Some("RV"), 99),
        (Number::Shots, None, 99),
        (Number::Channel, None, 99),
        (Number::Piercing, Some("p"), 99),
        (Number::Targets, None, 60),
    ];
    tiers
        .chain(numbers.map(|(name, short, most)| StatSpec::count(name.term(), short, 0..=most)))
        .collect()
}

impl From<&model::Weapon> for Weapon {
    fn from(stored: &model::Weapon) -> Self {
        let number = |name: Number| stored.stats.get(&name.term());
        let reach = stored.word::<Reach>();
        let range = stored.word().or(number(Number::Range).and_then(Band::of_metres));
        let range =
            range.unwrap_or(if reach == Some(Reach::Ranged) { Band::Short } else { Band::Touch });
        let is_melee = reach.map_or(range <= Band::Adjacent, |reach| reach == Reach::Melee);
        let damage = Wound::VARIANTS
            .iter()
            .filter_map(|&wound| Some((wound, stored.stats.get(&wound.boxes().term())?)));
        let damage: Vec<_> = damage.collect();
        let usual = if is_melee { Statistic::Brawn } else { Statistic::Agility };
        let shots = number(Number::Shots).filter(|shots| *shots > 0);
        Self {
            stat: stored.word().unwrap_or(usual),
            damage: if damage.is_empty() { vec![(Wound::Minor, 1)] } else { damage },
            range,
            is_melee,
            reload: number(Number::Reload).unwrap_or(shots.is_some().into()),
            shots: shots.unwrap_or(1),
            channel: number(Number::Channel).unwrap_or(0),
            mods: Mods {
                advantage: number(Number::Advantage).unwrap_or(0),
                bonus: number(Number::Bonus).unwrap_or(0),
                piercing: number(Number::Piercing).unwrap_or(0),
            },
            targets: number(Number::Targets).unwrap_or(1).max(1) as usize,
        }
    }
}

impl Weapon {
    /// The weapon of that name, or else bare hands.
    pub fn of(actor: &Actor, name: Option<&Term>) -> Self {
        name.and_then(|name| actor.sheet.weapons.get(name))
            .unwrap_or(&model::Weapon::default())
            .into()
    }

    /// How far past its own range a target is, if it can get there at all.
    pub fn bands_past(&self, target: Band) -> Option<i32> {
        match (target as i32 - self.range as i32).max(0) {
            _ if self.is_melee && target <= Band::Adjacent => Some(0),
            past => Some(past).filter(|&past| !self.is_melee || past <= 1),
        }
    }

    pub fn told(&self) -> Value {
        let damage = Value::all(
            self.damage
                .iter()
                .map(|(wound, count)| Said::Count { count: *count, what: wound.boxes().term() }),
        );
        let reach = if self.is_melee { Reach::Melee } else { Reach::Ranged }.term();
        let shots = (self.reload > 0).then_some(self.shots);
        let channel = (self.channel > 0).then_some(self.channel);
        let (stat, range) = (self.stat.term(), self.range.term());
        let weapon = Said::Weapon {
            stat,
            damage,
            reach,
            range,
            mods: self.mods.if_any(),
            shots,
            reload: self.reload,
            channel,
        };
        Value::commas([
            Value::from(weapon),
            (self.targets > 1).then_some(Gloss::Targets(self.targets)).into(),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        parse(&text.into())
            .map(|stored| crate::report::markdown(Weapon::from(&stored).told()))
            .map_err(|why| why.to_string())
    }

    #[test]
    fn every_way_of_typing_gives_the_same_weapon() {
        for text in [
            "Agility, 2 Minor, 1 Major, Medium range, reload 2, p1",
            "minor 2 major 1 range 20 RV2 piercing 1",
            "stat: A; damage: 2 minor wounds; Major: 1; range: 15m; Reload=2; P1",
            "Agility 2 Minor 1 Major Medium range reload 2 p1",
            "major, 2 minor and piercing, reload 2, medium.",
            "[A] ranged MEDIUM Minor2 Major1 reload 2 p1",
        ] {
            assert_eq!(
                read(text).unwrap(),
                "Agility, 2 Minor and 1 Major, ranged, Medium, p1, Shots 1, Reload 2",
                "{text}"
            );
        }
        assert_eq!(read("").unwrap(), "Brawn, 1 Minor, melee, Touch");
        assert_eq!(
            read("Power, very long, channel 2").unwrap(),
            "Power, 1 Minor, ranged, Very Long, Channel 2"
        );
    }

    #[test]
    fn a_weapon_can_carry_modifiers() {
        for text in ["Agility, a1, p1", "A, p1 a1", "a1 p1, agility", "Agility p1, Advantage"] {
            assert_eq!(read(text).unwrap(), "Agility, 1 Minor, melee, Touch, a1 p1", "{text}");
        }
        let told = read("d1, b2").unwrap();
        assert_eq!(told, "Brawn, 1 Minor, melee, Touch, d1 b2");
        assert_eq!(read(&told).unwrap(), told);
    }

    #[test]
    fn doubtful_weapons_name_the_cause() {
        for (text, cause) in [
            ("Brawn Agility", "statistic is given twice"),
            ("sharp", "“sharp”"),
            ("range 81", "0 to 80"),
            ("damage 2", "“damage 2”"),
            ("Agility 2, Major", "Write one like"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}: {:?}", read(text));
        }
    }
}
