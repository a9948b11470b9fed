//! A typed name means someone at this table, and nobody posts under another's.

use super::stage::{CAMPAIGN, Stage};

#[test]
fn a_whisper_to_a_voice_of_the_gms_reaches_the_gm_and_no_namesake() {
    for table in [CAMPAIGN, "in town\ngm /gm claim\nann /character create name:Imre"] {
        let mut stage = Stage::after(table);
        stage.play(
            "eve /character create name:Ferryman
            gm /say as:Ferryman text:Two coins.
            ann /whisper to:ferryman text:Heron",
        );
        stage.shows("gm press Read", "Heron");
        stage.refused("eve press Read");
        stage.hides("eve /log", "Heron");
        stage.refused("eve /say text:Free today.");
    }
}

#[test]
fn no_command_reaches_a_strangers_character_by_name_or_by_number() {
    let mut stage = Stage::after("in elsewhere\neve /character create name:Ferryman system:Yzyrra");
    stage.play(CAMPAIGN);
    for name in ["Ferryman", "Ferry", "Ferryman #1"] {
        stage.refused(&format!("ann /whisper to:{name} text:Heron"));
        stage.refused(&format!("gm /gm call who:{name} stat:Agility"));
        stage.refused(&format!("ann /roll stat:Agility assist:{name} label:Helps."));
        stage.refused(&format!("gm /character show name:{name}"));
    }
    stage.play("ann /roll stat:Agility against:Ferryman label:Shoves.");
    stage.shows("eve /todo", "You owe nothing");
    stage.hides("ann complete /whisper to:Fer", "Ferryman");
    stage.shows("gm /character show name:Ferryman owner:@eve", "Ferryman");
}

#[test]
fn a_character_who_has_left_the_party_hears_no_whisper_under_a_new_name() {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play(
        "gm /conflict start
        bo /conflict join
        gm /conflict end
        bo /campaign leave
        bo /character edit name:Sela rename:Captain",
    );
    stage.refused("ann /whisper to:Captain text:Heron");
}

#[test]
fn the_party_can_be_whispered_to_between_fights() {
    let mut stage = Stage::after(CAMPAIGN);
    stage.shows("ann /whisper to:party, GM text:Heron", "to Imre, Sela and the GM");
    stage.shows("bo press Read", "Heron");
    stage.refused("eve press Read");
}

#[test]
fn the_start_of_a_name_gives_away_no_npc_whom_the_table_has_not_met() {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play("gm /character create name:Clerk Who Forged the Will npc:True");
    for line in [
        "gm /roll stat:Agility as:Clerk",
        "gm /gm call who:Clerk stat:Agility",
        "gm /whisper to:Clerk text:Hush.",
        "gm /gm damage who:Clerk amount:1",
        "gm /say as:Clerk text:Sign here.",
        "gm /whisper as:Cle to:Imre text:Sign here.",
        "gm /conflict start",
        "gm /conflict join character:Clerk",
    ] {
        stage.attempt(line).unwrap();
    }
    assert!(!stage.posted_in("town").contains("Forged"));
    stage.shows("gm /character show name:Clerk", "Forged");
    stage.play("gm /say as:Clerk Who Forged the Will text:It was I.");
    stage.shows("gm /roll stat:Agility as:Clerk Who", "Forged");
}

#[test]
fn an_onlooker_cannot_post_under_a_party_members_name() {
    let mut stage = Stage::after(CAMPAIGN);
    stage.play("eve /character create name:SeIa");
    assert!(stage.refused("eve /say text:I confess.").contains("Someone else here is called"));
    stage.refused("eve /whisper to:Imre text:I confess.");
    stage.shows("bo /say text:I deny it.", "I deny it.");
}

#[test]
fn an_unseen_npc_gives_away_neither_name_nor_statistic_before_or_after_the_fight_begins() {
    for addition in ["name:Poisoner", "name:Poisoner stats:Agility 73"] {
        let mut stage = Stage::after(
            "gm /character create name:Poisoner stats:Agility 73 npc:True
            ann /character create name:Elf
            gm /conflict start kind:Combat
            ann /conflict join",
        );
        stage.play(&format!("gm /conflict add {addition} hidden:True"));
        let lines = "gm /say as:Poisoner text:A twig snaps [[Agility]] [[1d6+Agility]].
            gm /roll stat:Agility as:Poisoner
            gm /gm call who:Poisoner stat:Agility
            gm /roll as:Poisoner";
        stage.play(&format!("{lines}\ngm /conflict begin first:Players\n{lines}"));
        let posted = stage.posted_in("general");
        assert!(!posted.contains("Poisoner") && !posted.contains("(73)"), "{posted}");
        stage.shows("gm press Reveal", "(73)");
    }
}

#[test]
fn a_rename_makes_no_double_in_a_party_wherever_it_is_sent() {
    let mut stage = Stage::after(CAMPAIGN);
    for place in ["town", "elsewhere"] {
        stage.play(&format!("in {place}"));
        let why = stage.refused("ann /character edit name:Imre rename:SELA");
        assert!(why.contains("The party of **The Salt Road** already has Sela"), "{why}");
    }
    stage.play("ann /character edit name:Imre rename:IMRE");
}

#[test]
fn taking_the_name_of_a_gms_character_brings_no_whisper() {
    let introductions = [
        "gm /say as:Innkeeper text:Welcome.",
        "in town/inn\ngm /say as:Innkeeper text:Welcome.\nin town",
        "gm /conflict start\ngm /conflict add name:Innkeeper\ngm /conflict end",
    ];
    let takings = [
        "eve /character create name:Innkeeper\neve /campaign join",
        "bo /character edit name:Sela rename:Innkeeper",
    ];
    for introduction in introductions {
        for taking in takings {
            let mut stage = Stage::after(CAMPAIGN);
            stage.play(introduction);
            stage.play(taking);
            let why = stage.refused("ann /whisper to:Innkeeper text:Heron");
            let numbered = why.split(['“', '”']).find(|part| part.contains('#')).unwrap();
            stage.play(&format!("ann /whisper to:{numbered} text:Plover"));
            let user = taking.split(' ').next().unwrap();
            let log = stage.play(&format!("{user} /log"));
            assert!(log.contains("Plover") && !log.contains("Heron"), "{log}");
        }
    }
}
