// Whole runs behind the gateway: a scripted agent in a real sandbox, and a scripted provider.
import { stopGateway } from '../../infra/gateway.ts';
import { obeying, SANDBOX_IMAGE, sandboxTest } from '../support/sandboxes.js';
import { startScriptedProvider } from '../support/scripted-provider.js';

/** Defines `ask TEXT`, which makes one streamed call with a tool on offer, and fails unless it is answered whole. */
export const ASK = `ask() { python3 -c '
import os, socket, sys
address, path = os.environ["OPENAI_BASE_URL"][len("http://"):].split("/", 1)
body = """{"model":"%s","stream":true,"stream_options":{"include_usage":true},"tools":[{"type":"function"}],
  "messages":[{"role":"user","content":"%s"}]}""" % (os.environ["PROOFRUN_MODEL"], sys.argv[1])
link = socket.socket()
link.connect(("127.0.0.1", int(address.split(":")[1])))
head = "POST /%s/chat/completions HTTP/1.0\\r\\nauthorization: Bearer %s\\r\\ncontent-length: %d\\r\\n\\r\\n"
link.sendall((head % (path, os.environ["OPENAI_API_KEY"], len(body)) + body).encode())
answer = link.makefile().read()
print(answer)
sys.exit("[DONE]" not in answer)' "$1"; }
`;

/** A task whose prompt is a script that may `ask`. */
export const asking = (script, more) => ({ prompt: ASK + script, ...more });

export const metered = (engine) => [
  ...obeying,
  '--gateway',
  '--model',
  'gpt-5',
  '--engine',
  engine,
  '--image',
  SANDBOX_IMAGE,
];

/** A test with a `sandbox`, a `provider`, and a gateway of its own. */
export const gatewayTest = (engine) =>
  sandboxTest(engine).extend({
    provider: async ({ world }, use) => {
      const provider = await startScriptedProvider();
      Object.assign(world.env, provider.env, {
        PROOFRUN_HOME: `${world.folder}/home`,
        PROOFRUN_CACHE: process.env.PROOFRUN_CACHE,
      });
      await use(provider);
      await Promise.all([provider.close(), stopGateway(world.env, () => {})]);
    },
  });

/** An answer that the provider holds back until `release`. */
export function heldAnswer() {
  const held = {};
  held.answer = new Promise((resolve) => (held.release = () => resolve({ text: 'Done.' })));
  return held;
}

export const promptOf = ({ body }) => body.messages[0].content;
