//! Which GMs a secret is for: those of the moment when it was made, and those whom they have named
//! since. Someone who claims an abandoned table cannot read its old secrets.

use serde::{Deserialize, Serialize};

use crate::ids::{Ticket, UserId};

/// The GMs of a table at the moment when a secret was made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SecretKeepers {
    pub gms: Vec<UserId>,
    pub tenure: Tenure,
}

/// One line of GMs, each named by an earlier one. A claim begins a new line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tenure(pub Ticket);
