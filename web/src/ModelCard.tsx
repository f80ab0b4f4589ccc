/** The model, as a grid or as text, and its diagram. */

import type { Texts } from "./calls";
import { type Live, useCall } from "./engine";
import { GridEditor } from "./GridEditor";
import { fileOf, type Grid, gridOf, MAX_STATES } from "./grid";
import { Complaint, download, notify, Toggle, Typeset, typed, VERBATIM } from "./widgets";
import type { Exercise } from "./work";

export const modelOf = (model: Grid | string) =>
  typeof model === "string" ? { model, grid: undefined } : { model: fileOf(model), grid: model };

export function ModelCard(props: {
  exercise: Exercise;
  outline: Live<"outline">;
  /** The values to draw it with; false while the diagram is to wait. */
  at: Texts | false;
  change: (change: Partial<Exercise>, undoable?: boolean) => void;
}) {
  const { exercise, outline, change } = props;
  const { model, grid } = exercise;
  const diagram = useCall("diagram", props.at && { model, at: props.at }, 300);
  // What follows the reason is advice on plots, which the page lacks.
  const reason = diagram.fault?.message.split(/\.$|[.;] /)[0];

  // Looking at the other view changes nothing: the text keeps its comments until a cell is edited.
  function showGrid() {
    const found = outline.value?.data && gridOf(outline.value.data);
    if (outline.stale) notify("The model is still being read; try again in a moment.");
    else if (found) change({ grid: found });
    else if (outline.fault)
      notify("Correct the text first, or take an empty grid from the gallery.");
    else notify(`A grid holds only matrices and rewards, for up to ${MAX_STATES} states.`);
  }

  return (
    <section class="card model" aria-labelledby="model-title">
      <div class="controls spread">
        <h2 id="model-title">Model</h2>
        <div class="tabs">
          <Toggle on={!!grid} onClick={() => grid || showGrid()}>
            Grid
          </Toggle>
          <Toggle on={!grid} onClick={() => change({ grid: undefined })}>
            Text
          </Toggle>
        </div>
      </div>
      {grid ? (
        <GridEditor
          grid={grid}
          fault={outline.fault}
          set={(changed) => change(modelOf(changed))}
          replace={(other) => change(modelOf(other), true)}
        />
      ) : (
        <>
          <textarea
            {...VERBATIM}
            aria-label="Model as text"
            aria-invalid={!!outline.fault}
            aria-describedby="model-fault"
            rows={Math.min(Math.max(model.split("\n").length + 1, 6), 22)}
            value={model}
            onInput={typed((text) => change({ model: text }))}
          />
          <div class="controls spread">
            <p class="tip">A model file, rules, or a pasted matrix.</p>
            <button
              type="button"
              onClick={() => download(/^\w+:/m.test(model) ? "model.yaml" : "model.txt", model)}
            >
              Save
            </button>
          </div>
        </>
      )}
      <div id="model-fault" aria-live="polite">
        {outline.fault && <Complaint fault={outline.fault} retry={outline.retry} />}
        {outline.value?.notes.map((note) => (
          <p class="tip">{note}</p>
        ))}
      </div>
      {!outline.fault && (
        <div class="output diagram" aria-busy={!props.at || diagram.stale}>
          {diagram.value && <Typeset html={diagram.value} />}
          {reason && <p class="tip">No diagram. {reason}.</p>}
        </div>
      )}
    </section>
  );
}
