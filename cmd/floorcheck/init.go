package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/draft"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newInitCommand) }

// initFlags are the flags of "floorcheck init".
type initFlags struct {
	source sourceFlags
	run    runFlags
	hook   commandFlag
	keep   []string
	names  map[string]string
}

func newInitCommand() *cobra.Command {
	f := &initFlags{}
	cmd := &cobra.Command{
		Use:   "init [--gate FILE | --edges FILE] [--hook COMMAND]",
		Short: "Print a draft claims page for a gate",
		Long: `Print a claims page that matches a gate's constants, for you to reword and publish.

With --hook the gate is also tested, and the page lists the claims that hold. The
claims behind its shapes and edges cannot be left out, so their failed tests are
listed as known failures. With --hook alone, the page holds claims and no constants.`,
		Example: `  floorcheck init --gate guard.py --hook 'python3 guard.py' > claims.json
  floorcheck init --gate guard.py --constant safe_root_prefixes=TEMP_TREES
  floorcheck init --hook 'other-guard hook' --claim mkfs.programs`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			text, err := f.draft(cmd)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
	f.source.add(cmd)
	f.run.add(cmd)
	cmd.Flags().Lookup("gate").Usage = "the gate, a binary or a script"
	cmd.Flags().Var(&f.hook, "hook", "the command that starts the gate, through sh -c")
	cmd.Flags().StringArrayVar(&f.keep, "claim", nil, "keep the claim with this `id` even if some of its tests fail")
	cmd.Flags().StringToStringVar(&f.names, "constant", nil, "what a Python gate calls a constant, as `KEY=NAME`")
	return cmd
}

func (f *initFlags) draft(cmd *cobra.Command) ([]byte, error) {
	config, gate, err := f.config(cmd)
	if err != nil {
		return nil, err
	}
	page := config.Page
	if f.hook == "" {
		draft.AddAllSections(page)
	} else if page, err = check.Propose(cmd.Context(), config, f.keep); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(page); err != nil {
		return nil, err
	}
	if _, err := published.Parse(text.Bytes()); err != nil {
		return nil, fmt.Errorf("no page fits this gate: %w", err)
	}
	if gate != nil && gate.Vocabulary != nil {
		if r := verify.Compare("", page, gate); r.Status != verify.Pass {
			return nil, fmt.Errorf("no page fits this gate, since its vocabulary has an unknown tier or other shapes than its edges. %s", r.Summary)
		}
	}
	progressOf(cmd).erase()
	if f.hook != "" {
		fmt.Fprintf(cmd.ErrOrStderr(), "The page makes %d claims, %d of them with known failures.\n", len(page.Claims), len(page.KnownFailures))
	}
	return text.Bytes(), nil
}

// config reads the gate, which is nil for a hook alone, and drafts the page that its constants give.
func (f *initFlags) config(cmd *cobra.Command) (config check.Config, gate *verify.Gate, err error) {
	if config.Options, err = f.run.options(cmd); err != nil {
		return config, nil, err
	}
	config.Hook, config.PageFile = string(f.hook), check.File{}
	switch {
	case f.hook == "" && f.source == sourceFlags{}:
		return config, nil, errors.New("name the gate with --gate, or its command with --hook")
	case f.hook == "" && len(f.keep) > 0:
		return config, nil, errors.New("--claim needs --hook, so that the claim can be tested")
	case f.source == sourceFlags{}:
		config.Page = draft.ClaimsAlone("this guard", time.Now())
		return config, nil, nil
	}
	source, err := f.source.load(false)
	if err != nil {
		return config, nil, err
	}
	if gate, err = source.constants(cmd.Context(), &published.Page{Edges: published.Edges{Constants: f.names}}); err != nil {
		return config, nil, err
	}
	source.setAsSubject(&config)
	config.Page, err = draft.WithEdges(filepath.Base(source.Name), gate, f.names, time.Now())
	return config, gate, err
}
