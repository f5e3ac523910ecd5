//go:build production || dev

package window

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
)

const (
	sizeFile  = "window.json"
	minWidth  = 720
	minHeight = 480
)

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// loadSize gives the size that the window last had, or the default.
func loadSize(data string) size {
	var last size
	stored, err := os.ReadFile(filepath.Join(data, sizeFile))
	if err != nil || json.Unmarshal(stored, &last) != nil || last.Width < minWidth || last.Height < minHeight {
		return size{Width: 1280, Height: 800}
	}
	return last
}

func saveSize(data string, now size) {
	encoded, err := json.Marshal(now)
	if err == nil {
		err = os.WriteFile(filepath.Join(data, sizeFile), encoded, 0o600)
	}
	if err != nil {
		slog.Warn("cannot remember the window's size", "error", err)
	}
}
