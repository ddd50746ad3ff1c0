package benchspan

// KindCheck is the Kind of a span that holds an Opinion. It follows the case's
// span, and is not in its SpanCount.
const KindCheck = "check"

// On a check span.
const (
	CheckName   = Prefix + "check"
	CheckDigest = Prefix + "check_digest" // of the check as the checks file had it
	Pass        = Prefix + "pass"         // absent if there is no result, and then Cause says why
	Reason      = Prefix + "reason"       // case text
)

// Opinion is what one of the user's functions or judges said of a case run.
type Opinion struct {
	Name, Digest string
	// Pass is nil if it gave no result, and Cause then says why in a fixed sentence.
	Pass  *bool
	Cause string
	// Reason is case text.
	Reason string
}
