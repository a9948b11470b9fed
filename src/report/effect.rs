//! The words for an effect that a character bears.

use super::template::ValueForm;
use super::writer::ValueWriter;
use crate::dice::Mods;
use crate::rules::model::character::{Effect, EffectKind, Until};
use crate::text::{Escaped, listed, signed};

/// Raw text that names an effect, for picking it from a list.
pub fn label(effect: &Effect) -> String {
    ValueWriter::Plain.effect_label(effect)
}

impl ValueWriter {
    /// `Stun 3 until round 4`
    pub fn effect(self, effect: &Effect) -> String {
        let mut name = Escaped(&self.effect_label(effect)).to_string();
        if matches!(effect.kind, EffectKind::Note(_)) {
            name = format!("“{name}”");
        }
        match effect.until {
            Until::NextTurn => format!("{name} until their next turn"),
            Until::Moment(moment) => format!("{name} until round {}", moment.round),
            Until::NextAction
            | Until::EndOfNextTurn
            | Until::EndOfTurn
            | Until::Removed
            | Until::Rest(_) => name,
        }
    }

    /// Raw text, which has yet to be escaped.
    pub fn effect_label(self, effect: &Effect) -> String {
        match &effect.kind {
            EffectKind::Mods(mods, _) if effect.until == Until::NextAction => {
                format!("{} on next action", self.mods_of(effect, *mods))
            }
            EffectKind::Mods(mods, rolls) => format!("{} on {rolls}", self.mods_of(effect, *mods)),
            EffectKind::ModsWith(mods, statistic) => {
                format!("{} on {}", self.mods_of(effect, *mods), statistic.as_str())
            }
            EffectKind::Stat(statistic, by) => format!("{} {}", statistic.as_str(), signed(*by)),
            EffectKind::Named(name) => name.as_str().to_owned(),
            EffectKind::Valued(name, value) => format!("{} {value}", name.as_str()),
            EffectKind::Against { status: name, opponent_name: opponent, .. } => {
                format!("{} against {}", name.as_str(), opponent.as_str())
            }
            EffectKind::Progress { task, item: Some(item), done, needed } => {
                format!("{} {} {done}/{needed}", item.as_str(), task.as_str())
            }
            EffectKind::Progress { task, item: None, done, needed } => {
                format!("{} {done}/{needed}", task.as_str())
            }
            EffectKind::Note(note) => Self::Plain.users_words(note, &ValueForm::Usual),
        }
    }

    /// In the game's own words if it has any. Other games write them in letters, as `a1 b2`.
    fn mods_of(self, effect: &Effect, mods: Mods) -> String {
        match &effect.spelling {
            Some(spelling) => spelling.as_str().to_owned(),
            None if self == Self::Story => letters_spelled_out(mods),
            None => mods.to_string(),
        }
    }
}

/// `Advantage 1 and +2`, for `a1 b2`. [`Mods::in_words`] would leave out the 1, which a game that
/// writes `a1` keeps, and would spell out `p1`.
fn letters_spelled_out(mods: Mods) -> String {
    let mut parts = Vec::new();
    if mods.advantage > 0 {
        parts.push(format!("Advantage {}", mods.advantage));
    } else if mods.advantage < 0 {
        parts.push(format!("Disadvantage {}", mods.advantage.unsigned_abs()));
    }
    if mods.bonus != 0 {
        parts.push(signed(mods.bonus));
    }
    if mods.piercing != 0 {
        parts.push(Mods { piercing: mods.piercing, ..Mods::NONE }.to_string());
    }
    listed(parts)
}
