//go:generate mdatagen metadata.yaml

// Package benchredactprocessor removes personal data and secrets from spans, log
// records and metrics, and keeps the surrogates that a case's redaction record names.
package benchredactprocessor
