//! Declaring the plain data that the engine returns.

/// Declares plain data that the engine returns and the interfaces pass on as JSON.
macro_rules! reply {
    ($($(#[$meta:meta])* pub struct $name:ident $fields:tt)+) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name $fields
    )+};
}
pub(crate) use reply;

/// The schema of a time, which has none of its own.
pub(crate) struct Time;

impl schemars::JsonSchema for Time {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "format": "date-time" })
    }
}
