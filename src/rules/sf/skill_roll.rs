//! The Skill Roll: 3d6, a statistic and modifiers.

use super::settings::ADVANTAGE_CAP;
use crate::dice::{Dice, Mods, Pool};
use crate::rules::Settings;
use crate::rules::roll::{Modifier, Throw};

pub fn throw(modifiers: &[Modifier], settings: &Settings, dice: &mut dyn Dice) -> Throw {
    let (net, cap) = (Modifier::net(modifiers), settings.get(&ADVANTAGE_CAP).0);
    let advantage = net.advantage.clamp(-cap, cap);
    let pool = Pool::plain(3, 6, i8::try_from(advantage).unwrap_or(0), dice);

    let mut throw = Throw::add_up(&pool, pool.total(), modifiers, Mods { advantage: 0, ..net });
    if advantage != net.advantage {
        throw.sources += &format!(", capped at {cap}");
    }
    throw
}
