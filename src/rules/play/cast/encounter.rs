//! Saving an encounter, and starting from one.

use crate::ids::{Identity, UserId};
use crate::rules::game::Context;
use crate::rules::model::{
    ActorId, Change, Conflict, Encounter, Entrant, Goal, GoalInput, Impact, Phrase, Refusal,
    Scorer, Sheet, State,
};
use crate::text::Name;

impl Conflict {
    /// The GM's characters, unharmed and where they now stand, with a line that says what was kept.
    pub fn encounter(&self, name: Name, owner: UserId) -> (Encounter, Phrase) {
        let kept: Vec<_> =
            self.cast.present().filter(|(_, actor)| actor.player.is_none()).collect();
        let renumbered =
            |old: ActorId| kept.iter().position(|(id, _)| *id == old).map(ActorId::nth);
        let scorer = match self.goal.scorer {
            Scorer::Character(id) => renumbered(id).map_or(Scorer::AnyCharacter, Scorer::Character),
            other => other,
        };
        let goal = Goal {
            scorer,
            eliminate: self.goal.eliminate.and_then(renumbered),
            ..self.goal.clone()
        };
        let npcs = kept.iter().map(|(_, actor)| {
            let sheet = Sheet {
                id: Identity::NEW,
                owner,
                npc: true,
                harm: Default::default(),
                ..actor.sheet.clone()
            };
            (sheet, actor.team, actor.condition.place)
        });
        let (width, height) = self.map.as_ref().map(|map| (map.width, map.height)).unzip();
        let is_cut = self
            .cast
            .everyone_ever()
            .any(|(id, _)| self.goal.names(id) && renumbered(id).is_none());
        let told = Phrase::Kept(kept.len(), width, height, is_cut);
        let (rules, teams, map) = (self.rules, self.cast.emptied(), self.map.clone());
        (Encounter { name, rules, teams, npcs: npcs.collect(), map, goal }, told)
    }
}

impl State {
    /// Opens a conflict with fresh copies of an encounter's NPCs. `goal` changes the saved one.
    pub fn start_from(
        &self,
        encounter: &Encounter,
        name: Option<Name>,
        goal: &GoalInput,
        cx: &mut Context<'_>,
    ) -> Result<Self, Refusal> {
        let ((system, kind), name) = (encounter.game(), name.unwrap_or(encounter.name.clone()));
        let said = cx.events.len();
        let mut state = self.start(system, Some(kind), Some(name), &GoalInput::default(), cx)?;
        // That announced the usual goal.
        cx.events.truncate(said);
        let conflict = state.conflict.as_mut().ok_or(Refusal::NoConflict)?;
        (conflict.cast, conflict.map) = (encounter.teams.clone(), encounter.map.clone());
        for (sheet, team, place) in encounter.npcs.clone() {
            let usual_team = conflict.cast[team].name.clone();
            let id =
                conflict.seat(&Entrant::new(sheet, None, usual_team), cx.ticket(), cx.settings)?;
            conflict.impose(vec![Impact(id, Change::Place(place))], cx);
        }
        conflict.goal = encounter.goal.clone();
        conflict.change_goal(goal)?;
        conflict.announce(cx);
        Ok(state)
    }
}
