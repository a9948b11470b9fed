//! Something to say, as a key and the values that go with it. `report` has the words for each key.

use serde::{Deserialize, Serialize};

use super::Value;
use crate::rules::model::spec::Term;

/// A key such as `notice.Leaves`, and the values that its wording asks for. It is made from a
/// variant of a [`worded!`] enum. The key is stored, so such a variant keeps its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Default)]
pub struct Remark(pub Term, pub Vec<Value>);

/// The key of one thing that can be said, and what its wording calls each of its values.
pub struct Signature {
    pub key: &'static str,
    pub value_names: &'static [&'static str],
}

/// Declares an enum of things to say, each of which can become a [`Remark`] or a [`Value`].
///
/// The literal before `enum` names a table of `report`'s wording. Each variant has a line there,
/// which asks for its fields by name, so even a tuple variant names its one field.
///
/// Values are stored in the order of the fields. So a variant that has been logged keeps that
/// order, and can gain fields only at the end.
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
            pub const SIGNATURES: &[$crate::rules::model::fact::Signature] = &[$(
                $crate::rules::model::fact::Signature {
                    key: concat!($page, ".", stringify!($variant)),
                    value_names: &[$(stringify!($only_field))? $($(stringify!($field)),+)?],
                }
            ),+];
        }

        impl From<$name> for $crate::rules::model::fact::Remark {
            fn from(said: $name) -> Self {
                match said {$(
                    $name::$variant $(($only_field))? $({ $($field),+ })? => Self(
                        $crate::rules::model::spec::Term::fixed(concat!($page, ".", stringify!($variant))),
                        vec![$($only_field.into())? $($($field.into()),+)?],
                    )
                ),+}
            }
        }

        impl From<$name> for $crate::rules::model::fact::Value {
            fn from(said: $name) -> Self {
                Self::Remark(said.into())
            }
        }
    };
}
pub(crate) use worded;
