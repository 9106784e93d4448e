package disk

import "slices"

// An Unread is a path that may well be there, though it could not be looked at.
type Unread struct {
	Path string
	Err  error
}

// maxUnread is more paths than a reader needs in order to see the gap.
const maxUnread = 100

// NoteUnread is for a caller that goes on without a file. It ignores an error that says there is no such file.
func (d *Disk) NoteUnread(p string, err error) {
	if err == nil || Absent(err) || err == ErrIrregular { //nolint:errorlint // it is never wrapped
		return
	}
	if len(*d.unread) < maxUnread && !slices.ContainsFunc(*d.unread, func(u Unread) bool { return u.Path == p }) {
		*d.unread = append(*d.unread, Unread{p, err})
	}
}

// TakeUnread returns the paths about which an answer of "no" or "none" was a guess, since the last call.
func (d *Disk) TakeUnread() []Unread {
	taken := *d.unread
	*d.unread = nil
	return taken
}
