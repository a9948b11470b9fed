//! An effect that a sheet carries between fights, as one cell of JSON.

use crate::dice::Mods;
use crate::ids::UserId;
use crate::rules::model::{Effect, Term, Until, What};
use crate::text::{Name, Prose};

/// As many as the GM can give.
pub const MOST_EFFECTS: usize = 20;
const LARGEST_NUMBER: u32 = 99_999;

/// A note's author is left out, since a file gets passed round.
pub fn write(effect: &Effect) -> String {
    serde_json::to_string(&by(UserId::default(), effect.clone())).unwrap_or_default()
}

/// A note is taken for the words of `owner`, unless it is among those that their sheet `had`.
pub fn read(text: &str, had: &[Effect], owner: UserId) -> Result<Effect, String> {
    let unread = || "That is no effect as `/character export` writes it.".to_owned();
    let effect: Effect = serde_json::from_str(text).map_err(|_| unread())?;
    if let Some(old) = had.iter().find(|old| write(old) == write(&effect)) {
        return Ok(old.clone());
    }
    if !could_be_given(&effect) {
        return Err(unread());
    }
    Ok(by(owner, effect))
}

fn by(author: UserId, mut effect: Effect) -> Effect {
    if let What::Note(words) = &mut effect.what {
        words.by = author;
    }
    effect
}

fn could_be_given(Effect { what, source, until, spelling }: &Effect) -> bool {
    let is_short = |term: &Term| Name::new(&term.as_str().into()).is_ok();
    let is_small = |number: &i32| number.unsigned_abs() <= LARGEST_NUMBER;
    let are_small = |mods: &Mods| [mods.advantage, mods.bonus, mods.piercing].iter().all(is_small);
    let is_sound = match what {
        What::Mods(mods, _) => are_small(mods),
        What::ModsWith(mods, statistic) => are_small(mods) && is_short(statistic),
        What::Stat(name, number) | What::Valued(name, number) => is_short(name) && is_small(number),
        What::Named(name) => is_short(name),
        What::Note(words) => words.text.as_str().chars().count() <= Prose::MOST,
        // These mean something only within one conflict.
        What::Against(..) | What::Progress { .. } => false,
    };
    let ends_in_time = match until {
        Until::Moment(moment) => {
            moment.round <= LARGEST_NUMBER && moment.slot <= LARGEST_NUMBER as usize
        }
        _ => true,
    };
    is_sound && is_short(source) && spelling.iter().all(is_short) && ends_in_time
}
