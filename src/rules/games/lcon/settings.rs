//! What a table can change about L-Con.

use crate::rules::game::prelude::*;

pub const TIME: Setting<Between<0, 99>> = Setting { name: "time", default: Between(0) };

pub const GM_ROLLS: Setting<Visibility> = Setting { name: "gm-rolls", default: Visibility::Hidden };
