//! Abilities in the book's notation: `Elevated, spend x STR: deal x Slash DMG; Stagger, 1 round`.

use super::affliction::{Affliction, Stance};
use super::boon::Boon;
use super::gear::{DamageType, Reach};
use super::said::Said;
use super::statistic;
use super::statistic::{Pool, Statistic, Trait};
use crate::rules::game::prelude::*;
use crate::rules::model;

vocabulary! { #[derive(Default)] pub enum Speed { Constant, Instant, Fast, #[default] Normal, Slow }
}

/// A number, or so many times x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Magnitude {
    Fixed(i32),
    X(i32),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    Deal(Magnitude, DamageType),
    /// Added to the damage of an attack.
    Extra(Magnitude),
    Block(Magnitude),
    Heal(Magnitude, Pool),
    Afflict(Affliction),
    /// On the ability's own user.
    Suffer(Affliction),
    Cure(Affliction),
    Boon(Boon),
    Shift(Magnitude, Term),
    /// Advantage, or disadvantage when negative, on one statistic's rolls or on all.
    Edge(i32, Option<Statistic>),
    ForTheGm(Typed),
}

#[derive(Default)]
pub struct Ability {
    pub name: Term,
    pub speed: Speed,
    pub boons: Vec<Boon>,
    pub costs: Vec<(Magnitude, Pool)>,
    /// The conditions that only the GM can judge.
    pub requirements: Vec<Typed>,
    pub clauses: Vec<Timed>,
    pub reach: Option<Reach>,
    pub range: Option<i32>,
}

fn word<V: Vocabulary>(text: &str) -> Option<V> {
    V::VARIANTS.iter().copied().find(|&word| text.eq_ignore_ascii_case(word.into()))
}

/// Without the words that only pad a phrase out.
fn words(folded: &str) -> Vec<&str> {
    const FILLERS: [&str; 11] =
        ["target", "the", "to", "on", "for", "of", "gain", "gains", "inflict", "rolls", "points"];
    folded.split([' ', '.']).filter(|word| !word.is_empty() && !FILLERS.contains(word)).collect()
}

/// A clause, with the rounds that it lasts if it says.
pub type Timed = (Clause, Option<Magnitude>);

impl Magnitude {
    fn read(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|n| (-99..=99).contains(n));
        match text.strip_suffix(['x', '×']) {
            Some("" | "+") => Some(Self::X(1)),
            Some("-") => Some(Self::X(-1)),
            Some(times) => number(times).map(Self::X),
            None => number(text).map(Self::Fixed),
        }
    }

    fn positive(text: &str) -> Option<Self> {
        Self::read(text).filter(|it| it.at(1) > 0)
    }

    pub fn at(self, x: i32) -> i32 {
        match self {
            Self::Fixed(number) => number,
            Self::X(times) => times * x,
        }
    }
}

impl Clause {
    fn read(words: &[&str]) -> Option<Self> {
        const HEALS: [&str; 8] =
            ["heal", "heals", "restore", "restores", "recover", "regain", "cure", "cures"];
        let is_damage = |word: &str| matches!(word, "dmg" | "damage");
        let shiftable = |text: &str| {
            statistic::named(text)
                .map(Statistic::term)
                .or(statistic::named(&text.replace("armor", "armour")).map(Trait::term))
        };
        let edge = |word| match word {
            "advantage" | "adv" => Some(1),
            "disadvantage" | "dis" => Some(-1),
            _ => None,
        };
        Some(match *words {
            ["deal" | "deals", amount, ref rest @ ..] => {
                let kind = match rest.iter().filter(|word| !is_damage(word)).collect::<Vec<_>>()[..]
                {
                    [] => DamageType::Basic,
                    [kind] => word(kind)?,
                    _ => return None,
                };
                let size = Magnitude::positive(amount)?;
                if amount.starts_with('+') { Self::Extra(size) } else { Self::Deal(size, kind) }
            }
            [amount, dmg] if is_damage(dmg) && amount.starts_with('+') => {
                Self::Extra(Magnitude::positive(amount)?)
            }
            ["block" | "blocks", amount] | ["block" | "blocks", amount, "dmg" | "damage"] => {
                Self::Block(Magnitude::positive(amount)?)
            }
            [verb, what, ref rest @ ..] if HEALS.contains(&verb) => {
                match (Magnitude::positive(what), rest) {
                    (Some(amount), []) => Self::Heal(amount, Pool::Stamina),
                    (Some(amount), [pool]) => Self::Heal(amount, statistic::named(pool)?),
                    (None, []) => Self::Cure(Affliction::from_verb(what)?),
                    _ => return None,
                }
            }
            [how] if edge(how).is_some() => Self::Edge(edge(how)?, None),
            [how, stat] if edge(how).is_some() => {
                Self::Edge(edge(how)?, Some(statistic::named(stat)?))
            }
            [it, "self"] | ["become", it] => {
                word(it).map(Self::Boon).or(Affliction::from_verb(it).map(Self::Suffer))?
            }
            [it] => word(it).map(Self::Boon).or(Affliction::from_verb(it).map(Self::Afflict))?,
            [a, b] => [(a, b), (b, a)]
                .into_iter()
                .find_map(|(by, stat)| Some(Self::Shift(Magnitude::read(by)?, shiftable(stat)?)))?,
            _ => return None,
        })
    }

    pub fn is_hostile(&self) -> bool {
        match self {
            Self::Deal(..) | Self::Afflict(_) => true,
            Self::Shift(by, _) => by.at(1) < 0,
            Self::Edge(by, _) => *by < 0,
            _ => false,
        }
    }
}

impl Ability {
    pub fn read(name: Term, stored: &model::Ability) -> Result<Self> {
        let speed = stored.speed.as_ref().map(|typed| {
            pick_word("speed", typed, Speed::VARIANTS.iter().copied(), |&speed| speed.into())
        });
        let speed = speed.transpose()?.unwrap_or_default();
        let mut ability = Self { name, speed, ..Self::default() };
        let text = stored.text.as_str();
        let (conditions, effects) = text.split_once([':', '：']).unwrap_or(("", text));

        Typed::parts(conditions, &[',', ';']).for_each(|part| ability.read_condition(part));
        Typed::parts(effects, &[';', '\n']).for_each(|part| ability.read_effect(part));
        if ability.clauses.is_empty() {
            return Err(Refusal::NoAbilityText);
        }
        Ok(ability)
    }

    fn read_condition(&mut self, part: Typed) {
        let text = fold(part.as_str());
        let cost = match words(&text)[..] {
            ["spend", amount, pool] | [amount, pool] => {
                Magnitude::positive(amount).zip(statistic::named(pool))
            }
            _ => None,
        };
        match (cost, word(text.trim_start_matches("if ").trim_start_matches("while "))) {
            (Some(cost), _) => self.costs.push(cost),
            (_, Some(boon)) => self.boons.push(boon),
            _ => self.requirements.push(part),
        }
    }

    /// An effect is automatic only if all that follows its commas can be read too.
    fn read_effect(&mut self, part: Typed) {
        let text = fold(part.as_str());
        let (mut rounds, mut reach, mut range, mut rest) =
            (None, self.reach, self.range, Vec::new());
        for phrase in text.split(',') {
            match words(phrase)[..] {
                [ref head @ .., count, "round" | "rounds"]
                    if count == "one" || Magnitude::positive(count).is_some() =>
                {
                    rounds = Magnitude::positive(count).or(Some(Magnitude::Fixed(1)));
                    rest.extend(head);
                }
                ["range", metres] | ["range", metres, "m" | "metres" | "meters"]
                    if metres.trim_end_matches('m').parse::<u8>().is_ok() =>
                {
                    range = metres.trim_end_matches('m').parse().ok()
                }
                [kind] if word::<Reach>(kind).is_some() => reach = word(kind),
                ref other => rest.extend(other),
            }
        }
        let is_timeless = |clause: &Clause| match clause {
            Clause::Afflict(it) | Clause::Suffer(it) => it.is_lasting(),
            Clause::Deal(..) | Clause::Heal(..) | Clause::Extra(_) | Clause::Block(_) => true,
            _ => false,
        };
        let clause = Clause::read(&rest).filter(|clause| rounds.is_none() || !is_timeless(clause));
        // The book gives nothing for a passive ability's healing to go by.
        let clause = clause.filter(|clause| {
            !(self.is_passive()
                && matches!(clause, Clause::Heal(..) | Clause::Cure(_) | Clause::Suffer(_)))
        });
        // Nor does it say when one would pay for a boon, for Dash or for Armour.
        let is_standing = |clause: &Clause| {
            matches!(clause, Clause::Boon(_))
                || matches!(clause, Clause::Shift(by, stat) if by.at(1) > 0 && stat.read::<Trait>().is_some())
        };
        let clause = clause
            .filter(|clause| !(self.is_passive() && !self.costs.is_empty() && is_standing(clause)));
        if clause.is_some() || rest.is_empty() {
            (self.reach, self.range) = (reach, range);
        }
        if !rest.is_empty() {
            self.clauses
                .push(clause.map_or((Clause::ForTheGm(part), None), |clause| (clause, rounds)));
        }
    }

    pub fn all(sheet: &Sheet) -> impl Iterator<Item = Self> {
        sheet.abilities.iter().filter_map(|(name, stored)| Self::read(name.clone(), stored).ok())
    }

    pub fn of(sheet: &Sheet, name: Option<&Term>) -> Option<Self> {
        Self::read(name?.clone(), sheet.abilities.get(name?)?).ok()
    }

    pub fn is_passive(&self) -> bool {
        self.speed <= Speed::Instant
    }

    /// Whether using it is a clash.
    pub fn is_hostile(&self) -> bool {
        self.clauses
            .iter()
            .any(|(clause, _)| clause.is_hostile() || matches!(clause, Clause::Extra(_)))
    }

    pub fn block(&self, x: i32) -> i32 {
        self.clauses
            .iter()
            .map(|(clause, _)| if let Clause::Block(amount) = clause { amount.at(x) } else { 0 })
            .sum()
    }

    pub fn has_x(&self) -> bool {
        self.costs.iter().any(|(amount, _)| matches!(amount, Magnitude::X(_)))
    }

    /// Whether its other conditions hold: as an affliction, a stance, or the GM's note in the same words.
    pub fn is_noted(&self, condition: &Condition) -> bool {
        let is_noted = |requirement: &Typed| {
            let text = fold(requirement.as_str());
            let state = text.trim_start_matches("if ").trim_start_matches("while ");
            word::<Affliction>(state).is_some_and(|it| condition.has(it) || condition.track(it) > 0) || word(state) == Some(Stance::of(condition)) ||
            condition.effects.iter().any(|effect| matches!(&effect.what, What::Note(note) if same(note.text.as_str(), requirement.as_str())))
        };
        self.requirements.iter().all(is_noted)
    }

    pub fn left_to_the_gm(&self) -> Value {
        let effects = self.clauses.iter().filter_map(|(clause, _)| {
            if let Clause::ForTheGm(text) = clause { Some(text) } else { None }
        });
        let all = self.requirements.iter().chain(effects);
        Value::all(all.map(|text| Phrase::Quoted(text.as_str().into())))
    }
}

/// Without its sign.
impl From<Magnitude> for Value {
    fn from(magnitude: Magnitude) -> Self {
        match magnitude {
            Magnitude::Fixed(number) => number.abs().into(),
            Magnitude::X(times) => Said::X(Some(times.abs()).filter(|times| *times != 1)).into(),
        }
    }
}

impl Ability {
    pub fn told(&self) -> Value {
        let applied = self.clauses.iter().filter_map(|(clause, rounds)| {
            let told = match *clause {
                Clause::Deal(amount, kind) => Said::Deals(amount.into(), kind.term()).into(),
                Clause::Extra(amount) => Said::Extra(amount.into()).into(),
                Clause::Block(amount) => Said::Blocks(amount.into()).into(),
                Clause::Heal(amount, pool) => Said::Heals(amount.into(), pool.term()).into(),
                Clause::Afflict(it) => it.into(),
                Clause::Suffer(it) => Said::Suffers(it.term()).into(),
                Clause::Cure(it) => Said::Cures(it.term()).into(),
                Clause::Boon(boon) => boon.into(),
                Clause::Shift(by, ref stat) => {
                    Said::Shifts(stat.clone(), by.at(1) < 0, by.into()).into()
                }
                Clause::Edge(by, stat) => Said::Edge(by < 0, stat.map(Statistic::term)).into(),
                Clause::ForTheGm(_) => return None,
            };
            Some(match *rounds {
                Some(it) => Said::ForRounds(told, it.into(), it == Magnitude::Fixed(1)).into(),
                None => told,
            })
        });
        let (reach, range) = Reach::with_range(self.reach, self.range);
        let reach = (self.is_hostile() && !self.is_passive()).then(|| reach.term());
        let costs =
            self.costs.iter().map(|&(by, pool)| Said::Amount(by.into(), pool.term()).into());
        let (boons, costs) = (self.boons.iter().map(|it| it.term()).collect(), costs.collect());
        let (speed, applied) = (self.speed.term(), applied.collect());
        Said::Ability(speed, reach, range, boons, costs, applied, self.left_to_the_gm()).into()
    }
}
