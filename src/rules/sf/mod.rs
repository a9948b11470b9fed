//! Crossroads SF: 3d6, five outcomes, and turns taken by teams.

mod order;
mod outcome;
mod settings;
mod skill_roll;
mod social;
mod statistic;

use self::outcome::Outcome;
use self::settings::{ADVANTAGE_CAP, DIFFICULTY, OUTCOME_BANDS};
use super::game::{Game, Rules};
use super::roll::{Grade, Modifier, Throw};
use super::settings::AnySetting;
use super::stats::StatSpec;
use super::term::Vocabulary;
use super::{Settings, Term};
use crate::dice::{Dice, Notation};

pub struct CrossroadsSf;

impl Game for CrossroadsSf {
    fn name(&self) -> &'static str {
        "Crossroads SF"
    }

    fn manual(&self) -> &'static str {
        include_str!("../../../docs/crossroads-sf.md")
    }

    fn stats(&self) -> &'static [StatSpec] {
        &statistic::SHEET
    }

    fn settings(&self) -> Vec<&'static dyn AnySetting> {
        settings::all()
    }

    fn conflicts(&self) -> &'static [&'static dyn Rules] {
        &[&social::SocialConflict]
    }

    fn throw(&self, modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw {
        skill_roll::throw(modifiers, settings, dice)
    }

    fn grade(&self, total: i64, against: Option<i64>, settings: &Settings) -> Grade {
        let against = against.unwrap_or(settings.get(&DIFFICULTY).0.into());
        let outcome = settings.get(&OUTCOME_BANDS).outcome(total.saturating_sub(against));
        Grade { against, outcome: outcome.term() }
    }

    fn restrict(&self, notation: &mut Notation, settings: &Settings) -> Option<String> {
        let cap = settings.get(&ADVANTAGE_CAP).0;
        notation.cap_advantage(cap).then(|| {
            format!("Advantage and Disadvantage stop at {cap} here (the setting `advantage-cap`).")
        })
    }

    fn outcomes(&self) -> Vec<Term> {
        Outcome::terms()
    }
}
