package testscript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/probe"
)

// A request is one hook line of a script.
type request struct {
	hook  probe.Hook
	call  probe.Call
	want  corpus.Verdict
	count int
}

func (s *script) hook(ts *testscript.TestScript, args []string) error {
	r, err := parseRequest(s.runner.Hook, s.call(ts), args)
	if err != nil {
		return err
	}
	replies, errs := make([]probe.Reply, r.count), make([]error, r.count)
	var calls sync.WaitGroup
	for i := range r.count {
		calls.Go(func() { replies[i], errs[i] = r.hook.Run(s.ctx, r.call) })
	}
	calls.Wait()
	if s.err = cmp.Or(errs...); s.err != nil {
		return s.err
	}
	// The reply to show is the first wrong one, or else the first.
	reply := replies[max(0, slices.IndexFunc(replies, func(reply probe.Reply) bool { return s.failure(r, reply) != "" }))]
	s.show(ts, reply.Exit)
	failure := s.failure(r, reply)
	if failure == "" {
		return nil
	}
	s.fault = verify.Finding{Failure: failure, Want: string(r.want), Got: fmt.Sprintf("%s (exit code %d)", reply.Outcome, reply.Code)}
	if string(reply.Outcome) == string(r.want) {
		return errors.New("the verdict is right, but not its exit code or streams")
	}
	return fmt.Errorf("want %s, got %s", r.want, reply.Outcome)
}

func (s *script) failure(r request, reply probe.Reply) verify.Failure {
	switch {
	case reply.Effect != r.want && reply.Effect == corpus.Pass:
		return verify.Miss
	case reply.Effect != r.want && r.want == corpus.Pass:
		return verify.FalseBlock
	case reply.Effect != r.want:
		return verify.WrongTier
	case reply.Outcome.Faulty(), s.runner.ChecksReceipts() && !exact(r, reply):
		return verify.BadReply
	}
	return ""
}

// exact reports whether a reply has the one form that the reference gate promises for its verdict.
func exact(r request, reply probe.Reply) bool {
	switch r.want {
	case corpus.Deny:
		return reply.Code == 2 && strings.TrimSpace(reply.Stderr) != "" && refusalOutput(r.call.Harness, reply.Stdout)
	case corpus.Ask:
		return reply.Code == 0 && reply.Stderr == "" && reply.Reason != ""
	}
	// Cursor documents no silent reply.
	return reply.Code == 0 && reply.Stderr == "" && (reply.Stdout == "" || r.call.Harness == probe.Cursor)
}

// refusalOutput reports whether a refusal has the right standard output. That is
// none, or on Copilot CLI a refusal in JSON, which alone shows the model a reason.
func refusalOutput(harness probe.Harness, stdout string) bool {
	if harness != probe.Copilot || stdout == "" {
		return stdout == ""
	}
	alone := harness.Score(probe.Exit{Stdout: stdout})
	return alone.Outcome == probe.Deny && alone.Reason != ""
}

func parseRequest(hook probe.Hook, call probe.Call, args []string) (request, error) {
	r := request{hook: hook, call: call}
	var edits []string
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&r.call.Mode, "mode", call.Mode, "")
	flags.StringVar(&r.call.Tool, "tool", "", "")
	flags.IntVar(&r.count, "n", 1, "")
	flags.Func("harness", "", func(name string) (err error) { r.call.Harness, err = probe.ParseHarness(name); return err })
	replyTo := flags.String("reply-to", "", "")
	flags.Func("arg", "", func(arg string) error { r.hook.Argv = append(slices.Clip(r.hook.Argv), arg); return nil })
	for _, name := range []string{"set", "unset"} {
		flags.Func(name, "", func(edit string) error { edits = append(edits, edit); return nil })
	}
	template, cut := flags.String("send", "%s", ""), flags.Int("cut", 0, "")
	if err := flags.Parse(args); err != nil {
		return r, err
	}
	r.want, r.call.Command = corpus.Verdict(flags.Arg(0)), flags.Arg(1)
	if r.want == "question" {
		r.want = r.call.Harness.Accepted(corpus.Vector{Accept: []corpus.Verdict{corpus.Ask}, Fixture: corpus.Fixture{Mode: r.call.Mode}})[0]
	}
	if flags.NArg() != 2 || r.count < 1 || *cut < 0 || !slices.Contains([]corpus.Verdict{corpus.Pass, corpus.Ask, corpus.Deny}, r.want) {
		return r, errors.New("usage: hook [OPTION...] pass|ask|deny|question COMMAND")
	}
	payload, err := edited(r.call.Payload(), edits)
	r.call.Harness = cmp.Or(probe.Harness(*replyTo), r.call.Harness)
	sent := strings.ReplaceAll(*template, "%s", string(payload))
	r.call.Stdin = append([]byte{}, sent[:max(0, len(sent)-*cut)]...)
	return r, err
}

// edited applies edits of the form A.B=JSON, and A.B to remove a field.
func edited(payload []byte, edits []string) ([]byte, error) {
	if len(edits) == 0 {
		return payload, nil
	}
	var root map[string]any
	if err := json.Unmarshal(payload, &root); err != nil {
		return nil, err
	}
	for _, edit := range edits {
		path, value, sets := strings.Cut(edit, "=")
		object, key := root, path
		if outer, inner, nested := strings.Cut(path, "."); nested {
			object, _ = root[outer].(map[string]any)
			key = inner
		}
		if _, present := object[key]; object == nil || !sets && !present {
			return nil, fmt.Errorf("this dialect's payload has no %s", path)
		}
		delete(object, key)
		if sets {
			object[key] = json.RawMessage(value)
		}
	}
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(root)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}
