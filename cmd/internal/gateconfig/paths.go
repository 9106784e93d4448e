package gateconfig

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// XDGFolders returns the variables with which a path may start, and where in the home each points if it is not set.
func XDGFolders() map[string]string {
	return map[string]string{"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share", "XDG_STATE_HOME": ".local/state", "XDG_CACHE_HOME": ".cache"}
}

// pathsMeant returns the paths that an entry stands for. Each starts with /, ~/, one of [XDGFolders] or a name in the
// project. A comma may part two paths or belong to a name, so both readings count.
func pathsMeant(entry string) (paths []string, err error) {
	parts := strings.FieldsFunc(entry, func(r rune) bool { return r == ',' || r == '\n' })
	if len(parts) > 1 && !strings.ContainsAny(entry, "\n$") {
		parts = append(parts, entry)
	}
	for _, part := range parts {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		found, err := pathMeant(strings.ReplaceAll(strings.ReplaceAll(part, `\ `, " "), `\`, "/"))
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

func pathMeant(p string) ([]string, error) {
	start, rest := startOf(p)
	for name := range strings.SplitSeq(rest, "/") {
		if variable := variableIn(name); variable != "" {
			return nil, fmt.Errorf("the gate cannot know the variable %.40s; start the path with /, ~/ or a name in the project", variable)
		}
	}
	switch user, below, _ := strings.Cut(strings.TrimPrefix(rest, "~"), "/"); {
	case strings.ContainsFunc(rest, unicode.IsControl):
		return nil, errors.New("it holds a control character; write a path with forward slashes")
	case start != "":
	case strings.HasPrefix(rest, "!"):
		return nil, errors.New("! does not negate a path; put the path in the other list")
	case strings.Contains(rest, ":/"):
		return nil, errors.New("it is on a drive or another machine; start the path with /, ~/ or a name in the project")
	case strings.HasPrefix(rest, "~root/"):
		return []string{"/root/" + below, "/var/root/" + below}, nil
	case strings.HasPrefix(rest, "~") && below != "":
		return []string{"/home/" + user + "/" + below, "/Users/" + user + "/" + below}, nil
	}
	return []string{start + rest}, nil
}

// startOf splits off the ways in which people write the home, the project and the XDG folders.
func startOf(p string) (start, rest string) {
	first, rest, _ := strings.Cut(p, "/")
	switch variable := variableIn(first); {
	case first == "~" || variable == "HOME" || variable == "USERPROFILE":
		return "~/", rest
	case variable == "PWD" || strings.HasSuffix(variable, "PROJECT_DIR"):
		return "./", rest
	case XDGFolders()[variable] != "":
		return "$" + variable + "/", rest
	}
	if names := strings.SplitN(rest+"/", "/", 3); len(names) == 3 && (names[0] == "home" || names[0] == "Users") {
		if first == "" && variableIn(names[1]) == "USER" || len(first) == 2 && first[1] == ':' {
			return "~/", strings.TrimSuffix(names[2], "/")
		}
	}
	return "", p
}

// variableIn returns NAME if a file's name is $NAME, ${NAME}, $env:NAME or %NAME%. Only capitals count, since files such as
// $id.tsx exist.
func variableIn(name string) string {
	variable := strings.Trim(strings.TrimPrefix(name, "$env:"), "${}%")
	marked := strings.HasPrefix(name, "$") || strings.HasPrefix(name, "%") && strings.HasSuffix(name, "%")
	if !marked || strings.Trim(variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return ""
	}
	return variable
}
