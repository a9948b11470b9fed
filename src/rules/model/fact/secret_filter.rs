//! The one walk over a fact that takes its secrets out.
//!
//! A secret is marked where it lies: by a flag such as `is_hidden`, or by a `Value::Secret` around
//! it. For the GM, the filter lifts each mark. For anyone else it leaves the mark, and empties what
//! is behind it. `report` shows nothing that is still marked, so a field that is missed here leaks
//! nothing.

use super::{
    Audience, Fact, Landing, Notice, Performance, Remark, SideRoll, Summary, ToldAction, Value,
};
use crate::rules::model::character::Change;
use crate::rules::model::roll::{Grade, Throw};
use crate::text::Typed;

/// Whether there is anything in a fact that the table may not read.
pub(super) fn has_a_secret(fact: &Fact) -> bool {
    let mut filter = SecretFilter::new(Audience::Table);
    filter.filter_fact(&mut fact.clone());
    filter.has_met_a_secret
}

/// Takes out what one audience may not read.
pub(super) struct SecretFilter {
    audience: Audience,
    has_met_a_secret: bool,
}

impl SecretFilter {
    pub fn new(audience: Audience) -> Self {
        Self { audience, has_met_a_secret: false }
    }

    /// Notes that there is a secret, and says whether it must be kept from this audience.
    fn withholds_a_secret(&mut self) -> bool {
        self.has_met_a_secret = true;
        self.audience != Audience::Gm
    }

    /// Says whether what this flag marks must be emptied. If not, the flag is cleared.
    fn withholds(&mut self, is_hidden: &mut bool) -> bool {
        *is_hidden = *is_hidden && self.withholds_a_secret();
        *is_hidden
    }

    pub fn filter_summary(&mut self, summary: &mut Summary) {
        self.filter_facts(&mut summary.story);
        self.filter_landings(&mut summary.waiting);
        for section in &mut summary.sections {
            self.filter_value(&mut section.heading);
            self.filter_values(&mut section.lines);
        }
        if let Some(effects) = &mut summary.effects {
            self.filter_values(effects);
        }
    }

    fn filter_facts(&mut self, facts: &mut [Fact]) {
        for fact in facts {
            self.filter_fact(fact);
        }
    }

    pub fn filter_fact(&mut self, fact: &mut Fact) {
        let is_a_party = self.audience.is_party_to(fact);
        match fact {
            Fact::Spoken(speech) => {
                if is_a_party {
                    speech.is_secret = false;
                } else if self.withholds(&mut speech.is_secret) {
                    speech.words.text = Typed::default();
                }
            }
            Fact::Declared { action, .. } => self.filter_action(action),
            Fact::Acted(performance) | Fact::Answered { defence: performance, .. } => {
                self.filter_performance(performance);
            }
            Fact::Rolled(roll) => match roll.secret_of.take() {
                Some(user) if !is_a_party && self.withholds_a_secret() => {
                    *fact = Notice::RollsInSecret { roll: roll.number, user }.into();
                }
                _ => self.filter_side_roll(roll),
            },
            Fact::Landed(landings) => self.filter_landings(landings),
            Fact::TurnEnded { story, effects, .. } => {
                self.filter_facts(story);
                self.filter_values(effects);
            }
            // It holds only what the table saw.
            Fact::Undone { .. } => {}
            Fact::Notice(Remark(_, values)) | Fact::Aside(Remark(_, values)) => {
                self.filter_values(values);
            }
            Fact::Private(remark) => {
                *fact = if self.withholds_a_secret() {
                    Notice::OnlyForTheGm.into()
                } else {
                    Fact::Notice(remark.clone())
                };
            }
            Fact::Text { for_the_table: shown, for_the_gm, for_the_roller } => {
                match (for_the_gm.take(), for_the_roller.take()) {
                    (Some(text), _) if !self.withholds_a_secret() => *shown = text,
                    (_, Some((_, text))) if is_a_party => *shown = text,
                    _ => {}
                }
            }
        }
    }

    fn filter_performance(&mut self, performance: &mut Performance) {
        if let Some(action) = &mut performance.action {
            self.filter_action(action);
        }
        if let Some(roll) = &mut performance.roll {
            self.filter_throw(&mut roll.throw);
        }
        if let Some(grade) = &mut performance.grade {
            self.filter_grade(grade);
        }
        self.filter_value(&mut performance.stated_difficulty);
        self.filter_landings(&mut performance.landed);
        self.filter_landings(&mut performance.waiting);
        self.filter_values(&mut performance.after);
    }

    fn filter_side_roll(&mut self, roll: &mut SideRoll) {
        for (throw, grade) in &mut roll.throws {
            self.filter_throw(throw);
            if let Some(grade) = grade {
                self.filter_grade(grade);
            }
        }
        self.filter_values(&mut roll.after);
    }

    fn filter_action(&mut self, action: &mut ToldAction) {
        self.filter_value(&mut action.numbers);
        self.filter_values(&mut action.course);
    }

    fn filter_values(&mut self, values: &mut [Value]) {
        for value in values {
            self.filter_value(value);
        }
    }

    fn filter_value(&mut self, value: &mut Value) {
        match value {
            Value::Secret(versions) => {
                let [for_the_gm, for_others] = &mut **versions;
                if self.withholds_a_secret() {
                    *for_the_gm = Value::default();
                    self.filter_value(for_others);
                } else {
                    *value = std::mem::take(for_the_gm);
                    self.filter_value(value);
                }
            }
            Value::Remark(Remark(_, values)) | Value::List(values) => self.filter_values(values),
            Value::Action(action) => self.filter_action(action),
            Value::Throw(throw) => self.filter_throw(throw),
            Value::Grade(grade) => self.filter_grade(grade),
            _ => {}
        }
    }

    fn filter_throw(&mut self, throw: &mut Throw) {
        if self.withholds(&mut throw.is_hidden) {
            *throw = Throw { is_hidden: true, ..Throw::default() };
        }
    }

    fn filter_grade(&mut self, grade: &mut Grade) {
        if self.withholds(&mut grade.is_hidden) {
            *grade = without_its_numbers(grade);
        }
        self.filter_value(&mut grade.how);
        self.filter_value(&mut grade.number_to_save);
    }

    fn filter_landings(&mut self, landings: &mut [Landing]) {
        for landing in landings {
            let is_withheld = self.withholds(&mut landing.is_hidden);
            for change in &mut landing.changes {
                if let Change::Unread(words) = change {
                    self.filter_value(words);
                } else if is_withheld {
                    blur(change);
                }
            }
        }
    }
}

/// A hidden grade keeps its outcome, whether it was opposed, and whatever its game has said may be
/// shown of how it was settled.
fn without_its_numbers(grade: &Grade) -> Grade {
    let how_for_others = match &grade.how {
        Value::Secret(versions) => {
            let [_, for_others] = &**versions;
            for_others.clone()
        }
        _ => Value::default(),
    };
    Grade {
        outcome: grade.outcome.clone(),
        opposed: grade.opposed.map(|_| 0),
        how: Value::Secret(Box::new([Value::default(), how_for_others])),
        is_hidden: true,
        is_the_only_outcome: grade.is_the_only_outcome,
        number_to_save: grade.number_to_save.clone(),
        best_of_the_group: grade.best_of_the_group,
        ..Grade::default()
    }
}

/// Leaves only which way a track moved, and whether all, part or none of some damage got through.
fn blur(change: &mut Change) {
    match change {
        Change::Move(_, amount) => *amount = amount.signum(),
        Change::Damage(damage) => {
            if let Some(through) = &mut damage.through {
                let all_got_through = *through >= damage.amount;
                *through = if all_got_through { damage.amount } else { (*through).min(1) };
            }
            damage.armour = 0;
            damage.blocked = 0;
            damage.absorb = 0;
        }
        _ => {}
    }
}
