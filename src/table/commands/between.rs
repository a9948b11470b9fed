//! `/gm adjust`, `/gm damage` and `/gm effect` where no conflict is on.

use super::gms::removals;
use super::scenes::entrusted;
use crate::rules::play::Ruling;
use crate::rules::play::gm::between::interlude;
use crate::table::prelude::*;

pub fn rule(table: &mut OpenTable<'_>, mut ruling: Ruling) -> Result<Reply> {
    table.require_gm()?;
    let (Ruling::Damage { who, .. }
    | Ruling::Adjust { character: who, .. }
    | Ruling::Effect { character: who, .. }) = &mut ruling
    else {
        return Err(Refusal::NoConflict.into());
    };
    let sheets = entrusted(table, who)?;
    *who = all_of(&sheets);
    play(table, sheets, Move::Gm(ruling))
}

pub fn remove_effect(
    table: &mut OpenTable<'_>,
    character: &Typed,
    effect: &Typed,
) -> Result<Reply> {
    table.require_gm()?;
    let sheets = entrusted(table, character)?;
    let removal = removals(&interlude(&sheets, table.house())?, &all_of(&sheets), effect)?;
    play(table, sheets, removal)
}

/// Their whole names, which mean the same in the interlude.
fn all_of(sheets: &[Sheet]) -> Typed {
    Vec::from_iter(sheets.iter().map(|it| it.name.as_str())).join(", ").into()
}

fn play(table: &mut OpenTable<'_>, sheets: Vec<Sheet>, it: Move) -> Result<Reply> {
    for (channel, _) in table.campaign.iter().flat_map(|it| it.open.clone()).collect::<Vec<_>>() {
        let record = table.tx.table::<Record>(channel).ok().flatten().unwrap_or_default();
        let fights = |it: &&Sheet| {
            record.state.conflict().is_ok_and(|now| now.is_underway() && now.playing(it).is_some())
        };
        if let Some(sheet) = sheets.iter().find(fights) {
            return Err(Denial::FightsElsewhere(sheet.name.clone(), channel));
        }
    }
    table.play(Command::BetweenFights(sheets, Box::new(it)))
}
