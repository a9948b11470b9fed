//! Who is in a conflict, with which sheet, and where they stand; and the conflict's own start and
//! end.
//!
//! `lifecycle` opens and ends a conflict, which may come from an `encounter` or by `escalation`.
//! Characters ask to come in through `requests`, and are seated by `membership`. `sheets` keeps their
//! copies in step with what is saved, and `map` gives each a place.

pub mod encounter;
pub mod escalation;
pub mod lifecycle;
pub mod map;
pub mod membership;
pub mod orphans;
pub mod requests;
pub mod secret_names;
pub mod sheets;
