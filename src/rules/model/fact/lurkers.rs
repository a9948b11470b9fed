//! Keeping hidden NPCs out of all that the players are told.
//!
//! A lurker is a hidden NPC who has yet to show that they are there. The rules speak of one as of
//! anyone, and this module then goes over what was said. Where it can, it leaves the lurker out: of
//! a list of names, say. Where the fact would make no sense without them, it is the GM's alone.
//!
//! # How a lurker is recognised
//!
//! - **By identity**, where a fact has one: whom an entry is about, who acts, and on whom changes
//!   land.
//! - **By name**, in a remark, whose values hold names as bare words. A word counts as a lurker if
//!   it is exactly the alias that they go by, such as "Unseen 1". It counts as their team if it is
//!   exactly the name of a team that has only lurkers in it.
//!
//! `rules::play` sees to the two things that this relies on. No character or team in the open has
//! such a name. And an action between a lurker and anyone else ends the lurking first, since a
//! lurker is not recognised by their true name, in finished text, or as the target of an action.

use super::entry::Secret;
use super::secret_filter::has_a_secret;
use super::{Entry, Event, Fact, Landing, Named, Remark, Summary, Value, Voice};
use crate::ids::Identity;
use crate::rules::model::state::{Conflict, Slot};
use crate::text::Name;

/// The characters and teams of a conflict of whom the players do not know.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lurkers {
    /// Each under their alias.
    characters: Vec<Named>,
    /// The teams that have no other members.
    team_names: Vec<Name>,
}

/// Whether something can be told to the players, once lurkers have been left out of it.
#[derive(Clone, Copy, PartialEq)]
enum Disclosure {
    Harmless,
    GivesThemAway,
}

impl Lurkers {
    pub fn of(conflict: &Conflict) -> Self {
        let cast = &conflict.cast;
        let mut lurkers = Self::default();
        for (_, actor) in cast.everyone_ever() {
            if actor.lurks {
                lurkers.characters.push(actor.named());
            }
        }

        // A verdict must be able to name the winning team.
        if !conflict.is_over() {
            let teams = cast.teams().filter(|&team| cast.has_only_lurkers(Slot::Team(team)));
            lurkers.team_names = teams.map(|team| cast[team].name.clone()).collect();
        }
        lurkers
    }

    /// Leaves them out of a command's entries, and makes private those that need them.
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
        // What the GM writes under a lurker's name, the GM means to be read.
        let is_prose =
            entry.is_inline() || entry.speech().is_some_and(|speech| speech.voice != Voice::Unused);
        if is_prose || entry.is_private {
            return;
        }

        let is_about_a_lurker = entry.who.is_some_and(|who| self.include(who));
        let mut fact = entry.fact.clone();
        if is_about_a_lurker || self.leave_out_of_fact(&mut fact) == Disclosure::GivesThemAway {
            entry.is_private = true;
            // The log suggests its characters' names to anyone who searches it.
            entry.character = None;
        } else {
            entry.fact = fact;
        }

        let is_secret = entry.is_private || has_a_secret(&entry.fact);
        entry.secret = is_secret.then(Secret::default);
    }

    pub(super) fn hide_in_summary(&self, summary: &mut Summary) {
        self.leave_out_of_story(&mut summary.story);
        self.leave_out_of_landings(&mut summary.waiting);
        summary.sections.retain(|section| {
            section.team.as_ref().is_none_or(|team| !self.team_names.contains(team))
        });
        for section in &mut summary.sections {
            self.leave_out_of_list(&mut section.lines);
        }
        if let Some(effects) = &mut summary.effects {
            self.leave_out_of_list(effects);
        }
    }

    fn leave_out_of_story(&self, story: &mut Vec<Fact>) {
        story.retain_mut(|fact| self.leave_out_of_fact(fact) == Disclosure::Harmless);
    }

    fn leave_out_of_fact(&self, fact: &mut Fact) -> Disclosure {
        match fact {
            Fact::Declared { who, .. } if self.include(who.identity()) => Disclosure::GivesThemAway,
            Fact::Acted(performance) | Fact::Answered { defence: performance, .. } => {
                if self.include(performance.who.identity()) {
                    return Disclosure::GivesThemAway;
                }
                self.leave_out_of_landings(&mut performance.landed);
                self.leave_out_of_landings(&mut performance.waiting);
                self.leave_out_of_list(&mut performance.after);
                Disclosure::Harmless
            }
            Fact::Landed(landings) => {
                self.leave_out_of_landings(landings);
                if landings.is_empty() { Disclosure::GivesThemAway } else { Disclosure::Harmless }
            }
            Fact::TurnEnded { story, effects, .. } => {
                self.leave_out_of_story(story);
                self.leave_out_of_list(effects);
                Disclosure::Harmless
            }
            // A team's roll for its place in the order is an aside.
            Fact::Aside(Remark(_, values)) if values.iter().any(|value| self.is_a_team(value)) => {
                Disclosure::GivesThemAway
            }
            Fact::Notice(remark) | Fact::Aside(remark) => self.leave_out_of_remark(remark),
            Fact::Rolled(roll) => self.leave_out_of_remark(&mut roll.heading),
            Fact::Declared { .. }
            | Fact::Spoken(_)
            | Fact::Undone { .. }
            | Fact::Private(_)
            | Fact::Text { .. } => Disclosure::Harmless,
        }
    }

    // By identity.

    fn include(&self, who: Identity) -> bool {
        self.characters.iter().any(|lurker| lurker.identity() == who)
    }

    fn leave_out_of_landings(&self, landings: &mut Vec<Landing>) {
        landings.retain(|landing| !self.include(landing.on.identity()));
    }

    // By name.

    /// A remark needs every one of its values.
    fn leave_out_of_remark(&self, Remark(_, values): &mut Remark) -> Disclosure {
        for value in values {
            if self.leave_out_of_value(value) == Disclosure::GivesThemAway {
                return Disclosure::GivesThemAway;
            }
        }
        Disclosure::Harmless
    }

    fn leave_out_of_value(&self, value: &mut Value) -> Disclosure {
        // Even a button to reveal a secret would show that there is one.
        if let Value::Secret(versions) = value {
            let [for_the_gm, for_others] = &mut **versions;
            if self.are_named_in(for_the_gm) {
                *value = std::mem::take(for_others);
            }
        }

        match value {
            Value::Remark(remark) => self.leave_out_of_remark(remark),
            Value::List(items) if !items.is_empty() => {
                self.leave_out_of_list(items);
                // A list of nobody would show that someone had been left out.
                if items.is_empty() { Disclosure::GivesThemAway } else { Disclosure::Harmless }
            }
            _ if self.is_a_character(value) => Disclosure::GivesThemAway,
            _ => Disclosure::Harmless,
        }
    }

    /// Drops each item that is a lurking team, or that would give a lurker away.
    fn leave_out_of_list(&self, items: &mut Vec<Value>) {
        items.retain_mut(|item| {
            !self.is_a_team(item) && self.leave_out_of_value(item) == Disclosure::Harmless
        });
    }

    fn are_named_in(&self, value: &Value) -> bool {
        match value {
            Value::Remark(Remark(_, parts)) | Value::List(parts) => {
                parts.iter().any(|part| self.is_a_team(part) || self.are_named_in(part))
            }
            _ => self.is_a_character(value),
        }
    }

    /// Whether the value is just the alias of one of them.
    fn is_a_character(&self, value: &Value) -> bool {
        self.characters.iter().any(|lurker| spells(value, lurker.name()))
    }

    /// Whether the value is just the name of one of their teams.
    fn is_a_team(&self, value: &Value) -> bool {
        self.team_names.iter().any(|name| spells(value, name))
    }
}

fn spells(value: &Value, name: &Name) -> bool {
    matches!(value, Value::Word(word) if word.as_str() == name.as_str())
}
