package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/canon"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/diff"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/replay"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newDiffCommand) }

// diffFlags are the flags of "floorcheck diff".
type diffFlags struct {
	diff.Config
	run     runFlags
	hook    commandFlag
	oldPage pathFlag
	history replay.Config
}

func newDiffCommand() *cobra.Command {
	f := &diffFlags{history: replay.Config{Format: replay.Auto, Mode: replay.DefaultMode}}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what changed between two gates, and fail if anything loosened",
		Long: `List the edges that were added, removed and changed, and say which way each moves
the boundary. Then put the corpus, the contracts and the boundary probes to both
gates, and list the verdicts that loosened or tightened, by claim.

OLD and NEW are gate binaries, scripts or edges documents. For scripts, --hook says
how NEW is started, and OLD is started likewise. For a hook that carries no edges,
they can be the folders that hold its two versions.

The exit code is 1 if anything loosened. The report shows edges by their values:
use --no-values for one that others will see.`,
		Example: `  floorcheck diff v1/floorgate v2/floorgate
  floorcheck diff old/edges.json new/edges.json
  floorcheck diff old/guard.py guard.py --hook 'python3 guard.py'
  floorcheck diff v1/floorgate v2/floorgate --history ~/.claude/projects`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("diff takes the old gate and the new one, and got %d arguments", len(args))
			}
			return nil
		},
	}
	f.run.add(cmd)
	flags := cmd.Flags()
	flags.Var(&f.hook, "hook", "the command that starts NEW, through sh -c (default: NEW hook, for a binary)")
	flags.BoolVar(&f.Static, "static", false, "compare the edges alone, and run nothing")
	flags.BoolVar(&f.NoValues, "no-values", false, "give keys and counts, and no edge or command")
	flags.Var(&f.run.page, "page", "the claims page of NEW (default: the one built in)")
	flags.Var(&f.oldPage, "old-page", "the claims page of OLD; if --page differs from it, a loosening is shown and fails nothing")
	flags.StringArrayVar(&f.Claims, "claim", nil, "compare only the verdicts of the claim with this `id`, or of all under a first segment")
	flags.Var((*pathFlag)(&f.Vectors), "vectors", "further vectors, a file or a folder")
	flags.StringArrayVar(&f.history.Paths, "history", nil, "also compare the verdicts on the commands in this `file` or folder, as replay reads it")
	flags.StringVar(&f.history.Dir, "cwd", "", "the project `folder` of recorded commands whose file names none")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		pages, err := f.load(cmd, args[0], args[1])
		if err != nil {
			return err
		}
		outcome, err := diff.Compare(cmd.Context(), f.Config)
		if err != nil {
			return err
		}
		out.closing = diff.Closing(outcome.Results)
		return out.report(cmd, slices.Concat([]verify.Input{f.Old.Input, f.New.Input}, pages, outcome.Inputs), outcome.Results)
	}
	return cmd
}

// load completes the config, and returns the pages that the user named.
func (f *diffFlags) load(cmd *cobra.Command, oldPath, newPath string) (pages []verify.Input, err error) {
	options, err := f.run.options(cmd)
	if err != nil {
		return nil, err
	}
	oldOptions, oldHook := options, ""
	if f.run.page != "" {
		pages = append(pages, verify.NewInput(rolePage, options.PageFile.Name, options.PageFile.Bytes))
	}
	if f.oldPage != "" {
		if f.run.page == "" {
			return nil, errors.New("--old-page needs --page")
		}
		page, pageFile, err := loadPage(string(f.oldPage))
		if err != nil {
			return nil, err
		}
		oldOptions.Page, oldOptions.PageFile, pageFile.Role = page, pageFile.checked(), "old page"
		pages, f.PageEdited = append(pages, pageFile.Input), !sameJSON(pageFile.contents, options.PageFile.Bytes)
	}
	if f.hook != "" {
		if oldHook, err = check.Relocate(string(f.hook), newPath, oldPath); err != nil {
			return nil, err
		}
	}
	if f.Old, err = f.side(cmd.Context(), oldPath, oldHook, oldOptions); err != nil {
		return nil, err
	}
	if f.New, err = f.side(cmd.Context(), newPath, string(f.hook), options); err != nil {
		return nil, err
	}
	if f.run.page != "" && oldOptions.Page.HasEdges() && f.Old.Edges == nil && f.Old.Input.Digest != "" {
		return nil, fmt.Errorf("the page vouches for edges, and none were found in %s\nif its constants had other names, or it had none, give its own page with --old-page", oldPath)
	}
	if f.Old.Input.Role = "old"; f.Old.Edges != nil && f.New.Edges == nil {
		return nil, fmt.Errorf("%s carries edges, and %s has lost them", oldPath, newPath)
	}
	return pages, f.loadHistory(cmd)
}

// sameJSON takes no change of layout for an edit.
func sameJSON(a, b []byte) bool {
	first, errA := canon.Fingerprint(a)
	second, errB := canon.Fingerprint(b)
	return errA == nil && errB == nil && first == second
}

func (f *diffFlags) loadHistory(cmd *cobra.Command) (err error) {
	switch {
	case len(f.history.Paths) == 0:
		return nil
	case f.Static || f.Old.Hook == nil || f.New.Hook == nil:
		return errors.New("--history needs two gates that are run")
	}
	f.history.Stdin = cmd.InOrStdin()
	f.History, err = replay.Load(cmd.Context(), f.history)
	return err
}

// side reads one of the two arguments. With a command, it need not carry edges.
func (f *diffFlags) side(ctx context.Context, path, command string, options check.Options) (diff.Side, error) {
	bare := &check.Hooks{Commands: []string{command}, Options: options}
	if info, err := os.Stat(path); err == nil && info.IsDir() && command != "" {
		return diff.Side{Input: verify.Input{Role: "folder", Name: path}, Hook: bare}, nil
	}
	source, err := loadFile(roleGate, path, verify.MaxBinary)
	if err != nil {
		return diff.Side{}, err
	}
	if isDocument(source) {
		source.Role = roleEdges
	}
	gate, err := source.constants(ctx, options.Page)
	switch {
	case errors.Is(err, verify.ErrNoEdges) && command != "":
		return diff.Side{Input: source.Input, Hook: bare}, nil
	case err != nil:
		return diff.Side{}, err
	case source.Role == roleEdges:
		return diff.Side{Input: source.Input, Edges: gate.Edges}, nil
	}
	return diff.Side{Input: source.Input, Edges: gate.Edges, Hook: &check.Hooks{Gate: source.checked(), Start: command, Options: options}}, nil
}

// isDocument also goes by the content, for a file that comes through a pipe.
func isDocument(f file) bool {
	return strings.EqualFold(filepath.Ext(f.Name), ".json") || bytes.HasPrefix(bytes.TrimLeft(f.contents, "\ufeff \t\r\n"), []byte("{"))
}
