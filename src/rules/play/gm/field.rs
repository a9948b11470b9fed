//! What the GM says of the field: its distances, and its traps and falls.

use crate::rules::game::prelude::*;
use crate::rules::play::view::changes::{changes_since, tell_the_blows};

/// Only the distances between these and those change.
pub fn put_at_range(
    now: &mut Situation,
    sides: [&Typed; 2],
    band: &Typed,
    cx: &mut Context,
) -> Result {
    let bands = &now.spec().bands;
    if bands.is_empty() || now.map.is_some() {
        return Err(Refusal::NoRangeToSet);
    }
    let (band, wanted) =
        pick_word("range", band, bands.iter().zip(0..), |(band, _)| band.as_str())?;
    let (these, those) = (now.cast.find_characters(sides[0])?, now.cast.find_characters(sides[1])?);
    let pairs = these.iter().flat_map(|&a| those.iter().map(move |&b| (a.min(b), a.max(b))));
    let pairs = std::collections::BTreeSet::from_iter(pairs.filter(|(a, b)| a != b));
    if pairs.is_empty() {
        return Err(Refusal::Themselves);
    }
    let moves =
        pairs.into_iter().map(|(a, b)| Impact(a, Change::Gap(b, wanted - now.bands_apart(a, b))));
    now.impose(Vec::from_iter(moves), cx);
    let is_secret = these.iter().chain(&those).any(|&id| now.is_concealed(id));
    let [these, those] = [these, those].map(|ids| now.cast.names(&ids).into());
    cx.say(Notice::SetsTheRange { these, those, band: Value::secret_if(is_secret, band) });
    Ok(())
}

/// It goes through the game's own armour and absorbing, and lands at once.
pub fn deal_damage(
    now: &mut Situation,
    who: &Typed,
    (amount, kind): (i32, Option<&Typed>),
    absorb: Option<u8>,
    cx: &mut Context,
) -> Result {
    let (ids, Spec { lexicon, takes_any_skill, .. }) =
        (now.cast.find_characters(who)?, now.rules.spec);
    let usual = lexicon
        .damage
        .first()
        .filter(|_| ids.iter().all(|&id| now.mode.harm(&now.cast[id]).is_some()));
    let usual = usual.ok_or(Refusal::NoHarmHere)?.clone();
    let kinds = lexicon.damage.iter().map(|it| (it, None));
    let kind = kind.map_or(Ok(usual), |it| {
        Term::find_or_coin("type of damage", it, kinds, *takes_any_skill)
    })?;
    if absorb.is_some() && lexicon.absorbing_tracks.is_empty() {
        return Err(Refusal::Unwanted {
            what: Term::fixed("Damage in this game"),
            option: "absorb",
        });
    }
    let blow = |&id: &ActorId| {
        // Those who are down absorb all that they can, since any more is death.
        let unsaid = if now.mode.in_action(&now.cast[id]) { 0 } else { Damage::ALL };
        let absorb = absorb.map_or(unsaid, i32::from);
        now.deliver(
            id,
            [Change::Damage(Damage { amount, kind: kind.clone(), absorb, ..Damage::default() })],
        )
    };
    let (impacts, before) = (Vec::from_iter(ids.iter().flat_map(blow)), now.cast.clone());
    let is_secret = ids.iter().any(|&id| now.is_hidden(id));
    cx.say(Notice::Damages {
        names: now.cast.names(&ids).into(),
        amount,
        kind,
        absorb: Value::secret_if(is_secret, absorb),
    });
    tell_the_blows(now, &impacts, cx);
    now.impose(impacts, cx);
    let changes = changes_since(now, &before);
    if !changes.is_empty() {
        cx.say(Notice::Landed(changes.into()));
    }
    Ok(())
}
