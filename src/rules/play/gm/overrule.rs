//! The GM's direct changes: tracks, effects, and effects brought forward.

use crate::rules::game::Context;
use crate::rules::model::{
    ActorId, Change, Conflict, Effect, Impact, Implied, Modifier, Notice, Refusal, Sheet, StatSpec,
    Until, What,
};
use crate::text::{Authored, Typed, pick_word, same};

const MOST_EFFECTS: usize = 20;

impl Conflict {
    pub fn adjust(
        &mut self,
        id: ActorId,
        track: &Typed,
        by: i32,
        reason: Option<&Authored>,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let is_short_for = |spec: &&StatSpec| spec.short.is_some_and(|it| same(it, track.as_str()));
        let spec = self
            .rules
            .system
            .stats()
            .iter()
            .find(is_short_for)
            .filter(|spec| self.rules.tracks().contains(&spec.name));
        let track = match spec {
            Some(spec) => spec.name.clone(),
            None => pick_word("track", track, self.rules.tracks(), |track| track.as_str())?,
        };
        let reason = Authored::checked(reason)?;
        let before = self.cast[id].clone();
        self.impose(vec![Impact(id, Change::Move(track.clone(), by))], cx);
        let changes = self.changes(id, &before.condition, cx.settings);
        let changes = changes.ok_or_else(|| Refusal::Unmoved(before.name().clone(), track))?;
        cx.say_of(&before.sheet, Notice::Adjusts(before.name().clone(), changes, reason));
        Ok(())
    }

    pub fn give_effect(
        &mut self,
        id: ActorId,
        words: &Authored,
        rounds: Option<u32>,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let timed = rounds.map(|rounds| self.after(rounds));
        let mut effects = Effect::read(
            &words.text,
            &Modifier::GM,
            timed,
            self.rules.system,
            self.rules.effects(self),
        )?;
        if effects.is_empty() {
            let note = |words| Effect {
                what: What::Note(words),
                source: Modifier::GM,
                until: timed.unwrap_or(Until::Removed),
            };
            effects.extend(Authored::checked(Some(words))?.map(note));
        }
        if self.cast[id].condition.effects.len() + effects.len() > MOST_EFFECTS {
            return Err(Refusal::TooManyEffects(MOST_EFFECTS));
        }
        let sheet = &self.cast[id].sheet;
        for effect in &effects {
            let is_counted = !self
                .rules
                .giving(&self.cast[id], effect.clone())
                .iter()
                .any(|change| matches!(change, Change::Gain(_)));
            if is_counted && rounds.is_some() {
                return Err(Refusal::TimelessEffect(effect.clone()));
            }
            let is_locked = self.turn.locked
                && self.turn.actions_of(id).any(|d| d.action.rolls() && d.roll.is_none());
            let is_a_note = matches!(effect.what, What::Note(_));
            cx.say_of(
                sheet,
                Notice::Gives(
                    sheet.name.clone(),
                    effect.clone(),
                    is_a_note,
                    is_locked && !is_a_note,
                ),
            );
        }
        let changes =
            effects.into_iter().flat_map(|effect| self.rules.giving(&self.cast[id], effect));
        self.impose(changes.map(|change| Impact(id, change)).collect(), cx);
        Ok(())
    }

    /// `/gm rest`, for a character in the conflict. Says whether there was anything to heal.
    pub fn rest(&mut self, id: ActorId, amount: Option<u32>, cx: &mut Context<'_>) -> bool {
        let actor = &self.cast[id];
        let mut sheet =
            Sheet { harm: self.rules.harm(actor).unwrap_or_default(), ..actor.sheet.clone() };
        sheet.rest(amount);
        let rested = self.rules.starting_condition(&sheet, cx.settings).tracks;
        let moves = rested.into_iter().map(|(track, then)| {
            let by = then - actor.condition.tracks.get(&track).unwrap_or(&0);
            Impact(id, Change::Move(track, by))
        });
        let before = actor.condition.clone();
        self.impose(moves.collect(), cx);
        let changes = self.changes(id, &before, cx.settings);
        changes.map(|it| cx.say_of(&sheet, Notice::Rests(sheet.name.clone(), it))).is_some()
    }

    pub fn remove_effect(
        &mut self,
        id: ActorId,
        Implied { effect, lifted_by }: Implied,
        cx: &mut Context<'_>,
    ) {
        cx.say_of(&self.cast[id].sheet, Notice::Takes(effect, self.cast[id].name().clone()));
        self.impose(lifted_by.into_iter().map(|change| Impact(id, change)).collect(), cx);
    }

    pub fn removable(&self, id: ActorId) -> impl Iterator<Item = Implied> {
        let condition = &self.cast[id].condition;
        let held = condition.effects.iter().map(|effect| Implied {
            effect: effect.clone(),
            lifted_by: vec![Change::Lose(effect.clone())],
        });
        held.chain(self.rules.implied(self, id, condition))
    }

    /// Lands the waiting effects now, before the turn ends.
    pub fn resolve(&mut self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.require_underway()?;
        let before = self.cast.clone();
        if !self.land_the_settled() {
            return Err(Refusal::NothingWaiting);
        }
        let lines = self.change_lines(
            before.everyone_ever().map(|(id, actor)| (id, &actor.condition)),
            cx.settings,
        );
        cx.say(Notice::LandsNow);
        cx.say(if lines.is_empty() { Notice::NothingLands } else { Notice::Landed(lines.into()) });
        Ok(())
    }
}
