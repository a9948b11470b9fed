//! A campaign in each game and kind of conflict, with all that the properties need in it.

use image::{Rgb, RgbImage};

use super::tester::Tester;

/// The campaign's channel, the thread with its fight, and the private thread with its scene.
pub const HOME_CHANNEL: &str = "games";
pub const FIGHT_THREAD: &str = "games/keep";
pub const PRIVATE_THREAD: &str = "games/!cellar";

/// Those who have a part in the campaign. Ann has two characters.
pub const INSIDERS: [&str; 3] = ["gm", "ann", "bo"];
/// Eve has namesakes of a party member and of a voice of the GM's. Cy has left the party.
pub const OUTSIDERS: [&str; 2] = ["eve", "cy"];

/// In a whisper, a secret roll, a secret track, the private thread, a linked channel and an unmet
/// NPC's name. None is for Bo, who is in the party.
pub const SECRETS: [&str; 7] =
    ["Osprey", "Plover", "424242", "Merlin", "Buzzard", "Harrier", "Falcon"];

/// A kind of conflict in a game, and what a character can be given in it.
#[derive(Clone, Copy)]
pub struct SampleGame {
    pub system: &'static str,
    pub kind: &'static str,
    pub stats: &'static str,
    pub weapon: &'static str,
    pub ability: &'static str,
}

const fn combat(system: &'static str, stats: &'static str, weapon: &'static str) -> SampleGame {
    SampleGame { system, kind: "Combat", stats, weapon, ability: "Sings." }
}

pub const SOCIAL: SampleGame =
    SampleGame { kind: "Social", ..combat("Crossroads SF", "S2 P1 Decorum 5", "1 Major") };
pub const CROSSROADS_SF: SampleGame = SampleGame {
    ability: "heal 1 Minor",
    ..combat("Crossroads SF", "B1 A2", "Agility, 1 Major, Medium range, reload 1")
};
pub const L_CON: SampleGame = SampleGame {
    ability: "deal 1 Crush DMG; Stagger, 1 round",
    ..combat("L-Con", "DEXT 2, STR 4, STM 20", "2 Stab, ranged")
};
pub const YZYRRA: SampleGame =
    combat("Yzyrra", "AGI 2, Stealth 2, HP 40", "1d8, ranged, Doubles: Stun");
pub const FIFTH_EDITION: SampleGame =
    combat("5e SRD", "STR 2, HP 40, Slots 3", "damage 1d8, range 5");
pub const BLADES: SampleGame = combat("Blades in the Dark", "Skirmish 2, Segments 12", "1d6");
pub const FATE: SampleGame = combat("Fate", "Fight 2", "1d6");
pub const DUNGEON_WORLD: SampleGame = combat("Dungeon World", "STR 1, HP 40", "1d8");
pub const FREEFORM: SampleGame = combat("Freeform", "Nerve 2", "1d6");
/// One that a GM has added.
pub const LANTERN: SampleGame = combat("Lantern", "Might 2, Wits 1", "1d6");

pub const SAMPLE_GAMES: [SampleGame; 10] = [
    SOCIAL,
    CROSSROADS_SF,
    L_CON,
    YZYRRA,
    FIFTH_EDITION,
    BLADES,
    FATE,
    DUNGEON_WORLD,
    FREEFORM,
    LANTERN,
];

/// Makes a test of this function for each of [`SAMPLE_GAMES`].
macro_rules! in_every_game {
    ($test:ident) => {
        $crate::practice::tests::games::in_every_game! {
            $test: social SOCIAL, crossroads_sf CROSSROADS_SF, l_con L_CON, yzyrra YZYRRA,
            fifth_edition FIFTH_EDITION, blades BLADES, fate FATE, dungeon_world DUNGEON_WORLD,
            freeform FREEFORM, lantern LANTERN
        }
    };
    ($test:ident: $($name:ident $game:ident),+) => {$(
        #[test]
        fn $name() {
            $test($crate::practice::tests::games::$game);
        }
    )+};
}
pub(super) use in_every_game;

#[test]
fn every_kind_of_conflict_of_every_bundled_game_is_among_them() {
    for game in crate::game_file::bundled().all() {
        for mode in game.modes() {
            let system = game.spec().id.0.as_str();
            let kind = mode.spec().id.to_string();
            let covers =
                |sample: &SampleGame| sample.system == system && kind.starts_with(sample.kind);
            assert!(SAMPLE_GAMES.iter().any(covers), "{system} {kind}");
        }
    }
}

impl SampleGame {
    /// Sets the campaign up. Its fight is then gathering, and the tester is in that thread.
    pub fn campaign(self) -> Tester {
        let Self { system, kind, stats, weapon, ability } = self;
        let mut tester = Tester::new();
        let red = save_portrait(&tester, "red.png", Rgb([200, 60, 40]));
        let blue = save_portrait(&tester, "blue.png", Rgb([40, 60, 200]));
        tester.play(&format!(
            "gm /game add file:examples/lantern.toml
            in elsewhere
            eve /character create name:Innkeeper system:{system}
            eve /character create name:Elf system:{system}
            in {HOME_CHANNEL}
            gm /campaign create name:Saga system:{system}
            gm /character create name:Duke stats:{stats} npc:True portrait:{red}
            gm /character create name:Count stats:{stats} npc:True portrait:{blue}
            gm /character create name:Clerk Falcon npc:True
            ann /character create name:Imp stats:{stats} portrait:{blue}
            ann /campaign join
            ann /character create name:Elf stats:{stats} portrait:{red}
            ann /campaign join
            bo /character create name:Dwarf stats:{stats}
            bo /campaign join
            cy /character create name:Gnome stats:{stats}
            cy /campaign join
            gm /track set name:Gold value:5 for:each
            gm /settings set name:approve-joins value:on
            in notes
            gm /campaign link name:Saga
            gm /say text:Harrier
            in {PRIVATE_THREAD}
            mention
            gm /scene start name:The Offer who:party
            ann /say as:Imp text:Buzzard
            in {FIGHT_THREAD}
            gm /conflict start kind:{kind}
            cy /conflict join
            gm /conflict end
            cy /campaign leave
            gm /track set name:Merlin value:3 secret:True
            gm /say as:Innkeeper text:What will it be?
            ann /whisper as:Elf to:Innkeeper text:Osprey
            ann /whisper as:Elf to:GM text:Plover
            ann /roll dice:424242 secret:True
            gm /conflict start kind:{kind}
            gm /conflict add name:Duke
            gm /conflict add name:Count
            ann /conflict join character:Elf
            ann /conflict join character:Imp
            bo /conflict join"
        ));
        // Not every game has weapons or abilities.
        tester.attempt(&format!("ann /character weapon as:Elf name:Bow stats:{weapon}"));
        tester.attempt(&format!("bo /character ability name:Song text:{ability}"));
        tester
    }

    /// Random play may have renamed or removed anyone, so each line is only tried.
    pub fn fight_again_if_it_is_over(self, tester: &mut Tester) {
        let Self { kind, stats, .. } = self;
        let opening = tester.send(&format!("gm /conflict start kind:{kind}"));
        if opening.text.contains("is open") {
            tester.attempt(&format!("gm /conflict add name:Rat stats:{stats}"));
            tester.attempt("ann /conflict join");
            tester.attempt("bo /conflict join");
        }
        tester.attempt("gm /conflict begin");
    }
}

/// Returns the file's path.
fn save_portrait(tester: &Tester, filename: &str, colour: Rgb<u8>) -> String {
    let path = tester.session.folder.path().join(filename);
    RgbImage::from_pixel(8, 8, colour).save(&path).unwrap();
    path.display().to_string()
}

/// With no turns, a summary comes when the GM moves play on.
pub fn count_summaries(channel: &str) -> usize {
    channel.matches("turn ends").count() + channel.matches("· Under way").count()
}
