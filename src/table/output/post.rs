//! A message, before it is cut to Discord's sizes. Its text is Markdown.

use std::collections::BTreeSet;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::report::{Chart, Document, Passage};
use crate::table::prelude::*;
use crate::text::verbatim;

#[apply(stored!)]
#[derive(Default)]
#[serde(default)]
pub struct Post {
    /// Who is notified. Nothing else in a post notifies anyone.
    pub pings: Vec<UserId>,
    /// Who else is notified, and of what.
    pub alerts: Vec<(Alert, UserId)>,
    /// They come before all the rest.
    pub passages: Vec<Passage>,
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

/// News that is worth a ping though nothing is owed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Alert {
    Fallen,
    Dead,
    Over,
    /// A request or an offer waits for their answer, and holds nothing up.
    Asked,
    /// They have missed a deadline, and will not be waited for.
    Missed,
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
        let why = "Discord blocked a post of mine here. What it said still stands.";
        let buttons = vec![Button::other("Status", Press::Status)];
        Self {
            pings: self.pings.clone(),
            alerts: self.alerts.clone(),
            buttons,
            tone: Tone::Refusal,
            ..Self::plain(why)
        }
    }

    /// A description that was refused along with its command is given back, to copy.
    pub fn refusal(why: &impl Display, description: Option<Typed>) -> Self {
        let name = Some("What you wrote, to use again".to_owned());
        let why = Passage { lines: vec![why.to_string()], ..Passage::default() };
        let post = match description.filter(|it| !it.as_str().is_empty()) {
            Some(words) => {
                let kept =
                    Passage { name, prose: Some(verbatim(words.as_str())), ..Passage::default() };
                Self::telling(vec![why, kept])
            }
            None => Self::telling(vec![why]),
        };
        Self { tone: Tone::Refusal, ..post }
    }

    /// Where nobody speaks, it is only lines.
    pub fn telling(mut passages: Vec<Passage>) -> Self {
        match &mut passages[..] {
            [Passage { name: None, lines, .. }] => {
                Self { lines: std::mem::take(lines), ..Self::default() }
            }
            _ => Self { passages, ..Self::default() },
        }
    }

    pub fn summary(summary: Summary, audience: Audience) -> Self {
        let Document { title, story, panels, map } = report::summary(audience.summary(summary));
        Self { panels, map, tone: Tone::Summary, ..Self::titled(title, story) }
    }

    pub fn portraits(&self) -> BTreeSet<PortraitId> {
        let pictures = self.passages.iter().map(|it| &it.picture).chain([&self.avatar]);
        pictures.flatten().filter_map(Avatar::portrait).collect()
    }

    /// For where the bot may not attach files. Says whether there were any.
    pub fn drop_files(&mut self) -> bool {
        let pictures = self.passages.iter_mut().map(|it| &mut it.picture).chain([&mut self.avatar]);
        let portraits = pictures.filter_map(|it| it.take_if(|it| it.portrait().is_some()));
        portraits.count() + self.map.take().iter().count() > 0
    }

    /// One private post in the place of two.
    pub fn joined(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        [first, second].into_iter().flatten().reduce(|mut post, more| {
            post.passages.extend(more.passages);
            post.lines.extend(more.lines);
            post.panels.extend(more.panels);
            post.buttons.extend(more.buttons);
            post
        })
    }

    /// Says that the channel's own posts are held up.
    pub fn warning(mut self, trouble: Option<&str>) -> Self {
        self.lines.extend(trouble.map(|why| format!("\n**My posts here are held up.** {why} They will all follow, in order, once I can post.")));
        self
    }

    /// Leaves out the middle of a story that would take more than ten messages or so.
    pub fn shorten(&mut self) {
        const MOST_CHARACTERS: usize = 40_000;
        let all = self.passages.iter_mut().map(|it| &mut it.lines).chain([&mut self.lines]);
        all.for_each(|lines| shorten(lines, MOST_CHARACTERS));
    }
    pub fn forget(&mut self, user: UserId) {
        self.pings.retain(|pinged| *pinged != user);
        self.alerts.retain(|(_, pinged)| *pinged != user);
        self.passages
            .iter_mut()
            .flat_map(|it| &mut it.lines)
            .for_each(|line| *line = user.unnamed_in(line));
        let panels = self.panels.iter_mut().flat_map(|panel| &mut panel.lines);
        self.lines.iter_mut().chain(panels).for_each(|line| *line = user.unnamed_in(line));
    }
}

fn shorten(lines: &mut Vec<String>, most: usize) {
    let fit = |lines: &mut dyn Iterator<Item = &String>| {
        let totals = lines
            .scan(0, |total, line| Some(std::mem::replace(total, *total + line.chars().count())));
        totals.take_while(|before| *before < most / 2).count()
    };
    if lines.iter().map(String::len).sum::<usize>() > most {
        let middle = fit(&mut lines.iter())..lines.len() - fit(&mut lines.iter().rev());
        if !middle.is_empty() {
            let gap = "**There is too much to post here. `/log` has what comes between.**";
            lines.splice(middle, [gap.to_owned()]);
        }
    }
}
