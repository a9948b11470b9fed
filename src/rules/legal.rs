//! What a character may do. One list feeds the checks, the suggestions and the menus.

use serde::{Deserialize, Serialize};

use super::action::{Action, Nature, Wish};
use super::heading::Heading;
use super::roll::Modifier;
use super::roster::{ActorId, Roster};
use super::trigger::Trigger;
use super::{Conflict, Refusal, Term};
use crate::text::{Prose, Typed, pick_word};

#[derive(Clone, Debug)]
pub struct Legal {
    pub verb: Term,
    pub nature: Nature,
    /// Raw text to show beside the verb in a list.
    pub note: String,
    /// The first is the default.
    pub aims: Vec<Term>,
    pub means: Vec<Means>,
    pub targets: Option<Targets>,
    pub needs_description: bool,
    pub asks_with: Asks,
    /// How many of the turn's actions it takes.
    pub cost: u8,
    /// Whether `spend` can choose its cost.
    pub is_flexible: bool,
    pub heading: Need,
    pub can_be_held: bool,
    /// Why it cannot be declared now.
    pub bar: Option<String>,
}

/// When a player who gave no `with` is asked for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asks {
    Always,
    /// A typed command takes the first.
    FromAButton,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Unwanted,
    Optional,
    Required,
}

/// Something to act `with`: a statistic, weapon or ability.
#[derive(Clone, Debug)]
pub struct Means {
    pub name: Term,
    pub short: Option<&'static str>,
    pub note: String,
}

#[derive(Clone, Debug)]
pub struct Targets {
    /// Everyone present, each with the reason they cannot be chosen, if there is one.
    pub candidates: Vec<(ActorId, Option<&'static str>)>,
    pub many: bool,
    pub default: Option<ActorId>,
}

/// A choice that the player has yet to make. Its choices are raw text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub field: Field,
    pub prompt: String,
    pub choices: Vec<Choice>,
    pub many: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub name: Typed,
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Field {
    Character,
    Attack,
    Action,
    Aim,
    Target,
    With,
    To,
    When,
    Description,
}

impl Choice {
    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), note: String::new() }
    }
}

impl Question {
    pub fn one_of(field: Field, prompt: impl Into<String>, choices: Vec<Choice>) -> Refusal {
        Refusal::Missing(Self { field, prompt: prompt.into(), choices, many: false })
    }
}

impl Targets {
    pub fn allowed(&self) -> impl Iterator<Item = ActorId> {
        self.candidates.iter().filter(|(_, bar)| bar.is_none()).map(|(id, _)| *id)
    }

    fn check(&self, id: ActorId, verb: &Term, roster: &Roster) -> Result<(), Refusal> {
        match self.candidates.iter().find(|(candidate, _)| *candidate == id) {
            Some(&(_, Some(why))) => {
                Err(Refusal::BadTarget { name: roster[id].name().clone(), verb: verb.clone(), why })
            }
            _ => Ok(()),
        }
    }
}

impl Legal {
    pub fn plain(verb: Term) -> Self {
        let (aims, means, nature) = (Vec::new(), Vec::new(), Nature::Unrolled);
        Self {
            verb,
            nature,
            note: String::new(),
            aims,
            means,
            targets: None,
            needs_description: false,
            asks_with: Asks::Always,
            cost: 1,
            is_flexible: false,
            heading: Need::Unwanted,
            can_be_held: false,
            bar: None,
        }
    }

    pub fn find<'a>(all: &'a [Self], typed: Option<&Typed>) -> Result<&'a Self, Refusal> {
        let Some(typed) = typed else {
            let open = all.iter().filter(|legal| legal.bar.is_none());
            let verbs = open.map(Self::choice).collect();
            return Err(Question::one_of(Field::Action, "Which action?", verbs));
        };
        Ok(pick_word("action", typed, all, |legal| legal.verb.as_str())?)
    }

    pub fn choice(&self) -> Choice {
        Choice { name: self.verb.as_str().into(), note: self.note.clone() }
    }

    pub fn means_choices(&self) -> Vec<Choice> {
        self.means
            .iter()
            .map(|m| Choice { name: m.name.as_str().into(), note: m.note.clone() })
            .collect()
    }

    pub fn choices(&self, field: Field, actor: ActorId, conflict: &Conflict) -> Vec<Choice> {
        let roster = &conflict.roster;
        // Opponents first, as the likelier choice.
        let others = || {
            let mut others: Vec<_> = roster.present().filter(|(id, _)| *id != actor).collect();
            others.sort_by_key(|(id, _)| (!conflict.is_able(*id), roster.allies(actor, *id)));
            others.into_iter().map(|(_, other)| other.name().as_str())
        };
        let plain = |name: String| Choice::plain(&name);
        match field {
            Field::Action if self.bar.is_none() => vec![self.choice()],
            Field::Aim => self.aims.iter().map(|aim| Choice::plain(aim.as_str())).collect(),
            Field::With => self.means_choices(),
            Field::Target => {
                let actors = self.targets.iter().flat_map(Targets::allowed).map(|id| &roster[id]);
                actors
                    .map(|a| Choice {
                        name: a.name().as_str().into(),
                        note: roster[a.team].name.as_str().to_owned(),
                    })
                    .collect()
            }
            Field::To if self.heading != Need::Unwanted => others()
                .flat_map(|name| [format!("toward {name}"), format!("away from {name}")])
                .map(plain)
                .collect(),
            Field::When => {
                let subjects = ["someone"].into_iter().chain(others());
                let seen = subjects
                    .flat_map(|who| Trigger::phrases().map(move |cue| format!("{who} {cue}")));
                let mut triggers: Vec<Choice> = seen.map(plain).collect();
                triggers.insert(Trigger::phrases().count(), Choice::plain("the GM's word"));
                triggers
            }
            _ => Vec::new(),
        }
    }

    /// Checks all that was given before it asks for anything missing, and asks for words last.
    pub fn resolve(
        &self,
        wish: &Wish,
        actor: ActorId,
        conflict: &Conflict,
    ) -> Result<Action, Refusal> {
        let roster = &conflict.roster;
        // For a move, a target can only mean toward them.
        let is_a_move =
            self.targets.is_none() && self.heading != Need::Unwanted && wish.to.is_none();
        let unwanted = [
            ("aim", wish.aim.is_some() && self.aims.is_empty()),
            ("with", wish.with.is_some() && self.means.is_empty()),
            ("target", wish.target.is_some() && self.targets.is_none() && !is_a_move),
            (
                "mods",
                wish.mods.is_some() && !matches!(self.nature, Nature::Rolled | Nature::Contested),
            ),
            ("to", wish.to.is_some() && self.heading == Need::Unwanted),
            ("via", wish.via.is_some() && self.heading == Need::Unwanted),
            ("spend", wish.spend.is_some() && !self.is_flexible),
        ];
        if let Some((option, _)) = unwanted.into_iter().find(|(_, unwanted)| *unwanted) {
            return Err(Refusal::Unwanted { what: self.verb.clone(), option });
        }
        if wish.when.is_some() && !self.can_be_held {
            return Err(Refusal::CannotBeHeld(self.verb.clone()));
        }
        let aim = wish.aim.as_ref().map(|aim| pick_word("aim", aim, &self.aims, |a| a.as_str()));
        let to = wish.to.as_ref().or(wish.target.as_ref().filter(|_| is_a_move));
        let mut action = Action {
            nature: self.nature,
            cost: wish.spend.unwrap_or(self.cost),
            aim: aim.transpose()?.cloned(),
            targets: self.given_targets(wish, roster)?,
            with: wish.with.as_ref().map(|with| self.find_means(with)).transpose()?,
            stated: Modifier::stated(wish.mods.as_ref(), conflict.rules.system)?,
            description: Prose::optional(wish.description.as_ref())?,
            heading: to.map(|to| Heading::parse(to, wish.via.as_ref(), roster)).transpose()?,
            trigger: wish.when.as_ref().map(|when| Trigger::parse(when, roster)).transpose()?,
            ..Action::plain(self.verb.clone())
        };
        self.complete(&mut action, wish, actor, conflict)?;
        Ok(action)
    }

    fn complete(
        &self,
        action: &mut Action,
        wish: &Wish,
        actor: ActorId,
        conflict: &Conflict,
    ) -> Result<(), Refusal> {
        let ask = |field, prompt: &str, many| {
            // On a map there are too many squares for a menu, so the answer is typed.
            let is_typed = field == Field::To && conflict.map.is_some();
            let choices = if is_typed { Vec::new() } else { self.choices(field, actor, conflict) };
            Err(Refusal::Missing(Question { field, prompt: prompt.to_owned(), choices, many }))
        };
        let guided = wish.guided;
        if action.aim.is_none() {
            if guided && self.aims.len() > 1 {
                return ask(
                    Field::Aim,
                    if self.needs_description { "What is the aim?" } else { "Which kind?" },
                    false,
                );
            }
            action.aim = self.aims.first().cloned();
        }
        // A held attack may go to whoever sets it off.
        let can_wait = action.trigger.is_some() && self.nature == Nature::Contested;
        if let Some(targets) =
            self.targets.as_ref().filter(|_| action.targets.is_empty() && !can_wait)
        {
            match (&targets.allowed().collect::<Vec<_>>()[..], targets.default) {
                ([], _) => return Err(Refusal::NoTargets(self.verb.clone())),
                (&[only], _) => action.targets.push(only),
                (_, Some(default)) if !guided => action.targets.push(default),
                _ if targets.many => {
                    return ask(Field::Target, "Choose one or more targets.", true);
                }
                _ => return ask(Field::Target, "Choose the target.", false),
            }
        }
        if action.with.is_none() && self.asks_with != Asks::Never {
            if self.means.len() > 1 && (guided || self.asks_with == Asks::Always) {
                return ask(Field::With, "With what?", false);
            }
            action.with = self.means.first().map(|means| means.name.clone());
        }
        let is_a_gamble = guided && self.heading == Need::Optional && self.nature == Nature::Rolled;
        if action.heading.is_none()
            && (self.heading == Need::Required || is_a_gamble || wish.via.is_some())
        {
            return ask(Field::To, "Where to?", false);
        }
        if self.needs_description && action.description.is_none() {
            return ask(Field::Description, self.verb.as_str(), false);
        }
        Ok(())
    }

    fn given_targets(&self, wish: &Wish, roster: &Roster) -> Result<Vec<ActorId>, Refusal> {
        let Some(targets) = &self.targets else { return Ok(Vec::new()) };
        let ids = match &wish.target {
            Some(typed) => roster.find_many(typed)?,
            None => wish.picked.iter().map(|name| roster.find(name)).collect::<Result<_, _>>()?,
        };
        ids.iter().try_for_each(|&id| targets.check(id, &self.verb, roster))?;
        if ids.len() > 1 && !targets.many {
            return Err(Refusal::OneTarget(self.verb.clone()));
        }
        Ok(ids)
    }

    pub(super) fn find_means(&self, typed: &Typed) -> Result<Term, Refusal> {
        let means = self.means.iter().map(|means| (&means.name, means.short));
        Ok(Term::find("statistic, weapon or ability", typed, means)?.clone())
    }
}
