//! Where a move is meant to go.

use serde::{Deserialize, Serialize};

use crate::rules::model::character::{ActorId, Cast};
use crate::rules::model::fact::{Refusal, Result};
use crate::rules::model::map::Square;
use crate::text::{Typed, fold};

/// The most squares that `via` can name.
const MOST_STOPS: usize = 10;

/// Where a player wants to go. The way there is worked out when the move is planned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub to: Destination,
    /// Squares to pass through first, in order.
    pub via: Vec<Square>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    Square(Square),
    Toward(ActorId),
    Away(ActorId),
    /// A distance alone, with no direction.
    Metres(i32),
}

impl Heading {
    pub fn parse(to: &Typed, via: Option<&Typed>, cast: &Cast) -> Result<Self> {
        let to = Destination::parse(to, cast)?;
        let via = match via {
            Some(typed) => parse_stops(typed)?,
            None => Vec::new(),
        };
        Ok(Self { to, via })
    }
}

impl Destination {
    /// Reads `C4`, `toward Troll`, `away from Troll` or `6 m`. A name alone means toward.
    fn parse(typed: &Typed, cast: &Cast) -> Result<Self> {
        let text = fold(typed.as_str());
        if let Some(name) = after_any(&["toward ", "towards ", "to "], &text) {
            // `to C4` is a square, unless someone is called that.
            let is_a_square = Square::read(name.as_str()).is_some() && cast.find(&name).is_err();
            if !is_a_square {
                return Ok(Self::Toward(cast.find(&name)?));
            }
        }
        if let Some(name) = after_any(&["away from ", "away ", "from "], &text) {
            return Ok(Self::Away(cast.find(&name)?));
        }
        if let Some(metres) = read_metres(&text) {
            return Ok(Self::Metres(metres.into()));
        }
        if let Some(square) = Square::read(text.trim_start_matches("to ")) {
            return Ok(Self::Square(square));
        }
        cast.find(typed).map(Self::Toward).map_err(|_| Refusal::Destination(typed.clone()))
    }
}

/// The rest of the text, if it starts with one of these.
fn after_any(prefixes: &[&str], text: &str) -> Option<Typed> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix)).map(Typed::from)
}

/// `4M` is a square on a wide map, so metres need their space or their word.
fn read_metres(text: &str) -> Option<u8> {
    let number = [" m", "metres", "meters"].iter().find_map(|unit| text.strip_suffix(unit))?;
    number.trim().parse().ok()
}

/// `B2-D5` is two stops.
fn parse_stops(typed: &Typed) -> Result<Vec<Square>> {
    let ranges = Square::parse_ranges(typed)?;
    let mut stops: Vec<_> = ranges.into_iter().flat_map(|(first, last)| [first, last]).collect();
    stops.dedup();
    if stops.len() > MOST_STOPS {
        return Err(Refusal::TooManyStops(MOST_STOPS));
    }
    Ok(stops)
}
