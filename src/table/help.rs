//! `/help`. Its topics are the sections of the manual, so the two cannot drift apart.

use super::Post;
use super::denial::Outcome;
use super::sitting::{Reply, Sitting};
use crate::rules::System;
use crate::text::{Typed, pick_word};

const GUIDE: &str = include_str!("../../docs/playing.md");
const DICE: &str = include_str!("../../docs/dice.md");

pub struct Topic {
    pub name: &'static str,
    text: &'static str,
}

/// The guide's first section is the quick start.
pub fn topics(system: System) -> Vec<Topic> {
    let sections =
        [GUIDE, DICE, system.manual()].into_iter().flat_map(|page| page.split("\n## ").skip(1));
    sections
        .filter_map(|section| section.split_once('\n'))
        .map(|(name, text)| Topic { name, text })
        .collect()
}

impl Topic {
    /// Discord keeps every line break, so wrapped lines are joined again.
    fn lines(&self) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for line in self.text.trim().lines() {
            let is_item =
                line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['-', '.', '#']);
            match lines.last_mut() {
                Some(last) if !last.is_empty() && !line.is_empty() && !is_item => {
                    *last = format!("{last} {}", line.trim_start());
                }
                _ => lines.push(line.to_owned()),
            }
        }
        lines
    }
}

impl Sitting<'_> {
    pub fn help(&self, wanted: Option<Typed>) -> Outcome<Reply> {
        let topics = topics(self.system());
        let name = wanted.clone().unwrap_or_else(|| "Quick start".into());
        let topic = pick_word("topic", &name, &topics, |topic| topic.name)?;
        let mut lines = topic.lines();
        if wanted.is_none() {
            let names: Vec<&str> = topics.iter().skip(1).map(|topic| topic.name).collect();
            lines.push(format!("\nMore with `/help topic:` {}.", names.join(" · ")));
        }
        Ok(Reply::Private(Post { title: Some(topic.name.to_owned()), lines, ..Post::default() }))
    }
}
