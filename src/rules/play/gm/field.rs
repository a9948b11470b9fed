//! What the GM says of the field: its distances, and its traps and falls.

use std::collections::BTreeSet;

use super::ruling::owe_the_unread;
use crate::rules::game::{Context, Situation};
use crate::rules::model::character::{ActorId, Change, Damage, Impact};
use crate::rules::model::fact::{Notice, Refusal, Result, Value};
use crate::rules::model::spec::{Spec, Term};
use crate::rules::play::view::changes::changes_since;
use crate::rules::play::view::landings::tell_the_blows;
use crate::text::{Typed, pick_word};

/// Puts two groups of characters so many range bands apart, in a conflict without a map. No other
/// distance changes.
pub fn put_at_range(
    situation: &mut Situation,
    [these, those]: [&Typed; 2],
    band: &Typed,
    context: &mut Context,
) -> Result {
    let bands = &situation.spec().range_bands;
    if bands.is_empty() || situation.map.is_some() {
        return Err(Refusal::NoRangeToSet);
    }
    let (band, bands_apart) =
        pick_word("range", band, bands.iter().zip(0..), |(band, _)| band.as_str())?;
    let these = situation.cast.find_characters(these)?;
    let those = situation.cast.find_characters(those)?;
    let pairs = distinct_pairs(&these, &those);
    if pairs.is_empty() {
        return Err(Refusal::Themselves);
    }

    let mut impacts = Vec::new();
    for (first, second) in pairs {
        let further = bands_apart - situation.bands_apart(first, second);
        impacts.push(Impact(first, Change::Gap(second, further)));
    }
    situation.impose(impacts, context);

    let is_secret = these.iter().chain(&those).any(|&id| situation.has_secret_place(id));
    context.say(Notice::SetsTheRange {
        these: situation.cast.names(&these).into(),
        those: situation.cast.names(&those).into(),
        band: Value::secret_if(is_secret, band),
    });
    Ok(())
}

/// Each pair of two different characters once, even if both are in both groups.
fn distinct_pairs(these: &[ActorId], those: &[ActorId]) -> BTreeSet<(ActorId, ActorId)> {
    let mut pairs = BTreeSet::new();
    for &this in these {
        for &that in those.iter().filter(|&&that| that != this) {
            pairs.insert((this.min(that), this.max(that)));
        }
    }
    pairs
}

/// Deals damage that comes from no attack. It meets the game's own armour and absorbing, and lands
/// at once.
pub fn deal_damage(
    situation: &mut Situation,
    who: &Typed,
    (amount, kind): (i32, Option<&Typed>),
    absorb: Option<u8>,
    context: &mut Context,
) -> Result {
    let spec = situation.rules.spec;
    let targets = situation.cast.find_characters(who)?;
    if targets.iter().any(|&id| situation.mode.harm(&situation.cast[id]).is_none()) {
        return Err(Refusal::NoHarmHere);
    }
    if targets.iter().any(|&id| !situation.mode.takes_damage(&situation.cast[id])) {
        return Err(Refusal::NoDamageInThisGame);
    }
    // A game file's first kind is plain damage.
    let is_plain = kind.is_none() && spec.file.is_some();
    let kind = kind_of_damage(spec, kind)?;
    if absorb.is_some() && spec.lexicon.absorbing_tracks.is_empty() {
        let what = Term::fixed("Damage in this game");
        return Err(Refusal::Unwanted { what, option: "absorb" });
    }

    let mut impacts = Vec::new();
    for &id in &targets {
        let absorb = most_absorbed(situation, id, absorb);
        let damage = Damage { amount, kind: kind.clone(), absorb, ..Damage::default() };
        impacts.extend(situation.deliver(id, [Change::Damage(damage)]));
    }

    let is_secret = targets.iter().any(|&id| situation.has_secret_numbers(id));
    context.say(Notice::Damages {
        names: situation.cast.names(&targets).into(),
        amount,
        kind: if is_plain || kind.as_str().is_empty() { None } else { Some(kind) },
        absorb: Value::secret_if(is_secret, absorb),
    });
    tell_the_blows(situation, &impacts, context);

    let cast_before = situation.cast.clone();
    let said: Vec<Value> = impacts.iter().filter_map(|Impact(_, change)| change.words()).collect();
    for &id in &targets {
        let on_them: Vec<Impact> =
            impacts.iter().filter(|Impact(on, _)| *on == id).cloned().collect();
        owe_the_unread(situation, id, &on_them, context);
    }
    situation.impose(impacts, context);
    let mut changes = changes_since(situation, &cast_before);
    changes.extend(said);
    if !changes.is_empty() {
        context.say(Notice::Landed(changes.into()));
    }
    Ok(())
}

/// The kind that the GM has named, or else the game's usual one.
fn kind_of_damage(spec: &Spec, typed: Option<&Typed>) -> Result<Term> {
    let kinds = &spec.lexicon.damage;
    let usual_kind = kinds.first().ok_or(Refusal::NoHarmHere)?;
    let Some(typed) = typed else { return Ok(usual_kind.clone()) };
    let known = kinds.iter().map(|kind| (kind, None));
    Term::find_or_coin("type of damage", typed, known, spec.takes_any_skill)
}

fn most_absorbed(situation: &Situation, id: ActorId, stated: Option<u8>) -> i32 {
    match stated {
        Some(most) => most.into(),
        None if situation.mode.in_action(&situation.cast[id]) => 0,
        // Those who are down absorb all that they can, since any more is death.
        None => Damage::ALL,
    }
}
