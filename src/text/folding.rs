//! Comparing names as a reader would, whatever keyboard they were typed on.

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;
use unicode_normalization::UnicodeNormalization;

/// The form in which names are compared: no case, accents, invisible marks, extra spaces, or fancy
/// quotes and dashes.
pub fn fold(text: &str) -> String {
    // Nearly every name is a few plain words, and a command compares hundreds.
    if text.split(' ').all(is_a_plain_word) {
        return text.to_ascii_lowercase();
    }

    // An acute accent is a common apostrophe, and decomposing would make it a space.
    let text = text.replace('´', "'");
    let mut folded = String::new();
    for character in text.nfkd().flat_map(char::to_lowercase) {
        match character {
            _ if is_an_accent(character) || is_invisible(character) => {}
            '‘' | '’' | 'ʼ' | 'ʻ' | '′' | '`' => folded.push('\''),
            '“' | '”' | '„' => folded.push('"'),
            // Unicode does not decompose these letters.
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            _ => folded.push(plain_sign(character)),
        }
    }
    with_single_spaces(&folded)
}

/// Whether two names are the same once folded.
pub fn same_name(first: &str, second: &str) -> bool {
    fold(first) == fold(second)
}

/// Whether a reader could take one for the other, as with `Elf`, `EIf` and a Cyrillic `Еlf`.
pub fn look_alike(first: &str, second: &str) -> bool {
    skeleton(first) == skeleton(second) || skeleton(&fold(first)) == skeleton(&fold(second))
}

/// The ASCII plus or minus for one of the many that phones and word processors offer. Any other
/// character stays as it is.
pub fn plain_sign(character: char) -> char {
    match character {
        '\u{2010}'..='\u{2015}' | '−' | '﹣' | '－' => '-',
        '＋' => '+',
        _ => character,
    }
}

/// The words of the text, with one space between each and the next.
pub(super) fn with_single_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Unicode's form of the text in which characters that can be confused are the same.
fn skeleton(text: &str) -> String {
    let visible: String = text.nfkd().filter(|&character| !is_invisible(character)).collect();
    // Unicode has `m` look like `rn`, which would keep Dom from meeting Dorn.
    unicode_security::skeleton(&visible.replace('m', "M")).collect()
}

/// One that folding changes only in its case.
fn is_a_plain_word(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'`')
}

fn is_an_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

fn is_invisible(character: char) -> bool {
    // Braille's blank, the object replacement character, and music's null notehead.
    let is_a_blank = matches!(character, '\u{2800}' | '\u{fffc}' | '\u{1d159}');
    let is_for_private_use = matches!(character, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..);
    is_a_blank
        || is_for_private_use
        || (character.is_control() && !character.is_whitespace())
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_are_alike() {
        for double in ["Elf\u{2063}", "E\u{e0041}lf", "\u{3164}Elf", "Elf\u{2800}", "Ｅｌｆ"] {
            assert!(same_name("Elf", double), "{double:?}");
        }
        for double in ["EIf", "\u{415}lf", "\u{395}\u{200d}lf", "\u{435}lf"] {
            assert!(look_alike("Elf", double), "{double:?}");
        }
        for (name, other) in [("Elf", "Elk"), ("Orc 1", "Orc 11"), ("Ian", "Lan"), ("Dom", "Dorn")]
        {
            assert!(!look_alike(name, other), "{name}");
        }
    }
}
