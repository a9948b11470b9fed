//! L-Con's roll: one die and a statistic.
//!
//! In a clash, the roller's stance names the die, as one of the roll's modifiers. A roll without
//! such a modifier is a check, which is made with a d10 and has no crits.

use super::SPEC;
use super::affliction::Affliction;
use super::said::Said;
use crate::dice::DicePool;
use crate::rules::game::prelude::*;

const CHECK_DIE: u32 = 10;

pub fn throw(modifiers: &[Modifier], dice: &mut dyn Dice) -> Throw {
    match stance_die(modifiers).unwrap_or(CHECK_DIE) {
        0 => throw_showing(0, Said::NoDie, modifiers),
        sides => {
            let die = DicePool::plain(1, sides, advantage(modifiers), dice);
            throw_showing(die.total(), die.working(), modifiers)
        }
    }
}

pub fn chances(modifiers: &[Modifier]) -> Result<Chances, DiceError> {
    let faces = match stance_die(modifiers).unwrap_or(CHECK_DIE) {
        0 => Spread::certain(0),
        sides => Spread::plain(1, sides, advantage(modifiers))?,
    };

    // Each face is a throw of its own, since a crit goes by the face and not by the total.
    let mut throws = Vec::new();
    for (face, chance) in faces.iter() {
        let throw = throw_showing(face, "", modifiers);
        let totals = Spread::from_iter([(throw.total, chance)]);
        throws.push((throw, totals));
    }
    Ok(Chances(throws))
}

/// A statistic, with disadvantage if an affliction hinders it.
pub fn statistic_modifiers(
    sheet: &Sheet,
    condition: &Condition,
    statistic: &Term,
) -> Vec<Modifier> {
    let mut modifiers = vec![SPEC.stat_modifier(sheet, condition, statistic)];
    if let Some(affliction) = statistic.read().map(Affliction::that_hinders)
        && condition.has_plain_status(affliction)
    {
        modifiers.push(Modifier::mods(affliction.term(), Mods::advantage(-1)));
    }
    modifiers
}

fn throw_showing(face: i64, working: impl Into<Value>, modifiers: &[Modifier]) -> Throw {
    let is_the_maximum = stance_die(modifiers).is_some_and(|sides| face == i64::from(sides));
    Throw {
        is_crit: is_the_maximum && face > 0,
        sources: SPEC.spell_sources(modifiers),
        ..Throw::add_up(working, face, modifiers)
    }
}

/// Its number of sides.
fn stance_die(modifiers: &[Modifier]) -> Option<u32> {
    modifiers.iter().find_map(|modifier| match modifier.amount {
        ModifierAmount::Die(sides) => Some(sides),
        _ => None,
    })
}

/// Advantage or disadvantage is a second die, however many reasons there are for it.
fn advantage(modifiers: &[Modifier]) -> i8 {
    Modifier::sum_of_mods(modifiers).advantage.signum() as i8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::LoadedDice;

    #[test]
    fn a_check_has_no_crit_and_advantage_is_one_more_die() {
        let advantage = Modifier::mods(Modifier::GM, Mods::advantage(3));
        let check = throw(&[advantage], &mut LoadedDice([4, 10].into()));

        assert!(!check.is_crit);
        assert_eq!(crate::report::markdown(check.working), "1d10 a1 (~~4~~, 10)");
    }
}
