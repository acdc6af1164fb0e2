---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusters.examples.kubeconvoy.dev
spec:
  group: examples.kubeconvoy.dev
  names:
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    singular: cluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.region
      name: Region
      type: string
    - jsonPath: .spec.weight
      name: Weight
      type: integer
    - jsonPath: .spec.unschedulable
      name: Unschedulable
      type: boolean
    - jsonPath: .spec.gone
      name: Gone
      type: boolean
    - jsonPath: .status.health
      name: Health
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.capabilities
      name: Capabilities
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Cluster offers a member to Releases, under the name that the operator knows it
          by. Deleting it moves them to other clusters.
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
            description: ClusterSpec is what Releases choose a cluster by, beside
              its name and labels.
            properties:
              capabilities:
                items:
                  type: string
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
              gone:
                description: |-
                  Gone says that the member will never come back. Releases move elsewhere, and
                  they and Applications forget what they delivered there, without deleting it.
                type: boolean
              identity:
                description: |-
                  Identity is what applications rank the cluster by. Give a replacement that of
                  the cluster it replaces, and it inherits the applications. The default is
                  the name.
                type: string
              region:
                type: string
              taints:
                description: |-
                  Taints keep away releases that do not tolerate them: NoSchedule new ones,
                  NoExecute all. With PreferNoSchedule the cluster is chosen last.
                items:
                  description: |-
                    The node this Taint is attached to has the "effect" on
                    any pod that does not tolerate the Taint.
                  properties:
                    effect:
                      description: |-
                        Required. The effect of the taint on pods
                        that do not tolerate the taint.
                        Valid effects are NoSchedule, PreferNoSchedule and NoExecute.
                      type: string
                    key:
                      description: Required. The taint key to be applied to a node.
                      type: string
                    timeAdded:
                      description: TimeAdded represents the time at which the taint
                        was added.
                      format: date-time
                      type: string
                    value:
                      description: The taint value corresponding to the taint key.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-type: atomic
              unschedulable:
                description: Unschedulable keeps new releases away. Those that are
                  there stay.
                type: boolean
              weight:
                description: |-
                  Weight is the cluster's part of applications, replicas and traffic, against
                  the others'. At 0 it is chosen last. The default is 100.
                format: int32
                minimum: 0
                type: integer
            type: object
          status:
            description: Status is set by an operator that probes its members.
            properties:
              health:
                description: Health is how a cluster's control plane does. It is empty
                  if nobody knows.
                enum:
                - Healthy
                - Unhealthy
                - Unreachable
                type: string
              message:
                description: Message says why it is down.
                type: string
              since:
                description: |-
                  Since is when the cluster last went down, or came back. It is unset for one that
                  was never seen down. A cluster that is down with no time never fails over.
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
