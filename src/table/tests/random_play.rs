//! Commands for random play. Most answer what is owed, with a choice that the rules offer.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;

use super::*;
use crate::ids::UserId;
use crate::rules::game::{Games, Situation, TableGames};
use crate::rules::model::action::{Action, ActionInput, ActionOption, Question};
use crate::rules::model::character::{Actor, ActorId, OrderKind};
use crate::rules::model::fact::Refusal;
use crate::rules::model::spec::{Settings, Term};
use crate::rules::model::state::{Debt, Owed, Seat};
use crate::rules::play::turn::declarations::read_action;
use crate::rules::play::turn::defences::{owed_exchange, read_defence};
use crate::rules::play::turn::forecasts::as_planned;
use crate::rules::play::{CallRequest, Correction, Ruling};
use crate::table::commands::rolls::RollCommand;
use crate::table::error::Result;
use crate::table::input::form::{Form, Intent};
use crate::table::input::press::{Press, TicketSpan};
use crate::table::input::request::{
    CharacterRequest, ConflictRequest, GmRequest, OrdersRequest, Request, SheetDetails,
};
use crate::table::open::record::Record;
use crate::text::{Authored, Typed};

static GAMES: LazyLock<Games> = LazyLock::new(bundled);

const CHANCE_OF_ANSWERING_A_DEBT: f64 = 0.65;
/// Lists of choices start with the attacks, without which nobody would ever fall.
const CHANCE_OF_THE_FIRST_CHOICE: f64 = 0.4;
const CHANCE_OF_TAKING_AN_OFFER: f64 = 0.2;
const MOST_TRIES_AT_AN_INPUT: usize = 12;

pub struct CommandChooser {
    random: StdRng,
}

/// A word that says whose text it is in, wherever that ends up.
pub fn marker_of(user: UserId) -> String {
    format!("quoth{}", user.0 % 10)
}

fn user_at(seat: Seat) -> UserId {
    match seat {
        Seat::Player(user) => user,
        Seat::Gm => GM,
    }
}

fn words_of(user: UserId) -> Authored {
    Authored { by: user, text: marker_of(user).into() }
}

impl CommandChooser {
    pub fn new(seed: u64) -> Self {
        Self { random: StdRng::seed_from_u64(seed) }
    }

    /// A request, and who sends it.
    pub fn next_command(&mut self, record: &Record) -> (UserId, Request) {
        let settings = Settings::default();
        let table_games = TableGames { games: &GAMES, settings: &settings };
        let situation = table_games.situation(record.state.latest_conflict().unwrap()).unwrap();
        if let Some(offer) = self.pick(&record.state.offers)
            && self.random.random_bool(CHANCE_OF_TAKING_AN_OFFER)
        {
            return (user_at(offer.seat), Request::Press(Press::Choose(offer.ticket)));
        }
        let able: Vec<ActorId> = situation.cast.ids().filter(|&id| situation.is_able(id)).collect();
        if !situation.has_turns()
            && let Some(id) = self.pick(&able)
            && self.random.random_bool(CHANCE_OF_ANSWERING_A_DEBT)
        {
            return self.act_at_will(&situation, id);
        }

        match self.pick(&record.state.debts()) {
            Some(debt) if self.random.random_bool(CHANCE_OF_ANSWERING_A_DEBT) => {
                self.answer(&situation, &debt)
            }
            _ => self.interrupt(&situation, record.counters.last_roll),
        }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.choose(&mut self.random).cloned()
    }

    /// With no turns, nobody ever owes a declaration.
    fn act_at_will(&mut self, situation: &Situation, id: ActorId) -> (UserId, Request) {
        let actor = &situation.cast[id];
        let user = user_at(actor.seat());
        let input = self.input(user, |input| read_action(situation, id, input));
        let character = Some(actor.name().as_str().into());
        (user, Request::Act(Box::new(Form { character, ..Form::new(Intent::Declare, input) })))
    }

    fn answer(&mut self, situation: &Situation, debt: &Debt) -> (UserId, Request) {
        let user = user_at(debt.by);
        let request = match (debt.owed, owed_exchange(situation, debt.ticket)) {
            (Owed::Declaration(id), _) => {
                let foreseen = as_planned(situation, id);
                let input = self.input(user, |input| read_action(&foreseen, id, input));
                form_for(debt, Intent::Declare, input)
            }
            (_, Some(exchange)) => {
                let input = self.input(user, |input| read_defence(situation, exchange, input));
                form_for(debt, Intent::Defend, input)
            }
            (Owed::Ruling(_), _) => Request::Press(Press::Permit(TicketSpan::one(debt.ticket))),
            (Owed::EndOfTurn, _) => Request::Gm(GmRequest::Next),
            _ => Request::Roll(RollCommand::default()),
        };
        (user, request)
    }

    /// Answers each question at random. A dead end is begun again a few times, and then sent
    /// anyway.
    fn input(
        &mut self,
        user: UserId,
        read: impl Fn(&ActionInput) -> Result<Action, Refusal>,
    ) -> ActionInput {
        let blank = ActionInput { description: Some(words_of(user)), ..ActionInput::default() };
        let mut input = blank.clone();
        for _ in 0..MOST_TRIES_AT_AN_INPUT {
            match read(&input) {
                Ok(_) => break,
                Err(Refusal::Missing(question)) => self.fill_in(&mut input, &question, user),
                Err(_) => input = blank.clone(),
            }
        }
        input
    }

    fn fill_in(&mut self, input: &mut ActionInput, question: &Question, user: UserId) {
        let choices = &question.choices;
        let takes_the_first =
            !choices.is_empty() && self.random.random_bool(CHANCE_OF_THE_FIRST_CHOICE);
        let any_choice = self.pick(choices);
        let choice = if takes_the_first { choices.first().cloned() } else { any_choice };

        let typed = choice.map(|choice| choice.name);
        let number = typed.as_ref().and_then(|typed| typed.as_str().parse().ok());
        match question.field {
            ActionOption::Action => input.action = typed,
            ActionOption::Target => input.target = typed,
            ActionOption::With => input.with = typed,
            ActionOption::To => input.to = typed,
            ActionOption::When => input.when = Some(words_of(user)),
            ActionOption::Name => input.name = Some("On Fire".into()),
            ActionOption::Cost => input.cost = number,
            _ => input.spend = number,
        }
    }

    /// What nobody owes: the GM's word, a new name or sheet, orders, a coming or a going.
    fn interrupt(&mut self, situation: &Situation, last_roll: u64) -> (UserId, Request) {
        let actors: Vec<&Actor> = situation.cast.everyone_ever().map(|(_, actor)| actor).collect();
        let actor = self.pick(&actors).unwrap();
        let character = Typed::from(actor.name().as_str());
        let owner = actor.sheet.owner;
        // The small choices below are all taken from this one number.
        let number: usize = self.random.random_range(1..99);
        let stat = self.rolled_statistic(situation);

        match self.random.random_range(0..15) {
            0 => (owner, edit(character, Some(format!("Ash {number}")), None)),
            1 | 2 => (owner, edit(character, None, Some(format!("{stat} {}", number % 5)))),
            3 if actor.present => (owner, Request::Conflict(ConflictRequest::Remove { character })),
            3 => (owner, Request::Conflict(ConflictRequest::Join { character: None, team: None })),
            4 => (owner, order_to_defend(character, owner)),
            // A player is refused this.
            5 => (PLAYERS[number % 2], Request::Gm(GmRequest::Next)),
            6..=9 => (GM, self.correction(situation, last_roll, number)),
            10 => (GM, self.adjustment(situation, character, number)),
            11 => {
                let effect = Ruling::Effect { character, effect: words_of(GM), rounds: Some(1) };
                (GM, Request::Ruling(effect))
            }
            12 => (GM, call_for_a_roll(character, &stat)),
            13 => {
                (GM, Request::Gm(GmRequest::Rest { who: character, wounds: Some(1), kind: None }))
            }
            _ => (GM, Request::Gm(GmRequest::Next)),
        }
    }

    fn rolled_statistic(&mut self, situation: &Situation) -> String {
        let names: Vec<&str> =
            situation.rules.spec.rolled_stats().map(|stat| stat.name.as_str()).collect();
        // Freeform has only the statistics that its players make up.
        self.pick(&names).unwrap_or("Nerve").to_owned()
    }

    /// Corrects one of the last four rolls.
    fn correction(&mut self, situation: &Situation, last_roll: u64, number: usize) -> Request {
        let roll = last_roll.saturating_sub(number as u64 % 4).to_string().into();
        let outcome = match self.pick(&situation.rules.spec.outcomes) {
            Some(outcome) if number.is_multiple_of(2) => Some(outcome.name.as_str().into()),
            _ => None,
        };
        let correction =
            Correction { outcome, mods: Some("b3".into()), reroll: number.is_multiple_of(3) };
        Request::Gm(GmRequest::Outcome { roll, correction })
    }

    /// Moves one of the first two tracks by a point.
    fn adjustment(&mut self, situation: &Situation, character: Typed, number: usize) -> Request {
        let tracks: Vec<&str> = situation.spec().tracks.iter().take(2).map(Term::as_str).collect();
        let track = self.pick(&tracks).unwrap_or("Nothing").into();
        let by = if number.is_multiple_of(2) { -1 } else { 1 };
        Request::Ruling(Ruling::Adjust { character, track, by, reason: Some(words_of(GM)) })
    }
}

fn form_for(debt: &Debt, intent: Intent, input: ActionInput) -> Request {
    let mut form = Form::new(intent, input);
    form.character = Some(debt.name.as_str().into());
    form.within = Some(TicketSpan::one(debt.ticket));
    Request::Act(Box::new(form))
}

fn edit(name: Typed, rename: Option<String>, stats: Option<String>) -> Request {
    let with = SheetDetails { stats: stats.map(Typed::from), ..SheetDetails::default() };
    Request::Character(CharacterRequest::Edit { name, rename: rename.map(Typed::from), with })
}

fn order_to_defend(character: Typed, owner: UserId) -> Request {
    let input = ActionInput { description: Some(words_of(owner)), ..ActionInput::default() };
    let request = OrdersRequest::Give {
        duty: OrderKind::Defence,
        input: Box::new(input),
        requirements: None,
    };
    Request::Orders { character: Some(character), request }
}

fn call_for_a_roll(who: Typed, stat: &str) -> Request {
    let call_request = CallRequest {
        stat: stat.into(),
        against: None,
        mods: None,
        group: true,
        description: None,
    };
    Request::Gm(GmRequest::Call { who, call_request })
}
