//! Reads the lexemes of one part as properties. Nothing is checked against its range here.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::stream::{Stateful, TokenSlice};
use winnow::token::any;

use super::form::{LabelField, NamedNumberField, WeaponForm};
use super::property::{Property, TypedDice};
use crate::rules::game::lexeme::Lexeme;
use crate::rules::model::spec::{StatSpec, Term};

/// The lexemes that are left. Its `state` is the game's form.
type Input<'a> = Stateful<TokenSlice<'a, Lexeme>, &'a WeaponForm>;
type Parsed<T> = winnow::Result<T, EmptyError>;

/// `None` unless all the lexemes are read.
pub fn properties<'a>(form: &'a WeaponForm, lexemes: &'a [Lexeme]) -> Option<Vec<Property<'a>>> {
    let input = Stateful { input: TokenSlice::new(lexemes), state: form };
    repeat(0.., property).parse(input).ok()
}

/// `Doubles: Armor Break`, as a whole part. The name can start with one of the form's own words,
/// as in `Doubles: Slow`, but a later one is taken to start another property.
pub fn label_alone<'a>(form: &'a WeaponForm, lexemes: &'a [Lexeme]) -> Option<Property<'a>> {
    let (heading, name) = lexemes.split_first()?;
    let field = form.label_headed_by(heading)?;
    let read_name = field.read_name_alone?;

    let (_, later_words) = name.split_first()?;
    let is_a_name = name.iter().all(|lexeme| lexeme.word().is_some())
        && later_words.iter().all(|lexeme| form.word_spelled(lexeme).is_none());
    if is_a_name { Some(Property::LabelAlone { field, name, read_name }) } else { None }
}

fn property<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    alt((word, dice, number, named_number, label, abbreviation, count_alone)).parse_next(input)
}

/// `melee`, or `spell Fire` where the word marks a label.
fn word<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    let word = spelled_word(input)?;
    if let Some(field) = input.state.label_marked_by(word)
        && let Some(name) = opt(free_words).parse_next(input)?
    {
        return Ok(Property::WordAndLabel { word, field, name });
    }
    Ok(Property::Word(word))
}

/// `d8`, `1d8+1` or `+1d4`
fn dice<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    let field = input.state.dice.as_ref().ok_or(EmptyError)?;
    let is_added = opt(peek(signed)).parse_next(input)?.is_some();
    let count = opt(value).parse_next(input)?.unwrap_or(1);
    let sides = preceded(exactly("d"), unsigned).parse_next(input)?;
    let bonus = opt(bonus).parse_next(input)?.unwrap_or(0);
    Ok(Property::Dice { field, dice: TypedDice { count, sides, bonus, is_added } })
}

/// A signed number after dice, unless it belongs to what follows: `+1d4` or `-1 accuracy`.
fn bonus(input: &mut Input<'_>) -> Parsed<i32> {
    let name_that_needs_a_value = (number_name, not(value));
    terminated(signed, (not(exactly("d")), not(name_that_needs_a_value))).parse_next(input)
}

/// `range 2` or `2 Minor`
fn number<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    let (spec, value) = with_its_value(number_name).parse_next(input)?;
    Ok(Property::Number { spec, value })
}

/// `Fire affinity +2` or `+2 Fire affinity`
fn named_number<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    let ((name, field), value) = with_its_value(named_number_name).parse_next(input)?;
    Ok(Property::NamedNumber { field, name, value })
}

/// `element Fire`, or the `Fire` of `Fire spell`, whose `spell` is left to be read as a word.
fn label<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    let after_its_heading = (label_heading, free_words);
    let before_its_mark = (free_words, peek(label_mark)).map(|(name, field)| (field, name));
    let (field, name) = alt((after_its_heading, before_its_mark)).parse_next(input)?;
    Ok(Property::Label { field, name })
}

/// `A`, for Agility
fn abbreviation<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    let form = input.state;
    let word = form.word_abbreviated(next_lexeme(input)?).ok_or(EmptyError)?;
    not(value).parse_next(input)?;
    Ok(Property::Word(word))
}

/// `piercing`, which means 1. The `range` of `Medium range` means nothing.
fn count_alone<'a>(input: &mut Input<'a>) -> Parsed<Property<'a>> {
    let lexeme = next_lexeme(input)?;
    let spec = input.state.count_called(lexeme).ok_or(EmptyError)?;
    Ok(if lexeme.is("range") { Property::Nothing } else { Property::Number { spec, value: 1 } })
}

/// A name and a value, in either order.
fn with_its_value<'a, T>(
    name: fn(&mut Input<'a>) -> Parsed<T>,
) -> impl Parser<Input<'a>, (T, i32), EmptyError> {
    let name_first = (name, value);
    let value_first = (value, name).map(|(value, name)| (name, value));
    alt((name_first, value_first))
}

// The form's own words.

fn spelled_word<'a>(input: &mut Input<'a>) -> Parsed<&'a Term> {
    let form = input.state;
    form.word_spelled(next_lexeme(input)?).ok_or(EmptyError)
}

fn number_name<'a>(input: &mut Input<'a>) -> Parsed<&'a StatSpec> {
    let form = input.state;
    form.number_or_count_called(next_lexeme(input)?).ok_or(EmptyError)
}

fn named_number_name<'a>(input: &mut Input<'a>) -> Parsed<(Vec<&'a Lexeme>, &'a NamedNumberField)> {
    let form = input.state;
    let name = free_words(input)?;
    let field = form.named_number_ending_in(next_lexeme(input)?).ok_or(EmptyError)?;
    Ok((name, field))
}

fn label_heading<'a>(input: &mut Input<'a>) -> Parsed<&'a LabelField> {
    let form = input.state;
    form.label_headed_by(next_lexeme(input)?).ok_or(EmptyError)
}

fn label_mark<'a>(input: &mut Input<'a>) -> Parsed<&'a LabelField> {
    let form = input.state;
    form.label_marked_by(spelled_word(input)?).ok_or(EmptyError)
}

/// A name of the players' own.
fn free_words<'a>(input: &mut Input<'a>) -> Parsed<Vec<&'a Lexeme>> {
    let form = input.state;
    repeat(1.., next_lexeme.verify(|lexeme: &Lexeme| form.is_free_word(lexeme))).parse_next(input)
}

// Single lexemes.

fn exactly<'a>(word: &'static str) -> impl Parser<Input<'a>, &'a Lexeme, EmptyError> {
    next_lexeme.verify(move |lexeme: &Lexeme| lexeme.is(word))
}

fn value(input: &mut Input<'_>) -> Parsed<i32> {
    next_lexeme(input)?.number().ok_or(EmptyError)
}

fn signed(input: &mut Input<'_>) -> Parsed<i32> {
    match next_lexeme(input)? {
        Lexeme::Signed(number) => Ok(*number),
        _ => Err(EmptyError),
    }
}

fn unsigned(input: &mut Input<'_>) -> Parsed<i32> {
    match next_lexeme(input)? {
        Lexeme::Unsigned(number) => Ok(*number),
        _ => Err(EmptyError),
    }
}

fn next_lexeme<'a>(input: &mut Input<'a>) -> Parsed<&'a Lexeme> {
    any.parse_next(input)
}
