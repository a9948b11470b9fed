//! A Breakdown in Communication: talk gives way to fighting, or simply fails.

use crate::rules::game::Context;
use crate::rules::model::{
    Conflict, Ending, Entrant, Event, GoalInput, Notice, Phase, Phrase, Refusal, Ruleset, Verdict,
};

impl Conflict {
    fn next_rules(&self) -> Result<Ruleset, Refusal> {
        let kind = self.rules.escalates_to().ok_or(Refusal::CannotEscalate(self.rules.kind()))?;
        Ruleset::new(self.rules.system, Some(kind))
    }

    /// A new conflict, still gathering, with the same teams and alliances.
    pub fn escalated(&self, cx: &mut Context<'_>) -> Result<Self, Refusal> {
        let rules = self.next_rules()?;
        cx.say(Notice::ComesToBlows(self.name.clone()));
        let name =
            Some(self.name.clone()).filter(|name| name.as_str() != self.rules.kind().to_string());
        let mut next =
            Self { map: self.map.clone(), ..Self::open(rules, name, &GoalInput::default(), cx)? };
        let mut teams = Vec::new();
        for (_, actor) in self.cast.present() {
            let usual_team = self.cast[actor.team].name.clone();
            let entrant = Entrant {
                is_a_copy: actor.is_a_copy(),
                ..Entrant::new(actor.sheet.clone(), actor.player, usual_team)
            };
            let id = next.seat(&entrant, cx.ticket(), cx.settings)?;
            next.cast[id].condition.place = actor.condition.place;
            teams.push((actor.team, next.cast[id].team));
        }
        for (old, new) in &teams {
            if let Some((_, ally)) = teams.iter().find(|(other, _)| self.cast.allied(*old, *other))
            {
                next.cast.ally(*new, *ally);
            }
        }
        Ok(next)
    }

    pub fn break_down(&mut self, cx: &mut Context<'_>) -> Result<(), Refusal> {
        self.next_rules()?;
        let reason = Phrase::BrokeDown.into();
        self.finish(Verdict { result: Ending::Undecided, reason }, cx);
        cx.events.push(Event::Summary(self.scoreboard(cx.settings)));
        Ok(())
    }

    /// Whether it has ended with a team Out of Action, which may start a fight.
    pub fn invites_escalation(&self) -> bool {
        let is_out = |team| !self.teams_in_action().contains(&team);
        matches!(self.phase, Phase::Over(_))
            && self.next_rules().is_ok()
            && self.cast.teams().any(is_out)
    }
}
