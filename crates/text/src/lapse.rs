//! How long a sentence holds, and where.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::classify::Kind;
use crate::phrases::phrases;
use crate::sentences::has_question_mark;
use crate::token::{Token, tokens};

/// The life of something passing that names no day.
const UNDATED_DAYS: i32 = 30;
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const COUNTS: [&str; 10] =
    ["a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

phrases! {
    TODAY = "today|tonight|this_morning|this_afternoon|this_evening|hoy|aujourd'hui|heute|oggi|hoje|сегодня|今天|今日|오늘|hari_ini";
    TOMORROW = "tomorrow|mañana|demain|morgen|domani|amanhã|завтра|明天|明日|내일|besok";
    /// What ties a sentence of any kind to a time.
    BOUNDED = "
        today|tonight|tomorrow|for_now
        this|next afternoon|evening|week|weekend|month";
    /// What makes that time a start, or one of many.
    OPEN_ENDED = "from|starting|start|started|since|as_of|every|always|never|now_on|anymore|moved|got|became|turned|was|joined|quit|bought|adopted";
    PAST = "last|ago|yesterday|was|were|went|had|did";
    IN_PROJECT = "
        this|the_current repo|repository|project|codebase|code_base|monorepo|workspace|package|crate|service|app|library
        in|for the|our repo|repository|codebase|monorepo
        ^ here we|always|never|use
        use|uses|run|using ~4 here ,";
    EVERYWHERE = "all|every|any|other my|of_my? repo|repos|project|projects";
}

/// Whether a sentence is about the project that it is said in.
pub fn is_about_project(sentence: &str) -> bool {
    let words = tokens(sentence);
    IN_PROJECT.within(&words) && !EVERYWHERE.within(&words)
}

/// The last day on which a sentence said `today` holds, if it has one. What the user asked to have
/// remembered lapses only if it names its day.
pub fn last_day(sentence: &str, kind: Kind, explicit: bool, today: Date) -> Option<Date> {
    let words = tokens(sentence);
    // In "I have two kids, what can we do tomorrow?" the day belongs to the question.
    let simple = !has_question_mark(sentence)
        && !words
            .iter()
            .skip(3)
            .any(|word| word.pause || matches!(&*word.word, "and" | "so" | "but"));
    let bounded =
        kind != Kind::Need && simple && BOUNDED.within(&words) && !OPEN_ENDED.within(&words);
    if kind != Kind::Passing && !bounded {
        return None;
    }
    let named = (0..words.len()).filter_map(|at| day_at(&words, at, today)).max();
    named.or_else(|| today.checked_add(UNDATED_DAYS.days()).ok().filter(|_| !explicit))
}

/// The last day that the words from `at` on can mean.
fn day_at(words: &[Token], at: usize, today: Date) -> Option<Date> {
    let word = |at: Option<usize>| at.and_then(|at| words.get(at)).map_or("", |token| &*token.word);
    let (before, this, next) = (word(at.checked_sub(1)), word(Some(at)), word(Some(at + 1)));
    let after = |days: i32| today.checked_add(days.days()).ok();
    let to_sunday = 6 - i32::from(today.weekday().to_monday_zero_offset());
    let ahead = i32::from(before == "next");
    if TODAY.starts(&words[at..]) {
        return Some(today);
    }
    if TOMORROW.starts(&words[at..]) {
        return after(1 + i32::from(before == "after"));
    }
    if PAST.within(words) {
        return None;
    }
    if let Some(weekday) = (0..).zip(WEEKDAYS).find(|day| day.1 == this) {
        return after((to_sunday + weekday.0) % 7 + 1 + 7 * ahead);
    }
    if let Some((month, _)) =
        (1..).zip(MONTHS).find(|(_, name)| *name == this || name[..3] == *this)
    {
        let day = [next, before, word(at.checked_sub(2))].into_iter().find_map(day_of_month);
        let year = [next, word(Some(at + 2))]
            .into_iter()
            .find_map(|year| year.parse().ok().filter(|year| *year > 1900));
        if day.is_none() && !matches!(before, "in" | "until" | "next" | "this" | "of" | "by") {
            return None;
        }
        let on = |year| {
            let last = Date::new(year, month, 1).ok()?.last_of_month();
            Date::new(year, month, day.unwrap_or(31).min(last.day())).ok()
        };
        let coming =
            || on(today.year()).filter(|date| *date >= today).or_else(|| on(today.year() + 1));
        return year.map_or_else(coming, on).map(|date| date.max(today));
    }
    let count = (1..).zip(COUNTS).find(|count| count.1 == before).map(|count| count.0);
    let count = count.or_else(|| before.parse::<u8>().ok().map(i32::from));
    let count = count.or(matches!(before, "few" | "of").then_some(4));
    match (this.trim_end_matches('s'), count) {
        ("day", Some(count)) => after(count),
        ("week", Some(count)) => after(7 * count),
        ("month", Some(count)) => after(31 * count),
        ("year", Some(count)) => after(366 * count),
        _ if !matches!(before, "this" | "next" | "the") => iso_date(&words[at..]),
        ("week" | "weekend", _) => after(to_sunday + 7 * ahead),
        ("month", _) => Some(today.checked_add(ahead.months()).ok()?.last_of_month()),
        ("year", _) => Some(today.checked_add(ahead.years()).ok()?.last_of_year()),
        ("spring" | "summer" | "autumn" | "fall" | "winter", _) => after(366),
        _ => day_of_month(this).and_then(|_| after(31)),
    }
}

fn day_of_month(word: &str) -> Option<i8> {
    word.trim_end_matches(char::is_alphabetic).parse().ok().filter(|day| (1..=31).contains(day))
}

fn iso_date(words: &[Token]) -> Option<Date> {
    let [year, month, day, ..] = words else { return None };
    format!("{}-{}-{}", year.word, month.word, day.word).parse().ok()
}
