//! What can be wrong with a game file, and what is noted about one as it is read.

use crate::dice::DiceError;
use crate::rules::model::fact::{Phrase, Refusal, Remark, Value, worded};
use crate::rules::model::formula::Quantity;
use crate::rules::model::spec::Term;
use crate::text::{TextError, closest, excerpt};

/// All that is wrong with one file.
#[derive(Debug, Default, PartialEq)]
pub struct Faults(pub Vec<Fault>);

#[derive(Debug, PartialEq)]
pub struct Fault {
    /// `None` where it is the file as a whole.
    pub line: Option<usize>,
    pub problem: FileProblem,
}

/// What the reading of a file has turned up, besides its rules.
#[derive(Default)]
pub struct Findings {
    pub faults: Vec<Fault>,
    pub lookups: Vec<Lookups>,
}

/// The names that one expression looks up, or several that are always worked out together.
pub struct Lookups {
    pub line: usize,
    pub key: String,
    pub quantities: Vec<Quantity>,
}

worded! {
    "file": pub enum FileProblem {
        TooLarge(kilobytes: u32),
        TooManyExpressions { most: usize, found: usize },
        NotText,
        RichText,
        InvisibleCharacter,
        Fenced,
        CurlyQuotes,
        NotToml(message: String),
        Version,
        Text(why: TextError),
        Dice(why: DiceError),

        NotATable(key: Value),
        NotWords(key: Value),
        NotAFlag(key: Value),
        NotANumber { key: Value, least: i32, most: i32 },
        TooManyThings { key: Value, most: usize },
        BelongsAtTheTop(key: Value),
        GivenTwice(key: Value),
        Needs { table: Value, key: Value },
        Unknown { what: Remark, name: Box<Value>, nearest: Box<Value>, choices: Vec<Value> },

        NameTaken(name: Value),
        NameReserved(name: Value),
        NameNotLetters(name: Value),
        ShortName(short: Value),
        DefaultOutOfRange(name: Value),
        NameInAWeapon(found: Value),
        BadWeapon { why: Remark, example: Value },
        FieldIsANumber { field: Term, value: Value },
        InAWeapon(why: Refusal),
        WeaponDiceTooLong(most: usize),

        TooLong(most: usize),
        InExpression { text: Value, why: Remark },
        TwoNames,
        CannotRead(found: Value),
        StopsShort(advice: Value),
        HasDice(text: Value),
        NeedsBrackets(name: Value),
        NoTargetForName(name: Value),
        NoTarget,
        OnlyInAnAction(name: Value),
        OnlyAfterARoll(name: Value),
        OnlyAfterAnOutcome(name: Value),
        CountOneFace,
        NotANumberButACondition(name: Value),
        NotAConditionButANumber(text: Value),
        ComparesMany(text: Value),

        NotATrack(name: Value),
        NotRounds,
        OnlyInDamage(text: Value),
        NotInDamage(text: Value),
        HasNoValue(effect: Value),
        NoRounds,
        RowOnlyFills(row: Value),
        NotAChange(text: Value),
        TooManyChanges { key: Value, most: usize },

        NoDice,
        LastHasAnIf,
        OnlyLastWithoutIf,
        AgainstNeedsARoll,
        DefencesNeedARoll,
        SaveNeedsDefences,
        ThenByOutcome,
        ThenIsOneList,
        NeedsTheKey { key: Value, other: Value },
        OnlyAfterTheRoll(key: Value),
        TogetherNeedsAnyTime,
        TooManyEntries(most: usize),
        TooManyFaults,
        TooManyNpcs { encounter: Value, most: usize },
        CharacterFails { name: Value, why: Remark },
        EntryFails { entry: Value, why: Remark },

        CannotRise(track: Value),
        Circle(names: Value),
        TooManyLookups { key: Value, most: usize },
        TooManyLookupsInOuts(most: usize),
    }
}

worded! {
    /// What a name in a file was meant to be.
    "file-name": pub enum NameKind {
        AKey,
        AChoiceOf(key: Value),
        AStatistic,
        ANumber,
        ATrack,
        AWeaponField,
        AField,
        ARoll,
        AnOutcome,
        ADefence,
        AnEffect,
        AnEntry,
        AnEntryOrAnEffect,
        AnAction,
        AChoice,
        AKindOfDamage,
        AKindOfDamageOrAnEffect,
        APeriod,
        AHolder,
        SomethingToAskAbout,
        SelfOrTarget,
    }
}

impl Faults {
    /// By their lines, and each only once.
    pub fn in_order(mut found: Vec<Fault>) -> Self {
        found.sort_by_key(|fault| fault.line);
        let mut faults: Vec<Fault> = Vec::new();
        for fault in found {
            let mut on_this_line =
                faults.iter().rev().take_while(|earlier| earlier.line == fault.line);
            if !on_this_line.any(|earlier| *earlier == fault) {
                faults.push(fault);
            }
        }
        Self(faults)
    }
}

impl From<FileProblem> for Faults {
    fn from(problem: FileProblem) -> Self {
        Self(vec![Fault { line: None, problem }])
    }
}

impl Fault {
    pub fn at(line: usize, problem: FileProblem) -> Self {
        Self { line: Some(line), problem }
    }
}

impl FileProblem {
    /// Nothing of this kind has that name. It offers the nearest, or else all, if they are few.
    pub fn unknown<'a>(
        kind: NameKind,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const MOST_LISTED: usize = 16;
        let mut choices: Vec<&str> = known.into_iter().collect();
        let nearest = closest(name, choices.iter().copied());
        if nearest.is_some() || choices.len() > MOST_LISTED {
            choices.clear();
        }
        Self::Unknown {
            what: kind.into(),
            name: Box::new(quoted(name)),
            nearest: Box::new(nearest.map(quoted).into()),
            choices: choices.into_iter().map(quoted).collect(),
        }
    }
}

/// Some of the file's own text, or the start of it.
pub fn quoted(text: &str) -> Value {
    Phrase::Quoted(excerpt(text, 60).into()).into()
}
