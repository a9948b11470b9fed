//! The whole bot, played through the real serenity client. A failure prints the script that led to
//! it.

// What the tests are written with.
mod database;
mod fights;
mod games;
mod properties;
mod random_user;
mod tester;

// The tests, a file for each subject.
mod abilities;
mod action_lines;
mod claims;
mod consent;
mod edited_words;
mod fights_elsewhere;
mod gifts;
mod hidden_npcs;
mod names;
mod newcomers;
mod onlookers;
mod places;
mod posts;
mod random_play;
mod shortcuts;
mod told_changes;
mod tour;
mod tracks;
mod turn_order;
mod undo_obstacles;
