use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::ids::PortraitId;
use crate::rules::model::{Refusal, Result};
use crate::text::Typed;

/// The address of a picture: one that Discord fetches, or a portrait that is sent with the post.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Avatar(Url);

impl Avatar {
    pub const MOST: usize = 500;

    const PORTRAIT: &str = "attachment://portrait-";

    pub fn of_portrait(id: PortraitId) -> Option<Self> {
        Url::parse(&[Self::PORTRAIT, &id.0.to_string(), ".jpg"].concat()).ok().map(Self)
    }

    pub fn portrait(&self) -> Option<PortraitId> {
        self.0
            .as_str()
            .strip_prefix(Self::PORTRAIT)?
            .strip_suffix(".jpg")?
            .parse()
            .ok()
            .map(PortraitId)
    }

    /// `None` for a portrait, which has no address outside its message.
    pub fn link(&self) -> Option<&str> {
        self.portrait().is_none().then(|| self.as_str())
    }

    /// `none` takes the picture away.
    pub fn parse(typed: &Typed) -> Result<Option<Self>> {
        if typed.as_str().eq_ignore_ascii_case("none") {
            return Ok(None);
        }
        // Discord refuses a whole message over a malformed address, so be as strict as it is.
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        let is_public = |domain: &str| domain.contains('.') && domain.split('.').all(is_label);
        Url::parse(typed.as_str().trim_matches(['<', '>']))
            .ok()
            .filter(|url| matches!(url.scheme(), "https" | "http"))
            .filter(|url| url.domain().is_some_and(is_public) && url.as_str().len() <= Self::MOST)
            .map(|url| Some(Self(url)))
            .ok_or(Refusal::Avatar(Self::MOST))
    }

    pub fn as_str(&self) -> &str {
        // Discord's own links expire with their signature, and are renewed when sent without it.
        match self.0.domain() {
            Some("cdn.discordapp.com" | "media.discordapp.net") => &self.0[..Position::AfterPath],
            _ => self.0.as_str(),
        }
    }
}
