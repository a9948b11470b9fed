//! [`Play`], a table for a test to play at. Characters go by their names, and actions by [`input`].

use super::{GAMES, game};
use crate::dice::LoadedDice;
use crate::ids::{RollNumber, Ticket, UserId};
use crate::report;
use crate::rules::game::{Context, Game, Situation, TableGames, set_ability, set_weapon};
use crate::rules::model::action::ActionInput;
use crate::rules::model::character::{Actor, ActorId, Sheet};
use crate::rules::model::fact::{Audience, Entry, Event, Refusal};
use crate::rules::model::map::Terrain;
use crate::rules::model::roll::{Counters, Modifier};
use crate::rules::model::spec::{Detail, ModeId, Settings, Term};
use crate::rules::model::state::{Conflict, Entrant, GoalInput, Opening, Owed, State};
use crate::rules::play::cast::lifecycle;
use crate::rules::play::cast::map::{create_map, paint, place_token};
use crate::rules::play::cast::membership::admit;
use crate::rules::play::cast::sheets::replace_sheet;
use crate::rules::play::gm::correct::{Correction, correct};
use crate::rules::play::gm::overrule::{adjust, give_effect, removable_effects, remove_effect};
use crate::rules::play::gm::replay::KeptStep;
use crate::rules::play::gm::rest::rest;
use crate::rules::play::gm::ruling::permit;
use crate::rules::play::turn::beginning::begin;
use crate::rules::play::turn::defences::attacks_on;
use crate::rules::play::turn::play_loop::act_and_play_on;
use crate::rules::play::{Command, Move, StartOptions, Stepped, step};
use crate::text::{Authored, Name, Typed};

/// The one user, who plays everyone.
const USER: UserId = UserId(1);

/// The members of this team are NPCs.
const NPC_TEAM: &str = "Beasts";

#[derive(Default)]
pub struct Play {
    pub state: State,
    pub counters: Counters,
    pub settings: Settings,
    pub dice: LoadedDice,
    /// What the last step said, as the whole table would read it.
    pub said: String,
    /// What the last step logged.
    pub entries: Vec<Entry>,
    /// What a correction can play again: the commands since the state was last changed directly.
    pub history: Vec<KeptStep>,
}

/// Reads an action and its options, such as `Offensive; target:Noble; with:Social`.
pub fn input(text: &str) -> ActionInput {
    let option = |key: &str| text.split("; ").find_map(|part| part.strip_prefix(key));
    let typed = |key: &str| option(key).map(Typed::from);
    let number = |key: &str| option(key).map(|number| number.parse().unwrap());
    ActionInput {
        action: text.split("; ").next().map(Typed::from),
        target: typed("target:"),
        with: typed("with:"),
        aim: typed("aim:"),
        mods: typed("mods:"),
        stat: typed("stat:"),
        to: typed("to:"),
        via: typed("via:"),
        when: option("when:").map(words),
        replace: option("replace").is_some(),
        spend: number("spend:"),
        absorb: number("absorb:"),
        cost: number("cost:"),
        description: Some(words("Does it.")),
        ..ActionInput::default()
    }
}

fn name(text: &str) -> Name {
    Name::new(&text.into()).unwrap()
}

fn words(text: &str) -> Authored {
    Authored { by: USER, text: text.into() }
}

/// Reads `name, team` or `name, team, stats`.
fn entrant(text: &str, game: &dyn Game) -> Entrant {
    let mut parts = text.splitn(3, ", ");
    let character = parts.next().unwrap();
    let team = parts.next().unwrap();

    let is_an_npc = team == NPC_TEAM;
    let mut sheet =
        Sheet { npc: is_an_npc, ..Sheet::blank(USER, name(character), game.spec().id.clone()) };
    if let Some(stats) = parts.next() {
        game.read_stats(&stats.into(), &mut sheet.stats).unwrap();
    }
    Entrant::new(sheet, Some(USER), name(team))
}

/// Starting a conflict. Each of the `cast` is `name, team` or `name, team, stats`, and each of the
/// `settings` is a name and a value.
impl Play {
    /// A conflict of Crossroads SF that has begun. The first character's team goes first.
    pub fn new(mode: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        let mut play = Self::gather(mode, cast, settings);
        let first_team = cast[0].split(", ").nth(1).map(Typed::from);

        // Any other teams roll for their places, and so keep the order that they were given in.
        play.load_dice(&[6, 5, 4, 3, 2, 1]);
        play.begin(Opening { first: first_team, ..Opening::default() });
        play.load_dice(&[]);
        play
    }

    /// A Combat of individual turns that has begun, with `faces` for the turn order.
    pub fn fight(game_name: &str, cast: &[&str], settings: &[(&str, &str)], faces: &[u32]) -> Self {
        let mut play = Self::gather_for(game(game_name), ModeId::Combat, cast, settings);
        play.load_dice(faces);
        play.begin(Opening::default());
        play
    }

    /// A conflict of Crossroads SF that has yet to begin.
    pub fn gather(mode: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        Self::gather_for(game("Crossroads SF"), mode, cast, settings)
    }

    fn gather_for(game: &dyn Game, mode: ModeId, cast: &[&str], settings: &[(&str, &str)]) -> Self {
        let mut play = Self::default();
        for (name, value) in [("detail", "full")].iter().chain(settings) {
            play.settings.0.insert(name.to_string(), value.to_string());
        }

        let start = StartOptions {
            game: game.spec().id.clone(),
            mode: Some(mode),
            name: None,
            goal: GoalInput::default(),
            encounter: None,
        };
        play.change_state(|state, context| lifecycle::start(state, &start, context)).unwrap();

        for member in cast {
            let entrants = [entrant(member, game)];
            play.step(|situation, context| admit(situation, &entrants, context)).unwrap();
        }
        play
    }

    pub fn begin(&mut self, opening: Opening) {
        self.step(|situation, context| begin(situation, &opening, &[], context)).unwrap();
    }
}

/// Sheets and the map.
impl Play {
    /// Gives a character a weapon that is called Weapon.
    pub fn arm(&mut self, who: &str, stats: &str) {
        self.equip(who, "Weapon", stats);
    }

    pub fn equip(&mut self, who: &str, item: &str, stats: &str) {
        self.edit_sheet(who, |game, sheet| {
            set_weapon(game, sheet, &name(item), Some(&stats.into()))
        });
    }

    pub fn teach(&mut self, who: &str, ability: &str, speed: &str, text: &str) {
        self.edit_sheet(who, |game, sheet| {
            set_ability(game, sheet, &name(ability), Some(&text.into()), Some(speed.into()))
        });
    }

    fn edit_sheet(
        &mut self,
        who: &str,
        edit: impl FnOnce(&dyn Game, &mut Sheet) -> Result<(), Refusal>,
    ) {
        let id = self.id(who);
        let mut sheet = self.actor(who).sheet.clone();
        edit(self.situation().rules.game, &mut sheet).unwrap();
        self.step(|situation, context| replace_sheet(situation, id, sheet, context)).unwrap();
    }

    /// Makes a map of 30 × 30 squares, and stands each `name square` on it.
    pub fn lay_out(&mut self, places: &[&str]) {
        self.create_map(30, 30);
        for place in places {
            let (who, square) = place.rsplit_once(' ').unwrap();
            self.place(who, square);
        }
    }

    pub fn create_map(&mut self, width: i32, height: i32) {
        self.step(|situation, context| create_map(situation, width, height, context)).unwrap();
    }

    pub fn place(&mut self, who: &str, square: &str) {
        let id = self.id(who);
        self.step(|situation, context| place_token(situation, id, &square.into(), None, context))
            .unwrap();
    }

    pub fn paint(&mut self, squares: &str, terrain: Terrain) {
        self.step(|situation, context| paint(situation, &squares.into(), terrain, context))
            .unwrap();
    }
}

/// What players do.
impl Play {
    /// The next dice show these faces, in place of any that were loaded before.
    pub fn load_dice(&mut self, faces: &[u32]) {
        self.dice = LoadedDice(faces.iter().copied().collect());
    }

    pub fn try_declare(&mut self, who: &str, action: &str) -> Result<(), Refusal> {
        let id = self.id(who);
        self.send(Move::Declare { actor: id, input: input(action).into() })
    }

    pub fn declare(&mut self, who: &str, action: &str) {
        self.try_declare(who, action).unwrap();
    }

    /// Declares an action that is rolled at once, with these faces.
    pub fn act(&mut self, who: &str, action: &str, faces: &[u32]) {
        self.load_dice(faces);
        self.declare(who, action);
    }

    /// Makes the roll that a character owes for an action of theirs.
    pub fn roll(&mut self, who: &str, faces: &[u32]) {
        let owed = Owed::Roll(self.id(who));
        let debt = self.situation().debts().into_iter().find(|debt| debt.owed == owed).unwrap();
        self.load_dice(faces);
        self.send(Command::RollOwed(vec![debt.ticket])).unwrap();
    }

    /// Answers the first attack that waits for a character.
    pub fn try_defend(&mut self, who: &str, defence: &str, faces: &[u32]) -> Result<(), Refusal> {
        let attack = self.attacks_on(who)[0];
        self.load_dice(faces);
        self.send(Move::Defend { ticket: attack, input: input(defence).into() })
    }

    pub fn defend(&mut self, who: &str, defence: &str, faces: &[u32]) {
        self.try_defend(who, defence, faces).unwrap();
    }
}

/// What the GM does.
impl Play {
    /// Ends the turn.
    pub fn end_turn(&mut self) {
        self.send(Move::EndTurn).unwrap();
    }

    pub fn remove(&mut self, who: &str) {
        let id = self.id(who);
        self.send(Move::Remove { actor: id, by_gm: true }).unwrap();
    }

    pub fn adjust(&mut self, who: &str, track: &str, amount: i32) {
        let id = self.id(who);
        self.step(|situation, context| adjust(situation, id, &track.into(), amount, None, context))
            .unwrap();
    }

    pub fn give(&mut self, who: &str, effect: &str) {
        let id = self.id(who);
        self.step(|situation, context| give_effect(situation, id, &words(effect), None, context))
            .unwrap();
    }

    /// Takes off the first effect whose label starts so.
    pub fn lift(&mut self, who: &str, label: &str) {
        let id = self.id(who);
        let mut effects = removable_effects(&self.situation(), id).into_iter();
        let effect = effects.find(|held| report::label(&held.effect).starts_with(label)).unwrap();
        self.step(|situation, context| remove_effect(situation, id, effect, context)).unwrap();
    }

    /// Allows what a character has asked for or declared, with any modifiers.
    pub fn permit(&mut self, who: &str, mods: Option<&str>) {
        let mods = mods.map(Typed::from);
        self.step(|situation, context| {
            permit(situation, &who.into(), mods.as_ref(), false, context)
        })
        .unwrap();
    }

    /// Gives the roll of this number another outcome, or further modifiers.
    pub fn correct(&mut self, roll: u64, outcome: Option<&str>, mods: Option<&str>) {
        let correction = Correction {
            outcome: outcome.map(Typed::from),
            mods: mods.map(Typed::from),
            reroll: false,
        };
        self.apply_correction(RollNumber(roll), &correction);
    }

    pub fn reroll(&mut self, roll: RollNumber) {
        self.apply_correction(roll, &Correction { reroll: true, ..Correction::default() });
    }

    fn apply_correction(&mut self, roll: RollNumber, correction: &Correction) {
        self.run_command(|state, history, context| {
            correct(state, history, roll, correction, context)
        })
        .unwrap();
    }

    pub fn rest(&mut self, who: &str, amount: Option<u32>) -> Result<(), Refusal> {
        let sheet = self.actor(who).sheet.clone();
        self.change_state(|state, context| rest(state, &[sheet], amount, context))
    }
}

/// Looking at the table.
impl Play {
    pub fn conflict(&self) -> &Conflict {
        self.state.conflict.as_ref().unwrap()
    }

    pub fn table_games(&self) -> TableGames<'_> {
        TableGames { games: &GAMES, settings: &self.settings }
    }

    /// The conflict, with the rules that it is played by.
    pub fn situation(&self) -> Situation<'_> {
        self.table_games().situation(self.conflict()).unwrap()
    }

    /// Whose turn it is, such as `Round 1 · Wren`.
    pub fn whose_turn(&self) -> String {
        report::markdown(self.conflict().whose_turn())
    }

    pub fn id(&self, who: &str) -> ActorId {
        self.conflict().cast.find(&who.into()).unwrap()
    }

    pub fn actor(&self, who: &str) -> &Actor {
        &self.conflict().cast[self.id(who)]
    }

    pub fn track(&self, who: &str, track: &'static str) -> i32 {
        self.actor(who).condition.tracks[&Term::fixed(track)]
    }

    /// A number on a character's sheet, as their effects leave it.
    pub fn stat(&self, who: &str, stat: &'static str) -> i32 {
        self.situation().rules.spec.current_stat(self.actor(who), Term::fixed(stat))
    }

    /// What a statistic adds to a roll outside the turns.
    pub fn added(&self, who: &str, statistic: &'static str) -> i32 {
        let situation = self.situation();
        let sheet = &self.actor(who).sheet;
        let condition = situation.whole_condition(self.id(who));
        let modifiers =
            situation.rules.statistic_modifiers(sheet, &condition, &Term::fixed(statistic));
        Modifier::sum_of_statistics(&modifiers)
    }

    /// The labels of a character's effects, held or implied, with commas between.
    pub fn effects(&self, who: &str) -> String {
        let effects = self.situation().effects(self.id(who), &self.actor(who).condition);
        let labels: Vec<String> = effects.iter().map(report::label).collect();
        labels.join(", ")
    }

    /// The attacks that a character has yet to answer.
    pub fn attacks_on(&self, who: &str) -> Vec<Ticket> {
        let attacks = attacks_on(self.conflict(), self.id(who));
        attacks.into_iter().map(|(ticket, _)| ticket).collect()
    }

    #[track_caller]
    pub fn assert_said(&self, words: &str) {
        assert!(self.said.contains(words), "“{words}” is not in:\n{}", self.said);
    }

    #[track_caller]
    pub fn assert_refused(&mut self, who: &str, action: &str, words: &str) {
        let refusal = self.try_declare(who, action).unwrap_err().to_string();
        assert!(refusal.contains(words), "{action}: {refusal}");
    }
}

/// Running the engine. A refusal changes nothing, as at a real table.
impl Play {
    /// Sends a command the way that a table does, and adds it to the history.
    pub fn send(&mut self, command: impl Into<Command>) -> Result<(), Refusal> {
        self.run_command(|state, _, context| step(state, command.into(), context))
    }

    /// Calls a function of the engine on the conflict, and lets play go on from there.
    /// No correction can reach back past this.
    pub fn step(
        &mut self,
        change: impl FnOnce(&mut Situation, &mut Context) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.change_state(|state, context| act_and_play_on(state, context, change))
    }

    fn run_command(
        &mut self,
        run: impl FnOnce(&State, &[KeptStep], Context) -> Result<Stepped, Refusal>,
    ) -> Result<(), Refusal> {
        let table_games = TableGames { games: &GAMES, settings: &self.settings };
        let context = Context::new(table_games, self.counters.clone(), &mut self.dice);
        let Stepped { state, counters, traces, source } = run(&self.state, &self.history, context)?;

        let before = std::mem::replace(&mut self.state, state);
        self.counters = counters;
        self.history.push(KeptStep { before, thrown: traces.thrown, source, mendings: Vec::new() });
        self.note_events(&traces.events);
        Ok(())
    }

    fn change_state(
        &mut self,
        change: impl FnOnce(&mut State, &mut Context) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let table_games = TableGames { games: &GAMES, settings: &self.settings };
        let mut context = Context::new(table_games, self.counters.clone(), &mut self.dice);
        let mut state = self.state.clone();
        change(&mut state, &mut context)?;

        let Context { counters, traces, .. } = context;
        self.state = state;
        self.counters = counters;
        self.history.clear();
        self.note_events(&traces.events);
        Ok(())
    }

    fn note_events(&mut self, events: &[Event]) {
        let told: Vec<String> = events.iter().map(tell).collect();
        self.said = told.join("\n");

        self.entries.clear();
        for event in events {
            if let Event::Entry(entry) = event {
                self.entries.push(entry.clone());
            }
        }
    }
}

fn tell(event: &Event) -> String {
    match event {
        Event::Entry(entry) => report::fact(Audience::Table.view_entry(entry), Detail::Full),
        Event::Summary(summary) => {
            format!("{:?}", report::summary(Audience::Table.view_summary(summary.clone())))
        }
        other => format!("{other:?}"),
    }
}
