//! The odds of a roll outside the turns.

use crate::dice::Notation;
use crate::ids::UserId;
use crate::rules::model::{
    Audience, Chances, Facing, GameId, Modifier, Odds, Phrase, Refusal, Settings, Sheet, State,
    Tally, Term, Value, with,
};
use crate::rules::play::calls::free_roll::{FreeRoll, Readied, Roller};
use crate::text::Typed;

/// The other side of an opposed roll.
pub enum Opponent {
    Dice(Typed),
    /// With the statistic that they answer with, and who is asking.
    Character(Box<Sheet>, Option<Typed>, Audience),
}

impl Opponent {
    /// Text that is dice and nothing else.
    pub fn dice(typed: &Typed) -> Option<Self> {
        plain_dice(typed).ok().map(|_| Self::Dice(typed.clone()))
    }
}

fn plain_dice(typed: &Typed) -> Result<Notation, Refusal> {
    Ok(Notation::parse(typed, &|_| Err(String::new()))?)
}

impl State {
    pub fn odds_of(
        &self,
        roll: &FreeRoll,
        opponent: Option<Opponent>,
        (user, system, sheet): (UserId, GameId, Option<&Sheet>),
        settings: &Settings,
    ) -> Result<Odds, Refusal> {
        let roller =
            Roller { user, system, sheet, state: self, help: self.help_for(roll, sheet).1 };
        let Readied { game, mut modifiers, notation, mut notes } = roll.ready(&roller, settings)?;
        let facing = if opponent.is_some() { Facing::Roll } else { Facing::Number };
        if opponent.is_some() && notation.is_none() {
            let condition = sheet.map(|sheet| self.condition(sheet)).unwrap_or_default();
            modifiers.extend(game.contest_modifiers(&condition, true));
        }
        let what = match (&roll.dice, &roll.stat) {
            (Some(dice), stat) => Phrase::DiceAnd(dice.clone(), stat.clone()),
            (None, _) => Phrase::ARoll(Term::fixed(game.words().roll)),
        };
        notes.insert(0, with(system, what, &modifiers));
        let ours = match notation.map(|notation| notation.spread()).transpose()? {
            Some(spread) if opponent.is_none() && !roll.is_graded() => {
                return Ok(Odds { lines: notes, tallies: vec![Tally::Totals(spread)] });
            }
            Some(spread) => Chances::of_totals(spread),
            None => game.chances(&modifiers, facing, settings)?,
        };
        let (against, theirs) = match opponent {
            None => (game.obstacle_named(roll.against, settings), None),
            Some(Opponent::Dice(typed)) => {
                (Value::from(&typed), Some(Chances::of_totals(plain_dice(&typed)?.spread()?)))
            }
            Some(Opponent::Character(sheet, stat, audience)) => {
                if sheet.system != game {
                    return Err(Refusal::OtherGame(sheet.name, sheet.system, game));
                }
                let modifiers = self.opposing(&sheet, stat.as_ref(), audience, settings)?;
                notes.push(with(system, Phrase::Answers(sheet.name.clone()), &modifiers));
                notes.extend(audience.caveat(&sheet));
                (sheet.name.clone().into(), Some(game.chances(&modifiers, facing, settings)?))
            }
        };
        let bars = match theirs {
            None => game.odds_against(&ours, roll.against, settings)?,
            Some(theirs) => {
                ours.check_size(&theirs)?;
                ours.judged(Some(&theirs), game, |ours, theirs, dice| {
                    Some(game.contest(ours, theirs?, settings, dice))
                })
            }
        };
        Ok(Odds { lines: notes, tallies: vec![Tally::Outcomes(Phrase::Against(against), bars)] })
    }

    /// What a character would oppose with, as far as the audience can know. By default, their best.
    fn opposing(
        &self,
        sheet: &Sheet,
        stat: Option<&Typed>,
        audience: Audience,
        settings: &Settings,
    ) -> Result<Vec<Modifier>, Refusal> {
        let conflict = self.conflict.as_ref().map(|conflict| conflict.known_to(audience, settings));
        let (known, sheet) = (Self { conflict, ..Self::default() }, audience.assume(sheet));
        let stat = match stat {
            Some(typed) => Some(sheet.system.find_rolled(&[&sheet], typed, true)?),
            None => known.best_statistic(&sheet),
        };
        let stat = stat.map(|stat| known.statistic(&sheet, &stat)).unwrap_or_default();
        Ok([stat, sheet.system.contest_modifiers(&known.condition(&sheet), false)].concat())
    }
}
