//! What comes of an action or an effect in a file game.

use super::actions::narrow;
use super::book::{Book, Consequence, Deed, Who};
use super::formula::Formula;
use super::rolls::AMOUNTS;
use super::scope::{MOST_DICE, Scope, Worked};
use crate::rules::game::prelude::*;
use crate::text::Minus;

impl Book {
    /// What some changes come to, and a line for each that has dice. One that cannot be worked out is left to the GM.
    pub fn consequences(
        &self,
        now: &Situation,
        all: &[Consequence],
        scope: Scope,
        [own, target]: [ActorId; 2],
        dice: &mut dyn Dice,
        most_dice: usize,
    ) -> (Vec<Impact>, Vec<Value>) {
        let (mut impacts, mut lines) = (Vec::new(), Vec::new());
        let mut left = most_dice.min(MOST_DICE);
        for (it, known) in all.iter().zip(AMOUNTS..) {
            let on = if it.who == Who::Own { own } else { target };
            let mut amount = |track: usize, formula: &Formula| {
                let thrown = scope.given.iter().find(|it| it.0 == known).map(|it| Ok((it.1, None)));
                let (amount, working) =
                    thrown.unwrap_or_else(|| scope.roll(formula, dice, &mut left))?;
                let line = working.map(|it| {
                    Value::Finished(format!(
                        "{}: {it} = **{}**",
                        self.tracks[track].name,
                        Minus(amount)
                    ))
                });
                lines.extend(
                    line.map(|it| {
                        Value::secret_if(now.is_hidden(own) || now.is_hidden(target), it)
                    }),
                );
                Worked::Ok((self.tracks[track].name.clone(), narrow(amount)))
            };
            let condition = &now.cast[on].condition;
            let without = |effect: usize| {
                condition.shed(|what| what.name() == Some(&self.effects[effect].name))
            };
            let changes = scope.holds(it.test.as_ref()).and_then(|holds| {
                Ok(match &it.deed {
                    _ if !holds => Vec::new(),
                    // Damage that armour more than stops does not heal.
                    Deed::Add(track, by) => amount(*track, by)
                        .map(|(track, by)| vec![Change::Move(track, by.max(0))])?,
                    Deed::Subtract(track, by) => amount(*track, by)
                        .map(|(track, by)| vec![Change::Move(track, -by.max(0))])?,
                    Deed::Set(track, to) => {
                        let (track, to) = amount(*track, to)?;
                        vec![Change::Move(
                            track.clone(),
                            to - condition.tracks.get(&track).unwrap_or(&0),
                        )]
                    }
                    Deed::Gets(effect, rounds) => {
                        // One that costs a turn must still be there when that comes.
                        let lands_now = self.turns.timing == Timing::Immediate
                            && !self.effects[*effect].skips_the_turn
                            && (on == own || !now.spec().is_in_any_order);
                        let until = rounds.map_or(Until::Removed, |it| {
                            if lands_now { now.after(it) } else { now.after_turn(it) }
                        });
                        [
                            without(*effect),
                            vec![Change::Gain(Effect::called(
                                self.effects[*effect].name.clone(),
                                until,
                            ))],
                        ]
                        .concat()
                    }
                    Deed::Loses(effect) => without(*effect),
                    Deed::Ruling(words) => vec![Change::Unread(
                        Phrase::Quoted(words.as_str().trim_end_matches('.').into()).into(),
                    )],
                })
            });
            let changes = changes.unwrap_or_else(|why| {
                vec![Change::Unread(Value::Finished(format!(
                    "“{}” cannot be worked out. {why}",
                    it.text
                )))]
            });
            impacts.extend(Impact::all(
                on,
                changes.into_iter().filter(|it| !matches!(it, Change::Move(_, 0))),
            ));
        }
        (impacts, lines)
    }
}
