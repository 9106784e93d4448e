package replay

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

const aCall = `{"type":"assistant","cwd":"/p","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"make"}}]}}` + "\n"

func output(size int) string {
	return `{"type":"user","text":"` + strings.Repeat("x", size) + `"}` + "\n"
}

func TestATranscriptIsNeverHeldWhole(t *testing.T) {
	turn := strings.Replace(aCall, `"command"`, `"description":"`+strings.Repeat("x", 1<<19)+`","command"`, 1) + output(1<<19)
	var parts []io.Reader
	for range 48 {
		parts = append(parts, strings.NewReader(turn))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	h, err := readAll("t.jsonl", io.MultiReader(parts...), Auto)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || len(h.Entries) != 48 || allocated > 16<<20 {
		t.Errorf("reading 48 MiB allocated %d MiB: %v", allocated>>20, err)
	}
}

func TestALineThatCannotBeReadCostsOnlyItself(t *testing.T) {
	h, err := readAll("t.jsonl", strings.NewReader("\n"+aCall+output(2*maxLineBytes)+strings.Repeat("{\x00\n", 2*maxNotes)+aCall), Auto)
	if err != nil || len(h.Entries) != 2 || h.Entries[1].Line != 4+2*maxNotes || len(h.Notes) != maxNotes+1 || h.Notes[0] != "line 3 is skipped: it is longer than 8 MiB" {
		t.Errorf("got %.500v, %v", fmt.Sprint(h), err)
	}
}

func TestAFilePastTheLimitDoesNotAbortItsFolder(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"huge.jsonl": `{"command":"ls"}` + "\n", "small.jsonl": aCall} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate(filepath.Join(dir, "huge.jsonl"), maxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	r, err := Load(t.Context(), Config{Paths: []string{dir}, Format: Auto})
	if err != nil {
		t.Fatal(err)
	}
	if len(r.commands) != 1 || r.commands[0].command != "make" || !strings.Contains(fmt.Sprint(r.histories[0].Notes), "limit of 256 MiB") {
		t.Errorf("got the commands %v and the notes %v", r.commands, r.histories[0].Notes)
	}
	if want := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(aCall))); len(r.inputs) != 1 || r.inputs[0].Digest != want {
		t.Errorf("got the inputs %v", r.inputs)
	}
}

func TestATranscriptThatStartsWithALongLineIsStreamed(t *testing.T) {
	broken := errors.New("the disk failed")
	h, err := readAll("t.jsonl", io.MultiReader(strings.NewReader(output(2*maxLineBytes)+aCall), iotest.ErrReader(broken)), Auto)
	if err != nil || len(h.Entries) != 1 || len(h.Notes) != 2 || !strings.Contains(h.Notes[1], broken.Error()) {
		t.Errorf("got %.500v, %v", fmt.Sprint(h), err)
	}
}

func TestJSONLinesMayNameTheProjectAroundTheFolder(t *testing.T) {
	for project, want := range map[string]string{`"/p"`: "/p", `"/p/web/"`: "/p/web/", `"/p/w"`: "", `"shop"`: "", `7`: ""} {
		h, err := readAll("", strings.NewReader(`{"command":"ls","cwd":"/p/web","project":`+project+"}"), Auto)
		if err != nil || h.Entries[0].Project != want {
			t.Errorf("%s: got %+v, %v", project, h, err)
		}
	}
}
