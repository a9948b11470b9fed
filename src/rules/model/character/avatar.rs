//! A character's picture.

use serde::{Deserialize, Serialize};
use url::{Position, Url};

use crate::ids::PortraitId;
use crate::rules::model::fact::{Refusal, Result};
use crate::text::Typed;

const PORTRAIT_PREFIX: &str = "attachment://portrait-";
const PORTRAIT_SUFFIX: &str = ".jpg";

/// The address of a picture: a link that Discord fetches, or an uploaded portrait, which is sent
/// with each post that shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Avatar(Url);

impl Avatar {
    /// The longest link, in bytes.
    pub const MOST: usize = 500;

    /// Reads a link. `none` takes the picture away.
    pub fn parse(typed: &Typed) -> Result<Option<Self>> {
        if typed.as_str().eq_ignore_ascii_case("none") {
            return Ok(None);
        }
        match Url::parse(typed.as_str().trim_matches(['<', '>'])) {
            Ok(url) if is_a_web_address(&url) && url.as_str().len() <= Self::MOST => {
                Ok(Some(Self(url)))
            }
            _ => Err(Refusal::Avatar(Self::MOST)),
        }
    }

    pub fn of_portrait(id: PortraitId) -> Option<Self> {
        let address = [PORTRAIT_PREFIX, &id.0.to_string(), PORTRAIT_SUFFIX].concat();
        Url::parse(&address).ok().map(Self)
    }

    pub fn portrait(&self) -> Option<PortraitId> {
        let digits =
            self.0.as_str().strip_prefix(PORTRAIT_PREFIX)?.strip_suffix(PORTRAIT_SUFFIX)?;
        digits.parse().ok().map(PortraitId)
    }

    /// `None` for a portrait, which has no address outside its message.
    pub fn link(&self) -> Option<&str> {
        if self.portrait().is_some() { None } else { Some(self.as_str()) }
    }

    pub fn as_str(&self) -> &str {
        // Discord's own links expire with their signature, and are renewed when sent without it.
        match self.0.domain() {
            Some("cdn.discordapp.com" | "media.discordapp.net") => &self.0[..Position::AfterPath],
            _ => self.0.as_str(),
        }
    }
}

/// Discord refuses a whole message over a malformed address, so this is as strict as Discord is.
fn is_a_web_address(url: &Url) -> bool {
    let Some(domain) = url.domain() else { return false };
    matches!(url.scheme(), "https" | "http")
        && domain.contains('.')
        && domain.split('.').all(is_a_domain_label)
}

fn is_a_domain_label(label: &str) -> bool {
    !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}
