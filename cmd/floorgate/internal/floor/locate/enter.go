package locate

// Anew returns a Locator for the same call, with a whole budget of its own.
func (l *Locator) Anew() *Locator { return New(l.fs, l.edges, l.roots) }
