package supervise

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/internal/gateconfig"
)

const (
	variantsFile = ".floorgate/variants.toml"
	// Fixit is the one variant that needs no plan.
	Fixit = "fixit"
)

// A variant is the profile of a kind of run.
type variant struct {
	inPlace       bool // it works in the operator's own work tree
	fullStore     bool // it may rewrite history, so it needs a mirror
	trustEligible bool
	gates         []string
}

func builtInVariants() map[string]variant {
	return map[string]variant{
		Fixit:     {inPlace: true, gates: gateconfig.RunGates()},
		"green":   {trustEligible: true, gates: gateconfig.RunGates()},
		"rewrite": {fullStore: true, gates: gateconfig.RunGates()},
	}
}

// profile is one table of the variants file. A nil field is not set.
type profile struct {
	Workspace     *string   `toml:"workspace"`
	ObjectStore   *string   `toml:"object_store"`
	Gates         *[]string `toml:"confirmation_gates"`
	TrustEligible *bool     `toml:"shell_trust_eligible"`
}

func loadVariant(root, name string) (variant, error) {
	variants := builtInVariants()
	text, err := readText(filepath.Join(root, variantsFile))
	if err == nil {
		variants, err = parseVariants(text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return variant{}, fmt.Errorf("%s: %w", variantsFile, err)
	}
	v, ok := variants[name]
	if !ok {
		return variant{}, fmt.Errorf("unknown variant %q: use one of %s, or add it to %s",
			name, strings.Join(slices.Sorted(maps.Keys(variants)), ", "), variantsFile)
	}
	return v, nil
}

// parseVariants returns the built-in variants with the file's additions.
func parseVariants(text string) (map[string]variant, error) {
	var file struct {
		Version  *int               `toml:"version"`
		Variants map[string]profile `toml:"variants"`
	}
	if err := decodeTOML(text, &file); err != nil {
		return nil, err
	}
	variants := builtInVariants()
	for _, name := range slices.Sorted(maps.Keys(file.Variants)) {
		if !isSafeName(name) || len(name) > 40 {
			return nil, fmt.Errorf("the variant name %.60q is not 1 to 40 lower-case letters, digits, hyphens and underscores", name)
		}
		base, builtIn := variants[name]
		if !builtIn {
			base = variant{gates: gateconfig.RunGates()}
		}
		v, err := file.Variants[name].applyTo(base)
		if err == nil && builtIn {
			err = v.checkNotWeaker(base)
		}
		if err != nil {
			return nil, fmt.Errorf("variants.%s: %w", name, err)
		}
		variants[name] = v
	}
	return variants, checkVersion(file.Version)
}

// applyTo returns v with the profile's settings.
func (p profile) applyTo(v variant) (variant, error) {
	if p.TrustEligible != nil {
		v.trustEligible = *p.TrustEligible
	}
	if p.Gates != nil {
		v.gates = *p.Gates
	}
	for _, gate := range v.gates {
		if !slices.Contains(gateconfig.RunGates(), gate) {
			return v, fmt.Errorf("unknown confirmation gate %.60q: use %s", gate, strings.Join(gateconfig.RunGates(), ", "))
		}
	}
	if len(v.gates) == 0 {
		return v, floorViolation{confirmationGates, errors.New("confirmation_gates is empty. Only the trust file skips them all, so name at least one")}
	}
	return v, cmp.Or(
		choose(&v.inPlace, "workspace", p.Workspace, "in_place", "worktree"),
		choose(&v.fullStore, "object_store", p.ObjectStore, "full", "shared"))
}

// choose sets a switch from a key that has two allowed values, if the key is given.
func choose(setting *bool, key string, value *string, on, off string) error {
	if value == nil {
		return nil
	}
	if *setting = *value == on; !*setting && *value != off {
		return fmt.Errorf("%s is %.60q, and must be %q or %q", key, *value, on, off)
	}
	return nil
}

// checkNotWeaker checks that v is at least as strict as the built-in variant.
func (v variant) checkNotWeaker(builtIn variant) error {
	weaker := func(f floor, key string) error {
		return floorViolation{f, fmt.Errorf("%s would weaken a built-in variant. Remove that key, or give the variant a new name", key)}
	}
	switch {
	case builtIn.fullStore && !v.fullStore:
		return weaker(mirrorIsolation, "object_store")
	case v.inPlace && !builtIn.inPlace:
		return weaker(mirrorIsolation, "workspace")
	case v.trustEligible && !builtIn.trustEligible:
		return weaker(confirmationGates, "shell_trust_eligible")
	case slices.ContainsFunc(builtIn.gates, func(gate string) bool { return !slices.Contains(v.gates, gate) }):
		return weaker(confirmationGates, "confirmation_gates")
	}
	return nil
}
