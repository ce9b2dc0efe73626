# shellcheck shell=bash
# Sourced from the repository's root: installs the npm packages of tests/web unless they are current.

source tests/system/packages.bash
command -v npm >/dev/null || need_packages nodejs npm
if [[ ! tests/web/node_modules/.package-lock.json -nt tests/web/package-lock.json ]]; then
    npm ci --prefix tests/web --ignore-scripts --no-audit --no-fund
fi
PATH=$PWD/tests/web/node_modules/.bin:$PATH
