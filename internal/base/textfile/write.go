package textfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// File is the content that a path is to have.
type File struct {
	Path string
	Data []byte
	Perm os.FileMode
}

// Write replaces the file at path in one step, which outlasts a power cut.
func Write(path string, data []byte, perm os.FileMode) error {
	return WriteTogether(File{path, data, perm})
}

// WriteTogether is Write for files that must agree. It replaces all of them or
// none, since the room for each is taken before the first is replaced.
func WriteTogether(files ...File) error {
	replacements := make([]replacement, len(files))
	defer func() {
		for _, r := range replacements {
			r.cleanUp()
		}
	}()
	for i, file := range files {
		if err := replacements[i].prepare(file, i < len(files)-1); err != nil {
			return failedWrite(file.Path, err)
		}
	}
	for i, r := range replacements {
		if err := os.Rename(r.next, r.path); err != nil {
			err = failedWrite(r.path, err)
			for _, done := range replacements[:i] {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	for _, r := range replacements {
		if err := syncPath(filepath.Dir(r.path)); err != nil {
			return err
		}
	}
	return nil
}

// replacement has a file's next content beside it, and the last if that may be needed.
type replacement struct{ path, next, last string }

func (r *replacement) prepare(file File, mayBeUndone bool) (err error) {
	r.path = file.Path
	if r.next, err = stage(file); err != nil || !mayBeUndone {
		return err
	}
	if file.Data, err = os.ReadFile(file.Path); err == nil {
		r.last, err = stage(file)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (r replacement) undo() error {
	if r.last == "" {
		return os.Remove(r.path)
	}
	return os.Rename(r.last, r.path)
}

func (r replacement) cleanUp() {
	_, _ = os.Remove(r.next), os.Remove(r.last) // each is gone already if it was used
}

// stage writes a file beside its place. Its name comes back with an error too.
func stage(file File) (name string, _ error) {
	staged, err := os.CreateTemp(filepath.Dir(file.Path), "."+filepath.Base(file.Path)+".*")
	if err != nil {
		return "", err
	}
	_, err = staged.Write(file.Data)
	return staged.Name(), cmp.Or(err, staged.Chmod(file.Perm), staged.Sync(), staged.Close())
}

// failedWrite names the user's file, and not the one that was staged.
func failedWrite(path string, err error) error {
	return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
}

// WriteFolder copies files into a new folder, which appears whole or not at all.
func WriteFolder(dir string, files fs.FS) error {
	staged, err := os.MkdirTemp(filepath.Dir(dir), "."+filepath.Base(dir)+".*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	if err := os.CopyFS(staged, files); err != nil {
		return err
	}
	if err := filepath.WalkDir(staged, func(path string, _ fs.DirEntry, err error) error { return cmp.Or(err, syncPath(path)) }); err != nil {
		return err
	}
	if err := os.Rename(staged, dir); err != nil {
		return err
	}
	return syncPath(filepath.Dir(dir))
}

// syncPath does nothing on Windows, which syncs only what is open for writing, or
// on a file system that cannot sync a folder.
func syncPath(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	defer opened.Close()
	if err := opened.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
