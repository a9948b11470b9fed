//! What only the GM can do: rule on what waits, change things outright, and correct a roll.
//!
//! `ruling` answers what waits. `overrule`, `field` and `rest` change characters, and `between` does
//! so outside a conflict. `correct` changes a roll, and `replay` then plays again all that followed.

pub mod between;
pub mod correct;
mod differences;
pub mod field;
pub mod overrule;
pub mod replay;
pub mod rest;
pub mod ruling;
