//! Weapons and attack spells: how they are typed, and what they do.

use super::range::Band;
use super::wounds::Wound;
use crate::rules::game::prelude::*;
use crate::rules::game::weapon_text::{ExclusiveGroup, WeaponForm, WordField};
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

/// Reads `Agility, 2 Minor, 1 Major, Medium range, reload 2, p1`.
pub fn parse(typed: &Typed) -> Result<model::Weapon> {
    const EXAMPLE: &str = "Agility, 1 Major, Medium range, reload 2, p1";

    let (text, mods) = take_mods(&fold(typed.as_str()));
    let mut weapon = weapon_form().read(&text).map_err(|error| error.with_example(EXAMPLE))?;
    if mods.advantage != 0 {
        weapon.stats.0.insert(Number::Advantage.term(), mods.advantage);
    }
    if mods.bonus != 0 {
        weapon.stats.0.insert(Number::Bonus.term(), mods.bonus);
    }
    Ok(weapon)
}

fn weapon_form() -> WeaponForm {
    let mut words = Vec::new();
    for &statistic in Statistic::VARIANTS {
        words.push(WordField {
            abbreviation: initial(statistic),
            ..WordField::new(statistic.term())
        });
    }
    words.extend(Band::terms().into_iter().map(WordField::new));
    words.extend(Reach::terms().into_iter().map(WordField::new));

    let mut ranges = Band::terms();
    ranges.push(Number::Range.term());

    WeaponForm {
        words,
        counts: counts(),
        exclusive_groups: vec![
            ExclusiveGroup { what: "The statistic", members: Statistic::terms() },
            ExclusiveGroup { what: "The range", members: ranges },
            ExclusiveGroup { what: "Melee or ranged", members: Reach::terms() },
        ],
        respellings: &[("very long", "verylong")],
        padding: &[
            "with",
            "and",
            "m",
            "metres",
            "meters",
            "stat",
            "statistic",
            "damage",
            "dmg",
            "wound",
            "wounds",
        ],
        ..WeaponForm::default()
    }
}

fn counts() -> Vec<StatSpec> {
    let mut counts = Vec::new();
    for wound in Wound::VARIANTS {
        counts.push(StatSpec::count(wound.boxes().term(), None, 0..=20));
    }
    counts.extend([
        StatSpec::count(Number::Range.term(), None, 0..=80),
        StatSpec::count(Number::Reload.term(), Some("RV"), 0..=99),
        StatSpec::count(Number::Shots.term(), None, 0..=99),
        StatSpec::count(Number::Channel.term(), None, 0..=99),
        StatSpec::count(Number::Piercing.term(), Some("p"), 0..=99),
        StatSpec::count(Number::Targets.term(), None, 0..=60),
    ]);
    counts
}

/// Takes out the dice notation's `a1`, `d1`, `b2`, `n2`, `Advantage` and `Disadvantage`, and gives
/// the rest of the text. They count only at the end of a part, since `A` and `B` are statistics too.
fn take_mods(text: &str) -> (String, Mods) {
    let mut all_mods = Mods::NONE;
    let mut parts = Vec::new();
    for part in text.split([',', ';']) {
        let mut words: Vec<&str> = part.split_whitespace().collect();
        // Piercing may stand among the modifiers, but it is one of the form's counts.
        let mut piercing_words = Vec::new();
        while let Some(&word) = words.last()
            && let Some(mods) = mods_in_letters(word)
        {
            if mods.piercing == 0 {
                all_mods = all_mods + mods;
            } else {
                piercing_words.push(word);
            }
            words.pop();
        }
        words.extend(piercing_words);
        parts.push(words.join(" "));
    }
    (parts.join(","), all_mods)
}

fn mods_in_letters(word: &str) -> Option<Mods> {
    if word.len() < 2 || !word.starts_with(['a', 'd', 'b', 'n', 'p']) {
        return None;
    }
    Mods::parse(&word.trim_end_matches('.').into()).ok()?.if_any()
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
