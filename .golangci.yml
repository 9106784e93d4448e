version: "2"

run:
  tests: true
  build-tags: [campaign, clients, mutate]

linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - wastedassign
  settings:
    errcheck:
      # A failed write to a terminal has nowhere to be reported. Files are written through checked calls.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
