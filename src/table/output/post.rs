//! A message, before it is cut to Discord's sizes. Its text is Markdown.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::report::{Chart, Document};
use crate::table::prelude::*;
use crate::text::{Prose, quoted};

#[apply(stored!)]
#[derive(Default)]
#[serde(default)]
pub struct Post {
    /// Who is notified. Nothing else in a post notifies anyone.
    pub pings: Vec<UserId>,
    pub title: Option<String>,
    pub lines: Vec<String>,
    pub panels: Vec<Panel>,
    pub avatar: Option<Avatar>,
    pub buttons: Vec<Button>,
    pub map: Option<MapView>,
    pub tone: Tone,
    /// Only a private post has one, so it is never stored.
    #[serde_with(skip_apply)]
    #[serde(skip)]
    pub attachment: Option<Attachment>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attachment {
    Charts(Vec<Chart>),
    File { name: String, bytes: Vec<u8> },
}

impl Attachment {
    /// Discord takes 10 MiB on any server.
    pub const MOST_BYTES: usize = 10_000_000;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Summary,
    Refusal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    /// Raw text.
    pub label: String,
    pub style: Style,
    pub press: Press,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    Main,
    Other,
}

impl Button {
    pub fn main(label: impl Into<String>, press: Press) -> Self {
        Self { label: label.into(), style: Style::Main, press }
    }

    pub fn other(label: impl Into<String>, press: Press) -> Self {
        Self { label: label.into(), style: Style::Other, press }
    }
}

impl Post {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { lines: vec![text.into()], ..Self::default() }
    }

    pub fn titled(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self { title: Some(title.into()), lines, ..Self::default() }
    }

    /// Says that this post was blocked, with its pings and none of anyone's text.
    pub fn in_place_of_rejected(&self) -> Self {
        let why =
            "Discord blocked a post of mine here, perhaps by AutoMod. What it said still stands.";
        let buttons = vec![Button::other("Status", Press::Status)];
        Self { pings: self.pings.clone(), buttons, tone: Tone::Refusal, ..Self::plain(why) }
    }

    /// A description that was refused along with its command is given back, to copy.
    pub fn refusal(why: &impl Display, description: Option<Typed>) -> Self {
        let description = description.and_then(|typed| Prose::new(&typed).ok());
        let kept = description
            .map(|words| format!("\nWhat you wrote, to use again:{}", quoted(words.as_str())));
        Self { tone: Tone::Refusal, ..Self::plain(format!("{why}{}", kept.unwrap_or_default())) }
    }

    pub fn summary(summary: Summary, audience: Audience) -> Self {
        let Document { title, story, panels, map } = report::summary(audience.summary(summary));
        Self { panels, map, tone: Tone::Summary, ..Self::titled(title, story) }
    }

    /// Says that the channel's own posts are held up.
    pub fn warning(mut self, trouble: Option<&str>) -> Self {
        self.lines.extend(trouble.map(|why| format!("\n**My posts here are held up.** {why} They will all follow, in order, once I can post.")));
        self
    }

    /// Leaves out the middle of a story that would take more than ten messages or so.
    pub fn shorten(&mut self) {
        const MOST_CHARACTERS: usize = 40_000;
        let fit = |lines: &mut dyn Iterator<Item = &String>| {
            let totals = lines.scan(0, |total, line| {
                Some(std::mem::replace(total, *total + line.chars().count()))
            });
            totals.take_while(|before| *before < MOST_CHARACTERS / 2).count()
        };
        if self.lines.iter().map(String::len).sum::<usize>() > MOST_CHARACTERS {
            let middle =
                fit(&mut self.lines.iter())..self.lines.len() - fit(&mut self.lines.iter().rev());
            if !middle.is_empty() {
                let gap = "**There is too much to post here. `/log` has what comes between.**";
                self.lines.splice(middle, [gap.to_owned()]);
            }
        }
    }

    pub fn forget(&mut self, user: UserId) {
        self.pings.retain(|pinged| *pinged != user);
        let panels = self.panels.iter_mut().flat_map(|panel| &mut panel.lines);
        self.lines.iter_mut().chain(panels).for_each(|line| *line = user.unnamed_in(line));
    }
}
