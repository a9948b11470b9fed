//! All that can be asked of the rules.

use super::calls::Attempt;
use super::calls::assist::assist;
use super::calls::free_roll::{FreeRoll, Thrower, roll_freely};
use super::calls::opposed::{answer_opposed, oppose, quarrel};
use super::calls::summons::{Summons, call, lapse_calls, modify_call};
use super::cast::escalate::{break_down, escalate};
use super::cast::join::{admit, ally_teams, remove_actor};
use super::cast::life::{Start, end_conflict, set_goal, start};
use super::cast::map::{create_map, paint, place_token};
use super::cast::requests::{ask_to_join, turn_out};
use super::cast::sheets::{ask_to_edit, bring_copies, replace_sheet};
use super::gm::between::between_fights;
use super::gm::field::{deal_damage, put_at_range};
use super::gm::overrule::{adjust, give_effect, land_waiting, remove_effect};
use super::gm::replay::{Given, Source};
use super::gm::rest::rest;
use super::gm::ruling::{give_ruling, permit};
use super::orders::absence::{call_turn, lapse};
use super::orders::attendance::{pause, resume};
use super::prose::{Utterance, give_back_the_unused, roll_in_the_prose, speak};
use super::scene::{Direction, direct, go_on_without};
use super::turn::ahead::{file_ahead, take_back_filed};
use super::turn::declare::{declare, declare_done};
use super::turn::defend::defend;
use super::turn::each::{for_each, for_the_named};
use super::turn::flow::begin;
use super::turn::onward::{aside, roll_all_owed, settle, within};
use super::turn::reorder::move_in_the_order;
use super::turn::routine::take_on;
use super::turn::waiting::{fire_ability, fire_by_hand};
use crate::rules::game::prelude::*;

#[derive(derive_more::From, Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Command {
    #[serde(skip)]
    Start(Box<Start>),
    /// A conflict from a failed Opposed Action, with this GM.
    Quarrel(Ticket, ModeId, UserId),
    /// With a team to go first, the new conflict begins at once.
    Escalate(Opening, Vec<Sheet>),
    AskToJoin(Box<Entrant>),
    /// Their owner has joined or acted, so these copies play from the saved sheets.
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
    Scene(Box<Direction>),
    /// The GM's word on characters who are in no conflict.
    BetweenFights(Vec<Sheet>, Box<Move>),
    /// A step for what is kept outside the state, so that it has its place among the rest.
    Mark,
    Oppose(Box<Attempt>),
    AnswerOpposed(Ticket, Box<ActionInput>),
    Assist(Box<Attempt>),
    Call(Vec<Party>, Summons),
    /// Heals so much of each character's lasting harm, or all of it.
    Rest(Vec<Sheet>, Option<u32>),
    /// Makes the rolls that were called for, and ends the turn if there is one.
    Settle,
}

/// What a person does within the conflict.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Move {
    Admit(Vec<Entrant>),
    /// With whether a GM sent it.
    Remove(ActorId, bool),
    /// With whether it needs no ruling.
    Edit(ActorId, Box<Sheet>, bool),
    Place(ActorId, Typed, Option<i32>),
    /// With the saved sheets as they now stand.
    Begin(Opening, Vec<Sheet>),
    Resume,
    Declare(ActorId, Box<ActionInput>),
    FileAhead(ActorId, Box<ActionInput>),
    WithdrawFiled(ActorId),
    Done(ActorId),
    TakeOn(Routine),
    /// With whether a GM sent it.
    Each(Vec<(ActorId, Self)>, bool),
    Defend(Ticket, Box<ActionInput>),
    /// Follows whatever standing orders now apply.
    FollowOrders,
    Gm(Ruling),
    /// Permits what waits for these tickets, or refuses it.
    Rule(Vec<Ticket>, bool),
    RemoveEffect(ActorId, Implied),
    EndTurn,
}

/// What only the GM of a conflict can do, as it was typed.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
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

pub struct Stepped {
    pub state: State,
    pub counters: Counters,
    pub traces: Traces,
    pub source: Source,
}

/// The way in. It plays the command on a copy, and then all that follows from it by itself.
pub fn step(state: &State, command: Command, mut cx: Context) -> Result<Stepped> {
    let first = cx.counters.tickets + 1;
    let state = played(state, command.clone(), &mut cx)?;
    let (orders, absent, settings) =
        (cx.orders.clone(), cx.absent.to_vec(), cx.house.settings.clone());
    let given =
        Given { command, tickets: first..cx.counters.tickets + 1, orders, absent, settings };
    Ok(Stepped {
        state,
        counters: cx.counters,
        traces: cx.traces,
        source: Source::Command(Box::new(given)),
    })
}

pub(super) fn played(before: &State, command: Command, cx: &mut Context) -> Result<State> {
    let mut state = before.clone();
    let moves_play_on = !matches!(
        command,
        Command::Start(_)
            | Command::Quarrel(..)
            | Command::AskToJoin(_)
            | Command::Roll(_)
            | Command::Speak(_)
            | Command::Mark
    );
    obey(&mut state, command, cx)?;
    if moves_play_on {
        lapse_calls(&mut state, &[], cx)?;
        go_on_without(&mut state, &[], cx);
    }
    roll_in_the_prose(&mut state, cx);
    give_back_the_unused(before, &state, cx);
    Ok(state)
}

fn obey(state: &mut State, command: Command, cx: &mut Context) -> Result {
    match command {
        Command::Start(it) => start(state, &it, cx),
        Command::Quarrel(ticket, mode, gm) => quarrel(state, ticket, mode, gm, cx),
        Command::Escalate(opening, saved) => escalate(state, &opening, &saved, cx),
        Command::AskToJoin(entrant) => aside(state, cx, |now, cx| ask_to_join(now, *entrant, cx)),
        Command::Bring(ids) => aside(state, cx, |now, cx| bring_copies(now, &ids, cx)),
        Command::TurnOut(user) => turn_out(state, user, cx),
        Command::Move(Move::Gm(Ruling::Permit {
            ref character,
            mods: Some(ref mods),
            refuse: false,
        })) if modify_call(state, character, mods, cx)? => Ok(()),
        Command::Move(it) => within(state, cx, |now, cx| make(now, it, cx)),
        Command::RollOwed(tickets) => roll_all_owed(state, &tickets, cx),
        Command::Lapse(overdue) => lapse(state, &overdue, cx),
        Command::Roll(it) => roll_freely(state, &it.0, &it.1, cx),
        Command::Scene(it) => direct(state, *it, cx),
        Command::BetweenFights(sheets, it) => {
            between_fights(&sheets, cx, |now, cx| make(now, *it, cx))
        }
        Command::Mark => Ok(()),
        Command::Speak(it) => speak(state, *it, cx),
        Command::Oppose(attempt) => oppose(state, &attempt, cx),
        Command::AnswerOpposed(ticket, input) => answer_opposed(state, ticket, Some(&input), cx),
        Command::Assist(attempt) => assist(state, &attempt, cx),
        Command::Call(who, summons) => call(state, who, summons, cx),
        Command::Rest(sheets, amount) => rest(state, &sheets, amount, cx),

        Command::Settle => settle(state, cx),
    }
}

fn make(now: &mut Situation, it: Move, cx: &mut Context) -> Result {
    match it {
        Move::Admit(entrants) => admit(now, &entrants, cx),
        Move::Remove(id, by_gm) => remove_actor(now, id, by_gm, cx),
        Move::Edit(id, sheet, by_gm) if by_gm || now.is_gathering() => {
            replace_sheet(now, id, *sheet, cx)
        }
        Move::Edit(id, sheet, _) => ask_to_edit(now, id, *sheet, cx),
        Move::Place(id, at, size) => place_token(now, id, &at, size, cx),
        Move::Begin(opening, saved) => begin(now, &opening, &saved, cx),
        Move::Resume => resume(now, cx),
        Move::Declare(id, input) => declare(now, id, &input, cx),
        Move::FileAhead(id, input) => file_ahead(now, id, &input, cx),
        Move::WithdrawFiled(id) => take_back_filed(now, id, cx),
        Move::Done(id) => declare_done(now, id, cx),
        Move::TakeOn(routine) => take_on(now, routine, cx),
        Move::Each(all, by_gm) => for_each(now, all, by_gm, cx, |now, _, it, cx| make(now, it, cx)),
        Move::Defend(attack, input) => defend(now, attack, &input, cx),
        Move::FollowOrders => Ok(()),
        Move::Gm(ruling) => overrule(now, ruling, cx),
        Move::Rule(all, yes) => {
            all.iter().try_for_each(|&it| give_ruling(now, it, (yes, None), cx))
        }
        Move::RemoveEffect(id, effect) => remove_effect(now, id, effect, cx),
        Move::EndTurn => call_turn(now, cx),
    }
}

fn overrule(now: &mut Situation, ruling: Ruling, cx: &mut Context) -> Result {
    match ruling {
        Ruling::Goal(input) => set_goal(now, &input, cx),
        Ruling::Ally { team, with, end } => ally_teams(now, [&team, &with], end, cx),
        Ruling::CreateMap { width, height } => create_map(now, width, height, cx),
        Ruling::Paint { squares, kind } => paint(now, &squares, kind, cx),
        Ruling::Adjust { character, track, by, reason } => {
            for_the_named(now, &character, cx, |now, id, cx| {
                adjust(now, id, &track, by, reason.as_ref(), cx)
            })
        }
        Ruling::Effect { character, effect, rounds } => {
            for_the_named(now, &character, cx, |now, id, cx| {
                give_effect(now, id, &effect, rounds, cx)
            })
        }
        Ruling::Order { character, position, initiative } => {
            move_in_the_order(now, &character, position, initiative, cx)
        }
        Ruling::Permit { character, mods, refuse }
            if now.cast.find(&character).is_err()
                && now.cast.find_characters(&character).is_ok() =>
        {
            for_the_named(now, &character, cx, |now, id, cx| {
                permit(now, &now.name_of(id).as_str().into(), mods.as_ref(), refuse, cx)
            })
        }
        Ruling::Permit { character, mods, refuse } => {
            permit(now, &character, mods.as_ref(), refuse, cx)
        }
        Ruling::Range { character, to, band } => put_at_range(now, [&character, &to], &band, cx),
        Ruling::Damage { who, amount, kind, absorb } => {
            deal_damage(now, &who, (amount, kind.as_ref()), absorb, cx)
        }
        Ruling::Trigger { character, target, ability: Some(ability) } => {
            for_the_named(now, &character, cx, |now, id, cx| {
                fire_ability(now, id, &ability, target.as_ref(), cx)
            })
        }
        Ruling::Trigger { character, target, ability: None } => {
            for_the_named(now, &character, cx, |now, id, cx| {
                fire_by_hand(now, id, target.as_ref(), cx)
            })
        }
        Ruling::Resolve => land_waiting(now, cx),
        Ruling::Pause => pause(now, cx),
        Ruling::BreakDown => break_down(now, cx),
        Ruling::End { winner } => end_conflict(now, winner.as_ref(), cx),
    }
}
