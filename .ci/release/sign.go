package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Without these two documents cosign would turn to the public services. They name none.
const (
	noServices = `{"mediaType":"application/vnd.dev.sigstore.signingconfig.v0.2+json","rekorTlogConfig":{},"tsaConfig":{}}`
	noRoots    = `{"mediaType":"application/vnd.dev.sigstore.trustedroot+json;version=0.1"}`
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

// sign returns a bundle for the checksums. Cosign asks for the key's password, or reads COSIGN_PASSWORD.
func (r release) sign(ctx context.Context, checksums []byte) ([]byte, error) {
	in := func(name string) string { return filepath.Join(r.scratch, name) }
	for name, content := range (files{checksumsName: checksums, "services.json": []byte(noServices), "roots.json": []byte(noRoots)}) {
		if err := os.WriteFile(in(name), content, 0o600); err != nil {
			return nil, err
		}
	}
	cosign := exec.CommandContext(ctx, "cosign", "sign-blob", "--yes", "--key", r.key,
		"--signing-config", in("services.json"), "--trusted-root", in("roots.json"), "--bundle", in(bundleName), in(checksumsName))
	cosign.Stdin, cosign.Stderr = os.Stdin, r.progress
	if err := cosign.Run(); err != nil {
		return nil, fmt.Errorf("cosign sign-blob: %w", err)
	}
	return os.ReadFile(in(bundleName))
}
