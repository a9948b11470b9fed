//! Finding what a user meant among names and the games' words.

use std::collections::HashSet;
use std::fmt::{self, Display};

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use unicode_normalization::UnicodeNormalization;

use super::{Name, Typed, listed_or};

/// Phones and word processors offer many minus signs.
pub fn plain_sign(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '−' | '﹣' | '－' => '-',
        '＋' => '+',
        c => c,
    }
}

/// Whether a character leaves no mark: Unicode's ignorable ones, private ones, and three blanks.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{2800}' | '\u{fffc}' | '\u{1d159}' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
        || (c.is_control() && !c.is_whitespace())
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// The form in which names are compared: no case, accents, invisible marks, or fancy quotes and dashes.
pub fn fold(text: &str) -> String {
    // Nearly every name is a few plain words, and a command compares hundreds.
    if text
        .split(' ')
        .all(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    // An acute accent is a common apostrophe, and decomposing would make it a space.
    let text = text.chars().map(|c| if c == '´' { '\'' } else { c });
    for c in text.nfkd().flat_map(char::to_lowercase) {
        match c {
            ' '..='_' | 'a'..='~' => folded.push(c),
            '\u{300}'..='\u{36f}' => {}
            c if is_invisible(c) => {}
            '‘' | '’' | 'ʼ' | 'ʻ' | '′' | '`' => folded.push('\''),
            '“' | '”' | '„' => folded.push('"'),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            c => folded.push(plain_sign(c)),
        }
    }
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn same(a: &str, b: &str) -> bool {
    fold(a) == fold(b)
}

/// Whether a reader could take one for the other, as with `Elf`, `EIf` and a Cyrillic `Еlf`.
pub fn look_alike(a: &str, b: &str) -> bool {
    // Unicode has `m` look like `rn`, which would keep Dom from meeting Dorn.
    let outline = |text: &str| {
        let seen: String = text.nfkd().filter(|&c| !is_invisible(c)).collect();
        unicode_security::skeleton(&seen.replace('m', "M")).collect::<String>()
    };
    outline(a) == outline(b) || outline(&fold(a)) == outline(&fold(b))
}

/// Why typed text named nothing, or too much.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    what: &'static str,
    typed: Typed,
    ambiguous: bool,
    candidates: Vec<Typed>,
}

impl Miss {
    const MOST_LISTED: usize = 15;

    pub fn is_ambiguous(&self) -> bool {
        self.ambiguous
    }

    pub fn candidates(&self) -> &[Typed] {
        &self.candidates
    }
}

impl std::error::Error for Miss {}

impl Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { what, typed, ambiguous, candidates } = self;
        let mut shown: Vec<_> = candidates.iter().map(Typed::to_string).collect();
        if shown.len() > Self::MOST_LISTED {
            let more = shown.drain(Self::MOST_LISTED..).count();
            shown.push(format!("one of {more} more"));
        }
        if *ambiguous {
            return write!(f, "Which {what} is “{typed}”: {}?", listed_or(shown));
        }
        write!(f, "No {what} matches “{typed}”.")?;
        match closest(typed.as_str(), candidates.iter().map(Typed::as_str)) {
            Some(near) => write!(f, " Did you mean {}?", Typed::from(near)),
            None if shown.is_empty() => Ok(()),
            None => write!(f, " Try {}.", listed_or(shown)),
        }
    }
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const ALIKE: f64 = 0.6;
    let typed = fold(typed);
    // Comparing costs the product of the lengths, and very different lengths cannot be alike.
    let is_comparable = |name: &str| {
        let (a, b) = (typed.chars().count(), name.chars().count());
        a.max(b) <= Name::MOST_FOLDED && a.min(b) as f64 >= ALIKE * a.max(b) as f64
    };
    candidates
        .into_iter()
        .map(|name| (fold(name), name))
        .filter(|(folded, _)| is_comparable(folded))
        .map(|(folded, name)| (strsim::normalized_damerau_levenshtein(&typed, &folded), name))
        .filter(|(likeness, _)| *likeness >= ALIKE)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Whether two words differ by one keystroke, which different words seldom do.
pub fn is_a_slip_for(typed: &str, word: &str) -> bool {
    let (typed, folded) = (fold(typed), fold(word));
    word.len() > 3
        && typed.chars().count().abs_diff(folded.chars().count()) <= 1
        && strsim::damerau_levenshtein(&typed, &folded) == 1
}

/// Whether a name fits what was typed. Both are folded.
type Fit = fn(name: &str, typed: &str) -> bool;

const EXACT: Fit = |name, typed| name == typed;
const PREFIX: Fit = |name, typed| name.starts_with(typed);

/// Picks by name: an exact match wins, then a unique prefix. `all` is never the start of one.
pub fn pick<T>(
    what: &'static str,
    typed: &Typed,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Result<T, Miss> {
    // `@Elf` and `"Elf"` mean Elf, unless somebody is really called that.
    let unwrapped: Fit = |name, typed| name == typed.trim_matches(['"', '@']);
    let start: Fit = |name, typed| typed != "all" && name.starts_with(typed);
    first_fit(what, typed, items, name, fold, &[EXACT, start, unwrapped])
}

/// Picks one of the bot's own phrases, of which some words are enough, in either spelling.
pub fn pick_word<T>(
    what: &'static str,
    typed: &Typed,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Result<T, Miss> {
    const SPELLINGS: [(&str, &str); 7] = [
        ("maneuver", "manoeuvre"),
        ("manoeuver", "manoeuvre"),
        ("cogniz", "cognis"),
        ("defense", "defence"),
        ("armor", "armour"),
        ("-", " "),
        ("_", " "),
    ];
    let spell = |text: &str| {
        SPELLINGS.iter().fold(fold(text), |text, (theirs, ours)| text.replace(theirs, ours))
    };
    let some_words: Fit =
        |name, typed| typed.split(' ').all(|part| name.split(' ').any(|w| w.starts_with(part)));
    let run_together: Fit = |name, typed| name.replace(' ', "") == typed;
    first_fit(what, typed, items, name, spell, &[EXACT, PREFIX, some_words, run_together])
}

fn first_fit<T>(
    what: &'static str,
    typed: &Typed,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
    fold: impl Fn(&str) -> String,
    fits: &[Fit],
) -> Result<T, Miss> {
    // Most text comes from a suggestion, and needs no folding.
    let mut items = Vec::from_iter(items);
    let mut spelt_so = (0..items.len()).filter(|&at| name(&items[at]) == typed.as_str());
    if let (Some(at), None, false) = (spelt_so.next(), spelt_so.next(), typed.as_str().is_empty()) {
        return Ok(items.swap_remove(at));
    }
    let wanted = fold(typed.as_str());
    let mut items: Vec<(String, T)> = items.into_iter().map(|i| (fold(name(&i)), i)).collect();
    let fit = fits
        .iter()
        .filter(|_| !wanted.is_empty())
        .find(|fit| items.iter().any(|(folded, _)| fit(folded, &wanted)));
    if let Some(fit) = fit {
        items.retain(|(folded, _)| fit(folded, &wanted));
        // Of names that fold alike, each can still be picked from the suggestions.
        let is_spelt_so = |(_, item): &(String, T)| name(item) == typed.as_str();
        if items.iter().any(is_spelt_so) {
            items.retain(is_spelt_so);
        }
        if items.len() == 1 {
            return Ok(items.remove(0).1);
        }
    }
    let candidates = items.iter().map(|(_, item)| name(item).into()).collect();
    Err(Miss { what, typed: typed.clone(), ambiguous: fit.is_some(), candidates })
}

const JOINTS: [&str; 6] = [",", ";", "，", "、", " and ", " & "];

/// Where the first joint in a list starts and ends, or else the end of the list.
fn first_joint(list: &str) -> (usize, usize) {
    let joint_at = |at: usize| JOINTS.iter().find(|joint| list[at..].starts_with(**joint));
    let found = list.char_indices().find_map(|(at, _)| Some((at, at + joint_at(at)?.len())));
    found.unwrap_or((list.len(), list.len()))
}

/// What stands between a list's joints.
pub fn pieces(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (end, next) = first_joint(list);
        let piece = (!list.is_empty()).then(|| list[..end].trim());
        list = &list[next..];
        piece
    })
}

/// Picks each name in a list, once. A name may itself hold a comma or an "and".
pub fn pick_many<T: Copy + PartialEq>(
    what: &'static str,
    typed: &Typed,
    items: &[(T, &str)],
) -> Result<Vec<T>, Miss> {
    let names: HashSet<String> = items.iter().map(|(_, name)| fold(name)).collect();
    let (mut picked, mut seen) = (Vec::new(), HashSet::new());
    let mut rest = typed.as_str();
    while !rest.is_empty() {
        let further = |&(end, next): &(usize, usize)| {
            let (further, after) = first_joint(&rest[next..]);
            (end < rest.len() && next + further <= 4 * Name::MOST)
                .then_some((next + further, next + after))
        };
        let cuts = std::iter::successors(Some(first_joint(rest)), further);
        let whole_name = cuts.filter(|(end, _)| names.contains(&fold(&rest[..*end]))).last();
        let (end, next) = whole_name.unwrap_or_else(|| first_joint(rest));
        let piece = Typed::from(&rest[..end]);
        if !piece.as_str().is_empty() && seen.insert(rest[..end].trim()) {
            let (item, _) = pick(what, &piece, items, |(_, name)| name)?;
            if !picked.contains(item) {
                picked.push(*item);
            }
        }
        rest = &rest[next..];
    }
    Ok(picked)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 7] =
        ["Dan", "Daniel", "D'Arcy", "Zoë", "@everyone", "Ash, the Bold", "Salt and Pepper"];

    fn one(typed: &str) -> Result<&'static str, String> {
        pick("character", &typed.into(), NAMES, |name| name).map_err(|miss| miss.to_string())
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
            assert_eq!(one(typed), Ok(name));
        }
    }

    #[test]
    fn names_that_look_alike_are_alike() {
        for double in ["Elf\u{2063}", "E\u{e0041}lf", "\u{3164}Elf", "Elf\u{2800}", "Ｅｌｆ"] {
            assert!(same("Elf", double), "{double:?}");
        }
        for double in ["EIf", "\u{415}lf", "\u{395}\u{200d}lf", "\u{435}lf"] {
            assert!(look_alike("Elf", double), "{double:?}");
        }
        for (a, b) in [("Elf", "Elk"), ("Orc 1", "Orc 11"), ("Ian", "Lan"), ("Dom", "Dorn")] {
            assert!(!look_alike(a, b), "{a}");
        }
        let stored = ["Elf", "Elf\u{2063}"];
        assert_eq!(stored.map(|it| pick("", &it.into(), stored, |it| it).unwrap()), stored);
    }

    #[test]
    fn what_is_longer_than_any_name_is_not_compared() {
        let long = "\u{fdfa}".repeat(37);
        assert_eq!(closest(&long, [format!("{long}1").as_str()]), None);
    }

    #[test]
    fn a_miss_says_what_would_work() {
        assert_eq!(one("da").unwrap_err(), "Which character is “da”: Dan or Daniel?");
        assert_eq!(
            one("Danile").unwrap_err(),
            "No character matches “Danile”. Did you mean Daniel?"
        );
        assert!(one("").is_err());
    }

    #[test]
    fn lists_take_any_separator_and_names_that_hold_one() {
        let items: Vec<_> = NAMES.into_iter().enumerate().collect();
        let many = |typed: &str| pick_many("character", &typed.into(), &items).unwrap();
        assert_eq!(many("Dan; zoe and Daniel, dan,"), [0, 3, 1]);
        assert_eq!(many("Dan, Ash, the Bold, and Salt and Pepper"), [0, 5, 6]);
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
