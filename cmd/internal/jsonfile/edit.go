package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Append adds a value at the end of an array, or of an object under key, in the layout of its neighbours.
func (d *Document) Append(parent Node, key string, value any) {
	items := d.Items(parent)
	closer := parent.end - 1
	at := len(bytes.TrimRight(d.text[:closer], space)) // after any comment
	indent, spread := d.indentAt(parent.start)+d.unit(), d.spread(d.Root()) || len(d.Items(d.Root())) == 0
	if len(items) > 0 {
		indent, spread = d.indentAt(items[len(items)-1].from), d.spread(parent)
	}
	item := d.render(value, indent, spread)
	if d.IsObject(parent) && spread {
		item = d.render(key, "", false) + ": " + item
	} else if d.IsObject(parent) {
		item = d.render(key, "", false) + ":" + item
	}
	if spread {
		item = d.newline() + indent + item
	}
	if spread && len(items) == 0 {
		d.splice(at, closer, item+d.newline()+d.indentAt(parent.start))
		return
	}
	d.splice(at, at, item)
	if len(items) > 0 {
		end := items[len(items)-1].end
		d.splice(end, end, ",")
	}
}

// Replace puts a value in the place of n.
func (d *Document) Replace(n Node, value any) {
	d.splice(n.start, n.end, d.render(value, d.indentAt(n.from), d.spread(n)))
}

// Remove takes an item, with one comma, out of its parent. Comments around it stay.
func (d *Document) Remove(parent, item Node) {
	before, after := len(bytes.TrimRight(d.plain[:item.from], space))-1, d.skip(item.end, space)
	if d.plain[after] == ',' {
		d.splice(after, after+1, "")
	}
	from, end := len(bytes.TrimRight(d.text[:item.from], space)), item.end
	rest := bytes.TrimLeft(d.text[end:], " \t\r")
	switch {
	case from == parent.start+1 && strings.ContainsRune("]}", rune(bytes.TrimLeft(rest, space)[0])):
		end = len(d.text) - len(bytes.TrimLeft(rest, space))
	case rest[0] != '\n' && bytes.Contains(d.text[from:item.from], []byte("\n")):
		from = item.from // that line break may end a comment
	}
	last := strings.ContainsRune("]}", rune(d.plain[d.skip(item.end, space)]))
	d.splice(from, end, "")
	if last && d.plain[before] == ',' {
		d.splice(before, before+1, "")
	}
}

func (d *Document) splice(from, end int, text string) {
	d.text = slices.Replace(d.text, from, end, []byte(text)...)
	d.plain = slices.Replace(d.plain, from, end, []byte(text)...)
}

// spread reports whether n takes several lines.
func (d *Document) spread(n Node) bool { return bytes.Contains(d.text[n.start:n.end], []byte("\n")) }

// indentAt returns the indentation of the line that holds an offset.
func (d *Document) indentAt(at int) string {
	line := d.text[bytes.LastIndexByte(d.text[:at], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// unit returns one step of indentation.
func (d *Document) unit() string {
	if items := d.Items(d.Root()); len(items) > 0 {
		return cmp.Or(d.indentAt(items[0].from), "  ")
	}
	return "  "
}

func (d *Document) newline() string {
	if bytes.Contains(d.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// render takes only values that encoding/json can always encode.
func (d *Document) render(value any, indent string, spread bool) string {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if spread {
		enc.SetIndent(indent, d.unit())
	}
	_ = enc.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", d.newline())
}
