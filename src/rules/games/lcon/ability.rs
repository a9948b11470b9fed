//! An ability's speed, and the game's words for what it does.

use super::SPEC;
use super::affliction::{Affliction, Stance};
use super::boon::Boon;
use super::combat;
use super::gear::{DamageType, Reach};
use super::said::Said;
use super::statistic::Pool;
use crate::rules::game::prelude::*;

vocabulary! {
    #[derive(Default)]
    pub enum Speed { Constant, Instant, Fast, #[default] Normal, Slow }
}

impl Speed {
    pub fn of(ability: &Ability) -> Result<Self> {
        let read =
            |typed| pick_word("speed", typed, Self::VARIANTS.iter().copied(), |&it| it.into());
        Ok(ability.speed.as_ref().map(read).transpose()?.unwrap_or_default())
    }

    pub fn named(sheet: &Sheet, name: Option<&Term>) -> Option<Self> {
        Self::of(sheet.abilities.get(name?)?).ok()
    }

    pub fn is_passive(self) -> bool {
        self <= Self::Instant
    }
}

pub fn lexicon() -> Lexicon {
    let afflictions = Affliction::VARIANTS.iter().map(|it| Status::harm(*it, it.lasts()));
    let boons = Boon::terms().into_iter().map(|it| Status::help(it, Lasts::AsGiven));
    let stances = Stance::terms().into_iter().map(|it| Status::help(it, Lasts::Counted));
    Lexicon {
        statuses: afflictions.chain(boons).chain(stances).chain([combat::unaware()]).collect(),
        damage: DamageType::terms(),
        healed: Pool::terms(),
        spent: Pool::terms(),
        reaches: Reach::terms(),
        defences: combat::defences(),
        instant: Some(Speed::Instant.term()),
        passive: vec![Speed::Constant.term(), Speed::Instant.term()],
        passive_shift: None,
        fallen: Some(Affliction::Incapacitated.term()),
        spellings: &[("immobiliz", "immobilis"), ("enfeeble", "feeble"), ("burnt", "burn")],
        added_damage: AddedDamage::ToItsOwnAttack,
        unsaid_modifiers: UnsaidModifiers::ForARound,
        opposed_abilities: OpposedAbilities::AllAgainstOpponents,
        abilities_can_block: true,
        absorbing_tracks: vec![Pool::Strength.term(), Pool::Spirit.term()],
        holds: Some(|condition, name| match name.read::<Stance>() {
            Some(stance) => stance == Stance::of(condition),
            None => condition.bears(name) || condition.tracks.get(name) > Some(&0),
        }),
    }
}

/// The Constant and Instant abilities that stand ready to join a roll or a blow.
pub fn passives(sheet: &Sheet) -> impl Iterator<Item = (&Term, &Reading)> {
    let passive =
        sheet.abilities.iter().filter(|(_, it)| Speed::of(it).is_ok_and(Speed::is_passive));
    passive.map(|(name, it)| (name, it.reading(&SPEC))).filter(|(_, it)| !it.goes_off())
}

/// Those of them that cost nothing, and whose conditions hold.
pub fn standing<'a>(sheet: &'a Sheet, condition: &Condition) -> Vec<(&'a Term, &'a Reading)> {
    let holds = |it: &Reading| {
        it.prerequisites.iter().all(|it| Conditions::new(&SPEC, condition, None).meet(it))
    };
    passives(sheet).filter(|(_, it)| it.costs.is_empty() && holds(it)).collect()
}

/// Whether an unread part of a passive ability is taken to come with each attack that wins.
pub fn follows_a_blow(reading: &Reading, unread: &Clause) -> bool {
    let is_about_the_target =
        |it: &Requirement| matches!(it, Requirement::Status { whom: Whom::Target, .. });
    let adds_to_a_blow = |it: &Clause| matches!(it.deed, Deed::Deal(..) | Deed::Extra(_));
    unread.whom == Some(Whom::Target)
        || reading.prerequisites.iter().any(is_about_the_target)
        || reading.clauses.iter().any(adds_to_a_blow)
}

/// The book gives a passive ability no time at which to heal, or to pay for what only stands.
pub fn needs_a_moment(reading: &Reading, clause: &Clause) -> bool {
    match &clause.deed {
        Deed::Heal(..) | Deed::Cure(_) | Deed::NextBlow(_) => true,
        Deed::Give(..) if clause.harms() => !clause.is_hostile(),
        Deed::Give(..) => !reading.costs.is_empty(),
        Deed::Shift(_, stat) => {
            !clause.harms() && !reading.costs.is_empty() && SPEC.rolled().all(|it| it.name != *stat)
        }
        _ => false,
    }
}

pub fn describe(ability: &Ability) -> Result<Value> {
    let (speed, reading) = (Speed::of(ability)?, ability.reading(&SPEC));
    let is_a_clash =
        !speed.is_passive() && (reading.is_hostile() || reading.is_only_for_opponents());
    let reach = is_a_clash
        .then(|| Reach::of(reading.reach.as_ref().and_then(Term::read), reading.range).term());
    let is_the_gms = speed.is_passive()
        && !reading.goes_off()
        && reading.clauses.iter().any(|clause| needs_a_moment(reading, clause));
    Ok(Said::Ability {
        speed: speed.term(),
        reach,
        goes_off: reading.goes_off(),
        is_the_gms,
        reading: reading.told(&SPEC),
    }
    .into())
}
