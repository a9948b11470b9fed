//! `/gm adjust`, `/gm damage` and `/gm effect` where no conflict is on.

use super::gms::removal;
use super::scenes::entrusted;
use crate::rules::play::Ruling;
use crate::rules::play::gm::between::interlude;
use crate::table::prelude::*;

pub async fn rule(table: &mut OpenTable<'_>, mut ruling: Ruling) -> Result<Reply> {
    table.require_gm()?;
    let sheets = match &mut ruling {
        Ruling::Damage { who, .. } => {
            entrusted(table, &std::mem::replace(who, "everyone".into())).await?
        }
        Ruling::Adjust { character, .. } | Ruling::Effect { character, .. } => {
            let sheet = the_one(table, character).await?;
            *character = sheet.name.as_str().into();
            vec![sheet]
        }
        _ => return Err(Refusal::NoConflict.into()),
    };
    play(table, sheets, Move::Gm(ruling)).await
}

pub async fn remove_effect(
    table: &mut OpenTable<'_>,
    character: &Typed,
    effect: &Typed,
) -> Result<Reply> {
    table.require_gm()?;
    let sheets = vec![the_one(table, character).await?];
    let removal = removal(&interlude(&sheets, table.house())?, ActorId::nth(0), effect)?;
    play(table, sheets, removal).await
}

pub async fn the_one(table: &mut OpenTable<'_>, character: &Typed) -> Result<Sheet> {
    let [sheet] = entrusted(table, character).await?.try_into().map_err(|_| Denial::OneAtATime)?;
    Ok(sheet)
}

async fn play(table: &mut OpenTable<'_>, sheets: Vec<Sheet>, it: Move) -> Result<Reply> {
    table.play(Command::BetweenFights(sheets, Box::new(it))).await
}
