//! TOML → [`Book`], with every fault found at once. Names come first, so that any part may use any other.

use super::book::*;
use super::checks::{check_that_they_can_rise, check_the_lookups};
use super::formula::{Formula, Place, Stage, Test, WORDS, is_notation};
use super::source::{Faults, Keys, Node, Source, quoted, unknown};
use crate::dice::Mods;
use crate::rules::model::{STATISTIC, StatSpec, Term, Timing};
use crate::text::{Name, fold, same};

const MOST_CHANGES: usize = 20;
const MOST_ACTIONS: i32 = 10;
const RESERVED: [&str; 14] = [
    "self",
    "target",
    "weapon",
    "defence",
    "count",
    "and",
    "or",
    "not",
    "has",
    "gets",
    "loses",
    "if",
    "unarmed",
    "initiative roll",
];
const IN_A_ROLL: Place = Place { stage: Stage::Declared, has_a_target: true, takes_dice: false };

pub fn book(text: &str) -> Result<Book, Faults> {
    Source::read(text, |file| {
        let top = file.keys(&[
            "version", "name", "about", "credit", "open", "stats", "derived", "tracks", "weapons",
            "rolls", "turns", "actions", "defences", "effects",
        ]);
        if let Some(version) = top.need("version").filter(|it| it.integer() != Some(1)) {
            version.fault("This bot reads `version = 1`.");
        }
        let mut reader = Reader::default();
        reader.book.name = top
            .need("name")
            .and_then(|it| it.check(Name::new(&it.text()?.into())))
            .unwrap_or_default();
        [reader.book.about, reader.book.credit] =
            ["about", "credit"].map(|key| top.get(key).and_then(Node::words));
        reader.book.is_open = top.flag("open");
        reader.read(&top);
        reader.book
    })
}

#[derive(Default)]
struct Reader<'a> {
    book: Book,
    /// The names that each expression, or each set that is worked out together, looks up.
    uses: Vec<(Node<'a>, Vec<Known>)>,
}

/// The entries of a table of named things. One whose name will not do is left out.
fn named<'a>(
    nodes: Vec<Node<'a>>,
    taken: &mut Vec<String>,
    is_a_number: bool,
) -> Vec<(Term, Node<'a>)> {
    let name = |node: Node<'a>| {
        let (name, plain) = (node.check(Name::new(&node.key.into()))?, fold(node.key));
        let is_ours = RESERVED.contains(&&*plain)
            || WORDS[..9].iter().any(|it| it.0 == plain)
            || is_notation(&plain);
        let why = match () {
            () if taken.contains(&plain) => Some("is already the name of something else"),
            () if is_a_number && is_ours => {
                Some("is a word of the expressions, so it needs another name")
            }
            () if is_a_number && !plain.chars().all(|c| c.is_alphabetic() || c == ' ') => {
                Some("can have only letters and spaces, so that it can be typed beside a number")
            }
            () => None,
        };
        why.iter().for_each(|why| node.fault(format!("{} {why}.", quoted(node.key))));
        taken.push(plain);
        Some((Term::named(&name), node))
    };
    nodes.into_iter().filter_map(name).collect()
}

fn place_in<'a>(
    node: Node,
    what: &str,
    all: impl Iterator<Item = &'a Term> + Clone,
) -> Option<usize> {
    let name = node.text()?;
    node.check(
        all.clone()
            .position(|it| same(it.as_str(), name))
            .ok_or_else(|| unknown(what, name, all.map(Term::as_str))),
    )
}

fn stat(name: Term, node: Node) -> StatSpec {
    let Some(keys) =
        node.value.is_table().then(|| node.keys(&["default", "min", "max", "short", "rolled"]))
    else {
        let default = node.number(TRACK).unwrap_or(0);
        return StatSpec { default: Some(default), range: TRACK, ..StatSpec::rolled(name, None) };
    };
    let number = |key| keys.get(key).and_then(|it| it.number(TRACK));
    let range = number("min").unwrap_or(*TRACK.start())..=number("max").unwrap_or(*TRACK.end());
    let default = number("default").unwrap_or(0.min(*range.end()).max(*range.start()));
    if !range.contains(&default) {
        node.fault(format!(
            "The default of {} must lie between its `min` and its `max`.",
            quoted(node.key)
        ));
    }
    let short = keys.get("short").and_then(Node::text);
    let rolled = keys.get("rolled").and_then(Node::flag).unwrap_or(true);
    StatSpec { default: Some(default), range, rolled, ..StatSpec::rolled(name, short) }
}

fn field(node: Node) -> FieldValue {
    let text = node.expression().unwrap_or_default();
    text.trim().parse().map(FieldValue::Number).unwrap_or_else(|_| {
        node.check(super::sheets::weapon_dice(&text));
        FieldValue::Dice(text)
    })
}

impl<'a> Reader<'a> {
    fn read(&mut self, top: &Keys<'a>) {
        let mut numbers = Vec::new();
        let [stats, derived, tracks] =
            ["stats", "derived", "tracks"].map(|key| named(top.entries(key), &mut numbers, true));
        let [rolls, effects] =
            ["rolls", "effects"].map(|key| named(top.entries(key), &mut Vec::new(), false));
        let actions = named(top.entries("actions"), &mut vec!["pass".to_owned()], false);
        let defences = named(top.entries("defences"), &mut vec!["waive".to_owned()], false);
        let book = &mut self.book;
        for (name, node) in stats {
            let spec = stat(name, node);
            if let Some(short) = spec.short.as_ref().map(|it| fold(it.as_str())) {
                if (numbers.contains(&short) && !same(&short, node.key))
                    || short.is_empty()
                    || !short.chars().all(char::is_alphabetic)
                {
                    node.fault(format!(
                        "The short name {} must be letters that name nothing else.",
                        quoted(&short)
                    ));
                }
                numbers.push(short);
            }
            book.stats.push(spec);
        }
        book.derived = derived.iter().map(|it| (it.0.clone(), Formula::default())).collect();
        book.tracks =
            tracks.iter().map(|it| Track { name: it.0.clone(), ..Track::default() }).collect();
        book.effects = effects
            .iter()
            .map(|it| EffectRule { name: it.0.clone(), ..EffectRule::default() })
            .collect();
        book.fields = named(top.entries("weapons"), &mut Vec::new(), true)
            .into_iter()
            .map(|(name, it)| (name, field(it)))
            .collect();

        for (at, (_, node)) in derived.iter().enumerate() {
            self.book.derived[at].1 = self.formula(Some(*node), Place::SHEET).unwrap_or_default();
        }
        self.book.tracks = tracks.iter().map(|(name, it)| self.track(name.clone(), *it)).collect();
        self.book.rolls = rolls.into_iter().map(|(name, it)| self.roll(name, it)).collect();
        let plain = self.plain_roll();
        self.book.rolls.extend(self.book.rolls.is_empty().then_some(plain));
        self.book.effects = effects.into_iter().map(|(name, it)| self.effect(name, it)).collect();
        self.turns(top.get("turns"));
        self.book.defences =
            defences.into_iter().map(|(name, it)| self.defence(name, it)).collect();
        self.book.actions = actions.into_iter().map(|(name, it)| self.action(name, it)).collect();

        // These are worked out whenever anyone is asked what they can do.
        let bounds = self
            .book
            .tracks
            .iter()
            .flat_map(|it| [&it.start, &it.min].into_iter().chain(&it.max))
            .flat_map(|it| &it.names);
        let bars = self.book.actions.iter().flat_map(|it| {
            it.test.iter().flat_map(|it| &it.names).chain(it.pay.iter().flat_map(|it| &it.1.names))
        });
        let together = [
            (top.get("tracks"), bounds.copied().collect()),
            (top.get("actions"), bars.copied().collect()),
        ];
        self.uses.extend(together.into_iter().filter_map(|(node, names)| Some((node?, names))));
        check_the_lookups(&self.book, &self.uses, &derived, &tracks);
        check_that_they_can_rise(&self.book, &tracks);
    }

    fn formula(&mut self, node: Option<Node<'a>>, place: Place) -> Option<Formula> {
        let formula = node?.check(self.book.formula(&node?.expression()?, place))?;
        self.uses.push((node?, formula.names.clone()));
        Some(formula)
    }

    fn test(&mut self, node: Option<Node<'a>>, place: Place) -> Option<Test> {
        let test = node?.check(self.book.test(node?.text()?, place))?;
        self.uses.push((node?, test.names.clone()));
        Some(test)
    }

    fn consequences(&mut self, node: Node<'a>, place: Place) -> Vec<Consequence> {
        if node.items().len() > MOST_CHANGES {
            node.fault(format!("{} can have at most {MOST_CHANGES} changes.", quoted(node.key)));
        }
        let all = Vec::from_iter(
            node.items()
                .into_iter()
                .filter_map(|it| it.check(self.book.consequence(it.text()?, place))),
        );
        self.uses.push((node, all.iter().flat_map(Consequence::names).collect()));
        all
    }

    fn constant(&mut self, text: &str) -> Formula {
        self.book.formula(text, IN_A_ROLL.with_dice()).unwrap_or_default()
    }

    fn track(&mut self, name: Term, node: Node<'a>) -> Track {
        let keys = node.keys(&["start", "min", "max", "out", "lasting"]);
        Track {
            name,
            start: self.formula(keys.need("start"), Place::SHEET).unwrap_or_default(),
            min: self.formula(keys.get("min"), Place::SHEET).unwrap_or_else(|| self.constant("0")),
            max: self.formula(keys.get("max"), Place::SHEET),
            out: self.test(keys.get("out"), Place::SHEET),
            is_lasting: keys.flag("lasting"),
        }
    }

    /// For a game that gives no roll, and a roll that gives no outcomes.
    fn plain_roll(&mut self) -> RollRule {
        let test = self.book.test("margin >= 0", Place { stage: Stage::Rolled, ..IN_A_ROLL }).ok();
        let outcome =
            |name, test, is_a_success| OutcomeRule { name: Term::fixed(name), test, is_a_success };
        RollRule {
            name: Term::fixed("roll"),
            dice: vec![(None, self.constant("1d20 + stat"))],
            against: Some(self.constant("10")),
            outcomes: vec![outcome("Success", test, true), outcome("Failure", None, false)],
            ..RollRule::default()
        }
    }

    /// Each of a list with its `if`, which all but the last must have.
    fn choices(
        &mut self,
        nodes: Vec<Node<'a>>,
        known: &[&'static str],
        place: Place,
    ) -> Vec<(Option<Test>, Keys<'a>)> {
        let last = nodes.len().saturating_sub(1);
        let choice = |(at, node): (usize, Node<'a>)| {
            let keys = node.keys(known);
            if keys.get("if").is_some() == (at == last) {
                node.fault(if at == last {
                    "The last of these is for when no other fits, so it has no `if`."
                } else {
                    "Only the last of these can go without an `if`."
                });
            }
            (self.test(keys.get("if"), place), keys)
        };
        nodes.into_iter().enumerate().map(choice).collect()
    }

    fn roll(&mut self, name: Term, node: Node<'a>) -> RollRule {
        let keys = node.keys(&["dice", "against", "outcomes", "advantage-cap", "under"]);
        let dice = match keys.need("dice") {
            Some(list) if list.value.is_array() => {
                let choices = self.choices(list.items(), &["if", "dice"], IN_A_ROLL);
                if choices.is_empty() {
                    list.fault("A roll needs dice.");
                }
                Vec::from_iter(choices.into_iter().map(|(test, it)| (test, it.need("dice"))))
            }
            one => vec![(None, one)],
        };
        let dice = dice
            .into_iter()
            .filter_map(|(test, it)| Some((test, self.formula(it, IN_A_ROLL.with_dice())?)))
            .collect();
        let mut outcomes: Vec<OutcomeRule> = Vec::new();
        for (test, it) in self.choices(
            keys.items("outcomes"),
            &["name", "if", "success"],
            Place { stage: Stage::Rolled, ..IN_A_ROLL },
        ) {
            let Some(name) = it.need("name").and_then(|it| it.check(Name::new(&it.text()?.into())))
            else {
                continue;
            };
            let known = self
                .book
                .rolls
                .iter()
                .flat_map(|it| &it.outcomes)
                .chain(&outcomes)
                .find(|it| same(it.name.as_str(), name.as_str()));
            let name = known.map_or(Term::named(&name), |it| it.name.clone());
            outcomes.push(OutcomeRule { name, test, is_a_success: it.flag("success") });
        }
        let roll = RollRule {
            name,
            dice,
            against: self.formula(keys.get("against"), IN_A_ROLL),
            outcomes: if outcomes.is_empty() { self.plain_roll().outcomes } else { outcomes },
            is_under: keys.flag("under"),
            advantage_cap: keys.get("advantage-cap").and_then(|it| it.number(0..=20)),
        };
        self.uses.extend([
            (node, roll.names_in_the_dice().collect()),
            (node, roll.names_in_the_outcomes().collect()),
        ]);
        roll
    }

    fn effect(&mut self, name: Term, node: Node<'a>) -> EffectRule {
        let keys = node.keys(&["about", "mods", "mods-against", "stats", "skip-turn", "each-turn"]);
        let mods = |key| {
            keys.get(key)
                .and_then(|it| it.check(Mods::parse(&it.expression()?.into())))
                .unwrap_or_default()
        };
        let shift = |it: Node| {
            let at = self.book.stats.iter().position(|stat| stat.is_called(it.key));
            let at = it.check(at.ok_or_else(|| {
                unknown("statistic", it.key, self.book.stats.iter().map(|it| it.name.as_str()))
            }));
            at.zip(it.number(STATISTIC))
        };
        EffectRule {
            name,
            about: keys.get("about").and_then(Node::words),
            mods: mods("mods"),
            mods_against: mods("mods-against"),
            stats: keys.entries("stats").into_iter().filter_map(shift).collect(),
            skips_the_turn: keys.flag("skip-turn"),
            each_turn: keys
                .get("each-turn")
                .map(|it| self.consequences(it, Place::SHEET))
                .unwrap_or_default(),
        }
    }

    fn turns(&mut self, node: Option<Node<'a>>) {
        let keys = node.map(|it| {
            it.keys(&[
                "order",
                "initiative",
                "actions",
                "move",
                "points",
                "move-cost",
                "moves",
                "effects",
                "hidden",
            ])
        });
        let get = |key| keys.as_ref().and_then(|it| it.get(key));
        let count =
            |key, least| get(key).and_then(|it| it.number(least..=MOST_ACTIONS)).map(|it| it as u8);
        let usual = if get("initiative").is_some() { Order::Rolled } else { Order::Free };
        let initiative = self
            .formula(get("initiative"), Place::SHEET.with_dice())
            .unwrap_or_else(|| self.constant("1d20"));
        self.book.turns = TurnRules {
            order: get("order")
                .and_then(|it| {
                    it.one_of(&[
                        ("teams", Order::Teams),
                        ("rolled", Order::Rolled),
                        ("free", Order::Free),
                    ])
                })
                .unwrap_or(usual),
            initiative: RollRule { dice: vec![(None, initiative)], ..RollRule::default() },
            actions: count("actions", 1).unwrap_or(1),
            pace: self.formula(get("move"), Place::SHEET),
            move_cost: count("move-cost", 0).unwrap_or(1),
            most_moves: count("moves", 1),
            timing: get("effects")
                .and_then(|it| {
                    it.one_of(&[
                        ("end-of-turn", Timing::EndOfTurn),
                        ("immediate", Timing::Immediate),
                    ])
                })
                .unwrap_or_default(),
            counts_points: get("points").and_then(Node::flag).unwrap_or(false),
            is_hidden: get("hidden").and_then(Node::flag).unwrap_or(false),
        };
    }

    /// What an action and a defence have in common.
    fn deed(&mut self, name: Term, keys: &Keys<'a>, roll: Option<Node>) -> ActionRule {
        let book = &self.book;
        let stat =
            |it: Node| {
                let name = it.text()?;
                it.check(book.find(name).ok_or_else(|| {
                    unknown("statistic", name, book.entries().map(|it| it.1.as_str()))
                }))
            };
        let roll = roll.and_then(|it| place_in(it, "roll", book.rolls.iter().map(|it| &it.name)));
        let is_armed = |it| matches!(book.quantity(it), Quantity::Field(Who::Own, _));
        let has_a_weapon = roll.is_some_and(|at| {
            book.rolls[at]
                .names_in_the_dice()
                .chain(book.rolls[at].names_in_the_outcomes())
                .any(is_armed)
        });
        let (about, stats) = (
            keys.get("about").and_then(Node::words),
            keys.items("stats").into_iter().filter_map(stat).collect(),
        );
        ActionRule { name, about, roll, stats, has_a_weapon, ..ActionRule::default() }
    }

    fn defence(&mut self, name: Term, node: Node<'a>) -> ActionRule {
        let keys = node.keys(&["about", "roll", "stats"]);
        self.deed(name, &keys, keys.need("roll"))
    }

    fn action(&mut self, name: Term, node: Node<'a>) -> ActionRule {
        let keys = node.keys(&[
            "about", "roll", "stats", "cost", "target", "targets", "range", "against", "defences",
            "save", "if", "pay", "then",
        ]);
        let (mut it, first_use) = (self.deed(name, &keys, keys.get("roll")), self.uses.len());
        let aims =
            [("enemy", Aim::Enemy), ("ally", Aim::Ally), ("self", Aim::Own), ("none", Aim::Nobody)];
        it.aim = keys.get("target").and_then(|it| it.one_of(&aims)).unwrap_or_default();
        it.cost = keys
            .get("cost")
            .and_then(|it| it.number(0..=self.book.turns.actions.into()))
            .map_or(1, |it| it as u8);
        let place = Place { has_a_target: it.aim != Aim::Nobody, ..IN_A_ROLL };
        it.most_targets = self.formula(keys.get("targets"), Place { has_a_target: false, ..place });
        [it.range, it.against, it.save] =
            ["range", "against", "save"].map(|key| self.formula(keys.get(key), place));
        it.test = self.test(keys.get("if"), Place { stage: Stage::Sheet, ..place });
        it.defences = keys
            .items("defences")
            .into_iter()
            .filter_map(|it| place_in(it, "defence", self.book.defences.iter().map(|it| &it.name)))
            .collect();
        for cost in keys.entries("pay") {
            it.pay.extend(
                cost.check(self.book.track_named(cost.key))
                    .zip(self.formula(Some(cost), Place::SHEET)),
            );
        }
        let is_rolled = keys.get("roll").is_some();
        for (key, is_possible, why) in [
            ("against", is_rolled, "a `roll`"),
            (
                "defences",
                is_rolled && it.aim == Aim::Enemy,
                "a `roll`, and an enemy as its `target`",
            ),
            ("save", keys.get("defences").is_some(), "`defences`"),
        ] {
            keys.get(key)
                .filter(|_| !is_possible)
                .iter()
                .for_each(|it| it.fault(format!("An action with `{key}` needs {why}.")));
        }
        match keys.get("then") {
            Some(then) if then.value.is_table() != is_rolled => then.fault(match is_rolled {
                true => "With a `roll`, `then` is by outcome, as in `then.Hit = […]`.",
                false => "With no `roll`, `then` is one list.",
            }),
            Some(then) if is_rolled => {
                for node in then.entries() {
                    let outcomes = it
                        .roll
                        .iter()
                        .flat_map(|&at| &self.book.rolls[at].outcomes)
                        .map(|it| &it.name);
                    let outcome = outcomes.clone().find(|it| same(it.as_str(), node.key)).cloned();
                    if outcome.is_none() && it.roll.is_some() {
                        node.fault(unknown(
                            "outcome of this roll",
                            node.key,
                            outcomes.map(Term::as_str),
                        ));
                    } else if outcome.is_some() && it.then.iter().any(|it| it.0 == outcome) {
                        node.fault(format!("{} is given twice.", quoted(node.key)));
                    }
                    it.then.push((
                        outcome,
                        self.consequences(node, Place { stage: Stage::Rolled, ..place }),
                    ));
                }
            }
            then => it.then.extend(then.map(|node| (None, self.consequences(node, place)))),
        }
        let mut names = self.uses[first_use..].iter().flat_map(|it| &it.1);
        it.has_a_weapon |=
            names.any(|&it| matches!(self.book.quantity(it), Quantity::Field(Who::Own, _)));
        it
    }
}
