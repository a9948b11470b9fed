//! A running bot, its stand-in, and the people at the table.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::SignedDuration;
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tracing::level_filters::LevelFilter;

use super::PracticeError;
use super::screen::{Screen, Shown};
use super::script_line::{ScriptLine, UserAction};
use super::stand_in::world::SentInteraction;
use super::stand_in::{
    BotMessage, ChannelMember, LabelMatch, StandIn, World, id_of, list, press_data, text,
};
use crate::clock::Clock;
use crate::config::{Config, LogLineFormat, Patience};
use crate::dice::LoadedDice;
use crate::discord::{BackgroundTasks, Bot};

/// The real bot on a throwaway database, played a line at a time.
pub struct PracticeSession {
    bot: Option<RunningBot>,
    /// The stand-in runs on this.
    pub runtime: Runtime,
    pub stand_in: StandIn,
    /// Holds the database.
    pub folder: TempDir,
    dice: Arc<Mutex<LoadedDice>>,
    clock: Clock,
    pub screen: Screen,
    roles_by_user: BTreeMap<String, Vec<String>>,
    /// Where the next line is sent.
    pub channel: String,
    /// Who spoke last.
    pub user: String,
    /// What an `expect` looks in.
    last_shown: String,
}

struct RunningBot {
    /// The bot has a runtime of its own, so that dropping it is as abrupt as a crash.
    runtime: Runtime,
    /// The session runs these after each line, so that a transcript does not depend on timing.
    background_tasks: BackgroundTasks,
}

/// One entry of the list that Discord shows while an option is being typed.
pub struct OptionSuggestion {
    pub label: String,
    pub value: String,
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
            roles_by_user: BTreeMap::new(),
            channel: "general".to_owned(),
            user: "gm".to_owned(),
            last_shown: String::new(),
        };
        session.screen.learn_name("general");
        session.start_bot()?;
        Ok(session)
    }

    /// Plays one line, and returns what the channel then shows.
    pub fn play(&mut self, line: &str) -> Result<Shown, PracticeError> {
        // What the line shows that is no new message: a form, suggestions or the board.
        let mut aside = String::new();
        let mut time_to_pass = SignedDuration::ZERO;

        let last_user = self.user.clone();
        match ScriptLine::parse(line, &last_user)? {
            ScriptLine::Nothing => return Ok(Shown::default()),
            ScriptLine::Expect { words } => {
                self.check_was_said(words)?;
                return Ok(Shown::default());
            }
            ScriptLine::User { name, action } => {
                self.user = name.to_lowercase();
                self.screen.learn_name(name);
                self.screen.learn_mentions(line);
                aside = self.perform(action)?;
            }
            ScriptLine::In { channel } => {
                self.screen.learn_name(channel);
                self.channel = channel.to_owned();
            }
            ScriptLine::Dice { faces } => crate::sync::lock(&self.dice).0 = faces.into(),
            ScriptLine::Clock(duration) => time_to_pass = duration,
            ScriptLine::Deny { permission } => {
                self.stand_in.world().deny(id_of(&self.channel), permission);
            }
            ScriptLine::Allow { permission } => {
                self.stand_in.world().allow(id_of(&self.channel), permission);
            }
            ScriptLine::Mute { user } => {
                self.stand_in.world().muted.insert(user.to_lowercase());
            }
            ScriptLine::Unmute { user } => {
                self.stand_in.world().muted.remove(&user.to_lowercase());
            }
            ScriptLine::Restart { downtime } => self.restart_bot(downtime)?,
            ScriptLine::ShowBoard => aside = self.show_board()?,
            ScriptLine::DeleteBoard => self.delete_board()?,
            ScriptLine::Mention => self.stand_in.mention(&self.channel),
        }

        self.run_chores(time_to_pass)?;
        self.check_for_violations()?;
        let mut shown = self.screen.show_news(&self.stand_in.world());
        shown.text.insert_str(0, &aside);
        self.last_shown.clone_from(&shown.text);
        Ok(shown)
    }

    /// The user, as a member who is in the present channel.
    pub fn member<'a>(&'a self, user: &'a str) -> ChannelMember<'a> {
        ChannelMember { user, channel: &self.channel, roles: &self.roles_by_user }
    }

    /// What the bot suggests for the command's last option.
    pub fn suggestions(
        &self,
        user: &str,
        command: &str,
    ) -> Result<Vec<OptionSuggestion>, PracticeError> {
        let id = self.stand_in.send_keystroke(self.member(user), command)?;
        let response = self.wait_for_answer(id)?.response.unwrap_or_default();

        let mut suggestions = Vec::new();
        for choice in list(&response["data"]["choices"]) {
            let label = text(&choice["name"]).to_owned();
            let value = text(&choice["value"]).to_owned();
            suggestions.push(OptionSuggestion { label, value });
        }
        Ok(suggestions)
    }

    fn start_bot(&mut self) -> Result<(), PracticeError> {
        self.stand_in.world().sessions.clear();
        // The bot is given more patience than Discord has, so the stand-in needs as much.
        self.stand_in.world().is_patient = true;
        let config = self.bot_config()?;
        let runtime = Runtime::new()?;
        let started = runtime.block_on(Bot::start(&config, self.dice.clone(), self.clock.clone()));
        // A violation says more than the failure that it led to.
        self.check_for_violations()?;
        let mut bot = started.map_err(PracticeError::bot)?;

        let background_tasks = bot.take_background_tasks();
        runtime.spawn(bot.run(std::future::pending()));
        self.bot =
            background_tasks.map(|background_tasks| RunningBot { runtime, background_tasks });

        let first_shard = self.stand_in.until(|world| world.sessions.get(&0).cloned());
        match self.runtime.block_on(first_shard) {
            Some(_) => Ok(()),
            None => Err(PracticeError::bot("it never connected")),
        }
    }

    fn bot_config(&self) -> Result<Config, PracticeError> {
        Ok(Config {
            token: StandIn::TOKEN.to_owned(),
            database_url: self.folder.path().join("practice.db").to_string_lossy().into_owned(),
            api_url: Some(self.stand_in.url.parse().map_err(PracticeError::bot)?),
            log_level: LevelFilter::ERROR,
            log_format: LogLineFormat::Text,
            health_address: None,
            // A script types faster than any person.
            flood_limit: NonZeroU32::MAX,
            request_limit: NonZeroU32::MAX,
            // A script must read the same on a busy machine as on an idle one.
            patience: Patience {
                for_a_decision: Duration::from_secs(20),
                for_earlier_posts: Duration::from_secs(5),
            },
        })
    }

    fn restart_bot(&mut self, downtime: SignedDuration) -> Result<(), PracticeError> {
        if let Some(bot) = self.bot.take() {
            drop(bot.runtime);
            self.runtime.block_on(bot.background_tasks.close_database());
        }
        self.clock.skip(downtime);
        self.stand_in.world().seconds_ahead += downtime.as_secs().unsigned_abs();
        self.start_bot()
    }

    /// Lets the bot send all that it owes, while its clock and the stand-in's move on together.
    fn run_chores(&self, time_to_pass: SignedDuration) -> Result<(), PracticeError> {
        let Some(bot) = &self.bot else { return Ok(()) };
        let keep_up = |seconds: i64| self.stand_in.world().seconds_ahead += seconds.unsigned_abs();
        let background_tasks = bot.background_tasks.pass_time(time_to_pass.as_secs(), keep_up);
        bot.runtime.block_on(background_tasks).map_err(PracticeError::bot)
    }

    /// Returns what the user sees besides messages.
    fn perform(&mut self, action: UserAction<'_>) -> Result<String, PracticeError> {
        let member = self.member(&self.user);
        let id = match action {
            UserAction::Command(command) => self.stand_in.send_command(member, command)?,
            UserAction::Press { labels, skip } => self.press(member, &labels, skip)?,
            UserAction::MenuOnNewMessage { command, text, proxy_name } => {
                self.stand_in.use_command_on_new_message(member, command, text, proxy_name)?
            }
            UserAction::MenuOnPost { command, skip } => {
                self.stand_in.use_command_on_post(member, command, skip)?
            }
            UserAction::Submit(words) => {
                self.stand_in.submit(member, &words.replace("\\n", "\n"))?
            }
            UserAction::Complete(command) => return self.show_suggestions(command),
            UserAction::HasRole(role) => {
                self.screen.learn_name(role);
                self.roles_by_user.entry(self.user.clone()).or_default().push(role.to_owned());
                return Ok(String::new());
            }
        };

        let answered = self.wait_for_answer(id);
        // A violation says more than the silence that it led to.
        self.check_for_violations()?;
        Ok(answered?.form().map(Screen::show_form).unwrap_or_default())
    }

    fn press(
        &self,
        member: ChannelMember<'_>,
        labels: &[&str],
        skip: usize,
    ) -> Result<u64, PracticeError> {
        if skip == 0 && is_under_more(&self.stand_in.world(), member, labels) {
            let more = self.stand_in.press(member, &["More"], 0)?;
            self.wait_for_answer(more)?;
        }
        Ok(self.stand_in.press(member, labels, skip)?)
    }

    fn wait_for_answer(&self, interaction_id: u64) -> Result<SentInteraction, PracticeError> {
        let answer = self.runtime.block_on(self.stand_in.answer(interaction_id));
        // An answer that Discord would refuse counts as none, and the violation says why.
        self.check_for_violations()?;
        Ok(answer?)
    }

    fn show_suggestions(&self, command: &str) -> Result<String, PracticeError> {
        const EM_SPACE: char = '\u{2003}';
        let suggestions = self.suggestions(&self.user, command)?;
        let labels: Vec<String> = suggestions.into_iter().map(|entry| entry.label).collect();
        Ok(format!("  suggests: {}\n", labels.join(" | ").replace(EM_SPACE, " ")))
    }

    fn show_board(&self) -> Result<String, PracticeError> {
        let world = self.stand_in.world();
        let index = self.index_of_board(&world)?;
        Ok(self.screen.show_message(&world, &world.messages[index]))
    }

    fn delete_board(&self) -> Result<(), PracticeError> {
        let mut world = self.stand_in.world();
        let index = self.index_of_board(&world)?;
        world.messages.remove(index);
        Ok(())
    }

    fn index_of_board(&self, world: &World) -> Result<usize, PracticeError> {
        let channel = id_of(&self.channel);
        let is_the_board =
            |message: &BotMessage| message.channel == channel && message.is_a_board();
        let index = world.messages.iter().rposition(is_the_board);
        index.ok_or_else(|| PracticeError::usage("there is no board here"))
    }

    fn check_was_said(&self, words: &str) -> Result<(), PracticeError> {
        if !self.last_shown.to_lowercase().contains(&words.to_lowercase()) {
            return Err(PracticeError::Unsaid(words.to_owned()));
        }
        Ok(())
    }

    fn check_for_violations(&self) -> Result<(), PracticeError> {
        let violations = std::mem::take(&mut self.stand_in.world().violations);
        if !violations.is_empty() {
            return Err(PracticeError::Violations(violations));
        }
        Ok(())
    }
}

/// Whether a person would look for the labels under **More**: a prompt has that button, and the
/// labels are on nothing since, nor on an older public message.
fn is_under_more(world: &World, member: ChannelMember<'_>, labels: &[&str]) -> bool {
    let seen: Vec<&BotMessage> =
        world.messages.iter().filter(|message| member.sees(message)).collect();
    let Some(prompt_index) = seen.iter().rposition(|message| has_a_more_button(message)) else {
        return false;
    };

    for (index, message) in seen.iter().enumerate() {
        for control in message.controls() {
            if press_data(control, labels, LabelMatch::Part).is_none() {
                continue;
            }
            // An older post's buttons for declaring are most likely of an earlier turn.
            let lasts = message.is_public() && !is_for_declaring(control);
            if index >= prompt_index || lasts {
                return false;
            }
        }
    }
    true
}

fn has_a_more_button(message: &BotMessage) -> bool {
    message.controls().any(|control| control["custom_id"] == "1:more")
}

fn is_for_declaring(control: &Value) -> bool {
    let custom_id = text(&control["custom_id"]);
    custom_id.starts_with("1:declare:") || custom_id.starts_with("1:start-over:")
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
        let (_, interaction) = world.interactions.last_key_value().unwrap();
        text(&interaction.payload["member"]["permissions"]).parse().unwrap()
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
