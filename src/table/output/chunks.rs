//! Cutting Markdown into chunks of a given size, in places where that does it least harm.

use crate::text::is_a_direction_override;

/// Markup that must be closed before a cut, and opened again after it.
struct OpenMarkup {
    mark: &'static str,
    closing: &'static str,
    opening: &'static str,
}

const CODE_BLOCK: OpenMarkup = OpenMarkup { mark: "```", closing: "\n```", opening: "```\n" };
const SPOILER: OpenMarkup = OpenMarkup { mark: "||", closing: "||", opening: "||" };
const ROOM_FOR_AN_ENCLOSURE: usize = CODE_BLOCK.opening.len() + CODE_BLOCK.closing.len();

/// The size of text. Discord counts code points. UTF-16 units are never fewer, so they are safe.
pub fn size_of_text(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Joins lines into chunks of at most `most`, breaking between lines where it can.
pub fn chunks_of_lines(lines: &[String], most: usize) -> Vec<String> {
    let single_lines = lines.iter().flat_map(|line| line.split('\n'));

    let mut chunks: Vec<String> = Vec::new();
    let mut room_in_the_last = 0;
    for piece in single_lines.flat_map(|line| pieces_of_a_line(line, most)) {
        // The log and the outbox may hold text from before overrides were taken out as it is typed.
        let piece = piece.replace(is_a_direction_override, "");
        let size = size_of_text(&piece);
        if let Some(last) = chunks.last_mut()
            && size < room_in_the_last
        {
            last.push('\n');
            last.push_str(&piece);
            room_in_the_last -= size + 1;
        } else if !piece.trim().is_empty() {
            chunks.push(piece);
            room_in_the_last = most - size;
        }
    }
    chunks
}

/// Cuts a user's own Markdown. A spoiler or a block of code that is cut holds on both sides.
pub fn chunks_of_prose(prose: &str, most: usize) -> Vec<String> {
    let mut chunks = chunks_of_lines(&[prose.to_owned()], most - ROOM_FOR_AN_ENCLOSURE);
    for next in 1..chunks.len() {
        let previous = next - 1;
        if let Some(enclosure) = left_open_in(&chunks[previous]) {
            chunks[previous].push_str(enclosure.closing);
            chunks[next].insert_str(0, enclosure.opening);
        }
    }
    chunks
}

fn left_open_in(chunk: &str) -> Option<OpenMarkup> {
    [CODE_BLOCK, SPOILER]
        .into_iter()
        .find(|enclosure| chunk.matches(enclosure.mark).count() % 2 == 1)
}

fn pieces_of_a_line(line: &str, most: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut rest = line;
    while size_of_text(rest) > most {
        let (piece, after) = rest.split_at(place_to_break(rest, most));
        pieces.push(piece);
        rest = after;
    }
    pieces.push(rest);
    pieces
}

/// The byte at which to break a line that is too long: after its last space that fits, if it has
/// one, and never between a backslash and the mark that it escapes.
fn place_to_break(line: &str, most: usize) -> usize {
    let mut size = 0;
    let mut is_escaping = false;
    let mut last_safe_place = 0;
    let mut after_the_last_space = None;
    for (start, character) in line.char_indices() {
        size += character.len_utf16();
        if size > most {
            break;
        }

        let end = start + character.len_utf8();
        is_escaping = character == '\\' && !is_escaping;
        if !is_escaping {
            last_safe_place = end;
        }
        if character == ' ' {
            after_the_last_space = Some(end);
        }
    }
    after_the_last_space.unwrap_or(last_safe_place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spoiler_that_is_cut_stays_hidden_on_both_sides() {
        let chunks = chunks_of_prose(&format!("||{}||", "🎲 ".repeat(1900)), 4096);
        assert_eq!(chunks.len(), 2);
        for chunk in chunks {
            assert!(chunk.starts_with("||") && chunk.ends_with("||"));
            assert!(size_of_text(&chunk) <= 4096);
        }
    }
}
