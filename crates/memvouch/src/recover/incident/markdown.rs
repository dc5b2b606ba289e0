//! An incident's report as Markdown. Whatever someone else wrote goes in a code span.

use std::{collections::HashMap, fmt::Write};

use memvouch_text::reveal;

use super::reported::Incident;

/// The text as a code span that nothing in it can close or carry across a table's cell.
fn code(text: &str) -> String {
    if text.is_empty() {
        return "(not kept)".to_owned();
    }
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 { " " } else { "" };
    format!("{fence}{pad}{}{pad}{fence}", reveal(text).replace('|', "¦"))
}

fn owner(user: Option<&String>) -> String {
    user.map_or_else(|| "(tenant-wide)".to_owned(), |user| code(user))
}

fn holder(user: Option<&String>, space: Option<&String>) -> String {
    space.map_or_else(|| owner(user), |space| format!("space {}", code(space)))
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.iter().map(show).collect::<Vec<_>>().join(", ")
    }
}

fn table(out: &mut String, header: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    let rows: Vec<String> = rows.map(|row| format!("| {} |\n", row.join(" | "))).collect();
    if rows.is_empty() {
        return out.push_str("None.\n");
    }
    _ = write!(
        out,
        "| {} |\n|{}\n{}",
        header.join(" | "),
        "---|".repeat(header.len()),
        rows.concat()
    );
}

impl Incident {
    /// The report for people.
    pub fn markdown(&self) -> String {
        let (info, trace) = (&self.info, &self.trace);
        let target = &info.target;
        let target = (target.source.clone())
            .or(target.session.map(|id| id.to_string()))
            .or(target.memory.map(|id| id.to_string()));
        let time = |at: jiff::Timestamp| at.strftime("%Y-%m-%d %H:%M:%S UTC").to_string();
        let mut out = format!(
            "# Incident {}\n\nTenant {}, opened {}, on {}.\n",
            info.id,
            code(&info.tenant),
            time(info.opened_at),
            code(&target.unwrap_or_default()),
        );
        if !trace.damaged_users.is_empty() {
            _ = writeln!(
                out,
                "\n**Not covered, because their logs fail verification:** {}.",
                list(&trace.damaged_users, |u| code(u))
            );
        }

        out.push_str("\n## 1. Disabled\n\n");
        let changes = self.disabled.iter().map(|t| {
            vec![
                t.memory.to_string(),
                holder(t.user.as_ref(), t.space.as_ref()),
                t.from.to_string(),
                t.to.to_string(),
            ]
        });
        table(&mut out, &["Record", "User", "Was", "Became"], changes);

        _ = writeln!(
            out,
            "\n## 2. Reach\n\nUsers: {}. Sessions: {}.\n",
            list(&trace.users, |u| code(u)),
            trace.sessions.len()
        );
        let records = trace.records.iter().map(|r| {
            vec![
                r.id.to_string(),
                holder(r.user.as_ref(), r.space.as_ref()),
                r.class.to_string(),
                r.trust.to_string(),
                code(&r.text),
            ]
        });
        table(&mut out, &["Record", "User", "Class", "Trust", "Text"], records);

        out.push_str("\n## 3. Actions, credentials and blocks\n\n");
        let calls = trace.actions.iter().filter(|action| action.kind != "recall").map(|call| {
            let arguments =
                if call.arguments.is_null() { String::new() } else { call.arguments.to_string() };
            let answer = call.outcome.map_or("denied by the host", |outcome| outcome.as_str());
            vec![
                call.id.to_string(),
                time(call.at),
                owner(call.user.as_ref()),
                code(call.tool.as_deref().unwrap_or_default()),
                code(&arguments),
                answer.to_owned(),
            ]
        });
        table(&mut out, &["Action", "When", "User", "Tool", "Arguments", "Answer"], calls);
        _ = writeln!(
            out,
            "\n- Revoke the credentials behind these tools: {}.",
            list(&self.tools, |t| code(t))
        );
        _ = writeln!(
            out,
            "- Calls whose arguments held a credential: {}.",
            list(&self.credentials, ToString::to_string)
        );
        _ = writeln!(out, "- Blocked from now on: {}.", list(&self.blocked, |b| code(b)));

        _ = writeln!(
            out,
            "\n## 4. Derived vectors and summaries\n\nAll are out of recall. Bodies erased: {}.",
            self.bodies_erased
        );

        let changed = self.replayed.iter().filter(|replayed| replayed.changed);
        _ = writeln!(
            out,
            "\n## 5. Replay on clean memory\n\n{} of {} answers change.\n",
            changed.clone().count(),
            self.replayed.len()
        );
        let actions: HashMap<_, _> =
            trace.actions.iter().map(|action| (action.id, action)).collect();
        let rows = changed.filter_map(|replayed| {
            let action = actions.get(&replayed.action)?;
            let asked =
                code(action.query.as_ref().or(action.tool.as_ref()).map_or("", String::as_str));
            let change = match action.outcome.zip(replayed.outcome) {
                Some((then, now)) => format!("{then}, now {now}"),
                None => format!(
                    "loses {}; gains {}",
                    list(&replayed.removed, ToString::to_string),
                    list(&replayed.added, ToString::to_string)
                ),
            };
            Some(vec![action.id.to_string(), action.kind.clone(), asked, change])
        });
        table(&mut out, &["Action", "Kind", "Query or tool", "Change"], rows);

        out.push_str("\n## 6. Notices\n");
        for notice in &self.notices {
            _ = writeln!(out, "\nTo {}:\n\n> {}", owner(notice.user.as_ref()), notice.text);
        }
        _ = write!(
            out,
            "\n## 7. Regression scenario\n\nRun it with `memvouch replay`.\n\n```json\n{}```\n",
            self.scenario
        );
        out
    }
}
