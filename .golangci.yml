version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # Imports follow the flow of data in docs/architecture.md.
    depguard:
      rules:
        libraries:
          files: ["${base-path}/asm/**", "${base-path}/cycles/**", "${base-path}/daxpy/**", "${base-path}/queue/**", "${base-path}/refmap/**", "${base-path}/varhandle/**", "${base-path}/internal/core/**", "!${base-path}/asm/gen/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - golang.org/x/sys
            - github.com/fencebench/fencebench/asm$
            - github.com/fencebench/fencebench/cycles
            - github.com/fencebench/fencebench/daxpy
            - github.com/fencebench/fencebench/queue
            - github.com/fencebench/fencebench/refmap
            - github.com/fencebench/fencebench/varhandle
            - github.com/fencebench/fencebench/internal/core
        engine: # it is compiled into users' tests
          files: ["${base-path}/internal/check/engine/**", "${base-path}/internal/check/wire/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/fencebench/fencebench/internal/check/wire
        lab:
          files: ["${base-path}/internal/lab/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/rogpeppe/go-internal/txtar
            - github.com/fencebench/fencebench/internal/core/meter
        results:
          files: ["${base-path}/internal/results/**", "!$test"]
          deny:
            - {pkg: github.com/fencebench/fencebench/internal/measure, desc: results only hold samples}
            - {pkg: github.com/fencebench/fencebench/internal/inspect, desc: results only hold samples}
            - {pkg: github.com/fencebench/fencebench/internal/report, desc: results only hold samples}
            - {pkg: github.com/fencebench/fencebench/internal/core, desc: results only hold samples}
        statistics:
          files: ["${base-path}/internal/results/*.go", "!$test"]
          deny:
            - {pkg: github.com/fencebench/fencebench/internal/results/, desc: statistics know no file format}
        machine:
          files: ["${base-path}/internal/measure/**", "${base-path}/internal/inspect/**", "${base-path}/internal/check/**", "!$test"]
          deny:
            - {pkg: github.com/fencebench/fencebench/internal/report, desc: only report formats for people}
        perfasm:
          files: ["${base-path}/internal/inspect/perfasm/**", "!$test"]
          deny:
            - {pkg: github.com/fencebench/fencebench/internal/lab, desc: it reads any Go program}
        report:
          files: ["${base-path}/internal/report/**", "!$test"]
          deny:
            - {pkg: github.com/fencebench/fencebench/internal/measure, desc: a report reads results and not this machine}
            - {pkg: github.com/fencebench/fencebench/internal/core, desc: a report reads results and not this machine}
            - {pkg: github.com/fencebench/fencebench/asm, desc: a report reads results and not this machine}
            - {pkg: github.com/fencebench/fencebench/varhandle, desc: a report reads results and not this machine}
        internal:
          files: ["${base-path}/internal/**", "!${base-path}/internal/cmd/**", "!$test"]
          deny:
            - {pkg: github.com/fencebench/fencebench/bench, desc: nothing below the commands names an experiment or a command}
            - {pkg: github.com/fencebench/fencebench/internal/cli, desc: nothing below the commands names an experiment or a command}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, text: "^stringsbuilder:"} # a test's few lines read better with +=
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
