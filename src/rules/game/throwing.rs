//! How a command throws dice.
//!
//! Every roll goes through [`Context`], which numbers it, keeps its dice, and applies what the GM
//! has amended. Because the dice are kept, a roll that was undone gets the same ones when it is
//! made again, and a correction leaves them as they fell.
//!
//! A command has [`MOST_DICE_AT_ONCE`] dice. Past that, whatever is owed stays owed.

use super::{Context, Rules};
use crate::dice::{Dice, KeptDie, Tape};
use crate::ids::RollNumber;
use crate::rules::model::roll::{
    Amendment, Modifier, Occasion, RecordedDice, Roll, RollPurpose, RollRequest, Throw,
};

/// In one command, whoever or whatever throws them.
pub const MOST_DICE_AT_ONCE: usize = 2000;

impl Context<'_> {
    /// Makes and numbers the game's own roll. `owed` are the defences that its roller has yet to
    /// make.
    pub fn roll(
        &mut self,
        rules: Rules,
        occasion: Occasion,
        owed: &[RollPurpose],
        mut request: RollRequest,
        is_hidden: bool,
    ) -> Roll {
        let mut amended = Amendment::default();
        let (throw, number, faces) = self.throw_numbered(occasion, owed, |dice, amendment| {
            amended = amendment.clone();
            request.modifiers.extend(Modifier::ruling(amendment.mods));
            rules.game.throw(&request, rules.settings, dice)
        });
        let throw = Throw { is_hidden, ..throw };
        let Amendment { ruled, chosen, .. } = amended;
        Roll { number, faces, modifiers: request.modifiers, throw, ruled, chosen }
    }

    /// Throws dice that get no number, such as those for damage.
    pub fn throw<T>(&mut self, occasion: Occasion, throw: impl FnOnce(&mut dyn Dice) -> T) -> T {
        let earlier = self.take_earlier_dice(occasion, &[]);
        let (result, _) = self.throw_starting_with(earlier, throw);
        result
    }

    /// Throws dice for a roll that the GM can correct by its number. Gives what `throw` made of
    /// them, that number, and their faces.
    pub fn throw_numbered<T>(
        &mut self,
        occasion: Occasion,
        owed: &[RollPurpose],
        throw: impl FnOnce(&mut dyn Dice, &Amendment) -> T,
    ) -> (T, RollNumber, Vec<KeptDie>) {
        let mut earlier = self.take_earlier_dice(occasion, owed);
        let number = *earlier.number.get_or_insert_with(|| self.counters.issue_roll_number());
        let amendment = earlier.amendment.clone();
        let (result, faces) = self.throw_starting_with(earlier, |dice| throw(dice, &amendment));
        (result, number, faces)
    }

    /// A correction makes no roll for a player that they had not made.
    pub fn may_throw(&self, occasion: &Occasion) -> bool {
        let was_made = |thrown: &RecordedDice| thrown.occasion.recurs_as(occasion);
        match &self.first_playing {
            Some(again) => self.has_dice() && again.dice.iter().any(was_made),
            None => self.has_dice(),
        }
    }

    pub fn dice_left(&self) -> usize {
        MOST_DICE_AT_ONCE.saturating_sub(self.traces.dice_used)
    }

    /// Without any, no further roll is begun.
    pub fn has_dice(&self) -> bool {
        self.dice_left() > 0
    }

    /// The dice that fell for this roll before a correction or an undo. A new roll has none.
    fn take_earlier_dice(&mut self, occasion: Occasion, owed: &[RollPurpose]) -> RecordedDice {
        if let Some(again) = &mut self.first_playing
            && let Some(index) =
                again.dice.iter().position(|thrown| thrown.occasion.recurs_as(&occasion))
        {
            return again.dice.remove(index);
        }
        let faces = match occasion.purpose {
            RollPurpose::Loose(_) => self.counters.take_loose(&occasion),
            _ => self.counters.take_undone_dice(&occasion, owed),
        };
        unnumbered(occasion, faces)
    }

    /// Lets `throw` use the earlier dice before any new ones, and records all of them.
    fn throw_starting_with<T>(
        &mut self,
        mut thrown: RecordedDice,
        throw: impl FnOnce(&mut dyn Dice) -> T,
    ) -> (T, Vec<KeptDie>) {
        let mut tape = Tape::new(thrown.faces, self.dice);
        let result = throw(&mut tape);
        let [used, unused] = tape.finish();

        // Undone dice that a loose roll did not need wait for the roller's next loose roll.
        let is_loose = matches!(thrown.occasion.purpose, RollPurpose::Loose(_));
        thrown.faces = used.clone();
        if is_loose && self.first_playing.is_none() && !unused.is_empty() {
            self.counters.keep_undone(vec![unnumbered(thrown.occasion.clone(), unused)]);
        } else {
            thrown.faces.extend(unused);
        }

        self.traces.thrown.push(thrown);
        self.traces.dice_used += used.len();
        (result, used)
    }
}

fn unnumbered(occasion: Occasion, faces: Vec<KeptDie>) -> RecordedDice {
    RecordedDice { occasion, faces, number: None, amendment: Amendment::default() }
}
