package supervise

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/supervise/workspace"
)

const trustFile = ".floorgate/local.toml"

// trust is the content of the trust file, in which the operator lets a variant skip its confirmation gates.
type trust struct {
	Version *int `toml:"version"`
	Shell   struct {
		ExplicitlyTrusted bool            `toml:"explicitly_trusted"`
		Variants          map[string]bool `toml:"variants"`
	} `toml:"shell"`
}

func parseTrust(text string) (trust, error) {
	var t trust
	err := decodeTOML(text, &t)
	if err == nil {
		err = checkVersion(t.Version)
	}
	if err != nil {
		return trust{}, err
	}
	return t, nil
}

// missingKey names the first of the three keys that trust needs and that is not set. With all three it returns nil.
func (t trust) missingKey(name string, v variant) error {
	switch {
	case !t.Shell.ExplicitlyTrusted:
		return errors.New("it lacks explicitly_trusted = true under [shell]")
	case !t.Shell.Variants[name]:
		return fmt.Errorf("it lacks %s = true under [shell.variants]", name)
	case !v.trustEligible:
		return fmt.Errorf("the profile of %s lacks shell_trust_eligible = true", name)
	}
	return nil
}

// checkTrust returns nil if the variant may skip its gates. Without a trust file it returns fs.ErrNotExist.
func checkTrust(ctx context.Context, repo workspace.Repository, name string, v variant) error {
	if err := checkLocal(ctx, repo); err != nil {
		return err
	}
	text, err := readText(filepath.Join(repo.Dir, trustFile))
	if err != nil {
		return err
	}
	t, err := parseTrust(text)
	if err != nil {
		return err
	}
	return t.missingKey(name, v)
}

// checkLocal makes sure that the trust file cannot have come from a commit, or reach one.
func checkLocal(ctx context.Context, repo workspace.Repository) error {
	path := filepath.Join(repo.Dir, trustFile)
	for _, part := range []string{path, filepath.Dir(path)} {
		info, err := os.Lstat(part)
		if err != nil {
			return errors.Unwrap(err)
		}
		if info.Mode()&fs.ModeSymlink != 0 || info.Mode().IsRegular() && hasHardLinks(info) {
			return errors.New("it is a link, or its folder is one")
		}
	}
	// On a Mac, a tracked Local.toml is the same file.
	listing := []string{"ls-files", "--with-tree=HEAD", "--", ":(icase)" + trustFile}
	if _, err := repo.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
		listing[1] = "--cached"
	}
	if tracked, err := repo.Run(ctx, listing...); err != nil {
		return err
	} else if tracked != "" {
		return errors.New("git tracks it")
	}
	if _, err := repo.Run(ctx, "check-ignore", "--quiet", trustFile); err != nil {
		return errors.New("git does not ignore it; add it to .gitignore")
	}
	return nil
}
