//! Rolls outside the turns that involve more than one person: Opposed Actions, Assists, and the
//! GM's calls for single rolls and Group Actions.

pub mod assist;
pub mod free_roll;
pub mod opposed;
pub mod summons;

use crate::ids::{Ticket, UserId};
use crate::rules::game::{Context, Occasion, Purpose};
use crate::rules::model::{
    Action, ActionInput, Asked, CallKind, Condition, Fact, Grade, Legal, Means, Modifier, Moment,
    Nature, Party, Phrase, Quarrel, Refusal, Roll, Settings, Sheet, SideRoll, State, Term, Throw,
    Value,
};
use crate::text::Authored;

const MOST_CALLS: usize = 20;
pub const MOST_REMEMBERED: usize = 60;

/// A Skill Roll that is described before it is made.
pub struct Attempt<'a> {
    pub by: Party,
    pub other: Party,
    pub input: &'a ActionInput,
}

impl Attempt<'_> {
    pub fn check(&self) -> Result<(), Refusal> {
        let (sheet, other) = (&self.by.sheet, &self.other.sheet);
        if sheet.is(other) {
            return Err(Refusal::Themselves);
        }
        if sheet.system != other.system {
            return Err(Refusal::OtherGame(other.name.clone(), other.system, sheet.system));
        }
        Ok(())
    }
}

impl State {
    /// How a character is doing in this table's conflict, if they are in it.
    pub fn condition(&self, sheet: &Sheet) -> Condition {
        self.conflict()
            .ok()
            .and_then(|conflict| Some(conflict.whole_condition(conflict.playing(sheet)?)))
            .unwrap_or_default()
    }

    /// All that adding a statistic brings to a roll.
    pub fn statistic(&self, sheet: &Sheet, name: &Term) -> Vec<Modifier> {
        sheet.system.statistic(sheet, &self.condition(sheet), name)
    }

    pub fn stat(&self, sheet: &Sheet, name: &Term) -> i32 {
        Modifier::statistics(&self.statistic(sheet, name))
    }

    pub fn best_statistic(&self, sheet: &Sheet) -> Option<Term> {
        let stats = sheet.system.rolled(Some(sheet)).into_iter().map(|(name, _)| name);
        stats.max_by_key(|stat| self.stat(sheet, stat))
    }

    pub fn skill_roll(
        &mut self,
        sheet: &Sheet,
        stat: Option<&Term>,
        stated: &[Modifier],
        cx: &mut Context<'_>,
    ) -> Roll {
        let help = self.take_help(sheet, stat);
        let stat = stat.map(|stat| self.statistic(sheet, stat)).unwrap_or_default();
        let modifiers: Vec<Modifier> =
            stat.into_iter().chain(stated.iter().cloned()).chain(help).collect();
        let occasion = Occasion {
            moment: Moment::default(),
            roller: Some(sheet.id),
            purpose: Purpose::Called,
        };
        let settings = cx.settings;
        let (throw, faces) =
            cx.throw(occasion, &[], |dice| sheet.system.throw(&modifiers, settings, dice));
        let throw = Throw { is_hidden: sheet.rolls_in_secret(settings), ..throw };
        Roll { number: cx.roll_number(), faces, modifiers, throw, ruled: None }
    }

    /// A described roll with any of the character's statistics.
    pub fn any_statistic(&self, sheet: &Sheet, verb: Term) -> Legal {
        Legal {
            nature: Nature::Rolled,
            means: Means::rolled(sheet, &self.condition(sheet)),
            takes_any_skill: sheet.system.takes_any_skill(),
            needs_description: true,
            ..Legal::plain(verb)
        }
    }

    pub fn make_attempt(
        &mut self,
        attempt: &Attempt<'_>,
        verb: &'static str,
        given: Vec<Modifier>,
        cx: &mut Context<'_>,
    ) -> Result<(Action, Roll), Refusal> {
        let sheet = &attempt.by.sheet;
        attempt.check()?;
        let action = self
            .any_statistic(sheet, Term::fixed(verb))
            .resolve_alone(attempt.input, sheet.system)?;
        let roll = self.skill_roll(
            sheet,
            action.with.as_ref(),
            &[given, action.stated.clone()].concat(),
            cx,
        );
        Ok((action, roll))
    }

    /// What a new GM takes over where no conflict is running: the matters between players, and
    /// nothing that would show the last GM's NPCs or numbers.
    pub fn handed_over(&self, to: UserId, settings: &Settings) -> Self {
        let is_open = |party: &Party| !party.sheet.npc || party.sheet.owner == to;
        let mut state = Self { conflict: None, ..self.clone() };
        state.quarrels.retain(|quarrel| quarrel.parties.iter().all(is_open));
        state.calls.retain(|call| match &call.kind {
            CallKind::Opposed { by, .. } if !is_open(by) => false,
            _ => call.asked.iter().all(|Asked { party, .. }| {
                is_open(party) && !party.sheet.system.hides_gm_rolls(settings)
            }),
        });
        state
    }

    /// Everyone who owes a roll outside the turns or has a quarrel, with its ticket.
    pub fn called(&mut self) -> impl Iterator<Item = (Ticket, &mut Party)> {
        let quarrels = self.quarrels.iter_mut().flat_map(|Quarrel { ticket, parties }| {
            parties.iter_mut().map(|party| (*ticket, party))
        });
        let asked = self.calls.iter_mut().flat_map(|call| &mut call.asked);
        asked
            .filter(|asked| asked.outcome.is_none())
            .map(|it| (it.ticket, &mut it.party))
            .chain(quarrels)
    }

    pub fn with_room(&self) -> Result<Self, Refusal> {
        if self.calls.len() < MOST_CALLS {
            Ok(self.clone())
        } else {
            Err(Refusal::TooManyCalls(MOST_CALLS))
        }
    }

    pub fn find_asked(&self, ticket: Ticket) -> Option<(usize, Party)> {
        self.calls.iter().enumerate().find_map(|(at, call)| {
            let asked = call
                .asked
                .iter()
                .find(|asked| asked.ticket == ticket && asked.outcome.is_none())?;
            Some((at, asked.party.clone()))
        })
    }

    /// Drops every call and quarrel that one of a user's characters has a part in.
    pub fn drop_calls_of(&mut self, user: UserId) {
        let is_theirs = |party: &Party| party.sheet.owner == user || party.player == Some(user);
        self.calls.retain(|call| {
            let is_begun_by_them =
                matches!(&call.kind, CallKind::Opposed { by, .. } if is_theirs(by));
            !is_begun_by_them && !call.asked.iter().any(|asked| is_theirs(&asked.party))
        });
        self.quarrels.retain(|quarrel| !quarrel.parties.iter().any(is_theirs));
    }
}

/// Keeps the newest `most`.
pub fn remember<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}

/// Logs the game's own roll, made outside the turns.
pub fn tell(
    sheet: &Sheet,
    heading: Phrase,
    words: Option<Authored>,
    (roll, grade): (&Roll, Option<&Grade>),
    after: Option<Phrase>,
    cx: &mut Context<'_>,
) {
    let (throws, after) =
        (vec![(roll.throw.clone(), grade.cloned())], after.into_iter().map(Value::from).collect());
    let told = SideRoll {
        number: roll.number,
        heading: heading.into(),
        words,
        throws,
        after,
        secret_of: None,
    };
    cx.say_roll(sheet, Fact::Rolled(Box::new(told)), Some(roll), grade);
}

/// The world's roll, in a game where it makes one.
pub fn world_line(world: Option<Throw>) -> Value {
    world.map(|world| Value::secret_if(world.is_hidden, Phrase::World(world))).into()
}
