//! Storing an enum's commonest variants without their names.

/// For an enum that derives both traits with `#[serde(remote = "Self")]`. Each arm makes a variant
/// from a bare value. `#[serde(untagged)]` stores the same, but reads it by trial and error, which
/// took a tenth of a command's own work.
macro_rules! bare {
    ($name:ident: $($variant:ident)|+; $($visit:ident($it:ident: $type:ty) => $made:expr,)+
     $([..] => $list:expr,)? $({..} => $map:expr,)?) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                match self {
                    $(Self::$variant(it) => serde::Serialize::serialize(it, to),)+
                    named => Self::serialize(named, to),
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                use serde::de::{self, value};
                use std::result::Result;
                struct Reader;
                impl<'de> de::Visitor<'de> for Reader {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        f.write_str(stringify!($name))
                    }

                    $(fn $visit<E>(self, $it: $type) -> Result<$name, E> {
                        Ok($made)
                    })+

                    $(fn visit_seq<A: de::SeqAccess<'de>>(self, all: A) -> Result<$name, A::Error> {
                        de::Deserialize::deserialize(value::SeqAccessDeserializer::new(all)).map($list)
                    })?

                    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<$name, A::Error> {
                        let map = value::MapAccessDeserializer::new(map);
                        $crate::bare::bare!(@read $name, map $(, $map)?)
                    }
                }
                from.deserialize_any(Reader)
            }
        }
    };
    (@read $name:ident, $from:ident) => { $name::deserialize($from) };
    (@read $name:ident, $from:ident, $map:expr) => { serde::Deserialize::deserialize($from).map($map) };
}

pub(crate) use bare;
