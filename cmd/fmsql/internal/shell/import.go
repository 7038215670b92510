package shell

import (
	"context"
	"errors"
)

func (s *shell) importFile(context.Context, []string) error { return errors.ErrUnsupported }
