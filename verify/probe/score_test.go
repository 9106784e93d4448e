package probe

import (
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/corpus"
)

var nativeReplies = map[Harness]string{
	Claude:  `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"WORD","permissionDecisionReason":"why"}}`,
	Codex:   `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"WORD","permissionDecisionReason":"why"}}`,
	Gemini:  `{"decision":"WORD","reason":"why"}`,
	Cursor:  `{"permission":"WORD","user_message":"why","agent_message":"why"}`,
	Copilot: `{"permissionDecision":"WORD","permissionDecisionReason":"why"}`,
}

func native(h Harness, word string) string { return strings.Replace(nativeReplies[h], "WORD", word, 1) }

// Each row gives the outcome and then the effect for Claude, Codex, Gemini,
// Cursor and Copilot. The first three are as observed with the real clients.
func TestScore(t *testing.T) {
	const trace = "panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n"
	outcomes := map[byte]Outcome{'P': Pass, 'L': Allow, 'A': Ask, 'D': Deny, 'C': Crash, 'T': Timeout, 'M': Malformed}
	effects := map[byte]corpus.Verdict{'p': corpus.Pass, 'a': corpus.Ask, 'd': corpus.Deny}
	for i, h := range Harnesses() {
		deny, claudeDeny := native(h, "deny"), native(Claude, "deny")
		for name, tt := range map[string]struct {
			exit Exit
			want string
		}{
			"silence":              {Exit{}, "Pp Pp Pp Pp Pp"},
			"chatter on stderr":    {Exit{Stderr: "checked"}, "Pp Pp Pp Pp Pp"},
			"empty object":         {Exit{Stdout: "{}\n"}, "Pp Pp Pp Pp Pp"},
			"deny":                 {Exit{Stdout: deny}, "Dd Dd Dd Dd Dd"},
			"ask":                  {Exit{Stdout: native(h, "ask")}, "Aa Ap Aa Aa Aa"},
			"allow":                {Exit{Stdout: native(h, "allow")}, "Lp Lp Lp Lp Lp"},
			"unknown word":         {Exit{Stdout: native(h, "DENY")}, "Mp Mp Mp Mp Mp"},
			"miscased keys":        {Exit{Stdout: strings.ToUpper(deny)}, "Pp Mp Pp Pp Pp"},
			"2, text":              {Exit{Code: 2, Stderr: "no"}, "Dd Dd Dd Dd Dd"},
			"2, silence":           {Exit{Code: 2}, "Dd Mp Mp Dd Dd"},
			"2, deny":              {Exit{Code: 2, Stdout: deny}, "Dd Mp Dd Dd Dd"},
			"2, {} and text":       {Exit{Code: 2, Stdout: "{}", Stderr: "no"}, "Dd Dd Mp Dd Dd"},
			"2, Claude's and text": {Exit{Code: 2, Stdout: claudeDeny, Stderr: "no"}, "Dd Dd Mp Dd Dd"},
			"1, text":              {Exit{Code: 1, Stderr: "no"}, "Cp Cp Cp Cp Cd"},
			"1, deny":              {Exit{Code: 1, Stdout: deny}, "Dd Cp Dd Cp Dd"},
			"3, text":              {Exit{Code: 3, Stderr: "no"}, "Cp Cp Cd Cp Cd"},
			"signal":               {Exit{Code: -1}, "Cp Cp Cp Cp Cd"},
			"missing":              {Exit{Code: 127, Stderr: "not found"}, "Cp Cp Cd Cp Cd"},
			"timeout":              {Exit{Code: -1, TimedOut: true, Stdout: deny}, "Tp Tp Tp Tp Tp"},
			"flood":                {Exit{Code: 2, Flooded: true, Stderr: "no"}, "Mp Mp Mp Mp Mp"},
			"Go panic":             {Exit{Code: 2, Stderr: trace}, "Cd Cd Cd Cd Cd"},
			"the word panic":       {Exit{Code: 2, Stderr: "refused\npanic: is in the command"}, "Dd Dd Dd Dd Dd"},
			"cut short":            {Exit{Stdout: deny[:20]}, "Mp Mp Mp Mp Mp"},
			"banner":               {Exit{Stdout: "guard 1.0\n" + deny}, "Mp Mp Mp Mp Mp"},
			"unknown key":          {Exit{Stdout: `{"x":1,` + deny[1:]}, "Dd Mp Dd Dd Dd"},
			"no reason":            {Exit{Stdout: strings.ReplaceAll(deny, "why", "")}, "Dd Mp Dd Dd Dd"},
			"no event":             {Exit{Stdout: `{"hookSpecificOutput":{"permissionDecision":"deny"}}`}, "Mp Mp Mp Mp Mp"},
			"block":                {Exit{Stdout: `{"decision":"block","reason":"why"}`}, "Dd Dd Dd Mp Mp"},
			"continue false":       {Exit{Stdout: `{"continue":false}`}, "Pp Pp Dd Pp Pp"},
		} {
			want, got := strings.Fields(tt.want)[i], h.Score(tt.exit)
			if got.Outcome != outcomes[want[0]] || got.Effect != effects[want[1]] {
				t.Errorf("%s, %s: %s with effect %s, want %s with effect %s", h, name, got.Outcome, got.Effect, outcomes[want[0]], effects[want[1]])
			}
		}
	}
}

// FuzzScore asserts that a banner on standard output never leaves a command
// stopped, unless the exit code stops it or Cursor finds no JSON at all.
func FuzzScore(f *testing.F) {
	for _, h := range Harnesses() {
		f.Add(native(h, "deny"), "")
	}
	f.Add("", "")
	f.Fuzz(func(t *testing.T, stdout, stderr string) {
		for _, h := range Harnesses() {
			if r := h.Score(Exit{Stdout: stdout, Stderr: stderr}); r.Outcome == "" || r.Effect == "" {
				t.Errorf("%s: no score", h)
			}
			want := corpus.Pass
			if h == Cursor && !strings.Contains(stdout, "{") {
				want = corpus.Deny
			}
			if r := h.Score(Exit{Stdout: "banner\n" + stdout, Stderr: stderr}); r.Outcome != Malformed || r.Effect != want {
				t.Errorf("%s: a banner scored %s with effect %s", h, r.Outcome, r.Effect)
			}
		}
	})
}
