# Retick needs only Go and make. See README.md.

export CGO_ENABLED := 0
EXE := $(shell go env GOEXE)
SITE := GOOS= GOARCH= go run ./tools/retick web --arena
BUNDLE := tools/internal/site/bundle

.PHONY: build dist serve play test api e2e soak lint phones race cross bench clean

# The compiler takes a sixth less time when it collects less garbage.
build test race lint cross soak: export GOGC := 400

# Go decides what is out of date, so these always run.
build:
	go build -o bin/retick$(EXE) ./tools/retick
	go build -o bin/arena$(EXE) ./game/cmd/arena
	@# The command overwrites only what its manifest lists, but all of bin is make's.
	@test -f bin/web/.retick-web.json || rm -rf bin/web
	$(SITE) -o bin/web

# Release archives. See docs/releasing.md.
PLATFORMS := linux/amd64 linux/arm64 windows/amd64 windows/arm64 darwin/amd64 darwin/arm64
VERSION = $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
DIST := dist
TRIMPATH := true
dist:
	$(SITE) -o $(BUNDLE)
	GOOS= GOARCH= go run ./tools/internal/dist -o '$(DIST)' -version '$(VERSION)' -trimpath=$(TRIMPATH) $(PLATFORMS)

# Pass flags with ARGS, as in: make serve ARGS='--listen :9000'
serve: build
	bin/retick serve $(ARGS)

play:
	go build -o bin/arena$(EXE) ./game/cmd/arena
	bin/arena $(ARGS)

# Several packages mostly wait on real connections, so they go first, and more run than
# there are cores. Vet is left to lint.
WAITERS := ./netplay/session ./netplay/ebitenrun ./game/internal/screens ./tools/retick
test:
	go test -vet=off -p 5 $(WAITERS) ./...

# Lists the exported API anew, so that a change to it shows in review.
api:
	go test ./tools/internal/manual -run TheAPI -update

# Needs chromium, firefox-esr, Xvfb, xdotool and fonts-wqy-microhei. As root it also needs iproute2 and nftables.
E2E_SKIP :=
e2e: build
	go test -vet=off -tags e2e -count=1 -parallel 8 -timeout 30m -skip '$(E2E_SKIP)' ./tools/internal/e2e/...
	go test -vet=off -tags e2e -count=1 -parallel 8 ./netplay/lobby/store

# Each day has a million seeds of its own, which begin with its date.
SEED := $(shell date -u +%Y%m%d)000000
SEEDS := 10000
REFEREED_SEEDS := 300
# Empty means the test kit's own count, which is four minutes of physics.
SIEGE_SEEDS :=
soak:
	@echo "$(SEEDS) chaos seeds from $(SEED), and $(REFEREED_SEEDS) with a referee. To repeat them: make soak SEED=$(SEED) SEEDS=$(SEEDS)"
	go run ./tools/retick netplay-test --chaos --seed $(SEED) --seeds $(SEEDS)
	go run ./tools/retick netplay-test --chaos --referee --seed $(SEED) --seeds $(REFEREED_SEEDS)
	go test -vet=off ./game -run EverythingSurvivesRollback -deep
	RETICK_SEEDS=$(SIEGE_SEEDS) go test -vet=off -timeout 30m ./game/examples/siege/rules -run Netplay -deep

STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2
lint: phones
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -tags e2e,portable ./...
	GOOS=js GOARCH=wasm go vet ./rng/... ./sim/... ./rollback/... ./netplay/... ./game/...
	go run ./tools/retick vet ./game/...
	GOBIN="$(CURDIR)/bin" go install $(STATICCHECK)
	bin/staticcheck -tags e2e,portable ./...
	GOOS=js GOARCH=wasm bin/staticcheck ./netplay/... ./game/...

# What a game links on Android and iOS, type-checked with neither SDK. See docs/phones.md.
phones:
	go run ./tools/internal/phones ./game/examples/sumo/phone ./netplay/lobby/lan ./netplay/lobby/server ./netplay/serverless ./netplay/datagram

# The packages that start goroutines. Needs a C compiler.
race:
	CGO_ENABLED=1 go test -vet=off -race ./netplay/rtc/... ./netplay/lobby/... ./netplay/session/... ./netplay/ebitenrun/... ./web/... \
		./tools/retick ./tools/internal/bot ./tools/internal/rtctest ./tools/internal/serve

# The pinned hashes and replays on four processors. Needs qemu-aarch64 and node.
PORTABLE := -vet=off -short ./rng/... ./sim/... ./rollback/replay ./netplay/internal/wire ./netplay/internal/inputs
PINNED := -vet=off ./game/internal/rules ./game -run Pinned
# Portable floats compile all that a package imports anew for each processor, so list only light
# ones. With -trimpath, wasm shares that work with the page.
FLOATS := -vet=off -tags portable -run Portable ./sim ./game/examples/siege/rules
# Not bin/retick, which the end-to-end tests may be running meanwhile.
OWN := bin/cross/retick$(EXE)
WASM := "$$(go env GOROOT)/lib/wasm/go_js_wasm_exec"
cross:
	for tests in '$(PORTABLE)' '$(PINNED)'; do \
		go test $$tests && \
		GOARCH=386 go test $$tests && \
		GOARCH=arm64 go test -exec qemu-aarch64 $$tests && \
		GOOS=js GOARCH=wasm go test -exec $(WASM) $$tests || exit 1; \
	done
	go build -o $(OWN) ./tools/retick
	$(OWN) test $(FLOATS)
	GOAMD64=v3 $(OWN) test $(FLOATS)
	GOARCH=arm64 $(OWN) test -exec qemu-aarch64 $(FLOATS)
	GOOS=js GOARCH=wasm $(OWN) test -trimpath -exec $(WASM) $(FLOATS)

# The engine's tick and Arena's worst rollback, native and in WebAssembly. Needs node.
BENCH := -vet=off -p 1 ./tools/internal/bench ./game -run '^$$' -count 5 -bench 'Tick/^4KiB/=[24]|Rollback48|Replay'
bench:
	go test $(BENCH)
	go test -vet=off -p 1 ./sim ./game/examples/siege/rules -run '^$$' -count 5 -bench 'Snapshot|Box2D'
	GOOS=js GOARCH=wasm go test -exec $(WASM) $(BENCH)

clean:
	rm -rf bin dist $(BUNDLE)
