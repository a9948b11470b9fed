//! What a character may do. One list feeds the checks, the suggestions and the menus.

use serde::{Deserialize, Serialize};

use super::action::{Action, Nature, Wish};
use super::roster::{ActorId, Roster, TeamId};
use super::{Refusal, Term};
use crate::dice::Mods;
use crate::text::{Prose, Typed, pick_word};

#[derive(Clone, Debug)]
pub struct Legal {
    pub verb: Term,
    pub nature: Nature,
    /// The first is the default.
    pub aims: Vec<Term>,
    pub means: Vec<Means>,
    pub targets: Option<Targets>,
    pub needs_description: bool,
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
        Self { verb, nature, aims, means, targets: None, needs_description: false }
    }

    pub fn find<'a>(all: &'a [Self], typed: Option<&Typed>) -> Result<&'a Self, Refusal> {
        let Some(typed) = typed else {
            let verbs = all.iter().map(|legal| Choice::plain(legal.verb.as_str())).collect();
            return Err(Question::one_of(Field::Action, "Which action?", verbs));
        };
        Ok(pick_word("action", typed, all, |legal| legal.verb.as_str())?)
    }

    pub fn choices(&self, field: Field, roster: &Roster) -> Vec<Choice> {
        match field {
            Field::Action => vec![Choice::plain(self.verb.as_str())],
            Field::Aim => self.aims.iter().map(|aim| Choice::plain(aim.as_str())).collect(),
            Field::With => {
                let means = self.means.iter();
                means
                    .map(|m| Choice { name: m.name.as_str().into(), note: m.note.clone() })
                    .collect()
            }
            Field::Target => {
                let actors = self.targets.iter().flat_map(Targets::allowed).map(|id| &roster[id]);
                let team = |team: TeamId| roster[team].name.as_str().to_owned();
                actors
                    .map(|a| Choice { name: a.name().as_str().into(), note: team(a.team) })
                    .collect()
            }
            Field::Character | Field::Attack | Field::Description => Vec::new(),
        }
    }

    /// Checks all that was given before it asks for anything missing, and asks for words last.
    pub fn resolve(&self, wish: &Wish, roster: &Roster) -> Result<Action, Refusal> {
        let unwanted = [
            ("aim", wish.aim.is_some() && self.aims.is_empty()),
            ("with", wish.with.is_some() && self.means.is_empty()),
            ("target", wish.target.is_some() && self.targets.is_none()),
            ("mods", wish.mods.is_some() && self.nature == Nature::Unrolled),
        ];
        if let Some((option, _)) = unwanted.into_iter().find(|(_, unwanted)| *unwanted) {
            return Err(Refusal::Unwanted { what: self.verb.clone(), option });
        }
        let aim = wish.aim.as_ref().map(|aim| pick_word("aim", aim, &self.aims, |a| a.as_str()));
        let mut action = Action {
            verb: self.verb.clone(),
            nature: self.nature,
            aim: aim.transpose()?.cloned(),
            targets: self.given_targets(wish, roster)?,
            with: wish.with.as_ref().map(|with| self.find_means(with)).transpose()?,
            mods: wish.mods.as_ref().map(Mods::parse).transpose()?.unwrap_or_default(),
            description: Prose::optional(wish.description.as_ref())?,
        };
        self.complete(&mut action, wish.guided, roster)?;
        Ok(action)
    }

    fn complete(&self, action: &mut Action, guided: bool, roster: &Roster) -> Result<(), Refusal> {
        let ask = |field, prompt: &str, many| {
            let (prompt, choices) = (prompt.to_owned(), self.choices(field, roster));
            Err(Refusal::Missing(Question { field, prompt, choices, many }))
        };
        if action.aim.is_none() {
            if guided && self.aims.len() > 1 {
                return ask(Field::Aim, "What is the aim?", false);
            }
            action.aim = self.aims.first().cloned();
        }
        if let Some(targets) = self.targets.as_ref().filter(|_| action.targets.is_empty()) {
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
        if action.with.is_none() {
            if self.means.len() > 1 {
                return ask(Field::With, "With what?", false);
            }
            action.with = self.means.first().map(|means| means.name.clone());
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

    fn find_means(&self, typed: &Typed) -> Result<Term, Refusal> {
        let means = self.means.iter().map(|means| (&means.name, means.short));
        Ok(Term::find("statistic", typed, means)?.clone())
    }
}
