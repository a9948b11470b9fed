//! What the benchmark's users type.

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Social,
    Combat,
    /// The same fight, in a game that is a file.
    File,
}

pub fn rolls(table: usize, count: usize) -> Vec<String> {
    (0..count).map(|n| format!("u{table}-{} /roll dice:3d6+2", n / 20)).collect()
}

/// So many players against as many NPCs, tough enough to last and able enough that each action is answered.
pub fn opening(table: &str, kind: Kind, side: usize) -> String {
    let stats = "B1 A2 S20 K20 W20, Decorum 9, Armour 9";
    let (stats, start, sword) = match kind {
        Kind::File => ("Might 1, Wits 2, Health 999", "system:Lantern".to_owned(), "damage 1d8"),
        _ => (stats, format!("kind:{kind:?}"), "Brawn, 1 Minor"),
    };
    let mut lines = vec![
        format!("{table}-gm /conflict start {start}"),
        format!("{table}-gm /conflict add name:Guard count:{side} stats:{stats}"),
    ];
    for n in 1..=side {
        let user = format!("{table}-{n}");
        lines.push(format!("{user} /character create name:Hero {n} stats:{stats}"));
        lines.push(format!("{user} /character weapon name:Sword stats:{sword}"));
        lines.push(format!("{user} /conflict join"));
    }
    let range = if let Kind::Combat = kind { " range:Adjacent" } else { "" };
    lines.push(format!("{table}-gm /conflict begin first:Players{range}"));
    lines.join("\n")
}

/// In each round everyone declares, rolls and defends, and there are two summaries.
pub fn rounds(table: &str, kind: Kind, side: usize, count: usize) -> Vec<String> {
    let hero = |n| (format!("{table}-{n}"), format!("Hero {n}"));
    let guard = |n| (format!("{table}-gm"), format!("Guard {n}"));
    let sides: [Vec<_>; 2] = [
        (1..=side).map(|n| (hero(n), guard(n))).collect(),
        (1..=side).map(|n| (guard(n), hero(n))).collect(),
    ];
    let words = "description:Takes a step forward, looks them in the eye and does not waver.";
    let mut lines = Vec::new();
    for (round, pairs) in (0..count).flat_map(|round| sides.iter().map(move |pairs| (round, pairs)))
    {
        let stat = ["Social", "Knowledge"][round % 2];
        let (action, defence) = match kind {
            Kind::Social => (format!("action:Offensive with:{stat}"), format!("with:{stat}")),
            Kind::File => ("action:Swing".to_owned(), "action:Dodge".to_owned()),
            Kind::Combat => ("action:Attack".to_owned(), "action:Dodge".to_owned()),
        };
        lines.extend(pairs.iter().map(|((user, name), (_, target))| {
            format!("{user} /declare as:{name} {action} target:{target} {words}")
        }));
        lines.extend(pairs.iter().map(|((user, name), _)| format!("{user} /roll as:{name}")));
        lines.extend(
            pairs
                .iter()
                .map(|(_, (user, name))| format!("{user} /defend as:{name} {defence} {words}")),
        );
    }
    lines
}

/// Copies the channel that has been played in 10,000 times, over 1,000 servers, with 100 log
/// entries, three undo steps and a running deadline each.
pub const CROWD: &str = "
    CREATE TEMP TABLE copies AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
        SELECT (1 << 58) + i * 28823037615171 AS copy, (1 << 58) + i % 1000 AS home FROM n;
    CREATE TEMP TABLE entries AS SELECT * FROM log ORDER BY number DESC LIMIT 100;
    CREATE TEMP TABLE steps AS SELECT * FROM undo ORDER BY id DESC LIMIT 3;
    INSERT INTO tables SELECT copy, home, format, record FROM copies, tables;
    INSERT INTO waits SELECT copy, home, users, play_alarm FROM copies, waits;
    INSERT INTO boards SELECT copy, conflict, message, digest, play_due, tried_after FROM copies, boards;
    INSERT INTO settings SELECT home, copy, name, value, author FROM copies, settings;
    INSERT INTO characters (server, owner, name, folded, npc, chosen, format, sheet)
        SELECT home, owner + copy, name, folded, npc, chosen, format, sheet FROM copies, characters;
    INSERT INTO undo (channel, format, step, packed) SELECT copy, format, step, packed FROM copies, steps;
    INSERT INTO log SELECT copy, number, conflict, round, user, at, undone, format, entry, post, NULL, NULL FROM copies CROSS JOIN entries;
    INSERT OR IGNORE INTO deliveries SELECT channel, post, post, 0 FROM log;
";

/// The same for a database as release 1 left it.
pub const OLD_CROWD: &str = "
    CREATE TEMP TABLE copies AS
        WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
        SELECT (1 << 58) + i * 28823037615171 AS copy, (1 << 58) + i % 1000 AS home FROM n;
    CREATE TEMP TABLE entries AS SELECT row_number() OVER () AS place, * FROM log, (VALUES (1), (2), (3), (4), (5)) LIMIT 100;
    CREATE TEMP TABLE steps AS SELECT * FROM undo ORDER BY id DESC LIMIT 3;
    INSERT INTO tables SELECT copy, home, format, record FROM copies, (SELECT * FROM tables LIMIT 1);
    INSERT INTO undo (channel, format, step) SELECT copy, format, step FROM copies, steps;
    INSERT INTO log SELECT copy, place, conflict, round, user, at, undone, format, entry, post FROM copies CROSS JOIN entries;
";
