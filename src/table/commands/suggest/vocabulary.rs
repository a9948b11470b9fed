//! Choices among a game's own words, and among the names on a sheet.

use super::narrowing::fits_in_a_suggestion;
use super::{choices, term_choices};
use crate::dice::Notation;
use crate::report::label;
use crate::rules::model::ability::StatusForm;
use crate::rules::model::action::Choice;
use crate::rules::model::fact::Value;
use crate::rules::model::spec::{ModeId, Term};
use crate::rules::play::FreeRoll;
use crate::rules::play::gm::between::conflict_between_fights;
use crate::rules::play::gm::overrule::removable_effects;
use crate::table::commands::acting_sheet::{sheet_to_roll_as, usual_sheet};
use crate::table::commands::characters::sheet_to_equip;
use crate::table::commands::rolls::thrower_of;
use crate::table::commands::scenes::entrusted_sheets;
use crate::table::error::Result;
use crate::table::open::OpenTable;
use crate::text::Typed;

/// One Advantage and one Disadvantage, as they are typed.
const USUAL_MODS: [&str; 2] = ["a1", "d1"];

pub fn saved_rolls(table: &mut OpenTable<'_>, character: Option<Typed>) -> Result<Vec<Choice>> {
    Ok(term_choices(sheet_to_equip(table, character)?.rolls.0.keys()))
}

/// The abilities of anyone in the conflict.
pub fn abilities_for_the_gm(table: &OpenTable, character: Option<Typed>) -> Result<Vec<Choice>> {
    table.require_gm()?;
    let cast = &table.conflict()?.cast;
    let id = cast.find(&character.unwrap_or_default())?;
    Ok(term_choices(cast[id].sheet.abilities.keys()))
}

/// Those that the game rolls, and then the character's skills.
pub fn statistics(table: &mut OpenTable<'_>, character: Option<&Typed>) -> Result<Vec<Choice>> {
    let sheet = match character {
        Some(typed) => sheet_to_roll_as(table, typed).ok(),
        None => usual_sheet(table)?,
    };
    let rules = table.rules()?;
    let mut names: Vec<Term> = rules.spec.rolled_stats().map(|stat| stat.name.clone()).collect();
    if let Some(sheet) = sheet
        && sheet.system == rules.spec.id
    {
        names.extend(rules.game.skills(&sheet.stats));
    }
    Ok(term_choices(&names))
}

/// What has been typed, with how it is read or what is wrong, and then the saved rolls.
pub fn dice(
    table: &mut OpenTable<'_>,
    typed: &Typed,
    character: Option<&Typed>,
) -> Result<Vec<Choice>> {
    let roll = FreeRoll { dice: Some(typed.clone()), ..FreeRoll::default() };
    let thrower = thrower_of(table, &roll, character)?;

    let mut offered = Vec::new();
    if !typed.as_str().is_empty() && fits_in_a_suggestion(typed) {
        let note: Value =
            match roll.ready(&mut table.record.state.clone(), &thrower, table.table_games()) {
                Ok(readied) => {
                    let in_words = readied.notation.as_ref().map(Notation::in_words);
                    Typed::from(in_words.unwrap_or_default()).into()
                }
                Err(refusal) => refusal.into(),
            };
        offered.push(Choice::noted(typed.as_str(), note));
    }
    if let Some(sheet) = &thrower.sheet {
        offered.extend(sheet.rolls.0.iter().map(|(name, dice)| Choice::noted(name.as_str(), dice)));
    }
    Ok(offered)
}

/// The game's reasons for a modifier. One with no usual modifier of its own is offered with each.
pub fn modifiers(table: &OpenTable) -> Result<Vec<Choice>> {
    let mut names = Vec::new();
    for (reason, usual) in &table.rules()?.spec.modifier_reasons {
        if usual.is_some() {
            names.push(reason.as_str().to_owned());
        } else {
            names.extend(USUAL_MODS.map(|mods| format!("{} {mods}", reason.as_str())));
        }
    }
    Ok(choices(names))
}

pub fn bands(table: &OpenTable) -> Result<Vec<Choice>> {
    let mut offered = Vec::new();
    for mode in table.rules()?.game.modes() {
        offered.extend(term_choices(&mode.spec().range_bands));
    }
    Ok(offered)
}

/// Those of the conflict or, between fights, those of combat.
pub fn tracks(table: &OpenTable) -> Result<Vec<Choice>> {
    if table.conflict().is_ok() {
        return Ok(term_choices(&table.situation()?.spec().tracks));
    }
    Ok(term_choices(&table.rules()?.mode(Some(ModeId::Combat))?.spec().tracks))
}

pub fn outcomes(table: &OpenTable) -> Result<Vec<Choice>> {
    Ok(choices(table.rules()?.spec.outcomes.iter().map(|outcome| outcome.name.as_str())))
}

/// Those that the character has, then the usual modifiers, and then the game's statuses.
pub fn effects(table: &mut OpenTable<'_>, character: Option<&Typed>) -> Result<Vec<Choice>> {
    let between_fights = match character {
        Some(typed) if table.conflict().is_err() && table.is_gm() => {
            entrusted_sheets(table, typed)?
        }
        _ => Vec::new(),
    };
    let situation = table
        .situation()
        .or_else(|_| conflict_between_fights(&between_fights, table.table_games()))?;

    let mut names = Vec::new();
    if let Some(typed) = character
        && let Ok(id) = situation.cast.find(typed)
    {
        names.extend(removable_effects(&situation, id).iter().map(|held| label(&held.effect)));
    }
    for mods in USUAL_MODS {
        names.extend(
            ["next action", "defences", "all rolls"].map(|rolls| format!("{mods} on {rolls}")),
        );
    }
    for status in situation.rules.spec.lexicon.statuses() {
        names.push(match status.form {
            StatusForm::Valued => format!("{} 1", status.name.as_str()),
            _ => status.name.as_str().to_owned(),
        });
    }
    Ok(choices(names))
}
