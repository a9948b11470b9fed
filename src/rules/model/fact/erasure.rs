//! Erasing a user's part in a log entry, when they ask for their data to be deleted.

use super::{Entry, Fact, Notice};
use crate::ids::UserId;

impl Entry {
    /// Erases a user's own rolls and their characters' acts, unless that would take somebody
    /// else's words too. Their own words and their id are for the store to find.
    pub fn forget(&mut self, user: UserId, is_their_command: bool, quotes_another: bool) {
        let is_theirs = match self.owner {
            Some(owner) => owner == user,
            None => is_their_command && self.roll.is_some(),
        };
        if is_theirs {
            self.forget_who_it_is_about();
            if !quotes_another {
                self.erase_the_fact();
            }
        }

        // Finished text does not say whose its quotations are, except by what kind of entry it is.
        let quotes_them = is_their_command && (self.owner.is_none() || self.is_a_ruling);
        for text in finished_texts(&mut self.fact) {
            if quotes_them {
                *text = without_quotations(text);
            }
            *text = user.without_mentions_in(text.trim_end());
        }
    }

    /// The bare numbers of an open roll stay.
    fn forget_who_it_is_about(&mut self) {
        self.character = None;
        self.who = None;
        self.owner = None;
        self.picture = None;
        if self.is_secret() {
            self.roll = None;
        }
    }

    fn erase_the_fact(&mut self) {
        let erased = Self::new(Notice::Erased(self.roll_number()));
        *self = Self { roll: self.roll.take(), is_a_ruling: self.is_a_ruling, ..erased };
    }
}

/// Every version of a fact that was logged as finished Markdown.
fn finished_texts(fact: &mut Fact) -> Vec<&mut String> {
    let Fact::Text { for_the_table, for_the_gm, for_the_roller } = fact else { return Vec::new() };
    let mut texts = vec![for_the_table];
    texts.extend(for_the_gm);
    if let Some((_, text)) = for_the_roller {
        texts.push(text);
    }
    texts
}

fn without_quotations(markdown: &str) -> String {
    markdown.split_inclusive('\n').filter(|line| !line.starts_with('>')).collect()
}
