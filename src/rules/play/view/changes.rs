//! How a character differs from how they were.

use std::collections::BTreeSet;

use crate::rules::game::prelude::*;

/// A line for each character who is no longer as they were.
pub fn changes_since(now: &Situation, before: &Cast) -> Vec<Value> {
    before.everyone_ever().filter_map(|(id, was)| change_line(now, id, &was.condition)).collect()
}

pub fn change_line(now: &Situation, id: ActorId, was: &Condition) -> Option<Value> {
    Some(Phrase::Changed { name: now.name_of(id), changes: changes_in(now, id, was)? }.into())
}

/// `None` if there are none.
pub fn changes_in(now: &Situation, id: ActorId, was: &Condition) -> Option<Value> {
    let actor = &now.cast[id];
    let is = &actor.condition;
    let moves = track_moves(now, id, was, is);
    let tracks = Value::commas(moves.into_iter().map(|it| Phrase::Shift {
        name: it.track,
        from: Some(it.from),
        to: it.to,
    }));

    let mut outward = Vec::new();
    if let Some((from, to)) = was.place.zip(is.place)
        && from.square != to.square
    {
        outward.push(Value::secret_if(
            now.is_concealed(id),
            Phrase::Moved { from: from.square, to: to.square },
        ));
    }
    if was.gaps != is.gaps {
        outward.push(Phrase::Regrouped.into());
    }
    let EffectChanges { gained, lost } = effect_changes(now, id, was, is);
    outward.extend(tallied(&gained));
    outward.extend(lost.into_iter().map(|effect| Phrase::NoLonger(effect).into()));
    let was_in_action = now.mode.in_action(&Actor { condition: was.clone(), ..actor.clone() });
    match (was_in_action, now.mode.in_action(actor)) {
        (true, false) => outward.push(out_of_action(now, id)),
        (false, true) => outward.push(Phrase::InAction { is: true }.into()),
        _ => {}
    }
    if tracks.is_nothing() && outward.is_empty() {
        return None;
    }
    outward.insert(0, now.secret_of(id, tracks));
    Some(Value::List(outward))
}

/// For one who is Out of Action: with when that ends, if it will end by itself.
pub fn out_of_action(now: &Situation, id: ActorId) -> Value {
    let timer = now.cast[id].condition.effects.iter().rfind(|effect| effect.is_a_time_out());
    match timer {
        Some(effect) if once_all_are_back(now).stands(id) => effect.clone().into(),
        _ => Phrase::InAction { is: false }.into(),
    }
}

struct TrackMove {
    track: Term,
    from: i32,
    to: i32,
}

fn track_moves(now: &Situation, id: ActorId, was: &Condition, is: &Condition) -> Vec<TrackMove> {
    let mut moves = Vec::new();
    for track in now.tracks_of(id) {
        let from = was.tracks.get(track).copied().unwrap_or(0);
        let to = is.tracks.get(track).copied().unwrap_or(0);
        if from != to {
            moves.push(TrackMove { track: track.clone(), from, to });
        }
    }
    moves
}

/// Out of Action is in neither, since it is told apart.
struct EffectChanges {
    gained: Vec<Effect>,
    lost: Vec<Effect>,
}

fn effect_changes(now: &Situation, id: ActorId, was: &Condition, is: &Condition) -> EffectChanges {
    let mut gained = now.effects(id, is);
    let mut lost = Vec::new();
    for old in now.effects(id, was) {
        match gained.iter().position(|new| new.is_still(&old)) {
            Some(at) => drop(gained.remove(at)),
            None => lost.push(old),
        }
    }
    let is_dead = gained.iter().any(|effect| effect.name() == Some(Shared::Dead));
    lost.retain(|old| {
        let is_renewed = gained.iter().any(|new| new.what == old.what);
        // The action that uses one of these up is all there is to tell of it.
        let is_used_up =
            old.until == Until::NextAction || matches!(old.what, What::Progress { .. });
        !is_dead && !is_renewed && !is_used_up && old.name() != Some(Shared::OutOfAction)
    });
    gained.retain(|effect| effect.name() != Some(Shared::OutOfAction));
    EffectChanges { gained, lost }
}

/// What the landed lines that `wanted` picks have really done to each character whom they touch.
pub fn what_landed(now: &Situation, wanted: impl Fn(Cause) -> bool) -> Vec<Landing> {
    let impacts = now.ledger.impacts(true, &wanted);
    let mut all = Vec::new();
    for id in BTreeSet::from_iter(impacts.iter().map(|impact| impact.0)) {
        let meant = Vec::from_iter(impacts.iter().filter(|it| it.0 == id).map(|it| &it.1));
        let land = |actor: &mut Actor, changes: &[&Change]| now.mode.land(actor, changes);
        let (before, after) = now.ledger.around(&now.cast, id, &wanted, land);
        let changes = real_changes(now, id, &meant, &before.condition, &after.condition);
        let is_out = now.mode.in_action(&before) && !now.mode.in_action(&after);
        if is_out || !changes.is_empty() {
            all.push(Landing {
                on: now.cast[id].named(),
                changes,
                is_hidden: now.is_hidden(id),
                is_out,
            });
        }
    }
    all
}

fn real_changes(
    now: &Situation,
    id: ActorId,
    meant: &[&Change],
    was: &Condition,
    is: &Condition,
) -> Vec<Change> {
    let blows = Vec::from_iter(meant.iter().filter_map(|change| change.damage()));
    let moves = track_moves(now, id, was, is);
    // The table sees a blow land on one whose numbers are hidden, but not which track takes it.
    let blows_say_it_all =
        !blows.is_empty() && (is_just_the_damage(now, &blows, &moves) || now.is_hidden(id));

    let mut changes = Vec::from_iter(blows.into_iter().cloned().map(Change::Damage));
    if !blows_say_it_all {
        changes.extend(moves.iter().map(|it| Change::Move(it.track.clone(), it.to - it.from)));
    }
    // What was meant to move a track and moved none, such as healing at full health, says so.
    if moves.is_empty() {
        for track in now.tracks_of(id) {
            if meant.iter().any(|change| is_aimed_at(change, track)) {
                changes.push(Change::Move(track.clone(), 0));
            }
        }
    }
    let EffectChanges { gained, lost } = effect_changes(now, id, was, is);
    changes.extend(gained.into_iter().map(Change::Gain));
    changes.extend(lost.into_iter().map(Change::Lose));
    changes.extend(meant.iter().filter(|change| change.unread().is_some()).copied().cloned());
    changes
}

/// Whether the first track alone has moved, and by just what the blows dealt.
fn is_just_the_damage(now: &Situation, blows: &[&Damage], moves: &[TrackMove]) -> bool {
    let [only] = moves else { return false };
    let dealt: i32 = blows.iter().map(|blow| blow.through.unwrap_or(blow.amount)).sum();
    now.spec().tracks.first() == Some(&only.track) && only.from - only.to == dealt
}

fn is_aimed_at(change: &Change, track: &Term) -> bool {
    match change {
        Change::Move(moved, _) | Change::Restore(moved, _) => moved == track,
        _ => false,
    }
}

/// What some impacts that have yet to land are to do to each character whom they touch.
pub fn landings(now: &Situation, impacts: &[&Impact]) -> Vec<Landing> {
    let mut touched: BTreeMap<ActorId, Vec<Change>> = BTreeMap::new();
    for (index, impact @ Impact(id, change)) in impacts.iter().enumerate() {
        if matches!(change, Change::Set { .. }) && impacts[..index].contains(impact) {
            continue;
        }
        let change = &change.as_a_move(&now.cast[*id].condition);
        // An action's own words say where it leads, and losing an effect is only book-keeping.
        if matches!(change, Change::Place(_) | Change::Gap(..) | Change::Lose(_)) {
            continue;
        }
        let changes = touched.entry(*id).or_default();
        let earlier = changes.iter_mut().find_map(|earlier| match (earlier, change) {
            (Change::Move(a, sum), Change::Move(b, by))
                if a == b && sum.signum() == by.signum() =>
            {
                Some((sum, by))
            }
            _ => None,
        });
        match earlier {
            Some((sum, by)) => *sum += by,
            None => changes.push(change.clone()),
        }
    }
    let on = |id: ActorId| now.cast[id].named();
    let landing = |(id, changes)| Landing {
        on: on(id),
        changes,
        is_hidden: now.is_hidden(id),
        is_out: false,
    };
    touched.into_iter().map(landing).collect()
}

/// Neighbours that look alike become one.
pub fn tallied(effects: &[Effect]) -> impl Iterator<Item = Value> {
    let shown = |it: &Effect| match it.until {
        Until::Moment(end) => Until::Moment(Moment { slot: 0, ..end }),
        until => until,
    };
    effects.chunk_by(move |a, b| a.what == b.what && shown(a) == shown(b)).map(|run| match run {
        [only] => only.clone().into(),
        several => Phrase::Times { value: several[0].clone().into(), count: several.len() }.into(),
    })
}

/// For damage that no roll tells of. Players see a blow even where they cannot see what is left.
pub fn tell_the_blows(now: &Situation, impacts: &[Impact], cx: &mut Context) {
    let blows = landings(now, &Vec::from_iter(impacts.iter().filter(|it| it.1.damage().is_some())));
    if !blows.is_empty() {
        cx.say(Fact::Landed(blows));
    }
}
