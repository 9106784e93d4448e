package gateconfig

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// An entryError is an entry of a list that could never match.
type entryError struct {
	place unstable.Range
	error
}

// entries reads a list, and gives each entry in the form in which it is matched. With an error, it still returns
// the entries that have one.
func entries(key string, value *unstable.Node, meant func(entry string) ([]string, error)) (all []string, err error) {
	notAList := fmt.Errorf(`%s must be a list of names in quotes, such as ["one", "two"]`, key)
	if value.Kind != unstable.Array {
		return nil, notAList
	}
	seen := map[string]bool{}
	for items := value.Children(); items.Next(); {
		item := items.Node()
		if item.Kind != unstable.String || len(item.Data) == 0 {
			err = cmp.Or(err, notAList)
			continue
		}
		forms, why := formsOf(string(item.Data), meant)
		if why != nil && err == nil {
			err = &entryError{item.Raw, fmt.Errorf("%.80q in %s can never match: %w", item.Data, key, why)}
		}
		for _, form := range forms {
			if !seen[form] {
				seen[form], all = true, append(all, form)
			}
		}
	}
	return all, err
}

// maxAlternatives bounds what the braces of one entry stand for.
const maxAlternatives = 64

func formsOf(entry string, meant func(string) ([]string, error)) (forms []string, err error) {
	pending := []string{entry}
	for i := 0; i < len(pending); i++ {
		if len(pending) > 2*maxAlternatives {
			return nil, errors.New("its braces stand for too many names; write several entries")
		}
		if more := alternatives(pending[i]); more != nil {
			pending = append(pending, more...)
			continue
		}
		found, err := meant(strings.TrimSpace(pending[i]))
		if err != nil {
			return nil, err
		}
		forms = append(forms, found...)
	}
	if len(forms) == 0 {
		return nil, errors.New("it names nothing")
	}
	return forms, nil
}

// alternatives expands the first braces that hold a comma, as in *.{sh,py}. It returns nil if there are none.
func alternatives(entry string) (all []string) {
	open := -1
	for i, c := range entry {
		switch {
		case c == '{':
			open = i
		case c == '}' && open >= 0 && strings.Contains(entry[open:i], ","):
			for choice := range strings.SplitSeq(entry[open+1:i], ",") {
				all = append(all, entry[:open]+strings.TrimSpace(choice)+entry[i+1:])
			}
			return all
		}
	}
	return nil
}
