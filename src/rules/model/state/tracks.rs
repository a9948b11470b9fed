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
        Phrase::Count { segments: segments.into(), value: self.value, max: self.max }
    }
}

impl Recount {
    /// It moves a counter by the difference, so that what was counted since in another thread stays.
    /// Says whether there was room for all of it.
    pub fn apply(&self, all: &mut Vec<Counter>) -> bool {
        let Some(from) = &self.from else {
            let Some(new) = &self.to else { return true };
            let is_free = !all.iter().any(|other| other.is(new));
            if is_free {
                all.push(new.clone());
            }
            return is_free;
        };
        let Some(at) = all.iter().position(|it| it.is(from) && it.set_by == from.set_by) else {
            return false;
        };
        let now = &all[at];
        if self.to.is_none() && now.value == from.value {
            all.remove(at);
            return true;
        }
        let mut moved = now.clone();
        if let Some(to) = &self.to {
            moved.max = if from.max == to.max { now.max } else { to.max };
            moved.is_secret = to.is_secret;
            moved.keepers = to.keepers.clone();
            moved.set_by = to.set_by;
        }
        let aim = self.to.as_ref().map_or(0, |to| to.value);
        let value = now.value + aim - from.value;
        let is_overdrawn = value < 0 && now.value >= 0 && aim >= 0;
        all[at] = moved.at(value);
        all[at].value == value && !is_overdrawn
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

    fn after_taking_back(
        first: [Option<Counter>; 2],
        later: [Option<Counter>; 2],
    ) -> Option<Vec<Counter>> {
        let mut all = Vec::from_iter(first[0].clone());
        let [first, later] = [first, later].map(|[from, to]| Recount { from, to });
        assert!(first.apply(&mut all) && later.apply(&mut all));
        first.reversed().apply(&mut all).then_some(all)
    }

    #[test]
    fn taking_a_change_back_leaves_the_later_ones() {
        for (first, later, left) in [
            ([gold(10), gold(15)], [gold(15), gold(12)], gold(7)),
            ([None, gold(10)], [gold(10), gold(13)], gold(3)),
            ([None, gold(10)], [gold(10), gold(10)], None),
        ] {
            assert_eq!(after_taking_back(first, later), Some(Vec::from_iter(left)));
        }
    }

    #[test]
    fn what_has_been_spent_set_or_removed_since_cannot_be_taken_back() {
        let set = gold(1).map(|it| Counter { set_by: Ticket(1), ..it });
        let capped = |value| gold(value).map(|it| Counter { max: Some(3), ..it });
        for (first, later) in [
            ([gold(0), gold(2)], [gold(2), gold(1)]),
            ([capped(2), capped(0)], [capped(0), capped(3)]),
            ([gold(10), None], [None, gold(4)]),
            ([gold(3), gold(4)], [gold(4), set]),
            ([gold(10), gold(15)], [gold(15), None]),
        ] {
            assert_eq!(after_taking_back(first, later), None);
        }
    }
}
