//! Where a conflict stands. A summary is posted, but is no part of the log.

use super::{Fact, Landing, Lurkers, Remark, Value};
use crate::rules::model::map::MapView;
use crate::text::Name;

/// Where a conflict stands, for someone who has read nothing before it.
#[derive(Clone, Debug, PartialEq, Default)]
pub struct Summary {
    pub title: Remark,
    /// What has happened in the turn.
    pub story: Vec<Fact>,
    /// For a turn that has ended, what it did to each character.
    pub effects: Option<Vec<Value>>,
    /// The changes that have yet to take effect.
    pub waiting: Vec<Landing>,
    pub sections: Vec<Section>,
    pub map: Option<DescribedMap>,
    /// Each section is told in one line.
    pub is_brief: bool,
    /// Those who must be left out of it for anyone but the GM.
    pub lurkers: Lurkers,
}

/// Some lines under a heading, such as one team's characters.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub heading: Value,
    pub lines: Vec<Value>,
    /// Whether it may stand beside another.
    pub is_narrow: bool,
    /// The team that it is about.
    pub team: Option<Name>,
}

/// A map, and what to say of it to someone who cannot see it.
#[derive(Clone, Debug, PartialEq)]
pub struct DescribedMap(pub MapView, pub Remark);

impl Section {
    /// One that takes the whole width, and is about no team.
    pub fn wide<T: Into<Value>>(
        heading: impl Into<Value>,
        lines: impl IntoIterator<Item = T>,
    ) -> Self {
        let lines = lines.into_iter().map(Into::into).collect();
        Self { heading: heading.into(), lines, is_narrow: false, team: None }
    }
}
