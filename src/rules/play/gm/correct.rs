//! Changing one roll after it was made: by the GM's correction, or by a choice that it left open.
//!
//! The steps since the roll are played again twice (see `replay.rs`): as they went, and with the
//! roll amended. The second run gives the new state, and the differences between the two runs'
//! facts are what is told (see `differences.rs`). So nothing needs to know how to take itself back.

use super::differences::{Reason, tell_the_differences};
use super::replay::{KeptStep, Replay, Replayed, StepSource};
use crate::dice::{Mods, Random};
use crate::ids::{RollNumber, Ticket};
use crate::rules::game::{Context, Rules, TableGames};
use crate::rules::model::action::OpenOffer;
use crate::rules::model::character::{Actor, SheetEdit};
use crate::rules::model::fact::{Event, Notice, Refusal, Result, Value};
use crate::rules::model::roll::{Modifier, Occasion, RecordedDice, RollPurpose, RuledOutcome};
use crate::rules::model::spec::{Spec, Term};
use crate::rules::model::state::{Conflict, State};
use crate::rules::play::Stepped;
use crate::rules::play::prose::give_back_unused_words;
use crate::rules::play::view::changes::news_line;
use crate::rules::play::view::glance::outlook_in_mid_turn;
use crate::text::{Typed, pick_word};

/// What the GM wants changed about a roll, as it was typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Correction {
    pub outcome: Option<Typed>,
    pub mods: Option<Typed>,
    pub reroll: bool,
}

/// What a correction has made of its roll.
struct AmendedRoll {
    /// A reroll has a new one.
    number: RollNumber,
    ruled_outcome: Option<Term>,
}

/// `history` is the latest steps, oldest first, which led to `state`.
pub fn correct(
    state: &State,
    history: &[KeptStep],
    roll: RollNumber,
    correction: &Correction,
    mut context: Context,
) -> Result<Stepped> {
    let games = context.table_games.games;
    let mut replay = Replay::back_to(roll, history).ok_or(Refusal::NoSuchRoll(roll))?;
    let old_run = replay.run(None, games, &context.counters, &mut Random)?;

    let spec = rules_of_the_roll(roll, &old_run, state, context.table_games)?.spec;
    let thrown = replay.dice_of(roll).ok_or(Refusal::NoSuchRoll(roll))?;
    let amended = amend(thrown, roll, correction, spec, &mut context)?;
    let new_run = run_again(&replay, amended.number, state, &mut context)?;
    announce(roll, &amended, &new_run, &mut context);
    replace_the_run(state, &old_run, new_run, Reason::Correction(amended.number), context)
}

/// Takes a choice that a roll has left open, by playing its step again.
pub fn take_up_offer(
    state: &State,
    history: &[KeptStep],
    offer: &OpenOffer,
    mut context: Context,
) -> Result<Stepped> {
    let mut replay = Replay::back_to(offer.roll, history).ok_or(Refusal::ChoiceIsGone)?;
    let old_run = replay.run(None, context.table_games.games, &context.counters, &mut Random)?;
    let thrown = replay.dice_of(offer.roll).ok_or(Refusal::ChoiceIsGone)?;
    thrown.amendment.chosen.push(offer.chosen.clone());

    let new_run = run_again(&replay, offer.roll, state, &mut context)?;
    replace_the_run(state, &old_run, new_run, Reason::Choice(&offer.chosen), context)
}

fn run_again(
    replay: &Replay,
    amended_roll: RollNumber,
    state: &State,
    context: &mut Context,
) -> Result<Replayed> {
    let games = context.table_games.games;

    let counters = context.counters.clone();
    let mut new_run = context
        .throw(Occasion::outside_the_turns(None, RollPurpose::Correction), |dice| {
            replay.run(Some(amended_roll), games, &counters, dice)
        })?;
    new_run.state.copy_changes_between_steps(state);
    Ok(new_run)
}

/// Makes the new run the table's state, and tells how it differs from the old.
fn replace_the_run(
    state: &State,
    old_run: &Replayed,
    mut new_run: Replayed,
    reason: Reason,
    mut context: Context,
) -> Result<Stepped> {
    let has_lines_that_say_it_all = tell_the_differences(old_run, &new_run, reason, &mut context);
    if old_run.edits_between_fights != new_run.edits_between_fights {
        let taken_back = old_run.edits_between_fights.iter().rev().cloned();
        context.traces.edits.extend(taken_back.map(SheetEdit::reversed));
        context.traces.edits.append(&mut new_run.edits_between_fights);
    }
    keep_the_tickets_of_offers(state, &mut new_run, &mut context);
    give_back_unused_words(state, &new_run.state, &mut context);
    if let (Ok(old_conflict), Ok(new_conflict)) =
        (state.latest_conflict(), new_run.state.latest_conflict())
    {
        record_the_difference_in_harm(old_conflict, new_conflict, &mut context);
        let has_a_summary = new_run.events.iter().any(|event| matches!(event, Event::Summary(_)));
        if has_a_summary || !has_lines_that_say_it_all || !new_conflict.has_turns() {
            say_what_now_stands(old_conflict, new_conflict, &mut context)?;
        }
        show_where_things_stand(old_conflict, new_conflict, has_a_summary, &mut context)?;
    }

    let Context { mut counters, traces, .. } = context;
    counters
        .skip_past(Ticket(new_run.counters.last_ticket), RollNumber(new_run.counters.last_roll));
    // Rolls that were not made this time are undone, so their rollers get those dice again.
    new_run.unused_dice.retain(|thrown| !thrown.faces.is_empty());
    counters.keep_undone(new_run.unused_dice);

    let source = StepSource::Correction(new_run.dice_by_step);
    Ok(Stepped { state: new_run.state, counters, traces, source })
}

/// A replay gives its tickets out in another order, and a button must not come to mean another
/// choice. So a choice that was open keeps its ticket, and any other gets one that is new.
fn keep_the_tickets_of_offers(old_state: &State, new_run: &mut Replayed, context: &mut Context) {
    context.counters.skip_past(Ticket(new_run.counters.last_ticket), RollNumber::default());
    for offer in &mut new_run.state.offers {
        let is_the_same = |old: &&OpenOffer| old.roll == offer.roll && old.chosen == offer.chosen;
        offer.ticket = match old_state.offers.iter().find(is_the_same) {
            Some(old) => old.ticket,
            None => context.issue_ticket(),
        };
    }
}

/// The roller's game, or else the conflict's, or else the table's.
fn rules_of_the_roll<'a>(
    roll: RollNumber,
    run: &Replayed,
    state: &State,
    table_games: TableGames<'a>,
) -> Result<Rules<'a>> {
    let rollers_game = run.entry_of(roll).and_then(|entry| entry.posting.game.as_ref());
    let conflicts_game = state.ongoing_conflict().ok().map(|conflict| &conflict.game_id);
    let tables_game = &table_games.games.chosen(table_games.settings).spec().id;
    table_games.rules(rollers_game.or(conflicts_game).unwrap_or(tables_game))
}

/// Writes a correction into the record of the roll's dice, from which the roll is made again.
fn amend(
    thrown: &mut RecordedDice,
    roll: RollNumber,
    correction: &Correction,
    spec: &Spec,
    context: &mut Context,
) -> Result<AmendedRoll> {
    let ruled_outcome = match &correction.outcome {
        Some(typed) => Some(find_outcome(typed, spec)?),
        None => None,
    };
    let mods = match &correction.mods {
        Some(typed) => Modifier::parse_net(typed, spec)?,
        None => Mods::NONE,
    };
    if ruled_outcome.is_none() && mods.is_none() && !correction.reroll {
        return Err(Refusal::NoCorrection);
    }
    let has_no_outcome =
        matches!(thrown.occasion.purpose, RollPurpose::Order | RollPurpose::Amount);
    if ruled_outcome.is_some() && has_no_outcome {
        return Err(Refusal::NoOutcome(roll));
    }

    let mut number = roll;
    if correction.reroll {
        number = context.counters.issue_roll_number();
        thrown.number = Some(number);
        thrown.faces.clear();
        thrown.amendment.ruled = None;
    }
    thrown.amendment.mods = thrown.amendment.mods + mods;
    if let Some(outcome) = &ruled_outcome {
        thrown.amendment.ruled = Some(RuledOutcome(context.issue_ticket(), outcome.clone()));
    }
    Ok(AmendedRoll { number, ruled_outcome })
}

fn find_outcome(typed: &Typed, spec: &Spec) -> Result<Term> {
    let outcome = pick_word("outcome", typed, &spec.outcomes, |outcome| outcome.name.as_str())?;
    Ok(outcome.name.clone())
}

fn announce(roll: RollNumber, amended: &AmendedRoll, new_run: &Replayed, context: &mut Context) {
    let is_secret = new_run
        .entries()
        .any(|entry| entry.roll_number() == Some(amended.number) && entry.is_secret());
    context.say(Notice::Corrects {
        roll,
        outcome: Value::secret_if(is_secret, amended.ruled_outcome.clone()),
        reroll: (amended.number != roll).then_some(amended.number),
    });
}

/// The saved sheets have the old run's harm and effects on them.
fn record_the_difference_in_harm(old: &Conflict, new: &Conflict, context: &mut Context) {
    for (_, Actor { sheet, .. }) in old.cast.everyone_ever() {
        let Some(id) = new.cast.id_of(sheet.id) else { continue };
        let corrected = sheet.clone().with_harm_and_effects_of(&new.cast[id].sheet);
        if corrected != *sheet {
            context.traces.edits.push(SheetEdit { from: sheet.clone(), to: corrected });
        }
    }
}

/// Says how each character differs from how the old run left them.
fn say_what_now_stands(old: &Conflict, new: &Conflict, context: &mut Context) -> Result {
    let situation = context.table_games.situation(new)?;
    if old.ticket != new.ticket || !old.cast.ids().eq(new.cast.ids()) {
        return Ok(());
    }
    let mut changes = Vec::new();
    for (id, actor) in old.cast.everyone_ever() {
        changes.extend(news_line(&situation, id, &actor.condition));
    }
    if !changes.is_empty() {
        context.say(Notice::NowStands(changes.into()));
    }
    Ok(())
}

/// A new summary is due if a turn has ended since the roll, or play is now at another point.
fn show_where_things_stand(
    old: &Conflict,
    new: &Conflict,
    has_a_summary: bool,
    context: &mut Context,
) -> Result {
    let situation = context.table_games.situation(new)?;
    if old.ticket == new.ticket && old.is_over() && !new.is_over() {
        context.say(Notice::IsNotOver(new.name.clone()));
    }
    if has_a_summary || old.turn.moment != new.turn.moment || old.phase != new.phase {
        context.show(Event::Summary(outlook_in_mid_turn(&situation)));
    }
    Ok(())
}
