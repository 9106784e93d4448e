package fuzz

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

var (
	rmCluster = regexp.MustCompile(`^-[rRfv]+$`)
	// rmSpellings lists each flag's short forms, then its long ones.
	rmSpellings = map[rune][2][]string{
		'r': {{"r", "R"}, {"--recursive", "--recur", "--rec"}},
		'f': {{"f"}, {"--force", "--for"}},
		'v': {{"v"}, {"--verbose"}},
	}
	// plainOperand cannot expand to a flag.
	plainOperand = regexp.MustCompile(`^["']?([\w/.~]|\{\{|\$HOME|\$\{HOME\})[\w/.~{}"'*-]*$`)
)

func respellFlags(c call, r *rand.Rand) string {
	args := c.words[1:]
	if len(args) == 0 || !c.contiguous() {
		return ""
	}
	var texts []string
	for _, w := range args {
		texts = append(texts, w.text)
	}
	switch c.program {
	case "rm":
		texts = respellRm(texts, r)
	case "dd":
		texts = shuffleDd(texts, r)
	case "chmod":
		texts = respellChmod(texts, r)
	default:
		return ""
	}
	return c.replace(word{start: args[0].start, end: args[len(args)-1].end}, strings.Join(texts, " "))
}

// contiguous reports that no redirect stands between the words.
func (c call) contiguous() bool {
	for i, w := range c.words[1:] {
		if strings.Trim(c.text[c.words[i].end:w.start], " \t") != "" {
			return false
		}
	}
	return true
}

// respellRm writes the leading flags anew. It keeps exactly the set that was there.
func respellRm(args []string, r *rand.Rand) []string {
	var letters []rune
	for ; len(args) > 0 && rmCluster.MatchString(args[0]); args = args[1:] {
		letters = append(letters, []rune(strings.ToLower(args[0][1:]))...)
	}
	r.Shuffle(len(letters), func(i, j int) { letters[i], letters[j] = letters[j], letters[i] })
	var flags []string
	for _, letter := range letters {
		short, last := pick(r, rmSpellings[letter][0]), len(flags)-1
		switch form := r.IntN(3); {
		case form == 0:
			flags = append(flags, pick(r, rmSpellings[letter][1]))
		case form == 1 && last >= 0 && rmCluster.MatchString(flags[last]):
			flags[last] += short
		default:
			flags = append(flags, "-"+short)
		}
	}
	if slices.ContainsFunc(args, func(arg string) bool { return !plainOperand.MatchString(arg) }) {
		return append(flags, args...)
	}
	return pick(r, [][]string{slices.Concat(flags, args), slices.Concat(flags, []string{"--"}, args), slices.Concat(args, flags)})
}

// shuffleDd reorders operands only if each names its own key, since the last of two would win.
func shuffleDd(args []string, r *rand.Rand) []string {
	seen := map[string]bool{}
	for _, arg := range args {
		key, _, ok := strings.Cut(arg, "=")
		if !ok || seen[key] || !inertWord.MatchString(standIns.Replace(arg)) {
			return args
		}
		seen[key] = true
	}
	r.Shuffle(len(args), func(i, j int) { args[i], args[j] = args[j], args[i] })
	return args
}

func respellChmod(args []string, r *rand.Rand) []string {
	if len(args) < 3 || args[0] != "-R" {
		return args
	}
	args[0] = pick(r, []string{"--recursive", "-Rv", "-fR", "-v -R"})
	if args[1] == "777" {
		args[1] = pick(r, []string{"777", "0777", "a=rwx", "ugo+rwx"})
	}
	return args
}
