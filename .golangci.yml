version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        models-know-no-sql:
          files: ["**/models/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: models know no SQL }
            - { pkg: runtime/cgo, desc: models know no cgo }
            - { pkg: github.com/mattn/go-sqlite3, desc: models know no SQL }
            - { pkg: github.com/fmsql/fmsql/sqlext, desc: models know no SQL }
            - { pkg: github.com/fmsql/fmsql/loaders, desc: data goes one way }
        loaders-know-no-models:
          files: ["**/loaders/**", "!$test"]
          deny:
            - { pkg: github.com/fmsql/fmsql/models, desc: loaders know no models }
            - { pkg: github.com/fmsql/fmsql/sqlext, desc: loaders know no models }
        libraries-know-no-terminal:
          files: ["**/sqlext/**", "**/models/**", "**/loaders/**", "!$test"]
          deny:
            - { pkg: github.com/spf13/cobra, desc: only the command may use it }
            - { pkg: github.com/jedib0t, desc: only the command may use it }
            - { pkg: github.com/schollz, desc: only the command may use it }
            - { pkg: github.com/alecthomas/chroma, desc: only the command may use it }
            - { pkg: github.com/reeflective, desc: only the command may use it }
            - { pkg: github.com/peterh/liner, desc: only the command may use it }
  exclusions:
    presets: [std-error-handling]
    rules:
      # These return a value so that a verb's file can call them in a declaration.
      - { linters: [unparam], path: ^sqlext/, text: "^(table|trainer) - result 0" }

formatters:
  enable: [gofmt]
