package canon

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
)

// A generator writes random documents. Its two sources are apart, so that one
// document can be written in many ways.
type generator struct{ meaning, spelling *rand.Rand }

func generate(meaning, spelling uint64) string {
	return generator{rand.New(rand.NewPCG(meaning, 1)), rand.New(rand.NewPCG(spelling, 2))}.value(3)
}

func (g generator) value(depth int) string {
	space := []string{"", " ", "\t", "\r "}[g.spelling.IntN(4)]
	var items []string
	switch kind := g.meaning.IntN(8); {
	case kind < 2 && depth > 0:
		for i := range g.meaning.IntN(6) {
			items = append(items, g.string(strconv.Itoa(i))+space+":"+g.value(depth-1))
		}
		g.spelling.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		return "{" + strings.Join(items, ","+space) + "}"
	case kind < 4 && depth > 0:
		for range g.meaning.IntN(6) {
			items = append(items, g.value(depth-1))
		}
		return "[" + space + strings.Join(items, ",") + "]"
	case kind == 4:
		return space + g.string("")
	case kind == 5:
		return fmt.Sprint(g.meaning.Int64()>>g.meaning.IntN(63)+1) + strings.Repeat("7", g.meaning.IntN(9))
	}
	return g.float() + space
}

func (g generator) float() string {
	f := math.Float64frombits(g.meaning.Uint64())
	if g.meaning.IntN(2) == 0 || math.IsNaN(f) || math.IsInf(f, 0) {
		f = float64(g.meaning.IntN(200)-100) * math.Pow10(g.meaning.IntN(28)-9)
	}
	return strconv.FormatFloat(f, "eE"[g.spelling.IntN(2)], []int{-1, 17, 25}[g.spelling.IntN(3)], 64)
}

func (g generator) string(suffix string) string {
	var b strings.Builder
	for range g.meaning.IntN(5) {
		r := []rune{0, 0x20, 0x7f, 0x2000, 0xff80, 0x1f600, 0x10ff80}[g.meaning.IntN(7)] + g.meaning.Int32N(128)
		if r >= ' ' && r != '"' && r != '\\' && g.spelling.IntN(2) == 0 {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04X`, unit)
		}
	}
	return `"` + b.String() + suffix + `"`
}

func TestSpellingNeverChangesTheFingerprint(t *testing.T) {
	for seed := range uint64(2000) {
		a, b := generate(seed, seed), generate(seed, ^seed)
		printA, errA := Fingerprint([]byte(a))
		printB, errB := Fingerprint([]byte(b))
		if errA != nil || errB != nil || printA != printB {
			t.Fatalf("seed %d: %q and %q differ (%v, %v)", seed, a, b, errA, errB)
		}
	}
}

func TestDamageIsRefusedLikeEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for seed := range uint64(5000) {
		text := []byte(generate(seed, seed))
		const damage = `{}[]",:\e.-0 x`
		text[random.IntN(len(text))] = damage[random.IntN(len(damage))]
		if _, err := Parse(text); err == nil && !json.Valid(text) {
			t.Fatalf("seed %d: accepted %q", seed, text)
		}
	}
}

const pythonForm = `
import json, sys
for line in sys.stdin.buffer.read().split(b"\n"):
    print(json.dumps(json.loads(line), sort_keys=True, separators=(',', ':'), ensure_ascii=True))
`

func TestAgreesWithPython(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("python3 is not installed")
	}
	texts := append(slices.Collect(maps.Keys(forms)), "-"+strings.Repeat("9", maxDigits))
	for seed := range uint64(10000) {
		texts = append(texts, generate(seed, seed))
	}
	cmd := exec.Command(python, "-c", pythonForm)
	cmd.Stdin = strings.NewReader(strings.Join(texts, "\n"))
	out, err := cmd.CombinedOutput()
	wants := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), "\r", "")), "\n")
	if err != nil || len(wants) != len(texts) {
		t.Fatalf("python3 answered %d of %d documents: %v\n%s", len(wants), len(texts), err, wants[len(wants)-1])
	}
	for i, text := range texts {
		if got, err := Form([]byte(text)); err != nil || string(got) != wants[i] {
			t.Fatalf("Form(%q) = %s, %v; Python gives %s", text, got, err, wants[i])
		}
	}
}
