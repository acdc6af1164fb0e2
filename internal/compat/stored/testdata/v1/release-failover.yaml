# Frozen: users have data like this. Never edit it or record it again.
objects:
  eu:
  - apiVersion: v1
    data:
      ssh-privatekey: bm90IGEga2V5
    kind: Secret
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 75beb4f66b
        kubeconvoy.dev/decision: "9"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-e67870829d
      creationTimestamp: "2025-01-01T00:00:22Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:ssh-privatekey: {}
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:30Z"
      name: key
      namespace: default
      uid: d561fd6a-bcb9-5d82-fbb3-fd60397126a4
    type: Opaque
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 68b84385ca
        kubeconvoy.dev/decision: "9"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-e67870829d
      creationTimestamp: "2025-01-01T00:00:22Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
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
            f:ports:
              k:{"port":80,"protocol":"TCP"}:
                .: {}
                f:port: {}
            f:selector: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:30Z"
      name: web
      namespace: default
      uid: 2151cc81-a684-20f2-cc5a-6a803a380f20
    spec:
      clusterIP: 10.102.137.187
      clusterIPs:
      - 10.102.137.187
      internalTrafficPolicy: Cluster
      ipFamilies:
      - IPv4
      ipFamilyPolicy: SingleStack
      ports:
      - port: 80
        protocol: TCP
        targetPort: 80
      selector:
        app: web
      sessionAffinity: None
      type: ClusterIP
    status:
      loadBalancer: {}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 9ef5398f44
        kubeconvoy.dev/decision: "9"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-e67870829d
        kubeconvoy.dev/template-hash: cf85925601
      creationTimestamp: "2025-01-01T00:00:30Z"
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
        time: "2025-01-01T00:00:30Z"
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
        time: "2025-01-01T00:00:30Z"
      name: web
      namespace: default
      uid: 9bfcf479-a40b-440a-acfc-addc5c650287
    spec:
      progressDeadlineSeconds: 600
      replicas: 2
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
      availableReplicas: 2
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:30Z"
        lastUpdateTime: "2025-01-01T00:00:33Z"
        message: ReplicaSet "web-5b8b8d8fd4" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:33Z"
        lastUpdateTime: "2025-01-01T00:00:33Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 1
      readyReplicas: 2
      replicas: 2
      updatedReplicas: 2
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "2"
        deployment.kubernetes.io/max-replicas: "3"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 9ef5398f44
        kubeconvoy.dev/decision: "9"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-e67870829d
        kubeconvoy.dev/template-hash: cf85925601
      creationTimestamp: "2025-01-01T00:00:30Z"
      generation: 1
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
        uid: 9bfcf479-a40b-440a-acfc-addc5c650287
      uid: 114a891c-daef-a5b0-7dd0-981d56fb07f8
    spec:
      replicas: 2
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
      availableReplicas: 2
      fullyLabeledReplicas: 2
      observedGeneration: 1
      readyReplicas: 2
      replicas: 2
  - apiVersion: batch/v1
    kind: Job
    metadata:
      annotations:
        helm.sh/hook: pre-install
        kubeconvoy.dev/applied-hash: e2773b8598
        kubeconvoy.dev/decision: "8"
        kubeconvoy.dev/hook: '{"event":"BeforeInstall","hash":"69256ee4e7"}'
        kubeconvoy.dev/job-of: migrate
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-e67870829d
      creationTimestamp: "2025-01-01T00:00:22Z"
      generation: 2
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: batch/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:helm.sh/hook: {}
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/hook: {}
              f:kubeconvoy.dev/job-of: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
          f:spec:
            f:template:
              f:spec:
                f:containers:
                  k:{"name":"job"}:
                    .: {}
                    f:image: {}
                    f:name: {}
                f:restartPolicy: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:22Z"
      - apiVersion: batch/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/decision: {}
          f:spec:
            f:suspend: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:22Z"
      name: migrate-945117feee
      namespace: default
      uid: 3dddb01c-7f7a-0524-f9a1-9e334beb3d87
    spec:
      backoffLimit: 6
      completionMode: NonIndexed
      completions: 1
      manualSelector: false
      parallelism: 1
      podReplacementPolicy: TerminatingOrFailed
      selector:
        matchLabels:
          batch.kubernetes.io/controller-uid: 3dddb01c-7f7a-0524-f9a1-9e334beb3d87
      suspend: false
      template:
        metadata:
          labels:
            batch.kubernetes.io/controller-uid: 3dddb01c-7f7a-0524-f9a1-9e334beb3d87
            batch.kubernetes.io/job-name: migrate-945117feee
            controller-uid: 3dddb01c-7f7a-0524-f9a1-9e334beb3d87
            job-name: migrate-945117feee
        spec:
          containers:
          - image: migrate:1
            imagePullPolicy: IfNotPresent
            name: job
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status:
      completionTime: "2025-01-01T00:00:30Z"
      conditions:
      - lastProbeTime: "2025-01-01T00:00:22Z"
        lastTransitionTime: "2025-01-01T00:00:22Z"
        message: Job resumed
        reason: JobResumed
        status: "False"
        type: Suspended
      - lastProbeTime: "2025-01-01T00:00:30Z"
        lastTransitionTime: "2025-01-01T00:00:30Z"
        message: Reached expected number of succeeded pods
        reason: CompletionsReached
        status: "True"
        type: SuccessCriteriaMet
      - lastProbeTime: "2025-01-01T00:00:30Z"
        lastTransitionTime: "2025-01-01T00:00:30Z"
        message: Reached expected number of succeeded pods
        reason: CompletionsReached
        status: "True"
        type: Complete
      ready: 0
      startTime: "2025-01-01T00:00:22Z"
      succeeded: 1
      terminating: 0
      uncountedTerminatedPods: {}
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:22Z"
      generateName: migrate-945117feee-
      generation: 1
      labels:
        batch.kubernetes.io/controller-uid: 3dddb01c-7f7a-0524-f9a1-9e334beb3d87
        batch.kubernetes.io/job-name: migrate-945117feee
        controller-uid: 3dddb01c-7f7a-0524-f9a1-9e334beb3d87
        job-name: migrate-945117feee
      name: migrate-945117feee-b87b5
      namespace: default
      ownerReferences:
      - apiVersion: batch/v1
        blockOwnerDeletion: true
        controller: true
        kind: Job
        name: migrate-945117feee
        uid: 3dddb01c-7f7a-0524-f9a1-9e334beb3d87
      uid: b01b2265-8973-e522-232f-1dfb530cd988
    spec:
      containers:
      - image: migrate:1
        imagePullPolicy: IfNotPresent
        name: job
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      nodeName: node-2
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:25Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:30Z"
        status: "False"
        type: Ready
      containerStatuses:
      - image: migrate:1
        imageID: ""
        lastState: {}
        name: job
        ready: false
        restartCount: 0
        state:
          terminated:
            exitCode: 0
            finishedAt: "2025-01-01T00:00:30Z"
            reason: Completed
            startedAt: "2025-01-01T00:00:25Z"
      phase: Succeeded
      podIP: 10.143.27.180
      podIPs:
      - ip: 10.143.27.180
      startTime: "2025-01-01T00:00:25Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:30Z"
      generateName: web-5b8b8d8fd4-
      generation: 1
      labels:
        app: web
        pod-template-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4-c6cd7
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-5b8b8d8fd4
        uid: 114a891c-daef-a5b0-7dd0-981d56fb07f8
      uid: e42c6e0d-4261-83ac-b996-28bea4d5b7db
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
        lastTransitionTime: "2025-01-01T00:00:33Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:33Z"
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
            startedAt: "2025-01-01T00:00:33Z"
      phase: Running
      podIP: 10.139.93.31
      podIPs:
      - ip: 10.139.93.31
      startTime: "2025-01-01T00:00:33Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:30Z"
      generateName: web-5b8b8d8fd4-
      generation: 1
      labels:
        app: web
        pod-template-hash: 5b8b8d8fd4
      name: web-5b8b8d8fd4-d455b
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-5b8b8d8fd4
        uid: 114a891c-daef-a5b0-7dd0-981d56fb07f8
      uid: 52f4d1e2-b997-445a-1746-6d2eca734981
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
      nodeName: node-1
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:33Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:33Z"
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
            startedAt: "2025-01-01T00:00:33Z"
      phase: Running
      podIP: 10.134.183.36
      podIPs:
      - ip: 10.134.183.36
      startTime: "2025-01-01T00:00:33Z"
  hub:
  - apiVersion: v1
    data:
      objects.json.gz: H4sIAAAAAAAA/4ySz0oDMRCH7z7GnFNbBUFzVkQREYReSg+z6dCNzT+SYaWUvLtM7UosLXqbhJn8vo/JYgeY7JxysTGABkypTIcrULCxYQUa7im5uPUUGBR4YlwhI+gdBPQEGj6pg6qgJDJyW8iR4Zil9simf8GOXJEjpjT2VwVMPjlk2jc2z7oz/WOAiYHRBsoF9GIH1uP6gKGFuqVa1lqrOhLsBOqX4XPsjtQwhMjINoY9SE/OX5Z+2se4AQ0p08SGwuicmB8SvV1n0WlQW8U/8A/TrcJHFAUFmQpj5rforNmChlcaKMMptVbqnfJgDf1rZylm/saRCvTtTHLbTbarOB07JpTST1K2AzJtSHA7fzd7enxY4/X8RkJ/+EymM19KBmtdXnwFAAD//ytcTWGcAgAA
      parts: Cg==
    immutable: true
    kind: Secret
    metadata:
      annotations:
        kubeconvoy.dev/decision: "1"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: schedule
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:objects.json.gz: {}
            f:parts: {}
          f:immutable: {}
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
          f:type: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:00Z"
      name: web-72693d3856
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Product
        name: web
        uid: uid-of-web
      uid: 59be7352-d17a-3d2c-0590-803448988a4c
    type: kubeconvoy.dev/chart-output
  - apiVersion: apps/v1
    data:
      hooks:
      - events:
        - BeforeInstall
        job:
          apiVersion: batch/v1
          kind: Job
          metadata:
            annotations:
              helm.sh/hook: pre-install
            name: migrate
            namespace: default
          spec:
            template:
              spec:
                containers:
                - image: migrate:1
                  name: job
                restartPolicy: Never
      objects:
      - apiVersion: v1
        kind: Secret
        metadata:
          name: key
          namespace: default
      - apiVersion: v1
        kind: Service
        metadata:
          name: web
          namespace: default
        spec:
          ports:
          - port: 80
          selector:
            app: web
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
        kubeconvoy.dev/decision: "11"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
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
        time: "2025-01-01T00:00:33Z"
      name: web-e67870829d
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Product
        name: web
        uid: uid-of-web
      uid: f803c2aa-d453-a3be-9eaa-c390dc0bc033
    revision: 1
resources:
- apiVersion: example.com/v1
  kind: Product
  metadata:
    creationTimestamp: "2025-01-01T00:00:00Z"
    generation: 2
    name: web
    namespace: default
    uid: uid-of-web
  spec:
    chart:
      name: web
    clusters:
    - name: us
      status:
        health: Unhealthy
        since: "2025-01-01T00:00:12Z"
    - name: eu
      status:
        health: Healthy
        since: "2025-01-01T00:00:12Z"
    placement:
      failover:
        afterSeconds: 10
        returnAfterSeconds: 10
      regions:
      - name: world
    replicas:
      overflow:
        afterSeconds: 60
      total: 2
  status:
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:33Z"
      message: 2 of 2 ready
      observedGeneration: 2
      reason: AllReady
      status: "True"
      type: Ready
    observedGeneration: 2
    rollout:
      availableReplicas: 2
      clusters:
      - availableReplicas: 2
        health: Healthy
        hooks:
        - event: BeforeInstall
          hash: 69256ee4e7
          outcome: Succeeded
        - event: AfterInstall
          hash: 69256ee4e7
          outcome: Succeeded
        name: eu
        replicas: 2
        updatedReplicas: 2
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:33Z"
        message: every cluster runs revision web-e67870829d
        observedGeneration: 2
        reason: Complete
        status: "True"
        type: Ready
      decision: 11
      health: Healthy
      history:
      - endTime: "2025-01-01T00:00:12Z"
        ending: Completed
        id: e6787-1
        revision: web-e67870829d
        startTime: "2025-01-01T00:00:00Z"
      hooks:
      - event: BeforeInstall
        hash: 69256ee4e7
        outcome: Succeeded
      - event: AfterInstall
        hash: 69256ee4e7
        outcome: Succeeded
      inventory:
      - apiVersion: apps/v1
        kind: Deployment
        namespace: default
      - apiVersion: batch/v1
        kind: Job
        namespace: default
      - apiVersion: v1
        kind: Secret
        namespace: default
      - apiVersion: v1
        kind: Service
        namespace: default
      observedGeneration: 2
      replicas: 2
      stableRevision: web-e67870829d
      updatedReplicas: 2
    schedule:
      capacity:
        clusters:
        - name: eu
          replicas: 2
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:22Z"
        message: chart web goes to 1 clusters
        observedGeneration: 2
        reason: Scheduled
        status: "True"
        type: Ready
      decision: 1
      explanations:
      - chosen: true
        cluster: eu
        reason: ChosenBefore
      - cluster: us
        detail: Unhealthy since 2025-01-01T00:00:12Z
        reason: Down
      installation:
        chart:
          name: web
        clusters:
        - eu
        digest: sha256:1391d67fa4a4857b2fc24b66983b75e24e827f61975d5ce4fcea25be23cf7551
        pin:
          digest: sha256:6cb6d85da115f405b16a0120a323164092428331cb14cfab7144a6f5a7e56a5f
        secret: web-72693d3856
        wholeChart: true
        workload:
          kind: Deployment
          name: web
      moves:
      - message: 'us has been Unhealthy since 2025-01-01T00:00:12Z. Replicas: eu 0
          to 2, us 2 to 0'
        reason: FailedOver
        time: "2025-01-01T00:00:22Z"
      observedGeneration: 2
      records:
      - failedOver: true
        name: us
        replacement: eu
      traffic:
        clusters:
        - name: eu
          weight: 2
time: "2025-01-01T00:00:35Z"
