package audit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/pem"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/origin"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/pack"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/redact"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
)

// A gathering says what each file was read as, and so how much of it a pack may hold. A file that it does not
// name stays out.
type gathering struct {
	readings map[string]agents.Reading
	// redactions holds a way to redact each other file, by its real path.
	redactions map[string]redaction
	settings   []*agents.Settings
}

type redaction func(r *redact.Redactor, contents []byte) []byte

// gather says how a file that was just read goes into a pack. The first word on a file stands.
func (v *survey) gather(at disk.Place, how redaction) {
	if v.gathered != nil && v.gathered.redactions[at.Path] == nil {
		v.gathered.redactions[at.Path] = how
	}
}

func whole(_ *redact.Redactor, contents []byte) []byte { return contents }

func asScript(r *redact.Redactor, contents []byte) []byte { return []byte(r.Words(string(contents))) }

var shebang = regexp.MustCompile(`^#![^\n]{0,500}\n`)

func firstLineOnly(r *redact.Redactor, contents []byte) []byte {
	return asScript(r, shebang.Find(contents))
}

func publicKeyOnly(_ *redact.Redactor, contents []byte) []byte {
	if block, _ := pem.Decode(decoded(contents)); block != nil && block.Type == "PUBLIC KEY" {
		return pem.EncodeToMemory(&pem.Block{Type: block.Type, Bytes: block.Bytes})
	}
	return nil
}

func homesOnly(_ *redact.Redactor, contents []byte) (kept []byte) {
	for line := range strings.Lines(string(contents)) {
		if id, home := personIn(line); home != "" {
			kept = fmt.Appendf(kept, "::%d:::%s:\n", id, home)
		}
	}
	return kept
}

// Collect audits a machine, and returns a pack of what the audit read, without its secrets.
func Collect(ctx context.Context, o Options) ([]byte, *pack.Pack, error) {
	v, snapshot, err := open(o)
	if err != nil {
		return nil, nil, err
	}
	v.gathered = &gathering{readings: map[string]agents.Reading{}, redactions: map[string]redaction{}}
	found, err := v.run(ctx)
	if err != nil {
		return nil, nil, err
	}
	v.gatherPrograms()
	p := &pack.Pack{Header: v.header, Entries: v.redacted(snapshot), Beyond: snapshot.Beyond}
	if p.Scope = v.machine.Layout(); o.Run {
		p.Run = &v.ran
		p.Run.Page = digestOf(o.PageFile.Bytes)
	}
	// The proof that no needed word was taken out is an audit of the pack itself.
	o.Run, o.gates = false, v.options.gates
	replayed, err := replay(ctx, p, o)
	if err != nil {
		return nil, nil, err
	}
	p.Changed = differences(found.Results, replayed.Results)
	file, err := p.Bytes()
	return file, p, err
}

// maxProgram is the size of the largest program that goes into a pack whole.
const maxProgram = 64 << 20

var machineCode = regexp.MustCompile(`^(\x7fELF|MZ)`)

// gatherPrograms keeps a wired program whole if it is compiled, or published with constants or a signature. Of any
// other file that a hook starts, a pack holds the digest and what the audit followed.
func (v *survey) gatherPrograms() {
	for _, w := range v.wired {
		if w.file == nil {
			continue
		}
		signatures := origin.Signatures(w.signed)
		for _, p := range signatures {
			at, _ := v.machine.Locate(slashed(p))
			v.gather(at, whole)
		}
		if f := w.file; (f.gate != nil || isCompiled(f.contents) || signatures != nil) && len(f.contents) <= maxProgram {
			v.gathered.redactions[f.place.Path] = whole
		}
	}
	for _, f := range v.programFiles {
		v.gather(f.place, firstLineOnly)
	}
	accounts, _ := v.machine.Aside().Locate(accountsFile)
	v.gather(accounts, homesOnly)
}

func isCompiled(contents []byte) bool {
	return machineCode.Match(contents) && !verify.IsScript(contents) || bytes.HasPrefix(contents, []byte("\xcf\xfa\xed\xfe")) || bytes.HasPrefix(contents, []byte("\xca\xfe\xba"))
}

// shellWords are those that the audit looks for when it follows a command.
const shellWords = `if then elif else fi for in do done while until case esac select time coproc export local declare readonly
	true false echo printf exit set test command exec pipefail eu ue euo eo uo eq ne dev null tee cat logger head tail
	usr bin env sh bash dash zsh python python3 node ruby perl pwsh git rev parse show toplevel pwd hook help version
	HOME PATH TMPDIR ENV IFS SHELLOPTS CLAUDE_CODE_SHELL_PREFIX`

// redacted returns the snapshot's entries as a pack holds them.
func (v *survey) redacted(snapshot *disk.Snapshot) map[string]*disk.Entry {
	r := v.redactor(snapshot)
	entries := map[string]*disk.Entry{}
	for _, p := range slices.Sorted(maps.Keys(snapshot.Entries)) {
		e := *snapshot.Entries[p]
		if entries[p] = &e; e.Contents == nil {
			continue
		}
		original := e.Contents
		switch reading, how := v.gathered.readings[p], v.gathered.redactions[p]; {
		case reading.Use == agents.AsStartupFile:
			e.Contents = agents.StartupOutline(original, v.askedVariables(), r.Words)
		case reading.Use != 0:
			e.Contents = r.Settings(original, reading)
		case how != nil:
			e.Contents = how(r, original)
		default:
			e.Opened, e.Contents, e.Original = false, nil, digestOf(original)
			continue
		}
		if e.Contents = append([]byte{}, e.Contents...); !bytes.Equal(e.Contents, original) {
			e.Original = digestOf(original)
		}
	}
	return entries
}

func (v *survey) askedVariables() (names []string) {
	for _, u := range v.users {
		names = append(names, u.view.AskedVariables()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// redactor keeps the words that the audit looks for, the names of variables, and the words of the paths in the pack.
func (v *survey) redactor(snapshot *disk.Snapshot) *redact.Redactor {
	r := redact.New()
	r.Keep(slices.Concat(agents.Vocabulary(), v.askedVariables(), launchers, unfollowed, gateFlagNames(), []string{shellWords})...)
	r.Keep(slices.Concat(slices.Collect(maps.Keys(snapshot.Entries)), slices.Collect(maps.Keys(snapshot.Beyond)))...)
	for _, m := range v.machine.Layout().Mounts {
		r.Keep(m.Name)
	}
	for _, s := range v.gathered.settings {
		r.Keep(slices.Collect(maps.Keys(s.Env))...)
		for _, h := range s.Hooks {
			r.Keep(slices.Collect(maps.Keys(h.Env))...)
		}
	}
	for _, s := range v.gathered.settings {
		r.Rehash(s)
	}
	return r
}

// differences lists the machine's results that the pack does not give: by their status, or by the causes of a failure.
func differences(machine, packed []verify.Result) (changed []pack.Outcome) {
	gist := func(r verify.Result) string {
		var causes []string
		for _, f := range r.Findings {
			if f.Status == verify.Fail && r.Kind == verify.Installation {
				causes = append(causes, f.ID)
			}
		}
		return fmt.Sprint(r.Kind, r.Subject, r.Status, r.Incomplete, causes)
	}
	given := map[string]bool{}
	for _, r := range packed {
		given[gist(r)] = true
	}
	for _, r := range machine {
		if !given[gist(r)] && (r.Status != verify.NotChecked || r.Incomplete) {
			changed = append(changed, pack.Outcome{Kind: r.Kind, Subject: r.Subject, Status: r.Status, Summary: cmp.Or(r.Summary, "none")})
		}
	}
	return changed
}
