// The script's editor.

import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { keymap } from "@codemirror/view";
import { EditorView, basicSetup } from "codemirror";
import type { Answer } from "./messages";

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, run: () => void) {
    const runs = keymap.of([
      {
        key: "Mod-Enter",
        run: () => {
          run();
          return true;
        },
      },
    ]);
    this.view = new EditorView({
      parent,
      extensions: [runs, basicSetup, keymap.of([indentWithTab]), python(), lintGutter(), EditorView.lineWrapping],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /** Marks the line that a run failed on, if it did. */
  mark({ ok, text, data }: Answer): void {
    const { state } = this.view;
    const found: Diagnostic[] = [];
    if (!ok && data.line !== undefined) {
      const line = state.doc.line(Math.min(data.line, state.doc.lines));
      found.push({
        from: Math.min(line.from + (data.column ?? 1) - 1, line.to),
        to: line.to,
        severity: "error",
        message: text,
      });
    }
    this.view.dispatch(setDiagnostics(state, found), {
      effects: found.map(({ from }) => EditorView.scrollIntoView(from)),
    });
  }
}
