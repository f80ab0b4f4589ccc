/** One model and one question: the student's attempt, and then the answer. */

import { useRef } from "preact/hooks";
import { AnswerCard } from "./AnswerCard";
import { Attempt } from "./Attempt";
import type { Problem, Texts } from "./calls";
import { site, useCall } from "./engine";
import { ModelCard } from "./ModelCard";
import { QuestionCard, textIn } from "./QuestionCard";
import type { Exercise } from "./work";

const TYPING_MS = 200;

function given(texts: Texts, names: string[]): Texts {
  return Object.fromEntries(names.map((n) => [n, textIn(texts, n).trim()]).filter(([, x]) => x));
}

/** The last value there was, so that controls do not vanish while a cell is half typed. */
function useLast<T>(value: T | undefined, initial: T): T {
  const last = useRef(initial);
  last.current = value ?? last.current;
  return last.current;
}

export function ExerciseView(props: {
  exercise: Exercise;
  attempt: string;
  change: (change: Partial<Exercise>, undoable?: boolean) => void;
  setAttempt: (text: string) => void;
}) {
  const { exercise, change } = props;
  const { model } = exercise;
  const outline = useCall("outline", { model, at: exercise.at }, TYPING_MS);
  const { offers, usual, symbols: own } = useLast(outline.value, site.outline);
  const named = (name: string) => offers.find((x) => x.name === name);
  const offer = named(exercise.quantity) ?? (outline.value && named(usual));
  const fields = offer?.fields ?? [];
  const args = given(
    exercise.args,
    fields.map((field) => field.name),
  );
  const isComplete = !outline.fault && fields.every((f) => !f.required || f.name in args);
  const general: Problem | false = !!offer &&
    isComplete && { model, quantity: offer.name, args, at: {} };
  const found = useCall("symbols", general && { problem: general }, TYPING_MS);
  const symbols = useLast(found.value ?? (found.stale ? undefined : outline.value?.symbols), own);
  // The arguments of a link count only once it is known that this model takes them.
  const isKnown = useLast(found.stale || !outline.value ? undefined : true, false);
  const problem = isKnown && general && { ...general, at: given(exercise.at, symbols) };
  const statement = useCall("statement", problem && { problem }, TYPING_MS);
  const sound = (!statement.fault || !!statement.fault.passing) && problem;
  // A tangled diagram takes seconds to lay out, so on opening the question comes first.
  const draws = useLast(outline.stale || found.stale || statement.stale ? undefined : true, false);

  return (
    <main class="columns">
      <ModelCard
        exercise={exercise}
        outline={outline}
        at={draws && given(exercise.at, own)}
        change={change}
      />
      <div>
        <QuestionCard
          exercise={exercise}
          offers={offers}
          offer={offer}
          symbols={symbols}
          statement={statement}
          change={change}
        />
        <section class="card" aria-labelledby="attempt-title">
          <h2 id="attempt-title">Your working</h2>
          <p class="tip">
            Type your answer, such as <code>1/4, 3/4</code> or <code>1 2; 3 4</code>, or all your
            working, one equation to a line.
          </p>
          <Attempt
            label="Your answer or working"
            subject={sound && { problem: sound }}
            text={props.attempt}
            set={props.setAttempt}
            judges
          />
        </section>
        <AnswerCard key={exercise.quantity} problem={sound} methods={offer?.methods ?? []} />
      </div>
    </main>
  );
}
