//! `/help`. It serves the manual itself, so the two cannot drift apart.

use std::cmp::Reverse;

use crate::rules::game::Game;
use crate::table::commands::settings;
use crate::table::prelude::*;
use crate::text::listed;

const FOR_AUTHORS: &str = include_str!("../../../docs/game-files.md");
const PAGES: [&str; 7] = [
    include_str!("../../../docs/playing.md"),
    include_str!("../../../docs/writing.md"),
    include_str!("../../../docs/campaigns.md"),
    include_str!("../../../docs/dice.md"),
    include_str!("../../../docs/files.md"),
    FOR_AUTHORS,
    include_str!("../../../docs/privacy.md"),
];
/// For a word, which many sections may speak of.
const MOST_SECTIONS: usize = 3;

struct Chapter {
    name: String,
    /// Its paragraphs and list items, with a blank one wherever the page has an empty line.
    passages: Vec<String>,
}

impl Chapter {
    fn is_for_authors(&self) -> bool {
        FOR_AUTHORS.contains(&format!("\n## {}\n", self.name))
    }
}

/// The game's own come first.
fn sections(game: &dyn Game) -> Vec<Chapter> {
    let manual = markdown(game.manual());
    let sections =
        [manual.as_str()].into_iter().chain(PAGES).flat_map(|page| page.split("\n## ").skip(1));
    sections
        .filter_map(|section| section.split_once('\n'))
        .map(|(name, text)| Chapter { name: name.to_owned(), passages: passages(text) })
        .collect()
}

/// How many of them are the game's own.
fn own_sections(game: &dyn Game) -> usize {
    markdown(game.manual()).matches("\n## ").count()
}

/// Discord keeps every line break, so wrapped lines are joined again.
fn passages(text: &str) -> Vec<String> {
    let mut passages: Vec<String> = Vec::new();
    for line in text.trim().lines() {
        let is_item =
            line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['-', '.', '#']);
        match passages.last_mut() {
            Some(code) if code.matches("```").count() == 1 => *code = format!("{code}\n{line}"),
            Some(last) if !last.is_empty() && !line.is_empty() && !is_item => {
                *last = format!("{last} {}", line.trim_start())
            }
            _ => passages.push(line.to_owned()),
        }
    }
    passages
}

/// A game's section and a shared one of the same name are one topic.
fn topics(sections: &[Chapter]) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    sections
        .iter()
        .map(|section| section.name.clone())
        .filter(|name| seen.insert(name.clone()))
        .collect()
}

/// The sections, and then the game's own words.
pub fn topic_names(game: &dyn Game) -> Vec<String> {
    let mut names = topics(&sections(game));
    for word in &game.spec().glossary {
        if !names.iter().any(|name| same(name, word.as_str())) {
            names.push(word.as_str().to_owned());
        }
    }
    names
}

/// How often a text has the word, or a form of it with a short ending.
fn mentions(text: &str, word: &str) -> usize {
    let text = fold(text);
    let is_whole = |&(at, _): &(usize, &str)| {
        let ending = text[at + word.len()..].split(|c: char| !c.is_alphanumeric()).next();
        !text[..at].ends_with(char::is_alphanumeric)
            && matches!(ending, Some("" | "s" | "es" | "d" | "ed" | "ing"))
    };
    text.match_indices(word).filter(is_whole).count()
}

/// What the manual says of a word, in the sections that have most to say first.
fn about(word: &str, game: &dyn Game) -> Vec<Chapter> {
    let word = fold(word);
    let defines = |passage: &String| {
        let lead = passage.strip_prefix("- ").and_then(|item| item.split(':').next());
        lead.is_some_and(|lead| lead.len() < 40 && mentions(lead, &word) > 0)
    };
    let (own, mut found) = (own_sections(game), Vec::new());
    for (at, mut section) in sections(game).into_iter().enumerate() {
        let is_its_subject = mentions(&section.name, &word) > 0;
        let count: usize = section.passages.iter().map(|passage| mentions(passage, &word)).sum();
        let is_defined = section.passages.iter().any(defines);
        let is_a_command = section.passages.iter().any(|it| it.contains(&format!("`/{word}")));
        let is_the_games_word = at < own && (is_defined || is_its_subject);
        let rank = (is_the_games_word, is_a_command, at < own, is_defined, is_its_subject, count);
        section.passages.retain(|passage| is_its_subject || mentions(passage, &word) > 0);
        found.extend((!section.passages.is_empty()).then_some((rank, section)));
    }
    // Whoever asks about a word is playing a game, unless only the page on writing one has it.
    if found.iter().any(|it| !it.1.is_for_authors()) {
        found.retain(|it| !it.1.is_for_authors());
    }
    found.sort_by_key(|(rank, _)| Reverse(*rank));
    found.into_iter().map(|(_, section)| section).collect()
}

/// A file game's whole page, or a built-in game's first steps.
pub fn manual_of(game: &dyn Game) -> Post {
    let own = if game.spec().file.is_some() { own_sections(game) } else { 1 };
    let panels = sections(game).into_iter().take(own).map(|it| Panel::wide(it.name, it.passages));
    Post { panels: panels.collect(), ..Post::titled(game.spec().id.to_string(), Vec::new()) }
}

/// The names of the game's own sections, and of all the others.
pub fn contents(game: &dyn Game) -> [Vec<String>; 2] {
    let mut own = topics(&sections(game));
    let others = own.split_off(own_sections(game).min(own.len()));
    [own, others]
}

pub fn show_help(table: &OpenTable, typed: Typed) -> Result<Reply> {
    let game = table.rules()?.game;

    let (names, sections) = (topic_names(game), sections(game));
    let is_in_the_manual =
        fold(typed.as_str()).len() > 2 && !about(typed.as_str(), game).is_empty();
    let name = match pick_word("topic", &typed, &names, |name| name.as_str()) {
        Ok(name) => Typed::from(name),
        Err(_) if is_in_the_manual => typed,
        Err(miss) => return Err(miss.into()),
    };
    let mut post = Post { title: Some(name.to_string()), ..Post::default() };
    let mut whole = sections.iter().filter(|section| section.name == name.as_str()).peekable();
    if whole.peek().is_some() {
        post.lines = whole.flat_map(|section| with_settings(table, section)).collect();
    } else {
        let mut found = about(name.as_str(), game);
        let rest = found.split_off(found.len().min(MOST_SECTIONS));
        post.panels = found
            .iter()
            .map(|section| Panel::wide(&section.name, with_settings(table, section)))
            .collect();
        let rest = (!rest.is_empty()).then(|| listed(rest.iter().map(|section| &section.name)));
        post.panels.extend(rest.map(|rest| Panel::wide("Also in", vec![rest])));
    }

    Ok(Reply::Private(post))
}

/// A section, with this table's value after the first mention of each setting.
fn with_settings(table: &OpenTable, section: &Chapter) -> Vec<String> {
    let mut passages = section.passages.clone();
    // Some keys of a game file are spelt as settings are.
    if section.is_for_authors() {
        return passages;
    }
    // `system` is also the name of several commands' option.
    for setting in settings::all_settings(&table.games, table.rules().ok().map(|it| it.spec))
        .filter(|it| it.name() != "system" || section.name == "Settings")
    {
        let (name, value) = (format!("`{}`", setting.name()), setting.value(&table.settings));
        if let Some(passage) = passages.iter_mut().find(|passage| passage.contains(&name)) {
            *passage = match passage.contains(&format!("{name})")) {
                true => {
                    passage.replacen(&format!("{name})"), &format!("{name}, here **{value}**)"), 1)
                }
                false => passage.replacen(&name, &format!("{name} (here **{value}**)"), 1),
            };
        }
    }
    passages
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::games::bundled;
    use crate::rules::games::lcon::LCon;

    #[test]
    fn each_game_explains_its_own_words_and_settings() {
        let mut unexplained = Vec::new();
        for game in bundled().all() {
            let spec = game.spec();
            let settings = spec.settings.iter().map(|setting| format!("`{}`", setting.name()));
            let words = spec.glossary.iter().map(|word| word.as_str().to_owned()).chain(settings);
            unexplained.extend(
                words
                    .filter(|word| about(word, game).is_empty())
                    .map(|word| format!("{}: {word}", spec.id)),
            );
        }
        assert_eq!(unexplained, [""; 0]);
    }

    #[test]
    fn a_word_leads_with_the_passage_that_defines_it() {
        assert_eq!(about("away", &LCon)[0].name, "Deadlines and absence");
        assert!(about("initiative", &LCon).iter().all(|it| !it.is_for_authors()));
        assert!(about("advantage-cap", &LCon)[0].is_for_authors());
        let found = about("feeble", &LCon);
        assert_eq!(
            (found[0].name.as_str(), &found[0].passages[0][..22]),
            ("Afflictions", "- Feeble: takes 1 more")
        );
    }
}
