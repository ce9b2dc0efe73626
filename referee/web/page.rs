//! The page's files, served as they are. They hold nothing of any game, so they need no secret.

use axum::{
    Router,
    http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    routing::get,
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! files {
    ($($kind:literal: $($name:literal)*;)*) => {
        &[
            ("/", "text/html", include_str!("page/index.html")),
            $($((concat!("/page/", $name), $kind, include_str!(concat!("page/", $name))),)*)*
        ]
    };
}

/// Each file's path, media type and text.
const FILES: &[(&str, &str, &str)] = files! {
    "text/css": "board.css" "page.css";
    "text/javascript": "analysis.js" "animation.js" "board.js" "controls.js" "dom.js" "editor.js" "games.js"
        "graph.js" "input.js" "keys.js" "main.js" "moves.js" "pieces.js" "preferences.js" "seats.js" "server.js"
        "state.js" "words.js";
};

pub(super) fn has(path: &str) -> bool {
    FILES.iter().any(|file| file.0 == path)
}

pub(super) fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.iter().fold(Router::new(), |router, &(path, kind, text)| {
        let headers =
            [(CONTENT_TYPE, format!("{kind}; charset=utf-8")), (CONTENT_SECURITY_POLICY, POLICY.to_owned())];
        router.route(path, get((headers, text)))
    })
}
