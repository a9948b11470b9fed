//! What a table can change about L-Con.

use crate::rules::model::{Between, Setting, vocabulary};

vocabulary! {
    pub enum Visibility { Hidden = "hidden", Open = "open" }
}

pub static TIME: Setting<Between<0, 99>> = Setting {
    name: "time",
    about: "The scene's Time, which the GM adds to their d10 in a check.",
    default: Between(0),
};

pub static GM_ROLLS: Setting<Visibility> = Setting {
    name: "gm-rolls",
    about: "Whether players see the GM's dice, and NPCs' statistics and totals.",
    default: Visibility::Hidden,
};
