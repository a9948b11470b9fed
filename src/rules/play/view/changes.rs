//! How a character differs from how they were.

use crate::rules::model::{Actor, ActorId, Condition, Conflict, Effect, Settings, veil};
use crate::text::counted;

pub struct Changes {
    tracks: Vec<String>,
    /// What anyone can see.
    outward: Vec<String>,
    is_hidden: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.tracks.is_empty() && self.outward.is_empty()
    }

    /// The list behind `lead`. Whoever may see none of it does not get the lead either.
    pub fn after(&self, lead: &str) -> String {
        let led = |parts: &[String]| {
            if parts.is_empty() { String::new() } else { format!("{lead}{}", parts.join(", ")) }
        };
        veil(self.is_hidden, led(&[&self.tracks[..], &self.outward].concat()), led(&self.outward))
    }
}

impl Conflict {
    /// A line for each character who is no longer as they were.
    pub fn change_lines<'a>(
        &self,
        before: impl Iterator<Item = (ActorId, &'a Condition)>,
        settings: &Settings,
    ) -> Vec<String> {
        let changed =
            before.map(|(id, was)| (self.cast[id].name(), self.changes(id, was, settings)));
        let changed = changed.filter(|(_, changes)| !changes.is_empty());
        changed.map(|(name, changes)| changes.after(&format!("**{name}**: "))).collect()
    }

    pub fn changes(&self, id: ActorId, was: &Condition, settings: &Settings) -> Changes {
        let actor = &self.cast[id];
        let tracks = self.rules.tracks().into_iter().filter_map(|track| {
            let [old, new] =
                [was, &actor.condition].map(|c| c.tracks.get(&track).map_or(0, |n| *n));
            (old != new).then(|| format!("{track} {old} → {new}"))
        });
        let mut outward = Vec::new();
        if let (Some(old), Some(new)) = (was.place, actor.condition.place)
            && old.square != new.square
        {
            outward.push(format!("{} → {}", old.square, new.square));
        }
        outward.extend((was.gaps != actor.condition.gaps).then(|| "moved".to_owned()));
        let mut gained = self.effects(id, &actor.condition);
        for old in self.effects(id, was) {
            if let Some(at) = gained.iter().position(|new| *new == old) {
                gained.remove(at);
            }
        }
        outward.extend(counted(gained.iter().map(ToString::to_string)));
        let before = Actor { condition: was.clone(), ..actor.clone() };
        match (self.rules.in_action(&before), self.rules.in_action(actor)) {
            (true, false) => outward.push("Out of Action".to_owned()),
            (false, true) => outward.push("back In Action".to_owned()),
            _ => {}
        }
        Changes {
            tracks: tracks.collect(),
            outward,
            is_hidden: actor.sheet.rolls_in_secret(settings),
        }
    }

    /// Those that are held, and those that are implied.
    pub fn effects(&self, id: ActorId, condition: &Condition) -> Vec<Effect> {
        let implied =
            self.rules.implied(self, id, condition).into_iter().map(|implied| implied.effect);
        condition.effects.iter().cloned().chain(implied).collect()
    }

    /// With its implied effects.
    pub fn whole_condition(&self, id: ActorId) -> Condition {
        let held = &self.cast[id].condition;
        Condition { effects: self.effects(id, held), ..held.clone() }
    }
}
