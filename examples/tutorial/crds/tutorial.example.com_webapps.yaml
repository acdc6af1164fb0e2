---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: webapps.tutorial.example.com
spec:
  group: tutorial.example.com
  names:
    kind: WebApp
    listKind: WebAppList
    plural: webapps
    singular: webapp
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: State
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: WebApp is one image that runs in several clusters.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: WebAppSpec is what a user writes.
            properties:
              image:
                type: string
              replicas:
                additionalProperties:
                  format: int32
                  type: integer
                description: Replicas is the number of pods in each cluster, by the
                  cluster's name.
                type: object
              steps:
                description: Steps are those that a new image takes.
                items:
                  description: |-
                    Step is one stage of a rollout. It passes once its pods are available, have
                    stayed so through the soak, its gates pass, and it has its approval.
                  properties:
                    approval:
                      description: Approval makes the step wait to be approved.
                      type: boolean
                    checks:
                      description: Checks begin with this step, and go on until the
                        attempt ends. A spec may have 16.
                      items:
                        description: |-
                          Check is a [Gate] with arguments and a memory. It is asked from its step's first
                          available pod until the attempt ends, so every later step and the promotion need
                          its Pass too.
                        properties:
                          args:
                            description: Args are for the gate. A change to them starts
                              the check afresh.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          gate:
                            description: Gate is a name in [Reconciler.Gates].
                            type: string
                          name:
                            description: Name is unique among the spec's checks.
                            maxLength: 63
                            type: string
                        required:
                        - gate
                        - name
                        type: object
                      maxItems: 16
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    clusters:
                      description: |-
                        Clusters are those that the step aims at. The others stay as earlier steps
                        left them. The default is all.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                        names:
                          description: Names, unless empty, must have the cluster's
                            name.
                          items:
                            type: string
                          maxItems: 5000
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                      x-kubernetes-map-type: atomic
                    distribution:
                      description: Distribution spreads the pods over those clusters.
                      properties:
                        mode:
                          description: |-
                            Mode is Proportional to the shares (the default), Equal, Weighted, or
                            Sequential, which fills one cluster after another in the order listed.
                          enum:
                          - Proportional
                          - Equal
                          - Weighted
                          - Sequential
                          type: string
                        weights:
                          additionalProperties:
                            format: int64
                            type: integer
                          description: |-
                            Weights, by cluster name, are for the Weighted mode. A cluster with no
                            weight gets only what the others cannot hold.
                          maxProperties: 5000
                          type: object
                      type: object
                    gates:
                      description: Gates name checks in [Reconciler.Gates].
                      items:
                        type: string
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    maxUnavailable:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        MaxUnavailable is how many of the updated pods may be unavailable when the step
                        passes: a count, or a percent, rounded down. Each cluster needs at least one that is
                        available. That of the last step also holds for a DaemonSet's promotion.
                      x-kubernetes-int-or-string: true
                    replicas:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        Replicas is how many pods run the new revision, in all the step's clusters
                        together: a count, or a percent such as "10%", rounded up. For a workload
                        that is updated cluster by cluster, it counts clusters. A step never takes
                        back what an earlier one updated.
                      x-kubernetes-int-or-string: true
                    soakSeconds:
                      description: SoakSeconds is how long the step's pods must stay
                        available.
                      format: int32
                      minimum: 0
                      type: integer
                    weight:
                      description: |-
                        Weight is the percent of requests that the updated pods get in each of those
                        clusters. It needs [Spec.Traffic]. The default is their percent of the pods.
                      format: int32
                      maximum: 100
                      minimum: 0
                      type: integer
                  required:
                  - replicas
                  type: object
                type: array
            required:
            - image
            - replicas
            type: object
          status:
            description: |-
              Status is what a rollout has decided, and what it last saw. Embed it inline
              in a custom resource's status, and hand it back on the next pass.
            properties:
              attempt:
                description: Attempt is the rollout that is under way, or was aborted.
                properties:
                  approval:
                    description: |-
                      Approval is set while the current step needs an approval: it is the value
                      that gives it.
                    type: string
                  availableSince:
                    description: |-
                      AvailableSince is when the step's pods last became available. The soak
                      is counted from it.
                    format: date-time
                    type: string
                  deadline:
                    description: Deadline is the state of the progress deadline.
                    properties:
                      clusters:
                        description: Clusters is how many clusters answered when that
                          was counted.
                        format: int32
                        type: integer
                      remaining:
                        description: Remaining is the fewest pods that the step has
                          been short of.
                        format: int32
                        type: integer
                      runningSince:
                        description: RunningSince is when the stopwatch last started.
                          It is unset while stopped.
                        format: date-time
                        type: string
                      spentSeconds:
                        description: SpentSeconds is the time counted before that.
                        format: int32
                        type: integer
                    type: object
                  id:
                    description: ID names the attempt in an abort or a retry. A retry
                      gets a new one.
                    type: string
                  message:
                    description: Message says it in full.
                    type: string
                  phase:
                    description: Phase is Stepping, Promoting or Aborted.
                    enum:
                    - Stepping
                    - Promoting
                    - Aborted
                    type: string
                  reason:
                    description: Reason says, in a word, why the attempt was aborted.
                    type: string
                  revision:
                    description: Revision names the ControllerRevision being rolled
                      out.
                    type: string
                  skipsSteps:
                    description: SkipsSteps says that it was promoted on request,
                      or returns to a recently stable revision.
                    type: boolean
                  step:
                    description: Step is the current step, or the last one reached,
                      counted from 1.
                    format: int32
                    type: integer
                required:
                - id
                - phase
                - revision
                type: object
              availableReplicas:
                description: AvailableReplicas is the number of available pods of
                  any revision.
                format: int32
                type: integer
              checks:
                description: Checks are the last answers of the attempt's checks.
                items:
                  description: CheckStatus is the last answer of a [Check].
                  properties:
                    hash:
                      description: Hash identifies the gate and the arguments that
                        it is about.
                      type: string
                    message:
                      type: string
                    name:
                      type: string
                    nextTime:
                      format: date-time
                      type: string
                    passed:
                      description: Passed says that the verdict was Pass.
                      type: boolean
                    state:
                      description: State is the gate's own.
                      maxLength: 16384
                      type: string
                    time:
                      description: |-
                        Time is when the gate was asked, and NextTime when it will be again. They are unset
                        for a gate that is asked on every pass.
                      format: date-time
                      type: string
                  required:
                  - hash
                  - name
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              clusters:
                description: Clusters has a row for each cluster that may hold objects,
                  sorted by name.
                items:
                  description: ClusterStatus is one cluster's part of the plan, and
                    what was seen there.
                  properties:
                    availableReplicas:
                      description: AvailableReplicas is the number of available pods
                        of any revision.
                      format: int32
                      type: integer
                    canary:
                      description: Canary is the number of updated pods that the steps
                        allow here so far.
                      format: int32
                      type: integer
                    health:
                      description: Health is Healthy when all that is wanted for now
                        runs and is available.
                      enum:
                      - Healthy
                      - Progressing
                      - Degraded
                      - Unknown
                      type: string
                    hooks:
                      description: Hooks are the cluster's, for the last few revisions,
                        the newest last.
                      items:
                        description: |-
                          HookRun is how far a cluster, or the fleet, has come through the hooks of one event.
                          It outlives their Jobs, so that none runs twice.
                        properties:
                          cluster:
                            description: Cluster is where the fleet's next hook runs.
                              It is stored before the hook is made.
                            type: string
                          event:
                            description: HookEvent is a moment at which hooks run.
                            enum:
                            - BeforeInstall
                            - AfterInstall
                            - BeforeUpgrade
                            - AfterUpgrade
                            - OnAbort
                            - OnRollback
                            - BeforeDelete
                            type: string
                          hash:
                            description: Hash identifies the revision by what it runs.
                            type: string
                          next:
                            description: Next is the index of the first hook that
                              may have yet to run.
                            format: int32
                            type: integer
                          outcome:
                            description: Outcome is Succeeded once all hooks have,
                              and Failed or Retrying if the next one is.
                            enum:
                            - Succeeded
                            - Failed
                            - Retrying
                            type: string
                          uid:
                            description: UID is that of the next hook's Job. It is
                              stored before the Job is allowed to start.
                            type: string
                        required:
                        - event
                        - hash
                        type: object
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: atomic
                    jobs:
                      description: Jobs are the cluster's parts of [Status.Jobs],
                        the newest last.
                      items:
                        description: |-
                          JobRun is one cluster's part of a Job. It outlives the Job, so that the Job
                          never runs twice.
                        properties:
                          completions:
                            format: int32
                            type: integer
                          name:
                            type: string
                          outcome:
                            description: Outcome is empty until the Job has ended.
                            enum:
                            - Succeeded
                            - Failed
                            - Retrying
                            type: string
                          parallelism:
                            description: Parallelism is 0 in a cluster that has no
                              part.
                            format: int32
                            type: integer
                          uid:
                            description: UID is stored before the Job is allowed to
                              start.
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 3
                      type: array
                      x-kubernetes-list-type: atomic
                    message:
                      description: Message says it in full, for the first few such
                        clusters.
                      type: string
                    name:
                      maxLength: 253
                      type: string
                    ordinalStart:
                      description: OrdinalStart is the first of the cluster's ordinals.
                      format: int32
                      type: integer
                    overdue:
                      description: Overdue says that the cluster missed a deadline,
                        and was passed over.
                      type: boolean
                    promoted:
                      description: Promoted says that all pods here move to the attempt's
                        revision.
                      type: boolean
                    reason:
                      description: Reason says, in a word, why the cluster is not
                        healthy.
                      type: string
                    replicas:
                      description: |-
                        Replicas is the number of pods wanted: the share or, under an autoscaler, its
                        highest choice at the start of a step of this attempt.
                      format: int32
                      type: integer
                    stage:
                      description: Stage is set while the cluster joins or leaves
                        the fleet.
                      enum:
                      - Joining
                      - Leaving
                      - Removing
                      type: string
                    surplus:
                      description: |-
                        Surplus is how many pods the cluster keeps beyond its share, until other
                        clusters have available pods to replace them.
                      format: int32
                      type: integer
                    updatedReplicas:
                      description: UpdatedReplicas is the number of pods of the newest
                        revision.
                      format: int32
                      type: integer
                    weight:
                      description: Weight is the percent of requests that they are
                        to get, if a step set it.
                      format: int32
                      type: integer
                    workloads:
                      description: |-
                        Workloads has every workload, if a revision has several, or an order. The
                        row's own counts are then those of the share, and its Canary is the sum that the
                        step wants here, to which each workload comes in its turn.
                      items:
                        description: WorkloadStatus is one workload's part of a cluster's
                          row.
                        properties:
                          availableReplicas:
                            format: int32
                            type: integer
                          canary:
                            description: Canary is the number of updated pods that
                              it may have so far.
                            format: int32
                            type: integer
                          jobs:
                            description: Jobs are the last few runs of a Job among
                              [Spec.Workloads], the newest last.
                            items:
                              description: |-
                                JobRun is one cluster's part of a Job. It outlives the Job, so that the Job
                                never runs twice.
                              properties:
                                completions:
                                  format: int32
                                  type: integer
                                name:
                                  type: string
                                outcome:
                                  description: Outcome is empty until the Job has
                                    ended.
                                  enum:
                                  - Succeeded
                                  - Failed
                                  - Retrying
                                  type: string
                                parallelism:
                                  description: Parallelism is 0 in a cluster that
                                    has no part.
                                  format: int32
                                  type: integer
                                uid:
                                  description: UID is stored before the Job is allowed
                                    to start.
                                  type: string
                              required:
                              - name
                              type: object
                            maxItems: 3
                            type: array
                            x-kubernetes-list-type: atomic
                          kind:
                            type: string
                          name:
                            type: string
                          promoted:
                            description: Promoted says that all its pods move to the
                              attempt's revision.
                            type: boolean
                          replicas:
                            description: Replicas is the number of pods wanted. It
                              is 0 for a kind that has no replicas.
                            format: int32
                            type: integer
                          sizing:
                            description: Sizing is left out if it is Fixed.
                            enum:
                            - Fixed
                            - Share
                            - Autoscaled
                            type: string
                          updatedReplicas:
                            format: int32
                            type: integer
                        required:
                        - kind
                        - name
                        type: object
                      maxItems: 1002
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - name
                  type: object
                maxItems: 10000
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              conditions:
                description: Conditions are Ready, and while true Reconciling, Stalled,
                  Drifted and DisruptionsBlocked.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              decision:
                description: |-
                  Decision numbers the plan in this status. It rises whenever the plan
                  changes, and a plan is acted on only after it has been stored.
                format: int64
                type: integer
              health:
                description: Health is Healthy when all that is wanted for now runs
                  and is available.
                enum:
                - Healthy
                - Progressing
                - Degraded
                - Unknown
                type: string
              history:
                description: History has the last ten attempts, the newest last.
                items:
                  description: AttemptRecord is what happened to one attempt.
                  properties:
                    approvals:
                      items:
                        description: Approval is one that an attempt took.
                        properties:
                          all:
                            description: All says that it was for this and all later
                              steps.
                            type: boolean
                          by:
                            description: By is the [Commands.Approver].
                            type: string
                          step:
                            format: int32
                            type: integer
                          time:
                            format: date-time
                            type: string
                        required:
                        - step
                        - time
                        type: object
                      maxItems: 51
                      type: array
                      x-kubernetes-list-type: atomic
                    endTime:
                      description: EndTime and Ending are unset while it is under
                        way.
                      format: date-time
                      type: string
                    ending:
                      description: Ending is how an attempt ended.
                      enum:
                      - Completed
                      - Aborted
                      - Superseded
                      type: string
                    id:
                      type: string
                    message:
                      type: string
                    reason:
                      description: Reason and Message say why it was aborted.
                      type: string
                    revision:
                      type: string
                    startTime:
                      format: date-time
                      type: string
                  required:
                  - id
                  - revision
                  - startTime
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              hooks:
                description: Hooks are the fleet's, for the last few revisions, the
                  newest last.
                items:
                  description: |-
                    HookRun is how far a cluster, or the fleet, has come through the hooks of one event.
                    It outlives their Jobs, so that none runs twice.
                  properties:
                    cluster:
                      description: Cluster is where the fleet's next hook runs. It
                        is stored before the hook is made.
                      type: string
                    event:
                      description: HookEvent is a moment at which hooks run.
                      enum:
                      - BeforeInstall
                      - AfterInstall
                      - BeforeUpgrade
                      - AfterUpgrade
                      - OnAbort
                      - OnRollback
                      - BeforeDelete
                      type: string
                    hash:
                      description: Hash identifies the revision by what it runs.
                      type: string
                    next:
                      description: Next is the index of the first hook that may have
                        yet to run.
                      format: int32
                      type: integer
                    outcome:
                      description: Outcome is Succeeded once all hooks have, and Failed
                        or Retrying if the next one is.
                      enum:
                      - Succeeded
                      - Failed
                      - Retrying
                      type: string
                    uid:
                      description: UID is that of the next hook's Job. It is stored
                        before the Job is allowed to start.
                      type: string
                  required:
                  - event
                  - hash
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              inventory:
                description: Inventory says where delivered objects may be, so that
                  none is forgotten.
                items:
                  description: Collection is the objects of one kind in one namespace.
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    namespace:
                      type: string
                  required:
                  - apiVersion
                  - kind
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
              jobs:
                description: Jobs are the last few Jobs whose work was handed out,
                  the newest last.
                items:
                  description: FleetJob is a Job whose work was divided among the
                    clusters of the time.
                  properties:
                    abandoned:
                      description: Abandoned counts the clusters that left before
                        their part was seen to succeed.
                      format: int32
                      type: integer
                    hash:
                      description: Hash identifies the Job, with its companions and
                        overrides.
                      type: string
                  required:
                  - hash
                  type: object
                maxItems: 3
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: ObservedGeneration is the owner's generation that this
                  status describes.
                format: int64
                type: integer
              replicas:
                description: |-
                  Replicas is the number of pods wanted: the share or, under an autoscaler, its
                  highest choice at the start of a step of this attempt.
                format: int32
                type: integer
              restoreApproval:
                description: |-
                  RestoreApproval is set while a restored hub may write nothing to the fleet: it
                  is the value that approves. See [Spec.ApproveRestore].
                type: string
              stableRevision:
                description: |-
                  StableRevision names the ControllerRevision that the fleet returns to on
                  abort. It is empty while the fleet runs something whose revision is not
                  known, after an adoption or a restore.
                type: string
              updatedReplicas:
                description: UpdatedReplicas is the number of pods of the newest revision.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
