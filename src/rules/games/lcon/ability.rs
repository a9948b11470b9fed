//! An ability's speed, and the game's words for what it does.

use super::affliction::Affliction;
use super::boon::Boon;
use super::gear::{AttackKind, DamageType};
use super::said::Said;
use super::stance::Stance;
use super::statistic::ResourcePool;
use super::{SPEC, combat};
use crate::rules::game::prelude::*;

vocabulary! {
    /// How many actions an ability takes, in the rulebook's words.
    #[derive(Default)]
    pub enum LconSpeed { Constant, Instant, Fast, #[default] Normal, Slow }
}

impl LconSpeed {
    pub fn of(ability: &Ability) -> Result<Self> {
        let Some(typed) = &ability.speed else { return Ok(Self::default()) };
        Ok(pick_word("speed", typed, Self::VARIANTS.iter().copied(), |&speed| speed.into())?)
    }

    /// The speed of the sheet's ability of that name, if it has one.
    pub fn named(sheet: &Sheet, name: Option<&Term>) -> Option<Self> {
        Self::of(sheet.abilities.get(name?)?).ok()
    }

    /// Whether such an ability is never declared.
    pub fn is_passive(self) -> bool {
        matches!(self, Self::Constant | Self::Instant)
    }
}

pub fn lexicon() -> Lexicon {
    Lexicon {
        statuses: statuses(),
        damage: DamageType::terms(),
        healed: ResourcePool::terms(),
        spent: ResourcePool::terms(),
        reaches: AttackKind::terms(),
        defences: combat::defences(),
        instant: Some(LconSpeed::Instant.term()),
        passive: vec![LconSpeed::Constant.term(), LconSpeed::Instant.term()],
        passive_shift: None,
        fallen: Some(Affliction::Incapacitated.term()),
        spellings: &[("immobiliz", "immobilis"), ("enfeeble", "feeble"), ("burnt", "burn")],
        added_damage: AddedDamage::ToItsOwnAttack,
        unsaid_modifiers: UnsaidModifiers::ForARound,
        opposed_abilities: OpposedAbilities::AllAgainstOpponents,
        abilities_can_block: true,
        absorbing_tracks: vec![ResourcePool::Strength.term(), ResourcePool::Spirit.term()],
        holds: Some(has_status),
        ..Lexicon::default()
    }
}

fn statuses() -> Vec<Status> {
    let mut statuses = Vec::new();
    for &affliction in Affliction::VARIANTS {
        statuses.push(Status::harm(affliction, affliction.lasts()));
    }
    for boon in Boon::terms() {
        statuses.push(Status::help(boon, Lasts::AsGiven));
    }
    for stance in Stance::terms() {
        statuses.push(Status::help(stance, Lasts::Counted));
    }
    statuses.push(combat::unaware_status());
    statuses
}

/// A lasting affliction, such as Wounded, is counted on a track and is not an effect.
fn has_status(condition: &Condition, status: &Term) -> bool {
    if let Some(stance) = status.read::<Stance>() {
        return stance == Stance::of(condition);
    }
    condition.has_status(status) || condition.tracks.get(status).is_some_and(|count| *count > 0)
}

/// The Constant and Instant abilities that stand ready to join a roll or a blow.
pub fn passives(sheet: &Sheet) -> impl Iterator<Item = (&Term, &AbilityReading)> {
    let abilities = sheet.abilities.iter();
    abilities
        .filter(|(_, ability)| LconSpeed::of(ability).is_ok_and(LconSpeed::is_passive))
        .map(|(name, ability)| (name, ability.reading(&SPEC)))
        .filter(|(_, reading)| !reading.goes_off())
}

/// The passive abilities that cost nothing, and whose conditions hold.
pub fn free_passives_in_force<'a>(
    sheet: &'a Sheet,
    condition: &Condition,
) -> Vec<(&'a Term, &'a AbilityReading)> {
    let conditions = CharacterCircumstances::new(&SPEC, condition, None);
    let is_in_force = |reading: &AbilityReading| {
        reading.is_free()
            && reading.prerequisites.iter().all(|requirement| conditions.satisfy(requirement))
    };
    passives(sheet).filter(|(_, reading)| is_in_force(reading)).collect()
}

/// Whether an unread part of a passive ability is taken to come with each attack that wins.
pub fn follows_a_blow(reading: &AbilityReading, unread: &Clause) -> bool {
    let adds_to_a_blow =
        |clause: &Clause| matches!(clause.kind, ClauseKind::Deal(..) | ClauseKind::ExtraDamage(_));
    unread.whom == Some(Whom::Target)
        || reading.needs_a_status_of_its_target()
        || reading.clauses.iter().any(adds_to_a_blow)
}

/// Whether a passive ability's clause has to happen at some moment that the rulebook does not give.
/// Healing does, and so does paying for something that joins no roll. The GM picks the moment.
pub fn needs_a_moment(reading: &AbilityReading, clause: &Clause) -> bool {
    let has_a_cost = !reading.is_free();
    match &clause.kind {
        ClauseKind::Heal(..) | ClauseKind::Cure(_) | ClauseKind::DamageOnNextAttack(_) => true,
        ClauseKind::Give { .. } if clause.harms() => !clause.is_hostile(),
        ClauseKind::Give { .. } => has_a_cost,
        ClauseKind::Shift(_, statistic) => {
            let joins_a_roll = SPEC.rolled_stats().any(|rolled| rolled.name == *statistic);
            has_a_cost && !clause.harms() && !joins_a_roll
        }
        _ => false,
    }
}

pub fn describe(ability: &Ability) -> Result<Value> {
    let speed = LconSpeed::of(ability)?;
    let reading = ability.reading(&SPEC);

    let is_a_clash =
        !speed.is_passive() && (reading.is_hostile() || reading.is_only_for_opponents());
    let reach = AttackKind::of(reading.reach.as_ref().and_then(Term::read), reading.range);
    let is_the_gms = speed.is_passive()
        && !reading.goes_off()
        && reading.clauses.iter().any(|clause| needs_a_moment(reading, clause));

    let description = Said::Ability {
        speed: speed.term(),
        reach: if is_a_clash { Some(reach.term()) } else { None },
        goes_off: reading.goes_off(),
        is_the_gms,
        reading: reading.told(&SPEC),
    };
    Ok(description.into())
}
