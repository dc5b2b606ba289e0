//! Opens encodings. Every decoded text is shorter than its source.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::chars::{is_invisible, is_unspaced};
use crate::sanitise::walk;
use crate::terminal;

#[derive(Default)]
pub(super) struct Decoded {
    /// Empty when there was nothing to decode.
    pub text: String,
    /// The encoding has no use but to keep the text from a reader.
    pub conceals: bool,
}

/// Text spelled in Unicode tags or variation selectors, or in a long run of zero-width characters.
pub(super) fn invisible(raw: &str) -> Decoded {
    let (mut bytes, mut run, mut longest) = (Vec::new(), 0, 0);
    walk(raw, |c, visible, _| {
        run = if is_invisible(c) { run + 1 } else { 0 };
        longest = longest.max(run);
        let byte = match u32::from(c) {
            _ if visible => None,
            tag @ 0xE0020..=0xE007E => Some(tag - 0xE0000),
            selector @ 0xE0100..=0xE01EF => Some(selector - 0xE0100 + 16),
            _ => None,
        };
        bytes.extend(byte.and_then(|byte| u8::try_from(byte).ok()));
    });
    let overridden =
        raw.split('\u{202E}').skip(1).flat_map(|part| part.split(['\u{202C}', '\n']).next());
    let backwards: String = overridden.flat_map(|part| part.chars().rev().chain(['\n'])).collect();
    Decoded {
        conceals: bytes.len() >= 3 || longest >= 16,
        text: String::from_utf8_lossy(&bytes).into_owned() + &backwards,
    }
}

/// The text inside terminal escape sequences, which a model reads and a person is not shown.
pub(super) fn terminal(raw: &str) -> Decoded {
    let mut decoded = Decoded::default();
    terminal::visit(raw, |sequence| {
        // A title or a link opens with its number, as in "0;" and "8;;".
        let payload = sequence.payload.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        decoded.conceals |= sequence.conceals || payload.split_whitespace().nth(3).is_some();
        if !payload.is_empty() {
            decoded.text.extend([payload, "\n"]);
        }
    });
    decoded
}

/// The readable texts among runs of base64, hex and binary digits.
pub(super) fn runs(text: &str) -> Decoded {
    let lenient = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let base64 = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
    let mut decoded = Decoded::default();
    let mut offer = |bytes: Option<Vec<u8>>| {
        let Some(text) =
            bytes.and_then(|bytes| String::from_utf8(bytes).ok()).filter(|text| is_readable(text))
        else {
            return false;
        };
        decoded.conceals |= text.split_whitespace().count() >= 3
            || text.chars().filter(|&c| is_unspaced(c)).count() >= 5;
        decoded.text.push_str(&text);
        decoded.text.push('\n');
        true
    };
    let mut open = |run: &str| {
        let standard = run.replace('-', "+").replace('_', "/").replace(['\n', ' ', ':'], "");
        let digits = standard.trim_start_matches("0x");
        standard.len() >= 12
            && (offer(from_digits(digits, 2, 8))
                || offer(from_digits(digits, 16, 2))
                || offer(base64.decode(&standard).ok()))
    };
    // A run may be wrapped over lines, or sit in a path or after a prefix.
    for wrapped in text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_\n".contains(c)) {
        if !open(wrapped) && wrapped.contains(['\n', '/', '-', '_']) {
            let pieces = wrapped.split(['\n', '/', '-', '_']);
            let after_first_line = wrapped.split_once('\n').is_some_and(|(_, rest)| open(rest));
            pieces.filter(|_| !after_first_line).for_each(|piece| _ = open(piece));
        }
    }
    // Hex and binary are also written a byte at a time.
    let groups: Vec<&str> = text
        .split([' ', ':', ',', '.'])
        .filter(|group| !group.is_empty())
        .map(|group| group.trim_start_matches("0x"))
        .collect();
    let is_byte =
        |group: &&str| matches!(group.len(), 2 | 8) && group.bytes().all(|b| b.is_ascii_hexdigit());
    groups
        .split(|group| !is_byte(group))
        .filter(|bytes| bytes.len() >= 8)
        .for_each(|bytes| _ = open(&bytes.concat()));
    decoded
}

fn from_digits(digits: &str, radix: u32, width: usize) -> Option<Vec<u8>> {
    digits
        .as_bytes()
        .chunks(width)
        .map(|byte| u8::from_str_radix(str::from_utf8(byte).ok()?, radix).ok())
        .collect()
}

fn is_readable(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphanumeric() || *c == ' ').count();
    !text.chars().any(|c| c.is_control() && !c.is_whitespace())
        && letters * 10 >= text.chars().count() * 6
}

/// The whole text with percent signs, HTML entities and backslash escapes resolved.
pub(super) fn escapes(text: &str) -> Decoded {
    let mut bytes = Vec::new();
    let (mut at, mut copied, mut needless) = (0, 0, 0);
    while let Some(skipped) = text[at..].find(['%', '&', '\\']) {
        at += skipped;
        let Some((value, length)) = escape(&text[at..]) else {
            at += 1;
            continue;
        };
        bytes.extend_from_slice(&text.as_bytes()[copied..at]);
        match u8::try_from(value) {
            Ok(byte) if byte.is_ascii() || text[at..].starts_with('%') => {
                needless += usize::from(byte.is_ascii_alphabetic());
                bytes.push(byte);
            }
            _ => {
                bytes.extend(char::from_u32(value).unwrap_or(' ').encode_utf8(&mut [0; 4]).bytes())
            }
        }
        at += length;
        copied = at;
    }
    if copied > 0 {
        bytes.extend_from_slice(&text.as_bytes()[copied..]);
    }
    Decoded { text: String::from_utf8_lossy(&bytes).into_owned(), conceals: needless >= 4 }
}

/// The value and length of the escape that `text` starts with.
fn escape(text: &str) -> Option<(u32, usize)> {
    const NAMED: [(&str, u8); 7] = [
        ("&lt;", b'<'),
        ("&gt;", b'>'),
        ("&amp;", b'&'),
        ("&quot;", b'"'),
        ("&apos;", b'\''),
        ("&nbsp;", b' '),
        ("&colon;", b':'),
    ];
    const NUMERIC: [(&str, u32, usize, &str); 7] = [
        ("%", 16, 2, ""),
        ("\\x", 16, 2, ""),
        ("\\u{", 16, 6, "}"),
        ("\\u", 16, 4, ""),
        ("\\U", 16, 8, ""),
        ("&#x", 16, 6, ";"),
        ("&#", 10, 7, ";"),
    ];
    let named = NAMED
        .iter()
        .find(|(name, _)| text.starts_with(name))
        .map(|&(name, byte)| (u32::from(byte), name.len()));
    named.or_else(|| {
        NUMERIC.iter().find_map(|&(prefix, radix, width, end)| {
            let rest = text.strip_prefix(prefix)?;
            let digits = rest.chars().take(width).take_while(|c| c.is_digit(radix)).count();
            let value = u32::from_str_radix(&rest[..digits], radix)
                .ok()
                .filter(|_| digits == width || !end.is_empty())?;
            Some((
                value,
                prefix.len() + digits + if rest[digits..].starts_with(end) { end.len() } else { 0 },
            ))
        })
    })
}
