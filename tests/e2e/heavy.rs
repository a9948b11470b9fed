//! The heaviest things that one member can send. The tests check their answers, and the benchmark times them.

pub struct Heavy {
    pub name: &'static str,
    /// Files to attach, by name.
    pub files: Vec<(&'static str, String)>,
    /// What leads up to it.
    pub before: Vec<String>,
    /// Sent all at once.
    pub lines: Vec<String>,
    /// What the answer to the first of those says.
    pub answer: &'static str,
}

fn each(count: usize, line: impl Fn(usize) -> String) -> Vec<String> {
    (0..count).map(line).collect()
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.trim().to_owned()).collect()
}

fn import(name: &'static str, file: &'static str, text: String, answer: &'static str) -> Heavy {
    let lines = vec![format!("eve /character import file:{file}")];
    Heavy { name, files: vec![(file, text)], before: Vec::new(), lines, answer }
}

/// A sheet of 20 abilities, each of 990 characters of four bytes.
fn giants(first: usize, count: usize) -> String {
    let headings = each(20, |n| format!(",Ability {n},Ability {n} text")).concat();
    let abilities = each(20, |n| format!(",Song {n},{}", "😀".repeat(990))).concat();
    format!(
        "Name{headings}\n{}",
        each(count, |n| format!("Giant {}{abilities}\n", first + n)).concat()
    )
}

/// Each of so many NPCs attacks all of as many others.
pub fn big_turn(side: usize) -> Heavy {
    let mut before = lines(&format!(
        "eve /conflict start kind:Social
        eve /conflict add name:A team:A count:{side}
        eve /conflict add name:B team:B count:{side}
        eve /conflict begin first:A"
    ));
    let targets = each(side, |n| format!("B {}", n + 1)).join(", ");
    before.extend(each(side, |n| {
        format!(
            "eve /declare as:A {} action:Offensive with:Social description:Ha. target:{targets}",
            n + 1
        )
    }));
    Heavy {
        name: "a big turn",
        files: Vec::new(),
        before,
        lines: lines("eve /gm next"),
        answer: "",
    }
}

pub fn long_stun() -> Heavy {
    let mut before = lines(
        "eve /conflict start system:Yzyrra
        eve /conflict add name:A team:A count:30
        eve /conflict add name:B team:B count:30",
    );
    before.extend(each(60, |n| {
        format!(
            "eve /gm effect character:{} {} effect:Stun 10 rounds:999",
            ["A", "B"][n % 2],
            n / 2 + 1
        )
    }));
    let lines = lines("eve /conflict begin first:A");
    Heavy { name: "a long Stun", files: Vec::new(), before, lines, answer: "" }
}

pub fn all() -> Vec<Heavy> {
    let skills = each(60, |n| {
        format!(",Qb{}{}", &"bcd"[n / 20..][..1], &"bcdfghjklmnpqrstvwxz"[n % 20..][..1])
    });
    let ligatures = |count| "\u{fdfa}".repeat(count);
    let confirm = |file| format!("eve /character import file:{file}\neve press Import");
    let files = ["a.csv", "b.csv", "c.csv", "d.csv", "e.csv"];
    vec![
        import(
            "a long heading",
            "r.csv",
            format!(
                "Name,{}\n{}",
                "x".repeat(1_000_000),
                each(500, |n| format!("c{n},1\n")).concat()
            ),
            "at most 100 characters",
        ),
        import(
            "299 columns to skip",
            "r.csv",
            format!(
                "Name{}{}",
                each(299, |n| format!(",{}{n}", "😀".repeat(95))).concat(),
                each(500, |n| format!("\nc{n}{}", ",1".repeat(299))).concat()
            ),
            "500 to create",
        ),
        import(
            "a wide header",
            "r.csv",
            format!("Name{}\nElf", ",".repeat(1_000_000)),
            "at most 16384 columns",
        ),
        import(
            "500 sheets of 60 skills",
            "r.csv",
            format!(
                "Name,System{}{}",
                skills.concat(),
                each(500, |n| format!("\nc{n},Yzyrra{}", ",1".repeat(60))).concat()
            ),
            "500 to create",
        ),
        import(
            "a nested file",
            "r.json",
            format!("{}{}0{}", "[".repeat(100), "0,".repeat(500_000), "]".repeat(100)),
            "nested at most 5 deep",
        ),
        import(
            "a long list",
            "r.json",
            format!("[{}0]", "0,".repeat(500_000)),
            "at most 500 characters",
        ),
        import(
            "a file of tables",
            "r.toml",
            format!("characters=[{}]", "{a=1},".repeat(170_000)),
            "at most 20000 tables",
        ),
        import(
            "a file of numbers",
            "r.toml",
            format!("characters=[{}{}]", "{a=1},".repeat(19_000), "1,".repeat(90_000)),
            "at most",
        ),
        import(
            "a file of more numbers",
            "r.toml",
            format!("characters=[{}]", "1,".repeat(500_000)),
            "300000 words",
        ),
        import(
            "names that fold long",
            "r.csv",
            format!("Name\n{}", each(100, |n| format!("{}{n}\n", ligatures(37))).concat()),
            "at most 120 letters",
        ),
        Heavy {
            before: lines(&confirm("r.csv")),
            lines: vec![
                format!("eve /character use name:{}", ligatures(500)),
                format!("eve /character use name:{}", ligatures(6)),
            ],
            ..import(
                "a near miss",
                "r.csv",
                format!("Name\n{}", each(500, |n| format!("{}{n}\n", ligatures(6))).concat()),
                "No character of yours matches",
            )
        },
        Heavy {
            before: lines(&format!("{}\neve /conflict start kind:Combat", confirm("r.csv"))),
            lines: lines("eve /conflict add name:Giant 0 count:60"),
            ..import("sixty large sheets", "r.csv", giants(0, 1), "at most 1 MB")
        },
        Heavy {
            name: "too many large sheets",
            files: files.into_iter().zip(0..).map(|(file, n)| (file, giants(12 * n, 12))).collect(),
            before: lines(&format!(
                "{}\neve /character import file:e.csv",
                files[..4].iter().map(|it| confirm(it)).collect::<Vec<_>>().join("\n")
            )),
            lines: lines("eve press Import"),
            answer: "at most 4 MB",
        },
    ]
}

/// A file at its limits, and sixty characters who each fill a turn of it.
#[allow(dead_code, reason = "only the benchmark has the time for it")]
pub fn worst_game(side: usize) -> Heavy {
    let name =
        |n: usize| format!("Q{}{}", &"bcdfghjklm"[n / 10..][..1], &"bcdfghjklm"[n % 10..][..1]);
    let sum = |word: &str, count| vec![word; count].join("+");
    let blows = vec!["\"target.Qbb -= 50d2 - 50\""; 20].join(",");
    let text = format!(
        "version = 1\nname = \"Worst\"\n[stats]\nZ = 1\n[derived]\nY = \"{}\"\nX = \"{}\"\n[turns]\nactions = 10\n{}{}{}",
        sum("Z", 13),
        sum("Y", 14),
        each(100, |n| {
            let (max, out) =
                (if n == 0 { "max = \"X\"" } else { "" }, format!("out = \"{} < 0\"", name(n)));
            format!(
                "[tracks.{}]\nstart = 9999\n{max}\n{}\n",
                name(n),
                if n < 30 { &out } else { "" }
            )
        })
        .concat(),
        each(100, |n| format!("[effects.E{n}]\nstats = {{ Z = 1 }}\n")).concat(),
        each(100, |n| format!(
            "[actions.A{n}]\nif = \"Z > 0\"\ntargets = 60\nthen = [{}]\n",
            if n == 0 { &blows } else { "" }
        ))
        .concat(),
    );
    let before = lines(&format!(
        "eve /game add file:g.toml
        eve /conflict start system:Worst
        eve /conflict add name:A team:A count:{side}
        eve /conflict add name:B team:B count:{side}
        eve /conflict begin"
    ));
    let lines = lines("eve /declare as:all NPCs action:A0 target:spread times:0 done:True");
    Heavy { name: "the worst game file", files: vec![("g.toml", text)], before, lines, answer: "" }
}
