//! How a character is doing: tracks, timed effects, and the changes that move them.

use std::collections::BTreeMap;

use crate::rules::model::{
    ActorId, Amount, Change, Effect, Modifier, Place, Rolls, Shared, Term, Until, Vocabulary, What,
    apply, stored,
};
use crate::text::same;

#[apply(stored!)]
#[derive(Default)]
pub struct Condition {
    pub tracks: BTreeMap<Term, i32>,
    pub effects: Vec<Effect>,
    pub place: Option<Place>,
    /// Without a map: how many range bands this character's own moves have put between them and
    /// each other character.
    pub gaps: BTreeMap<ActorId, i32>,
}

impl Condition {
    pub fn track(&self, track: impl Vocabulary) -> i32 {
        self.tracks.get(&track.term()).copied().unwrap_or(0)
    }

    pub fn has(&self, name: impl Vocabulary) -> bool {
        self.effects.iter().any(|it| matches!(&it.what, What::Named(n) if n.is(name)))
    }

    /// One game counts it on a track.
    pub fn is_dead(&self) -> bool {
        self.has(Shared::Dead) || self.track(Shared::Dead) > 0
    }

    /// Whether it has an effect of that name, of any strength.
    pub fn bears(&self, name: &Term) -> bool {
        self.effects.iter().any(|it| it.what.name() == Some(name))
    }

    /// Applies a change that means the same in every game.
    pub fn take(&mut self, change: &Change) {
        match change {
            Change::Gain(effect) => self.effects.push(effect.clone()),
            Change::Lose(effect) => {
                if let Some(at) = self.effects.iter().position(|held| held == effect) {
                    self.effects.remove(at);
                }
            }
            Change::Place(place) => self.place = *place,
            Change::Gap(other, by) => *self.gaps.entry(*other).or_default() += by,
            _ => {}
        }
    }

    /// The changes that take away the effects that `which` picks.
    pub fn shed(&self, which: impl Fn(&What) -> bool) -> Vec<Change> {
        self.effects.iter().filter(|it| which(&it.what)).cloned().map(Change::Lose).collect()
    }

    pub fn lose(&self, name: impl Vocabulary) -> Vec<Change> {
        self.shed(|what| *what == What::Named(name.term()))
    }

    /// What effects add to a roll that has these modifiers of its `own`.
    pub fn modifiers(
        &self,
        own: &[Modifier],
        roll: Rolls,
        is_the_next_action: bool,
    ) -> Vec<Modifier> {
        let adds = |stat: &Term| {
            own.iter().any(|it| {
                matches!(it.amount, Amount::Statistic(_)) && same(it.source.as_str(), stat.as_str())
            })
        };
        let each = self.effects.iter().filter_map(|effect| {
            let mods = match &effect.what {
                What::Mods(mods, _) if effect.until == Until::NextAction => {
                    is_the_next_action.then_some(mods)
                }
                What::Mods(mods, on) => on.covers(roll).then_some(mods),
                What::ModsWith(mods, stat) => adds(stat).then_some(mods),
                _ => None,
            };
            Some(Modifier::mods(effect.source.clone(), *mods?))
        });
        each.collect()
    }

    /// What takes away the modifiers that an action has used up.
    pub fn spent(&self) -> Vec<Change> {
        let spent = self.effects.iter().filter(|effect| effect.until == Until::NextAction);
        spent.cloned().map(Change::Lose).collect()
    }

    /// How far effects have moved a statistic.
    pub fn shift(&self, stat: &Term) -> i32 {
        let shifts = self.effects.iter().filter_map(|effect| match &effect.what {
            What::Stat(name, by) if name == stat || same(name.as_str(), stat.as_str()) => Some(by),
            _ => None,
        });
        shifts.sum()
    }
}
