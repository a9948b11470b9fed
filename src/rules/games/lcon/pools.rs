//! Stamina, Strength and Spirit: what damage does to them, and what rest restores.

use super::SPEC;
use super::affliction::Affliction;
use super::gear::DamageType;
use super::statistic::Pool;
use crate::rules::game::prelude::*;

/// The tracks that count afflictions, and death.
pub fn marks() -> impl Iterator<Item = Term> {
    let lasting = Affliction::VARIANTS.iter().filter(|it| it.is_lasting());
    lasting.map(|it| it.term()).chain([Shared::Dead.term()])
}

pub fn maximum(sheet: &Sheet, condition: &Condition, pool: Pool) -> i32 {
    let lowering = Affliction::VARIANTS.iter().filter(|it| it.lowers() == Some(pool));
    (SPEC.stat(sheet, pool) - lowering.map(|&it| condition.track(it)).sum::<i32>()).max(0)
}

pub fn starting(sheet: &Sheet) -> Condition {
    let harm = |track: &Term| sheet.harm.get(track).map_or(0, |n| *n);
    let tracks = marks().map(|mark| (mark.clone(), harm(&mark))).collect();
    let mut condition = Condition { tracks, ..Condition::default() };
    for &pool in Pool::VARIANTS {
        let left = maximum(sheet, &condition, pool) - harm(&pool.term());
        condition.tracks.insert(pool.term(), left.max(0));
    }
    collapse(&mut condition);
    condition
}

/// The marks, and how far each pool is below its maximum.
pub fn harm(Actor { sheet, condition, .. }: &Actor) -> BTreeMap<Term, i32> {
    let mut harm = condition.tracks.clone();
    harm.extend(Pool::VARIANTS.iter().map(|&pool| {
        (pool.term(), (maximum(sheet, condition, pool) - condition.track(pool)).max(0))
    }));
    harm
}

/// Any rest ends Incapacitated. Only a full one heals what lowers a maximum.
pub fn rest(harm: &mut BTreeMap<Term, i32>, amount: Option<u32>) {
    if harm.get(&Shared::Dead.term()) > Some(&0) {
        return;
    }
    harm.retain(|track, left| match amount {
        Some(amount) if track.read::<Pool>().is_some() => {
            *left = left.saturating_sub_unsigned(amount);
            *left > 0
        }
        Some(_) => !track.is(Affliction::Incapacitated),
        None => false,
    });
}

pub fn in_action(condition: &Condition) -> bool {
    condition.track(Affliction::Incapacitated) + condition.track(Shared::Dead) == 0
}

fn collapse(condition: &mut Condition) {
    let is_down =
        condition.track(Pool::Stamina) == 0 || condition.track(Affliction::Incapacitated) > 0;
    condition.tracks.insert(Affliction::Incapacitated.term(), is_down.into());
}

pub fn land(Actor { sheet, condition, .. }: &mut Actor, changes: &[&Change]) {
    let was_down = !in_action(condition);
    let moved = |track: &Term| Change::moved(changes.iter().copied(), track);
    for mark in marks() {
        let count = condition.tracks.entry(mark.clone()).or_default();
        *count = (*count + moved(&mark)).max(0);
    }
    for &pool in Pool::VARIANTS {
        let left =
            (condition.track(pool) + moved(&pool.term())).clamp(0, maximum(sheet, condition, pool));
        condition.tracks.insert(pool.term(), left);
    }
    // Whoever is brought round with nothing to heal them would fall again at once.
    if moved(&Affliction::Incapacitated.term()) < 0 && condition.track(Pool::Stamina) == 0 {
        let least = maximum(sheet, condition, Pool::Stamina).min(1);
        condition.tracks.insert(Pool::Stamina.term(), least);
    }
    let (mut blow, parts) = (Blow::default(), changes.iter().filter_map(|it| it.damage()));
    let unabsorbed: i32 = parts.map(|part| blow.take(condition, part).1).sum();
    condition
        .tracks
        .insert(Pool::Stamina.term(), (condition.track(Pool::Stamina) - unabsorbed).max(0));
    if was_down && unabsorbed + moved(&Affliction::Wounded.term()).max(0) > 0 {
        condition.tracks.insert(Shared::Dead.term(), 1);
    }
    collapse(condition);
}

/// What the earlier parts of one blow have used up, when it deals damage of several types.
#[derive(Default)]
struct Blow {
    has_begun: bool,
    stopped: i32,
    absorbed: i32,
}

impl Blow {
    fn is_worsened(&self, condition: &Condition, damage: &Damage) -> bool {
        condition.has(Affliction::Feeble) && damage.amount > 0 && !self.has_begun
    }

    /// Feeble, then armour, then the defence, then absorbing. Returns what is left before
    /// absorbing, and after.
    fn take(&mut self, condition: &mut Condition, damage: &Damage) -> (i32, i32) {
        let amount = damage.amount + i32::from(self.is_worsened(condition, damage));
        let stopped = (damage.armour + damage.blocked - self.stopped).min(amount).max(0);
        let dealt = if damage.is_halved { (amount - stopped + 1) / 2 } else { amount - stopped };
        let pool = damage.kind.read().unwrap_or(DamageType::Basic).absorbed_by();
        let absorbed = dealt.min(damage.absorb - self.absorbed).min(condition.track(pool)).max(0);
        condition.tracks.insert(pool.term(), condition.track(pool) - absorbed);
        (self.stopped, self.absorbed) = (self.stopped + stopped, self.absorbed + absorbed);
        self.has_begun = true;
        (dealt, dealt - absorbed)
    }
}

/// Notes in each part of a blow how much of it gets through.
pub fn foresee(condition: &Condition, changes: &mut [Change]) {
    let (mut blow, mut condition) = (Blow::default(), condition.clone());
    for change in changes {
        if let Change::Damage(part) = change {
            part.worsened_by =
                blow.is_worsened(&condition, part).then(|| Affliction::Feeble.term());
            part.through = Some(blow.take(&mut condition, part).0);
        }
    }
}

/// The marks as effects, one for each time that they were suffered.
pub fn implied(condition: &Condition) -> Vec<Implied> {
    let is_dead = condition.track(Shared::Dead) > 0;
    let shown = marks().filter(|mark| !(is_dead && mark.is(Affliction::Incapacitated)));
    let each = shown.flat_map(|mark| {
        vec![mark.clone(); condition.tracks.get(&mark).map_or(0, |n| *n) as usize]
    });
    each.map(|mark| {
        let lifted_by = vec![Change::Move(mark.clone(), -1)];
        Implied { effect: Effect::called(mark, Until::Removed), lifted_by }
    })
    .collect()
}

pub fn score(Actor { sheet, condition, .. }: &Actor) -> Value {
    let pools = [(Pool::Stamina, "STM"), (Pool::Strength, "STR"), (Pool::Spirit, "SPR")];
    Value::commas(pools.map(|(pool, short)| Phrase::Gauge {
        track: Term::fixed(short),
        value: condition.track(pool),
        most: maximum(sheet, condition, pool),
    }))
}
