//! The GM's direct changes: tracks, effects, and effects brought forward.

use crate::rules::game::Context;
use crate::rules::model::{
    ActorId, Change, Conflict, Effect, Impact, Implied, Modifier, Refusal, Sheet, StatSpec, What,
};
use crate::text::{Prose, Typed, pick_word, same};

const MOST_EFFECTS: usize = 20;

impl Conflict {
    pub fn adjust(
        &mut self,
        id: ActorId,
        track: &Typed,
        by: i32,
        reason: Option<&Typed>,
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
        let reason = Prose::optional(reason)?.as_ref().map(Prose::quoted).unwrap_or_default();
        let before = self.cast[id].clone();
        self.impose(vec![Impact(id, Change::Move(track.clone(), by))], cx);
        let changes = self.changes(id, &before.condition, cx.settings);
        if changes.is_empty() {
            return Err(Refusal::Unmoved { name: before.sheet.name, track });
        }
        let text = format!("The GM adjusts **{}**{}.{reason}", before.name(), changes.after(": "));
        cx.say_of(&before.sheet, text);
        Ok(())
    }

    pub fn give_effect(
        &mut self,
        id: ActorId,
        typed: &Typed,
        rounds: Option<u32>,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let timed = rounds.map(|rounds| self.after(rounds));
        let effects =
            Effect::read(typed, &Modifier::GM, timed, self.rules.system, self.rules.effects(self))?;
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
                return Err(Refusal::Unwanted { what: effect.label().into(), option: "rounds" });
            }
            let is_locked = self.turn.locked
                && self.turn.actions_of(id).any(|d| d.action.rolls() && d.roll.is_none());
            let remark = match effect.what {
                What::Note(_) => " It is a note, and changes no roll.",
                _ if is_locked => {
                    " Their locked action keeps its modifiers; `/gm permit` adds to those."
                }
                _ => "",
            };

            cx.say_of(sheet, format!("The GM gives **{}** {effect}.{remark}", sheet.name));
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
        if !changes.is_empty() {
            cx.say_of(&sheet, format!("**{}** rests{}.", sheet.name, changes.after(": ")));
        }
        !changes.is_empty()
    }

    /// What the character has, which could be removed, and then what could be given.
    pub fn effect_suggestions(&self, character: Option<&Typed>) -> Vec<String> {
        let id = character.and_then(|typed| self.cast.find(typed).ok());
        let held = id.iter().flat_map(|&id| self.removable(id)).map(|held| held.effect.label());
        let usual = ["a1", "d1"].into_iter().flat_map(|mods| {
            ["next action", "defences", "all rolls"].map(|rolls| format!("{mods} on {rolls}"))
        });
        held.chain(usual).chain(self.rules.effects(self).iter().map(Effect::label)).collect()
    }

    pub fn remove_effect(
        &mut self,
        id: ActorId,
        typed: &Typed,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let actor = &self.cast[id];
        let mut held: Vec<_> = self.removable(id).map(|held| (held.effect.label(), held)).collect();
        held.sort_by(|a, b| a.0.cmp(&b.0));
        held.dedup_by(|a, b| a.0 == b.0);
        let typed = Typed::from(typed.as_str().trim_end_matches('…'));
        let Implied { effect, lifted_by } =
            pick_word("effect of theirs", &typed, held, |(label, _)| label)?.1;
        cx.say_of(&actor.sheet, format!("The GM takes {effect} from **{}**.", actor.name()));
        self.impose(lifted_by.into_iter().map(|change| Impact(id, change)).collect(), cx);
        Ok(())
    }

    fn removable(&self, id: ActorId) -> impl Iterator<Item = Implied> {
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
        cx.say("The GM has the waiting effects land now.");
        cx.say(if lines.is_empty() { "They change nothing.".to_owned() } else { lines.join("\n") });
        Ok(())
    }
}
