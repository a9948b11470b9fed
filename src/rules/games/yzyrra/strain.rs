//! What a character adds to a strain: a skill, a statistic or an Accuracy, and any Bloom.

use strum::VariantArray;

use super::SPEC;
use super::bloom::Bloom;
use super::entry::{EntryKind, find_skill};
use super::equipment::{Equipment, affinity};
use super::rating::accuracy;
use super::settings::EVASION_BASE;
use super::statistic::YzyrraStatistic;
use crate::rules::game::{Invocation, Situation};
use crate::rules::model::action::{Action, ActionNature};
use crate::rules::model::character::{Actor, ActorId, Condition, Sheet};
use crate::rules::model::roll::Modifier;
use crate::rules::model::spec::{Settings, Term, Vocabulary};
use crate::text::{fold, same_name};

/// What a name adds: one of the sheet's skills, a statistic, an affinity, or else a skill that the
/// character attempts untrained.
pub fn skill_modifiers(
    sheet: &Sheet,
    condition: &Condition,
    name: &Term,
    settings: &Settings,
) -> Vec<Modifier> {
    if let Some(skill) = find_skill(&sheet.stats, name) {
        let rank = skill.value + condition.shift(&skill.name);
        let mut modifiers = vec![Modifier::statistic(skill.name, rank)];
        if skill.kind == EntryKind::CrossroadSkill {
            modifiers.push(Modifier::mods(Term::fixed("Crossroad skill"), Bloom::Single.mods()));
        }
        return modifiers;
    }

    let is_named = |statistic: &YzyrraStatistic| same_name(statistic.into(), name.as_str());
    let modifier = if let Some(statistic) = YzyrraStatistic::VARIANTS.iter().copied().find(is_named)
    {
        Modifier::statistic(
            statistic.term(),
            statistic_added(sheet, condition, statistic, settings),
        )
    } else if let Some(element) = fold(name.as_str()).strip_suffix(" affinity") {
        Modifier::statistic(name.clone(), affinity(sheet, condition, &element.into()))
    } else {
        Modifier::statistic([name.as_str(), ", untrained"].concat().into(), condition.shift(name))
    };
    vec![modifier]
}

/// An Accuracy or an Evasion that the sheet does not state is worked out, here with no weapon.
fn statistic_added(
    sheet: &Sheet,
    condition: &Condition,
    statistic: YzyrraStatistic,
    settings: &Settings,
) -> i32 {
    let current = |statistic: YzyrraStatistic| {
        SPEC.base_stat(sheet, statistic) + condition.shift(&statistic.term())
    };
    if sheet.stats.get(&statistic.term()).is_some() {
        return current(statistic);
    }
    let base = if statistic.is_an_evasion() { settings.get(&EVASION_BASE).0 } else { 0 };
    base + statistic.basis().map_or(0, current) + current(statistic)
}

/// For an action or a defence in Combat, which is made against `enemies`.
pub fn action_modifiers(
    situation: &Situation,
    id: ActorId,
    action: &Action,
    enemies: &[ActorId],
) -> Vec<Modifier> {
    let actor = &situation.cast[id];
    let weapon = Equipment::of(&actor.sheet, action.with.as_ref());

    let mut modifiers = Vec::new();
    if let Some(skill) = skill_rolled(situation, id, action) {
        modifiers.extend(situation.rules.statistic_modifiers(
            &actor.sheet,
            &actor.condition,
            &skill,
        ));
        if action.nature == ActionNature::Aimed && weapon.accuracy != 0 {
            modifiers.push(Modifier::statistic(Term::fixed("Accuracy"), weapon.accuracy));
        }
    } else {
        modifiers.push(accuracy(actor, &weapon));
        modifiers.extend(Bloom::held_against_everyone(&actor.condition));
    }

    // One roll serves for every target, so it has only the Bloom that it has against them all.
    let condition = situation.whole_condition(id);
    let against_each = enemies.iter().map(|&enemy| Bloom::held_against(&condition, enemy));
    modifiers.extend(against_each.min_by_key(|bloom| Bloom::of(bloom)).unwrap_or_default());
    modifiers
}

/// The skill or statistic that an action adds. `None` for an attack that adds its Accuracy.
fn skill_rolled(situation: &Situation, id: ActorId, action: &Action) -> Option<Term> {
    if action.verb.is_an_ability()
        && let Some(ability) = Invocation::of(situation, id, action)
    {
        let named = action.stat.clone().or(ability.reading.stat.clone());
        return Some(named.unwrap_or_else(|| better_statistic(&situation.cast[id])));
    }
    if action.nature == ActionNature::Aimed { action.stat.clone() } else { action.with.clone() }
}

/// The higher of Agility and Wits, and Wits where they are equal.
pub fn better_statistic(actor: &Actor) -> Term {
    let agility = SPEC.current_stat(actor, YzyrraStatistic::Agility);
    let wits = SPEC.current_stat(actor, YzyrraStatistic::Wits);
    if agility > wits { YzyrraStatistic::Agility.term() } else { YzyrraStatistic::Wits.term() }
}
