// Dialogs that ask for a few words. A refusal leaves them open, with the words in place.

import { type ReactNode, useEffect, useState } from "react";
import { api, messageOf, type Node, type Operation } from "../api";
import { addRow } from "../editing/draft";
import { openModule } from "../editing/navigate";
import { complain, perform, performAndShow } from "../editing/perform";
import { holdTyping } from "../editing/typeAhead";
import { useCanvas } from "../graph/canvasState";
import type { Point } from "../graph/geometry/box";
import { itemAt, refresh, useProject } from "../project";
import { keep, release } from "../unsaved/ledger";
import { closeDialog, Dialog, showDialog } from "./Dialog";

interface Question {
  label: string;
  value?: string;
  hint?: string;
  isOptional?: boolean;
}

interface FormProps {
  title: string;
  verb: string;
  questions: Question[];
  /** It may return what to do once the dialog has closed. */
  submit: (answers: string[]) => Promise<unknown>;
}

function Form({ title, verb, questions, submit }: FormProps): ReactNode {
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const [id] = useState(() => crypto.randomUUID());
  useEffect(() => () => release(id), [id]);
  const answersIn = (form: HTMLFormElement): string[] =>
    [...form.querySelectorAll("input")].map((it) => it.value.trim());
  async function send(form: HTMLFormElement): Promise<void> {
    setBusy(true);
    try {
      const then = await submit(answersIn(form));
      closeDialog();
      if (typeof then === "function") then();
    } catch (refusal) {
      setError(messageOf(refusal));
      setBusy(false);
    }
  }
  return (
    <Dialog title={title}>
      <form
        onChange={({ currentTarget }) => {
          const words = answersIn(currentTarget).filter(Boolean).join("\n");
          keep(id, { where: title, words, reason: null, way: { kind: "copy" } });
        }}
        onSubmit={(event) => {
          event.preventDefault();
          void send(event.currentTarget);
        }}
      >
        {questions.map(({ label, value, hint, isOptional }) => (
          <label key={label} className="field">
            <span>{label}</span>
            <input dir="auto" defaultValue={value} placeholder={hint} required={!isOptional} />
          </label>
        ))}
        {error && (
          <p role="alert" className="refusal">
            {error}
          </p>
        )}
        <button type="submit" className="primary" disabled={isBusy}>
          {verb}
        </button>
      </form>
    </Dialog>
  );
}

/** Adds a card, and remembers its place if it was asked for at a point in the window. */
async function addCard(operation: Operation, at?: Point): Promise<string | null> {
  useCanvas.setState({ dropped: at ?? null });
  return performAndShow(operation).catch((error) => {
    useCanvas.setState({ dropped: null });
    throw error;
  });
}

function startWriting(card: string | null | undefined): void {
  const item = itemAt(card ?? null);
  if (item) addRow(item, "line", "end");
}

export async function createSection(name: string, from: string | null, at?: Point) {
  const key = await holdTyping(addCard({ kind: "addSection", name, from }, at));
  return () => startWriting(key);
}

export function askForSection(from: string | null = null, at?: Point): void {
  showDialog(
    <Form
      title="New section"
      verb="Add"
      questions={[{ label: "Name", hint: "haggling" }]}
      submit={([name = ""]) => createSection(name, from, at)}
    />,
  );
}

export function askForName({ key, name: old }: Node): void {
  showDialog(
    <Form
      title="Rename section"
      verb="Rename"
      questions={[{ label: "Name", value: old }]}
      submit={async ([name = old]) =>
        name !== old && performAndShow({ kind: "renameSection", key, name })
      }
    />,
  );
}

export function askForModule(): void {
  async function submit([name = ""]: string[]): Promise<() => void> {
    const before = new Set((await api.modules()).map((it) => it.module));
    await perform({ kind: "createModule", name });
    openModule((await api.modules()).find((it) => !before.has(it.module))?.module ?? name);
    await refresh();
    return () => startWriting(useProject.getState().shown?.graph.nodes[0]?.key);
  }
  const questions = [{ label: "Name", hint: "innkeeper, or topics/weather" }];
  showDialog(
    <Form
      title="New module"
      verb="Create"
      questions={questions}
      submit={(answers) => holdTyping(submit(answers))}
    />,
  );
}

export async function askForUse(module: string, at?: Point): Promise<void> {
  const modules = await api.modules().catch(complain);
  const params = modules?.find((it) => it.module === module)?.params ?? [];
  const questions = params.map((it) => ({
    label: it.typeName ? `${it.name} (${it.typeName})` : it.name,
    hint: it.default ?? "",
    isOptional: it.default !== null,
  }));
  function submit(answers: string[]): Promise<unknown> {
    const all = params.map(({ name }, index) => ({ name, value: answers[index] ?? "" }));
    const [given, alias] = [all.filter((it) => it.value !== ""), answers.at(-1) || null];
    return addCard({ kind: "addUse", module, alias, arguments: given }, at);
  }
  showDialog(
    <Form
      title={`Use ${module}`}
      verb="Use"
      questions={[...questions, { label: "Its name here", hint: "optional", isOptional: true }]}
      submit={submit}
    />,
  );
}
