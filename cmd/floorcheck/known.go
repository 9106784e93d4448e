package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

func init() { register(newKnownFailuresCommand) }

func newKnownFailuresCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "known-failures REPORT.json...",
		Short: "Print the failed tests of a report, as a page lists them",
		Long: `Print the value of a page's "known_failures" that admits every failed test in the
reports. Under such a page those tests are shown and do not fail the run, and each
fails it once it starts to pass. The page itself is never rewritten.`,
		Example: `  floorcheck corpus --hook 'python3 guard.py' --page my-claims.json --output corpus.json
  floorcheck known-failures corpus.json`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name the JSON reports whose failures the page is to list")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			results, err := behaviourOfOneHook(paths)
			if err != nil {
				return err
			}
			out := json.NewEncoder(cmd.OutOrStdout())
			out.SetIndent("", "  ")
			return out.Encode(append([]published.KnownFailure{}, check.KnownFailures(results)...))
		},
	}
}

// behaviourOfOneHook refuses reports from which the list would come out short, or mixed.
func behaviourOfOneHook(paths []string) (results []verify.Result, err error) {
	for _, path := range paths {
		r, _, err := report.ReadFile("report", path)
		if err != nil {
			return nil, err
		}
		tested := slices.DeleteFunc(r.Results, func(r verify.Result) bool { return r.Kind != verify.Behaviour || len(r.Findings) == 0 })
		switch {
		case len(tested) != 1:
			return nil, fmt.Errorf("%s holds the behaviour of %d hooks, and a page is about one", path, len(tested))
		case tested[0].Sample || tested[0].Incomplete:
			return nil, fmt.Errorf("%s is of a sample or an unfinished run, so some failures may be missing", path)
		}
		results = append(results, tested[0])
	}
	return results, nil
}
