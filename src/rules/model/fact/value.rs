use serde::{Deserialize, Serialize};

use crate::dice::{DiceError, Mods, Working};
use crate::ids::{RollNumber, UserId};
use crate::rules::model::{
    Effect, GameId, Grade, ModeId, Phrase, Question, Remark, Square, Term, Throw, Told, Verb,
};
use crate::text::{Authored, Miss, Name, TextError, Typed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Remark(Remark),
    /// What the GM reads, and what everyone else does.
    Secret(Box<[Value; 2]>),
    Words(Authored),
    User(UserId),
    Signed(i64),
    Dice(Working),
    Effect(Box<Effect>),
    Action(Box<Told>),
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
    pub fn is_nothing(&self) -> bool {
        *self == Self::Flag(false) || matches!(self, Self::List(all) if all.is_empty())
    }

    /// Whether it is that remark, whatever its values.
    pub fn is_worded_as(&self, model: impl Into<Remark>) -> bool {
        matches!(self, Self::Remark(Remark(key, _)) if *key == model.into().0)
    }

    pub fn secret_if(is_hidden: bool, value: impl Into<Self>) -> Self {
        if is_hidden {
            Self::Secret(Box::new([value.into(), Self::default()]))
        } else {
            value.into()
        }
    }

    pub fn all<T: Into<Self>>(values: impl IntoIterator<Item = T>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }

    /// `a, b, c`, or nothing.
    pub fn commas<T: Into<Self>>(values: impl IntoIterator<Item = T>) -> Self {
        Some(Self::all(values)).filter(|all| !all.is_nothing()).map(Phrase::Commas).into()
    }

    pub fn signed(number: i32) -> Self {
        Self::Signed(number.into())
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::Flag(false)
    }
}

macro_rules! values {
    ($($($type:ty),+ => |$it:ident| $value:expr;)+) => {$($(
        impl From<$type> for Value {
            fn from($it: $type) -> Self {
                $value
            }
        }
    )+)+};
}

values! {
    bool => |it| Self::Flag(it);
    u8, u32, i32 => |it| Self::Number(it.into());
    i64 => |it| Self::Number(it);
    usize => |it| Self::Number(it.try_into().unwrap_or(i64::MAX));
    RollNumber => |it| Self::Number(it.0.cast_signed());
    Term => |it| Self::Word(it);
    Name, &Name, Typed, &Typed, &Term, Verb => |it| Self::Word(it.as_str().into());
    &str, String => |it| Self::Word(it.into());
    GameId => |it| Self::Word(it.0);
    Square, Mods, ModeId => |it| Self::Word(it.to_string().into());
    Remark => |it| Self::Remark(it);
    Authored => |it| Self::Words(it);
    UserId => |it| Self::User(it);
    Working => |it| Self::Dice(it);
    Effect => |it| Self::Effect(Box::new(it));
    Told => |it| Self::Action(Box::new(it));
    Throw => |it| Self::Throw(Box::new(it.for_the_log()));
    Grade => |it| Self::Grade(Box::new(it));
    Box<Value> => |it| *it;
    Question => |it| it.prompt;
    DiceError, TextError, Miss => |it| Self::Finished(it.to_string());
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(values: Vec<T>) -> Self {
        Self::all(values)
    }
}
