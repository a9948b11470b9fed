//! The rolls that are written inside prose.
//!
//! They are made as a command ends, and logged just after their speech. What was typed for one is
//! never shown in the prose, since it may be a hidden number.

use crate::dice::{Mods, Notation};
use crate::rules::game::{Context, MOST_DICE_AT_ONCE, TableGames};
use crate::rules::model::character::Sheet;
use crate::rules::model::fact::{Event, Notice, Refusal, Result, Speech, Value};
use crate::rules::model::state::State;
use crate::rules::play::calls::free_roll::{FreeRoll, Thrower, roll_freely};
use crate::text::{Authored, Typed, excerpt, spoilered_rolls};

/// What can stand before a modifier. The last is Unicode's minus.
const SIGNS: [char; 3] = ['+', '-', '−'];

/// How much of a roll's text a refusal quotes.
const MOST_QUOTED: usize = 80;

/// Makes the inline rolls of all that a command has narrated. Neither too many dice nor a sheet
/// that has changed since the words were checked may hold up the turn, so those are only told.
pub fn make_all_inline_rolls(state: &mut State, context: &mut Context) {
    let mut dice_have_run_out = false;
    // The list grows as the rolls are logged.
    let mut index = 0;
    while let Some(event) = context.traces.events.get_mut(index) {
        if let Event::Entry(entry) = event
            && let Some(sheet) = entry.posting.speaker.take()
            && let Some(speech) = entry.speech()
        {
            let thrower = thrower_of(&speech.words, &sheet);
            match make_inline_rolls(state, index, &thrower, context) {
                Ok(()) => {}
                Err(Refusal::TooManyDice(_)) => dice_have_run_out = true,
                Err(refusal) => {
                    let why = Value::secret_if(sheet.npc, refusal);
                    context.say_of(&sheet, Notice::NoLongerRolls(why));
                }
            }
        }
        index += 1;
    }
    if dice_have_run_out {
        context.say(Notice::InlineRollsLeftOut(MOST_DICE_AT_ONCE));
    }
}

/// Checks an action's words as they are typed, since they may be posted much later.
pub fn check_prose(words: Option<&Authored>, sheet: &Sheet, table_games: TableGames) -> Result {
    let Some(words) = Authored::checked_as_a_post(words)? else { return Ok(()) };
    let thrower = thrower_of(&words, sheet);
    let mut dice = 0;
    for text in words.rolls() {
        dice += count_dice(text, &thrower, table_games)?;
    }
    if dice > MOST_DICE_AT_ONCE {
        return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
    }
    Ok(())
}

/// Makes the rolls of the speech at that index of the events, and puts them just after it.
pub(super) fn make_inline_rolls(
    state: &mut State,
    speech_index: usize,
    thrower: &Thrower,
    context: &mut Context,
) -> Result {
    let Some(speech) = context.traces.events[speech_index].speech().cloned() else { return Ok(()) };
    let spoilers = spoilered_rolls(speech.words.text.as_str());
    let rolls = speech.words.rolls().into_iter().zip(spoilers);

    for (rolls_before, (text, is_a_spoiler)) in rolls.enumerate() {
        let logged_at = context.traces.events.len();
        make_inline_roll(state, text, &speech, thrower, context)?;
        if let Event::Entry(entry) = &mut context.traces.events[logged_at] {
            entry.mark_as_a_spoiler(is_a_spoiler);
        }
        let roll = context.traces.events.remove(logged_at);
        context.traces.events.insert(speech_index + 1 + rolls_before, roll);
    }
    Ok(())
}

fn make_inline_roll(
    state: &mut State,
    text: &str,
    speech: &Speech,
    thrower: &Thrower,
    context: &mut Context,
) -> Result {
    let dice_used_before = context.traces.dice_used;
    if !context.has_dice() || count_dice(text, thrower, context.table_games)? > context.dice_left()
    {
        // The rest are used up, so that no smaller roll after this one is made in its stead.
        context.traces.dice_used = dice_used_before.max(MOST_DICE_AT_ONCE);
        return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
    }

    let roll = FreeRoll {
        secret: speech.is_secret,
        inline: Some(speech.hearers().to_vec()),
        ..read_inline_roll(text, thrower.sheet.as_ref())
    };
    roll_freely(state, &roll, thrower, context).map_err(|why| quoting(text, why))?;
    // A roll with no dice counts as one, so that the limit holds for those too.
    context.traces.dice_used = context.traces.dice_used.max(dice_used_before + 1);
    Ok(())
}

/// Dice, a saved roll, or a statistic with any mods after it.
fn read_inline_roll(text: &str, sheet: Option<&Sheet>) -> FreeRoll {
    let typed = Typed::from(text);
    let (name, mods) = text.split_at(start_of_the_mods(text));

    let is_a_saved_roll = sheet.is_some_and(|sheet| sheet.rolls.is_used_in(&typed));
    let starts_with_dice = name.is_empty() || Notation::parse_without_statistics(name).is_ok();
    let adds_dice = mods.replace(' ', "").contains("+d") || Mods::parse(&mods.into()).is_err();
    if is_a_saved_roll || starts_with_dice || adds_dice {
        return FreeRoll { dice: Some(typed), ..FreeRoll::default() };
    }
    let mods = if mods.is_empty() { None } else { Some(mods.into()) };
    FreeRoll { stat: Some(name.into()), mods, ..FreeRoll::default() }
}

/// At the first sign, as in `Might+2`, unless a digit comes before it. Otherwise at the first word
/// that has a digit, as in `Might b1`.
fn start_of_the_mods(text: &str) -> usize {
    let has_a_digit = |part: &str| part.contains(|character: char| character.is_ascii_digit());
    if let Some(sign) = text.find(SIGNS)
        && !has_a_digit(&text[..sign])
    {
        return sign;
    }
    text.split_inclusive(' ').take_while(|word| !has_a_digit(word)).map(str::len).sum()
}

/// Refuses a roll that cannot be made at all.
fn count_dice(text: &str, thrower: &Thrower, table_games: TableGames) -> Result<usize> {
    let roll = read_inline_roll(text, thrower.sheet.as_ref());
    match roll.ready(&mut State::default(), thrower, table_games) {
        Ok(readied) => Ok(readied.typed_dice()),
        Err(why) => Err(quoting(text, why)),
    }
}

/// Says which of the rolls a refusal is about.
fn quoting(text: &str, why: Refusal) -> Refusal {
    Refusal::Inline { typed: excerpt(text, MOST_QUOTED).into(), why: why.into() }
}

fn thrower_of(words: &Authored, sheet: &Sheet) -> Thrower {
    Thrower {
        user: words.by,
        game: sheet.system.clone(),
        sheet: Some(sheet.clone()),
        is_an_onlooker: false,
        is_a_gm: false,
    }
}
