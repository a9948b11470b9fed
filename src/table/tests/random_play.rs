//! Commands for random play. Most answer what is owed, with a choice that the rules offer.

use rand::seq::IndexedRandom;

use super::*;
use crate::rules::play::turn::declare::{foreseen, read_action};
use crate::rules::play::turn::defend::{owed_exchange, read_defence};
use crate::rules::play::{Correction, Ruling, Summons};

pub struct Chooser(pub StdRng);

/// Says whose it is, wherever it ends up.
pub fn mark(user: UserId) -> String {
    format!("quoth{}", user.0 % 10)
}

fn words(by: UserId) -> Authored {
    Authored { by, text: mark(by).into() }
}

impl Chooser {
    pub fn command(&mut self, Record { state, counters, .. }: &Record) -> (UserId, Request) {
        static GAMES: std::sync::LazyLock<Games> = std::sync::LazyLock::new(bundled);
        let settings = Settings::default();
        let now = House { games: &GAMES, settings: &settings }
            .situation(state.latest().unwrap())
            .unwrap();
        match self.pick(&state.debts()).filter(|_| self.0.random_bool(0.65)) {
            Some(debt) => self.answer(&now, &debt),
            None => self.interrupt(&now, counters.rolls),
        }
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        all.choose(&mut self.0).cloned()
    }

    fn answer(&mut self, now: &Situation, debt: &Debt) -> (UserId, Request) {
        let user = if let Seat::Player(user) = debt.by { user } else { GM };
        let form = |intent, input| {
            let (character, within) =
                (Some(debt.name.as_str().into()), Some(Span::one(debt.ticket)));
            Request::Act(Form { character, within, ..Form::new(intent, input) }.into())
        };
        let request = match (debt.owed, owed_exchange(now, debt.ticket)) {
            (Owed::Declaration(id), _) => {
                let then = foreseen(now, id, false);
                form(Intent::Declare, self.input(user, |it| read_action(&then, id, it)))
            }
            (_, Some(at)) => form(Intent::Defend, self.input(user, |it| read_defence(now, at, it))),
            (Owed::Ruling(_), _) => Request::Press(Press::Permit(Span::one(debt.ticket))),
            (Owed::EndOfTurn, _) => Request::Gm(GmRequest::Next),
            _ => Request::Roll(RollCommand::default()),
        };
        (user, request)
    }

    /// Answers each question at random. A dead end is begun again a few times, and then sent anyway.
    fn input(
        &mut self,
        by: UserId,
        read: impl Fn(&ActionInput) -> Result<Action, Refusal>,
    ) -> ActionInput {
        let blank = ActionInput { description: Some(words(by)), ..ActionInput::default() };
        let mut input = blank.clone();
        for _ in 0..12 {
            let question = match read(&input) {
                Ok(_) => break,
                Err(Refusal::Missing(question)) => question,
                Err(_) => {
                    input = blank.clone();
                    continue;
                }
            };
            // Lists start with the attacks, without which nobody would ever fall.
            let first = question.choices.first().cloned().filter(|_| self.0.random_bool(0.4));
            let typed = first.or(self.pick(&question.choices)).map(|choice| choice.name);
            let number = typed.as_ref().and_then(|it| it.as_str().parse().ok());
            match question.field {
                Field::Action => input.action = typed,
                Field::Target => input.target = typed,
                Field::With => input.with = typed,
                Field::To => input.to = typed,
                Field::When => input.when = Some(words(by)),
                Field::Cost => input.cost = number,
                _ => input.spend = number,
            }
        }
        input
    }

    /// What nobody owes: the GM's word, a new name or sheet, orders, a coming or a going.
    fn interrupt(&mut self, now: &Situation, rolls: u64) -> (UserId, Request) {
        let (_, actor) = self.pick(&Vec::from_iter(now.cast.everyone_ever())).unwrap();
        let (character, owner) = (Typed::from(actor.name().as_str()), actor.sheet.owner);
        let (spec, n) = (now.rules.spec, self.0.random_range(1..99));
        // Freeform has only the statistics that its players make up.
        let stat = self.pick(&Vec::from_iter(spec.rolled())).map_or("Nerve", |it| it.name.as_str());
        let edit = |rename: Option<String>, stats: Option<String>| {
            let with = SheetDetails { stats: stats.map(Typed::from), avatar: None, portrait: None };
            let (name, rename) = (character.clone(), rename.map(Typed::from));
            (owner, Request::Character(CharacterRequest::Edit { name, rename, with }))
        };
        let request = match self.0.random_range(0..15) {
            0 => return edit(Some(format!("Ash {n}")), None),
            1 | 2 => return edit(None, Some(format!("{stat} {}", n % 5))),
            3 => {
                return (
                    owner,
                    Request::Conflict(match actor.present {
                        true => ConflictRequest::Remove { character },
                        false => ConflictRequest::Join { character: None, team: None },
                    }),
                );
            }
            4 => {
                let input = ActionInput { description: Some(words(owner)), ..Default::default() };
                let request = OrdersRequest::Give {
                    duty: Duty::Defence,
                    input: Box::new(input),
                    requirements: None,
                };
                return (owner, Request::Orders { character: Some(character), request });
            }
            5 => return (PLAYERS[n % 2], Request::Gm(GmRequest::Next)),
            6..=9 => {
                let roll = rolls.saturating_sub(n as u64 % 4).to_string().into();
                let outcome = self
                    .pick(&spec.outcomes)
                    .filter(|_| n % 2 == 0)
                    .map(|it| it.name.as_str().into());
                let correction =
                    Correction { outcome, mods: Some("b3".into()), reroll: n % 3 == 0 };
                Request::Gm(GmRequest::Outcome { roll, correction })
            }
            10 => {
                let tracks = Vec::from_iter(now.spec().tracks.iter().take(2));
                let track = self.pick(&tracks).map_or("Nothing", Term::as_str).into();
                let (by, reason) = ([-1, 1][n % 2], Some(words(GM)));
                Request::Ruling(Ruling::Adjust { character, track, by, reason })
            }
            11 => Request::Ruling(Ruling::Effect { character, effect: words(GM), rounds: Some(1) }),
            12 => {
                let summons = Summons {
                    stat: stat.into(),
                    against: None,
                    mods: None,
                    group: true,
                    description: None,
                };
                Request::Gm(GmRequest::Call { who: character, summons })
            }
            13 => Request::Gm(GmRequest::Rest { who: character, wounds: Some(1) }),
            _ => Request::Gm(GmRequest::Next),
        };
        (GM, request)
    }
}
