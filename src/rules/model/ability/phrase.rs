//! Tells how an ability's text was read, so that its owner can check that.

use super::{
    AbilityReading, AmountFormula, Clause, ClauseKind, Coverage, Magnitude, UnsaidModifiers, Whom,
};
use crate::dice::Mods;
use crate::rules::model::character::{AffectedRolls, Damage, Period, RestLength, Uses};
use crate::rules::model::fact::{Phrase, Value, worded};
use crate::rules::model::requirement::Requirement;
use crate::rules::model::spec::{Spec, Term};

worded! {
    /// What can be said of an ability or a requirement.
    "ability": pub enum AbilityPhrase {
        Whole { aim: Value, needs: Value, costs: Value, applied: Value, left: Value, uses: Value },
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
        Raises { amount: Value, track: Term },
        Uses { most: i32, period: Term },
        NoUsesLeft,
    }
}

impl AbilityReading {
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

        let costs = self.costs.iter().map(|cost| AbilityPhrase::Amount {
            amount: cost.amount.into(),
            of: cost.track.clone(),
        });
        let whole = AbilityPhrase::Whole {
            aim: self.aim_told(spec),
            needs: needs.into(),
            costs: Value::list(costs),
            applied: applied.into(),
            left: left_to_the_gm.into(),
            uses: self.uses.map(|uses| uses_told(uses, spec)).into(),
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

        Value::list([
            self.range.map(AbilityPhrase::Range),
            self.targets.map(AbilityPhrase::Targets),
            self.is_resisted.then_some(AbilityPhrase::Resisted),
            (!rolled_with.is_empty()).then(|| AbilityPhrase::RolledWith(rolled_with.into())),
            (self.mods.piercing == Damage::ALL).then_some(AbilityPhrase::IgnoresArmour),
        ])
    }
}

fn uses_told(Uses { most, period }: Uses, spec: &Spec) -> AbilityPhrase {
    let period = match period {
        Period::Turn => Term::fixed("turn"),
        Period::Round => Term::fixed("round"),
        Period::Conflict => Term::fixed("conflict"),
        Period::Rest(RestLength(place)) => match spec.rests.get(usize::from(place)) {
            Some(kind) => ["rest (", kind.as_str(), ")"].concat().into(),
            None => Term::fixed("rest"),
        },
    };
    AbilityPhrase::Uses { most, period }
}

impl Clause {
    /// Its formula, or else the size of its amount.
    pub fn amount_told(&self, amount: Magnitude) -> Value {
        self.formula.as_ref().map_or_else(|| amount.into(), AmountFormula::told)
    }

    pub fn told(&self, spec: &Spec) -> Value {
        let deed = match self.kind.clone() {
            ClauseKind::Deal(amount, kind) => {
                AbilityPhrase::Deals { amount: self.amount_told(amount), kind }
            }
            ClauseKind::ExtraDamage(amount) => {
                AbilityPhrase::Extra { amount: self.amount_told(amount), is_later: false }
            }
            ClauseKind::DamageOnNextAttack(amount) => {
                AbilityPhrase::Extra { amount: self.amount_told(amount), is_later: true }
            }
            ClauseKind::Block(amount) => AbilityPhrase::Blocks(self.amount_told(amount)),
            ClauseKind::Heal(amount, track)
                if amount.is_negative() && spec.lexicon.burdens.contains(&track) =>
            {
                AbilityPhrase::Raises { amount: self.amount_told(amount), track }
            }
            ClauseKind::Heal(amount, track) => AbilityPhrase::Heals {
                amount: self.amount_told(amount),
                track,
                is_lost: amount.is_negative(),
            },
            ClauseKind::Give { status, strength, opponent } => AbilityPhrase::Gives {
                status: status.name,
                value: strength.map(|strength| self.amount_told(strength)).into(),
                against: opponent.map(|name| name.as_str().into()),
            },
            ClauseKind::Cure(status) => AbilityPhrase::Cures(status),
            ClauseKind::Shift(amount, stat) => AbilityPhrase::Shifts {
                stat,
                is_down: amount.is_negative(),
                by: self.amount_told(amount),
            },
            ClauseKind::Mods(mods, coverage) => AbilityPhrase::Mods {
                mods: spec.spell_mods(mods),
                rolls: Some(self.rolls_covered(coverage, spec)),
            },
            ClauseKind::Unread(text) => return Phrase::Quoted(text.as_str().into()).into(),
        };

        let is_one_round = self.rounds == Some(Magnitude { fixed: 1, times_x: 0 });
        let clause = AbilityPhrase::Clause {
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
            Coverage::Unsaid => AffectedRolls::All.to_string().into(),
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
        let sum = AbilityPhrase::Sum {
            times_x: if times_x == 1 { None } else { Some(times_x) },
            has_x: true,
            fixed: if fixed == 0 { Self::default() } else { Self::signed(fixed) },
        };
        sum.into()
    }
}
