//! Something to say, as a key and the values that go with it. `report` has the words for each key.

use serde::{Deserialize, Serialize};

use crate::dice::{DiceError, Mods, Working};
use crate::ids::{RollNumber, UserId};
use crate::rules::model::*;
use crate::text::{Authored, Miss, Name, TextError, Typed};

/// Made from a [`worded!`] enum. Its key is stored, so a variant keeps its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Remark(pub Term, pub Vec<Value>);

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

/// The key of one thing that can be said, and what its wording calls each of its values.
pub struct Signature {
    pub key: &'static str,
    pub value_names: &'static [&'static str],
}

/// Declares things to say. Each variant has a line in the table `$page` of `report`'s wording,
/// which asks for its fields by name. Values are stored in the order of the fields, so a variant
/// that has been logged keeps that order, and can gain fields only at the end.
macro_rules! worded {
    (
        $(#[$meta:meta])*
        $page:literal: $vis:vis enum $name:ident {
            $(
                $(#[$doc:meta])*
                $variant:ident
                $(($only_field:ident: $only_type:ty))?
                $({ $($field:ident: $type:ty),+ $(,)? })?
            ),+ $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis enum $name {
            $($(#[$doc])* $variant $(($only_type))? $({ $($field: $type),+ })?),+
        }

        impl $name {
            pub const SIGNATURES: &[$crate::rules::model::Signature] = &[$(
                $crate::rules::model::Signature {
                    key: concat!($page, ".", stringify!($variant)),
                    value_names: &[$(stringify!($only_field))? $($(stringify!($field)),+)?],
                }
            ),+];
        }

        impl From<$name> for $crate::rules::model::Remark {
            fn from(said: $name) -> Self {
                match said {$(
                    $name::$variant $(($only_field))? $({ $($field),+ })? => Self(
                        $crate::rules::model::Term::fixed(concat!($page, ".", stringify!($variant))),
                        vec![$($only_field.into())? $($($field.into()),+)?],
                    )
                ),+}
            }
        }

        impl From<$name> for $crate::rules::model::Value {
            fn from(said: $name) -> Self {
                Self::Remark(said.into())
            }
        }
    };
}
pub(crate) use worded;
