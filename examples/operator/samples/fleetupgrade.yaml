# Three clusters go from Kubernetes 1.31 or 1.32 to 1.33: first the test ring, then the others, two at
# a time. Nothing is really upgraded: the only host is the Job's own pod, and the playbook only
# prints. For real machines, give each cluster its inventory and SSH key, and leave out action.
apiVersion: v1
kind: ConfigMap
metadata:
  name: rehearsal
data:
  hosts.yml: |
    all:
      hosts:
        localhost:
          ansible_connection: local
  upgrade.yml: |
    - name: Say what would be installed
      hosts: all
      become: false
      gather_facts: false
      tasks:
        - ansible.builtin.debug:
            msg: "Kubernetes {{ kube_version }}"
---
apiVersion: examples.kubeconvoy.dev/v1alpha1
kind: FleetUpgrade
metadata:
  name: rehearsal
spec:
  version: 1.33.5
  offered:
    - {version: 1.32.9, image: quay.io/kubespray/kubespray:v2.28.0}
    - {version: 1.33.5, image: quay.io/kubespray/kubespray:v2.28.0}
  action:
    playbookFrom: {configMap: rehearsal, key: upgrade.yml}
  clusters:
    - {name: rehearsal-staging, version: 1.31.4, labels: {ring: test}, inputs: {inventory: {configMap: rehearsal}}}
    - {name: rehearsal-north, version: 1.32.2, inputs: {inventory: {configMap: rehearsal}}}
    - {name: rehearsal-south, version: 1.32.2, inputs: {inventory: {configMap: rehearsal}}}
  waves:
    - clusters: {matchLabels: {ring: test}}
      soakSeconds: 5 # A real fleet would soak for days, or have approval: true.
  maxConcurrentClusters: 2
