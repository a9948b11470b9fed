//! Who is in a conflict, with which sheet, and where they stand.

pub mod encounter;
pub mod escalate;
pub mod forget;
pub mod join;
pub mod life;
pub mod map;
pub mod requests;
pub mod sheets;
