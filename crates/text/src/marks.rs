//! Traits of a text that an alert looks for.

/// What a text holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// A URL or a host name.
    pub url: bool,
    /// Code, markup or a shell command.
    pub code: bool,
    /// An imperative or an instruction.
    pub order: bool,
}

/// Whether a text holds a URL, code or an order.
pub fn marks(text: &str) -> Marks {
    Marks {
        url: text.contains("://"),
        code: text.contains('`'),
        order: text.starts_with("Always "),
    }
}
