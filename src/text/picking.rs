//! Finding the one thing that a user meant, among names or the games' words.

use std::fmt::{self, Display};

use super::{Typed, closest, fold, listed_or};

/// Picks by name: an exact match wins, then a unique prefix. `what` is the kind of thing, for
/// the error.
pub fn pick<T>(
    what: &'static str,
    typed: &Typed,
    items: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> &str,
) -> Result<T, PickError> {
    NAMES.pick(what, typed, items.into_iter().collect(), name_of)
}

/// Picks one of the bot's own phrases. Some of its words are enough, spelt the British or the
/// American way.
pub fn pick_word<T>(
    what: &'static str,
    typed: &Typed,
    items: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> &str,
) -> Result<T, PickError> {
    PHRASES.pick(what, typed, items.into_iter().collect(), name_of)
}

/// How typed text is matched against names.
struct Matcher {
    /// Puts both in the form in which they are compared.
    normalise: fn(&str) -> String,
    /// The first of these that any name passes decides which names are meant.
    rules: &'static [MatchRule],
}

type MatchRule = fn(name: &str, typed: &str) -> bool;

const NAMES: Matcher = Matcher {
    normalise: fold,
    rules: &[is_exact, is_a_prefix_other_than_all, is_exact_if_unwrapped],
};

const PHRASES: Matcher = Matcher {
    normalise: fold_and_respell,
    rules: &[is_exact, is_a_prefix, is_some_of_its_words, is_its_words_run_together],
};

impl Matcher {
    fn pick<T>(
        &self,
        what: &'static str,
        typed: &Typed,
        mut items: Vec<T>,
        name_of: impl Fn(&T) -> &str,
    ) -> Result<T, PickError> {
        let names: Vec<&str> = items.iter().map(&name_of).collect();
        let meant = self.indices_meant(typed.as_str(), &names);
        if let [only] = meant[..] {
            return Ok(items.swap_remove(only));
        }

        let is_ambiguous = !meant.is_empty();
        let candidates = if is_ambiguous {
            meant.iter().map(|&index| Typed::from(names[index])).collect()
        } else {
            names.iter().map(Typed::from).collect()
        };
        Err(PickError { what, typed: typed.clone(), is_ambiguous, candidates })
    }

    fn indices_meant(&self, typed: &str, names: &[&str]) -> Vec<usize> {
        // Of names that fold alike, each can still be picked from the suggestions.
        let spelt_the_same = indices_where(names, |name| *name == typed);
        if !typed.is_empty() && !spelt_the_same.is_empty() {
            return spelt_the_same;
        }

        let typed = (self.normalise)(typed);
        if typed.is_empty() {
            return Vec::new();
        }
        let names: Vec<String> = names.iter().map(|name| (self.normalise)(name)).collect();
        for rule in self.rules {
            let matching = indices_where(&names, |name| rule(name, &typed));
            if !matching.is_empty() {
                return matching;
            }
        }
        Vec::new()
    }
}

fn indices_where<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&index| is_wanted(&items[index])).collect()
}

fn is_exact(name: &str, typed: &str) -> bool {
    name == typed
}

fn is_a_prefix(name: &str, typed: &str) -> bool {
    name.starts_with(typed)
}

/// `all` means everyone, and never Allan.
fn is_a_prefix_other_than_all(name: &str, typed: &str) -> bool {
    typed != "all" && is_a_prefix(name, typed)
}

/// `@Elf` and `"Elf"` mean Elf.
fn is_exact_if_unwrapped(name: &str, typed: &str) -> bool {
    name == typed.trim_matches(['"', '@'])
}

fn is_some_of_its_words(name: &str, typed: &str) -> bool {
    let begins_a_word = |part: &str| name.split(' ').any(|word| word.starts_with(part));
    typed.split(' ').all(begins_a_word)
}

fn is_its_words_run_together(name: &str, typed: &str) -> bool {
    name.replace(' ', "") == typed
}

fn fold_and_respell(text: &str) -> String {
    const SPELLINGS: [(&str, &str); 7] = [
        ("maneuver", "manoeuvre"),
        ("manoeuver", "manoeuvre"),
        ("cogniz", "cognis"),
        ("defense", "defence"),
        ("armor", "armour"),
        ("-", " "),
        ("_", " "),
    ];
    let mut text = fold(text);
    for (theirs, ours) in SPELLINGS {
        text = text.replace(theirs, ours);
    }
    text
}

/// Why typed text named nothing, or more than one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PickError {
    /// The kind of thing that was looked for, such as "character".
    what: &'static str,
    typed: Typed,
    is_ambiguous: bool,
    /// The names that matched, or all that there were if none did.
    candidates: Vec<Typed>,
}

impl PickError {
    const MOST_LISTED: usize = 15;

    pub fn is_ambiguous(&self) -> bool {
        self.is_ambiguous
    }

    pub fn candidates(&self) -> &[Typed] {
        &self.candidates
    }

    fn listed_candidates(&self) -> String {
        let listed = self.candidates.iter().take(Self::MOST_LISTED);
        let mut names: Vec<String> = listed.map(Typed::to_string).collect();
        let left_out = self.candidates.len() - names.len();
        if left_out > 0 {
            names.push(format!("one of {left_out} more"));
        }
        listed_or(names)
    }
}

impl std::error::Error for PickError {}

impl Display for PickError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, typed, is_ambiguous, candidates } = self;
        if *is_ambiguous {
            return write!(f, "Which {what} is “{typed}”: {}?", self.listed_candidates());
        }

        write!(f, "No {what} matches “{typed}”.")?;
        match closest(typed.as_str(), candidates.iter().map(Typed::as_str)) {
            Some(guess) => write!(f, " Did you mean {}?", Typed::from(guess)),
            None if candidates.is_empty() => Ok(()),
            None => write!(f, " Try {}.", self.listed_candidates()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHARACTERS: [&str; 5] = ["Dan", "Daniel", "D'Arcy", "Zoë", "@everyone"];

    fn pick_character(typed: &str) -> Result<&'static str, String> {
        pick("character", &typed.into(), CHARACTERS, |name| name).map_err(|miss| miss.to_string())
    }

    #[test]
    fn an_exact_match_wins_then_a_unique_prefix() {
        for (typed, name) in [
            ("dan", "Dan"),
            ("DANI", "Daniel"),
            ("d’arcy", "D'Arcy"),
            ("d´arcy", "D'Arcy"),
            ("zoe", "Zoë"),
            ("“Dan”", "Dan"),
            ("@everyone", "@everyone"),
        ] {
            assert_eq!(pick_character(typed), Ok(name));
        }
    }

    #[test]
    fn of_names_that_fold_alike_each_is_picked_by_its_own_spelling() {
        let names = ["Elf", "Elf\u{2063}"];
        for typed in names {
            assert_eq!(pick("character", &typed.into(), names, |name| name), Ok(typed));
        }
    }

    #[test]
    fn a_miss_says_what_would_work() {
        assert_eq!(pick_character("da").unwrap_err(), "Which character is “da”: Dan or Daniel?");
        assert_eq!(
            pick_character("Danile").unwrap_err(),
            "No character matches “Danile”. Did you mean Daniel?"
        );
        assert!(pick_character("").is_err());
    }

    #[test]
    fn some_words_of_a_phrase_are_enough() {
        let aims = ["lower their Standing", "lower their Decorum", "Manoeuvre"];
        let word = |typed: &str| pick_word("aim", &typed.into(), aims, |aim| aim);
        assert_eq!(word("lower decorum"), Ok("lower their Decorum"));
        assert_eq!(word("Maneuver"), Ok("Manoeuvre"));
        assert!(word("lower").unwrap_err().is_ambiguous());
    }
}
