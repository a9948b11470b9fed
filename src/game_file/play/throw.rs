//! Throwing a file game's dice, from a request alone.

use super::said::Said;
use super::scope::{MODIFIERS, MOST_DICE_IN_A_LIST, Scope};
use crate::dice::{KeptDie, Notation, RolledFace, Tape, Working};
use crate::game_file::ruleset::{RollRule, Ruleset, quantities_in};
use crate::rules::game::prelude::*;

/// The most dice that Advantage adds, in a roll that sets no limit.
const USUAL_ADVANTAGE_CAP: i32 = 20;

/// One that cannot be worked out comes back with its `fault`.
pub fn throw(ruleset: &Ruleset, request: &RollRequest, dice: &mut dyn Dice) -> Throw {
    let thrown = match &request.kind {
        RollKind::Amounts(action) => throw_amounts(ruleset, request, action, dice),
        _ => throw_roll(ruleset, request, dice),
    };
    thrown.unwrap_or_else(|why| {
        let fault = Remark::from(Said::RollFails(why));
        Throw {
            working: fault.clone().into(),
            fault: Some(fault),
            ..before_the_dice(ruleset, request)
        }
    })
}

/// A throw with all that its outcomes may ask, but for what its dice show.
pub fn before_the_dice(ruleset: &Ruleset, request: &RollRequest) -> Throw {
    let roll = ruleset.roll(&request.kind);
    let asked = roll.map(RollRule::quantities_in_the_outcomes).unwrap_or_default();
    let mut values = RollValues::default();
    // A choice can still be made after the roll, and so can the defence.
    let is_kept = |quantity: &Quantity| {
        asked.contains(quantity)
            && !matches!(quantity, Quantity::Chosen(_) | Quantity::DefenceStatIs(_))
    };
    for (quantity, value) in request.values.iter().filter(|(quantity, _)| is_kept(quantity)) {
        values.set(quantity.clone(), value.clone());
    }
    let scope = scope_of(ruleset, request);
    if scope.bonus != 0 {
        values.set(Quantity::Bonus, RollValue::Number(scope.bonus));
    }
    Throw {
        kind: request.kind.clone(),
        values,
        statistic: scope.stat,
        sources: sources(request),
        ..Throw::default()
    }
}

/// A file has no words of its own for modifiers.
fn sources(request: &RollRequest) -> Value {
    let has_a_size = |modifier: &&Modifier| matches!(modifier.amount, ModifierAmount::Mods(mods) if !mods.is_none());
    let mut sources: Vec<Value> = request
        .modifiers
        .iter()
        .filter(has_a_size)
        .map(|modifier| Spec::default().spell_modifier(modifier))
        .collect();
    sources.extend(request.more_dice_told());
    Value::commas(sources)
}

/// The dice of a roll, with its modifiers, and without any that effects add.
fn notation(ruleset: &Ruleset, request: &RollRequest) -> Result<Notation, DiceError> {
    let scope = scope_of(ruleset, request);
    let roll = ruleset.roll(&request.kind);
    let mut notation = match (&request.kind, roll) {
        (RollKind::Typed(dice), _) => typed_notation(dice, &request.values)?,
        (_, Some(roll)) => first_dice_that_fit(roll, &scope)?,
        (_, None) => return Err(DiceError::NoDice),
    };

    // Where low is good, Advantage and bonuses bring the roll down.
    let direction = if roll.is_some_and(|roll| roll.is_under) { -1 } else { 1 };
    if notation.has_dice() {
        let advantage = Modifier::sum_of_mods(&request.modifiers).advantage;
        notation.modify(Mods::advantage(advantage.saturating_mul(direction)))?;
    }
    notation.cap_advantage(roll.and_then(|roll| roll.advantage_cap).unwrap_or(USUAL_ADVANTAGE_CAP));

    // A roll that names the bonus has its own use for it, such as more dice.
    let uses_the_bonus =
        roll.is_some_and(|roll| roll.quantities_in_the_dice().contains(&Quantity::Bonus));
    if scope.bonus != 0 && !uses_the_bonus {
        notation.add_statistic(MODIFIERS.into(), scope.bonus * i64::from(direction));
    }
    Ok(notation)
}

/// What an expression can ask about some faces, each of which comes with whether it was kept.
fn shown_by(faces: &[RolledFace]) -> Vec<(Quantity, i64)> {
    let kept = || faces.iter().filter(|face| face.is_kept).map(|face| face.value);
    let mut shown = vec![
        (Quantity::Natural, kept().sum()),
        (Quantity::Highest, kept().max().unwrap_or(0)),
        (Quantity::Lowest, kept().min().unwrap_or(0)),
    ];
    let mut counts = BTreeMap::new();
    for face in faces {
        *counts.entry(face.value).or_default() += 1;
    }
    shown.extend(counts.into_iter().map(|(face, count)| (Quantity::Count(face), count)));
    shown
}

fn scope_of<'a>(ruleset: &'a Ruleset, request: &'a RollRequest) -> Scope<'a> {
    let modifiers = &request.modifiers;
    let statistic =
        modifiers.iter().find(|modifier| matches!(modifier.amount, ModifierAmount::Statistic(_)));
    Scope {
        settled: Some(&request.values),
        settled_of_the_target: request.targets.first(),
        stat_name: statistic.map(|modifier| &modifier.source),
        stat: Modifier::sum_of_statistics(modifiers).into(),
        bonus: Modifier::sum_of_mods(modifiers).bonus.into(),
        ..Scope::blank(ruleset)
    }
}

fn first_dice_that_fit(roll: &RollRule, scope: &Scope) -> Result<Notation, DiceError> {
    for dice in &roll.dice {
        if scope.meets(&dice.when)? {
            return scope.notation(&dice.formula);
        }
    }
    Err(DiceError::NoDice)
}

fn typed_notation(dice: &Typed, values: &RollValues) -> Result<Notation, DiceError> {
    Notation::parse_formula(dice.as_str(), &|typed| {
        for (quantity, value) in values.iter() {
            if let Quantity::Number { name, .. } = quantity
                && same_name(name.as_str(), typed.as_str())
            {
                return Ok((name.as_str().into(), value.number()));
            }
        }
        Err(String::new())
    })
}

fn throw_roll(
    ruleset: &Ruleset,
    request: &RollRequest,
    dice: &mut dyn Dice,
) -> Result<Throw, DiceError> {
    let Fallen { total, shown, own, added, mut beside } =
        AllTheDice::of(ruleset, request)?.fall(dice)?;
    let mut throw = before_the_dice(ruleset, request);
    for (quantity, value) in shown {
        throw.values.set(quantity, RollValue::Number(value));
    }
    beside.extend(statistic_not_shown(ruleset, request, &own));
    beside.extend(number_to_get_under(ruleset, request));

    let working = if added.is_empty() {
        own.into()
    } else {
        Phrase::Sum { dice: own.into(), statistics: Value::list(added), flat: Value::default() }
            .into()
    };
    Ok(Throw { working, total, beside: Value::commas(beside), ..throw })
}

/// One that has gone into the dice, and is not in their working since it counted them or was 0.
fn statistic_not_shown(
    ruleset: &Ruleset,
    request: &RollRequest,
    working: &Working,
) -> Option<Value> {
    let scope = scope_of(ruleset, request);
    let name = scope.stat_name?;
    let mut asked = Vec::new();
    for dice in &ruleset.roll(&request.kind)?.dice {
        asked.extend(quantities_in(&dice.when));
        if scope.meets(&dice.when) == Ok(true) {
            asked.extend_from_slice(&dice.formula.quantities);
            break;
        }
    }
    if !asked.contains(&Quantity::Stat) || working.names(name.as_str()) {
        return None;
    }
    Some(Said::RolledWith { statistic: name.clone(), value: scope.stat }.into())
}

/// The roller's own numbers, where a roll under is judged by those. One that is measured against a
/// number has that in its grade.
fn number_to_get_under(ruleset: &Ruleset, request: &RollRequest) -> Option<Value> {
    let roll = ruleset.roll(&request.kind)?;
    if !roll.is_under || roll.is_measured() {
        return None;
    }
    let scope = scope_of(ruleset, request);
    let mut numbers: Vec<Value> = Vec::new();
    for quantity in roll.quantities_in_the_outcomes() {
        let name = match &quantity {
            Quantity::Stat => scope.stat_name,
            Quantity::Number { whom: Whom::User, name } => Some(name),
            _ => None,
        };
        let (Some(name), Ok(value)) = (name, scope.value(&quantity)) else { continue };
        let number = Phrase::Pair { name: name.clone(), value: value.into() }.into();
        if !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    if numbers.is_empty() { None } else { Some(Said::RolledUnder(numbers.into()).into()) }
}

/// Everything that is thrown for one roll.
pub struct AllTheDice<'a> {
    pub own: Notation,
    /// They count toward its total, but are not what `natural` and the like mean.
    pub added: Vec<Notation>,
    /// 1, or −1 where low is good.
    direction: i64,
    pub beside: Vec<(&'a Term, Notation)>,
}

pub struct Fallen {
    pub total: i64,
    /// All that an expression can ask about the dice.
    pub shown: Vec<(Quantity, i64)>,
    pub own: Working,
    pub added: Vec<Working>,
    /// The working of each group that adds nothing to the total.
    pub beside: Vec<Value>,
}

impl<'a> AllTheDice<'a> {
    pub fn of(ruleset: &'a Ruleset, request: &RollRequest) -> Result<Self, DiceError> {
        let roll = ruleset.roll(&request.kind);
        let scope = scope_of(ruleset, request);
        let mut beside = Vec::new();
        for (name, formula) in roll.iter().flat_map(|roll| &roll.beside) {
            beside.push((name, scope.notation(formula)?));
        }
        let added = request.more_dice.iter().map(|(_, dice)| {
            Notation::parse_formula(dice.trim_start_matches('+'), &|_| Err(String::new()))
        });
        Ok(Self {
            own: notation(ruleset, request)?,
            added: added.collect::<Result<_, _>>()?,
            direction: if roll.is_some_and(|roll| roll.is_under) { -1 } else { 1 },
            beside,
        })
    }

    pub fn fall(&self, dice: &mut dyn Dice) -> Result<Fallen, DiceError> {
        let rolled = self.own.roll(dice)?.swap_remove(0);
        let mut fallen = Fallen {
            total: rolled.total,
            shown: shown_by(&rolled.faces()),
            own: rolled.plain_working(),
            added: Vec::new(),
            beside: Vec::new(),
        };
        for notation in &self.added {
            let rolled = notation.roll(dice)?.swap_remove(0);
            fallen.total = fallen.total.saturating_add(rolled.total * self.direction);
            fallen.added.push(rolled.plain_working());
        }
        for (name, notation) in &self.beside {
            let rolled = notation.roll(dice)?.swap_remove(0);
            let faces = rolled.faces();
            let kept = || faces.iter().filter(|face| face.is_kept).map(|face| face.value);
            let parts = [
                (DicePart::Sum, rolled.total),
                (DicePart::Highest, kept().max().unwrap_or(0)),
                (DicePart::Lowest, kept().min().unwrap_or(0)),
            ];
            fallen.shown.extend(
                parts.map(|(part, value)| {
                    (Quantity::Beside { group: (*name).clone(), part }, value)
                }),
            );
            let value = rolled.plain_working().into();
            fallen.beside.push(Phrase::Pair { name: (*name).clone(), value }.into());
        }
        Ok(fallen)
    }
}

/// The dice fall once, and each target's own numbers are then put to them. The working that is
/// shown is the first target's.
fn throw_amounts(
    ruleset: &Ruleset,
    request: &RollRequest,
    action: &Term,
    dice: &mut dyn Dice,
) -> Result<Throw, DiceError> {
    let rule = ruleset.action_from(request.source.as_ref(), action).ok_or(DiceError::NoDice)?;
    let mut throw = before_the_dice(ruleset, request);
    let mut fallen: Vec<Vec<KeptDie>> = rule.dice_amounts().map(|_| Vec::new()).collect();
    let mut workings = Vec::new();

    for target in &request.targets {
        let scope = Scope { settled_of_the_target: Some(target), ..scope_of(ruleset, request) };
        let is_the_first = throw.amounts.is_empty();
        let mut dice_left = MOST_DICE_IN_A_LIST;
        let mut totals = Vec::new();
        for (amount, fallen) in rule.dice_amounts().zip(&mut fallen) {
            let mut tape = Tape::new(std::mem::take(fallen), dice);
            let thrown = scope.throw_amount(amount, &mut tape, &mut dice_left)?;
            *fallen = tape.finish().concat();
            totals.push(thrown.total);
            if is_the_first {
                throw.total = throw.total.saturating_add(thrown.total);
                workings.extend(thrown.working);
            }
        }
        throw.amounts.push(totals);
    }

    let mut workings = workings.into_iter();
    let sum = Phrase::Sum {
        dice: workings.next().into(),
        statistics: Value::list(workings),
        flat: Value::default(),
    };
    Ok(Throw { working: sum.into(), ..throw })
}
