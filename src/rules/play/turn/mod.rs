//! A turn, from the first declaration to the last effect.

pub mod action_rolls;
pub mod choices;
pub mod declarations;
pub mod defences;
pub mod early_answers;
pub mod filed_actions;
pub mod groups;
pub mod held_actions;
pub mod inputs;
pub mod instant_abilities;
pub mod order;
pub mod passive_abilities;
pub mod play_loop;
pub mod reordering;
pub mod routines;
pub mod sight;
pub mod stages;
pub mod target_rules;
pub mod turn_end;
pub mod withdrawals;

// Former names, which other modules still import.
pub use action_rolls as perform;
pub use declarations as declare;
pub use defences as defend;
pub use early_answers as early;
pub use filed_actions as ahead;
pub use groups as each;
pub use held_actions as waiting;
pub use inputs as resolve;
pub use instant_abilities as instant;
pub use passive_abilities as passive;
pub use play_loop as onward;
pub use reordering as reorder;
pub use routines as routine;
pub use stages as proceed;
pub use target_rules as aim;
pub use turn_end as flow;
pub use withdrawals as hand_back;
