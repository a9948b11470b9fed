//! How a text was read, for its owner to check.

use crate::rules::model::*;

worded! {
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

/// Without its sign.
impl From<Magnitude> for Value {
    fn from(magnitude: Magnitude) -> Self {
        let Magnitude { fixed, times_x } =
            if magnitude.is_negative() { magnitude.negated() } else { magnitude };
        match times_x {
            0 => fixed.into(),
            _ => Gloss::Sum {
                times_x: Some(times_x).filter(|it| *it != 1),
                has_x: true,
                fixed: (fixed != 0).then(|| Self::signed(fixed)).into(),
            }
            .into(),
        }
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
            Deed::Give(status, value, against) => Gloss::Gives {
                status: status.name,
                value: value.into(),
                against: against.map(|it| it.as_str().into()),
            },
            Deed::Cure(status) => Gloss::Cures(status),
            Deed::Shift(by, stat) => {
                Gloss::Shifts { stat, is_down: by.is_negative(), by: by.into() }
            }
            Deed::Mods(mods, scope) => {
                let rolls = match scope {
                    Coverage::Unsaid
                        if self.rounds.is_none()
                            && spec.lexicon.unsaid_modifiers
                                == UnsaidModifiers::ForTheNextAction =>
                    {
                        "the next action".into()
                    }
                    Coverage::NextAction => "the next action".into(),
                    Coverage::Rolls(rolls) => rolls.to_string().into(),
                    Coverage::Unsaid => Rolls::All.to_string().into(),
                    Coverage::Statistic(stat) => stat,
                };
                Gloss::Mods { mods: spec.spell_mods(mods), rolls: Some(rolls) }
            }
            Deed::Unread(text) => return Phrase::Quoted(text.as_str().into()).into(),
        };
        let [user, team] = [Whom::User, Whom::Team].map(|it| self.whom == Some(it));
        let is_one = self.rounds.is_some_and(|it| it.times_x == 0 && it.fixed == 1);
        Gloss::Clause {
            deed: deed.into(),
            on_its_user: user,
            on_the_team: team,
            rounds: self.rounds.filter(|_| !is_one).into(),
            is_one,
        }
        .into()
    }
}

impl Reading {
    /// It follows the game's own word for the ability's speed.
    pub fn told(&self, spec: &Spec) -> Value {
        let own =
            crate::dice::Mods { piercing: self.mods.piercing % Damage::ALL, ..self.mods }.if_any();
        let rolled =
            Value::all(self.stat.iter().map(Value::from).chain(own.map(|it| spec.spell_mods(it))));
        let aim = [
            self.range.map(Gloss::Range),
            self.targets.map(Gloss::Targets),
            self.is_resisted.then_some(Gloss::Resisted),
            (!rolled.is_nothing()).then_some(Gloss::RolledWith(rolled)),
            (self.mods.piercing == Damage::ALL).then_some(Gloss::IgnoresArmour),
        ];
        let (unseen, seen): (Vec<_>, Vec<_>) =
            self.prerequisites.iter().partition(|it| matches!(it, Requirement::Unread(_)));
        let (unread, read): (Vec<_>, Vec<_>) = self.clauses.iter().partition(|it| it.is_unread());
        let left = unseen
            .into_iter()
            .map(Requirement::told)
            .chain(unread.into_iter().map(|it| it.told(spec)));
        let costs = Value::all(
            self.costs
                .iter()
                .map(|(by, track)| Gloss::Amount { amount: (*by).into(), of: track.clone() }),
        );
        let (needs, applied) = (
            Value::all(seen.into_iter().map(Requirement::told)),
            Value::all(read.into_iter().map(|it| it.told(spec))),
        );
        Gloss::Whole { aim: Value::all(aim), needs, costs, applied, left: Value::all(left) }.into()
    }
}
