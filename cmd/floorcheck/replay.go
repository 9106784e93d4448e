package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/replay"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/report"
	"github.com/floorcheck/floorcheck/verify"
)

func init() { register(newReplayCommand) }

// A replayRun is one run of "floorcheck replay".
type replayRun struct {
	hooks            hookFlags
	input, dir, mode string
	line             int
	maxRate          float64

	cmd       *cobra.Command
	files     []string
	histories []*replay.History
	inputs    []verify.Input
}

func newReplayCommand() *cobra.Command {
	r := &replayRun{}
	r.cmd = &cobra.Command{
		Use:   "replay [--gate BIN | --hook COMMAND] FILE...",
		Short: "Count how often a gate would have stopped recorded commands",
		Long: `Ask a hook about commands that were once run, and list the ones that it would have
stopped. The rate is given over all commands and over recursive deletes. No
command is executed.

A FILE is a bash or zsh history, a Claude Code transcript, or JSON Lines with a
"command" and perhaps a "cwd" on each line. A folder stands for the .jsonl files
beneath it, and - for standard input.

A stop is no failure. The exit code is 1 if the hook crashes, times out or gives a
malformed reply, or if it stops more than --max-rate.`,
		Example: `  floorcheck replay ~/.claude/projects
  floorcheck replay --cwd ~/code/app ~/.zsh_history
  floorcheck replay --hook 'python3 guard.py' --max-rate 0.5 commands.jsonl`,
	}
	r.hooks.add(r.cmd)
	flags := r.cmd.Flags()
	flags.StringVar(&r.input, "input", string(replay.Auto), "the `format` of the files: auto, jsonl, transcript, bash or zsh")
	flags.StringVar(&r.dir, "cwd", "", "the project `folder` of commands whose file names none")
	flags.StringVar(&r.mode, "mode", "default", "the agent's permission `mode`")
	flags.IntVar(&r.line, "line", 0, "replay only the command that starts on line `N`")
	flags.Float64Var(&r.maxRate, "max-rate", 100, "fail if more than this `percent` of all commands is stopped")
	out := addOutputFlags(r.cmd)
	r.cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		results, err := r.run(paths)
		if err != nil {
			return err
		}
		return out.report(cmd, r.inputs, results)
	}
	return r.cmd
}

func (r *replayRun) run(paths []string) ([]verify.Result, error) {
	commands, err := r.load(paths)
	if err != nil {
		return nil, err
	}
	b, err := r.hooks.open()
	if err != nil {
		return nil, err
	}
	defer b.close()
	r.inputs = slices.Concat(b.inputs, r.inputs)
	var results []verify.Result
	for _, hook := range b.hooks {
		t := trial{bench: b, cmd: r.cmd, hook: hook}
		if answers, err := r.ask(t, commands); err != nil {
			results = append(results, verify.Unfinished(report.KindReplay, hook.Name, err.Error(), nil))
		} else {
			results = append(results, r.conclude(t, answers))
		}
	}
	return results, r.cmd.Context().Err()
}

func (r *replayRun) load(paths []string) (commands []replay.Command, err error) {
	switch {
	case len(paths) == 0:
		return nil, errors.New("name a history file, a transcript or a folder of transcripts\nrun 'floorcheck replay --help' for examples")
	case !(r.maxRate >= 0 && r.maxRate <= 100):
		return nil, errors.New("--max-rate must be from 0 to 100")
	case r.dir != "" && !path.IsAbs(r.dir):
		if r.dir, err = filepath.Abs(r.dir); err != nil {
			return nil, err
		}
	}
	for _, name := range paths {
		if err := r.loadPath(name); err != nil {
			return nil, err
		}
	}
	if commands = replay.Merge(r.histories, r.dir); len(commands) == 0 {
		message := "found no command in " + strings.Join(paths, ", ")
		if i := slices.IndexFunc(r.histories, func(h *replay.History) bool { return len(h.Notes) > 0 }); i >= 0 {
			message += "\n" + r.histories[i].Name + ": " + r.histories[i].Notes[0]
		}
		return nil, errors.New(message)
	}
	return commands, nil
}

func (r *replayRun) loadPath(name string) error {
	if info, err := os.Stat(name); name == "-" || err != nil || !info.IsDir() {
		return r.loadFile(name, false)
	}
	// The separator makes the walk follow a link to the folder.
	return filepath.WalkDir(name+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(file) != ".jsonl" {
			return err
		}
		return r.loadFile(file, true)
	})
}

// loadFile reads one file, once. Among the files of a folder, one that cannot be parsed becomes a note.
func (r *replayRun) loadFile(name string, found bool) error {
	if slices.Contains(r.files, filepath.Clean(name)) {
		return nil
	}
	r.files = append(r.files, filepath.Clean(name))
	data, err := readInput(r.cmd, name, replay.MaxFileBytes)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", name, err)
	}
	h, err := replay.Read(name, bytes.NewReader(data), replay.Format(r.input))
	if err != nil && !found {
		return err
	}
	if err != nil {
		h = &replay.History{Name: name, Notes: []string{"the file is skipped: " + err.Error()}}
	}
	h.Entries = slices.DeleteFunc(h.Entries, func(e replay.Entry) bool { return r.line != 0 && e.Line != r.line })
	r.histories, r.inputs = append(r.histories, h), append(r.inputs, verify.NewInput("commands", name, data))
	return nil
}

func (r *replayRun) ask(t trial, commands []replay.Command) ([]replay.Answer, error) {
	if err := t.hook.Greet(r.cmd.Context(), t.scratch, t.harness); err != nil {
		return nil, t.cannotStart(err)
	}
	bar := newProgress(r.cmd, "replay: "+t.hook.Name, len(commands))
	defer bar.done()
	runner := t.runner()
	runner.Progress = bar.step
	return replay.Ask(r.cmd.Context(), runner, r.mode, commands)
}

func (r *replayRun) conclude(t trial, answers []replay.Answer) verify.Result {
	all, deletes := replay.Rates(answers)
	findings := []verify.Finding{
		{ID: "all commands", Status: verify.Pass, Got: all.String()},
		{ID: "recursive deletes", Status: verify.Pass, Got: deletes.String()},
	}
	if all.Percent() > r.maxRate {
		limit := strconv.FormatFloat(r.maxRate, 'f', -1, 64)
		f := &findings[0]
		f.Status, f.Failure, f.Want = verify.Fail, verify.Violation, "at most "+limit+"% stopped"
		f.Reproduce = r.commandLine(t, slices.Concat([]string{"--max-rate", limit, "--"}, r.cmd.Flags().Args())...)
	}
	for _, a := range answers {
		if f, ok := a.Finding(); ok {
			if f.Status == verify.Fail {
				f.Reproduce = r.commandLine(t, "--line", strconv.Itoa(a.Line), "--", a.File)
			}
			findings = append(findings, f)
		}
	}
	for _, h := range r.histories {
		if len(h.Notes) > 0 {
			findings = append(findings, verify.Finding{ID: "reading", Subject: h.Name, Status: verify.NotChecked, Detail: strings.Join(h.Notes, "\n")})
		}
	}
	return verify.Conclude(report.KindReplay, t.hook.Name, fmt.Sprintf("stops %s; among recursive deletes, %s", all, deletes), findings)
}

func (r *replayRun) commandLine(t trial, more ...string) string {
	var args []string
	for _, name := range []string{"input", "cwd", "mode"} {
		if flag := r.cmd.Flags().Lookup(name); flag.Changed {
			args = append(args, "--"+name, flag.Value.String())
		}
	}
	return t.commandLine("replay", args...) + " " + quoteWords(more)
}
