package terminal

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	redrawInterval = 200 * time.Millisecond
	barWidth       = 24
	clearLine      = "\r\x1b[K"
)

// Progress keeps one line of stderr up to date, if that is a terminal. It
// redraws by the clock, so a slow case still shows that time is passing.
type Progress struct {
	done, total atomic.Int64
	stopped     chan struct{}
	drawing     sync.WaitGroup
}

// StartProgress starts the line. The caller must Stop it.
func StartProgress() *Progress {
	p := &Progress{stopped: make(chan struct{})}
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		p.drawing.Go(p.draw)
	}
	return p
}

// Update is safe for concurrent use.
func (p *Progress) Update(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

func (p *Progress) draw() {
	defer fmt.Fprint(os.Stderr, clearLine)
	started, ticks := time.Now(), time.Tick(redrawInterval)
	for {
		select {
		case <-p.stopped:
			return
		case <-ticks:
			fmt.Fprint(os.Stderr, clearLine, progressLine(p.done.Load(), p.total.Load(), time.Since(started)))
		}
	}
}

func progressLine(done, total int64, elapsed time.Duration) string {
	filled := int(barWidth * done / max(total, 1))
	line := fmt.Sprintf("[%s%s] %d/%d case runs, %s", strings.Repeat("=", filled), strings.Repeat(" ", barWidth-filled),
		done, total, elapsed.Round(time.Second))
	if done > 0 && done < total {
		line += fmt.Sprintf(", about %s left", (elapsed / time.Duration(done) * time.Duration(total-done)).Round(time.Second))
	}
	return line
}

// Stop clears the line.
func (p *Progress) Stop() {
	close(p.stopped)
	p.drawing.Wait()
}
