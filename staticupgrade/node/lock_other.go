//go:build !unix

package node

import (
	"errors"
	"os"
)

func tryLock(*os.File) (locked bool, err error) { return false, errors.ErrUnsupported }
