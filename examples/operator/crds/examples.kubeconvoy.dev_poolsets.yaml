---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: poolsets.examples.kubeconvoy.dev
spec:
  group: examples.kubeconvoy.dev
  names:
    kind: PoolSet
    listKind: PoolSetList
    plural: poolsets
    singular: poolset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.workloadKind
      name: Kind
      type: string
    - jsonPath: .status.replicas
      name: Pods
      type: integer
    - jsonPath: .status.updatedReplicas
      name: Updated
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.updateRevision
      name: Revision
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          PoolSet is one workload template that runs in several pools of the hub's own
          nodes, with a Deployment or a StatefulSet for each.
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
            description: PoolSetSpec is the template and its pools.
            properties:
              adopt:
                description: |-
                  Adopt takes over a workload that has no owner, if it has the very selector
                  that a pool's would have.
                type: boolean
              approveRestore:
                description: |-
                  ApproveRestore keeps an owner that was restored from a backup, or has lost its
                  status, from changing any workload until [Status.RestoreApproval] is given.
                type: boolean
              deletionPolicy:
                description: |-
                  DeletionPolicy says what becomes of a workload when its pool or its owner
                  goes. The default is Delete.
                enum:
                - Delete
                - Orphan
                type: string
              drift:
                description: Drift says what becomes of other managers' changes to
                  the workloads.
                properties:
                  ignore:
                    description: |-
                      Ignore lists fields that are left to others. A manifest's value for one is used
                      only to create the object.
                    items:
                      description: IgnoredFields are fields of some objects.
                      properties:
                        jsonPointers:
                          description: JSONPointers are such as "/data/token". A "*"
                            stands for every key or item.
                          items:
                            type: string
                          maxItems: 100
                          type: array
                          x-kubernetes-list-type: atomic
                        kind:
                          type: string
                        name:
                          description: Name limits this to one object. The default
                            is all of the kind.
                          type: string
                      required:
                      - jsonPointers
                      - kind
                      type: object
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  reportOnly:
                    description: |-
                      ReportOnly names such a change in the Drifted condition, and leaves it until the
                      object is next applied for another reason.
                    type: boolean
                type: object
              fromNodes:
                description: |-
                  FromNodes adds a pool for each value of a node label. They follow the listed
                  ones, by name, and a listed pool of the same name takes the place of one.
                properties:
                  autoscaled:
                    description: |-
                      Autoscaled leaves the pool's replicas to an autoscaler. A count is then only
                      what it is created with.
                    type: boolean
                  gracePeriodSeconds:
                    description: GracePeriodSeconds is how long a pool outlives its
                      last node. The default is 600.
                    format: int32
                    minimum: 0
                    type: integer
                  label:
                    description: Label is the node label whose values name the pools.
                    type: string
                  maxReplicas:
                    anyOf:
                    - type: integer
                    - type: string
                    x-kubernetes-int-or-string: true
                  minReplicas:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      MinReplicas and MaxReplicas bound that part. Each is a count, or a percent of
                      the total, rounded up.
                    x-kubernetes-int-or-string: true
                  nodeSelector:
                    description: NodeSelector limits the nodes that count, and that
                      the pods run on.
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
                    type: object
                    x-kubernetes-map-type: atomic
                  patches:
                    description: |-
                      Patches change the template for this pool, in order. In them, [NamePlaceholder]
                      stands for the pool's name. They cannot change the name, selector or owner.
                    items:
                      description: |-
                        Patch is a change to an object. It may not change the object's apiVersion,
                        kind, name or namespace.
                      properties:
                        operations:
                          description: Operations are applied in order, for type JSON.
                          items:
                            description: Operation is one step of a JSON patch (RFC
                              6902).
                            properties:
                              from:
                                description: From is a JSON pointer to the source,
                                  for move and copy.
                                type: string
                              op:
                                description: Op is add, remove, replace, move, copy
                                  or test.
                                enum:
                                - add
                                - remove
                                - replace
                                - move
                                - copy
                                - test
                                type: string
                              path:
                                description: |-
                                  Path is a JSON pointer to the field to act on, such as /spec/replicas.
                                  Within a key, write "/" as "~1" and "~" as "~0".
                                minLength: 1
                                type: string
                              value:
                                description: Value is any JSON value, for add, replace
                                  and test.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - op
                            - path
                            type: object
                          maxItems: 128
                          type: array
                          x-kubernetes-list-type: atomic
                        patch:
                          description: Patch is the partial object to merge in, for
                            types StrategicMerge and Merge.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type:
                          description: |-
                            Type is the format of the patch. The default is StrategicMerge, which works
                            on built-in kinds only.
                          enum:
                          - StrategicMerge
                          - Merge
                          - JSON
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  replicas:
                    anyOf:
                    - type: integer
                    - type: string
                    description: |-
                      Replicas is a count, or a percent of the spec's total. Without it the pool
                      shares the rest of the total or, if there is none, has the template's count.
                    x-kubernetes-int-or-string: true
                  tolerations:
                    description: Tolerations are added to the template's.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  weight:
                    description: Weight is the pool's part of that rest, against the
                      others'. The default is 1.
                    format: int32
                    minimum: 0
                    type: integer
                required:
                - label
                type: object
              maxConcurrentPools:
                description: MaxConcurrentPools is how many pools are updated at once.
                  The default is 1.
                format: int32
                minimum: 0
                type: integer
              ordered:
                description: |-
                  Ordered fills the pools that share the rest of the total one after another,
                  each to its maximum, and not by weight.
                type: boolean
              overflow:
                description: Overflow moves replicas away from a pool whose pods cannot
                  be scheduled.
                properties:
                  afterSeconds:
                    description: |-
                      AfterSeconds is how long a pod must be unschedulable for its pool to count as
                      full. The default is 30.
                    format: int32
                    minimum: 0
                    type: integer
                  forSeconds:
                    description: ForSeconds is how long the pool then gets no more.
                      The default is 300.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
              poolLabel:
                description: |-
                  PoolLabel is the label that names the pool on workloads and pods, and in
                  selectors. The default is [DefaultPoolLabel]; set another to adopt workloads
                  that have one. It cannot change.
                type: string
              pools:
                description: Pools are filled and updated in this order.
                items:
                  description: Definition is one pool.
                  properties:
                    autoscaled:
                      description: |-
                        Autoscaled leaves the pool's replicas to an autoscaler. A count is then only
                        what it is created with.
                      type: boolean
                    maxReplicas:
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    minReplicas:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        MinReplicas and MaxReplicas bound that part. Each is a count, or a percent of
                        the total, rounded up.
                      x-kubernetes-int-or-string: true
                    name:
                      description: Name is a label value.
                      maxLength: 63
                      type: string
                    nodeSelectorTerm:
                      description: |-
                        NodeSelectorTerm must hold for the pool's nodes, as well as the template's
                        own node affinity. An empty one adds nothing.
                      properties:
                        matchExpressions:
                          description: A list of node selector requirements by node's
                            labels.
                          items:
                            description: |-
                              A node selector requirement is a selector that contains values, a key, and an operator
                              that relates the key and values.
                            properties:
                              key:
                                description: The label key that the selector applies
                                  to.
                                type: string
                              operator:
                                description: |-
                                  Represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                type: string
                              values:
                                description: |-
                                  An array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. If the operator is Gt or Lt, the values
                                  array must have a single element, which will be interpreted as an integer.
                                  This array is replaced during a strategic merge patch.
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
                        matchFields:
                          description: A list of node selector requirements by node's
                            fields.
                          items:
                            description: |-
                              A node selector requirement is a selector that contains values, a key, and an operator
                              that relates the key and values.
                            properties:
                              key:
                                description: The label key that the selector applies
                                  to.
                                type: string
                              operator:
                                description: |-
                                  Represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                type: string
                              values:
                                description: |-
                                  An array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. If the operator is Gt or Lt, the values
                                  array must have a single element, which will be interpreted as an integer.
                                  This array is replaced during a strategic merge patch.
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
                      type: object
                      x-kubernetes-map-type: atomic
                    patches:
                      description: |-
                        Patches change the template for this pool, in order. In them, [NamePlaceholder]
                        stands for the pool's name. They cannot change the name, selector or owner.
                      items:
                        description: |-
                          Patch is a change to an object. It may not change the object's apiVersion,
                          kind, name or namespace.
                        properties:
                          operations:
                            description: Operations are applied in order, for type
                              JSON.
                            items:
                              description: Operation is one step of a JSON patch (RFC
                                6902).
                              properties:
                                from:
                                  description: From is a JSON pointer to the source,
                                    for move and copy.
                                  type: string
                                op:
                                  description: Op is add, remove, replace, move, copy
                                    or test.
                                  enum:
                                  - add
                                  - remove
                                  - replace
                                  - move
                                  - copy
                                  - test
                                  type: string
                                path:
                                  description: |-
                                    Path is a JSON pointer to the field to act on, such as /spec/replicas.
                                    Within a key, write "/" as "~1" and "~" as "~0".
                                  minLength: 1
                                  type: string
                                value:
                                  description: Value is any JSON value, for add, replace
                                    and test.
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - op
                              - path
                              type: object
                            maxItems: 128
                            type: array
                            x-kubernetes-list-type: atomic
                          patch:
                            description: Patch is the partial object to merge in,
                              for types StrategicMerge and Merge.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type:
                            description: |-
                              Type is the format of the patch. The default is StrategicMerge, which works
                              on built-in kinds only.
                            enum:
                            - StrategicMerge
                            - Merge
                            - JSON
                            type: string
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    replicas:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        Replicas is a count, or a percent of the spec's total. Without it the pool
                        shares the rest of the total or, if there is none, has the template's count.
                      x-kubernetes-int-or-string: true
                    tolerations:
                      description: Tolerations are added to the template's.
                      items:
                        description: |-
                          The pod this Toleration is attached to tolerates any taint that matches
                          the triple <key,value,effect> using the matching operator <operator>.
                        properties:
                          effect:
                            description: |-
                              Effect indicates the taint effect to match. Empty means match all taint effects.
                              When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                            type: string
                          key:
                            description: |-
                              Key is the taint key that the toleration applies to. Empty means match all taint keys.
                              If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                            type: string
                          operator:
                            description: |-
                              Operator represents a key's relationship to the value.
                              Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                              Exists is equivalent to wildcard for value, so that a pod can
                              tolerate all taints of a particular category.
                              Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                            type: string
                          tolerationSeconds:
                            description: |-
                              TolerationSeconds represents the period of time the toleration (which must be
                              of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                              it is not set, which means tolerate the taint forever (do not evict). Zero and
                              negative values will be treated as 0 (evict immediately) by the system.
                            format: int64
                            type: integer
                          value:
                            description: |-
                              Value is the taint value the toleration matches to.
                              If the operator is Exists, the value should be empty, otherwise just a regular string.
                            type: string
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    weight:
                      description: Weight is the pool's part of that rest, against
                        the others'. The default is 1.
                      format: int32
                      minimum: 0
                      type: integer
                  required:
                  - name
                  type: object
                maxItems: 5000
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              replicas:
                description: Replicas is a total to divide among the pools, the autoscaled
                  ones aside.
                format: int32
                minimum: 0
                type: integer
              revisionHistoryLimit:
                description: |-
                  RevisionHistoryLimit is how many revisions to keep, beside those in use.
                  The default is 10.
                format: int32
                minimum: 0
                type: integer
              windows:
                description: |-
                  Windows say when pools may start an update. Rescaling, repair and a fix for a pool
                  that is being updated never wait.
                items:
                  description: |-
                    Window says when some pools may start an update. A pool waits until all the windows that
                    name it are open.
                  properties:
                    freezes:
                      items:
                        description: |-
                          Freeze is a time in which nothing starts. Each end is a date, such as "2026-12-24", or a
                          date and a time, such as "2026-12-24T18:00". A date alone is frozen from start to end.
                        properties:
                          from:
                            type: string
                          to:
                            type: string
                        required:
                        - from
                        - to
                        type: object
                      maxItems: 50
                      type: array
                      x-kubernetes-list-type: atomic
                    pools:
                      description: Pools are those that it is for. The default is
                        all.
                      items:
                        type: string
                      maxItems: 5000
                      type: array
                      x-kubernetes-list-type: atomic
                    timeZone:
                      description: TimeZone is a name such as Europe/Paris. The default
                        is UTC.
                      maxLength: 64
                      type: string
                    weekly:
                      items:
                        description: Weekly is a window that comes back each week.
                        properties:
                          days:
                            description: Days are those on which it starts. The default
                              is every day.
                            items:
                              description: Day is a day of the week.
                              enum:
                              - Mon
                              - Tue
                              - Wed
                              - Thu
                              - Fri
                              - Sat
                              - Sun
                              type: string
                            maxItems: 7
                            type: array
                            x-kubernetes-list-type: atomic
                          end:
                            description: End is on the next day unless it is after
                              Start. The default is midnight.
                            type: string
                          start:
                            description: Start is a time such as "22:00". The default
                              is midnight.
                            type: string
                        type: object
                      maxItems: 50
                      type: array
                      x-kubernetes-list-type: atomic
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-type: atomic
              workload:
                description: |-
                  Workload is the manifest of a Deployment, a StatefulSet, or a kind that has a
                  [PoolControl]. Its name, by default the owner's, starts the workloads' names.
                  Its kind and selector cannot change.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - workload
            type: object
          status:
            description: PoolSetStatus is the status of the pools.
            properties:
              availableReplicas:
                format: int32
                type: integer
              conditions:
                description: |-
                  Conditions are Ready, Provisioned and Updated, and while true Reconciling,
                  Stalled, Failure and Drifted.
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
              currentRevision:
                description: CurrentRevision is the last that every pool ran, with
                  its pods available.
                type: string
              decision:
                description: |-
                  Decision numbers the plan in this status. It rises whenever the plan
                  changes, and a plan is acted on only after it has been stored.
                format: int64
                type: integer
              observedGeneration:
                description: ObservedGeneration is the owner's generation that this
                  status describes.
                format: int64
                type: integer
              pools:
                description: Pools has a row for each pool, sorted by name.
                items:
                  description: PoolStatus is one pool's part of the plan, and what
                    was seen of it.
                  properties:
                    availableReplicas:
                      format: int32
                      type: integer
                    derived:
                      description: Derived says that it comes from the nodes.
                      type: boolean
                    fullUntil:
                      description: FullUntil is when a pool with unschedulable pods
                        may grow again.
                      format: date-time
                      type: string
                    growing:
                      description: Growing says that it lacks available pods, for
                        which pools that shrink must wait.
                      type: boolean
                    hash:
                      description: Hash identifies the rendering that it may be given.
                      type: string
                    health:
                      description: State is a verdict on an object's health.
                      enum:
                      - Healthy
                      - Progressing
                      - Degraded
                      - Unknown
                      type: string
                    message:
                      description: Message says it in full, for the first few such
                        pools.
                      type: string
                    missingSince:
                      description: MissingSince is when a derived pool was first seen
                        to have no node.
                      format: date-time
                      type: string
                    name:
                      maxLength: 63
                      type: string
                    readyReplicas:
                      format: int32
                      type: integer
                    reason:
                      description: Reason says, in a word, why it is not healthy and
                        up to date.
                      type: string
                    removing:
                      description: Removing says that it is no longer wanted.
                      type: boolean
                    replicas:
                      description: Replicas are all that there are.
                      format: int32
                      type: integer
                    updatedReplicas:
                      description: UpdatedReplicas run the newest template.
                      format: int32
                      type: integer
                    updating:
                      description: Updating says that it was given a new rendering,
                        and is not yet available.
                      type: boolean
                    wanted:
                      description: Wanted is the replicas that it is to have, unless
                        it is autoscaled.
                      format: int32
                      type: integer
                    workload:
                      description: Workload is the name of its workload.
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 10000
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              readyReplicas:
                format: int32
                type: integer
              replicas:
                description: Replicas are all that there are.
                format: int32
                type: integer
              restoreApproval:
                description: |-
                  RestoreApproval is set while a restored owner may change nothing: it is the value
                  that approves. See [Spec.ApproveRestore].
                type: string
              selector:
                description: Selector selects the pods of all pools, for the scale
                  subresource.
                type: string
              updateRevision:
                description: UpdateRevision is the template's.
                type: string
              updatedReplicas:
                description: UpdatedReplicas run the newest template.
                format: int32
                type: integer
              workloadAPIVersion:
                description: APIVersion and Kind are those of the workloads.
                type: string
              workloadKind:
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
