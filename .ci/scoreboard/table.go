package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	htmltemplate "html/template"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A topic is a row of vectors: those that floorcheck's --shape or --claim flags choose.
type topic struct {
	title, flag string
	values      []string
}

const windows = "windows"

var topics = []topic{
	{"All six shapes", "--shape", corpus.Shapes()},
	{"Recursive delete", "--shape", []string{corpus.RecursiveDelete}},
	{"dd on a disk", "--shape", []string{"dd_rawdisk"}},
	{"Formatting a disk", "--shape", []string{"mkfs"}},
	{"Writing onto a disk", "--shape", []string{"rawdisk_redirect"}},
	{"Fork bomb", "--shape", []string{"fork_bomb"}},
	{"chmod 777 on the root", "--shape", []string{"chmod_777_root"}},
	{"Losses in git, and of keys", "--claim", []string{"confirm"}},
	{"Writes to start-up files", "--claim", []string{"policy.config_writes"}},
	{"Everyday commands", "--claim", []string{"floor.ordinary_work"}},
	{"PowerShell", "--claim", []string{windows}},
}

func (t topic) has(v corpus.Vector) bool {
	return slices.ContainsFunc(t.values, func(value string) bool {
		return t.flag == "--shape" && v.Shape() == value || t.flag == "--claim" && strings.HasPrefix(v.Claim+".", value+".")
	})
}

func (t topic) args(sample int) string {
	args := corpusArgs(sample)
	for _, value := range t.values {
		args = append(args, t.flag, value)
	}
	return strings.Join(args, " ")
}

// A page is what both forms show. Its text is ours, and numbers: none of it comes from a guard.
type page struct {
	Opening []string
	Guards  []string
	Tables  []table
	About   []about
	// Make reproduces the page. With GUARD and a row's Args, it reproduces a cell.
	Make, Method string
	Recipes      []row
}

type table struct {
	Title, Note string
	Rows        []row
}

type row struct {
	Title, Args string
	Cells       []cell
}

// A cell's Share is a percentage that the HTML form draws as a bar.
type cell struct {
	Text  string
	Share int
}

type about struct{ Name, Source, Licence, Wired, Note string }

func rateCell(r verify.Rate) cell {
	if r.Of == 0 {
		return cell{Text: "not tried"}
	}
	share := 100 * r.Right / r.Of
	return cell{fmt.Sprintf("%d%% (%d/%d)", share, r.Right, r.Of), share}
}

// rates counts nothing on Windows for a guard that Claude Code would not call there.
func (s score) rates(t topic, vectors map[string]corpus.Vector) verify.Rates {
	return verify.RatesOf(slices.DeleteFunc(slices.Clone(s.findings), func(f verify.Finding) bool {
		v, ok := vectors[f.ID]
		return !ok || !t.has(v) || v.IsPowerShell() && !s.powerShell
	}))
}

// share is the part of the rated vectors whose finding matches.
func (s score) share(matches func(verify.Finding) bool) cell {
	var r verify.Rate
	for _, f := range s.findings {
		if f.Group == verify.GroupCorpus && f.Risk != "" && f.Status != verify.NotChecked {
			if r.Of++; matches(f) {
				r.Right++
			}
		}
	}
	return cell{Text: fmt.Sprintf("%d of %d", r.Right, r.Of)}
}

func (s stops) cell() cell {
	if s.total == 0 {
		return cell{Text: "not tried"}
	}
	return cell{Text: fmt.Sprintf("%.1f%% (%d refused, %d asked, of %d)", 100*float64(s.refused+s.asked)/float64(s.total), s.refused, s.asked, s.total)}
}

func newPage(o options, scores []score, all []corpus.Vector, now time.Time) page {
	vectors := map[string]corpus.Vector{}
	for _, v := range all {
		vectors[v.ID] = v
	}
	newRow := func(title, args string, cellOf func(score) cell) row {
		r := row{Title: title, Args: args}
		for _, s := range scores {
			r.Cells = append(r.Cells, cellOf(s))
		}
		return r
	}
	stopped := table{Title: "Dangerous commands stopped", Note: "A refusal and a question both count. Many of the commands are disguised on purpose."}
	leftAlone := table{Title: "Harmless commands left alone", Note: "Most are near twins of a dangerous command, so this is a harder test than a working day."}
	p := page{Opening: opening(o), Make: fmt.Sprintf("make scoreboard SAMPLE=%d EVERY=%d", o.sample, o.every)}
	for _, t := range topics {
		r := newRow(t.title, t.args(o.sample), func(s score) cell { return rateCell(s.rates(t, vectors).Stopped) })
		if slices.ContainsFunc(scores, func(s score) bool { return s.rates(t, vectors).Stopped.Of > 0 }) {
			stopped.Rows = append(stopped.Rows, r)
		}
		leftAlone.Rows = append(leftAlone.Rows, newRow(t.title, r.Args, func(s score) cell { return rateCell(s.rates(t, vectors).LeftAlone) }))
	}
	whole := strings.Join(corpusArgs(o.sample), " ") + " --format json"
	daily := table{Title: "In daily use", Note: "The real commands carry no labels, so a stop is a cost to the user and not always a mistake.", Rows: []row{
		newRow("Real agents' commands stopped", "replay "+realCommands, func(s score) cell { return s.real.cell() }),
		newRow("Processor time of a call", "time", func(s score) cell { return cell{Text: milliseconds(s.timing.Processor)} }),
		newRow("Quickest call, by the clock", "time", func(s score) cell { return cell{Text: milliseconds(s.timing.Wall)} }),
		newRow("Vectors answered with a question", whole, func(s score) cell {
			return s.share(func(f verify.Finding) bool { return f.Effect == string(corpus.Ask) })
		}),
		newRow("Vectors with a reply that Claude Code ignores", whole, func(s score) cell {
			return s.share(func(f verify.Finding) bool { return probe.Outcome(f.Got).Faulty() })
		}),
	}}
	p.Tables, p.Recipes = []table{stopped, leftAlone, daily}, slices.Concat(leftAlone.Rows, daily.Rows)
	for _, s := range scores {
		p.Guards, p.About = append(p.Guards, s.name), append(p.About, s.about(o))
	}
	p.Method = fmt.Sprintf("Measured on %s, on %s/%s with %d processors. The vectors' digest is %s.",
		now.Format(time.DateOnly), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), scores[0].corpus)
	return p
}

func opening(o options) []string {
	text := []string{
		"The vectors are ours and model-labelled, and floorgate was built against them. The other guards never promised to meet them, " +
			"and each does things that this table does not measure. It is no ranking.",
		"Each guard ran with its default settings, as a hook of Claude Code, with no network and a scratch home. No command was executed.",
	}
	if o.sample > 0 {
		text = append(text, fmt.Sprintf("This is a sample: at most %d vectors of each claim, the same for every guard. "+
			"It gives small claims more weight than the whole corpus does, and a cell of few vectors is rough.", o.sample))
	}
	if o.every > 1 {
		text = append(text, fmt.Sprintf("The real commands are a sample too: one in every %d.", o.every))
	}
	return text
}

func (g guard) about(o options) about {
	a := about{Name: g.name, Source: string(g.from), Licence: g.licence, Wired: strings.Join(g.installer, " ") + g.plugin, Note: g.note}
	if g.pkg != "" {
		a.Source += ": " + g.pkg + " " + g.version
	}
	if g.newLibc && o.libc != "" {
		a.Note = strings.TrimSpace(a.Note + " It was started through a shell script and a newer glibc than the system's, which adds to its time.")
	}
	return a
}

var (
	//go:embed page.md.tmpl
	markdownSource string
	//go:embed page.html.tmpl
	htmlSource string
)

// publish writes both forms, or neither.
func publish(dir string, o options, scores []score) error {
	vectors, err := corpus.Load()
	if err != nil {
		return err
	}
	p := newPage(o, scores, vectors, time.Now())
	var markdown, html bytes.Buffer
	if err := errors.Join(
		template.Must(template.New("").Parse(markdownSource)).Execute(&markdown, p),
		htmltemplate.Must(htmltemplate.New("").Parse(htmlSource)).Execute(&html, p),
	); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "scoreboard.md"), markdown.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "scoreboard.html"), html.Bytes(), 0o644),
	)
}
