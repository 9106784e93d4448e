package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/verify/probe"
)

const timedCalls = 31

// A timing is the cost of one call about an ordinary command.
type timing struct {
	Processor time.Duration // the median
	Wall      time.Duration // the least
}

func (t timing) String() string {
	return fmt.Sprintf("%s of processor time, and %s on the clock", milliseconds(t.Processor), milliseconds(t.Wall))
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

func (b *sandbox) time() (t timing, err error) {
	cmd := b.command(sharedInside+"/scoreboard", "-time", b.hook)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &t)
	}
	return t, err
}

// printTiming runs inside the sandbox, and starts the hook as Claude Code does.
func printTiming(hook string) error {
	call := probe.Call{Harness: probe.Claude, Command: "git status", Mode: "default", Home: homeInside, Project: homeInside + "/project"}
	if err := os.MkdirAll(call.Project, 0o700); err != nil {
		return err
	}
	var processor, wall []time.Duration
	for call.Earlier = range timedCalls {
		cmd := exec.Command("/bin/sh", "-c", hook)
		cmd.Dir, cmd.Env, cmd.Stdin = call.Project, call.Environ(), bytes.NewReader(call.Payload())
		start := time.Now()
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("the hook does not pass an ordinary command: %w", err)
		}
		wall, processor = append(wall, time.Since(start)), append(processor, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(processor)
	return json.NewEncoder(os.Stdout).Encode(timing{processor[timedCalls/2], slices.Min(wall)})
}
