---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: applications.examples.kubeconvoy.dev
spec:
  group: examples.kubeconvoy.dev
  names:
    kind: Application
    listKind: ApplicationList
    plural: applications
    shortNames:
    - app
    singular: application
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.attempt.step
      name: Step
      type: integer
    - jsonPath: .status.replicas
      name: Wanted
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
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Application is a workload that runs in several clusters, and is released to
          all of them together, step by step.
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
            description: ApplicationSpec is a rollout, and the clusters that it goes
              to.
            properties:
              adopt:
                description: |-
                  Adopt takes over an object of the same name that has no owner. Without it
                  such an object is reported and left alone.
                type: boolean
              approveRestore:
                description: |-
                  ApproveRestore keeps a hub that was restored from a backup, or has lost its
                  status, from changing the fleet until [Status.RestoreApproval] is given.
                type: boolean
              autoRollback:
                description: AutoRollback aborts a rollout that misses its deadline.
                type: boolean
              autoscaled:
                description: |-
                  Autoscaled leaves the workload's replicas to an autoscaler in each cluster.
                  A share is then only the size that it starts with, once that is above 0, and a
                  Deployment's canary is extra pods.
                type: boolean
              blueGreen:
                description: |-
                  BlueGreen runs updated pods beside a full set of stable ones, and switches
                  a Service to them after the last step.
                properties:
                  activeService:
                    description: |-
                      ActiveService selects only the stable pods until the last step has passed,
                      and then only the updated ones.
                    type: string
                  previewService:
                    description: PreviewService selects only the updated pods during
                      a rollout.
                    type: string
                  scaleDownDelaySeconds:
                    description: |-
                      ScaleDownDelaySeconds is how long the stable pods stay after the switch,
                      which is how long an abort is instant. The default is 30.
                    format: int32
                    minimum: 0
                    type: integer
                required:
                - activeService
                type: object
              clusterOrder:
                description: |-
                  ClusterOrder names the clusters that go first. The others follow in the
                  order of the request.
                items:
                  type: string
                maxItems: 5000
                type: array
                x-kubernetes-list-type: atomic
              clusters:
                description: Clusters is where the workload runs.
                items:
                  description: ApplicationCluster is one member cluster, and its share
                    of the pods.
                  properties:
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels describe the cluster.
                      type: object
                    name:
                      description: |-
                        Name is that of a context in the operator's --members file, or of a cluster in
                        its --member-secrets.
                      maxLength: 253
                      minLength: 1
                      type: string
                    replicas:
                      description: Replicas is the number of pods to run there.
                      format: int32
                      minimum: 0
                      type: integer
                  required:
                  - name
                  - replicas
                  type: object
                maxItems: 1000
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              deletionPolicy:
                description: |-
                  DeletionPolicy says what finalizing does with the delivered objects. The
                  default is Delete.
                enum:
                - Delete
                - Orphan
                type: string
              disruptionBudget:
                description: DisruptionBudget is divided into a PodDisruptionBudget
                  for each cluster.
                properties:
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    x-kubernetes-int-or-string: true
                  minAvailable:
                    anyOf:
                    - type: integer
                    - type: string
                    x-kubernetes-int-or-string: true
                type: object
              drift:
                description: Drift says what becomes of other managers' changes to
                  the delivered objects.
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
              fastUndoRevisions:
                description: |-
                  FastUndoRevisions lets a return to one of the last so many stable revisions skip
                  the steps, as far back as [Status.History] goes. The default is 0.
                format: int32
                minimum: 0
                type: integer
              hooks:
                description: Hooks are Jobs that run before and after a release, on
                  abort, or before deletion.
                items:
                  description: |-
                    Hook is a Job that runs once for a revision, with the objects that it needs. The
                    hooks of an event run one at a time, in the order of the spec.
                  properties:
                    deleteWhen:
                      description: |-
                        DeleteWhen has Succeeded to delete the Job and the Objects once the event is
                        over, and Failed to delete them, with the Job's log, if the Job fails. Otherwise
                        the Jobs of three revisions are kept, and the Objects stay as long as the owner.
                      items:
                        description: Outcome is how a Job ended.
                        enum:
                        - Succeeded
                        - Failed
                        - Retrying
                        type: string
                      maxItems: 2
                      type: array
                      x-kubernetes-list-type: set
                    events:
                      description: Events say when it runs.
                      items:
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
                      maxItems: 7
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    job:
                      description: Job is the manifest of a Job. It may be left out
                        if there are Objects.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    objects:
                      description: Objects are applied before the Job, and stay for
                        the later hooks of the event.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 50
                      type: array
                      x-kubernetes-list-type: atomic
                    scope:
                      description: Scope says where it runs. The default is EachCluster.
                      enum:
                      - EachCluster
                      - Fleet
                      type: string
                  required:
                  - events
                  type: object
                maxItems: 200
                type: array
                x-kubernetes-list-type: atomic
              maxConcurrentClusters:
                description: |-
                  MaxConcurrentClusters is how many clusters may be updating at once. The
                  default is 1 for a StatefulSet, and otherwise no limit.
                format: int32
                minimum: 0
                type: integer
              maxFailedClusters:
                anyOf:
                - type: integer
                - type: string
                description: |-
                  MaxFailedClusters is how many clusters may be offline or failed without
                  holding the rollout: a count, or a percent, rounded down. The default is 0.
                x-kubernetes-int-or-string: true
              objects:
                description: Objects are manifests that go with the workload, and
                  belong to its revision.
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                maxItems: 500
                type: array
                x-kubernetes-list-type: atomic
              ordinals:
                description: Ordinals makes a StatefulSet's ordinals unique across
                  the fleet.
                properties:
                  blockSize:
                    description: |-
                      BlockSize is the distance between ranges, and so the most replicas that a
                      cluster can have. The default is 1000.
                    format: int32
                    minimum: 0
                    type: integer
                  packed:
                    description: 'Packed leaves no gaps: 0-1, 2-3, 4-5. Only the last
                      range can then grow.'
                    type: boolean
                type: object
              overrides:
                description: Overrides change the manifests for some clusters, in
                  order.
                items:
                  description: |-
                    Override changes one manifest for some clusters: first its containers, then
                    by its patches.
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
                    containers:
                      items:
                        description: |-
                          ContainerOverride changes the container, or init container, of that name.
                          What it leaves out stays.
                        properties:
                          args:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          command:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          env:
                            description: Env replaces the variables of the same names,
                              and appends the others.
                            items:
                              description: EnvVar represents an environment variable
                                present in a Container.
                              properties:
                                name:
                                  description: |-
                                    Name of the environment variable.
                                    May consist of any printable ASCII characters except '='.
                                  type: string
                                value:
                                  description: |-
                                    Variable references $(VAR_NAME) are expanded
                                    using the previously defined environment variables in the container and
                                    any service environment variables. If a variable cannot be resolved,
                                    the reference in the input string will be unchanged. Double $$ are reduced
                                    to a single $, which allows for escaping the $(VAR_NAME) syntax: i.e.
                                    "$$(VAR_NAME)" will produce the string literal "$(VAR_NAME)".
                                    Escaped references will never be expanded, regardless of whether the variable
                                    exists or not.
                                    Defaults to "".
                                  type: string
                                valueFrom:
                                  description: Source for the environment variable's
                                    value. Cannot be used if value is not empty.
                                  properties:
                                    configMapKeyRef:
                                      description: Selects a key of a ConfigMap.
                                      properties:
                                        key:
                                          description: |-
                                            The key to select from the ConfigMap's Data field.
                                            Keys in the BinaryData field are not currently propagated to container env vars.
                                          type: string
                                        name:
                                          default: ""
                                          description: |-
                                            Name of the referent.
                                            This field is effectively required, but due to backwards compatibility is
                                            allowed to be empty. Instances of this type with an empty value here are
                                            almost certainly wrong.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                          type: string
                                        optional:
                                          description: Specify whether the ConfigMap
                                            or its key must be defined
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    fieldRef:
                                      description: |-
                                        Selects a field of the pod: supports metadata.name, metadata.namespace, `metadata.labels['<KEY>']`, `metadata.annotations['<KEY>']`,
                                        spec.nodeName, spec.serviceAccountName, status.hostIP, status.podIP, status.podIPs.
                                      properties:
                                        apiVersion:
                                          description: Version of the schema the FieldPath
                                            is written in terms of, defaults to "v1".
                                          type: string
                                        fieldPath:
                                          description: Path of the field to select
                                            in the specified API version.
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    fileKeyRef:
                                      description: |-
                                        FileKeyRef selects a key of the env file.
                                        Requires the EnvFiles feature gate to be enabled.
                                      properties:
                                        key:
                                          description: |-
                                            The key within the env file. An invalid key will prevent the pod from starting.
                                            The keys defined within a source may consist of any printable ASCII characters except '='.
                                            During Alpha stage of the EnvFiles feature gate, the key size is limited to 128 characters.
                                          type: string
                                        optional:
                                          default: false
                                          description: |-
                                            Specify whether the file or its key must be defined. If the file or key
                                            does not exist, then the env var is not published.
                                            If optional is set to true and the specified key does not exist,
                                            the environment variable will not be set in the Pod's containers.

                                            If optional is set to false and the specified key does not exist,
                                            an error will be returned during Pod creation.
                                          type: boolean
                                        path:
                                          description: |-
                                            The path within the volume from which to select the file.
                                            Must be relative and may not contain the '..' path or start with '..'.
                                          type: string
                                        volumeName:
                                          description: The name of the volume mount
                                            containing the env file.
                                          type: string
                                      required:
                                      - key
                                      - path
                                      - volumeName
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    resourceFieldRef:
                                      description: |-
                                        Selects a resource of the container: only resources limits and requests
                                        (limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory and requests.ephemeral-storage) are currently supported.
                                      properties:
                                        containerName:
                                          description: 'Container name: required for
                                            volumes, optional for env vars'
                                          type: string
                                        divisor:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: Specifies the output format
                                            of the exposed resources, defaults to
                                            "1"
                                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                          x-kubernetes-int-or-string: true
                                        resource:
                                          description: 'Required: resource to select'
                                          type: string
                                      required:
                                      - resource
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    secretKeyRef:
                                      description: Selects a key of a secret in the
                                        pod's namespace
                                      properties:
                                        key:
                                          description: The key of the secret to select
                                            from.  Must be a valid secret key.
                                          type: string
                                        name:
                                          default: ""
                                          description: |-
                                            Name of the referent.
                                            This field is effectively required, but due to backwards compatibility is
                                            allowed to be empty. Instances of this type with an empty value here are
                                            almost certainly wrong.
                                            More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                          type: string
                                        optional:
                                          description: Specify whether the Secret
                                            or its key must be defined
                                          type: boolean
                                      required:
                                      - key
                                      type: object
                                      x-kubernetes-map-type: atomic
                                  type: object
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          image:
                            type: string
                          name:
                            type: string
                          resources:
                            description: Resources replaces the container's as a whole.
                            properties:
                              claims:
                                description: |-
                                  Claims lists the names of resources, defined in spec.resourceClaims,
                                  that are used by this container.

                                  This field depends on the
                                  DynamicResourceAllocation feature gate.

                                  This field is immutable. It can only be set for containers.
                                items:
                                  description: ResourceClaim references one entry
                                    in PodSpec.ResourceClaims.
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
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    patches:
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
                    target:
                      description: Target is any manifest of the spec but a Secret.
                        The default is [Spec.Workload].
                      properties:
                        kind:
                          type: string
                        name:
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
              paused:
                description: |-
                  Paused holds a rollout at its step, and keeps a new one from starting.
                  Rescaling, repair, abort and a return to the stable revision go ahead.
                type: boolean
              progressDeadlineSeconds:
                description: |-
                  ProgressDeadlineSeconds is how long a step may wait for pods without
                  getting closer, before the rollout is Stalled. Time spent paused, soaking,
                  or waiting for approval or an unreachable cluster does not count.
                  The default is 600.
                format: int32
                minimum: 0
                type: integer
              revisionHistoryLimit:
                description: |-
                  RevisionHistoryLimit is how many revisions to keep on the hub, beside
                  those in use. The default is 10.
                format: int32
                minimum: 0
                type: integer
              steps:
                description: |-
                  Steps are taken in order by each new revision. After the last, or if there
                  are none, the revision goes to all remaining pods.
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
                maxItems: 50
                type: array
                x-kubernetes-list-type: atomic
              traffic:
                description: Traffic sends updated pods a weighted part of an HTTPRoute's
                  requests.
                properties:
                  httpRoute:
                    description: HTTPRoute is a Gateway API route that has the Service
                      as a backend.
                    type: string
                  service:
                    description: Service selects the Deployment's pods; during a rollout,
                      only the stable ones.
                    type: string
                required:
                - httpRoute
                - service
                type: object
              versioned:
                description: |-
                  Versioned names ConfigMaps and Secrets among Objects that go with their pods. Each
                  is delivered under a name that is made from its content, and the pod templates'
                  references follow it. So a change to one is a canary, which stable pods never see.
                items:
                  description: OverrideTarget names a manifest of the spec.
                  properties:
                    kind:
                      type: string
                    name:
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                maxItems: 500
                type: array
                x-kubernetes-list-type: atomic
              windows:
                description: |-
                  Windows say when clusters may start on a step. What has started goes on, and a first
                  delivery, an abort, a repair and a rescale never wait.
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
              workload:
                description: |-
                  Workload is the manifest of what runs pods: a Deployment, StatefulSet,
                  DaemonSet, Job, CronJob or custom resource. Its namespace defaults to the
                  owner's. Its replicas are ignored: each cluster gets its share. It may be
                  left out if there are Workloads or Objects.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              workloads:
                description: |-
                  Workloads go out with Workload, as one revision: each step holds every one that
                  changes to the same fraction, and a failure in one takes all back. Autoscaled,
                  Ordinals, DisruptionBudget, BlueGreen and Traffic are about Workload alone.
                items:
                  description: Workload is one of several that are released together.
                  properties:
                    manifest:
                      description: Manifest is of any kind that [Spec.Workload] takes.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    sizing:
                      description: Sizing says how many replicas it has in a cluster.
                        The default is Fixed.
                      enum:
                      - Fixed
                      - Share
                      - Autoscaled
                      type: string
                  required:
                  - manifest
                  type: object
                maxItems: 500
                type: array
                x-kubernetes-list-type: atomic
            required:
            - clusters
            type: object
          status:
            description: ApplicationStatus is the status of the rollout.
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
