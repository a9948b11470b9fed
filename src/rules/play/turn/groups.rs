//! One command for several characters.

use crate::rules::game::prelude::*;

/// Where one of them cannot, the rest go ahead and the sender is told why. It is refused only if none can.
pub fn for_each<T>(
    now: &mut Situation,
    all: Vec<(ActorId, T)>,
    by_gm: bool,
    cx: &mut Context,
    act: impl Fn(&mut Situation, ActorId, T, &mut Context) -> Result,
) -> Result {
    let (count, mut failures) = (all.len(), Vec::new());
    for (id, it) in all {
        let (before, said) = ((count > 1).then(|| now.conflict.clone()), cx.traces.events.len());
        if let Err(why) = act(now, id, it, cx) {
            now.conflict = before.ok_or_else(|| why.clone())?;
            cx.traces.events.truncate(said);
            failures.push((id, why));
        }
    }
    if let Some((_, why)) = failures.first().filter(|_| failures.len() == count) {
        return Err(why.clone());
    }
    for (id, why) in failures {
        let told = Notice::LeftOut { name: now.name_of(id), why: why.into() }.into();
        cx.say(if by_gm { Fact::Private(told) } else { Fact::Notice(told) });
    }
    Ok(())
}

/// For a GM's ruling on whomever `who` names.
pub fn for_the_named(
    now: &mut Situation,
    who: &Typed,
    cx: &mut Context,
    act: impl Fn(&mut Situation, ActorId, &mut Context) -> Result,
) -> Result {
    let all = now.cast.find_characters(who)?.into_iter().map(|id| (id, ())).collect();
    for_each(now, all, true, cx, |now, id, (), cx| act(now, id, cx))
}
