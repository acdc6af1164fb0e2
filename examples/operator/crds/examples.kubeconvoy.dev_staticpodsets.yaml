---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: staticpodsets.examples.kubeconvoy.dev
spec:
  group: examples.kubeconvoy.dev
  names:
    kind: StaticPodSet
    listKind: StaticPodSetList
    plural: staticpodsets
    singular: staticpodset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.totalNodes
      name: Nodes
      type: integer
    - jsonPath: .status.updatedNodes
      name: Updated
      type: integer
    - jsonPath: .status.readyNodes
      name: Available
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.manifest
      name: Manifest
      priority: 1
      type: string
    - jsonPath: .status.hash
      name: Hash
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
          StaticPodSet is the template of a static pod, which is upgraded node by node on
          those of the hub's own nodes that already run it.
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
            description: StaticPodSetSpec is the template, and how nodes get it.
            properties:
              adopt:
                description: Adopt upgrades also the pods that another owner upgraded
                  last.
                type: boolean
              approveRestore:
                description: |-
                  ApproveRestore keeps an owner that was restored from a backup, or has lost its
                  status, from changing any node until [Status.RestoreApproval] is given.
                type: boolean
              deadlineSeconds:
                description: |-
                  DeadlineSeconds bounds a worker's whole life. It must exceed the soak and two
                  ready timeouts, one being for the way back. The default exceeds them by 300.
                format: int32
                minimum: 0
                type: integer
              manifest:
                description: Manifest is the name of the pod's file on the nodes,
                  such as "etcd.yaml".
                maxLength: 200
                type: string
              maxUnavailable:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  MaxUnavailable bounds the nodes that are being upgraded, have failed, or were
                  upgraded and are not Ready. It is a count, or a percent that is rounded up. The
                  default is 1 for Rolling, and no bound for OnDemand.
                x-kubernetes-int-or-string: true
              nodeSelector:
                description: NodeSelector narrows the nodes that run the pod. See
                  also [OptOutLabel].
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements.
                      The requirements are ANDed.
                    items:
                      description: |-
                        A label selector requirement is a selector that contains values, a key, and an operator that
                        relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies
                            to.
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
              paused:
                description: Paused starts no further node. Those that have started
                  finish.
                type: boolean
              readyTimeoutSeconds:
                description: |-
                  ReadyTimeoutSeconds is how long a pod has to become Ready once its manifest is
                  in place, the pull of its image included. The default is 300.
                format: int32
                minimum: 0
                type: integer
              soakSeconds:
                description: SoakSeconds is how long the new pod must then stay Ready.
                  The default is 30.
                format: int32
                minimum: 0
                type: integer
              strategy:
                description: Strategy says when a node is upgraded. The default is
                  Rolling.
                enum:
                - Rolling
                - OnDemand
                type: string
              template:
                description: |-
                  Template is the pod: its metadata and spec, or a whole manifest. Its name and
                  namespace default to the owner's. The namespace cannot change.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              windows:
                description: Windows say when nodes may start. Those that have started
                  finish.
                items:
                  description: Window says when some nodes may start. A node waits
                    until all the windows that select it are open.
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
                    nodes:
                      description: Nodes are those that it is for. The default is
                        all.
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
            - manifest
            - template
            type: object
          status:
            description: StaticPodSetStatus is how far the template has come.
            properties:
              conditions:
                description: Conditions are Ready and Updated, and while true Reconciling
                  and Stalled.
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
              hash:
                description: Hash identifies the template.
                type: string
              manifest:
                description: Manifest is the name of its file.
                type: string
              nodes:
                description: |-
                  Nodes has a row for each node whose upgrade has started and not succeeded,
                  sorted by name.
                items:
                  description: NodeStatus is a node whose upgrade has started and
                    not succeeded.
                  properties:
                    attempt:
                      description: |-
                        Attempt identifies this try on this node, for [Commands.Retry]. It is empty
                        once the template has changed.
                      type: string
                    message:
                      description: Message says it in full, for the first few nodes.
                      type: string
                    name:
                      maxLength: 253
                      type: string
                    phase:
                      description: NodePhase is where a node's upgrade stands.
                      type: string
                    reason:
                      description: Reason says, in a word, what it waits for or why
                        it failed. It may be an [Outcome].
                      type: string
                    restarts:
                      description: Restarts counts the workers of this try that were
                        killed outright, and followed by another.
                      format: int32
                      type: integer
                    startTime:
                      description: StartTime is when the attempt got its slot.
                      format: date-time
                      type: string
                  required:
                  - name
                  - phase
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              observedGeneration:
                description: ObservedGeneration is the owner's generation that this
                  status describes.
                format: int64
                type: integer
              podName:
                description: PodName is the static pod's name, without that of a node.
                type: string
              podNamespace:
                description: PodNamespace is the static pod's namespace, which has
                  the workers too.
                type: string
              readyNodes:
                description: ReadyNodes are online, and their pod is Ready.
                format: int32
                type: integer
              restoreApproval:
                description: |-
                  RestoreApproval is set while a restored owner may change nothing: it is the value
                  that approves. See [Spec.ApproveRestore].
                type: string
              startTime:
                description: StartTime is when the template got this hash.
                format: date-time
                type: string
              totalNodes:
                description: TotalNodes are the selected nodes that run the pod, or
                  lost it in an upgrade.
                format: int32
                type: integer
              updatedNodes:
                description: UpdatedNodes run the template.
                format: int32
                type: integer
              updatedReadyNodes:
                description: UpdatedReadyNodes are both.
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
