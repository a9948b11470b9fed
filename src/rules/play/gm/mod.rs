//! The GM's word.

pub mod between;
pub mod correct;
pub mod field;
pub mod overrule;
pub mod replay;
pub mod rest;
pub mod ruling;
