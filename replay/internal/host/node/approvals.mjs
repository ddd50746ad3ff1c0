// The AI SDK ends a call at an approval request, and its client resumes by
// sending the conversation again. The host is that client.
import { isAiSdkResult, settle } from "./outcome.mjs";

const MOST_RESUMES = 50;

/**
 * Calls the entry until it stops asking for approvals that production decided.
 * @param {(input: object) => unknown} entry
 * @param {{messages: object[]}} input
 * @param {(path: string, body: object) => Promise<any>} post
 */
export async function runTurn(entry, input, post) {
  // An entry may add to the list that it is given.
  const messages = structuredClone(input.messages);
  /** @type {any} */
  let output = await entry(input);
  for (let resumes = 0; ; resumes++) {
    const answer = await settle(output);
    const responses = isAiSdkResult(output) ? await responsesTo(await output.content, post) : [];
    if (responses.length === 0) return answer;
    if (resumes === MOST_RESUMES) throw new Error(`the entry asked for approval more than ${MOST_RESUMES} times in one turn`);
    const said = (await output.responseMessages) ?? (await output.response).messages;
    messages.push(...said, { role: "tool", content: responses });
    try {
      output = await entry({ ...input, messages: [...messages] });
    } catch (cause) {
      throw new Error("the entry failed when it was called again, with the approval at the end of input.messages", { cause });
    }
  }
}

/**
 * Gives no responses unless every request was decided.
 * @param {any[] | undefined} content
 * @param {(path: string, body: object) => Promise<any>} post
 */
async function responsesTo(content, post) {
  const requests = (content ?? []).filter((part) => part.type === "tool-approval-request" && !part.isAutomatic);
  const responses = [];
  for (const { approvalId, toolCall } of requests) {
    const { decision } = await post("/pauses", { calls: [{ tool: toolCall.toolName, args: toolCall.input ?? {} }] });
    // What the provider runs is not held, so it is never approved.
    if (decision && !toolCall.providerExecuted) responses.push({ type: "tool-approval-response", approvalId, approved: decision.approved, reason: decision.reason });
  }
  return responses.length === requests.length ? responses : [];
}
