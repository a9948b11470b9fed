//! A summary as a document: a title, the story, panels and a map.

use serde::{Deserialize, Serialize};

use super::fact::told;
use super::value::landings;
use super::writer::{ValueWriter, markdown, plain};
use crate::rules::model::{Detail, MapView, Picture, Remark, Section, Seen, Summary, Term, Value};
use crate::text::excerpt;

const MOST_ALT_TEXT: usize = 1000;

#[derive(Debug)]
pub struct SummaryText {
    pub title: String,
    pub story: Vec<String>,
    pub panels: Vec<Panel>,
    pub map: Option<MapView>,
}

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
    let Summary { title, story, effects, waiting, sections, map, is_brief, .. } = seen.into_inner();
    let story = story.iter().map(|fact| told(fact, Detail::Brief)).collect::<Vec<_>>();
    if is_brief {
        let sections = sections.into_iter().map(|it| (markdown(it.heading), it.lines));
        let all = effects.map(|it| ("Took effect".to_owned(), it)).into_iter().chain(sections);
        let story = story
            .into_iter()
            .chain(all.filter_map(|(heading, lines)| in_a_line(&heading, lines)))
            .collect();
        return SummaryText {
            title: markdown(title),
            story,
            panels: Vec::new(),
            map: map.map(picture),
        };
    }
    let effects = effects.map(|lines| match lines.is_empty() {
        true => Panel::wide("Now in effect", vec!["Nothing changes.".to_owned()]),
        false => Panel::wide("Now in effect", ValueWriter::Markdown.lines(&lines)),
    });
    let waiting = (!waiting.is_empty())
        .then(|| Panel::wide("Waiting for the end of the turn", vec![landings(&waiting)]));
    SummaryText {
        title: markdown(title),
        story: story.iter().flat_map(|told| told.lines()).map(str::to_owned).collect(),
        panels: effects.into_iter().chain(waiting).chain(sections.into_iter().map(panel)).collect(),
        map: map.map(picture),
    }
}

pub fn panel(Section { heading, lines, narrow, .. }: Section) -> Panel {
    Panel { heading: markdown(heading), lines: ValueWriter::Markdown.lines(&lines), narrow }
}

pub fn picture(Picture(view, alt): Picture) -> MapView {
    MapView { alt: excerpt(&plain(&alt.into()), MOST_ALT_TEXT), ..view }
}

/// Neighbours of whom the same is said share it. Its heading is the one thing in bold.
fn in_a_line(heading: &str, items: Vec<Value>) -> Option<String> {
    let of = |item: &Value, whom: Value| match item {
        Value::Remark(Remark(key, values)) if matches!(values.first(), Some(Value::Word(_))) => {
            Remark(key.clone(), [&[whom], &values[1..]].concat()).into()
        }
        other => other.clone(),
    };
    let subject =
        |item: &Value| if let Value::Remark(it) = item { it.1.first().cloned() } else { None };
    let said = |item: &Value| ValueWriter::Story.value(&of(item, Term::fixed("x").into()), "");
    let runs = items
        .chunk_by(|a, b| said(a) == said(b))
        .map(|run| of(&run[0], Value::all(run.iter().map(subject))));
    let line = ValueWriter::Story.list(&Vec::from_iter(runs), " · ").replace("**", "");
    (!line.is_empty()).then(|| format!("**{heading}**: {line}"))
}
