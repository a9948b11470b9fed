//! The interactive prompt, with completion.

use std::io::{IsTerminal, Write};

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::PracticeError;
use super::script_line::USAGE;
use super::session::PracticeSession;
use super::stand_in::{next_words, text};

pub fn run(mut session: PracticeSession) -> Result<(), PracticeError> {
    let mut out = std::io::stdout();
    session.screen.styled = out.is_terminal();
    session.screen.folder = Some(session.folder.path().into());
    writeln!(
        out,
        "Crossroads practice. Nothing is kept. Tab completes, Ctrl-D leaves, and /help starts you off.\n\n{USAGE}\n"
    )?;
    let config =
        Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
    let mut editor: Editor<PracticeSession, DefaultHistory> = Editor::with_config(config)?;
    editor.set_helper(Some(session));
    while let Some(prompt) =
        editor.helper().map(|session| format!("{} in #{}> ", session.user, session.channel))
    {
        let line = match editor.readline(&prompt) {
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => break,
            other => other?,
        };
        match editor.helper_mut().map(|session| session.play(&line)).transpose() {
            Ok(shown) => write!(out, "{}", shown.unwrap_or_default())?,
            Err(error) => writeln!(out, "  {error}")?,
        }
    }
    Ok(())
}

impl PracticeSession {
    /// Where the completion starts, and what could stand there.
    fn completions(&self, line: &str) -> (usize, Vec<String>) {
        let starting = |start: usize, mut words: Vec<String>| {
            words.retain(|word| word.to_lowercase().starts_with(&line[start..].to_lowercase()));
            (start, words)
        };
        let named =
            line.split(' ').next().filter(|word| !word.starts_with('/') && *word != "press");
        let user = named.map_or(self.user.clone(), str::to_lowercase);
        let Some(slash) = line.find('/').filter(|&at| at == 0 || line[..at].ends_with(' ')) else {
            let labels =
                line.find("press ").map(|at| starting(at + "press ".len(), self.labels(&user)));
            return labels.unwrap_or_default();
        };
        let word = line.rfind(' ').map_or(0, |space| space + 1).max(slash + 1);
        let (start, words) =
            starting(word, next_words(&self.stand_in.world().commands, &line[slash..word]));
        match line.rfind(':').filter(|_| words.is_empty()) {
            Some(colon) => {
                let suggested = self.suggestions(&user, &line[slash..]).unwrap_or_default();
                (colon + 1, suggested.into_iter().map(|(_, value)| value).collect())
            }
            None => (start, words),
        }
    }

    /// The labels on the newest message that has any.
    fn labels(&self, user: &str) -> Vec<String> {
        let world = self.stand_in.world();
        let newest = world
            .messages
            .iter()
            .rfind(|m| self.seat(user).sees(m) && !m.is_a_board() && m.controls().next().is_some());
        let controls = newest.into_iter().flat_map(|message| message.controls());
        let entries = controls
            .flat_map(|c| c["options"].as_array().map_or(std::slice::from_ref(c), Vec::as_slice));
        entries.map(|entry| text(&entry["label"]).to_owned()).collect()
    }
}

impl Completer for PracticeSession {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.completions(&line[..at]))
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
            let (start, words) = session.completions(line);
            assert_eq!(format!("{}{}", &line[..start], words[0]), whole);
        }
    }
}
