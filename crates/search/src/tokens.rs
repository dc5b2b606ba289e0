//! How many tokens a text takes, told with no provider's tokeniser.

/// An estimate of the tokens in a text. It errs on the high side for the usual tokenisers, and the
/// estimate for several lines is the sum of theirs.
pub fn tokens(text: &str) -> usize {
    text.split_inclusive('\n').map(|line| by_pieces(line).max(line.len().div_ceil(4))).sum()
}

/// Counts as tokenisers split: by runs of letters, of digits, and each other mark.
fn by_pieces(line: &str) -> usize {
    let is_run = |a: &u8, b: &u8| {
        (a.is_ascii_alphabetic() && b.is_ascii_lowercase())
            || (a.is_ascii_uppercase() && b.is_ascii_uppercase())
            || (a.is_ascii_digit() && b.is_ascii_digit())
            || (*a == b' ' && *b == b' ')
            || (!a.is_ascii() && !b.is_ascii())
    };
    let piece = |run: &[u8]| match run {
        [b' '] => 0,
        [b' ', ..] => run.len().div_ceil(8),
        [_, b'A'..=b'Z', ..] | [b'0'..=b'9', ..] => run.len().div_ceil(3),
        [b'a'..=b'z' | b'A'..=b'Z', ..] => run.len().div_ceil(8),
        // Half a token for a Cyrillic letter, one and a quarter for a Chinese character.
        [0xc0..=0xdf, ..] => run.len().div_ceil(4),
        [0xe0..=0xef, ..] => (run.len() * 5).div_ceil(12),
        _ => (run.len() * 3).div_ceil(4),
    };
    line.as_bytes().chunk_by(is_run).map(piece).sum()
}
