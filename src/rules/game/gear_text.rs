//! A weapon as it is typed: words and named numbers, in any order, with or without commas.

use super::prelude::*;

/// What one game's weapons can say.
pub struct GearForm {
    /// Each with its abbreviation, if it has one.
    pub words: Vec<(Term, Option<&'static str>)>,
    /// One that is named without a number is 1.
    pub numbers: Vec<StatSpec>,
    /// Words that only pad the others out.
    pub fillers: &'static [&'static str],
    pub example: &'static str,
}

impl GearForm {
    pub fn read(&self, folded: &str) -> Result<Weapon> {
        let mut weapon = Weapon::default();
        for part in folded.split([',', ';']) {
            let unreadable = || Refusal::Gear { typed: part.into(), example: self.example };
            let mut tokens = self.tokens(part).into_iter().peekable();
            while let Some(token) = tokens.next() {
                let spelled = self
                    .words
                    .iter()
                    .find(|(word, _)| fold(word.as_str()).replace(' ', "") == token);
                let (name, value) = if let Ok(count) = token.parse::<i32>() {
                    (tokens.next().ok_or_else(unreadable)?, Some(count))
                } else if let Some((word, _)) = spelled {
                    weapon.words.push(word.clone());
                    continue;
                } else {
                    let number = tokens.next_if(|next| next.parse::<i32>().is_ok());
                    (token, number.and_then(|next| next.parse().ok()))
                };
                let abbreviated = self.words.iter().find(|(_, short)| {
                    short.is_some_and(|short| short.eq_ignore_ascii_case(&name))
                });
                match (abbreviated, value) {
                    (Some((word, _)), None) => weapon.words.push(word.clone()),
                    // As in `Medium range`.
                    (None, None) if name == "range" => {}
                    _ => {
                        let name = StatSpec::find(&self.numbers, &Typed::from(name))
                            .map_err(|_| unreadable())?;
                        weapon.stats.put(name, value.unwrap_or(1), &self.numbers)?;
                    }
                }
            }
        }
        Ok(weapon)
    }

    /// Runs of letters and runs of digits.
    fn tokens(&self, text: &str) -> Vec<String> {
        const FILLERS: [&str; 5] = ["with", "and", "m", "metres", "meters"];
        let chars: Vec<char> =
            text.chars().map(|c| if ":=[]().".contains(c) { ' ' } else { c }).collect();
        let runs = chars
            .chunk_by(|a, b| (a.is_ascii_digit(), *a == ' ') == (b.is_ascii_digit(), *b == ' '));
        let is_padding = |run: &str| {
            run.trim().is_empty() || FILLERS.contains(&run) || self.fillers.contains(&run)
        };
        runs.map(String::from_iter).filter(|run| !is_padding(run)).collect()
    }
}
