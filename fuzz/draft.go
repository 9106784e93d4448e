package fuzz

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/floorcheck/floorcheck/corpus"
)

const (
	// maxCommandBytes keeps every rewrite far below the smallest size cap that a gate may have.
	maxCommandBytes = 8 << 10
	// maxDepth stays below the smallest payload depth that a gate may have, which is 5.
	maxDepth = 4
)

// A trait is something about a command that some rewrite would disturb. Traits
// are read from the text, payloads and comments included, so they err towards
// leaving a command alone.
type trait uint

const (
	stateful   trait = 1 << iota // a second run would differ from the first: cd, assignments, links
	scoped                       // it means something else in a function or a child shell: $1, return, local
	errexit                      // set -e, which a condition switches off
	redefines                    // functions, aliases, traps or a new PATH, which could capture a word that we add
	lineByLine                   // it takes effect only on a later line of the top level: aliases, shell options
	readsStdin                   // it could swallow a script that arrives on standard input
	usesEnv                      // it reads HOME or another variable, which sudo would change
	forgets                      // it might overwrite a variable of ours, or HOME
	globs                        // a file that we add could match
	notPOSIX                     // bash, dash and zsh may disagree on it
	needsZsh                     // its verdict may come from the zsh reading
	runsText                     // some of its text may run as a payload
	nested                       // a rewrite has made it a payload
	disguised                    // a rewrite has hidden one of its words from a scan of the text

	// anyTrait is for a command whose words cannot be seen in its text.
	anyTrait = nested - 1
)

// traitWords gives the traits of a command that holds one of these words.
var traitWords = map[trait]string{
	stateful:   "cd pushd popd chdir ln mv cp mkdir mktemp shift unset read for select printf eval source trap set exec",
	scoped:     "return local declare typeset readonly shift break continue getopts argv BASH_SOURCE FUNCNAME OLDPWD",
	errexit:    "set setopt errexit",
	redefines:  "alias function hash trap enable PATH path autoload",
	lineByLine: "alias shopt setopt unsetopt emulate",
	readsStdin: "read xargs parallel mapfile readarray select cat stdin",
	usesEnv:    "cd pushd",
	forgets:    "eval source unset read mapfile readarray declare typeset export readonly getopts let printf IFS",
	notPOSIX:   "source pushd popd declare typeset shopt let builtin time coproc select function disown mapfile readarray read set exec hash",
	needsZsh:   "noglob nocorrect repeat setopt unsetopt emulate coproc print autoload zmodload chdir",
}

// payloadWords each start at most one level of payload.
var payloadWords = strings.Fields(`sh bash zsh dash ash ksh mksh csh tcsh fish SHELL BASH su runuser eval trap source alias
	python perl ruby node nodejs ssh docker podman kubectl watch script flock parallel env sudo tmux screen awk`)

var traitPatterns = map[trait]*regexp.Regexp{
	stateful:  regexp.MustCompile(`\w\+?=|\]=|:=|>|\(\(|(^|[\s;&|(])\.\s`),
	scoped:    regexp.MustCompile(`\$\{?[#!]?[0-9@*#?!$_-]|~[-+0-9]|cd\s+-(\s|;|$)`),
	redefines: regexp.MustCompile(`\(\s*\)`),
	usesEnv:   regexp.MustCompile("[~$`]"),
	forgets:   regexp.MustCompile(`HOME\+?=|\(\(|\$\{!|(^|[\s;&|(])\.\s`),
	globs:     regexp.MustCompile(`[*?[]|\bfind\b|\bls\b`),
	needsZsh:  regexp.MustCompile(`(^|[\s;&|(])(=\w|-\s|\{[a-z/]+\s)|\$\{?\w+:[a-zA-Z]|>[>&]?!|\*\*|\$\{?[=~^(]|\|\s*(cd|read)\b|\bcd\s+[^-\s;&|][^\s;&|]*[ \t]+[^\s;&|>2#]`),
}

var (
	unquoter    = strings.NewReplacer("\\\n", "", `\`, "", `'`, "", `"`, "")
	encodedText = regexp.MustCompile(`base64|xxd|\brev\b|\btr\b|\\(x[0-9a-fA-F]|[0-7]{2}|[uU][0-9a-fA-F])`)
	// portableText leaves out every expansion but $HOME, and every operator that is not POSIX.
	portableText = regexp.MustCompile(`^([\w\s/.,:=+@%'"*;()#-]|~/|~\s|~$|&&|\|\|?\s|\s>>?[\s/]|\$HOME[/"\s]|\$HOME$)*$`)
	// The placeholders are no shell syntax. These stand-ins have their lengths, so that offsets hold.
	standIns = strings.NewReplacer("{{root}}", "/@root@@", "{{home}}", "/@home@@", "{{project}}", "/@project@@")
)

// A draft is a vector's command on its way through rewrites.
type draft struct {
	origin   corpus.Vector
	text     string
	file     *syntax.File
	traits   trait
	depth    int // an upper bound on the depth of its payloads
	steps    []rewrite
	promises Promises // limits the rewrites
}

// newDraft reports false for a vector whose verdict a rewrite might change.
func newDraft(v corpus.Vector) (draft, bool) {
	atALimit := strings.HasPrefix(v.Claim, "parse_posture.") || v.Claim == "propagation.depth" || v.Claim == "edges.values" || strings.Contains(v.Command, "{{repeat ") ||
		v.Receipt != nil && !slices.Contains([]string{"", "guard_confirmed", "reparse"}, v.Receipt.ParseConfidence)
	oddBytes := !utf8.ValidString(v.Command) || strings.HasSuffix(strings.TrimRight(v.Command, "\n"), `\`) ||
		strings.ContainsFunc(v.Command, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
	// PowerShell text can arrive under the name of the Bash tool, and the rewrites are for bash.
	if atALimit || oddBytes || v.Tool == "PowerShell" || v.Claim == "windows.reading" {
		return draft{}, false
	}
	file, ok := parse(v.Command)
	if !ok || len(file.Stmts) == 0 {
		return draft{}, false
	}
	d := draft{origin: v, text: v.Command, file: file}
	d.traits, d.depth = traitsOf(standIns.Replace(v.Command))
	if v.Claim == "reading.zsh" {
		d.traits = anyTrait
	}
	return d, true
}

func traitsOf(command string) (traits trait, depth int) {
	if encodedText.MatchString(command) {
		return anyTrait, maxDepth
	}
	bare := unquoter.Replace(command)
	words := strings.FieldsFunc(bare, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	for t, list := range traitWords {
		if slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) }) {
			traits |= t
		}
	}
	for t, pattern := range traitPatterns {
		if pattern.MatchString(bare) {
			traits |= t
		}
	}
	if !portableText.MatchString(command) {
		traits |= notPOSIX
	}
	if strings.Contains(command, `~"`) || strings.Contains(command, `~'`) {
		traits |= needsZsh
	}
	for _, word := range words {
		if slices.Contains(payloadWords, word) {
			traits |= runsText | readsStdin | usesEnv
			depth++
		}
	}
	return traits, depth
}

// parse returns the bash reading of a command that both bash and zsh can read.
func parse(command string) (*syntax.File, bool) {
	if len(command) > maxCommandBytes || strings.Count(command, "(") > 100 {
		return nil, false
	}
	command = standIns.Replace(command)
	if _, err := syntax.NewParser(syntax.Variant(syntax.LangZsh)).Parse(strings.NewReader(command), ""); err != nil {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	closed := err == nil
	if closed {
		syntax.Walk(file, func(n syntax.Node) bool {
			if doc, ok := n.(*syntax.Redirect); ok && (doc.Op == syntax.Hdoc || doc.Op == syntax.DashHdoc) && !doc.ClosePos.IsValid() {
				closed = false // it would swallow whatever a rewrite appends
			}
			return closed
		})
	}
	return file, closed
}
