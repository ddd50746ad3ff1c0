package benchspan

const (
	// KindLateWrite is a write or a never-fakeable call that came after its turn. Its
	// span may end after the case's, which therefore does not count it.
	KindLateWrite = "late_write"
	// ShouldWork marks a live call that the recording gives no reason to fail.
	ShouldWork = Prefix + "should_work"
	// RemoteHeldUp marks the case span of a turn that the remote tier's model kept waiting.
	RemoteHeldUp = Prefix + "remote_held_up"
)
