//! What only the GM can do: rule on what waits, change things outright, and correct a roll.

pub mod between;
pub mod correct;
pub mod field;
pub mod overrule;
pub mod replay;
pub mod rest;
pub mod ruling;
