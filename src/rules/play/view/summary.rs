//! A conflict told as a summary, a status or a scoreboard.

use crate::rules::model::{
    ActorId, Conflict, Panel, Phase, Settings, Slot, Summary, TeamId, describe, veil,
};
use crate::text::{counted, listed};

impl Conflict {
    pub fn scoreboard(&self, settings: &Settings) -> Summary {
        let mut panels: Vec<Panel> =
            self.cast.teams().map(|team| self.team_panel(team, settings)).collect();
        panels.extend(
            self.rules
                .panel(self)
                .into_iter()
                .chain(self.order_panel())
                .filter(|_| self.is_underway()),
        );
        let title = match &self.phase {
            Phase::Over(verdict) => {
                panels
                    .push(Panel::wide(verdict.headline(&self.cast), vec![verdict.reason.clone()]));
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

    pub fn status(&self, settings: &Settings) -> Summary {
        let mut summary = Summary { story: self.story(settings), ..self.scoreboard(settings) };
        let waiting = describe(&self.ledger.impacts(false, |_| true), &self.cast, settings);
        if !waiting.is_empty() {
            summary.panels.insert(0, Panel::wide("Waiting for the end of the turn", vec![waiting]));
        }
        summary
    }

    /// `Round 2 · Players`
    pub fn whose_turn(&self) -> Option<String> {
        self.is_underway().then(|| format!("{} · {}", self.round_name(), self.who_is_up()))
    }

    fn order_panel(&self) -> Option<Panel> {
        let is_in_play = |slot: &&Slot| {
            self.cast.present().any(|(id, _)| slot.holds(id, &self.cast) && self.is_able(id))
        };
        let names = self.order.iter().filter(is_in_play).map(|slot| match slot.name(&self.cast) {
            name if self.slots().contains(slot) => format!("**{name}**"),
            name => name.to_string(),
        });
        self.is_individual()
            .then(|| Panel::wide("Turn order", vec![names.collect::<Vec<_>>().join(" → ")]))
    }

    fn round_name(&self) -> String {
        match self.round() {
            0 => "Surprise Round".to_owned(),
            round => format!("Round {round}"),
        }
    }

    /// The turn that is ending, without the scoreboard.
    pub fn turn_summary(&self, falls: Vec<String>, settings: &Settings) -> Summary {
        let mut lines =
            self.change_lines(self.ledger.before().iter().map(|(id, was)| (*id, was)), settings);
        lines.extend(falls);
        // That nothing changed would itself give a hidden number away.
        let is_hidden = |id: &ActorId| self.cast[*id].sheet.rolls_in_secret(settings);
        if lines.is_empty() && !self.ledger.before().keys().any(is_hidden) {
            lines.push(Summary::NO_CHANGE.to_owned());
        }
        Summary {
            title: format!("{} · {}: turn ends", self.name, self.whose_turn().unwrap_or_default()),
            story: self.story(settings),
            panels: vec![Panel::wide(Summary::IN_EFFECT, lines)],
            map: None,
        }
    }

    fn team_panel(&self, team: TeamId, settings: &Settings) -> Panel {
        let cast = &self.cast;
        let score = self.rules.team_score(self, team).map(|score| format!(" · {score}"));
        let labels = if self.map.is_some() { self.token_labels() } else { Vec::new() };
        let mut lines: Vec<String> =
            cast.members(team).map(|(id, _)| self.actor_line(id, &labels, settings)).collect();
        let allies = cast.teams().filter(|&other| other != team && cast.allied(other, team));
        let allies = listed(allies.map(|ally| &cast[ally].name));
        if !allies.is_empty() {
            lines.push(format!("Allied with {allies}"));
        }
        let heading = format!("{}{}", cast[team].name, score.unwrap_or_default());
        Panel { heading, lines, narrow: true }
    }

    fn actor_line(&self, id: ActorId, labels: &[(ActorId, String)], settings: &Settings) -> String {
        let actor = &self.cast[id];
        let label = labels.iter().find(|(theirs, _)| *theirs == id).zip(actor.condition.place);
        let token = label
            .map(|((_, label), place)| format!(" ({label}) at {}", place.square))
            .unwrap_or_default();
        let held = self
            .held
            .iter()
            .filter(|held| held.actor == id)
            .map(|held| held.action.headline(&self.cast));
        let out = (!self.rules.in_action(actor)).then(|| "Out of Action".to_owned());
        let effects = counted(self.effects(id, &actor.condition).iter().map(ToString::to_string));
        let notes: String =
            out.into_iter().chain(effects).chain(held).map(|note| format!(" · {note}")).collect();
        let score = veil(
            actor.sheet.rolls_in_secret(settings),
            format!(": {}", self.rules.score(actor)),
            "",
        );
        format!("**{}**{token}{score}{notes}", actor.name())
    }
}
