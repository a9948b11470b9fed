//! What arrives: commands, buttons, half-answered menus, and the names in them.

pub mod caller;
pub mod candidates;
pub mod draft;
pub mod form;
pub mod lookup;
pub mod press;
pub mod refused_input;
pub mod request;
pub mod secrecy;
