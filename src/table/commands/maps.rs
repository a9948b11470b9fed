//! `/map`

use crate::rules::play::Command;
use crate::rules::play::view::tokens::whole_map;
use crate::table::MapRequest;
use crate::table::open::access::bring_own;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::denial::Result;

pub async fn map_command(table: &mut OpenTable<'_>, request: MapRequest) -> Result<Reply> {
    match request {
        MapRequest::Show => Ok(table.show(whole_map(&table.latest()?)?)),
        MapRequest::Place { character, at, size } => {
            let conflict = table.conflict()?;
            let id = conflict.cast.find(&character)?;
            // Players choose where they start. After that, moving is an action.
            if !(conflict.is_gathering() && size.is_none() && table.sits(conflict.cast[id].seat()))
            {
                table.require_gm()?;
            }
            bring_own(table, &[id]).await?;
            table.play(Command::Place(id, at, size)).await
        }
    }
}
