# Frozen: users have data like this. Never edit it or record it again.
objects:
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
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:03Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: pool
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
      name: web-0aaa191efa
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Pools
        name: web
        uid: uid-of-web
      uid: 8feace46-b88b-6bfa-6989-98b898a1bc34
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
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: pool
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
      name: web-a47a5f5f3d
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Pools
        name: web
        uid: uid-of-web
      uid: f291db6a-0e3f-23e6-a744-7a9cff8d648e
    revision: 1
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "2"
        kubeconvoy.dev/applied-hash: 026db36a0d
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/patches: '[{"patch":{"metadata":{"labels":{"site":"at-node-1"}}}}]'
        kubeconvoy.dev/pool: at-node-1
        kubeconvoy.dev/pool-hash: 8efab28533
        kubeconvoy.dev/revision: web-0aaa191efa
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: pool
        kubeconvoy.dev/pool: at-node-1
        site: at-node-1
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/patches: {}
              f:kubeconvoy.dev/pool: {}
              f:kubeconvoy.dev/pool-hash: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:kubeconvoy.dev/pool: {}
              f:site: {}
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
                  f:kubeconvoy.dev/pool: {}
              f:spec:
                f:affinity:
                  f:nodeAffinity:
                    f:requiredDuringSchedulingIgnoredDuringExecution: {}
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
        time: "2025-01-01T00:00:00Z"
      name: web-at-node-1-d3354cf33a
      namespace: default
      uid: 5b2bef06-08da-843c-8937-399a66163876
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-1
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-1
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-1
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
      - lastTransitionTime: "2025-01-01T00:00:00Z"
        lastUpdateTime: "2025-01-01T00:00:06Z"
        message: ReplicaSet "web-at-node-1-d3354cf33a-cbcc85bbd6" has successfully
          progressed.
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
        deployment.kubernetes.io/revision: "2"
        kubeconvoy.dev/applied-hash: fc5259f162
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/patches: '[{"patch":{"metadata":{"labels":{"site":"at-node-2"}}}}]'
        kubeconvoy.dev/pool: at-node-2
        kubeconvoy.dev/pool-hash: 5040eb397d
        kubeconvoy.dev/revision: web-0aaa191efa
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: pool
        kubeconvoy.dev/pool: at-node-2
        site: at-node-2
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/patches: {}
              f:kubeconvoy.dev/pool: {}
              f:kubeconvoy.dev/pool-hash: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:kubeconvoy.dev/pool: {}
              f:site: {}
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
                  f:kubeconvoy.dev/pool: {}
              f:spec:
                f:affinity:
                  f:nodeAffinity:
                    f:requiredDuringSchedulingIgnoredDuringExecution: {}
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
      name: web-at-node-2-4a2fdadfe7
      namespace: default
      uid: b0b3a324-469f-2076-8402-581954827bf9
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-2
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-2
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-2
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
      - lastTransitionTime: "2025-01-01T00:00:00Z"
        lastUpdateTime: "2025-01-01T00:00:06Z"
        message: ReplicaSet "web-at-node-2-4a2fdadfe7-f9d49cf6d5" is progressing.
        reason: ReplicaSetUpdated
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
      replicas: 2
      unavailableReplicas: 1
      updatedReplicas: 1
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 7d8fddb384
        kubeconvoy.dev/decision: "1"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/patches: '[{"patch":{"metadata":{"labels":{"site":"at-node-3"}}}}]'
        kubeconvoy.dev/pool: at-node-3
        kubeconvoy.dev/pool-hash: c5af73e6c9
        kubeconvoy.dev/revision: web-a47a5f5f3d
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: pool
        kubeconvoy.dev/pool: at-node-3
        site: at-node-3
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/patches: {}
              f:kubeconvoy.dev/pool: {}
              f:kubeconvoy.dev/pool-hash: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:kubeconvoy.dev/pool: {}
              f:site: {}
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
                  f:kubeconvoy.dev/pool: {}
              f:spec:
                f:affinity:
                  f:nodeAffinity:
                    f:requiredDuringSchedulingIgnoredDuringExecution: {}
                f:containers:
                  k:{"name":"web"}:
                    .: {}
                    f:image: {}
                    f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:00Z"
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
      name: web-at-node-3-22e164d5da
      namespace: default
      uid: 5b8830a5-9b65-4204-82e8-c80154aed831
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-3
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-3
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-3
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
        message: ReplicaSet "web-at-node-3-22e164d5da-db499df6d5" has successfully
          progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:03Z"
        lastUpdateTime: "2025-01-01T00:00:03Z"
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
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-1
        pod-template-hash: 6c48d78577
      name: web-at-node-1-d3354cf33a-6c48d78577
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-at-node-1-d3354cf33a
        uid: 5b2bef06-08da-843c-8937-399a66163876
      uid: 5de46943-9f16-e69d-06bd-cbe9dfda896f
    spec:
      replicas: 0
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-1
          pod-template-hash: 6c48d78577
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-1
            pod-template-hash: 6c48d78577
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-1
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
      observedGeneration: 2
      replicas: 0
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "2"
      creationTimestamp: "2025-01-01T00:00:03Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-1
        pod-template-hash: cbcc85bbd6
      name: web-at-node-1-d3354cf33a-cbcc85bbd6
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-at-node-1-d3354cf33a
        uid: 5b2bef06-08da-843c-8937-399a66163876
      uid: 24804853-a865-3a3d-f3a2-4db7a460c00f
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-1
          pod-template-hash: cbcc85bbd6
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-1
            pod-template-hash: cbcc85bbd6
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-1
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
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-2
        pod-template-hash: d497f55465
      name: web-at-node-2-4a2fdadfe7-d497f55465
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-at-node-2-4a2fdadfe7
        uid: b0b3a324-469f-2076-8402-581954827bf9
      uid: 25a9037e-3eec-bc8d-0362-f5192fc089d7
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-2
          pod-template-hash: d497f55465
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-2
            pod-template-hash: d497f55465
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-2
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
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "2"
      creationTimestamp: "2025-01-01T00:00:06Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-2
        pod-template-hash: f9d49cf6d5
      name: web-at-node-2-4a2fdadfe7-f9d49cf6d5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-at-node-2-4a2fdadfe7
        uid: b0b3a324-469f-2076-8402-581954827bf9
      uid: b2d066b2-b6b4-0ba2-98e6-e91edd2bb50e
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-2
          pod-template-hash: f9d49cf6d5
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-2
            pod-template-hash: f9d49cf6d5
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-2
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
      fullyLabeledReplicas: 1
      observedGeneration: 1
      replicas: 1
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-3
        pod-template-hash: db499df6d5
      name: web-at-node-3-22e164d5da-db499df6d5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-at-node-3-22e164d5da
        uid: 5b8830a5-9b65-4204-82e8-c80154aed831
      uid: c1737a90-1bbc-ff44-0f76-5dc20652e855
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: at-node-3
          pod-template-hash: db499df6d5
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: at-node-3
            pod-template-hash: db499df6d5
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                - matchExpressions:
                  - key: site
                    operator: In
                    values:
                    - at-node-3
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
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:03Z"
      generateName: web-at-node-1-d3354cf33a-cbcc85bbd6-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-1
        pod-template-hash: cbcc85bbd6
      name: web-at-node-1-d3354cf33a-cbcc85bbd6-cd955
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-at-node-1-d3354cf33a-cbcc85bbd6
        uid: 24804853-a865-3a3d-f3a2-4db7a460c00f
      uid: 6c993a25-270a-8f7b-7638-0c9244e4ee98
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: site
                operator: In
                values:
                - at-node-1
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
      startTime: "2025-01-01T00:00:06Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-at-node-2-4a2fdadfe7-d497f55465-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-2
        pod-template-hash: d497f55465
      name: web-at-node-2-4a2fdadfe7-d497f55465-547cc
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-at-node-2-4a2fdadfe7-d497f55465
        uid: 25a9037e-3eec-bc8d-0362-f5192fc089d7
      uid: 116b52a7-2a30-4133-c121-7ea9703cbb5d
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: site
                operator: In
                values:
                - at-node-2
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
      creationTimestamp: "2025-01-01T00:00:06Z"
      generateName: web-at-node-2-4a2fdadfe7-f9d49cf6d5-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-2
        pod-template-hash: f9d49cf6d5
      name: web-at-node-2-4a2fdadfe7-f9d49cf6d5-dbf77
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-at-node-2-4a2fdadfe7-f9d49cf6d5
        uid: b2d066b2-b6b4-0ba2-98e6-e91edd2bb50e
      uid: c2d824af-c35d-85cd-1f4f-15768b31a21e
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: site
                operator: In
                values:
                - at-node-2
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
    status:
      phase: Pending
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-at-node-3-22e164d5da-db499df6d5-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: at-node-3
        pod-template-hash: db499df6d5
      name: web-at-node-3-22e164d5da-db499df6d5-6dbff
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-at-node-3-22e164d5da-db499df6d5
        uid: c1737a90-1bbc-ff44-0f76-5dc20652e855
      uid: 625b431b-e678-8c9b-3be9-7ed8eded489b
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: site
                operator: In
                values:
                - at-node-3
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
resources:
- apiVersion: example.com/v1
  kind: Pools
  metadata:
    creationTimestamp: "2025-01-01T00:00:00Z"
    generation: 2
    name: web
    namespace: default
    uid: uid-of-web
  spec:
    fromNodes:
      label: site
      patches:
      - patch:
          metadata:
            labels:
              site: '{{pool}}'
    maxConcurrentPools: 1
    replicas: 3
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
    availableReplicas: 3
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:00Z"
      message: all 3 pools
      observedGeneration: 2
      reason: Complete
      status: "True"
      type: Provisioned
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: '0 of 1 ready; at-node-2: 2 pods exist, 1 wanted'
      observedGeneration: 2
      reason: SurplusPods
      status: "False"
      type: Updated
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: '0 of 1 ready; at-node-2: 2 pods exist, 1 wanted'
      observedGeneration: 2
      reason: SurplusPods
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: '0 of 1 ready; at-node-2: 2 pods exist, 1 wanted'
      observedGeneration: 2
      reason: SurplusPods
      status: "True"
      type: Reconciling
    currentRevision: web-a47a5f5f3d
    decision: 4
    observedGeneration: 2
    pools:
    - availableReplicas: 1
      derived: true
      hash: 8efab28533
      health: Healthy
      name: at-node-1
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
      wanted: 1
      workload: web-at-node-1-d3354cf33a
    - availableReplicas: 1
      derived: true
      hash: 5040eb397d
      health: Progressing
      message: 2 pods exist, 1 wanted
      name: at-node-2
      readyReplicas: 1
      reason: SurplusPods
      replicas: 2
      updatedReplicas: 1
      updating: true
      wanted: 1
      workload: web-at-node-2-4a2fdadfe7
    - availableReplicas: 1
      derived: true
      hash: c5af73e6c9
      health: Progressing
      message: it waits for other pools to be updated
      name: at-node-3
      readyReplicas: 1
      reason: AwaitingTurn
      replicas: 1
      wanted: 1
      workload: web-at-node-3-22e164d5da
    readyReplicas: 3
    replicas: 4
    selector: app=web,kubeconvoy.dev/pool
    updateRevision: web-0aaa191efa
    updatedReplicas: 2
    workloadAPIVersion: apps/v1
    workloadKind: Deployment
time: "2025-01-01T00:00:08Z"
