//! Reads a phrase about how an ability is aimed or rolled: `range 10`, `resisted` or `with WIT`.

use super::AbilityReader;
use super::deed::leading_mods;
use super::names::coined_name;
use super::words::without;
use crate::dice::Mods;
use crate::rules::model::ability::{AbilityReading, Clause, ClauseKind, OpposedAbilities, Whom};
use crate::rules::model::character::Damage;
use crate::rules::model::spec::Term;

/// What one such phrase says. It holds for the whole ability.
pub enum AimPhrase {
    Range(u8),
    Targets(u8),
    Resisted,
    IgnoresArmour,
    Mods(Mods),
    Reach(Term),
    Statistic(Term),
}

impl AimPhrase {
    pub fn is_about_a_roll(&self) -> bool {
        match self {
            Self::Resisted | Self::Statistic(_) => true,
            Self::Mods(mods) => !Mods { piercing: 0, ..*mods }.is_none(),
            Self::Range(_) | Self::Targets(_) | Self::IgnoresArmour | Self::Reach(_) => false,
        }
    }

    pub fn add_to(self, reading: &mut AbilityReading) {
        match self {
            Self::Range(range) => reading.range = Some(range.into()),
            Self::Targets(most) => reading.targets = Some(most.into()),
            Self::Resisted => reading.is_resisted = true,
            Self::IgnoresArmour => reading.mods.piercing = Damage::ALL,
            Self::Mods(mods) => reading.mods = reading.mods + mods,
            Self::Reach(reach) => reading.reach = Some(reach),
            Self::Statistic(statistic) => reading.stat = Some(statistic),
        }
    }
}

impl AbilityReader<'_> {
    /// `earlier_clauses` are those of the same effect.
    pub fn aim(
        &self,
        words: &[&str],
        whom: Option<Whom>,
        earlier_clauses: &[Clause],
    ) -> Option<AimPhrase> {
        let (says_with, words) = match words {
            ["with" | "using" | "uses", rest @ ..] => (true, rest),
            _ => (false, words),
        };
        let words = without(words, &["up", "within", "from", "at"]);

        if let Some(aim) = stock_phrase(&words, whom) {
            return Some(aim);
        }

        // `deal 2 DMG, advantage` is about the ability's own roll. `Advantage` alone is a gift.
        if let Some((mods, [])) = leading_mods(&words) {
            let follows_a_roll = earlier_clauses.iter().any(|clause| self.is_rolled_for(clause));
            if says_with || (follows_a_roll && whom.is_none() && mods.advantage >= 0) {
                return Some(AimPhrase::Mods(mods));
            }
        }

        if let Some(reach) = self.term_among(&words, &self.spec.lexicon.reaches) {
            return Some(AimPhrase::Reach(reach));
        }
        if let Some(statistic) = self.rolled_statistic(&words) {
            return Some(AimPhrase::Statistic(statistic));
        }
        match words[..] {
            [skill] if says_with && self.spec.takes_any_skill => {
                coined_name(skill).map(AimPhrase::Statistic)
            }
            _ => None,
        }
    }

    fn is_rolled_for(&self, clause: &Clause) -> bool {
        let is_a_blow = matches!(
            clause.kind,
            ClauseKind::Deal(..) | ClauseKind::ExtraDamage(_) | ClauseKind::Block(_)
        );
        let is_opposed = clause.is_hostile()
            && self.spec.lexicon.opposed_abilities == OpposedAbilities::AllAgainstOpponents;
        is_a_blow || is_opposed
    }
}

/// The phrases that are the same in every game.
fn stock_phrase(words: &[&str], whom: Option<Whom>) -> Option<AimPhrase> {
    let count = |word: &str| word.parse::<u8>().ok().filter(|count| *count > 0);
    match words {
        ["range", distance]
        | ["range", distance, "m" | "metres" | "squares"]
        | [distance, "m" | "metre" | "metres" | "squares"]
        | [distance, "m" | "metre" | "metres", "range" | "away"] => {
            count(distance).map(AimPhrase::Range)
        }
        ["targets", most] | [most, "targets" | "enemies" | "opponents"] => {
            count(most).map(AimPhrase::Targets)
        }
        // This is all that is left of `one target`.
        ["1"] if whom == Some(Whom::Target) => Some(AimPhrase::Targets(1)),
        ["resisted" | "opposed"] => Some(AimPhrase::Resisted),
        ["ignores" | "ignore" | "ignoring", "armour"] => Some(AimPhrase::IgnoresArmour),
        _ => None,
    }
}
