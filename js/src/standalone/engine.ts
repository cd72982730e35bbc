// The page's end of the worker that runs Python.
import type { Model } from "../state/view";
import { LocalModel } from "./local-model";
import type {
  EngineCommand,
  EngineReply,
  EngineRequest,
  PlayData,
  Start,
  WorkerMessage,
  WorkerSetup,
} from "./messages";

declare global {
  /** The engine that all the boards of a site share. */
  var boardwidgetsEngine: string | undefined;
}

const FROM_FILE =
  "A browser does not load Pyodide from a file. Serve the folder, as with: python -m http.server";

export interface EngineSource {
  playData: PlayData;
  /** What a relative address of Pyodide starts from. */
  baseUrl: string;
  workerScript: string;
  /** Aborts when the board leaves the page. */
  signal: AbortSignal;
}

interface EngineListener {
  progress(words: string): void;
  started(game: Model): void;
  /** The game has changed. Its record is for `Start`. */
  changed(record: string): void;
  /** The engine has stopped. */
  failed(reason: string): void;
}

export class Engine {
  readonly #source: EngineSource;
  readonly #listener: EngineListener;
  #worker: Worker | undefined;
  #game: LocalModel | undefined;
  /** The numbers of the last request, and of the one that began the present game. */
  #lastRequest = 0;
  #firstRequest = 0;

  constructor(source: EngineSource, listener: EngineListener) {
    this.#source = source;
    this.#listener = listener;
    source.signal.addEventListener("abort", () => this.stop());
  }

  /** Begin a game, loading Python first if need be. */
  play(start: Start): void {
    this.#game = undefined;
    try {
      this.#worker ??= this.#launch();
    } catch (error) {
      this.#fail((error as Error).message);
      return;
    }
    this.#send({ start });
    this.#firstRequest = this.#lastRequest;
  }

  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #launch(): Worker {
    const { playData, baseUrl, workerScript } = this.#source;
    const address = new URL(playData.pyodide, baseUrl);
    if (address.protocol === "file:") throw new Error(FROM_FILE);

    const worker = new Worker(scriptUrl(workerScript), { type: "module" });
    worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(event.message || "The page is not allowed to start a worker.");
    };
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      if (worker === this.#worker) this.#receive(data);
    };
    const engine = playData.engine ?? globalThis.boardwidgetsEngine;
    worker.postMessage({
      address: address.href,
      engine,
      game: playData.game,
    } satisfies WorkerSetup);
    return worker;
  }

  #send(command: EngineCommand): void {
    if (!this.#worker) return;
    this.#lastRequest++;
    const request: EngineRequest = { number: this.#lastRequest, ...command };
    this.#worker.postMessage(JSON.stringify(request));
  }

  #receive(message: WorkerMessage): void {
    if ("progress" in message) this.#listener.progress(message.progress);
    else if ("failure" in message) this.#fail(message.failure);
    else this.#takeReply(JSON.parse(message.reply));
  }

  #takeReply({ number, inputs, changes, record }: EngineReply): void {
    if (number < this.#firstRequest) return;
    if (this.#game) {
      // An answer to an old request must not drag the reader back to its step.
      this.#game.receive(number === this.#lastRequest ? { ...changes, ...inputs } : changes);
    } else {
      const values = { ...changes, ...inputs };
      this.#game = new LocalModel(values, (unsaved) => this.#send({ changes: unsaved }));
      this.#listener.started(this.#game);
    }
    if (record) this.#listener.changed(record);
  }

  #fail(reason: string): void {
    this.stop();
    this.#listener.failed(reason);
  }
}

function scriptUrl(script: string): string {
  // A page that is opened from a file has no origin to lend to a blob.
  if (location.protocol === "file:") return `data:text/javascript,${encodeURIComponent(script)}`;
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}
