//! The Jump, which is vertical. It changes nothing that the bot keeps, so its outcomes are only
//! told.

use crate::rules::game::prelude::*;
use crate::rules::games::sf::outcome::SkillOutcome;
use crate::rules::games::sf::said::Said;

pub fn branches() -> Vec<Branch> {
    let mut branches = Vec::new();
    for outcome in SkillOutcome::VARIANTS {
        let told = match outcome {
            SkillOutcome::GreatSuccess => Said::JumpsHigh,
            SkillOutcome::Success => Said::Jumps { barely: false },
            SkillOutcome::PartialSuccess => Said::Jumps { barely: true },
            SkillOutcome::CompensatingFailure | SkillOutcome::Failure => Said::JumpsLow,
        };
        branches.push(Branch { outcome: outcome.term(), changes: Vec::new(), told: told.into() });
    }
    branches
}
