//! The whole bot, played through the real serenity client. A failure prints the script that led to it.

mod claims;
mod consent;
mod errands;
mod games;
mod gifts;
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
mod stage;
mod stored;
mod tour;
mod tracks;
mod turn_order;
