//! What a game must provide, and what it is given to work with.

mod context;
mod game_trait;
mod gear_text;
mod initiative;
mod invocation;
mod mode;
pub mod prelude;
mod registry;
mod route;
mod sheets;
mod situation;
mod victory;

pub use context::*;
pub use game_trait::*;
pub use gear_text::*;
pub use initiative::*;
pub use invocation::*;
pub use mode::*;
pub use registry::*;
pub use route::*;
pub use sheets::*;
pub use situation::*;
pub use victory::*;
