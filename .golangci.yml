version: "2"

run:
  build-tags: [e2e, node]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kubeconvoy/convoy]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      # The manual's snippets leave their errors to the reader.
      - path: internal/manual/snippets_test\.go
        linters: [ineffassign, wastedassign, staticcheck]
        text: "ineffectual assignment|assigned to err|SA4006"

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: error-strings
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: var-declaration
        - name: var-naming

    # Who may import whom, outside tests. In "lax" mode an import is allowed
    # unless it is denied, and the longer prefix wins; "$" ends an exact name.
    depguard:
      rules:
        replica:
          list-mode: strict
          files: ["${base-path}/replica/*.go", "!$test"]
          allow: [$gostd]
        foundations:
          list-mode: lax
          files:
            - "${base-path}/conditions/*.go"
            - "${base-path}/backend/*.go"
            - "${base-path}/backend/{window,workload}/*.go"
            - "!$test"
          deny: &module
            - pkg: github.com/kubeconvoy/convoy
              desc: it breaks the layering that .golangci.yml describes
        backends:
          list-mode: lax
          files:
            - "${base-path}/backend/{clientgo,sim,backendtest}/**"
            - "!$test"
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/sim
          deny: *module
        controllerruntime:
          list-mode: lax
          files: ["${base-path}/backend/controllerruntime/**", "!$test"]
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/clientgo$
            - github.com/kubeconvoy/convoy/conditions$
          deny: *module
        domains-and-internal:
          list-mode: lax
          files:
            - "${base-path}/{schedule,pool,clusterops,staticupgrade}/*.go"
            - "${base-path}/internal/**"
            - "!${base-path}/internal/scale/**" # A program, which drives the example operator.
            - "!${base-path}/internal/kruisetest/**" # A part of the simulated clusters, for tests.
            - "!$test"
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/window$
            - github.com/kubeconvoy/convoy/backend/workload$
            - github.com/kubeconvoy/convoy/conditions$
            - github.com/kubeconvoy/convoy/internal/
            - github.com/kubeconvoy/convoy/replica$
          deny: *module
        rollout-and-its-engine:
          list-mode: lax
          files: ["${base-path}/rollout/*.go", "${base-path}/rollout/internal/**", "!$test"]
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/window$
            - github.com/kubeconvoy/convoy/backend/workload$
            - github.com/kubeconvoy/convoy/conditions$
            - github.com/kubeconvoy/convoy/internal/
            - github.com/kubeconvoy/convoy/replica$
            - github.com/kubeconvoy/convoy/rollout/internal/
          deny: *module
        rollout-planner-is-pure:
          list-mode: lax
          files: ["${base-path}/rollout/{plan,describe,revision,cluster_report}*.go", "!$test"]
          deny:
            - pkg: context
              desc: &pure the planner takes plain data in and out; I/O and logging are the pass's
            - pkg: github.com/go-logr/logr
              desc: *pure
            - pkg: github.com/kubeconvoy/convoy/internal/fanout
              desc: *pure
            - pkg: github.com/kubeconvoy/convoy/internal/revision
              desc: *pure
            - pkg: k8s.io/utils/clock
              desc: *pure
        plug-ins-of-rollout:
          list-mode: lax
          files: ["${base-path}/rollout/{analysis,kruise,waves}/**", "!$test"]
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/window$
            - github.com/kubeconvoy/convoy/backend/workload$
            - github.com/kubeconvoy/convoy/conditions$
            - github.com/kubeconvoy/convoy/internal/
            - github.com/kubeconvoy/convoy/replica$
            - github.com/kubeconvoy/convoy/rollout$
          deny: *module
        helm-plug-in:
          list-mode: lax
          files: ["${base-path}/schedule/helm/**", "!$test"]
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/window$
            - github.com/kubeconvoy/convoy/backend/workload$
            - github.com/kubeconvoy/convoy/conditions$
            - github.com/kubeconvoy/convoy/internal/
            - github.com/kubeconvoy/convoy/replica$
            - github.com/kubeconvoy/convoy/schedule$
          deny: *module
        release-joins-two:
          list-mode: lax
          files: ["${base-path}/schedule/release/**", "!$test"]
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/window$
            - github.com/kubeconvoy/convoy/backend/workload$
            - github.com/kubeconvoy/convoy/conditions$
            - github.com/kubeconvoy/convoy/internal/
            - github.com/kubeconvoy/convoy/replica$
            - github.com/kubeconvoy/convoy/rollout$
            - github.com/kubeconvoy/convoy/schedule$
          deny: *module
        node-plug-in:
          list-mode: lax
          files: ["${base-path}/staticupgrade/node/**", "!$test"]
          allow:
            - github.com/kubeconvoy/convoy/backend$
            - github.com/kubeconvoy/convoy/backend/window$
            - github.com/kubeconvoy/convoy/backend/workload$
            - github.com/kubeconvoy/convoy/conditions$
            - github.com/kubeconvoy/convoy/internal/
            - github.com/kubeconvoy/convoy/replica$
            - github.com/kubeconvoy/convoy/staticupgrade$
          deny: *module
        examples:
          list-mode: lax
          files: ["${base-path}/examples/**", "!$test"]
          deny:
            - pkg: github.com/kubeconvoy/convoy/internal
              desc: an example must still compile when it is copied out of the module
        controller-runtime-is-optional:
          list-mode: lax
          files:
            - $all
            - "!$test"
            - "!${base-path}/backend/controllerruntime/**"
            - "!${base-path}/backend/sim/simmanager/**"
            - "!${base-path}/examples/**"
          deny:
            - pkg: sigs.k8s.io/controller-runtime
              desc: only backend/controllerruntime and backend/sim/simmanager may bring in controller-runtime
        helm-is-optional:
          list-mode: lax
          files:
            - $all
            - "!$test"
            - "!${base-path}/schedule/helm/**"
            - "!${base-path}/examples/**"
          deny:
            - pkg: helm.sh/helm
              desc: only schedule/helm may bring in Helm
