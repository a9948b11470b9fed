//! Wounds, the boxes that take them, and armour.

use std::cmp::Reverse;

use crate::rules::game::prelude::*;
use crate::rules::games::sf::SPEC;
use crate::rules::games::sf::said::Said;
use crate::rules::games::sf::statistic::Characteristic;

vocabulary! {
    /// Least first. Each is also the track that counts its marked boxes.
    pub enum Wound { Minor = "Minor wounds", Major = "Major wounds", Mortal = "Mortal wounds" }
}

vocabulary! {
    enum Track {
        Armour = "Armour hits",
        /// Wounds for which no box was left.
        Excess = "Excess wounds",
    }
}

pub fn tracks() -> Vec<Term> {
    [Wound::terms(), Track::terms()].concat()
}

impl Wound {
    pub fn worse(self) -> Self {
        if self == Self::Minor { Self::Major } else { Self::Mortal }
    }

    /// The sheet's number of boxes, which is also the tier's name.
    pub fn boxes(self) -> Characteristic {
        match self {
            Self::Minor => Characteristic::Minor,
            Self::Major => Characteristic::Major,
            Self::Mortal => Characteristic::Mortal,
        }
    }
}

/// Wounds from two fights at once can outnumber a tier's boxes. The rest go to worse ones, as in one fight.
pub fn starting(sheet: &Sheet) -> Condition {
    let marked = |track: Term| (track.clone(), sheet.harm.get(&track).map_or(0, |n| *n));
    let mut tracks: BTreeMap<Term, i32> = tracks().into_iter().map(marked).collect();
    let mut over = 0;
    for wound in Wound::VARIANTS {
        let marked = tracks.entry(wound.term()).or_default();
        let all = *marked + over;
        *marked = all.min(SPEC.stat(sheet, wound.boxes()).max(0));
        over = all - *marked;
    }
    shift(&mut tracks, Track::Excess.term(), over);
    Condition { tracks, ..Condition::default() }
}

pub fn in_action(condition: &Condition) -> bool {
    condition.track(Track::Excess) == 0
}

/// Healing comes first, then the worst wounds, so the order of the changes does not matter.
pub fn land(actor: &mut Actor, changes: &[&Change]) {
    let (mut blows, mut moves) = (Vec::new(), BTreeMap::<&Term, i32>::new());
    for change in changes {
        match change {
            Change::Harm { track, piercing } => {
                blows.extend(track.read::<Wound>().map(|wound| (wound, *piercing)))
            }
            Change::Move(track, by) => *moves.entry(track).or_default() += by,
            _ => {}
        }
    }
    let was_hurt = Wound::VARIANTS.iter().map(|&wound| actor.condition.track(wound)).sum::<i32>();
    for (track, by) in moves {
        match track.read::<Wound>() {
            // A wound that the GM gives outright passes any armour by.
            Some(wound) if by > 0 => blows.extend((0..by).map(|_| (wound, i32::MAX))),
            _ => shift(&mut actor.condition.tracks, track.clone(), by),
        }
    }
    if Wound::VARIANTS.iter().map(|&wound| actor.condition.track(wound)).sum::<i32>() < was_hurt {
        actor.condition.tracks.insert(Track::Excess.term(), 0);
    }
    blows.sort_by_key(|&(wound, piercing)| (Reverse(wound), Reverse(piercing)));
    for (wound, piercing) in blows {
        let armour =
            SPEC.current(actor, Characteristic::Armour) - actor.condition.track(Track::Armour);
        let has_room = |tier: &&Wound| {
            **tier >= wound && actor.condition.track(**tier) < SPEC.current(actor, tier.boxes())
        };
        let track = match Wound::VARIANTS.iter().find(has_room) {
            _ if armour > piercing => Track::Armour.term(),
            Some(tier) => tier.term(),
            None => Track::Excess.term(),
        };
        shift(&mut actor.condition.tracks, track, 1);
    }
}

fn shift(tracks: &mut BTreeMap<Term, i32>, track: Term, by: i32) {
    let marked = tracks.entry(track).or_default();
    *marked = marked.saturating_add(by).max(0);
}

/// Any rest mends armour and brings a character round. It heals the least wounds first.
pub fn rest(harm: &mut BTreeMap<Term, i32>, wounds: Option<u32>) {
    let mut left = wounds.map_or(i32::MAX, |wounds| i32::try_from(wounds).unwrap_or(i32::MAX));
    for wound in Wound::terms() {
        let marked = harm.entry(wound).or_default();
        let healed = left.min(*marked);
        (*marked, left) = (*marked - healed, left - healed);
    }
    harm.retain(|track, marked| *marked > 0 && track.read::<Wound>().is_some());
}

/// `Minor ■□□ Major □□ Mortal □`
pub fn score(actor: &Actor) -> Value {
    const MOST_DRAWN: i32 = 6;
    let tiers = Wound::VARIANTS.iter().map(|&wound| (wound.boxes(), actor.condition.track(wound)));
    let rows = tiers
        .chain([(Characteristic::Armour, actor.condition.track(Track::Armour))])
        .filter_map(|(name, marked)| {
            let boxes = SPEC.current(actor, name).max(marked);
            let drawn = String::from_iter(
                (0..boxes.min(MOST_DRAWN)).map(|at| if at < marked { '■' } else { '□' }),
            );
            match boxes {
                ..=0 => None,
                1..=MOST_DRAWN => Some(Phrase::Pair { name: name.term(), value: drawn.into() }),
                _ => Some(Phrase::Gauge { track: name.term(), value: marked, most: boxes }),
            }
        });
    let rows = Value::all(rows);
    if rows.is_nothing() { Said::NoBoxes.into() } else { Phrase::Sentences(rows).into() }
}

/// Healing clears boxes, and damage is so many wounds of one tier.
pub fn receive(change: Change) -> Vec<Change> {
    match change {
        Change::Heal(track, by) => vec![Change::Move(track, -by)],
        Change::Damage(Damage { amount, kind, piercing, .. }) => {
            let tier =
                Wound::VARIANTS.iter().find(|it| kind.is(it.boxes())).unwrap_or(&Wound::Minor);
            vec![
                Change::Harm { track: tier.term(), piercing };
                amount.clamp(0, Damage::ALL) as usize
            ]
        }
        other => vec![other],
    }
}
