//! The lines about one of a sheet's numbers, and about what damage does to them.

use super::{ManualPart, only_for, period};
use crate::game_file::ruleset::{ANY_NUMBER, NumberRule, Refill, RowRule, Ruleset, TrackRule};
use crate::game_file::words::{Explainer, Standpoint};
use crate::rules::model::fact::Value;
use crate::rules::model::spec::StatSpec;

pub fn number(number: NumberRule, ruleset: &Ruleset) -> Vec<Value> {
    let explainer = Explainer::new(ruleset);
    match number {
        NumberRule::Stat(stat) => vec![ManualPart::Statistic(values(stat).into()).into()],
        NumberRule::Derived(derived) => {
            vec![ManualPart::Derived(explainer.formula(&derived.formula)).into()]
        }
        NumberRule::Track(rule) => track(rule, explainer),
        NumberRule::Row(rule) => vec![row(rule)],
    }
}

/// Those that a statistic can have.
pub fn values(stat: &StatSpec) -> ManualPart {
    let if_limited = |bound: i32, widest: i32| if bound == widest { None } else { Some(bound) };
    let (least, most) = ANY_NUMBER.into_inner();
    ManualPart::Values {
        usual: stat.default.unwrap_or(0),
        least: if_limited(*stat.range.start(), least),
        most: if_limited(*stat.range.end(), most),
    }
}

fn track(rule: &TrackRule, explainer: Explainer) -> Vec<Value> {
    let bounds = ManualPart::TrackStarts {
        start: explainer.formula(&rule.start),
        least: explainer.formula_if_any(rule.min.as_ref()),
        most: explainer.formula_if_any(rule.max.as_ref()),
    };
    let refill = match rule.refill {
        Refill::Each(each) => Some(ManualPart::Refills(period(each, explainer.ruleset))),
        Refill::Never => Some(ManualPart::NeverRefills),
        Refill::AFullRest if rule.is_lasting => Some(ManualPart::Lasts),
        Refill::AFullRest => None,
    };
    let out = ManualPart::OutWhen(explainer.requirement_if_any(&rule.out));
    vec![only_for(&rule.holders), bounds.into(), out.into(), refill.into()]
}

fn row(rule: &RowRule) -> Value {
    let mut slots = Vec::new();
    for slot in &rule.slots {
        slots.push(ManualPart::Worth { name: slot.track.clone(), worth: slot.worth }.into());
    }
    ManualPart::Row { slots, takes_several: rule.takes_several }.into()
}

/// `None` where the file says nothing of it.
pub fn damage(ruleset: &Ruleset) -> Option<Vec<Value>> {
    let rules = &ruleset.damage;
    if rules.kinds.is_empty() && rules.steps.is_empty() {
        return None;
    }
    let steps = Explainer::new(ruleset).seen_from(Standpoint::Hurt).consequences(&rules.steps);
    Some(vec![
        ManualPart::KindsOfDamage(rules.kinds.clone()).into(),
        ManualPart::StepsOfDamage(steps).into(),
    ])
}
