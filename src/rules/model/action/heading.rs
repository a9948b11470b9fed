//! Where a move is meant to go.

use serde::{Deserialize, Serialize};

use crate::rules::model::*;
use crate::text::{Typed, fold};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub to: Destination,
    pub via: Vec<Square>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Destination {
    Square(Square),
    Toward(ActorId),
    Away(ActorId),
    Metres(i32),
}

impl Heading {
    const MOST_VIA: usize = 10;

    /// A name alone means toward that character.
    pub fn parse(to: &Typed, via: Option<&Typed>, cast: &Cast) -> Result<Self> {
        let text = fold(to.as_str());
        let after =
            |words: &[&str]| words.iter().find_map(|word| text.strip_prefix(word)).map(Typed::from);
        // `4M` is a square on a wide map, so metres need their space or their word.
        let metres = [" m", "metres", "meters"]
            .iter()
            .find_map(|unit| text.strip_suffix(unit)?.trim().parse::<u8>().ok());
        let to = if let Some(name) = after(&["toward ", "towards ", "to "])
            .filter(|rest| Square::read(rest.as_str()).is_none() || cast.find(rest).is_ok())
        {
            Destination::Toward(cast.find(&name)?)
        } else if let Some(name) = after(&["away from ", "away ", "from "]) {
            Destination::Away(cast.find(&name)?)
        } else if let Some(metres) = metres {
            Destination::Metres(metres.into())
        } else if let Some(square) = Square::read(text.trim_start_matches("to ")) {
            Destination::Square(square)
        } else {
            Destination::Toward(cast.find(to).map_err(|_| Refusal::Destination(to.clone()))?)
        };
        let stops = via.map(Square::parse_ranges).transpose()?.unwrap_or_default();
        let mut via: Vec<Square> = stops.into_iter().flat_map(|(a, b)| [a, b]).collect();
        via.dedup();
        if via.len() > Self::MOST_VIA {
            return Err(Refusal::TooManyStops(Self::MOST_VIA));
        }
        Ok(Self { to, via })
    }
}
