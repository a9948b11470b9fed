//! Whatever a campaign counts: XP, gold, potions, a clock.

use serde::{Deserialize, Serialize};

use crate::ids::{CharacterId, Ticket};
use crate::rules::model::*;
use crate::text::{Name, same};

/// It is a "track" to its users. In the code that word is a number in a conflict.
#[apply(stored!)]
pub struct Counter {
    pub name: Name,
    /// `None` for the table's own.
    pub holder: Option<CharacterId>,
    pub value: i64,
    pub max: Option<i64>,
    pub is_secret: bool,
    /// Whose secret it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keepers: Keepers,
    /// Changes whenever it is set outright, after which no earlier change is taken back from it.
    pub set_by: Ticket,
}

/// A change to one counter. `None` is a counter that is not there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recount {
    pub from: Option<Counter>,
    pub to: Option<Counter>,
}

impl Counter {
    pub const MOST: usize = 200;
    pub const LARGEST: i64 = 999_999_999;
    const MOST_SEGMENTS: i64 = 12;

    /// A secret one is another than a player's of the same name, so that nobody finds it by guessing.
    pub fn is(&self, other: &Self) -> bool {
        self.holder == other.holder
            && self.is_secret == other.is_secret
            && self.keepers.tenure == other.keepers.tenure
            && same(self.name.as_str(), other.name.as_str())
    }

    pub fn is_known_to(&self, audience: Audience) -> bool {
        !self.is_secret || audience.shares_with(&self.keepers)
    }

    /// As near to `value` as it can come.
    pub fn at(&self, value: i64) -> Self {
        let value =
            self.max.map_or(value.clamp(-Self::LARGEST, Self::LARGEST), |max| value.clamp(0, max));
        Self { value, ..self.clone() }
    }

    /// `■■□□ 2/4`
    pub fn shown(&self) -> Phrase {
        let drawn = self.max.filter(|&max| max <= Self::MOST_SEGMENTS);
        let segments = drawn.map(|max| {
            String::from_iter((0..max).map(|at| if at < self.value { '■' } else { '□' }))
        });
        Phrase::Count(segments.into(), self.value, self.max)
    }
}

impl Recount {
    /// It moves a counter by the difference, so that what was counted since in another thread stays.
    pub fn apply(&self, all: &mut Vec<Counter>) {
        let [was, now] = [&self.from, &self.to].map(|it| it.as_ref().map_or(0, |it| it.value));
        let key = self.from.as_ref().or(self.to.as_ref());
        let Some(at) = all.iter().position(|it| key.is_some_and(|key| key.is(it))) else {
            return all.extend(self.to.clone().filter(|_| self.from.is_none()));
        };
        let mut counter = all[at].clone();
        match (&self.from, &self.to) {
            (from, _) if from.as_ref().is_none_or(|it| it.set_by != counter.set_by) => return,
            (_, None) if counter.value == was => return drop(all.remove(at)),
            (Some(from), Some(to)) => {
                counter.max = if from.max == to.max { counter.max } else { to.max };
                counter.is_secret = to.is_secret;
                counter.keepers = to.keepers.clone();
                counter.set_by = to.set_by;
            }
            _ => {}
        }
        all[at] = counter.at(counter.value + now - was);
    }

    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gold(value: i64) -> Option<Counter> {
        Some(Counter {
            name: Name::fixed("Gold"),
            holder: None,
            value,
            max: None,
            is_secret: false,
            keepers: Keepers::default(),
            set_by: Ticket::default(),
        })
    }

    #[test]
    fn taking_a_change_back_leaves_the_later_ones() {
        let set = gold(1).map(|it| Counter { set_by: Ticket(1), ..it });
        for (first, later, left) in [
            ((gold(10), gold(15)), (gold(15), gold(12)), gold(7)),
            ((None, gold(10)), (gold(10), gold(13)), gold(3)),
            ((None, gold(10)), (gold(10), gold(10)), None),
            ((gold(10), None), (None, gold(4)), gold(4)),
            ((gold(3), gold(4)), (gold(4), set.clone()), set),
            ((gold(10), gold(15)), (gold(15), None), None),
        ] {
            let mut all = Vec::from_iter(first.0.clone());
            let [first, later] = [first, later].map(|(from, to)| Recount { from, to });
            [first.clone(), later, first.reversed()].iter().for_each(|it| it.apply(&mut all));
            assert_eq!(all, Vec::from_iter(left));
        }
    }
}
