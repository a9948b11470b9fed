//! A running bot, its stand-in, and the people at the table.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;
use tokio::runtime::Runtime;

use tracing::level_filters::LevelFilter;

use super::PracticeError;
use super::screen::Screen;
use super::script_line::{ScriptLine, UserAction};
use super::stand_in::{Seat, StandIn, id_of, list, operate, text};
use crate::clock::Clock;
use crate::config::{Config, LogFormat};
use crate::dice::Loaded;
use crate::discord::{Bot, Chores};

pub struct PracticeSession {
    /// The bot has a runtime of its own, so that dropping it is as abrupt as a crash.
    bot: Option<(Runtime, Chores)>,
    pub runtime: Runtime,
    pub stand_in: StandIn,
    pub folder: TempDir,
    dice: Arc<Mutex<Loaded>>,
    clock: Clock,
    pub screen: Screen,
    roles: BTreeMap<String, Vec<String>>,
    pub channel: String,
    pub user: String,
    last_shown: String,
}

impl PracticeSession {
    pub fn start() -> Result<Self, PracticeError> {
        let runtime = Runtime::new()?;
        let mut session = Self {
            bot: None,
            stand_in: runtime.block_on(StandIn::start())?,
            runtime,
            folder: TempDir::new()?,
            dice: Arc::default(),
            clock: Clock::default(),
            screen: Screen::default(),
            roles: BTreeMap::new(),
            channel: "general".to_owned(),
            user: "gm".to_owned(),
            last_shown: String::new(),
        };
        session.screen.learn("general");
        session.boot()?;
        Ok(session)
    }

    fn stop(&mut self) {
        if let Some((runtime, chores)) = self.bot.take() {
            drop(runtime);
            self.runtime.block_on(chores.let_go());
        }
    }

    fn boot(&mut self) -> Result<(), PracticeError> {
        let failed = |error: &dyn std::error::Error| PracticeError::Bot(error.to_string());
        self.stop();
        self.stand_in.world().sessions.clear();
        let config = Config {
            token: StandIn::TOKEN.to_owned(),
            database_url: self.folder.path().join("practice.db").to_string_lossy().into_owned(),
            api_url: Some(self.stand_in.url.parse().map_err(|error| failed(&error))?),
            log_level: LevelFilter::ERROR,
            log_format: LogFormat::Text,
            health_address: None,
            // A script types faster than any person.
            flood_limit: NonZeroU32::MAX,
            request_limit: NonZeroU32::MAX,
        };
        let runtime = Runtime::new()?;
        let started = runtime.block_on(Bot::start(&config, self.dice.clone(), self.clock.clone()));
        self.check()?;
        let mut bot = started.map_err(|error| failed(&error))?;
        let chores = bot.hand_over_chores();
        runtime.spawn(bot.run(std::future::pending()));
        self.bot = chores.map(|chores| (runtime, chores));
        let connected =
            self.runtime.block_on(self.stand_in.until(|world| world.sessions.get(&0).map(drop)));
        connected.ok_or_else(|| PracticeError::Bot("it never connected".to_owned()))
    }

    /// Plays one line, and returns what the channel then shows.
    pub fn play(&mut self, line: &str) -> Result<String, PracticeError> {
        let (mut aside, mut seconds) = (String::new(), 0);
        match ScriptLine::parse(line, &self.user.clone())? {
            ScriptLine::Nothing => return Ok(aside),
            ScriptLine::Expect(words)
                if self.last_shown.to_lowercase().contains(&words.to_lowercase()) =>
            {
                return Ok(aside);
            }
            ScriptLine::Expect(words) => return Err(PracticeError::Unsaid(words.to_owned())),
            ScriptLine::In(channel) => {
                self.screen.learn(channel);
                self.channel = channel.to_owned();
            }
            ScriptLine::Dice(faces) => crate::sync::lock(&self.dice).0 = faces.into(),
            ScriptLine::Restart(down) => {
                self.stop();
                self.clock.skip(down);
                self.stand_in.world().seconds_ahead += down.as_secs().unsigned_abs();
                self.boot()?;
            }
            ScriptLine::Board { delete } => {
                let (mut world, channel) = (self.stand_in.world(), id_of(&self.channel));
                let at = world
                    .messages
                    .iter()
                    .rposition(|message| message.channel == channel && message.is_a_board());
                let at =
                    at.ok_or_else(|| PracticeError::Usage("there is no board here".to_owned()))?;
                if delete {
                    world.messages.remove(at);
                } else {
                    aside = self.screen.message(&world, &world.messages[at]);
                }
            }
            ScriptLine::Mention => self.stand_in.mention(&self.channel),
            ScriptLine::Mute(user) => {
                self.stand_in.world().muted.insert(user.to_lowercase());
            }
            ScriptLine::Unmute(user) => {
                self.stand_in.world().muted.remove(&user.to_lowercase());
            }
            ScriptLine::Clock(time) => seconds = time.as_secs(),
            ScriptLine::Permission { bit, denied } => {
                let mut world = self.stand_in.world();
                let bits = world.denied.entry(id_of(&self.channel)).or_default();
                *bits = if denied { *bits | bit } else { *bits & !bit };
            }
            ScriptLine::User(user, act) => {
                self.user = user.to_lowercase();
                self.screen.learn(user);
                line.split_whitespace()
                    .filter_map(|word| word.split_once('@'))
                    .for_each(|(_, name)| self.screen.learn(name));
                aside = self.act(act)?;
            }
        }
        if let Some((runtime, chores)) = &self.bot {
            let passed =
                |seconds: i64| self.stand_in.world().seconds_ahead += seconds.unsigned_abs();
            runtime
                .block_on(chores.pass(seconds, passed))
                .map_err(|error| PracticeError::Bot(error.to_string()))?;
        }
        self.check()?;
        self.last_shown = aside + &self.screen.news(&self.stand_in.world());
        Ok(self.last_shown.clone())
    }

    pub fn seat<'a>(&'a self, user: &'a str) -> Seat<'a> {
        Seat { user, channel: &self.channel, roles: &self.roles }
    }

    /// Returns what the user sees besides messages.
    fn act(&mut self, act: UserAction<'_>) -> Result<String, PracticeError> {
        let seat = self.seat(&self.user);
        let id = match act {
            UserAction::Command(line) => self.stand_in.command(seat, line, false)?,
            UserAction::Press { labels, skip } => {
                if self.is_under_more(&labels) && skip == 0 {
                    self.runtime.block_on(self.stand_in.answer(self.stand_in.press(
                        seat,
                        &["More"],
                        0,
                    )?))?;
                }
                self.stand_in.press(seat, &labels, skip)?
            }
            UserAction::Menu { command, text: Some(text), name, .. } => {
                self.stand_in.on_new_message(seat, command, text, name)?
            }
            UserAction::Menu { command, skip, .. } => self.stand_in.on_post(seat, command, skip)?,
            UserAction::Submit(words) => self.stand_in.submit(seat, &words.replace("\\n", "\n"))?,
            UserAction::Complete(line) => {
                let labels: Vec<String> = self
                    .suggestions(&self.user, line)?
                    .into_iter()
                    .map(|(label, _)| label)
                    .collect();
                return Ok(format!(
                    "  suggests: {}\n",
                    labels.join(" | ").replace('\u{2003}', " ")
                ));
            }
            UserAction::Has(role) => {
                self.screen.learn(role);
                self.roles.entry(self.user.clone()).or_default().push(role.to_owned());
                return Ok(String::new());
            }
        };
        let response = self.runtime.block_on(self.stand_in.answer(id));
        self.check()?;
        Ok(response?.response.as_ref().map(Screen::modal).unwrap_or_default())
    }

    /// Whether a person would look there: the newest prompt has **More**, and the label is on
    /// nothing since, nor on any public message.
    fn is_under_more(&self, labels: &[&str]) -> bool {
        let (world, seat) = (self.stand_in.world(), self.seat(&self.user));
        let seen = Vec::from_iter(world.messages.iter().filter(|it| seat.sees(it)));
        let more = seen.iter().rposition(|it| it.controls().any(|it| it["custom_id"] == "1:more"));
        more.is_some_and(|more| {
            // An older post's buttons for declaring are most likely of an earlier turn.
            let is_of_a_turn = |it: &serde_json::Value| {
                ["1:declare:", "1:start-over:"]
                    .iter()
                    .any(|kind| text(&it["custom_id"]).starts_with(kind))
            };
            !seen.iter().enumerate().any(|(at, message)| {
                let mut meant =
                    message.controls().filter(|it| operate(it, labels, false).is_some());
                meant.any(|it| at >= more || (message.only_for.is_none() && !is_of_a_turn(it)))
            })
        })
    }

    /// The label and value of each suggestion for the line's last option.
    pub fn suggestions(
        &self,
        user: &str,
        line: &str,
    ) -> Result<Vec<(String, String)>, PracticeError> {
        let id = self.stand_in.command(self.seat(user), line, true)?;
        let response =
            self.runtime.block_on(self.stand_in.answer(id))?.response.unwrap_or_default();
        let choices = list(&response["data"]["choices"]).iter();
        Ok(choices
            .map(|choice| (text(&choice["name"]).to_owned(), text(&choice["value"]).to_owned()))
            .collect())
    }

    fn check(&self) -> Result<(), PracticeError> {
        match std::mem::take(&mut self.stand_in.world().violations) {
            none if none.is_empty() => Ok(()),
            violations => Err(PracticeError::Violations(violations)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::practice::stand_in::permissions::{
        SEND_MESSAGES, SEND_MESSAGES_IN_THREADS, VIEW_CHANNEL,
    };

    const SPEAKING: u64 = VIEW_CHANNEL | SEND_MESSAGES | SEND_MESSAGES_IN_THREADS;

    fn last_permissions(session: &PracticeSession) -> u64 {
        let world = session.stand_in.world();
        let (_, exchange) = world.exchanges.last_key_value().unwrap();
        text(&exchange.payload["member"]["permissions"]).parse().unwrap()
    }

    #[test]
    fn a_muted_member_can_press_a_button_and_send_no_command() {
        let mut session = PracticeSession::start().unwrap();
        session.play("gm /conflict start").unwrap();
        session.play("mute Ann").unwrap();
        for line in ["ann /roll", "ann complete /help topic:", "ann menu Use as my post | Hello."] {
            let refusal = session.play(line).unwrap_err().to_string();
            assert!(refusal.contains("ann is muted"), "{line}: {refusal}");
        }
        session.play("ann press Join").unwrap();
        assert_eq!(last_permissions(&session) & SPEAKING, VIEW_CHANNEL);

        session.play("unmute ann").unwrap();
        session.play("ann /roll").unwrap();
        assert_eq!(last_permissions(&session) & SPEAKING, SPEAKING);
    }
}
