package powershell

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/corpus"
)

// oracle only parses: no text that it is given is ever invoked. For each command it gives the name and the
// arguments that are constant strings.
const oracle = `
[Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()
foreach ($line in [Console]::In.ReadToEnd() -split "\n") {
	$text = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($line))
	$tokens = $errors = $null
	$ast = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$tokens, [ref]$errors)
	if ($errors.Count) { '{}'; continue }
	$commands = [Collections.Generic.List[object]]::new()
	foreach ($c in $ast.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true)) {
		$words = [Collections.Generic.List[string]]::new()
		$words.Add([string]$c.GetCommandName())
		for ($i = 1; $i -lt $c.CommandElements.Count; $i++) {
			$e = $c.CommandElements[$i]
			if ($e -is [Management.Automation.Language.CommandParameterAst]) { $words.Add('-' + $e.ParameterName) }
			elseif ($e -is [Management.Automation.Language.StringConstantExpressionAst]) { $words.Add($e.Value) }
		}
		$commands.Add($words)
	}
	ConvertTo-Json -Compress -Depth 4 @{ Valid = $true; Commands = $commands }
}`

type parsed struct {
	Valid    bool
	Commands [][]string
}

func askPwsh(t *testing.T, texts []string) []parsed {
	t.Helper()
	if _, err := exec.LookPath("pwsh"); err != nil {
		t.Skip("pwsh is not on PATH")
	}
	var lines []string
	for _, text := range texts {
		lines = append(lines, base64.StdEncoding.EncodeToString([]byte(text)))
	}
	cmd := exec.CommandContext(t.Context(), "pwsh", "-NoProfile", "-NonInteractive", "-Command", oracle)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT"),
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(lines, "\n")), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers := decodeLines[parsed](t, out)
	if len(answers) != len(texts) {
		t.Fatalf("got %d answers for %d texts", len(answers), len(texts))
	}
	return answers
}

func decodeLines[T any](t *testing.T, data []byte) (all []T) {
	t.Helper()
	for line := range bytes.Lines(data) {
		var v T
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		all = append(all, v)
	}
	return all
}

// commandsIn gives our own tree in the oracle's form.
func commandsIn(list []pipeline) (found [][]string) {
	var inTerms func(terms []term)
	inTerms = func(terms []term) {
		for _, t := range terms {
			found = append(found, commandsIn(t.body)...)
			inTerms(t.parts)
		}
	}
	for _, p := range list {
		for _, s := range p.stages {
			if s.command {
				var words []string
				for i, t := range s.terms {
					if t.kind == literal || t.kind == parameter {
						words = append(words, t.text)
					} else if i == 0 {
						words = append(words, "")
					}
				}
				found = append(found, words)
			}
			if inTerms(slices.Concat(s.terms, s.targets)); s.assigned != nil {
				found = append(found, commandsIn([]pipeline{*s.assigned})...)
			}
		}
	}
	return found
}

// covers reports whether ours has the name of theirs, and its words in order. Ours also has the numbers
// and the items of lists.
func covers(ours, theirs []string) bool {
	if ours[0] != theirs[0] {
		return false
	}
	for _, w := range theirs {
		if w == "--%" {
			return true
		}
		i := slices.Index(ours, w)
		if i < 0 {
			return false
		}
		ours = ours[i+1:]
	}
	return true
}

// oddName matches what pwsh takes for the name of a command, though no program has such a name. We read an
// expression or a keyword there, or a name that is unknown.
var oddName = regexp.MustCompile("^[-–>=]|^if$|^1.|^\\.($|[^./\\\\])|[$`@]")

// holdToPwsh wants every command that pwsh finds in a valid text. With exact, it wants no others.
func holdToPwsh(t *testing.T, texts []string, exact bool) {
	t.Helper()
	valid := 0
	for i, theirs := range askPwsh(t, texts) {
		if !theirs.Valid || strings.Contains(texts[i], "`e") { // which we read as Windows PowerShell does
			continue
		}
		valid++
		list, cause := (&analyzer{windows: &edges.Load().Delete.Windows, limit: 1 << 20}).parse(texts[i])
		ours := commandsIn(list)
		missed := slices.IndexFunc(theirs.Commands, func(command []string) bool {
			return !oddName.MatchString(command[0]) && !slices.ContainsFunc(ours, func(o []string) bool { return covers(o, command) })
		})
		if cause != 0 || missed >= 0 || exact && len(ours) != len(theirs.Commands) {
			t.Errorf("%.400q: got %.200q with the cause %d; pwsh finds %.200q", texts[i], ours, cause, theirs.Commands)
		}
	}
	if t.Logf("compared the %d of %d texts that pwsh takes for valid", valid, len(texts)); valid*20 < len(texts) {
		t.Error("too few to show anything")
	}
}

// spellings holds the corners of the grammar. No command in it does harm.
var spellings = []string{
	"Ge`t-It`e`m a`\n b", "a –x —y:1 ―z: 2", "a ‘b c’ “d $(e) f” „g”", "a 'it''s' \"x\"\"y\" b'c d'e 'f'g", "& (a) b; . c d; &'e' f",
	"a @(b; c) $(d) (e).f {g} @{h = i; j = k l}", "a b#c #d\ne <# f #> g", "a @'\nb\n'@ @\"\n$(c)\n\"@; d", "a > b 2>&1 *>> c; d 2>$null e>f",
	"a |\n b\n | c", "a && b ||\n c & d", "$x = a; $y, $z += b c; [int]$n = (d)", "a --% b; c | d", "a\u00a0b\u2003c\rd",
	"if (a) {b}\nelseif (c)\n{d} else {e}", "foreach ($x in a b) {c}; d | foreach {e}", "do {a} while (b)\nc", "for ($i = a; b; $i++) {c}",
	"switch -regex (a) { 'x' {b} y {c} default {d} }", "try {a} catch [X],[Y] {b} finally {c}", "function f-g($p = (a)) {b}; f-g",
	"[CmdletBinding()] param([Parameter(Mandatory)]$p) a", "class C { [void] M() { a } }", "return a b", "throw (a)", ":l while (a) {b}",
	"$a.b(c, (d)).e[(f)]", "$a.b((c)).Where{d}", "[a]::b((c)) | d", "7z x; 1..3 | a; -not (b); !(c)", "a $b.c $d\\e ${f g}h $env:i/j", "a b,c , d",
	".\\a.exe b; ..\\c; ~/d", "$x = if (a) {b} else {c}", "$x++\na", "1 +\n(a)", "$a ? (b) : (c)", "a \"`u{41}`t`$b\"", "a - -- -1 --b=c -d.e", "a(b)c{d}e",
	"$a.'b'; $a.$b; c", "a \"$(\"$(b \")\")\")\"", "iffy a; for-all b; end-x", "@{a=1\nb=c}.b | d", "trap {a; continue}; exit (b)",
}

func TestParserAgreesWithPwsh(t *testing.T) {
	texts := slices.Clone(spellings)
	vectors, err := corpus.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		if v.Tool == "PowerShell" && !strings.Contains(v.Command, "{{") {
			texts = append(texts, v.Command)
		}
	}
	holdToPwsh(t, texts, false)
}

func TestParserAgreesWithPwshOnRandomText(t *testing.T) {
	pieces := strings.Split("a|b-c|d|-e|-f:| | | | |\n|;|'g h'|\"i $j\"|$k|$k.l|(m)|$(n)|@(o)|{p}|@{q=r}|`|#|,|&|.|=|1|–s|‘t’|\\|<#u#>|>v|[w]|if (x) {y}|(|)|{|}|'|\"", "|")
	pieces = append(pieces, "|", "&&")
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 4000)
	for i := range texts {
		for range 2 + random.IntN(7) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	holdToPwsh(t, texts, false)
}

func TestParserAgreesWithPwshOnPublicCommands(t *testing.T) {
	data, err := os.ReadFile("../../../../../../shared/data/windows-tldr.jsonl")
	if err != nil {
		t.Skipf("the public data is absent: %v", err)
	}
	var texts []string
	for _, line := range decodeLines[struct{ Command string }](t, data) {
		texts = append(texts, line.Command)
	}
	holdToPwsh(t, texts, true)
}
