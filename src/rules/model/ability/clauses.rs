//! One phrase of an ability's effects, as what it does.

use super::words::{Words, named, status};
use crate::dice::Mods;
use crate::rules::model::*;
use crate::text::Typed;

const DEALS: [&str; 6] = ["deal", "deals", "strike", "take", "takes", "does"];
const DAMAGE: [&str; 4] = ["dmg", "damage", "wound", "wounds"];
const HEALS: [&str; 12] = [
    "heal", "heals", "restore", "restores", "recover", "recovers", "regain", "regains", "cure",
    "cures", "remove", "removes",
];
const LOWERS: [&str; 7] = ["reduce", "reduces", "lower", "lowers", "lose", "loses", "decrease"];
const RAISES: [&str; 5] = ["raise", "raises", "increase", "increases", "boost"];
const NO_SKILLS: [&str; 9] =
    ["ap", "heat", "armour", "defences", "avoidance", "actions", "attack", "attacks", "all"];

pub struct Reader<'a> {
    pub spec: &'a Spec,
    /// Any that the text may name, beyond the game's own statistics.
    pub skills: &'a [Term],
}

impl Reader<'_> {
    /// `words` are those of the phrase that do not say how long it lasts. None, if it is unread.
    pub fn deeds(&self, phrase: &Typed, whole: &Words, words: &[&str]) -> Vec<Deed> {
        let one = self
            .blow(words)
            .or_else(|| self.gift(phrase, words))
            .or_else(|| self.shift(words))
            .or_else(|| self.mods(whole, words));
        one.map(|it| vec![it])
            .or_else(|| self.healing(words))
            .or_else(|| self.shifts(words))
            .unwrap_or_default()
    }

    fn blow(&self, words: &[&str]) -> Option<Deed> {
        let lexicon = &self.spec.lexicon;
        let (is_later, words) =
            words.strip_prefix(&["next", "attack"]).map_or((false, words), |rest| (true, rest));
        let is_a_blow = words.iter().any(|it| DEALS.contains(it) || DAMAGE.contains(it));
        let is_more = |word: &&str| ["extra", "more"].contains(word);
        let is_extra = words.iter().any(|it| it.starts_with('+') || is_more(it));
        let bare = words
            .iter()
            .copied()
            .filter(|it| !DEALS.contains(it) && !DAMAGE.contains(it) && !is_more(it));
        let bare = Vec::from_iter(bare);
        if let ["block" | "blocks", amount] = bare[..] {
            return Magnitude::positive(amount)
                .filter(|_| lexicon.abilities_can_block)
                .map(Deed::Block);
        }
        let (amount, kind) = bare.split_first().filter(|_| is_a_blow)?;
        let amount = Magnitude::positive(amount)?;
        let kind = match kind {
            [] => lexicon.damage.first()?.clone(),
            [element] if self.spec.takes_any_skill => {
                named(kind, &lexicon.damage, self.spec).or_else(|| coined(element))?
            }
            _ => named(kind, &lexicon.damage, self.spec)?,
        };
        match (is_extra, is_later) {
            (false, false) => Some(Deed::Deal(amount, kind)),
            (true, false) if lexicon.added_damage == AddedDamage::ToItsOwnAttack => {
                Some(Deed::Extra(amount))
            }
            (true, _) if lexicon.added_damage != AddedDamage::Unread => {
                Some(Deed::NextBlow(amount))
            }
            _ => None,
        }
    }

    fn gift(&self, phrase: &Typed, words: &[&str]) -> Option<Deed> {
        let taking = |form, words| status(words, self.spec).filter(|it| it.form == form);
        if let Some(at) = words.iter().position(|word| *word == "against") {
            // "Against target" names nobody.
            words.get(at + 1)?;
            let from = phrase.as_str().to_ascii_lowercase().find("against ")?;
            let whom = phrase.as_str()[from + "against".len()..].into();
            return Some(Deed::Give(taking(StatusForm::Directed, &words[..at])?, None, Some(whom)));
        }
        let (last, name) = words.split_last()?;
        match Magnitude::positive(last) {
            Some(value) => Some(Deed::Give(taking(StatusForm::Valued, name)?, Some(value), None)),
            None => Some(Deed::Give(
                status(words, self.spec).filter(|it| it.form != StatusForm::Valued)?,
                None,
                None,
            )),
        }
    }

    /// `+2 DEXT`, `Stamina -1` or `reduce DEXT by x`
    fn shift(&self, words: &[&str]) -> Option<Deed> {
        let (verb, rest) = words.split_first()?;
        let is_lowered = LOWERS.contains(verb);
        let has_a_verb = is_lowered || RAISES.contains(verb);
        let words = Vec::from_iter(
            if has_a_verb { rest } else { words }.iter().copied().filter(|it| *it != "by"),
        );
        let (amount, name) = [words.split_first()?, words.split_last()?]
            .into_iter()
            .find(|(amount, _)| Magnitude::read(amount).is_some())?;
        let is_signed = has_a_verb || amount.starts_with(['+', '-']);
        let by = Magnitude::read(amount).map(|by| if is_lowered { by.negated() } else { by })?;
        if let Some(track) = named(name, &self.spec.lexicon.spent, self.spec) {
            return is_signed.then_some(Deed::Heal(by, track));
        }
        let shiftable = self.spec.stats.iter().filter(|it| it.shifts).map(|it| &it.name);
        let stat = named(name, shiftable.chain(self.skills), self.spec).or_else(|| match name {
            _ if !self.spec.takes_any_skill || !is_signed => None,
            [skill] if !NO_SKILLS.contains(skill) => coined(skill),
            [element, "affinity"] => Some([coined(element)?.as_str(), " affinity"].concat().into()),
            _ => None,
        });
        Some(Deed::Shift(by, stat?))
    }

    /// As a sheet's numbers are typed: `S-1 A-1`.
    fn shifts(&self, words: &[&str]) -> Option<Vec<Deed>> {
        let shiftable =
            Vec::from_iter(self.spec.stats.iter().filter(|it| it.shifts).map(StatSpec::as_a_shift));
        let Stats(shifts) = Stats::parse(&words.join(" ").into(), &shiftable).ok()?;
        Some(
            shifts
                .into_iter()
                .map(|(stat, fixed)| Deed::Shift(Magnitude { fixed, times_x: 0 }, stat))
                .collect(),
        )
    }

    fn mods(&self, whole: &Words, words: &[&str]) -> Option<Deed> {
        let (mods, rolls) = leading_mods(words)?;
        let scope = match rolls {
            [] if whole.text.contains("roll") => Coverage::Rolls(Rolls::All),
            [] => Coverage::Unsaid,
            ["next"] | ["next", "action"] => Coverage::NextAction,
            ["action" | "actions"] | ["all", "actions"] => Coverage::Rolls(Rolls::Actions),
            ["attack" | "attacks"] | ["all", "attack" | "attacks"] => {
                Coverage::Rolls(Rolls::Attacks)
            }
            ["defence" | "defences" | "avoidance"] | ["all", "defences" | "avoidance"] => {
                Coverage::Rolls(Rolls::Defences)
            }
            ["all"] => Coverage::Rolls(Rolls::All),
            _ => Coverage::Statistic(self.statistic(rolls)?),
        };
        Some(Deed::Mods(mods, scope))
    }

    pub fn statistic(&self, words: &[&str]) -> Option<Term> {
        named(words, self.spec.rolled().map(|it| &it.name).chain(self.skills), self.spec)
    }

    /// `heal 2`, `heal 1 Minor 1 Major` or `cure Poisoned`
    fn healing(&self, words: &[&str]) -> Option<Vec<Deed>> {
        let rest = words.split_first().filter(|(verb, _)| HEALS.contains(verb))?.1;
        status(rest, self.spec)
            .map(|it| vec![Deed::Cure(it.name)])
            .or_else(|| self.amounts_healed(rest))
    }

    pub fn amounts_healed(&self, words: &[&str]) -> Option<Vec<Deed>> {
        let (healed, is_an_amount) =
            (&self.spec.lexicon.healed, |word: &&str| Magnitude::positive(word).is_some());
        let words = Vec::from_iter(words.iter().copied().filter(|it| !DAMAGE.contains(it)));
        let amounts_lead = is_an_amount(words.first()?);
        let each =
            words.chunk_by(|a, b| !is_an_amount(if amounts_lead { b } else { a })).map(|pair| {
                let (amount, track) =
                    if amounts_lead { pair.split_first()? } else { pair.split_last()? };
                let track = if track.is_empty() {
                    healed.first().cloned()
                } else {
                    named(track, healed, self.spec)
                };
                Some(Deed::Heal(Magnitude::positive(amount)?, track?))
            });
        each.collect()
    }
}

/// The modifiers that some words begin with, and the rest of them.
pub fn leading_mods<'a>(words: &'a [&'a str]) -> Option<(Mods, &'a [&'a str])> {
    let is_a_size = |at: usize| at > 0 && words[at - 1].ends_with(char::is_alphabetic);
    let is_a_mod = |&(at, it): &(usize, &&str)| match it.parse::<u32>() {
        Ok(_) => it.starts_with('+') || is_a_size(at),
        Err(_) => Mods::parse(&(*it).into()).is_ok(),
    };
    let count = words.iter().enumerate().take_while(is_a_mod).count();
    Some((Mods::parse(&words[..count].join(" ").into()).ok()?.if_any()?, &words[count..]))
}

/// A name of the players' own.
pub fn coined(word: &str) -> Option<Term> {
    let mut letters = word.chars();
    let capital = String::from_iter(letters.next()?.to_uppercase().chain(letters));
    (word.len() > 2 && word.chars().all(char::is_alphabetic)).then(|| capital.into())
}
