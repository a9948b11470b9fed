//! What the benchmark's users type.

/// Lines that are played in one channel, each when the last has been answered.
pub struct Script {
    pub channel: String,
    pub lines: Vec<String>,
}

impl Script {
    /// Each user rolls 20 times. Scripts with different numbers have different users.
    pub fn rolls(number: usize, count: usize) -> Self {
        let line = |roll| format!("u{number}-{} /roll dice:3d6+2", roll / 20);
        Self { channel: format!("dice{number}"), lines: (0..count).map(line).collect() }
    }
}

#[derive(Clone, Copy)]
pub enum ConflictKind {
    Social,
    Combat,
    /// The same combat, in a game that is a file.
    FileGame,
}

/// Players against as many NPCs, tough enough to last and able enough that each action is answered.
pub struct Fight {
    pub channel: String,
    pub kind: ConflictKind,
    pub side_size: usize,
}

/// A character, and the user who plays them.
struct Fighter {
    user: String,
    name: String,
}

const DESCRIPTION: &str =
    "description:Takes a step forward, looks them in the eye and does not waver.";

impl Fight {
    pub fn gm(&self) -> String {
        format!("{}-gm", self.channel)
    }

    fn heroes(&self) -> Vec<Fighter> {
        let hero = |number| Fighter {
            user: format!("{}-{number}", self.channel),
            name: format!("Hero {number}"),
        };
        (1..=self.side_size).map(hero).collect()
    }

    fn guards(&self) -> Vec<Fighter> {
        let guard = |number| Fighter { user: self.gm(), name: format!("Guard {number}") };
        (1..=self.side_size).map(guard).collect()
    }

    /// The lines that lead up to the first turn.
    pub fn opening(&self) -> String {
        let (start_options, begin_options) = match self.kind {
            ConflictKind::Social => ("kind:Social", "first:Players"),
            ConflictKind::Combat => ("kind:Combat", "first:Players range:Adjacent"),
            ConflictKind::FileGame => ("system:Lantern", "first:Players"),
        };
        let (stats, sword) = match self.kind {
            ConflictKind::FileGame => ("Might 1, Wits 2, Health 999", "damage 1d8"),
            _ => ("B1 A2 S20 K20 W20, Decorum 9, Armour 9", "Brawn, 1 Minor"),
        };

        let gm = self.gm();
        let mut lines = vec![
            format!("{gm} /conflict start {start_options}"),
            format!("{gm} /conflict add name:Guard count:{} stats:{stats}", self.side_size),
        ];
        for Fighter { user, name } in self.heroes() {
            lines.push(format!("{user} /character create name:{name} stats:{stats}"));
            lines.push(format!("{user} /character weapon name:Sword stats:{sword}"));
            lines.push(format!("{user} /conflict join"));
        }
        lines.push(format!("{gm} /conflict begin {begin_options}"));
        lines.join("\n")
    }

    /// In each round everyone declares, rolls and defends, and there are two summaries.
    pub fn rounds(&self, count: usize) -> Script {
        let heroes = self.heroes();
        let guards = self.guards();
        let mut lines = Vec::new();
        for round in 0..count {
            lines.extend(self.turn(round, &heroes, &guards));
            lines.extend(self.turn(round, &guards, &heroes));
        }
        Script { channel: self.channel.clone(), lines }
    }

    /// Each attacker's target is the defender with the same number.
    fn turn(&self, round: usize, attackers: &[Fighter], defenders: &[Fighter]) -> Vec<String> {
        let stat = if round.is_multiple_of(2) { "Social" } else { "Knowledge" };
        let (attack, defence) = match self.kind {
            ConflictKind::Social => {
                (format!("action:Offensive with:{stat}"), format!("with:{stat}"))
            }
            ConflictKind::Combat => ("action:Attack".to_owned(), "action:Dodge".to_owned()),
            ConflictKind::FileGame => ("action:Swing".to_owned(), "action:Dodge".to_owned()),
        };

        let mut lines = Vec::new();
        for (Fighter { user, name }, defender) in attackers.iter().zip(defenders) {
            let target = &defender.name;
            lines.push(format!("{user} /declare as:{name} {attack} target:{target} {DESCRIPTION}"));
        }
        for Fighter { user, name } in attackers {
            lines.push(format!("{user} /roll as:{name}"));
        }
        for Fighter { user, name } in defenders {
            lines.push(format!("{user} /defend as:{name} {defence} {DESCRIPTION}"));
        }
        lines
    }
}
