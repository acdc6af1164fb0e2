# Frozen: users have data like this. Never edit it or record it again.
objects:
  eu:
  - apiVersion: v1
    data:
      hosts.yml: 'v2: {}'
    kind: ConfigMap
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: b789387e5e
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/version-of: settings
      creationTimestamp: "2025-01-01T00:00:03Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:hosts.yml: {}
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
              f:kubeconvoy.dev/version-of: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:11Z"
      name: settings-11abc515ba
      namespace: default
      uid: edda986b-7ef1-50a2-a865-82e3dd0e7d17
  - apiVersion: v1
    data:
      hosts.yml: 'v1: {}'
    kind: ConfigMap
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 48f2bdd7ad
        kubeconvoy.dev/decision: "2"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
        kubeconvoy.dev/version-of: settings
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:hosts.yml: {}
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
              f:kubeconvoy.dev/version-of: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:00Z"
      name: settings-db8521754d
      namespace: default
      uid: 506278e5-423d-f192-cd00-bae1605b1149
  - apiVersion: v1
    data:
      ssh-privatekey: bm90IGEga2V5
    kind: Secret
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: ad29773f30
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/version-of: key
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
              f:kubeconvoy.dev/version-of: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:11Z"
      name: key-cbbfedef82
      namespace: default
      uid: 1a5e8f1a-2ae3-2681-3068-80a569e31795
    type: Opaque
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: ec7a75aac9
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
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
        time: "2025-01-01T00:00:11Z"
      name: web
      namespace: default
      uid: e9be473c-d827-f105-ef4b-93755c9d1919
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
        kubeconvoy.dev/applied-hash: 035b802d2c
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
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
        time: "2025-01-01T00:00:14Z"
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
      uid: 1bea90fa-d96b-0a77-6a37-7478e41a30e4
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
        kubeconvoy.dev/applied-hash: 4658fa8860
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:11Z"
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
        time: "2025-01-01T00:00:11Z"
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
        time: "2025-01-01T00:00:11Z"
      name: web-canary-f52f1c367a
      namespace: default
      uid: 0db87c7e-0804-278a-a819-5be04a85799a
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
      - lastTransitionTime: "2025-01-01T00:00:11Z"
        lastUpdateTime: "2025-01-01T00:00:14Z"
        message: ReplicaSet "web-canary-f52f1c367a-ccd89bf697" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:14Z"
        lastUpdateTime: "2025-01-01T00:00:14Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 0de51ff0a1
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
        kubeconvoy.dev/template-hash: 0fbe2e1eb6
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
                  k:{"name":"worker"}:
                    .: {}
                    f:envFrom: {}
                    f:image: {}
                    f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:14Z"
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
      name: worker
      namespace: default
      uid: 001b2c78-f822-dff7-8727-1a754fe0c33d
    spec:
      progressDeadlineSeconds: 600
      replicas: 0
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: worker
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: worker
        spec:
          containers:
          - envFrom:
            - configMapRef:
                name: settings-db8521754d
            - secretRef:
                name: key-cbbfedef82
            image: worker:1
            imagePullPolicy: IfNotPresent
            name: worker
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastTransitionTime: "2025-01-01T00:00:00Z"
        lastUpdateTime: "2025-01-01T00:00:03Z"
        message: ReplicaSet "worker-98c8769464" has successfully progressed.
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
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 170b3624b3
        kubeconvoy.dev/canary-of: worker
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/template-hash: b66cbe7922
      creationTimestamp: "2025-01-01T00:00:11Z"
      generation: 1
      labels:
        kubeconvoy.dev/canary: b66cbe7922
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
                  k:{"name":"worker"}:
                    .: {}
                    f:envFrom: {}
                    f:image: {}
                    f:name: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:11Z"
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
        time: "2025-01-01T00:00:11Z"
      name: worker-canary-b66cbe7922
      namespace: default
      uid: 381a126f-c1cf-3433-7b3b-c43d7f30d663
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: worker
          kubeconvoy.dev/canary: b66cbe7922
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: worker
            kubeconvoy.dev/canary: b66cbe7922
        spec:
          containers:
          - envFrom:
            - configMapRef:
                name: settings-11abc515ba
            - secretRef:
                name: key-cbbfedef82
            image: worker:2
            imagePullPolicy: IfNotPresent
            name: worker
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
      - lastTransitionTime: "2025-01-01T00:00:11Z"
        lastUpdateTime: "2025-01-01T00:00:14Z"
        message: ReplicaSet "worker-canary-b66cbe7922-7987766cf6" has successfully
          progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:14Z"
        lastUpdateTime: "2025-01-01T00:00:14Z"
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
        kubeconvoy.dev/applied-hash: 035b802d2c
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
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
        uid: 1bea90fa-d96b-0a77-6a37-7478e41a30e4
      uid: 72edaa09-c96f-aa66-231e-74a769139cf5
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
        kubeconvoy.dev/applied-hash: 4658fa8860
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:11Z"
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
        uid: 0db87c7e-0804-278a-a819-5be04a85799a
      uid: 3768e57c-15a5-a1bb-194c-3c00aa5df5b6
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
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "0"
        deployment.kubernetes.io/max-replicas: "0"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 0de51ff0a1
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
        kubeconvoy.dev/template-hash: 0fbe2e1eb6
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 2
      labels:
        app: worker
        pod-template-hash: 98c8769464
      name: worker-98c8769464
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: worker
        uid: 001b2c78-f822-dff7-8727-1a754fe0c33d
      uid: d0f348cb-dd76-2095-6fdf-fcd774738a38
    spec:
      replicas: 0
      selector:
        matchLabels:
          app: worker
          pod-template-hash: 98c8769464
      template:
        metadata:
          labels:
            app: worker
            pod-template-hash: 98c8769464
        spec:
          containers:
          - envFrom:
            - configMapRef:
                name: settings-db8521754d
            - secretRef:
                name: key-cbbfedef82
            image: worker:1
            imagePullPolicy: IfNotPresent
            name: worker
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
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 170b3624b3
        kubeconvoy.dev/canary-of: worker
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/template-hash: b66cbe7922
      creationTimestamp: "2025-01-01T00:00:11Z"
      generation: 1
      labels:
        app: worker
        kubeconvoy.dev/canary: b66cbe7922
        pod-template-hash: 7987766cf6
      name: worker-canary-b66cbe7922-7987766cf6
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: worker-canary-b66cbe7922
        uid: 381a126f-c1cf-3433-7b3b-c43d7f30d663
      uid: 17660344-8ba4-f680-b2af-2d02aa2b66e8
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: worker
          kubeconvoy.dev/canary: b66cbe7922
          pod-template-hash: 7987766cf6
      template:
        metadata:
          labels:
            app: worker
            kubeconvoy.dev/canary: b66cbe7922
            pod-template-hash: 7987766cf6
        spec:
          containers:
          - envFrom:
            - configMapRef:
                name: settings-11abc515ba
            - secretRef:
                name: key-cbbfedef82
            image: worker:2
            imagePullPolicy: IfNotPresent
            name: worker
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
        kubeconvoy.dev/applied-hash: db1a8c3ebb
        kubeconvoy.dev/decision: "6"
        kubeconvoy.dev/hook: '{"event":"BeforeUpgrade","hash":"4bb415fc27","fleet":true}'
        kubeconvoy.dev/job-of: migrate
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
      creationTimestamp: "2025-01-01T00:00:03Z"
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
        time: "2025-01-01T00:00:03Z"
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
        time: "2025-01-01T00:00:03Z"
      name: migrate-ee6df3a997
      namespace: default
      uid: e9c80966-c56f-a903-371d-14399f1ba30d
    spec:
      backoffLimit: 6
      completionMode: NonIndexed
      completions: 1
      manualSelector: false
      parallelism: 1
      podReplacementPolicy: TerminatingOrFailed
      selector:
        matchLabels:
          batch.kubernetes.io/controller-uid: e9c80966-c56f-a903-371d-14399f1ba30d
      suspend: false
      template:
        metadata:
          labels:
            batch.kubernetes.io/controller-uid: e9c80966-c56f-a903-371d-14399f1ba30d
            batch.kubernetes.io/job-name: migrate-ee6df3a997
            controller-uid: e9c80966-c56f-a903-371d-14399f1ba30d
            job-name: migrate-ee6df3a997
        spec:
          containers:
          - image: migrate:2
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
      completionTime: "2025-01-01T00:00:11Z"
      conditions:
      - lastProbeTime: "2025-01-01T00:00:03Z"
        lastTransitionTime: "2025-01-01T00:00:03Z"
        message: Job resumed
        reason: JobResumed
        status: "False"
        type: Suspended
      - lastProbeTime: "2025-01-01T00:00:11Z"
        lastTransitionTime: "2025-01-01T00:00:11Z"
        message: Reached expected number of succeeded pods
        reason: CompletionsReached
        status: "True"
        type: SuccessCriteriaMet
      - lastProbeTime: "2025-01-01T00:00:11Z"
        lastTransitionTime: "2025-01-01T00:00:11Z"
        message: Reached expected number of succeeded pods
        reason: CompletionsReached
        status: "True"
        type: Complete
      ready: 0
      startTime: "2025-01-01T00:00:03Z"
      succeeded: 1
      terminating: 0
      uncountedTerminatedPods: {}
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:03Z"
      generateName: migrate-ee6df3a997-
      generation: 1
      labels:
        batch.kubernetes.io/controller-uid: e9c80966-c56f-a903-371d-14399f1ba30d
        batch.kubernetes.io/job-name: migrate-ee6df3a997
        controller-uid: e9c80966-c56f-a903-371d-14399f1ba30d
        job-name: migrate-ee6df3a997
      name: migrate-ee6df3a997-fd87d
      namespace: default
      ownerReferences:
      - apiVersion: batch/v1
        blockOwnerDeletion: true
        controller: true
        kind: Job
        name: migrate-ee6df3a997
        uid: e9c80966-c56f-a903-371d-14399f1ba30d
      uid: 830f2b27-8544-02cc-aa1e-317177a8cffc
    spec:
      containers:
      - image: migrate:2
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
        lastTransitionTime: "2025-01-01T00:00:06Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:11Z"
        status: "False"
        type: Ready
      containerStatuses:
      - image: migrate:2
        imageID: ""
        lastState: {}
        name: job
        ready: false
        restartCount: 0
        state:
          terminated:
            exitCode: 0
            finishedAt: "2025-01-01T00:00:11Z"
            reason: Completed
            startedAt: "2025-01-01T00:00:06Z"
      phase: Succeeded
      podIP: 10.139.158.214
      podIPs:
      - ip: 10.139.158.214
      startTime: "2025-01-01T00:00:06Z"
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
        uid: 72edaa09-c96f-aa66-231e-74a769139cf5
      uid: 2632e48a-9dcb-7723-f5a2-cbcaa5c6e3b8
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
      creationTimestamp: "2025-01-01T00:00:11Z"
      generateName: web-canary-f52f1c367a-ccd89bf697-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/canary: f52f1c367a
        pod-template-hash: ccd89bf697
      name: web-canary-f52f1c367a-ccd89bf697-4cd94
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-canary-f52f1c367a-ccd89bf697
        uid: 3768e57c-15a5-a1bb-194c-3c00aa5df5b6
      uid: 9e2ad4af-e13e-1a0b-a16f-867b20f16093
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
      nodeName: node-3
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:14Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:14Z"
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
            startedAt: "2025-01-01T00:00:14Z"
      phase: Running
      podIP: 10.137.184.118
      podIPs:
      - ip: 10.137.184.118
      startTime: "2025-01-01T00:00:14Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:11Z"
      generateName: worker-canary-b66cbe7922-7987766cf6-
      generation: 1
      labels:
        app: worker
        kubeconvoy.dev/canary: b66cbe7922
        pod-template-hash: 7987766cf6
      name: worker-canary-b66cbe7922-7987766cf6-596d6
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: worker-canary-b66cbe7922-7987766cf6
        uid: 17660344-8ba4-f680-b2af-2d02aa2b66e8
      uid: cc43cd80-d703-9186-d0c0-868b7ae9959b
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: settings-11abc515ba
        - secretRef:
            name: key-cbbfedef82
        image: worker:2
        imagePullPolicy: IfNotPresent
        name: worker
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
        lastTransitionTime: "2025-01-01T00:00:14Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:14Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: worker:2
        imageID: ""
        lastState: {}
        name: worker
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:14Z"
      phase: Running
      podIP: 10.129.176.120
      podIPs:
      - ip: 10.129.176.120
      startTime: "2025-01-01T00:00:14Z"
  hub:
  - apiVersion: v1
    data:
      key: V1JPVUlHTk9VWUhCRllRRTVTQlczVUo2WDc=
    immutable: true
    kind: Secret
    metadata:
      annotations:
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:key: {}
          f:immutable: {}
          f:metadata:
            f:annotations:
              .: {}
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
      name: web-9a0141e913
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Rollout
        name: web
        uid: uid-of-web
      uid: 59be7352-d17a-3d2c-0590-803448988a4c
    type: kubeconvoy.dev/secret-key
  - apiVersion: v1
    data:
      ssh-privatekey: bm90IGEga2V5
    immutable: true
    kind: Secret
    metadata:
      annotations:
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/secret-hash: cbbfedef82
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:ssh-privatekey: {}
          f:immutable: {}
          f:metadata:
            f:annotations:
              .: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/secret-hash: {}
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
      name: web-df19014c66
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Rollout
        name: web
        uid: uid-of-web
      uid: 4705c335-837a-44fd-f1f7-e5ea22b5d1be
    type: kubeconvoy.dev/secret-version
  - apiVersion: apps/v1
    data:
      hooks:
      - events:
        - BeforeUpgrade
        job:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: migrate
            namespace: default
          spec:
            template:
              spec:
                containers:
                - image: migrate:1
                  name: job
                restartPolicy: Never
        scope: Fleet
      - events:
        - AfterUpgrade
        job:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: smoke
            namespace: default
          spec:
            template:
              spec:
                containers:
                - image: smoke:1
                  name: job
                restartPolicy: Never
      objects:
      - apiVersion: v1
        kind: Secret
        metadata:
          name: key
          namespace: default
      - apiVersion: v1
        data:
          hosts.yml: 'v1: {}'
        kind: ConfigMap
        metadata:
          name: settings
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
      versioned:
      - kind: ConfigMap
        name: settings
      - hash: cbbfedef82
        kind: Secret
        name: key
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
      workloads:
      - manifest:
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            name: worker
            namespace: default
          spec:
            replicas: 1
            selector:
              matchLabels:
                app: worker
            template:
              metadata:
                labels:
                  app: worker
              spec:
                containers:
                - envFrom:
                  - configMapRef:
                      name: settings
                  - secretRef:
                      name: key
                  image: worker:1
                  name: worker
    kind: ControllerRevision
    metadata:
      annotations:
        kubeconvoy.dev/decision: "3"
        kubeconvoy.dev/has-secrets: "true"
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
              f:kubeconvoy.dev/has-secrets: {}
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
      name: web-99829861c9
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Rollout
        name: web
        uid: uid-of-web
      uid: f803c2aa-d453-a3be-9eaa-c390dc0bc033
    revision: 1
  - apiVersion: apps/v1
    data:
      hooks:
      - events:
        - BeforeUpgrade
        job:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: migrate
            namespace: default
          spec:
            template:
              spec:
                containers:
                - image: migrate:2
                  name: job
                restartPolicy: Never
        scope: Fleet
      - events:
        - AfterUpgrade
        job:
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: smoke
            namespace: default
          spec:
            template:
              spec:
                containers:
                - image: smoke:2
                  name: job
                restartPolicy: Never
      objects:
      - apiVersion: v1
        kind: Secret
        metadata:
          name: key
          namespace: default
      - apiVersion: v1
        data:
          hosts.yml: 'v2: {}'
        kind: ConfigMap
        metadata:
          name: settings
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
      versioned:
      - kind: ConfigMap
        name: settings
      - hash: cbbfedef82
        kind: Secret
        name: key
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
      workloads:
      - manifest:
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            name: worker
            namespace: default
          spec:
            replicas: 1
            selector:
              matchLabels:
                app: worker
            template:
              metadata:
                labels:
                  app: worker
              spec:
                containers:
                - envFrom:
                  - configMapRef:
                      name: settings
                  - secretRef:
                      name: key
                  image: worker:2
                  name: worker
    kind: ControllerRevision
    metadata:
      annotations:
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/decision-note: '{"hooks":[{"event":"BeforeInstall","hash":"7cdd3c05f0","outcome":"Succeeded"},{"event":"AfterInstall","hash":"7cdd3c05f0","outcome":"Succeeded"},{"event":"BeforeUpgrade","hash":"4bb415fc27","outcome":"Succeeded"},{"event":"AfterUpgrade","hash":"4bb415fc27","outcome":"Succeeded"}]}'
        kubeconvoy.dev/has-secrets: "true"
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
              f:kubeconvoy.dev/decision-note: {}
              f:kubeconvoy.dev/has-secrets: {}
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
        time: "2025-01-01T00:00:11Z"
      name: web-e3511387c6
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Rollout
        name: web
        uid: uid-of-web
      uid: 87963fa4-2dcc-64e6-e96c-4b8f6c1456ea
    revision: 2
  us:
  - apiVersion: v1
    data:
      hosts.yml: 'v2: {}'
    kind: ConfigMap
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: b789387e5e
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/version-of: settings
      creationTimestamp: "2025-01-01T00:00:11Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:hosts.yml: {}
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
              f:kubeconvoy.dev/version-of: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:11Z"
      name: settings-11abc515ba
      namespace: default
      uid: 51b2a658-0e2a-d9db-cf74-bee73de61ebd
  - apiVersion: v1
    data:
      hosts.yml: 'v1: {}'
    kind: ConfigMap
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: 48f2bdd7ad
        kubeconvoy.dev/decision: "2"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
        kubeconvoy.dev/version-of: settings
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/owner: uid-of-web
        kubeconvoy.dev/package: rollout
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            f:hosts.yml: {}
          f:metadata:
            f:annotations:
              f:kubeconvoy.dev/applied-hash: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/revision: {}
              f:kubeconvoy.dev/version-of: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:00Z"
      name: settings-db8521754d
      namespace: default
      uid: 9d95ac5a-29a5-212e-8186-348c74c986ac
  - apiVersion: v1
    data:
      ssh-privatekey: bm90IGEga2V5
    kind: Secret
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: ad29773f30
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/version-of: key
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
              f:kubeconvoy.dev/version-of: {}
            f:labels:
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Apply
        time: "2025-01-01T00:00:11Z"
      name: key-cbbfedef82
      namespace: default
      uid: 102ace15-34a7-fc63-9a9d-8fbc05c5add3
    type: Opaque
  - apiVersion: v1
    kind: Service
    metadata:
      annotations:
        kubeconvoy.dev/applied-hash: ec7a75aac9
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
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
        time: "2025-01-01T00:00:11Z"
      name: web
      namespace: default
      uid: 88cec025-386e-c642-706c-941d638cc943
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
        kubeconvoy.dev/applied-hash: 035b802d2c
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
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
        time: "2025-01-01T00:00:14Z"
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
      uid: 4ad90f5d-a91f-9383-16bb-56a962ad5572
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
        kubeconvoy.dev/applied-hash: 4658fa8860
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:11Z"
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
        time: "2025-01-01T00:00:11Z"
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
        time: "2025-01-01T00:00:11Z"
      name: web-canary-f52f1c367a
      namespace: default
      uid: 436f3420-b616-8cad-5f1b-bc13f12646e2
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
      - lastTransitionTime: "2025-01-01T00:00:11Z"
        lastUpdateTime: "2025-01-01T00:00:14Z"
        message: ReplicaSet "web-canary-f52f1c367a-ccd89bf697" has successfully progressed.
        reason: NewReplicaSetAvailable
        status: "True"
        type: Progressing
      - lastTransitionTime: "2025-01-01T00:00:14Z"
        lastUpdateTime: "2025-01-01T00:00:14Z"
        message: Deployment has minimum availability.
        reason: MinimumReplicasAvailable
        status: "True"
        type: Available
      observedGeneration: 1
      readyReplicas: 1
      replicas: 1
      updatedReplicas: 1
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      annotations:
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 79330c2f55
        kubeconvoy.dev/decision: "2"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
        kubeconvoy.dev/template-hash: 0fbe2e1eb6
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
                  k:{"name":"worker"}:
                    .: {}
                    f:envFrom: {}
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
      name: worker
      namespace: default
      uid: dd43f89e-ae2a-a9b2-a6e2-ff4264a2e75f
    spec:
      progressDeadlineSeconds: 600
      replicas: 1
      revisionHistoryLimit: 10
      selector:
        matchLabels:
          app: worker
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
        type: RollingUpdate
      template:
        metadata:
          labels:
            app: worker
        spec:
          containers:
          - envFrom:
            - configMapRef:
                name: settings-db8521754d
            - secretRef:
                name: key-cbbfedef82
            image: worker:1
            imagePullPolicy: IfNotPresent
            name: worker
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
        message: ReplicaSet "worker-98c8769464" has successfully progressed.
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
        kubeconvoy.dev/applied-hash: 035b802d2c
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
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
        uid: 4ad90f5d-a91f-9383-16bb-56a962ad5572
      uid: 56961e99-b047-7051-cb57-8b91bd6171be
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
        kubeconvoy.dev/applied-hash: 4658fa8860
        kubeconvoy.dev/canary-of: web
        kubeconvoy.dev/decision: "7"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-e3511387c6
        kubeconvoy.dev/template-hash: f52f1c367a
      creationTimestamp: "2025-01-01T00:00:11Z"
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
        uid: 436f3420-b616-8cad-5f1b-bc13f12646e2
      uid: 9735c427-5084-60bd-9652-d678644b954b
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
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata:
      annotations:
        deployment.kubernetes.io/desired-replicas: "1"
        deployment.kubernetes.io/max-replicas: "2"
        deployment.kubernetes.io/revision: "1"
        kubeconvoy.dev/applied-hash: 79330c2f55
        kubeconvoy.dev/decision: "2"
        kubeconvoy.dev/owner-name: Rollout.example.com/default/web
        kubeconvoy.dev/revision: web-99829861c9
        kubeconvoy.dev/template-hash: 0fbe2e1eb6
      creationTimestamp: "2025-01-01T00:00:00Z"
      generation: 1
      labels:
        app: worker
        pod-template-hash: 98c8769464
      name: worker-98c8769464
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: Deployment
        name: worker
        uid: dd43f89e-ae2a-a9b2-a6e2-ff4264a2e75f
      uid: 5bc354d1-3701-62c7-e076-0b4959a77766
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: worker
          pod-template-hash: 98c8769464
      template:
        metadata:
          labels:
            app: worker
            pod-template-hash: 98c8769464
        spec:
          containers:
          - envFrom:
            - configMapRef:
                name: settings-db8521754d
            - secretRef:
                name: key-cbbfedef82
            image: worker:1
            imagePullPolicy: IfNotPresent
            name: worker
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
        uid: 56961e99-b047-7051-cb57-8b91bd6171be
      uid: b2df451d-ac01-d825-b983-820b80f5bb72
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
      creationTimestamp: "2025-01-01T00:00:11Z"
      generateName: web-canary-f52f1c367a-ccd89bf697-
      generation: 1
      labels:
        app: web
        kubeconvoy.dev/canary: f52f1c367a
        pod-template-hash: ccd89bf697
      name: web-canary-f52f1c367a-ccd89bf697-7b68c
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: web-canary-f52f1c367a-ccd89bf697
        uid: 9735c427-5084-60bd-9652-d678644b954b
      uid: 750575c3-426b-c6c9-da2f-ad25f6de524f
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
      nodeName: node-2
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:14Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:14Z"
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
            startedAt: "2025-01-01T00:00:14Z"
      phase: Running
      podIP: 10.139.193.160
      podIPs:
      - ip: 10.139.193.160
      startTime: "2025-01-01T00:00:14Z"
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      generateName: worker-98c8769464-
      generation: 1
      labels:
        app: worker
        pod-template-hash: 98c8769464
      name: worker-98c8769464-b4858
      namespace: default
      ownerReferences:
      - apiVersion: apps/v1
        blockOwnerDeletion: true
        controller: true
        kind: ReplicaSet
        name: worker-98c8769464
        uid: 5bc354d1-3701-62c7-e076-0b4959a77766
      uid: e0bd86f1-e365-4e3a-cb23-46ee006909fb
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: settings-db8521754d
        - secretRef:
            name: key-cbbfedef82
        image: worker:1
        imagePullPolicy: IfNotPresent
        name: worker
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
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:03Z"
        status: "True"
        type: Ready
      containerStatuses:
      - image: worker:1
        imageID: ""
        lastState: {}
        name: worker
        ready: true
        restartCount: 0
        state:
          running:
            startedAt: "2025-01-01T00:00:03Z"
      phase: Running
      podIP: 10.143.62.230
      podIPs:
      - ip: 10.143.62.230
      startTime: "2025-01-01T00:00:03Z"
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
    drift:
      ignore:
      - jsonPointers:
        - /spec/type
        kind: Service
    fastUndoRevisions: 1
    hooks:
    - events:
      - BeforeUpgrade
      job:
        apiVersion: batch/v1
        kind: Job
        metadata:
          annotations: {}
          name: migrate
        spec:
          template:
            spec:
              containers:
              - image: migrate:2
                name: job
              restartPolicy: Never
      scope: Fleet
    - events:
      - AfterUpgrade
      job:
        apiVersion: batch/v1
        kind: Job
        metadata:
          annotations: {}
          name: smoke
        spec:
          template:
            spec:
              containers:
              - image: smoke:2
                name: job
              restartPolicy: Never
    objects:
    - apiVersion: v1
      kind: Service
      metadata:
        name: web
      spec:
        ports:
        - port: 80
        selector:
          app: web
    - apiVersion: v1
      data:
        hosts.yml: 'v2: {}'
      kind: ConfigMap
      metadata:
        name: settings
    - apiVersion: v1
      data:
        ssh-privatekey: bm90IGEga2V5
      kind: Secret
      metadata:
        name: key
    steps:
    - approval: true
      replicas: 50%
    versioned:
    - kind: ConfigMap
      name: settings
    - kind: Secret
      name: key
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
    workloads:
    - manifest:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: worker
        spec:
          replicas: 1
          selector:
            matchLabels:
              app: worker
          template:
            metadata:
              labels:
                app: worker
            spec:
              containers:
              - envFrom:
                - configMapRef:
                    name: settings
                - secretRef:
                    name: key
                image: worker:2
                name: worker
  status:
    attempt:
      approval: e3511-4/1
      availableSince: "2025-01-01T00:00:14Z"
      deadline:
        clusters: 2
        remaining: 6
        spentSeconds: 3
      id: e3511-4
      phase: Stepping
      revision: web-e3511387c6
      step: 1
    availableReplicas: 6
    clusters:
    - availableReplicas: 2
      canary: 2
      health: Healthy
      hooks:
      - event: BeforeInstall
        hash: 7cdd3c05f0
        outcome: Succeeded
      - event: AfterInstall
        hash: 7cdd3c05f0
        outcome: Succeeded
      - event: BeforeUpgrade
        hash: 4bb415fc27
        outcome: Succeeded
      - event: AfterUpgrade
        hash: 4bb415fc27
        next: 1
      name: eu
      replicas: 2
      updatedReplicas: 1
      workloads:
      - availableReplicas: 2
        canary: 1
        kind: Deployment
        name: web
        replicas: 2
        sizing: Share
        updatedReplicas: 1
      - availableReplicas: 1
        canary: 1
        kind: Deployment
        name: worker
        replicas: 1
        updatedReplicas: 1
    - availableReplicas: 2
      canary: 1
      health: Healthy
      hooks:
      - event: BeforeInstall
        hash: 7cdd3c05f0
        outcome: Succeeded
      - event: AfterInstall
        hash: 7cdd3c05f0
        outcome: Succeeded
      - event: BeforeUpgrade
        hash: 4bb415fc27
        outcome: Succeeded
      - event: AfterUpgrade
        hash: 4bb415fc27
        next: 1
      name: us
      replicas: 2
      updatedReplicas: 1
      workloads:
      - availableReplicas: 2
        canary: 1
        kind: Deployment
        name: web
        replicas: 2
        sizing: Share
        updatedReplicas: 1
      - availableReplicas: 1
        kind: Deployment
        name: worker
        replicas: 1
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: 'step 1 of 1: waiting for approval e3511-4/1'
      observedGeneration: 2
      reason: AwaitingApproval
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:03Z"
      message: 'step 1 of 1: waiting for approval e3511-4/1'
      observedGeneration: 2
      reason: AwaitingApproval
      status: "True"
      type: Reconciling
    decision: 7
    health: Healthy
    history:
    - endTime: "2025-01-01T00:00:03Z"
      ending: Completed
      id: 99829-1
      revision: web-99829861c9
      startTime: "2025-01-01T00:00:00Z"
    - id: e3511-4
      revision: web-e3511387c6
      startTime: "2025-01-01T00:00:03Z"
    hooks:
    - event: BeforeInstall
      hash: 7cdd3c05f0
      outcome: Succeeded
    - event: AfterInstall
      hash: 7cdd3c05f0
      outcome: Succeeded
    - event: BeforeUpgrade
      hash: 4bb415fc27
      outcome: Succeeded
    - event: AfterUpgrade
      hash: 4bb415fc27
      outcome: Succeeded
    inventory:
    - apiVersion: v1
      kind: ConfigMap
      namespace: default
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
    replicas: 6
    stableRevision: web-99829861c9
    updatedReplicas: 3
time: "2025-01-01T00:01:14Z"
