//! Throwing the dice in an ability's amounts, as it takes hold.
//!
//! Each amount is a numbered roll of its own, and its total is written into the plan. So every
//! target gets the same, and an ability that is resisted throws nothing.

use std::convert::identity;

use crate::rules::game::{Context, Situation};
use crate::rules::model::action::Plan;
use crate::rules::model::character::{AmountToThrow, Change, Impact};
use crate::rules::model::fact::{Entry, Notice};
use crate::rules::model::roll::{Roll, RollPurpose, Throw};
use crate::rules::model::state::{Answer, DeclaredAction};
use crate::rules::play::view::story::turn_stamper;

/// For a plan that is sure to take hold.
pub fn throw_all_amounts(situation: &Situation, plan: &mut Plan, context: &mut Context) {
    loop {
        let next = plan.gifts_mut().find_map(|change| amount_to_throw(change));
        let Some(amount) = next else { return };
        let total = throw(situation, &amount, identity, context);
        write_into(plan, &amount, total);
    }
}

/// Throws the first amount that some impacts of the action at `index` wait for, and says whether
/// there was one. It may be in the plan of a defence.
pub fn throw_an_amount<'a>(
    situation: &mut Situation,
    index: usize,
    mut impacts: impl Iterator<Item = &'a Impact>,
    context: &mut Context,
) -> bool {
    let Some(amount) = impacts.find_map(|Impact(_, change)| amount_to_throw(change)) else {
        return false;
    };
    let DeclaredAction { actor, ticket, .. } = situation.turn.actions[index];
    let total = throw(situation, &amount, turn_stamper(situation, actor, ticket), context);

    let declared = &mut situation.turn.actions[index];
    declared.has_thrown_amounts = true;
    let mut was_in_a_plan = write_into(&mut declared.action.plan, &amount, total);
    for exchange in &mut declared.exchanges {
        if let Answer::Given(defence) = &mut exchange.answer {
            was_in_a_plan |= write_into(&mut defence.plan, &amount, total);
        }
    }
    was_in_a_plan
}

fn amount_to_throw(change: &Change) -> Option<AmountToThrow> {
    if let Change::ToThrow { amount, .. } = change { Some((**amount).clone()) } else { None }
}

/// Says whether the plan had that amount.
fn write_into(plan: &mut Plan, thrown: &AmountToThrow, total: Option<i64>) -> bool {
    let mut had_it = false;
    for gift in plan.gifts_mut() {
        if let Change::ToThrow { amount, change } = gift
            && **amount == *thrown
        {
            *gift = thrown.added_to((**change).clone(), total);
            had_it = true;
        }
    }
    had_it
}

/// Makes the roll, and logs it where `place` puts it. `None` if it cannot be worked out, or the
/// command has too few dice left.
fn throw(
    situation: &Situation,
    amount: &AmountToThrow,
    place: impl Fn(Entry) -> Entry,
    context: &mut Context,
) -> Option<i64> {
    let mut notation = amount.formula.notation().ok()?;
    if notation.usual_dice() > context.dice_left() {
        return None;
    }
    let occasion = situation.occasion(amount.user, RollPurpose::Amount);
    let (throw, number, faces) = context.throw_numbered(occasion, &[], |dice, amendment| {
        notation.modify(amendment.mods).ok()?;
        let rolled = notation.roll(dice).ok()?.into_iter().next()?;
        Some(Throw {
            working: rolled.working().into(),
            total: rolled.total,
            is_hidden: situation.has_secret_numbers(amount.user),
            ..Throw::default()
        })
    });

    let roll = Roll { number, faces, throw: throw?, ..Roll::default() };
    let notice = Notice::RollsAnAmount {
        roll: number,
        name: situation.name_of(amount.user),
        ability: amount.ability.clone(),
        throw: roll.throw.clone().into(),
    };
    let entry = Entry::new(notice).about(&situation.cast[amount.user].sheet);
    context.log(place(entry.with_roll(Some(&roll), None)));
    Some(roll.throw.total)
}
