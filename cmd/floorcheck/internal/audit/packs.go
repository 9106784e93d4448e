package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
)

// maxAtOnce bounds the packs that are in memory together.
const maxAtOnce = 4

// Packs audits each pack, in the order given. signer is whose signature a pack must have. A pack that is refused
// gets a report that says so, and does not keep the others from theirs.
func Packs(ctx context.Context, paths []string, signer origin.Trust, o Options) ([]Report, error) {
	o.gates = &gateCache{}
	reports := make([]Report, len(paths))
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(min(runtime.GOMAXPROCS(0), maxAtOnce)); o.Run {
		group.SetLimit(1) // so that each gate is run once, and with the machine to itself
	}
	for i, path := range paths {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				reports[i], err = auditPack(ctx, path, signer, o)
			}
			return err
		})
	}
	return reports, group.Wait()
}

func auditPack(ctx context.Context, path string, signer origin.Trust, o Options) (Report, error) {
	found := Report{Machine: report.Machine{Name: Label(filepath.Base(path))}, Closing: "The pack was refused."}
	raw, err := bounded.File(path, pack.MaxSize)
	if err != nil {
		found.Results = []verify.Result{refusal(path, err)}
		return found, nil
	}
	input := verify.NewInput("pack", path, raw)
	signature, evidence := signer.Check(ctx, origin.File{Path: path, Bytes: raw}, nil)
	if signature.Subject = report.PackSubject; !signer.Asked() {
		signature.Summary = "No signer was named. Use --pack-key or --pack-certificate-identity."
	}
	if origin.MayRun(signature) {
		p, refused := pack.Parse(raw, &o.gates.members)
		var replayed Report
		if refused == nil {
			replayed, err = replay(ctx, p, o)
		}
		switch {
		case refused != nil || errors.Is(err, disk.ErrTooMuchWork):
			found.Results = []verify.Result{refusal(path, cmp.Or(refused, err))}
		case err != nil:
			return found, fmt.Errorf("%s: %w", path, err)
		default:
			found = replayed
			found.Machine.Collector = p.Tool
			found.noteChanges(p.Changed, o.Agents)
		}
	}
	found.Results, found.Machine.Pack = append(found.Results, signature), input.Digest
	found.Inputs = slices.Concat([]verify.Input{input}, evidence, found.Inputs)
	return found, nil
}

// Label is a pack's path without its extension.
func Label(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, ".tgz"), ".tar.gz")
}

func refusal(path string, cause error) verify.Result {
	notes := agents.Notes{{Level: agents.Inconclusive, ID: "pack.refused", Subject: path, Detail: fmt.Sprintf("The pack was refused: %v.", cause),
		Fix: "Collect the machine again."}}
	return verify.Unfinished(verify.Installation, report.PackSubject, "it was refused", findingsOf(notes))
}

// replay audits a pack as of the time of its collection.
func replay(ctx context.Context, p *pack.Pack, o Options) (Report, error) {
	o.You = nil
	return newSurvey(o, disk.Replay(p.Entries, p.Scope), p.Header).run(ctx)
}

// noteChanges never lets a pack pass where its machine did not, or where the two were seen to differ.
func (r *Report) noteChanges(changed []pack.Outcome, audited []*agents.Agent) {
	for _, o := range changed {
		name, _, _ := strings.Cut(o.Subject, " ")
		if agents.Name(name).Agent() != nil && !slices.ContainsFunc(audited, func(a *agents.Agent) bool { return string(a.Name) == name }) {
			continue
		}
		i := slices.IndexFunc(r.Results, func(one verify.Result) bool { return one.Kind == o.Kind && one.Subject == o.Subject })
		if i < 0 {
			i, r.Results = len(r.Results), append(r.Results, verify.Result{Kind: o.Kind, Subject: o.Subject})
		}
		note := agents.Note{Level: agents.Inconclusive, ID: "pack.redacted", Fix: "Run 'floorcheck audit' on the machine itself.",
			Detail: fmt.Sprintf("Taking the secrets out changed what the audit reads here. On the machine the result was %q%s: %s", o.Status, onCollectorsWord, o.Summary)}
		if o.Status == verify.Fail {
			note.Level = agents.Failed
		}
		old := r.Results[i]
		findings := slices.DeleteFunc(slices.Clone(old.Findings), func(f verify.Finding) bool { return f.ID == note.ID })
		r.Results[i] = verify.Unfinished(o.Kind, o.Subject, "the pack and its machine differ", append(findings, findingsOf(agents.Notes{note})...))
		r.Closing = "The pack does not give all the results that its machine gave."
	}
}

// A gateCache keeps what the machines of a fleet share from being worked out for each.
type gateCache struct {
	mutex   sync.Mutex
	page    string
	members pack.Cache
	// read holds the constants of each distinct program, and runs each distinct gate's run against its page.
	read map[string]readGate
	runs map[string]pack.GateRun
}

type readGate struct {
	gate *verify.Gate
	err  error
}

func (c *gateCache) pageDigest(page []byte) string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.page == "" {
		c.page = digestOf(page)
	}
	return c.page
}

func (c *gateCache) constants(digest string, read func() (*verify.Gate, error)) (*verify.Gate, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	found, ok := c.read[digest]
	if !ok {
		if c.read == nil {
			c.read = map[string]readGate{}
		}
		found.gate, found.err = read()
		c.read[digest] = found
	}
	return found.gate, found.err
}
