//! A change whose amount waits for an ability's dice, which are thrown only once it takes hold.

use serde::{Deserialize, Serialize};

use super::{ActorId, Change, Damage, EffectKind};
use crate::rules::model::ability::AmountFormula;
use crate::rules::model::fact::{Phrase, Value};
use crate::rules::model::spec::Term;

/// The amount of one clause of an ability. It is thrown once, however many it falls on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AmountToThrow {
    pub user: ActorId,
    pub ability: Term,
    /// Its clause's place in the ability, which tells it from another with the same dice.
    pub clause: usize,
    /// With its values filled in.
    pub formula: AmountFormula,
    /// 1 or −1.
    pub sign: i32,
    /// Only the GM may read its words.
    pub is_secret: bool,
}

impl AmountToThrow {
    /// The change with this amount added. If that could not be worked out, it is for the GM.
    pub fn added_to(&self, mut change: Change, total: Option<i64>) -> Change {
        let (Some(total), Some(amount)) = (total, change.amount_mut()) else {
            let words = Phrase::Quoted(self.formula.phrase.as_str().into());
            return Change::Unread(Value::secret_if(self.is_secret, words));
        };
        *amount += self.sign * AmountFormula::amount_from(total);
        change
    }
}

impl Change {
    /// The number in it that a formula can stand for.
    pub fn amount_mut(&mut self) -> Option<&mut i32> {
        match self {
            Self::Damage(Damage { amount, .. }) | Self::Heal(_, amount) => Some(amount),
            Self::Gain(effect) => match &mut effect.kind {
                EffectKind::Valued(_, amount) | EffectKind::Stat(_, amount) => Some(amount),
                _ => None,
            },
            Self::ToThrow { change, .. } => change.amount_mut(),
            _ => None,
        }
    }

    /// Its damage, without whatever dice have yet to add.
    pub fn planned_damage(&self) -> Option<&Damage> {
        match self {
            Self::ToThrow { change, .. } => change.planned_damage(),
            _ => self.damage(),
        }
    }

    /// `3`, `2d6` or `3 + 1d6`, if it is damage.
    pub fn planned_damage_told(&self) -> Option<Value> {
        let Self::ToThrow { amount, change } = self else {
            return Some(self.damage()?.amount.into());
        };
        let dice = amount.formula.told();
        if change.damage().is_some_and(|damage| damage.amount == 0) {
            return Some(dice);
        }
        Some(Phrase::Plus(Value::list([change.planned_damage_told()?, dice])).into())
    }

    /// What it comes to if each of its dice shows its highest face.
    pub fn at_its_highest(&self) -> Self {
        let Self::ToThrow { amount, change } = self else { return self.clone() };
        amount.added_to(change.at_its_highest(), amount.formula.highest_total())
    }
}
