package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/audit"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

// gates lists the digests of the gates that were built together with this program, with commas between them.
// A build sets it with -ldflags "-X main.gates=sha256:…".
var gates string

// These are variables so that tests can run each binary once between them, and can stand a scratch folder and
// another user in for this machine's.
var (
	runCheck = check.Run
	liveRoot = string(filepath.Separator)
	userID   = os.Geteuid
)

// machineFlags say which machine "audit" and "collect" read, and whether they run its gates.
type machineFlags struct {
	home, project, root, page, scratch pathFlag
	name                               string
	run                                bool
}

func (f *machineFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(&f.root, "root", "the `folder` that stands for /: a mounted disk or a copy of one")
	flags.Var(&f.home, "home", "only the user with this home `folder`, which may be given by its path inside --root")
	flags.Var(&f.project, "project", "only this project `folder` (default: each that the agents know of, and the working folder)")
	flags.Var(nonEmpty{&f.name}, "name", "the machine's `name` in the report (default: its own)")
	flags.BoolVar(&f.run, "run", false, "send canaries through each hook, and hold a gate with edges to its whole page")
	flags.Var(&f.page, "page", "the claims page, whose edges every gate then has to carry (default: the one built in)")
	flags.Var(&f.scratch, "scratch", "a `folder` for the state of --run, outside the temporary trees")
}

// options lets this process's surroundings in only when the user audits their own machine. It also returns the page.
func (f *machineFlags) options(cmd *cobra.Command) (audit.Options, verify.Input, error) {
	page, pageFile, err := loadPage(string(f.page))
	if err != nil {
		return audit.Options{}, verify.Input{}, err
	}
	o := audit.Options{
		Home: string(f.home), Project: string(f.project), Name: f.name, Agents: agents.All(),
		Page: page, PageFile: pageFile.signed(), PageGiven: f.page != "", Version: toolVersion(), BuiltWith: strings.FieldsFunc(gates, isComma),
		Run: f.run, Scratch: string(f.scratch), Now: time.Now(),
	}
	volume := filepath.VolumeName(o.Home)
	if f.home == "" && f.root == "" {
		// A management tool may start this with neither.
		home, _ := os.UserHomeDir()
		folder, _ := os.Getwd()
		o.You, volume = &audit.You{Home: home, Folder: folder, Getenv: os.Getenv, User: userID()}, filepath.VolumeName(home)
	}
	o.Root = cmp.Or(string(f.root), volume+liveRoot)
	o.HoldToPage = func(ctx context.Context, config check.Config) (check.Outcome, error) {
		config.Options = check.Options{
			Page: page, PageFile: check.File{Name: cmp.Or(string(f.page), check.BuiltIn), Bytes: o.PageFile.Bytes},
			Scratch: o.Scratch, Progress: progressOf(cmd).count, Program: ownName(), Harness: config.Harness,
		}
		return runCheck(ctx, config)
	}
	return o, pageFile.Input, nil
}

func isComma(r rune) bool { return r == ',' }
