//! Whether a file of the log has secrets in it. Files get passed round, so by default it has none.

use std::sync::LazyLock;

use crate::report::messages::post::PostText;
use crate::rules::model::fact::Audience;
use crate::store::LoggedEntry;
use crate::table::open::OpenTable;

static PUBLIC_NOTE: LazyLock<String> = LazyLock::new(|| PostText::PublicEdition.plain());
static SECRETS_NOTE: LazyLock<String> = LazyLock::new(|| PostText::EditionWithSecrets.plain());

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Edition {
    /// What the channel was shown.
    #[default]
    Public,
    /// With the secrets that whoever asks for it may read.
    WithSecrets,
}

impl Edition {
    /// From the option `secrets`.
    pub fn asked_for(secrets: Option<bool>) -> Self {
        if secrets == Some(true) { Self::WithSecrets } else { Self::Public }
    }

    /// Decides what every book and every transcript shows of an entry.
    pub fn audience(self, table: &OpenTable, logged: &LoggedEntry) -> Audience {
        match self {
            Self::Public => Audience::Table,
            Self::WithSecrets => table.audience_during(&logged.stamp),
        }
    }

    /// A sentence that says whether a file has secrets in it.
    pub fn note(self) -> &'static str {
        match self {
            Self::Public => &PUBLIC_NOTE,
            Self::WithSecrets => &SECRETS_NOTE,
        }
    }
}
