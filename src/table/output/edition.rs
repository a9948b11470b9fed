//! Whose reading of the log goes into a file, which gets passed round.

use crate::rules::model::Audience;
use crate::store::Logged;
use crate::table::open::OpenTable;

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
    pub fn audience(self, table: &OpenTable, logged: &Logged) -> Audience {
        match self {
            Self::Public => Audience::Table,
            Self::WithSecrets => table.audience_during(&logged.stamp),
        }
    }

    pub fn note(self) -> &'static str {
        match self {
            Self::Public => "There are no secrets in this copy.",
            Self::WithSecrets => "This copy has the secrets that you may read.",
        }
    }
}
