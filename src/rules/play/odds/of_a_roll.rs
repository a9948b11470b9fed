//! The odds of a roll outside the turns.

use super::of_an_action::known_to;
use crate::dice::Notation;
use crate::rules::game::prelude::*;
use crate::rules::play::calls::Roller;
use crate::rules::play::calls::free_roll::{FreeRoll, Readied, Thrower};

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

fn plain_dice(typed: &Typed) -> Result<Notation> {
    Ok(Notation::plain(typed.as_str())?)
}

pub fn odds_of_a_roll(
    mut state: State,
    roll: &FreeRoll,
    by: &Thrower,
    opponent: Option<Opponent>,
    house: House,
) -> Result<Odds> {
    let Readied { rules, mut request, notation, more_dice, notes: mut lines, .. } =
        roll.ready(&mut state, by, house)?;
    if more_dice.is_some() {
        return Err(DiceError::DiceInMods.into());
    }
    let facing = if opponent.is_some() { Facing::Roll } else { Facing::Number };
    if opponent.is_some() && notation.is_none() {
        let blank = Sheet::new(by.user, Name::fixed(""), by.game.clone(), false);
        let Roller { condition, .. } =
            Roller::new(&state, house, by.sheet.as_ref().unwrap_or(&blank))?;
        let other = if let Some(Opponent::Character(it, ..)) = &opponent { Some(it) } else { None };
        let other = other.and_then(|it| state.conflict().ok()?.playing(it));
        let opposition = Opposition { is_active: true, opponent: other };
        request.modifiers.extend(rules.game.opposed_modifiers(&condition, opposition));
    }
    let what = match &roll.dice {
        Some(dice) => Phrase::DiceAnd { dice: dice.clone(), stat: roll.stat.clone() },
        None => Phrase::ARoll(rules.spec.words.roll.clone()),
    };
    lines.insert(0, rules.spec.with(what, &request.modifiers));
    let ours = match notation.map(|notation| notation.spread()).transpose()? {
        Some(spread) if opponent.is_none() && !roll.is_graded() => {
            return Ok(Odds { lines, tallies: vec![Tally::Totals(spread)] });
        }
        Some(spread) => Chances::of_totals(spread),
        None => rules.chances(&request, facing)?,
    };
    let (against, theirs) = match opponent {
        None => {
            let heading =
                match (rules.world_request(request.against), rules.difficulty(request.against)) {
                    (Some(world), _) => {
                        Phrase::Against(rules.spec.with(Phrase::TheGmsRoll, &world.modifiers))
                    }
                    (None, Some(number)) => Phrase::Against(number.into()),
                    (None, None) => Phrase::Outcomes,
                };
            let chances = rules.odds_against(&ours, request.against)?;
            return Ok(Odds { lines, tallies: vec![Tally::Outcomes(heading.into(), chances)] });
        }
        Some(Opponent::Dice(typed)) => {
            (Value::from(&typed), Chances::of_totals(plain_dice(&typed)?.spread()?))
        }
        Some(Opponent::Character(sheet, stat, audience)) => {
            rules.require(&sheet)?;
            let answer = opposing(
                state,
                [&sheet, by.sheet.as_ref().unwrap_or(&sheet)],
                stat.as_ref(),
                audience,
                house,
            )?;
            lines.push(rules.spec.with(Phrase::Answers(sheet.name.clone()), &answer.modifiers));
            lines.extend(audience.caveat(&sheet));
            (sheet.name.into(), rules.chances(&answer, facing)?)
        }
    };
    ours.check_size(&theirs)?;
    let chances = ours.judged(Some(&theirs), rules.spec, |ours, theirs, dice| {
        Some(rules.game.grade_against_throw(ours, theirs?, rules.settings, dice))
    });
    Ok(Odds { lines, tallies: vec![Tally::Outcomes(Phrase::Against(against).into(), chances)] })
}

/// What a character would oppose with, as far as the audience can know. By default, their best.
fn opposing(
    state: State,
    [sheet, other]: [&Sheet; 2],
    stat: Option<&Typed>,
    audience: Audience,
    house: House,
) -> Result<RollRequest> {
    let now = state.conflict.as_ref().map(|it| house.situation(it)).transpose()?;
    let conflict = now.map(|now| known_to(&now, audience).conflict.into_owned());
    let seated = conflict.as_ref().and_then(|it| Some(it.cast[it.playing(sheet)?].sheet.clone()));
    let sheet = seated.filter(|_| !audience.sees(sheet)).unwrap_or(audience.assume(sheet));
    let state = State { conflict, ..State::default() };
    let roller = Roller::new(&state, house, &sheet)?.facing(Some(other), false, &state);
    let stat = stat.map(|typed| roller.rules.find_rolled(&[&sheet], typed, true)).transpose()?;
    Ok(roller.request(stat.or_else(|| roller.best_statistic()).as_ref()))
}
