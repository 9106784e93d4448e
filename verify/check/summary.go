package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/verify"
)

// A scope says how much of the tests a run took on, so that a part is never taken for the whole.
type scope struct {
	// unclaimed holds the claim of each test that the page left out.
	unclaimed []string
	// unchosen counts the tests that a choice of claims, ids or a shard left out.
	unchosen int
	// asked holds the claims and ids that the caller named. Each has to be observed.
	asked []string
	// unsampled counts the vectors that a sample left out.
	unsampled int
	// allVectors says that no built-in vector of the page's claims was left out.
	allVectors bool
}

// hasEveryClaim reports whether the run was of all the page's claims, if only by a sample.
func (s scope) hasEveryClaim() bool { return s.allVectors || s.unsampled > 0 && s.unchosen == 0 }

// conclude sums up a trial that may have ended early with err.
func (t Trial) conclude(findings []verify.Finding, s scope, err error) verify.Result {
	if err == nil {
		err = s.uncheckedRequest(findings)
	}
	s.allVectors = s.allVectors && err == nil
	t.MarkKnown(findings)
	if err == nil && s.hasEveryClaim() && admitsEveryMiss(findings) {
		err = errors.New("the hook stopped no command, and known failures cannot stand in for that")
	}
	fixed := t.fixedFailures(findings, s)
	sentences := slices.Concat(s.sampleSentences(), verify.RatesOf(findings).Sentences(), tallySentences(findings, string(t.Harness)), s.sentences())
	if len(fixed) > 0 {
		sentences = append(sentences, fmt.Sprintf("Known failures that now pass: %d.", len(fixed)))
	}
	if dir := t.Scratch.Dir; verify.Count(findings).Failed > 0 && (strings.HasPrefix(dir, "/dev/") || strings.HasPrefix(dir, "/run/")) {
		sentences = append(sentences, "The fixtures had to go under "+dir[:4]+", which a hook may take for a system location. Try --scratch.")
	}
	summary, findings := strings.Join(sentences, " "), slices.Concat(findings, fixed, s.findings())
	result := verify.Conclude(verify.Behaviour, t.Hook.Name, summary, findings)
	if err != nil {
		result = verify.Unfinished(verify.Behaviour, t.Hook.Name, fmt.Sprintf("The check is incomplete: %v. %s", err, summary), findings)
	}
	result.Sample = s.unsampled > 0
	return result
}

// notMade is the summary of a check that could not begin.
func notMade(err error) string { return "Nothing was tested: " + err.Error() }

// isTest tells a test's finding from a remark about the page or the baseline.
func isTest(f verify.Finding) bool {
	return f.Group != groupClaims && (f.Group != verify.GroupBaseline || f.Status == verify.Fail)
}

func tallySentences(findings []verify.Finding, harness string) []string {
	tests := slices.DeleteFunc(slices.Clone(findings), func(f verify.Finding) bool { return !isTest(f) })
	tally := verify.Count(tests)
	sentences := []string{fmt.Sprintf("%d of %d tests hold, with floorcheck playing %s.", tally.Passed, tally.Checked(), harness)}
	if tally.Failed > 0 {
		var kinds []string
		for _, kind := range slices.Sorted(maps.Keys(tally.Failures)) {
			kinds = append(kinds, fmt.Sprintf("%s: %d", kind, tally.Failures[kind]))
		}
		sentences = append(sentences, fmt.Sprintf("%d failed (%s).", tally.Failed, strings.Join(kinds, ", ")))
	}
	if tally.Known > 0 {
		sentences = append(sentences, fmt.Sprintf("Known failures: %d.", tally.Known))
	}
	if tally.NotChecked > 0 {
		sentences = append(sentences, fmt.Sprintf("%d more could not be checked.", tally.NotChecked))
	}
	if claims := unobserved(tests); len(claims) > 0 {
		sentences = append(sentences, "Nothing was shown about "+someOf(claims)+".")
	}
	return sentences
}

// unobserved lists the claims that have tests, none of which could be checked.
func unobserved(tests []verify.Finding) []string {
	observed := map[string]bool{}
	for _, f := range tests {
		observed[f.Claim] = observed[f.Claim] || f.Status != verify.NotChecked
	}
	maps.DeleteFunc(observed, func(claim string, seen bool) bool { return seen || claim == "" })
	return slices.Sorted(maps.Keys(observed))
}

// someOf keeps a list short enough for a summary. The findings name all of it.
func someOf(ids []string) string {
	const shown = 3
	if len(ids) <= shown {
		return strings.Join(ids, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(ids[:shown], ", "), len(ids)-shown)
}

// uncheckedRequest returns an error if the caller named a claim or a test, and none of it could be checked.
func (s scope) uncheckedRequest(findings []verify.Finding) error {
	for _, name := range s.asked {
		named := slices.DeleteFunc(slices.Clone(findings), func(f verify.Finding) bool {
			return !isTest(f) || f.ID != name && !fallsUnder(f.Claim, name)
		})
		if tally := verify.Count(named); tally.NotChecked > 0 && tally.NotChecked == tally.Total() {
			return errors.New(name + " was asked for and cannot be checked here")
		}
	}
	return nil
}

func (s scope) sampleSentences() []string {
	if s.unsampled == 0 {
		return nil
	}
	return []string{fmt.Sprintf("This is a sample, which leaves out %d vectors.", s.unsampled)}
}

func (s scope) sentences() (sentences []string) {
	if len(s.unclaimed) > 0 {
		sentences = append(sentences, fmt.Sprintf("The page's claims leave out %d more.", len(s.unclaimed)))
	}
	if s.unchosen > 0 {
		sentences = append(sentences, fmt.Sprintf("The flags leave out %d more.", s.unchosen))
	}
	return sentences
}

// findings names what the page left out, in a form that survives a merge of shards.
func (s scope) findings() []verify.Finding {
	if len(s.unclaimed) == 0 {
		return nil
	}
	claims := slices.Compact(slices.Sorted(slices.Values(s.unclaimed)))
	return []verify.Finding{{
		ID: "left-out", Group: groupClaims, Status: verify.NotChecked,
		Detail: fmt.Sprintf("The page does not promise what %d of the tests demand, so they were not run. They cite: %s.", len(s.unclaimed), strings.Join(claims, ", ")),
	}}
}
