//! What to tell a player whose roll cannot be read.
//!
//! Most of it is about text that is left over after a complete roll. Such text is never taken for a
//! comment, but it is often one of a few slips. A spelling is offered only if it can be read, and
//! with what it would do.

use super::Notation;
use super::grammar::StatisticLookup;
use crate::text::{closest, fold, listed_or};

pub const VALUE_EXPECTED: &str = "Dice such as `3d6`, a number or a statistic should come here.";
pub const CLOSING_BRACKET_EXPECTED: &str = "A closing bracket should come here.";
pub const NO_DICE_EXPECTED: &str =
    "The size of a die, or a number to beat, cannot have dice in it.";
pub const MODIFIER_EXPECTED: &str = "Modifiers are `a1` (Advantage), `d1` (Disadvantage), `b1` or \
                                     `+1`, `n1` or `-1`, and `p1` (Piercing).";

const SEE_THE_HELP: &str = "`/help topic:dice` lists the notation.";
const NEVER_OPENED: &str = "That bracket was never opened.";
const ONLY_WHOLE_NUMBERS: &str = "Only whole numbers work.";
const COMPARISON_AFTER_A_TOTAL: &str = "Straight after dice, that counts successes. For a total \
                                        that must be reached, put the number in the option `against`.";
const USE_AGAINST: &str = "Put the number in the option `against`.";
const BARE_D: &str = "Say how many sides, as in `3d6`, or how much Disadvantage, as in `3d6 d1`.";
const ONLY_THE_HIGHEST_EXPLODES: &str =
    "Dice here explode only on their highest face. `/help topic:dice` shows how.";

/// The advice on `leftover`, which follows the complete `roll`.
pub fn on_leftover(roll: &str, leftover: &str, statistics: StatisticLookup) -> String {
    let folded = fold(leftover.trim());
    let leftover = Leftover::new(roll.trim(), leftover.trim(), &folded);
    if let Some(explanation) = leftover.explanation() {
        return explanation.to_owned();
    }

    let mut offers = Vec::new();
    for Respelling { text, purpose } in leftover.respellings(statistics) {
        let fits_in_backticks = !text.contains(['`', '\\']);
        if fits_in_backticks && Notation::parse_without_advice(&text, statistics).is_ok() {
            offers.push(format!("`{text}` {purpose}"));
        }
    }
    if offers.is_empty() { SEE_THE_HELP.to_owned() } else { format!("Roll {}.", listed_or(offers)) }
}

/// Text that follows a complete roll.
struct Leftover<'a> {
    roll: &'a str,
    typed: &'a str,
    folded: &'a str,
    /// The letters with which `folded` starts, if any.
    first_word: &'a str,
    after_first_word: &'a str,
}

/// A whole roll that the player may have meant.
struct Respelling {
    text: String,
    purpose: &'static str,
}

impl Respelling {
    fn new(text: String, purpose: &'static str) -> Self {
        Self { text, purpose }
    }
}

impl<'a> Leftover<'a> {
    fn new(roll: &'a str, typed: &'a str, folded: &'a str) -> Self {
        let word_end = folded.find(|letter: char| !letter.is_alphabetic()).unwrap_or(folded.len());
        let (first_word, after_first_word) = folded.split_at(word_end);
        Self { roll, typed, folded, first_word, after_first_word: after_first_word.trim_start() }
    }

    /// For a slip that no other spelling would mend.
    fn explanation(&self) -> Option<&'static str> {
        let names_a_face = self
            .after_first_word
            .starts_with(|letter: char| letter.is_ascii_digit() || "<>=".contains(letter));
        match self.first_word {
            "" => self.explanation_of_a_mark(),
            "vs" | "v" | "versus" | "dc" | "tn" | "against" => Some(USE_AGAINST),
            "d" => Some(BARE_D),
            word if WORDS_FOR_EXPLODING.contains(&word) && names_a_face => {
                Some(ONLY_THE_HIGHEST_EXPLODES)
            }
            _ => None,
        }
    }

    fn explanation_of_a_mark(&self) -> Option<&'static str> {
        match self.folded.chars().next()? {
            ')' | '}' => Some(NEVER_OPENED),
            '.' => Some(ONLY_WHOLE_NUMBERS),
            '<' | '>' | '=' => Some(COMPARISON_AFTER_A_TOTAL),
            '0'..='9' if self.roll.ends_with('!') => Some(ONLY_THE_HIGHEST_EXPLODES),
            _ => None,
        }
    }

    /// By the first guess that fits. Some of them may not be readable.
    fn respellings(&self, statistics: StatisticLookup) -> Vec<Respelling> {
        if let Some(respellings) = self.as_a_multiple() {
            return respellings;
        }
        if let Some(respellings) = self.as_a_synonym() {
            return respellings;
        }
        if self.folded.starts_with(',') {
            return self.as_a_list();
        }
        let could_be_a_value = self.first_word.is_empty()
            || Notation::parse_without_statistics(self.typed).is_ok()
            || statistics(&self.first_word.into()).is_ok();
        if could_be_a_value {
            return self.as_another_value();
        }
        self.as_a_misspelling().or_else(|| self.as_a_label()).into_iter().collect()
    }

    /// `3d6 x 2` or `8d6 half`. Also `3t6`, which is three dice in another language.
    fn as_a_multiple(&self) -> Option<Vec<Respelling>> {
        let Self { roll, after_first_word: number, .. } = self;
        Some(match self.first_word {
            "x" => vec![
                Respelling::new(format!("({roll}) * {number}"), "to multiply"),
                Respelling::new(format!("{number}x {roll}"), "to repeat it"),
            ],
            "half" | "halved" => vec![Respelling::new(format!("({roll}) / 2"), "to halve it")],
            "double" | "doubled" => vec![Respelling::new(format!("({roll}) * 2"), "to double it")],
            "twice" => vec![Respelling::new(format!("2x {roll}"), "to repeat it")],
            "t" | "k" if self.follows_a_bare_number() => {
                vec![Respelling::new(format!("{roll}d{number}"), "for dice of so many sides")]
            }
            _ => return None,
        })
    }

    /// `4d6 drop lowest`
    fn as_a_synonym(&self) -> Option<Vec<Respelling>> {
        for synonym in SYNONYMS {
            let Some(rest) = synonym.phrases.iter().find_map(|phrase| self.after(phrase)) else {
                continue;
            };
            let rest = without_a_plural_s(rest);
            let mut respellings = Vec::new();
            for (spelling, purpose) in synonym.meanings {
                respellings
                    .push(Respelling::new(format!("{}{spelling}{rest}", self.roll), purpose));
            }
            return Some(respellings);
        }
        None
    }

    /// `d20, 2d6`
    fn as_a_list(&self) -> Vec<Respelling> {
        let roll = self.roll;
        // The comma may be a wide one, of several bytes.
        let after_comma: String = self.typed.chars().skip(1).collect();
        vec![
            Respelling::new(format!("{roll};{after_comma}"), "for separate rolls"),
            Respelling::new(format!("{roll} +{after_comma}"), "to add them up"),
        ]
    }

    /// `3d6 Brawn` or `6 3d6`, where a mark is missing between two values.
    fn as_another_value(&self) -> Vec<Respelling> {
        let Self { roll, typed, .. } = self;
        let mut respellings = Vec::new();
        if Notation::parse_without_statistics(typed).is_ok_and(|notation| notation.has_dice()) {
            respellings.push(if self.follows_a_bare_number() {
                Respelling::new(format!("{roll}x {typed}"), "to repeat it")
            } else {
                Respelling::new(format!("{roll}; {typed}"), "for separate rolls")
            });
        }
        respellings.push(Respelling::new(format!("{roll} + {typed}"), "to add it"));
        respellings
    }

    /// `d20 advv`
    fn as_a_misspelling(&self) -> Option<Respelling> {
        let our_words = ["adv", "advantage", "dis", "disadvantage", "kh", "kl", "dh", "dl"];
        let meant = closest(self.first_word, our_words)?;
        let text = format!("{} {meant}{}", self.roll, self.after_first_word);
        Some(Respelling::new(text, "if that is what you meant"))
    }

    /// `3d6 sneak`
    fn as_a_label(&self) -> Option<Respelling> {
        // A label would swallow whatever a number or a mark was meant to do.
        let has_notation =
            self.folded.contains(|letter: char| letter.is_ascii_digit() || "+!;".contains(letter));
        if has_notation || self.first_word.chars().count() < 3 {
            return None;
        }
        Some(Respelling::new(format!("{} # {}", self.roll, self.typed), "if it is a label"))
    }

    fn follows_a_bare_number(&self) -> bool {
        self.roll.parse::<u32>().is_ok()
    }

    /// What follows `phrase`, if the text starts with it as whole words.
    fn after(&self, phrase: &str) -> Option<&'a str> {
        let rest = self.folded.strip_prefix(phrase)?;
        if rest.starts_with(char::is_alphabetic) { None } else { Some(rest.trim_start()) }
    }
}

/// The `1` of `reroll 1s`.
fn without_a_plural_s(text: &str) -> &str {
    match text.strip_suffix('s') {
        Some(number) if number.parse::<u32>().is_ok() => number,
        _ => text,
    }
}

/// What other bots and plain English say for something that our notation has.
struct Synonym {
    phrases: &'static [&'static str],
    /// Each spelling of ours that they can mean, with what it is for.
    meanings: &'static [(&'static str, &'static str)],
}

const WORDS_FOR_EXPLODING: &[&str] = &["exploding", "explodes", "explode", "ie", "e"];

/// A phrase comes before any shorter one with which it starts.
const SYNONYMS: &[Synonym] = &[
    Synonym {
        phrases: &["drop the lowest", "drop lowest", "drop low"],
        meanings: &[("dl", "to drop the lowest")],
    },
    Synonym {
        phrases: &["drop the highest", "drop highest", "drop high"],
        meanings: &[("dh", "to drop the highest")],
    },
    Synonym {
        phrases: &["keep the lowest", "keep lowest", "keep low", "lowest", "worst"],
        meanings: &[("kl", "to keep the lowest")],
    },
    Synonym {
        phrases: &[
            "keep the highest",
            "keep highest",
            "keep high",
            "keep best",
            "keep",
            "highest",
            "best",
        ],
        meanings: &[("kh", "to keep the highest")],
    },
    Synonym {
        phrases: &["drop"],
        meanings: &[("dl", "to drop the lowest"), ("dh", "to drop the highest")],
    },
    Synonym {
        phrases: &["rerolling", "reroll", "r"],
        meanings: &[("ro", "to reroll once"), ("rr", "to reroll until it stops")],
    },
    Synonym { phrases: WORDS_FOR_EXPLODING, meanings: &[("!", "to explode on the highest face")] },
    Synonym {
        phrases: &["successes", "target", "cs", "t"],
        meanings: &[(">=", "to count the dice that reach that")],
    },
    Synonym { phrases: &["plus", "and"], meanings: &[(" + ", "to add it")] },
    Synonym { phrases: &["minus"], meanings: &[(" - ", "to take it off")] },
    Synonym { phrases: &["times"], meanings: &[(" * ", "to multiply")] },
];
