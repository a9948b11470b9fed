//! Finds the statistic or skill that a user has named for a roll.
//!
//! People copy a name as their sheet shows it, with its rank or its mark: `Stealth +3 (Crossroad)`.
//! That is taken where the rank is the sheet's own. Any other number may be meant as a modifier,
//! so it is refused.

use std::collections::HashSet;

use super::Rules;
use crate::rules::model::character::{Condition, Sheet};
use crate::rules::model::fact::{Refusal, Result, Value};
use crate::rules::model::spec::{StatSpec, Stats, Term};
use crate::text::{Typed, fold};

/// Whether a name that is not on the sheet can be rolled, in a game that takes any skill.
#[derive(Clone, Copy, PartialEq)]
pub enum UntrainedSkills {
    Allowed,
    Refused,
}

impl Rules<'_> {
    /// A statistic, or a skill on one of the sheets.
    pub fn find_rolled(
        self,
        sheets: &[&Sheet],
        typed: &Typed,
        untrained: UntrainedSkills,
    ) -> Result<Term> {
        let skills = self.skills_on(sheets);
        let statistics = self.spec.rolled_stats().map(StatSpec::spellings);
        let known = statistics.chain(skills.iter().map(|skill| (skill, None)));
        if let Ok(name) = Term::find("statistic", typed, known.clone()) {
            return Ok(name.clone());
        }

        let any_will_do = untrained == UntrainedSkills::Allowed && self.spec.takes_any_skill;
        let find =
            |typed: &Typed| Term::find_or_coin("statistic", typed, known.clone(), any_will_do);
        let Some(copied) = CopiedName::read(typed) else { return find(typed) };
        let name = find(&copied.name)?;

        if let Some(rank) = copied.rank
            && !self.is_the_rank_on_all(sheets, &name, rank)
        {
            let plus = if rank < 0 { "" } else { "+" };
            let mods = Value::Finished([plus, &rank.to_string()].concat());
            return Err(Refusal::RankOrMods { name, mods });
        }
        let is_as_on_a_sheet = match &copied.mark {
            Some(mark) => self.is_a_mark_of(&name, mark),
            None => copied.rank.is_some(),
        };
        if is_as_on_a_sheet { Ok(name) } else { find(typed) }
    }

    /// Each skill once, however many of the sheets have it.
    fn skills_on(self, sheets: &[&Sheet]) -> Vec<Term> {
        let mut skills: Vec<Term> =
            sheets.iter().flat_map(|sheet| self.game.skills(&sheet.stats)).collect();
        let mut seen = HashSet::new();
        skills.retain(|skill| seen.insert(fold(skill.as_str())));
        skills
    }

    fn is_the_rank_on_all(self, sheets: &[&Sheet], name: &Term, rank: i32) -> bool {
        let has_it = |sheet: &&Sheet| self.added_by(sheet, &Condition::default(), name) == rank;
        !sheets.is_empty() && sheets.iter().all(has_it)
    }

    /// Only the game knows its marks, so this asks whether it would read `Stealth 1 (Crossroad)`
    /// as the skill Stealth.
    fn is_a_mark_of(self, skill: &Term, mark: &str) -> bool {
        let line = Typed::from([skill.as_str(), "1", mark].join(" "));
        let mut stats = Stats::default();
        self.game.read_stats(&line, &mut stats).is_ok() && self.game.skills(&stats).contains(skill)
    }
}

/// A name that is followed by a number, or by something in brackets.
struct CopiedName {
    name: Typed,
    rank: Option<i32>,
    /// With its brackets.
    mark: Option<String>,
}

impl CopiedName {
    fn read(typed: &Typed) -> Option<Self> {
        let text = typed.as_str();
        let name_end = text.find(|c: char| c.is_ascii_digit() || "(+-−".contains(c))?;
        if name_end == 0 || !fold(text).ends_with(|c: char| c.is_ascii_digit() || c == ')') {
            return None;
        }
        let (name, rest) = text.split_at(name_end);
        let rest = fold(rest);

        let rank = rest.split(['(', ')']).find_map(|piece| piece.replace(' ', "").parse().ok());
        let bracketed = rest.find('(').map(|start| &rest[start..]);
        let mark = bracketed.filter(|text| text.contains(char::is_alphabetic));
        Some(Self { name: name.into(), rank, mark: mark.map(str::to_owned) })
    }
}
