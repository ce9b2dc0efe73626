# Installing, and binaries to copy. The Makefile includes this.

PREFIX ?= /usr/local
PROGRAMS := player referee
# Every recipe quotes this, so a PREFIX may hold spaces; the shell then leaves `~` alone, so make expands it.
ROOT = $(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))
# What was installed, so that `uninstall` removes just that and needs no build.
MANIFEST = $(ROOT)/share/doc/kalah/installed-files
DIST_TARGET ?= $(shell rustc -vV | sed -n 's/^host: //p')

# Under sudo there is often no cargo, and then what `make` has built is installed.
BUILD := $(if $(shell command -v $(CARGO)),all,$(addprefix bin/,$(PROGRAMS)))

WHEEL_TOOLS = $(TARGET)/wheel-tools

.PHONY: install uninstall dist wheel

install: $(BUILD) ## install both programs, man pages and shell completions under PREFIX (/usr/local)
	@set -e; manual=$$(mktemp -d); trap 'rm -r "$$manual"' EXIT; \
	for program in $(PROGRAMS); do bin/$$program manual "$$manual"; done; \
	install -d "$(ROOT)/share/doc/kalah"; : > "$(MANIFEST)"; \
	put() { \
		mode=$$1 folder=$$2; shift 2; \
		for file; do \
			install -D -m $$mode "$$file" "$(ROOT)/$$folder/$${file##*/}"; \
			echo "$$folder/$${file##*/}" >> "$(MANIFEST)"; \
		done; \
	}; \
	put 755 bin $(addprefix bin/,$(PROGRAMS)); \
	put 644 share/man/man1 "$$manual"/man/*.1; \
	put 644 share/bash-completion/completions "$$manual"/completions/bash/*; \
	put 644 share/zsh/site-functions "$$manual"/completions/zsh/*; \
	put 644 share/fish/vendor_completions.d "$$manual"/completions/fish/*; \
	put 644 share/doc/kalah LICENSE
	@echo "Installed $(PROGRAMS) in $(ROOT)/bin"

uninstall: ## remove what `install` put under PREFIX
	@test -f "$(MANIFEST)" || { echo "Nothing is installed under $(ROOT)" >&2; exit 1; }
	@set -e; while read -r file; do rm -f "$(ROOT)/$$file"; done < "$(MANIFEST)"; rm "$(MANIFEST)"
	@rmdir --ignore-fail-on-non-empty "$(ROOT)/share/doc/kalah"

# Naming the target keeps the flag away from procedural macros, which cannot be linked statically.
dist: ## build statically linked programs in bin/dist, to copy to a machine without Rust
	RUSTFLAGS="$$RUSTFLAGS -C target-feature=+crt-static" $(BUILD_RELEASE) --target $(DIST_TARGET)
	install -D -t bin/dist $(addprefix $(TARGET)/$(DIST_TARGET)/release/,$(PROGRAMS))
	install -m 644 LICENSE bin/dist

# The programs are static, and Zig links the module against the glibc of 2012.
wheel: dist ## build a wheel in bin/wheel, with both programs and the Python module, for any Linux since manylinux2014
	python3 -m venv $(WHEEL_TOOLS)
	$(WHEEL_TOOLS)/bin/pip install --quiet --disable-pip-version-check 'maturin[zig]>=1.17,<2'
	rm -rf bin/wheel
	PATH="$(abspath $(WHEEL_TOOLS))/bin:$$PATH" KALAH_PROGRAMS=bin/dist \
		MATURIN_PEP517_ARGS='--zig --compatibility manylinux2014' \
		pip wheel --quiet --disable-pip-version-check --no-build-isolation --no-deps --wheel-dir bin/wheel .
