//! Why a request to Discord failed, sorted by what can be done about it.
//!
//! The text of an HTTP error may hold a URL, and so a token. No URL is kept here.

use std::time::Duration;

use reqwest::StatusCode;
use serde::Deserialize;
use serenity::all::HttpError;

use super::code;

/// How long to wait for a rate limit whose length Discord does not give.
const DEFAULT_WAIT: Duration = Duration::from_secs(5);

/// A number in a variant is one of Discord's [`code`]s.
#[derive(Debug, PartialEq)]
pub enum RestError {
    RateLimited(Duration),
    /// There was no clear answer, so the request may have been carried out all the same.
    Unsure(String),
    /// A person must act, as by giving a permission.
    Blocked(u32),
    /// The server, channel or message does not exist.
    Gone(u32),
    /// This message will never be accepted, though another might be.
    Rejected(u32),
    TokenRejected,
}

/// The body of an answer that is not a success.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ErrorBody {
    pub code: u32,
    /// In seconds.
    pub retry_after: Option<f64>,
    /// Whether a rate limit is for all of the bot's requests.
    pub global: bool,
}

impl RestError {
    /// Goes by Discord's code wherever it can, since one code comes with several statuses.
    pub(super) fn from_response(status: StatusCode, body: &ErrorBody) -> Self {
        if status == StatusCode::TOO_MANY_REQUESTS {
            return Self::RateLimited(body.retry_after.map_or(DEFAULT_WAIT, bounded_wait));
        }
        if status == StatusCode::UNAUTHORIZED {
            return Self::TokenRejected;
        }
        match body.code {
            code::UNKNOWN_CHANNEL | code::UNKNOWN_SERVER | code::UNKNOWN_MESSAGE => {
                Self::Gone(body.code)
            }
            code::INVALID_BODY
            | code::INVALID_JSON
            | code::EMPTY_MESSAGE
            | code::REQUEST_TOO_LARGE
            | code::FILE_TOO_LARGE
            | code::NOT_A_TEXT_CHANNEL
            | code::WRONG_KIND_OF_CHANNEL
            | code::NO_MESSAGES_IN_A_FORUM
            | code::BLOCKED_BY_AUTOMOD
            | code::BLOCKED_AS_A_HARMFUL_LINK
            | code::NOT_THE_AUTHOR => Self::Rejected(body.code),
            other if status.is_client_error() && other != code::OVERLOADED => Self::Blocked(other),
            _ => Self::Unsure(format!("HTTP {}", status.as_u16())),
        }
    }

    /// For an answer to an interaction, where only an invalid message is worth telling apart.
    pub fn from_serenity(error: &serenity::Error) -> Self {
        if let serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) = error
            && response.error.code == code::INVALID_BODY as isize
        {
            return Self::Rejected(code::INVALID_BODY);
        }
        Self::unsure_of_serenity(error)
    }

    pub fn unsure_of_serenity(error: &serenity::Error) -> Self {
        let problem = match error {
            serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) => {
                format!("HTTP {}, code {}", response.status_code.as_u16(), response.error.code)
            }
            serenity::Error::Http(HttpError::Request(error)) if error.is_timeout() => {
                return Self::timed_out();
            }
            serenity::Error::Http(_) => "no connection".to_owned(),
            serenity::Error::Json(_) => return Self::unreadable_answer(),
            other => other.to_string(),
        };
        Self::Unsure(problem)
    }

    pub fn timed_out() -> Self {
        Self::Unsure("timed out".to_owned())
    }

    pub(super) fn unreadable_answer() -> Self {
        Self::Unsure("an answer that could not be read".to_owned())
    }
}

impl From<reqwest::Error> for RestError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unsure(error.without_url().to_string())
    }
}

/// A wait that Discord asks for, kept between 50 ms and a day.
pub(super) fn bounded_wait(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.clamp(0.05, 86_400.0)).unwrap_or(DEFAULT_WAIT)
}
