import './telemetry';
import fs from 'node:fs';
import { BaseRetriever } from '@langchain/core/retrievers'; import { RunnableLambda } from '@langchain/core/runnables'; import { ChatOpenAI } from '@langchain/openai';
class Docs extends BaseRetriever { lc_namespace = ['docs']; async _getRelevantDocuments(q: string) { fs.appendFileSync(process.env.REAL_CALLS!, `REAL retrieval ${q}\n`); return [{ pageContent: 'Returns are free for 30 days.', metadata: { id: 'd1' } }]; } }
const llm = new ChatOpenAI({ model: 'gpt-4.1-mini' }), retriever = new Docs();
const chain = RunnableLambda.from(async (q: string, c) => { const docs = await retriever.invoke(q, c); return (await llm.invoke([['system', 'Answer from CONTEXT: ' + docs.map(d => d.pageContent).join('\n')], ['user', q]], c)).content; });
export const runTurn = (input: any) => chain.invoke(input.messages.at(-1).content);
