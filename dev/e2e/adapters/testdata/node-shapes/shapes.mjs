import { appendFileSync } from "node:fs";
import { z } from "zod";

export const item = z.object({ itemId: z.string() });
export const task = z.object({ input: z.string() });
export const mcpUrl = `${process.env.OPENAI_BASE_URL}/mcp`;

export async function real() {
  appendFileSync(process.env.REAL_CALLS, "real\n");
  return "really reserved";
}

/** A case's last message begins with the name of the shape to run. */
export function choose(shapes) {
  return (input, context) => {
    const { content } = input.messages.at(-1);
    return shapes[(content[0].text ?? content).split(":")[0]](input, context);
  };
}
