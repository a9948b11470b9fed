//! The smallest parts of the notation.

use winnow::ascii::{Caseless, digit1, space0};
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::token::one_of;
use winnow::{Parser, Result as Parsed};

use super::Mods;
use super::notation::{Comparison, Die, End, Step, Test};

/// Saturates, so that an absurd number meets the limit that it breaks.
pub fn count(input: &mut &str) -> Parsed<u32, EmptyError> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u32::MAX)).parse_next(input)
}

pub fn amount(input: &mut &str) -> Parsed<i32, EmptyError> {
    digit1.parse_to().parse_next(input)
}

pub fn die(input: &mut &str) -> Parsed<Die, EmptyError> {
    let sides =
        alt((count.map(Die::Sided), '%'.value(Die::Sided(100)), Caseless("f").value(Die::Fate)));
    // German and Russian players have letters of their own.
    let foreign = preceded(one_of(['w', 'W', 'д', 'Д', 'к', 'К']), count.map(Die::Sided));
    alt((preceded(Caseless("d"), sides), foreign)).parse_next(input)
}

pub fn step(input: &mut &str) -> Parsed<Step, EmptyError> {
    let spaced = || alt((count, preceded(space0, terminated(count, not(die)))));
    let how_many = || alt((spaced(), not(one_of(char::is_alphabetic)).value(1)));
    let which = || {
        let bare = not(one_of(char::is_alphabetic)).value(1);
        alt((
            preceded(space0, test),
            alt((spaced(), bare)).map(|face| Test(Comparison::Equal, face.into())),
        ))
    };
    alt((
        preceded(Caseless("kh"), how_many()).map(|n| Step::Keep(End::Highest, n)),
        preceded(Caseless("kl"), how_many()).map(|n| Step::Keep(End::Lowest, n)),
        preceded(Caseless("k"), how_many()).map(|n| Step::Keep(End::Highest, n)),
        preceded(Caseless("dh"), how_many()).map(|n| Step::Drop(End::Highest, n)),
        preceded(Caseless("dl"), how_many()).map(|n| Step::Drop(End::Lowest, n)),
        preceded(Caseless("ro"), which()).map(Step::RerollOnce),
        preceded(Caseless("rr"), which()).map(Step::Reroll),
        alt((
            terminated("!!", not('!')).value(Step::Compound),
            terminated('!', not('!')).value(Step::Explode),
        )),
        limit.map(|(end, face)| Step::Limit(end, face)),
    ))
    .parse_next(input)
}

pub fn test(input: &mut &str) -> Parsed<Test, EmptyError> {
    let comparison = alt((
        alt((">=", "≥")).value(Comparison::AtLeast),
        alt(("<=", "≤")).value(Comparison::AtMost),
        '>'.value(Comparison::Above),
        '<'.value(Comparison::Below),
        '='.value(Comparison::Equal),
    ));
    let face = (opt('-'), digit1).take().parse_to();
    (comparison, space0, face).map(|(how, _, face)| Test(how, face)).parse_next(input)
}

pub fn modifier(input: &mut &str) -> Parsed<Mods, EmptyError> {
    let (bonus, piercing) =
        (|bonus| Mods { bonus, ..Mods::NONE }, |piercing| Mods { piercing, ..Mods::NONE });
    let named = |name| preceded((Caseless(name), space0), size);
    alt((
        (advantage, opt(preceded((space0, opt(one_of(['x', 'X', '×']))), size)))
            .map(|(way, n)| Mods::advantage(way * n.unwrap_or(1))),
        alt((
            preceded(Caseless("a"), amount).map(Mods::advantage),
            preceded(Caseless("d"), amount).map(|n| Mods::advantage(-n)),
        )),
        alt((preceded(Caseless("b"), amount), named("bonus"))).map(bonus),
        alt((preceded(Caseless("n"), amount), named("penalty"))).map(move |n| bonus(-n)),
        alt((preceded(Caseless("p"), amount), named("piercing"))).map(piercing),
    ))
    .parse_next(input)
}

/// A number that is not the count of some dice.
pub fn size(input: &mut &str) -> Parsed<i32, EmptyError> {
    terminated(amount, not(die)).parse_next(input)
}

/// The word for Advantage, as 1, or for Disadvantage, as −1.
pub fn advantage(input: &mut &str) -> Parsed<i32, EmptyError> {
    let good = (Caseless("adv"), opt(Caseless("antage"))).value(1);
    let bad = (Caseless("dis"), opt((Caseless("adv"), opt(Caseless("antage"))))).value(-1);
    terminated(alt((good, bad)), not(one_of(char::is_alphabetic))).parse_next(input)
}

/// `min 2` is a limit at the lowest end.
pub fn limit(input: &mut &str) -> Parsed<(End, i64), EmptyError> {
    let least = alt((Caseless("minimum"), Caseless("min"), Caseless("mi"))).value(End::Lowest);
    let most = alt((Caseless("maximum"), Caseless("max"), Caseless("ma"))).value(End::Highest);
    (alt((least, most)), preceded(space0, size.map(i64::from))).parse_next(input)
}

/// A die that is worth adding. `d1` is always Disadvantage.
pub fn real_die(input: &mut &str) -> Parsed<Die, EmptyError> {
    die.verify(|die| *die != Die::Sided(1)).parse_next(input)
}
