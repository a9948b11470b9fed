//! What one command costs.

use std::ffi::OsString;

use crate::report::{MANY_TURNS, TURNS, report};
use crate::scripts::{ConflictKind, Fight, Script};
use crate::subject::{Sample, Subject};

pub async fn in_many_channels() {
    let baseline = Subject::baseline().await;
    let bot = Subject::bot().await;
    let mut turns = Vec::new();
    for _ in 0..TURNS {
        turns.push([
            baseline.rolls_in_many_channels(500).await,
            bot.rolls_in_many_channels(500).await,
            bot.actions_in_many_channels(ConflictKind::Social).await,
            bot.actions_in_many_channels(ConflictKind::Combat).await,
        ]);
    }
    report(["baseline", "/roll", "Social action", "Combat action"], &turns);
}

/// In one channel, no command can share its sync with another.
pub async fn in_one_channel() {
    let baseline = Subject::baseline().await;
    let bot = Subject::bot().await;
    let actions = async |side_size, rounds| {
        let fight = Fight { side_size, ..bot.new_fight(ConflictKind::Social) };
        bot.process.play_in(&fight.channel, &fight.opening()).await;
        bot.measure(&[fight.rounds(rounds)]).await
    };
    let mut turns = Vec::new();
    for _ in 0..TURNS {
        turns.push([
            baseline.rolls_in_one_channel(2000).await,
            bot.rolls_in_one_channel(2000).await,
            actions(4, 20).await,
            actions(30, 2).await,
        ]);
    }
    report(["baseline", "/roll", "an action among 8", "an action among 60"], &turns);
}

/// Another build and this one, at the same time, so that they share the noise.
pub async fn beside(other_build: OsString) {
    let other = Subject::other_build(other_build).await;
    let this = Subject::bot().await;
    compare(&other, &this, async |bot| bot.rolls_in_many_channels(500).await).await;
    for kind in [ConflictKind::Social, ConflictKind::Combat] {
        compare(&other, &this, async |bot| bot.actions_in_many_channels(kind).await).await;
    }
}

async fn compare(other: &Subject, this: &Subject, measure: impl AsyncFn(&Subject) -> Sample) {
    let mut turns = Vec::new();
    for _ in 0..MANY_TURNS {
        turns.push(tokio::join!(measure(other), measure(this)).into());
    }
    report(["the other build", "this build"], &turns);
}

/// The tutorial's game, played in teams as Crossroads SF is, and at the same time as that.
pub async fn in_a_file_game() {
    let built_in = Subject::bot().await;
    let from_a_file = Subject::bot().await;
    let game = include_str!("../../examples/lantern.toml")
        .replace("order = \"rolled\"", "order = \"teams\"\neffects = \"end-of-turn\"")
        .replace("actions = 2", "actions = 1");
    from_a_file.process.attach(&[("g.toml", game)]);
    from_a_file.process.play("gm /game add file:g.toml").await;

    let mut turns = Vec::new();
    for _ in 0..MANY_TURNS {
        let samples = tokio::join!(
            built_in.actions_in_many_channels(ConflictKind::Combat),
            from_a_file.actions_in_many_channels(ConflictKind::FileGame),
        );
        turns.push(samples.into());
    }
    report(["an action, built in", "an action, in a file game"], &turns);
}

pub async fn odds() {
    let baseline = Subject::baseline().await;
    let bot = Subject::bot().await;
    // Each game has a channel of its own name, and a player called by its initial.
    let player_of = |game: &str| game[..1].to_owned();
    for game in ["Crossroads SF", "L-Con", "Yzyrra"] {
        let player = player_of(game);
        let opening = format!(
            "gm /conflict start system:{game} kind:Combat
            gm /conflict add name:Orc
            {player} /character create name:Hero
            {player} /conflict join
            gm /conflict begin first:Players"
        );
        bot.process.play_in(game, &opening).await;
    }

    let ask = async |game: &str, options: &str| {
        let line = format!("{} /odds {options}", player_of(game));
        bot.measure(&[Script { channel: game.to_owned(), lines: vec![line; 100] }]).await
    };
    let mut turns = Vec::new();
    for _ in 0..TURNS {
        turns.push([
            baseline.rolls_in_one_channel(1000).await,
            ask("Crossroads SF", "dice:3d6+2 mods:a1 against:10").await,
            ask("L-Con", "action:Attack").await,
            ask("Yzyrra", "stat:Agility mods:Bloom against:Orc").await,
        ]);
    }
    report(["baseline", "/odds, dice", "/odds, L-Con attack", "/odds, Yzyrra contest"], &turns);
}
