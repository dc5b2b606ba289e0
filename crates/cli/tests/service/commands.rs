//! The commands as an operator types them.

use memvouch_store::{Postgres, Reader, testing::Database};

use crate::*;

/// The exit status, and standard output or, after a failure, standard error.
fn run(mut command: Command, arguments: &str) -> (i32, String) {
    let output = command.args(arguments.split(' ')).output().unwrap();
    let said = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(said).unwrap())
}

#[track_caller]
fn run_json(command: Command, arguments: &str) -> Value {
    let (status, said) = run(command, &format!("--json {arguments}"));
    assert_eq!(status, 0, "{said}");
    serde_json::from_str(&said).unwrap()
}

#[test]
fn tokens_are_created_listed_and_revoked_while_the_server_runs() {
    let home = tempfile::tempdir().unwrap();
    let cli = || memvouch(home.path().join("store"), home.path());
    let server = Serving::start(cli(), &home.path().join("log"), &[]);
    let whoami = |token: &str| request(&http(), &format!("{}/v1/whoami", server.url), token, None);

    let host = run_json(cli(), "token create --actor host --tenant acme --name web --expires 90d");
    let (token, id) = (host["token"].as_str().unwrap(), host["id"].as_str().unwrap());
    assert!(host["expires_at"].is_string());
    assert_eq!(whoami(token).unwrap().1["tenant"], "acme");
    let (_, plain) = run(cli(), "token create --actor user --user ana");
    assert_eq!(whoami(plain.trim()).unwrap().1["user"], "ana");

    assert_eq!(run_json(cli(), "token list")["tokens"].as_array().unwrap().len(), 2);
    assert_eq!(run(cli(), &format!("token revoke {id} --tenant globex")).0, 2);
    assert_eq!(run_json(cli(), &format!("token revoke {id}"))["revoked"], true);
    assert_eq!(whoami(token).unwrap().0, 401);
    let (_, listed) = run(cli(), "token list --tenant acme");
    assert_eq!(listed, format!("{id}  host      tenant acme, named web, revoked\n"));
}

#[test]
fn a_mistake_is_named_and_exits_2() {
    let home = tempfile::tempdir().unwrap();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let in_use = format!("serve --listen {}", taken.local_addr().unwrap());
    for (arguments, cause) in [
        ("token create --actor agent", "possible values"),
        ("token create --actor user", "--user"),
        ("token create --actor host --expires soon", "such as 90d"),
        ("token create --actor host --expires 2020-01-01", "in the future"),
        ("setup", "postgres://"),
        (&in_use, "cannot listen"),
        ("serve --listen 127.0.0.1:0 --public-url memory.example", "https://"),
        ("serve --jwks keys.json", "--jwt-issuer"),
    ] {
        let (status, said) = run(memvouch(home.path().join("store"), home.path()), arguments);
        assert!(status == 2 && said.contains(cause), "{arguments}: {status} {said}");
    }
}

#[cfg(unix)]
#[test]
fn the_log_is_json_without_text_or_secrets_and_sigterm_ends_it_cleanly() {
    let home = tempfile::tempdir().unwrap();
    let (log, events) = (home.path().join("log"), home.path().join("events"));
    let cli = || memvouch(home.path().join("store"), home.path());
    let token = run(cli(), "token create --actor host").1.trim().to_owned();
    let flags = ["--log", "debug", "--security-log", events.to_str().unwrap()];
    let mut server = Serving::start(cli(), &log, &flags);
    let send = |path: &str, body: Option<(&Value, &str)>| {
        request(&http(), &format!("{}{path}", server.url), &token, body).unwrap().0
    };
    let words = json!({"user": "ana", "text": "I keep a quokka."});
    assert_eq!(send("/v1/memories", Some((&words, "1"))), 200);
    assert_eq!(send("/v1/memories?user=ana&contains=quokka", None), 200);
    assert_eq!(send("/v1/memories", Some((&json!({"quokka": 1}), "2"))), 422);

    Command::new("sh").arg("-c").arg(format!("kill {}", server.child.id())).status().unwrap();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    let [log, events] = [log, events].map(|file| std::fs::read_to_string(file).unwrap());
    assert!([&log, &events].iter().all(|text| !text.contains("quokka") && !text.contains("mvt_")));
    assert!(events.contains("record_written"));
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let statuses = Vec::from_iter(lines.iter().filter_map(|line| line["status"].as_u64()));
    assert_eq!(statuses, [200, 200, 422]);
    assert_eq!(lines.last().unwrap()["message"], "stopped");
}

#[test]
fn a_refused_jwt_logs_its_cause_and_not_itself() {
    let home = tempfile::tempdir().unwrap();
    let jwks = concat!(env!("CARGO_MANIFEST_DIR"), "/../server/tests/http/jwt.json");
    let made: Value = serde_json::from_slice(&std::fs::read(jwks).unwrap()).unwrap();
    let (token, log) = (made["tokens"]["ES512"].as_str().unwrap(), home.path().join("log"));
    let flags = ["--jwks", jwks, "--jwt-issuer", "https://id.example", "--jwt-audience", "other"];
    for (flags, cause) in [(&flags[..], "`aud` lacks --jwt-audience"), (&[], "has no --jwks")] {
        let server = Serving::start(memvouch(home.path().join("store"), home.path()), &log, flags);
        let url = format!("{}/v1/whoami", server.url);
        let (status, reply) = request(&http(), &url, token, None).unwrap();
        assert!(status == 401 && !reply.to_string().contains(cause));
        let logged = std::fs::read_to_string(&log).unwrap();
        assert!(logged.contains(cause), "{logged}");
        assert!(token.split('.').all(|part| !logged.contains(part)));
    }
}

#[test]
fn setup_gives_a_role_that_writes_and_one_that_cannot() {
    let Some(database) = Database::create() else { return };
    let home = tempfile::tempdir().unwrap();
    let urls = [database.writer_url(), database.reader_url()];
    let [writer, reader] = urls.each_ref().map(|url| url.split(['/', ':']).nth(3).unwrap());
    let mut setup = memvouch(database.owner_url(), home.path());
    setup.env("MEMVOUCH_WRITER_PASSWORD", "pass-w").env("MEMVOUCH_READER_PASSWORD", "pass-r");
    let (status, said) = run(setup, &format!("setup --writer {writer} --reader {reader}"));
    assert!(status == 0 && !said.contains("pass-w"), "{said}");

    let place = urls[0].split_once('@').unwrap().1;
    let writer = format!("postgres://{writer}:pass-w@{place}");
    let reader = format!("postgres://{reader}:pass-r@{place}");
    run_json(memvouch(writer, home.path()), "token create --actor host --tenant acme");
    let (status, said) = run(memvouch(&reader, home.path()), "token create --actor host");
    assert!(status == 4 && said.contains("permission denied"), "{said}");
    assert_eq!(Postgres::connect(&reader).unwrap().tenants().unwrap(), ["", "acme"]);
}
