//! The manual, cut into sections and searched by word. It is a game's own page, and then the pages
//! under `docs/` that all games share.

use std::cmp::Reverse;

use crate::report::markdown;
use crate::rules::game::Game;
use crate::text::{fold, same_name};

const PAGES_FOR_AUTHORS: [&str; 2] = [
    include_str!("../../../../docs/game-files.md"),
    include_str!("../../../../docs/game-file-keys.md"),
];
const SHARED_PAGES: [&str; 8] = [
    include_str!("../../../../docs/playing.md"),
    include_str!("../../../../docs/writing.md"),
    include_str!("../../../../docs/campaigns.md"),
    include_str!("../../../../docs/dice.md"),
    include_str!("../../../../docs/files.md"),
    PAGES_FOR_AUTHORS[0],
    PAGES_FOR_AUTHORS[1],
    include_str!("../../../../docs/privacy.md"),
];
/// A list item defines whatever stands before its colon, if that is shorter than this.
const LONGEST_DEFINED_TERM: usize = 40;

/// What stands under one `##` heading.
pub struct ManualSection {
    pub name: String,
    /// Its paragraphs and list items, with a blank one wherever the page has an empty line.
    pub passages: Vec<String>,
    pub is_the_games_own: bool,
}

impl ManualSection {
    /// Whether it is about writing a game file, and not about playing.
    pub fn is_for_authors(&self) -> bool {
        let heading = format!("\n## {}\n", self.name);
        PAGES_FOR_AUTHORS.iter().any(|page| page.contains(&heading))
    }
}

/// The names of the manual's sections, each once.
pub struct Contents {
    pub of_the_game: Vec<String>,
    pub shared: Vec<String>,
}

/// The game's own come first.
pub fn sections(game: &dyn Game) -> Vec<ManualSection> {
    let mut sections = sections_of_page(&markdown(game.manual()));
    for section in &mut sections {
        section.is_the_games_own = true;
    }
    sections.extend(SHARED_PAGES.into_iter().flat_map(sections_of_page));
    sections
}

fn sections_of_page(page: &str) -> Vec<ManualSection> {
    let mut sections = Vec::new();
    for section in page.split("\n## ").skip(1) {
        let Some((name, text)) = section.split_once('\n') else { continue };
        let passages = passages_of(text);
        sections.push(ManualSection { name: name.to_owned(), passages, is_the_games_own: false });
    }
    sections
}

/// Discord keeps every line break, so wrapped lines are joined again.
fn passages_of(text: &str) -> Vec<String> {
    let mut passages: Vec<String> = Vec::new();
    for line in text.trim().lines() {
        let after_any_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let starts_a_passage = line.is_empty() || after_any_number.starts_with(['-', '.', '#']);
        match passages.last_mut() {
            Some(open_code_block) if open_code_block.matches("```").count() == 1 => {
                open_code_block.push('\n');
                open_code_block.push_str(line);
            }
            Some(last) if !last.is_empty() && !starts_a_passage => {
                last.push(' ');
                last.push_str(line.trim_start());
            }
            _ => passages.push(line.to_owned()),
        }
    }
    passages
}

/// A game's section and a shared one of the same name are one topic, which counts as the game's.
pub fn contents(game: &dyn Game) -> Contents {
    let mut contents = Contents { of_the_game: Vec::new(), shared: Vec::new() };
    for ManualSection { name, is_the_games_own, .. } in sections(game) {
        if contents.of_the_game.contains(&name) || contents.shared.contains(&name) {
            continue;
        }
        if is_the_games_own {
            contents.of_the_game.push(name);
        } else {
            contents.shared.push(name);
        }
    }
    contents
}

/// The sections, and then the game's own words.
pub fn topic_names(game: &dyn Game) -> Vec<String> {
    let Contents { of_the_game, shared } = contents(game);
    let mut names = [of_the_game, shared].concat();
    for word in &game.spec().glossary {
        if !names.iter().any(|name| same_name(name, word.as_str())) {
            names.push(word.as_str().to_owned());
        }
    }
    names
}

/// How much a section has to say of a word. An earlier field outweighs all the later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Relevance {
    explains_the_games_own_word: bool,
    shows_it_as_a_command: bool,
    is_the_games_own: bool,
    defines_it: bool,
    is_named_for_it: bool,
    mentions: usize,
}

impl Relevance {
    fn of(section: &ManualSection, word: &str) -> Self {
        let command = format!("`/{word}");
        let is_named_for_it = count_mentions(&section.name, word) > 0;
        let defines_it = section.passages.iter().any(|passage| defines(passage, word));
        Self {
            explains_the_games_own_word: section.is_the_games_own
                && (defines_it || is_named_for_it),
            shows_it_as_a_command: section
                .passages
                .iter()
                .any(|passage| passage.contains(&command)),
            is_the_games_own: section.is_the_games_own,
            defines_it,
            is_named_for_it,
            mentions: section.passages.iter().map(|passage| count_mentions(passage, word)).sum(),
        }
    }
}

/// The sections that speak of a word, most relevant first. One that is not named for the word is
/// cut down to the passages that have it.
pub fn sections_about(word: &str, game: &dyn Game) -> Vec<ManualSection> {
    let word = fold(word);
    let mut found = sections(game);
    found.sort_by_cached_key(|section| Reverse(Relevance::of(section, &word)));
    for section in &mut found {
        if count_mentions(&section.name, &word) == 0 {
            section.passages.retain(|passage| count_mentions(passage, &word) > 0);
        }
    }
    found.retain(|section| !section.passages.is_empty());

    // Whoever asks about a word is playing a game, unless only the page on writing one has it.
    if found.iter().any(|section| !section.is_for_authors()) {
        found.retain(|section| !section.is_for_authors());
    }
    found
}

/// Whether the passage is a list item such as `- Feeble: takes 1 more`.
fn defines(passage: &str, word: &str) -> bool {
    let term = passage.strip_prefix("- ").and_then(|item| item.split(':').next());
    term.is_some_and(|term| term.len() < LONGEST_DEFINED_TERM && count_mentions(term, word) > 0)
}

/// How often a text has the word, which is folded, or a form of it with a short ending.
fn count_mentions(text: &str, word: &str) -> usize {
    let text = fold(text);
    let mut count = 0;
    for (start, _word) in text.match_indices(word) {
        let starts_a_word = !text[..start].ends_with(char::is_alphanumeric);
        let ending = text[start + word.len()..].split(|c: char| !c.is_alphanumeric()).next();
        if starts_a_word && matches!(ending, Some("" | "s" | "es" | "d" | "ed" | "ing")) {
            count += 1;
        }
    }
    count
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
            let glossary = spec.glossary.iter().map(|word| word.as_str().to_owned());
            let settings = spec.settings.iter().map(|setting| format!("`{}`", setting.name()));
            for word in glossary.chain(settings) {
                if sections_about(&word, game).is_empty() {
                    unexplained.push(format!("{}: {word}", spec.id));
                }
            }
        }
        assert!(unexplained.is_empty(), "{unexplained:?}");
    }

    #[test]
    fn a_word_leads_with_the_passage_that_defines_it() {
        assert_eq!(sections_about("away", &LCon)[0].name, "Deadlines and absence");

        let first = &sections_about("feeble", &LCon)[0];
        assert_eq!(first.name, "Afflictions");
        assert!(first.passages[0].starts_with("- Feeble: takes 1 more"));
    }

    #[test]
    fn the_page_for_authors_answers_only_for_words_that_no_other_has() {
        let about_initiative = sections_about("initiative", &LCon);
        assert!(about_initiative.iter().all(|section| !section.is_for_authors()));
        assert!(sections_about("advantage-cap", &LCon)[0].is_for_authors());
    }
}
