---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: convoy-operator
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - create
  - delete
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods/status
  verbs:
  - patch
- apiGroups:
  - apps
  resources:
  - controllerrevisions
  - deployments
  - statefulsets
  verbs:
  - create
  - delete
  - list
  - patch
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - examples.kubeconvoy.dev
  resources:
  - applications
  - poolsets
  - releases
  - staticpodsets
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - examples.kubeconvoy.dev
  resources:
  - applications/status
  - clusteroperations/status
  - clusters/status
  - fleetupgrades/status
  - poolsets/status
  - releases/status
  - staticpodsets/status
  verbs:
  - update
- apiGroups:
  - examples.kubeconvoy.dev
  resources:
  - clusteroperations
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - examples.kubeconvoy.dev
  resources:
  - clusters
  verbs:
  - list
  - watch
- apiGroups:
  - examples.kubeconvoy.dev
  resources:
  - fleetupgrades
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - multicluster.x-k8s.io
  resources:
  - clusterprofiles
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: convoy-operator
  namespace: default
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
