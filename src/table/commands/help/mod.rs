//! `/help topic`. It serves the manual itself, so the two cannot drift apart.

mod manual;

pub use self::manual::{Contents, contents, topic_names};
use self::manual::{ManualSection, sections, sections_about};
use super::settings::all_settings;
use crate::report::messages::Markdown;
use crate::report::messages::reply::ReplyText;
use crate::report::{Panel, markdown};
use crate::rules::game::{Game, Games};
use crate::table::error::Result;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::text::{Typed, fold, listed, pick_word};

/// For a word, which many sections may speak of.
const MOST_SECTIONS: usize = 3;
/// A shorter word is looked for only among the topics.
const SHORTEST_SEARCH: usize = 3;

/// A section of the manual, or else what the manual says of a word.
pub fn show_help(table: &OpenTable, typed: Typed) -> Result<Reply> {
    let game = table.rules()?.game;
    let topic = match pick_word("topic", &typed, topic_names(game), String::as_str) {
        Ok(name) => Typed::from(name),
        Err(_) if is_in_the_manual(&typed, game) => typed,
        Err(miss) => return Err(miss.into()),
    };

    let mut post = Post::titled(topic.to_string(), Vec::new());
    let mut named = sections(game);
    named.retain(|section| section.name == topic.as_str());
    if named.is_empty() {
        post.panels = panels_about(table, &topic, game);
    } else {
        post.lines = named.iter().flat_map(|section| with_settings_here(table, section)).collect();
    }
    Ok(Reply::Private(post))
}

fn is_in_the_manual(word: &Typed, game: &dyn Game) -> bool {
    fold(word.as_str()).len() >= SHORTEST_SEARCH && !sections_about(word.as_str(), game).is_empty()
}

fn panels_about(table: &OpenTable, word: &Typed, game: &dyn Game) -> Vec<Panel> {
    let found = sections_about(word.as_str(), game);
    let mut panels = Vec::new();
    for section in found.iter().take(MOST_SECTIONS) {
        panels.push(Panel::wide(&section.name, with_settings_here(table, section)));
    }
    if found.len() > MOST_SECTIONS {
        let others = listed(found.iter().skip(MOST_SECTIONS).map(|section| &section.name));
        panels.push(Panel::wide(markdown(ReplyText::AlsoInHeading), vec![others]));
    }
    panels
}

/// A section's passages, with this table's value after the first mention of each setting.
fn with_settings_here(table: &OpenTable, section: &ManualSection) -> Vec<String> {
    let mut passages = section.passages.clone();
    // Some keys of a game file are spelt as settings are.
    if section.is_for_authors() {
        return passages;
    }

    let spec = table.rules().ok().map(|rules| rules.spec);
    for setting in all_settings(&table.games, spec) {
        // `system` is also the name of several commands' option.
        if setting.name() == Games::SETTING && section.name != "Settings" {
            continue;
        }
        let mention = format!("`{}`", setting.name());
        if let Some(passage) = passages.iter_mut().find(|passage| passage.contains(&mention)) {
            *passage = with_value_after(passage, &mention, setting.value(&table.settings));
        }
    }
    passages
}

/// A mention that closes a bracket shares that bracket with its value.
fn with_value_after(passage: &str, mention: &str, value: String) -> String {
    let setting = Markdown(mention.to_owned());
    let value = Markdown(value);
    let in_brackets = format!("{mention})");
    if passage.contains(&in_brackets) {
        let with_value = markdown(ReplyText::SettingHereInBrackets { setting, value });
        passage.replacen(&in_brackets, &with_value, 1)
    } else {
        passage.replacen(mention, &markdown(ReplyText::SettingHere { setting, value }), 1)
    }
}

/// A file game's whole page, or a built-in game's first section.
pub fn manual_of(game: &dyn Game) -> Post {
    let mut sections = sections(game);
    if game.spec().file.is_some() {
        sections.retain(|section| section.is_the_games_own);
    } else {
        sections.truncate(1);
    }
    let panels = sections.into_iter().map(|section| Panel::wide(section.name, section.passages));
    Post { panels: panels.collect(), ..Post::titled(game.spec().id.to_string(), Vec::new()) }
}
