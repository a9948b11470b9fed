//! The GM's word.

pub mod correct;
pub mod overrule;
pub mod replay;
pub mod rest;
pub mod ruling;
