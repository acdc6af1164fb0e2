# Tools are installed on first use, by version, outside the work tree.
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/convoy

KUBE_VERSION           := 1.34.3
LINT_VERSION           := 2.12.2
CONTROLLER_GEN_VERSION := 0.23.0
ANSIBLE_VERSION        := 2.20.3
HELM_VERSION           := 4.2.0
PROMETHEUS_VERSION     := 2.34.0
ETCD_VERSION           := $(shell sed -n 's|.*go.etcd.io/etcd/server/v3 v||p' internal/testbed/etcd/go.mod)

# Set any of these to use programs that you already have.
GOLANGCI_LINT  ?= $(CACHE)/lint-$(LINT_VERSION)/bin/golangci-lint
CONTROLLER_GEN ?= $(CACHE)/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen
# A folder with etcd, kube-apiserver, kube-controller-manager and kubectl.
CONVOY_E2E_BIN ?= $(CACHE)/e2e-$(KUBE_VERSION)-$(ETCD_VERSION)
# A folder with ansible-playbook.
CONVOY_ANSIBLE_BIN ?= $(CACHE)/ansible-$(ANSIBLE_VERSION)/bin
# The helm program, to test a handover from it.
CONVOY_HELM ?= $(CACHE)/helm-$(HELM_VERSION)/bin/helm
# The prometheus program, to test analyses.
CONVOY_PROMETHEUS ?= $(CACHE)/prometheus-$(PROMETHEUS_VERSION)/bin/prometheus

# For example: make e2e E2E_PACKAGES=./examples/operator/e2e TESTFLAGS='-v -run Drift'
PACKAGES     ?= ./...
E2E_PACKAGES ?= $(sort $(dir $(shell grep -rlx --include='*_test.go' '//go:build e2e' .)))
TESTFLAGS    ?=

# Every package that asks for DeepCopy methods with a marker.
DEEPCOPY_PACKAGES = $(sort $(dir $(shell grep -rlE --include='*.go' '^// \+kubebuilder:object:(generate|root)=true' .)))
GENERATED = find . -name 'zz_generated.*' -o -path './examples/*/crds/*' -o -path './examples/operator/rbac/*'

.PHONY: help test floor race histories scale vet lint generate verify-generated verify-compat baseline e2e

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-18s%s\n", $$1, $$2 }' $(MAKEFILE_LIST)

# The simulator's heaps are small and short-lived, so fewer collections save about a quarter of the
# time. On two cores, rollout's tests come near go test's default timeout.
GO_TEST = GOGC=400 go test -timeout 20m

test: ## Run the tests that need only Go.
	$(GO_TEST) $(TESTFLAGS) $(PACKAGES)

floor: ## Run the short tests on the oldest versions, which go.mod names.
	GOWORK=off $(GO_TEST) -short $(TESTFLAGS) $(PACKAGES)

# The long tests repeat the other scenarios many times, which shows no new race.
race: ## Run the short tests under the race detector.
	$(GO_TEST) -race -short $(TESTFLAGS) $(PACKAGES)

HISTORIES ?= 20m

histories: ## Run new random histories, for HISTORIES in each package.
	go test -timeout 0 -run TestChangingFleet $(TESTFLAGS) ./rollout ./pool ./schedule ./schedule/release -histories $(HISTORIES)

# For example: make scale SCALE='-applications 200 -clusters 3 -scenario abort'
SCALE ?=

scale: ## Measure the example operator with 100 Applications on 500 simulated clusters.
	go build -o $(CACHE)/scale/operator ./examples/operator
	go run ./internal/scale -operator $(CACHE)/scale/operator $(SCALE)

vet: ## Run go vet, without and with the e2e and real-node tests.
	go vet $(PACKAGES)
	go vet -tags e2e,node $(PACKAGES)

lint: | $(GOLANGCI_LINT) ## Run golangci-lint.
	$(GOLANGCI_LINT) run $(PACKAGES)

generate: | $(CONTROLLER_GEN) ## Write DeepCopy methods, and the examples' CRDs and RBAC.
	$(CONTROLLER_GEN) object $(addprefix paths=,$(DEEPCOPY_PACKAGES))
	$(CONTROLLER_GEN) crd rbac:roleName=convoy-operator paths=./examples/operator/... \
		output:crd:dir=examples/operator/crds output:rbac:dir=examples/operator/rbac
	$(CONTROLLER_GEN) crd paths=./examples/tutorial output:crd:dir=examples/tutorial/crds

verify-generated: | $(CONTROLLER_GEN) ## Fail if generated files or go.mod were out of date.
	@before=$$($(GENERATED) | sort | xargs cksum) && \
	$(MAKE) --no-print-directory generate && \
	after=$$($(GENERATED) | sort | xargs cksum) && \
	if [ "$$before" != "$$after" ]; then \
		echo 'These files were out of date. Commit what make generate wrote:' >&2; \
		echo "$$after" | grep -vxF "$$before" | cut -d ' ' -f 3 >&2; \
		exit 1; \
	fi
	go mod tidy -diff
	GOWORK=off go -C internal/testbed/etcd mod tidy -diff

BASELINE = go run ./internal/compat/baseline -controller-gen $(CONTROLLER_GEN)

verify-compat: | $(CONTROLLER_GEN) ## Fail if the API, schemas or flags differ from the baseline.
	$(BASELINE)

baseline: | $(CONTROLLER_GEN) ## Record additions in the baseline; with FORCE=1, breaks too.
	go test ./internal/compat/stored -record
	$(BASELINE) -record $(if $(filter 1,$(FORCE)),-force)

# One package at a time, because each starts control planes of its own.
e2e: | $(CONVOY_E2E_BIN) $(CONVOY_ANSIBLE_BIN)/ansible-playbook $(CONVOY_HELM) $(CONVOY_PROMETHEUS) ## Run the tests that need real API servers, Ansible, Helm or Prometheus.
	CONVOY_E2E_BIN=$(abspath $(CONVOY_E2E_BIN)) CONVOY_ANSIBLE_BIN=$(abspath $(CONVOY_ANSIBLE_BIN)) CONVOY_HELM=$(abspath $(CONVOY_HELM)) \
		CONVOY_PROMETHEUS=$(abspath $(CONVOY_PROMETHEUS)) go test -tags e2e -p 1 -parallel 8 -count 1 -timeout 15m $(TESTFLAGS) $(E2E_PACKAGES)

# $(call conda,PREFIX,PACKAGES,VARIABLE) installs packages from conda-forge.
define conda
@command -v micromamba >/dev/null || { \
	echo 'micromamba is needed to install $(2).' >&2; \
	echo 'Install it, or set $(3) to use a copy of your own.' >&2; exit 1; }
micromamba create --yes --quiet --prefix $(1) --override-channels --channel conda-forge $(2)
endef

$(CACHE)/lint-$(LINT_VERSION)/bin/golangci-lint:
	$(call conda,$(CACHE)/lint-$(LINT_VERSION),golangci-lint=$(LINT_VERSION),GOLANGCI_LINT)

$(CACHE)/controller-gen-$(CONTROLLER_GEN_VERSION)/controller-gen:
	GOBIN=$(@D) go install sigs.k8s.io/controller-tools/cmd/controller-gen@v$(CONTROLLER_GEN_VERSION)

$(CACHE)/ansible-$(ANSIBLE_VERSION)/bin/ansible-playbook:
	$(call conda,$(CACHE)/ansible-$(ANSIBLE_VERSION),ansible-core=$(ANSIBLE_VERSION),CONVOY_ANSIBLE_BIN)

$(CACHE)/helm-$(HELM_VERSION)/bin/helm:
	$(call conda,$(CACHE)/helm-$(HELM_VERSION),kubernetes-helm=$(HELM_VERSION),CONVOY_HELM)

$(CACHE)/prometheus-$(PROMETHEUS_VERSION)/bin/prometheus:
	$(call conda,$(CACHE)/prometheus-$(PROMETHEUS_VERSION),prometheus=$(PROMETHEUS_VERSION),CONVOY_PROMETHEUS)

KUBE_BIN := $(CACHE)/kube-$(KUBE_VERSION)/bin
ETCD     := $(CACHE)/etcd-$(ETCD_VERSION)/etcd

$(KUBE_BIN)/kube-apiserver:
	$(call conda,$(CACHE)/kube-$(KUBE_VERSION),kubernetes-server=$(KUBE_VERSION) kubernetes-client=$(KUBE_VERSION),CONVOY_E2E_BIN)

$(ETCD):
	GOWORK=off go -C internal/testbed/etcd build -o $@ .

$(CACHE)/e2e-$(KUBE_VERSION)-$(ETCD_VERSION): | $(KUBE_BIN)/kube-apiserver $(ETCD)
	mkdir -p $@
	ln -sf $(ETCD) $(addprefix $(KUBE_BIN)/,kube-apiserver kube-controller-manager kubectl) $@
