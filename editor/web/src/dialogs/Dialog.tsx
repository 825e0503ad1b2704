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

export function closeDialog(): void {
  document.querySelector("dialog")?.close();
  showDialog(null);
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
      onCancel={closeDialog}
    >
      <header>
        <h2>{props.title}</h2>
        <button type="button" className="quiet" aria-label="Close" onClick={closeDialog}>
          <X />
        </button>
      </header>
      {props.children}
    </dialog>
  );
}
