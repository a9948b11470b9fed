//! Who is in a conflict, with which sheet, and where they stand; and the conflict's own start and
//! end.

pub mod encounter;
pub mod escalation;
pub mod lifecycle;
pub mod map;
pub mod membership;
pub mod orphans;
pub mod requests;
pub mod secret_names;
pub mod sheets;
