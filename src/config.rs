//! The host's configuration: the environment, then `.env`, then `config.toml`.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use serde::Deserialize;
use tracing::level_filters::LevelFilter;
use url::Url;

const CONFIG_FILE: &str = "config.toml";
const DEFAULT_DATABASE_URL: &str = "crossroads.db";
const DEFAULT_FLOOD_LIMIT: NonZeroU32 = NonZeroU32::new(50).unwrap();
const DEFAULT_REQUEST_LIMIT: NonZeroU32 = NonZeroU32::new(50).unwrap();

/// All that the bot needs to run. It has no `Debug`, so the token cannot be logged by accident.
pub struct Config {
    pub token: String,
    pub database_url: String,
    /// Where all traffic goes in place of Discord.
    pub api_url: Option<Url>,
    pub log_level: LevelFilter,
    pub log_format: LogLineFormat,
    pub health_address: Option<SocketAddr>,
    /// The most commands that one user may send in ten seconds.
    pub flood_limit: NonZeroU32,
    /// The requests a second that Discord allows this bot.
    pub request_limit: NonZeroU32,
    pub patience: Patience,
}

/// How long an answer waits before it goes a slower way. Discord allows three seconds in all.
#[derive(Clone, Copy)]
pub struct Patience {
    /// After this, the interaction is deferred.
    pub for_a_decision: Duration,
    /// After this, a reply joins the channel's earlier posts in the queue.
    pub for_earlier_posts: Duration,
}

impl Patience {
    const WITH_DISCORD: Self = Self {
        for_a_decision: Duration::from_millis(1500),
        for_earlier_posts: Duration::from_millis(700),
    };
}

#[derive(Clone, Copy, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum LogLineFormat {
    Text,
    Json,
}

/// Each key's text as it was given, before it is parsed. A command that needs only one key can read
/// that, even if the others are wrong.
pub struct RawConfig {
    discord_token: Option<String>,
    database_url: Option<String>,
    discord_api_url: Option<String>,
    log_level: Option<String>,
    log_format: Option<String>,
    health_address: Option<String>,
    flood_limit: Option<String>,
    request_limit: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    discord_token: Option<String>,
    database_url: Option<String>,
    discord_api_url: Option<String>,
    log_level: Option<String>,
    log_format: Option<String>,
    health_address: Option<String>,
    // A number may be written with quotes or without.
    flood_limit: Option<toml::Value>,
    request_limit: Option<toml::Value>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(
        "no token. Set DISCORD_TOKEN to the token from your application's Bot page at https://discord.com/developers/applications. To try the bot without one, run `crossroads practice`."
    )]
    NoToken,
    #[error(
        "DISCORD_TOKEN holds a space or another character that no token has. Copy it again from your application's Bot page."
    )]
    MalformedToken,
    #[error("cannot read {0}: {1}. Make it readable, or remove it.")]
    Unreadable(&'static str, std::io::Error),
    #[error(".env has a line that is not NAME=value. Put quotes round a value that holds spaces.")]
    Dotenv,
    #[error("{CONFIG_FILE}, line {line}: {problem}. config.example.toml explains every key.")]
    Toml { line: usize, problem: String },
    #[error(
        "DISCORD_API_URL must be an http:// or https:// address, such as http://127.0.0.1:3000. Leave it out to use Discord itself."
    )]
    ApiUrl,
    #[error("LOG_LEVEL cannot be “{0}”. Use error, warn, info, debug or trace.")]
    LogLevel(String),
    #[error("LOG_FORMAT cannot be “{0}”. Use text or json.")]
    LogFormat(String),
    #[error(
        "HEALTH_ADDRESS cannot be “{0}”. Give an IP address and a port, such as 127.0.0.1:9464."
    )]
    HealthAddress(String),
    #[error("FLOOD_LIMIT cannot be “{0}”. Give a whole number above 0, such as 50.")]
    FloodLimit(String),
    #[error("REQUEST_LIMIT cannot be “{0}”. Give a whole number above 0, such as 50.")]
    RequestLimit(String),
}

impl RawConfig {
    pub fn load() -> Result<Self, ConfigError> {
        load_dotenv()?;
        let toml = match std::fs::read_to_string(CONFIG_FILE) {
            Ok(toml) => toml,
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            Err(error) => return Err(ConfigError::Unreadable(CONFIG_FILE, error)),
        };
        Self::merge(&toml, |name| std::env::var(name).ok())
    }

    /// Takes each key from the environment, or from the file if it is missing or blank there.
    fn merge(
        toml: &str,
        environment: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, ConfigError> {
        let file = ConfigFile::parse(toml)?;
        let key = |name, in_file| unless_blank(environment(name)).or(unless_blank(in_file));
        Ok(Self {
            discord_token: key("DISCORD_TOKEN", file.discord_token),
            database_url: key("DATABASE_URL", file.database_url),
            discord_api_url: key("DISCORD_API_URL", file.discord_api_url),
            log_level: key("LOG_LEVEL", file.log_level),
            log_format: key("LOG_FORMAT", file.log_format),
            health_address: key("HEALTH_ADDRESS", file.health_address),
            flood_limit: key("FLOOD_LIMIT", file.flood_limit.map(without_quotes)),
            request_limit: key("REQUEST_LIMIT", file.request_limit.map(without_quotes)),
        })
    }

    pub fn parse(&self) -> Result<Config, ConfigError> {
        let token = self.token()?;
        let api_url = self.api_url()?;
        let log_level = parse_key(&self.log_level, ConfigError::LogLevel)?;
        let log_format = parse_key(&self.log_format, ConfigError::LogFormat)?;
        let health_address = self.health_address()?;
        let flood_limit = parse_key(&self.flood_limit, ConfigError::FloodLimit)?;
        let request_limit = parse_key(&self.request_limit, ConfigError::RequestLimit)?;
        Ok(Config {
            token,
            database_url: self.database_url().to_owned(),
            api_url,
            log_level: log_level.unwrap_or(LevelFilter::INFO),
            log_format: log_format.unwrap_or(LogLineFormat::Text),
            health_address,
            flood_limit: flood_limit.unwrap_or(DEFAULT_FLOOD_LIMIT),
            request_limit: request_limit.unwrap_or(DEFAULT_REQUEST_LIMIT),
            patience: Patience::WITH_DISCORD,
        })
    }

    pub fn database_url(&self) -> &str {
        self.database_url.as_deref().unwrap_or(DEFAULT_DATABASE_URL)
    }

    pub fn health_address(&self) -> Result<Option<SocketAddr>, ConfigError> {
        parse_key(&self.health_address, ConfigError::HealthAddress)
    }

    /// Forgives the quotes and the `Bot ` that are often pasted with a token.
    fn token(&self) -> Result<String, ConfigError> {
        let given = self.discord_token.as_deref().ok_or(ConfigError::NoToken)?;
        let token = given.trim_matches(['"', '\'']).trim_start_matches("Bot ");
        if !token.chars().all(|character| character.is_ascii_graphic()) {
            return Err(ConfigError::MalformedToken);
        }
        Ok(token.to_owned())
    }

    fn api_url(&self) -> Result<Option<Url>, ConfigError> {
        let Some(given) = &self.discord_api_url else { return Ok(None) };
        match Url::parse(given) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(Some(url)),
            _ => Err(ConfigError::ApiUrl),
        }
    }
}

impl ConfigFile {
    /// TOML's own error quotes the line, which may hold the token, so only its number is kept.
    fn parse(toml: &str) -> Result<Self, ConfigError> {
        toml::from_str(toml).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let earlier_lines = toml.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            let problem = error.message().trim().replace('\n', "; ");
            ConfigError::Toml { line: earlier_lines + 1, problem }
        })
    }
}

/// Adds the keys of `.env`, if there is one, to the environment, where they are not set already.
fn load_dotenv() -> Result<(), ConfigError> {
    match dotenvy::from_path(".env") {
        Ok(()) => Ok(()),
        Err(dotenvy::Error::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(dotenvy::Error::Io(error)) => Err(ConfigError::Unreadable(".env", error)),
        // This error quotes the line, which may hold the token.
        Err(_) => Err(ConfigError::Dotenv),
    }
}

/// The value, trimmed, if anything is left of it.
fn unless_blank(value: Option<String>) -> Option<String> {
    match value?.trim() {
        "" => None,
        trimmed => Some(trimmed.to_owned()),
    }
}

fn without_quotes(value: toml::Value) -> String {
    match value {
        toml::Value::String(text) => text,
        other => other.to_string(),
    }
}

/// `error` is given the text that could not be parsed.
fn parse_key<T: FromStr>(
    given: &Option<String>,
    error: fn(String) -> ConfigError,
) -> Result<Option<T>, ConfigError> {
    let Some(text) = given else { return Ok(None) };
    text.parse().map(Some).map_err(|_| error(text.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An environment that has nothing else.
    fn only_a_token(name: &str) -> Option<String> {
        match name {
            "DISCORD_TOKEN" => Some("Bot from.env".to_owned()),
            _ => None,
        }
    }

    /// The example's keys, including those that it has commented out.
    fn uncommented_example() -> String {
        let lines = include_str!("../config.example.toml").lines();
        let keys = lines.filter(|line| line.contains(" = "));
        keys.map(|line| format!("{}\n", line.trim_start_matches("# "))).collect()
    }

    #[test]
    fn the_environment_wins() {
        let toml = "discord_token = 'file'\ndatabase_url = 'x.db'";
        let config = RawConfig::merge(toml, only_a_token).unwrap().parse().unwrap();
        assert_eq!(config.token, "from.env");
        assert_eq!(config.database_url, "x.db");
    }

    #[test]
    fn the_example_holds_every_key_and_each_is_read() {
        let toml = uncommented_example();
        // With no `..`, a new key does not compile until it is named here.
        let ConfigFile {
            discord_token: Some(_),
            database_url: Some(_),
            discord_api_url: Some(_),
            log_level: Some(_),
            log_format: Some(_),
            health_address: Some(_),
            flood_limit: Some(_),
            request_limit: Some(_),
        } = ConfigFile::parse(&toml).unwrap()
        else {
            panic!("config.example.toml lacks a key");
        };

        let config = RawConfig::merge(&toml, only_a_token).unwrap().parse().unwrap();
        assert_eq!(config.flood_limit, DEFAULT_FLOOD_LIMIT);
    }

    #[test]
    fn a_broken_line_is_named_but_not_quoted() {
        let toml = "\ndiscord_token = hunter2.secret";
        let error = RawConfig::merge(toml, only_a_token).err().unwrap().to_string();
        assert!(error.contains("line 2"), "{error}");
        assert!(!error.contains("hunter2"), "{error}");
    }
}
