//! Something that a player can choose about a roll, before it or after.

use super::{ActionRule, Consequence, ModsRule, Terms};
use crate::rules::model::formula::Formula;
use crate::rules::model::spec::Term;
use crate::text::Typed;

#[derive(Default)]
pub struct ChoiceRule {
    pub name: Term,
    pub about: Option<Typed>,
    /// The actions, defences and rolls that it is for. With none, it is for any that is rolled.
    pub on: Vec<Term>,
    pub time: ChoiceTime,
    pub terms: Terms,
    /// How often it can be taken for one roll.
    pub most_times: usize,
    /// It is taken whenever it can be, with nobody asked.
    pub is_automatic: bool,
    /// With any, it is a choice of one of these, and the first is the usual one.
    pub options: Vec<ChoiceOption>,

    pub mods: Vec<ModsRule>,
    pub extra_damage: Vec<ModsRule>,
    /// In place of the roll's own.
    pub total: Option<Formula>,
    pub rerolls: bool,
    /// Its chooser becomes the target, in place of their ally.
    pub takes_their_place: bool,
    pub then: Vec<Consequence>,
}

/// When a choice is made, and by whom.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ChoiceTime {
    #[default]
    BeforeOnesRoll,
    AfterOnesRoll,
    /// By the target of an action that has been rolled.
    AfterARollAtOne,
    /// By an ally of whoever has rolled. To them, that ally is `target`.
    AfterAnAllysRoll,
    /// By an ally of the action's target, who is `target` to them too.
    AfterARollAtAnAlly,
}

#[derive(Clone)]
pub struct ChoiceOption {
    pub name: Term,
    pub value: i32,
}

impl ChoiceRule {
    pub fn is_for(&self, rule: &ActionRule) -> bool {
        if self.on.is_empty() {
            return rule.roll.is_some();
        }
        self.on.contains(&rule.name)
            || rule.roll.as_ref().is_some_and(|roll| self.on.contains(roll))
    }

    /// What a player says to take it. The usual option needs no saying.
    pub fn names_to_take_it(&self) -> Vec<&Term> {
        if self.options.is_empty() {
            return vec![&self.name];
        }
        self.options.iter().map(|option| &option.name).collect()
    }
}
