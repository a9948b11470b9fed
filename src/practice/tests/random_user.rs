//! Lines made up at random from the commands that the bot has registered, and the buttons in sight.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::games::INSIDERS;
use super::properties::mark_of;
use super::tester::{SlashCommand, Tester};
use crate::practice::stand_in::kinds::option::{BOOLEAN, INTEGER, ROLE, STRING, USER};
use crate::practice::stand_in::{BotMessage, list, text};

const JUNK: &[&str] = &[
    "-1",
    "0",
    "99999999999999999999",
    "**@everyone**",
    "`",
    "\\",
    "<@1>",
    "Zoë’s",
    "🎲",
    ",,",
    "a1 d1",
    "x",
    "1 2",
    "Z99",
    "everyone",
    "ſ İ ß",
];
const NUMBERS: &[i32] = &[-99, -2, -1, 0, 1, 1, 2, 2, 3, 5, 12, 52];
/// Those of a d6 come twice as often.
const FACES: &[u32] = &[1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 20];
/// The options in which a character's name could go.
const NAMING_OPTIONS: &[&str] = &["name", "character", "who", "against", "assist", "as", "to"];

/// How many times each random test plays.
pub fn runs() -> u64 {
    match std::env::var("CROSSROADS_BOUTS") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => 1,
    }
}

/// Makes up lines for any user. A seed settles them all.
pub struct RandomUser {
    pub random: StdRng,
    /// Names that it types wherever a name could go, whether or not they are suggested.
    guesses: &'static [&'static str],
}

impl RandomUser {
    pub fn new(seed: u64) -> Self {
        Self::guessing(seed, &[])
    }

    pub fn guessing(seed: u64, guesses: &'static [&'static str]) -> Self {
        Self { random: StdRng::seed_from_u64(seed), guesses }
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    /// A line that loads the dice, so that the seed settles them too.
    pub fn dice(&mut self) -> String {
        let faces: Vec<String> = (0..53).map(|_| self.one_of(FACES).to_string()).collect();
        format!("dice {} ...", faces.join(" "))
    }

    /// A slash command. `weight_of` says how often each is picked, by its path.
    pub fn command(&mut self, tester: &Tester, user: &str, weight_of: fn(&str) -> u32) -> String {
        let commands = tester.slash_commands();
        let weight = |command: &SlashCommand| weight_of(&command.path);
        let command = commands.choose_weighted(&mut self.random, weight).unwrap();

        let mut line = command.path.clone();
        for option in &command.options {
            if !self.decides_to_give(option) {
                continue;
            }
            let name = text(&option["name"]);
            let value = self.value(tester, user, &line, option);
            line += &format!(" {name}:{value}");
            if takes_prose(&command.path, name) {
                line += &format!(" {}", mark_of(user));
            }
        }
        format!("{user} {line}")
    }

    /// A button or menu on one of the last messages here that have any, by whoever can see it.
    pub fn recent_press(&mut self, tester: &Tester, user: &str) -> Option<String> {
        let can_be_pressed = |message: &&BotMessage| {
            let reader = message.only_for.as_deref().unwrap_or(user);
            INSIDERS.contains(&reader)
                && tester.session.member(reader).sees(message)
                && message.has_controls()
                && !message.is_a_board()
        };
        let world = tester.session.stand_in.world();
        let skip = self.one_of(&[0, 0, 0, 0, 0, 1, 1, 7]);
        let message = world.messages.iter().rev().filter(can_be_pressed).nth(skip)?;

        let label = self.label_among(message.controls().collect())?;
        Some(format!("{} press {label}", message.only_for.as_deref().unwrap_or(user)))
    }

    /// Any button or menu that the user can see here, however old.
    pub fn any_press(&mut self, tester: &Tester, user: &str) -> Option<String> {
        let world = tester.session.stand_in.world();
        let member = tester.session.member(user);
        let seen = world.messages.iter().filter(|message| member.sees(message));
        let label = self.label_among(seen.flat_map(BotMessage::controls).collect())?;
        Some(format!("{user} press {label}"))
    }

    /// What someone with no part at the table might try: a press, or a command that pries.
    pub fn meddling(&mut self, tester: &Tester, user: &str) -> String {
        if self.random.random_ratio(1, 4) {
            self.any_press(tester, user).unwrap_or_default()
        } else {
            self.command(tester, user, weight_for_a_meddler)
        }
    }

    fn decides_to_give(&mut self, option: &Value) -> bool {
        let is_usual = ["target", "with", "description"].contains(&text(&option["name"]));
        option["required"] == true || self.random.random_bool(if is_usual { 0.6 } else { 0.12 })
    }

    /// `line` is the command so far, on which the suggestions depend.
    fn value(&mut self, tester: &Tester, user: &str, line: &str, option: &Value) -> String {
        let name = text(&option["name"]);
        let kind = option["type"].as_u64().unwrap();
        let has_suggestions = option["autocomplete"] == true;
        let offers = if has_suggestions {
            tester.suggestions(user, &format!("{line} {name}:"))
        } else {
            list(&option["choices"]).iter().map(|choice| text(&choice["name"]).to_owned()).collect()
        };
        let offer = offers.choose(&mut self.random);

        if kind == STRING && self.random.random_ratio(1, 12) {
            return self.one_of(JUNK).to_owned();
        }
        let can_guess =
            has_suggestions && !self.guesses.is_empty() && NAMING_OPTIONS.contains(&name);
        if kind == STRING && can_guess && self.random.random_ratio(1, 2) {
            return self.one_of(self.guesses).to_owned();
        }
        if let Some(offer) = offer {
            return offer.clone();
        }
        match kind {
            INTEGER => self.one_of(NUMBERS).to_string(),
            BOOLEAN => self.one_of(&["True", "False"]).to_owned(),
            USER | ROLE => format!("@{}", self.one_of(&INSIDERS)),
            _ => self.one_of(usual_values(name)).to_owned(),
        }
    }

    fn label_among(&mut self, controls: Vec<&Value>) -> Option<String> {
        let control = *controls.choose(&mut self.random)?;
        let entry = list(&control["options"]).choose(&mut self.random).unwrap_or(control);
        Some(text(&entry["label"]).to_owned())
    }
}

fn takes_prose(command_path: &str, option: &str) -> bool {
    match option {
        "description" | "label" | "reason" => true,
        // An ability's text is part of a sheet.
        "text" => !command_path.starts_with("/character"),
        _ => false,
    }
}

fn weight_for_a_meddler(command: &str) -> u32 {
    const CAMPAIGN_COMMANDS: [&str; 4] = ["/track", "/campaign", "/scene", "/recap"];
    match command {
        "/log" | "/conflict add" | "/character show" | "/roll" => 8,
        "/conflict start" | "/conflict begin" | "/conflict join" | "/gm adjust" | "/gm rest"
        | "/gm call" | "/gm next" | "/settings set" | "/orders show" | "/odds" | "/defend" => 4,
        _ if CAMPAIGN_COMMANDS.iter().any(|family| command.starts_with(family)) => 4,
        _ => 1,
    }
}

/// What people type where nothing is suggested.
fn usual_values(option: &str) -> &'static [&'static str] {
    match option {
        "dice" => &["3d6+2", "2d10 a1", "4d6kh3", "d6!", "3x d20"],
        "stats" => &[
            "Armour 1",
            "Agility 2",
            "size 2",
            "DEXT 3",
            "HP 5",
            "2 Major, ranged",
            "2 Burn, ranged",
            "1d6, Fast",
            "Decorum 1",
        ],
        "text" => &[
            "heal 1 Minor",
            "spend x STR: deal x Slash DMG; Stagger, 1 round",
            "Confuse, 1 round",
            "Sings.",
        ],
        "speed" => &["single", "channel 2", "Instant", "Slow", "Constant"],
        "at" | "via" | "squares" => &["A1", "B2", "C3", "D2", "E4", "C2:D3"],
        "by" | "for" => &["1 day", "10s", "3h"],
        "file" | "portrait" => &[
            "examples/crossroads-sf.csv",
            "examples/l-con.json",
            "examples/yzyrra.toml",
            "examples/lantern.toml",
            "LICENSE",
        ],
        "description" => &["Bows.", "*Bows* [[d6]].", "[[Agility]] and hides"],
        _ => &["Bows.", "Elf", "Orc 1", "Wolf"],
    }
}
