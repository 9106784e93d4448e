# Everything here needs only Go and make.

VERSION ?= dev
PREFIX  ?= $(HOME)/.local

# These flags make a build static and reproducible. floorcheck check --rebuild uses the same ones.
export CGO_ENABLED := 0
FLAGS := -trimpath -buildvcs=false
BUILD := go build $(FLAGS) -ldflags='-s -w -X main.version=$(VERSION)'

.PHONY: check build test install clean

# Build both programs and check the built gate against the claims page.
check: build
	bin/floorcheck check --gate bin/floorgate --page published/floor-claims.json

build:
	$(BUILD) -o bin/ ./cmd/floorcheck ./cmd/floorgate

test:
	go test $(FLAGS) $(TESTFLAGS) ./...

install:
	$(BUILD) -o '$(DESTDIR)$(PREFIX)/bin/' ./cmd/floorcheck ./cmd/floorgate

clean:
	rm -f bin/floorcheck bin/floorgate
