//! Seeded random play through the whole bot. A failure prints the script that led to it.

mod claims;
mod consent;
mod gifts;
mod mendings;
mod names;
mod newcomers;
mod obstacles;
mod onlookers;
mod places;
mod posts;
mod stage;
mod tracks;
mod turn_order;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::PracticeError;
use super::session::Session;
use super::stand_in::{ClientError, list, text};

const JUNK: &str =
    "-1|0|99999999999999999999|**@everyone**|`|\\|<@1>|Zoë’s|🎲|,,|a1 d1|x|1 2|Z99|everyone|ſ İ ß";
/// The GM is admin, and has most to do.
const USERS: &str = "admin|admin|ann|bo";
const MOVES: usize = 120;

/// What people type where nothing is suggested.
fn usual(option: &str) -> &'static str {
    match option {
        "dice" => "3d6+2|2d10 a1|4d6kh3|d6!|3x d20",
        "stats" => {
            "Armour 1|Agility 2|size 2|DEXT 3|HP 5|2 Major, ranged|2 Burn, ranged|1d6, Fast|Decorum 1"
        }
        "text" => {
            "heal 1 Minor|spend x STR: deal x Slash DMG; Stagger, 1 round|Confuse, 1 round|Sings."
        }
        "speed" => "single|channel 2|Instant|Slow|Constant",
        "at" | "via" | "squares" => "A1|B2|C3|D2|E4|C2:D3",
        "by" | "for" => "1 day|10s|3h",
        "file" | "portrait" => {
            "examples/crossroads-sf.csv|examples/l-con.json|examples/yzyrra.toml|examples/lantern.toml|LICENSE"
        }
        "description" => "Bows.|*Bows* [[d6]].|[[Agility]] ||and hides",
        _ => "Bows.|Elf|Orc 1|Wolf",
    }
}

fn as_players_do(command: &str) -> u32 {
    match command {
        "/declare" => 200,
        "/roll" | "/defend" => 40,
        "/conflict end" | "/privacy delete" | "/character delete" | "/gm claim" | "/gm reset"
        | "/gm bar" | "/campaign end" => 1,
        _ if command.starts_with("/gm") || command.starts_with("/orders") => 10,
        _ => 4,
    }
}

struct Monkey {
    session: Session,
    random: StdRng,
    script: String,
    accepted: usize,
    turns: usize,
    /// Names that it types wherever a name could go, whether or not they are suggested.
    guesses: &'static str,
}

impl Monkey {
    fn new(seed: u64, guesses: &'static str) -> Self {
        let (session, random) = (Session::start().unwrap(), StdRng::seed_from_u64(seed));
        Self { session, random, script: String::new(), accepted: 0, turns: 0, guesses }
    }

    fn one_of(&mut self, choices: &'static str) -> String {
        Vec::from_iter(choices.split('|')).choose(&mut self.random).unwrap().to_string()
    }

    fn play(&mut self, line: &str) -> String {
        let shown = match self.session.play(line) {
            Err(PracticeError::Client(ClientError::Untypable(_))) => return String::new(),
            shown => shown.unwrap_or_else(|error| panic!("{}{line}\n{error}", self.script)),
        };
        self.script += &format!("{line}\n");
        let faults = ["went wrong on my side", "couldn't read that command", "Discord blocked"];
        assert!(!faults.iter().any(|fault| shown.contains(fault)), "{}{shown}", self.script);
        self.accepted += usize::from(!shown.is_empty() && !shown.contains("sees this"));
        self.turns += shown.matches("turn ends").count();
        shown
    }

    fn value(&mut self, user: &str, line: &str, option: &Value) -> String {
        let name = text(&option["name"]);
        let mut offered =
            Vec::from_iter(list(&option["choices"]).iter().map(|it| text(&it["name"]).to_owned()));
        if option["autocomplete"] == true {
            let asking = format!("{line} {name}:");
            match self.session.suggestions(user, &asking) {
                Err(PracticeError::Client(ClientError::Untypable(_))) => {}
                found => offered.extend(
                    found
                        .unwrap_or_else(|error| {
                            panic!("{}{user} complete {asking}\n{error}", self.script)
                        })
                        .into_iter()
                        .map(|(_, value)| value),
                ),
            }
        }
        let is_a_name = ["name", "character", "who", "against", "assist", "as"].contains(&name)
            && !self.guesses.is_empty();
        match (option["type"].as_u64(), offered.choose(&mut self.random).cloned()) {
            (Some(3), _) if self.random.random_ratio(1, 12) => self.one_of(JUNK),
            (Some(3), _)
                if option["autocomplete"] == true
                    && is_a_name
                    && self.random.random_ratio(1, 2) =>
            {
                self.one_of(self.guesses)
            }
            (_, Some(offered)) => offered,
            (Some(4), _) => self.one_of("-99|-2|-1|0|1|1|2|2|3|5|12|52"),
            (Some(5), _) => self.one_of("True|False"),
            (Some(6 | 8), _) => format!("@{}", self.one_of(USERS)),
            _ => self.one_of(usual(name)),
        }
    }

    fn command(&mut self, user: &str, weight: fn(&str) -> u32) -> String {
        let mut leaves = Vec::new();
        for top in self.session.stand_in.world().commands.iter().filter(|it| it["type"] != 3) {
            let (name, below) = (text(&top["name"]), list(&top["options"]));
            match below.first().is_some_and(|first| first["type"] == 1) {
                true => leaves.extend(
                    below
                        .iter()
                        .map(|leaf| (format!("/{name} {}", text(&leaf["name"])), leaf.clone())),
                ),
                false => leaves.push((format!("/{name}"), top.clone())),
            }
        }
        let (mut line, leaf) =
            leaves.choose_weighted(&mut self.random, |(path, _)| weight(path)).unwrap().clone();
        for option in list(&leaf["options"]) {
            let is_usual = ["target", "with", "description"].contains(&text(&option["name"]));
            if option["required"] == true
                || self.random.random_bool(if is_usual { 0.6 } else { 0.12 })
            {
                line =
                    format!("{line} {}:{}", text(&option["name"]), self.value(user, &line, option));
            }
        }
        format!("{user} {line}")
    }

    /// A button or menu on one of the last messages that have any, by whoever can see it.
    fn press(&mut self, user: &str) -> Option<String> {
        let world = self.session.stand_in.world();
        let mut recent = world
            .messages
            .iter()
            .rev()
            .filter(|it| it.controls().next().is_some() && !it.is_a_board());
        let message = recent.nth(*[0, 0, 0, 0, 0, 1, 1, 7].choose(&mut self.random)?)?;
        let control = *Vec::from_iter(message.controls()).choose(&mut self.random)?;
        let label = &list(&control["options"]).choose(&mut self.random).unwrap_or(control)["label"];
        Some(format!("{} press {}", message.only_for.as_deref().unwrap_or(user), text(label)))
    }

    fn make_a_move(&mut self) {
        let user = self.one_of(USERS);
        let line = match self.random.random_range(0..200) {
            0 => "restart".to_owned(),
            1..4 => "clock 25 hours".to_owned(),
            4..8 => format!("{user} menu {}", self.one_of("Edit post|Edit post ^1")),
            8..10 => format!("{user} menu Use as my post | Nods [[d6]]."),
            10..90 => self.press(&user).unwrap_or_default(),
            _ => self.command(&user, as_players_do),
        };
        self.play(&line);
        let sender = line.split(' ').next().unwrap();
        if USERS.split('|').any(|user| user == sender) {
            self.play(&format!("{sender} submit Does so."));
        }
    }

    fn begin(&mut self, game: &str, kind: &str, [stats, weapon, ability]: [&str; 3]) {
        let faces = (0..53)
            .map(|_| self.one_of("1|2|3|4|5|6|1|2|3|4|5|6|7|8|9|10|12|20"))
            .collect::<Vec<_>>()
            .join(" ");
        let maybe = [
            "admin /campaign create name:Saga\nann /campaign join\nbo /campaign join",
            "admin /map create width:6 height:5",
            "admin /settings set name:deadline value:1 day",
            "admin /settings set name:turns value:blocks",
            "admin /conflict add name:Wolf team:Wolves",
        ];
        let maybe =
            Vec::from_iter(maybe.into_iter().filter(|_| self.random.random_bool(0.5))).join("\n");
        let surprised = self.one_of("|| surprised:Elf");
        let lines = format!(
            "dice {faces} ...
            admin /conflict start system:{game} kind:{kind}
            admin /conflict add name:Orc count:2 stats:{stats}
            ann /character create name:Elf stats:{stats}
            ann /character weapon name:Bow stats:{weapon}
            bo /character create name:Dwarf
            bo /character ability name:Song text:{ability}
            ann /conflict join
            bo /conflict join
            {maybe}
            admin /conflict begin{surprised}
            admin /conflict begin"
        );
        lines.lines().for_each(|line| drop(self.play(line.trim())));
    }

    /// Whatever has happened, the GM can bring the turn to its end.
    fn assert_can_move_on(&mut self) {
        self.play("admin /gm claim");
        let shown = self.play("admin /gm next") + &self.play("admin /gm next");
        let signs =
            ["turn ends", "calls the end of the turn", "is over", "no conflict", "not begun"];
        assert!(signs.iter().any(|sign| shown.contains(sign)), "{}{shown}", self.script);
    }
}

fn bouts() -> u64 {
    std::env::var("CROSSROADS_BOUTS").map_or(3, |bouts| bouts.parse().unwrap())
}

fn play_at_random(game: &str, kind: &str, kit: [&str; 3]) {
    let bouts = bouts();
    let (mut accepted, mut turns) = (0, 0);
    for bout in 0..bouts {
        let mut monkey = Monkey::new(bout, "");
        monkey.begin(game, kind, kit);
        for _ in 0..2 {
            (0..MOVES).for_each(|_| monkey.make_a_move());
            monkey.assert_can_move_on();
        }
        (accepted, turns) = (accepted + monkey.accepted, turns + monkey.turns);
    }
    println!("{game} {kind}: {bouts} bouts, {accepted} public answers, {turns} turns");
    assert!(turns as u64 > 4 * bouts, "the play was too shallow to prove much");
}

#[test]
fn a_social_conflict_at_random() {
    play_at_random("Crossroads SF", "Social", ["S2 P1 Decorum 5", "1 Major", "Sings."]);
}

#[test]
fn crossroads_sf_combat_at_random() {
    play_at_random(
        "Crossroads SF",
        "Combat",
        ["B1 A2", "Agility, 1 Major, Medium range, reload 1", "heal 1 Minor"],
    );
}

#[test]
fn l_con_at_random() {
    play_at_random(
        "L-Con",
        "Combat",
        ["DEXT 2, STR 4", "2 Stab, ranged", "deal 1 Crush DMG; Stagger, 1 round"],
    );
}

#[test]
fn yzyrra_at_random() {
    play_at_random(
        "Yzyrra",
        "Combat",
        ["AGI 2, Stealth 2", "1d8, ranged, Doubles: Stun", "Sings."],
    );
}

#[test]
fn the_fifth_edition_at_random() {
    play_at_random("5e SRD", "Combat", ["STR 2, HP 40, Slots 3", "damage 1d8, range 5", "Sings."]);
}

#[test]
fn blades_at_random() {
    play_at_random("Blades in the Dark", "Combat", ["Skirmish 2, Segments 12", "1d6", "Sings."]);
}

#[test]
fn fate_at_random() {
    play_at_random("Fate", "Combat", ["Fight 2", "1d6", "Sings."]);
}

#[test]
fn dungeon_world_at_random() {
    play_at_random("Dungeon World", "Combat", ["STR 1, HP 40", "1d8", "Sings."]);
}

#[test]
fn freeform_at_random() {
    play_at_random("Freeform", "Combat", ["Nerve 2", "1d6", "Sings."]);
}
