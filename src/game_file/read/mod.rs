//! Reading a file's text into a [`Ruleset`], with every fault found at once.
//!
//! All the names are read first, so that any part can use any other. After that, each part is made
//! from its own keys and a ruleset that it only looks at.

mod action;
mod choice;
mod consequence;
mod feature;
mod formula;
mod key;
mod mods;
mod names;
mod ready_made;
mod requirement;
mod roll;
mod sheet;
mod syntax;
mod terms;
mod turns;

use std::cell::RefCell;

use self::consequence::ListKind;
use self::feature::{MOST_IN_THE_CATALOGUE, Outline};
pub(super) use self::formula::Known;
use self::key::{Key, Table};
use self::names::{NamedKey, TakenNames, find};
#[cfg(test)]
pub use self::requirement::requirement;
pub(super) use self::syntax::{after, split};
use super::fault::{Fault, Faults, FileProblem, Findings};
use super::ruleset::{DerivedRule, Ruleset, TrackRule, quantities_in};
use crate::document::{Node, SyntaxError, is_a_code_fence};
use crate::game_file::fault::{NameKind, quoted};
use crate::game_file::ruleset::{ChoiceRule, ChoiceTime, RowRule};
use crate::rules::model::spec::Term;

const TOP_KEYS: &[&str] = &[
    "version",
    "name",
    "about",
    "credit",
    "open",
    "rests",
    "usual-rest",
    "stats",
    "derived",
    "tracks",
    "rows",
    "weapons",
    "rolls",
    "turns",
    "damage",
    "entries",
    "abilities",
    "effects",
    "characters",
    "encounters",
];
/// Past so many, a file is read no further. Finding what each unknown name may have meant is slow.
const MOST_FAULTS: usize = 100;

/// These have no width, and come with text that is copied from a page.
const INVISIBLE: [char; 7] =
    ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

/// It fails only if the text is not TOML. Otherwise a part that has a fault is left out or blank.
pub fn ruleset(text: &str) -> Result<(Ruleset, Findings), Faults> {
    let text = &with_plain_spaces(text);
    let file = Node::from_toml(text).map_err(|errors| {
        Faults::in_order(errors.into_iter().map(|error| explained(error, text)).collect())
    })?;
    let findings = RefCell::default();
    let whole = Key::whole_file(&file, &findings);
    let top = whole.table(&[TOP_KEYS, feature::COMMON_KEYS].concat());

    let mut ruleset = heading(&top);
    let parts = Parts::of(whole, &top, &mut ruleset);
    ruleset.turns = turns::turns(top.table("turns", turns::KEYS), &ruleset);
    parts.read_numbers_and_rolls(&mut ruleset);
    let known = Known { has_a_target: false, ..Known::in_a_roll(&ruleset) };
    ruleset.damage.steps = parts.damage.consequences("steps", known, ListKind::StepsOfDamage);
    parts.read_features(&mut ruleset);
    ruleset.ready_made = ready_made::ready_made(&top, &ruleset);
    let is_for_allies = |choice: &ChoiceRule| {
        matches!(choice.time, ChoiceTime::AfterAnAllysRoll | ChoiceTime::AfterARollAtAnAlly)
    };
    let has_choices_for_allies =
        ruleset.features().flat_map(|feature| &feature.choices).any(is_for_allies);
    ruleset.has_choices_for_allies = has_choices_for_allies;
    ruleset.check = action::check(&ruleset);

    note_what_is_worked_out_together(&top, &ruleset);

    Ok((ruleset, findings.take()))
}

/// A no-break space, or any other that is not in ASCII, looks like a plain one to the file's writer.
fn with_plain_spaces(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() && !letter.is_ascii(), " ")
}

fn explained(SyntaxError { line, message }: SyntaxError, text: &str) -> Fault {
    let written = text.lines().nth(line - 1).unwrap_or_default();
    let problem = if is_a_code_fence(written) {
        FileProblem::Fenced
    } else if written.contains(['“', '”']) {
        FileProblem::CurlyQuotes
    } else if written.contains(INVISIBLE) {
        FileProblem::InvisibleCharacter
    } else {
        FileProblem::NotToml(message)
    };
    Fault::at(line, problem)
}

/// What stands above any part.
fn heading(top: &Table) -> Ruleset {
    if let Some(version) = top.need("version")
        && !version.is_one()
    {
        version.fault(FileProblem::Version);
    }
    let rests = names_in(top, "rests");
    let stated_rest = top
        .get("usual-rest")
        .and_then(|key| key.check(find(NameKind::APeriod, key.text()?, rests.iter())));
    Ruleset {
        name: top.need("name").and_then(Key::name).unwrap_or_default(),
        about: top.get("about").and_then(Key::prose),
        credit: top.get("credit").and_then(Key::prose),
        is_open: top.flag("open"),
        usual_rest: stated_rest.or(rests.first().cloned()),
        rests,
        ..Ruleset::default()
    }
}

fn names_in(table: &Table, wanted: &str) -> Vec<Term> {
    let names = table.items_of(wanted).into_iter().filter_map(Key::name);
    names.map(|name| Term::named(&name)).collect()
}

/// The parts that have expressions in them, each with its name.
struct Parts<'a> {
    stat_tables: Vec<(Term, Table<'a>)>,
    derived: Vec<NamedKey<'a>>,
    tracks: Vec<NamedKey<'a>>,
    rows: Vec<NamedKey<'a>>,
    rolls: Vec<NamedKey<'a>>,
    damage: Table<'a>,
    common: Outline<'a>,
    catalogue: Vec<Outline<'a>>,
}

impl<'a> Parts<'a> {
    /// It gives `ruleset` all that an expression can name.
    fn of(whole: Key<'a>, top: &Table<'a>, ruleset: &mut Ruleset) -> Self {
        let mut numbers = TakenNames::default();
        let stats = numbers.take_for_expressions(top.keys_of("stats"));
        let derived = numbers.take_for_expressions(top.keys_of("derived"));
        let tracks = numbers.take_for_expressions(top.keys_of("tracks"));
        let rows = numbers.take_for_expressions(top.keys_of("rows"));
        let mut stat_tables = Vec::new();
        for named in &stats {
            let table = sheet::statistic_table(named.key);
            ruleset.stats.push(sheet::statistic(named, table.as_ref(), &mut numbers));
            stat_tables.extend(table.map(|table| (named.name.clone(), table)));
        }
        let parts = Self {
            stat_tables,
            derived,
            tracks,
            rows,
            rolls: TakenNames::default().take(top.keys_of("rolls")),
            damage: top.table("damage", &["kinds", "steps"]),
            common: Outline::common(whole, top.clone()),
            catalogue: outlines(whole, top, &mut numbers),
        };

        for NamedKey { name, .. } in &parts.derived {
            ruleset.derived.push(DerivedRule { name: name.clone(), ..DerivedRule::default() });
        }
        for NamedKey { name, .. } in &parts.tracks {
            ruleset.tracks.push(TrackRule { name: name.clone(), ..TrackRule::default() });
        }
        for NamedKey { name, .. } in &parts.rows {
            ruleset.rows.push(RowRule { name: name.clone(), ..RowRule::default() });
        }
        ruleset.rolls = parts.rolls.iter().map(roll::with_only_its_names).collect();
        ruleset.damage.kinds = names_in(&parts.damage, "kinds");
        for outline in parts.catalogue.iter().chain([&parts.common]) {
            outline.note_names(ruleset);
        }
        let fields = weapon_fields(top);
        ruleset.weapon_fields =
            fields.iter().map(|named| sheet::weapon_field(named, ruleset)).collect();
        parts
    }

    fn read_numbers_and_rolls(&self, ruleset: &mut Ruleset) {
        for (name, table) in &self.stat_tables {
            let display = sheet::statistic_display(table, ruleset);
            ruleset.stat_displays.insert(name.clone(), display);
        }
        ruleset.derived = self.derived.iter().map(|named| sheet::derived(named, ruleset)).collect();
        ruleset.tracks = self.tracks.iter().map(|named| sheet::track(named, ruleset)).collect();
        ruleset.rows = self.rows.iter().map(|named| sheet::row(named, ruleset)).collect();
        ruleset.rolls = self.rolls.iter().map(|named| roll::roll(named, ruleset)).collect();
        // What follows a roll can ask about the outcomes of any.
        for (index, named) in self.rolls.iter().enumerate() {
            ruleset.rolls[index].then = roll::sequels(named, &ruleset.rolls[index], ruleset);
        }
        if ruleset.rolls.is_empty() {
            ruleset.rolls.push(roll::plain_roll());
        }
    }

    fn read_features(&self, ruleset: &mut Ruleset) {
        ruleset.common = self.common.read(ruleset);
        for outline in &self.catalogue {
            if outline.key.count_faults() > MOST_FAULTS {
                outline.key.fault(FileProblem::TooManyFaults);
                return;
            }
            let feature = outline.read(ruleset);
            for name in feature.choices.iter().flat_map(ChoiceRule::names_to_take_it) {
                ruleset.choice_sources.insert(name.clone(), feature.name.clone());
            }
            ruleset.catalogue.put(feature);
        }
    }
}

/// A tag is only ever a word by itself, so its name may have a hyphen.
fn weapon_fields<'a>(top: &Table<'a>) -> Vec<NamedKey<'a>> {
    let mut names = TakenNames::default();
    let mut fields = Vec::new();
    for key in top.keys_of("weapons") {
        fields.extend(if key.is_a_flag() {
            names.take(vec![key])
        } else {
            names.take_for_expressions(vec![key])
        });
    }
    fields
}

/// A sheet keeps its entries among its numbers, so no entry can have a number's name.
fn outlines<'a>(whole: Key<'a>, top: &Table<'a>, numbers: &mut TakenNames) -> Vec<Outline<'a>> {
    let keys_of = |wanted| {
        top.get(wanted).map(|key| key.keys_up_to(MOST_IN_THE_CATALOGUE)).unwrap_or_default()
    };
    let mut features = TakenNames::default();
    let effects = features.take(keys_of("effects"));
    let entries = features.take(keys_of("entries"));
    let abilities = features.take(keys_of("abilities"));
    if effects.len() + entries.len() + abilities.len() > MOST_IN_THE_CATALOGUE {
        whole.fault(FileProblem::TooManyEntries(MOST_IN_THE_CATALOGUE));
        return Vec::new();
    }
    for NamedKey { name, key } in entries.iter().chain(&abilities) {
        if !numbers.insert(name.as_str()) {
            key.fault(FileProblem::NameTaken(quoted(key.written)));
        }
    }

    let mut outlines: Vec<Outline> = effects.into_iter().map(Outline::effect).collect();
    outlines.extend(entries.into_iter().map(Outline::entry));
    outlines.extend(abilities.into_iter().map(Outline::ability));
    outlines
}

/// Every track's bounds, and what bars each action, are worked out whenever anyone is asked what
/// they can do. So each of the two has one limit.
fn note_what_is_worked_out_together(top: &Table, ruleset: &Ruleset) {
    if let Some(tracks) = top.get("tracks") {
        let formulas = ruleset.tracks.iter().flat_map(TrackRule::formulas);
        tracks.note_lookups(formulas.flat_map(|formula| formula.quantities.clone()).collect());
    }
    if let Some(actions) = top.get("actions") {
        let mut quantities = Vec::new();
        for action in &ruleset.common.actions {
            quantities.extend(quantities_in(&action.terms.needs));
            quantities
                .extend(action.terms.formulas().flat_map(|formula| formula.quantities.clone()));
        }
        actions.note_lookups(quantities);
    }
}
