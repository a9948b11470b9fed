//! Shots, reloading and channelling, which are counted across turns.
//!
//! Each count is an effect on the character, for one task and one item: a weapon or an ability.

use super::weapon::{SfWeapon, UNARMED};
use crate::rules::game::prelude::*;
use crate::rules::games::sf::ability::{self, SfSpeed};
use crate::rules::games::sf::said::Said;

vocabulary! {
    enum ItemTask {
        /// Attacks since the last reload.
        Fired = "fired",
        /// Actions put into the next reload.
        Reloaded = "reloaded",
        /// Actions put into the next casting.
        Channelled = "channelled",
    }
}

/// One character's count of one task, for one item.
struct ItemCount<'a> {
    actor: &'a Actor,
    task: ItemTask,
    item: &'a Term,
}

impl<'a> ItemCount<'a> {
    fn of(actor: &'a Actor, task: ItemTask, item: &'a Term) -> Self {
        Self { actor, task, item }
    }

    fn get(&self) -> i32 {
        let effects = &self.actor.condition.effects;
        effects.iter().find_map(|effect| self.read_from(&effect.kind)).unwrap_or(0)
    }

    fn clear(&self) -> Vec<Change> {
        self.actor.condition.changes_to_lose_if(|what| self.read_from(what).is_some())
    }

    fn set(&self, done: i32, needed: i32) -> Vec<Change> {
        let mut changes = self.clear();
        if done > 0 {
            let item = Some(self.item.clone());
            let progress = EffectKind::Progress { task: self.task.term(), item, done, needed };
            changes.push(Change::Gain(Effect::new(progress, self.task.term(), Until::Removed)));
        }
        changes
    }

    /// The count, if this is the effect that keeps it.
    fn read_from(&self, effect: &EffectKind) -> Option<i32> {
        match effect {
            EffectKind::Progress { task, item: Some(item), done, .. }
                if task.is(self.task) && item == self.item =>
            {
                Some(*done)
            }
            _ => None,
        }
    }
}

pub fn items_to_channel(actor: &Actor) -> Vec<WithChoice> {
    items_where(actor, |item| {
        ItemCount::of(actor, ItemTask::Channelled, item).get() < actions_to_channel(actor, item)
    })
}

pub fn items_to_reload(actor: &Actor) -> Vec<WithChoice> {
    items_where(actor, |item| ItemCount::of(actor, ItemTask::Fired, item).get() > 0)
}

fn items_where(actor: &Actor, is_wanted: impl Fn(&Term) -> bool) -> Vec<WithChoice> {
    let items = actor.sheet.weapons.keys().chain(actor.sheet.abilities.keys());
    items.filter(|item| is_wanted(item)).map(|item| WithChoice::new(item.clone(), "")).collect()
}

pub fn plan_channel(actor: &Actor, action: &mut Action) {
    let item = action.with.clone().unwrap_or(UNARMED);
    let channelled = ItemCount::of(actor, ItemTask::Channelled, &item);
    let needed = actions_to_channel(actor, &item);

    let done = put_actions_in(action, channelled.get(), needed);
    action.plan.before_the_roll = channelled.set(done, needed);
}

pub fn plan_reload(actor: &Actor, action: &mut Action) {
    let item = action.with.clone().unwrap_or(UNARMED);
    let reloaded = ItemCount::of(actor, ItemTask::Reloaded, &item);
    let needed = SfWeapon::of(actor, Some(&item)).reload;

    let done = put_actions_in(action, reloaded.get(), needed);
    if done < needed {
        action.plan.before_the_roll = reloaded.set(done, needed);
    } else {
        action.plan.before_the_roll = reloaded.clear();
        action.plan.before_the_roll.extend(ItemCount::of(actor, ItemTask::Fired, &item).clear());
    }
}

/// Puts the action's cost into a task, having cut it to what the task still needs.
/// Returns how many actions the task has then had.
fn put_actions_in(action: &mut Action, done_before: i32, needed: i32) -> i32 {
    let still_needed = u8::try_from(needed - done_before).unwrap_or(1);
    action.cost = action.cost.min(still_needed).max(1);

    let done = (done_before + i32::from(action.cost)).min(needed);
    action.plan.told = Said::Progress { done, needed }.into();
    done
}

/// The changes that use up a shot, if the weapon is one that needs reloading.
pub fn spend_a_shot(actor: &Actor, name: &Term) -> Result<Vec<Change>> {
    let weapon = SfWeapon::of(actor, Some(name));
    if weapon.reload <= 0 {
        return Ok(Vec::new());
    }

    let fired = ItemCount::of(actor, ItemTask::Fired, name);
    if fired.get() >= weapon.shots {
        return Err(Refusal::because(Said::Empty(name.clone())));
    }
    Ok(fired.set(fired.get() + 1, weapon.shots))
}

/// The changes that use up whatever channelling a weapon or an ability needs.
pub fn spend_channelling(actor: &Actor, item: &Term) -> Result<Vec<Change>> {
    let channelled = ItemCount::of(actor, ItemTask::Channelled, item);
    let done = channelled.get();
    let needed = actions_to_channel(actor, item);
    if done < needed {
        return Err(Refusal::because(Said::NotChannelled { name: item.clone(), done, needed }));
    }
    Ok(channelled.clear())
}

fn actions_to_channel(actor: &Actor, item: &Term) -> i32 {
    match actor.sheet.abilities.get(item).map(ability::speed) {
        Some(Ok(SfSpeed::Channel(actions))) => actions,
        _ => SfWeapon::of(actor, Some(item)).channel,
    }
}
