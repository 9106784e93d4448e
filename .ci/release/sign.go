package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Without these two documents cosign would turn to the public services. They name none.
var (
	//go:embed no-services.json
	noServices []byte
	//go:embed no-roots.json
	noRoots []byte
)

// checkSigner fails before the builds, which take minutes, if signing could not start.
func (r release) checkSigner() error {
	if r.key == "" {
		return nil
	}
	if _, err := os.Stat(r.key); err != nil {
		return fmt.Errorf("the signing key: %w", err)
	}
	if _, err := exec.LookPath("cosign"); err != nil {
		return fmt.Errorf("signing needs cosign 3: %w", err)
	}
	return nil
}

// sign adds the signature of the checksums, and the attestation of the gate that this machine can run.
func (r release) sign(ctx context.Context, output, native files) (err error) {
	if native != nil {
		if output[attestationsName], err = r.attest(ctx, native); err != nil {
			return err
		}
	}
	if err := r.put(files{checksumsName: output[checksumsName]}); err != nil {
		return err
	}
	output[bundleName], err = r.cosign(ctx, "sign-blob", r.in(checksumsName))
	return err
}

// attest has the released floorcheck run the whole check on the released gate. A gate that does not pass stops the release.
func (r release) attest(ctx context.Context, native files) ([]byte, error) {
	checker, gate, statement := executable("floorcheck", runtime.GOOS), executable("floorgate", runtime.GOOS), r.in("gate.intoto.json")
	if err := r.put(files{checker: native[checker], gate: native[gate], pageName: native[pageName]}); err != nil {
		return nil, err
	}
	check := exec.CommandContext(ctx, r.in(checker), "check", "--gate", r.in(gate), "--page", r.in(pageName), "--output", statement)
	check.Stdout, check.Stderr = r.progress, r.progress
	if err := check.Run(); err != nil {
		return nil, fmt.Errorf("the gate did not pass its check: %w", err)
	}
	bundle, err := r.cosign(ctx, "attest-blob", "--statement", statement, r.in(gate))
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	err = json.Compact(&line, bundle)
	return append(line.Bytes(), '\n'), err
}

// cosign returns the bundle that a command makes. Cosign asks for the key's password, or reads COSIGN_PASSWORD.
func (r release) cosign(ctx context.Context, verb string, args ...string) ([]byte, error) {
	if err := r.put(files{"services.json": noServices, "roots.json": noRoots}); err != nil {
		return nil, err
	}
	cosign := exec.CommandContext(ctx, "cosign", append([]string{verb, "--yes", "--key", r.key,
		"--signing-config", r.in("services.json"), "--trusted-root", r.in("roots.json"), "--bundle", r.in("bundle.json")}, args...)...)
	cosign.Stdin, cosign.Stderr = os.Stdin, r.progress
	if err := cosign.Run(); err != nil {
		return nil, fmt.Errorf("cosign %s: %w", verb, err)
	}
	return os.ReadFile(r.in("bundle.json"))
}

// in returns the path of a file in the folder for signing.
func (r release) in(name string) string { return filepath.Join(r.scratch, "signing", name) }

func (r release) put(some files) error {
	err := os.MkdirAll(r.in(""), 0o700)
	for name, content := range some {
		err = errors.Join(err, os.WriteFile(r.in(name), content, 0o700))
	}
	return err
}
