---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: fleetupgrades.examples.kubeconvoy.dev
spec:
  group: examples.kubeconvoy.dev
  names:
    kind: FleetUpgrade
    listKind: FleetUpgradeList
    plural: fleetupgrades
    singular: fleetupgrade
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .status.attempt.step
      name: Wave
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          FleetUpgrade takes clusters to a Kubernetes version, in waves. Each cluster gets a
          ClusterOperation for each hop.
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
            description: FleetUpgradeSpec is where to go, and how.
            properties:
              action:
                description: |-
                  Action is what each hop runs, with "-e kube_version=…" added. The default is the
                  playbook upgrade-cluster.yml.
                properties:
                  args:
                    description: Args reach the process exactly as they are.
                    items:
                      type: string
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                  command:
                    description: Command is a program in the image.
                    type: string
                  extraArgs:
                    description: |-
                      ExtraArgs is split into words as a shell would, with nothing expanded or run.
                      They follow Args.
                    type: string
                  playbook:
                    description: Playbook is one that the image has, such as "cluster.yml".
                    type: string
                  playbookFrom:
                    description: PlaybookFrom holds the text of a playbook. It needs
                      a key.
                    properties:
                      configMap:
                        type: string
                      key:
                        type: string
                      namespace:
                        description: Namespace defaults to the operation's. Another
                          needs [Reconciler.AllowNamespace].
                        type: string
                      secret:
                        type: string
                    type: object
                  shell:
                    description: Shell is the text of a script.
                    type: string
                  shellFrom:
                    description: ShellFrom holds the text of a script. It needs a
                      key.
                    properties:
                      configMap:
                        type: string
                      key:
                        type: string
                      namespace:
                        description: Namespace defaults to the operation's. Another
                          needs [Reconciler.AllowNamespace].
                        type: string
                      secret:
                        type: string
                    type: object
                type: object
              clusterOrder:
                description: ClusterOrder names the clusters that go first. The others
                  follow in the order of the request.
                items:
                  type: string
                maxItems: 5000
                type: array
                x-kubernetes-list-type: atomic
              clusters:
                items:
                  description: UpgradedCluster is one cluster of a FleetUpgrade.
                  properties:
                    inputs:
                      description: |-
                        Inputs describe a cluster's machines. Embed it in the custom resource that
                        stands for the cluster, or beside a [Spec].
                      properties:
                        inventory:
                          description: Inventory has the default key [InventoryFile].
                          properties:
                            configMap:
                              type: string
                            key:
                              type: string
                            namespace:
                              description: Namespace defaults to the operation's.
                                Another needs [Reconciler.AllowNamespace].
                              type: string
                            secret:
                              type: string
                          type: object
                        sshKey:
                          description: SSHKey must be a Secret. It has the default
                            key [SSHKeyFile].
                          properties:
                            configMap:
                              type: string
                            key:
                              type: string
                            namespace:
                              description: Namespace defaults to the operation's.
                                Another needs [Reconciler.AllowNamespace].
                              type: string
                            secret:
                              type: string
                          type: object
                        variables:
                          description: Variables has the default key [VariablesFile].
                          properties:
                            configMap:
                              type: string
                            key:
                              type: string
                            namespace:
                              description: Namespace defaults to the operation's.
                                Another needs [Reconciler.AllowNamespace].
                              type: string
                            secret:
                              type: string
                          type: object
                      type: object
                    labels:
                      additionalProperties:
                        type: string
                      type: object
                    name:
                      type: string
                    version:
                      description: Version is the one that it had before this resource
                        upgraded it.
                      type: string
                  required:
                  - name
                  - version
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              maxConcurrentClusters:
                description: MaxConcurrentClusters is how many clusters may be at
                  work at once. The default is 1.
                format: int32
                minimum: 0
                type: integer
              maxFailedClusters:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  MaxFailedClusters is how many clusters may fail without stopping the others: a count,
                  or a percent, rounded down. The default is 0.
                x-kubernetes-int-or-string: true
              offered:
                description: Offered are the versions that can be installed.
                items:
                  description: OfferedVersion is a Kubernetes version, and the Kubespray
                    image that installs it.
                  properties:
                    image:
                      type: string
                    version:
                      type: string
                  required:
                  - image
                  - version
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - version
                x-kubernetes-list-type: map
              paused:
                description: Paused starts no further cluster. Those that have started
                  finish.
                type: boolean
              version:
                description: Version is the target. It must be among those offered.
                type: string
              waves:
                description: |-
                  Waves are taken in order. After the last, or if there are none, the version goes to all
                  remaining clusters.
                items:
                  description: |-
                    Wave is one stage. It passes once its clusters are settled, have stayed so through the
                    soak, its gates pass, and it has its approval.
                  properties:
                    approval:
                      description: Approval makes the wave wait to be approved, before
                        the next starts.
                      type: boolean
                    clusters:
                      description: Clusters are those that it aims at. The default
                        is all.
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
                    count:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        Count is how many of those have the version by its end, with those of earlier waves: a
                        count, or a percent, rounded up. The default is all.
                      x-kubernetes-int-or-string: true
                    gates:
                      description: Gates name checks in [Reconciler.Gates].
                      items:
                        type: string
                      maxItems: 16
                      type: array
                      x-kubernetes-list-type: atomic
                    soakSeconds:
                      format: int32
                      minimum: 0
                      type: integer
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
              windows:
                description: Windows say when clusters may start.
                items:
                  description: |-
                    Window says when some clusters may start on a step, or on the promotion. A cluster
                    waits until all the windows that select it are open.
                  properties:
                    clusters:
                      description: Clusters are those that it is for. The default
                        is all.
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
            required:
            - clusters
            - offered
            - version
            type: object
          status:
            description: |-
              Status has each cluster's turn. Embed it inline in a custom resource's status, and hand
              it back on the next pass.
            properties:
              attempt:
                description: |-
                  Attempt is the last. Its revision is the version, and its step the wave. It stays
                  Promoting once the waves are over, for the clusters that join later.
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
              clusters:
                description: Clusters has a row for each, sorted by name.
                items:
                  description: ClusterStatus is one cluster's turn, and what was last
                    reported of it.
                  properties:
                    finished:
                      description: Finished says that it has been settled at that
                        version.
                      type: boolean
                    message:
                      description: Message says it in full, for the first few such
                        clusters.
                      type: string
                    name:
                      maxLength: 253
                      type: string
                    reason:
                      description: Reason says, in a word, why it is not settled at
                        the wanted version.
                      type: string
                    retries:
                      description: |-
                        Retries counts the retry commands that found it stuck. Work that runs only once should
                        run again, at its turn, if it failed under a lower number.
                      format: int32
                      type: integer
                    version:
                      description: Version is the one that it may be given.
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 5000
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              conditions:
                description: |-
                  Conditions are Ready, and while true Reconciling and Stalled. Their reasons are rollout's,
                  and [ReasonTooManyFailures].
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
                description: Decision rises with each turn that is given, and each
                  move of the attempt.
                format: int64
                type: integer
              observedGeneration:
                description: ObservedGeneration is the owner's generation that this
                  status describes.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
