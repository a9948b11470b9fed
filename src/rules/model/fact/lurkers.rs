//! NPCs of whom the players do not even know. Whatever names one is for the GM alone, so no rule
//! has to think of them as it speaks.

use super::entry::Secret;
use super::seen::has_a_secret;
use crate::rules::model::*;
use crate::text::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lurkers {
    characters: Vec<Named>,
    /// Those that have no other members.
    teams: Vec<Name>,
}

impl Lurkers {
    pub fn of(conflict: &Conflict) -> Self {
        let cast = &conflict.cast;
        let lurking = cast.everyone_ever().filter(|(_, actor)| actor.lurks);
        // A verdict must be able to name the winner.
        let teams =
            cast.teams().filter(|&team| cast.lurks(Slot::Team(team)) && !conflict.is_over());
        Self {
            characters: lurking.map(|(_, actor)| actor.named()).collect(),
            teams: teams.map(|team| cast[team].name.clone()).collect(),
        }
    }

    pub fn hide_in(&self, events: &mut [Event]) {
        if self.characters.is_empty() {
            return;
        }
        for event in events {
            if let Event::Entry(entry) = event {
                self.hide_in_entry(entry);
            }
        }
    }

    fn hide_in_entry(&self, entry: &mut Entry) {
        // What the GM writes under its name, the GM means to be read.
        let is_prose =
            entry.is_inline() || entry.speech().is_some_and(|it| it.voice != Voice::Unused);
        let is_theirs = self.characters.iter().any(|named| Some(named.0) == entry.who);
        if is_prose || entry.is_private {
            return;
        }
        let mut without_them = entry.fact.clone();
        if is_theirs || self.cannot_be_left_out_of(&mut without_them) {
            // The log offers its characters' names to anyone.
            (entry.is_private, entry.character) = (true, None);
        } else {
            entry.fact = without_them;
        }
        let is_secret = entry.is_private || has_a_secret(&mut entry.fact);
        entry.secret = is_secret.then(Secret::default);
    }

    pub(super) fn hide_in_summary(&self, summary: &mut Summary) {
        summary.story.retain_mut(|fact| !self.cannot_be_left_out_of(fact));
        summary.waiting.retain(|landing| !self.include(&landing.on));
        summary
            .sections
            .retain(|section| section.team.as_ref().is_none_or(|it| !self.teams.contains(it)));
        for section in &mut summary.sections {
            self.leave_out_of(&mut section.lines);
        }
        if let Some(effects) = &mut summary.effects {
            self.leave_out_of(effects);
        }
    }

    fn include(&self, character: &Named) -> bool {
        self.characters.iter().any(|named| named.0 == character.0)
    }

    /// Leaves them out of a fact, unless it is about them and must be hidden whole.
    fn cannot_be_left_out_of(&self, fact: &mut Fact) -> bool {
        match fact {
            Fact::Declared(who, ..) => self.include(who),
            Fact::Acted(performance) | Fact::Answered(performance, ..) => {
                if self.include(&performance.who) {
                    return true;
                }
                performance.landed.retain(|landing| !self.include(&landing.on));
                performance.waiting.retain(|landing| !self.include(&landing.on));
                self.leave_out_of(&mut performance.after);
                false
            }
            Fact::Landed(landings) => {
                if landings.iter().all(|landing| self.include(&landing.on)) {
                    return true;
                }
                landings.retain(|landing| !self.include(&landing.on));
                false
            }
            Fact::Rolled(roll) => self.are_needed_in(&mut roll.heading.1),
            Fact::TurnEnded(_, story, effects) => {
                story.retain_mut(|fact| !self.cannot_be_left_out_of(fact));
                self.leave_out_of(effects);
                false
            }
            Fact::Notice(Remark(_, values)) => self.are_needed_in(values),
            // A team rolls for its place in the order.
            Fact::Aside(Remark(_, values)) => {
                values.iter().any(|value| self.is_their_team(value)) || self.are_needed_in(values)
            }
            Fact::Spoken(_) | Fact::Undone(..) | Fact::Private(_) | Fact::Text(..) => false,
        }
    }

    /// Leaves them out of any lists here, and says whether they are still named, or a list is spent.
    fn are_needed_in(&self, values: &mut [Value]) -> bool {
        let mut are_needed = false;
        for value in values {
            // Even a button to reveal a secret would show that there is one.
            if let Value::Secret(both) = value
                && self.are_named_in(&both[0])
            {
                *value = std::mem::take(&mut both[1]);
            }
            are_needed |= match value {
                Value::Remark(Remark(_, values)) => self.are_needed_in(values),
                Value::List(items) => self.leave_out_of(items),
                other => self.are_named_in(other),
            };
        }
        are_needed
    }

    /// Drops the items that need them, and says whether that was every one.
    fn leave_out_of(&self, items: &mut Vec<Value>) -> bool {
        let had_any = !items.is_empty();
        items.retain_mut(|item| {
            !self.is_their_team(item) && !self.are_needed_in(std::slice::from_mut(item))
        });
        had_any && items.is_empty()
    }

    fn are_named_in(&self, value: &Value) -> bool {
        match value {
            Value::Word(word) => self.characters.iter().any(|it| it.1.as_str() == word.as_str()),
            Value::Remark(Remark(_, values)) | Value::List(values) => {
                values.iter().any(|value| self.is_their_team(value) || self.are_named_in(value))
            }
            _ => false,
        }
    }

    fn is_their_team(&self, item: &Value) -> bool {
        matches!(item, Value::Word(word) if self.teams.iter().any(|team| team.as_str() == word.as_str()))
    }
}
