//! What a table can change about L-Con.

use crate::rules::model::{Between, Setting, vocabulary};

vocabulary! {
    pub enum Visibility { Hidden = "hidden", Open = "open" }
}

pub static TIME: Setting<Between<0, 99>> = Setting { name: "time", default: Between(0) };

pub static GM_ROLLS: Setting<Visibility> =
    Setting { name: "gm-rolls", default: Visibility::Hidden };
