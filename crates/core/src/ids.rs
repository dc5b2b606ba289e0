//! Ids that the engine makes, and the digests that stand in for text in the log.

use std::{borrow::Cow, fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A map whose keys the engine makes. Nobody else picks them, so a fast hash is safe.
pub type IdMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// Declares a 64-bit value written as a prefix and 16 hex digits.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{:016x}", $prefix, self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let mut bytes = [0; 8];
                text.strip_prefix($prefix)
                    .and_then(|digits| hex::decode_to_slice(digits, &mut bytes).ok())
                    .map(|()| Self(u64::from_be_bytes(bytes)))
                    .ok_or_else(|| format!("expected an id like {}", Self(0x0123_4567_89ab_cdef)))
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Parsed(std::marker::PhantomData))
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let pattern = concat!("^", $prefix, "[0-9a-f]{16}$");
                schemars::json_schema!({ "type": "string", "pattern": pattern })
            }
        }
    };
}

/// Parses a string in place: loading a log reads ids by the hundred thousand.
struct Parsed<T>(std::marker::PhantomData<T>);

impl<T: FromStr<Err = String>> de::Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

id!(
    /// Names a memory or a note.
    RecordId, "mem_"
);
id!(
    /// Names a session.
    SessionId, "ses_"
);
id!(
    /// Names a source. A host may give it an id of its own as well.
    SourceId, "src_"
);
id!(
    /// Names a recall, a checked call or a denied call.
    ActionId, "act_"
);
id!(
    /// Names a token, and is no secret.
    TokenId, "tok_"
);
id!(
    /// Names an incident.
    IncidentId, "inc_"
);
id!(
    /// Names an alert.
    AlertId, "alt_"
);
id!(
    /// Names a pair of records that conflict.
    ConflictId, "cfl_"
);
id!(
    /// A keyed digest: without the keyring it cannot be tested against a guess.
    Digest, ""
);

/// A salted hash of a body. Once the body and its salt are erased, it says nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commitment(#[serde(with = "hex")] pub [u8; 32]);
