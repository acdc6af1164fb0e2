package conditions

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The API server's limits.
const (
	maxReasonBytes  = 1024
	maxMessageBytes = 32 * 1024
)

var asciiWord = regexp.MustCompile(`[A-Za-z0-9]+`)

func validStatus(status metav1.ConditionStatus) metav1.ConditionStatus {
	if status == metav1.ConditionTrue || status == metav1.ConditionFalse {
		return status
	}
	return metav1.ConditionUnknown
}

// reasonPattern is that of the API server.
var reasonPattern = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`)

// validReason returns a valid reason as it is, and any other in camel case.
func validReason(reason string) string {
	if len(reason) <= maxReasonBytes && reasonPattern.MatchString(reason) {
		return reason
	}
	var b strings.Builder
	for _, word := range asciiWord.FindAllString(reason, maxReasonBytes) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	reason = strings.TrimLeft(b.String(), "0123456789")
	return cmp.Or(reason[:min(len(reason), maxReasonBytes)], "Unspecified")
}

// truncate returns s as valid UTF-8 of at most limit bytes, marking any cut.
// Invalid bytes are replaced first because JSON encoding would triple them.
func truncate(s string, limit int) string {
	const mark = "..."
	s = strings.ToValidUTF8(s, string(utf8.RuneError))
	if len(s) <= limit {
		return s
	}
	end := limit - len(mark)
	for !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + mark
}
