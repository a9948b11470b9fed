//! What a player would call each name of a formula.

use super::{Explainer, RuleWords, Standpoint};
use crate::game_file::ruleset::{FeatureKind, FieldKind};
use crate::rules::model::ability::Whom;
use crate::rules::model::fact::Value;
use crate::rules::model::formula::{DicePart, Quantity};
use crate::rules::model::spec::Term;

impl Explainer<'_> {
    /// As a number.
    pub(super) fn quantity(self, quantity: &Quantity) -> Value {
        let other = self.other(quantity.whose().unwrap_or(Whom::User));
        let is_the_attack = self.standpoint != Standpoint::Acting;
        let one_if_it_holds = || RuleWords::OneIf(self.fact(quantity, true));
        Value::from(match quantity {
            Quantity::Number { name, .. } => RuleWords::Theirs { other, name: name.clone() },
            Quantity::WeaponField { name, .. } if self.is_a_tag(name) => one_if_it_holds(),
            Quantity::WeaponField { name, .. } => {
                RuleWords::OfTheWeapon { other, field: name.clone() }
            }
            Quantity::Bears { effect: name, .. } => {
                match self.ruleset.catalogue.get(name).map(|feature| &feature.kind) {
                    Some(FeatureKind::Effect { is_valued: true, .. }) => {
                        RuleWords::Theirs { other, name: name.clone() }
                    }
                    Some(FeatureKind::Entry { ranks: 2.., .. }) => {
                        RuleWords::RankIn { other, entry: name.clone() }
                    }
                    _ => one_if_it_holds(),
                }
            }
            Quantity::Most { name, .. } => RuleWords::Full { other, track: name.clone() },
            Quantity::Began { name, .. } => RuleWords::AtTheStart { other, track: name.clone() },

            Quantity::Chosen(name) if self.is_a_choice_of_options(name) => return name.into(),
            Quantity::Chosen(name) => RuleWords::PerChoice(name.clone()),
            Quantity::Spend => RuleWords::TheSpend,
            Quantity::Times => RuleWords::EarlierRolls,
            Quantity::Helpers => RuleWords::Helpers,
            Quantity::Distance => RuleWords::Distance,
            Quantity::Threats => RuleWords::Threats,
            Quantity::Flankers => RuleWords::Flankers,

            Quantity::Amount if self.standpoint == Standpoint::Hurt => RuleWords::TheDamage,
            Quantity::Amount => RuleWords::TheAmount,
            Quantity::Piercing => RuleWords::Piercing,
            Quantity::Resistance => RuleWords::Resistance,
            Quantity::Weakness => RuleWords::Weakness,

            Quantity::Stat => match self.only_statistic {
                Some(name) => return name.into(),
                None => RuleWords::TheStatistic,
            },
            Quantity::Bonus => RuleWords::Modifiers,
            Quantity::Against => RuleWords::NumberToReach,
            Quantity::Total => RuleWords::TheTotal,
            Quantity::Margin => RuleWords::TheMargin,
            Quantity::Degree => RuleWords::Degree,
            Quantity::Failures => RuleWords::Failures,

            Quantity::Beside { group, part } => of_the_dice(*part, Some(group.clone())),
            Quantity::Natural => of_the_dice(DicePart::Sum, None),
            Quantity::Highest => of_the_dice(DicePart::Highest, None),
            Quantity::Lowest => of_the_dice(DicePart::Lowest, None),
            Quantity::Count(face) => RuleWords::DiceShowing(*face),

            Quantity::DefenceTotal => RuleWords::OtherTotal { is_the_attack },
            Quantity::DefenceDegree => RuleWords::OtherDegree { is_the_attack },

            Quantity::BearsFromTheOther { .. }
            | Quantity::IsAnNpc(_)
            | Quantity::ActionIs(_)
            | Quantity::RollIs(_)
            | Quantity::StatIs(_)
            | Quantity::IsItsOwnTarget
            | Quantity::KindIs(_)
            | Quantity::Success
            | Quantity::OutcomeIs(_)
            | Quantity::DefenceSuccess
            | Quantity::DefenceStatIs(_) => one_if_it_holds(),
        })
    }

    pub(super) fn is_a_tag(self, field: &Term) -> bool {
        self.ruleset.weapon_field(field).is_some_and(|field| field.kind == FieldKind::Tag)
    }

    /// And not one of those options.
    fn is_a_choice_of_options(self, name: &Term) -> bool {
        let options = self.ruleset.options.get(name);
        options.is_some_and(|options| options.iter().all(|option| option.name != *name))
    }
}

fn of_the_dice(part: DicePart, group: Option<Term>) -> RuleWords {
    match part {
        DicePart::Sum => RuleWords::SumOfDice(group),
        DicePart::Highest => RuleWords::HighestDie(group),
        DicePart::Lowest => RuleWords::LowestDie(group),
    }
}
