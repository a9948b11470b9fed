//! A summary as a document: a title, the story, panels and a map.

use serde::{Deserialize, Serialize};

use super::fact::told;
use super::value::landings;
use super::wording::{Writer, markdown, plain};
use crate::rules::model::{Detail, MapView, Picture, Section, Seen, Summary, Value};
use crate::text::excerpt;

const MOST_ALT_TEXT: usize = 1000;

#[derive(Debug)]
pub struct Document {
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

pub fn summary(seen: Seen<Summary>) -> Document {
    let Summary { title, story, effects, waiting, sections, map, is_brief } = seen.into_inner();
    let story = story.iter().map(|fact| told(fact, Detail::Brief)).collect::<Vec<_>>();
    if is_brief {
        let line = |heading: String, lines: &[Value]| {
            Some(Writer::Story.list(lines, " · "))
                .filter(|it| !it.is_empty())
                .map(|it| format!("**{heading}**: {it}"))
        };
        // Its heading is the one thing in bold.
        let effects = effects
            .map(|it| Writer::Story.list(&it, " · ").replace("**", ""))
            .filter(|it| !it.is_empty());
        let effects = effects.map(|it| format!("**Took effect**: {it}"));
        let sections = sections.into_iter().filter_map(|it| line(markdown(it.heading), &it.lines));
        let story = story.into_iter().chain(effects).chain(sections).collect();
        return Document {
            title: markdown(title),
            story,
            panels: Vec::new(),
            map: map.map(picture),
        };
    }
    let effects = effects.map(|lines| match lines.is_empty() {
        true => Panel::wide("Now in effect", vec!["Nothing changes.".to_owned()]),
        false => Panel::wide("Now in effect", Writer::Markdown.lines(&lines)),
    });
    let waiting = (!waiting.is_empty())
        .then(|| Panel::wide("Waiting for the end of the turn", vec![landings(&waiting)]));
    Document {
        title: markdown(title),
        story: story.iter().flat_map(|told| told.lines()).map(str::to_owned).collect(),
        panels: effects.into_iter().chain(waiting).chain(sections.into_iter().map(panel)).collect(),
        map: map.map(picture),
    }
}

pub fn panel(Section { heading, lines, narrow }: Section) -> Panel {
    Panel { heading: markdown(heading), lines: Writer::Markdown.lines(&lines), narrow }
}

pub fn picture(Picture(view, alt): Picture) -> MapView {
    MapView { alt: excerpt(&plain(&alt.into()), MOST_ALT_TEXT), ..view }
}
