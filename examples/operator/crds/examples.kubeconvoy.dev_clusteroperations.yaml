---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusteroperations.examples.kubeconvoy.dev
spec:
  group: examples.kubeconvoy.dev
  names:
    kind: ClusterOperation
    listKind: ClusterOperationList
    plural: clusteroperations
    singular: clusteroperation
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.cluster
      name: Cluster
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.jobName
      name: Job
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.startTime
      name: Started
      priority: 1
      type: date
    - jsonPath: .status.endTime
      name: Ended
      priority: 1
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ClusterOperation is one run of Kubespray against a cluster's machines, as a Job
          on the hub. Those of one cluster run one at a time, oldest first.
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
            description: ClusterOperationSpec is what to run, and on which machines.
            properties:
              action:
                description: |-
                  Step is one process to run. Set exactly one of Playbook, PlaybookFrom, Shell,
                  ShellFrom and Command. The [Runner] says which of them are allowed.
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
              after:
                description: |-
                  After names operations that must succeed first. If one fails, this one fails without running.
                  The program looks them up: see [Request.Predecessors].
                items:
                  type: string
                maxItems: 50
                type: array
                x-kubernetes-list-type: set
              cluster:
                description: Cluster names the queue that the operation joins. It
                  cannot change.
                maxLength: 253
                minLength: 1
                type: string
              deadlineSeconds:
                description: DeadlineSeconds is how long the Job may take. The default
                  is a day.
                format: int32
                minimum: 0
                type: integer
              image:
                description: Image runs the steps. One with no tag or digest gets
                  [Reconciler.DefaultTag].
                type: string
              inputTimeoutSeconds:
                description: |-
                  InputTimeoutSeconds is how long a missing input is waited for, once it is the
                  operation's turn. The default is 300.
                format: int32
                minimum: 0
                type: integer
              inputs:
                description: Inputs are the inventory, variables and SSH key, from
                  the operation's namespace.
                properties:
                  inventory:
                    description: Inventory has the default key [InventoryFile].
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
                  sshKey:
                    description: SSHKey must be a Secret. It has the default key [SSHKeyFile].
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
                  variables:
                    description: Variables has the default key [VariablesFile].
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
              postHooks:
                items:
                  description: |-
                    Step is one process to run. Set exactly one of Playbook, PlaybookFrom, Shell,
                    ShellFrom and Command. The [Runner] says which of them are allowed.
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
                      description: ShellFrom holds the text of a script. It needs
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
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
              preHooks:
                description: PreHooks, Action and PostHooks run in that order, up
                  to the first that fails.
                items:
                  description: |-
                    Step is one process to run. Set exactly one of Playbook, PlaybookFrom, Shell,
                    ShellFrom and Command. The [Runner] says which of them are allowed.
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
                      description: ShellFrom holds the text of a script. It needs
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
                  type: object
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
              refuseIfBusy:
                description: RefuseIfBusy fails the operation if the cluster has another,
                  in place of queueing.
                type: boolean
              resources:
                description: ResourceRequirements describes the compute resource requirements.
                properties:
                  claims:
                    description: |-
                      Claims lists the names of resources, defined in spec.resourceClaims,
                      that are used by this container.

                      This field depends on the
                      DynamicResourceAllocation feature gate.

                      This field is immutable. It can only be set for containers.
                    items:
                      description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                      properties:
                        name:
                          description: |-
                            Name must match the name of one entry in pod.spec.resourceClaims of
                            the Pod where this field is used. It makes that resource available
                            inside a container.
                          type: string
                        request:
                          description: |-
                            Request is the name chosen for a request in the referenced claim.
                            If empty, everything from the claim is made available, otherwise
                            only the result of this request.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: |-
                      Limits describes the maximum amount of compute resources allowed.
                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    description: |-
                      Requests describes the minimum amount of compute resources required.
                      If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                      otherwise to an implementation-defined value. Requests cannot exceed Limits.
                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                    type: object
                type: object
              retries:
                description: Retries is how often a failed pod is started again, from
                  the first step.
                format: int32
                minimum: 0
                type: integer
              runKey:
                description: |-
                  RunKey, if set, is remembered for the cluster for good. A later operation with
                  the same key does not run, and reports how the first one ended.
                maxLength: 253
                type: string
              serviceAccountName:
                description: ServiceAccountName is the pod's account. Without one
                  the pod gets no token.
                type: string
              try:
                description: 'Try lets a run key be used again, on purpose: if its
                  run did not succeed, and had a lower Try.'
                format: int32
                minimum: 0
                type: integer
              window:
                description: Window says when the operation may start. While that
                  is closed, others go ahead.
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
                          description: End is on the next day unless it is after Start.
                            The default is midnight.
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
            required:
            - action
            - cluster
            - image
            type: object
          status:
            description: ClusterOperationStatus is how far the operation has come.
            properties:
              blockedBy:
                description: BlockedBy is the operation just ahead of a Blocked one,
                  as "Kind.group/namespace/name".
                type: string
              cluster:
                description: Cluster is the queue that it is, or was, in.
                type: string
              conditions:
                description: |-
                  Conditions are Ready, which means succeeded, and while true Reconciling,
                  Stalled and Modified.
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
              digest:
                description: Digest is the SHA-256 of the spec and inputs that the
                  Job was built from.
                type: string
              endTime:
                description: EndTime is the Job's own, or for an operation that ended
                  otherwise, when it did.
                format: date-time
                type: string
              failedStep:
                description: FailedStep is the step that failed, such as "preHooks[0]",
                  if the pod said so.
                type: string
              jobName:
                description: JobName and JobUID are stored before the Job is allowed
                  to start.
                type: string
              jobUID:
                description: |-
                  UID is a type that holds unique ID values, including UUIDs.  Because we
                  don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                  intent and helps make sure that UIDs and names do not get conflated.
                type: string
              message:
                description: Message says it in full.
                type: string
              observedGeneration:
                description: ObservedGeneration is the owner's generation that this
                  status describes.
                format: int64
                type: integer
              phase:
                description: Phase is how far an operation has come.
                enum:
                - Pending
                - Blocked
                - Running
                - Succeeded
                - Failed
                type: string
              reason:
                description: Reason says, in a word, why it is in that phase.
                type: string
              released:
                description: |-
                  Released says that its pods have ended, its copy of the inputs is gone, and it
                  has left the queue.
                type: boolean
              startTime:
                description: StartTime is the Job's own.
                format: date-time
                type: string
              waitingSince:
                description: WaitingSince is when an input was first found missing.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
