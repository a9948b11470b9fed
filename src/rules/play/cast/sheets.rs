//! The conflict's copies of the sheets, and how changes pass between them and the saved ones.

use crate::rules::game::Context;
use crate::rules::model::{ActorId, Change, Conflict, Edit, Impact, Notice, Plea, Refusal, Sheet};

impl Conflict {
    /// Once the conflict has begun, a player's new sheet waits for the GM.
    pub fn edit(
        &mut self,
        id: ActorId,
        sheet: Sheet,
        by_gm: bool,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        if by_gm || self.is_gathering() {
            return self.replace_sheet(id, sheet, cx);
        }
        let old = &self.cast[id].sheet;
        // A second request adds to one that is still waiting.
        let (edit, mut sheet) = (
            Edit { from: old.clone(), to: sheet },
            self.requested_sheet(id).unwrap_or(old).clone(),
        );
        edit.apply(&mut sheet);
        self.check_name(id, &sheet)?;
        let changes = old.changes(&sheet);
        cx.say_of(old, Notice::AsksForASheet(old.name.clone(), changes));
        self.petition(&old.clone(), Plea::Edit(id, Box::new(sheet)), cx);
        Ok(())
    }

    pub fn replace_sheet(
        &mut self,
        id: ActorId,
        sheet: Sheet,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        self.check_name(id, &sheet)?;
        let old = &self.cast[id].sheet;
        let sheet = Sheet { harm: old.harm.clone(), ..sheet };
        cx.say_of(&sheet, Notice::NewSheet(old.name.clone(), old.changes(&sheet)));
        for petition in self.petitions.iter_mut().filter(|petition| petition.who == old.id) {
            petition.name = sheet.name.clone();
        }
        cx.edits.push(Edit { from: old.clone(), to: sheet.clone() });
        self.ledger.keep_sheet(id, std::mem::replace(&mut self.cast[id].sheet, sheet));
        Ok(())
    }

    fn check_name(&self, id: ActorId, sheet: &Sheet) -> Result<(), Refusal> {
        match self.cast.named(&sheet.name) {
            Some(other) if other != id && sheet.name != *self.cast[id].name() => {
                Err(Refusal::NameTaken(self.cast[other].name().clone()))
            }
            _ => Ok(()),
        }
    }

    /// Takes up what has changed in sheets and settings since people joined. What the GM has
    /// adjusted stays, and becomes part of the starting values.
    pub fn refresh(&mut self, saved: &[Sheet], cx: &mut Context<'_>) {
        for sheet in saved {
            if let Some(id) = self.playing(sheet).filter(|&id| self.check_name(id, sheet).is_ok()) {
                let actor = &mut self.cast[id];
                actor.sheet = sheet.clone();
                actor.copied_with.iter_mut().for_each(|harm| harm.clone_from(&sheet.harm));
            }
        }
        let ids: Vec<ActorId> = self.cast.everyone_ever().map(|(id, _)| id).collect();
        for id in ids {
            let actor = &self.cast[id];
            let tracks = self.rules.starting_condition(&actor.sheet, cx.settings).tracks;
            let moves = tracks.into_iter().map(|(track, now)| {
                let by = now - actor.start.get(&track).unwrap_or(&0);
                Impact(id, Change::Move(track, by))
            });
            self.impose(moves.collect(), cx);
            self.cast[id].start = self.cast[id].condition.tracks.clone();
        }
    }

    /// Ties a copy to its saved sheet, which gets the harm that the copy has taken.
    pub fn bring(&mut self, id: ActorId, cx: &mut Context<'_>) {
        let actor = &mut self.cast[id];
        if let Some(harm) = actor.copied_with.take() {
            let to = actor.sheet.clone();
            cx.edits.push(Edit { from: Sheet { harm, ..to.clone() }, to });
        }
    }

    /// Whether the character is here, in a kind of conflict that can hurt them.
    pub fn keeps_harm_of(&self, sheet: &Sheet) -> bool {
        self.playing(sheet).is_some_and(|id| self.rules.harm(&self.cast[id]).is_some())
    }

    /// Writes the tracks that outlast a conflict to the sheets.
    pub fn record_harm(&mut self, cx: &mut Context<'_>) {
        if self.is_gathering() {
            return;
        }
        for id in self.cast.everyone_ever().map(|(id, _)| id).collect::<Vec<_>>() {
            let Some(mut harm) = self.rules.harm(&self.cast[id]) else { continue };
            harm.retain(|_, amount| *amount != 0);
            if harm != self.cast[id].sheet.harm {
                let actor = &mut self.cast[id];
                let from = actor.sheet.clone();
                actor.sheet.harm = harm;
                cx.edits.push(Edit { from, to: actor.sheet.clone() });
            }
        }
    }
}
