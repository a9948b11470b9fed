//! Removing an effect with `/gm effect`. An effect is named by its label, as suggestions show it.

use crate::report::label;
use crate::rules::game::Situation;
use crate::rules::model::character::{ActorId, Effect, ImpliedEffect};
use crate::rules::play::Move;
use crate::rules::play::gm::overrule::removable_effects;
use crate::table::commands::between;
use crate::table::error::Result;
use crate::table::open::{OpenTable, Reply};
use crate::text::{Typed, pick_word};

struct LabelledEffect {
    label: String,
    held: ImpliedEffect,
}

pub fn remove_effect(
    table: &mut OpenTable<'_>,
    character: &Typed,
    effect: &Typed,
) -> Result<Reply> {
    if table.conflict().is_err() {
        return between::remove_effect(table, character, effect);
    }
    let situation = table.situation()?;
    table.require_gm()?;
    let removals = effect_removals(&situation, character, effect)?;
    table.play(removals)
}

/// The GM's move that takes an effect from those of the named who have it. It fails if none has.
pub fn effect_removals(situation: &Situation, who: &Typed, effect: &Typed) -> Result<Move> {
    let mut removals = Vec::new();
    let mut first_error = None;
    for id in situation.cast.find_characters(who)? {
        match effect_meant(situation, id, effect) {
            Ok(held) => removals.push((id, Move::RemoveEffect { actor: id, effect: held })),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }

    if removals.is_empty()
        && let Some(error) = first_error
    {
        return Err(error);
    }
    let by_gm = true;
    Ok(Move::Each { moves: removals, by_gm })
}

fn effect_meant(situation: &Situation, id: ActorId, typed: &Typed) -> Result<ImpliedEffect> {
    let mut effects = Vec::new();
    for held in removable_effects(situation, id) {
        effects.push(LabelledEffect { label: label(&held.effect), held });
    }
    effects.sort_by(|a, b| a.label.cmp(&b.label));
    effects.dedup_by(|a, b| a.label == b.label);

    // A long label is cut short in the suggestions.
    let typed = Typed::from(typed.as_str().trim_end_matches('…'));
    let pick_among = |effects: Vec<LabelledEffect>| {
        pick_word("effect of theirs", &typed, effects, |effect| &effect.label)
    };
    let in_letters = effects.iter().map(labelled_in_letters).collect();
    let meant = match pick_among(effects) {
        Ok(meant) => meant,
        Err(miss) => pick_among(in_letters).map_err(|_| miss)?,
    };
    Ok(meant.held)
}

/// Any game takes modifiers in letters, such as `a1`, whatever its own words for them.
fn labelled_in_letters(LabelledEffect { held, .. }: &LabelledEffect) -> LabelledEffect {
    let unspelt = Effect { spelling: None, ..held.effect.clone() };
    LabelledEffect { label: label(&unspelt), held: held.clone() }
}
