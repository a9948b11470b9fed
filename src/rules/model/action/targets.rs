//! Whom an action may be done to.

use crate::rules::model::character::ActorId;
use crate::rules::model::fact::Remark;
use crate::rules::model::state::Conflict;

/// The choice of targets for one legal action.
#[derive(Clone, Debug)]
pub struct Targets {
    /// Everyone present, even those who cannot be chosen, so that a refusal can say why.
    pub candidates: Vec<(ActorId, Targetability)>,
    /// Several may be chosen at once.
    pub allows_several: bool,
    /// Who is meant if the player names nobody.
    pub default: Option<ActorId>,
}

/// Whether someone can be chosen as a target.
#[derive(Clone, Debug, PartialEq)]
pub enum Targetability {
    Open,
    /// Only if they are named outright. No menu offers them.
    OnlyByName,
    /// Only by the GM. A player is given this reason.
    OnlyForTheGm(Remark),
    /// By nobody, for this reason.
    Barred(Remark),
}

impl Targets {
    /// A choice of one target. Objects come last.
    pub fn offering(conflict: &Conflict, access_to: impl Fn(ActorId) -> Targetability) -> Self {
        let cast = &conflict.cast;
        let mut candidates: Vec<_> = cast.present().map(|(id, _)| (id, access_to(id))).collect();
        candidates.sort_by_key(|&(id, _)| cast[id].is_an_object);
        Self { candidates, allows_several: false, default: None }
    }

    /// A choice of one target, from those against whom there is no objection.
    pub fn unless_barred(
        conflict: &Conflict,
        objection_to: impl Fn(ActorId) -> Option<Remark>,
    ) -> Self {
        Self::offering(conflict, |id| {
            objection_to(id).map_or(Targetability::Open, Targetability::Barred)
        })
    }

    /// The same choice, with a default.
    pub fn with_default(self, id: ActorId) -> Self {
        Self { default: Some(id), ..self }
    }

    pub fn several_if(self, many: bool) -> Self {
        Self { allows_several: many, ..self }
    }

    /// Those whom a menu offers.
    pub fn allowed(&self) -> impl Iterator<Item = ActorId> {
        self.candidates
            .iter()
            .filter(|(_, access)| *access == Targetability::Open)
            .map(|(id, _)| *id)
    }

    /// Why this character cannot be chosen, if they cannot.
    pub fn why_barred(&self, id: ActorId, by_gm: bool) -> Option<&Remark> {
        let (_, access) = self.candidates.iter().find(|(candidate, _)| *candidate == id)?;
        match access {
            Targetability::Barred(why) => Some(why),
            Targetability::OnlyForTheGm(why) if !by_gm => Some(why),
            Targetability::OnlyForTheGm(_) | Targetability::Open | Targetability::OnlyByName => {
                None
            }
        }
    }
}
