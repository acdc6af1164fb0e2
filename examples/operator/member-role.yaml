# What the operator needs in each member. Bind it with a ClusterRoleBinding or, for an
# operator with --namespace, with a RoleBinding in that namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: convoy-member
rules:
  # The kinds that Applications and Releases may deliver. Add and remove to suit.
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims, secrets, services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]

  # To say why pods do not start; and for StatefulSets, to count the pods of each
  # revision, and get past one that is stuck.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, delete]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [list]

  # Only for messages: why a StatefulSet, a DaemonSet or a Job has no pods.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]

  # For replicas.byRoom, which needs these and pods in the whole cluster.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]

  # For blueGreen, traffic and checks.
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [list]
