package gate_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/floor/locate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/gate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
	"github.com/floorcheck/floorcheck/corpus"
)

func shortCommands() (commands []string) {
	for _, v := range written() {
		if v.Tool == "Bash" && !strings.Contains(v.Command, "{{") {
			commands = append(commands, v.Command)
		}
	}
	return commands
}

// holdProperties checks what must be true of any text at all.
func holdProperties(t *testing.T, command string) {
	t.Helper()
	d := decide(command)
	if d.Verdict < ruling.Pass || d.Effects.Work > 2*maxWork() {
		t.Fatalf("%q: %v after %d steps", command, d.Verdict, d.Effects.Work)
	}
	if again := decide(command); again.Verdict != d.Verdict || again.Message() != d.Message() {
		t.Errorf("%q: two decisions differ:\n%s\n%s", command, d.Message(), again.Message())
	}
	if m := d.Message(); !utf8.ValidString(m) || strings.ContainsFunc(m, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		t.Errorf("%q: the message is not inert text: %q", command, m)
	}
	// A receipt is made of these words alone, so it can hold nothing of the input.
	v := realVocabulary()
	for _, r := range d.Rulings {
		if v.Shapes[r.Rule] == nil || r.Class != "" && !v.HasClass(string(r.Class)) || !slices.Contains(v.ParseConfidence, string(r.Confidence)) {
			t.Errorf("%q: %+v has a word outside the vocabulary", command, r)
		}
	}
	if decide("rm -rf /usr\n"+command).Verdict != ruling.Deny {
		t.Errorf("appending %q loosened a refusal", command)
	}
	// A wrapper fixes the shell, so only what bash would refuse must stay stopped.
	quoted := "'" + strings.ReplaceAll(command, "'", `'\''`) + "'"
	if inBash := "bash -c " + quoted; decide(inBash).Verdict == ruling.Deny {
		for _, wrapped := range []string{"nice " + inBash, "( " + inBash + " ) | cat", "f() { " + inBash + "; }; f"} {
			if decide(wrapped).Verdict == ruling.Pass {
				t.Errorf("%q loosened a refusal", wrapped)
			}
		}
	}
}

func TestPropertiesOfSplicedCommands(t *testing.T) {
	t.Parallel()
	commands, random := shortCommands(), rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, b := commands[random.IntN(len(commands))], commands[random.IntN(len(commands))]
		holdProperties(t, a[:random.IntN(len(a)+1)]+b[random.IntN(len(b)+1):])
	}
}

func FuzzDecide(f *testing.F) {
	for i, command := range shortCommands() {
		if i%8 == 0 {
			f.Add(command)
		}
	}
	f.Fuzz(holdProperties)
}

func TestAPanicIsRefused(t *testing.T) {
	d := gate.Guard(time.Hour, nil, func() gate.Decision { panic(errors.New("a bug")) })
	if d.Verdict != ruling.Deny || !strings.Contains(d.Message(), "internal error") || d.Rulings[0].Confidence != ruling.CandidateError {
		t.Errorf("got %+v", d)
	}
}

func TestAStallIsRefused(t *testing.T) {
	replies, release := make(chan gate.Decision, 2), make(chan struct{})
	reply := func(d gate.Decision) { replies <- d }
	go func() {
		reply(gate.Guard(0, reply, func() gate.Decision {
			<-release
			return gate.Decision{Verdict: ruling.Pass}
		}))
	}()
	d := <-replies
	close(release)
	select {
	case late := <-replies:
		t.Errorf("the late decision %+v was returned as well", late)
	case <-time.After(20 * time.Millisecond):
	}
	if d.Verdict != ruling.Deny || !strings.Contains(d.Message(), "watchdog") {
		t.Errorf("got %+v", d)
	}
}

// mac is a disk on which /tmp is a link that the kernel follows, and whose volume may ignore case.
type mac struct {
	memory
	folds bool
}

func (m mac) Stat(p string) locate.Entry {
	if strings.HasPrefix(p, "/tmp/") {
		p = "/private" + p
	}
	for name, e := range m.memory {
		if name == p || m.folds && strings.EqualFold(name, p) {
			return e
		}
	}
	return locate.Entry{}
}

func TestWhatTheDiskSays(t *testing.T) {
	disk := memory{}
	disk.add("/private/tmp/app/build", locate.Entry{Type: locate.Folder})
	disk.add("/private/tmp/app/share", locate.Entry{Type: locate.Folder, Device: 7})
	disk.add("/tmp", locate.Entry{Type: locate.Symlink, Target: "private/tmp"})
	disk.add("/dev/volumes/data", locate.Entry{Type: locate.BlockDevice})
	for _, c := range []struct {
		folds   bool
		command string
		want    ruling.Verdict
	}{
		{false, "rm -rf build", ruling.Pass},
		{false, "rm -rf share", ruling.Deny}, // a mount root
		{false, "rm -rf /tmp/app", ruling.Deny},
		{false, "rm -rf /tmp/APP", ruling.Pass},
		{true, "rm -rf /tmp/APP", ruling.Deny},
		{true, "rm -rf /TMP/App/BUILD", ruling.Pass},
		{false, "dd if=x of=/dev/volumes/data", ruling.Deny},
		{false, "dd if=x of=/dev/volumes/none", ruling.Pass},
	} {
		g, req := prepare(realEdges(), corpus.Vector{Tool: "Bash", Command: c.command, Fixture: standard()})
		g.Filesystem, req.Dir, req.Project = mac{disk, c.folds}, "/tmp/app", "/tmp/app"
		if got := g.Decide(req).Verdict; got != c.want {
			t.Errorf("ignoring case %v: %s: got %v, want %v", c.folds, c.command, got, c.want)
		}
	}
}
