//! What the server refuses.

use std::{
    fs,
    io::{Read, Write},
    process::Command,
};

use serde_json::json;

use crate::{
    client::Server,
    programs::{REFEREE, START},
};

#[test]
fn only_the_bare_page_needs_no_secret() {
    let server = Server::start(".", &[]);
    let page = server.raw("GET /", "Host: localhost\r\n", "");
    assert_eq!(page.status, 200);
    assert!(page.head.contains("default-src 'none'") && !page.body.contains(&server.secret));
    let longer = server.secret.clone() + "0";
    for request in [
        "GET /api/games",
        "POST /api/games",
        "GET /api/games/1",
        "POST /api/games/1",
        "DELETE /api/games/1",
        "GET /api/games/1/record",
        "POST /api/records",
        "DELETE /api/guests",
        "POST /api/positions",
        "GET /anything",
    ] {
        server.raw(request, "Host: localhost\r\n", "").assert_refused(403, "secret");
        for wrong in ["", &server.secret[..31], &longer, &"0".repeat(32)] {
            server.send_as(wrong, request, "").assert_refused(403, "secret");
        }
    }
    assert_ne!(server.secret, Server::start(".", &[]).secret);
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_secret() {
    for args in [&[][..], &["--lan"]] {
        let server = Server::start(".", args);
        let status = |path: &str, headers: &str| {
            let headers = format!("{headers}Authorization: Bearer {}\r\n", server.secret);
            server.raw(&format!("GET {path}"), &headers, "").status
        };
        for path in ["/", "/api/games"] {
            assert_eq!(status(path, "Host: localhost:9\r\nOrigin: http://localhost:9\r\n"), 200);
            for headers in [
                "",
                "Host: other.invalid\r\n",
                "Host: localhost.other.invalid\r\n",
                "Host: localhost:9\r\nOrigin: http://localhost:10\r\n",
                "Host: localhost\r\nOrigin: null\r\n",
            ] {
                assert_eq!(status(path, headers), 403, "{headers}");
            }
        }
    }
}

#[test]
fn it_listens_beyond_loopback_only_when_told_to() {
    let loopback = format!("{:08X}", u32::from_ne_bytes([127, 0, 0, 1]));
    for (args, address) in [(&[][..], loopback.as_str()), (&["--lan"], "00000000")] {
        let server = Server::start(".", args);
        let listening = format!("{address}:{:04X} 00000000:0000 0A", server.port);
        assert!(fs::read_to_string("/proc/net/tcp").unwrap().contains(&listening));
    }
}

#[test]
fn a_guest_has_its_own_seat_and_nothing_else() {
    let server = Server::start(".", &[]);
    let game = server.act(json!({"action": "invite", "side": "MIN"})).json();
    let guest = game["seats"][0]["invitation"].as_str().unwrap();
    let another = json!({"position": START, "capture": "empty", "after": 1, "alone": true}).to_string();
    server.send("POST /api/games", &another).json();
    server.act(json!({"action": "seat", "side": "MAX", "choice": "human"})).json();
    let game = server.act(json!({"action": "invite", "side": "MAX"})).json();
    let other_guest = game["seats"][1]["invitation"].as_str().unwrap();

    let first_move = json!({"action": "move", "bowl": 0, "at": 0});
    server.act(first_move.clone()).assert_refused(403, "does not allow");
    server.act(json!({"action": "try", "bowl": 0, "at": 0})).assert_refused(403, "does not allow");
    for action in [
        first_move.clone(),
        json!({"action": "name", "side": "MIN", "name": "x"}),
        json!({"action": "undo"}),
        json!({"action": "seat", "side": "MIN", "choice": "random"}),
        json!({"action": "invite", "side": "MIN"}),
        json!({"action": "try", "bowl": 0, "at": 0}),
        json!({"action": "promote", "at": 0}),
    ] {
        server
            .send_as(other_guest, "POST /api/games/1", &action.to_string())
            .assert_refused(403, "does not allow");
    }
    for request in ["POST /api/games", "POST /api/records", "DELETE /api/games/1", "DELETE /api/guests"] {
        server.send_as(guest, request, &another).assert_refused(403, "only the host");
    }
    server.send_as(guest, "GET /api/games/2", "").assert_refused(404, "no such game");
    assert_eq!(server.send_as(guest, "GET /api/games", "").json()["games"].as_array().unwrap().len(), 1);

    let seen = server.send_as(guest, "POST /api/games/1", &first_move.to_string());
    assert_eq!(seen.json()["at"], 1);
    assert!(!seen.body.contains(other_guest) && !seen.body.contains(&server.secret));
    server.act(json!({"action": "seat", "side": "MIN", "choice": "random"})).json();
    server.send_as(guest, "GET /api/games/1", "").assert_refused(403, "secret");

    // A guest comes along to a new game, and loses both when its link is taken back.
    let rematch = server.open(json!({"position": START, "seats": ["human", "human"]}));
    assert_eq!(server.send_as(other_guest, "GET /api/games/1", "").json()["newest"], rematch);
    assert_eq!(server.send("DELETE /api/guests", &json!(other_guest).to_string()).status, 200);
    server.send_as(other_guest, "GET /api/games", "").assert_refused(403, "secret");
}

#[test]
fn neither_a_request_nor_a_record_can_name_a_program() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(&folder, &[]);
    for choice in ["touch ran", "program:0", "absent"] {
        server
            .act(json!({"action": "seat", "side": "MIN", "choice": choice}))
            .assert_refused(400, "no such player");
    }
    let mut record = server.send("GET /api/games/1/record", "").json();
    record["players"]["MIN"] = json!({"name": "touch ran", "kind": "program"});
    server.send("POST /api/records", &record.to_string()).json();
    server.send("POST /api/games/2", r#"{"action": "step"}"#).json();
    let stalled = server.until_in(2, |game| game["notice"].is_string());
    assert!(stalled["notice"].as_str().unwrap().starts_with("touch ran is not on this server"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn requests_and_games_are_capped() {
    let server = Server::start(".", &["--position", "1 0 2 0 MIN"]);
    server.send("POST /api/games/1", &" ".repeat(4097)).assert_refused(413, "4 KiB");
    server.send("POST /api/records", &" ".repeat((1 << 20) + 1)).assert_refused(413, "1024 KiB");
    server.send("DELETE /api/games/1", "").assert_refused(400, "the last game");
    let another = json!({"position": START, "capture": "empty", "after": 1}).to_string();
    for id in 2..=100 {
        assert_eq!(server.send("POST /api/games", &another).json()["id"], id);
    }
    server.send("POST /api/games", &another).assert_refused(400, "100 games are open");
    assert_eq!(server.send("DELETE /api/games/5", "").status, 200);
    assert_eq!(server.send("POST /api/games", &another).json()["id"], 101);
}

#[test]
fn idle_connections_make_room_and_shut_nobody_out() {
    let server = Server::start(".", &[]);
    let request =
        format!("GET /api/games HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n", server.secret);
    let mut host = server.connect();
    write!(host, "{request}\r\n").unwrap();
    host.read_exact(&mut [0]).unwrap();

    let idle: Vec<_> = (0..200).map(|_| server.connect()).collect();
    // The host's is one of the 128.
    for mut oldest in &idle[..200 - 127] {
        assert_eq!(oldest.read(&mut [0]).unwrap(), 0);
    }
    assert_eq!(server.send("GET /api/games", "").status, 200);
    for mut open in [&host, &idle[199]] {
        let mut reply = String::new();
        write!(open, "{request}Connection: close\r\n\r\n").unwrap();
        open.read_to_string(&mut reply).unwrap();
        assert!(reply.contains("HTTP/1.1 200"), "{reply}");
    }
}

#[test]
fn a_bad_action_names_its_fault_and_changes_nothing() {
    let server = Server::start(".", &[]);
    let before = server.send("GET /api/games/1/record", "").body;
    for (action, why) in [
        (json!({"action": "move", "bowl": 6, "at": 0}), "6 is a kalah"),
        (json!({"action": "move", "bowl": -1, "at": 0}), "malformed"),
        (json!({"action": "try", "bowl": 7, "at": 0}), "bowl 7 is MAX's"),
        (json!({"action": "jump", "at": 0, "end": 1}), "not in this game"),
        (json!({"action": "promote", "at": 1}), "not in this game"),
        (json!({"action": "name", "side": "MIN", "name": " "}), "1 to 40"),
        (json!({"action": "name", "side": "MIN", "name": "a\u{1b}[2J"}), "control"),
        (json!({"action": "undo"}), "nothing to undo"),
        (json!({"action": "redo"}), "nothing to redo"),
        (json!({"action": "step"}), "no engine or program"),
        (json!({"action": "invite", "side": "MAX"}), "only a person's seat"),
    ] {
        server.act(action).assert_refused(400, why);
    }
    let big = |bowls: usize, stones: &str| format!("{} 0 ", stones.repeat(bowls)).repeat(2) + "MIN";
    for (position, why) in [
        ("0 1 1 0 MIN", "already over"),
        ("1 0 x 0 MIN", "a count of stones"),
        (&big(17, "1 "), "1 to 16 bowls a side, not 17"),
        (&big(6, "84 "), "at most 1000 stones, not 1008"),
    ] {
        server.try_open(json!({"position": position})).assert_refused(400, why);
        if why.contains(", not") {
            let record = before.replace(START, position);
            server.send("POST /api/records", &record).assert_refused(400, why);
        }
    }
    assert_eq!(server.send("GET /api/games/1/record", "").body, before);
    server.sow(2);
    server.act(json!({"action": "move", "bowl": 0, "at": 0})).assert_refused(400, "moved on");
}

#[test]
fn a_wrong_call_exits_with_2() {
    let server = Server::start(".", &[]);
    let taken = server.port.to_string();
    for (args, why) in [
        (&["./missing"][..], "no such file"),
        (&["perfect"], "is no program"),
        (&["--bowls", "17"], "1 to 16 bowls"),
        (&["--public-url", "hub.invalid"], "must begin with http"),
        (&["--public-url", "https://hub.invalid/?token=1"], "only a host, a port and a path"),
        (&["--games", "/dev/null/games"], "cannot keep games in"),
        (&["--port", &taken], "cannot listen on port"),
    ] {
        let output = Command::new(REFEREE).arg("serve").args(args).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(why), "{output:?}");
    }
}

#[test]
fn a_public_url_adds_its_host_and_origin_and_no_other() {
    let server =
        Server::start(".", &["--lan", "--public-url", "HTTPS://Hub.invalid:443/user/Ann/proxy/6404/"]);
    assert_eq!(server.printed.matches(" https://hub.invalid/user/Ann/proxy/6404/#").count(), 2);
    for (host, origin, status) in [
        ("hub.invalid", "https://hub.invalid", 200),
        ("127.0.0.1:9", "https://hub.invalid", 200),
        ("localhost:9", "http://localhost:9", 200),
        ("hub.invalid", "http://hub.invalid", 403),
        ("hub.invalid", "https://hub.invalid:8443", 403),
        ("hub.invalid", "https://hub.invalid.other.invalid", 403),
        ("other.invalid", "https://hub.invalid", 403),
        ("a.hub.invalid", "https://a.hub.invalid", 403),
    ] {
        let headers = format!("Host: {host}\r\nOrigin: {origin}\r\nKalah-Secret: {}\r\n", server.secret);
        assert_eq!(server.raw("GET /api/games", &headers, "").status, status, "{headers}");
    }
    server.raw("GET /api/games", "Host: hub.invalid\r\n", "").assert_refused(403, "secret");
}

#[test]
fn every_file_of_the_page_is_served_as_it_is() {
    let server = Server::start(".", &[]);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/referee/web/page")).unwrap() {
        let file = entry.unwrap().path();
        let path = match file.file_name().unwrap().to_str().unwrap() {
            "types.js" => continue,
            "index.html" => "/".to_owned(),
            name => format!("/page/{name}"),
        };
        let served = server.raw(&format!("GET {path}"), "Host: localhost\r\n", "");
        assert_eq!(served.body, fs::read_to_string(file).unwrap(), "{path}");
    }
}

#[test]
fn a_wrong_file_gets_plain_words() {
    let server = Server::start(".", &[]);
    for file in ["", "[1, 2]", "\"text\"", "{}", "name,mark\nAnn,7", "<!doctype html>"] {
        server.send("POST /api/records", file).assert_refused(400, "no record of a game");
    }
}
