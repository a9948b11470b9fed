//! Something that a character does, as a file describes it: an action, a defence or a trigger.

use super::{Consequence, Purse, Sequels, WrittenRequirement, count_formulas_in, quantities_in};
use crate::rules::model::ability::Whom;
use crate::rules::model::character::{Period, RestLength, Until};
use crate::rules::model::formula::{Formula, Quantity};
use crate::rules::model::spec::Term;
use crate::text::Typed;

/// Every game with a `move` has it, unless the file has its own action of that name.
pub const MOVE: Term = Term::fixed("Move");
/// An open game's action, for whatever the file does not name.
pub const ANYTHING: Term = Term::fixed("Act");

#[derive(Default)]
pub struct ActionRule {
    pub name: Term,
    /// The entry or the effect that it comes from. `None` for one of the whole game's.
    pub source: Option<Term>,
    pub about: Option<Typed>,
    pub terms: Terms,

    // When it is done.
    pub cost: u8,
    pub is_for_any_time: bool,
    pub together: Option<Together>,
    /// `Some` for a trigger, which nobody declares.
    pub trigger: Option<TriggerRule>,
    /// For a defence: it is made without its maker being asked.
    pub is_automatic: bool,
    /// For a defence: when it is the one to make, of those that can be.
    pub usual: Option<WrittenRequirement>,

    // To whom.
    pub aim: Aim,
    pub most_targets: Option<Formula>,
    pub range: Option<Formula>,
    pub area: Option<Area>,
    /// Its player can name what it makes, which then lasts so long.
    pub names_until: Option<Until>,

    // Its roll.
    pub roll: Option<Term>,
    /// The numbers that it can be rolled with. The first is the usual one.
    pub stats: Vec<Term>,
    pub uses_a_weapon: bool,
    /// Something of it names `spend`.
    pub takes_spend: bool,
    /// What an action must reach when nobody defends. A defence with one is rolled against that
    /// alone, and leaves the attack to its own.
    pub against: Option<Formula>,
    pub defences: Vec<Term>,
    /// What a defence is rolled against, in place of the action's total.
    pub save: Option<Formula>,

    // What it changes.
    /// Once, for whoever does it, before any roll.
    pub first: Vec<Consequence>,
    pub then: Sequels,
}

/// Who can take an action or a choice, and what it costs them.
#[derive(Default)]
pub struct Terms {
    pub holders: Holders,
    pub needs: Option<WrittenRequirement>,
    /// The file's own words for when `needs` does not hold.
    pub why_not: Option<Typed>,
    pub payments: Vec<Payment>,
    pub uses: Option<UsesRule>,
}

/// The kinds of sheet that have something. With none listed, every sheet has it.
#[derive(Default)]
pub struct Holders(pub Vec<Holder>);

#[derive(PartialEq)]
pub enum Holder {
    Players,
    Npcs,
    Entry(Term),
}

pub struct Payment {
    pub purse: Purse,
    pub amount: Formula,
}

pub struct UsesRule {
    pub most: Formula,
    pub period: Period,
}

/// Whom an action is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aim {
    #[default]
    Enemy,
    Ally,
    /// Anyone, or nobody. Only an enemy defends against it.
    Any,
    Own,
    Nobody,
}

/// How a group does an action as one.
#[derive(Clone, Copy, PartialEq)]
pub enum Together {
    /// Each rolls, and the best outcome counts.
    Best,
    /// The one with the best dice rolls for all.
    Strongest,
}

/// The squares that an action covers, when it is aimed at one of them.
pub struct Area {
    pub shape: Shape,
    /// Its radius, or its length.
    pub size: Formula,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    /// Around the square.
    #[default]
    Burst,
    /// From its maker toward the square, as wide as it is long.
    Cone,
    Line,
}

/// What sets a trigger off.
pub enum TriggerRule {
    /// Only a change, by `does`.
    Called,
    TurnStarts,
    TurnEnds,
    Rest(RestLength),
    /// Some damage has got through to them.
    Hurt,
    /// An attack at them has succeeded.
    Hit,
    /// An attack of theirs has.
    Hits,
    /// A foe is about to move out of its range.
    FoeLeaves,
    /// A condition has come to hold.
    Becomes(WrittenRequirement),
}

impl ActionRule {
    /// All that it can change.
    pub fn consequences(&self) -> impl Iterator<Item = &Consequence> {
        self.first.iter().chain(self.then.all())
    }

    /// The amounts with dice in them, in the order of the file.
    pub fn dice_amounts(&self) -> impl Iterator<Item = &Formula> {
        self.then.all().filter_map(Consequence::amount).filter(|amount| amount.has_dice())
    }

    pub fn does_nothing_but_name(&self) -> bool {
        self.names_until.is_some() && self.roll.is_none() && self.consequences().next().is_none()
    }

    /// A player has a weapon and a statistic to choose. The weapon is then `with`, and the
    /// statistic is `aim`.
    pub fn has_two_choices(&self) -> bool {
        self.uses_a_weapon && self.stats.len() > 1
    }

    /// Those outside its conditions and its changes.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let numbers = [&self.most_targets, &self.range, &self.against, &self.save];
        let area = self.area.iter().map(|area| &area.size);
        numbers.into_iter().flatten().chain(area).chain(self.terms.formulas())
    }

    /// All that it names, its roll aside.
    pub fn quantities(&self) -> Vec<Quantity> {
        let mut quantities = quantities_in(&self.terms.needs);
        quantities.extend(self.formulas().flat_map(|formula| formula.quantities.clone()));
        quantities.extend(self.consequences().flat_map(Consequence::quantities));
        for payment in &self.terms.payments {
            if let Purse::WeaponField(name) = &payment.purse {
                quantities.push(Quantity::WeaponField { whom: Whom::User, name: name.clone() });
            }
        }
        quantities
    }

    /// Outside its changes.
    pub fn count_formulas(&self) -> usize {
        self.formulas().count() + count_formulas_in(&self.terms.needs)
    }
}

impl Terms {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let amounts = self.payments.iter().map(|payment| &payment.amount);
        amounts.chain(self.uses.iter().map(|uses| &uses.most))
    }
}
