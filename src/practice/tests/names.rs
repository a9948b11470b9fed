//! A typed name means someone at this table, and nobody posts under another's.

use super::tester::{CAMPAIGN, Tester};

#[test]
fn a_whisper_to_a_voice_of_the_gms_reaches_the_gm_and_no_namesake() {
    for table in [CAMPAIGN, "in town\ngm /gm claim\nann /character create name:Imre"] {
        let mut tester = Tester::after(table);
        tester.play(
            "eve /character create name:Ferryman
            gm /say as:Ferryman text:Two coins.
            ann /whisper to:ferryman text:Heron",
        );
        tester.shows("gm press Read", "Heron");
        tester.refused("eve press Read");
        tester.hides("eve /log", "Heron");
        tester.refused("eve /say text:Free today.");
    }
}

#[test]
fn no_command_reaches_a_strangers_character_by_name_or_by_number() {
    let mut tester =
        Tester::after("in elsewhere\neve /character create name:Ferryman system:Yzyrra");
    tester.play(CAMPAIGN);
    for name in ["Ferryman", "Ferry", "Ferryman #1"] {
        tester.refused(&format!("ann /whisper to:{name} text:Heron"));
        tester.refused(&format!("gm /gm call who:{name} stat:Agility"));
        tester.refused(&format!("ann /roll stat:Agility assist:{name} label:Helps."));
        tester.refused(&format!("gm /character show name:{name}"));
    }
    tester.play("ann /roll stat:Agility against:Ferryman label:Shoves.");
    tester.shows("eve /todo", "You owe nothing");
    tester.hides("ann complete /whisper to:Fer", "Ferryman");
    tester.shows("gm /character show name:Ferryman owner:@eve", "Ferryman");
}

#[test]
fn a_character_who_has_left_the_party_hears_no_whisper_under_a_new_name() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play(
        "gm /conflict start
        bo /conflict join
        gm /conflict end
        bo /campaign leave
        bo /character edit name:Sela rename:Captain",
    );
    tester.refused("ann /whisper to:Captain text:Heron");
}

#[test]
fn the_party_can_be_whispered_to_between_fights() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.shows("ann /whisper to:party, GM text:Heron", "to Imre, Sela and the GM");
    tester.shows("bo press Read", "Heron");
    tester.refused("eve press Read");
}

#[test]
fn the_start_of_a_name_gives_away_no_npc_whom_the_table_has_not_met() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play("gm /character create name:Clerk Who Forged the Will npc:True");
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
        tester.send(line);
    }
    assert!(!tester.posted_in("town").contains("Forged"));
    tester.shows("gm /character show name:Clerk", "Forged");
    tester.play("gm /say as:Clerk Who Forged the Will text:It was I.");
    tester.shows("gm /roll stat:Agility as:Clerk Who", "Forged");
}

#[test]
fn an_onlooker_cannot_post_under_a_party_members_name() {
    let mut tester = Tester::after(CAMPAIGN);
    tester.play("eve /character create name:SeIa");
    assert!(tester.refused("eve /say text:I confess.").contains("Someone else here is called"));
    tester.refused("eve /whisper to:Imre text:I confess.");
    tester.shows("bo /say text:I deny it.", "I deny it.");
}

#[test]
fn an_unseen_npc_gives_away_neither_name_nor_statistic_before_or_after_the_fight_begins() {
    for addition in ["name:Poisoner", "name:Poisoner stats:Agility 73"] {
        let mut tester = Tester::after(
            "gm /character create name:Poisoner stats:Agility 73 npc:True
            ann /character create name:Elf
            gm /conflict start kind:Combat
            ann /conflict join",
        );
        tester.play(&format!("gm /conflict add {addition} hidden:True"));
        let lines = "gm /say as:Poisoner text:A twig snaps [[Agility]] [[1d6+Agility]].
            gm /roll stat:Agility as:Poisoner
            gm /gm call who:Poisoner stat:Agility
            gm /roll as:Poisoner";
        tester.play(&format!("{lines}\ngm /conflict begin first:Players\n{lines}"));
        let posted = tester.posted_in("general");
        assert!(!posted.contains("Poisoner") && !posted.contains("(73)"), "{posted}");
        tester.shows("gm press Reveal", "(73)");
    }
}

#[test]
fn a_rename_makes_no_double_in_a_party_wherever_it_is_sent() {
    let mut tester = Tester::after(CAMPAIGN);
    for place in ["town", "elsewhere"] {
        tester.play(&format!("in {place}"));
        let why = tester.refused("ann /character edit name:Imre rename:SELA");
        assert!(why.contains("The party of **The Salt Road** already has Sela"), "{why}");
    }
    tester.play("ann /character edit name:Imre rename:IMRE");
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
            let mut tester = Tester::after(CAMPAIGN);
            tester.play(introduction);
            tester.play(taking);
            let why = tester.refused("ann /whisper to:Innkeeper text:Heron");
            let numbered = why.split(['“', '”']).find(|part| part.contains('#')).unwrap();
            tester.play(&format!("ann /whisper to:{numbered} text:Plover"));
            let user = taking.split(' ').next().unwrap();
            let log = tester.play(&format!("{user} /log"));
            assert!(log.contains("Plover") && !log.contains("Heron"), "{log}");
        }
    }
}
