// Runs the agent that the argument names: once in production, and as a command worker in a run.
const { runTurn } = await import(`./${process.argv[2]}`);
const { BENCHCOL_URL: runner, BENCHCOL_TOKEN: token } = process.env;
const post = (path, body) => fetch(runner + path, { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) });

if (runner) {
  for (let next; (next = await post("/v1/next", {})).status === 200; ) {
    const job = await next.json();
    await post(`/v1/jobs/${job.id}/done`, { output: await runTurn(job.input) });
  }
} else {
  console.log(await runTurn({ messages: [{ role: "user", content: process.argv[3] }] }));
}
