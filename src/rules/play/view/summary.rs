//! A conflict told as a summary, a status or a scoreboard.

use super::changes::tallied;
use crate::rules::model::{
    ActorId, Conflict, Phase, Phrase, Refusal, Section, Settings, Slot, State, Summary, TeamId,
    Value,
};

impl Conflict {
    pub fn scoreboard(&self, settings: &Settings) -> Summary {
        let mut sections =
            Vec::from_iter(self.cast.teams().map(|team| self.team_section(team, settings)));
        if self.is_underway() {
            sections.extend(self.rules.panel(self).into_iter().chain(self.order_section()));
        }
        sections.push(match &self.phase {
            Phase::Over(verdict) => {
                Section::wide(verdict.headline(&self.cast), [verdict.reason.clone()])
            }
            _ => Section::wide(Phrase::Goal, [self.rules.stakes(self)]),
        });
        let stage = match self.phase {
            Phase::Gathering => Phrase::Gathering,
            Phase::Underway | Phase::TurnCalled => self.round_name(),
            Phase::Over(_) => Phrase::Over,
        };
        let title = Phrase::Title(self.name.clone(), stage.into()).into();
        let (story, effects, waiting) = Default::default();
        Summary { title, story, effects, waiting, sections, map: self.map_view(false) }
    }

    /// The scoreboard, with this turn so far.
    pub fn status(&self, settings: &Settings) -> Summary {
        let waiting = self.landings(&self.ledger.impacts(false, |_| true), settings);
        Summary { story: self.story(settings), waiting, ..self.scoreboard(settings) }
    }

    /// `Round 2 · Players`
    pub fn whose_turn(&self) -> Option<Phrase> {
        self.is_underway().then(|| Phrase::TurnOf(self.round_name().into(), self.who_is_up()))
    }

    fn round_name(&self) -> Phrase {
        if self.round() == 0 { Phrase::SurpriseRound } else { Phrase::Round(self.round()) }
    }

    /// The turn that is ending, without the scoreboard.
    pub fn turn_summary(&self, falls: Vec<Value>, settings: &Settings) -> Summary {
        let before = self.ledger.before();
        let mut effects = self.change_lines(before.iter().map(|(id, was)| (*id, was)), settings);
        effects.extend(falls);
        // That nothing changed would itself give a hidden number away.
        effects.extend(
            before
                .keys()
                .any(|&id| self.cast[id].sheet.rolls_in_secret(settings))
                .then(Value::default),
        );
        let title =
            Phrase::Title(self.name.clone(), Phrase::TurnEnds(self.whose_turn().into()).into());
        let (waiting, sections, map) = Default::default();
        Summary {
            title: title.into(),
            story: self.story(settings),
            effects: Some(effects),
            waiting,
            sections,
            map,
        }
    }

    fn order_section(&self) -> Option<Section> {
        let is_in_play = |slot: &&Slot| {
            self.cast.present().any(|(id, _)| slot.holds(id, &self.cast) && self.is_able(id))
        };
        let names = self.order.iter().filter(is_in_play).map(|slot| match slot.name(&self.cast) {
            name if self.slots().contains(slot) => Phrase::Bold(name.into()).into(),
            name => Value::from(name),
        });
        self.is_individual()
            .then(|| Section::wide(Phrase::Order, [Phrase::Sequence(Value::all(names))]))
    }

    fn team_section(&self, team: TeamId, settings: &Settings) -> Section {
        let cast = &self.cast;
        let labels = if self.map.is_some() { self.token_labels() } else { Vec::new() };
        let lines = cast.members(team).map(|(id, _)| self.standing(id, &labels, settings));
        let allies = cast.teams().filter(|&other| other != team && cast.allied(other, team));
        let allies =
            Some(Value::all(allies.map(|ally| &cast[ally].name))).filter(|it| !it.is_nothing());
        let heading = Value::List(vec![
            cast[team].name.clone().into(),
            self.rules.team_score(self, team).into(),
        ]);
        Section {
            narrow: true,
            ..Section::wide(Phrase::Dotted(heading), lines.chain(allies.map(Phrase::AlliedWith)))
        }
    }

    fn standing(&self, id: ActorId, labels: &[(ActorId, String)], settings: &Settings) -> Phrase {
        let actor = &self.cast[id];
        let token = labels.iter().find(|(theirs, _)| *theirs == id).map(|(_, label)| label.into());
        let out = (!self.rules.in_action(actor)).then(|| Phrase::InAction(false).into());
        let effects = self.effects(id, &actor.condition);
        let held = self
            .held
            .iter()
            .filter(|held| held.actor == id)
            .map(|held| held.action.told(&self.cast).into());
        let notes = Value::List(out.into_iter().chain(tallied(&effects)).chain(held).collect());
        let score =
            Value::secret_if(actor.sheet.rolls_in_secret(settings), self.rules.score(actor));
        Phrase::Standing(
            actor.name().clone(),
            token,
            actor.condition.place.map(|it| it.square),
            score,
            notes,
        )
    }
}

impl State {
    pub fn status(&self, settings: &Settings) -> Result<Summary, Refusal> {
        Ok(self.latest()?.status(settings))
    }
    pub fn scoreboard(&self, settings: &Settings) -> Result<Summary, Refusal> {
        Ok(self.latest()?.scoreboard(settings))
    }
}
