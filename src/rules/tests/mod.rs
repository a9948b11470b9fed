//! A table with loaded dice and no I/O.

mod corrections;
mod lcon;
mod odds;
mod sf;
mod yzyrra;

use std::sync::LazyLock;

use super::play::cast::join::admit;
use super::play::cast::map::{create_map, place_token};
use super::play::cast::sheets::replace_sheet;
use super::play::gm::correct::{Correction, correct};
use super::play::gm::overrule::{give_effect, removable, remove_effect};
use super::play::gm::replay::Played;
use super::play::turn::onward::within;
use super::play::{Command, Move, Stepped, step};
use crate::dice::Loaded;
use crate::ids::{RollNumber, UserId};
use crate::report;
use crate::rules::game::{Context, Game, Games, House, Rules, Situation, set_ability, set_weapon};
use crate::rules::games::bundled;
use crate::rules::model::{
    ActionInput, ActorId, Audience, Conflict, Counters, Detail, Entrant, Entry, Event, GoalInput,
    ModeId, Modifier, Opening, Owed, Refusal, Settings, Sheet, State, Term,
};
use crate::rules::play::Start;
use crate::rules::play::cast::life;
use crate::rules::play::gm::overrule::adjust;
use crate::rules::play::turn::defend::attacks_on;
use crate::rules::play::turn::flow::begin;
use crate::text::{Authored, Name, Typed};

pub static GAMES: LazyLock<Games> = LazyLock::new(bundled);

pub fn game(name: &str) -> &'static dyn Game {
    GAMES.get(&GAMES.find(&name.into()).unwrap()).unwrap()
}

pub fn rules<'a>(name: &str, settings: &'a Settings) -> Rules<'a> {
    House { games: &GAMES, settings }.rules(&game(name).spec().id).unwrap()
}

pub struct Play {
    pub state: State,
    pub counters: Counters,
    pub settings: Settings,
    pub dice: Loaded,
    /// What the last step said.
    pub said: String,
    pub entries: Vec<Entry>,
    /// The commands since the last change that was not one.
    history: Vec<Played>,
}

fn name(text: &str) -> Name {
    Name::new(&text.into()).unwrap()
}

fn words(text: impl Into<Typed>) -> Authored {
    Authored { by: UserId(1), text: text.into() }
}

/// `Offensive; target:Noble; with:Social`
fn input(text: &str) -> ActionInput {
    let option =
        |key: &str| text.split("; ").find_map(|part| part.strip_prefix(key)).map(Typed::from);
    ActionInput {
        action: text.split("; ").next().map(Typed::from),
        target: option("target:"),
        with: option("with:"),
        aim: option("aim:"),
        mods: option("mods:"),
        stat: option("stat:"),
        to: option("to:"),
        via: option("via:"),
        when: option("when:").map(words),
        replace: option("replace").is_some(),
        spend: option("spend:").and_then(|n| n.as_str().parse().ok()),
        absorb: option("absorb:").and_then(|n| n.as_str().parse().ok()),
        cost: option("cost:").and_then(|n| n.as_str().parse().ok()),
        description: Some(words("Does it.")),
        ..ActionInput::default()
    }
}

/// Three faces that add up to `total`.
pub fn faces(total: u32) -> [u32; 3] {
    [total / 3, (total + 1) / 3, total.div_ceil(3)]
}

impl Play {
    /// Each of the cast is `name, team` or `name, team, stats`. The first one's team goes first.
    pub fn new(kind: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        let mut play = Self::gather(kind, cast, settings);
        let first = cast[0].split(", ").nth(1).map(Typed::from);
        play.dice.0.extend((1..=6).rev());
        play.begin(Opening { first, ..Opening::default() });
        play.dice.0.clear();
        play
    }

    /// A Combat of individual turns, with `faces` for the turn order. The team Beasts are NPCs.
    pub fn fight(game: &str, cast: &[&str], settings: &[(&str, &str)], faces: &[u32]) -> Self {
        let mut play = Self::muster(game, ModeId::Combat, cast, settings);
        play.dice.0.extend(faces);
        play.begin(Opening::default());
        play
    }

    pub fn gather(kind: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        Self::muster("Crossroads SF", kind, cast, settings)
    }

    fn muster(system: &str, kind: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        let settings = Settings(
            [("detail", "full")]
                .iter()
                .chain(settings)
                .map(|(k, v)| (k.to_string(), v.to_string()))
                .collect(),
        );
        let (state, counters, dice, said, entries, history) = Default::default();
        let (mut play, game) =
            (Self { state, counters, settings, dice, said, entries, history }, game(system));
        let (id, goal) = (&game.spec().id, GoalInput::default());
        let start = Start { game: id.clone(), mode: Some(kind), name: None, goal, encounter: None };
        play.on_state(|state, cx| life::start(state, &start, cx)).unwrap();
        for member in cast {
            let parts: Vec<_> = member.splitn(3, ", ").collect();
            let mut sheet = Sheet::new(UserId(1), name(parts[0]), id.clone(), parts[1] == "Beasts");
            parts
                .get(2)
                .into_iter()
                .for_each(|it| game.read_stats(&(*it).into(), &mut sheet.stats).unwrap());
            let entrant = Entrant::new(sheet, Some(UserId(1)), name(parts[1]));
            play.step(|c, cx| admit(c, &[entrant], cx)).unwrap();
        }
        play
    }

    pub fn step(
        &mut self,
        command: impl FnOnce(&mut Situation, &mut Context) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.on_state(|state, cx| within(state, cx, command))
    }

    pub fn house(&self) -> House<'_> {
        House { games: &GAMES, settings: &self.settings }
    }

    pub fn now(&self) -> Situation<'_> {
        self.house().situation(self.conflict()).unwrap()
    }

    fn on_state(
        &mut self,
        command: impl FnOnce(&mut State, &mut Context) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let (house, mut state) =
            (House { games: &GAMES, settings: &self.settings }, self.state.clone());
        let mut cx = Context::new(house, self.counters.clone(), &mut self.dice);
        command(&mut state, &mut cx)?;
        let Context { counters, traces, .. } = cx;
        self.history.clear();
        self.take(state, counters, &traces.events);
        Ok(())
    }

    pub fn send(&mut self, command: impl Into<Command>) -> Result<(), Refusal> {
        self.keep(|state, _, cx| step(state, command.into(), cx))
    }

    pub fn correct(&mut self, roll: u64, outcome: Option<&str>, mods: Option<&str>) {
        let how = Correction {
            outcome: outcome.map(Typed::from),
            mods: mods.map(Typed::from),
            reroll: false,
        };
        self.keep(|state, history, cx| correct(state, history, RollNumber(roll), &how, cx))
            .unwrap();
    }

    fn keep(
        &mut self,
        run: impl FnOnce(&State, &[Played], Context) -> Result<Stepped, Refusal>,
    ) -> Result<(), Refusal> {
        let house = House { games: &GAMES, settings: &self.settings };
        let cx = Context::new(house, self.counters.clone(), &mut self.dice);
        let Stepped { state, counters, traces, source } = run(&self.state, &self.history, cx)?;
        self.history.push(Played {
            before: self.state.clone(),
            thrown: traces.thrown,
            source,
            mendings: Vec::new(),
        });
        self.take(state, counters, &traces.events);
        Ok(())
    }

    fn take(&mut self, state: State, counters: Counters, events: &[Event]) {
        (self.state, self.counters) = (state, counters);
        let entry = |it: &Event| if let Event::Entry(it) = it { Some(it.clone()) } else { None };
        self.entries = events.iter().filter_map(entry).collect();
        let said = events.iter().map(|event| match event {
            Event::Entry(entry) => report::fact(Audience::Table.entry(entry), Detail::Full),
            Event::Summary(summary) => {
                format!("{:?}", report::summary(Audience::Table.summary(summary.clone())))
            }
            other => format!("{other:?}"),
        });
        self.said = said.collect::<Vec<_>>().join("\n");
    }

    pub fn begin(&mut self, opening: Opening) {
        self.step(|c, cx| begin(c, &opening, &[], cx)).unwrap();
    }

    pub fn arm(&mut self, who: &str, stats: &str) {
        self.equip(who, "Weapon", stats);
    }

    pub fn equip(&mut self, who: &str, item: &str, stats: &str) {
        self.revise(who, |game, sheet| set_weapon(game, sheet, &name(item), Some(&stats.into())));
    }

    pub fn teach(&mut self, who: &str, ability: &str, speed: &str, text: &str) {
        self.revise(who, |game, sheet| {
            set_ability(game, sheet, &name(ability), Some(&text.into()), Some(speed.into()))
        });
    }

    pub fn give(&mut self, who: &str, effect: &str) {
        let id = self.id(who);
        self.step(|c, cx| give_effect(c, id, &words(effect), None, cx)).unwrap();
    }

    pub fn lift(&mut self, who: &str, effect: &str) {
        let id = self.id(who);
        let held = removable(&self.now(), id)
            .into_iter()
            .find(|it| report::label(&it.effect).starts_with(effect))
            .unwrap();
        self.step(|c, cx| remove_effect(c, id, held, cx)).unwrap();
    }

    /// Lays out 30 × 30 squares, and stands each `name square` on it.
    pub fn lay_out(&mut self, places: &[&str]) {
        self.step(|c, cx| create_map(c, 30, 30, cx)).unwrap();
        for (who, at) in places.iter().map(|place| place.rsplit_once(' ').unwrap()) {
            let id = self.id(who);
            self.step(|c, cx| place_token(c, id, &at.into(), None, cx)).unwrap();
        }
    }

    pub fn up(&self) -> String {
        report::markdown(self.conflict().whose_turn())
    }

    pub fn act(&mut self, who: &str, text: &str, faces: &[u32]) {
        self.dice.0 = faces.iter().copied().collect();
        self.declare(who, text);
    }

    fn revise(
        &mut self,
        who: &str,
        change: impl FnOnce(&dyn Game, &mut Sheet) -> Result<(), Refusal>,
    ) {
        let id = self.id(who);
        let mut sheet = self.conflict().cast[id].sheet.clone();
        change(self.now().rules.game, &mut sheet).unwrap();
        self.step(|c, cx| replace_sheet(c, id, sheet, cx)).unwrap();
    }

    #[track_caller]
    pub fn assert_refused(&mut self, who: &str, text: &str, cause: &str) {
        let said = self.try_declare(who, text).unwrap_err().to_string();
        assert!(said.contains(cause), "{text}: {said}");
    }

    pub fn conflict(&self) -> &Conflict {
        self.state.conflict.as_ref().unwrap()
    }

    pub fn id(&self, who: &str) -> ActorId {
        self.conflict().cast.find(&who.into()).unwrap()
    }

    pub fn try_declare(&mut self, who: &str, text: &str) -> Result<(), Refusal> {
        let id = self.id(who);
        self.send(Move::Declare(id, input(text).into()))
    }

    pub fn declare(&mut self, who: &str, text: &str) {
        self.try_declare(who, text).unwrap();
    }

    pub fn roll(&mut self, who: &str, faces: &[u32]) {
        let owed = Owed::Roll(self.id(who));
        let ticket = self.now().debts().iter().find(|debt| debt.owed == owed).unwrap().ticket;
        self.dice.0 = faces.iter().copied().collect();
        self.send(Command::RollOwed(vec![ticket])).unwrap();
    }

    pub fn defend(&mut self, who: &str, text: &str, faces: &[u32]) {
        let id = self.id(who);
        let attack = attacks_on(self.conflict(), id)[0].0;
        self.dice.0 = faces.iter().copied().collect();
        self.send(Move::Defend(attack, input(text).into())).unwrap();
    }

    pub fn remove(&mut self, who: &str) {
        let id = self.id(who);
        self.send(Move::Remove(id, true)).unwrap();
    }

    pub fn next(&mut self) {
        self.send(Move::EndTurn).unwrap();
    }

    pub fn adjust(&mut self, who: &str, track: &str, by: i32) {
        let id = self.id(who);
        self.step(|c, cx| adjust(c, id, &track.into(), by, None, cx)).unwrap();
    }

    pub fn track(&self, who: &str, track: &'static str) -> i32 {
        self.conflict().cast[self.id(who)].condition.tracks[&Term::fixed(track)]
    }

    pub fn stat(&self, who: &str, name: &'static str) -> i32 {
        self.now().rules.spec.current(&self.conflict().cast[self.id(who)], Term::fixed(name))
    }

    /// What a statistic adds to a roll outside the turns.
    pub fn added(&self, who: &str, name: &'static str) -> i32 {
        let (now, id) = (self.now(), self.id(who));
        let from = &Term::fixed(name);
        Modifier::statistics(&now.rules.statistic_modifiers(
            &now.cast[id].sheet,
            &now.whole_condition(id),
            from,
        ))
    }

    pub fn rest(&mut self, who: &str, amount: Option<u32>) -> Result<(), Refusal> {
        let sheet = self.conflict().cast[self.id(who)].sheet.clone();
        self.on_state(|state, cx| crate::rules::play::gm::rest::rest(state, &[sheet], amount, cx))
    }

    pub fn effects(&self, who: &str) -> String {
        let (conflict, id) = (self.now(), self.id(who));
        let effects = conflict.effects(id, &conflict.cast[id].condition);
        effects.iter().map(report::label).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn assert_said(&self, words: &str) {
        assert!(self.said.contains(words), "“{words}” is not in:\n{}", self.said);
    }
}
