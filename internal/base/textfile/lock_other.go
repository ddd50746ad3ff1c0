//go:build !unix

package textfile

// LockFolder does nothing where a folder cannot be locked.
func LockFolder(string) (unlock func()) { return func() {} }
