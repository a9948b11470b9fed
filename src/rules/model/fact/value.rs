//! The values that fill the gaps in a remark's wording.

use serde::{Deserialize, Serialize};

use super::{Phrase, Remark, ToldAction};
use crate::dice::{DiceError, Mods, Working};
use crate::ids::{RollNumber, UserId};
use crate::rules::model::action::{Question, Verb};
use crate::rules::model::character::Effect;
use crate::rules::model::map::Square;
use crate::rules::model::roll::{Grade, Throw};
use crate::rules::model::spec::{GameId, ModeId, Term};
use crate::text::{Authored, Name, PickError, TextError, Typed};

/// One value in a remark. It may be another remark, so values nest.
///
/// `Flag(false)` also stands for nothing at all. It is the default, and what `None` becomes, and a
/// wording leaves out any part in square brackets whose value is nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Remark(Remark),
    /// What the GM reads, and what everyone else does.
    Secret(Box<[Value; 2]>),
    /// A user's own words.
    Words(Authored),
    /// A mention of a user.
    User(UserId),
    /// A number that is shown with its sign, such as `+2`.
    Signed(i64),
    /// How some typed dice fell.
    Dice(Working),
    Effect(Box<Effect>),
    Action(Box<ToldAction>),
    Throw(Box<Throw>),
    Grade(Box<Grade>),
    /// Markdown from outside the rules: an error of `dice` or `text`, or what format 1 stored.
    Finished(String),
    #[serde(untagged)]
    Flag(bool),
    #[serde(untagged)]
    Number(i64),
    /// A name, a term, or some of a sheet's text.
    #[serde(untagged)]
    Word(Term),
    #[serde(untagged)]
    List(Vec<Value>),
}

impl Value {
    /// A list of these values.
    pub fn list<T: Into<Self>>(values: impl IntoIterator<Item = T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }

    /// `a, b, c`, or nothing if there are no values.
    pub fn commas<T: Into<Self>>(values: impl IntoIterator<Item = T>) -> Self {
        let list = Self::list(values);
        if list.is_nothing() { Self::default() } else { Phrase::Commas(list).into() }
    }

    pub fn signed(number: i32) -> Self {
        Self::Signed(number.into())
    }

    /// If `is_hidden`, only the GM reads the value, and everyone else reads nothing.
    pub fn secret_if(is_hidden: bool, value: impl Into<Self>) -> Self {
        if is_hidden {
            Self::Secret(Box::new([value.into(), Self::default()]))
        } else {
            value.into()
        }
    }

    pub fn is_nothing(&self) -> bool {
        match self {
            Self::Flag(is_set) => !is_set,
            Self::List(items) => items.is_empty(),
            _ => false,
        }
    }

    /// Whether it is a remark with the same key as `example`, whatever its values.
    pub fn is_worded_as(&self, example: impl Into<Remark>) -> bool {
        let Remark(wanted_key, _) = example.into();
        matches!(self, Self::Remark(Remark(key, _)) if *key == wanted_key)
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::Flag(false)
    }
}

/// Implements `From` for `Value`. Each line has some types, and how to convert any of them.
macro_rules! values_from {
    ($($($type:ty),+ => |$source:ident| $value:expr;)+) => {$($(
        impl From<$type> for Value {
            fn from($source: $type) -> Self {
                $value
            }
        }
    )+)+};
}

values_from! {
    bool => |flag| Self::Flag(flag);

    u8, u32, i32 => |number| Self::Number(number.into());
    i64 => |number| Self::Number(number);
    usize => |count| Self::Number(count.try_into().unwrap_or(i64::MAX));
    RollNumber => |roll| Self::Number(roll.0.cast_signed());

    Term => |term| Self::Word(term);
    Name, &Name, Typed, &Typed, &Term, Verb => |word| Self::Word(word.as_str().into());
    &str, String => |text| Self::Word(text.into());
    GameId => |game| Self::Word(game.0);
    Square, Mods, ModeId => |displayed| Self::Word(displayed.to_string().into());

    Remark => |remark| Self::Remark(remark);
    Authored => |words| Self::Words(words);
    UserId => |user| Self::User(user);
    Working => |working| Self::Dice(working);
    Effect => |effect| Self::Effect(Box::new(effect));
    ToldAction => |action| Self::Action(Box::new(action));
    Throw => |throw| Self::Throw(Box::new(throw.for_the_log()));
    Grade => |grade| Self::Grade(Box::new(grade));
    Box<Value> => |boxed| *boxed;
    Question => |question| question.prompt;
    DiceError, TextError, PickError => |error| Self::Finished(error.to_string());
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(values: Vec<T>) -> Self {
        Self::list(values)
    }
}
