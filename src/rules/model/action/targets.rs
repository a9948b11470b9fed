use crate::rules::model::{ActorId, Conflict, Remark};

#[derive(Clone, Debug)]
pub struct Targets {
    /// Everyone present.
    pub candidates: Vec<(ActorId, Access)>,
    pub many: bool,
    pub default: Option<ActorId>,
}

impl Targets {
    /// Those whom a menu offers.
    pub fn allowed(&self) -> impl Iterator<Item = ActorId> {
        self.candidates.iter().filter(|(_, offer)| *offer == Access::Open).map(|(id, _)| *id)
    }

    pub fn bar(&self, id: ActorId, by_gm: bool) -> Option<&Remark> {
        match &self.candidates.iter().find(|(candidate, _)| *candidate == id)?.1 {
            Access::Barred(why) => Some(why),
            Access::ToTheGm(why) if !by_gm => Some(why),
            _ => None,
        }
    }

    /// One target, from those against whom `bar` has nothing.
    pub fn one(now: &Conflict, bar: impl Fn(ActorId) -> Option<Remark>) -> Self {
        Self::offering(now, |id| bar(id).map_or(Access::Open, Access::Barred))
    }

    /// Objects come last.
    pub fn offering(now: &Conflict, offer: impl Fn(ActorId) -> Access) -> Self {
        let mut candidates =
            Vec::from_iter(now.cast.present().map(|(other, _)| (other, offer(other))));
        candidates.sort_by_key(|(id, _)| now.cast[*id].is_an_object);
        Self { candidates, many: false, default: None }
    }

    pub fn usually(self, id: ActorId) -> Self {
        Self { default: Some(id), ..self }
    }

    pub fn several_if(self, many: bool) -> Self {
        Self { many, ..self }
    }
}

/// Whether someone can be chosen as a target.
#[derive(Clone, Debug, PartialEq)]
pub enum Access {
    Open,
    /// Only if they are named outright.
    ByName,
    ToTheGm(Remark),
    Barred(Remark),
}
