//! An action or defence: as it was typed, and once it is known to be legal.

use serde::{Deserialize, Serialize};

use super::Term;
use super::roster::{ActorId, Roster};
use crate::dice::Mods;
use crate::text::{Prose, Typed, listed};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wish {
    pub action: Option<Typed>,
    pub target: Option<Typed>,
    /// Targets chosen from a menu, by their whole names.
    pub picked: Vec<Typed>,
    pub with: Option<Typed>,
    pub aim: Option<Typed>,
    pub description: Option<Typed>,
    pub mods: Option<Typed>,
    /// Begun from a button, so ask about every choice and take no default.
    pub guided: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub verb: Term,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<ActorId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<Term>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aim: Option<Term>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<Prose>,
    #[serde(default, skip_serializing_if = "Mods::is_none")]
    pub mods: Mods,
    pub nature: Nature,
}

/// What performing an action involves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nature {
    Unrolled,
    Rolled,
    /// Rolled, and then each target may defend.
    Contested,
}

impl Action {
    /// Doing nothing with a turn, in any game.
    pub const PASS: Term = Term::fixed("Pass");
    /// Doing nothing about an attack, in any game.
    pub const WAIVE: Term = Term::fixed("Waive");

    pub fn plain(verb: Term) -> Self {
        let (targets, mods, nature) = (Vec::new(), Mods::NONE, Nature::Unrolled);
        Self { verb, targets, with: None, aim: None, description: None, mods, nature }
    }

    pub fn rolls(&self) -> bool {
        self.nature != Nature::Unrolled
    }

    /// `Offensive against Elf and Dwarf (lower their Decorum)`
    pub fn headline(&self, roster: &Roster) -> String {
        let mut line = self.verb.to_string();
        if !self.targets.is_empty() {
            let toward = if self.nature == Nature::Contested { "against" } else { "for" };
            line += &format!(" {toward} {}", listed(roster.names(&self.targets)));
        }
        line + &self.aim.as_ref().map(|aim| format!(" ({aim})")).unwrap_or_default()
    }

    /// The headline with the statistic, the stated mods and the whole description.
    pub fn in_full(&self, roster: &Roster) -> String {
        let with = self.with.as_ref().map(|with| format!(", with {with}")).unwrap_or_default();
        let mods = if self.mods.is_none() { String::new() } else { format!(", {}", self.mods) };
        format!("{}{with}{mods}{}", self.headline(roster), self.quote())
    }

    pub fn quote(&self) -> String {
        self.description.as_ref().map(Prose::quoted).unwrap_or_default()
    }
}
