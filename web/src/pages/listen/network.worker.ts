/** In a worker: runs the graph of Python's `Live`, so a busy or hidden page never holds it up. */

import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import type { Heard, Start } from "./messages";

env.wasm.numThreads = 1;

async function listen({ graph, state: length, ear }: Start): Promise<never> {
  const session = await InferenceSession.create(graph);
  let state: Tensor = new Tensor(new Float32Array(length));
  for (;;) {
    const { data: samples } = await new Promise<MessageEvent<Float32Array>>((resolve) => {
      ear.onmessage = resolve;
      ear.postMessage("more");
    });
    const result = await session.run({ samples: new Tensor(samples), state });
    state = result.next_state;
    postMessage({ samples, rows: result.channels.data as Float32Array } satisfies Heard);
  }
}

// Unlike a rejected promise, a reported error reaches the page.
self.onmessage = ({ data }) => listen(data).catch(reportError);
