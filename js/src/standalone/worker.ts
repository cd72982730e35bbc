// Runs the engine on Pyodide, off the main thread. The first message says what to load, and the
// others are requests for Python's `Takeover`.

import type { EngineCode, WorkerMessage, WorkerSetup } from "./messages";

const ENGINE_FOLDER = "/engine";
const UNPACK = "import base64, bz2; lambda text: bz2.decompress(base64.b64decode(text)).decode()";
const BYTES_PER_MB = 1e6;

/** The part of Pyodide that we use. */
interface Pyodide {
  FS: { mkdirTree(path: string): void; writeFile(path: string, text: string): void };
  runPython(code: string): unknown;
  pyimport(name: string): {
    Takeover(game: string, send: (reply: string) => void): Takeover;
  };
}

interface PyodideModule {
  loadPyodide(options: { indexURL: string; createPyodideModule: unknown }): Promise<Pyodide>;
}

interface Takeover {
  receive(request: string): void;
}

function tell(message: WorkerMessage): void {
  postMessage(message);
}

/** The last line of an error, which for Python is the one that says what went wrong. */
function lastLine(error: unknown): string {
  const text = String((error as Partial<Error> | undefined)?.message ?? error).trim();
  return text.slice(text.lastIndexOf("\n") + 1);
}

/** Pyodide reports no progress, and waits for ever on some failures. So watch its downloads. */
function watchDownloads(fail: (error: unknown) => void): void {
  const download = fetch;
  const compile = WebAssembly.instantiateStreaming;
  let bytes = 0;

  function count(chunk: Uint8Array): void {
    bytes += chunk.length;
    tell({ progress: `Loading Python… ${(bytes / BYTES_PER_MB).toFixed(0)} MB` });
  }

  function failAndThrow(error: unknown): never {
    fail(error);
    throw error;
  }

  self.fetch = async (url, options) => {
    const response = await download(url, options).catch(failAndThrow);
    if (!response.ok) failAndThrow(`${response.url} gave the status ${response.status}`);
    const counter = new WritableStream({ write: count });
    response.clone().body?.pipeTo(counter).catch(fail);
    return response;
  };
  WebAssembly.instantiateStreaming = async (source, imports) => {
    // The server may have given the file another type.
    const headers = { "Content-Type": "application/wasm" };
    return compile(new Response((await source).body, { headers }), imports).catch(failAndThrow);
  };
  // The reader is told of a failure, so Pyodide's own errors need not reach the console.
  self.onunhandledrejection = (event) => event.preventDefault();
}

/** On Windows, a server may call a module plain text, which `import` refuses. */
async function importModule(url: string) {
  try {
    return await import(url);
  } catch {
    const text = await (await fetch(url)).text();
    return import(`data:text/javascript,${encodeURIComponent(text)}`);
  }
}

async function startPyodide(indexURL: string): Promise<Pyodide> {
  const [loader, runtime]: [PyodideModule, { default: unknown }] = await Promise.all([
    importModule(`${indexURL}pyodide.mjs`),
    importModule(`${indexURL}pyodide.asm.mjs`),
  ]);
  return loader.loadPyodide({ indexURL, createPyodideModule: runtime.default });
}

async function loadPython(address: string): Promise<Pyodide> {
  tell({ progress: "Loading Python…" });
  try {
    return await new Promise<Pyodide>((resolve, reject) => {
      watchDownloads(reject);
      startPyodide(address).then(resolve, reject);
    });
  } catch (error) {
    throw new Error(`Pyodide did not load from ${address} (${lastLine(error)}).`);
  }
}

async function startEngine({ address, engine, game }: WorkerSetup): Promise<Takeover> {
  if (!engine) throw new Error("The script with the engine did not load.");
  const python = await loadPython(address);
  tell({ progress: "Setting the table…" });
  const unpack = python.runPython(UNPACK) as (packed: string) => string;
  const { main, files }: EngineCode = JSON.parse(unpack(engine));
  for (const [name, text] of Object.entries(files)) {
    const path = `${ENGINE_FOLDER}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, text);
  }
  python.runPython(`import sys; sys.path.insert(0, "${ENGINE_FOLDER}")`);
  const { Takeover } = python.pyimport(main);
  return Takeover(game, (reply) => tell({ reply }));
}

/** Requests that come while Python loads wait for this, in their order. */
let takeover: Promise<Takeover> | undefined;

self.onmessage = async ({ data }: MessageEvent<WorkerSetup | string>) => {
  try {
    if (typeof data === "string") {
      (await takeover)?.receive(data);
    } else {
      takeover = startEngine(data);
      await takeover;
    }
  } catch (error) {
    tell({ failure: lastLine(error) });
  }
};
