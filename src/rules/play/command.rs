//! All that can be asked of the rules, and the function that does each thing.
//!
//! An undo step stores its command, so that a correction can play it again. The shapes of these
//! types are therefore in users' databases.

use serde::{Deserialize, Serialize};

use super::calls::Attempt;
use super::calls::assist::assist;
use super::calls::free_roll::{FreeRoll, Thrower, roll_freely};
use super::calls::gm_calls::{CallRequest, call, lapse_calls, try_to_modify_a_called_roll};
use super::calls::opposed::{answer_opposed, oppose, quarrel};
use super::cast::escalation::{break_down, escalate};
use super::cast::lifecycle::{StartOptions, end_conflict, set_goal, start};
use super::cast::map::{create_map, paint, place_token};
use super::cast::membership::{admit, ally_teams, remove_actor};
use super::cast::requests::{ask_to_join, turn_out};
use super::cast::sheets::{ask_to_edit, bring_copies, replace_sheet};
use super::gm::between::between_fights;
use super::gm::field::{deal_damage, put_at_range};
use super::gm::overrule::{adjust, give_effect, land_waiting, remove_effect};
use super::gm::replay::{RecordedCommand, StepSource};
use super::gm::rest::{rest, rest_of_a_kind};
use super::gm::ruling::{Decision, give_ruling, permit};
use super::orders::absence::{call_turn, lapse, settle};
use super::orders::attendance::{pause, resume};
use super::prose::{Utterance, give_back_unused_words, make_all_inline_rolls, speak};
use super::scene::{SceneCommand, direct, go_on_without_the_away};
use super::turn::any_time::{as_one_routine, declare_at_any_time, is_for_any_time};
use super::turn::beginning::begin;
use super::turn::declarations::{declare, declare_done};
use super::turn::defences::defend;
use super::turn::filed_actions::{file_action, take_back_filed};
use super::turn::gm_triggers::{fire_ability, fire_by_hand};
use super::turn::groups::{for_each_character, for_each_named};
use super::turn::owed_rolls::roll_all_owed;
use super::turn::play_loop::{act_and_play_on, change_only};
use super::turn::reordering::move_in_the_order;
use super::turn::routines::take_on_routine;
use crate::ids::{Identity, Ticket, UserId};
use crate::rules::game::{Context, Situation, Traces};
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::{ActorId, ImpliedEffect, Sheet};
use crate::rules::model::fact::Result;
use crate::rules::model::map::Terrain;
use crate::rules::model::roll::{Counters, Occasion, RollPurpose};
use crate::rules::model::spec::ModeId;
use crate::rules::model::state::{Entrant, GoalInput, Opening, Participant, Routine, State};
use crate::text::{Authored, Typed};

/// The way in. It plays a command on a copy of the state, and then all that follows by itself.
pub fn step(state: &State, command: Command, mut context: Context) -> Result<Stepped> {
    let first_ticket = context.counters.last_ticket + 1;
    let state = played(state, command.clone(), &mut context)?;
    let given = RecordedCommand {
        command,
        tickets: first_ticket..context.counters.last_ticket + 1,
        orders: context.orders.clone(),
        absent: context.absent.to_vec(),
        settings: context.table_games.settings.clone(),
    };
    Ok(Stepped {
        state,
        counters: context.counters,
        traces: context.traces,
        source: StepSource::Command(Box::new(given)),
    })
}

/// What a command has come to.
pub struct Stepped {
    pub state: State,
    pub counters: Counters,
    pub traces: Traces,
    /// What it takes to play it again.
    pub source: StepSource,
}

/// Something that is asked of the rules, with or without a conflict.
#[derive(derive_more::From, Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    #[serde(skip)]
    Start(Box<StartOptions>),
    /// Starts a conflict from a failed Opposed Action.
    Quarrel {
        opposed_action: Ticket,
        mode: ModeId,
        gm: UserId,
    },
    Escalate {
        opening: Opening,
        saved_sheets: Vec<Sheet>,
    },
    AskToJoin(Box<Entrant>),
    /// Their owner has joined or acted, so these copies now play from the saved sheets.
    Bring(Vec<ActorId>),
    /// Takes a member's characters and calls off the table.
    TurnOut(UserId),
    #[from]
    Move(Move),
    /// Makes the rolls that these debts call for, in the conflict or outside it.
    RollOwed(Vec<Ticket>),
    /// Acts for those whose debts are overdue, and for those who are away.
    Lapse(Vec<Ticket>),
    Roll(Box<(FreeRoll, Thrower)>),
    Speak(Box<Utterance>),
    Scene(Box<SceneCommand>),
    /// An action, or the GM's word, among characters who are in no conflict.
    BetweenFights {
        sheets: Vec<Sheet>,
        the_move: Box<Move>,
    },
    /// Does nothing. It gives a change that is kept outside the state its place among the steps.
    Mark,
    Oppose(Box<Attempt>),
    AnswerOpposed {
        ticket: Ticket,
        input: Box<ActionInput>,
    },
    Assist(Box<Attempt>),
    /// The GM calls for a roll from each of these.
    Call {
        participants: Vec<Participant>,
        request: CallRequest,
    },
    /// Heals so much of each character's lasting harm, or all of it.
    Rest {
        sheets: Vec<Sheet>,
        amount: Option<u32>,
    },
    /// One of the game's own rests.
    RestOfAKind {
        sheets: Vec<Sheet>,
        kind: Typed,
    },
    /// Makes the rolls that were called for, and ends the turn if there is one.
    Settle,
}

/// What a person does within the conflict.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Move {
    Admit(Vec<Entrant>),
    Remove {
        actor: ActorId,
        by_gm: bool,
    },
    Edit {
        actor: ActorId,
        sheet: Box<Sheet>,
        needs_no_ruling: bool,
    },
    Place {
        actor: ActorId,
        square: Typed,
        size: Option<i32>,
    },
    Begin {
        opening: Opening,
        saved_sheets: Vec<Sheet>,
    },
    Resume,
    Declare {
        actor: ActorId,
        input: Box<ActionInput>,
    },
    FileAhead {
        actor: ActorId,
        input: Box<ActionInput>,
    },
    WithdrawFiled(ActorId),
    /// Declares nothing more.
    Done(ActorId),
    TakeOn(Routine),
    /// A move for each of several characters.
    Each {
        moves: Vec<(ActorId, Self)>,
        by_gm: bool,
    },
    Defend {
        ticket: Ticket,
        input: Box<ActionInput>,
    },
    /// Follows whatever standing orders now apply.
    FollowOrders,
    Gm(Ruling),
    /// Permits or refuses what waits for these tickets.
    Rule {
        tickets: Vec<Ticket>,
        is_permitted: bool,
    },
    RemoveEffect {
        actor: ActorId,
        effect: ImpliedEffect,
    },
    EndTurn,
}

/// What only the GM of a conflict can do, as it was typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Ruling {
    Goal(GoalInput),
    Ally { team: Typed, with: Typed, end: bool },
    CreateMap { width: i32, height: i32 },
    Paint { squares: Typed, kind: Terrain },
    Adjust { character: Typed, track: Typed, by: i32, reason: Option<Authored> },
    Effect { character: Typed, effect: Authored, rounds: Option<u32> },
    Permit { character: Typed, mods: Option<Typed>, refuse: bool },
    Trigger { character: Typed, target: Option<Typed>, ability: Option<Typed> },
    Range { character: Typed, to: Typed, band: Typed },
    Damage { who: Typed, amount: i32, kind: Option<Typed>, absorb: Option<u8> },
    Order { character: Typed, position: Option<u32>, initiative: Option<i64> },
    Resolve,
    Pause,
    BreakDown,
    End { winner: Option<Typed> },
}

impl Command {
    /// Whether the calls and the scene's posts of those who are away are settled after it.
    fn moves_play_on(&self) -> bool {
        !matches!(
            self,
            Self::Start(_)
                | Self::Quarrel { .. }
                | Self::AskToJoin(_)
                | Self::Roll(_)
                | Self::Speak(_)
                | Self::Mark
        )
    }
}

/// The state after a command, whether it is played for the first time or again.
pub(super) fn played(before: &State, command: Command, context: &mut Context) -> Result<State> {
    let mut state = before.clone();
    let moves_play_on = command.moves_play_on();
    run_command(&mut state, command, context)?;
    if moves_play_on {
        let overdue = &[];
        lapse_calls(&mut state, overdue, context)?;
        go_on_without_the_away(&mut state, context);
    }
    renew_the_offers(&mut state, context);
    make_all_inline_rolls(&mut state, context);
    give_back_unused_words(before, &state, context);
    Ok(state)
}

/// Whoever rolls for an action has gone on, and closes the choices that were open to them.
fn renew_the_offers(state: &mut State, context: &mut Context) {
    const MOST_OPEN: usize = 100;

    let goes_on = |occasion: &&Occasion| {
        matches!(occasion.purpose, RollPurpose::Action | RollPurpose::Called)
    };
    let occasions = context.traces.thrown.iter().map(|thrown| &thrown.occasion);
    let rollers: Vec<Identity> =
        occasions.filter(goes_on).filter_map(|occasion| occasion.roller).collect();
    state.offers.retain(|offer| !rollers.contains(&offer.chosen.who));

    state.offers.append(&mut context.traces.offers);
    state.offers.drain(..state.offers.len().saturating_sub(MOST_OPEN));
}

fn run_command(state: &mut State, command: Command, context: &mut Context) -> Result {
    match command {
        Command::Start(options) => {
            state.offers.clear();
            start(state, &options, context)
        }
        Command::Quarrel { opposed_action: ticket, mode, gm } => {
            quarrel(state, ticket, mode, gm, context)
        }
        Command::Escalate { opening, saved_sheets } => {
            escalate(state, &opening, &saved_sheets, context)
        }
        Command::AskToJoin(entrant) => change_only(state, context, |situation, context| {
            ask_to_join(situation, *entrant, context)
        }),
        Command::Bring(ids) => {
            change_only(state, context, |situation, context| bring_copies(situation, &ids, context))
        }
        Command::TurnOut(user) => turn_out(state, user, context),
        Command::Move(the_move) => play_move(state, the_move, context),
        Command::RollOwed(tickets) => roll_all_owed(state, &tickets, context),
        Command::Lapse(overdue) => lapse(state, &overdue, context),
        Command::Roll(roll_and_thrower) => {
            let (roll, thrower) = *roll_and_thrower;
            roll_freely(state, &roll, &thrower, context)
        }
        Command::Speak(utterance) => speak(state, *utterance, context),
        Command::Scene(direction) => direct(state, *direction, context),
        Command::BetweenFights { sheets, the_move } => {
            between_fights(&sheets, context, |situation, context| {
                make_move(situation, *the_move, context)
            })
        }
        Command::Mark => Ok(()),
        Command::Oppose(attempt) => oppose(state, &attempt, context),
        Command::AnswerOpposed { ticket, input } => {
            answer_opposed(state, ticket, Some(&input), context)
        }
        Command::Assist(attempt) => assist(state, &attempt, context),
        Command::Call { participants: parties, request: call_request } => {
            call(state, parties, call_request, context)
        }
        Command::Rest { sheets, amount } => rest(state, &sheets, amount, context),
        Command::RestOfAKind { sheets, kind } => rest_of_a_kind(state, &sheets, &kind, context),
        Command::Settle => settle(state, context),
    }
}

fn play_move(state: &mut State, the_move: Move, context: &mut Context) -> Result {
    // The GM's mods go first to a roll that is owed outside the turns, which needs no conflict.
    if let Move::Gm(Ruling::Permit { character, mods: Some(mods), refuse: false }) = &the_move {
        let went_to_a_call = try_to_modify_a_called_roll(state, character, mods, context)?;
        if went_to_a_call {
            return Ok(());
        }
    }
    act_and_play_on(state, context, |situation, context| make_move(situation, the_move, context))
}

fn make_move(situation: &mut Situation, the_move: Move, context: &mut Context) -> Result {
    match the_move {
        Move::Admit(entrants) => admit(situation, &entrants, context),
        Move::Remove { actor: id, by_gm } => remove_actor(situation, id, by_gm, context),
        Move::Edit { actor: id, sheet, needs_no_ruling } => {
            if needs_no_ruling || situation.is_gathering() {
                replace_sheet(situation, id, *sheet, context)
            } else {
                ask_to_edit(situation, id, *sheet, context)
            }
        }
        Move::Place { actor: id, square, size } => {
            place_token(situation, id, &square, size, context)
        }
        Move::Begin { opening, saved_sheets } => begin(situation, &opening, &saved_sheets, context),
        Move::Resume => resume(situation, context),
        Move::Declare { actor: id, input } => declare(situation, id, &input, context),
        Move::FileAhead { actor: id, input } if is_for_any_time(situation, id, &input) => {
            declare_at_any_time(situation, id, &input, context)
        }
        Move::FileAhead { actor: id, input } => file_action(situation, id, &input, context),
        Move::WithdrawFiled(id) => take_back_filed(situation, id, context),
        Move::Done(id) => declare_done(situation, id, context),
        Move::TakeOn(routine) => take_on_routine(situation, routine, context),
        Move::Each { moves, by_gm } => match as_one_routine(situation, &routines_among(&moves)) {
            Some(together) => take_on_routine(situation, together, context),
            None => for_each_character(situation, moves, by_gm, context, make_move),
        },
        Move::Defend { ticket, input } => defend(situation, ticket, &input, context),
        // Orders are followed after every move.
        Move::FollowOrders => Ok(()),
        Move::Gm(ruling) => apply_ruling(situation, ruling, context),
        Move::Rule { tickets, is_permitted } => {
            for ticket in tickets {
                give_ruling(situation, ticket, Decision { is_permitted, mods: None }, context)?;
            }
            Ok(())
        }
        Move::RemoveEffect { actor: id, effect } => remove_effect(situation, id, effect, context),
        Move::EndTurn => call_turn(situation, context),
    }
}

fn routines_among(moves: &[(ActorId, Move)]) -> Vec<&Routine> {
    let mut routines = Vec::new();
    for (_, the_move) in moves {
        if let Move::TakeOn(routine) = the_move {
            routines.push(routine);
        }
    }
    routines
}

fn apply_ruling(situation: &mut Situation, ruling: Ruling, context: &mut Context) -> Result {
    match ruling {
        Ruling::Goal(input) => set_goal(situation, &input, context),
        Ruling::Ally { team, with, end } => ally_teams(situation, [&team, &with], end, context),
        Ruling::CreateMap { width, height } => create_map(situation, width, height, context),
        Ruling::Paint { squares, kind } => paint(situation, &squares, kind, context),
        Ruling::Adjust { character, track, by, reason } => {
            for_each_named(situation, &character, context, |situation, id, context| {
                adjust(situation, id, &track, by, reason.as_ref(), context)
            })
        }
        Ruling::Effect { character, effect, rounds } => {
            for_each_named(situation, &character, context, |situation, id, context| {
                give_effect(situation, id, &effect, rounds, context)
            })
        }
        Ruling::Permit { character, mods, refuse } => {
            permit_the_named(situation, &character, mods.as_ref(), refuse, context)
        }
        Ruling::Trigger { character, target, ability } => for_each_named(
            situation,
            &character,
            context,
            |situation, id, context| match &ability {
                Some(ability) => fire_ability(situation, id, ability, target.as_ref(), context),
                None => fire_by_hand(situation, id, target.as_ref(), context),
            },
        ),
        Ruling::Range { character, to, band } => {
            put_at_range(situation, [&character, &to], &band, context)
        }
        Ruling::Damage { who, amount, kind, absorb } => {
            deal_damage(situation, &who, (amount, kind.as_ref()), absorb, context)
        }
        Ruling::Order { character, position, initiative } => {
            move_in_the_order(situation, &character, position, initiative, context)
        }
        Ruling::Resolve => land_waiting(situation, context),
        Ruling::Pause => pause(situation, context),
        Ruling::BreakDown => break_down(situation, context),
        Ruling::End { winner } => end_conflict(situation, winner.as_ref(), context),
    }
}

/// A single name is passed on as it was typed, since it may be of someone who is asking to join.
fn permit_the_named(
    situation: &mut Situation,
    who: &Typed,
    mods: Option<&Typed>,
    refuse: bool,
    context: &mut Context,
) -> Result {
    let is_a_group =
        situation.cast.find(who).is_err() && situation.cast.find_characters(who).is_ok();
    if !is_a_group {
        return permit(situation, who, mods, refuse, context);
    }
    for_each_named(situation, who, context, |situation, id, context| {
        let name = Typed::from(situation.name_of(id).as_str());
        permit(situation, &name, mods, refuse, context)
    })
}
