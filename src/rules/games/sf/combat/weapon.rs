//! Weapons and attack spells: how they are typed, and what they do.

use super::range::Band;
use super::wounds::Wound;
use crate::rules::game::prelude::*;
use crate::rules::game::weapon_text::{ExclusiveGroup, WeaponForm, WordField};
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::{Statistic, initial};

pub const UNARMED: Term = Term::fixed("Unarmed");

vocabulary! {
    /// The names under which a weapon's numbers are stored, besides its wounds.
    enum SfWeaponNumber { Range, Reload, Shots, Channel, Piercing, Targets, Advantage, Bonus }
}

vocabulary! {
    /// The kind of attack that a weapon makes.
    pub enum SfReach { Melee = "melee", Ranged = "ranged" }
}

/// A stored weapon, with the usual value for whatever that does not say.
#[derive(Clone, Debug)]
pub struct SfWeapon {
    pub stat: Statistic,
    /// How many wounds of each tier it deals.
    pub damage: Vec<(Wound, i32)>,
    pub range: Band,
    pub is_melee: bool,
    /// The actions that a reload takes. With 0, it needs none.
    pub reload: i32,
    /// The attacks that it makes between reloads.
    pub shots: i32,
    /// The actions of channelling that come before an attack.
    pub channel: i32,
    /// For each attack with it.
    pub mods: Mods,
    /// The most that one attack can have.
    pub targets: usize,
}

/// Reads `Agility, 2 Minor, 1 Major, Medium range, reload 2, p1`.
pub fn parse(typed: &Typed) -> Result<Weapon> {
    const EXAMPLE: &str = "Agility, 1 Major, Medium range, reload 2, p1";

    let (text, mods) = take_mods(&fold(typed.as_str()));
    let mut weapon = weapon_form().read(&text).map_err(|error| error.with_example(EXAMPLE))?;
    if mods.advantage != 0 {
        weapon.stats.0.insert(SfWeaponNumber::Advantage.term(), mods.advantage);
    }
    if mods.bonus != 0 {
        weapon.stats.0.insert(SfWeaponNumber::Bonus.term(), mods.bonus);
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
    words.extend(SfReach::terms().into_iter().map(WordField::new));

    let mut ranges = Band::terms();
    ranges.push(SfWeaponNumber::Range.term());

    WeaponForm {
        words,
        counts: counts(),
        exclusive_groups: vec![
            ExclusiveGroup { what: "The statistic", members: Statistic::terms() },
            ExclusiveGroup { what: "The range", members: ranges },
            ExclusiveGroup { what: "Melee or ranged", members: SfReach::terms() },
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
        StatSpec::count(SfWeaponNumber::Range.term(), None, 0..=80),
        StatSpec::count(SfWeaponNumber::Reload.term(), Some("RV"), 0..=99),
        StatSpec::count(SfWeaponNumber::Shots.term(), None, 0..=99),
        StatSpec::count(SfWeaponNumber::Channel.term(), None, 0..=99),
        StatSpec::count(SfWeaponNumber::Piercing.term(), Some("p"), 0..=99),
        StatSpec::count(SfWeaponNumber::Targets.term(), None, 0..=60),
    ]);
    counts
}

/// Takes out the dice notation's `a1`, `d1`, `b2`, `n2`, `Advantage` and `Disadvantage`, and gives
/// the rest of the text. They count only at the end of a part, since `A` and `B` are statistics
/// too.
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

impl From<&Weapon> for SfWeapon {
    fn from(stored: &Weapon) -> Self {
        let number = |name: SfWeaponNumber| stored.stats.get(&name.term());

        let reach = stored.word::<SfReach>();
        let usual_range = if reach == Some(SfReach::Ranged) { Band::Short } else { Band::Touch };
        let range_by_metres = number(SfWeaponNumber::Range).and_then(Band::of_metres);
        let range = stored.word::<Band>().or(range_by_metres).unwrap_or(usual_range);
        let is_melee = match reach {
            Some(reach) => reach == SfReach::Melee,
            None => range <= Band::Adjacent,
        };
        let usual_statistic = if is_melee { Statistic::Brawn } else { Statistic::Agility };

        let shots = number(SfWeaponNumber::Shots).filter(|shots| *shots > 0);
        let usual_reload = if shots.is_some() { 1 } else { 0 };

        Self {
            stat: stored.word().unwrap_or(usual_statistic),
            damage: wounds_dealt(stored),
            range,
            is_melee,
            reload: number(SfWeaponNumber::Reload).unwrap_or(usual_reload),
            shots: shots.unwrap_or(1),
            channel: number(SfWeaponNumber::Channel).unwrap_or(0),
            mods: Mods {
                advantage: number(SfWeaponNumber::Advantage).unwrap_or(0),
                bonus: number(SfWeaponNumber::Bonus).unwrap_or(0),
                piercing: number(SfWeaponNumber::Piercing).unwrap_or(0),
            },
            targets: number(SfWeaponNumber::Targets).unwrap_or(1).max(1) as usize,
        }
    }
}

fn wounds_dealt(stored: &Weapon) -> Vec<(Wound, i32)> {
    let mut wounds = Vec::new();
    for &wound in Wound::VARIANTS {
        if let Some(count) = stored.stats.get(&wound.boxes().term()) {
            wounds.push((wound, count));
        }
    }
    if wounds.is_empty() { vec![(Wound::Minor, 1)] } else { wounds }
}

impl SfWeapon {
    /// The weapon of that name, or else bare hands.
    pub fn of(actor: &Actor, name: Option<&Term>) -> Self {
        match name.and_then(|name| actor.sheet.weapons.get(name)) {
            Some(stored) => Self::from(stored),
            None => Self::from(&Weapon::default()),
        }
    }

    /// How many bands past its own range a target is, or `None` if it cannot reach them at all.
    pub fn bands_past(&self, target: Band) -> Option<i32> {
        let past = (target as i32 - self.range as i32).max(0);
        if !self.is_melee {
            return Some(past);
        }
        // A melee weapon always reaches a neighbour, and stretches only one band past its own.
        if target <= Band::Adjacent {
            return Some(0);
        }
        if past <= 1 { Some(past) } else { None }
    }

    /// In words that can be typed again.
    pub fn told(&self) -> Value {
        let damage = self
            .damage
            .iter()
            .map(|&(wound, count)| Said::Count { count, what: wound.boxes().term() });
        let reach = if self.is_melee { SfReach::Melee } else { SfReach::Ranged };
        let weapon = Said::Weapon {
            stat: self.stat.term(),
            damage: Value::list(damage),
            reach: reach.term(),
            range: self.range.term(),
            mods: self.mods.if_any(),
            shots: if self.reload > 0 { Some(self.shots) } else { None },
            reload: self.reload,
            channel: if self.channel > 0 { Some(self.channel) } else { None },
        };
        let targets =
            if self.targets > 1 { Some(AbilityPhrase::Targets(self.targets)) } else { None };
        Value::commas([Value::from(weapon), targets.into()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The weapon as it is told, or else the refusal.
    fn read(text: &str) -> Result<String, String> {
        let stored = parse(&text.into()).map_err(|refusal| refusal.to_string())?;
        Ok(crate::report::markdown(SfWeapon::from(&stored).told()))
    }

    #[test]
    fn every_way_of_typing_gives_the_same_weapon() {
        for text in [
            "Agility, 2 Minor, 1 Major, Medium range, reload 2, p1",
            "minor 2 major 1 range 20 RV2 piercing 1",
            "stat: A; damage: 2 minor wounds; Major: 1; range: 15m; Reload=2; P1",
            "Agility 2 Minor 1 Major Medium range reload 2 p1",
            "major, 2 minor and piercing, reload 2, medium.",
            "2-minor, major-1, range-20, reload-2, p1",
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
            ("Minor +1", "“minor +1”"),
            ("Agility 2, Major", "Write one like"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}: {:?}", read(text));
        }
    }
}
