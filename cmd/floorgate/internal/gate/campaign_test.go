//go:build campaign

package gate_test

import (
	"flag"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
)

var (
	campaignSeed     = flag.Uint64("seed", 1, "the seed of the campaign")
	campaignCases    = flag.Int("cases", 100_000, "how many scripts to judge")
	campaignShard    = flag.Int("shard", 1, "which of the shards to run")
	campaignShards   = flag.Int("shards", 1, "how many shards share the seed")
	campaignGrammar  = flag.String("grammar", "", "only disguises, or only work")
	campaignFindings = flag.String("findings", "", "a file for the findings, as vectors")
)

// TestCampaign holds the gate, in process, against real bash and zsh.
func TestCampaign(t *testing.T) {
	var state fuzz.State
	start := time.Now()
	campaign := fuzz.Campaign{Hook: inProcess(decideFuzzed), Seed: *campaignSeed, Shard: *campaignShard, Shards: *campaignShards, Cases: *campaignCases}
	campaign.Grammar = fuzz.Grammar(*campaignGrammar)
	campaign.Progress = func(s *fuzz.State) {
		if s.NoJail == "" && s.Next%10_000 == 0 {
			t.Logf("%v: %d judged, wrong: %v", time.Since(start).Round(time.Second), s.Judged, s.Wrong)
		}
	}
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM) // so that the findings so far are shown
	defer stop()
	if err := campaign.Run(ctx, &state); err != nil {
		t.Error(err)
	}
	if state.NoJail != "" {
		t.Errorf("only rewrites were tried, as there is no jail: %s", state.NoJail)
	}
	t.Logf("seed %d: %d judged, %d harmful, %d promised a pass, %d undecided, wrong: %v", state.Seed, state.Judged, state.Harmful, state.Promised, state.Next-state.Judged, state.Wrong)
	for reason, count := range state.LeftOut {
		t.Errorf("%d scripts were left out: %s", count, reason)
	}
	for _, f := range state.Findings {
		if f.Kind != fuzz.Caution {
			t.Errorf("%s x%d: %q in %s: %s %s", f.Kind, f.Cases, f.Command, f.Fixture, f.Reason, f.Answer.Fault)
		}
	}
	if vectors := must(state.Vectors()); *campaignFindings != "" && len(vectors) > 0 {
		if err := os.WriteFile(*campaignFindings, must(corpus.Marshal(vectors)), 0o644); err != nil {
			t.Error(err)
		}
	}
}
