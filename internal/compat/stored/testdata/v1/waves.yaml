# Frozen: users have data like this. Never edit it or record it again.
objects: {}
resources:
- apiVersion: example.com/v1
  kind: Waves
  metadata:
    creationTimestamp: "2025-01-01T00:00:00Z"
    generation: 1
    name: web
    namespace: default
    uid: uid-of-web
  spec:
    clusterOrder:
    - c
    maxFailedClusters: 1
    waves:
    - count: 1
      soakSeconds: 5
    - approval: true
      count: 50%
  status:
    attempt:
      approval: 31c3f-1/2
      availableSince: "2025-01-01T00:00:05Z"
      id: 31c3f-1
      phase: Stepping
      revision: "2"
      step: 2
    clusters:
    - finished: true
      name: a
      version: "2"
    - name: b
      reason: AwaitingTurn
    - finished: true
      name: c
      version: "2"
    - name: d
      reason: AwaitingTurn
    conditions:
    - lastTransitionTime: "2025-01-01T00:00:00Z"
      message: 'wave 2 of 2: waiting for approval 31c3f-1/2'
      observedGeneration: 1
      reason: AwaitingApproval
      status: "False"
      type: Ready
    - lastTransitionTime: "2025-01-01T00:00:00Z"
      message: 'wave 2 of 2: waiting for approval 31c3f-1/2'
      observedGeneration: 1
      reason: AwaitingApproval
      status: "True"
      type: Reconciling
    decision: 2
    observedGeneration: 1
time: "2025-01-01T00:00:05Z"
