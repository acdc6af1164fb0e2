# Frozen: users have data like this. Never edit it or record it again.
objects:
  eu:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: e243a2245c
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-ebe022bbab
        kubeconvoy.dev/template-hash: cf85925601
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
              f:kubeconvoy.dev/template-hash: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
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
              .: {}
              f:deployment.kubernetes.io/revision: {}
          f:status:
            f:observedGeneration: {}
        manager: kube-controller-manager
        operation: Update
        subresource: status
        time: "2025-01-01T00:00:00Z"
      name: web
      namespace: default
      uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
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
    status:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:00Z"
        lastUpdateTime: "2025-01-01T00:00:03Z"
        message: ReplicaSet "web-5b8b8d8fd4" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:03Z"
        lastUpdateTime: "2025-01-01T00:00:03Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: d423ed2d0f
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-0dc0cfe9cb
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:03Z"
      generation: 1
      labels:
        kubeconvoy.dev/canary: f52f1c367a
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/canary-of: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
              f:kubeconvoy.dev/template-hash: {}
            f:labels:
              f:kubeconvoy.dev/canary: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
                  f:kubeconvoy.dev/canary: {}
              f:spec:
                f:containers:
                  k:{"name":"web"}:
                    .: {}
                    f:image: {}
                    f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:03Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:deployment.kubernetes.io/revision: {}
          f:status:
            f:observedGeneration: {}
        manager: kube-controller-manager
        operation: Update
        subresource: status
        time: "2025-01-01T00:00:03Z"
      name: web-canary-f52f1c367a
      namespace: default
      uid: 67390315-9979-291b-f802-3fca3d8c20a3
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/canary: f52f1c367a
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/canary: f52f1c367a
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
    status:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:03Z"
        lastUpdateTime: "2025-01-01T00:00:06Z"
        message: ReplicaSet "web-canary-f52f1c367a-ccd89bf697" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:06Z"
        lastUpdateTime: "2025-01-01T00:00:06Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: e243a2245c
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-ebe022bbab
        kubeconvoy.dev/template-hash: cf85925601
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        app: web
        pod-template-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web
        uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
      uid: 506278e5-423d-f192-cd00-bae1605b1149
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          pod-template-hash: 5b8b8d8fd4
      template:
        metadata:
          labels:
            app: web
            pod-template-hash: 5b8b8d8fd4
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
    status:
      availableReplicas: 1
      fullyLabeledReplicas: 1
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: d423ed2d0f
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-0dc0cfe9cb
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:03Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/canary: f52f1c367a
        pod-template-hash: ccd89bf697
      name: web-canary-f52f1c367a-ccd89bf697
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-canary-f52f1c367a
        uid: 67390315-9979-291b-f802-3fca3d8c20a3
      uid: 8660f46b-7773-808e-15b8-8548a36c2db2
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/canary: f52f1c367a
          pod-template-hash: ccd89bf697
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/canary: f52f1c367a
            pod-template-hash: ccd89bf697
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
    status:
      availableReplicas: 1
      fullyLabeledReplicas: 1
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-5b8b8d8fd4-
      generation: 1
      labels:
        app: web
        pod-template-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4-b87b5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-5b8b8d8fd4
        uid: 506278e5-423d-f192-cd00-bae1605b1149
      uid: 1bea90fa-d96b-0a77-6a37-7478e41a30e4
    spec:
      containers:
      - image: web:1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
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
      podIP: 10.130.22.230
      podIPs:
      - ip: 10.130.22.230
      startTime: "2025-01-01T00:00:03Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:03Z"
      generateName: web-canary-f52f1c367a-ccd89bf697-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/canary: f52f1c367a
        pod-template-hash: ccd89bf697
      name: web-canary-f52f1c367a-ccd89bf697-d455b
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-canary-f52f1c367a-ccd89bf697
        uid: 8660f46b-7773-808e-15b8-8548a36c2db2
      uid: 5ebc6c2a-93dd-0be0-dafe-394425221a08
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      nodeName: node-1
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:06Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:06Z"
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
            startedAt: "2025-01-01T00:00:06Z"
      phase: Running
      podIP: 10.138.168.44
      podIPs:
      - ip: 10.138.168.44
      startTime: "2025-01-01T00:00:06Z"
  hub:
  - apiVersion: apps/v1
    data:
      workload:
        apiVersion: apps/v1
        kind: Deployment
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
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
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
        time: "2025-01-01T00:00:06Z"
      name: web-0dc0cfe9cb
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Analysed
        name: web
        uid: uid-of-web
      uid: cc6ebdb4-e8f5-d244-132e-3683d96174eb
    revision: 2
  - apiVersion: apps/v1
    data:
      workload:
        apiVersion: apps/v1
        kind: Deployment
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
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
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
      name: web-ebe022bbab
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Analysed
        name: web
        uid: uid-of-web
      uid: 59be7352-d17a-3d2c-0590-803448988a4c
    revision: 1
  us:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: e243a2245c
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-ebe022bbab
        kubeconvoy.dev/template-hash: cf85925601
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
              f:kubeconvoy.dev/template-hash: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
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
        time: "2025-01-01T00:00:09Z"
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:deployment.kubernetes.io/revision: {}
          f:status:
            f:observedGeneration: {}
        manager: kube-controller-manager
        operation: Update
        subresource: status
        time: "2025-01-01T00:00:00Z"
      name: web
      namespace: default
      uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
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
    status:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:00Z"
        lastUpdateTime: "2025-01-01T00:00:03Z"
        message: ReplicaSet "web-5b8b8d8fd4" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:03Z"
        lastUpdateTime: "2025-01-01T00:00:03Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: d423ed2d0f
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-0dc0cfe9cb
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:06Z"
      generation: 1
      labels:
        kubeconvoy.dev/canary: f52f1c367a
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/canary-of: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
              f:kubeconvoy.dev/template-hash: {}
            f:labels:
              f:kubeconvoy.dev/canary: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
                  f:kubeconvoy.dev/canary: {}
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
              .: {}
              f:deployment.kubernetes.io/revision: {}
          f:status:
            f:observedGeneration: {}
        manager: kube-controller-manager
        operation: Update
        subresource: status
        time: "2025-01-01T00:00:06Z"
      name: web-canary-f52f1c367a
      namespace: default
      uid: 5d8014c7-aa8e-e50c-3313-e8bc3456c984
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/canary: f52f1c367a
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/canary: f52f1c367a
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
    status:
      availableReplicas: 1
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:06Z"
        lastUpdateTime: "2025-01-01T00:00:09Z"
        message: ReplicaSet "web-canary-f52f1c367a-ccd89bf697" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:09Z"
        lastUpdateTime: "2025-01-01T00:00:09Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: e243a2245c
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-ebe022bbab
        kubeconvoy.dev/template-hash: cf85925601
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        app: web
        pod-template-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web
        uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
      uid: 9d95ac5a-29a5-212e-8186-348c74c986ac
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          pod-template-hash: 5b8b8d8fd4
      template:
        metadata:
          labels:
            app: web
            pod-template-hash: 5b8b8d8fd4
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
    status:
      availableReplicas: 1
      fullyLabeledReplicas: 1
      observedGeneration: 2
      readyReplicas: 1
      replicas: 1
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: d423ed2d0f
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/owner-name: Analysed.example.com/default/web
        kubeconvoy.dev/revision: web-0dc0cfe9cb
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:06Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/canary: f52f1c367a
        pod-template-hash: ccd89bf697
      name: web-canary-f52f1c367a-ccd89bf697
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-canary-f52f1c367a
        uid: 5d8014c7-aa8e-e50c-3313-e8bc3456c984
      uid: 05c1cee0-66e2-b93c-f86c-1590b397e439
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/canary: f52f1c367a
          pod-template-hash: ccd89bf697
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/canary: f52f1c367a
            pod-template-hash: ccd89bf697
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
    status:
      availableReplicas: 1
      fullyLabeledReplicas: 1
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-5b8b8d8fd4-
      generation: 1
      labels:
        app: web
        pod-template-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4-964f5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-5b8b8d8fd4
        uid: 9d95ac5a-29a5-212e-8186-348c74c986ac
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
      enableServiceLinks: true
      nodeName: node-3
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
      podIP: 10.136.171.192
      podIPs:
      - ip: 10.136.171.192
      startTime: "2025-01-01T00:00:03Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:06Z"
      generateName: web-canary-f52f1c367a-ccd89bf697-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/canary: f52f1c367a
        pod-template-hash: ccd89bf697
      name: web-canary-f52f1c367a-ccd89bf697-b4858
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-canary-f52f1c367a-ccd89bf697
        uid: 05c1cee0-66e2-b93c-f86c-1590b397e439
      uid: 342c9fe3-08e3-3bfc-7994-765ef89e0cba
    spec:
      containers:
      - image: web:2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      nodeName: node-1
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:09Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:09Z"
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
            startedAt: "2025-01-01T00:00:09Z"
      phase: Running
      podIP: 10.143.5.159
      podIPs:
      - ip: 10.143.5.159
      startTime: "2025-01-01T00:00:09Z"
resources:
- apiVersion: example.com/v1
  kind: Analysed
  metadata:
    annotations:
      kubeconvoy.dev/approve: 0dc0c-3/1
      kubeconvoy.dev/approver: on-call
    creationTimestamp: "2025-01-01T00:00:00Z"
    generation: 2
    name: web
    namespace: default
    uid: uid-of-web
  spec:
    steps:
    - approval: true
      replicas: 1
    - checks:
      - args:
          comparison:
            all: all
            bad: bad
            minEvents: 2000
          intervalSeconds: 10
          provider: metrics
        gate: analysis
        name: errors
      - args:
          intervalSeconds: 10
          provider: metrics
          threshold:
            max: 0.5
            query: latency
        gate: analysis
        name: latency
      maxUnavailable: 1
      replicas: 50%
    windows:
    - freezes:
      - from: "1999-12-31"
        to: "2000-01-01"
      timeZone: Europe/Paris
    workload:
      apiVersion: apps/v1
      kind: Deployment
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
      availableSince: "2025-01-01T00:00:09Z"
      deadline:
        clusters: 2
        remaining: 2
        spentSeconds: 3
      id: 0dc0c-3
      phase: Stepping
      revision: web-0dc0cfe9cb
      step: 2
    availableReplicas: 4
    checks:
    - hash: 0a274eb3a7
      message: the updated pods have had 1200 of the 2000 events that a pass needs
      name: errors
      nextTime: "2025-01-01T00:01:16Z"
      state: '{"until":1735689666,"undecided":6,"events":1200,"fleet":{"c":12,"n":24,"e":12.571427},"clusters":{"c9a7cb52db":{"c":6,"n":12,"e":6.285714},"e4bd0ed529":{"c":6,"n":12,"e":6.285714}}}'
      time: "2025-01-01T00:01:06Z"
    - hash: 4cd90df2ea
      message: within bounds in 2 clusters; in eu it is 0.1
      name: latency
      nextTime: "2025-01-01T00:01:16Z"
      passed: true
      state: '{"until":1735689666}'
      time: "2025-01-01T00:01:06Z"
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
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: 'step 2 of 2: waiting for check errors: the updated pods have had 1200
        of the 2000 events that a pass needs'
      observedGeneration: 2
      reason: AwaitingGate
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: 'step 2 of 2: waiting for check errors: the updated pods have had 1200
        of the 2000 events that a pass needs'
      observedGeneration: 2
      reason: AwaitingGate
      status: "True"
      type: Reconciling
    decision: 4
    health: Healthy
    history:
    - endTime: "2025-01-01T00:00:03Z"
      ending: Completed
      id: ebe02-1
      revision: web-ebe022bbab
      startTime: "2025-01-01T00:00:00Z"
    - approvals:
      - step: 1
        time: "2025-01-01T00:00:06Z"
      id: 0dc0c-3
      revision: web-0dc0cfe9cb
      startTime: "2025-01-01T00:00:03Z"
    inventory:
    - apiVersion: apps/v1
      kind: Deployment
      namespace: default
    observedGeneration: 2
    replicas: 4
    stableRevision: web-ebe022bbab
    updatedReplicas: 2
time: "2025-01-01T00:01:07Z"
