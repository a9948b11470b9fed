//! `/privacy`: all that is stored about one user, on every server.

mod export;

use self::export::export_post;
use crate::ids::UserId;
use crate::report::markdown;
use crate::report::messages::reply::ReplyText;
use crate::store::Belongings;
use crate::table::handling::Handled;
use crate::table::input::press::Press;
use crate::table::output::controls::Button;
use crate::table::output::post::Post;
use crate::table::{Stored, Tables};

#[derive(Clone, Copy, Debug)]
pub enum PrivacyRequest {
    Show,
    Export,
    /// Only asks. The button that it offers does the deleting.
    Delete,
}

impl Tables {
    pub async fn privacy(&self, user: UserId, request: PrivacyRequest) -> Stored<Handled> {
        let post = match request {
            PrivacyRequest::Show => overview_post(&self.belongings(user).await?),
            PrivacyRequest::Export => {
                let belongings = self.belongings(user).await?;
                let now = self.clock.now();
                self.store.read(move |mut tx| export_post(&mut tx, user, &belongings, now)).await?
            }
            PrivacyRequest::Delete => Post {
                buttons: vec![Button::main(ReplyText::DeleteMyDataButton.plain(), Press::Forget)],
                ..Post::plain(markdown(ReplyText::WhatErasureDeletes))
            },
        };
        Ok(Handled::Private(post))
    }

    /// This searches the whole database on a reader, so only one such search runs at a time.
    pub async fn belongings(&self, user: UserId) -> Stored<Belongings> {
        let _one_at_a_time = self.searching.lock().await;
        self.store.read(move |mut tx| tx.belongings(user)).await
    }
}

fn overview_post(belongings: &Belongings) -> Post {
    let kept = ReplyText::DataKept {
        servers: belongings.servers.len(),
        characters: belongings.characters.len(),
        channels: belongings.tables.len(),
    };
    let lines = vec![markdown(kept), markdown(ReplyText::PrivacyCommands)];
    Post::titled(markdown(ReplyText::YourDataTitle), lines)
}
