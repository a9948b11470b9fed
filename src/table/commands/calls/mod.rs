//! Rolls that are owed outside the turns: `/gm call`, Opposed Actions and Assists. `/gm rest` is
//! here too, since it names characters in the same way.

mod opposed;
mod participants;

pub use self::opposed::{answer_opposition, oppose_or_assist, opposition_meant, take_up_quarrel};
pub use self::participants::{find_opposer, parties_named, parties_within};
use super::between::were_all_passed_on;
use crate::report::messages::denial::Denial;
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::Refusal;
use crate::rules::model::state::Participant;
use crate::rules::play::cast::sheets::seat_at_risk;
use crate::rules::play::{CallRequest, Command};
use crate::table::error::Result;
use crate::table::input::request::{GmRequest, Request};
use crate::table::open::access::SheetAccess;
use crate::table::open::forwarding::{forward_to_other_fights, play_the_rest};
use crate::table::open::{OpenTable, PUBLIC, Reply};
use crate::text::Typed;

pub fn call_for(
    table: &mut OpenTable<'_>,
    who: &Typed,
    call_request: CallRequest,
) -> Result<Reply> {
    table.require_gm()?;
    let called = parties_named(table, who)?;
    table.play(Command::Call { participants: called, request: call_request })
}

pub fn let_rest(
    table: &mut OpenTable<'_>,
    who: &Typed,
    wounds: Option<u32>,
    kind: Option<Typed>,
) -> Result<Reply> {
    table.require_gm()?;
    if wounds.is_some() && kind.is_some() {
        return Err(Refusal::RestKindAndAmount.into());
    }

    let mut fighting_here = Vec::new();
    let mut others = Vec::new();
    for Participant { sheet, .. } in parties_named(table, who)? {
        let is_hurt_here =
            table.situation().is_ok_and(|situation| seat_at_risk(&situation, &sheet).is_some());
        if !is_hurt_here && !table.may(SheetAccess::Change, &sheet) {
            return Err(Denial::NotEntrusted(sheet.name).into());
        }
        let sheet = as_last_saved(table, sheet)?;
        if is_hurt_here {
            fighting_here.push(sheet);
        } else {
            others.push(sheet);
        }
    }

    let others = forward_to_other_fights(table, others, None, |who| {
        Request::Gm(GmRequest::Rest { who, wounds, kind: kind.clone() })
    })?;
    let left_here = [fighting_here, others].concat();
    if were_all_passed_on(table, &left_here) {
        return Ok(PUBLIC);
    }
    let command = match kind {
        Some(kind) => Command::RestOfAKind { sheets: left_here, kind },
        None => Command::Rest { sheets: left_here, amount: wounds },
    };
    play_the_rest(table, command)
}

/// A conflict with no harm of its own holds a copy that may be behind the saved sheet.
fn as_last_saved(table: &mut OpenTable<'_>, sheet: Sheet) -> Result<Sheet> {
    let Some(id) = sheet.id.saved() else { return Ok(sheet) };
    Ok(table.tx.character(id)?.unwrap_or(sheet))
}
