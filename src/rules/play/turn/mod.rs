//! A turn, from the first declaration to the last effect.
//!
//! The engine runs every game's turns, and asks the game's `Mode` whatever depends on its rules.
//!
//! # How a turn goes
//!
//! | Step | File |
//! |---|---|
//! | The conflict begins, with an order of turns | [`beginning`], [`order`] |
//! | A turn starts: effects run out, and those who are up are called on | [`turn_start`] |
//! | Each declares. What they typed is matched to a legal action, and they are asked for any choice that is still open. | [`declarations`], [`inputs`], [`questions`] |
//! | Each action is checked again, and does the part that needs no roll | [`stages`] |
//! | It may set off an action that someone holds, or wait for an ally | [`held_actions`], [`waits`] |
//! | It is rolled | [`action_rolls`], [`roll_requests`] |
//! | Each of its targets defends | [`defences`], [`early_answers`] |
//! | Either side may take a choice that the dice have opened | [`offers`] |
//! | What follows from it is entered in the ledger, and lands | [`consequences`], [`ability_dice`] |
//! | That may set off further actions | [`set_off`] |
//! | The turn ends: upkeep, the verdict if there is one, and a summary | [`turn_end`] |
//!
//! No command walks through these steps. A command makes one change, and then [`play_loop`] takes
//! whichever steps are possible, for as long as nobody need be asked.
//!
//! # Debts
//!
//! Who owes what is never stored: `State::debts` derives it from the turn. Pings, buttons and
//! "waiting on" all come from that list. Each debt has a default answer, which is given at a
//! deadline, for someone who is away, and for `/gm next`. A turn can end once it has no debts.
//!
//! # Pace
//!
//! In a team's turn everyone declares, the declarations are locked, and then each rolls. In an
//! individual's turn each action is performed as it is declared, and an attack is rolled together
//! with its first defence. Both go through the same stages. Some actions belong to no turn
//! ([`any_time`]), and some games have no turns at all ([`no_turns`]).
//!
//! # Legal actions
//!
//! One list for each character feeds the checks, the suggestions and the menus ([`choices`]). A
//! command that leaves a choice open is no error. The rules return a question, the table keeps the
//! command as a draft, and it is tried again with the answer.
//!
//! # Plans
//!
//! A game works out an action's `Plan` twice. When it is declared, the game is shown a copy of the
//! conflict in which the character's earlier actions have gone well ([`forecasts`]). When its time
//! comes, the game is shown the real one, and an action that no longer works is handed back
//! ([`withdrawals`]). Places, reloads and stances are part of a character's condition, so a plan
//! changes them through the ledger too.
//!
//! # Routines
//!
//! An action that is given for a group, or so many times, is kept as the steps of a routine. Each
//! step is worked out when its turn comes, by the code that follows a fallback order
//! ([`routines`]). An action that is filed during someone else's turn is a routine of one step
//! ([`filed_actions`]).

pub mod ability_dice;
pub mod abridgement;
pub mod action_rolls;
pub mod any_time;
pub mod beginning;
pub mod choices;
pub mod consequences;
pub mod declarations;
pub mod defences;
pub mod early_answers;
pub mod filed_actions;
pub mod forecasts;
pub mod gm_triggers;
pub mod groups;
pub mod habits;
pub mod held_actions;
pub mod incapacity;
pub mod inputs;
pub mod instant_abilities;
pub mod lurkers;
pub mod no_turns;
pub mod offers;
pub mod order;
pub mod owed_rolls;
pub mod passive_abilities;
pub mod play_loop;
pub mod questions;
pub mod refills;
pub mod reordering;
pub mod roll_requests;
pub mod routines;
pub mod set_off;
pub mod sight;
pub mod stages;
pub mod target_rules;
pub mod turn_end;
pub mod turn_start;
pub mod waits;
pub mod withdrawals;
