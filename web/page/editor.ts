// The script's editor.

import { python } from "@codemirror/lang-python";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { EditorView, basicSetup } from "codemirror";
import type { Answer } from "./messages";

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension[];

  constructor(parent: HTMLElement, run: () => void, edited: (text: string) => void) {
    const runs = keymap.of([
      {
        key: "Mod-Enter",
        run: () => {
          run();
          return true;
        },
      },
    ]);
    const listener = EditorView.updateListener.of(({ docChanged }) => docChanged && edited(this.text));
    const label = EditorView.contentAttributes.of({ "aria-label": "The script" });
    // Tab is left to move the focus. Ctrl+] and Ctrl+[ indent.
    this.extensions = [runs, basicSetup, python(), lintGutter(), EditorView.lineWrapping, listener, label];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Another script, with no edits to undo. */
  set text(doc: string) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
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
