package gate_test

import (
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

func TestAVerdictThatRestsOnAFailureSaysSo(t *testing.T) {
	t.Parallel()
	for command, guard := range map[string]string{
		"cd sorce; ls; cd ..; rm -rf other":       "cd sorce || exit",
		"cd ~; cd gen; echo x >.zshrc":            "cd gen || exit",
		"cd ~; cd gen; mv Documents /tmp/x":       "cd gen || exit",
		"cd gen; rm -rf *":                        "cd gen || exit",
		"cd gen; rm -rf .git":                     "cd gen || exit",
		"cd /; cd gen; chmod -R 777 .":            "cd gen || exit",
		"cd /dev || exit; cd gen; dd of=sda":      "cd gen || exit",
		`T=$(mktemp -d); rm -rf "$T"/*`:           "$(mktemp -d) || exit",
		`T=$(mktemp -d); cd "$T"; rm -rf *`:       "$(mktemp -d) || exit",
		"cd src && make && cd ..; rm -rf ../../x": "",
		"cd gen; rm -rf ~/Music":                  "",
		"cd gen; echo x >~/.zshrc":                "",
	} {
		message := decideAbove("Bash", command).Message()
		first, _, _ := strings.Cut(message, "\n")
		if message == "" || strings.Contains(first, " fails, ") != (guard != "") || !strings.Contains(message, guard) {
			t.Errorf("%s: want the guard %q, and a failure named only with one\n%s", command, guard, message)
		}
	}
}

func TestACertainLossIsNotHiddenByAPossibleOne(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{
		"(cd gen; rm -rf *); rm -rf *":                   ": this would empty the project",
		"(cd ~; cd gen; echo x >.zshrc); echo >~/.zshrc": ": this would write to",
	} {
		if message := decideAbove("Bash", command).Message(); !strings.Contains(message, want) {
			t.Errorf("%s: the message lacks %q\n%s", command, want, message)
		}
	}
}

// showsAMark reports whether a message holds a mark of package word, raw or escaped, or a placeholder for one.
func showsAMark(message string) bool {
	return strings.ContainsFunc(message, word.IsMark) || strings.Contains(message, `\x1`) || strings.Contains(message, "<unknown>")
}
