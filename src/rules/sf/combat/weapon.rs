//! Weapons and attack spells: how they are typed, and what they do.

use std::fmt::{self, Display};

use strum::VariantArray;

use super::range::Band;
use super::wounds::Wound;
use crate::dice::Mods;
use crate::rules::sf::statistic::{Statistic, initial};
use crate::rules::stats::StatSpec;
use crate::rules::term::{Vocabulary, vocabulary};
use crate::rules::{Actor, Refusal, Term, sheet};
use crate::text::{Typed, fold, listed};

pub const UNARMED: Term = Term::fixed("Unarmed");

vocabulary! {
    enum Number { Range, Reload, Shots, Channel, Piercing }
}

vocabulary! {
    enum Reach { Melee = "melee", Ranged = "ranged" }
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
    pub piercing: i32,
}

/// Reads `Agility, 2 Minor, 1 Major, Medium range, reload 2, p1`, in any order, with or without commas.
pub fn parse(typed: &Typed) -> Result<sheet::Weapon, Refusal> {
    let mut weapon = sheet::Weapon::default();
    let words: Vec<Term> = [Statistic::terms(), Band::terms(), Reach::terms()].concat();
    let specs = specs();
    for part in fold(typed.as_str()).replace("very long", "verylong").split([',', ';']) {
        let unreadable = || {
            let example = "`Agility, 1 Major, Medium range, reload 2, p1`";
            Refusal::Impossible(format!(
                "I can't read “{}” as part of a weapon. Write one like {example}.",
                Typed::from(part)
            ))
        };
        let mut tokens = tokens(part).into_iter().peekable();
        while let Some(token) = tokens.next() {
            let mut number = || {
                tokens
                    .next_if(|next| next.parse::<i32>().is_ok())
                    .and_then(|next| next.parse().ok())
            };
            let is_word = |word: &&Term| fold(word.as_str()).replace(' ', "") == token;
            let (name, value) = if let Ok(count) = token.parse::<i32>() {
                (tokens.next().ok_or_else(unreadable)?, Some(count))
            } else if let Some(word) = words.iter().find(is_word) {
                weapon.words.push(word.clone());
                continue;
            } else {
                (token, number())
            };
            let initialled = Statistic::VARIANTS
                .iter()
                .find(|&&s| initial(s).is_some_and(|i| i.eq_ignore_ascii_case(&name)));
            match (initialled, value) {
                (Some(stat), None) => weapon.words.push(stat.term()),
                // As in `Medium range`.
                (None, None) if name == "range" => {}
                _ => {
                    let name = StatSpec::find(&specs, &name.into()).map_err(|_| unreadable())?;
                    let value = value.unwrap_or(1);
                    if let Some(spec) =
                        specs.iter().find(|spec| spec.name == *name && !spec.range.contains(&value))
                    {
                        return Err(Refusal::out_of_range(name, &spec.range));
                    }
                    if weapon
                        .stats
                        .0
                        .insert(name.clone(), value)
                        .is_some_and(|before| before != value)
                    {
                        return Err(Refusal::StatTwice(name.clone()));
                    }
                }
            }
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

fn specs() -> Vec<StatSpec> {
    let tiers =
        Wound::VARIANTS.iter().map(|wound| StatSpec::count(wound.boxes().term(), None, 0..=20));
    let numbers = [
        (Number::Range, None, 80),
        (Number::Reload, Some("RV"), 99),
        (Number::Shots, None, 99),
        (Number::Channel, None, 99),
        (Number::Piercing, Some("p"), 99),
    ];
    tiers
        .chain(numbers.map(|(name, short, most)| StatSpec::count(name.term(), short, 0..=most)))
        .collect()
}

/// Runs of letters and runs of digits, without the words that only pad them out.
fn tokens(text: &str) -> Vec<String> {
    const FILLERS: [&str; 10] =
        ["stat", "statistic", "with", "and", "damage", "dmg", "wound", "wounds", "m", "metres"];
    let chars: Vec<char> =
        text.chars().map(|c| if ":=[]().".contains(c) { ' ' } else { c }).collect();
    let runs =
        chars.chunk_by(|a, b| (a.is_ascii_digit(), *a == ' ') == (b.is_ascii_digit(), *b == ' '));
    runs.map(String::from_iter)
        .filter(|run| !run.trim().is_empty() && !FILLERS.contains(&run.as_str()))
        .collect()
}

impl From<&sheet::Weapon> for Weapon {
    fn from(stored: &sheet::Weapon) -> Self {
        let number = |name: Number| stored.stats.get(&name.term());
        let reach = stored.words.iter().find_map(Term::read::<Reach>);
        let range = stored
            .words
            .iter()
            .find_map(Term::read)
            .or(number(Number::Range).and_then(Band::of_metres));
        let range =
            range.unwrap_or(if reach == Some(Reach::Ranged) { Band::Short } else { Band::Touch });
        let is_melee = reach.map_or(range <= Band::Adjacent, |reach| reach == Reach::Melee);
        let damage = Wound::VARIANTS
            .iter()
            .filter_map(|&wound| Some((wound, stored.stats.get(&wound.boxes().term())?)));
        let damage: Vec<_> = damage.collect();
        let shots = number(Number::Shots).filter(|shots| *shots > 0);
        Self {
            stat: stored.words.iter().find_map(Term::read).unwrap_or(if is_melee {
                Statistic::Brawn
            } else {
                Statistic::Agility
            }),
            damage: if damage.is_empty() { vec![(Wound::Minor, 1)] } else { damage },
            range,
            is_melee,
            reload: number(Number::Reload).unwrap_or(shots.is_some().into()),
            shots: shots.unwrap_or(1),
            channel: number(Number::Channel).unwrap_or(0),
            piercing: number(Number::Piercing).unwrap_or(0),
        }
    }
}

impl Weapon {
    /// The weapon of that name, or else bare hands.
    pub fn of(actor: &Actor, name: Option<&Term>) -> Self {
        name.and_then(|name| actor.sheet.weapons.get(name))
            .unwrap_or(&sheet::Weapon::default())
            .into()
    }

    /// How far past its own range a target is, if it can get there at all.
    pub fn bands_past(&self, target: Band) -> Option<i32> {
        match (target as i32 - self.range as i32).max(0) {
            _ if self.is_melee && target <= Band::Adjacent => Some(0),
            past => Some(past).filter(|&past| !self.is_melee || past <= 1),
        }
    }
}

impl Display for Weapon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let damage =
            listed(self.damage.iter().map(|(wound, count)| format!("{count} {}", wound.boxes())));
        let reach = if self.is_melee { Reach::Melee } else { Reach::Ranged };
        write!(f, "{}, {damage}, {reach}, {}", self.stat, self.range)?;
        if self.piercing > 0 {
            write!(f, ", {}", Mods { piercing: self.piercing, ..Mods::NONE })?;
        }
        if self.reload > 0 {
            write!(f, ", Shots {}, Reload {}", self.shots, self.reload)?;
        }
        if self.channel > 0 {
            write!(f, ", Channel {}", self.channel)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        parse(&text.into())
            .map(|stored| Weapon::from(&stored).to_string())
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
