//! Tables of sentences for each rule, and random text for all of them.

mod capture;
mod changes;
mod classify;
mod compare;
mod random;
mod screen;

fn predicates() -> Vec<String> {
    ["name", "timezone", "home_city", "employer", "favorite_editor"].map(String::from).into()
}

/// Checks a whole table, and names every row that fails.
#[track_caller]
fn each<R: std::fmt::Debug, T: std::fmt::Debug + PartialEq>(
    rows: impl IntoIterator<Item = R>,
    got_and_wanted: impl Fn(&R) -> (T, T),
) {
    let check = |row| {
        Some(got_and_wanted(&row))
            .filter(|(got, wanted)| got != wanted)
            .map(|(got, _)| format!("{row:?} gave {got:?}"))
    };
    let wrong: Vec<String> = rows.into_iter().filter_map(check).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
