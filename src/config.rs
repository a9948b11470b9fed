//! The host's configuration: the environment, then `.env`, then `config.toml`.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::str::FromStr;

use serde::Deserialize;
use tracing::level_filters::LevelFilter;
use url::Url;

const FILE: &str = "config.toml";
const FLOOD_LIMIT: NonZeroU32 = NonZeroU32::MIN.saturating_add(49);
const REQUEST_LIMIT: NonZeroU32 = NonZeroU32::MIN.saturating_add(49);

/// It has no `Debug`, so the token cannot be logged by accident.
pub struct Config {
    pub token: String,
    pub database_url: String,
    /// Where all traffic goes in place of Discord.
    pub api_url: Option<Url>,
    pub log_level: LevelFilter,
    pub log_format: LogFormat,
    pub health_address: Option<SocketAddr>,
    /// The most commands that one user may send in ten seconds.
    pub flood_limit: NonZeroU32,
    /// The requests a second that Discord allows this bot.
    pub request_limit: NonZeroU32,
}

#[derive(Clone, Copy, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum LogFormat {
    Text,
    Json,
}

/// Each key as it was given, before it is read.
pub struct Sources(File);

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    discord_token: Option<String>,
    database_url: Option<String>,
    discord_api_url: Option<String>,
    log_level: Option<String>,
    log_format: Option<String>,
    health_address: Option<String>,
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
    #[error("{FILE}, line {line}: {problem}. config.example.toml explains every key.")]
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

impl Sources {
    pub fn load() -> Result<Self, ConfigError> {
        // Parse errors quote the line, which may hold the token, so they are never shown whole.
        match dotenvy::from_path(".env") {
            Err(dotenvy::Error::Io(error)) if error.kind() == ErrorKind::NotFound => {}
            Err(dotenvy::Error::Io(error)) => return Err(ConfigError::Unreadable(".env", error)),
            other => other.map_err(|_| ConfigError::Dotenv)?,
        }
        let text = match std::fs::read_to_string(FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            other => other.map_err(|error| ConfigError::Unreadable(FILE, error))?,
        };
        Self::read(&text, |name| std::env::var(name).ok())
    }

    fn read(text: &str, env: impl Fn(&str) -> Option<String>) -> Result<Self, ConfigError> {
        let file: File = toml::from_str(text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            ConfigError::Toml { line, problem: error.message().trim().replace('\n', "; ") }
        })?;
        let value = |name, in_file| {
            let given = env(name).into_iter().chain(in_file);
            given.map(|value: String| value.trim().to_owned()).find(|value| !value.is_empty())
        };

        let number = |name, in_file: Option<toml::Value>| {
            let text = in_file.map(|it| it.as_str().map_or_else(|| it.to_string(), String::from));
            value(name, text).map(toml::Value::from)
        };
        Ok(Self(File {
            discord_token: value("DISCORD_TOKEN", file.discord_token),
            database_url: value("DATABASE_URL", file.database_url),
            discord_api_url: value("DISCORD_API_URL", file.discord_api_url),
            log_level: value("LOG_LEVEL", file.log_level),
            log_format: value("LOG_FORMAT", file.log_format),
            health_address: value("HEALTH_ADDRESS", file.health_address),
            flood_limit: number("FLOOD_LIMIT", file.flood_limit),
            request_limit: number("REQUEST_LIMIT", file.request_limit),
        }))
    }

    pub fn database_url(&self) -> &str {
        self.0.database_url.as_deref().unwrap_or("crossroads.db")
    }

    pub fn health_address(&self) -> Result<Option<SocketAddr>, ConfigError> {
        parsed(self.0.health_address.as_deref(), ConfigError::HealthAddress)
    }

    pub fn config(&self) -> Result<Config, ConfigError> {
        let Self(given) = self;
        let token = given.discord_token.as_deref().ok_or(ConfigError::NoToken)?;
        let token = token.trim_matches(['"', '\'']).trim_start_matches("Bot ").to_owned();
        if !token.chars().all(|c| c.is_ascii_graphic()) {
            return Err(ConfigError::MalformedToken);
        }
        let api_url = parsed::<Url>(given.discord_api_url.as_deref(), |_| ConfigError::ApiUrl)?;
        if api_url.as_ref().is_some_and(|url| !matches!(url.scheme(), "http" | "https")) {
            return Err(ConfigError::ApiUrl);
        }
        let [flood_limit, request_limit] = [&given.flood_limit, &given.request_limit]
            .map(|it| it.as_ref().and_then(toml::Value::as_str));
        Ok(Config {
            token,
            database_url: self.database_url().to_owned(),
            api_url,
            log_level: parsed(given.log_level.as_deref(), ConfigError::LogLevel)?
                .unwrap_or(LevelFilter::INFO),
            log_format: parsed(given.log_format.as_deref(), ConfigError::LogFormat)?
                .unwrap_or(LogFormat::Text),
            health_address: self.health_address()?,
            flood_limit: parsed(flood_limit, ConfigError::FloodLimit)?.unwrap_or(FLOOD_LIMIT),
            request_limit: parsed(request_limit, ConfigError::RequestLimit)?
                .unwrap_or(REQUEST_LIMIT),
        })
    }
}

fn parsed<T: FromStr>(
    given: Option<&str>,
    fault: fn(String) -> ConfigError,
) -> Result<Option<T>, ConfigError> {
    given.map(|text| text.parse().map_err(|_| fault(text.to_owned()))).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(name: &str) -> Option<String> {
        (name == "DISCORD_TOKEN").then(|| "Bot from.env".to_owned())
    }

    #[test]
    fn the_environment_wins() {
        let config = Sources::read("discord_token = 'file'\ndatabase_url = 'x.db'", token)
            .unwrap()
            .config()
            .unwrap();
        assert_eq!((config.token.as_str(), config.database_url.as_str()), ("from.env", "x.db"));
    }

    #[test]
    fn the_example_holds_every_key_and_each_is_read() {
        let keys =
            include_str!("../config.example.toml").lines().filter(|line| line.contains(" = "));
        let text: String =
            keys.map(|line| format!("{}\n", line.trim_start_matches("# "))).collect();
        let File {
            discord_token,
            database_url,
            discord_api_url,
            log_level,
            log_format,
            health_address,
            flood_limit,
            request_limit,
        } = toml::from_str(&text).unwrap();
        assert!(
            [discord_token, database_url, discord_api_url, log_level, log_format, health_address]
                .iter()
                .all(Option::is_some)
                && flood_limit.and(request_limit).is_some()
        );
        assert_eq!(Sources::read(&text, token).unwrap().config().unwrap().flood_limit, FLOOD_LIMIT);
    }

    #[test]
    fn a_broken_line_is_named_but_not_quoted() {
        let error =
            Sources::read("\ndiscord_token = hunter2.secret", token).err().unwrap().to_string();
        assert!(error.contains("line 2") && !error.contains("hunter2"), "{error}");
    }
}
