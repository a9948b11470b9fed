//! Rolls outside the turns that involve more than one person: Opposed Actions, Assists, and the
//! GM's calls for single rolls and Group Actions.

use serde::{Deserialize, Serialize};

use super::action::{Action, Nature, Wish};
use super::context::{Occasion, Purpose};
use super::legal::Means;
use super::roll::{Grade, Modifier, Roll, Shown};
use super::stats::StatSpec;
use super::turn::Moment;
use super::{
    Context, Debt, Entrant, Event, Field, GoalWish, Kind, Legal, Owed, Question, Refusal, Seat,
    Sheet, State, System, Term,
};
use crate::dice::Mods;
use crate::ids::{Ticket, UserId};
use crate::text::{Name, Prose, Typed, listed, same, signed};

const MOST_CALLS: usize = 20;
const MOST_REMEMBERED: usize = 60;
const OPPOSE: Term = Term::fixed("Opposed Roll");

/// A character outside any roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub sheet: Sheet,
    /// `None` when the GMs play the character.
    pub player: Option<UserId>,
}

/// A Skill Roll that is described before it is made.
pub struct Attempt<'a> {
    pub by: Party,
    pub other: Party,
    pub wish: &'a Wish,
}

/// `/gm call`
pub struct Summons {
    pub who: Vec<Party>,
    pub stat: Typed,
    pub mods: Option<Typed>,
    pub against: Option<i64>,
    pub group: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    matter: Matter,
    asked: Vec<Asked>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Matter {
    Called { stat: Term, modifiers: Vec<Modifier>, against: i64, group: bool },
    Opposed { by: Box<Party>, total: i64 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Asked {
    ticket: Ticket,
    party: Party,
    outcome: Option<Term>,
}

/// An Assist that waits for the ally's roll.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Help {
    helper: Name,
    ally: Name,
    mods: Mods,
}

/// A failed Opposed Action, which the GM may turn into a conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quarrel {
    ticket: Ticket,
    parties: [Party; 2],
}

impl Call {
    pub fn debts(&self) -> impl Iterator<Item = Debt> {
        let owed = if matches!(self.matter, Matter::Opposed { .. }) {
            Owed::Opposition
        } else {
            Owed::CalledRoll
        };
        self.asked.iter().filter(|asked| asked.outcome.is_none()).map(
            move |Asked { ticket, party, .. }| Debt {
                ticket: *ticket,
                owed,
                by: party.player.map_or(Seat::Gm, Seat::Player),
                name: party.sheet.name.clone(),
            },
        )
    }
}

impl State {
    /// A statistic, as any effects in this table's conflict have left it.
    pub(super) fn stat(&self, sheet: &Sheet, name: &Term) -> i32 {
        let actor = self
            .conflict()
            .ok()
            .and_then(|conflict| Some(&conflict.roster[conflict.playing(sheet)?]));
        sheet.stat(name) + actor.map_or(0, |actor| actor.condition.shift(name))
    }

    /// Takes the help that waits for a character's next Skill Roll.
    pub(super) fn take_help(&mut self, sheet: &Sheet) -> Vec<Modifier> {
        let help = self.help.extract_if(.., |help| same(help.ally.as_str(), sheet.name.as_str()));
        help.filter_map(|help| Modifier::any(Term::named(&help.helper), help.mods)).collect()
    }

    pub(super) fn has_help(&self, sheet: &Sheet) -> bool {
        self.help.iter().any(|help| same(help.ally.as_str(), sheet.name.as_str()))
    }

    fn skill_roll(
        &mut self,
        sheet: &Sheet,
        stat: Option<&Term>,
        stated: &[Modifier],
        cx: &mut Context<'_>,
    ) -> Roll {
        let stat = stat.map(|stat| Modifier::statistic(stat.clone(), self.stat(sheet, stat)));
        let modifiers: Vec<Modifier> =
            stat.into_iter().chain(stated.iter().cloned()).chain(self.take_help(sheet)).collect();
        let occasion = Occasion {
            moment: Moment::default(),
            roller: sheet.name.clone(),
            purpose: Purpose::Called,
        };
        let settings = cx.settings;
        let (throw, faces) =
            cx.throw(occasion, &[], |dice| sheet.system.throw(&modifiers, settings, dice));
        Roll { number: cx.roll_number(), faces, modifiers, throw, ruled: None }
    }

    /// A described roll with any of the character's statistics.
    fn any_statistic(&self, sheet: &Sheet, verb: Term) -> Legal {
        let means = sheet.system.stats().iter().filter(|spec| spec.rolled).map(|spec| Means {
            name: spec.name.clone(),
            short: spec.short,
            note: signed(self.stat(sheet, &spec.name)),
        });
        Legal {
            nature: Nature::Rolled,
            means: means.collect(),
            needs_description: true,
            ..Legal::plain(verb)
        }
    }

    fn make_attempt(
        &mut self,
        attempt: &Attempt<'_>,
        verb: &'static str,
        cx: &mut Context<'_>,
    ) -> Result<(Action, Roll), Refusal> {
        let (sheet, other) = (&attempt.by.sheet, &attempt.other.sheet);
        if same(sheet.name.as_str(), other.name.as_str()) {
            return Err(Refusal::Themselves);
        }
        if sheet.system != other.system {
            return Err(Refusal::OtherGame {
                name: other.name.clone(),
                theirs: other.system,
                ours: sheet.system,
            });
        }
        let action = self
            .any_statistic(sheet, Term::fixed(verb))
            .resolve_alone(attempt.wish, sheet.system)?;
        let roll = self.skill_roll(sheet, action.with.as_ref(), &action.stated, cx);
        Ok((action, roll))
    }

    pub fn oppose(&self, attempt: Attempt<'_>, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let is_same = |call: &Call| {
            matches!(&call.matter, Matter::Opposed { by, .. } if by.sheet.name == attempt.by.sheet.name)
                && call.asked.iter().any(|asked| asked.party.sheet.name == attempt.other.sheet.name)
        };
        if self.calls.iter().any(is_same) {
            return Err(Refusal::StillOpposing(attempt.other.sheet.name));
        }
        let mut state = self.with_room()?;
        let (action, roll) = state.make_attempt(&attempt, "Opposed Action", cx)?;
        let Attempt { by, other, .. } = attempt;
        let (number, name, against) = (roll.number, &by.sheet.name, &other.sheet.name);
        let text = format!(
            "Roll {number} · **{name}** · Opposed Action against {against}{}\n{}",
            action.quote(),
            Shown(&roll.throw, None)
        );
        cx.say_roll(&by.sheet, text, &roll, None);
        let matter = Matter::Opposed { by: Box::new(by), total: roll.throw.total };
        state.calls.push(Call {
            matter,
            asked: vec![Asked { ticket: cx.ticket(), party: other, outcome: None }],
        });
        Ok(state)
    }

    pub fn assist(&self, attempt: &Attempt<'_>, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let (sheet, ally) = (&attempt.by.sheet, &attempt.other.sheet.name);
        if self
            .conflict()
            .is_ok_and(|c| c.is_underway() && c.playing(&attempt.other.sheet).is_some())
        {
            return Err(Refusal::AssistInConflict(ally.clone()));
        }
        if self.help.iter().any(|help| (&help.helper, &help.ally) == (&sheet.name, ally)) {
            return Err(Refusal::AlreadyAssisted(sheet.name.clone()));
        }
        let mut state = self.clone();
        let (action, roll) = state.make_attempt(attempt, "Assist", cx)?;
        let grade = sheet.system.grade(roll.throw.total, None, cx.settings);
        let mods = sheet.system.assistance(&grade.outcome);
        let gain = if mods.is_none() { "nothing".to_owned() } else { mods.to_string() };
        let (number, name, shown) = (roll.number, &sheet.name, Shown(&roll.throw, Some(&grade)));
        let text = format!(
            "Roll {number} · **{name}** assists {ally}{}\n{shown}\n{ally}'s next Skill Roll here gets {gain}.",
            action.quote()
        );
        cx.say_roll(sheet, text, &roll, Some(&grade));
        remember(
            &mut state.help,
            Help { helper: name.clone(), ally: ally.clone(), mods },
            MOST_REMEMBERED,
        );
        Ok(state)
    }

    pub fn call(&self, summons: Summons, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let Summons { who, stat, mods, against, group } = summons;
        let system = who.first().ok_or(Refusal::NobodyCalled)?.sheet.system;
        if let Some(Party { sheet, .. }) = who.iter().find(|party| party.sheet.system != system) {
            return Err(Refusal::OtherGame {
                name: sheet.name.clone(),
                theirs: sheet.system,
                ours: system,
            });
        }
        if who.len() > MOST_REMEMBERED {
            return Err(Refusal::TooManyActors);
        }
        let stat = StatSpec::find(system.stats().iter().filter(|spec| spec.rolled), &stat)?.clone();
        let modifiers = Modifier::stated(mods.as_ref(), system)?;
        let mut state = self.with_room()?;
        let what = if group { "a Group Action" } else { "a roll" };
        let mods: String = modifiers.iter().map(|modifier| format!(", with {modifier}")).collect();
        let target = system.grade(0, against, cx.settings).against;
        let names = listed(who.iter().map(|party| &party.sheet.name));
        cx.say(format!("The GM calls for {what} from {names}: **{stat}** against {target}{mods}."));
        let asked = who
            .into_iter()
            .map(|party| Asked { ticket: cx.ticket(), party, outcome: None })
            .collect();
        state.calls.push(Call {
            matter: Matter::Called { stat, modifiers, against: target, group },
            asked,
        });
        Ok(state)
    }

    fn with_room(&self) -> Result<Self, Refusal> {
        if self.calls.len() < MOST_CALLS {
            Ok(self.clone())
        } else {
            Err(Refusal::TooManyCalls(MOST_CALLS))
        }
    }

    fn find_asked(&self, ticket: Ticket) -> Option<(usize, Party)> {
        self.calls.iter().enumerate().find_map(|(at, call)| {
            let asked = call
                .asked
                .iter()
                .find(|asked| asked.ticket == ticket && asked.outcome.is_none())?;
            Some((at, asked.party.clone()))
        })
    }

    /// Makes a called roll, or opposes with the character's best statistic.
    pub(super) fn answer_call(&mut self, ticket: Ticket, cx: &mut Context<'_>) {
        let Some((at, Party { sheet, .. })) = self.find_asked(ticket) else { return };
        let Matter::Called { stat, modifiers, against, group } = self.calls[at].matter.clone()
        else {
            let stats = sheet
                .system
                .stats()
                .iter()
                .filter(|spec| spec.rolled)
                .map(|spec| spec.name.clone());
            let with = stats.max_by_key(|stat| self.stat(&sheet, stat));
            return self.conclude(
                at,
                &Action { with, nature: Nature::Rolled, ..Action::plain(OPPOSE) },
                cx,
            );
        };
        let roll = self.skill_roll(&sheet, Some(&stat), &modifiers, cx);
        let grade = sheet.system.grade(roll.throw.total, Some(against), cx.settings);
        let text = format!(
            "Roll {} · **{}** · called by the GM\n{}",
            roll.number,
            sheet.name,
            Shown(&roll.throw, Some(&grade))
        );
        cx.say_roll(&sheet, text, &roll, Some(&grade));
        let asked = &mut self.calls[at].asked;
        asked
            .iter_mut()
            .filter(|asked| asked.ticket == ticket)
            .for_each(|asked| asked.outcome = Some(grade.outcome.clone()));
        let Some(outcomes) =
            asked.iter().map(|asked| asked.outcome.as_ref()).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let each = asked
            .iter()
            .zip(&outcomes)
            .map(|(asked, outcome)| format!("{}: {outcome}", asked.party.sheet.name));
        let each = each.collect::<Vec<_>>().join(" · ");
        if group {
            let (outcome, how) = sheet.system.group_outcome(&outcomes);
            cx.say(format!("The Group Action ({stat}) is a **{outcome}**, {how}.\n{each}"));
        } else if outcomes.len() > 1 {
            cx.say(format!("Everyone has rolled {stat}.\n{each}"));
        }
        self.calls.remove(at);
    }

    /// The ways to answer the Opposed Action that `ticket` names.
    pub fn oppositions(&self, ticket: Ticket) -> Vec<Legal> {
        let ways = |(_, party): (usize, Party)| {
            vec![self.any_statistic(&party.sheet, OPPOSE), Legal::plain(Action::WAIVE)]
        };
        self.find_asked(ticket).map(ways).unwrap_or_default()
    }

    pub fn answer_opposed(
        &self,
        ticket: Ticket,
        wish: &Wish,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        let (at, party) = self.find_asked(ticket).ok_or(Refusal::NobodyCalled)?;
        let (ways, usual) = (self.oppositions(ticket), OPPOSE.as_str().into());
        let action = Legal::find(&ways, wish.action.as_ref().or(Some(&usual)))?
            .resolve_alone(wish, party.sheet.system)?;
        let mut state = self.clone();
        state.conclude(at, &action, cx);
        Ok(state)
    }

    fn conclude(&mut self, at: usize, action: &Action, cx: &mut Context<'_>) {
        let Call { matter, mut asked } = self.calls.remove(at);
        let (Matter::Opposed { by, total }, Some(Asked { ticket, party, .. })) =
            (matter, asked.pop())
        else {
            return;
        };
        let (sheet, name) = (&party.sheet, &by.sheet.name);
        let roll = action
            .rolls()
            .then(|| self.skill_roll(sheet, action.with.as_ref(), &action.stated, cx));
        let grade = match &roll {
            Some(roll) => Grade {
                opposed: Some(total),
                ..sheet.system.grade(total, Some(roll.throw.total), cx.settings)
            },
            None => sheet.system.grade_waived(total, cx.settings),
        };
        let (verdict, quote) = (grade.of_the_opposed(format!("{name}'s attempt")), action.quote());
        match &roll {
            Some(roll) => {
                let (number, shown) = (roll.number, Shown(&roll.throw, None));
                let text = format!(
                    "Roll {number} · **{}** opposes {name}{quote}\n{shown}{verdict}",
                    sheet.name
                );
                cx.say_roll(sheet, text, roll, Some(&grade));
            }
            None => cx.say_of(
                sheet,
                format!("**{}** does not oppose {name}.{quote}{verdict}", sheet.name),
            ),
        }
        if sheet.system.is_failure(&grade.outcome) && self.conflict().is_err() {
            cx.say("The GM may turn this into a conflict.");
            cx.events.push(Event::Quarrel(ticket, sheet.system));
            remember(&mut self.quarrels, Quarrel { ticket, parties: [*by, party] }, 5);
        }
    }

    pub fn has_quarrel(&self, ticket: Ticket) -> bool {
        self.quarrels.iter().any(|quarrel| quarrel.ticket == ticket)
    }

    /// Opens a conflict between the two sides of a failed Opposed Action.
    pub fn quarrel(
        &self,
        ticket: Ticket,
        kind: Kind,
        gm: UserId,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        let quarrel = self
            .quarrels
            .iter()
            .find(|quarrel| quarrel.ticket == ticket)
            .ok_or(Refusal::NobodyCalled)?;
        let mut parties = quarrel.parties.clone();
        parties.sort_by_key(|party| party.sheet.npc);
        let state =
            self.start(parties[0].sheet.system, Some(kind), None, &GoalWish::default(), cx)?;
        let stepped = state.step(cx, |conflict, cx| {
            parties.into_iter().zip([Entrant::PLAYERS, Entrant::OPPONENTS]).try_for_each(
                |(Party { sheet, player }, team)| {
                    let player = player.filter(|&player| !(sheet.npc && player == gm));
                    conflict.admit(
                        &[Entrant { sheet, player, team: None, usual_team: Name::fixed(team) }],
                        cx,
                    )
                },
            )
        })?;
        Ok(stepped.state)
    }
}

/// Keeps the newest `most`.
fn remember<T>(list: &mut Vec<T>, item: T, most: usize) {
    list.push(item);
    list.drain(..list.len().saturating_sub(most));
}

impl Legal {
    /// Resolves a wish that can name no target, aim or place.
    fn resolve_alone(&self, wish: &Wish, system: System) -> Result<Action, Refusal> {
        if wish.aim.is_some() {
            return Err(Refusal::Unwanted { what: self.verb.clone(), option: "aim" });
        }
        let action = Action {
            nature: self.nature,
            stated: Modifier::stated(wish.mods.as_ref(), system)?,
            with: wish
                .with
                .as_ref()
                .filter(|_| !self.means.is_empty())
                .map(|with| self.find_means(with))
                .transpose()?,
            description: Prose::optional(wish.description.as_ref())?,
            ..Action::plain(self.verb.clone())
        };
        if action.with.is_none() && !self.means.is_empty() {
            return Err(Question::one_of(Field::With, "With what?", self.means_choices()));
        }
        if action.description.is_none() && self.needs_description {
            return Err(Question::one_of(Field::Description, self.verb.as_str(), Vec::new()));
        }
        Ok(action)
    }
}
