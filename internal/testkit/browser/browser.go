// Package browser starts the headless Chromium that tests the page and takes the README's picture.
package browser

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/chromedp/chromedp"
)

// New returns a context for chromedp. The browser starts with its first action, and stop ends it.
func New(ctx context.Context) (_ context.Context, stop func(), err error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, nil, fmt.Errorf("%w; install Chromium", err)
	}
	ctx, stopAllocator := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	ctx, stopBrowser := chromedp.NewContext(ctx)
	return ctx, func() { stopBrowser(); stopAllocator() }, nil
}
