# shellcheck shell=bash
# Sourced by the scripts that need Debian packages.

# need_packages NAME...: installs those of the packages that are missing.
need_packages() {
    local name missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    for name in "$@"; do
        if [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$name" 2>/dev/null) != installed ]]; then
            missing+=("$name")
        fi
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This needs Debian's packages ${missing[*]}, and there is no apt-get here." >&2
        return 1
    fi
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    echo "Installing ${missing[*]}" >&2
    # The lock timeout does not cover the package lists; if they cannot be renewed, the old ones may still do.
    "${apt[@]}" update || true
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
}
