package manual_test

import "github.com/kubeconvoy/convoy/staticupgrade"

// docs/staticupgrade-worker.md
func _() {
	worker := staticupgrade.Worker{
		Image:              "convoy-upgrade-worker:dev",
		ServiceAccountName: "convoy-upgrade-worker",
		ManifestDir:        "/etc/kubernetes/manifests",
	}
	_ = staticupgrade.Reconciler{Worker: worker}
}
