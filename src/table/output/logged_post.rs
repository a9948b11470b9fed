//! Log entries gathered into the posts that told them, for reading the story back.

use crate::report::{Medium, Passage};
use crate::store::Logged;
use crate::table::prelude::*;

pub use self::LoggedPost as Gathered;

/// A turn's message gains entries while at most this many other posts are made.
const MOST_BETWEEN: usize = 80;

/// One post's entries, oldest first. An entry that no post told stands alone.
pub struct LoggedPost(pub Vec<Logged>);

impl LoggedPost {
    pub fn first(&self) -> &Logged {
        &self.0[0]
    }

    pub fn passages(
        &self,
        audience: Audience,
        medium: Medium,
        keep: impl Fn(&Entry) -> bool,
    ) -> Vec<Passage> {
        let entries = self.0.iter().filter(|it| keep(&it.entry)).map(|it| (&it.entry, it.validity));
        report::story_in(medium, entries, audience)
    }
}

/// Adds entries, oldest first, and takes out the posts to which no later one can belong.
pub fn gather(
    open: &mut Vec<LoggedPost>,
    entries: impl IntoIterator<Item = Logged>,
) -> Vec<LoggedPost> {
    for logged in entries {
        let place = |it: &Logged| it.post.map(|post| (it.stamp.channel, post));
        let mut recent = open.iter_mut().rev().take(MOST_BETWEEN);
        match recent.find(|it| logged.post.is_some() && place(it.first()) == place(&logged)) {
            Some(post) => post.0.push(logged),
            None => open.push(LoggedPost(vec![logged])),
        }
    }
    open.drain(..open.len().saturating_sub(MOST_BETWEEN)).collect()
}

/// For entries that are all at hand, oldest first.
pub fn gather_all(entries: impl IntoIterator<Item = Logged>) -> Vec<LoggedPost> {
    let mut open = Vec::new();
    let closed = gather(&mut open, entries);
    closed.into_iter().chain(open).collect()
}
