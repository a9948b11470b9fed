//! Log entries gathered into the posts that told them, for reading the story back.

use crate::report;
use crate::report::{Medium, Passage};
use crate::rules::model::fact::{Audience, Entry};
use crate::store::LoggedEntry;

/// A turn's message gains entries while at most this many other posts are made.
const MOST_OPEN_POSTS: usize = 80;

/// One post's entries, oldest first. There is at least one. An entry that no post told stands
/// alone.
pub struct LoggedPost {
    entries: Vec<LoggedEntry>,
}

impl LoggedPost {
    pub fn entries(&self) -> &[LoggedEntry] {
        &self.entries
    }

    pub fn first(&self) -> &LoggedEntry {
        &self.entries[0]
    }

    /// Tells those of its entries that are wanted.
    pub fn passages(
        &self,
        audience: Audience,
        medium: Medium,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<Passage> {
        let wanted = self.entries.iter().filter(|logged| is_wanted(&logged.entry));
        report::story_in(medium, wanted.map(|logged| (&logged.entry, logged.validity)), audience)
    }

    /// Whether an entry was told in this post.
    fn told(&self, logged: &LoggedEntry) -> bool {
        let first = self.first();
        logged.post.is_some()
            && logged.post == first.post
            && logged.stamp.channel == first.stamp.channel
    }
}

/// The latest posts of a log that is being read, to which later entries may still belong.
#[derive(Default)]
pub struct OpenPosts {
    oldest_first: Vec<LoggedPost>,
}

impl OpenPosts {
    /// Adds the log's next entry. If a post can now gain no more, it is taken out and returned.
    pub fn add(&mut self, logged: LoggedEntry) -> Option<LoggedPost> {
        let posts = &mut self.oldest_first;
        match posts.iter_mut().rfind(|post| post.told(&logged)) {
            Some(post) => post.entries.push(logged),
            None => posts.push(LoggedPost { entries: vec![logged] }),
        }
        if posts.len() > MOST_OPEN_POSTS { Some(posts.remove(0)) } else { None }
    }

    /// Takes out all that are left, at the end of the log.
    pub fn close(&mut self) -> Vec<LoggedPost> {
        std::mem::take(&mut self.oldest_first)
    }
}

/// For entries that are all at hand, oldest first.
pub fn gather_all(entries: impl IntoIterator<Item = LoggedEntry>) -> Vec<LoggedPost> {
    let mut open_posts = OpenPosts::default();
    let mut posts = Vec::new();
    for logged in entries {
        posts.extend(open_posts.add(logged));
    }
    posts.extend(open_posts.close());
    posts
}
