//! The days that an English query names, such as "yesterday", "last month" or "in March".

use std::ops::Range;

use jiff::{Span, ToSpan, civil::Date, tz::TimeZone};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const COUNTS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

type Days = Range<Date>;

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Day,
    Week,
    Month,
    Year,
}

/// The first period among the words: which of them name it, and its days. Unless the query
/// `looks_back`, "on Friday" is a day to come, and so none.
pub(crate) fn find(
    words: &[String],
    today: Date,
    looks_back: bool,
) -> Option<(Range<usize>, Days)> {
    let words = Vec::from_iter(words.iter().map(String::as_str));
    (0..words.len()).find_map(|start| {
        let (used, days) = period(&words[start..], today, looks_back)?;
        Some((start..start + used, days))
    })
}

/// The seconds of some days, in a time zone.
pub(crate) fn seconds(days: &Days, zone: &TimeZone) -> Option<Range<i64>> {
    let second =
        |day: Date| Some(day.to_zoned_datetime(zone.clone()).ok()?.timestamp().as_second());
    Some(second(days.start)?..second(days.end)?)
}

/// The period that the words open with, and how many of them it takes.
fn period(words: &[&str], today: Date, looks_back: bool) -> Option<(usize, Days)> {
    let after = |skipped: usize, (used, days): (usize, Days)| (skipped + used, days);
    match *words {
        ["since", ref rest @ ..] if rest.first() != Some(&"since") => {
            let named = period(rest, today, true).or_else(|| named(rest, today, true));
            let (used, days) = named?;
            Some((used + 1, days.start..today.tomorrow().ok()?))
        }
        ["today", ..] => Some((1, whole(today, Unit::Day)?)),
        ["this", "morning" | "afternoon" | "evening", ..] => Some((2, whole(today, Unit::Day)?)),
        ["day", "before", "yesterday", ..] => Some((3, calendar(today, 2, Unit::Day)?)),
        ["yesterday", ..] => Some((1, calendar(today, 1, Unit::Day)?)),
        ["last", "night", ..] => Some((2, today.yesterday().ok()?..today.tomorrow().ok()?)),
        ["last" | "past", "weekend", ..] => {
            let monday = whole(today, Unit::Week)?.start;
            Some((2, back(monday, 2, Unit::Day)?..monday))
        }
        ["the", "last" | "past", ref rest @ ..] => Some(after(2, rolling(rest, today)?)),
        ["past", ref rest @ ..] => Some(after(1, rolling(rest, today)?)),
        ["this", word, ..] => Some((2, whole(today, unit(word)?)?)),
        ["last" | "previous", word @ ("week" | "month" | "year"), ..] => {
            Some((2, calendar(today, 1, unit(word)?)?))
        }
        ["last", ref rest @ ..] => {
            let named = || named(rest, today.yesterday().ok()?, true);
            Some(after(1, rolling(rest, today).or_else(named)?))
        }
        ["in" | "during" | "of" | "on" | "from", ref rest @ ..] => {
            Some(after(1, named(rest, today, looks_back)?))
        }
        _ => ago(words, today).or_else(|| date(words, today)),
    }
}

/// "Two weeks ago": the days within half a unit of then.
fn ago(words: &[&str], today: Date) -> Option<(usize, Days)> {
    let (used, count) = count(words)?;
    let [word, "ago" | "back", ..] = words[used..] else { return None };
    let unit = unit(word)?;
    let is_vague = words[..used].iter().any(|word| ["few", "couple", "several"].contains(word));
    let slack = match unit {
        Unit::Day => 0,
        Unit::Week => 3,
        Unit::Month => 15,
        Unit::Year => 182,
    };
    let (first, last) = if is_vague { (count + 2, (count - 2).max(1)) } else { (count, count) };
    let start = back(back(today, first, unit)?, slack, Unit::Day)?;
    Some((used + 2, start..back(back(today, last, unit)?, -slack - 1, Unit::Day)?))
}

/// "Month" or "three months", up to today.
fn rolling(words: &[&str], today: Date) -> Option<(usize, Days)> {
    let (used, count) = count(words).unwrap_or((0, 1));
    let start = back(today, count, unit(words.get(used)?)?)?;
    Some((used + 1, start..today.tomorrow().ok()?))
}

/// The latest date, month, year or weekday of this name, up to today.
fn named(words: &[&str], today: Date, weekdays: bool) -> Option<(usize, Days)> {
    if let Some(date) = date(words, today) {
        return Some(date);
    }
    let first = *words.first()?;
    if let Some(month) = month(first) {
        let year = words.get(1).and_then(|word| year(word));
        let start = latest(year, month, 1, today)?;
        return Some((1 + usize::from(year.is_some()), whole(start, Unit::Month)?));
    }
    if let Some(year) = year(first) {
        return Some((1, whole(Date::new(year, 1, 1).ok()?, Unit::Year)?));
    }
    let weekday = place(WEEKDAYS, first).filter(|_| weekdays)?;
    let since = (i64::from(today.weekday().to_monday_zero_offset()) - weekday).rem_euclid(7);
    Some((1, calendar(today, since, Unit::Day)?))
}

/// "8 May", "8th of May 2023", "May 8, 2023" or "2023-05-08".
fn date(words: &[&str], today: Date) -> Option<(usize, Days)> {
    let day = |word: &str| word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse().ok();
    if let [first, month, day, ..] = *words
        && let (Some(year), Ok(month), Ok(day)) = (year(first), month.parse(), day.parse())
    {
        return Some((3, whole(Date::new(year, month, day).ok()?, Unit::Day)?));
    }
    let (used, month, day) = match *words {
        [first, "of", second, ..] => (3, month(second)?, day(first)?),
        [first, second, ..] => match month(first) {
            Some(month) => (2, month, day(second)?),
            None => (2, month(second)?, day(first)?),
        },
        _ => return None,
    };
    let year = words.get(used).and_then(|word| year(word));
    let date = latest(year, month, day, today)?;
    Some((used + usize::from(year.is_some()), whole(date, Unit::Day)?))
}

fn latest(year: Option<i16>, month: i8, day: i8, today: Date) -> Option<Date> {
    let is_to_come = (month, day) > (today.month(), today.day());
    Date::new(year.unwrap_or(today.year() - i16::from(is_to_come)), month, day).ok()
}

/// The day, week, month or year that was `count` before the present one.
fn calendar(today: Date, count: i64, unit: Unit) -> Option<Days> {
    whole(back(today, count, unit)?, unit)
}

/// The day, week, month or year that holds a date.
fn whole(date: Date, unit: Unit) -> Option<Days> {
    let start = match unit {
        Unit::Day => date,
        Unit::Week => back(date, date.weekday().to_monday_zero_offset().into(), Unit::Day)?,
        Unit::Month => date.first_of_month(),
        Unit::Year => date.first_of_year(),
    };
    Some(start..back(start, -1, unit)?)
}

fn back(date: Date, count: i64, unit: Unit) -> Option<Date> {
    let span: Span = match unit {
        Unit::Day => count.days(),
        Unit::Week => count.weeks(),
        Unit::Month => count.months(),
        Unit::Year => count.years(),
    };
    date.checked_sub(span).ok()
}

/// A number that the words open with, and how many of them it takes.
fn count(words: &[&str]) -> Option<(usize, i64)> {
    match *words {
        ["a", "couple", "of", ..] => Some((3, 2)),
        ["a", "couple", ..] | ["couple", "of", ..] => Some((2, 2)),
        ["a", "few", ..] => Some((2, 3)),
        ["few" | "several", ..] => Some((1, 3)),
        ["a", ..] => Some((1, 1)),
        [word, ..] => Some((1, place(COUNTS, word).or(word.parse::<u8>().ok().map(i64::from))?)),
        [] => None,
    }
}

fn unit(word: &str) -> Option<Unit> {
    match word.strip_suffix('s').unwrap_or(word) {
        "day" => Some(Unit::Day),
        "week" => Some(Unit::Week),
        "month" => Some(Unit::Month),
        "year" => Some(Unit::Year),
        _ => None,
    }
}

fn month(word: &str) -> Option<i8> {
    let is_it = |name: &str| name == word || name[..3] == *word;
    MONTHS.split(' ').position(is_it).map(|place| place as i8 + 1)
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| (1970..2200).contains(year))
}

fn place(list: &str, word: &str) -> Option<i64> {
    list.split(' ').position(|known| known == word).map(|place| place as i64)
}
