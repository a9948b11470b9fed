//! The odds of a roll outside the turns: its totals, or its outcomes against a number or a roll.

use super::known::known_to;
use crate::dice::{DiceError, Notation};
use crate::rules::game::{Opposition, Rules, TableGames, UntrainedSkills};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Audience, Phrase, Result, Value};
use crate::rules::model::roll::{Chances, Modifier, Odds, RollRequest, RolledAgainst, Tally};
use crate::rules::model::spec::Outcome;
use crate::rules::model::state::State;
use crate::rules::play::calls::free_roll::{FreeRoll, Thrower};
use crate::rules::play::calls::ready_roll::ReadyRoll;
use crate::rules::play::calls::roller::{Roller, actor_playing};
use crate::text::{Name, Typed};

/// The other side of an opposed roll.
pub enum Opponent {
    Dice(Typed),
    /// Someone who answers the roll, perhaps with a statistic that was named.
    Character {
        sheet: Box<Sheet>,
        statistic: Option<Typed>,
        asker: Audience,
    },
}

impl Opponent {
    /// `None` unless the text is dice and nothing else.
    pub fn dice(typed: &Typed) -> Option<Self> {
        Notation::parse_without_statistics(typed.as_str()).ok()?;
        Some(Self::Dice(typed.clone()))
    }
}

/// The roll that an opponent would make.
struct OpposingRoll {
    name: Value,
    chances: Chances,
    /// What has been assumed about it.
    lines: Vec<Value>,
}

pub fn odds_of_a_roll(
    mut state: State,
    roll: &FreeRoll,
    thrower: &Thrower,
    opponent: Option<Opponent>,
    table_games: TableGames,
) -> Result<Odds> {
    let mut ready = roll.ready(&mut state, thrower, table_games)?;
    let rules = ready.rules;
    if ready.more_dice.is_some() {
        return Err(DiceError::DiceInMods.into());
    }
    if let Some(opponent) = &opponent
        && ready.notation.is_none()
    {
        let modifiers = modifiers_for_facing(opponent, thrower, &state, rules, table_games)?;
        ready.request.modifiers.extend(modifiers);
    }

    let mut lines = describe(roll, &ready);
    let tally = match opponent {
        None => tally_unopposed(roll, &ready)?,
        Some(opponent) => {
            let ours = chances_of(&ready, RolledAgainst::Roll)?;
            let theirs = opposing_roll(opponent, thrower, &state, rules, table_games)?;
            let outcomes = outcomes_against(&ours, &theirs.chances, rules)?;
            lines.extend(theirs.lines);
            Tally::Outcomes { heading: Phrase::Against(theirs.name).into(), chances: outcomes }
        }
    };
    Ok(Odds { lines, tallies: vec![tally] })
}

/// What the game adds to its own roll when that begins an Opposed Action.
fn modifiers_for_facing(
    opponent: &Opponent,
    thrower: &Thrower,
    state: &State,
    rules: Rules,
    table_games: TableGames,
) -> Result<Vec<Modifier>> {
    let blank_sheet = Sheet::blank(thrower.user, Name::fixed(""), thrower.game.clone());
    let roller = Roller::new(state, table_games, thrower.sheet.as_ref().unwrap_or(&blank_sheet))?;
    let opponent = match opponent {
        Opponent::Character { sheet, .. } => actor_playing(sheet, state),
        Opponent::Dice(_) => None,
    };
    let opposition = Opposition { is_active: true, opponent };
    Ok(rules.game.opposed_modifiers(&roller.condition, opposition))
}

fn describe(roll: &FreeRoll, ready: &ReadyRoll) -> Vec<Value> {
    let spec = ready.rules.spec;
    let what = match &roll.dice {
        Some(dice) => Phrase::DiceAnd { dice: dice.clone(), stat: roll.stat.clone() },
        None => Phrase::ARoll(spec.roll_names.roll.clone()),
    };
    let mut lines = vec![spec.phrase_with_modifiers(what, &ready.request)];
    lines.extend(ready.notes.iter().cloned());
    lines
}

fn chances_of(ready: &ReadyRoll, facing: RolledAgainst) -> Result<Chances> {
    match &ready.notation {
        Some(notation) => Ok(Chances::of_totals(notation.spread()?)),
        None => ready.rules.chances(&ready.request, facing),
    }
}

fn tally_unopposed(roll: &FreeRoll, ready: &ReadyRoll) -> Result<Tally> {
    if let Some(notation) = &ready.notation
        && !roll.is_graded()
    {
        return Ok(Tally::Totals(notation.spread()?));
    }

    let rules = ready.rules;
    let heading = if let Some(world) = rules.world_request(roll.against) {
        Phrase::Against(rules.spec.phrase_with_modifiers(Phrase::TheGmsRoll, &world))
    } else if let Some(number) = rules.difficulty(roll.against) {
        Phrase::Against(number.into())
    } else {
        Phrase::Outcomes
    };
    let chances = chances_of(ready, RolledAgainst::Number)?;
    Ok(Tally::Outcomes {
        heading: heading.into(),
        chances: rules.odds_against(&chances, roll.against)?,
    })
}

fn outcomes_against(ours: &Chances, theirs: &Chances, rules: Rules) -> Result<Vec<(Outcome, f64)>> {
    ours.check_size(theirs)?;
    Ok(ours.of_each_outcome(Some(theirs), rules.spec, |our_throw, their_throw, dice| {
        Some(rules.game.grade_against_throw(our_throw, their_throw?, rules.settings, dice))
    }))
}

fn opposing_roll(
    opponent: Opponent,
    thrower: &Thrower,
    state: &State,
    rules: Rules,
    table_games: TableGames,
) -> Result<OpposingRoll> {
    match opponent {
        Opponent::Dice(typed) => {
            let chances =
                Chances::of_totals(Notation::parse_without_statistics(typed.as_str())?.spread()?);
            Ok(OpposingRoll { name: typed.into(), chances, lines: Vec::new() })
        }
        Opponent::Character { sheet, statistic, asker: audience } => {
            rules.require_same_game(&sheet)?;
            let actor = thrower.sheet.as_ref().unwrap_or(&sheet);
            let request =
                answering_request(&sheet, statistic.as_ref(), actor, audience, state, table_games)?;

            let answers = Phrase::Answers(sheet.name.clone());
            let mut lines = vec![rules.spec.phrase_with_modifiers(answers, &request)];
            lines.extend(audience.blank_sheet_warning(&sheet));
            let chances = rules.chances(&request, RolledAgainst::Roll)?;
            Ok(OpposingRoll { name: sheet.name.into(), chances, lines })
        }
    }
}

/// How `answerer` would oppose `actor`, as far as the audience can know. With no `statistic`, they
/// use their best.
fn answering_request(
    answerer: &Sheet,
    statistic: Option<&Typed>,
    actor: &Sheet,
    audience: Audience,
    state: &State,
    table_games: TableGames,
) -> Result<RollRequest> {
    let mut known_state = State::default();
    let mut known_sheet = audience.sheet_or_blank(answerer);
    if let Some(conflict) = &state.conflict {
        let known = known_to(&table_games.situation(conflict)?, audience);
        // The conflict's copy of an unseen sheet has what open rolls have shown.
        if !audience.sees_sheet(answerer)
            && let Some(id) = known.present_seat_of(answerer)
        {
            known_sheet = known.cast[id].sheet.clone();
        }
        known_state.conflict = Some(known.conflict.into_owned());
    }

    let roller =
        Roller::new(&known_state, table_games, &known_sheet)?.answering(actor, &known_state);
    let statistic = match statistic {
        Some(typed) => {
            Some(roller.rules.find_rolled(&[&known_sheet], typed, UntrainedSkills::Allowed)?)
        }
        None => roller.best_statistic(),
    };
    Ok(roller.request(statistic.as_ref()))
}
