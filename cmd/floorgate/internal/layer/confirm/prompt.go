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
	if _, err := fmt.Fprint(screen, request.text()); err != nil {
		return fmt.Errorf("the call could not be shown: %w", err)
	}
	if !Ask("Allow it once?", keyboard, screen) {
		return errors.New("not confirmed")
	}
	return s.Grant(request, now())
}

// Ask puts a question to the operator. Anything but a yes, and any failure, is a no.
func Ask(question string, keyboard io.Reader, screen io.Writer) bool {
	if _, err := fmt.Fprint(screen, question, " [y/N] "); err != nil {
		return false
	}
	answer, _ := bufio.NewReader(io.LimitReader(keyboard, 1024)).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// List prints the requests that wait, oldest first, and returns how many there are.
func (s Store) List(w io.Writer, now time.Time) (int, error) {
	records, err := s.waiting(now)
	var b strings.Builder
	for _, r := range records {
		fmt.Fprintf(&b, "%s  %s  in %s\n", r.Request.ID(), r.Time.Format(time.RFC3339), quote.Printable(r.Request.Dir))
		fmt.Fprintf(&b, "  %s\n", quote.Printable(opening(r.Request.Call)))
		for _, question := range r.Request.Questions {
			fmt.Fprintf(&b, "  %s\n", quote.Printable(question))
		}
	}
	_, errWrite := io.WriteString(w, b.String())
	return len(records), errors.Join(err, errWrite)
}

// opening returns as much of a call as fits on a line.
func opening(call string) string {
	first, _, _ := strings.Cut(call, "\n")
	if first = fmt.Sprintf("%.100s", first); first != call {
		return first + " ..."
	}
	return call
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
