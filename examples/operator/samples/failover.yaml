# A release that outlives a cluster. It uses the Clusters of release.yaml, and needs
# the operator's --probe-interval. It runs in eu, and in one of the two clusters
# overseas. If that one dies, the other takes its place; if eu dies, which has no
# spare, the overseas cluster takes all six pods.
#
#   go run ../../plan release.yaml failover.yaml --down eu
apiVersion: examples.kubeconvoy.dev/v1alpha1
kind: Release
metadata:
  name: steady
spec:
  chart: {name: hello}
  placement:
    regions:
      - {name: europe, minClusters: 0}
      - {name: overseas}
    failover:
      afterSeconds: 120
      returnAfterSeconds: 900 # Leave it out, and replicas never go back by themselves.
    tolerations:
      # A Cluster with this taint is drained after five minutes.
      - {key: maintenance, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  replicas:
    total: 6
    overflow: {afterSeconds: 60} # Pods that find no node go to the other cluster.
