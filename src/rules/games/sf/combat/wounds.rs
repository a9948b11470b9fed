//! Wounds, the boxes that take them, and armour.
//!
//! A wound marks a box of armour, unless it pierces that. Otherwise it marks a box of its own tier,
//! or else of a worse one. A wound for which no box is left puts the character Out of Action.

use std::cmp::Reverse;

use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::Characteristic;

vocabulary! {
    /// The tiers, least first. Each is also the track that counts its marked boxes.
    pub enum Wound { Minor = "Minor wounds", Major = "Major wounds", Mortal = "Mortal wounds" }
}

vocabulary! {
    /// The tracks that count the wounds which marked no wound box.
    enum UnboxedWounds {
        TakenByArmour = "Armour hits",
        /// No box was left for them.
        Excess = "Excess wounds",
    }
}

impl Wound {
    pub fn worse(self) -> Self {
        match self {
            Self::Minor => Self::Major,
            Self::Major | Self::Mortal => Self::Mortal,
        }
    }

    /// The number on a sheet that counts this tier's boxes. Its name is the tier's.
    pub fn boxes(self) -> Characteristic {
        match self {
            Self::Minor => Characteristic::Minor,
            Self::Major => Characteristic::Major,
            Self::Mortal => Characteristic::Mortal,
        }
    }
}

pub fn tracks() -> Vec<Term> {
    [Wound::terms(), UnboxedWounds::terms()].concat()
}

pub fn starting_condition(sheet: &Sheet) -> Condition {
    let mut condition = Condition::default();
    for track in tracks() {
        let marked = sheet.harm.get(&track).copied().unwrap_or(0);
        condition.tracks.insert(track, marked);
    }

    // Wounds from two fights at once can outnumber a tier's boxes. The rest go to worse tiers.
    let mut overflow = 0;
    for &tier in Wound::VARIANTS {
        let wounds = condition.track(tier) + overflow;
        let marked = wounds.min(SPEC.base_stat(sheet, tier.boxes()).max(0));
        condition.tracks.insert(tier.term(), marked);
        overflow = wounds - marked;
    }
    add_to_track(&mut condition, UnboxedWounds::Excess.term(), overflow);
    condition
}

pub fn is_in_action(condition: &Condition) -> bool {
    condition.track(UnboxedWounds::Excess) == 0
}

/// A Minor box counts 1, a Major box 2 and a Mortal box 3.
pub fn worth_of_empty_boxes(actor: &Actor) -> i32 {
    let empty =
        |tier: Wound| SPEC.base_stat(&actor.sheet, tier.boxes()) - actor.condition.track(tier);
    empty(Wound::Minor) + 2 * empty(Wound::Major) + 3 * empty(Wound::Mortal)
}

/// An ability's healing clears boxes, and its damage is so many wounds of one tier.
pub fn receive(change: Change) -> Vec<Change> {
    match change {
        Change::Heal(track, amount) => vec![Change::Move(track, -amount)],
        Change::Damage(damage) => {
            let named = Wound::VARIANTS.iter().find(|tier| damage.kind.is(tier.boxes()));
            let tier = named.unwrap_or(&Wound::Minor);
            let wound = Change::Harm { track: tier.term(), piercing: damage.piercing };
            vec![wound; damage.amount.clamp(0, Damage::ALL) as usize]
        }
        other => vec![other],
    }
}

/// A wound that has yet to mark a box. The greater of two is the worse, or else pierces more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct IncomingWound {
    tier: Wound,
    /// How many boxes of armour it passes by.
    piercing: i32,
}

/// Healing comes first, then the worst wounds, so the order of the changes does not matter.
pub fn land(actor: &mut Actor, changes: &[&Change]) {
    let mut incoming = wounds_dealt(changes);

    let marked_before = marked_wound_boxes(&actor.condition);
    for (track, amount) in net_moves(changes) {
        if let Some(tier) = track.read::<Wound>()
            && amount > 0
        {
            // A wound that the GM gives outright passes any armour by.
            incoming.extend(vec![IncomingWound { tier, piercing: i32::MAX }; amount as usize]);
        } else {
            add_to_track(&mut actor.condition, track.clone(), amount);
        }
    }

    // Any healing brings a character back In Action.
    if marked_wound_boxes(&actor.condition) < marked_before {
        actor.condition.tracks.insert(UnboxedWounds::Excess.term(), 0);
    }

    incoming.sort_by_key(|&wound| Reverse(wound));
    for wound in incoming {
        let track = track_that_takes(wound, actor);
        add_to_track(&mut actor.condition, track, 1);
    }
}

fn wounds_dealt(changes: &[&Change]) -> Vec<IncomingWound> {
    let mut wounds = Vec::new();
    for change in changes {
        if let Change::Harm { track, piercing } = change
            && let Some(tier) = track.read()
        {
            wounds.push(IncomingWound { tier, piercing: *piercing });
        }
    }
    wounds
}

/// How far the changes move each track, in all.
fn net_moves<'a>(changes: &[&'a Change]) -> BTreeMap<&'a Term, i32> {
    let mut moves = BTreeMap::new();
    for change in changes {
        if let Change::Move(track, amount) = change {
            *moves.entry(track).or_default() += amount;
        }
    }
    moves
}

fn track_that_takes(wound: IncomingWound, actor: &Actor) -> Term {
    let armour_hits = actor.condition.track(UnboxedWounds::TakenByArmour);
    let armour_left = SPEC.current_stat(actor, Characteristic::Armour) - armour_hits;
    if armour_left > wound.piercing {
        return UnboxedWounds::TakenByArmour.term();
    }

    for &tier in Wound::VARIANTS {
        let has_an_empty_box = actor.condition.track(tier) < SPEC.current_stat(actor, tier.boxes());
        if tier >= wound.tier && has_an_empty_box {
            return tier.term();
        }
    }
    UnboxedWounds::Excess.term()
}

fn marked_wound_boxes(condition: &Condition) -> i32 {
    Wound::VARIANTS.iter().map(|&tier| condition.track(tier)).sum()
}

fn add_to_track(condition: &mut Condition, track: Term, amount: i32) {
    let marked = condition.tracks.entry(track).or_default();
    *marked = marked.saturating_add(amount).max(0);
}

/// Heals so many wounds, least first, or all of them. Any rest mends armour and brings a
/// character round.
pub fn rest(harm: &mut BTreeMap<Term, i32>, wounds_to_heal: Option<u32>) {
    let wounds_to_heal = wounds_to_heal.unwrap_or(u32::MAX);
    let mut healing_left = i32::try_from(wounds_to_heal).unwrap_or(i32::MAX);
    for tier in Wound::terms() {
        let marked = harm.entry(tier).or_default();
        let healed = healing_left.min(*marked);
        *marked -= healed;
        healing_left -= healed;
    }
    harm.retain(|track, marked| *marked > 0 && track.read::<Wound>().is_some());
}

/// `Minor ■□□ Major □□ Mortal □`
pub fn score(actor: &Actor) -> Value {
    let mut rows = Vec::new();
    for &tier in Wound::VARIANTS {
        rows.extend(row_of_boxes(actor, tier.boxes(), actor.condition.track(tier)));
    }
    let armour_hits = actor.condition.track(UnboxedWounds::TakenByArmour);
    rows.extend(row_of_boxes(actor, Characteristic::Armour, armour_hits));

    if rows.is_empty() { Said::NoBoxes.into() } else { Phrase::Sentences(rows.into()).into() }
}

/// A short row is drawn, and a long one is given in numbers.
fn row_of_boxes(actor: &Actor, kind: Characteristic, marked: i32) -> Option<Phrase> {
    const MOST_DRAWN: i32 = 6;

    let boxes = SPEC.current_stat(actor, kind).max(marked);
    match boxes {
        ..=0 => None,
        1..=MOST_DRAWN => {
            let drawn: String =
                (0..boxes).map(|index| if index < marked { '■' } else { '□' }).collect();
            Some(Phrase::Pair { name: kind.term(), value: drawn.into() })
        }
        _ => Some(Phrase::Gauge { track: kind.term(), value: marked, most: boxes }),
    }
}
