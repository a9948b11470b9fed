//! Searching a channel's history for the bot's own messages, which it knows by their footers.

use serde::Deserialize;
use serenity::all as api;

use super::{Rest, RestError, WithId, code};
use crate::discord::render::footer;
use crate::ids::{ChannelId, MessageId};

const PAGE_SIZE: usize = 100;
const MOST_PAGES: usize = 10;

/// The bot's own messages in a stretch of a channel.
#[derive(Default)]
pub struct History {
    messages: Vec<OwnMessage>,
}

struct OwnMessage {
    id: MessageId,
    footer: String,
}

impl History {
    /// The first message whose footer is wanted.
    pub fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<MessageId> {
        let found = self.messages.iter().find(|message| is_wanted(&message.footer))?;
        Some(found.id)
    }

    pub fn with_footer(&self, wanted: &str) -> Option<MessageId> {
        self.find(|footer| footer == wanted)
    }
}

/// Only what is needed of a message, so that nothing odd in the rest can spoil it.
#[derive(Deserialize)]
struct ListedMessage {
    id: api::MessageId,
    author: WithId<api::UserId>,
    #[serde(default)]
    embeds: Vec<serde_json::Value>,
}

impl Rest {
    /// Reads what the bot has posted since the Discord id `after`, as far as a wanted footer.
    /// `None` if the history cannot show whether there is one.
    pub async fn history(
        &self,
        channel: ChannelId,
        mut after: u64,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<History>, RestError> {
        let mut history = History::default();
        for page_number in 0..MOST_PAGES {
            let query = format!("after={after}&limit={PAGE_SIZE}");
            let Some(page) = self.list_messages(channel, &query).await? else { return Ok(None) };
            if page_number == 0 && page.is_empty() && !self.can_read_history(channel).await? {
                return Ok(None);
            }

            history.messages.extend(page.iter().filter_map(|message| self.as_own(message)));
            if page.len() < PAGE_SIZE || history.find(&is_wanted).is_some() {
                return Ok(Some(history));
            }
            after = page.iter().map(|message| message.id.get()).max().unwrap_or(after);
        }
        Ok(None)
    }

    /// Without Read Message History, Discord gives no error, but lists nothing at all.
    async fn can_read_history(&self, channel: ChannelId) -> Result<bool, RestError> {
        let latest = self.list_messages(channel, "limit=1").await?;
        Ok(latest.is_some_and(|messages| !messages.is_empty()))
    }

    /// `None` if the bot can see the channel, but the list is refused or cannot be read.
    async fn list_messages(
        &self,
        channel: ChannelId,
        query: &str,
    ) -> Result<Option<Vec<ListedMessage>>, RestError> {
        let url = format!("{}?{query}", self.messages_url(channel));
        match self.send(self.client.get(url)).await {
            Ok(response) => Ok(response.json().await.ok()),
            Err(RestError::Blocked(code)) if code != code::NO_ACCESS => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// `None` for anyone else's message, or one with no footer.
    fn as_own(&self, message: &ListedMessage) -> Option<OwnMessage> {
        if message.author.id != self.own_ids.get()?.user {
            return None;
        }
        let text = message.embeds.last()?["footer"]["text"].as_str()?;
        let footer = text.trim_end_matches(footer::MAY_BE_A_REPEAT).to_owned();
        Some(OwnMessage { id: MessageId(message.id.get()), footer })
    }
}
