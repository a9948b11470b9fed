//! A practice session, with the questions that a test asks of it.

use serde_json::{Value, json};

use super::properties::mark_of;
use crate::practice::PracticeError;
use crate::practice::session::PracticeSession;
use crate::practice::stand_in::{ClientError, Message, id_of, list, text};

/// The edge of a refusal's embed.
pub const REFUSAL: u32 = 0xE6_7E_22;

const SIGNS_OF_A_FAULT: [&str; 3] =
    ["went wrong on my side", "couldn't read that command", "Discord blocked"];

/// The Salt Road, in `town`: its GM is gm, and ann plays Imre and bo Sela.
pub const CAMPAIGN: &str = "in town
    gm /campaign create name:The Salt Road system:Yzyrra
    ann /character create name:Imre stats:HP 20
    ann /campaign join
    bo /character create name:Sela stats:HP 20
    bo /campaign join";

pub struct Tester {
    pub session: PracticeSession,
    /// All that has been played, to print when a test fails.
    pub script: String,
}

impl Tester {
    pub fn new() -> Self {
        Self { session: PracticeSession::start().unwrap(), script: String::new() }
    }

    pub fn after(lines: &str) -> Self {
        let mut tester = Self::new();
        tester.play(lines);
        tester
    }

    /// Returns what the line showed, or `None` if Discord would not have let it be sent.
    pub fn attempt(&mut self, line: &str) -> Option<String> {
        let shown = match self.session.play(line) {
            Ok(shown) => shown,
            Err(PracticeError::Client(ClientError::Untypable(_))) => return None,
            Err(error) => panic!("{}{line}\n{error}", self.script),
        };
        self.script += &format!("{line}\n");
        for sign in SIGNS_OF_A_FAULT {
            assert!(!shown.contains(sign), "{}{shown}", self.script);
        }
        Some(shown)
    }

    /// Plays lines of which none may be refused, and returns what the last showed.
    #[track_caller]
    pub fn play(&mut self, lines: &str) -> String {
        let mut shown = String::new();
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let refusals = self.refusals();
            shown = self.send(line);
            assert_eq!(self.refusals(), refusals, "{}{shown}", self.script);
        }
        shown
    }

    /// Plays a line that must be refused, and returns why it was.
    #[track_caller]
    pub fn refused(&mut self, line: &str) -> String {
        let refusals = self.refusals();
        let shown = self.send(line);
        assert_eq!(self.refusals(), refusals + 1, "{}{shown}", self.script);
        shown
    }

    #[track_caller]
    fn send(&mut self, line: &str) -> String {
        match self.attempt(line) {
            Some(shown) => shown,
            None => panic!("{}{line}\ncannot be sent", self.script),
        }
    }

    /// Plays lines of which the last must show these words.
    #[track_caller]
    pub fn shows(&mut self, lines: &str, words: &str) {
        let shown = self.play(lines);
        assert!(shown.contains(words), "no “{words}” after\n{}{shown}", self.script);
    }

    /// Plays lines of which the last must not show these words.
    #[track_caller]
    pub fn hides(&mut self, lines: &str, words: &str) {
        let shown = self.play(lines);
        assert!(!shown.contains(words), "“{words}” after\n{}{shown}", self.script);
    }

    /// Each that the bot has registered, by what is typed for it.
    pub fn slash_commands(&self) -> Vec<(String, Value)> {
        let mut commands = Vec::new();
        for top in self.session.stand_in.world().commands.iter().filter(|it| it["type"] != 3) {
            let name = text(&top["name"]);
            let below = list(&top["options"]);
            if below.first().is_some_and(|first| first["type"] == 1) {
                let path = |command: &Value| format!("/{name} {}", text(&command["name"]));
                commands.extend(below.iter().map(|command| (path(command), command.clone())));
            } else {
                commands.push((format!("/{name}"), top.clone()));
            }
        }
        commands
    }

    /// For the line's last option.
    pub fn suggestions(&self, user: &str, line: &str) -> Vec<String> {
        match self.session.suggestions(user, line) {
            Ok(found) => found.into_iter().map(|(_, value)| value).collect(),
            Err(PracticeError::Client(ClientError::Untypable(_))) => Vec::new(),
            Err(error) => panic!("{}{user} complete {line}\n{error}", self.script),
        }
    }

    /// What fills in the form that the user has open: a name if it asks for one, and else their mark.
    pub fn submission(&self, user: &str) -> Option<String> {
        let world = self.session.stand_in.world();
        let last =
            world.exchanges.values().rfind(|it| it.user == user && it.payload["type"] != 4)?;
        let form = last.response.as_ref().filter(|response| response["type"] == 9)?;
        Some(match list(&form["data"]["components"]).len() {
            1 => format!("{user} submit Does so. {}", mark_of(user)),
            _ => format!("{user} submit Newt"),
        })
    }

    /// How many there have been.
    pub fn refusals(&self) -> usize {
        let world = self.session.stand_in.world();
        let first_embeds = world.messages.iter().filter_map(|message| message.embeds().first());
        first_embeds.filter(|embed| embed["color"] == REFUSAL).count()
    }

    /// Every message, option, file, form and suggestion that was for this user alone.
    pub fn told_to(&self, user: &str) -> String {
        let world = self.session.stand_in.world();
        let mut told = String::new();
        for message in &world.messages {
            if message.only_for.as_deref() == Some(user) {
                told += &all_of(message);
            }
        }
        for exchange in world.exchanges.values().filter(|exchange| exchange.user == user) {
            if let Some(response) = &exchange.response {
                let data = &response["data"];
                told += &json!([data["choices"], data["title"], data["components"]]).to_string();
            }
        }
        told
    }

    /// All that anyone can read who is let into a channel.
    pub fn posted_in(&self, channel: &str) -> String {
        let world = self.session.stand_in.world();
        let channel = id_of(channel);
        let public = world.messages.iter().filter(|message| message.only_for.is_none());
        public.filter(|message| message.channel == channel).map(all_of).collect()
    }
}

fn all_of(message: &Message) -> String {
    let mut files = Vec::new();
    for (name, bytes) in &message.files {
        if !name.ends_with(".png") && !name.ends_with(".jpg") {
            files.push(String::from_utf8_lossy(bytes));
        }
    }
    let labels = Vec::from_iter(message.controls().map(|it| [&it["label"], &it["options"]]));
    format!("{} {}\n", message.text(), json!([message.options, labels, files]))
}
