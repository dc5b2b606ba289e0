use jiff::{Timestamp, tz::TimeZone};
use memvouch_search::Sought;

/// A Wednesday.
const NOW: &str = "2024-03-13T02:00:00Z";

fn period_in(query: &str, zone: &TimeZone) -> Option<String> {
    let period = Sought::new(query, NOW.parse().unwrap(), zone).period()?;
    let shown = |at: Timestamp| at.to_string().replace("T00:00:00Z", "");
    Some(format!("{} {}", shown(period.start), shown(period.end)))
}

#[test]
fn times_count_from_the_clock() {
    for (query, days) in [
        ("what did I ask today", "2024-03-13 2024-03-14"),
        ("Yesterday's question", "2024-03-12 2024-03-13"),
        ("the day before yesterday", "2024-03-11 2024-03-12"),
        ("my plans from last week", "2024-03-04 2024-03-11"),
        ("last weekend", "2024-03-09 2024-03-11"),
        ("what I bought last month", "2024-02-01 2024-03-01"),
        ("in the last month", "2024-02-13 2024-03-14"),
        ("over the past three weeks", "2024-02-21 2024-03-14"),
        ("the last few days", "2024-03-10 2024-03-14"),
        ("last year", "2023-01-01 2024-01-01"),
        ("this month", "2024-03-01 2024-04-01"),
        ("5 days ago", "2024-03-08 2024-03-09"),
        ("two weeks ago", "2024-02-25 2024-03-03"),
        ("a couple of days ago", "2024-03-09 2024-03-13"),
        ("in March", "2024-03-01 2024-04-01"),
        ("in April", "2023-04-01 2023-05-01"),
        ("in May 2021", "2021-05-01 2021-06-01"),
        ("during 2022", "2022-01-01 2023-01-01"),
        ("on 8 May, 2023", "2023-05-08 2023-05-09"),
        ("on February 2nd", "2024-02-02 2024-02-03"),
        ("the 1st of January", "2024-01-01 2024-01-02"),
        ("2023-11-05", "2023-11-05 2023-11-06"),
        ("last Wednesday", "2024-03-06 2024-03-07"),
        ("what did I say on Monday", "2024-03-11 2024-03-12"),
        ("since January", "2024-01-01 2024-03-14"),
        ("since last week", "2024-03-04 2024-03-14"),
    ] {
        assert_eq!(period_in(query, &TimeZone::UTC).as_deref(), Some(days), "{query}");
    }
}

#[test]
fn other_words_name_no_time() {
    for query in [
        "May I ask something?",
        "book a table on Friday",
        "the last time that we spoke",
        "march them in 31 February",
        "99999999999 years ago",
        "since since since",
        "",
    ] {
        assert_eq!(period_in(query, &TimeZone::UTC), None, "{query}");
    }
}

#[test]
fn a_day_is_the_users_own() {
    let zone = TimeZone::fixed(jiff::tz::offset(-8));
    let yesterday = period_in("yesterday", &zone).unwrap();
    assert_eq!(yesterday, "2024-03-11T08:00:00Z 2024-03-12T08:00:00Z");
}
