# Each target installs its own dependencies. Go, Node and make must be on PATH.

PREFIX ?= $(HOME)/.local

GO_PACKAGES := ./cmd/... ./engine/... ./internal/... ./scripts/... ./wasm/...
PROFILE := scripts/build/engine.pgo
NODE_MODULES := node_modules/.package-lock.json
NODE_TEST := node --test --test-concurrency=1 --test-reporter=spec
GOLANGCI_LINT := $(or $(shell command -v golangci-lint),go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0)
ACTIONLINT := go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

# $(call find-go-packages,PATTERN) lists the packages in which a Go file matches the regular expression.
find-go-packages = $(sort $(dir $(shell grep -rlE --include='*.go' --exclude-dir=testdata '$1' $(GO_PACKAGES:/...=))))
STARTS_GOROUTINE := ^[[:space:]]*go [a-zA-Z]|\.Go.func|\.TryGo.func

.NOTPARALLEL:
.PHONY: build site run install test test-go test-web test-race test-tools types lint format clean

build: site
	go build -trimpath -ldflags='-s -w' -pgo=$(PROFILE) -o bin/keyfall ./cmd/keyfall

site: $(NODE_MODULES)
	node scripts/build/main.ts

run: build
	bin/keyfall serve $(if $(ADDR),--addr $(ADDR))

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/keyfall "$(DESTDIR)$(PREFIX)/bin/keyfall"

test: test-go test-web

test-go: test-tools
	go test $(GO_PACKAGES)

test-web: test-tools build
	$(NODE_TEST) $(sort $(wildcard web/test/*.test.*))

test-race: test-tools
	go test -race -timeout 30m $(call find-go-packages,$(STARTS_GOROUTINE))

test-tools:
	scripts/require-tools.sh

# The site build also generates these.
types:
	go run ./scripts/gentypes

lint: $(NODE_MODULES) types
	$(GOLANGCI_LINT) run $(GO_PACKAGES)
	npx biome check --error-on-warnings
	npx tsc
	npx tsc -p scripts
	$(ACTIONLINT) .github/workflows/*.yml

format: $(NODE_MODULES)
	$(GOLANGCI_LINT) fmt $(GO_PACKAGES)
	npx biome check --write

clean:
	rm -rf bin build dist web/src/engine/generated cmd/keyfall/site/files/*

# --ignore-scripts skips the prepare script, because the site target runs the same build.
$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts

include $(wildcard scripts/make/*.mk)
