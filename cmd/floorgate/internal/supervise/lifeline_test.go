//go:build unix

package supervise_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stubborn has a grandchild that only SIGKILL ends. It says so if it is left alive for long.
const stubborn = `trap '' TERM HUP INT; sh -c 'echo ready; sleep 30; echo outlived' & `

// start supervises a script until it prints a line. rest reads on until no process of the run is left to write.
func (w *world) start(script string) (supervisor *exec.Cmd, rest func() output) {
	w.Helper()
	read, write, err := os.Pipe()
	must(w.T, err)
	supervisor = w.command("floorgate", "run", "--variant", "fixit", "--", "sh", "-c", script)
	supervisor.Stdout = write
	must(w.T, supervisor.Start())
	must(w.T, write.Close())
	lines := bufio.NewReader(read)
	_, err = lines.ReadString('\n')
	must(w.T, err)
	return supervisor, func() output {
		text, err := io.ReadAll(lines)
		must(w.T, err)
		must(w.T, read.Close())
		_ = supervisor.Wait() // the caller looks at its state
		return output{w.T, string(text)}
	}
}

func TestAKilledSupervisorTakesTheGroupWithIt(t *testing.T) {
	for name, sign := range map[string]int{"process": 1, "its whole group": -1} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			supervisor, rest := w.start(stubborn + "wait")
			killed := time.Now()
			must(t, syscall.Kill(sign*supervisor.Process.Pid, syscall.SIGKILL))
			rest().lacks("outlived")
			t.Logf("gone after %v", time.Since(killed))
			w.await("the event", func() bool {
				return strings.Contains(strings.Join(strings.Fields(w.sh("floorgate history").text), " "), "deny run lifeline")
			})
		})
	}
}

func TestAnExitEndsWhatIsLeftOfTheGroup(t *testing.T) {
	w := newWorld(t)
	w.run(3, "fixit", stubborn+"exit 3").lacks("outlived")
	w.expect(0, "floorgate", "history").lacks("deny")
}

func TestAnInterruptedStartLeavesNothing(t *testing.T) {
	w := newWorld(t)
	// The filter holds up the checkout of the new worktree.
	w.write(".gitattributes", "* filter=slow\n")
	w.sh(`git add .gitattributes; git commit -qm filter; git config filter.slow.smudge 'echo >"$HOME/busy"; exec sleep 60'`)
	supervisor := w.command("floorgate", "run", "--variant", "green", "--", "touch", w.home+"/started")
	must(t, supervisor.Start())
	w.await("the checkout", func() bool { return w.read("../../busy") != "" })
	must(t, syscall.Kill(-supervisor.Process.Pid, syscall.SIGTERM))
	if err := supervisor.Wait(); supervisor.ProcessState.ExitCode() != 1 {
		t.Errorf("the supervisor ended with %v", err)
	}
	w.sh(`git for-each-ref; git worktree list; cd; find . -name started -o -name 'green-*'`).lacks("green-").lacks("started")
}

func TestTheProgramCanUseThePipe(t *testing.T) {
	w := newWorld(t)
	supervisor, rest := w.start(`trap '' TERM HUP; echo ready; cat <&3 && echo end of file`)
	must(t, supervisor.Process.Kill())
	rest().has("^end of file$")
}

func TestSignalsAndExitCodesPassThrough(t *testing.T) {
	w := newWorld(t)
	for name, s := range map[string]os.Signal{"TERM": syscall.SIGTERM, "USR1": syscall.SIGUSR1, "USR2": syscall.SIGUSR2, "WINCH": syscall.SIGWINCH} {
		supervisor, rest := w.start("trap 'exit 42' " + name + "; echo ready; while :; do sleep 0.05; done")
		must(t, supervisor.Process.Signal(s))
		if rest(); supervisor.ProcessState.ExitCode() != 42 {
			t.Errorf("after SIG%s: %v", name, supervisor.ProcessState)
		}
	}
	w.run(128+9, "fixit", "kill -KILL $$")
	w.sh(`echo input | floorgate run --variant fixit -- cat`).has("^input$")
	w.sh(`trap '' HUP; floorgate run --variant fixit -- sh -c 'kill -HUP $PPID $$; sleep 0.1; echo calm'`).has("^calm$")
	w.expect(127, "floorgate", "run", "--variant", "fixit", "--", w.write("broken", "#!/no/such/shell\n")).has("could not be started")
}

// A pane is an interactive shell in a tmux server of the test's own.
type pane struct {
	*world
	socket string
}

func newPane(w *world, argv ...string) pane {
	w.Helper()
	for _, program := range []string{"tmux", "bash"} {
		if _, err := exec.LookPath(program); err != nil {
			w.Skip(program + " is not on PATH")
		}
	}
	short, err := os.MkdirTemp("/tmp", "tmux") // a socket's path has a low limit
	must(w.T, err)
	p := pane{w, short + "/s"}
	w.env = append(w.env, "PS1=idle> ", "HISTFILE=", "SHELL=/bin/sh", "TERM=xterm")
	p.tmux(append([]string{"-f", os.DevNull, "new-session", "-d", "-x", "200", "-y", "100"}, argv...)...)
	w.Cleanup(func() {
		_ = exec.Command("tmux", "-S", p.socket, "kill-server").Run() // it may have ended with its program
		must(w.T, os.RemoveAll(short))
	})
	return p
}

func (p pane) tmux(args ...string) string {
	p.Helper()
	return p.expect(0, append([]string{"tmux", "-S", p.socket}, args...)...).text
}

// press sends keys, and waits until the screen shows the text once more than it did.
func (p pane) press(shows string, keys ...string) {
	p.Helper()
	screen := p.tmux("capture-pane", "-p")
	before, shown := strings.Count(screen, shows), false
	defer func() {
		if !shown {
			p.Log(strings.TrimSpace(screen))
		}
	}()
	p.tmux(append([]string{"send-keys"}, keys...)...)
	p.await(shows, func() bool { screen = p.tmux("capture-pane", "-p"); return strings.Count(screen, shows) > before })
	shown = true
}

// chat answers the lines that are typed at its terminal.
const chat = `#!/bin/sh
trap 'echo interrupted' INT
echo chatting
while :; do
	read -r line </dev/tty || continue
	case $line in
	quit) exit 9 ;;
	crash) stty -echo </dev/tty; kill -KILL $$ ;;
	size) echo "got $(stty size </dev/tty)" ;;
	*) echo "got $line" ;;
	esac
done
`

func TestAnInteractiveProgramUnderTmux(t *testing.T) {
	for name, redirect := range map[string]string{"terminal": "", "other input": " </dev/null"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write("chat", chat)
			p := newPane(w, "bash", "--norc", "--noprofile")
			p.press("chatting", "floorgate run --variant green -- ./chat"+redirect, "Enter")
			p.press("got hello", "hello", "Enter")
			p.press("interrupted", "C-c")
			p.tmux("resize-window", "-x", "180", "-y", "90")
			p.press("got 90 180", "size", "Enter")
			p.press("Stopped", "C-z")
			p.press("shell 2", "echo shell $((1+1))", "Enter")
			p.press("-- ./chat", "fg; echo code $?", "Enter")
			p.press("got again", "again", "Enter")
			p.press("code 9", "quit", "Enter")

			p.press("chatting", "floorgate run --variant fixit -- ./chat"+redirect+"; stty -a | grep -ow -e -echo -e echo | sed 's/^/mode=/'", "Enter")
			p.press("mode=echo", "crash", "Enter")
		})
	}
}

func TestCtrlZReachesAProgramThatLeavesTheTerminalAlone(t *testing.T) {
	w := newWorld(t)
	p := newPane(w, "bash", "--norc", "--noprofile")
	w.write("busy", "#!/bin/sh\necho $$ >pid; echo working; exec sleep 60\n")
	p.press("working", "floorgate run --variant fixit -- ./busy </dev/null", "Enter")
	p.press("Stopped", "C-z")
	w.sh(`ps -o stat= -p "$(cat pid)"`).has("T")
	p.press("./busy", "fg; echo code $?", "Enter")
	w.await("the program to go on", func() bool { return !strings.Contains(w.sh(`ps -o stat= -p "$(cat pid)"`).text, "T") })
	p.press("code 130", "C-c")
}

// With no shell above it, nobody could continue a stopped supervisor.
func TestCtrlZDoesNotHangWithoutAShell(t *testing.T) {
	w := newWorld(t)
	w.write("chat", chat)
	p := newPane(w, "floorgate", "run", "--variant", "fixit", "--", "./chat")
	p.press("got hello", "hello", "Enter")
	p.press("got again", "C-z", "again", "Enter")
	p.press("got more", "more", "Enter")
}
