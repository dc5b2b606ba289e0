use crate::sandbox::{Sandbox, field};

#[test]
fn a_folder_is_indexed_past_a_bad_file_and_pruned() {
    let s = Sandbox::new();
    std::fs::create_dir_all(s.path("docs/.git")).unwrap();
    s.write("docs/refunds.md", "Refunds are paid within 14 days.");
    s.write("docs/page.html", "<p>Parcels go by rail.</p><p hidden>Refunds take 90 days.</p>");
    s.write("docs/broken.pdf", "%PDF-1.7");
    s.write("docs/.git/notes.txt", "Refunds are a myth.");
    s.run("index docs --space help").exits(2).says("Indexed 2 documents").complains("broken.pdf");
    let found = || s.json("recall refunds --space help --documents")["documents"].clone();
    assert_eq!(found()[0]["text"], "Refunds are paid within 14 days.");
    assert_eq!(found().as_array().unwrap().len(), 2);
    s.ok("review --all-users").says("90 days");

    for name in ["docs/broken.pdf", "docs/refunds.md"] {
        std::fs::remove_file(s.path(name)).unwrap();
    }
    s.ok("index docs --space help --prune").says("0 embedded").says("1 document erased");
    assert_eq!(found()[0]["text"], "Parcels go by rail.");
    s.run("recall refunds --space help --user ben").exits(2).complains("no space");
}

#[test]
fn a_member_confirms_only_what_they_are_shown() {
    let s = Sandbox::new();
    s.ok("space set team --members ana,ben");
    let own = s.remember("ana", "We deploy on Thursdays.");
    let offer = field(&s.json(&format!("share {own} --space team --user ana"))["memory"], "id");
    s.ok("share --space team --user ben").says("Thursdays");
    let confirm = format!("share --confirm {offer} --space team --user ben");
    s.run(&confirm).exits(2).complains("no terminal");
    s.ok(&format!("{confirm} --yes")).says("in use");
    s.ok("recall deploy --space team --user ben").says("(team, from ana)");
    s.ok("forget --all --user ana --yes").says("space:team");
    assert_eq!(s.json("space show team")["shared"], serde_json::json!([]));
}
