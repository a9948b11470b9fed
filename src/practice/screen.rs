//! Messages as lines of a terminal.

use std::collections::{BTreeMap, HashMap};

use std::path::PathBuf;

use serde_json::Value;

use super::stand_in::{Message, World, id_of, list, text};

#[derive(Default)]
pub struct Screen {
    /// Show Markdown as terminal styles. A transcript keeps it as the bot sent it.
    pub styled: bool,
    /// Where to save pictures, for someone who can open them.
    pub folder: Option<PathBuf>,
    names: BTreeMap<u64, String>,
    /// How often each message had been edited when it was last shown.
    shown: HashMap<u64, u32>,
}

impl Screen {
    /// Remembers a user's or role's name, to show in place of their id.
    pub fn learn(&mut self, name: &str) {
        self.names.entry(id_of(name)).or_insert_with(|| name.to_owned());
    }

    /// The messages that are new or have changed, apart from boards.
    pub fn news(&mut self, world: &World) -> String {
        let is_news = |message: &&Message| {
            !message.is_a_board()
                && self.shown.insert(message.id, message.edits) != Some(message.edits)
        };
        let mut news: Vec<&Message> = world.messages.iter().filter(is_news).collect();
        // A private reply and the courier's posts travel apart, and either may arrive first.
        news.sort_by_key(|it| it.only_for.is_some());
        news.into_iter().map(|message| self.message(world, message)).collect()
    }

    pub fn modal(response: &Value) -> String {
        let data = &response["data"];
        let field = |row: &Value| {
            let input = &row["components"][0];
            text(&input["label"]).to_owned()
                + &String::from_iter(text(&input["value"]).lines().map(|it| format!("\n  ┃ {it}")))
        };
        let label = Vec::from_iter(list(&data["components"]).iter().map(field)).join(" | ");
        if response["type"] == 9 {
            format!("  form “{}”: {label}\n", text(&data["title"]))
        } else {
            String::new()
        }
    }

    pub fn message(&self, world: &World, message: &Message) -> String {
        let mut lines =
            Vec::from_iter(message.only_for.iter().map(|user| format!("(only {user} sees this)")));
        lines.extend(
            (message.edits > 0 && message.only_for.is_none() && !message.is_a_board())
                .then(|| "(edited)".to_owned()),
        );
        lines.extend(message.is_pinned.then(|| "(pinned)".to_owned()));
        lines.extend(text(&message.body["content"]).lines().map(|line| self.line(line)));
        for (at, embed) in message.embeds().iter().enumerate() {
            lines.extend((at > 0).then(|| "┠".to_owned()));
            let heading = |value| {
                Some(text(value)).filter(|text| !text.is_empty()).map(|text| format!("**{text}**"))
            };
            let mut parts = Vec::from_iter(embed["author"]["name"].as_str().map(str::to_owned));
            parts.extend(heading(&embed["title"]));
            parts.push(text(&embed["description"]).to_owned());
            for field in list(&embed["fields"]) {
                parts.extend(heading(&field["name"]));
                parts.extend(text(&field["value"]).lines().map(|line| format!("  {line}")));
            }
            parts.extend(embed["thumbnail"]["url"].as_str().map(|url| format!("(picture: {url})")));
            lines.extend(
                parts
                    .iter()
                    .flat_map(|part| part.lines())
                    .map(|line| format!("┃ {}", self.line(line))),
            );
        }
        for (name, bytes) in &message.files {
            let file = list(&message.body["attachments"])
                .iter()
                .find(|it| it["filename"] == **name)
                .unwrap_or(&Value::Null);
            let path =
                self.folder.as_ref().map(|folder| folder.join(format!("{}-{name}", message.id)));
            let saved = path.filter(|path| std::fs::write(path, bytes).is_ok());
            let name = saved.map_or(name.clone(), |path| path.display().to_string());
            lines.push(
                file["description"]
                    .as_str()
                    .map_or_else(|| format!("(file: {name})"), |alt| format!("┃ ({name}: {alt})")),
            );
        }
        let controls: Vec<String> = message.controls().map(control).collect();
        lines.extend((!controls.is_empty()).then(|| controls.join(" ")));
        lines
            .iter()
            .map(|line| format!("  {}\n", world.in_words(line.trim_end(), message)))
            .collect::<String>()
            + "\n"
    }

    fn line(&self, line: &str) -> String {
        let named = self.names.iter().fold(line.to_owned(), |line, (id, name)| {
            let name = format!("@{name}");
            line.replace(&format!("<@{id}>"), &name)
                .replace(&format!("<@&{id}>"), &name)
                .replace(&format!("<#{id}>"), &name.replacen('@', "#", 1))
        });
        if self.styled { styled(&named) } else { named }
    }
}

fn control(control: &Value) -> String {
    let entry = |entry: &Value| match text(&entry["description"]) {
        "" => text(&entry["label"]).to_owned(),
        note => format!("{} ({note})", text(&entry["label"])),
    };
    match control["options"].as_array() {
        Some(options) => format!("‹{}›", options.iter().map(entry).collect::<Vec<_>>().join(" | ")),
        None => format!("[{}]", entry(control)),
    }
}

/// The few marks that the bot uses, each with the codes that turn its style on and off.
fn styled(mut rest: &str) -> String {
    let mut marks = [
        ("**", [1, 22], false),
        ("~~", [9, 29], false),
        ("__", [4, 24], false),
        ("`", [36, 39], false),
    ];
    let mut shown = String::new();
    while !rest.is_empty() {
        if let Some((mark, codes, is_on)) =
            marks.iter_mut().find(|(mark, ..)| rest.starts_with(mark))
        {
            shown += &format!("\x1b[{}m", codes[usize::from(*is_on)]);
            (*is_on, rest) = (!*is_on, &rest[mark.len()..]);
        } else {
            let mut chars = rest.strip_prefix('\\').unwrap_or(rest).chars();
            shown.extend(chars.next().filter(|c| !c.is_control()));
            rest = chars.as_str();
        }
    }
    shown + "\x1b[0m"
}
