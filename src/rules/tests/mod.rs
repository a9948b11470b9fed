//! A table with loaded dice and no I/O.

mod combat;
mod lcon;
mod movement;
mod odds;
mod social;
mod victory;
mod yzyrra;

use crate::dice::Loaded;
use crate::ids::UserId;
use crate::report::{self, Detail};
use crate::rules::game::{Context, Counters};
use crate::rules::model::{
    ActionInput, ActorId, Audience, Conflict, Entrant, Event, GameId, GoalInput, ModeId, Opening,
    Owed, Refusal, Settings, Sheet, State, Term,
};
use crate::text::{Authored, Name, Typed};

pub struct Play {
    pub state: State,
    pub counters: Counters,
    pub settings: Settings,
    pub dice: Loaded,
    /// What the last step said.
    pub said: String,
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
        let mut play =
            Self::muster(Typed::from(game).try_into().unwrap(), ModeId::Combat, cast, settings);
        play.dice.0.extend(faces);
        play.begin(Opening::default());
        play
    }

    pub fn gather(kind: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        Self::muster(GameId::DEFAULT, kind, cast, settings)
    }

    fn muster(system: GameId, kind: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        let settings =
            Settings(settings.iter().map(|(k, v)| (k.to_string(), v.to_string())).collect());
        let (mut counters, mut dice) = (Counters::default(), Loaded::default());
        let mut cx = Context::new(&settings, &mut counters, &mut dice);
        let state = State::default()
            .start(system, Some(kind), None, &GoalInput::default(), &mut cx)
            .unwrap();
        let mut play = Self { state, counters, settings, dice, said: String::new() };
        for member in cast {
            let parts: Vec<_> = member.splitn(3, ", ").collect();
            let mut sheet = Sheet::new(UserId(1), name(parts[0]), system, parts[1] == "Beasts");
            sheet.set_stats(parts.get(2).map(Typed::from).as_ref()).unwrap();
            let entrant = Entrant::new(sheet, Some(UserId(1)), name(parts[1]));
            play.step(|c, cx| c.admit(&[entrant], cx)).unwrap();
        }
        play
    }

    pub fn step(
        &mut self,
        command: impl FnOnce(&mut Conflict, &mut Context<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut cx = Context::new(&self.settings, &mut self.counters, &mut self.dice);
        self.state = self.state.step(&mut cx, command)?.state;
        let said = cx.events.iter().map(|event| match event {
            Event::Entry(entry) => report::fact(Audience::Table.entry(entry), Detail::Full),
            Event::Summary(summary) => {
                format!("{:?}", report::summary(Audience::Table.summary(summary.clone())))
            }
            other => format!("{other:?}"),
        });
        self.said = said.collect::<Vec<_>>().join("\n");
        Ok(())
    }

    pub fn begin(&mut self, opening: Opening) {
        self.step(|c, cx| c.begin(&opening, &[], cx)).unwrap();
    }

    pub fn arm(&mut self, who: &str, stats: &str) {
        self.equip(who, "Weapon", stats);
    }

    pub fn equip(&mut self, who: &str, item: &str, stats: &str) {
        self.revise(who, |sheet| sheet.set_weapon(&name(item), Some(&stats.into())));
    }

    pub fn teach(&mut self, who: &str, ability: &str, speed: &str, text: &str) {
        self.revise(who, |sheet| {
            sheet.set_ability(&name(ability), Some(&text.into()), Some(speed.into()))
        });
    }

    pub fn give(&mut self, who: &str, effect: &str) {
        let id = self.id(who);
        self.step(|c, cx| c.give_effect(id, &words(effect), None, cx)).unwrap();
    }

    pub fn lift(&mut self, who: &str, effect: &str) {
        let id = self.id(who);
        let held = self
            .conflict()
            .removable(id)
            .find(|it| report::label(&it.effect).starts_with(effect))
            .unwrap();
        self.step(|c, cx| Ok(c.remove_effect(id, held, cx))).unwrap();
    }

    /// Lays out 30 × 30 squares, and stands each `name square` on it.
    pub fn lay_out(&mut self, places: &[&str]) {
        self.step(|c, cx| c.create_map(30, 30, cx)).unwrap();
        for (who, at) in places.iter().map(|place| place.rsplit_once(' ').unwrap()) {
            let id = self.id(who);
            self.step(|c, cx| c.place(id, &at.into(), None, cx)).unwrap();
        }
    }

    pub fn up(&self) -> String {
        report::markdown(self.conflict().whose_turn())
    }

    pub fn act(&mut self, who: &str, text: &str, faces: &[u32]) {
        self.dice.0 = faces.iter().copied().collect();
        self.declare(who, text);
    }

    fn revise(&mut self, who: &str, change: impl FnOnce(&mut Sheet) -> Result<(), Refusal>) {
        let id = self.id(who);
        let mut sheet = self.conflict().cast[id].sheet.clone();
        change(&mut sheet).unwrap();
        self.step(|c, cx| c.edit(id, sheet, true, cx)).unwrap();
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
        self.step(|c, cx| c.declare(id, &input(text), false, cx))
    }

    pub fn declare(&mut self, who: &str, text: &str) {
        self.try_declare(who, text).unwrap();
    }

    pub fn roll(&mut self, who: &str, faces: &[u32]) {
        let owed = Owed::Roll(self.id(who));
        let ticket = self.conflict().debts().iter().find(|debt| debt.owed == owed).unwrap().ticket;
        self.dice.0 = faces.iter().copied().collect();
        self.step(|c, cx| {
            c.roll_owed(ticket, cx);
            Ok(())
        })
        .unwrap();
    }

    pub fn defend(&mut self, who: &str, text: &str, faces: &[u32]) {
        let id = self.id(who);
        let attack = self.conflict().attacks_on(id)[0].0;
        self.dice.0 = faces.iter().copied().collect();
        self.step(|c, cx| c.defend(id, attack, &input(text), false, cx)).unwrap();
    }

    pub fn remove(&mut self, who: &str) {
        let id = self.id(who);
        self.step(|c, cx| {
            c.remove(id, cx);
            Ok(())
        })
        .unwrap();
    }

    pub fn next(&mut self) {
        self.step(|c, cx| c.call_turn(cx)).unwrap();
    }

    pub fn adjust(&mut self, who: &str, track: &str, by: i32) {
        let id = self.id(who);
        self.step(|c, cx| c.adjust(id, &track.into(), by, None, cx)).unwrap();
    }

    pub fn track(&self, who: &str, track: &'static str) -> i32 {
        self.conflict().cast[self.id(who)].condition.tracks[&Term::fixed(track)]
    }

    pub fn effects(&self, who: &str) -> String {
        let (conflict, id) = (self.conflict(), self.id(who));
        let effects = conflict.effects(id, &conflict.cast[id].condition);
        effects.iter().map(report::label).collect::<Vec<_>>().join(", ")
    }

    #[track_caller]
    pub fn assert_said(&self, words: &str) {
        assert!(self.said.contains(words), "“{words}” is not in:\n{}", self.said);
    }
}
