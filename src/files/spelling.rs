//! How a sheet's values are spelt in a cell, and read back from one.

use super::error::RosterProblem;
use crate::ids::PortraitId;
use crate::rules::game::Game;
use crate::rules::model::character::Avatar;
use crate::rules::model::fact::Refusal;
use crate::rules::model::spec::{SettingValue, Stats, Switch, Term};
use crate::text::{Typed, fold};

/// Marks a heading as a skill's name, whatever else it could be read as.
pub const SKILL_MARK: &str = "skill ";
const PORTRAIT_MARK: &str = "portrait ";

/// An uploaded portrait has no address, and goes by its number.
pub fn spell_avatar(avatar: &Avatar) -> String {
    match avatar.portrait() {
        Some(PortraitId(number)) => format!("{PORTRAIT_MARK}{number}"),
        None => avatar.as_str().to_owned(),
    }
}

/// `None` if the cell says that there is to be no avatar.
pub fn read_avatar(text: &Typed) -> Result<Option<Avatar>, Refusal> {
    if let Some(number) = fold(text.as_str()).strip_prefix(PORTRAIT_MARK)
        && let Ok(number) = number.parse()
    {
        return Ok(Avatar::of_portrait(PortraitId(number)));
    }
    Avatar::parse(text)
}

/// A skill whose name would be read back as something else is marked as a skill.
pub fn spell_stat(game: &dyn Game, name: &Term) -> String {
    let is_read_back =
        stats_named_by(game, name.as_str()).is_ok_and(|stats| stats.get(name).is_some());
    if game.spec().takes_any_skill && !is_read_back {
        format!("{SKILL_MARK}{}", name.as_str())
    } else {
        name.as_str().to_owned()
    }
}

/// What a game would set on a blank sheet, if a column with this heading held the number nearest to 1
/// that it can.
pub fn stats_named_by(game: &dyn Game, heading: &str) -> Result<Stats, Refusal> {
    let mut stats = Stats::default();
    let known = game.spec().stats.iter().find(|stat| stat.is_called(heading));
    let value = known.map_or(1, |stat| 1.max(*stat.range.start()).min(*stat.range.end()));
    game.read_stats(&format!("{heading} {value}").into(), &mut stats)?;
    Ok(stats)
}

/// `2`, `+2`, `−1`, or `2.00` or `2E+00` from a column that is formatted so.
pub fn read_whole_number(text: &Typed) -> Result<i32, RosterProblem> {
    let spelling = fold(text.as_str()).replace(',', ".");
    // `1.000` is a thousand in much of the world.
    let is_ambiguous = spelling.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    match spelling.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && !is_ambiguous => Ok(number as i32),
        _ => Err(RosterProblem::NotAWholeNumber { text: text.clone() }),
    }
}

/// Reads a cell of the column `NPC`. It also takes all that a switch does, such as yes or off.
pub fn read_is_npc(text: &Typed) -> Result<bool, RosterProblem> {
    match fold(text.as_str()).as_str() {
        "y" | "x" | "npc" => Ok(true),
        "n" | "pc" => Ok(false),
        _ => match Switch::read(text) {
            Some(switch) => Ok(switch == Switch::On),
            None => Err(RosterProblem::NotYesOrNo),
        },
    }
}
