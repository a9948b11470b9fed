//! Passive abilities, which change their owner's statistics and rolls while their conditions hold.

use super::SPEC;
use crate::rules::game::prelude::*;

/// What a clause gives for as long as it holds, if it is of that kind.
pub fn standing(reading: &Reading, clause: &Clause) -> Option<What> {
    let is_the_owners = clause.whom.is_none_or(|whom| whom == Whom::User);
    if !is_the_owners || clause.rounds.is_some() || !reading.costs.is_empty() {
        return None;
    }
    match &clause.deed {
        Deed::Shift(by, stat) => Some(What::Stat(stat.clone(), by.at(1))),
        Deed::Mods(mods, Coverage::Rolls(rolls)) => Some(What::Mods(*mods, *rolls)),
        Deed::Mods(mods, Coverage::Statistic(stat)) => Some(What::ModsWith(*mods, stat.clone())),
        _ => None,
    }
}

/// A condition of their effects alone.
fn in_force(sheet: &Sheet, condition: &Condition, target: Option<&Condition>) -> Condition {
    let mut effects = Vec::new();
    for (name, ability) in &sheet.abilities {
        let reading = ability.reading(&SPEC);
        if !reading.is_passive
            || !reading
                .prerequisites
                .iter()
                .all(|it| Conditions::new(&SPEC, condition, target).meet(it))
        {
            continue;
        }
        for what in reading.clauses.iter().filter_map(|clause| standing(reading, clause)) {
            effects.push(Effect::new(what, name.clone(), Until::Removed));
        }
    }
    Condition { effects, ..Condition::default() }
}

pub fn shift(sheet: &Sheet, condition: &Condition, stat: &Term) -> i32 {
    in_force(sheet, condition, None).shift(stat)
}

/// `own` and what they add to it, for an action or an answer to `attack`.
pub fn added_in_a_turn(
    own: Vec<Modifier>,
    now: &Situation,
    id: ActorId,
    action: &Action,
    attack: Option<&DeclaredAction>,
) -> Vec<Modifier> {
    let other = attack.map(|attack| attack.actor).or(action.targets.first().copied());
    let target = other.map(|other| &now.cast[other].condition);
    let Actor { sheet, condition, .. } = &now.cast[id];
    let added =
        in_force(sheet, condition, target).modifiers(&own, Rolls::of(action, attack), false);
    [own, added].concat()
}

/// The same for a roll outside the turns.
pub fn added_on_the_side(
    own: Vec<Modifier>,
    sheet: &Sheet,
    condition: &Condition,
) -> Vec<Modifier> {
    let added = in_force(sheet, condition, None).modifiers(&own, Rolls::Actions, false);
    [own, added].concat()
}
