//! Messages as lines of a terminal.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde_json::Value;

use super::markup;
use super::stand_in::{BotMessage, World, id_of, list, text, text_boxes};

/// The colour of the embed in which the bot refuses something.
const REFUSAL_COLOUR: u32 = 0xE6_7E_22;

/// Shows each message once, and again whenever it has been edited.
#[derive(Default)]
pub struct Screen {
    /// Show Markdown as terminal styles. A transcript keeps it as the bot sent it.
    pub is_styled: bool,
    /// Where to save attachments, for someone who can open them.
    pub folder: Option<PathBuf>,
    /// The names of users, roles and channels, by id.
    names: BTreeMap<u64, String>,
    /// How often each message had been edited when it was last shown, by id.
    edits_shown: HashMap<u64, u32>,
}

/// What a line brought to the screen.
#[derive(Debug, Default)]
pub struct Shown {
    pub text: String,
    pub has_a_refusal: bool,
}

impl Screen {
    /// Remembers a name, to show in place of its id.
    pub fn learn_name(&mut self, name: &str) {
        self.names.entry(id_of(name)).or_insert_with(|| name.to_owned());
    }

    /// Remembers each `@name` in a line.
    pub fn learn_mentions(&mut self, line: &str) {
        for word in line.split_whitespace() {
            if let Some((_, name)) = word.split_once('@') {
                self.learn_name(name);
            }
        }
    }

    /// The messages that are new or have changed, apart from boards.
    pub fn show_news(&mut self, world: &World) -> Shown {
        let mut news = Vec::new();
        for message in &world.messages {
            let was_shown = self.edits_shown.get(&message.id) == Some(&message.edits);
            if !was_shown && !message.is_a_board() {
                self.edits_shown.insert(message.id, message.edits);
                news.push(message);
            }
        }
        // A private reply and the courier's posts travel apart, and either may arrive first.
        news.sort_by_key(|message| !message.is_public());

        Shown {
            text: news.iter().map(|message| self.show_message(world, message)).collect(),
            // A line may press **More** first, and go on though that had nothing to show.
            has_a_refusal: news.last().is_some_and(|message| is_a_refusal(&message.body)),
        }
    }

    /// A form's title, and the label of each box with any text that is already in it.
    pub fn show_form(form: &Value) -> String {
        let mut boxes = Vec::new();
        for text_box in text_boxes(form) {
            let mut shown = text(&text_box["label"]).to_owned();
            for line in text(&text_box["value"]).lines() {
                shown += &format!("\n  ┃ {line}");
            }
            boxes.push(shown);
        }
        format!("  form “{}”: {}\n", text(&form["title"]), boxes.join(" | "))
    }

    pub fn show_message(&self, world: &World, message: &BotMessage) -> String {
        let mut lines = notes_on(message);
        for line in text(&message.body["content"]).lines() {
            lines.push(self.show_line(line));
        }
        for (index, embed) in message.embeds().iter().enumerate() {
            if index > 0 {
                lines.push("┠".to_owned());
            }
            for line in embed_parts(embed).iter().flat_map(|part| part.lines()) {
                lines.push(format!("┃ {}", self.show_line(line)));
            }
        }
        for (name, bytes) in &message.files {
            lines.push(self.show_file(message, name, bytes));
        }
        if message.has_controls() {
            let controls: Vec<String> = message.controls().map(show_control).collect();
            lines.push(controls.join(" "));
        }

        let mut shown = String::new();
        for line in lines {
            shown += &format!("  {}\n", markup::in_words(line.trim_end(), message, world));
        }
        shown + "\n"
    }

    fn show_line(&self, line: &str) -> String {
        let mut line = line.to_owned();
        for (id, name) in &self.names {
            line = line
                .replace(&format!("<@{id}>"), &format!("@{name}"))
                .replace(&format!("<@&{id}>"), &format!("@{name}"))
                .replace(&format!("<#{id}>"), &format!("#{name}"));
        }
        if self.is_styled { markup::in_terminal_styles(&line) } else { line }
    }

    /// Names the file, by the path at which it has been saved if there is a folder for that.
    fn show_file(&self, message: &BotMessage, name: &str, bytes: &[u8]) -> String {
        let mut location = name.to_owned();
        if let Some(folder) = &self.folder {
            let path = folder.join(format!("{}-{name}", message.id));
            if std::fs::write(&path, bytes).is_ok() {
                location = path.display().to_string();
            }
        }
        match alt_text(message, name) {
            Some(alt_text) => format!("┃ ({location}: {alt_text})"),
            None => format!("(file: {location})"),
        }
    }
}

pub fn is_a_refusal(message_body: &Value) -> bool {
    message_body["embeds"][0]["color"] == REFUSAL_COLOUR
}

/// What Discord's client says about a message, around its text.
fn notes_on(message: &BotMessage) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(user) = &message.only_for {
        notes.push(format!("(only {user} sees this)"));
    } else if message.edits > 0 && !message.is_a_board() {
        notes.push("(edited)".to_owned());
    }
    if message.is_pinned {
        notes.push("(pinned)".to_owned());
    }
    notes
}

/// An embed's texts from top to bottom. A part may have several lines, or none.
fn embed_parts(embed: &Value) -> Vec<String> {
    let mut parts = vec![
        text(&embed["author"]["name"]).to_owned(),
        bold(text(&embed["title"])),
        text(&embed["description"]).to_owned(),
    ];
    for field in list(&embed["fields"]) {
        parts.push(bold(text(&field["name"])));
        for line in text(&field["value"]).lines() {
            parts.push(format!("  {line}"));
        }
    }
    if let Some(url) = embed["thumbnail"]["url"].as_str() {
        parts.push(format!("(picture: {url})"));
    }
    parts
}

fn bold(heading: &str) -> String {
    if heading.is_empty() { String::new() } else { format!("**{heading}**") }
}

fn alt_text<'a>(message: &'a BotMessage, filename: &str) -> Option<&'a str> {
    let attachments = list(&message.body["attachments"]);
    let attachment = attachments.iter().find(|attachment| attachment["filename"] == filename)?;
    attachment["description"].as_str()
}

/// `[Button]`, or `‹One entry | Another›` for a menu.
fn show_control(control: &Value) -> String {
    match control["options"].as_array() {
        Some(entries) => {
            let entries: Vec<String> = entries.iter().map(show_entry).collect();
            format!("‹{}›", entries.join(" | "))
        }
        None => format!("[{}]", show_entry(control)),
    }
}

fn show_entry(entry: &Value) -> String {
    let label = text(&entry["label"]);
    match text(&entry["description"]) {
        "" => label.to_owned(),
        description => format!("{label} ({description})"),
    }
}
