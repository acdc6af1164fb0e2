package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// lockTimeout outlasts the 90 seconds that a deleted worker has for its way back.
const lockTimeout = 2 * time.Minute

// lock keeps every other worker away from a manifest, until unlock is called or the process ends.
//
// The file is beside the manifest, since that is the one folder that all owners share. A killed
// worker leaves it there, so its successor needs no free space to lock it.
func lock(ctx context.Context, manifest string) (unlock func(), err error) {
	path := hidden(manifest, "lock")
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	for {
		f, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
		if err != nil {
			return nil, fmt.Errorf("lock the manifest: %w", err)
		}
		locked, err := tryLock(f)
		if locked && isAt(f, path) {
			return func() { _, _ = os.Remove(path), f.Close() }, nil // A file that stays is locked again.
		}
		if err := errors.Join(err, f.Close()); err != nil {
			return nil, fmt.Errorf("lock the manifest: %w", err)
		}
		select {
		case <-ctx.Done():
			return nil, errors.New("another worker is at work on the manifest")
		case <-time.After(time.Second):
		}
	}
}

// isAt is false for a file that its last holder removed after we had opened it.
func isAt(f *os.File, path string) bool {
	opened, err := f.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(path)
	return err == nil && os.SameFile(opened, current)
}
