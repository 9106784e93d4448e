package receipt

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/quote"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/ruling"
)

// A Listing says which receipts [Log.Print] shows, and how.
type Listing struct {
	JSON      bool // each line as it is stored
	FloorOnly bool // only those of the hook's floor and of a supervised run's floors
}

// Print lists the receipts, oldest first. It returns how many it showed, and how many lines were damaged.
func (l Log) Print(w io.Writer, listing Listing) (shown, damaged int, err error) {
	if l.Dir == "" {
		return 0, 0, errNoFolder
	}
	out := bufio.NewWriter(w)
	damaged, err = l.Each(func(r Receipt, stored []byte) (err error) {
		switch {
		case listing.FloorOnly && r.Layer != string(ruling.Floor) && r.Layer != string(ruling.Run):
			return nil
		case listing.JSON:
			_, err = fmt.Fprintf(out, "%s\n", stored)
		default:
			_, err = fmt.Fprintln(out, r.row())
		}
		shown++
		return err
	})
	return shown, damaged, errors.Join(err, out.Flush())
}

func (r Receipt) row() string {
	notes := []string{r.Harness, r.Confidence, r.Class}
	if r.Escalated {
		notes = append(notes, "escalated")
	}
	if r.Policy != "" {
		notes = append(notes, "policy="+r.Policy)
	}
	if r.LiftedBy != "" {
		notes = append(notes, "lifted_by="+r.LiftedBy)
	}
	line := fmt.Sprintf("%s  %-4s  %-8s  %-23s  %s", r.Time.UTC().Format(time.RFC3339), r.Verdict, r.Layer,
		cmp.Or(r.Shape, r.Rule, "-"), strings.Join(strings.Fields(strings.Join(notes, " ")), " "))
	return quote.Printable(strings.TrimSpace(line))
}
