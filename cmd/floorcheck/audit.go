package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/audit"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newAuditCommand) }

// gates lists the digests of the gates that were built together with this program, with commas between them.
// A build sets it with -ldflags "-X main.gates=sha256:…".
var gates string

// runCheck is a variable so that tests can run each binary once between them.
var runCheck = check.Run

// auditFlags are the flags of "floorcheck audit".
type auditFlags struct {
	home, project, root, page, scratch pathFlag
	harnesses                          []string
	run                                bool
	signer                             *trustFlags
}

func newAuditCommand() *cobra.Command {
	f := &auditFlags{}
	cmd := &cobra.Command{
		Use:   "audit [--home DIR] [--project DIR] [--root DIR] [--harness NAME] [--run]",
		Short: "Check that each coding agent on a machine really calls a gate",
		Long: `Read the settings of each coding agent as that agent does, and inspect the program
that they wire, from any vendor. An agent with no working gate fails, and one that
is not installed is skipped.

Exit 0 needs evidence that each agent hears its hook, and that the hook's program
works. A program works if it was run and held, if it is a gate that was built
together with this floorcheck, or if a signer that you name vouches for it.
Matching constants are not enough.

Nothing is written, and without --run nothing is run. A project's settings are code:
use --run only on settings that you would let an agent start with.

With --home or --root the audit is of somebody else's files, so your environment and
your working folder play no part. Absolute paths are rebased onto --root, unless they
lie under --home or --project.`,
		Example: `  floorcheck audit
  floorcheck audit --run --harness claude
  floorcheck audit --root /Volumes/laptop --home /Volumes/laptop/Users/dev --output laptop.json`,
		Args: noArguments,
	}
	flags := cmd.Flags()
	flags.Var(&f.home, "home", "the user's home `folder` (default: yours, or the only one under --root)")
	flags.Var(&f.project, "project", "the project `folder` (default: the working folder, without --home or --root)")
	flags.Var(&f.root, "root", "the `folder` that stands for /: a mounted disk or a collected copy")
	flags.StringSliceVar(&f.harnesses, "harness", nil, "audit only the agent with this `name`: "+agents.NameList())
	flags.BoolVar(&f.run, "run", false, "send canaries through each hook, and hold a gate with edges to its whole page")
	flags.Var(&f.page, "page", "the claims page, whose edges every gate then has to carry (default: the one built in)")
	flags.Var(&f.scratch, "scratch", "a `folder` for the state of --run, outside the temporary trees")
	f.signer = addTrustFlags(cmd)
	f.signer.addAttestationFlag(cmd)
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, given, err := f.options()
		if err != nil {
			return err
		}
		options.HoldToPage = func(ctx context.Context, config check.Config) (check.Outcome, error) {
			config.Options = check.Options{
				Page: options.Page, PageFile: check.File{Name: cmp.Or(string(f.page), check.BuiltIn), Bytes: options.PageFile.Bytes},
				Scratch: options.Scratch, Progress: progressOf(cmd).count, Program: ownName(), Harness: config.Harness,
			}
			return runCheck(ctx, config)
		}
		found, err := audit.Audit(cmd.Context(), options)
		if err != nil {
			return err
		}
		out.closing = found.Closing
		return out.report(cmd, slices.Concat(found.Inputs, given), found.Results)
	}
	return cmd
}

func (f *auditFlags) options() (audit.Options, []verify.Input, error) {
	o := audit.Options{Run: f.run, Scratch: string(f.scratch), PageGiven: f.page != "", Now: time.Now(), BuiltWith: strings.Split(gates, ",")}
	for _, name := range f.harnesses {
		if _, err := agents.ParseName(name); err != nil {
			return o, nil, err
		}
	}
	o.Agents = slices.DeleteFunc(agents.All(), func(a *agents.Agent) bool {
		return len(f.harnesses) > 0 && !slices.Contains(f.harnesses, string(a.Name))
	})
	if err := f.locate(&o); err != nil {
		return o, nil, err
	}
	page, pageFile, err := loadPage(string(f.page))
	if err != nil {
		return o, nil, err
	}
	trust, inputs, err := f.signer.load()
	o.Page, o.PageFile, o.Trust = page, pageFile.signed(), trust
	return o, append([]verify.Input{pageFile.Input}, inputs...), err
}

// locate lets this process's surroundings in only when the user audits themselves.
func (f *auditFlags) locate(o *audit.Options) (err error) {
	o.Home, o.Project = string(f.home), string(f.project)
	switch {
	case f.home != "":
	case f.root != "":
		o.Home, err = audit.OnlyHome(string(f.root))
	default:
		if o.Home, err = os.UserHomeDir(); err != nil {
			return fmt.Errorf("%w\nname the home folder with --home", err)
		}
		if o.Getenv = os.Getenv; o.Project == "" {
			o.Project, err = os.Getwd()
		}
	}
	o.Root = cmp.Or(string(f.root), filepath.VolumeName(o.Home)+string(filepath.Separator))
	return err
}
