package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
)

// A ContractChoice narrows the contracts that test a page. The zero value keeps them all.
type ContractChoice struct {
	// Claims holds claim ids, or their first segments.
	Claims []string
	// Names holds the names of contracts.
	Names []string
}

// Contracts holds each hook to the chosen contracts, and returns a result for each.
func Contracts(ctx context.Context, hooks Hooks, choice ContractChoice) (Outcome, error) {
	if err := hooks.prepare(); err != nil {
		return Outcome{}, err
	}
	all, err := testscript.Load()
	if err != nil {
		return Outcome{}, err
	}
	chosen, err := choice.Of(hooks.Page)
	if err != nil {
		return Outcome{}, err
	}
	claimed, unclaimed := contractsOn(hooks.Page, all)
	s := scope{unclaimed: unclaimed, unchosen: len(claimed) - len(chosen), asked: slices.Concat(choice.Claims, choice.Names)}
	o, err := EachHook(ctx, verify.Behaviour, hooks, func(t Trial) verify.Result {
		findings, err := t.runContracts(ctx, chosen)
		return t.conclude(findings, s, err)
	})
	o.Inputs = append(slices.Concat(o.Inputs, hooks.pageInputs()), contractsInput(all))
	return o, errors.Join(err, ctx.Err())
}

// Of returns the chosen ones among the contracts that test a page's claims.
func (c ContractChoice) Of(page *published.Page) ([]testscript.Contract, error) {
	all, err := testscript.Load()
	if err != nil {
		return nil, err
	}
	named := func(k testscript.Contract, name string) bool { return k.Name == name }
	cites := func(k testscript.Contract, topic string) bool {
		return slices.ContainsFunc(k.Claims, func(id string) bool { return fallsUnder(id, topic) })
	}
	contracts, _ := contractsOn(page, all)
	contracts, err = keepContracts(contracts, "--claim", c.Claims, cites)
	if err == nil {
		contracts, err = keepContracts(contracts, "--id", c.Names, named)
	}
	if err == nil && len(contracts) == 0 {
		err = errors.New("no contract tests a claim of this page")
	}
	return contracts, err
}

// keepContracts keeps the contracts that match one of a flag's values, each of which must match some.
func keepContracts(contracts []testscript.Contract, flag string, values []string, matches func(testscript.Contract, string) bool) ([]testscript.Contract, error) {
	for _, value := range values {
		if !slices.ContainsFunc(contracts, func(k testscript.Contract) bool { return matches(k, value) }) {
			return nil, fmt.Errorf("no contract matches %s %q\n'floorcheck contracts --print' shows them all", flag, value)
		}
	}
	return slices.DeleteFunc(contracts, func(k testscript.Contract) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return matches(k, value) })
	}), nil
}

// contractsOn returns the contracts that test what the page promises, and for each other one a claim that it lacks.
func contractsOn(page *published.Page, all []testscript.Contract) (contracts []testscript.Contract, unclaimed []string) {
	for _, k := range all {
		if i := slices.IndexFunc(k.Claims, func(id string) bool { return !promises(page, id, k.BeyondModel) }); i < 0 {
			contracts = append(contracts, k)
		} else {
			unclaimed = append(unclaimed, k.Claims[i])
		}
	}
	return contracts, unclaimed
}

// contractsInput gives contracts a digest, so that a report says which ones it ran.
func contractsInput(contracts []testscript.Contract) verify.Input {
	return verify.NewInput("contracts", BuiltIn, []byte(testscript.Print(contracts)))
}

// runContracts returns the findings so far, also with an error.
func (t Trial) runContracts(ctx context.Context, contracts []testscript.Contract) ([]verify.Finding, error) {
	findings, err := testscript.Run(ctx, t.Counting(verify.GroupContracts, len(contracts)), contracts)
	for i, f := range findings {
		if f.Status == verify.Fail {
			findings[i].Reproduce = t.CommandLine("contracts", "--id", contractName(f.ID))
		}
	}
	return findings, err
}

// contractName takes the claim off the id of a contract's finding.
func contractName(id string) string {
	name, _, _ := strings.Cut(id, "/")
	return name
}
