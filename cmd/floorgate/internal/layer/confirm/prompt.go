package confirm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
)

// Prompt shows the operator the request that waits under an id, and confirms it if they answer yes.
func (s Store) Prompt(id string, keyboard io.Reader, screen io.Writer, now func() time.Time) error {
	request, err := s.Find(strings.ToLower(id), now())
	if err != nil {
		return err
	}
	if _, err := fmt.Fprint(screen, request.text(), "Allow it once? [y/N] "); err != nil {
		return fmt.Errorf("the call could not be shown: %w", err)
	}
	answer, _ := bufio.NewReader(io.LimitReader(keyboard, 1024)).ReadString('\n') // a failed read counts as "no"
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("not confirmed")
	}
	return s.Grant(request, now())
}

// text gives the whole call first and the questions last, so that a long call cannot push them out of sight.
func (r Request) text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "An agent asks for this %s:\n", quote.Printable(r.Tool))
	for i, line := range strings.Split(r.Call, "\n") {
		fmt.Fprintf(&b, "%4d | %s\n", i+1, quote.Printable(line))
	}
	fmt.Fprintf(&b, "In the folder:\n  %s\nThe gate asks because:\n", quote.Printable(r.Dir))
	for _, question := range r.Questions {
		fmt.Fprintf(&b, "  %s\n", quote.Printable(question))
	}
	return b.String()
}
