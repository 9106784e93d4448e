package supervise

import (
	"os"
	"path/filepath"
	"slices"
)

// The variables that tell the program its task.
const (
	promptVariable     = "FLOORGATE_PROMPT"
	promptFileVariable = "FLOORGATE_PROMPT_FILE"
	draftVariable      = "FLOORGATE_PLAN"
	// promptArgument is replaced only where it is a whole argument, so a plan never becomes part of a shell script.
	promptArgument = "{prompt}"
)

// writePrompt gives the program the rules and the plan: in a variable, in a file and in place of {prompt}.
func (r *run) writePrompt() error {
	text := "You are working unattended, in a supervised run.\n\n" + commitRule + ". Other messages are rejected. Never skip git's hooks.\n"
	if r.workspace != nil {
		text += "\nWork only in " + r.workspace.Tree() + ", and commit to the branch " + r.workspace.Branch() + ". " +
			"Leave the user's own checkout, stash and other branches alone.\n"
	}
	r.program.Env = withVariables(r.program.Env, draftVariable)
	if r.draft != "" {
		text += "\nWrite a plan in Markdown to the file " + r.draft + ", and change nothing else. " +
			"Start from this outline, and replace its steps with specific ones.\n\n" + r.outline
		r.program.Env = withVariables(r.program.Env, draftVariable+"="+r.draft)
		if err := os.MkdirAll(filepath.Dir(r.draft), 0o777); err != nil {
			return err
		}
	} else if r.plan.Active {
		text += "\nFollow this plan, and do nothing outside it.\n\n" + r.plan.body + "\n"
	}
	file := filepath.Join(r.folder, "prompt.md")
	r.program.Env = withVariables(r.program.Env, promptVariable+"="+text, promptFileVariable+"="+file)
	r.program.Args = slices.Clone(r.Program)
	for i, arg := range r.Program {
		if arg == promptArgument {
			r.program.Args[i] = text
		}
	}
	return os.WriteFile(file, []byte(text), 0o600)
}
