# shellcheck shell=bash

# Builds the referee and its tests, and copies both to a new folder, TEST_HOME, where any user can run them.
make_test_home() {
    local built
    built=$("${CARGO:-cargo}" test --locked --test referee --no-run --message-format json-render-diagnostics)
    TEST_HOME=$(mktemp -d)
    export TEST_HOME
    cp "$(sed -n 's|.*"executable":"\([^"]*/referee\)".*|\1|p' <<<"$built")" "$TEST_HOME/referee"
    cp "$(sed -n 's|.*"executable":"\([^"]*/deps/referee-[^"]*\)".*|\1|p' <<<"$built")" "$TEST_HOME/tests"
    chmod -R 755 "$TEST_HOME"
}
