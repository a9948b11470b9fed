//! A post's entries as passages: a character's name and prose, and then the bot's own lines.

use super::action_line::ActionLine;
use super::fact::{preamble, told};
use super::value::{led, shown};
use crate::ids::Ticket;
use crate::rules::model::*;
use crate::text::{Minus, behind_bars, unmasked, verbatim, with_results};

#[apply(stored!)]
#[derive(Default)]
#[serde(default)]
pub struct Passage {
    /// Raw text.
    pub name: Option<String>,
    pub picture: Option<Avatar>,
    /// In its author's own Markdown, so it is never joined to `lines`.
    pub prose: Option<String>,
    pub lines: Vec<String>,
}

/// A passage to which later entries may still add.
#[derive(Default)]
struct OpenPassage {
    medium: Medium,
    who: Option<Named>,
    picture: Option<Avatar>,
    pieces: Vec<ProseBlock>,
    items: Vec<BotLine>,
}

/// One speech.
struct ProseBlock {
    action: Option<Ticket>,
    text: String,
    /// Of its inline rolls. `None` shows the text as it was typed.
    results: Option<Vec<String>>,
}

impl ProseBlock {
    fn has_rolls(&self) -> bool {
        self.results.as_ref().is_some_and(|it| !it.is_empty())
    }
}

enum BotLine {
    Line(String),
    ActionLine(ActionLine),
}

/// Where a story is read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Medium {
    #[default]
    Channel,
    /// Away from it, where a post of someone's own must be repeated, and rolls are kept apart.
    Page,
}

pub fn story<'a>(
    entries: impl IntoIterator<Item = (&'a Entry, Validity)>,
    audience: Audience,
) -> Vec<Passage> {
    story_in(Medium::Channel, entries, audience)
}

pub fn story_in<'a>(
    medium: Medium,
    entries: impl IntoIterator<Item = (&'a Entry, Validity)>,
    audience: Audience,
) -> Vec<Passage> {
    let (mut all, mut speaking) = (Vec::<OpenPassage>::new(), 0);
    for (entry, validity) in entries {
        let fact = audience.entry(entry).into_inner();
        let whose = match &*fact {
            Fact::Aside(_) => continue,
            Fact::Spoken(it) => Some(&it.who).filter(|_| !it.is_secret),
            Fact::Declared(who, ..) | Fact::Answered(_, who, _) => entry.action.map(|_| who),
            Fact::Acted(it) => entry.action.map(|_| &it.who),
            _ => None,
        };
        let at = match whose {
            Some(who) => {
                all.iter().position(|it| entry.action.is_some() && it.who.as_ref() == Some(who))
            }
            None if entry.is_inline() => Some(speaking).filter(|&at| at < all.len()),
            None => all.len().checked_sub(1),
        };
        let at = at.unwrap_or_else(|| {
            all.push(OpenPassage { medium, who: whose.cloned(), ..OpenPassage::default() });
            all.len() - 1
        });
        if whose.is_some() && entry.picture.is_some() {
            all[at].picture.clone_from(&entry.picture);
        }
        speaking = if entry.speech().is_some() { at } else { speaking };
        all[at].add(&fact, entry.action, validity);
    }
    all.into_iter().map(OpenPassage::finish).collect()
}

impl OpenPassage {
    fn add(&mut self, fact: &Fact, action: Option<Ticket>, validity: Validity) {
        match (fact, action) {
            (Fact::Spoken(speech), _) => self.speak(speech, action),
            (Fact::Rolled(roll), _) if roll.is_inline && self.who.is_some() => {
                self.roll(roll, validity)
            }
            (Fact::Declared(..) | Fact::Acted(_) | Fact::Answered(..), Some(action)) => {
                if matches!(fact, Fact::Declared(_, Manner::Changes, _))
                    && validity == Validity::Stands
                {
                    self.start_over(action);
                }
                if !self.deeds().any(|it| it.action == action) {
                    self.items.push(BotLine::ActionLine(ActionLine::new(action)));
                }
                self.deeds().filter(|it| it.action == action).for_each(|it| it.add(fact, validity));
            }
            _ => {
                let mut text = told(fact, Detail::Full);
                text.insert_str(text.find('\n').unwrap_or(text.len()), mark(validity));
                self.items.push(BotLine::Line(text));
            }
        }
    }

    fn deeds(&mut self) -> impl DoubleEndedIterator<Item = &mut ActionLine> {
        self.items
            .iter_mut()
            .filter_map(|it| if let BotLine::ActionLine(deed) = it { Some(deed) } else { None })
    }

    fn speak(&mut self, speech: &Speech, action: Option<Ticket>) {
        let text = speech.words.text.as_str().to_owned();
        let line = match &speech.voice {
            Voice::Aloud => speech
                .first_words
                .as_ref()
                .map(|_| "-# Mended after the dice fell. `/log` has the first words.".to_owned()),
            Voice::Posted(_) if self.medium == Medium::Page => None,
            Voice::Posted(link) => {
                return self.items.push(BotLine::Line(format!("[Their post]({link})")));
            }
            Voice::Whispered(..) | Voice::Unused => Some(preamble(speech)),
        };
        self.items.extend(line.map(BotLine::Line));
        if !speech.is_secret && !text.is_empty() {
            // As when an undone action is declared again.
            self.pieces.retain(|it| it.text != text || it.has_rolls());
            self.pieces.push(ProseBlock {
                action,
                text,
                results: (speech.voice != Voice::Unused).then(Vec::new),
            });
        }
    }

    /// It stands in the prose, and again where prose cannot reach.
    fn roll(&mut self, roll: &SideRoll, validity: Validity) {
        let totals = roll
            .throws
            .iter()
            .map(|(it, _)| if it.is_hidden { "?".to_owned() } else { Minus(it.total).to_string() });
        let result = Vec::from_iter(totals).join(", ")
            + if validity == Validity::Stands { "" } else { "✗" };
        self.pieces
            .last_mut()
            .and_then(|it| it.results.as_mut())
            .into_iter()
            .for_each(|it| it.push(result.clone()));
        if self.medium == Medium::Page {
            return;
        }
        let throws =
            Vec::from_iter(roll.throws.iter().map(|(throw, grade)| shown(throw, grade.as_ref())));
        let after = String::from_iter(roll.after.iter().map(|line| led("\n", line)));
        let labels = roll.heading.1.last().map(|it| led(" ", it)).unwrap_or_default();
        let told = format!("{labels}: {}{}{after}", throws.join("; "), mark(validity));
        let line = if roll.is_a_spoiler {
            format!("🎲 {} {}", roll.number, behind_bars(told.trim_start_matches([':', ' '])))
        } else {
            format!("🎲 {}{told}", roll.number)
        };
        self.items.push(BotLine::Line(line));
    }

    /// What has not been rolled gives way to a new plan, and so do its words if that has its own and
    /// no die fell in them.
    fn start_over(&mut self, new: Ticket) {
        // A request that the GM has permitted becomes the new plan, words and all.
        let request = self.deeds().next_back().filter(|deed| deed.is_a_request);
        let asked = request.map(|request| std::mem::replace(&mut request.action, new));
        if asked.is_some() {
            for piece in self.pieces.iter_mut().filter(|piece| piece.action == asked) {
                piece.action = Some(new);
            }
        }
        let unrolled =
            self.deeds().rev().take_while(|it| !it.was_rolled).filter(|it| it.action != new);
        let dropped = Vec::from_iter(unrolled.map(|it| {
            it.is_dropped = true;
            Some(it.action)
        }));
        if self.pieces.iter().any(|it| it.action == Some(new)) {
            self.pieces.retain(|it| !dropped.contains(&it.action) || it.has_rolls());
        }
    }

    fn finish(self) -> Passage {
        let pieces = self.pieces.into_iter().map(|it| match it.results {
            Some(results) => unmasked(&with_results(&it.text, &results)),
            None => verbatim(&it.text),
        });
        let mut lines: Vec<String> = Vec::new();
        for item in self.items {
            match item {
                BotLine::ActionLine(deed) => lines.extend(deed.line()),
                BotLine::Line(text) => {
                    // An entry of several lines stands apart from the next.
                    let is_long = |last: &String| last.contains('\n') || text.contains('\n');
                    lines.extend(lines.last().is_some_and(is_long).then(String::new));
                    lines.push(text);
                }
            }
        }
        let name = self.who.map(|it| it.1.as_str().to_owned());
        Passage { name, picture: self.picture, prose: pieces.reduce(|a, b| a + "\n\n" + &b), lines }
    }
}

pub(super) fn mark(validity: Validity) -> &'static str {
    match validity {
        Validity::Stands => "",
        Validity::Undone => " **(undone)**",
        Validity::Corrected => " **(corrected)**",
    }
}
