//! The interactive prompt, with completion.

use std::io::{IsTerminal, Write};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::PracticeError;
use super::script_line::USAGE;
use super::session::PracticeSession;
use super::stand_in::{BotMessage, entries_of, next_words, text};

const GREETING: &str =
    "Crossroads practice. Nothing is kept. Tab completes, Ctrl-D leaves, and /help starts you off.";

/// Plays each line that is typed, and goes on after one that fails.
pub fn run(mut session: PracticeSession) -> Result<(), PracticeError> {
    let mut out = std::io::stdout();
    session.screen.is_styled = out.is_terminal();
    session.screen.folder = Some(session.folder.path().into());
    writeln!(out, "{GREETING}\n\n{USAGE}\n")?;

    // The editor owns the session, since it asks the session for completions.
    let config =
        Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    let mut editor: Editor<PracticeSession, DefaultHistory> = Editor::with_config(config)?;
    editor.set_helper(Some(session));

    while let Some(session) = editor.helper() {
        let prompt = format!("{} in #{}> ", session.user, session.channel);
        let line = match editor.readline(&prompt) {
            Ok(line) => line,
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => break,
            Err(error) => return Err(error.into()),
        };
        let Some(session) = editor.helper_mut() else { break };
        match session.play(&line) {
            Ok(shown) => write!(out, "{}", shown.text)?,
            Err(error) => writeln!(out, "  {error}")?,
        }
    }
    Ok(())
}

/// What Tab offers: any of `words` could replace the line from `start` on.
#[derive(Default)]
struct Completions {
    start: usize,
    words: Vec<String>,
}

impl Completions {
    /// Those of `words` that begin with what the line has from `start` on.
    fn matching(line: &str, start: usize, mut words: Vec<String>) -> Self {
        let typed = line[start..].to_lowercase();
        words.retain(|word| word.to_lowercase().starts_with(&typed));
        Self { start, words }
    }
}

impl PracticeSession {
    fn completions(&self, line: &str) -> Completions {
        const PRESS: &str = "press ";
        let user = self.sender_of(line);
        if let Some(slash) = line.find('/')
            && (slash == 0 || line[..slash].ends_with(' '))
        {
            return self.complete_command(&user, line, slash);
        }
        if let Some(press) = line.find(PRESS) {
            return Completions::matching(line, press + PRESS.len(), self.newest_labels(&user));
        }
        Completions::default()
    }

    fn sender_of(&self, line: &str) -> String {
        let first_word = line.split(' ').next().unwrap_or_default();
        if first_word.starts_with('/') || first_word == "press" {
            return self.user.clone();
        }
        first_word.to_lowercase()
    }

    /// Offers the words that the bot has registered, or else asks it for suggestions.
    fn complete_command(&self, user: &str, line: &str, slash: usize) -> Completions {
        let word_start = match line.rfind(' ') {
            Some(space) if space > slash => space + 1,
            _ => slash + 1,
        };
        let words = next_words(&self.stand_in.world().commands, &line[slash..word_start]);
        let registered = Completions::matching(line, word_start, words);

        if registered.words.is_empty()
            && let Some(colon) = line.rfind(':')
        {
            let suggestions = self.suggestions(user, &line[slash..]).unwrap_or_default();
            let words = suggestions.into_iter().map(|suggestion| suggestion.value).collect();
            return Completions { start: colon + 1, words };
        }
        registered
    }

    /// The labels on the newest message that has any, apart from the board.
    fn newest_labels(&self, user: &str) -> Vec<String> {
        let world = self.stand_in.world();
        let member = self.member(user);
        let offers_labels = |message: &&BotMessage| {
            member.sees(message) && !message.is_a_board() && message.has_controls()
        };
        let Some(newest) = world.messages.iter().rfind(offers_labels) else { return Vec::new() };
        let entries = newest.controls().flat_map(entries_of);
        entries.map(|entry| text(&entry["label"]).to_owned()).collect()
    }
}

impl Completer for PracticeSession {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let Completions { start, words } = self.completions(&line[..cursor]);
        Ok((start, words))
    }
}

impl rustyline::hint::Hinter for PracticeSession {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for PracticeSession {}
impl rustyline::validate::Validator for PracticeSession {}
impl rustyline::Helper for PracticeSession {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tab_completes_commands_options_values_and_buttons() {
        let mut session = PracticeSession::start().unwrap();
        session.play("gm /conflict start").unwrap();
        for (line, whole) in [
            ("/conf", "/conflict "),
            ("ann /conflict sta", "ann /conflict start "),
            ("/conflict start name:A b tar", "/conflict start name:A b target-standing:"),
            ("/conflict start kind:s", "/conflict start kind:Social"),
            ("/roll stat:will", "/roll stat:Willpower"),
            ("ann press j", "ann press Join"),
        ] {
            let Completions { start, words } = session.completions(line);
            assert_eq!(format!("{}{}", &line[..start], words[0]), whole);
        }
    }
}
