//! A message, before it is cut to Discord's sizes. Its text is Markdown.

use std::collections::BTreeSet;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::controls::{Button, status_button};
use crate::ids::{PortraitId, UserId};
use crate::report;
use crate::report::messages::Markdown;
use crate::report::messages::post::PostText;
use crate::report::{Chart, Panel, Passage, SummaryText, markdown};
use crate::rules::model::character::Avatar;
use crate::rules::model::fact::{Audience, Summary};
use crate::rules::model::map::MapView;
use crate::rules::model::{apply, stored};
use crate::text::{Typed, in_a_code_block};

/// In one run of lines. More would take over ten messages or so.
const MOST_CHARACTERS: usize = 40_000;

#[apply(stored!)]
#[derive(Default)]
#[serde(default)]
pub struct Post {
    /// Who is notified. Nothing else in a post notifies anyone.
    pub pings: Vec<UserId>,
    /// Who else is notified, and of what.
    pub alerts: Vec<(Alert, UserId)>,
    /// Who else is notified, each in words of their own, which are Markdown.
    pub calls: Vec<(UserId, String)>,
    /// What characters say and do. These come before the title and the lines.
    pub passages: Vec<Passage>,
    pub title: Option<String>,
    pub lines: Vec<String>,
    pub panels: Vec<Panel>,
    pub avatar: Option<Avatar>,
    pub buttons: Vec<Button>,
    /// An edit replaces its buttons. Any other post keeps those that it was sent with.
    pub has_changing_buttons: bool,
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

/// News that is worth a ping though nothing is owed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Alert {
    /// Their character is Out of Action.
    Fallen,
    Dead,
    /// The conflict has ended.
    Over,
    /// A request or an offer waits for their answer, and holds nothing up.
    Asked,
    /// They have missed a deadline, and will not be waited for.
    Missed,
    /// Their character has been hurt, in a game with no turns.
    Hurt,
    /// They owe something, in a game with no turns.
    Awaited,
}

/// What kind of post it is, which decides its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Summary,
    Refusal,
}

impl Post {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { lines: vec![text.into()], ..Self::default() }
    }

    pub fn titled(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self { title: Some(title.into()), lines, ..Self::default() }
    }

    /// A post of passages. Where nobody speaks, it is only lines.
    pub fn telling(mut passages: Vec<Passage>) -> Self {
        match passages.as_mut_slice() {
            [Passage { name: None, lines, .. }] => {
                Self { lines: std::mem::take(lines), ..Self::default() }
            }
            _ => Self { passages, ..Self::default() },
        }
    }

    pub fn summary(summary: Summary, audience: Audience) -> Self {
        let SummaryText { title, story, panels, map } =
            report::summary(audience.view_summary(summary));
        Self { panels, map, tone: Tone::Summary, ..Self::titled(title, story) }
    }

    /// Words that were refused along with their command are given back, to copy.
    pub fn refusal(reason: &impl Display, refused_words: Option<Typed>) -> Self {
        let mut passages = vec![Passage { lines: vec![reason.to_string()], ..Passage::default() }];
        if let Some(words) = refused_words
            && !words.as_str().is_empty()
        {
            passages.push(Passage {
                name: Some(PostText::WordsToUseAgain.plain()),
                prose: Some(in_a_code_block(words.as_str())),
                ..Passage::default()
            });
        }
        Self { tone: Tone::Refusal, ..Self::telling(passages) }
    }

    /// A notice that Discord has blocked this post. It has the same pings, and none of anyone's
    /// text.
    pub fn in_place_of_rejected(&self) -> Self {
        Self {
            pings: self.pings.clone(),
            alerts: self.alerts.clone(),
            buttons: vec![status_button()],
            tone: Tone::Refusal,
            ..Self::plain(markdown(PostText::PostWasBlocked))
        }
    }

    /// One private post in the place of two.
    pub fn joined(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        let Some(mut post) = first else { return second };
        if let Some(second) = second {
            post.passages.extend(second.passages);
            post.lines.extend(second.lines);
            post.panels.extend(second.panels);
            post.buttons.extend(second.buttons);
        }
        Some(post)
    }

    /// Given advice, adds that the channel's own posts are held up.
    pub fn with_delay_warning(mut self, advice: Option<&str>) -> Self {
        if let Some(advice) = advice {
            self.lines.push(markdown(PostText::PostsAreHeldUp(Markdown(advice.to_owned()))));
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn portraits(&self) -> BTreeSet<PortraitId> {
        let pictures = self.passages.iter().map(|passage| &passage.picture).chain([&self.avatar]);
        pictures.flatten().filter_map(Avatar::portrait).collect()
    }

    /// Takes out the map and the portraits, for where the bot may not attach files. Says whether
    /// there were any.
    pub fn drop_files(&mut self) -> bool {
        let had_files = self.map.is_some() || !self.portraits().is_empty();
        self.map = None;
        let pictures = self.passages.iter_mut().map(|passage| &mut passage.picture);
        for picture in pictures.chain([&mut self.avatar]) {
            picture.take_if(|avatar| avatar.portrait().is_some());
        }
        had_files
    }

    /// Leaves out the middle of a story that is too long to post.
    pub fn shorten(&mut self) {
        for passage in &mut self.passages {
            leave_out_the_middle(&mut passage.lines);
        }
        leave_out_the_middle(&mut self.lines);
    }

    /// Takes out every ping and mention of a user whose data is being erased.
    pub fn forget(&mut self, user: UserId) {
        self.pings.retain(|pinged| *pinged != user);
        self.alerts.retain(|(_, alerted)| *alerted != user);
        self.calls.retain(|(called, _)| *called != user);

        let in_passages = self.passages.iter_mut().flat_map(|passage| &mut passage.lines);
        let in_panels = self.panels.iter_mut().flat_map(|panel| &mut panel.lines);
        for line in self.lines.iter_mut().chain(in_passages).chain(in_panels) {
            *line = user.without_mentions_in(line);
        }
    }
}

fn leave_out_the_middle(lines: &mut Vec<String>) {
    if lines.iter().map(String::len).sum::<usize>() <= MOST_CHARACTERS {
        return;
    }
    let kept_at_the_start = count_to_keep(lines.iter());
    let kept_at_the_end = count_to_keep(lines.iter().rev());
    let middle = kept_at_the_start..lines.len() - kept_at_the_end;
    if !middle.is_empty() {
        lines.splice(middle, [markdown(PostText::TooMuchToPost)]);
    }
}

/// How many lines from one end it takes to fill half of what may be posted.
fn count_to_keep<'a>(lines: impl Iterator<Item = &'a String>) -> usize {
    let mut count = 0;
    let mut characters = 0;
    for line in lines {
        if characters >= MOST_CHARACTERS / 2 {
            break;
        }
        characters += line.chars().count();
        count += 1;
    }
    count
}
