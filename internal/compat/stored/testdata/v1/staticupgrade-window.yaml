# Frozen: users have data like this. Never edit it or record it again.
manifests:
  node-1: '{apiVersion: v1, kind: Pod, metadata: {name: proxy}, spec: {containers:
    [{name: proxy, image: "proxy:1"}]}}'
  node-2: '{apiVersion: v1, kind: Pod, metadata: {name: proxy}, spec: {containers:
    [{name: proxy, image: "proxy:1"}]}}'
  node-3: '{apiVersion: v1, kind: Pod, metadata: {name: proxy}, spec: {containers:
    [{name: proxy, image: "proxy:1"}]}}'
objects:
  hub:
  - apiVersion: v1
    data:
      manifest: |
        {
          "apiVersion": "v1",
          "kind": "Pod",
          "metadata": {
            "annotations": {
              "kubeconvoy.dev/installed-by": "uid-of-proxy",
              "kubeconvoy.dev/static-pod-hash": "1ba6e300b0"
            },
            "name": "proxy",
            "namespace": "default"
          },
          "spec": {
            "containers": [
              {
                "image": "proxy:2",
                "name": "proxy"
              }
            ]
          }
        }
    immutable: true
    kind: ConfigMap
    metadata:
      annotations:
        kubeconvoy.dev/decision: "1"
        kubeconvoy.dev/owner-name: StaticPod.example.com/default/proxy
        kubeconvoy.dev/static-pod-hash: 1ba6e300b0
      creationTimestamp: "2025-01-01T00:01:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-proxy
        kubeconvoy.dev/package: staticupgrade
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:manifest: {}
          f:immutable: {}
          f:metadata:
            f:annotations:
              .: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/static-pod-hash: {}
            f:labels:
              .: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:01:00Z"
      name: proxy-a25385359c
      namespace: default
      uid: 3a892080-5f58-1240-9cc7-8258160da401
resources:
- apiVersion: example.com/v1
  kind: StaticPod
  metadata:
    creationTimestamp: "2025-01-01T00:01:00Z"
    generation: 1
    name: proxy
    namespace: default
    uid: uid-of-proxy
  spec:
    manifest: proxy.yaml
    readyTimeoutSeconds: 20
    soakSeconds: 10
    template:
      spec:
        containers:
        - image: proxy:2
          name: proxy
    windows:
    - freezes:
      - from: 2025-01-01T00:00
        to: 2025-01-01T00:03
      timeZone: UTC
  status:
    conditions:
    - lastTransitionTime: "2025-01-01T00:01:00Z"
      message: node node-1 waits for its window, which opens at 2025-01-01T00:03:00Z,
        and 2 more for theirs
      observedGeneration: 1
      reason: AwaitingWindow
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:01:00Z"
      message: node node-1 waits for its window, which opens at 2025-01-01T00:03:00Z,
        and 2 more for theirs
      observedGeneration: 1
      reason: AwaitingWindow
      status: "True"
      type: Reconciling
    - lastTransitionTime: "2025-01-01T00:01:00Z"
      message: 0 of 3 nodes run 1ba6e300b0 and are Ready
      observedGeneration: 1
      reason: AwaitingWindow
      status: "False"
      type: Updated
    decision: 1
    hash: 1ba6e300b0
    manifest: proxy.yaml
    observedGeneration: 1
    podName: proxy
    podNamespace: default
    readyNodes: 3
    startTime: "2025-01-01T00:01:00Z"
    totalNodes: 3
    updatedNodes: 0
    updatedReadyNodes: 0
time: "2025-01-01T00:01:00Z"
