//! What one character's numbers come to, by a file's rules.

use super::weapons::field_of;
use crate::game_file::ruleset::{EffectRule, NumberRule, Ruleset, TrackRule};
use crate::rules::game::prelude::*;

/// A character, as far as they are known: whoever an expression calls `self` or `target`.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub ruleset: &'a Ruleset,
    /// `None` is a blank one.
    pub sheet: Option<&'a Sheet>,
    /// `None` is how they are between conflicts.
    pub condition: Option<&'a Condition>,
    pub weapon: Option<&'a Weapon>,
}

/// The least and the most that a track can hold.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub least: i64,
    pub most: i64,
}

impl<'a> Subject<'a> {
    pub fn blank(ruleset: &'a Ruleset) -> Self {
        Self { ruleset, sheet: None, condition: None, weapon: None }
    }

    pub fn at_rest(ruleset: &'a Ruleset, sheet: &'a Sheet) -> Self {
        Self { sheet: Some(sheet), ..Self::blank(ruleset) }
    }

    /// With their first weapon.
    pub fn new(ruleset: &'a Ruleset, sheet: &'a Sheet, condition: &'a Condition) -> Self {
        let weapon = sheet.weapons.values().next();
        Self { ruleset, sheet: Some(sheet), condition: Some(condition), weapon }
    }

    pub fn of(ruleset: &'a Ruleset, actor: &'a Actor) -> Self {
        Self::new(ruleset, &actor.sheet, &actor.condition)
    }

    pub fn effects(self) -> impl Iterator<Item = &'a EffectRule> {
        self.condition.into_iter().flat_map(|condition| self.ruleset.effects_on(condition))
    }

    pub fn number_from(self, formula: &Formula) -> Result<i64, DiceError> {
        formula.number(&self)
    }

    /// Any of their numbers. In an open game, that may be one that the file does not name.
    pub fn number(self, name: &Term) -> Result<i64, DiceError> {
        match self.ruleset.find_number(name.as_str()) {
            Some(NumberRule::Stat(stat)) => Ok(self.statistic(stat)),
            Some(NumberRule::Derived(derived)) => self.number_from(&derived.formula),
            Some(NumberRule::Track(track)) => self.track(track),
            None => Ok(self.unlisted_number(name)),
        }
    }

    pub fn track(self, track: &TrackRule) -> Result<i64, DiceError> {
        match self.in_this_conflict(&track.name) {
            Some(value) => Ok(value),
            None => Ok(self.start(track)?.saturating_add(self.lasting_change(&track.name))),
        }
    }

    pub fn start(self, track: &TrackRule) -> Result<i64, DiceError> {
        match self.stated(&track.name) {
            Some(start) => Ok(start),
            None => self.unaffected().number_from(&track.start),
        }
    }

    /// They always hold the start.
    pub fn bounds(self, track: &TrackRule) -> Result<Bounds, DiceError> {
        let start = self.start(track)?;
        let bound = |formula: &Option<Formula>, usual| {
            formula.as_ref().map_or(Ok(usual), |formula| self.unaffected().number_from(formula))
        };
        Ok(Bounds {
            least: bound(&track.min, 0)?.min(start),
            most: bound(&track.max, start)?.max(start),
        })
    }

    /// How far from its start earlier conflicts have left a track.
    pub fn lasting_change(self, track: &Term) -> i64 {
        let Some(sheet) = self.sheet else { return 0 };
        let harm = |name: &Term| i64::from(sheet.harm.get(name).copied().unwrap_or(0));
        harm(&gained(track)) - harm(track)
    }

    pub fn weapon_field(self, name: &Term) -> RollValue {
        match self.ruleset.weapon_field(name) {
            Some(field) => field_of(self.weapon, field),
            None => RollValue::Number(0),
        }
    }

    fn statistic(self, stat: &StatSpec) -> i64 {
        let usual = i64::from(stat.default.unwrap_or(0));
        let by_effects: i32 =
            self.effects().filter_map(|effect| effect.shifts.get(&stat.name)).sum();
        self.stated(&stat.name).unwrap_or(usual) + i64::from(by_effects) + self.shift(&stat.name)
    }

    fn unlisted_number(self, name: &Term) -> i64 {
        let between_conflicts = || self.stated(name).unwrap_or(0) + self.lasting_change(name);
        self.in_this_conflict(name).unwrap_or_else(between_conflicts) + self.shift(name)
    }

    /// No effect moves a track's start or its bounds.
    fn unaffected(self) -> Self {
        Self { condition: None, ..self }
    }

    fn stated(self, name: &Term) -> Option<i64> {
        self.sheet?.stats.get(name).map(i64::from)
    }

    fn in_this_conflict(self, track: &Term) -> Option<i64> {
        self.condition?.tracks.get(track).copied().map(i64::from)
    }

    /// By an effect of the GM's own making.
    fn shift(self, name: &Term) -> i64 {
        self.condition.map_or(0, |condition| condition.shift(name).into())
    }
}

/// Every name is taken to be their own.
impl Circumstances for Subject<'_> {
    fn value(&self, quantity: &Quantity) -> Result<i64, DiceError> {
        Ok(match quantity {
            Quantity::Number { name, .. } => self.number(name)?,
            Quantity::WeaponField { name, .. } => self.weapon_field(name).number(),
            Quantity::Bears { whom, effect } => (self.bears(*whom, effect) == Some(true)).into(),
            _ => 0,
        })
    }

    fn condition_of(&self, _: Whom) -> Option<&Condition> {
        self.condition
    }

    fn bears(&self, _: Whom, effect: &Term) -> Option<bool> {
        Some(self.condition.is_some_and(|condition| condition.has_status(effect)))
    }
}

/// A sheet's harm is what a track has lost. This is its name there for one that has gone up.
pub fn gained(track: &Term) -> Term {
    [track.as_str(), " gained"].concat().into()
}

/// To a size that is more than any track holds, and safe to add up.
pub fn to_track_size(number: i64) -> i32 {
    number.clamp(-99_999, 99_999) as i32
}
