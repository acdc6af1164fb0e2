# Frozen: users have data like this. Never edit it or record it again.
objects:
  eu:
  - apiVersion: apps/v1
    data:
      spec:
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - image: web:1
              imagePullPolicy: IfNotPresent
              name: web
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    kind: ControllerRevision
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        app: web
        controller-revision-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: 506278e5-423d-f192-cd00-bae1605b1149
    revision: 1
  - apiVersion: apps/v1
    data:
      spec:
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - image: web:2
              imagePullPolicy: IfNotPresent
              name: web
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    kind: ControllerRevision
    metadata:
      creationTimestamp: "2025-01-01T00:00:03Z"
      labels:
        app: web
        controller-revision-hash: bb5b7754b5
      name: web-bb5b7754b5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: 67390315-9979-291b-f802-3fca3d8c20a3
    revision: 2
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:10Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        controller-revision-hash: bb5b7754b5
      name: web-4cd94
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: ce6b9c9d-f10f-9a31-f82d-51a7c65b67f1
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeName: node-2
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:13Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:13Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: web:2
        imageID: ""
        lastState: {}
        name: web
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:13Z"
      phase: Running
      startTime: "2025-01-01T00:00:13Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:15Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        controller-revision-hash: bb5b7754b5
      name: web-596d6
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: a8ec8441-4fd9-2e1a-d070-bc8d7f722794
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeName: node-3
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:18Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:18Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: web:2
        imageID: ""
        lastState: {}
        name: web
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:18Z"
      phase: Running
      startTime: "2025-01-01T00:00:18Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:05Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        controller-revision-hash: bb5b7754b5
      name: web-fd87d
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: 2ece7db3-c1b3-8c39-93c4-b599e5588f62
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeName: node-1
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:08Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:08Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: web:2
        imageID: ""
        lastState: {}
        name: web
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:08Z"
      phase: Running
      startTime: "2025-01-01T00:00:08Z"
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: dc7580cedc
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-be2adf2d50
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
          f:spec:
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
              f:spec:
                f:containers:
                  k:{"name":"web"}:
                    .: {}
                    f:image: {}
                    f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:03Z"
      name: web
      namespace: default
      uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
    spec:
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - image: web:2
            imagePullPolicy: IfNotPresent
            name: web
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
      updateStrategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 1
        type: RollingUpdate
    status:
      currentNumberScheduled: 3
      desiredNumberScheduled: 3
      numberAvailable: 3
      numberMisscheduled: 0
      numberReady: 3
      observedGeneration: 2
      updatedNumberScheduled: 3
  hub:
  - apiVersion: apps/v1
    data:
      workload:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata:
          name: web
          namespace: default
        spec:
          selector:
            matchLabels:
              app: web
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
              - image: web:2
                name: web
    kind: ControllerRevision
    metadata:
      annotations:
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:03Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data: {}
          f:metadata:
            f:annotations:
              .: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
            f:labels:
              .: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
            f:ownerReferences:
              .: {}
              k:{"uid":"uid-of-web"}: {}
          f:revision: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:03Z"
      name: web-be2adf2d50
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Rollout
        name: web
        uid: uid-of-web
      uid: cc6ebdb4-e8f5-d244-132e-3683d96174eb
    revision: 2
  - apiVersion: apps/v1
    data:
      workload:
        apiVersion: apps/v1
        kind: DaemonSet
        metadata:
          name: web
          namespace: default
        spec:
          selector:
            matchLabels:
              app: web
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
              - image: web:1
                name: web
    kind: ControllerRevision
    metadata:
      annotations:
        kubeconvoy.dev/decision: "2"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data: {}
          f:metadata:
            f:annotations:
              .: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
            f:labels:
              .: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
            f:ownerReferences:
              .: {}
              k:{"uid":"uid-of-web"}: {}
          f:revision: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:03Z"
      name: web-d75b17034e
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Rollout
        name: web
        uid: uid-of-web
      uid: 59be7352-d17a-3d2c-0590-803448988a4c
    revision: 1
  us:
  - apiVersion: apps/v1
    data:
      spec:
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - image: web:1
              imagePullPolicy: IfNotPresent
              name: web
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: Always
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    kind: ControllerRevision
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        app: web
        controller-revision-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: 9d95ac5a-29a5-212e-8186-348c74c986ac
    revision: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        controller-revision-hash: 5b8b8d8fd4
      name: web-964f5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: 4ad90f5d-a91f-9383-16bb-56a962ad5572
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeName: node-2
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: web:1
        imageID: ""
        lastState: {}
        name: web
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:03Z"
      phase: Running
      startTime: "2025-01-01T00:00:03Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        controller-revision-hash: 5b8b8d8fd4
      name: web-b4858
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: dd43f89e-ae2a-a9b2-a6e2-ff4264a2e75f
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeName: node-3
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: web:1
        imageID: ""
        lastState: {}
        name: web
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:03Z"
      phase: Running
      startTime: "2025-01-01T00:00:03Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        controller-revision-hash: 5b8b8d8fd4
      name: web-db5bd
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: DaemonSet
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: 88cec025-386e-c642-706c-941d638cc943
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeName: node-1
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoExecute
        key: node.kubernetes.io/not-ready
        operator: Exists
      - effect: NoExecute
        key: node.kubernetes.io/unreachable
        operator: Exists
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: web:1
        imageID: ""
        lastState: {}
        name: web
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:03Z"
      phase: Running
      startTime: "2025-01-01T00:00:03Z"
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: a9f45e6bcd
        kubeconvoy.dev/decision: "1"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-d75b17034e
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
          f:spec:
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
              f:spec:
                f:containers:
                  k:{"name":"web"}:
                    .: {}
                    f:image: {}
                    f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:00Z"
      name: web
      namespace: default
      uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
    spec:
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - image: web:1
            imagePullPolicy: IfNotPresent
            name: web
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
      updateStrategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 1
        type: RollingUpdate
    status:
      currentNumberScheduled: 3
      desiredNumberScheduled: 3
      numberAvailable: 3
      numberMisscheduled: 0
      numberReady: 3
      observedGeneration: 1
      updatedNumberScheduled: 3
resources:
- apiVersion: example.com/v1
  kind: Rollout
  metadata:
    creationTimestamp: "2025-01-01T00:00:00Z"
    generation: 2
    name: web
    namespace: default
    uid: uid-of-web
  spec:
    steps:
    - approval: true
      replicas: 1
    workload:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - image: web:2
              name: web
  status:
    attempt:
      approval: be2ad-3/1
      availableSince: "2025-01-01T00:00:18Z"
      deadline:
        clusters: 2
        remaining: 0
        spentSeconds: 15
      id: be2ad-3
      phase: Stepping
      revision: web-be2adf2d50
      step: 1
    availableReplicas: 6
    clusters:
    - availableReplicas: 3
      health: Healthy
      name: eu
      promoted: true
      replicas: 2
      updatedReplicas: 3
    - availableReplicas: 3
      health: Healthy
      name: us
      replicas: 2
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: 'step 1 of 1: waiting for approval be2ad-3/1'
      observedGeneration: 2
      reason: AwaitingApproval
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: 'step 1 of 1: waiting for approval be2ad-3/1'
      observedGeneration: 2
      reason: AwaitingApproval
      status: "True"
      type: Reconciling
    decision: 3
    health: Healthy
    inventory:
    - apiVersion: apps/v1
      kind: DaemonSet
      namespace: default
    observedGeneration: 2
    replicas: 4
    stableRevision: web-d75b17034e
    updatedReplicas: 3
time: "2025-01-01T00:01:18Z"
