# A release that is judged by its requests, and starts only in office hours. Give the
# operator --prometheus-address, and change the image. The pods must export
# http_requests_total and http_request_duration_seconds, with these labels.
apiVersion: examples.kubeconvoy.dev/v1alpha1
kind: Application
metadata:
  name: api
spec:
  clusters:
    - {name: eu, replicas: 4}
    - {name: us, replicas: 4}
  windows:
    - clusters: {names: [eu]}
      timeZone: Europe/Paris
      weekly: [{days: [Mon, Tue, Wed, Thu], start: "09:00", end: "16:00"}]
    - clusters: {names: [us]}
      timeZone: America/New_York
      weekly: [{days: [Mon, Tue, Wed, Thu], start: "08:00", end: "16:00"}]
  fastUndoRevisions: 2
  steps:
    - replicas: 25%
      soakSeconds: 600
      checks:
        - name: errors
          gate: analysis
          args:
            provider: prometheus
            maxWaitSeconds: 1800
            comparison:
              bad: sum(increase(http_requests_total{cluster=$cluster, namespace=$namespace, pod=~$pods, code=~"5.."}[$window])) or vector(0)
              all: sum(increase(http_requests_total{cluster=$cluster, namespace=$namespace, pod=~$pods}[$window]))
        - name: latency
          gate: analysis
          args:
            provider: prometheus
            threshold:
              max: 0.5
              query: >-
                histogram_quantile(0.99, sum by (le) (
                rate(http_request_duration_seconds_bucket{cluster=$cluster, namespace=$namespace, pod=~$pods}[$window])))
    - {replicas: 50%, approval: true}
  workload:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: api
    spec:
      selector:
        matchLabels: {app: api}
      template:
        metadata:
          labels: {app: api}
        spec:
          containers:
            - name: api
              image: nginx:1.28
