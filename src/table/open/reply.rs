//! What a command gives back for its sender, before anything is committed.

use crate::table::error::Result;
use crate::table::input::request::Request;
use crate::table::output::controls::{Menu, Modal};
use crate::table::output::post::Post;

pub enum Reply {
    /// What the command said to the table is the reply.
    Public {
        /// A private word to follow.
        aside: Option<Post>,
    },
    Private(Post),
    Menu(Menu),
    Modal(Modal),
    /// Long work that gives the reply, for a command that only looks. It owns all that it needs.
    Later(Box<dyn FnOnce() -> Result<Reply> + Send>),
    /// What long work came to, as a request for the writer to store it.
    Then(Box<Request>),
}

pub const PUBLIC: Reply = Reply::Public { aside: None };

impl Reply {
    /// A private line of Markdown.
    pub fn note(text: impl Into<String>) -> Self {
        Self::Private(Post::plain(text))
    }

    pub fn later(work: impl FnOnce() -> Result<Self> + Send + 'static) -> Self {
        Self::Later(Box::new(work))
    }
}
