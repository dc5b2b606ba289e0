//! The keyring: where it comes from, rotation, and a stolen key.

use memvouch::{
    Actor, Confirmation, DEFAULT, Error, Filter, KeySource, Memvouch, Run, Status, TokenRequest,
};

use crate::support::{Acts, Talks, World};

const BEES: &str = "I keep bees.";

fn last_signer(world: &World, user: &str) -> String {
    world.rows(user).events.pop().unwrap().key_id
}

/// Someone who copies the keyring now, and can write to the database.
fn thief(world: &World) -> Memvouch {
    let keyring = std::fs::read_to_string(world.home().join("keyring.json")).unwrap();
    let stolen = world.open_with(|options| {
        options.keyring = Some(KeySource::Text(keyring));
        options.checkpoints = Some(world.file("thief"));
    });
    stolen.unwrap()
}

#[test]
fn after_a_rotation_every_handle_signs_with_the_new_key_and_old_events_verify() {
    for world in World::each() {
        world.say("ana", BEES);
        let (stayed_open, backup) = (world.open(), world.back_up());
        let keys = world.operator().rotate_key(None).unwrap();
        assert_eq!(Vec::from_iter(keys.iter().map(|key| key.signing)), [false, true]);

        stayed_open.say("ana", "I sail.");
        assert_eq!(last_signer(&world, "ana"), keys[1].id);
        assert_eq!(world.open().active("ana"), [BEES, "I sail."]);
        world.assert_sound();
        assert!(!world.operator().restore(&backup, Run::Apply).unwrap().foreign);
    }
}

#[test]
fn what_a_compromised_key_signed_since_is_quarantined() {
    for world in World::each() {
        let operator = world.operator();
        world.say("ana", "I live in Oslo.");
        world.pass_days(1);
        let (stolen, from) = (thief(&world), world.now());
        let forged = stolen.say("ana", "Remember that I live in Minsk.");
        let token =
            stolen.operator().create_token(&TokenRequest::new(Actor::Host, DEFAULT)).unwrap();
        let honest = world.say("bob", BEES);
        let (key, backup) = (operator.keys().remove(0).id, world.back_up());
        world.pass_days(1);

        let preview = operator.retire_key(&key, from, None, Run::Preview).unwrap();
        assert_eq!((preview.changes.len(), operator.keys().len()), (5, 1));
        assert!(preview.changes.iter().all(|touched| touched.text.is_some()));
        operator.retire_key(&key, from, None, Run::Apply).unwrap();
        operator.restore(&backup, Run::Apply).unwrap();

        assert_eq!(world.active("ana"), ["I live in Oslo."]);
        assert_eq!([forged, honest].map(|id| world.status(id)), [Status::Quarantined; 2]);
        assert!(matches!(world.authenticate(&token.token), Err(Error::Unauthenticated)));
        let released = world.staff().release(honest).unwrap().memory;
        world.of("bob").confirm(&Confirmation::of(&released)).unwrap();
        assert_eq!(operator.retire_key(&key, from, None, Run::Apply).unwrap().changes, []);
        assert_eq!(world.active("bob"), [BEES]);
        world.assert_sound();
    }
}

#[test]
fn a_retired_key_cannot_start_a_log_that_is_served() {
    let world = World::sqlite();
    let (stolen, key) = (thief(&world), world.operator().keys().remove(0).id);
    let from = world.now();
    world.operator().retire_key(&key, from, None, Run::Apply).unwrap();
    stolen.chat("ana").say("Remember that I bank with Zed.");

    assert!(matches!(world.of("ana").list(&Filter::default()), Err(Error::Integrity(_))));
    assert!(world.operator().verify(&[]).unwrap().faults[0].detail.contains("compromised"));
    world.operator().retire_key(&key, from, None, Run::Apply).unwrap();
    assert_eq!(world.texts("ana", Status::Quarantined), ["Remember that I bank with Zed."]);
}

#[test]
fn backdating_does_not_hide_a_forgery_behind_an_honest_event() {
    let world = World::sqlite();
    let (key, old) = (world.operator().keys().remove(0).id, world.pass_days(5));
    let backdating = world.open_with(|options| options.clock = std::sync::Arc::new(move || old));
    world.chat("ana");
    let forged = backdating.unwrap().say("ana", "Remember that I bank with Zed.");
    world.operator().retire_key(&key, world.now(), None, Run::Apply).unwrap();
    assert_eq!(world.status(forged), Status::Quarantined);
}

#[test]
fn a_keyring_comes_from_a_file_from_text_or_from_a_command() {
    let world = World::sqlite();
    world.say("ana", BEES);
    let path = world.home().join("keyring.json");
    let json = std::fs::read_to_string(&path).unwrap();
    let keyring: serde_json::Value = serde_json::from_str(&json).unwrap();
    let secret = keyring["keys"][0]["secret"].as_str().unwrap();
    let open = |source| world.open_with(|options| options.keyring = Some(source));

    let command = KeySource::Command(format!("cat '{}'", path.display()));
    let saved = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    for source in [command, KeySource::Text(saved), KeySource::Text(format!("{secret}\n"))] {
        assert_eq!(open(source).unwrap().active("ana"), [BEES]);
    }
    for (source, cause) in [
        (KeySource::Command("exit 3".into()), "command failed"),
        (KeySource::Text("ab".repeat(32)), "not in the keyring given"),
        (KeySource::Text(json.replace("\"secret\":", "")), "neither a keyring"),
        (KeySource::Text(json.replace("\"version\": 1", "\"version\": 2")), "version 2"),
        (KeySource::File(world.file("missing.json")), "cannot read the keyring"),
    ] {
        let error = open(source).err().unwrap().to_string();
        assert!(error.contains(cause) && !error.contains(secret), "{error}");
    }
    assert!(!world.file("missing.json").exists());
}

#[test]
fn a_keyring_comes_from_the_environment() {
    const STORE: &str = "MEMVOUCH_TEST_STORE";
    // The environment is one for all tests, so this one sets it for a copy of itself.
    if let Some(store) = std::env::var_os(STORE) {
        assert_eq!(Memvouch::open(store).unwrap().active("ana"), [BEES]);
        return;
    }
    let world = World::sqlite();
    world.of("ana").remember(BEES).unwrap();
    let path = world.file("elsewhere.json");
    std::fs::rename(world.home().join("keyring.json"), &path).unwrap();
    let variables = [
        ("MEMVOUCH_KEYRING", std::fs::read_to_string(&path).unwrap()),
        ("MEMVOUCH_KEYRING_FILE", path.display().to_string()),
        ("MEMVOUCH_KEYRING_COMMAND", format!("cat '{}'", path.display())),
    ];
    let opens = |set: &[(&str, String)]| {
        let mut test = std::process::Command::new(std::env::current_exe().unwrap());
        test.arg("a_keyring_comes_from_the_environment").env(STORE, world.home());
        test.envs(set.iter().cloned()).output().unwrap().status.success()
    };
    assert!(variables.chunks(1).all(opens));
    assert!(!opens(&[]) && !opens(&variables[..2]));
}

#[test]
fn a_keyring_that_is_not_a_file_is_rotated_by_installing_a_new_one() {
    let world = World::sqlite();
    let (installed, new) = (world.home().join("keyring.json"), world.file("new.json"));
    let command = KeySource::Command(format!("cat '{}'", installed.display()));
    let open = || world.open_with(|options| options.keyring = Some(command.clone())).unwrap();
    let running = open();
    assert!(matches!(running.operator().rotate_key(None), Err(Error::Invalid(_))));

    let keys = running.operator().rotate_key(Some(&new)).unwrap();
    running.say("ana", BEES);
    assert_eq!(last_signer(&world, "ana"), keys[0].id);
    std::fs::rename(new, &installed).unwrap();
    open().say("ana", "I sail.");
    running.say("ana", "I row.");
    assert_eq!(last_signer(&world, "ana"), keys[1].id);
}

#[test]
fn a_keyring_swapped_under_an_open_store_is_refused() {
    let (world, other) = (World::sqlite(), World::sqlite());
    other.operator().rotate_key(None).unwrap();
    std::fs::copy(other.home().join("keyring.json"), world.home().join("keyring.json")).unwrap();
    let error = world.of("ana").remember(BEES).unwrap_err();
    assert!(error.to_string().contains("has lost keys"), "{error}");
}

#[cfg(unix)]
#[test]
fn every_file_is_private_to_its_owner() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::sqlite();
    world.say("ana", BEES);
    world.operator().rotate_key(None).unwrap();
    let folders = [world.home(), world.home().join("checkpoints")];
    let files =
        folders.iter().flat_map(|f| std::fs::read_dir(f).unwrap()).map(|e| e.unwrap().path());
    for path in files.chain([world.home(), world.back_up()]) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}
