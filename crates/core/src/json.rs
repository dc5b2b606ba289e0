//! JSON as other programs write it.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

const ESCAPE_BYTES: usize = r"\ud83d".len();

/// Reads JSON from outside. Half a surrogate pair, which JavaScript writes whenever it cuts a
/// string inside an emoji, is read as U+FFFD.
pub fn from_slice<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(&mended(json))
}

/// `json` with each escaped half of a surrogate pair replaced by `\ufffd`, for a caller that has
/// its own deserializer. Nothing moves, so an error's line and column still hold.
pub fn mended(json: &[u8]) -> Cow<'_, [u8]> {
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(gap) = json.get(at..).and_then(|rest| rest.iter().position(|b| *b == b'\\')) {
        at += gap;
        at += match code_unit(json, at) {
            Some(0xd800..=0xdbff)
                if matches!(code_unit(json, at + ESCAPE_BYTES), Some(0xdc00..=0xdfff)) =>
            {
                2 * ESCAPE_BYTES
            }
            Some(0xd800..=0xdfff) => {
                mended.to_mut()[at..at + ESCAPE_BYTES].copy_from_slice(br"\ufffd");
                ESCAPE_BYTES
            }
            _ => 2,
        };
    }
    mended
}

fn code_unit(json: &[u8], at: usize) -> Option<u32> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(br"\u")?;
    digits.iter().try_fold(0, |unit, digit| Some(unit * 16 + char::from(*digit).to_digit(16)?))
}

#[cfg(test)]
mod tests {
    use super::from_slice;

    #[test]
    fn half_a_pair_is_replaced_and_nothing_else() {
        for (json, text) in [
            (r#""cut \ud83d""#, "cut \u{fffd}"),
            (r#""\uDE00 cut""#, "\u{fffd} cut"),
            (r#""\ud83d\ud83d\ude00\ude00""#, "\u{fffd}😀\u{fffd}"),
            (r#""\ud83d\n\u00e9""#, "\u{fffd}\né"),
            (r#""\\ud83d \\\ud83d""#, "\\ud83d \\\u{fffd}"),
        ] {
            assert_eq!(from_slice::<String>(json.as_bytes()).unwrap(), text);
        }
        for broken in [r#""\ud83"#, r#""\ud8zz""#, "\"\\"] {
            assert!(from_slice::<String>(broken.as_bytes()).is_err(), "{broken}");
        }
    }
}
