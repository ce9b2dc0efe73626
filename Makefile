# `make help` lists the targets.

CARGO ?= cargo
# The capture rule that `player` assumes when none is named: empty (the default) or opposite.
CAPTURE ?=
BUILD_RELEASE = $(if $(CAPTURE),KALAH_DEFAULT_CAPTURE=$(CAPTURE) )$(CARGO) build --release --locked
TARGET := $(or $(CARGO_TARGET_DIR),target)

.PHONY: all game test test-system lint bench strength profile clean help

all: ## build ./player, bin/player and bin/referee
	$(BUILD_RELEASE)
	@mkdir -p bin
	@rm -f player bin/player bin/referee
	cp $(TARGET)/release/player $(TARGET)/release/referee bin/
	cp bin/player player

game: all ## show one refereed game against a weak opponent
	bin/referee './player --style perfect' level:2

test: ## run the tests that need only Rust, C and C++ compilers, and Python
	$(CARGO) test --locked

test-system: ## install bubblewrap, Slurm, browsers and qemu (Debian), and run the tests that need them
	set -e; for suite in tests/system/*.sh; do bash "$$suite"; done

lint: ## check formatting and run the linters
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings

bench: all ## measure speed; docs/performance.md says how to add other solvers
	$(CARGO) bench --locked --bench engine --bench referee --bench tournament

strength: ## measure the cunning style on a field of opponents (about 35 CPU-minutes)
	$(CARGO) bench --locked --bench field

profile: all ## show where solving the usual start spends its time (needs perf)
	perf record -o $(TARGET)/perf.data bin/player solve --no-book --threads 1
	perf report -i $(TARGET)/perf.data --stdio --percent-limit 1

clean: ## remove everything built
	rm -rf $(TARGET) bin player

help: ## list these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(MAKEFILE_LIST) | awk -F'|' '{ printf "%-12s %s\n", $$1, $$2 }'

-include packaging/install.mk
