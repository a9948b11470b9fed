//! Tells how an ability's text was read, so that its owner can check that.

use super::{Clause, Coverage, Deed, Magnitude, Reading, UnsaidModifiers, Whom};
use crate::dice::Mods;
use crate::rules::model::character::{Damage, Rolls};
use crate::rules::model::fact::{Phrase, Value, worded};
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::{Spec, Term};

worded! {
    /// What can be said of an ability or a requirement.
    "ability": pub enum Gloss {
        Whole { aim: Value, needs: Value, costs: Value, applied: Value, left: Value },
        Sum { times_x: Option<i32>, has_x: bool, fixed: Value },
        Amount { amount: Value, of: Term },
        Deals { amount: Value, kind: Term },
        Extra { amount: Value, is_later: bool },
        Blocks(amount: Value),
        Heals { amount: Value, track: Term, is_lost: bool },
        Gives { status: Term, value: Value, against: Option<Term> },
        Cures(status: Term),
        Shifts { stat: Term, is_down: bool, by: Value },
        Mods { mods: Value, rolls: Option<Term> },
        Clause { deed: Value, on_its_user: bool, on_the_team: bool, rounds: Value, is_one: bool },
        Has { is_the_target: bool, is: bool, status: Term },
        Bound { track: Term, is_low: bool, bound: i32 },
        Wins(defence: Term),
        AttackIs(kind: Term),
        DefenceSucceeds,
        Compares { left: String, sign: &'static str, right: String },
        Not(requirement: Value),
        Range(range: i32),
        Targets(most: usize),
        RolledWith(what: Value),
        Resisted,
        IgnoresArmour,
        GmRulesOn(parts: Value),
        GmAllows(parts: Value),
        For(price: Value),
        Needs(what: Value),
        CannotPay { price: Value, score: Value },
    }
}

impl Reading {
    /// It is worded to follow the game's own word for the ability's speed.
    pub fn told(&self, spec: &Spec) -> Value {
        let mut needs = Vec::new();
        let mut applied = Vec::new();
        let mut left_to_the_gm = Vec::new();
        for requirement in &self.prerequisites {
            match requirement {
                Requirement::Unread(_) => left_to_the_gm.push(requirement.told()),
                _ => needs.push(requirement.told()),
            }
        }
        for clause in &self.clauses {
            if clause.is_unread() {
                left_to_the_gm.push(clause.told(spec));
            } else {
                applied.push(clause.told(spec));
            }
        }

        let costs = self
            .costs
            .iter()
            .map(|cost| Gloss::Amount { amount: cost.amount.into(), of: cost.track.clone() });
        let whole = Gloss::Whole {
            aim: self.aim_told(spec),
            needs: needs.into(),
            costs: Value::all(costs),
            applied: applied.into(),
            left: left_to_the_gm.into(),
        };
        whole.into()
    }

    fn aim_told(&self, spec: &Spec) -> Value {
        let mut rolled_with: Vec<Value> = self.stat.iter().map(Value::from).collect();
        // Piercing of `Damage::ALL` is told as ignoring armour instead.
        let mods = Mods { piercing: self.mods.piercing % Damage::ALL, ..self.mods };
        if !mods.is_none() {
            rolled_with.push(spec.spell_mods(mods));
        }

        Value::all([
            self.range.map(Gloss::Range),
            self.targets.map(Gloss::Targets),
            self.is_resisted.then_some(Gloss::Resisted),
            (!rolled_with.is_empty()).then(|| Gloss::RolledWith(rolled_with.into())),
            (self.mods.piercing == Damage::ALL).then_some(Gloss::IgnoresArmour),
        ])
    }
}

impl Clause {
    pub fn told(&self, spec: &Spec) -> Value {
        let deed = match self.deed.clone() {
            Deed::Deal(amount, kind) => Gloss::Deals { amount: amount.into(), kind },
            Deed::Extra(amount) => Gloss::Extra { amount: amount.into(), is_later: false },
            Deed::NextBlow(amount) => Gloss::Extra { amount: amount.into(), is_later: true },
            Deed::Block(amount) => Gloss::Blocks(amount.into()),
            Deed::Heal(amount, track) => {
                Gloss::Heals { amount: amount.into(), track, is_lost: amount.is_negative() }
            }
            Deed::Give { status, strength, opponent } => Gloss::Gives {
                status: status.name,
                value: strength.into(),
                against: opponent.map(|name| name.as_str().into()),
            },
            Deed::Cure(status) => Gloss::Cures(status),
            Deed::Shift(amount, stat) => {
                Gloss::Shifts { stat, is_down: amount.is_negative(), by: amount.into() }
            }
            Deed::Mods(mods, coverage) => Gloss::Mods {
                mods: spec.spell_mods(mods),
                rolls: Some(self.rolls_covered(coverage, spec)),
            },
            Deed::Unread(text) => return Phrase::Quoted(text.as_str().into()).into(),
        };

        let is_one_round = self.rounds == Some(Magnitude { fixed: 1, times_x: 0 });
        let clause = Gloss::Clause {
            deed: deed.into(),
            on_its_user: self.whom == Some(Whom::User),
            on_the_team: self.whom == Some(Whom::Team),
            rounds: if is_one_round { Value::default() } else { self.rounds.into() },
            is_one: is_one_round,
        };
        clause.into()
    }

    fn rolls_covered(&self, coverage: Coverage, spec: &Spec) -> Term {
        const THE_NEXT_ACTION: Term = Term::fixed("the next action");
        let unsaid_means_the_next_action = self.rounds.is_none()
            && spec.lexicon.unsaid_modifiers == UnsaidModifiers::ForTheNextAction;
        match coverage {
            Coverage::NextAction => THE_NEXT_ACTION,
            Coverage::Unsaid if unsaid_means_the_next_action => THE_NEXT_ACTION,
            Coverage::Unsaid => Rolls::All.to_string().into(),
            Coverage::Rolls(rolls) => rolls.to_string().into(),
            Coverage::Statistic(stat) => stat,
        }
    }
}

/// Gives the size alone. The words around it say which way it points.
impl From<Magnitude> for Value {
    fn from(magnitude: Magnitude) -> Self {
        let Magnitude { fixed, times_x } =
            if magnitude.is_negative() { magnitude.negated() } else { magnitude };
        if times_x == 0 {
            return fixed.into();
        }
        let sum = Gloss::Sum {
            times_x: if times_x == 1 { None } else { Some(times_x) },
            has_x: true,
            fixed: if fixed == 0 { Self::default() } else { Self::signed(fixed) },
        };
        sum.into()
    }
}
