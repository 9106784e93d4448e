package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/confirm"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/receipt"
)

// TestMain is the gate, for the tests that start this binary again.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_HOOK") != "" {
		main()
	}
	m.Run()
}

// hooksAtOnce starts n processes, and gives them their payload only when all are running.
func hooksAtOnce(t *testing.T, n int, home, payload string) (passed int, refusal string) {
	t.Helper()
	hooks, inputs, messages := make([]*exec.Cmd, n), make([]io.WriteCloser, n), make([]bytes.Buffer, n)
	self, err := os.Executable()
	for i := 0; i < n && err == nil; i++ {
		hooks[i] = exec.Command(self, "hook")
		hooks[i].Dir, hooks[i].Env, hooks[i].Stderr = home, []string{"BE_THE_HOOK=1", "HOME=" + home}, &messages[i]
		if inputs[i], err = hooks[i].StdinPipe(); err == nil {
			err = hooks[i].Start()
		}
	}
	for i := 0; i < n && err == nil; i++ {
		_, err = io.WriteString(inputs[i], payload)
	}
	for i := 0; i < n && err == nil; i++ {
		err = inputs[i].Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	for i, hook := range hooks {
		if hook.Wait() == nil {
			passed++
		} else if refusal = messages[i].String(); hook.ProcessState.ExitCode() != 2 {
			t.Fatalf("a hook exited with %d: %s", hook.ProcessState.ExitCode(), refusal)
		}
	}
	return passed, refusal
}

func TestFiftyHooksShareOneConfirmationAndLoseNoReceipt(t *testing.T) {
	const payload = `{"tool_name":"Bash","permission_mode":"bypassPermissions","tool_input":{"command":"git push -f; echo x >> .mcp.json"}}`
	home := t.TempDir()
	state := filepath.Join(home, ".local", "state", "floorgate")
	passed, refusal := hooksAtOnce(t, 50, home, payload)
	id := regexp.MustCompile(`floorgate confirm (\w+)`).FindStringSubmatch(refusal)
	if passed != 0 || id == nil {
		t.Fatalf("%d calls passed unconfirmed, and the refusal is %q", passed, refusal)
	}
	store := confirm.StoreIn(state)
	request, err := store.Find(id[1], time.Now())
	if err == nil {
		err = store.Grant(request, time.Now())
	}
	if err != nil {
		t.Fatal(err)
	}
	if passed, _ := hooksAtOnce(t, 50, home, payload); passed != 1 {
		t.Errorf("one confirmation let %d calls through", passed)
	}
	count := map[string]int{}
	damaged, err := receipt.Log{Dir: state}.Each(func(r receipt.Receipt, _ []byte) error {
		count[r.Layer+" "+r.Verdict]++
		return nil
	})
	if err != nil || damaged > 0 || count["policy deny"] != 99 || count["confirm deny"] != 99 || count["policy pass"] != 1 || count["confirm pass"] != 1 {
		t.Errorf("got the receipts %v, %d damaged lines, %v; want 99 refusals and one pass from each layer", count, damaged, err)
	}
}
