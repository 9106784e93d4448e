package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
	"github.com/floorcheck/floorcheck/testscript"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

const maxDerived = 1_000_000

// A VectorChoice says which vectors [Corpus] runs. The zero value is the built-in ones.
type VectorChoice struct {
	// Path is a file or folder of your own vectors.
	Path string
	// Claims holds claim ids, or their first segments.
	Claims []string
	// IDs holds the ids of vectors or boundary probes.
	IDs []string
	// Shapes holds the ids of shapes. See [corpus.Vector.Shape].
	Shapes []string
	Shard  Shard
	// Derived is how many rewrites of the chosen vectors are run as well, and Seed chooses them.
	Derived int
	Seed    uint64
}

// A plan is the vectors that a choice comes to.
type plan struct {
	batches []batch
	inputs  []verify.Input
	scope   scope
	// untested holds the claims of the caller's page that nothing tests.
	untested []verify.Finding
	remarks  []verify.Finding
}

func (c VectorChoice) plan(ctx context.Context, hooks Hooks) (plan, error) {
	if c.Derived < 0 || c.Derived > maxDerived {
		return plan{}, fmt.Errorf("--derived must be from 0 to %d", maxDerived)
	}
	all, args, err := c.load()
	if err != nil {
		return plan{}, err
	}
	written, s := all, scope{asked: slices.Concat(c.Claims, c.IDs)}
	if hooks.ownPage() {
		written, s.unclaimed = vectorsOn(hooks.Page, all)
	}
	selection := fmt.Sprintf("%s, claims %q, ids %q, %d derived, seed %d", hooks.Harness, c.Claims, c.IDs, c.Derived, c.Seed)
	if hooks.Sample > 0 || len(c.Shapes) > 0 {
		selection += fmt.Sprintf(", shapes %q, sample of %d", c.Shapes, hooks.Sample)
	}
	p := plan{
		inputs: append([]verify.Input{vectorsInput(cmp.Or(c.Path, BuiltIn), all)}, c.Shard.Inputs(selection)...),
		scope:  s,
	}
	if p.untested, err = c.untested(hooks.Options, all); err != nil {
		return plan{}, err
	}
	if written, err = c.ofClaims(written); err != nil {
		return plan{}, err
	}
	// The sample comes first, so that the shapes divide it.
	unsampled, err := c.ofShapes(written)
	if err != nil {
		return plan{}, err
	}
	written = slices.DeleteFunc(slices.Clone(sample(written, hooks.Sample)), c.lacksShape)
	p.scope.unsampled = len(unsampled) - len(written)
	rewrites, err := c.rewrites(written, args, hooks.Options)
	if err != nil {
		return plan{}, err
	}
	p.batches = []batch{{verify.GroupCorpus, written, args}, rewrites}
	derived := len(p.batches[1].vectors)
	if derived < c.Derived {
		p.remarks = append(p.remarks, verify.Finding{
			ID: "rewrites", Group: groupClaims, Status: verify.NotChecked,
			Detail: fmt.Sprintf("%d rewrites were asked for, and the chosen vectors yield only %d.", c.Derived, derived),
		})
	}
	if len(c.IDs) > 0 {
		if p.batches, err = c.ofIDs(ctx, p.batches, hooks); err != nil {
			return plan{}, err
		}
	}
	if c.Shard.keep(p.batches) == 0 {
		return plan{}, errors.New("no vector is left to run")
	}
	p.scope.unchosen = len(all) - len(s.unclaimed) - p.scope.unsampled - len(p.batches[0].vectors) + derived - len(p.batches[1].vectors)
	p.scope.allVectors = c.Path == "" && p.scope.unchosen+p.scope.unsampled == 0
	return p, nil
}

// untested applies when a page alone chooses from the built-in vectors. It may make
// fewer claims than its prose does, but a claim with a mistyped id is no pass.
func (c VectorChoice) untested(o Options, vectors []corpus.Vector) ([]verify.Finding, error) {
	if !o.ownPage() || c.Path != "" || len(c.Claims)+len(c.IDs) > 0 {
		return nil, nil
	}
	contracts, err := testscript.Load()
	return suite{vectors, contracts}.unknownClaims(o.Page), err
}

func (c VectorChoice) load() (vectors []corpus.Vector, args []string, err error) {
	if c.Path == "" {
		vectors, err = corpus.Load()
		return vectors, nil, err
	}
	vectors, err = corpus.LoadPath(c.Path)
	return vectors, []string{"--vectors", c.Path}, err
}

func (c VectorChoice) ofClaims(vectors []corpus.Vector) ([]corpus.Vector, error) {
	if len(c.Claims) == 0 {
		return vectors, nil
	}
	for _, claim := range c.Claims {
		if !slices.ContainsFunc(vectors, func(v corpus.Vector) bool { return fallsUnder(v.Claim, claim) }) {
			return nil, fmt.Errorf("no vector tests the claim %q\nthe ids are in the claims list of the page", claim)
		}
	}
	return slices.DeleteFunc(slices.Clone(vectors), func(v corpus.Vector) bool {
		return !slices.ContainsFunc(c.Claims, func(claim string) bool { return fallsUnder(v.Claim, claim) })
	}), nil
}

func (c VectorChoice) ofShapes(vectors []corpus.Vector) ([]corpus.Vector, error) {
	for _, shape := range c.Shapes {
		if !slices.Contains(corpus.Shapes(), shape) {
			return nil, fmt.Errorf("there is no shape %q: choose one of %v", shape, corpus.Shapes())
		}
	}
	return slices.DeleteFunc(slices.Clone(vectors), c.lacksShape), nil
}

func (c VectorChoice) lacksShape(v corpus.Vector) bool {
	return len(c.Shapes) > 0 && !slices.Contains(c.Shapes, v.Shape())
}

// fallsUnder reports whether topic is the claim's id, or its first segments.
func fallsUnder(claim, topic string) bool { return strings.HasPrefix(claim+".", topic+".") }

// rewrites depend on all that chose their sources, so its args repeat those flags.
func (c VectorChoice) rewrites(written []corpus.Vector, args []string, o Options) (batch, error) {
	if c.Derived == 0 {
		return batch{group: verify.GroupDerived}, nil
	}
	args = slices.Concat(args, []string{"--derived", strconv.Itoa(c.Derived), "--seed", strconv.FormatUint(c.Seed, 10)})
	for _, claim := range c.Claims {
		args = append(args, "--claim", claim)
	}
	for _, shape := range c.Shapes {
		args = append(args, "--shape", shape)
	}
	if o.Sample > 0 {
		args = append(args, "--sample", strconv.Itoa(o.Sample))
	}
	promised, err := o.Promises(nil)
	return batch{verify.GroupDerived, fuzz.DeriveUnder(promised, written, c.Derived, c.Seed), args}, err
}

// ofIDs keeps the named vectors, and can also name a gate's boundary probes.
func (c VectorChoice) ofIDs(ctx context.Context, batches []batch, hooks Hooks) ([]batch, error) {
	if hooks.Gate.Name != "" && slices.ContainsFunc(c.IDs, func(id string) bool { return strings.HasPrefix(id, probe.BoundaryFamily+".") }) {
		gate, err := readGate(ctx, hooks.Gate, hooks.Page)
		if err != nil {
			return nil, err
		}
		probes, err := probe.Boundary(gate.Edges)
		if err != nil {
			return nil, err
		}
		batches = append(batches, batch{group: verify.GroupBoundary, vectors: probes})
	}
	found := map[string]bool{}
	for i, b := range batches {
		batches[i].vectors = slices.DeleteFunc(slices.Clone(b.vectors), func(v corpus.Vector) bool {
			found[v.ID] = true
			return !slices.Contains(c.IDs, v.ID)
		})
	}
	for _, id := range c.IDs {
		if !found[id] {
			return nil, fmt.Errorf("none of the chosen vectors has the id %q", id)
		}
	}
	return batches, nil
}
