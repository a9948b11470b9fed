//! What a game must provide, and what it is given to work with.

mod context;
mod delivery;
mod extra_damage;
mod game_trait;
mod initiative;
mod invocation;
pub mod lexeme;
mod mode;
pub mod prelude;
mod registry;
mod route;
mod sheets;
mod situation;
mod victory;
pub mod weapon_text;

pub use context::*;
pub use extra_damage::use_extra_damage;
pub use game_trait::*;
pub use initiative::*;
pub use invocation::*;
pub use mode::*;
pub use registry::*;
pub use route::*;
pub use sheets::*;
pub use situation::*;
pub use victory::*;
