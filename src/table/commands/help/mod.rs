//! `/help topic`. It serves the manual itself, so the two cannot drift apart.

mod manual;

use std::collections::BTreeMap;

pub use self::manual::{Contents, contents};
use self::manual::{ManualSection, sections, sections_about, topic_names};
use super::settings::all_settings;
use crate::report::messages::Markdown;
use crate::report::messages::reply::ReplyText;
use crate::report::{Panel, markdown};
use crate::rules::game::{Article, Game, Games};
use crate::rules::model::action::Choice;
use crate::table::error::Result;
use crate::table::open::{OpenTable, Reply};
use crate::table::output::post::Post;
use crate::text::{Typed, fold, listed, pick_word, same_name};

/// For a word, which many sections may speak of.
const MOST_SECTIONS: usize = 3;
/// A shorter word is looked for only among the topics.
const SHORTEST_SEARCH: usize = 3;

/// What the game calls by this name and any section of the manual that has it, or else what the
/// manual says of the word.
pub fn show_help(table: &OpenTable, typed: Typed) -> Result<Reply> {
    let game = table.rules()?.game;
    let topic = topic_meant(typed, game)?;

    let mut post = Post::titled(topic.to_string(), Vec::new());
    post.panels = game.look_up(topic.as_str()).into_iter().map(panel_of).collect();
    let mut named = sections(game);
    named.retain(|section| section.name == topic.as_str());
    post.lines = named.iter().flat_map(|section| with_settings_here(table, section)).collect();
    if named.is_empty() && post.panels.is_empty() {
        post.panels = panels_about(table, &topic, game);
    }
    Ok(Reply::Private(post))
}

/// The manual's topics, and then all that the game can look up.
pub fn topic_choices(game: &dyn Game) -> Vec<Choice> {
    let of_the_manual = topic_names(game).into_iter().map(|name| Choice::plain(&name));
    of_the_manual.chain(game.topics()).collect()
}

/// A whole name of the game's comes first. A part of a name means one of the manual's topics if it
/// can, so that a game's thousand entries do not hide those.
fn topic_meant(typed: Typed, game: &dyn Game) -> Result<Typed> {
    let mut names = topic_names(game);
    let mut of_the_game = BTreeMap::new();
    for Choice { name, .. } in game.topics() {
        of_the_game.entry(fold(name.as_str())).or_insert(name);
    }
    if let Some(name) = of_the_game.get(&fold(typed.as_str())) {
        let section = names.iter().find(|section| same_name(section, name.as_str()));
        return Ok(section.map_or(name.clone(), |section| section.as_str().into()));
    }
    if let Ok(name) = pick_word("topic", &typed, &names, |name| name.as_str()) {
        return Ok(name.as_str().into());
    }

    names.extend(of_the_game.values().map(|name| name.as_str().to_owned()));
    match pick_word("topic", &typed, names, String::as_str) {
        Ok(name) => Ok(name.into()),
        Err(_) if is_in_the_manual(&typed, game) || !game.look_up(typed.as_str()).is_empty() => {
            Ok(typed)
        }
        Err(miss) => Err(miss.into()),
    }
}

fn panel_of(Article { heading, lines }: Article) -> Panel {
    let lines = lines.into_iter().map(markdown).filter(|line| !line.is_empty());
    Panel::wide(markdown(heading), lines.collect())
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
