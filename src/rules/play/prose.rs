//! What characters say: its inline rolls, telling a mending from a second action, and giving back what was never used.

use serde::{Deserialize, Serialize};

use super::calls::free_roll::{FreeRoll, Thrower, roll_freely};
use super::scene::{go_on_without, note_a_post};
use super::turn::ahead::{must_file_ahead, on_their_turn};
use super::turn::declare::starts_over;
use super::turn::resolve::resolve_action;
use super::turn::waiting::choose_action;
use super::view::story::in_turn;
use crate::dice::Notation;
use crate::rules::game::prelude::*;
use crate::text::spoilered_rolls;

/// Words that go with no action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Utterance {
    pub name: Name,
    /// With no sheet, for a name that the GM has only given a voice.
    pub by: Thrower,
    pub words: Authored,
    pub voice: Voice,
    /// If they are up, it is the prose of their turn.
    pub is_for_the_turn: bool,
}

pub fn speak(state: &mut State, it: Utterance, cx: &mut Context) -> Result {
    let Utterance { name, by, words, voice, is_for_the_turn } = it;
    Authored::prose(Some(&words))?;
    let nobody = || Sheet::new(by.user, name, by.game.clone(), true);
    let sheet = by.sheet.clone().unwrap_or_else(nobody);
    let is_a_post = !matches!(voice, Voice::Whispered(..));
    let mut entry = Entry::spoken(&sheet, words, voice);
    if let Ok(now) = state.conflict()
        && let Some(id) = now
            .cast
            .seat_of(sheet.id)
            .filter(|&id| is_for_the_turn && now.is_underway() && now.is_up(id))
    {
        entry = in_turn(now, id, cx.ticket())(entry);
    }
    cx.log(entry);
    roll_inline(state, cx.traces.events.len() - 1, &by, cx)?;
    if cx.traces.dice_used > MOST_DICE_AT_ONCE {
        return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
    }
    if is_a_post {
        note_a_post(state, sheet.id, by.is_a_gm, cx);
        go_on_without(state, &[], cx);
    }
    Ok(())
}

/// Dice, a saved roll, or a statistic with any mods after it.
fn read_inline(text: &str, sheet: Option<&Sheet>) -> FreeRoll {
    let typed = Typed::from(text);
    let is_a_mod = |word: &&str| word.contains(|c: char| c.is_ascii_digit() || "+-−".contains(c));
    let words: usize =
        text.split_inclusive(' ').take_while(|word| !is_a_mod(word)).map(str::len).sum();
    let name = text
        .find(['+', '-', '−'])
        .filter(|&sign| !text[..sign].contains(|c: char| c.is_ascii_digit()));
    let (stat, mods) = text.split_at(name.unwrap_or(words));
    let adds_dice = mods.replace(' ', "").contains("+d") || Mods::parse(&mods.into()).is_err();
    let is_dice = Notation::plain(stat).is_ok();
    let is_saved = sheet.is_some_and(|it| it.rolls.names_one(&typed));
    match stat.is_empty() || adds_dice || is_dice || is_saved {
        true => FreeRoll { dice: Some(typed), ..FreeRoll::default() },
        false => FreeRoll {
            stat: Some(stat.into()),
            mods: (!mods.is_empty()).then(|| mods.into()),
            ..FreeRoll::default()
        },
    }
}

/// Makes the rolls of the speech that is the event `at`, and puts them just after it.
fn roll_inline(state: &mut State, at: usize, by: &Thrower, cx: &mut Context) -> Result {
    let Some(speech) = cx.traces.events[at].speech().cloned() else { return Ok(()) };
    let rolls = speech.words.rolls().into_iter().zip(spoilered_rolls(speech.words.text.as_str()));
    for ((text, is_a_spoiler), place) in rolls.zip(at + 1..) {
        let (secret, inline) = (speech.is_secret, Some(speech.hearers().to_vec()));
        let roll = FreeRoll { secret, inline, ..read_inline(text, by.sheet.as_ref()) };
        let made = cx.traces.events.len();
        let used = cx.traces.dice_used;
        if !cx.has_dice() || dice_in(text, by, cx.house)? > cx.dice_left() {
            // So that no smaller roll after it is made in its stead.
            cx.traces.dice_used = used.max(MOST_DICE_AT_ONCE);
            return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
        }
        roll_freely(state, &roll, by, cx).map_err(|why| in_brackets(text, why))?;
        cx.traces.dice_used = cx.traces.dice_used.max(used + 1);
        if let Event::Entry(entry) = &mut cx.traces.events[made] {
            entry.mark_as_a_spoiler(is_a_spoiler);
        }
        cx.traces.events[place..=made].rotate_right(1);
    }
    Ok(())
}

/// Fails if it cannot be rolled at all.
fn dice_in(text: &str, by: &Thrower, house: House) -> Result<usize> {
    match read_inline(text, by.sheet.as_ref()).ready(&mut State::default(), by, house) {
        Ok(readied) => Ok(readied.typed_dice()),
        Err(why) => Err(in_brackets(text, why)),
    }
}

fn in_brackets(text: &str, why: Refusal) -> Refusal {
    Refusal::Inline { typed: crate::text::excerpt(text, 80).into(), why: why.into() }
}

fn thrower(words: &Authored, sheet: &Sheet) -> Thrower {
    let (user, game, sheet) = (words.by, sheet.system.clone(), Some(sheet.clone()));
    Thrower { user, game, sheet, is_an_onlooker: false, is_a_gm: false }
}

/// Refuses an action's words as they are typed, since they may be posted much later.
pub fn check_prose(words: Option<&Authored>, sheet: &Sheet, house: House) -> Result {
    let Some(words) = Authored::prose(words)? else { return Ok(()) };
    let by = thrower(&words, sheet);
    let mut dice = 0;
    for text in words.rolls() {
        dice += dice_in(text, &by, house)?;
    }
    if dice > MOST_DICE_AT_ONCE {
        return Err(Refusal::TooManyDice(MOST_DICE_AT_ONCE));
    }
    Ok(())
}

/// Makes the inline rolls of all that a command has narrated.
pub(super) fn roll_in_the_prose(state: &mut State, cx: &mut Context) {
    let mut at = 0;
    let mut has_run_out = false;
    while let Some(event) = cx.traces.events.get_mut(at) {
        if let Event::Entry(entry) = event
            && let Some(sheet) = entry.passing.speaker.take()
            && let Some(by) = entry.speech().map(|it| thrower(&it.words, &sheet))
            && let Err(why) = roll_inline(state, at, &by, cx)
        {
            // Neither too many dice nor a sheet that has changed since may hold up the turn.
            match why {
                Refusal::TooManyDice(_) => has_run_out = true,
                why => cx.say_of(&sheet, Notice::NoLongerRolls(Value::secret_if(sheet.npc, why))),
            }
        }
        at += 1;
    }
    if has_run_out {
        cx.say(Notice::InlineRollsLeftOut(MOST_DICE_AT_ONCE));
    }
}

/// The words of actions and answers that wait for their time.
fn unposted(now: &Conflict) -> impl Iterator<Item = (ActorId, &Authored)> {
    let filed = now.routines.iter().filter_map(|it| Some((it.actor, it.filed_action.as_deref()?)));
    let ready = now.turn.exchanges().filter_map(|(.., it)| match &it.answer {
        Answer::Ready(_, defence) => Some((it.target, defence)),
        _ => None,
    });
    let steps = now
        .routines
        .iter()
        .filter(|it| !it.is_a_filed_action())
        .filter_map(|it| Some((it.actor, it.steps.first()?.description.as_ref()?)));
    filed
        .chain(ready)
        .filter_map(|(id, action)| Some((id, action.description.as_ref()?)))
        .chain(steps)
}

/// Whatever dropped them, words that were waiting and have not been posted go back to their author.
pub fn give_back_the_unused(before: &State, after: &State, cx: &mut Context) {
    let Ok(before) = before.conflict() else { return };
    for (id, words) in unposted(before) {
        let waits = after.conflict().is_ok_and(|now| unposted(now).any(|it| it.1 == words));
        let mut spoken = cx.traces.events.iter().filter_map(Event::speech);
        if !waits && spoken.all(|it| it.words != *words) && !words.text.as_str().is_empty() {
            let mut entry = Entry::spoken(&before.cast[id].sheet, words.clone(), Voice::Unused);
            entry.passing.round = cx.round;
            // A summary stays the last word.
            let events = &mut cx.traces.events;
            let summaries =
                events.iter().rev().take_while(|it| matches!(it, Event::Summary(_))).count();
            events.insert(events.len() - summaries, Event::Entry(entry));
        }
    }
}

/// The action of this turn, or filed for the next, that `input` only gives new words to.
pub fn repeated<'a>(now: &'a Situation, id: ActorId, input: &ActionInput) -> Option<&'a Action> {
    input.description.as_ref()?;
    let files = must_file_ahead(now, id);
    let (mut earlier, has_room) = match files {
        true => (
            Vec::from_iter(now.filed_actions_of(id)),
            on_their_turn(now, id, false).actions_left(id) > 0,
        ),
        false => (now.turn.actions_of(id).map(|it| &it.action).collect(), now.turn.awaits(id)),
    };
    earlier
        .retain(|it| it.verb != Verb::PASS || input.action == ActionInput::of(&Verb::PASS).action);
    // Otherwise it may be a second such action, or the first of a new plan.
    let anew = starts_over(now, input.replace);
    if anew && earlier.len() > 1 {
        earlier.retain(|it| {
            it.description
                .as_ref()
                .zip(input.description.as_ref())
                .is_some_and(|(old, new)| old.resembles(new))
        });
    }
    if (has_room && !anew) || earlier.is_empty() {
        return None;
    }
    let mut trial = now.trial();
    trial.turn.actions.retain(|it| it.actor != id);
    let trial = if files { on_their_turn(now, id, true) } else { trial };
    let legal = now.mode.legal_actions(&trial, id);
    let action =
        resolve_action(choose_action(&trial, id, &legal, input).ok()?, input, id, &trial).ok()?;
    earlier.retain(|it| action.repeats(it));
    let mended = earlier.iter().rfind(|it| it.description.is_some()).or(earlier.last());
    mended.copied().filter(|it| it.description != input.description)
}
