//! The one page, with its style and script inside it, since nothing else is served without a secret.

use std::sync::LazyLock;

use axum::{
    http::header::CONTENT_SECURITY_POLICY,
    response::{Html, IntoResponse},
};

use super::secret::Secret;

macro_rules! files {
    ($($name:literal),*) => { [$(include_str!(concat!("page/", $name))),*] };
}

/// The modules joined into one. Their top-level names are distinct, so the imports can simply go.
static SCRIPT: LazyLock<String> = LazyLock::new(|| {
    let modules = files![
        "dom.js",
        "state.js",
        "server.js",
        "words.js",
        "pieces.js",
        "look.js",
        "board.js",
        "animation.js",
        "seats.js",
        "moves.js",
        "graph.js",
        "analysis.js",
        "editor.js",
        "shelf.js",
        "keys.js",
        "controls.js",
        "main.js"
    ];
    let lines = modules.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n")
});

pub(crate) async fn serve() -> impl IntoResponse {
    let nonce = Secret::new();
    let style = files!["page.css", "board.css"].concat();
    let page = include_str!("page/index.html")
        .replace("<!-- style -->", &format!("<style nonce=\"{nonce}\">\n{style}</style>"))
        .replace(
            "<!-- script -->",
            &format!("<script type=\"module\" nonce=\"{nonce}\">\n{}\n</script>", *SCRIPT),
        );
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    ([(CONTENT_SECURITY_POLICY, policy)], Html(page))
}
