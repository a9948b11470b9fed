//! The words for all that the bot says. Each [`worded!`] enum has a page in `wording/`, with a line
//! for each variant. `template.rs` explains a line.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::messages;
use super::template::Template;
use crate::game_file;
use crate::rules::games::{lcon, sf, yzyrra};
use crate::rules::model::ability::AbilityPhrase;
use crate::rules::model::fact::{Notice, Phrase, Refusal, Signature};

const PAGES: &[&str] = &[
    include_str!("wording/ability.toml"),
    include_str!("wording/notice.toml"),
    include_str!("wording/phrase.toml"),
    include_str!("wording/post.toml"),
    include_str!("wording/refusal.toml"),
    include_str!("wording/reply.toml"),
    include_str!("wording/setting.toml"),
    include_str!("wording/story.toml"),
    include_str!("wording/table.toml"),
    include_str!("wording/denial.toml"),
    include_str!("wording/game_file.toml"),
    include_str!("wording/manual.toml"),
    include_str!("wording/lcon.toml"),
    include_str!("wording/sf.toml"),
    include_str!("wording/yzyrra.toml"),
];

pub(super) const SIGNATURES: &[&[Signature]] = &[
    AbilityPhrase::SIGNATURES,
    Notice::SIGNATURES,
    Phrase::SIGNATURES,
    Refusal::SIGNATURES,
    messages::denial::Denial::SIGNATURES,
    messages::game_denial::GameDenial::SIGNATURES,
    messages::limit::Limit::SIGNATURES,
    messages::news::News::SIGNATURES,
    messages::post::PostText::SIGNATURES,
    messages::reply::ReplyText::SIGNATURES,
    game_file::FileProblem::SIGNATURES,
    game_file::NameKind::SIGNATURES,
    game_file::Said::SIGNATURES,
    game_file::ManualPart::SIGNATURES,
    game_file::RuleWords::SIGNATURES,
    lcon::said::Said::SIGNATURES,
    sf::said::Said::SIGNATURES,
    yzyrra::said::Said::SIGNATURES,
];

/// Every line as it is written, by `page.Key`.
pub(super) static TEXTS: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let mut texts = HashMap::new();
    for file in PAGES {
        // A test finds a page that cannot be read.
        let pages: HashMap<String, HashMap<String, String>> =
            toml::from_str(file).unwrap_or_default();
        for (page, lines) in pages {
            for (key, text) in lines {
                texts.insert(format!("{page}.{key}"), text);
            }
        }
    }
    texts
});

static WORDINGS: LazyLock<HashMap<&str, Wording>> = LazyLock::new(|| {
    let template = |key: &str| Template::parse(TEXTS.get(key)?);
    let mut wordings = HashMap::new();
    for &Signature { key, value_names } in SIGNATURES.iter().copied().flatten() {
        if let Some(full) = template(key) {
            let brief = template(&format!("brief.{key}"));
            wordings.insert(key, Wording { value_names, full, brief });
        }
    }
    wordings
});

/// The words for one kind of remark.
pub(super) struct Wording {
    pub value_names: &'static [&'static str],
    pub full: Template,
    /// What a turn's line says in its place.
    pub brief: Option<Template>,
}

impl Wording {
    pub fn of(key: &str) -> Option<&'static Self> {
        WORDINGS.get(key)
    }
}

pub fn about_setting(name: &str) -> &'static str {
    TEXTS.get(&format!("setting.{name}")).map_or("", String::as_str)
}

/// What becomes of an attack that a defence stops, if that has words of its own: `is dodged`.
pub(super) fn stopped_by(defence: &str) -> Option<&'static str> {
    TEXTS.get(&format!("stopped.{defence}")).map(String::as_str)
}
