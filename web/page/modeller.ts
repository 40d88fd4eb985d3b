// Keeps a worker that runs tools, and replaces it when it is stopped or dies.

import type { Answer, Job, Scene, ToModeller } from "./messages";

export class Modeller {
  private worker: Worker;
  /** As the last job that worked left it. */
  private scene: Scene = new Map();
  /** As the last file that was opened left it. */
  private opened: Scene = new Map();
  private opens = false;
  private answer: ((answer: Answer) => void) | undefined;

  constructor(
    private readonly source: string,
    private readonly module: WebAssembly.Module,
  ) {
    this.worker = this.start();
  }

  get busy(): boolean {
    return this.answer !== undefined;
  }

  get hasScene(): boolean {
    return this.scene.size > 0;
  }

  private start(): Worker {
    const worker = new Worker(this.source);
    worker.onmessage = ({ data }: MessageEvent<Answer>) => this.finish(data);
    worker.postMessage({ module: this.module, scene: this.scene, opened: this.opened } satisfies ToModeller);
    return worker;
  }

  private finish(answer: Answer): void {
    this.scene = answer.scene ?? this.scene;
    if (this.opens) this.opened = answer.scene ?? this.opened;
    if (answer.fatal) {
      this.worker.terminate();
      this.worker = this.start();
    }
    this.answer?.(answer);
    this.answer = undefined;
  }

  /** Ends the job that is running. The scene is as it was before it. */
  stop(): void {
    if (this.busy) this.finish({ ok: false, text: "Stopped. The model is unchanged.", data: {}, fatal: true });
  }

  /** Runs a job, in the place of any that is running. */
  run(job: Job): Promise<Answer> {
    this.stop();
    this.opens = job.opens ?? false;
    this.worker.postMessage(job satisfies ToModeller);
    return new Promise((resolve) => (this.answer = resolve));
  }
}
