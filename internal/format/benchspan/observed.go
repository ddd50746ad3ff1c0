package benchspan

// The surfaces that bench_observe finds, on the span or log record that shows
// them. Each hash is "sha256:" and 64 hex digits.
const (
	PromptHash     = Prefix + "prompt_hash"
	ToolHash       = Prefix + "tool_hash"
	ModelHash      = Prefix + "model_hash"
	MCPSurfaceHash = Prefix + "mcp_surface_hash"
	Checkpoint     = Prefix + "checkpoint"
	CutShort       = Prefix + "cut_short" // the surfaces that an SDK limit left without a hash
)

// The surfaces by name, as in CutShort.
const (
	SurfacePrompt = "prompt"
	SurfaceTools  = "tools"
	SurfaceModel  = "model"
	SurfaceMCP    = "mcp"
)

// What else bench_observe notes about an agent's span, so that later reads
// need neither its dialect nor its content.
const (
	Role      = Prefix + "role" // model, tool, retriever, agent, chain or tool_list
	Dialect   = Prefix + "dialect"
	AgentName = Prefix + "agent_name"
	// Guardrail marks a span inside which the model answers no user.
	Guardrail = Prefix + "guardrail"
	// Reporter is a digest of the instrumentation, and CallKey one of the id of
	// the response or tool call. They tell two reports of one call from two calls.
	Reporter = Prefix + "reporter"
	CallKey  = Prefix + "call_key"

	// Relayed marks a model call that went through the runner, which wrote its span.
	Relayed = Prefix + "relayed"

	Model          = Prefix + "model" // as requested
	InputTokens    = Prefix + "input_tokens"
	OutputTokens   = Prefix + "output_tokens"
	RequestedTools = Prefix + "requested_tools" // the names in the model's answer
	ProviderTools  = Prefix + "provider_tools"  // those that the provider ran for that answer

	ToolName = Prefix + "tool_name"
	Executor = Prefix + "executor" // provider, framework or none; absent for the user's own tool
	// Waiting marks a tool's span that may stand for a request for approval, and not for a run of the tool.
	Waiting = Prefix + "waiting"
	// HandOffTo is the agent that a hand-off chose. The runner's call spans have it too.
	HandOffTo = Prefix + "handoff_to"
)
