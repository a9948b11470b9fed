//! One command for several characters.
//!
//! Where it is refused for one of them, it goes ahead for the rest, and the sender is told why.
//! The whole command is refused only if it works for none.

use crate::rules::game::{Context, Situation};
use crate::rules::model::character::ActorId;
use crate::rules::model::fact::{Fact, Notice, Refusal, Result};
use crate::text::Typed;

/// A character for whom the command was refused.
struct LeftOut {
    id: ActorId,
    why: Refusal,
}

/// Does each character's own part. A GM is told in private of those who were left out.
pub fn for_each_character<Part>(
    situation: &mut Situation,
    parts: Vec<(ActorId, Part)>,
    by_gm: bool,
    context: &mut Context,
    do_part: impl Fn(&mut Situation, Part, &mut Context) -> Result,
) -> Result {
    let count = parts.len();
    let mut left_out = Vec::new();
    for (id, part) in parts {
        let conflict_before = situation.conflict.clone();
        let events_before = context.traces.events.len();
        if let Err(why) = do_part(situation, part, context) {
            situation.conflict = conflict_before;
            context.traces.events.truncate(events_before);
            left_out.push(LeftOut { id, why });
        }
    }

    if left_out.len() == count
        && let Some(first) = left_out.first()
    {
        return Err(first.why.clone());
    }
    for LeftOut { id, why } in left_out {
        let notice = Notice::LeftOut { name: situation.name_of(id), why: why.into() }.into();
        context.say(if by_gm { Fact::Private(notice) } else { Fact::Notice(notice) });
    }
    Ok(())
}

/// Applies a GM's ruling to each character whom `who` names.
pub fn for_each_named(
    situation: &mut Situation,
    who: &Typed,
    context: &mut Context,
    apply_ruling: impl Fn(&mut Situation, ActorId, &mut Context) -> Result,
) -> Result {
    let named = situation.cast.find_characters(who)?;
    let parts = named.into_iter().map(|id| (id, id)).collect();
    let by_gm = true;
    for_each_character(situation, parts, by_gm, context, apply_ruling)
}
