//! The GM's direct changes: tracks, effects, and effects brought forward.

use std::collections::BTreeMap;

use super::Conflict;
use crate::rules::condition::{Change, Effect, Impact, What};
use crate::rules::roll::Modifier;
use crate::rules::{ActorId, Context, Refusal, Sheet, Term};
use crate::text::{Prose, Typed, pick_word};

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
        let track = pick_word("track", track, self.rules.tracks(), |track| track.as_str())?;
        let reason = Prose::optional(reason)?.as_ref().map(Prose::quoted).unwrap_or_default();
        let before = self.roster[id].clone();
        self.impose(vec![Impact(id, Change::Move(track.clone(), by))], cx);
        let changes = self.changes(id, &before.condition);
        if changes.is_empty() {
            return Err(Refusal::Unmoved { name: before.sheet.name, track });
        }
        let text = format!("The GM adjusts **{}**: {}.{reason}", before.name(), changes.join(", "));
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
            Effect::read(typed, &Modifier::GM, timed, self.rules.system, self.rules.effects())?;
        if self.roster[id].condition.effects.len() + effects.len() > MOST_EFFECTS {
            return Err(Refusal::TooManyEffects(MOST_EFFECTS));
        }
        let sheet = &self.roster[id].sheet;
        for effect in &effects {
            let is_locked = self.turn.locked
                && self.turn.deeds_of(id).any(|d| d.action.rolls() && d.roll.is_none());
            let remark = match effect.what {
                What::Note(_) => " It is a note, and changes no roll.",
                _ if is_locked => {
                    " Their locked action keeps its modifiers; `/gm permit` adds to those."
                }
                _ => "",
            };
            cx.say_of(sheet, format!("The GM gives **{}** {effect}.{remark}", sheet.name));
        }
        self.impose(effects.into_iter().map(|e| Impact(id, Change::Gain(e))).collect(), cx);
        Ok(())
    }

    /// `/gm rest`, for a character in the conflict. Says whether there was anything to heal.
    pub fn rest(&mut self, id: ActorId, amount: Option<u32>, cx: &mut Context<'_>) -> bool {
        let (actor, lasting) = (&self.roster[id], self.rules.lasting());
        let mut sheet = Sheet { harm: actor.condition.tracks.clone(), ..actor.sheet.clone() };
        sheet.rest(amount);
        let now = |tracks: &BTreeMap<Term, i32>, track| tracks.get(track).map_or(0, |n| *n);
        let moves = lasting
            .iter()
            .map(|track| (track, now(&sheet.harm, track) - now(&actor.condition.tracks, track)));
        let moves = moves
            .filter(|(_, by)| *by != 0)
            .map(|(track, by)| Impact(id, Change::Move(track.clone(), by)));
        let before = actor.condition.clone();
        self.impose(moves.collect(), cx);
        let changes = self.changes(id, &before);
        if !changes.is_empty() {
            cx.say_of(&sheet, format!("**{}** rests: {}.", sheet.name, changes.join(", ")));
        }
        !changes.is_empty()
    }

    /// What the character has, which could be removed, and then what could be given.
    pub fn effect_suggestions(&self, character: Option<&Typed>) -> Vec<String> {
        let id = character.and_then(|typed| self.roster.find(typed).ok());
        let held = id.iter().flat_map(|&id| &self.roster[id].condition.effects).map(Effect::label);
        let usual = ["a1", "d1"].into_iter().flat_map(|mods| {
            ["next action", "defences", "all rolls"].map(|rolls| format!("{mods} on {rolls}"))
        });
        held.chain(usual).chain(self.rules.effects().iter().map(Effect::label)).collect()
    }

    pub fn remove_effect(
        &mut self,
        id: ActorId,
        typed: &Typed,
        cx: &mut Context<'_>,
    ) -> Result<(), Refusal> {
        let actor = &self.roster[id];
        let mut held: Vec<(String, &Effect)> =
            actor.condition.effects.iter().map(|e| (e.label(), e)).collect();
        held.sort_by(|a, b| a.0.cmp(&b.0));
        held.dedup_by(|a, b| a.0 == b.0);
        let typed = Typed::from(typed.as_str().trim_end_matches('…'));
        let effect = pick_word("effect of theirs", &typed, held, |(label, _)| label)?.1.clone();
        cx.say_of(&actor.sheet, format!("The GM takes {effect} from **{}**.", actor.name()));
        self.impose(vec![Impact(id, Change::Lose(effect))], cx);
        Ok(())
    }

    /// Lands the waiting effects now, before the turn ends.
    pub fn resolve(&mut self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.require_underway()?;
        let before = self.roster.clone();
        if !self.land_the_settled() {
            return Err(Refusal::NothingWaiting);
        }
        let lines =
            self.change_lines(before.everyone_ever().map(|(id, actor)| (id, &actor.condition)));
        cx.say("The GM has the waiting effects land now.");
        cx.say(if lines.is_empty() { "They change nothing.".to_owned() } else { lines.join("\n") });
        Ok(())
    }
}
