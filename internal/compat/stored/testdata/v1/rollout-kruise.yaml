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
        kind: StatefulSet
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
      creationTimestamp: "2025-01-01T00:00:06Z"
      labels:
        app: web
        controller-revision-hash: bb5b7754b5
      name: web-bb5b7754b5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: StatefulSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: 9dd0a863-e5d3-1ec2-0696-f192ca72a168
    revision: 2
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 00d69ac987
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/owner-name: KruiseRollout.example.com/default/web
        kubeconvoy.dev/revision: web-ffb0acee4c
        kubeconvoy.dev/template-hash: f52f1c367a
        rollouts.kruise.io/in-progressing: '{}'
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 4
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
        rollouts.kruise.io/workload-type: statefulset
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
              f:kubeconvoy.dev/template-hash: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:rollouts.kruise.io/workload-type: {}
          f:spec:
            f:replicas: {}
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
        time: "2025-01-01T00:00:06Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:rollouts.kruise.io/in-progressing: {}
          f:spec:
            f:updateStrategy:
              f:rollingUpdate:
                f:partition: {}
        manager: kruise
        operation: Update
        time: "2025-01-01T00:00:07Z"
      name: web
      namespace: default
      uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
    spec:
      persistentVolumeClaimRetentionPolicy:
        whenDeleted: Retain
        whenScaled: Retain
      podManagementPolicy: OrderedReady
      replicas: 2
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
      serviceName: ""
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
          partition: 1
        type: RollingUpdate
    status:
      availableReplicas: 2
      currentReplicas: 1
      currentRevision: web-5b8b8d8fd4
      observedGeneration: 4
      readyReplicas: 2
      replicas: 2
      updateRevision: web-bb5b7754b5
      updatedReplicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        apps.kubernetes.io/pod-index: "0"
        controller-revision-hash: web-5b8b8d8fd4
        statefulset.kubernetes.io/pod-name: web-0
      name: web-0
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: StatefulSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: e9be473c-d827-f105-ef4b-93755c9d1919
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      hostname: web-0
      nodeName: node-2
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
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
      creationTimestamp: "2025-01-01T00:00:09Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        apps.kubernetes.io/pod-index: "1"
        controller-revision-hash: web-bb5b7754b5
        statefulset.kubernetes.io/pod-name: web-1
      name: web-1
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: StatefulSet
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: 5b9cdfd8-a63f-0834-2d3c-6236bd3b7b65
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      hostname: web-1
      nodeName: node-1
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:12Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:12Z"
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
            startedAt: "2025-01-01T00:00:12Z"
      phase: Running
      startTime: "2025-01-01T00:00:12Z"
  - apiVersion: rollouts.kruise.io/v1beta1
    kind: Rollout
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 90cc4fc8f6
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/holds: web
        kubeconvoy.dev/owner-name: KruiseRollout.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:06Z"
      finalizers:
      - rollouts.kruise.io/rollout
      generation: 1
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: rollouts.kruise.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/holds: {}
              f:kubeconvoy.dev/owner-name: {}
            f:labels:
              .: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
          f:spec:
            .: {}
            f:strategy:
              .: {}
              f:canary:
                .: {}
                f:steps: {}
            f:workloadRef:
              .: {}
              f:apiVersion: {}
              f:kind: {}
              f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:06Z"
      - apiVersion: rollouts.kruise.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:finalizers: {}
        manager: kruise
        operation: Update
        time: "2025-01-01T00:00:06Z"
      - apiVersion: rollouts.kruise.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            .: {}
            f:canaryStatus:
              .: {}
              f:currentStepState: {}
              f:observedWorkloadGeneration: {}
              f:podTemplateHash: {}
            f:observedGeneration: {}
            f:phase: {}
        manager: kruise
        operation: Update
        subresource: status
        time: "2025-01-01T00:00:12Z"
      name: web
      namespace: default
      uid: e274e960-299c-170a-4502-dfb1fabc77db
    spec:
      strategy:
        canary:
          steps:
          - pause: {}
            replicas: 1
      workloadRef:
        apiVersion: apps/v1
        kind: StatefulSet
        name: web
    status:
      canaryStatus:
        currentStepState: StepPaused
        observedWorkloadGeneration: 4
        podTemplateHash: web-bb5b7754b5
      observedGeneration: 1
      phase: Progressing
  hub:
  - apiVersion: apps/v1
    data:
      workload:
        apiVersion: apps/v1
        kind: StatefulSet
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
        kubeconvoy.dev/decision: "5"
        kubeconvoy.dev/owner-name: KruiseRollout.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:06Z"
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
        time: "2025-01-01T00:00:12Z"
      name: web-4637619244
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: KruiseRollout
        name: web
        uid: uid-of-web
      uid: 0f60de68-0a11-cae1-c553-b510f4e2c315
    revision: 2
  - apiVersion: apps/v1
    data:
      workload:
        apiVersion: apps/v1
        kind: StatefulSet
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
        kubeconvoy.dev/owner-name: KruiseRollout.example.com/default/web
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
        time: "2025-01-01T00:00:06Z"
      name: web-ffb0acee4c
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: KruiseRollout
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
        kind: StatefulSet
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: 9d95ac5a-29a5-212e-8186-348c74c986ac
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
      creationTimestamp: "2025-01-01T00:00:12Z"
      labels:
        app: web
        controller-revision-hash: bb5b7754b5
      name: web-bb5b7754b5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: StatefulSet
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: f3d0f6f1-1bab-8283-3e9b-92fadcf83b21
    revision: 2
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 00d69ac987
        kubeconvoy.dev/decision: "5"
        kubeconvoy.dev/owner-name: KruiseRollout.example.com/default/web
        kubeconvoy.dev/revision: web-ffb0acee4c
        kubeconvoy.dev/template-hash: f52f1c367a
        rollouts.kruise.io/in-progressing: '{}'
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 4
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
        rollouts.kruise.io/workload-type: statefulset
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
              f:kubeconvoy.dev/template-hash: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:rollouts.kruise.io/workload-type: {}
          f:spec:
            f:replicas: {}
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
        time: "2025-01-01T00:00:12Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:rollouts.kruise.io/in-progressing: {}
          f:spec:
            f:updateStrategy:
              f:rollingUpdate:
                f:partition: {}
        manager: kruise
        operation: Update
        time: "2025-01-01T00:00:12Z"
      name: web
      namespace: default
      uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
    spec:
      persistentVolumeClaimRetentionPolicy:
        whenDeleted: Retain
        whenScaled: Retain
      podManagementPolicy: OrderedReady
      replicas: 2
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
      serviceName: ""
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
          partition: 1
        type: RollingUpdate
    status:
      availableReplicas: 2
      currentReplicas: 1
      currentRevision: web-5b8b8d8fd4
      observedGeneration: 4
      readyReplicas: 2
      replicas: 2
      updateRevision: web-bb5b7754b5
      updatedReplicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        apps.kubernetes.io/pod-index: "0"
        controller-revision-hash: web-5b8b8d8fd4
        statefulset.kubernetes.io/pod-name: web-0
      name: web-0
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: StatefulSet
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
      hostname: web-0
      nodeName: node-2
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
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
      creationTimestamp: "2025-01-01T00:00:14Z"
      generateName: web-
      generation: 1
      labels:
        app: web
        apps.kubernetes.io/pod-index: "1"
        controller-revision-hash: web-bb5b7754b5
        statefulset.kubernetes.io/pod-name: web-1
      name: web-1
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: StatefulSet
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: 74d35d25-474f-f0b6-4a0a-6b61336e6de5
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      hostname: web-1
      nodeName: node-1
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:17Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:17Z"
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
            startedAt: "2025-01-01T00:00:17Z"
      phase: Running
      startTime: "2025-01-01T00:00:17Z"
  - apiVersion: rollouts.kruise.io/v1beta1
    kind: Rollout
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 90cc4fc8f6
        kubeconvoy.dev/decision: "5"
        kubeconvoy.dev/holds: web
        kubeconvoy.dev/owner-name: KruiseRollout.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:12Z"
      finalizers:
      - rollouts.kruise.io/rollout
      generation: 1
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: rollouts.kruise.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/holds: {}
              f:kubeconvoy.dev/owner-name: {}
            f:labels:
              .: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
          f:spec:
            .: {}
            f:strategy:
              .: {}
              f:canary:
                .: {}
                f:steps: {}
            f:workloadRef:
              .: {}
              f:apiVersion: {}
              f:kind: {}
              f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:12Z"
      - apiVersion: rollouts.kruise.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:finalizers: {}
        manager: kruise
        operation: Update
        time: "2025-01-01T00:00:12Z"
      - apiVersion: rollouts.kruise.io/v1beta1
        fieldsType: FieldsV1
        fieldsV1:
          f:status:
            .: {}
            f:canaryStatus:
              .: {}
              f:currentStepState: {}
              f:observedWorkloadGeneration: {}
              f:podTemplateHash: {}
            f:observedGeneration: {}
            f:phase: {}
        manager: kruise
        operation: Update
        subresource: status
        time: "2025-01-01T00:00:17Z"
      name: web
      namespace: default
      uid: 3ab72052-bacb-41e4-af3b-4cf6651e0634
    spec:
      strategy:
        canary:
          steps:
          - pause: {}
            replicas: 1
      workloadRef:
        apiVersion: apps/v1
        kind: StatefulSet
        name: web
    status:
      canaryStatus:
        currentStepState: StepPaused
        observedWorkloadGeneration: 4
        podTemplateHash: web-bb5b7754b5
      observedGeneration: 1
      phase: Progressing
resources:
- apiVersion: example.com/v1
  kind: KruiseRollout
  metadata:
    creationTimestamp: "2025-01-01T00:00:00Z"
    generation: 2
    name: web
    namespace: default
    uid: uid-of-web
  spec:
    steps:
    - approval: true
      replicas: 50%
    workload:
      apiVersion: apps/v1
      kind: StatefulSet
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
      approval: 46376-3/1
      availableSince: "2025-01-01T00:00:17Z"
      deadline:
        clusters: 2
        remaining: 1
        spentSeconds: 5
      id: 46376-3
      phase: Stepping
      revision: web-4637619244
      step: 1
    availableReplicas: 4
    clusters:
    - availableReplicas: 2
      canary: 1
      health: Healthy
      name: eu
      replicas: 2
      updatedReplicas: 1
    - availableReplicas: 2
      canary: 1
      health: Healthy
      name: us
      replicas: 2
      updatedReplicas: 1
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:06Z"
      message: 'step 1 of 1: waiting for approval 46376-3/1'
      observedGeneration: 2
      reason: AwaitingApproval
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:06Z"
      message: 'step 1 of 1: waiting for approval 46376-3/1'
      observedGeneration: 2
      reason: AwaitingApproval
      status: "True"
      type: Reconciling
    decision: 5
    health: Healthy
    inventory:
    - apiVersion: rollouts.kruise.io/v1beta1
      kind: Rollout
      namespace: default
    - apiVersion: apps/v1
      kind: StatefulSet
      namespace: default
    observedGeneration: 2
    replicas: 4
    stableRevision: web-ffb0acee4c
    updatedReplicas: 2
time: "2025-01-01T00:01:17Z"
