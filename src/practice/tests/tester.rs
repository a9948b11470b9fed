//! A practice session, with the questions that a test asks of it.

use serde_json::{Value, json};

use super::properties::mark_of;
use crate::practice::PracticeError;
use crate::practice::screen::Shown;
use crate::practice::session::PracticeSession;
use crate::practice::stand_in::kinds::{command, option};
use crate::practice::stand_in::{
    BotMessage, ClientError, entries_of, id_of, list, text, text_boxes,
};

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

/// A command or subcommand that the bot has registered.
pub struct SlashCommand {
    /// What is typed for it, such as `/gm undo`.
    pub path: String,
    pub options: Vec<Value>,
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

    /// Plays a line that may be refused. `None` means that Discord would not have let it be sent.
    pub fn attempt(&mut self, line: &str) -> Option<Shown> {
        let shown = match self.session.play(line) {
            Ok(shown) => shown,
            Err(PracticeError::Client(ClientError::Untypable(_))) => {
                // A press may have tried **More** first. Its answer is no part of the next line's.
                self.session.screen.show_news(&self.session.stand_in.world());
                return None;
            }
            Err(error) => panic!("{}{line}\n{error}", self.script),
        };
        self.script += &format!("{line}\n");
        for sign in SIGNS_OF_A_FAULT {
            assert!(!shown.text.contains(sign), "{}{}", self.script, shown.text);
        }
        Some(shown)
    }

    /// Plays a line that may be refused, but that Discord must let through.
    #[track_caller]
    pub fn send(&mut self, line: &str) -> Shown {
        match self.attempt(line) {
            Some(shown) => shown,
            None => panic!("{}{line}\ncannot be sent", self.script),
        }
    }

    /// Plays lines of which none may be refused, and returns what the last showed.
    #[track_caller]
    pub fn play(&mut self, lines: &str) -> String {
        let mut shown = Shown::default();
        for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
            shown = self.send(line);
            assert!(!shown.has_a_refusal, "{}{}", self.script, shown.text);
        }
        shown.text
    }

    /// Plays a line that must be refused, and returns why it was.
    #[track_caller]
    pub fn refused(&mut self, line: &str) -> String {
        let shown = self.send(line);
        assert!(shown.has_a_refusal, "{}{}", self.script, shown.text);
        shown.text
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

    pub fn slash_commands(&self) -> Vec<SlashCommand> {
        let mut commands = Vec::new();
        for registered in &self.session.stand_in.world().commands {
            if registered["type"] == command::ON_A_MESSAGE {
                continue;
            }
            let path = format!("/{}", text(&registered["name"]));
            let options = list(&registered["options"]);
            if registered["options"][0]["type"] != option::SUBCOMMAND {
                commands.push(SlashCommand { path, options: options.to_vec() });
                continue;
            }
            for subcommand in options {
                commands.push(SlashCommand {
                    path: format!("{path} {}", text(&subcommand["name"])),
                    options: list(&subcommand["options"]).to_vec(),
                });
            }
        }
        commands
    }

    /// The values that are suggested for the line's last option.
    pub fn suggestions(&self, user: &str, line: &str) -> Vec<String> {
        match self.session.suggestions(user, line) {
            Ok(suggestions) => suggestions.into_iter().map(|suggestion| suggestion.value).collect(),
            Err(PracticeError::Client(ClientError::Untypable(_))) => Vec::new(),
            Err(error) => panic!("{}{user} complete {line}\n{error}", self.script),
        }
    }

    /// A line that fills in the form that the user has open: with their mark if it asks for prose,
    /// and else with a name.
    pub fn submission(&self, user: &str) -> Option<String> {
        let world = self.session.stand_in.world();
        let form = world.last_interaction_of(user)?.form()?;
        Some(match text_boxes(form).len() {
            1 => format!("{user} submit Does so. {}", mark_of(user)),
            _ => format!("{user} submit Newt"),
        })
    }

    /// The first button or menu entry on the user's newest private message.
    pub fn first_label_for(&self, user: &str) -> Option<String> {
        let world = self.session.stand_in.world();
        let private = world.messages.iter().filter(|message| is_only_for(message, user));
        let newest = private.max_by_key(|message| message.written)?;
        let first_entry = entries_of(newest.controls().next()?).first()?;
        Some(text(&first_entry["label"]).to_owned())
    }

    /// Every message, option, file, form and suggestion that was for this user alone.
    pub fn told_to(&self, user: &str) -> String {
        let world = self.session.stand_in.world();
        let mut told = String::new();
        for message in &world.messages {
            if is_only_for(message, user) {
                told += &readable_text(message);
            }
        }
        for interaction in
            world.interactions.values().filter(|interaction| interaction.user == user)
        {
            if let Some(response) = &interaction.response {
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
        let posts = world.messages.iter().filter(|message| message.is_public_in(channel));
        posts.map(readable_text).collect()
    }

    /// Fails with the text around `words`, if `text` has them.
    #[track_caller]
    pub fn assert_absent(&self, words: &str, text: &str) {
        if let Some(position) = text.find(words) {
            let around = &text[text.floor_char_boundary(position.saturating_sub(300))..];
            panic!("{}“{words}” is in {around:.500}", self.script);
        }
    }
}

pub fn has_a_menu_or_form(shown: &str) -> bool {
    shown.replace("‹local time›", "").contains('‹') || shown.contains("form “")
}

fn is_only_for(message: &BotMessage, user: &str) -> bool {
    message.only_for.as_deref() == Some(user)
}

/// A message's text, its labels, its files other than pictures, and the options that it answers.
fn readable_text(message: &BotMessage) -> String {
    let mut files = Vec::new();
    for (name, bytes) in &message.files {
        if !name.ends_with(".png") && !name.ends_with(".jpg") {
            files.push(String::from_utf8_lossy(bytes));
        }
    }
    let labels: Vec<_> =
        message.controls().map(|control| [&control["label"], &control["options"]]).collect();
    format!("{} {}\n", message.text(), json!([message.options, labels, files]))
}
