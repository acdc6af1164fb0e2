//go:build e2e

package sim_test

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A script's name is also its namespace.
type script struct {
	name  string
	steps []step
}

const (
	background = metav1.DeletePropagationBackground
	foreground = metav1.DeletePropagationForeground
	orphan     = metav1.DeletePropagationOrphan
)

func scripts() []script {
	return slices.Concat(statefulSetScripts(), deploymentScripts(), daemonSetScripts(), jobScripts(), evictionScripts(), garbageScripts(), serviceScripts())
}

func containers(image string) string {
	return fmt.Sprintf("containers: [{name: app, image: %q}]", image)
}

func workload(ref, image, spec string) change {
	return create(ref, `spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {`+containers(image)+`}}, `+spec+`}`)
}

func task(ref, image, spec string) change {
	return create(ref, `spec: {template: {spec: {restartPolicy: Never, `+containers(image)+`}}, `+spec+`}`)
}

func budget(ref, spec string) change {
	return create(ref, `spec: {selector: {matchLabels: {app: web}}, `+spec+`}`)
}

func edit(ref, spec string) change { return patch(ref, "spec: {"+spec+"}") }

func image(ref, image string) change { return edit(ref, "template: {spec: {"+containers(image)+"}}") }

func deletePod(ref string) change { return remove(ref, background) }

func deploymentScripts() []script {
	const web = "Deployment/web"
	return []script{
		{"deployment-rolling", []step{
			do("create", workload(web, "app:1", "replicas: 4, revisionHistoryLimit: 1")),
			do("update", image(web, "app:2")),
			do("go back", image(web, "app:1")),
			do("surge only", edit(web, "strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}"), image(web, "app:3")),
			do("scale down", edit(web, "replicas: 1")),
		}},
		{"deployment-stuck", []step{
			do("create", workload(web, "app:1", "replicas: 4, strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}")),
			do("crash", image(web, crashingImage)),
			do("scale in proportion", edit(web, "replicas: 8")),
			do("go back", image(web, "app:1")),
		}},
		{"deployment-deadline", []step{
			do("create", workload(web, crashingImage, "replicas: 2, progressDeadlineSeconds: 5")),
		}},
		{"deployment-recreate", []step{
			do("create", workload(web, "app:1", "replicas: 2, strategy: {type: Recreate}")),
			do("update", image(web, "app:2")).countingTerminating(),
			do("pause and edit", edit(web, "paused: true"), image(web, "app:3")),
			do("scale while paused", edit(web, "replicas: 3")),
			do("resume", edit(web, "paused: false")).countingTerminating(),
			do("annotate", patch(web, "metadata: {annotations: {team: shop}}")),
		}},
	}
}

func statefulSetScripts() []script {
	const db = "StatefulSet/db"
	const claims = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"
	return []script{
		{"statefulset-ordered", []step{
			do("create", workload(db, "app:1", "replicas: 3, serviceName: db, updateStrategy: {rollingUpdate: {partition: 2}}")),
			do("update above the partition", image(db, "app:2")).countingTerminating(),
			do("lose a pod below it", deletePod("Pod/db-0")),
			do("finish", edit(db, "updateStrategy: {rollingUpdate: {partition: 0}}")),
			do("crash", image(db, crashingImage)),
			do("going back is stuck", image(db, "app:2")),
			do("delete the crashing pod", deletePod("Pod/db-2")),
		}},
		{"statefulset-parallel", []step{
			do("create", workload(db, "app:1", "replicas: 3, podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {maxUnavailable: 2}}")),
			do("update", image(db, "app:2")),
			do("move the ordinals", edit(db, "ordinals: {start: 1}")),
			do("immutable", refused(edit(db, "serviceName: other"))),
		}},
		{"statefulset-on-delete", []step{
			do("create", workload(db, "app:1", "replicas: 2, updateStrategy: {type: OnDelete}, "+claims)),
			do("update", image(db, "app:2")),
			do("delete a pod", deletePod("Pod/db-0")),
			do("scale down", edit(db, "replicas: 1")),
			do("delete", remove(db, background)),
		}},
	}
}

func daemonSetScripts() []script {
	const agent = "DaemonSet/agent"
	return []script{
		{"daemonset-rolling", []step{
			do("create", workload(agent, "app:1", "")),
			do("update", image(agent, "app:2")).countingTerminating(),
			do("crash", image(agent, crashingImage)),
			do("go back", image(agent, "app:2")),
		}},
		{"daemonset-surge", []step{
			do("create", workload(agent, "app:1", "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}")),
			do("update", image(agent, "app:2")),
			do("keep one node", edit(agent, "updateStrategy: {type: OnDelete, rollingUpdate: null}, "+
				"template: {spec: {nodeSelector: {kubernetes.io/hostname: node-2}, "+containers("app:3")+"}}")),
		}},
	}
}

func jobScripts() []script {
	const job = "Job/task"
	return []script{
		{"job-completions", []step{
			do("complete", task(job, "app:1", "completions: 5, parallelism: 2")),
			do("immutable", refused(edit(job, "completions: 6")), refused(edit(job, "completionMode: Indexed")), refused(image(job, "app:2"))),
			do("expire", edit(job, "ttlSecondsAfterFinished: 1")),
			do("work queue", task(job, "app:1", "parallelism: 2")),
			do("managed by another", task("Job/other", "app:1", "managedBy: example.com/queue"), refused(edit("Job/other", "managedBy: example.com/next"))).since("1.32"),
		}},
		{"job-indexed", []step{
			do("no completions", refused(task(job, "app:1", "completionMode: Indexed, parallelism: 2"))),
			do("complete", task(job, "app:1", "completionMode: Indexed, completions: 4, parallelism: 2")),
			do("run", task("Job/elastic", endlessImage, "completionMode: Indexed, completions: 3, parallelism: 3")).whileRunning(),
			do("shrink", refused(edit("Job/elastic", "completions: 2")), edit("Job/elastic", "completions: 2, parallelism: 2")).whileShuttingDown(),
		}},
		{"job-failure", []step{
			do("exhaust the retries", task(job, crashingImage, "backoffLimit: 1")),
			do("pass the deadline", task("Job/late", endlessImage, "activeDeadlineSeconds: 3")),
		}},
		{"job-suspend", []step{
			do("create", task(job, endlessImage, "suspend: true, completions: 2, parallelism: 2")),
			do("place", edit(job, "template: {metadata: {labels: {queue: a}}, spec: {nodeSelector: {kubernetes.io/hostname: node-2}}}"),
				refused(edit(job, "template: {spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}}}"))),
			do("resume", edit(job, "suspend: false")).whileRunning(),
			do("suspend", edit(job, "suspend: true")),
			do("too late to place", refused(edit(job, "template: {spec: {nodeSelector: {kubernetes.io/hostname: node-3}}}"))),
		}},
		{"job-lost-pod", []step{
			do("run", task(job, endlessImage, "backoffLimit: 0")).whileRunning(),
			do("delete its pod", onAPod(deletePod)),
		}},
	}
}

func evictionScripts() []script {
	const web, db, pdb = "Deployment/web", "StatefulSet/db", "PodDisruptionBudget/web"
	dryRun := func(ref string) change {
		return evictWith(ref, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}})
	}
	return []script{
		{"eviction-budget", []step{
			do("create", workload(web, "app:1", "replicas: 3"), budget(pdb, "maxUnavailable: 1")),
			do("evict", onAPod(dryRun), onAPod(evict), refused(evict("Pod/none"))),
			do("round up", edit(pdb, "maxUnavailable: null, minAvailable: 70%")),
			do("none to spare", refused(onAPod(evict)), budget("PodDisruptionBudget/second", "minAvailable: 1")),
			do("two budgets", refused(onAPod(evict)), refused(edit(pdb, "maxUnavailable: 1"))),
		}},
		{"eviction-spent", []step{
			do("create", workload(db, "app:1", "replicas: 2, podManagementPolicy: Parallel, updateStrategy: {type: OnDelete}"), budget(pdb, "maxUnavailable: 1")),
			// Otherwise a quick replacement could refill the budget between the two evictions.
			do("make replacements crash", image(db, crashingImage)),
			do("spend the budget", evict("Pod/db-0"), refused(evict("Pod/db-1"))),
			do("an unhealthy pod is free while the budget is met", evict("Pod/db-0")),
		}},
		{"eviction-unhealthy", []step{
			do("create", workload(web, crashingImage, "replicas: 2"), budget(pdb, "minAvailable: 1")),
			do("the budget is not met", refused(onAPod(evict)), edit(pdb, "unhealthyPodEvictionPolicy: AlwaysAllow")),
			do("always allow", onAPod(evict)),
		}},
	}
}

func garbageScripts() []script {
	const web, a, b, child = "Deployment/web", "ConfigMap/a", "ConfigMap/b", "ConfigMap/child"
	return []script{
		{"garbage-workloads", []step{
			do("create", workload(web, "app:1", "replicas: 2")),
			do("orphan", remove(web, orphan)),
			do("adopt", workload(web, "app:1", "replicas: 2")),
			do("release a pod", onAPod(func(ref string) change { return patch(ref, "metadata: {labels: {app: debug}}") })),
			do("foreground", remove(web, foreground)),
		}},
		{"garbage-owners", []step{
			do("create", create(a, ""), create(b, ""), create(child, ""), own(child, a, b), patch(child, "metadata: {finalizers: [example.com/hold]}")),
			do("one owner goes", remove(a, background)),
			do("the other is blocked", remove(b, foreground)),
			do("let go", patch(child, "metadata: {finalizers: null}")),
		}},
	}
}

func serviceScripts() []script {
	const web = "Service/web"
	return []script{
		{"services-and-gates", []step{
			do("create", create(web, "spec: {selector: {app: web}, ports: [{port: 80}]}"),
				create("Service/headless", "spec: {selector: {app: web}, clusterIP: None}"),
				create("Service/alias", "spec: {type: ExternalName, externalName: example.com}"),
				create("Pod/gated", "spec: {schedulingGates: [{name: example.com/wait}], "+containers("app:1")+"}")),
			do("keep the address", edit(web, "clusterIP: null, clusterIPs: null"), refused(edit(web, "clusterIP: None"))),
			do("open the gate", edit("Pod/gated", "schedulingGates: null")),
		}},
	}
}
