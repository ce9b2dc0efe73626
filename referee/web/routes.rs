//! The page's files, and the requests that it makes. They are no public interface.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use axum::{
    Extension, Json, Router,
    body::{self, Body, Bytes},
    extract::{Path, Query, State},
    http::{
        HeaderMap, StatusCode,
        header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    },
    middleware,
    response::IntoResponse,
    routing::{delete, get, post},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::time::timeout;

use super::{
    action::Action,
    address::Names,
    guard::{self, Refusal, Visitor, forbidden},
    lobby::Lobby,
    setup::{self, Setup},
    shared::SharedRoom,
    store,
    view::{self, GameView, LobbyView},
};
use crate::{game::record, support::encoding};

const MOST_ACTION_BYTES: usize = 4096;
/// How long a request may wait for a change, or take over its body.
const TIMEOUT: Duration = Duration::from_secs(25);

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

/// Each file's path, media type and text. They hold nothing of any game, so they need no secret.
const FILES: &[(&str, &str, &str)] = files! {
    "text/css": "board.css" "page.css";
    "text/javascript": "analysis.js" "animation.js" "board.js" "controls.js" "dom.js" "editor.js" "games.js"
        "graph.js" "input.js" "keys.js" "main.js" "moves.js" "pieces.js" "preferences.js" "seats.js" "server.js"
        "state.js" "tree.js" "words.js";
};

#[derive(Serialize)]
struct Preview {
    counts: Vec<u32>,
}

type Shared = State<Arc<Lobby>>;
type Who = Extension<Visitor>;
type Reply<T> = Result<Json<T>, Refusal>;

#[derive(Serialize)]
struct Opened {
    id: u64,
}

pub(super) fn is_of_page(path: &str) -> bool {
    FILES.iter().any(|file| file.0 == path)
}

pub(super) fn router(lobby: Arc<Lobby>, names: Names) -> Router {
    let page = FILES.iter().fold(Router::new(), |router, &(path, kind, text)| {
        let headers =
            [(CONTENT_TYPE, format!("{kind}; charset=utf-8")), (CONTENT_SECURITY_POLICY, POLICY.to_owned())];
        router.route(path, get((headers, text)))
    });
    page.route("/api/games", get(list).post(open))
        .route("/api/games/{id}", get(watch).post(act).delete(close))
        .route("/api/games/{id}/record", get(save))
        .route("/api/guests", delete(dismiss))
        .route("/api/records", post(load))
        .route("/api/positions", post(preview))
        .layer(middleware::from_fn_with_state((Arc::new(names), lobby.clone()), guard::check))
        .with_state(lobby)
}

async fn read(body: Body, most: usize) -> Result<Bytes, Refusal> {
    let bytes = timeout(TIMEOUT, body::to_bytes(body, most)).await.context("the request took too long")?;
    let too_big = format!("that is too big: the most is {} KiB", most >> 10);
    bytes.map_err(|_| Refusal(StatusCode::PAYLOAD_TOO_LARGE, too_big))
}

async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T, Refusal> {
    Ok(serde_json::from_slice(&read(body, MOST_ACTION_BYTES).await?).context("the request is malformed")?)
}

fn find(lobby: &Lobby, visitor: Visitor, id: u64) -> Result<Arc<SharedRoom>, Refusal> {
    let shared = lobby.rooms_of(visitor).into_iter().find(|shared| shared.id == id);
    shared.ok_or_else(|| Refusal(StatusCode::NOT_FOUND, "there is no such game".to_owned()))
}

fn ensure_host(visitor: Visitor) -> Result<(), Refusal> {
    if visitor == Visitor::Host { Ok(()) } else { Err(forbidden("only the host can do that")) }
}

async fn list(State(lobby): Shared, Extension(visitor): Who) -> Json<LobbyView> {
    Json(view::of_lobby(&lobby, visitor))
}

async fn open(State(lobby): Shared, Extension(visitor): Who, body: Body) -> Reply<Opened> {
    ensure_host(visitor)?;
    let setup: Setup = read_json(body).await?;
    Ok(Json(Opened { id: lobby.open_after(&*find(&lobby, visitor, setup.after)?, &setup)?.id }))
}

/// The body holds the guest's secret.
async fn dismiss(State(lobby): Shared, Extension(visitor): Who, body: Body) -> Result<(), Refusal> {
    ensure_host(visitor)?;
    lobby.dismiss(&read_json::<String>(body).await?);
    Ok(())
}

/// A typed position, read as it would be for a game.
async fn preview(Extension(visitor): Who, body: Body) -> Reply<Preview> {
    ensure_host(visitor)?;
    Ok(Json(Preview { counts: setup::read_start(&read_json::<String>(body).await?)?.counts() }))
}

async fn load(State(lobby): Shared, Extension(visitor): Who, body: Body) -> Reply<Opened> {
    ensure_host(visitor)?;
    let bytes = read(body, (record::MOST_MIB << 20) as usize).await?;
    let room = store::load(&encoding::decode(&bytes), &lobby.programs).context("cannot load that file")?;
    Ok(Json(Opened { id: lobby.open(room)?.id }))
}

#[derive(Deserialize)]
struct Seen {
    after: Option<u64>,
}

/// The game, once it has changed from the version that the page has seen.
async fn watch(
    State(lobby): Shared,
    Extension(visitor): Who,
    Path(id): Path<u64>,
    Query(seen): Query<Seen>,
    headers: HeaderMap,
) -> Reply<GameView> {
    let shared = find(&lobby, visitor, id)?;
    match seen.after {
        Some(version) => drop(timeout(TIMEOUT, shared.changed_from(version)).await),
        None if visitor == Visitor::Host => lobby.host_turns_to(id),
        None => {}
    }
    // Meanwhile the invitation may have been taken back, or the game closed.
    let visitor = guard::identify(&headers, &lobby)?;
    Ok(Json(view::of_game(&*find(&lobby, visitor, id)?, &lobby, visitor)))
}

async fn act(State(lobby): Shared, Path(id): Path<u64>, headers: HeaderMap, body: Body) -> Reply<GameView> {
    let action: Action = read_json(body).await?;
    let visitor = guard::identify(&headers, &lobby)?;
    let shared = find(&lobby, visitor, id)?;
    shared.change(|room| match action.is_open_to(visitor, room) {
        true => Ok(action.apply(room, &lobby)?),
        false => Err(forbidden("this link does not allow that")),
    })?;
    if visitor == Visitor::Host {
        lobby.host_turns_to(id);
    }
    lobby.wake_analyst();
    Ok(Json(view::of_game(&shared, &lobby, visitor)))
}

async fn save(
    State(lobby): Shared,
    Extension(visitor): Who,
    Path(id): Path<u64>,
) -> Result<impl IntoResponse, Refusal> {
    let shared = find(&lobby, visitor, id)?;
    let room = shared.lock();
    Ok(([(CONTENT_TYPE, "application/json")], room.sheet.record(&room.seats).to_json()))
}

async fn close(State(lobby): Shared, Extension(visitor): Who, Path(id): Path<u64>) -> Result<(), Refusal> {
    ensure_host(visitor)?;
    Ok(lobby.close(&*find(&lobby, visitor, id)?)?)
}
