//! The numbers on a sheet: the fixed ones, and skills, affinities and immunities of any name.

use super::SPEC;
use super::first_roll::Bloom;
use super::said::Said;
use crate::rules::game::prelude::*;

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

pub fn sheet() -> Vec<StatSpec> {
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
        let (rolled, shifts) = (stat <= Statistic::Wits, stat != Statistic::Hp);
        StatSpec { default, rolled, shifts, ..StatSpec::count(stat.term(), short, range) }
    };
    Statistic::VARIANTS.iter().map(spec).chain([StatSpec::size()]).collect()
}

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
        [before, name.as_str(), after].concat().into()
    }

    pub fn of(key: &Term) -> Option<(Self, Term)> {
        let read = |kind: Self| {
            let (before, after) = kind.affixes();
            Some((kind, key.as_str().strip_prefix(before)?.strip_suffix(after)?.to_owned().into()))
        };
        Self::ALL
            .into_iter()
            .find_map(read)
            .filter(|_| SPEC.stats.iter().all(|spec| spec.name != *key))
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

    pub fn is_a_skill(self) -> bool {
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
        let is_crossroad = kind == Entry::CrossroadSkill;
        kind.all(stats).map(move |(name, rank)| Skill { name, rank, is_crossroad })
    })
}

pub fn skill(stats: &Stats, name: &Term) -> Option<Skill> {
    skills(stats).find(|skill| same(skill.name.as_str(), name.as_str()))
}

pub fn modifiers(
    sheet: &Sheet,
    condition: &Condition,
    name: &Term,
    settings: &Settings,
) -> Vec<Modifier> {
    match skill(&sheet.stats, name) {
        Some(Skill { name, rank, is_crossroad }) => {
            let bloom = is_crossroad
                .then(|| Modifier::mods(Term::fixed("Crossroad skill"), Bloom::Single.mods()));
            [Modifier::statistic(name.clone(), rank + condition.shift(&name))]
                .into_iter()
                .chain(bloom)
                .collect()
        }
        None => untrained(sheet, condition, name, settings),
    }
}

/// A name that is none of the sheet's skills.
fn untrained(
    sheet: &Sheet,
    condition: &Condition,
    name: &Term,
    settings: &Settings,
) -> Vec<Modifier> {
    let stat = Statistic::VARIANTS.iter().copied().find(|&stat| same(stat.into(), name.as_str()));
    match (stat, fold(name.as_str()).strip_suffix(" affinity")) {
        (Some(stat), _) => {
            let value = |stat: Statistic| SPEC.stat(sheet, stat) + condition.shift(&stat.term());
            let evasion = settings.get(&super::EVASION_BASE).0;
            let basis = match stat {
                Statistic::MeleeEvasion => evasion + value(Statistic::Wits),
                Statistic::RangedEvasion => evasion + value(Statistic::Agility),
                Statistic::MagicalEvasion => evasion,
                Statistic::MeleeAccuracy => value(Statistic::Agility),
                Statistic::RangedAccuracy => value(Statistic::Wits),
                _ => 0,
            };
            let is_stated = sheet.stats.get(&stat.term()).is_some();
            vec![Modifier::statistic(stat.term(), value(stat) + if is_stated { 0 } else { basis })]
        }
        (_, Some(element)) => vec![Modifier::statistic(
            name.clone(),
            super::weapon::affinity(sheet, condition, &element.to_owned().into()),
        )],
        _ => vec![Modifier::statistic(
            [name.as_str(), ", untrained"].concat().into(),
            condition.shift(name),
        )],
    }
}

pub fn describe(stats: &Stats) -> Vec<Value> {
    let line = |kind: Entry, heading: fn(Value) -> Said| {
        let ranks = kind.all(stats).map(|(name, value)| match kind {
            Entry::Immunity => Value::from(name),
            _ => Phrase::Pair { name, value: Value::signed(value) }.into(),
        });
        Some(Value::all(ranks)).filter(|all| !all.is_nothing()).map(heading).into()
    };
    vec![
        line(Entry::CrossroadSkill, Said::CrossroadSkills),
        line(Entry::Skill, Said::Skills),
        line(Entry::Affinity, Said::Affinities),
        line(Entry::Immunity, Said::Immunities),
    ]
}
