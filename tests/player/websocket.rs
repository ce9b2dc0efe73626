//! The player on a `kgp` server that speaks WebSocket, on loopback.

use std::{
    io::{Read, Write},
    net::TcpListener,
    process::Command,
    sync::Arc,
    thread,
};

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use tungstenite::{Message, WebSocket};

use crate::support::{Dialogue, player, run};

const TOKEN: &str = "s3cret-t0ken";

fn client(scheme: &str, listener: &TcpListener) -> Command {
    let url = format!("{scheme}://127.0.0.1:{}/socket", listener.local_addr().unwrap().port());
    let mut command = player(&format!("--protocol kgp --name Ann --connect {url}"));
    command.env("KGP_TOKEN", TOKEN);
    command
}

/// Greets the client, and has it answer one state.
fn serve<S: Read + Write>(stream: S) -> WebSocket<S> {
    let Ok(mut socket) = tungstenite::accept(stream) else { panic!("no handshake") };
    let mut exchange = |line: &str, last: &str| {
        socket.send(Message::text(line)).unwrap();
        let heard = std::iter::repeat_with(|| socket.read().unwrap().into_text().unwrap().to_string());
        String::from_iter(heard.take_while(|line| line != last))
    };
    let signed = format!("set info:name \"Ann\"\r\nset auth:token \"{TOKEN}\"\r\n");
    assert_eq!(exchange("2 kgp 1 0 1\r\n", "mode freeplay\r\n"), signed);
    assert!(exchange("4 state <3,0,0,0,0,1,1,1,1>", "@4 yield\r\n").ends_with("@4 move 3\r\n"));
    socket
}

#[test]
fn it_signs_in_again_after_each_drop_with_a_growing_pause_and_never_shows_the_token() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (client, accept) = (Dialogue::with(&mut client("ws", &listener)), || listener.accept().unwrap().0);
    drop(serve(accept()));
    drop(accept());
    let mut socket = serve(accept());
    socket.send(Message::text(format!("error \"bad {TOKEN}\"\r\nwhat {TOKEN}\r\ngoodbye\r\n"))).unwrap();
    let stderr = client.finish();
    let ends = ["again in 0.5 s", "again in 1 s", "\"bad [token]\"", "\"what [token]\""];
    assert!(
        stderr.lines().count() == 4 && stderr.lines().zip(ends).all(|(line, end)| line.ends_with(end)),
        "{stderr}"
    );
}

#[test]
fn a_certificate_must_be_trusted_and_must_name_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let certified = |name: &str| rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
    for (name, is_trusted, code) in
        [("127.0.0.1", true, 0), ("127.0.0.1", false, 2), ("other.invalid", true, 2)]
    {
        let (listener, own, roots) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), certified(name), folder.path().join("roots"));
        std::fs::write(&roots, if is_trusted { own.cert.pem() } else { certified(name).cert.pem() }).unwrap();
        #[allow(deprecated, reason = "a test server needs no post-quantum key exchange")]
        let config = ServerConfig::builder().with_no_client_auth();
        let config = config.with_single_cert(vec![own.cert.der().clone()], own.signing_key.into()).unwrap();
        let mut command = client("wss", &listener);
        let ran = thread::scope(|scope| {
            scope.spawn(|| {
                let mut stream = StreamOwned::new(
                    ServerConnection::new(Arc::new(config)).unwrap(),
                    listener.accept().unwrap().0,
                );
                match code {
                    0 => serve(stream).send(Message::text("goodbye")).unwrap(),
                    _ => assert!(stream.read(&mut [0]).is_err(), "no request is sent"),
                }
            });
            run(command.env("SSL_CERT_FILE", &roots), "")
        });
        assert!(
            ran.code == Some(code) && ran.stderr.contains("certificate") == (code == 2),
            "{}",
            ran.stderr
        );
    }
}
