//! Reads a phrase that says what an ability does.

use super::AbilityReader;
use super::names::coined_name;
use super::words::{BareWords, without};
use crate::dice::Mods;
use crate::rules::model::ability::{
    AddedDamage, ClauseKind, Coverage, Magnitude, Status, StatusForm,
};
use crate::rules::model::character::AffectedRolls;
use crate::rules::model::spec::{StatSpec, Stats, Term};
use crate::text::Typed;

const DEALING_VERBS: [&str; 6] = ["deal", "deals", "strike", "take", "takes", "does"];
const DAMAGE_NOUNS: [&str; 4] = ["dmg", "damage", "wound", "wounds"];
const WORDS_FOR_MORE: [&str; 2] = ["extra", "more"];
const HEALING_VERBS: [&str; 12] = [
    "heal", "heals", "restore", "restores", "recover", "recovers", "regain", "regains", "cure",
    "cures", "remove", "removes",
];
const LOWERING_VERBS: [&str; 7] =
    ["reduce", "reduces", "lower", "lowers", "lose", "loses", "decrease"];
const RAISING_VERBS: [&str; 5] = ["raise", "raises", "increase", "increases", "boost"];
/// Even where a skill can have any name, `+1 AP` and `+1 to attacks` are not about skills.
const NEVER_SKILLS: [&str; 9] =
    ["ap", "heat", "armour", "defences", "avoidance", "actions", "attack", "attacks", "all"];

impl AbilityReader<'_> {
    /// Gives none if the phrase cannot be read. `words` are its bare words, less any duration.
    pub fn deeds(&self, phrase: &Typed, bare: &BareWords, words: &[&str]) -> Vec<ClauseKind> {
        let single_deed = self
            .damage_or_block(words)
            .or_else(|| self.status_given(phrase, words))
            .or_else(|| self.shift(words))
            .or_else(|| self.mods(bare, words));
        match single_deed {
            Some(deed) => vec![deed],
            None => self.healing(words).or_else(|| self.listed_shifts(words)).unwrap_or_default(),
        }
    }

    /// `deal 2 Burn DMG`, `+1 DMG`, `next attack deals +2 DMG` or `block 2`
    fn damage_or_block(&self, words: &[&str]) -> Option<ClauseKind> {
        let lexicon = &self.spec.lexicon;
        let (says_next_attack, words) = match words {
            ["next", "attack", rest @ ..] => (true, rest),
            _ => (false, words),
        };
        let damage_words = [&DEALING_VERBS[..], &DAMAGE_NOUNS].concat();
        let other_words = without(&without(words, &damage_words), &WORDS_FOR_MORE);

        if let ["block" | "blocks", amount] = other_words[..]
            && lexicon.abilities_can_block
        {
            return Magnitude::read_positive(amount).map(ClauseKind::Block);
        }
        if !words.iter().any(|word| damage_words.contains(word)) {
            return None;
        }

        let (amount, kind) = other_words.split_first()?;
        let amount = Magnitude::read_positive(amount)?;
        if let Some(burden) = self.term_among(kind, &lexicon.burdens)
            && self.term_among(kind, &lexicon.damage).is_none()
        {
            return Some(ClauseKind::Heal(amount.negated(), burden));
        }
        let kind = self.kind_of_damage(kind)?;

        let is_added =
            words.iter().any(|word| word.starts_with('+') || WORDS_FOR_MORE.contains(word));
        if !is_added {
            return if says_next_attack { None } else { Some(ClauseKind::Deal(amount, kind)) };
        }
        match lexicon.added_damage {
            AddedDamage::Unread => None,
            AddedDamage::ToItsOwnAttack if !says_next_attack => {
                Some(ClauseKind::ExtraDamage(amount))
            }
            AddedDamage::ToItsOwnAttack | AddedDamage::ToTheNextAttack => {
                Some(ClauseKind::DamageOnNextAttack(amount))
            }
        }
    }

    fn kind_of_damage(&self, words: &[&str]) -> Option<Term> {
        let kinds = &self.spec.lexicon.damage;
        match words {
            [] => kinds.first().cloned(),
            [element] if self.spec.takes_any_skill => {
                self.term_among(words, kinds).or_else(|| coined_name(element))
            }
            _ => self.term_among(words, kinds),
        }
    }

    /// `Daze`, `Stun 2` or `Bloom against Wight`
    fn status_given(&self, phrase: &Typed, words: &[&str]) -> Option<ClauseKind> {
        if let Some(against_at) = words.iter().position(|word| *word == "against") {
            // Of `against target` nothing is left after `against`, and that names nobody.
            if against_at + 1 == words.len() {
                return None;
            }
            let status = self.status_of_form(&words[..against_at], StatusForm::Directed)?;
            return Some(ClauseKind::Give {
                status,
                strength: None,
                opponent: Some(name_after_against(phrase)?),
            });
        }

        let (last_word, name) = words.split_last()?;
        if let Some(strength) = Magnitude::read_positive(last_word) {
            let status = self.status_of_form(name, StatusForm::Valued)?;
            return Some(ClauseKind::Give { status, strength: Some(strength), opponent: None });
        }
        let status = self.status(words).filter(|status| status.form != StatusForm::Valued)?;
        Some(ClauseKind::Give { status, strength: None, opponent: None })
    }

    fn status_of_form(&self, words: &[&str], form: StatusForm) -> Option<Status> {
        self.status(words).filter(|status| status.form == form)
    }

    /// `+2 DEXT`, `Stamina -1` or `reduce DEXT by x`
    fn shift(&self, words: &[&str]) -> Option<ClauseKind> {
        let (first_word, later_words) = words.split_first()?;
        let is_lowered = LOWERING_VERBS.contains(first_word);
        let has_a_verb = is_lowered || RAISING_VERBS.contains(first_word);
        let words = without(if has_a_verb { later_words } else { words }, &["by"]);

        let (typed_amount, name) = match &words[..] {
            [amount, name @ ..] if Magnitude::read(amount).is_some() => (amount, name),
            [name @ .., amount] => (amount, name),
            [] => return None,
        };
        let amount = Magnitude::read(typed_amount)?;
        let amount = if is_lowered { amount.negated() } else { amount };
        let says_which_way = has_a_verb || typed_amount.starts_with(['+', '-']);

        if let Some(track) = self.spent_track(name) {
            let is_a_burden = self.spec.lexicon.burdens.contains(&track);
            let amount = if is_a_burden { amount.negated() } else { amount };
            return if says_which_way { Some(ClauseKind::Heal(amount, track)) } else { None };
        }
        let statistics = self.shiftable_statistics().map(|stat| &stat.name);
        let statistic = match self.term_among(name, statistics.chain(self.skills)) {
            Some(known) => known,
            None if says_which_way && self.spec.takes_any_skill => coined_statistic(name)?,
            None => return None,
        };
        Some(ClauseKind::Shift(amount, statistic))
    }

    /// Shifts that are typed as a sheet's numbers are: `S-1 A-1`.
    fn listed_shifts(&self, words: &[&str]) -> Option<Vec<ClauseKind>> {
        let specs: Vec<StatSpec> = self.shiftable_statistics().map(StatSpec::as_a_shift).collect();
        let Stats(shifts) = Stats::parse(&words.join(" ").into(), &specs).ok()?;
        let deeds = shifts.into_iter().map(|(statistic, fixed)| {
            ClauseKind::Shift(Magnitude { fixed, times_x: 0 }, statistic)
        });
        Some(deeds.collect())
    }

    fn shiftable_statistics(&self) -> impl Iterator<Item = &StatSpec> {
        self.spec.stats.iter().filter(|stat| stat.can_be_shifted)
    }

    /// `advantage`, `+1 on attacks` or `disadvantage on PERC`
    fn mods(&self, bare: &BareWords, words: &[&str]) -> Option<ClauseKind> {
        let (mods, rolls) = leading_mods(words)?;
        let coverage = match rolls {
            // `rolls` is a filler, so it is not among the bare words.
            [] if bare.full_text.contains("roll") => Coverage::Rolls(AffectedRolls::All),
            [] => Coverage::Unsaid,
            ["next"] | ["next", "action"] => Coverage::NextAction,
            ["action" | "actions"] | ["all", "actions"] => Coverage::Rolls(AffectedRolls::Actions),
            ["attack" | "attacks"] | ["all", "attack" | "attacks"] => {
                Coverage::Rolls(AffectedRolls::Attacks)
            }
            ["defence" | "defences" | "avoidance"] | ["all", "defences" | "avoidance"] => {
                Coverage::Rolls(AffectedRolls::Defences)
            }
            ["all"] => Coverage::Rolls(AffectedRolls::All),
            _ => Coverage::Statistic(self.rolled_statistic(rolls)?),
        };
        Some(ClauseKind::Mods(mods, coverage))
    }

    /// `heal 2`, `heal 1 Minor 1 Major` or `cure Poisoned`
    fn healing(&self, words: &[&str]) -> Option<Vec<ClauseKind>> {
        let (verb, rest) = words.split_first()?;
        if !HEALING_VERBS.contains(verb) {
            return None;
        }
        match self.status(rest) {
            Some(status) => Some(vec![ClauseKind::Cure(status.name)]),
            None => self.amounts_healed(rest),
        }
    }

    /// `2`, `1 Minor 1 Major` or `Minor 1 Major 1`
    pub fn amounts_healed(&self, words: &[&str]) -> Option<Vec<ClauseKind>> {
        let words = without(words, &DAMAGE_NOUNS);
        let is_an_amount = |word: &str| Magnitude::read_positive(word).is_some();

        if is_an_amount(words.first()?) {
            let groups = words.chunk_by(|_, next| !is_an_amount(next));
            groups.map(|group| self.amount_healed(group.split_first()?)).collect()
        } else {
            let groups = words.chunk_by(|previous, _| !is_an_amount(previous));
            groups.map(|group| self.amount_healed(group.split_last()?)).collect()
        }
    }

    fn amount_healed(&self, (amount, track): (&&str, &[&str])) -> Option<ClauseKind> {
        let tracks = &self.spec.lexicon.healed;
        let track = if track.is_empty() {
            tracks.first()?.clone()
        } else {
            self.term_among(track, tracks).or_else(|| self.coined_track(track))?
        };
        Some(ClauseKind::Heal(Magnitude::read_positive(amount)?, track))
    }
}

/// The modifiers that some words begin with, and the words that follow those.
pub fn leading_mods<'a>(words: &'a [&'a str]) -> Option<(Mods, &'a [&'a str])> {
    let mut count = 0;
    let mut follows_a_name = false;
    for word in words {
        let is_part_of_the_mods = if word.parse::<u32>().is_ok() {
            // A number is a bonus, as in `+2`, or a size, as in `advantage 2`.
            word.starts_with('+') || follows_a_name
        } else {
            Mods::parse(&Typed::from(word)).is_ok()
        };
        if !is_part_of_the_mods {
            break;
        }
        count += 1;
        follows_a_name = word.ends_with(char::is_alphabetic);
    }

    let (mod_words, rest) = words.split_at(count);
    let mods = Mods::parse(&mod_words.join(" ").into()).ok()?.if_any()?;
    Some((mods, rest))
}

/// Taken from the phrase as it was typed, since its bare words have lost parts of names.
fn name_after_against(phrase: &Typed) -> Option<Typed> {
    const AGAINST: &str = "against ";
    let start = phrase.as_str().to_ascii_lowercase().find(AGAINST)? + AGAINST.len();
    Some(phrase.as_str()[start..].into())
}

/// A skill or an affinity that the game does not know, and a sheet may have.
fn coined_statistic(words: &[&str]) -> Option<Term> {
    match words {
        [skill] if !NEVER_SKILLS.contains(skill) => coined_name(skill),
        [element, "affinity"] => {
            Some([coined_name(element)?.as_str(), " affinity"].concat().into())
        }
        _ => None,
    }
}
