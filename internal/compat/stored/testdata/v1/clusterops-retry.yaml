# Frozen: users have data like this. Never edit it or record it again.
objects:
  hub:
  - apiVersion: v1
    data:
      hosts.yml: 'all: {}'
    kind: ConfigMap
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:hosts.yml: {}
        manager: sim
        operation: Update
        time: "2025-01-01T00:00:00Z"
      name: settings
      namespace: default
      uid: 59be7352-d17a-3d2c-0590-803448988a4c
  - apiVersion: v1
    data:
      record.json: '{"finished":[{"id":"uid-of-first","uid":"uid-of-first","jobUID":"7a924a93-48b7-2ce2-2d01-0df6de0aaf0f","jobNamespace":"default","jobName":"first-537819e784","outcome":"Failed"}]}'
    kind: ConfigMap
    metadata:
      creationTimestamp: "2025-01-01T00:00:00Z"
      labels:
        kubeconvoy.dev/package: clusterops
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:record.json: {}
          f:metadata:
            f:labels:
              .: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:05Z"
      name: convoy-queue-prod-e55459d2b1
      namespace: kube-system
      uid: 4705c335-837a-44fd-f1f7-e5ea22b5d1be
  - apiVersion: v1
    data:
      record.json: '{"owner":"Operation.example.com/default/first","jobUID":"7a924a93-48b7-2ce2-2d01-0df6de0aaf0f","digest":"sha256:219d153d9c0db8c84a7ce32ffd8e76d3306e7cc29c8ba0c5585307cea2b8b089","outcome":"Failed"}'
    kind: ConfigMap
    metadata:
      creationTimestamp: "2025-01-01T00:00:02Z"
      labels:
        kubeconvoy.dev/package: clusterops
      managedFields:
      - apiVersion: v1
        fieldsType: FieldsV1
        fieldsV1:
          f:data:
            .: {}
            f:record.json: {}
          f:metadata:
            f:labels:
              .: {}
              f:kubeconvoy.dev/package: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:05Z"
      name: convoy-run-prod-2c4f5c1185448d56d096
      namespace: kube-system
      uid: 896c0851-6db2-f29c-9f13-bcdd534d05e3
  - apiVersion: batch/v1
    kind: Job
    metadata:
      annotations:
        kubeconvoy.dev/cluster: prod
        kubeconvoy.dev/decision: "0"
        kubeconvoy.dev/digest: sha256:219d153d9c0db8c84a7ce32ffd8e76d3306e7cc29c8ba0c5585307cea2b8b089
        kubeconvoy.dev/owner-name: Operation.example.com/default/first
        kubeconvoy.dev/run-key: convoy-run-prod-2c4f5c1185448d56d096
        kubeconvoy.dev/started: "true"
      creationTimestamp: "2025-01-01T00:00:02Z"
      generation: 2
      labels:
        kubeconvoy.dev/owner: uid-of-first
        kubeconvoy.dev/package: clusterops
        kubeconvoy.dev/queue: convoy-queue-prod-e55459d2b1
      managedFields:
      - apiVersion: batch/v1
        fieldsType: FieldsV1
        fieldsV1:
          f:metadata:
            f:annotations:
              .: {}
              f:kubeconvoy.dev/cluster: {}
              f:kubeconvoy.dev/decision: {}
              f:kubeconvoy.dev/digest: {}
              f:kubeconvoy.dev/owner-name: {}
              f:kubeconvoy.dev/run-key: {}
              f:kubeconvoy.dev/started: {}
            f:labels:
              .: {}
              f:kubeconvoy.dev/owner: {}
              f:kubeconvoy.dev/package: {}
              f:kubeconvoy.dev/queue: {}
            f:ownerReferences:
              .: {}
              k:{"uid":"uid-of-first"}: {}
          f:spec:
            f:activeDeadlineSeconds: {}
            f:backoffLimit: {}
            f:completionMode: {}
            f:completions: {}
            f:manualSelector: {}
            f:parallelism: {}
            f:podReplacementPolicy: {}
            f:suspend: {}
            f:template:
              f:metadata:
                f:labels:
                  .: {}
                  f:kubeconvoy.dev/owner: {}
                  f:kubeconvoy.dev/package: {}
                  f:kubeconvoy.dev/queue: {}
              f:spec:
                f:automountServiceAccountToken: {}
                f:containers:
                  k:{"name":"commands"}:
                    .: {}
                    f:command: {}
                    f:env:
                      .: {}
                      k:{"name":"CLUSTER_NAME"}:
                        .: {}
                        f:name: {}
                        f:value: {}
                    f:image: {}
                    f:imagePullPolicy: {}
                    f:name: {}
                    f:resources: {}
                    f:terminationMessagePath: {}
                    f:terminationMessagePolicy: {}
                    f:volumeMounts:
                      .: {}
                      k:{"mountPath":"/bin/entrypoint.sh"}:
                        .: {}
                        f:mountPath: {}
                        f:name: {}
                        f:readOnly: {}
                        f:subPath: {}
                      k:{"mountPath":"/conf/hosts.yml"}:
                        .: {}
                        f:mountPath: {}
                        f:name: {}
                        f:readOnly: {}
                        f:subPath: {}
                f:dnsPolicy: {}
                f:restartPolicy: {}
                f:schedulerName: {}
                f:securityContext: {}
                f:terminationGracePeriodSeconds: {}
                f:volumes:
                  .: {}
                  k:{"name":"files"}:
                    .: {}
                    f:name: {}
                    f:secret:
                      .: {}
                      f:defaultMode: {}
                      f:items: {}
                      f:secretName: {}
        manager: convoy
        operation: Update
        time: "2025-01-01T00:00:02Z"
      name: first-537819e784
      namespace: default
      ownerReferences:
      - apiVersion: example.com/v1
        kind: Operation
        name: first
        uid: uid-of-first
      uid: 7a924a93-48b7-2ce2-2d01-0df6de0aaf0f
    spec:
      activeDeadlineSeconds: 86400
      backoffLimit: 0
      completionMode: NonIndexed
      completions: 1
      manualSelector: false
      parallelism: 1
      podReplacementPolicy: Failed
      selector:
        matchLabels:
          batch.kubernetes.io/controller-uid: 7a924a93-48b7-2ce2-2d01-0df6de0aaf0f
      suspend: false
      template:
        metadata:
          labels:
            batch.kubernetes.io/controller-uid: 7a924a93-48b7-2ce2-2d01-0df6de0aaf0f
            batch.kubernetes.io/job-name: first-537819e784
            controller-uid: 7a924a93-48b7-2ce2-2d01-0df6de0aaf0f
            job-name: first-537819e784
            kubeconvoy.dev/owner: uid-of-first
            kubeconvoy.dev/package: clusterops
            kubeconvoy.dev/queue: convoy-queue-prod-e55459d2b1
        spec:
          automountServiceAccountToken: false
          containers:
          - command:
            - /bin/sh
            - /bin/entrypoint.sh
            env:
            - name: CLUSTER_NAME
              value: prod
            image: broken:1
            imagePullPolicy: IfNotPresent
            name: commands
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
            volumeMounts:
            - mountPath: /bin/entrypoint.sh
              name: files
              readOnly: true
              subPath: entrypoint.sh
            - mountPath: /conf/hosts.yml
              name: files
              readOnly: true
              subPath: hosts.yml
          dnsPolicy: ClusterFirst
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
          volumes:
          - name: files
            secret:
              defaultMode: 420
              items:
              - key: entrypoint.sh
                mode: 493
                path: entrypoint.sh
              - key: hosts.yml
                mode: 420
                path: hosts.yml
              secretName: first-537819e784
    status:
      conditions:
      - lastProbeTime: "2025-01-01T00:00:02Z"
        lastTransitionTime: "2025-01-01T00:00:02Z"
        message: Job resumed
        reason: JobResumed
        status: "False"
        type: Suspended
      - lastProbeTime: "2025-01-01T00:00:05Z"
        lastTransitionTime: "2025-01-01T00:00:05Z"
        message: Job has reached the specified backoff limit
        reason: BackoffLimitExceeded
        status: "True"
        type: FailureTarget
      - lastProbeTime: "2025-01-01T00:00:05Z"
        lastTransitionTime: "2025-01-01T00:00:05Z"
        message: Job has reached the specified backoff limit
        reason: BackoffLimitExceeded
        status: "True"
        type: Failed
      failed: 1
      ready: 0
      startTime: "2025-01-01T00:00:02Z"
      terminating: 0
      uncountedTerminatedPods: {}
  - apiVersion: v1
    kind: Pod
    metadata:
      creationTimestamp: "2025-01-01T00:00:02Z"
      generateName: first-537819e784-
      generation: 1
      labels:
        batch.kubernetes.io/controller-uid: 7a924a93-48b7-2ce2-2d01-0df6de0aaf0f
        batch.kubernetes.io/job-name: first-537819e784
        controller-uid: 7a924a93-48b7-2ce2-2d01-0df6de0aaf0f
        job-name: first-537819e784
        kubeconvoy.dev/owner: uid-of-first
        kubeconvoy.dev/package: clusterops
        kubeconvoy.dev/queue: convoy-queue-prod-e55459d2b1
      name: first-537819e784-88888
      namespace: default
      ownerReferences:
      - apiVersion: batch/v1
        blockOwnerDeletion: true
        controller: true
        kind: Job
        name: first-537819e784
        uid: 7a924a93-48b7-2ce2-2d01-0df6de0aaf0f
      uid: a8d40047-b3d5-805c-f802-55bed5416e8a
    spec:
      automountServiceAccountToken: false
      containers:
      - command:
        - /bin/sh
        - /bin/entrypoint.sh
        env:
        - name: CLUSTER_NAME
          value: prod
        image: broken:1
        imagePullPolicy: IfNotPresent
        name: commands
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /bin/entrypoint.sh
          name: files
          readOnly: true
          subPath: entrypoint.sh
        - mountPath: /conf/hosts.yml
          name: files
          readOnly: true
          subPath: hosts.yml
      dnsPolicy: ClusterFirst
      enableServiceLinks: true
      nodeName: node-2
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - name: files
        secret:
          defaultMode: 420
          items:
          - key: entrypoint.sh
            mode: 493
            path: entrypoint.sh
          - key: hosts.yml
            mode: 420
            path: hosts.yml
          secretName: first-537819e784
    status:
      conditions:
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:05Z"
        status: "True"
        type: PodScheduled
      - lastProbeTime: null
        lastTransitionTime: "2025-01-01T00:00:05Z"
        status: "False"
        type: Ready
      containerStatuses:
      - image: broken:1
        imageID: ""
        lastState: {}
        name: commands
        ready: false
        restartCount: 0
        state:
          terminated:
            exitCode: 1
            finishedAt: "2025-01-01T00:00:05Z"
            reason: Error
            startedAt: "2025-01-01T00:00:05Z"
      phase: Failed
      podIP: 10.142.35.126
      podIPs:
      - ip: 10.142.35.126
      startTime: "2025-01-01T00:00:05Z"
resources:
- apiVersion: example.com/v1
  kind: Operation
  metadata:
    creationTimestamp: "2025-01-01T00:00:05Z"
    generation: 1
    name: second
    namespace: default
    uid: uid-of-second
  spec:
    action:
      command: upgrade
    cluster: prod
    image: mended:1
    inputs:
      inventory:
        configMap: settings
    runKey: upgrade
    try: 1
    window:
      freezes:
      - from: 2025-01-01T00:00
        to: 2025-01-01T00:03
      timeZone: UTC
  status:
    cluster: prod
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:05Z"
      message: it waits for its window, which opens at 2025-01-01T00:03:00Z
      observedGeneration: 1
      reason: AwaitingWindow
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:05Z"
      message: it waits for its window, which opens at 2025-01-01T00:03:00Z
      observedGeneration: 1
      reason: AwaitingWindow
      status: "True"
      type: Reconciling
    message: it waits for its window, which opens at 2025-01-01T00:03:00Z
    observedGeneration: 1
    phase: Pending
    reason: AwaitingWindow
time: "2025-01-01T00:00:05Z"
