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
      uid: f8d11c0d-a2ca-36a3-53fb-68d0ce30f1c7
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
      uid: 59be7352-d17a-3d2c-0590-803448988a4c
    revision: 1
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "2"
        kubeconvoy.dev/applied-hash: c424739655
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/pool: east
        kubeconvoy.dev/pool-hash: 9c7c4328fa
        kubeconvoy.dev/revision: web-0aaa191efa
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: pool
        kubeconvoy.dev/pool: east
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/pool: {}
              f:kubeconvoy.dev/pool-hash: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:kubeconvoy.dev/pool: {}
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
                  f:kubeconvoy.dev/pool: {}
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
        time: "2025-01-01T00:00:00Z"
      name: web-east-70706394eb
      namespace: default
      uid: f291db6a-0e3f-23e6-a744-7a9cff8d648e
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: east
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: east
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
      - lastTransitionTime: "2025-01-01T00:00:00Z"
        lastUpdateTime: "2025-01-01T00:00:06Z"
        message: ReplicaSet "web-east-70706394eb-6c88ccc495" has successfully progressed.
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
        kubeconvoy.dev/applied-hash: 0593849a54
        kubeconvoy.dev/decision: "1"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/pool: west
        kubeconvoy.dev/pool-hash: 705a94b5c4
        kubeconvoy.dev/revision: web-a47a5f5f3d
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: pool
        kubeconvoy.dev/pool: west
      managedFields:
      - apiVersion: apps/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/pool: {}
              f:kubeconvoy.dev/pool-hash: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:kubeconvoy.dev/pool: {}
          f:spec:
            f:replicas: {}
            f:selector: {}
            f:template:
              f:metadata:
                f:labels:
                  f:app: {}
                  f:kubeconvoy.dev/pool: {}
              f:spec:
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
      name: web-west-ec32816ded
      namespace: default
      uid: f803c2aa-d453-a3be-9eaa-c390dc0bc033
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: west
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: west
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
        message: ReplicaSet "web-west-ec32816ded-7c8d974b47" has successfully progressed.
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
        kubeconvoy.dev/applied-hash: 4fbada8d7f
        kubeconvoy.dev/decision: "1"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/pool: east
        kubeconvoy.dev/pool-hash: 7d41c5dc22
        kubeconvoy.dev/revision: web-a47a5f5f3d
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        app: web
        kubeconvoy.dev/pool: east
        pod-template-hash: 596f7c66d5
      name: web-east-70706394eb-596f7c66d5
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-east-70706394eb
        uid: f291db6a-0e3f-23e6-a744-7a9cff8d648e
      uid: 0a670981-33c1-6a51-aa6a-7dc6b91277a1
    spec:
      replicas: 0
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: east
          pod-template-hash: 596f7c66d5
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: east
            pod-template-hash: 596f7c66d5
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
      observedGeneration: 2
      replicas: 0
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "2"
        kubeconvoy.dev/applied-hash: c424739655
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/pool: east
        kubeconvoy.dev/pool-hash: 9c7c4328fa
        kubeconvoy.dev/revision: web-0aaa191efa
      creationTimestamp: "2025-01-01T00:00:03Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: east
        pod-template-hash: 6c88ccc495
      name: web-east-70706394eb-6c88ccc495
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-east-70706394eb
        uid: f291db6a-0e3f-23e6-a744-7a9cff8d648e
      uid: 4dbe9c3e-3f5b-af6e-aaa6-a2a9d50e5344
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: east
          pod-template-hash: 6c88ccc495
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: east
            pod-template-hash: 6c88ccc495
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
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 0593849a54
        kubeconvoy.dev/decision: "1"
        kubeconvoy.dev/owner-name: Pools.example.com/default/web
        kubeconvoy.dev/pool: west
        kubeconvoy.dev/pool-hash: 705a94b5c4
        kubeconvoy.dev/revision: web-a47a5f5f3d
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: west
        pod-template-hash: 7c8d974b47
      name: web-west-ec32816ded-7c8d974b47
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: web-west-ec32816ded
        uid: f803c2aa-d453-a3be-9eaa-c390dc0bc033
      uid: b0b3a324-469f-2076-8402-581954827bf9
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: web
          kubeconvoy.dev/pool: west
          pod-template-hash: 7c8d974b47
      template:
        metadata:
          labels:
            app: web
            kubeconvoy.dev/pool: west
            pod-template-hash: 7c8d974b47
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
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      deletionGracePeriodSeconds: 30
      deletionTimestamp: "2025-01-01T00:00:36Z"
      generateName: web-east-70706394eb-596f7c66d5-
      generation: 2
      labels:
        app: web
        kubeconvoy.dev/pool: east
        pod-template-hash: 596f7c66d5
      name: web-east-70706394eb-596f7c66d5-88888
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-east-70706394eb-596f7c66d5
        uid: 0a670981-33c1-6a51-aa6a-7dc6b91277a1
      uid: 5de46943-9f16-e69d-06bd-cbe9dfda896f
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
      podIP: 10.136.30.56
      podIPs:
      - ip: 10.136.30.56
      startTime: "2025-01-01T00:00:03Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:03Z"
      generateName: web-east-70706394eb-6c88ccc495-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: east
        pod-template-hash: 6c88ccc495
      name: web-east-70706394eb-6c88ccc495-6dbff
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-east-70706394eb-6c88ccc495
        uid: 4dbe9c3e-3f5b-af6e-aaa6-a2a9d50e5344
      uid: 1cde1748-c512-ca84-7697-422b843b2534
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
      podIP: 10.143.66.223
      podIPs:
      - ip: 10.143.66.223
      startTime: "2025-01-01T00:00:06Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: web-west-ec32816ded-7c8d974b47-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/pool: west
        pod-template-hash: 7c8d974b47
      name: web-west-ec32816ded-7c8d974b47-547cc
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-west-ec32816ded-7c8d974b47
        uid: b0b3a324-469f-2076-8402-581954827bf9
      uid: 25a9037e-3eec-bc8d-0362-f5192fc089d7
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
      podIP: 10.143.214.128
      podIPs:
      - ip: 10.143.214.128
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
    pools:
    - name: east
      replicas: 1
    - name: west
      replicas: 1
    windows:
    - freezes:
      - from: 2025-01-01T00:00
        to: 2025-01-01T00:03
      pools:
      - west
      timeZone: UTC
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
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:00Z"
      message: all 2 pools
      observedGeneration: 2
      reason: Complete
      status: "True"
      type: Provisioned
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: '0 of 1 ready; west: it waits for its window, which opens at 2025-01-01T00:03:00Z'
      observedGeneration: 2
      reason: AwaitingWindow
      status: "False"
      type: Updated
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: '0 of 1 ready; west: it waits for its window, which opens at 2025-01-01T00:03:00Z'
      observedGeneration: 2
      reason: AwaitingWindow
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: '0 of 1 ready; west: it waits for its window, which opens at 2025-01-01T00:03:00Z'
      observedGeneration: 2
      reason: AwaitingWindow
      status: "True"
      type: Reconciling
    currentRevision: web-a47a5f5f3d
    decision: 4
    observedGeneration: 2
    pools:
    - availableReplicas: 1
      hash: 9c7c4328fa
      health: Healthy
      name: east
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
      wanted: 1
      workload: web-east-70706394eb
    - availableReplicas: 1
      hash: 705a94b5c4
      health: Progressing
      message: it waits for its window, which opens at 2025-01-01T00:03:00Z
      name: west
      readyReplicas: 1
      reason: AwaitingWindow
      replicas: 1
      wanted: 1
      workload: web-west-ec32816ded
    readyReplicas: 2
    replicas: 2
    selector: app=web,kubeconvoy.dev/pool
    updateRevision: web-0aaa191efa
    updatedReplicas: 1
    workloadAPIVersion: apps/v1
    workloadKind: Deployment
time: "2025-01-01T00:00:06Z"
