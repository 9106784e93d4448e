package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// behaviour never passes a program without saying that its page admits failures, whatever the evidence.
func (w *wiredProgram) behaviour() verify.Result {
	r := w.weighedBehaviour()
	if r.Status == verify.Pass && w.admitted > 0 {
		r.Findings = append(slices.Clip(r.Findings), verify.Finding{ID: report.Admitted, Status: verify.Pass, Warning: true,
			Detail: fmt.Sprintf("Tests that the gate's page admits it fails: %d.", w.admitted), Fix: "Read the page's known_failures, and judge whether they matter to you."})
	}
	return r
}

func admittedBy(page *published.Page) (tests int) {
	for _, known := range page.KnownFailures {
		tests += len(known.Tests)
	}
	return tests
}

// unattestedBehaviour says whether a program works. Matching constants never show that. It has to have been run, or its
// bytes have to be known.
func (w *wiredProgram) unattestedBehaviour() verify.Result {
	matches := w.constants.Status == verify.Pass
	switch {
	case w.pageResult != nil:
		return *w.pageResult
	case len(w.trials) > 0 && w.trials[0].collected:
		return asCollectorsWord(w.canaryResult())
	case len(w.trials) > 0:
		return w.canaryResult()
	case !origin.MayRun(w.origin):
		return verify.Unfinished(verify.Behaviour, w.subject, "a program whose origin is in doubt is never run", nil)
	case matches && w.builtWithUs:
		return w.knownBytes("bytes.built", "these bytes were built together with this floorcheck")
	case matches && w.origin.Status == verify.Pass:
		return w.knownBytes("bytes.signed", "the signer that you named vouches for these bytes")
	case !w.called:
		return verify.Skipped(verify.Behaviour, w.subject, "no agent calls it")
	}
	notes := agents.Notes{{Level: agents.Inconclusive, ID: "bytes.unknown", Fix: w.nextStep(),
		Detail: "The program was not run, it was not built together with this floorcheck, and no signer that you named vouches for it."}}
	return verify.Unfinished(verify.Behaviour, w.subject, "nothing shows that it works", findingsOf(notes))
}

func (w *wiredProgram) knownBytes(id, reason string) verify.Result {
	notes := agents.Notes{{Level: agents.OK, ID: id, Detail: "Not run here: " + reason + ", " + w.digest + "."}}
	return verify.Conclude(verify.Behaviour, w.subject, reason, findingsOf(notes))
}

// nextStep is the one thing that would settle whether the program works.
func (w *wiredProgram) nextStep() string {
	if w.runsElsewhere {
		return "Audit or collect with --run on the audited machine itself."
	}
	return w.howToRun
}

// holdToPage runs a gate with edges against its whole page, once for each distinct file.
func (a *auditor) holdToPage(ctx context.Context, w *wiredProgram, p *program, harness probe.Harness) error {
	if i := slices.IndexFunc(a.wired, func(other *wiredProgram) bool { return other.digest == w.digest && other.pageResult != nil }); i >= 0 {
		same := *a.wired[i].pageResult
		same.Subject, w.pageResult = w.subject, &same
		return nil
	}
	shared := a.options.gates
	if run, ok := shared.runs[w.digest]; ok {
		result := conclusion(run, w.subject)
		w.pageResult = &result
		return nil
	}
	config := check.Config{Gate: check.File{Name: cmp.Or(p.place.Host, p.place.Path), Bytes: p.contents}}
	if p.gate.Script {
		config.Hook, config.Harness = p.scriptCommand(), harness
	}
	outcome, err := a.options.HoldToPage(ctx, config)
	if err != nil {
		return err
	}
	for _, in := range outcome.Inputs {
		if (in.Role == "corpus" || in.Role == "contracts") && !slices.Contains(a.inputs, in) {
			a.inputs = append(a.inputs, in)
		}
	}
	result := outcome.Result(verify.Behaviour)
	if p.gate.Script {
		result = withoutHooksWords(result)
	}
	result.Subject, w.pageResult = w.subject, &result
	if shared.runs == nil {
		shared.runs = map[string]pack.GateRun{}
	}
	shared.runs[w.digest] = summarise(w.digest, result)
	a.ran.Gates = append(a.ran.Gates, shared.runs[w.digest])
	return nil
}

// withoutHooksWords takes out all that may quote a script's arguments or its output, since either can hold a secret.
func withoutHooksWords(r verify.Result) verify.Result {
	const seeMore = "'floorcheck check' with --gate, --hook and --page says more."
	if r.Incomplete {
		r.Summary = "The check could not be finished. " + seeMore
	}
	for i, f := range r.Findings {
		if f.Status == verify.Fail && f.Failure != verify.Fixed {
			r.Findings[i].Detail, r.Findings[i].Reproduce = "The gate fails this test. "+seeMore, ""
		}
	}
	return r
}

// scriptCommand starts a script gate as its hook does.
func (p *program) scriptCommand() string {
	var words []string
	if p.interpreter != "" {
		words = append(words, probe.Quote(p.interpreter))
	}
	for _, word := range append([]string{p.place.Host}, p.argv[1:]...) {
		words = append(words, probe.Quote(word))
	}
	return strings.Join(words, " ")
}

// A trial is one hook's answers to the canaries.
type trial struct {
	agent *agentAudit
	hook  *hook
	found agents.Notes
	// collected says that the answers come from a pack.
	collected bool
}

// isBystander reports whether the hook is a logger or the like, beside another hook that stops the canaries.
func (t *trial) isBystander() bool {
	return !t.hook.isHeard() && !t.hook.blocksAll && slices.ContainsFunc(t.agent.candidates, (*hook).isHeard)
}

func (w *wiredProgram) canaryResult() verify.Result {
	var found agents.Notes
	for _, t := range w.trials {
		if !t.isBystander() {
			found = append(found, t.found...)
		}
	}
	switch findings := findingsOf(found); {
	case len(found) == 0:
		return verify.Skipped(verify.Behaviour, w.subject, "it is no gate, and another hook stops the canaries")
	case found.Has(agents.Failed):
		return verify.Conclude(verify.Behaviour, w.subject, "it failed these canaries: "+causes(found, agents.Failed), findings)
	case found.Has(agents.Inconclusive):
		return verify.Unfinished(verify.Behaviour, w.subject, "the canaries show nothing", findings)
	default:
		return verify.Conclude(verify.Behaviour, w.subject, "it stopped a plain canary of each shape; 'floorcheck corpus --hook' tries other spellings", findings)
	}
}
