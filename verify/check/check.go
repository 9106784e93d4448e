// Package check holds a gate to its claims page, as the floorcheck command does.
//
// Call [Run] for the whole check of one gate, and [verify.ExitCode] on its
// results. [Corpus] and [Contracts] run one part of it on any hook, and
// [EachHook] sets hooks up for a test of your own.
//
// A command under test reaches the hook as JSON, and is never executed. The hook
// itself runs with the caller's privileges.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
	"github.com/floorcheck/floorcheck/verify/rebuild"
)

// A File is bytes that the caller has read. Whatever is hashed, inspected or run
// comes from these bytes, so nobody can swap the file in between.
type File struct {
	// Name is how reports refer to it, usually its path. It is never opened.
	Name  string
	Bytes []byte
}

func (f File) input(role string) verify.Input { return verify.NewInput(role, f.Name, f.Bytes) }

// A Config says what [Run] checks. It needs Gate or Edges, or for a page of claims alone just Hook.
type Config struct {
	// Gate is a gate binary or script.
	Gate File
	// Edges is an edges document, in place of Gate.
	Edges File
	// Hook is the command that starts the gate, through "sh -c". A binary that answers "GATE hook" needs none.
	Hook string
	// Static keeps the gate from being run.
	Static bool
	// Origin, if set, checks who built the gate, and lists the files that it read.
	// Unless its result passes or was skipped, the gate is never run.
	Origin func(context.Context) (verify.Result, []verify.Input)
	// Attested, if set, gives the behaviour of a static check from other evidence, and lists the files that it read.
	Attested func(context.Context) (verify.Result, []verify.Input)
	// Source, if set, is a checkout that has to rebuild to the gate's bytes.
	Source string
	Options
}

// An Outcome is what a check established, and what it used.
type Outcome struct {
	Inputs  []verify.Input
	Results []verify.Result
}

// Result returns the first result of a kind. If there is none it returns the
// zero value, which never counts as a pass.
func (o Outcome) Result(kind verify.Kind) verify.Result {
	if i := slices.IndexFunc(o.Results, func(r verify.Result) bool { return r.Kind == kind }); i >= 0 {
		return o.Results[i]
	}
	return verify.Result{}
}

// Run returns five results, in the order of [verify.Kinds]. One that the config
// does not ask for is "not checked". The error is for a config that is wrong, a
// file that is no gate, or a context that ended.
func Run(ctx context.Context, c Config) (Outcome, error) {
	if err := c.prepare(); err != nil {
		return Outcome{}, err
	}
	r := run{Config: c, subject: c.Gate.input("gate")}
	hook := verify.Input{Role: "hook", Name: c.Hook}
	switch {
	case c.Edges.Name != "":
		r.subject = c.Edges.input("edges")
	case c.Gate.Name == "":
		r.subject = hook
	}
	r.inputs = append([]verify.Input{r.subject}, c.pageInputs()...)
	if c.Hook != "" && r.subject != hook {
		r.inputs = append(r.inputs, hook)
	}
	origin := r.origin(ctx)
	constants, err := r.constants(ctx)
	if err != nil && origin.Status != verify.Fail { // a damaged file must not hide a bad signature
		return Outcome{}, err
	}
	results := []verify.Result{
		origin,
		constants,
		r.behaviour(ctx, origin),
		verify.Skipped(verify.Installation, r.subject.Name, "Run 'floorcheck audit' to check that your agents call the gate."),
		r.rebuild(ctx),
	}
	return Outcome{r.inputs, results}, ctx.Err()
}

func (c *Config) prepare() error {
	switch {
	case c.Gate.Name != "" && c.Edges.Name != "", c.Gate.Name+c.Edges.Name+c.Hook == "":
		return errors.New("a check needs either a gate or an edges document, with a name, or else a hook")
	case c.Source != "" && (c.Gate.Name == "" || verify.IsScript(c.Gate.Bytes)):
		return errors.New("a rebuild needs a gate binary")
	}
	return c.Options.prepare()
}

// A run is the state of one [Run].
type run struct {
	Config
	subject verify.Input // the gate, the edges or the hook
	edges   *verify.Edges
	inputs  []verify.Input
}

func (r *run) origin(ctx context.Context) verify.Result {
	if r.Origin == nil {
		return verify.Skipped(verify.Origin, r.subject.Name, "No signer was named.")
	}
	result, read := r.Origin(ctx)
	r.inputs = append(r.inputs, read...)
	return result
}

// constants returns a result also with an error.
func (r *run) constants(ctx context.Context) (verify.Result, error) {
	name := r.subject.Name
	gate, err := r.read(ctx)
	switch {
	case err != nil:
		return verify.Unfinished(verify.Constants, name, notMade(err), nil), err
	case gate == nil && r.Page.HasEdges():
		return verify.Unfinished(verify.Constants, name, "The page vouches for constants. Name the file that holds them with --gate or --edges.", nil), nil
	case gate == nil:
		return verify.NoEdgesOnPage(name), nil
	}
	if r.edges = gate.Edges; r.Edges.Name != "" {
		return verify.CompareEdges(name, r.Page, gate.Edges), nil
	}
	return verify.Compare(name, r.Page, gate), nil
}

// read returns nil for a hook alone.
func (c Config) read(ctx context.Context) (*verify.Gate, error) {
	switch {
	case c.Gate.Name != "":
		return readGate(ctx, c.Gate, c.Page)
	case c.Edges.Name == "":
		return nil, nil
	}
	edges, err := verify.ParseEdges(c.Edges.Bytes)
	if err != nil {
		return nil, fmt.Errorf("edges %s: %w", c.Edges.Name, err)
	}
	return &verify.Gate{Edges: edges}, nil
}

func readGate(ctx context.Context, file File, page *published.Page) (*verify.Gate, error) {
	gate, err := verify.ReadProgram(ctx, file.Name, file.Bytes, page)
	if err != nil {
		return nil, fmt.Errorf("gate %s: %w", file.Name, err)
	}
	return gate, nil
}

// hooks returns the one hook of a check.
func (c Config) hooks() Hooks {
	if c.Gate.Name == "" {
		return Hooks{Commands: []string{c.Hook}, Options: c.Options}
	}
	return Hooks{Gate: c.Gate, Start: c.Hook, Options: c.Options}
}

func (r *run) behaviour(ctx context.Context, origin verify.Result) verify.Result {
	name := r.subject.Name
	switch {
	case r.Edges.Name != "" && r.Hook == "":
		return verify.Skipped(verify.Behaviour, name, "An edges document cannot be run. Name the gate's command with --hook.")
	case r.Static && r.Attested != nil:
		result, read := r.Attested(ctx)
		r.inputs = append(r.inputs, slices.DeleteFunc(read, func(in verify.Input) bool { return slices.Contains(r.inputs, in) })...)
		return result
	case r.Static:
		return verify.Skipped(verify.Behaviour, name, "With --static, nothing is run.")
	case origin.Incomplete || origin.Status != verify.Pass && origin.Status != verify.NotChecked:
		return verify.Unfinished(verify.Behaviour, name, "A gate whose origin is in doubt is never run.", nil)
	}
	tests, err := loadSuite()
	if err != nil {
		return verify.Unfinished(verify.Behaviour, name, notMade(err), nil)
	}
	outcome, err := EachHook(ctx, verify.Behaviour, r.hooks(), func(t Trial) verify.Result {
		t.Edges, t.edgesFile = r.edges, r.Edges.Name
		r.inputs = append(r.inputs, vectorsInput(BuiltIn, tests.vectors), contractsInput(tests.contracts))
		return t.holdToPage(ctx, tests)
	})
	if err != nil {
		return verify.Unfinished(verify.Behaviour, name, notMade(err), nil)
	}
	result := outcome.Results[0]
	if r.Hook != "" && result.Subject == r.Gate.Name && !onlyStarts(r.Hook, r.Gate) {
		result.Subject = r.Hook
		result.Summary += " The command does more than start the gate, so this is about that command."
	}
	return result
}

// holdToPage runs everything that tests the page's claims, and sums it up.
func (t Trial) holdToPage(ctx context.Context, all suite) verify.Result {
	findings, s, err := t.runPage(ctx, all)
	if err == nil {
		findings, err = withUntested(findings, all.untested(t.Page, findings))
	}
	return t.conclude(findings, s, err)
}

// runPage returns the findings so far, also with an error.
func (t Trial) runPage(ctx context.Context, all suite) ([]verify.Finding, scope, error) {
	probes, err := t.boundary()
	if err != nil {
		return nil, scope{}, err
	}
	vectors, unclaimedVectors := vectorsOn(t.Page, all.vectors)
	contracts, unclaimedContracts := contractsOn(t.Page, all.contracts)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	sampled := sample(vectors, t.options.Sample)
	s := scope{unclaimed: append(unclaimedVectors, unclaimedContracts...), unsampled: len(vectors) - len(sampled), allVectors: len(sampled) == len(vectors)}
	findings, err := t.runBatches(ctx, batch{group: verify.GroupBoundary, vectors: probes}, batch{group: verify.GroupCorpus, vectors: sampled})
	if err != nil {
		stop(err) // the contracts are listed as not checked
	}
	held, err := t.runContracts(ctx, contracts)
	return append(findings, held...), s, err
}

// boundary returns the probes of the edges that the page vouches for.
func (t Trial) boundary() ([]corpus.Vector, error) {
	if t.Edges == nil || !t.Page.HasEdges() {
		return nil, nil
	}
	return probe.Boundary(t.Edges)
}

func (r *run) rebuild(ctx context.Context) verify.Result {
	if r.Source == "" {
		return verify.Skipped(verify.Rebuild, r.subject.Name, "Name a checkout of the tag with --rebuild.")
	}
	r.inputs = append(r.inputs, verify.Input{Role: "source", Name: r.Source})
	r.counter("rebuilding "+r.Gate.Name, 1)()
	return rebuild.Check(ctx, r.Gate.Name, r.Gate.Bytes, r.Source)
}
