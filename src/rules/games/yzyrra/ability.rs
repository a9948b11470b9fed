//! What an ability costs in Action Points, and the game's words for what it does.

use strum::VariantArray;

use super::SPEC;
use super::actions::ACTION_POINTS;
use super::bloom::Bloom;
use super::equipment::WeaponSpeed;
use super::overload::DamageKind;
use super::said::Said;
use super::setback::Setback;
use super::statistic::YzyrraStatistic;
use crate::rules::model::ability::{Ability, AddedDamage, Lasts, Lexicon, Status, StatusForm};
use crate::rules::model::character::Until;
use crate::rules::model::fact::{Phrase, Refusal, Result, Value};
use crate::rules::model::spec::Vocabulary;
use crate::text::{fold, same_name};

pub fn lexicon() -> Lexicon {
    let bloom =
        |bloom: Bloom| Status { form: StatusForm::Directed, ..Status::help(bloom, Lasts::AsGiven) };
    let reckless = Status::harm(Setback::Reckless, Lasts::Until(Until::NextTurn));
    let stun = Status {
        form: StatusForm::Valued,
        ..Status::harm(Setback::Stun, Lasts::Until(Until::EndOfNextTurn))
    };
    Lexicon {
        statuses: vec![bloom(Bloom::Single), bloom(Bloom::Double), reckless, stun],
        damage: DamageKind::terms(),
        healed: vec![YzyrraStatistic::Hp.term()],
        spent: vec![YzyrraStatistic::Hp.term()],
        added_damage: AddedDamage::ToTheNextAttack,
        ..Lexicon::default()
    }
}

/// Reads an ability's `speed`, which is a weapon's or so many AP.
pub fn cost_in_action_points(ability: &Ability) -> Result<u8> {
    let Some(typed) = &ability.speed else { return Ok(WeaponSpeed::Normal.cost()) };
    if let Ok(points @ 0..=ACTION_POINTS) =
        fold(typed.as_str()).trim_end_matches("ap").trim().parse()
    {
        return Ok(points);
    }
    match WeaponSpeed::VARIANTS.iter().find(|&&speed| same_name(speed.into(), typed.as_str())) {
        Some(speed) => Ok(speed.cost()),
        None => Err(Refusal::because(Said::BadSpeed)),
    }
}

pub fn describe(ability: &Ability) -> Result<Value> {
    let cost = Phrase::Points(cost_in_action_points(ability)?);
    let reading = ability.reading(&SPEC).told(&SPEC);
    Ok(Phrase::Joined { first: cost.into(), second: reading }.into())
}
