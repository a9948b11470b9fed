//! The host's configuration: the environment, then `.env`, then `config.toml`.

use std::io::ErrorKind;

use serde::Deserialize;
use tracing::level_filters::LevelFilter;
use url::Url;

const FILE: &str = "config.toml";

/// It has no `Debug`, so the token cannot be logged by accident.
pub struct Config {
    pub token: String,
    pub database_url: String,
    /// Where all traffic goes in place of Discord.
    pub api_url: Option<Url>,
    pub log_level: LevelFilter,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    discord_token: Option<String>,
    database_url: Option<String>,
    discord_api_url: Option<String>,
    log_level: Option<String>,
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
}

impl Config {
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
        Self::from_sources(&text, |name| std::env::var(name).ok())
    }

    fn from_sources(text: &str, env: impl Fn(&str) -> Option<String>) -> Result<Self, ConfigError> {
        let file: File = toml::from_str(text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            ConfigError::Toml { line, problem: error.message().trim().replace('\n', "; ") }
        })?;
        let value = |name, in_file| {
            let given = env(name).into_iter().chain(in_file);
            given.map(|value: String| value.trim().to_owned()).find(|value| !value.is_empty())
        };

        let token = value("DISCORD_TOKEN", file.discord_token).ok_or(ConfigError::NoToken)?;
        let token = token.trim_matches(['"', '\'']).trim_start_matches("Bot ").to_owned();
        if !token.chars().all(|c| c.is_ascii_graphic()) {
            return Err(ConfigError::MalformedToken);
        }
        let api_url = value("DISCORD_API_URL", file.discord_api_url).map(|url| {
            let url = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
            url.ok_or(ConfigError::ApiUrl)
        });
        let level = value("LOG_LEVEL", file.log_level).unwrap_or_else(|| "info".to_owned());
        Ok(Self {
            token,
            database_url: value("DATABASE_URL", file.database_url)
                .unwrap_or_else(|| "crossroads.db".to_owned()),
            api_url: api_url.transpose()?,
            log_level: level.parse().map_err(|_| ConfigError::LogLevel(level))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(name: &str) -> Option<String> {
        (name == "DISCORD_TOKEN").then(|| "Bot from.env".to_owned())
    }

    #[test]
    fn the_environment_wins() {
        let config =
            Config::from_sources("discord_token = 'file'\ndatabase_url = 'x.db'", token).unwrap();
        assert_eq!((config.token.as_str(), config.database_url.as_str()), ("from.env", "x.db"));
    }

    #[test]
    fn the_example_holds_every_key_and_each_is_read() {
        let keys =
            include_str!("../config.example.toml").lines().filter(|line| line.contains(" = "));
        let text: String =
            keys.map(|line| format!("{}\n", line.trim_start_matches("# "))).collect();
        let File { discord_token, database_url, discord_api_url, log_level } =
            toml::from_str(&text).unwrap();
        assert!(
            [discord_token, database_url, discord_api_url, log_level].iter().all(Option::is_some)
        );
        assert!(Config::from_sources(&text, token).is_ok());
    }

    #[test]
    fn a_broken_line_is_named_but_not_quoted() {
        let error = Config::from_sources("\ndiscord_token = hunter2.secret", token)
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains("line 2") && !error.contains("hunter2"), "{error}");
    }
}
