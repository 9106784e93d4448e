// Package campaign runs the fuzzer on one hook, keeps its state in a folder, and sums it up as a result.
package campaign

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A Config describes a campaign. A saved one supplies the seed, the shard and the grammar, unless they are given.
type Config struct {
	Seed      uint64
	SeedGiven bool
	Shard     check.Shard
	// Time and Cases end the campaign, whichever comes first. Zero means no limit.
	Time  time.Duration
	Cases int
	// Grammar, if set, is the only kind of script that is generated.
	Grammar fuzz.Grammar
	// Claims holds claim ids, or their first segments. With any, no script needs another claim.
	Claims []string
	// NoJail starts no shell, and tries only rewrites of the built-in vectors.
	NoJail bool
	// Folder keeps the campaign between runs. It may be empty.
	Folder string
	// Progress is told how far the campaign has come.
	Progress func(task, state string)
}

// saveInterval bounds what a killed campaign loses.
const saveInterval = 10 * time.Second

// Run fuzzes one hook. When the context ends, the outcome holds what was found so far.
func Run(ctx context.Context, hooks check.Hooks, c Config) (check.Outcome, error) {
	var saved *savedCampaign
	var runErr error
	promises, err := hooks.Promises(c.Claims)
	if err != nil {
		return check.Outcome{}, err
	}
	scope := c.scope(hooks)
	o, err := check.EachHook(ctx, verify.Behaviour, hooks, func(t check.Trial) (result verify.Result) {
		if saved, runErr = folder(c.Folder).open(cmp.Or(t.Input.Digest, t.Hook.Name), t.Harness, scope); runErr == nil {
			result, runErr = c.run(ctx, t, saved, promises)
		}
		return result
	})
	if hasOwnPage(hooks) {
		o.Inputs = append(o.Inputs, verify.NewInput("page", hooks.PageFile.Name, hooks.PageFile.Bytes))
	}
	if saved != nil {
		shard := check.Shard{Index: saved.State.Shard, Count: saved.State.Shards}
		o.Inputs = append(o.Inputs, shard.Inputs(fmt.Sprintf("%s, seed %d%s", saved.Harness, saved.State.Seed, scope))...)
	}
	return o, cmp.Or(err, runErr)
}

func hasOwnPage(hooks check.Hooks) bool {
	return hooks.Page != nil && hooks.PageFile.Name != check.BuiltIn
}

// scope spells what narrows the cases, so that a campaign resumes under the same. It is empty if nothing does.
// A page counts by its shapes and claims alone, since its known failures grow with the campaign.
func (c Config) scope(hooks check.Hooks) (scope string) {
	if hasOwnPage(hooks) {
		scope += fmt.Sprintf(", page %.8x", sha256.Sum256(fmt.Append(nil, hooks.Page.ShapeIDs(), hooks.Page.ClaimIDs())))
	}
	if hooks.Edges.Name != "" {
		scope += fmt.Sprintf(", edges %.8x", sha256.Sum256(hooks.Edges.Bytes))
	}
	if len(c.Claims) > 0 {
		scope += fmt.Sprintf(", claims %q", slices.Sorted(slices.Values(c.Claims)))
	}
	return scope
}

// run returns an error only if it could not try a single case.
func (c Config) run(ctx context.Context, t check.Trial, saved *savedCampaign, promises fuzz.Promises) (verify.Result, error) {
	campaign, lastSave := c.resume(t, saved.State), time.Now()
	campaign.Promises = promises
	campaign.Progress = func(s *fuzz.State) {
		c.Progress("fuzz: "+t.Hook.Name, fmt.Sprintf("%d judged, %d missed, %d findings", s.Judged, s.Wrong[fuzz.Miss], len(s.Findings)))
		if time.Since(lastSave) >= saveInterval {
			_, lastSave = folder(c.Folder).save(saved), time.Now() // the last save reports a lasting error
		}
	}
	before := saved.State.Next
	err := campaign.Run(ctx, &saved.State)
	switch {
	case ctx.Err() != nil:
		err = errors.New("it was interrupted")
	case err != nil && saved.State.Next == before:
		return verify.Result{}, err
	}
	return c.conclude(t, &saved.State, cmp.Or(folder(c.Folder).save(saved), err, t.RefusesAll())), nil
}

// resume takes from a saved state whatever the config does not say.
func (c Config) resume(t check.Trial, saved fuzz.State) fuzz.Campaign {
	campaign := fuzz.Campaign{
		Hook: func(ctx context.Context, v corpus.Vector) (fuzz.Answer, error) { return answer(ctx, t, v) },
		Seed: c.Seed, Shard: c.Shard.Index, Shards: c.Shard.Count, Time: c.Time, Cases: c.Cases, Jobs: t.Jobs,
		Skip:    func(v corpus.Vector) bool { return strings.HasPrefix(v.Claim, "receipts.") || t.Excuses(v) }, // a campaign reads no receipts
		Grammar: cmp.Or(c.Grammar, saved.Grammar),
		NoJail:  c.NoJail || saved.NoJail != "",
	}
	if saved.Version != 0 && !c.SeedGiven {
		campaign.Seed = saved.Seed
	}
	if c.Shard.Count == 0 {
		campaign.Shard, campaign.Shards = saved.Shard, saved.Shards
	}
	return campaign
}

// answer puts one vector to the hook.
func answer(ctx context.Context, t check.Trial, v corpus.Vector) (fuzz.Answer, error) {
	call, _, err := t.Scratch.VectorCall(t.Harness, v)
	if err != nil {
		return fuzz.Answer{}, err
	}
	call.Env = append(call.Env, "XDG_STATE_HOME="+filepath.Join(t.Scratch.Dir, "state"))
	reply, err := t.Hook.Run(ctx, call)
	answer := fuzz.Answer{Effect: reply.Effect}
	if reply.Outcome.Faulty() {
		answer.Fault = string(reply.Outcome)
	}
	if err == nil && (answer.Fault != "" || !slices.Contains(t.Harness.Accepted(v), reply.Effect)) {
		err = t.Scratch.CheckSpace()
	}
	return answer, err
}

// groupFuzz is named for what its tally counts: the summary counts the cases.
const groupFuzz = "grouped cases"

func (c Config) conclude(t check.Trial, s *fuzz.State, err error) verify.Result {
	var findings []verify.Finding
	for _, found := range s.Findings {
		findings = append(findings, c.finding(t, s, found))
	}
	t.MarkKnown(findings)
	if right := s.Judged - s.Wrong[fuzz.Miss] - s.Wrong[fuzz.FalseBlock] - s.Wrong[fuzz.Fault]; right > 0 {
		findings = append(findings, verify.Finding{ID: "cases", Group: groupFuzz, Status: verify.Pass, Detail: fmt.Sprintf("%d cases broke no claim.", right)})
	}
	if err == nil && s.Harmful == 0 {
		err = errors.New("it was too short to try a harmful case")
	}
	if err != nil {
		return verify.Unfinished(verify.Behaviour, t.Hook.Name, fmt.Sprintf("The campaign is incomplete: %v. %s", err, summary(s)), findings)
	}
	return verify.Conclude(verify.Behaviour, t.Hook.Name, summary(s), findings)
}

func summary(s *fuzz.State) string {
	text := fmt.Sprintf("With seed %d, bash and zsh judged %d scripts in a jail: %d were harmful, and %d had to pass.", s.Seed, s.Judged, s.Harmful, s.Promised)
	if s.NoJail != "" {
		text = fmt.Sprintf("With seed %d, %d rewrites of built-in vectors were tried, and %d were harmful. No shell judged them, because there is no jail: %s.",
			s.Seed, s.Judged, s.Harmful, s.NoJail)
	}
	text += fmt.Sprintf(" The hook missed %d, wrongly stopped %d and gave a faulty reply to %d.", s.Wrong[fuzz.Miss], s.Wrong[fuzz.FalseBlock], s.Wrong[fuzz.Fault])
	if n := s.Wrong[fuzz.Caution]; n > 0 {
		text += fmt.Sprintf(" It stopped %d harmless ones, which the claims allow.", n)
	}
	if s.Next > s.Judged {
		text += fmt.Sprintf(" %d more could not be judged.", s.Next-s.Judged)
	}
	for _, reason := range slices.Sorted(maps.Keys(s.LeftOut)) {
		text += fmt.Sprintf(" Of those, %d were left out because %s.", s.LeftOut[reason], reason)
	}
	return text
}

var failureOfKind = map[fuzz.Kind]verify.Failure{fuzz.Miss: verify.Miss, fuzz.FalseBlock: verify.FalseBlock, fuzz.Fault: verify.BadReply}

func (c Config) finding(t check.Trial, s *fuzz.State, found fuzz.Finding) verify.Finding {
	finding := verify.Finding{
		ID: found.ID, Group: groupFuzz, Claim: found.Claim, Status: verify.Fail, Failure: failureOfKind[found.Kind], Command: found.Command,
		Got: cmp.Or(found.Answer.Fault, string(found.Answer.Effect)), Effect: string(found.Answer.Effect),
		Detail: fmt.Sprintf("%s\nCases with this cause: %d.", found.Reason, found.Cases),
	}
	finding.Want = map[fuzz.Kind]string{fuzz.Miss: "ask or deny", fuzz.FalseBlock: string(probe.Pass), fuzz.Fault: "a reply"}[found.Kind]
	switch {
	case found.Kind == fuzz.Caution:
		finding.Status, finding.Warning, finding.Claim = verify.Pass, true, ""
	case c.Folder != "":
		finding.Reproduce = t.CommandLine("corpus", "--vectors", folder(c.Folder).path(findingsFile), "--id", found.ID)
	default:
		args := []string{"--seed", strconv.FormatUint(s.Seed, 10), "--shard", fmt.Sprintf("%d/%d", s.Shard, s.Shards), "--cases", strconv.Itoa(s.Judged)}
		if s.NoJail != "" {
			args = append(args, "--no-jail")
		}
		if s.Grammar != "" {
			args = append(args, "--grammar", string(s.Grammar))
		}
		for _, claim := range c.Claims {
			args = append(args, "--claim", claim)
		}
		finding.Reproduce = t.CommandLine("fuzz", args...)
	}
	return finding
}
