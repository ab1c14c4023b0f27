version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - gocyclo
    - intrange
    - makezero
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        wasm-size:
          files: ["**/engine/**", "**/wasm/**", "!$test"]
          deny:
            - { pkg: regexp, desc: too large for the wasm download }
            - { pkg: encoding/json$, desc: use encoding/json/v2; both would enlarge the wasm download }
            - { pkg: net/http, desc: too large for the wasm download }
            - { pkg: text/template, desc: too large for the wasm download }
            - { pkg: html/template, desc: too large for the wasm download }
        # The import order of docs/architecture.md: a layer imports only itself and the layers before it.
        layer-base:
          list-mode: lax
          files: ["**/engine/internal/message/**", "**/engine/internal/units/**", "**/engine/internal/detmath/**", "!$test"]
          allow:
            - github.com/keyfall-dev/keyfall/engine/internal/message
            - github.com/keyfall-dev/keyfall/engine/internal/units
            - github.com/keyfall-dev/keyfall/engine/internal/detmath
          deny:
            - { pkg: github.com/keyfall-dev/keyfall/engine, desc: belongs to a later layer }
        layer-model:
          list-mode: lax
          files: ["**/engine/internal/redis/**", "**/engine/internal/workload/**", "!$test"]
          allow:
            - github.com/keyfall-dev/keyfall/engine/internal/message
            - github.com/keyfall-dev/keyfall/engine/internal/units
            - github.com/keyfall-dev/keyfall/engine/internal/detmath
            - github.com/keyfall-dev/keyfall/engine/internal/redis
            - github.com/keyfall-dev/keyfall/engine/internal/workload
          deny:
            - { pkg: github.com/keyfall-dev/keyfall/engine, desc: belongs to a later layer }
        layer-documents:
          list-mode: lax
          files: ["**/engine/scenario/**", "**/engine/metrics/**", "!$test"]
          allow:
            - github.com/keyfall-dev/keyfall/engine/internal/message
            - github.com/keyfall-dev/keyfall/engine/internal/units
            - github.com/keyfall-dev/keyfall/engine/internal/detmath
            - github.com/keyfall-dev/keyfall/engine/internal/redis
            - github.com/keyfall-dev/keyfall/engine/internal/workload
            - github.com/keyfall-dev/keyfall/engine/scenario
            - github.com/keyfall-dev/keyfall/engine/metrics
          deny:
            - { pkg: github.com/keyfall-dev/keyfall/engine, desc: belongs to a later layer }
        layer-input:
          list-mode: lax
          files: ["**/engine/internal/input/**", "!$test"]
          allow:
            - github.com/keyfall-dev/keyfall/engine/internal/message
            - github.com/keyfall-dev/keyfall/engine/internal/units
            - github.com/keyfall-dev/keyfall/engine/internal/detmath
            - github.com/keyfall-dev/keyfall/engine/internal/redis
            - github.com/keyfall-dev/keyfall/engine/internal/workload
            - github.com/keyfall-dev/keyfall/engine/scenario
            - github.com/keyfall-dev/keyfall/engine/metrics
            - github.com/keyfall-dev/keyfall/engine/internal/input
          deny:
            - { pkg: github.com/keyfall-dev/keyfall/engine, desc: belongs to a later layer }
        layer-sim:
          list-mode: lax
          files: ["**/engine/sim/**", "!$test"]
          allow:
            - github.com/keyfall-dev/keyfall/engine/internal/message
            - github.com/keyfall-dev/keyfall/engine/internal/units
            - github.com/keyfall-dev/keyfall/engine/internal/detmath
            - github.com/keyfall-dev/keyfall/engine/internal/redis
            - github.com/keyfall-dev/keyfall/engine/internal/workload
            - github.com/keyfall-dev/keyfall/engine/scenario
            - github.com/keyfall-dev/keyfall/engine/metrics
            - github.com/keyfall-dev/keyfall/engine/internal/input
            - github.com/keyfall-dev/keyfall/engine/sim
          deny:
            - { pkg: github.com/keyfall-dev/keyfall/engine, desc: belongs to a later layer }
        layer-results:
          list-mode: lax
          files: ["**/engine/inspect/**", "**/engine/internal/analysis/**", "**/engine/internal/view/**", "!$test"]
          allow:
            - github.com/keyfall-dev/keyfall/engine/internal/message
            - github.com/keyfall-dev/keyfall/engine/internal/units
            - github.com/keyfall-dev/keyfall/engine/internal/detmath
            - github.com/keyfall-dev/keyfall/engine/internal/redis
            - github.com/keyfall-dev/keyfall/engine/internal/workload
            - github.com/keyfall-dev/keyfall/engine/scenario
            - github.com/keyfall-dev/keyfall/engine/metrics
            - github.com/keyfall-dev/keyfall/engine/internal/input
            - github.com/keyfall-dev/keyfall/engine/sim
            - github.com/keyfall-dev/keyfall/engine/inspect
            - github.com/keyfall-dev/keyfall/engine/internal/analysis
            - github.com/keyfall-dev/keyfall/engine/internal/view
          deny:
            - { pkg: github.com/keyfall-dev/keyfall/engine, desc: belongs to a later layer }
    gocyclo:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]

run:
  build-tags: [shared]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
