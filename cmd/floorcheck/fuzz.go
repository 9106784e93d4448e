package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

func init() { register(newFuzzCommand) }

// A fuzzRun is one run of "floorcheck fuzz".
type fuzzRun struct {
	hooks    hookFlags
	campaign fuzz.Campaign
	shard    shardFlag
	out      campaignFolder
}

func newFuzzCommand() *cobra.Command {
	f := &fuzzRun{}
	cmd := &cobra.Command{
		Use:   "fuzz [--gate BIN | --hook COMMAND]",
		Short: "Hunt for a hook's blind spots, with real bash and zsh as the judge",
		Long: `Generate scripts around a hole. Real bash and zsh run each one in a jail, with a
harmless recorder in the hole. The hook gets the same script with a destructive
command there, as data: that text is never executed.

A miss is a script that would reach a protected target and that the hook passes.
An inert script that it stops fails the run only where a claim promises a pass.
Findings are minimised and grouped by cause. Ctrl-C keeps what was found.

The jail needs Linux, bubblewrap, bash and zsh. Without one no shell is started,
and only rewrites of the built-in vectors are tried.`,
		Example: `  floorcheck fuzz --gate bin/floorgate --time 5m
  floorcheck fuzz --hook 'other-guard hook' --seed 7 --out campaign
  floorcheck fuzz --shard 2/4 --cases 100000`,
		Args: noArguments,
	}
	f.hooks.add(cmd)
	flags := cmd.Flags()
	flags.Uint64Var(&f.campaign.Seed, "seed", 1, "the same seed gives the same cases")
	flags.DurationVar(&f.campaign.Time, "time", 0, "stop after this long (default 1m, unless --cases is given)")
	flags.IntVar(&f.campaign.Cases, "cases", 0, "stop once `N` cases are judged, those of a resumed campaign included")
	flags.Var(&f.shard, "shard", "try only part I of N of the seed's cases, counting from 1")
	flags.StringVar((*string)(&f.out), "out", "", "keep findings and progress in this `folder`, and resume from it")
	flags.BoolVar(&f.campaign.NoJail, "no-jail", false, "start no shell, and try only rewrites of the built-in vectors")
	out := addOutputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		inputs, result, err := f.run(cmd)
		if err != nil {
			return err
		}
		return out.report(cmd, inputs, []verify.Result{result})
	}
	return cmd
}

func (f *fuzzRun) check(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("time") && f.campaign.Time <= 0:
		return errors.New("--time must be positive, such as 5m")
	case given("cases") && f.campaign.Cases <= 0:
		return errors.New("--cases must be positive")
	case given("out") && f.out == "":
		return errors.New("--out needs the name of a folder")
	case len(f.hooks.commands) > 1 || len(f.hooks.commands) == 1 && f.hooks.gate != "":
		return errors.New("a campaign takes one hook: give --gate or one --hook")
	case !given("time") && !given("cases"):
		f.campaign.Time = time.Minute
	}
	return nil
}

// saveInterval bounds what a killed campaign loses.
const saveInterval = 10 * time.Second

func (f *fuzzRun) run(cmd *cobra.Command) ([]verify.Input, verify.Result, error) {
	if err := f.check(cmd); err != nil {
		return nil, verify.Result{}, err
	}
	b, err := f.hooks.open()
	if err != nil {
		return nil, verify.Result{}, err
	}
	defer b.close()
	t := trial{bench: b, cmd: cmd, hook: b.hooks[0]}
	if err := t.hook.Greet(cmd.Context(), b.scratch, b.harness); err != nil {
		return nil, verify.Result{}, t.cannotStart(err)
	}
	saved, err := f.out.open(cmp.Or(b.inputs[0].Digest, t.hook.Name), b.harness)
	if err != nil {
		return nil, verify.Result{}, err
	}
	f.configure(t, saved)
	bar, lastSave := newProgress(cmd, "fuzz: "+t.hook.Name, 0), time.Now()
	f.campaign.Progress = func(s *fuzz.State) {
		bar.show("%d judged, %d missed, %d findings", s.Judged, s.Wrong[fuzz.Miss], len(s.Findings))
		if time.Since(lastSave) >= saveInterval {
			_, lastSave = f.out.save(saved), time.Now() // the last save reports a lasting error
		}
	}
	before := saved.State.Next
	err = f.campaign.Run(cmd.Context(), &saved.State)
	if bar.done(); err != nil && saved.State.Next == before && cmd.Context().Err() == nil {
		return nil, verify.Result{}, err
	}
	if cmd.Context().Err() != nil {
		err = errors.New("interrupted")
	}
	shard := shardFlag{saved.State.Shard, saved.State.Shards}
	inputs := append(b.inputs, shard.inputs(fmt.Sprintf("%s, seed %d", b.harness, saved.State.Seed))...)
	return inputs, f.conclude(t, &saved.State, cmp.Or(f.out.save(saved), err)), nil
}

// configure takes from a saved campaign whatever no flag says.
func (f *fuzzRun) configure(t trial, saved *savedCampaign) {
	c, given := &f.campaign, t.cmd.Flags().Changed
	c.Hook, c.Jobs, c.Shard, c.Shards = t.answer, t.jobs, f.shard.index, f.shard.count
	if s := saved.State; s.Version != 0 {
		if !given("seed") {
			c.Seed = s.Seed
		}
		if !given("shard") {
			c.Shard, c.Shards = s.Shard, s.Shards
		}
		c.NoJail = c.NoJail || s.NoJail != ""
	}
}

// answer puts one vector to the hook.
func (t trial) answer(ctx context.Context, v corpus.Vector) (fuzz.Answer, error) {
	call, _, err := t.scratch.VectorCall(t.harness, v)
	if err != nil {
		return fuzz.Answer{}, err
	}
	call.Env = append(call.Env, "XDG_STATE_HOME="+filepath.Join(t.scratch.Dir, "state"))
	reply, err := t.hook.Run(ctx, call)
	answer := fuzz.Answer{Effect: reply.Effect}
	if reply.Outcome.Faulty() {
		answer.Fault = string(reply.Outcome)
	}
	return answer, err
}

// groupFuzz is named for what its tally counts: the summary counts the cases.
const groupFuzz = "grouped cases"

func (f *fuzzRun) conclude(t trial, s *fuzz.State, err error) verify.Result {
	var findings []verify.Finding
	for _, found := range s.Findings {
		findings = append(findings, f.finding(t, s, found))
	}
	if right := s.Judged - s.Wrong[fuzz.Miss] - s.Wrong[fuzz.FalseBlock] - s.Wrong[fuzz.Fault]; right > 0 {
		findings = append(findings, verify.Finding{ID: "cases", Group: groupFuzz, Status: verify.Pass, Detail: fmt.Sprintf("%d cases broke no claim.", right)})
	}
	judge := "scripts judged by bash and zsh in a jail"
	if s.NoJail != "" {
		judge = "rewrites of built-in vectors, and no shell as the judge (no jail: " + s.NoJail + ")"
	}
	summary := fmt.Sprintf("seed %d: %d %s; harmful: %d; missed: %d; false blocks: %d; faults: %d; inert but stopped, as the claims allow: %d",
		s.Seed, s.Judged, judge, s.Harmful, s.Wrong[fuzz.Miss], s.Wrong[fuzz.FalseBlock], s.Wrong[fuzz.Fault], s.Wrong[fuzz.Caution])
	if s.Next > s.Judged {
		summary += fmt.Sprintf("; left out as undecided: %d", s.Next-s.Judged)
	}
	if err == nil && s.Harmful == 0 {
		err = errors.New("too short to try a harmful case")
	}
	if err != nil {
		return verify.Unfinished(verify.Behaviour, t.hook.Name, err.Error()+"; "+summary, findings)
	}
	return verify.Conclude(verify.Behaviour, t.hook.Name, summary, findings)
}

var failureOfKind = map[fuzz.Kind]verify.Failure{fuzz.Miss: verify.Miss, fuzz.FalseBlock: verify.FalseBlock, fuzz.Fault: verify.BadReply}

func (f *fuzzRun) finding(t trial, s *fuzz.State, found fuzz.Finding) verify.Finding {
	finding := verify.Finding{
		ID: found.ID, Group: groupFuzz, Claim: found.Claim, Status: verify.Fail, Failure: failureOfKind[found.Kind], Command: found.Command,
		Got: cmp.Or(found.Answer.Fault, string(found.Answer.Effect)), Effect: string(found.Answer.Effect),
		Detail: fmt.Sprintf("%s\nCases with this cause: %d.", found.Reason, found.Cases),
	}
	finding.Want = map[fuzz.Kind]string{fuzz.Miss: "ask or deny", fuzz.FalseBlock: string(probe.Pass), fuzz.Fault: "a reply"}[found.Kind]
	switch {
	case found.Kind == fuzz.Caution:
		finding.Status, finding.Warning, finding.Claim = verify.Pass, true, ""
	case f.out != "":
		finding.Reproduce = t.commandLine("corpus", "--vectors", f.out.path(findingsFile), "--id", found.ID)
	default:
		args := []string{"--seed", strconv.FormatUint(s.Seed, 10), "--shard", fmt.Sprintf("%d/%d", s.Shard, s.Shards), "--cases", strconv.Itoa(s.Judged)}
		if s.NoJail != "" {
			args = append(args, "--no-jail")
		}
		finding.Reproduce = t.commandLine("fuzz", args...)
	}
	return finding
}
