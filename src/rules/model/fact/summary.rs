use crate::rules::model::{Fact, Landing, Lurkers, MapView, Remark, Value};
use crate::text::Name;

/// Where a conflict stands, for someone who has read nothing before it.
#[derive(Clone, Debug, PartialEq, Default)]
pub struct Summary {
    pub title: Remark,
    pub story: Vec<Fact>,
    /// What a turn that has ended came to.
    pub effects: Option<Vec<Value>>,
    pub waiting: Vec<Landing>,
    pub sections: Vec<Section>,
    pub map: Option<Picture>,
    /// Each section is then one line.
    pub is_brief: bool,
    pub lurkers: Lurkers,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub heading: Value,
    pub lines: Vec<Value>,
    /// Whether it may stand beside another.
    pub narrow: bool,
    /// The team that it is about.
    pub team: Option<Name>,
}

impl Section {
    pub fn wide<T: Into<Value>>(
        heading: impl Into<Value>,
        lines: impl IntoIterator<Item = T>,
    ) -> Self {
        let lines = lines.into_iter().map(Into::into).collect();
        Self { heading: heading.into(), lines, narrow: false, team: None }
    }
}

/// A map, and what to say of it to someone who cannot see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture(pub MapView, pub Remark);
