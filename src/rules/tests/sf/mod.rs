//! Crossroads SF.

mod combat;
mod movement;
mod social;
mod victory;

use super::*;
