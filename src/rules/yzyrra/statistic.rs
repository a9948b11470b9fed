//! The numbers on a sheet: the fixed ones, and skills, affinities and immunities of any name.

use std::sync::LazyLock;

use strum::VariantArray;

use super::first_roll::Bloom;
use super::words::{self, Token};
use crate::rules::condition::Condition;
use crate::rules::roll::Modifier;
use crate::rules::stats::{STATISTIC, StatSpec, Stats};
use crate::rules::term::{Vocabulary, vocabulary};
use crate::rules::{Refusal, Sheet, Term};
use crate::text::{Typed, fold, is_a_slip_for, same, signed};

/// Of skills, affinities and immunities together.
const MOST_ENTRIES: usize = 60;

vocabulary! {
    pub enum Statistic {
        Agility,
        Wits,
        Hp = "HP",
        Defense,
        Resistance,
        Move,
        MeleeAccuracy = "Melee Accuracy",
        RangedAccuracy = "Ranged Accuracy",
        MagicalAccuracy = "Magical Accuracy",
        MeleeEvasion = "Melee Evasion",
        RangedEvasion = "Ranged Evasion",
        MagicalEvasion = "Magical Evasion",
    }
}

pub static SHEET: LazyLock<Vec<StatSpec>> = LazyLock::new(|| {
    let spec = |&stat: &Statistic| {
        let (short, default, range) = match stat {
            Statistic::Agility => (Some("AGI"), Some(0), STATISTIC),
            Statistic::Wits => (Some("WIT"), Some(0), STATISTIC),
            Statistic::Hp => (None, Some(20), 1..=999),
            Statistic::Defense => (Some("DEF"), Some(0), 0..=99),
            Statistic::Resistance => (Some("RES"), Some(0), 0..=99),
            Statistic::Move => (None, Some(5), 0..=99),
            _ => (None, None, STATISTIC),
        };
        StatSpec {
            name: stat.term(),
            short,
            default,
            range,
            rolled: stat <= Statistic::Wits,
            shifts: stat != Statistic::Hp,
        }
    };
    Statistic::VARIANTS
        .iter()
        .map(spec)
        .chain([StatSpec::count(Sheet::SIZE, None, 1..=2)])
        .collect()
});

/// What a sheet holds under a name of the players' own. Its kind is stored as part of that name.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    CrossroadSkill,
    Affinity,
    Immunity,
    Skill,
}

impl Entry {
    const ALL: [Self; 4] = [Self::CrossroadSkill, Self::Affinity, Self::Immunity, Self::Skill];

    fn affixes(self) -> (&'static str, &'static str) {
        match self {
            Self::CrossroadSkill => ("", " (Crossroad)"),
            Self::Affinity => ("", " affinity"),
            Self::Immunity => ("immune to ", ""),
            Self::Skill => ("", ""),
        }
    }

    pub fn key(self, name: &Term) -> Term {
        let (before, after) = self.affixes();
        format!("{before}{}{after}", name.as_str()).into()
    }

    fn of(key: &Term) -> Option<(Self, Term)> {
        let read = |kind: Self| {
            let (before, after) = kind.affixes();
            Some((kind, key.as_str().strip_prefix(before)?.strip_suffix(after)?.to_owned().into()))
        };
        Self::ALL.into_iter().find_map(read).filter(|_| SHEET.iter().all(|spec| spec.name != *key))
    }

    pub fn all(self, stats: &Stats) -> impl Iterator<Item = (Term, i32)> {
        stats.0.iter().filter_map(move |(key, value)| {
            Self::of(key).filter(|(kind, _)| *kind == self).map(|(_, name)| (name, *value))
        })
    }

    pub fn value(self, stats: &Stats, name: &Term) -> i32 {
        self.all(stats)
            .find(|(own, _)| same(own.as_str(), name.as_str()))
            .map_or(0, |(_, value)| value)
    }

    fn is_a_skill(self) -> bool {
        matches!(self, Self::Skill | Self::CrossroadSkill)
    }
}

pub struct Skill {
    pub name: Term,
    rank: i32,
    is_crossroad: bool,
}

pub fn skills(stats: &Stats) -> impl Iterator<Item = Skill> {
    [Entry::CrossroadSkill, Entry::Skill].into_iter().flat_map(|kind| {
        kind.all(stats).map(move |(name, rank)| Skill {
            name,
            rank,
            is_crossroad: kind == Entry::CrossroadSkill,
        })
    })
}

pub fn skill(stats: &Stats, name: &Term) -> Option<Skill> {
    skills(stats).find(|skill| same(skill.name.as_str(), name.as_str()))
}

pub fn modifiers(sheet: &Sheet, condition: &Condition, name: &Term) -> Vec<Modifier> {
    match skill(&sheet.stats, name) {
        Some(Skill { name, rank, is_crossroad }) => {
            let bloom = is_crossroad
                .then(|| Modifier::mods(Term::fixed("Crossroad skill"), Bloom::Single.mods()));
            [Modifier::statistic(name, rank)].into_iter().chain(bloom).collect()
        }
        None if name.read::<Statistic>().is_some() => {
            vec![Modifier::statistic(name.clone(), sheet.stat(name) + condition.shift(name))]
        }
        None => vec![Modifier::statistic(format!("{}, untrained", name.as_str()).into(), 0)],
    }
}

pub fn describe(stats: &Stats) -> Vec<String> {
    let lines = [
        (Entry::CrossroadSkill, "Crossroad skills"),
        (Entry::Skill, "Skills"),
        (Entry::Affinity, "Affinities"),
        (Entry::Immunity, "Immune to"),
    ]
    .map(|(kind, heading)| {
        let each = kind.all(stats).map(|(name, value)| {
            if kind == Entry::Immunity {
                name.to_string()
            } else {
                format!("{name} {}", signed(value))
            }
        });
        let each = each.collect::<Vec<_>>().join(" · ");
        (!each.is_empty()).then(|| format!("{heading}: {each}"))
    });
    lines.into_iter().flatten().collect()
}

/// Reads `AGI 2, Stealth 3 (Crossroad), Fire affinity 2, immune to Stun`.
pub fn read(typed: &Typed, stats: &mut Stats) -> Result<(), Refusal> {
    let mut given = Stats::default();
    for (part, tokens) in words::parts(typed) {
        for (name, value) in tokens.as_deref().and_then(pairs).ok_or(Refusal::Stats(part))? {
            let key = key(&name)?;
            if Entry::of(&key).is_some() && !STATISTIC.contains(&value) {
                return Err(Refusal::out_of_range(&key, &STATISTIC));
            }
            given.put(&key, value, &SHEET)?;
        }
    }
    for (key, value) in given.0 {
        let entry = Entry::of(&key);
        if let Some((kind, name)) = &entry {
            let is_it = |(other, theirs): (Entry, Term)| {
                (other == *kind || (other.is_a_skill() && kind.is_a_skill()))
                    && same(theirs.as_str(), name.as_str())
            };
            stats.0.retain(|old, _| !Entry::of(old).is_some_and(is_it));
        }
        // A Crossroad skill has its Bloom at any rank. Anything else of 0 is taken off the sheet.
        if value != 0 || entry.is_none_or(|(kind, _)| kind == Entry::CrossroadSkill) {
            stats.0.insert(key, value);
        }
    }
    match stats.0.keys().filter_map(Entry::of).count() {
        ..=MOST_ENTRIES => Ok(()),
        _ => Err(Refusal::Impossible(format!(
            "A sheet holds at most {MOST_ENTRIES} skills, affinities and immunities. Setting one to 0 makes room."
        ))),
    }
}

const CROSSROAD: &[&str] = &["crossroad", "crossroads"];
const IMMUNE: &[&str] = &["immune", "immunity"];
pub const AFFINITY: &[&str] = &["affinity"];

/// Each run of words with its number, whichever comes first.
fn pairs(tokens: &[Token]) -> Option<Vec<(Vec<&Token>, i32)>> {
    let numbers_first = tokens.first()?.number().is_some();
    let mut pairs: Vec<(Vec<&Token>, Option<i32>)> = Vec::new();
    for token in tokens {
        match (token.number(), pairs.last_mut()) {
            (Some(number), _) if numbers_first => pairs.push((Vec::new(), Some(number))),
            (Some(number), Some((_, blank @ None))) => *blank = Some(number),
            (Some(_), _) => return None,
            (None, Some((name, value)))
                if numbers_first || value.is_none() || token.is(CROSSROAD) =>
            {
                name.push(token)
            }
            (None, _) => pairs.push((vec![token], None)),
        }
    }
    let complete = |(name, value): (Vec<_>, Option<i32>)| {
        let is_immunity = name.iter().any(|token: &&Token| token.is(IMMUNE));
        Some((name, value.or(is_immunity.then_some(1))?))
    };
    pairs.into_iter().map(complete).collect()
}

fn key(tokens: &[&Token]) -> Result<Term, Refusal> {
    let marks = [
        (IMMUNE, Entry::Immunity),
        (AFFINITY, Entry::Affinity),
        (CROSSROAD, Entry::CrossroadSkill),
        (&["skill"], Entry::Skill),
    ];
    let is_marked = |mark| tokens.iter().any(|token| token.is(mark));
    let kind = marks.iter().find(|(mark, _)| is_marked(mark)).map(|(_, kind)| *kind);
    let is_own = |(at, token): &(usize, &&Token)| {
        !(marks.iter().any(|(mark, _)| token.is(mark))
            || (*at < 2 && token.is(&["to"]))
            || (*at == 0 && token.is(&["and"])))
    };
    let name = words::name(tokens.iter().enumerate().filter(is_own).map(|(_, token)| *token))?;
    let spellings = [
        ("defence", "defense"),
        ("magic ", "magical "),
        ("hit points", "hp"),
        ("health", "hp"),
        ("movement", "move"),
    ];
    let spelled = spellings
        .iter()
        .fold(fold(name.as_str()), |text, (theirs, ours)| text.replace(theirs, ours));
    let is_it = |spec: &&StatSpec| {
        [Some(spec.name.as_str()), spec.short]
            .into_iter()
            .flatten()
            .any(|word| same(word, &spelled))
    };
    let near = SHEET.iter().find(|spec| is_a_slip_for(&spelled, spec.name.as_str()));
    match (kind, SHEET.iter().find(is_it), near) {
        (None | Some(Entry::Skill), Some(spec), _) => Ok(spec.name.clone()),
        (Some(Entry::CrossroadSkill), Some(spec), _) => Err(Refusal::Impossible(format!(
            "{} is a statistic, so it cannot be a Crossroad skill.",
            spec.name
        ))),
        (None, _, Some(near)) => Err(Refusal::Impossible(format!(
            "Did you mean {}? For a skill of that name, write `skill` before “{name}”.",
            near.name
        ))),
        (kind, ..) => Ok(kind.unwrap_or(Entry::Skill).key(&name)),
    }
}
