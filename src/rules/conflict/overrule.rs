//! The GM's direct changes: tracks, effects, and effects brought forward.

use super::Conflict;
use crate::dice::Mods;
use crate::rules::condition::{Change, Effect, Impact, Rolls, Until, What};
use crate::rules::roll::Modifier;
use crate::rules::stats::Stats;
use crate::rules::turn::Moment;
use crate::rules::{ActorId, Context, Refusal};
use crate::text::{Prose, Typed, fold, pick_word, same};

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
        let Moment { round, slot } = self.turn.moment;
        let timed =
            rounds.map(|n| Until::Moment(Moment { round: round.max(1).saturating_add(n), slot }));
        let effects = self.read_effects(typed, timed)?;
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

    /// Reads modifiers (`a1`, `d1 on defences`), a named effect or changes to statistics
    /// (`Social -1`). Anything else is a note.
    fn read_effects(&self, typed: &Typed, timed: Option<Until>) -> Result<Vec<Effect>, Refusal> {
        let effect =
            |what, usually| Effect { what, source: Modifier::GM, until: timed.unwrap_or(usually) };
        let text = fold(typed.as_str()).replace("defense", "defence");
        let (mods, rolls) = text.split_once(" on ").unwrap_or((&text, ""));
        if let Some(mods) = Mods::parse(&mods.into()).ok().filter(|mods| !mods.is_none()) {
            let (rolls, usually) = match rolls.trim_end_matches('s') {
                "" if timed.is_some() => (Rolls::All, Until::Removed),
                "" | "next action" => (Rolls::Actions, Until::NextAction),
                "action" => (Rolls::Actions, Until::Removed),
                "defence" => (Rolls::Defences, Until::Removed),
                "all roll" | "roll" | "all" => (Rolls::All, Until::Removed),
                _ => return Err(Refusal::EffectOn(rolls.into())),
            };
            return Ok(vec![effect(What::Mods(mods, rolls), usually)]);
        }
        if let Some(named) = self.rules.effects().into_iter().find(|e| same(&e.label(), &text)) {
            return Ok(vec![effect(named.what, named.until)]);
        }
        let rolled: Vec<_> =
            self.rules.system.stats().iter().filter(|s| s.rolled).cloned().collect();
        match Stats::parse(typed, &rolled) {
            Ok(Stats(shifts)) if !shifts.is_empty() => Ok(shifts
                .into_iter()
                .map(|(stat, by)| effect(What::Stat(stat, by), Until::Removed))
                .collect()),
            _ => Ok(vec![effect(What::Note(Prose::new(typed)?), Until::Removed)]),
        }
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
