//go:build production || dev

package window

import (
	"context"
	"os"
	goruntime "runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/frontend"
)

// Available reports whether this build and this machine can show a window.
// It must be asked first, because Wails panics where there is no display.
func Available() bool {
	return goruntime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// window is the state that Wails' callbacks share.
type window struct {
	Options
	handle  atomic.Value // the context that Wails' runtime calls need, set at start-up
	asking  sync.Mutex   // held while the user is asked about a drop
	dropped sync.Map     // the paths that the page may read once each, by their ids
}

// Run shows the window until it is closed or the process is interrupted. It must be
// called on the main goroutine.
func Run(given Options) error {
	w := &window{Options: given}
	size := loadSize(w.Data)
	return wails.Run(&options.App{
		Title:     "Rejoin",
		Width:     size.Width,
		Height:    size.Height,
		MinWidth:  minWidth,
		MinHeight: minHeight,

		StartHidden:              w.Failure != nil,
		EnableDefaultContextMenu: true,
		AssetServer:              &assetserver.Options{Assets: frontend.Files(), Middleware: w.routes},
		Linux:                    &linux.Options{ProgramName: "rejoin", WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
		DragAndDrop:              &options.DragAndDrop{EnableFileDrop: needsNativeDrop},
		SingleInstanceLock: &options.SingleInstanceLock{
			UniqueId:               "rejoin-" + reconnect.Fingerprint(w.Data),
			OnSecondInstanceLaunch: func(options.SecondInstanceData) { w.raise() },
		},

		OnStartup:     w.start,
		OnDomReady:    w.loaded,
		OnBeforeClose: w.rememberSize,
	})
}

func (w *window) start(handle context.Context) {
	w.handle.Store(handle)
	if needsNativeDrop {
		runtime.OnFileDrop(handle, func(_, _ int, paths []string) { w.offerDropped(handle, paths) })
	}
}

func (w *window) raise() {
	if handle, started := w.handle.Load().(context.Context); started {
		runtime.WindowUnminimise(handle)
		runtime.WindowShow(handle)
	}
}

func (w *window) loaded(handle context.Context) {
	if w.Failure == nil {
		comeBackFromFile(handle)
		return
	}
	// The same text is on standard error, should the dialog fail too.
	showDialog(handle, runtime.ErrorDialog, "Rejoin cannot start", w.Failure.Error())
	runtime.Quit(handle)
}

// showDialog gives the name of the button that was pressed, or nothing if the dialog failed.
func showDialog(handle context.Context, kind runtime.DialogType, title, message string) string {
	if goruntime.GOOS == "linux" { // Wails gives GTK the message as a format
		message = strings.ReplaceAll(message, "%", "%%")
	}
	answer, _ := runtime.MessageDialog(handle, runtime.MessageDialogOptions{Type: kind, Title: title, Message: message})
	return answer
}

func (w *window) rememberSize(handle context.Context) (keepOpen bool) {
	if w.Failure == nil && runtime.WindowIsNormal(handle) {
		width, height := runtime.WindowGetSize(handle)
		saveSize(w.Data, size{Width: width, Height: height})
	}
	return false
}
