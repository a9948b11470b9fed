//! One language for abilities and for the GM's effects: `Elevated, spend x STR: deal x Slash DMG`.

mod clauses;
mod grammar;
mod lexicon;
mod told;
mod words;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use self::lexicon::*;
pub use self::told::Gloss;
use crate::dice::Mods;
use crate::rules::model::*;
use crate::text::{Prose, Typed, pick_word};

/// As it stands on a sheet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ability {
    pub text: Prose,
    pub speed: Option<Typed>,
    /// One command asks what it means many times.
    #[serde(skip)]
    reading: OnceLock<Arc<Reading>>,
}

/// What a text comes to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub prerequisites: Vec<Requirement>,
    pub costs: Vec<(Magnitude, Term)>,
    pub clauses: Vec<Clause>,
    pub reach: Option<Term>,
    pub range: Option<i32>,
    pub targets: Option<usize>,
    pub stat: Option<Term>,
    /// For its own roll.
    pub mods: Mods,
    pub is_resisted: bool,
    pub is_instant: bool,
    /// It is never declared.
    pub is_passive: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub deed: Deed,
    pub rounds: Option<Magnitude>,
    /// `None` where the text does not say.
    pub whom: Option<Whom>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    Deal(Magnitude, Term),
    /// Added to the blow that it goes with.
    Extra(Magnitude),
    NextBlow(Magnitude),
    Block(Magnitude),
    /// Below 0, it drains the track.
    Heal(Magnitude, Term),
    /// With its strength, if it has one, and the one opponent whom it holds against.
    Give(Status, Option<Magnitude>, Option<Typed>),
    Cure(Term),
    Shift(Magnitude, Term),
    Mods(Mods, Coverage),
    Unread(Typed),
}

/// The rolls that some modifiers are for.
#[derive(Clone, Debug, PartialEq)]
pub enum Coverage {
    Unsaid,
    NextAction,
    Rolls(Rolls),
    Statistic(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Whom {
    User,
    Target,
    Team,
}

/// So much, and so many times x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Magnitude {
    pub fixed: i32,
    pub times_x: i32,
}

impl PartialEq for Ability {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, &self.speed) == (&other.text, &other.speed)
    }
}

impl Ability {
    pub fn new(text: Prose, speed: Option<Typed>) -> Self {
        Self { text, speed, reading: OnceLock::new() }
    }

    /// `spec` is that of the sheet's own game.
    pub fn reading(&self, spec: &Spec) -> &Reading {
        self.reading.get_or_init(|| {
            let is_among = |speeds: &[Term]| {
                let typed = self.speed.as_ref();
                typed.is_some_and(|typed| {
                    pick_word("speed", typed, speeds, |it| it.as_str()).is_ok()
                })
            };
            let mut reading = Reading::of(self.text.as_str(), spec, &[]);
            reading.is_instant = is_among(spec.lexicon.instant.as_slice());
            reading.is_passive = is_among(&spec.lexicon.passive);
            // What is always there cannot be for the next action alone.
            for clause in &mut reading.clauses {
                if let Deed::Mods(_, coverage @ Coverage::Unsaid) = &mut clause.deed
                    && reading.is_passive
                {
                    *coverage = Coverage::Rolls(Rolls::All);
                }
            }
            Arc::new(reading)
        })
    }
}

impl Magnitude {
    pub fn at(self, x: i32) -> i32 {
        self.fixed + self.times_x * x
    }

    /// Whichever way it points, however large x is.
    pub fn is_negative(self) -> bool {
        self.at(1000) < 0
    }
}

impl Clause {
    /// Whether it is bad for whoever it falls on.
    pub fn harms(&self) -> bool {
        match &self.deed {
            Deed::Deal(..) | Deed::Extra(_) => true,
            Deed::Give(status, ..) => status.is_harmful,
            Deed::Heal(by, _) | Deed::Shift(by, _) => by.is_negative(),
            Deed::Mods(mods, _) => mods.advantage + mods.bonus < 0,
            Deed::NextBlow(_) | Deed::Block(_) | Deed::Cure(_) | Deed::Unread(_) => false,
        }
    }

    pub fn is_hostile(&self) -> bool {
        self.harms() && self.whom.is_none_or(|whom| whom == Whom::Target)
    }

    pub fn is_unread(&self) -> bool {
        matches!(self.deed, Deed::Unread(_))
    }
}

impl Reading {
    pub fn is_hostile(&self) -> bool {
        self.clauses.iter().any(Clause::is_hostile)
    }

    /// Whether nobody would want it used on themselves.
    pub fn is_only_for_opponents(&self) -> bool {
        let helps =
            |it: &Clause| it.whom != Some(Whom::User) && !it.is_hostile() && !it.is_unread();
        let names_a_target = |it: &Clause| it.is_unread() && it.whom == Some(Whom::Target);
        self.is_resisted
            || ((self.is_hostile() || self.clauses.iter().any(names_a_target))
                && !self.clauses.iter().any(helps))
    }

    pub fn has_x(&self) -> bool {
        self.costs.iter().any(|(amount, _)| amount.times_x != 0)
    }

    pub fn block(&self, x: i32) -> i32 {
        self.clauses
            .iter()
            .map(|it| if let Deed::Block(amount) = it.deed { amount.at(x) } else { 0 })
            .sum()
    }

    pub fn follows_a_win(&self) -> Option<&Term> {
        self.prerequisites
            .iter()
            .find_map(|it| if let Requirement::Wins(defence) = it { Some(defence) } else { None })
    }

    /// Whether it happens by itself as its conditions come true. Any other Instant ability needs a
    /// roll or a blow to add to.
    pub fn goes_off(&self) -> bool {
        let stands_alone = |it: &Clause| match it.deed {
            Deed::Extra(_) | Deed::Block(_) => false,
            Deed::Shift(..) | Deed::Mods(..) if it.rounds.is_none() => false,
            _ => !it.is_hostile(),
        };
        let is_about_its_user =
            |it: &Requirement| !matches!(it, Requirement::Status { whom: Whom::Target, .. });
        let is_prompted =
            !self.prerequisites.is_empty() && self.prerequisites.iter().all(is_about_its_user);
        self.is_instant
            && (self.follows_a_win().is_some()
                || is_prompted && self.clauses.iter().any(stands_alone))
    }
}
