package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/audit"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
)

func init() { register(newAuditCommand) }

// auditFlags are the flags of "floorcheck audit".
type auditFlags struct {
	machineFlags
	harnesses []string
	auditor   string
	// signer is whose signature a gate must have, and packSigner whose a pack must.
	signer, packSigner *trustFlags
}

func newAuditCommand() *cobra.Command {
	f := &auditFlags{}
	cmd := &cobra.Command{
		Use:   "audit [PACK...] [--root DIR] [--home DIR] [--project DIR] [--harness NAME] [--run]",
		Short: "Check that each coding agent on a machine really calls a gate",
		Long: `Read the settings of each coding agent as that agent does, and inspect the program
that they wire, from any vendor. An agent with no working gate fails, and one that
is not installed is left out.

The audit covers every user whose files you may read, and every project that their
agents know of. It is of this machine, of the disk under --root, or of each pack that
"floorcheck collect" wrote. --home and --project narrow it.

Exit 0 needs evidence that each agent hears its hook, and that the hook's program
works. A program works if it was run and held, if it is a gate that was built
together with this floorcheck, or if a signer that you name vouches for it, by a
signature or with --attestation. Matching constants are not enough.

Nothing is written, and without --run nothing is run. Settings are code: use --run
only on settings that you would let an agent start with, and on packs whose gates
you would run.

With a pack, --home or --root the audit is of somebody else's files, so your
environment and your working folder play no part.`,
		Example: `  floorcheck audit
  floorcheck audit --run --harness claude
  floorcheck audit packs/*.tar.gz --auditor 'Example Ltd' --output report.html
  floorcheck audit --root /Volumes/laptop --home /Users/dev --output laptop.json`,
	}
	f.add(cmd)
	cmd.Flags().StringSliceVar(&f.harnesses, "harness", nil, "audit only the agent with this `name`: "+agents.NameList())
	cmd.Flags().Var(nonEmpty{&f.auditor}, "auditor", "the `name` of whoever audits, for the report")
	f.signer, f.packSigner = addTrustFlags(cmd), addPackTrustFlags(cmd)
	f.signer.addAttestationFlag(cmd)
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, packs []string) error {
		if i := slices.IndexFunc(out.files, isPack); i >= 0 { // as after "--output *.tar.gz"
			return fmt.Errorf("cannot write the report to %s: it is a pack", out.files[i])
		}
		options, given, err := f.options(cmd)
		if err != nil {
			return err
		}
		found := &report.Report{}
		if len(packs) > 0 {
			err = f.auditPacks(cmd, packs, options, found)
		} else {
			err = f.auditMachine(cmd, options, found, out.files)
		}
		if err != nil {
			return err
		}
		out.closing, out.machines, out.auditor = found.Closing, found.Machines, f.auditor
		return out.report(cmd, slices.Concat(found.Inputs, given), found.Results)
	}
	return cmd
}

func (f *auditFlags) options(cmd *cobra.Command) (audit.Options, []verify.Input, error) {
	for _, name := range f.harnesses {
		if _, err := agents.ParseName(name); err != nil {
			return audit.Options{}, nil, err
		}
	}
	o, page, err := f.machineFlags.options(cmd)
	if err != nil {
		return o, nil, err
	}
	o.Agents = slices.DeleteFunc(o.Agents, func(a *agents.Agent) bool {
		return len(f.harnesses) > 0 && !slices.Contains(f.harnesses, string(a.Name))
	})
	trust, inputs, err := f.signer.load()
	o.Trust = trust
	return o, append([]verify.Input{page}, inputs...), err
}

func (f *auditFlags) auditMachine(cmd *cobra.Command, o audit.Options, into *report.Report, outputs []string) error {
	if trust, _, err := f.packSigner.load(); trust.Asked() || err != nil {
		return errors.New("the --pack- flags need a pack")
	}
	found, err := audit.Audit(cmd.Context(), o)
	if err != nil {
		return err
	}
	for _, output := range outputs {
		if slices.ContainsFunc(found.Read, func(read string) bool { return isSameFile(read, output) }) {
			return fmt.Errorf("cannot write the report to %s: the audit reads that file", output)
		}
	}
	into.Add("", found.Machine, found.Results)
	into.Inputs, into.Closing = found.Inputs, found.Closing
	return nil
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// auditPacks sorts the paths, so that their order changes nothing.
func (f *auditFlags) auditPacks(cmd *cobra.Command, paths []string, o audit.Options, into *report.Report) error {
	if f.root != "" || f.home != "" || f.project != "" || f.name != "" {
		return errors.New("a pack is audited as it was collected, so give --root, --home, --project and --name to 'floorcheck collect'")
	}
	if len(paths) > 1 && f.packSigner.Bundle != "" {
		return errors.New("--pack-bundle is for one pack; with several, each bundle is the pack's name and .sigstore.json")
	}
	signer, signerInputs, err := f.packSigner.load()
	if err != nil {
		return fmt.Errorf("for the packs' signer: %w", err)
	}
	paths = slices.Sorted(slices.Values(paths))
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil {
			return err
		} else if info.IsDir() {
			return fmt.Errorf("%s is a folder: name the packs in it, or give a copy of a disk as --root", path)
		}
	}
	reports, err := audit.Packs(cmd.Context(), paths, signer, o)
	if err != nil {
		return err
	}
	seen := map[string]string{}
	for i, found := range reports {
		if twin := seen[found.Machine.Pack]; twin != "" && found.Machine.Collector != "" {
			return fmt.Errorf("%s and %s are the same pack", twin, paths[i])
		}
		seen[found.Machine.Pack] = paths[i]
		label := audit.Label(paths[i])
		if len(paths) == 1 {
			label, into.Closing = "", found.Closing
		}
		for _, in := range found.Inputs {
			if label != "" && in.Role != "pack" {
				in.Name = label + ": " + in.Name
			}
			into.Inputs = append(into.Inputs, in)
		}
		into.Add(label, found.Machine, found.Results)
	}
	into.Inputs = append(into.Inputs, signerInputs...)
	return nil
}
