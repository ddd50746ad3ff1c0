# Only dist passes build flags: each set costs a cold build of minutes.
GO ?= go
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: build demo test lint tools generate bench dist

build:
	$(GO) build -o bin/benchcol ./cmd/benchcol

demo: build
	rm -rf _build/demo && mkdir -p _build
	BENCHCOL=bin/benchcol sh dev/examples/support/demo.sh _build/demo

# Go's cache of results cannot see that an end-to-end test depends on the binary.
test:
	$(GO) test ./...
	$(GO) test -C dev -count 1 ./e2e/...

lint:
	golangci-lint run
	cd dev && golangci-lint run

tools:
	$(GO) build -C dev -o ../_build/tools/ tool

# ocb writes a main of its own beside components.go, so it works in a scratch folder.
generate: tools
	PATH="$(CURDIR)/_build/tools:$$PATH" $(GO) generate ./...
	rm -rf _build/collector
	_build/tools/builder --config builder-config.yaml --skip-get-modules --skip-compilation
	cp _build/collector/components.go cmd/benchcol/components.go
	$(GO) fmt cmd/benchcol/components.go
	rm -rf _build/collector

# One package at a time, so that no benchmark competes with another.
bench:
	.ci/stores $(GO) test -C dev -p 1 -run '^$$' -bench . -benchtime 1x -timeout 60m ./bench/...

dist:
	sh scripts/dist.sh $(PLATFORMS)
