//go:generate mdatagen metadata.yaml

// Package benchobserveprocessor reads the spans and log records of AI agents in
// any dialect, and stamps them with hashes of the prompt, tools and model.
package benchobserveprocessor
