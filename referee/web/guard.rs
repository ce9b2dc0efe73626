//! Secrets, and what every request must pass before its body is read.

use std::{fmt, sync::Arc};

use axum::{
    extract::{ConnectInfo, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use kalah::Side;
use subtle::ConstantTimeEq;

use super::{address::Names, connections::Trust, lobby::Lobby, room::Room, routes};

/// The unguessable part of a link.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Secret(u128);

impl Secret {
    pub(super) fn new() -> Secret {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the kernel supplies random bytes");
        Secret(u128::from_le_bytes(bytes))
    }

    /// Takes as long wherever the first difference is.
    pub(super) fn matches(self, offered: &str) -> bool {
        self.to_string().as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// Whose secret a request holds. A guest's opens each game in which it has a seat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visitor {
    Host,
    Guest(Secret),
}

impl Visitor {
    /// Whether this visitor moves for the seat that began with `side`. A seat with a guest is the guest's alone.
    pub(super) fn plays(self, side: Side, room: &Room) -> bool {
        match self {
            Visitor::Host => room.is_person(side) && room.invitations[side].is_none(),
            Visitor::Guest(secret) => room.invitations[side] == Some(secret),
        }
    }
}

/// A status, and the reason in words for the page to show.
pub(super) struct Refusal(pub StatusCode, pub String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, format!("{error:#}"))
    }
}

pub(super) fn forbidden(why: &str) -> Refusal {
    Refusal(StatusCode::FORBIDDEN, why.to_owned())
}

pub(super) async fn check(
    State((names, lobby)): State<(Arc<Names>, Arc<Lobby>)>,
    ConnectInfo(trust): ConnectInfo<Trust>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(request, &trust, &names, &lobby) {
        Ok(request) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn admit(mut request: Request, trust: &Trust, names: &Names, lobby: &Lobby) -> Result<Request, Refusal> {
    let headers = request.headers();
    let origins = names.origins(header_text(headers, "host").unwrap_or_default());
    if origins.is_empty() {
        return Err(forbidden(
            "this server does not go by that name; use the link that it printed, or give it --public-url",
        ));
    }
    if !headers.get_all(header::ORIGIN).iter().all(|origin| origins.iter().any(|ours| origin == ours)) {
        return Err(forbidden("requests from other sites are refused"));
    }
    if !routes::is_of_page(request.uri().path()) {
        let visitor = identify(headers, lobby)?;
        trust.grant();
        request.extensions_mut().insert(visitor);
    }
    Ok(request)
}

fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The page has a header of its own for the secret, since a proxy may need `Authorization` for its login.
pub(super) fn identify(headers: &HeaderMap, lobby: &Lobby) -> Result<Visitor, Refusal> {
    let bearer = || header_text(headers, "authorization")?.strip_prefix("Bearer ");
    let secret = header_text(headers, "kalah-secret").or_else(bearer).unwrap_or_default();
    lobby.visitor(secret).ok_or_else(|| match lobby.was_guest(secret) {
        true => forbidden("the host has closed this game"),
        false => forbidden("this link holds no valid secret: open the whole link that the server printed, or ask for a new one"),
    })
}
