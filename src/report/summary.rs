//! A conflict's summary in words: a title, the story, panels and a map.
//!
//! A brief channel's summary has no panels. Each of its sections is one more line of the story.

use serde::{Deserialize, Serialize};

use super::fact::fact_in_words;
use super::landing::landings_in_full;
use super::writer::{ValueWriter, markdown, plain};
use crate::rules::model::fact::{DescribedMap, Remark, Section, Seen, Summary, Value};
use crate::rules::model::map::MapView;
use crate::rules::model::spec::{Detail, Term};
use crate::text::excerpt;

const MOST_CHARACTERS_OF_ALT_TEXT: usize = 1000;

/// A summary in Markdown, which has yet to be laid out as a post.
#[derive(Debug)]
pub struct SummaryText {
    pub title: String,
    pub story: Vec<String>,
    pub panels: Vec<Panel>,
    pub map: Option<MapView>,
}

/// Some lines under a heading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub heading: String,
    pub lines: Vec<String>,
    /// Whether it may stand beside another.
    pub narrow: bool,
}

impl Panel {
    pub fn wide(heading: impl Into<String>, lines: Vec<String>) -> Self {
        Self { heading: heading.into(), lines, narrow: false }
    }
}

pub fn summary(seen: Seen<Summary>) -> SummaryText {
    let summary = seen.into_inner();
    if summary.is_brief { brief_summary(summary) } else { full_summary(summary) }
}

pub fn panel(section: Section) -> Panel {
    let lines = ValueWriter::Markdown.lines(&section.lines);
    Panel { heading: markdown(section.heading), lines, narrow: section.is_narrow }
}

/// The map, with its description worded as alt text.
pub fn picture(DescribedMap(view, description): DescribedMap) -> MapView {
    MapView { alt: excerpt(&plain(&description.into()), MOST_CHARACTERS_OF_ALT_TEXT), ..view }
}

fn full_summary(summary: Summary) -> SummaryText {
    let mut story = Vec::new();
    for fact in &summary.story {
        story.extend(fact_in_words(fact, Detail::Brief).lines().map(str::to_owned));
    }

    let mut panels = Vec::new();
    if let Some(effects) = &summary.effects {
        let lines = if effects.is_empty() {
            vec!["Nothing changes.".to_owned()]
        } else {
            ValueWriter::Markdown.lines(effects)
        };
        panels.push(Panel::wide("Now in effect", lines));
    }
    if !summary.waiting.is_empty() {
        let lines = vec![landings_in_full(&summary.waiting)];
        panels.push(Panel::wide("Waiting for the end of the turn", lines));
    }
    panels.extend(summary.sections.into_iter().map(panel));

    SummaryText { title: markdown(summary.title), story, panels, map: summary.map.map(picture) }
}

fn brief_summary(summary: Summary) -> SummaryText {
    let mut story: Vec<String> =
        summary.story.iter().map(|fact| fact_in_words(fact, Detail::Brief)).collect();
    if let Some(effects) = &summary.effects {
        story.extend(section_in_one_line("Took effect", effects));
    }
    for section in summary.sections {
        story.extend(section_in_one_line(&markdown(section.heading), &section.lines));
    }

    let title = markdown(summary.title);
    SummaryText { title, story, panels: Vec::new(), map: summary.map.map(picture) }
}

/// `**Wolves**: Wolf 1 and Wolf 2 (hurt) · Alpha`. Neighbours of whom the same is said share it.
/// `None` if there is nothing to say.
fn section_in_one_line(heading: &str, items: &[Value]) -> Option<String> {
    let mut merged_items = Vec::new();
    for run in items.chunk_by(say_the_same) {
        let subjects = Value::list(run.iter().filter_map(subject_of).cloned());
        merged_items.push(with_subject(run.first()?, subjects));
    }

    // The heading is to be the one thing in bold.
    let line = ValueWriter::Story.lines(&merged_items).join(" · ").replace("**", "");
    if line.is_empty() { None } else { Some(format!("**{heading}**: {line}")) }
}

/// Whether two items would read alike if they were about the same character.
fn say_the_same(item: &Value, other: &Value) -> bool {
    let said_of_anyone =
        |item| ValueWriter::Story.value(&with_subject(item, Term::fixed("anyone").into()));
    said_of_anyone(item) == said_of_anyone(other)
}

/// A remark about a character has their name as its first value.
fn subject_of(item: &Value) -> Option<&Value> {
    match item {
        Value::Remark(Remark(_, values)) => values.first(),
        _ => None,
    }
}

/// The item with `subject` in place of the name that it opens with, if it opens with one.
fn with_subject(item: &Value, subject: Value) -> Value {
    let mut item = item.clone();
    if let Value::Remark(Remark(_, values)) = &mut item
        && let Some(name @ Value::Word(_)) = values.first_mut()
    {
        *name = subject;
    }
    item
}
