//! One part of a post: a character's name and prose, and then the bot's own lines.
//!
//! Prose is a fact of its own, and its inline rolls are logged just after it. Each roll's result
//! takes the place of what was typed for it, which is never shown, since it may be a hidden number.

use super::action::name_of;
use super::action_line::ActionLine;
use super::fact::{fact_in_words, introduction, throws_in_full};
use super::validity::{each_line_struck_out, validity_mark};
use super::value::further_lines;
use super::writer::ValueWriter;
use crate::ids::Ticket;
use crate::rules::model::character::Avatar;
use crate::rules::model::fact::{
    DeclarationKind, Fact, Named, Remark, SideRoll, Speech, Validity, Voice,
};
use crate::rules::model::spec::Detail;
use crate::rules::model::{apply, stored};
use crate::text::{Minus, as_spoilers, in_a_code_block, unmasked, with_results};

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

/// Where a story is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Channel,
    /// Away from the channel, where a post of someone's own must be repeated, and rolls are kept
    /// apart.
    Page,
}

/// A passage to which later entries may still add.
pub struct OpenPassage {
    medium: Medium,
    pub character: Option<Named>,
    pub picture: Option<Avatar>,
    prose: Vec<ProseBlock>,
    lines: Vec<BotLine>,
    /// A later choice has changed some of what it told.
    has_lost_something: bool,
}

/// The words of one speech.
struct ProseBlock {
    /// The action that it describes.
    action: Option<Ticket>,
    text: String,
    /// The results of its inline rolls. `None` for words that were never used, which are shown as
    /// they were typed.
    results: Option<Vec<String>>,
}

/// What the bot says below the prose.
enum BotLine {
    Text(String),
    Action(ActionLine),
}

impl OpenPassage {
    pub fn new(medium: Medium, character: Option<Named>) -> Self {
        Self {
            medium,
            character,
            picture: None,
            prose: Vec::new(),
            lines: Vec::new(),
            has_lost_something: false,
        }
    }

    /// `action` is the declared action that the fact is part of.
    pub fn add(&mut self, fact: &Fact, action: Option<Ticket>, validity: Validity) {
        self.has_lost_something |= validity == Validity::Superseded;
        match (fact, action) {
            (Fact::Spoken(speech), _) => self.add_speech(speech, action),
            (Fact::Rolled(roll), _) if roll.is_inline && self.character.is_some() => {
                self.add_inline_roll(roll, validity);
            }
            (Fact::Declared { .. } | Fact::Acted(_) | Fact::Answered { .. }, Some(action)) => {
                self.add_to_action_line(fact, action, validity);
            }
            _ if validity == Validity::Superseded => {}
            _ => {
                let mut text = fact_in_words(fact, Detail::Full);
                if validity == Validity::Corrected && matches!(fact, Fact::Notice(_)) {
                    text = each_line_struck_out(&text);
                }
                let end_of_first_line = text.find('\n').unwrap_or(text.len());
                text.insert_str(end_of_first_line, validity_mark(validity));
                self.add_text(text);
            }
        }
    }

    pub fn has_the_line_of(&self, action: Ticket) -> bool {
        self.lines.iter().any(|line| matches!(line, BotLine::Action(line) if line.action == action))
    }

    pub fn has_an_actions_line(&self) -> bool {
        self.lines.iter().any(|line| matches!(line, BotLine::Action(_)))
    }

    /// `None` if a later choice has left nothing of it.
    pub fn finish(self) -> Option<Passage> {
        let mut lines: Vec<String> = Vec::new();
        for line in self.lines {
            match line {
                BotLine::Action(action_line) => lines.extend(action_line.finish()),
                BotLine::Text(text) => {
                    // An entry of several lines stands apart from its neighbour.
                    if let Some(previous) = lines.last()
                        && (previous.contains('\n') || text.contains('\n'))
                    {
                        lines.push(String::new());
                    }
                    lines.push(text);
                }
            }
        }

        let blocks: Vec<String> = self.prose.iter().map(ProseBlock::markdown).collect();
        let prose = if blocks.is_empty() { None } else { Some(blocks.join("\n\n")) };
        let name = self.character.map(|character| name_of(&character).as_str().to_owned());
        if self.has_lost_something && prose.is_none() && lines.is_empty() {
            return None;
        }
        Some(Passage { name, picture: self.picture, prose, lines })
    }

    fn add_text(&mut self, text: String) {
        self.lines.push(BotLine::Text(text));
    }

    fn add_speech(&mut self, speech: &Speech, action: Option<Ticket>) {
        match &speech.voice {
            Voice::Posted(link) if self.medium == Medium::Channel => {
                // The words are in the channel already.
                self.add_text(format!("[Their post]({link})"));
                return;
            }
            Voice::Aloud if speech.first_words.is_some() => {
                let note = "-# Mended after the dice fell. `/log` has the first words.";
                self.add_text(note.to_owned());
            }
            Voice::Whispered { .. } | Voice::Unused => self.add_text(introduction(speech)),
            Voice::Aloud | Voice::Posted(_) => {}
        }

        let text = speech.words.text.as_str();
        if speech.is_secret || text.is_empty() {
            return;
        }
        // The same words come twice when an undone action is declared again.
        self.prose.retain(|block| block.text != text || block.has_rolls());
        let results = if speech.voice == Voice::Unused { None } else { Some(Vec::new()) };
        self.prose.push(ProseBlock { action, text: text.to_owned(), results });
    }

    /// The result stands in the prose. It is told again below, where no prose can forge it.
    fn add_inline_roll(&mut self, roll: &SideRoll, validity: Validity) {
        if let Some(ProseBlock { results: Some(results), .. }) = self.prose.last_mut() {
            results.push(inline_result(roll, validity));
        }
        if self.medium == Medium::Channel {
            self.add_text(inline_roll_line(roll, validity));
        }
    }

    fn add_to_action_line(&mut self, fact: &Fact, action: Ticket, validity: Validity) {
        let is_a_change_of_plan =
            matches!(fact, Fact::Declared { kind: DeclarationKind::Changes, .. });
        if is_a_change_of_plan && validity == Validity::Stands {
            self.adopt_request_as(action);
            self.drop_plans_replaced_by(action);
        }

        if !self.action_lines().any(|line| line.action == action) {
            self.lines.push(BotLine::Action(ActionLine::new(action)));
        }
        for line in self.action_lines().filter(|line| line.action == action) {
            line.add(fact, validity);
        }
    }

    /// A request that the GM has permitted becomes the new plan, words and all.
    fn adopt_request_as(&mut self, new_plan: Ticket) {
        let Some(latest) = self.action_lines().next_back() else { return };
        if !latest.is_a_request {
            return;
        }

        let request = std::mem::replace(&mut latest.action, new_plan);
        for block in &mut self.prose {
            if block.action == Some(request) {
                block.action = Some(new_plan);
            }
        }
    }

    /// Actions since the last roll give way to a new plan. So do their words, if the new plan has
    /// its own and no die fell in theirs.
    fn drop_plans_replaced_by(&mut self, new_plan: Ticket) {
        let mut dropped = Vec::new();
        for line in self.action_lines().rev().take_while(|line| !line.was_rolled) {
            if line.action != new_plan {
                line.is_dropped = true;
                dropped.push(line.action);
            }
        }

        let has_its_own_words = self.prose.iter().any(|block| block.action == Some(new_plan));
        if has_its_own_words {
            self.prose.retain(|block| {
                let is_dropped = block.action.is_some_and(|action| dropped.contains(&action));
                !is_dropped || block.has_rolls()
            });
        }
    }

    fn action_lines(&mut self) -> impl DoubleEndedIterator<Item = &mut ActionLine> {
        self.lines.iter_mut().filter_map(|line| match line {
            BotLine::Action(action_line) => Some(action_line),
            BotLine::Text(_) => None,
        })
    }
}

impl ProseBlock {
    fn has_rolls(&self) -> bool {
        self.results.as_ref().is_some_and(|results| !results.is_empty())
    }

    fn markdown(&self) -> String {
        match &self.results {
            Some(results) => unmasked(&with_results(&self.text, results)),
            None => in_a_code_block(&self.text),
        }
    }
}

/// What stands in the prose: `14`, `14, 9`, `?` if it is hidden, or `14✗` if it no longer stands.
fn inline_result(roll: &SideRoll, validity: Validity) -> String {
    let mut totals = Vec::new();
    for (throw, _) in &roll.throws {
        totals.push(if throw.is_hidden { "?".to_owned() } else { Minus(throw.total).to_string() });
    }
    let totals = totals.join(", ");
    if validity == Validity::Stands { totals } else { totals + "✗" }
}

/// `🎲 #4 Climb: 1d20 (14) = **14**`
fn inline_roll_line(roll: &SideRoll, validity: Validity) -> String {
    // The heading's other values name the roller, as the passage does already.
    let Remark(_, heading_values) = &roll.heading;
    let labels = heading_values.last().map(|labels| ValueWriter::Markdown.value(labels));
    let labels = labels.unwrap_or_default();

    let mut dice = throws_in_full(roll).join("; ");
    dice += validity_mark(validity);
    dice += &further_lines(&roll.after);

    let number = roll.number;
    if labels.is_empty() && !roll.is_a_spoiler {
        return format!("🎲 {number}: {dice}");
    }
    let mut text = if labels.is_empty() { dice } else { format!("{labels}: {dice}") };
    if roll.is_a_spoiler {
        text = as_spoilers(&text);
    }
    format!("🎲 {number} {text}")
}
