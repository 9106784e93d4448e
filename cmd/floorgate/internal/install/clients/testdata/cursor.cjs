// Makes tool calls through the real tools, hook runner and settings loader of Cursor's SDK, as if its
// model had asked for them, and prints what the model would be told.
//
//	node cursor.cjs SDK_FOLDER here-document|pipe CALL...
//
// Each call is JSON, with "tool" (Shell or Write) and "input".
//
// The SDK offers these parts only through Cursor's servers. So two of its files get further exports as they are
// loaded, and nothing else changes. The short names are those of version 1.5.3.
const Module = require("node:module");

const [sdk, transport, ...calls] = process.argv.slice(2);
const exposed = {
  [`${sdk}/dist/cjs/index.js`]: ["module.exports=a})();", "module.exports=i})();"],
  [`${sdk}/dist/cjs/931.js`]: [
    "createLocalExecutor:()=>ZV",
    "openWorkspace:()=>WG,newContext:()=>S.q6,tools:()=>({Shell:[oe,ge],Write:[SM,h$]}),useRipgrep:()=>os.J",
  ],
};

const compile = Module.prototype._compile;
Module.prototype._compile = function (text, file, ...rest) {
  const [old, wider] = exposed[file] ?? ["", ""];
  if (!text.includes(old)) throw new Error(`${file} is not that of version 1.5.3`);
  return compile.call(this, text.replace(old, () => wider), file, ...rest);
};

async function main() {
  const load = require(`${sdk}/dist/cjs/index.js`);
  await Promise.all([load.e(596), load.e(931)]);
  const cursor = load("./src/agent/local-executor.ts");
  cursor.useRipgrep(`${sdk}/../../.bin/rg`);
  const workspace = await cursor.openWorkspace({
    workingDirectory: process.cwd(),
    initializationCtx: cursor.newContext(),
    settingSources: ["user", "project", "mdm"],
    useCommandHookStdinTransport: transport === "pipe",
  });
  const session = await workspace.createSessionRuntime({});
  for (const { tool, input } of calls.map((call) => JSON.parse(call))) {
    const [resource, messages] = cursor.tools[tool];
    const Args = Object.values(messages).find((type) => type.typeName === `agent.v1.${tool}Args`);
    const args = new Args({ ...input, toolCallId: "call", parsingResult: {} });
    const result = await session.resources.wrapped.get(resource).execute(cursor.newContext(), args);
    for await (const event of tool === "Shell" ? result : [result]) console.log(event.toJsonString());
  }
}

main().then(() => process.exit(0));
