package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/install"
)

// packagedProgram is where a managed install under --root expects the gate.
const packagedProgram = "/usr/local/bin/floorgate"

func (f *agentFlags) declareManaged(flags *flag.FlagSet) {
	flags.BoolVar(&f.managed, "managed", false, "change the system-wide settings of every agent, which users and projects cannot; with --root, those in a package")
	flags.StringVar(&f.system, "system", "", "with --managed and --root, the `SYSTEM` that the package is for: darwin or linux (default: this one)")
}

// managedTarget needs no home: a device manager runs its scripts without one.
func (f *agentFlags) managedTarget(sys system) (install.Target, system, error) {
	target := install.Target{Home: "/", Root: f.root, Managed: cmp.Or(f.system, runtime.GOOS), NoShell: true}
	if target.Root == "/" {
		target.Root = ""
	}
	sys.getenv = func(name string) string { return map[string]string{"HOME": "/"}[name] }
	switch {
	case f.home != "" || f.project != "":
		return target, sys, usageError("--managed is for every user and project, so it takes no --home or --project")
	case runtime.GOOS == "windows" || target.Managed != "darwin" && target.Managed != "linux":
		return target, sys, usageError("--managed works on and for the systems darwin and linux")
	case target.Managed != runtime.GOOS && target.Root == "":
		return target, sys, usageError("settings for another system need --root")
	}
	return target, sys, nil
}

// placeManaged makes sure that no user can replace the files that a managed hook names, and gives them the paths
// that they have once a package is installed.
func (i *installer) placeManaged(target install.Target) error {
	if target.Root == "" {
		err := install.CheckRootOnly(i.program)
		if i.options.PolicyKey != "" {
			err = errors.Join(err, install.CheckRootOnly(i.options.PolicyKey))
		}
		return err
	}
	if target.OnceInstalled(i.program) == i.program {
		return fmt.Errorf("the program %s is not in the package: copy it to %s", i.program, filepath.Join(target.Root, packagedProgram))
	}
	for _, path := range []*string{&i.program, &i.options.Ledger, &i.options.Policy, &i.options.PolicyKey} {
		*path = target.OnceInstalled(*path)
	}
	return nil
}
