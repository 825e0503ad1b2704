// Dialogs that ask for a few words. A refusal leaves them open, with the words in place.

import { type ReactNode, useEffect, useState } from "react";
import { ApiError, api, messageOf, type Operation, type Remedy } from "../api";
import { addRow } from "../editing/draft";
import { openModule } from "../editing/navigate";
import { complain, perform, performAndFollow } from "../editing/perform";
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

export function Form({ title, verb, questions, submit }: FormProps): ReactNode {
  const [error, setError] = useState<string>();
  const [remedy, setRemedy] = useState<Remedy | null>(null);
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
      setRemedy(refusal instanceof ApiError ? refusal.remedy : null);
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
        {remedy && (
          <button
            type="button"
            onClick={({ currentTarget: { form } }) =>
              perform(remedy.operation).then(() => form?.requestSubmit(), complain)
            }
          >
            {remedy.label}
          </button>
        )}
        <button type="submit" className="primary" disabled={isBusy}>
          {verb}
        </button>
      </form>
    </Dialog>
  );
}

/** Inside a used module, a new card belongs to the dialogue that was opened. */
function whereCardsGo(): string {
  const view = useProject.getState().shown?.graph.view;
  return view?.path.length ? ` in ${view.module}` : "";
}

/** Adds a card and shows it. If it was asked for at a point in the window, it is kept there. */
async function addCard(operation: Operation, at?: Point): Promise<string | null> {
  useCanvas.setState({ dropped: at && !whereCardsGo() ? at : null });
  return performAndFollow(operation).catch((error) => {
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
      title={`New section${whereCardsGo()}`}
      verb="Add"
      questions={[{ label: "Name", hint: "haggling" }]}
      submit={([name = ""]) => createSection(name, from, at)}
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
      title={`Use ${module}${whereCardsGo()}`}
      verb="Use"
      questions={[...questions, { label: "Its name here", hint: "optional", isOptional: true }]}
      submit={submit}
    />,
  );
}
