# Frozen: users have data like this. Never edit it or record it again.
objects:
  eu:
  - apiVersion: v1
    data:
      ssh-privatekey: bm90IGEga2V5
    kind: Secret
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: c33e591ebf
        kubeconvoy.dev/decision: "5"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-733e71303b
      creationTimestamp: "2025-01-01T00:00:00Z"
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
        time: "2025-01-01T00:00:09Z"
      name: key
      namespace: default
      uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
    type: Opaque
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: d0a8e9cfa5
        kubeconvoy.dev/decision: "5"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-733e71303b
      creationTimestamp: "2025-01-01T00:00:00Z"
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
        time: "2025-01-01T00:00:09Z"
      name: web
      namespace: default
      uid: 506278e5-423d-f192-cd00-bae1605b1149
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
        kubeconvoy.dev/applied-hash: 117b1a7b3a
        kubeconvoy.dev/decision: "5"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-733e71303b
        kubeconvoy.dev/template-hash: cf85925601
      creationTimestamp: "2025-01-01T00:00:09Z"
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
        time: "2025-01-01T00:00:09Z"
      name: web
      namespace: default
      uid: 55443c13-fea2-0c71-31f0-eb8a6bc9f63f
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
      - lastTransitionTime: "2025-01-01T00:00:09Z"
        lastUpdateTime: "2025-01-01T00:00:12Z"
        message: ReplicaSet "web-5b8b8d8fd4" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:12Z"
        lastUpdateTime: "2025-01-01T00:00:12Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 2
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
        kubeconvoy.dev/applied-hash: 117b1a7b3a
        kubeconvoy.dev/decision: "5"
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-733e71303b
        kubeconvoy.dev/template-hash: cf85925601
      creationTimestamp: "2025-01-01T00:00:09Z"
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
        uid: 55443c13-fea2-0c71-31f0-eb8a6bc9f63f
      uid: 322a34ba-6d66-8698-2041-ad3edb12f517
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
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
  - apiVersion: batch/v1
    kind: Job
    metadata:
      annotations:
        helm.sh/hook: pre-install
        kubeconvoy.dev/applied-hash: 01dde7ea52
        kubeconvoy.dev/decision: "4"
        kubeconvoy.dev/hook: '{"event":"BeforeInstall","hash":"a70733f7f1","index":2}'
        kubeconvoy.dev/job-of: migrate
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/revision: web-733e71303b
      creationTimestamp: "2025-01-01T00:00:00Z"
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
        time: "2025-01-01T00:00:00Z"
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
        time: "2025-01-01T00:00:01Z"
      name: migrate-2e60ced62c
      namespace: default
      uid: e9be473c-d827-f105-ef4b-93755c9d1919
    spec:
      backoffLimit: 6
      completionMode: NonIndexed
      completions: 1
      manualSelector: false
      parallelism: 1
      podReplacementPolicy: TerminatingOrFailed
      selector:
        matchLabels:
          batch.kubernetes.io/controller-uid: e9be473c-d827-f105-ef4b-93755c9d1919
      suspend: false
      template:
        metadata:
          labels:
            batch.kubernetes.io/controller-uid: e9be473c-d827-f105-ef4b-93755c9d1919
            batch.kubernetes.io/job-name: migrate-2e60ced62c
            controller-uid: e9be473c-d827-f105-ef4b-93755c9d1919
            job-name: migrate-2e60ced62c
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
      completionTime: "2025-01-01T00:00:09Z"
      conditions:
      - lastProbeTime: "2025-01-01T00:00:01Z"
        lastTransitionTime: "2025-01-01T00:00:01Z"
        message: Job resumed
        reason: JobResumed
        status: "False"
        type: Suspended
      - lastProbeTime: "2025-01-01T00:00:09Z"
        lastTransitionTime: "2025-01-01T00:00:09Z"
        message: Reached expected number of succeeded pods
        reason: CompletionsReached
        status: "True"
        type: SuccessCriteriaMet
      - lastProbeTime: "2025-01-01T00:00:09Z"
        lastTransitionTime: "2025-01-01T00:00:09Z"
        message: Reached expected number of succeeded pods
        reason: CompletionsReached
        status: "True"
        type: Complete
      ready: 0
      startTime: "2025-01-01T00:00:01Z"
      succeeded: 1
      terminating: 0
      uncountedTerminatedPods: {}
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:01Z"
      generateName: migrate-2e60ced62c-
      generation: 1
      labels:
        batch.kubernetes.io/controller-uid: e9be473c-d827-f105-ef4b-93755c9d1919
        batch.kubernetes.io/job-name: migrate-2e60ced62c
        controller-uid: e9be473c-d827-f105-ef4b-93755c9d1919
        job-name: migrate-2e60ced62c
      name: migrate-2e60ced62c-b87b5
      namespace: default
      ownerReferences:
      - apiVersion: batch/v1
        blockOwnerDeletion: true
        controller: true
        kind: Job
        name: migrate-2e60ced62c
        uid: e9be473c-d827-f105-ef4b-93755c9d1919
      uid: ca083ea0-cd29-9b9f-1f45-327b3116e6e7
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
        lastTransitionTime: "2025-01-01T00:00:04Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:09Z"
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
            finishedAt: "2025-01-01T00:00:09Z"
            reason: Completed
            startedAt: "2025-01-01T00:00:04Z"
      phase: Succeeded
      podIP: 10.136.23.98
      podIPs:
      - ip: 10.136.23.98
      startTime: "2025-01-01T00:00:04Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:09Z"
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
        uid: 322a34ba-6d66-8698-2041-ad3edb12f517
      uid: 075b7404-3790-4dfc-4cdb-b458ad875a2f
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
        lastTransitionTime: "2025-01-01T00:00:12Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:12Z"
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
            startedAt: "2025-01-01T00:00:12Z"
      phase: Running
      podIP: 10.139.93.31
      podIPs:
      - ip: 10.139.93.31
      startTime: "2025-01-01T00:00:12Z"
  hub:
  - apiVersion: v1
    data:
      objects.json.gz: H4sIAAAAAAAA/+zSz4rcRhAH4Hseo86y1w4EEp0TQkwwhoAvZg892vaMvPpHqxmzLHr3IHvXTIxNEkgIhO87tQq16ldT8+Y+0tK/zmXt5ynaSMuyXp2fRxO3/XQTbfyYl2G+G/NUo4kx13STaor2PqY05mjjfT7E1sS65G6vrnnIXZ3Lfh5T7U6/pkMe1v0xLcvj+1sTNY/LkGr+8OLFZ4evvP/YoJunmvoplzXaN/fRj+n4EKPdU1+mut62bWs+G/Cwh/rDhC/mw2ejpWmaa6r9PH0IcsrD+HQ9XZ3m+TbaWEp+0k9rTcOwT/7QceyPZR/nIurliH8S/+H25Qjv5n2EJkpeayr11Tz03V208TKfc4kvjXY51G+5nPsu/6WdLXOpH+Psp2i/f7b3vdzk5Sq+3Paxw7qeniylP6eab/Me9zD+8OyXn386pm9ff7c3/ZSvK/krf6n94r+1uJs85I9bemh2U1I//c2tpXLcD5EAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA4B8U1030YzrmaONtKvl9Hob2eTQxpXGvvZsPsV03UfJaU6mv5qHv7qKNl/mcS2zbtjX3kZb+dS5rP0/RxiHV7nR13r9x20830caL+RBNjLmmm1RTtPeRpmmuqfbztO6PpzyMT9fT1Wmeb6ONpeQnN3nINcf2KUgq3ak/f6isS+72azWPy5Bq3s+PtW6eauqnXNZo39xHKsf9EP/1zwwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADA/0tcN9GP6Zijjbep5Pd5GNrn0cSUxr32bj7Edt1EyWtNpb6ah767izZe5nMusW3bdv3N7wEAAP//5Q9YamjkFQA=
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
      name: web-57e4cf3cbf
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
      packed:
        hash: eac54b9e9b
        parts:
        - web-f120d69ea3
    kind: ControllerRevision
    metadata:
      annotations:
        kubeconvoy.dev/decision: "6"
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
        time: "2025-01-01T00:00:12Z"
      name: web-733e71303b
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Product
        name: web
        uid: uid-of-web
      uid: f803c2aa-d453-a3be-9eaa-c390dc0bc033
    revision: 1
  - apiVersion: apps/v1
    data:
      text: H4sIAAAAAAAA/+zST4vcyBUA8Hs+xju3PfEt6Gh8iQnLQsAXM4dq9ZtpedQqIZV7MM1896CeWWNv4jiBQGD5/U6lR9X7U6VLHGt9WKP7eIk859S2ZbzNu7rkuxyzZdzu4lPdR3eJMg8fclmHOkUX+9L64835TeziYZgO0cX7uo9dnLKVQ2nlemCaaittqNO6fR5zPL1ejzdbyehiXvLV4bnG0y6mcsrooiz9cThnPAfWufRb9JB35fPYtn3rnP2WrOVpHkvLbf1brK9TK8OUy/NAZbm/jlMAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA4H8obncxnMp9Rhd3ZcnHHMfuTexiKqct9qnu4+l2F0uurSzt1zoO/Zfo4pc85xJPm90l8pxTW6P7GG/zri75LsdsueXezneXKPPwIZd1qFN0sS+tP96ctyoPw3SILt7XfezilK0cSivXA9NUW2lDndbt85jj6fV6vDnW+hBdzEu+OjzXePra6mEpw/TS+TqX/hrLu/J5bNuudc5+S9XyNI+l5bb+LdbXqZVhymWb4RJlub8O8/9+HAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAD+WOJ2F8Op3Gd0cVeWfMxx7N7ELqZy2mKf6j6ebnex5NrK0n6t49B/iS5+yXMu8bTZXSLPObU1uo/xNu/qkn+d1lbGcUu+JeguUebhQy7rUKfoYl9af7w5b2UehukQXbyv+9jFKVs5lFauB6apttKGOq3b5zHH0+v1eHOs9SG6mJd8NbwUefra7Gm4X0rLl+7XufRb9JB35fPYtn3rnP2WreVpHred3eVrrK9TK8OUyzbH5eulvOT8L+/kdhd1/yn79pzsu+m/nfvv2S/Zfjf6S5mH/PKjSbY7/zc5l/PQ579O+pj7n1/PXJeXxrdVdH/58zbQmmP2rS7Pzzm/JHse9rEuD2Mth3966jLP63cv/S7nsX455fSDqf+jBr9t5bT9TH8r+xzX33e2++6hvy02/mD/T36Gx9x/+yNcT91eH/xP/wgAAP//0eUOS0vlFQA=
    kind: ControllerRevision
    metadata:
      annotations:
        kubeconvoy.dev/owner-name: Product.example.com/default/web
        kubeconvoy.dev/part-of: eac54b9e9b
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
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/part-of: {}
            f:labels:
              .: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
            f:ownerReferences:
              .: {}
              k:{"uid":"uid-of-web"}: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:00Z"
      name: web-f120d69ea3
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Product
        name: web
        uid: uid-of-web
      uid: f291db6a-0e3f-23e6-a744-7a9cff8d648e
    revision: 0
resources:
- apiVersion: example.com/v1
  kind: Product
  metadata:
    creationTimestamp: "2025-01-01T00:00:00Z"
    generation: 1
    name: web
    namespace: default
    uid: uid-of-web
  spec:
    chart:
      name: large
    clusters:
    - name: eu
    placement:
      names:
      - eu
  status:
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:12Z"
      message: 2 of 2 ready
      observedGeneration: 1
      reason: AllReady
      status: "True"
      type: Ready
    observedGeneration: 1
    rollout:
      availableReplicas: 1
      clusters:
      - availableReplicas: 1
        health: Healthy
        hooks:
        - event: BeforeInstall
          hash: a70733f7f1
          outcome: Succeeded
        - event: AfterInstall
          hash: a70733f7f1
          outcome: Succeeded
        name: eu
        replicas: 1
        updatedReplicas: 1
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:12Z"
        message: every cluster runs revision web-733e71303b
        observedGeneration: 1
        reason: Complete
        status: "True"
        type: Ready
      decision: 6
      health: Healthy
      history:
      - endTime: "2025-01-01T00:00:12Z"
        ending: Completed
        id: 733e7-1
        revision: web-733e71303b
        startTime: "2025-01-01T00:00:00Z"
      hooks:
      - event: BeforeInstall
        hash: a70733f7f1
        outcome: Succeeded
      - event: AfterInstall
        hash: a70733f7f1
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
      observedGeneration: 1
      replicas: 1
      stableRevision: web-733e71303b
      updatedReplicas: 1
    schedule:
      capacity:
        autoscaled: true
        clusters:
        - name: eu
          replicas: 1
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:00Z"
        message: chart large goes to 1 clusters
        observedGeneration: 1
        reason: Scheduled
        status: "True"
        type: Ready
      decision: 1
      explanations:
      - chosen: true
        cluster: eu
        reason: Named
      installation:
        chart:
          name: large
        clusters:
        - eu
        digest: sha256:1c75f9d8d764bc8dd6df8d531fca05acc9c507a6f643d8addfc38f965ac763ca
        pin:
          digest: sha256:903e7bfc639d81049d1a9f7bbe7590ec602d6a0f4d7ef68647ade9f960c72c2a
        secret: web-57e4cf3cbf
        wholeChart: true
        workload:
          kind: Deployment
          name: web
      observedGeneration: 1
      traffic:
        clusters:
        - name: eu
          weight: 100
time: "2025-01-01T00:00:12Z"
