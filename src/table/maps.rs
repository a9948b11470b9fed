//! `/map`

use super::MapRequest;
use super::denial::Result;
use super::sitting::{OpenTable, Reply};
use crate::rules::play::Command;
use crate::rules::play::view::tokens::whole_map;

impl OpenTable<'_> {
    pub async fn map_command(&mut self, request: MapRequest) -> Result<Reply> {
        match request {
            MapRequest::Show => Ok(self.show(whole_map(&self.latest()?)?)),
            MapRequest::Place { character, at, size } => {
                let conflict = self.conflict()?;
                let id = conflict.cast.find(&character)?;
                // Players choose where they start. After that, moving is an action.
                if !(conflict.is_gathering()
                    && size.is_none()
                    && self.sits(conflict.cast[id].seat()))
                {
                    self.require_gm()?;
                }
                self.bring_own(&[id]).await?;
                self.play(Command::Place(id, at, size)).await
            }
        }
    }
}
