//! What arrives: commands, buttons, half-answered menus, and the names in them.
//!
//! A `request` comes from a `caller`. A `press` is a button. An action that leaves a choice open is a
//! `form`, which is kept as a `draft` while menus fill it in. `lookup` finds whom a name means, and
//! `secrecy` says whether the answer must be private.

pub mod caller;
pub mod candidates;
pub mod draft;
pub mod form;
pub mod lookup;
pub mod press;
pub mod refused_input;
pub mod request;
pub mod secrecy;
