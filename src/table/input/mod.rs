//! What arrives: commands, buttons, half-made menus, and the names in them.

pub mod discretion;
pub mod draft;
pub mod finding;
pub mod given_back;
pub mod press;
pub mod request;
