use serde::{Deserialize, Serialize};

use crate::dice::{DiceError, Mods};
use crate::rules::model::{Phrase, Refusal, Result, Spec, Term, Value, is_default};
use crate::text::{Typed, fold};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub source: Term,
    pub amount: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: Origin,
}

/// Who put a modifier on this roll. An effect is the rules', whoever gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    Rules,
    /// The player, without saying why.
    Stated,
    /// The GM, for this roll alone.
    Ruling,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amount {
    Statistic(i32),
    Mods(Mods),
    /// The die to throw, where a game has several. With 0 sides there is none.
    Die(u32),
}

impl From<&Modifier> for Value {
    fn from(Modifier { source, amount, .. }: &Modifier) -> Self {
        Self::from(match *amount {
            Amount::Statistic(value) => Phrase::Statistic { source: source.clone(), value },
            Amount::Mods(mods) => {
                Phrase::Mods { mods: mods.to_string().into(), source: source.clone() }
            }
            Amount::Die(sides) => {
                Phrase::Die { sides: Some(sides).filter(|it| *it > 0), source: source.clone() }
            }
        })
    }
}

impl Modifier {
    /// Reads a player's `mods`. A part between commas may name its reason: `inelegant`, `size a1`.
    pub fn stated(typed: Option<&Typed>, spec: &Spec) -> Result<Vec<Self>> {
        let Some(typed) = typed else { return Ok(Vec::new()) };
        let (mut named, mut rest) = (Vec::new(), Vec::new());
        let parse = |text: String| {
            Mods::parse(&text.into()).map_err(|why| match &spec.mods_advice {
                Some(advice) if why != DiceError::DiceInMods => {
                    Refusal::Mods { typed: typed.clone(), advice: advice.clone() }
                }
                _ => why.into(),
            })
        };
        for part in typed.as_str().split([',', ';']) {
            let words = fold(part);
            // `Double-Bloom`, and not `size -1`.
            let joined = |(name, _): &(Term, _)| fold(name.as_str()).replace(' ', "-");
            let words = spec
                .reasons
                .iter()
                .map(joined)
                .fold(words, |words, it| words.replace(&it, &it.replace('-', " ")));
            let reason = spec.reasons.iter().cloned().find_map(|(source, usual)| {
                let name = fold(source.as_str());
                let word = [name.as_str(), name.split(' ').next()?]
                    .into_iter()
                    .find(|word| words.contains(word))?;
                Some((words.replacen(word, " ", 1), source, usual))
            });
            let Some((others, source, usual)) = reason else {
                rest.push(part);
                continue;
            };
            let others = others.replace(['(', ')', ':'], " ");
            // A number with no sign is the reason's size.
            let size = others.split_whitespace().find(|it| {
                it.trim_start_matches('x').parse::<u8>().is_ok() && !it.starts_with('+')
            });
            let size = size.filter(|_| !others.contains("adv") && !others.contains("dis"));
            let given = parse(
                Vec::from_iter(others.split_whitespace().filter(|it| Some(*it) != size)).join(" "),
            )?;
            let size = size.and_then(|it| it.trim_start_matches('x').parse::<i32>().ok());
            let usual = usual.map(|it| {
                size.map_or(it, |n| Mods {
                    advantage: it.advantage.signum() * n,
                    bonus: it.bonus.signum() * n,
                    ..it
                })
            });
            // A signed number beside a boon is a further modifier.
            let is_beside = given.advantage == 0 && usual.is_some_and(|usual| usual.advantage > 0);
            named.extend(Self::unexplained(given).filter(|_| is_beside));
            let mods = Some(given).filter(|mods| !mods.is_none() && !is_beside).or(usual);
            named.push(Self::mods(source.clone(), mods.ok_or(Refusal::ReasonNeedsMods(source))?));
        }
        named.extend(Self::unexplained(parse(rest.join(","))?));
        Ok(named)
    }

    /// Reads the GM's `mods`, which are shown as the GM's whatever their reason.
    pub fn granted(typed: &Typed, spec: &Spec) -> Result<Mods> {
        Ok(Self::net(&Self::stated(Some(typed), spec)?))
    }

    pub const STATED: Term = Term::fixed("stated");
    pub const GM: Term = Term::fixed("GM");

    pub fn statistic(source: Term, value: i32) -> Self {
        Self { source, amount: Amount::Statistic(value), origin: Origin::Rules }
    }

    pub fn mods(source: Term, mods: Mods) -> Self {
        Self { source, amount: Amount::Mods(mods), origin: Origin::Rules }
    }

    /// Nothing, if there are no mods.
    pub fn any(source: Term, mods: Mods) -> Option<Self> {
        (!mods.is_none()).then(|| Self::mods(source, mods))
    }

    pub fn unexplained(mods: Mods) -> Option<Self> {
        Some(Self { origin: Origin::Stated, ..Self::any(Self::STATED, mods)? })
    }

    pub fn ruling(mods: Mods) -> Option<Self> {
        Some(Self { origin: Origin::Ruling, ..Self::any(Self::GM, mods)? })
    }

    pub fn statistics(modifiers: &[Self]) -> i32 {
        modifiers
            .iter()
            .map(|modifier| if let Amount::Statistic(value) = modifier.amount { value } else { 0 })
            .sum()
    }

    /// The mods that apply to the total, and not to the dice.
    pub fn flat(modifiers: &[Self]) -> Mods {
        Mods { advantage: 0, ..Self::net(modifiers) }
    }

    pub fn net(modifiers: &[Self]) -> Mods {
        let mods = modifiers.iter().filter_map(|modifier| match modifier.amount {
            Amount::Mods(mods) => Some(mods),
            Amount::Statistic(_) | Amount::Die(_) => None,
        });
        mods.sum()
    }
}
