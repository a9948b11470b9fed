//! The Skill Roll: 3d6, a statistic and modifiers.

use super::settings::ADVANTAGE_CAP;
use crate::dice::{Dice, Mods, Pool};
use crate::rules::Settings;
use crate::rules::roll::{Amount, Modifier, Throw};

pub fn throw(modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw {
    let (net, cap) = (Modifier::net(modifiers), settings.get(&ADVANTAGE_CAP).0);
    let advantage = net.advantage.clamp(-cap, cap);
    let pool = Pool::plain(3, 6, i8::try_from(advantage).unwrap_or(0), dice);

    let (mut working, mut total, mut sources) = (pool.to_string(), pool.total(), Vec::new());
    for modifier in modifiers {
        match modifier.amount {
            Amount::Statistic(value) => {
                working += &format!(" + {modifier}");
                total += i64::from(value);
            }
            Amount::Mods(_) => sources.push(modifier.to_string()),
        }
    }
    let flat = Mods { advantage: 0, ..net };
    if !flat.is_none() {
        working += &format!(" {flat}");
    }
    if advantage != net.advantage {
        sources.push(format!("capped at {cap}"));
    }
    Throw { working, total: flat.adjust(total), sources: sources.join(", ") }
}
