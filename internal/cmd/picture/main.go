// Picture writes docs/lesson.png, the opening of a page's first lesson, for the README. Run it from the module's root:
//
//	go run ./internal/cmd/picture results/report.html
package main

import (
	"context"
	"log"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/fencebench/fencebench/internal/testkit/browser"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the page that `fencebench run --out` or `fencebench report --format html` made")
	}
	if err := takePicture(os.Args[1], "docs/lesson.png"); err != nil {
		log.Fatal(err)
	}
}

func takePicture(page, picture string) error {
	page, err := filepath.Abs(page)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	ctx, stop, err := browser.New(ctx)
	if err != nil {
		return err
	}
	defer stop()
	// A picture has nothing to click, and needs a margin.
	const frame = `document.querySelectorAll('nav, details').forEach(e => e.remove()); document.querySelector('.lead').style.padding = '1px 1.5rem'`
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(page)}
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1000, 1000), chromedp.Navigate(address.String()), chromedp.Evaluate[chromedp.Void](frame)); err != nil {
		return err
	}
	png, err := chromedp.Run(ctx, chromedp.ScreenshotScale(chromedp.CSS(".lead"), 1.5))
	if err != nil {
		return err
	}
	return os.WriteFile(picture, png, 0o666)
}
