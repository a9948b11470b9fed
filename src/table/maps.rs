//! `/map`

use super::MapRequest;
use super::denial::{Denial, Result};
use super::sitting::{OpenTable, Reply};

impl OpenTable<'_> {
    pub async fn map_command(&mut self, request: MapRequest) -> Result<Reply> {
        match request {
            MapRequest::Show => {
                Ok(self.show(self.record.state.latest()?.whole_map(&self.settings)?))
            }
            MapRequest::Create { .. } if !self.caller.bot_can_attach => Err(Denial::CannotAttach),
            MapRequest::Create { width, height } => {
                self.play_as_gm(|conflict, cx| conflict.create_map(width, height, cx)).await
            }
            MapRequest::Terrain { squares, kind } => {
                self.play_as_gm(|conflict, cx| conflict.paint(&squares, kind, cx)).await
            }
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
                self.bring(&[id]).await?;
                self.play(|conflict, cx| conflict.place(id, &at, size, cx)).await
            }
        }
    }
}
