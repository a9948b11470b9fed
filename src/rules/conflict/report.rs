//! A conflict told as a summary, a status or a scoreboard.

use super::{Conflict, Phase};
use crate::rules::action::Action;
use crate::rules::condition::{Condition, Effect};
use crate::rules::event::{Panel, Summary};
use crate::rules::ledger::describe;
use crate::rules::roll::{Grade, Roll};
use crate::rules::roster::{Actor, ActorId, TeamId};
use crate::rules::turn::{Answer, Clash, Deed, Reaction, Stage};
use crate::text::{Minus, listed};

impl Conflict {
    pub(in crate::rules) fn scoreboard(&self) -> Summary {
        let mut panels: Vec<Panel> =
            self.roster.teams().map(|team| self.team_panel(team)).collect();
        panels.extend(self.rules.panel(self).filter(|_| self.is_underway()));
        let title = match &self.phase {
            Phase::Over(verdict) => {
                panels.push(Panel::wide(
                    verdict.headline(&self.roster),
                    vec![verdict.reason.clone()],
                ));
                format!("{} · Over", self.name)
            }
            phase => {
                panels.push(Panel::wide("Goal", vec![self.rules.stakes(self)]));
                match phase {
                    Phase::Gathering => format!("{} · Gathering", self.name),
                    _ => format!("{} · {}", self.name, self.round_name()),
                }
            }
        };
        Summary { title, story: Vec::new(), panels, map: self.map_view(false) }
    }

    pub(in crate::rules) fn status(&self) -> Summary {
        let mut summary = Summary { story: self.story(), ..self.scoreboard() };
        let waiting = describe(&self.ledger.impacts(false, |_| true), &self.roster);
        if !waiting.is_empty() {
            summary.panels.insert(0, Panel::wide("Waiting for the end of the turn", vec![waiting]));
        }
        summary
    }

    /// `Round 2 · Players`
    pub fn whose_turn(&self) -> Option<String> {
        let slot = self.slot().filter(|_| self.is_underway())?;
        Some(format!("{} · {}", self.round_name(), slot.name(&self.roster)))
    }

    fn round_name(&self) -> String {
        match self.round() {
            0 => "Surprise Round".to_owned(),
            round => format!("Round {round}"),
        }
    }

    /// The turn that is ending, without the scoreboard.
    pub(super) fn turn_summary(&self, falls: Vec<String>) -> Summary {
        let mut lines = self.change_lines(self.ledger.before().iter().map(|(id, was)| (*id, was)));
        lines.extend(falls);
        if lines.is_empty() {
            lines.push("Nothing changes.".to_owned());
        }
        Summary {
            title: format!("{} · {}: turn ends", self.name, self.whose_turn().unwrap_or_default()),
            story: self.story(),
            panels: vec![Panel::wide("Now in effect", lines)],
            map: None,
        }
    }

    /// A line for each character who is no longer as they were.
    pub(super) fn change_lines<'a>(
        &self,
        before: impl Iterator<Item = (ActorId, &'a Condition)>,
    ) -> Vec<String> {
        let changed = before.map(|(id, was)| (self.roster[id].name(), self.changes(id, was)));
        let changed = changed.filter(|(_, changes)| !changes.is_empty());
        changed.map(|(name, changes)| format!("**{name}**: {}", changes.join(", "))).collect()
    }

    pub(super) fn changes(&self, id: ActorId, was: &Condition) -> Vec<String> {
        let actor = &self.roster[id];
        let mut changes = Vec::new();
        for track in self.rules.tracks() {
            let [old, new] =
                [was, &actor.condition].map(|c| c.tracks.get(&track).map_or(0, |n| *n));
            if old != new {
                changes.push(format!("{track} {old} → {new}"));
            }
        }
        if let (Some(old), Some(new)) = (was.place, actor.condition.place)
            && old.square != new.square
        {
            changes.push(format!("{} → {}", old.square, new.square));
        }
        changes.extend((was.gaps != actor.condition.gaps).then(|| "moved".to_owned()));
        let mut gained: Vec<&Effect> = actor.condition.effects.iter().collect();
        for old in &was.effects {
            if let Some(at) = gained.iter().position(|&new| new == old) {
                gained.remove(at);
            }
        }
        changes.extend(gained.iter().map(ToString::to_string));
        let before = Actor { condition: was.clone(), ..actor.clone() };
        match (self.rules.in_action(&before), self.rules.in_action(actor)) {
            (true, false) => changes.push("Out of Action".to_owned()),
            (false, true) => changes.push("back In Action".to_owned()),
            _ => {}
        }
        changes
    }

    fn team_panel(&self, team: TeamId) -> Panel {
        let roster = &self.roster;
        let score = self.rules.team_score(self, team).map(|score| format!(" · {score}"));
        let labels = if self.map.is_some() { self.token_labels() } else { Vec::new() };
        let mut lines: Vec<String> =
            roster.members(team).map(|(id, _)| self.actor_line(id, &labels)).collect();
        let allies = roster.teams().filter(|&other| other != team && roster.allied(other, team));
        let allies = listed(allies.map(|ally| &roster[ally].name));
        if !allies.is_empty() {
            lines.push(format!("Allied with {allies}"));
        }
        let heading = format!("{}{}", roster[team].name, score.unwrap_or_default());
        Panel { heading, lines, narrow: true }
    }

    fn actor_line(&self, id: ActorId, labels: &[(ActorId, String)]) -> String {
        let actor = &self.roster[id];
        let label = labels.iter().find(|(theirs, _)| *theirs == id).zip(actor.condition.place);
        let token = label
            .map(|((_, label), place)| format!(" ({label}) at {}", place.square))
            .unwrap_or_default();
        let held = self
            .held
            .iter()
            .filter(|held| held.actor == id)
            .map(|held| held.action.headline(&self.roster));
        let out = (!self.rules.in_action(actor)).then(|| "Out of Action".to_owned());
        let effects = actor.condition.effects.iter().map(ToString::to_string);
        let notes: String =
            out.into_iter().chain(effects).chain(held).map(|note| format!(" · {note}")).collect();
        format!("**{}**{token}: {}{notes}", actor.name(), self.rules.score(actor))
    }

    /// The turn so far.
    fn story(&self) -> Vec<String> {
        let mut deeds: Vec<&Deed> = self.turn.deeds.iter().collect();
        // A pass after another action says nothing.
        deeds.retain(|deed| {
            deed.action.verb != Action::PASS || self.turn.deeds_of(deed.actor).count() == 1
        });
        // Each character's deeds stay together, behind any that interrupted them.
        let whose = |deed: &Deed| match deed.reaction {
            Some(Reaction::Interrupting(other)) => other,
            _ => deed.actor,
        };
        let first = |id| self.turn.deeds.iter().position(|deed| whose(deed) == id);
        deeds.sort_by_key(|deed| {
            (first(whose(deed)), deed.reaction.is_none(), deed.action.cost > 0)
        });
        let mut story = Vec::new();
        for deed in deeds {
            let name = self.roster[deed.actor].name();
            let told = self.told(&deed.action, deed.roll.as_ref(), deed.grade.as_ref());
            story.push(match deed.stage {
                _ if deed.action.verb == Action::PASS => {
                    format!("**{name}** passes{}", gist(&deed.action))
                }
                Stage::Done if deed.reaction.is_some() => {
                    format!("**{name}**, with a held action: {told}")
                }
                Stage::Done => format!("**{name}**: {told}"),
                Stage::Proposed => format!("**{name}** has proposed {told}"),
                Stage::Declared | Stage::Begun | Stage::Due(_) => {
                    format!("**{name}** has declared {told}")
                }
            });
            story.extend(deed.branch().map(|branch| format!("↳ {}", branch.told)));
            story.extend(deed.clashes.iter().map(|clash| self.clash_line(clash)));
        }
        story.extend(self.turn.stopped.iter().map(|(id, verb)| {
            format!("**{}**: {verb}, which came to nothing", self.roster[*id].name())
        }));
        story
    }

    fn clash_line(&self, clash: &Clash) -> String {
        let name = self.roster[clash.target].name();
        let told = |action| self.told(action, clash.roll.as_ref(), clash.grade.as_ref());
        let verdict = clash.grade.as_ref().map(outcome).unwrap_or_default();
        match &clash.answer {
            Answer::Owed(_) => format!("↳ **{name}** has yet to answer"),
            Answer::Proposed(_, action) => format!("↳ **{name}** has proposed {}", told(action)),
            Answer::Given(action) if action.rolls() => format!("↳ **{name}**: {}", told(action)),
            Answer::Given(action) => {
                format!("↳ **{name}** makes no defence{verdict}{}", gist(action))
            }
            Answer::Unable => format!("↳ **{name}** cannot answer{verdict}"),
        }
    }

    /// `Defensive (recover) · Willpower 15, Success · “Keeps calm.”`
    fn told(&self, action: &Action, roll: Option<&Roll>, grade: Option<&Grade>) -> String {
        let mut line = action.headline(&self.roster);
        line.extend(action.with.iter().map(|with| format!(" · {with}")));
        line.extend(roll.map(|roll| format!(" {}", Minus(roll.throw.total))));
        line.extend(grade.map(outcome));
        line.extend(roll.and_then(|roll| roll.ruled.as_ref()).map(|_| " by the GM's ruling"));
        line + &gist(action)
    }
}

fn outcome(grade: &Grade) -> String {
    format!(
        ", {}{}",
        if grade.opposed.is_some() { "so the attack is a " } else { "" },
        grade.outcome
    )
}

fn gist(action: &Action) -> String {
    action.description.as_ref().map(|words| format!(" · “{}”", words.brief())).unwrap_or_default()
}
