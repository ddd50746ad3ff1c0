package genai

import (
	"slices"
	"strings"
)

// Holding says what an attribute of a span, event or log record holds.
type Holding uint8

const (
	// HoldsUnknown is for an attribute of no known dialect. Its text may be content.
	HoldsUnknown Holding = iota
	// HoldsMetadata is for names, ids and fixed words that no conversation wrote.
	HoldsMetadata
	// HoldsContent is for messages, tool arguments and results, and documents.
	HoldsContent
	// HoldsToolSchema is for tools' descriptions and parameters.
	HoldsToolSchema
	// HoldsLabel is for what the application calls a session, a user or a trace. It
	// is no content, but may name a person.
	HoldsLabel
	// HoldsSettings is for a JSON object of a model's parameters, usage or cost,
	// which may have content among them.
	HoldsSettings
)

// holdings lists attributes, with N for an index. A name that ends in a dot
// covers all that is below it. Text is content unless it is listed as metadata,
// so content is listed only where it can be a bare number or sit on a resource.
var holdings = func() map[string]Holding {
	all := map[string]Holding{}
	for holding, names := range map[Holding]string{
		HoldsMetadata: `
			gen_ai.operation.name gen_ai.system gen_ai.provider.name gen_ai.request.model gen_ai.request.encoding_formats
			gen_ai.response.model gen_ai.response.id gen_ai.response.finish_reasons
			gen_ai.agent.id gen_ai.agent.name gen_ai.agent.version gen_ai.agent.tools gen_ai.workflow.name
			gen_ai.tool.name gen_ai.tool.type gen_ai.tool.status gen_ai.tool.call.id gen_ai.output.type
			gen_ai.data_source.id gen_ai.evaluation.name gen_ai.evaluation.score.label gen_ai.usage.
			gen_ai.event.start_time gen_ai.event.end_time gen_ai.openai.system_fingerprint
			gen_ai.prompt.N.role gen_ai.prompt.N.tool_call_id gen_ai.prompt.N.tool_calls.N.id
			gen_ai.prompt.N.tool_calls.N.name gen_ai.completion.N.role gen_ai.completion.N.finish_reason
			gen_ai.completion.N.tool_calls.N.id gen_ai.completion.N.tool_calls.N.name
			gen_ai.prompt.name gen_ai.prompt.version gen_ai.token.type gen_ai.request.reasoning_effort
			gen_ai.response.finish_reason gen_ai.response.stop_reason gen_ai.task.id gen_ai.task.kind gen_ai.task.status
			gen_ai.openai.request.service_tier gen_ai.openai.request.response_format gen_ai.openai.response.service_tier
			gen_ai.openai.response.system_fingerprint openai.api.type openai.request.service_tier
			openai.response.service_tier openai.response.system_fingerprint anthropic.message.stop_reason
			mcp.method.name mcp.protocol.version role finish_reason

			ai.operationId ai.model.id ai.model.provider ai.response.id ai.response.model ai.response.finishReason
			ai.response.timestamp ai.telemetry.functionId ai.toolCall.id ai.toolCall.name operation.name resource.name

			openinference.span.kind llm.model_name llm.provider llm.system llm.finish_reason tool.name
			input.mime_type output.mime_type embedding.model_name graph.node.id graph.node.name graph.node.parent_id
			openinference.project.name agent.name tool.id llm.request.model_name llm.response.model_name reranker.model_name
			llm.token_count. llm.cost. llm.prompt_template.version prompt.id prompt.vendor
			retrieval.documents.N.document.score reranker.input_documents.N.document.score
			reranker.output_documents.N.document.score
			llm.input_messages.N.message.contents.N.message_content.type
			llm.output_messages.N.message.contents.N.message_content.type
			llm.input_messages.N.message.role llm.input_messages.N.message.tool_call_id
			llm.input_messages.N.message.tool_calls.N.tool_call.id
			llm.input_messages.N.message.tool_calls.N.tool_call.function.name
			llm.output_messages.N.message.role llm.output_messages.N.message.tool_calls.N.tool_call.id
			llm.output_messages.N.message.tool_calls.N.tool_call.function.name

			traceloop.span.kind traceloop.entity.name traceloop.entity.path traceloop.workflow.name
			traceloop.entity.version traceloop.prompt.key traceloop.prompt.version traceloop.prompt.version_name
			llm.usage.token_type llm.response.finish_reason llm.response.stop_reason llm.request.reasoning_effort
			llm.request.type llm.request.functions.N.name

			mastra.span.type mastra.completion_start_time mastra.metadata.runId mastra.metadata.toolCallId mastra.metadata.toolName
			mlflow.spanType langsmith.span.kind agent_loop.cycle_id agent_name model_name
			gcp.vertex.agent.event_id gcp.vertex.agent.invocation_id

			langfuse.observation.type langfuse.observation.level langfuse.observation.model.name langfuse.observation.model
			langfuse.observation.prompt.name langfuse.observation.prompt.version langfuse.observation.completion_start_time
			langfuse.prompt.name langfuse.prompt.version langfuse.environment langfuse.release langfuse.version
			langfuse.trace.public langfuse.internal.as_root langfuse.internal.is_app_root
			langfuse.experiment.id langfuse.experiment.dataset.id langfuse.experiment.item.id
			langfuse.experiment.item.version langfuse.experiment.item.root_observation_id`,
		HoldsLabel: `
			gen_ai.conversation.id mcp.session.id gcp.vertex.agent.session_id tag.tags
			langfuse.session.id langfuse.user.id langfuse.trace.name langfuse.trace.tags langfuse.tags langfuse.experiment.name
			ai.telemetry.metadata.sessionId ai.telemetry.metadata.userId ai.telemetry.metadata.tags
			traceloop.association.properties.session_id traceloop.association.properties.user_id
			retrieval.documents.N.document.id reranker.input_documents.N.document.id reranker.output_documents.N.document.id`,
		HoldsSettings: `
			langfuse.observation.model.parameters langfuse.observation.usage_details langfuse.observation.cost_details
			llm.invocation_parameters embedding.invocation_parameters mlflow.chat.tokenUsage`,
		HoldsContent: `
			gen_ai.prompt gen_ai.completion gen_ai.prompt. gen_ai.completion. gen_ai.system_instructions
			gen_ai.input. gen_ai.output. gen_ai.retrieval. gen_ai.tool.call.arguments gen_ai.tool.call.result
			ai.prompt ai.prompt. ai.response.text ai.response.object ai.response.toolCalls ai.toolCall.args
			ai.toolCall.result ai.value ai.values ai.embedding ai.embeddings
			input.value output.value llm.input_messages. llm.output_messages. llm.prompts retrieval.documents.
			embedding.embeddings. traceloop.entity.input traceloop.entity.output mlflow.spanInputs mlflow.spanOutputs
			system_prompt final_result tool_arguments tool_response pydantic_ai.all_messages content message
			gcp.vertex.agent.llm_request gcp.vertex.agent.llm_response gcp.vertex.agent.tool_call_args
			gcp.vertex.agent.tool_response reranker.query reranker.input_documents. reranker.output_documents.
			langfuse.observation.input langfuse.observation.output langfuse.trace.input langfuse.trace.output
			langfuse.experiment.item.expected_output llm.prompt_template.variables`,
		HoldsToolSchema: `
			gen_ai.tool.definitions gen_ai.tool.description gen_ai.tool.json_schema ai.prompt.tools
			llm.tools.N.tool.json_schema tool.description tool.json_schema tool.parameters
			llm.request.functions.N.description llm.request.functions.N.arguments llm.request.functions.N.parameters`,
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = holding
		}
	}
	return all
}()

// HoldingOf says what the attribute with this key holds.
func HoldingOf(key string) Holding {
	if holding, ok := holdings[key]; ok {
		return holding
	}
	const longestName = 96
	var buffer [longestName]byte
	name, inherited := buffer[:0], HoldsUnknown
	for segment := range strings.SplitSeq(key, ".") {
		if len(name) > 0 {
			name = append(name, '.')
			if holding, ok := holdings[string(name)]; ok {
				inherited = holding
			}
		}
		if segment != "" && strings.Trim(segment, "0123456789") == "" {
			segment = "N"
		}
		if len(name)+len(segment) >= longestName {
			return inherited
		}
		name = append(name, segment...)
	}
	if holding, ok := holdings[string(name)]; ok {
		return holding
	}
	return inherited
}

// DescribesSpan reports whether an attribute says what its own span did, and so is true of no other.
func DescribesSpan(key string) bool {
	if slices.Contains(sessionKeys, key) || HoldingOf(key) == HoldsLabel {
		return false
	}
	family, _, _ := strings.Cut(key, ".")
	return HoldingOf(key) != HoldsUnknown || slices.Contains([]string{"gen_ai", "llm", "tool", "error", "events"}, family)
}
