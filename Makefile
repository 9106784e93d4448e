# check and test need only Go and make.

VERSION ?= dev
PREFIX  ?= $(HOME)/.local

# These flags make a build static and reproducible. floorcheck check --rebuild uses the same ones.
export CGO_ENABLED := 0
FLAGS := -trimpath -buildvcs=false
LDFLAGS := -s -w -X main.version=$(VERSION)

# Builds both programs into a folder. The gate comes first, so that floorcheck can be given its digest.
define build_into
	go build $(FLAGS) -ldflags='$(LDFLAGS)' -o '$(1)/' ./cmd/floorgate
	gate=$$(GOOS= GOARCH= go run $(FLAGS) ./.ci/digest '$(1)/floorgate'"$$(go env GOEXE)") && \
	go build $(FLAGS) -ldflags="$(LDFLAGS) -X main.gates=$$gate" -o '$(1)/' ./cmd/floorcheck
endef

.PHONY: check build test test-clients mutate fuzz bench scoreboard release install clean

# Build both programs and check the built gate against the claims page.
check: build
	bin/floorcheck check --gate bin/floorgate --page published/floor-claims.json

build:
	$(call build_into,bin)

test:
	go run $(FLAGS) ./.ci/test $(FLAGS) $(TESTFLAGS) ./... ./.ci/release ./.ci/scoreboard ./.ci/test

# The real agents against a mock model. Needs Linux, npm and network namespaces.
test-clients:
	.ci/clients

# Change each edge, and switch off each rule. Every change must be noticed.
mutate:
	go test $(FLAGS) -tags mutate -timeout 30m -v -run 'TestEveryEdge|TestBuilt' ./cmd/floorgate/internal/gate

# Every native fuzz target for FUZZTIME, then a campaign of CASES scripts on the gate. The campaign needs
# Linux, bubblewrap, bash and zsh.
FUZZTIME ?= 10s
SEED     ?= 1
CASES    ?= 100000
fuzz:
	.ci/fuzz '$(FUZZTIME)'
	go test $(FLAGS) -tags campaign -run TestCampaign -timeout 0 -v ./cmd/floorgate/internal/gate -seed '$(SEED)' -cases '$(CASES)'

bench:
	go test $(FLAGS) -run '^$$' -bench Process -benchtime 2000x ./cmd/floorgate
	go test $(FLAGS) -run '^$$' -bench Analysis -benchtime 9x ./cmd/floorgate/internal/gate
	go test $(FLAGS) -run '^$$' -bench Blocks -benchtime 9x ./cmd/floorgate/internal/gate
	go test $(FLAGS) -run '^$$' -bench Costly -benchtime 3x ./cmd/floorgate/internal/gate
	go test $(FLAGS) -run '^$$' -bench . ./verify/... ./cmd/floorcheck/...

# Install other guards, run them in a sandbox, and write published/scoreboard.md and .html. See docs/scoreboard.md.
SAMPLE ?= 0
EVERY  ?= 1
DATA   ?= ../shared/data
scoreboard: build
	go run $(FLAGS) ./.ci/scoreboard -sample '$(SAMPLE)' -every '$(EVERY)' -data '$(DATA)' -libc '$(LIBC)' -guard '$(GUARD)' $(ARGS)

# make release VERSION=v1.0.0 [KEY=cosign.key] [TARGETS=linux/amd64]
release:
	go run $(FLAGS) ./.ci/release -version '$(VERSION)' -targets '$(TARGETS)' -key '$(KEY)'

install:
	$(call build_into,$(DESTDIR)$(PREFIX)/bin)

clean:
	rm -f bin/floorcheck bin/floorgate
