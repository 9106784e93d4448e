// Package merge joins the JSON reports of many machines or shards.
package merge

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/check"
)

// Reports joins the shards of one run into one result for each hook. Any other
// report keeps its results, under the name of its file, and an audit's keeps its machines.
func Reports(paths []string) (joined report.Report, err error) {
	runs, inputs, err := readRuns(paths)
	joined.Inputs = inputs
	var auditors []string
	for _, run := range runs {
		label := ""
		if len(runs) > 1 || !run[0].sharded() {
			label = strings.TrimSuffix(run[0].path, ".json") + ": "
		}
		results, machines := run.results(label), run[0].AuditedMachines(run[0].path)
		for i, m := range machines {
			if i == len(machines)-1 && m.First+m.Count == len(run[0].Results) {
				m.Count = len(results) - m.First // with the one that says it established nothing
			}
			m.First, m.Source = m.First+len(joined.Results), strings.TrimSuffix(label+m.Source, ": ")
			joined.Machines = append(joined.Machines, m)
		}
		if auditor := run[0].Auditor; len(machines) > 0 && !slices.Contains(auditors, auditor) {
			auditors = append(auditors, auditor)
		}
		joined.Inputs, joined.Results = append(joined.Inputs, run.inputs(label)...), append(joined.Results, results...)
	}
	if len(auditors) == 1 { // no auditor is named for another's work
		joined.Auditor = auditors[0]
	}
	return joined, err
}

// A part is one report.
type part struct {
	*report.Report
	path  string
	shard check.Shard
}

func (p part) sharded() bool { return p.shard.Count > 0 }

// sameRun reports whether two shards had the same tool, inputs and number of parts. A file goes by its digest.
func (p part) sameRun(q part) bool {
	return p.sharded() && p.shard.Count == q.shard.Count && p.Tool == q.Tool && len(p.Results) == len(q.Results) &&
		slices.EqualFunc(p.Inputs, q.Inputs, func(a, b verify.Input) bool {
			return a.Role == b.Role && (a.Role == check.RoleShard || cmp.Or(a.Digest, a.Name) == cmp.Or(b.Digest, b.Name))
		})
}

// parts are the shards of one run, or one whole report.
type parts []part

// readRuns sorts the paths, so that their order changes nothing.
func readRuns(paths []string) (runs []parts, inputs []verify.Input, err error) {
	var files []os.FileInfo
	for _, path := range slices.Sorted(slices.Values(paths)) {
		r, input, err := report.ReadFile("report", path)
		if err != nil {
			return nil, nil, err
		}
		if info, err := os.Stat(path); err == nil {
			if slices.ContainsFunc(files, func(seen os.FileInfo) bool { return os.SameFile(seen, info) }) {
				return nil, nil, fmt.Errorf("%s is given twice", path)
			}
			files = append(files, info)
		}
		p := part{Report: r, path: path}
		for _, in := range r.Inputs {
			if in.Role != check.RoleShard {
				continue
			}
			if p.shard, err = check.ParseShard(in.Name); err != nil {
				return nil, nil, fmt.Errorf("%s: its shard is not of the form I/N", path)
			}
		}
		i := slices.IndexFunc(runs, func(run parts) bool { return run[0].sameRun(p) })
		switch inputs = append(inputs, input); {
		case i < 0:
			runs = append(runs, parts{p})
		case slices.ContainsFunc(runs[i], func(q part) bool { return q.shard == p.shard }):
			return nil, nil, fmt.Errorf("%s repeats shard %s", path, p.shard)
		default:
			runs[i] = append(runs[i], p)
		}
	}
	return runs, inputs, nil
}

func (run parts) inputs(label string) (inputs []verify.Input) {
	for _, in := range run[0].Inputs {
		if in.Role != check.RoleShard {
			in.Name = label + in.Name
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// results never lets a report that established nothing hide behind the passes of the others.
func (run parts) results(label string) []verify.Result {
	results := slices.Clone(run[0].Results)
	for i := range results {
		if run[0].sharded() {
			results[i] = run.join(i)
			results[i].Sample = slices.ContainsFunc(run, func(p part) bool { return p.Results[i].Sample })
		}
		results[i].Subject = strings.TrimSuffix(label+results[i].Subject, ": ")
	}
	if verify.ExitCode(results) == verify.ExitUnchecked && !slices.ContainsFunc(results, func(r verify.Result) bool { return r.Incomplete }) {
		kind := verify.Installation
		if len(results) > 0 {
			kind = results[0].Kind
		}
		results = append(results, verify.Unfinished(kind, strings.TrimSuffix(label, ": "), "This report established nothing.", nil))
	}
	return results
}

// worse joins what two shards say under one id, and keeps both details.
func worse(a, b verify.Finding) verify.Finding {
	if b.Status == verify.Fail && (a.Status != verify.Fail || a.Known && !b.Known) || a.Status == verify.Pass && b.Status != verify.Pass {
		a, b = b, a
	}
	if b.Detail != "" && (a.Detail != b.Detail || a.Status == verify.Pass) {
		a.Detail += "\nIn another shard: " + b.Detail
	}
	return a
}

// join puts one hook's findings together.
func (run parts) join(i int) verify.Result {
	var findings []verify.Finding
	var problems []string
	place := map[[3]string]int{}
	for _, p := range slices.SortedFunc(slices.Values(run), func(a, b part) int { return a.shard.Index - b.shard.Index }) {
		if r := p.Results[i]; r.Incomplete || r.Status == verify.NotChecked {
			problems = append(problems, fmt.Sprintf("Shard %s says: %s", p.shard, r.Summary))
		} else if r.Status == verify.Fail && verify.Count(r.Findings).Failed == 0 {
			return r
		}
		for _, f := range p.Results[i].Findings {
			key := [3]string{f.Group, f.Subject, f.ID}
			if at, ok := place[key]; !ok {
				place[key], findings = len(findings), append(findings, f)
			} else {
				findings[at] = worse(findings[at], f)
			}
		}
	}
	first, tally, count := run[0].Results[i], verify.Count(findings), run[0].shard.Count
	summary := fmt.Sprintf("%d passed, %d failed and %d were not checked, in %d of %d shards.", tally.Passed, tally.Failed, tally.NotChecked, len(run), count)
	summary = strings.Join(append(verify.RatesOf(findings).Sentences(), summary), " ")
	if tally.Known > 0 {
		summary += fmt.Sprintf(" Known failures: %d.", tally.Known)
	}
	if len(run) < count {
		problems = append(problems, "The others are missing, or had other inputs.")
	}
	if len(problems) > 0 {
		return verify.Unfinished(first.Kind, first.Subject, summary+" "+strings.Join(problems, " "), findings)
	}
	return verify.Conclude(first.Kind, first.Subject, summary, findings)
}
