//! What arrives: commands, buttons, half-made menus, and the names in them.

pub mod draft;
pub mod lookup;
pub mod press;
pub mod refused_input;
pub mod request;
pub mod secrecy;

pub use self::lookup as finding;
