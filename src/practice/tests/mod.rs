//! The whole bot, played through the real serenity client. A failure prints the script that led to it.

mod abilities;
mod brief;
mod claims;
mod consent;
mod errands;
mod fights;
mod games;
mod gifts;
mod lines;
mod lurkers;
mod mendings;
mod monkey;
mod names;
mod newcomers;
mod obstacles;
mod onlookers;
mod places;
mod posts;
mod properties;
mod random_play;
mod shortcuts;
mod stored;
mod tester;
mod tour;
mod tracks;
mod turn_order;
