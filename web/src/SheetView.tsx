/** A student's variant of a problem sheet: to practise with, or to hand in. */

import { useMemo, useState } from "preact/hooks";
import { Attempt } from "./Attempt";
import type { Copy, Fault, Part, Texts, Variant } from "./calls";
import { call, useCall } from "./engine";
import { Complaint, copyLink, download, Output, Toggle, Typeset, typed, VERBATIM } from "./widgets";
import { digest, type Sheet, useKept } from "./work";

function PartView(props: {
  of: Variant;
  part: Part;
  /** To the parts up to this one, which a check follows through. */
  answers: Texts;
  practises: boolean;
  set: (text: string) => void;
}) {
  const { of, part, answers, practises } = props;
  const { label } = part;
  const [shown, setShown] = useState(false);
  const solution = useCall("part_solution", shown && practises && { ...of, label });
  return (
    <section class="part" aria-label={`Part ${label}`}>
      <h3>
        {label} <span class="tip">{part.points === 1 ? "1 point" : `${part.points} points`}</span>
      </h3>
      <Typeset html={part.question} />
      <Attempt
        label={`Your answer to ${label}`}
        subject={!part.by_hand && { ...of, label, answers: practises ? answers : {} }}
        text={answers[label] ?? ""}
        set={props.set}
        judges={practises && !part.by_hand}
      />
      {part.by_hand && <p class="tip">A person marks this part.</p>}
      {practises && (
        <Toggle on={shown} onClick={() => setShown(!shown)}>
          Show the solution
        </Toggle>
      )}
      <Output name="solution" of={solution} quiet>
        {(html) => <Typeset html={html} />}
      </Output>
    </section>
  );
}

function HandIn(props: { of: Variant; own: Copy; answers: Texts }) {
  const { of, own, answers } = props;
  const [student, setStudent] = useKept("student", "");
  const [outcome, setOutcome] = useState<{ name?: string; fault?: Fault; answers?: Texts }>({});
  const parts = own.problems.flatMap((problem) => problem.parts);
  const empty = parts.filter((part) => !answers[part.label]?.trim()).map((part) => part.label);

  async function save() {
    const { value, fault } = await call("hand_in", {
      ...of,
      answers,
      student: own.student ? "" : student,
    });
    if (value) download(...value);
    setOutcome({ name: value?.[0], fault, answers });
  }

  return (
    <section class="card" aria-labelledby="hand-in-title">
      <h2 id="hand-in-title">Hand in</h2>
      <p>{empty.length ? `Not answered yet: ${empty.join(", ")}.` : "Every part has an answer."}</p>
      <div class="controls">
        {!own.student && (
          <label>
            Your name, ID or e-mail address <input value={student} onInput={typed(setStudent)} />
          </label>
        )}
        <button type="button" class="primary" onClick={save}>
          Save my answers
        </button>
      </div>
      <div aria-live="polite">
        {outcome.fault && <Complaint fault={outcome.fault} />}
        {outcome.name && (
          <p>
            {JSON.stringify(outcome.answers) === JSON.stringify(answers)
              ? `Saved as ${outcome.name}. Upload that file to your course; this page sends nothing.`
              : "Your answers have changed since you saved them; save them again."}
          </p>
        )}
      </div>
    </section>
  );
}

function CopyView(props: { of: Variant; own: Copy; id: string; practises: boolean }) {
  const { of, own, practises } = props;
  const [answers, setAnswers] = useKept<Texts>(
    `answers ${props.id} ${own.code} ${own.student}`,
    {},
  );
  const upTo = (parts: Part[]) =>
    Object.fromEntries(parts.map(({ label }) => [label, answers[label] ?? ""]));
  return (
    <>
      {own.problems.map((problem, i) => (
        <section class="card" key={i}>
          <h2>{problem.title}</h2>
          <Typeset html={problem.setting} />
          {problem.parts.map((part, k) => (
            <PartView
              key={part.label}
              of={of}
              part={part}
              answers={upTo(problem.parts.slice(0, k + 1))}
              practises={practises}
              set={(text) => setAnswers({ ...answers, [part.label]: text })}
            />
          ))}
        </section>
      ))}
      {!practises && <HandIn of={of} own={own} answers={answers} />}
    </>
  );
}

export function SheetView({ work }: { work: Sheet }) {
  const id = useMemo(() => digest(work.sheet), [work.sheet]);
  const [variant, setVariant] = useKept(`variant ${id}`, "");
  const [draft, setDraft] = useState(variant);
  const [chosen, setChosen] = useKept<Sheet["use"]>(`use ${id}`, "practice");
  const practises = (work.use ?? chosen) === "practice";
  const of = { sheet: work.sheet, variant };
  const opened = useCall("copy", of);
  const own = opened.stale ? undefined : opened.value;

  return (
    <main class="sheet">
      <section class="card">
        <h2>{own?.title || "Problem sheet"}</h2>
        {(variant || opened.fault) && (
          <form
            class="controls"
            onSubmit={(event) => {
              event.preventDefault();
              setVariant(draft.trim());
            }}
          >
            <label>
              Your variant{" "}
              <input {...VERBATIM} class="medium" value={draft} onInput={typed(setDraft)} />
            </label>
            <button type="submit">Open</button>
          </form>
        )}
        <Output name="introduction" of={opened}>
          {({ student, code, introduction }) => (
            <>
              <p class="tip">{[student, code && `Variant ${code}`].filter(Boolean).join(" · ")}</p>
              <Typeset html={introduction} />
            </>
          )}
        </Output>
        {!work.use && (
          <div class="controls spread">
            <div class="tabs">
              <Toggle on={practises} onClick={() => setChosen("practice")}>
                Practise
              </Toggle>
              <Toggle on={!practises} onClick={() => setChosen("hand-in")}>
                Hand in
              </Toggle>
            </div>
            <button type="button" onClick={() => copyLink({ ...work, use: chosen })}>
              Copy a link {practises ? "for practice" : "for handing in"}
            </button>
          </div>
        )}
        {!practises && (
          <p class="tip">You see how each answer is read, and not whether it is right.</p>
        )}
      </section>
      {own && <CopyView key={own.code} of={of} own={own} id={id} practises={practises} />}
    </main>
  );
}
