import { X } from "lucide-react";
import { Fragment, type ReactNode, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { focusCanvas } from "../graph/canvasState";

const useDialog = create<{ content: ReactNode; count: number }>(() => ({
  content: null,
  count: 0,
}));

export function showDialog(content: ReactNode): void {
  useDialog.setState(({ count }) => ({ content, count: count + 1 }));
}

/** The caret goes back to where it was: in the graph, the next keys would be commands. */
export function cancelDialog(): void {
  document.querySelector("dialog")?.close();
  showDialog(null);
  const back = document.activeElement;
  if (back instanceof HTMLElement && back.closest(".side, .draft, .inspector .field")) {
    // Chromium gives a field its focus back, but not its caret.
    back.blur();
    back.focus({ preventScroll: true });
  } else focusCanvas();
}

export function closeDialog(): void {
  cancelDialog();
  focusCanvas();
}

export function DialogHost(): ReactNode {
  const { content, count } = useDialog();
  return <Fragment key={count}>{content}</Fragment>;
}

export function Dialog(props: { title: string; wide?: boolean; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    element.current?.showModal();
    const field = element.current?.querySelector("input");
    field?.focus();
    field?.select();
  }, []);
  return (
    <dialog
      ref={element}
      className={props.wide ? "wide" : undefined}
      aria-label={props.title}
      onCancel={cancelDialog}
    >
      <header>
        <h2>{props.title}</h2>
        <button type="button" className="quiet" aria-label="Close" onClick={cancelDialog}>
          <X />
        </button>
      </header>
      {props.children}
    </dialog>
  );
}
