//! Lines made up at random from the commands that the bot has registered, and the buttons in sight.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::games::THE_TABLE;
use super::properties::mark_of;
use super::tester::Tester;
use crate::practice::stand_in::{list, text};

const JUNK: &str =
    "-1|0|99999999999999999999|**@everyone**|`|\\|<@1>|Zoë’s|🎲|,,|a1 d1|x|1 2|Z99|everyone|ſ İ ß";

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
        "description" => "Bows.|*Bows* [[d6]].|[[Agility]] and hides",
        _ => "Bows.|Elf|Orc 1|Wolf",
    }
}

/// How many times each random test plays.
pub fn bouts() -> u64 {
    std::env::var("CROSSROADS_BOUTS").map_or(1, |bouts| bouts.parse().unwrap())
}

pub struct Monkey {
    pub random: StdRng,
    /// Names that it types wherever a name could go, whether or not they are suggested.
    guesses: &'static str,
}

impl Monkey {
    pub fn new(seed: u64, guesses: &'static str) -> Self {
        Self { random: StdRng::seed_from_u64(seed), guesses }
    }

    pub fn one_of(&mut self, choices: &'static str) -> String {
        Vec::from_iter(choices.split('|')).choose(&mut self.random).unwrap().to_string()
    }

    /// A line that loads the dice, so that a seed settles them too.
    pub fn dice(&mut self) -> String {
        let faces = (0..53).map(|_| self.one_of("1|2|3|4|5|6|1|2|3|4|5|6|7|8|9|10|12|20"));
        format!("dice {} ...", Vec::from_iter(faces).join(" "))
    }

    pub fn command(&mut self, tester: &Tester, user: &str, weight: fn(&str) -> u32) -> String {
        let commands = tester.slash_commands();
        let (mut line, command) =
            commands.choose_weighted(&mut self.random, |(path, _)| weight(path)).unwrap().clone();
        for option in list(&command["options"]) {
            let name = text(&option["name"]);
            let is_usual = ["target", "with", "description"].contains(&name);
            if option["required"] == true
                || self.random.random_bool(if is_usual { 0.6 } else { 0.12 })
            {
                let is_prose = ["description", "label", "reason"].contains(&name)
                    || (name == "text" && !line.starts_with("/character"));
                let value = self.value(tester, user, &line, option);
                let mark = if is_prose { format!(" {}", mark_of(user)) } else { String::new() };
                line = format!("{line} {name}:{value}{mark}");
            }
        }
        format!("{user} {line}")
    }

    fn value(&mut self, tester: &Tester, user: &str, line: &str, option: &Value) -> String {
        let name = text(&option["name"]);
        let is_suggested = option["autocomplete"] == true;
        let offered = match is_suggested {
            true => tester.suggestions(user, &format!("{line} {name}:")),
            false => {
                list(&option["choices"]).iter().map(|it| text(&it["name"]).to_owned()).collect()
            }
        };
        let takes_a_guess = is_suggested
            && !self.guesses.is_empty()
            && ["name", "character", "who", "against", "assist", "as", "to"].contains(&name);
        match (option["type"].as_u64(), offered.choose(&mut self.random).cloned()) {
            (Some(3), _) if self.random.random_ratio(1, 12) => self.one_of(JUNK),
            (Some(3), _) if takes_a_guess && self.random.random_ratio(1, 2) => {
                self.one_of(self.guesses)
            }
            (_, Some(offered)) => offered,
            (Some(4), _) => self.one_of("-99|-2|-1|0|1|1|2|2|3|5|12|52"),
            (Some(5), _) => self.one_of("True|False"),
            (Some(6 | 8), _) => format!("@{}", THE_TABLE.choose(&mut self.random).unwrap()),
            _ => self.one_of(usual(name)),
        }
    }

    /// A button or menu on one of the last messages here that have any, by whoever can see it.
    pub fn recent_press(&mut self, tester: &Tester, user: &str) -> Option<String> {
        let (world, seat) = (tester.session.stand_in.world(), tester.session.seat(user));
        let here = world.messages.iter().rev().filter(|message| {
            let reader = message.only_for.as_deref().unwrap_or(user);
            THE_TABLE.contains(&reader) && tester.session.seat(reader).sees(message)
        });
        let mut with_controls =
            here.filter(|it| it.controls().next().is_some() && !it.is_a_board());
        let message = with_controls.nth(*[0, 0, 0, 0, 0, 1, 1, 7].choose(&mut self.random)?)?;
        let label = self.label_among(Vec::from_iter(message.controls()))?;
        Some(format!("{} press {label}", message.only_for.as_deref().unwrap_or(seat.user)))
    }

    /// Any button or menu that the user can see here, however old.
    pub fn any_press(&mut self, tester: &Tester, user: &str) -> Option<String> {
        let (world, seat) = (tester.session.stand_in.world(), tester.session.seat(user));
        let seen = world.messages.iter().filter(|message| seat.sees(message));
        let label = self.label_among(seen.flat_map(|message| message.controls()).collect())?;
        Some(format!("{user} press {label}"))
    }

    fn label_among(&mut self, controls: Vec<&Value>) -> Option<String> {
        let control = *controls.choose(&mut self.random)?;
        let entry = list(&control["options"]).choose(&mut self.random).unwrap_or(control);
        Some(text(&entry["label"]).to_owned())
    }
}
