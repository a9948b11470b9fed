//! How a character differs from how they were.

use crate::rules::game::prelude::*;

/// A line for each character who is no longer as they were.
pub fn changes_since(now: &Situation, before: &Cast) -> Vec<Value> {
    before.everyone_ever().filter_map(|(id, was)| change_line(now, id, &was.condition)).collect()
}

pub fn change_line(now: &Situation, id: ActorId, was: &Condition) -> Option<Value> {
    Some(Phrase::Changed(now.name_of(id), changes_in(now, id, was)?).into())
}

/// `None` if there are none.
pub fn changes_in(now: &Situation, id: ActorId, was: &Condition) -> Option<Value> {
    let (actor, mut outward) = (&now.cast[id], Vec::<Value>::new());
    let tracks = now.tracks_of(id).cloned().filter_map(|track| {
        let [old, new] = [was, &actor.condition].map(|it| it.tracks.get(&track).map_or(0, |n| *n));
        (old != new).then(|| Phrase::Shift(track, Some(old), new))
    });
    let squares = was.place.zip(actor.condition.place).map(|(old, new)| (old.square, new.square));
    let moved = squares.filter(|(old, new)| old != new);
    outward.extend(
        moved.map(|(old, new)| Value::secret_if(now.is_concealed(id), Phrase::Moved(old, new))),
    );
    outward.extend((was.gaps != actor.condition.gaps).then(|| Phrase::Regrouped.into()));
    let mut gained = now.effects(id, &actor.condition);
    for old in now.effects(id, was) {
        if let Some(at) = gained.iter().position(|new| *new == old) {
            gained.remove(at);
        }
    }
    gained.retain(|it| it.name() != Some(Shared::OutOfAction));
    outward.extend(tallied(&gained));
    let before = Actor { condition: was.clone(), ..actor.clone() };
    let [was_in, is_in] = [&before, actor].map(|it| now.mode.in_action(it));
    outward.extend((was_in != is_in).then(|| Phrase::InAction(is_in).into()));
    let tracks = Value::commas(tracks);
    (!tracks.is_nothing() || !outward.is_empty()).then(|| {
        outward.insert(0, now.secret_of(id, tracks));
        Value::List(outward)
    })
}

/// What some impacts come to, for each character whom they touch.
pub fn landings(now: &Situation, impacts: &[&Impact]) -> Vec<Landing> {
    let mut touched: BTreeMap<ActorId, Vec<Change>> = BTreeMap::new();
    for Impact(id, change) in impacts {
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
        several => Phrase::Times(several[0].clone().into(), several.len()).into(),
    })
}

/// For damage that no roll tells of. Players see a blow even where they cannot see what is left.
pub fn tell_the_blows(now: &Situation, impacts: &[Impact], cx: &mut Context) {
    let blows = landings(now, &Vec::from_iter(impacts.iter().filter(|it| it.1.damage().is_some())));
    if !blows.is_empty() {
        cx.say(Fact::Landed(blows));
    }
}
