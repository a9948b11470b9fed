//! The smallest parts of the notation, each of which can be read without knowing what came before.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1, space0, space1};
use winnow::combinator::{alt, delimited, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_till, take_while};

use crate::dice::Mods;
use crate::dice::group::{Clamp, DiceOperation, DiceSelection, Die, End, FaceRelation, FaceTest};
use crate::dice::notation::Operator;

/// A token, or no more than that it is not there. The parser words the refusal.
pub type Scanned<T> = winnow::Result<T, EmptyError>;

// Numbers.

/// Saturates, so that an absurd number meets the limit that it breaks.
pub fn count(input: &mut &str) -> Scanned<u32> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u32::MAX)).parse_next(input)
}

fn amount(input: &mut &str) -> Scanned<i32> {
    digit1.parse_to().parse_next(input)
}

/// An amount that is not the count of some dice.
pub fn size(input: &mut &str) -> Scanned<i32> {
    terminated(amount, not(die)).parse_next(input)
}

/// The `3x` of `3x d6`. Between spaces, `×` multiplies instead, as it does in the working.
pub fn repeats(input: &mut &str) -> Scanned<u32> {
    let letter = (space0, one_of(['x', 'X'])).void();
    let sign_after_the_count = '×'.void();
    let sign_before_the_roll = (space1, '×', not(' ')).void();
    terminated(count, alt((letter, sign_after_the_count, sign_before_the_roll))).parse_next(input)
}

// Arithmetic.

pub fn plus_or_minus(input: &mut &str) -> Scanned<Operator> {
    alt(('+'.value(Operator::Add), '-'.value(Operator::Subtract))).parse_next(input)
}

pub fn times_or_divide(input: &mut &str) -> Scanned<Operator> {
    let times = one_of(['*', '×']).value(Operator::Multiply);
    let divide = one_of(['/', '÷']).value(Operator::Divide);
    alt((times, divide)).parse_next(input)
}

/// `max(` or `min(`
pub fn opening_of_a_pick(input: &mut &str) -> Scanned<End> {
    let name = alt((Caseless("max").value(End::Highest), Caseless("min").value(End::Lowest)));
    terminated(name, (space0, '(')).parse_next(input)
}

/// `Brawn`, or `[Hit points]`
pub fn statistic<'a>(input: &mut &'a str) -> Scanned<&'a str> {
    let bracketed = delimited('[', take_till(1.., ']'), ']');
    alt((bracketed, take_while(1.., char::is_alphabetic))).parse_next(input)
}

// Dice.

pub fn die(input: &mut &str) -> Scanned<Die> {
    let sides =
        alt((count.map(Die::Sided), '%'.value(Die::Sided(100)), Caseless("f").value(Die::Fate)));
    // German and Russian players have letters of their own.
    let foreign = preceded(one_of(['w', 'W', 'д', 'Д', 'к', 'К']), count.map(Die::Sided));
    alt((preceded(Caseless("d"), sides), foreign)).parse_next(input)
}

/// The `d(` of `2d(Might + 4)`.
pub fn opening_of_a_size(input: &mut &str) -> Scanned<()> {
    Caseless("d(").void().parse_next(input)
}

/// Nobody adds a die of one side, so among modifiers `d1` is always Disadvantage.
pub fn die_other_than_d1(input: &mut &str) -> Scanned<Die> {
    die.verify(|die| *die != Die::Sided(1)).parse_next(input)
}

pub fn operation(input: &mut &str) -> Scanned<DiceOperation> {
    alt((
        selection.map(DiceOperation::Select),
        preceded(Caseless("ro"), faces_to_reroll).map(DiceOperation::RerollOnce),
        preceded(Caseless("rr"), faces_to_reroll).map(DiceOperation::Reroll),
        terminated("!!", not('!')).value(DiceOperation::Compound),
        terminated('!', not('!')).value(DiceOperation::Explode),
        clamp.map(DiceOperation::Clamp),
    ))
    .parse_next(input)
}

pub fn selection(input: &mut &str) -> Scanned<DiceSelection> {
    let spelt = |letters| preceded(Caseless(letters), number_or_one);
    alt((
        spelt("kh").map(|count| DiceSelection::Keep(End::Highest, count)),
        spelt("kl").map(|count| DiceSelection::Keep(End::Lowest, count)),
        spelt("k").map(|count| DiceSelection::Keep(End::Highest, count)),
        spelt("dh").map(|count| DiceSelection::Drop(End::Highest, count)),
        spelt("dl").map(|count| DiceSelection::Drop(End::Lowest, count)),
    ))
    .parse_next(input)
}

/// A test, or one face.
fn faces_to_reroll(input: &mut &str) -> Scanned<FaceTest> {
    let one_face =
        number_or_one.map(|face| FaceTest { relation: FaceRelation::Equal, target: face.into() });
    alt((preceded(space0, face_test), one_face)).parse_next(input)
}

/// The number after `kh` or `ro`, which is 1 if it is left out. It fails if a letter follows, since
/// the `k` of `knife` is no operation.
fn number_or_one(input: &mut &str) -> Scanned<u32> {
    let after_a_space = preceded(space0, terminated(count, not(die)));
    let left_out = not(one_of(char::is_alphabetic)).value(1);
    alt((count, after_a_space, left_out)).parse_next(input)
}

pub fn face_relation(input: &mut &str) -> Scanned<FaceRelation> {
    alt((
        alt((">=", "≥")).value(FaceRelation::AtLeast),
        alt(("<=", "≤")).value(FaceRelation::AtMost),
        '>'.value(FaceRelation::Above),
        '<'.value(FaceRelation::Below),
        '='.value(FaceRelation::Equal),
    ))
    .parse_next(input)
}

pub fn face_test(input: &mut &str) -> Scanned<FaceTest> {
    let target = (opt('-'), digit1).take().parse_to();
    let (relation, _, target) = (face_relation, space0, target).parse_next(input)?;
    Ok(FaceTest { relation, target })
}

/// `min 2` or `max 5`
pub fn clamp(input: &mut &str) -> Scanned<Clamp> {
    let min = alt((Caseless("minimum"), Caseless("min"), Caseless("mi")));
    let max = alt((Caseless("maximum"), Caseless("max"), Caseless("ma")));
    alt((
        preceded((min, space0), size).map(|least| Clamp::Min(least.into())),
        preceded((max, space0), size).map(|most| Clamp::Max(most.into())),
    ))
    .parse_next(input)
}

// Modifiers.

pub fn modifier(input: &mut &str) -> Scanned<Mods> {
    let short = |letter| preceded(Caseless(letter), amount);
    let long = |word| preceded((Caseless(word), space0), size);
    alt((
        advantage_in_words,
        short("a").map(Mods::advantage),
        short("d").map(|steps| Mods::advantage(-steps)),
        alt((short("b"), long("bonus"))).map(|bonus| Mods { bonus, ..Mods::NONE }),
        alt((short("n"), long("penalty"))).map(|penalty| Mods { bonus: -penalty, ..Mods::NONE }),
        alt((short("p"), long("piercing"))).map(|piercing| Mods { piercing, ..Mods::NONE }),
    ))
    .parse_next(input)
}

/// `adv`, `disadvantage 2` or `adv x2`
fn advantage_in_words(input: &mut &str) -> Scanned<Mods> {
    let steps = preceded((space0, opt(one_of(['x', 'X', '×']))), size);
    let (direction, steps) = (advantage_word, opt(steps)).parse_next(input)?;
    Ok(Mods::advantage(direction * steps.unwrap_or(1)))
}

/// The word for Advantage, as 1, or for Disadvantage, as −1.
pub fn advantage_word(input: &mut &str) -> Scanned<i32> {
    let advantage = (Caseless("adv"), opt(Caseless("antage"))).value(1);
    let disadvantage = (Caseless("dis"), opt((Caseless("adv"), opt(Caseless("antage"))))).value(-1);
    terminated(alt((advantage, disadvantage)), not(one_of(char::is_alphabetic))).parse_next(input)
}
