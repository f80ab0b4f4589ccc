/** Matrices as labelled grids, with each fault shown at its cell or its row. */

import type { Fault } from "./calls";
import { call } from "./engine";
import {
  type Grid,
  gridOf,
  inUse,
  KINDS,
  MAX_STATES,
  type Matrix,
  nextName,
  paysRewards,
  withCell,
  withItem,
  withStates,
} from "./grid";
import { notify, typed, VERBATIM } from "./widgets";

interface Props {
  grid: Grid;
  fault: Fault | undefined;
  set: (grid: Grid) => void;
  /** Puts another model in its place, so that the browser's Back button undoes it. */
  replace: (model: Grid | string) => void;
}

function Cell(props: {
  label: string;
  text: string;
  set: (text: string) => void;
  faulty?: boolean | undefined;
  placeholder?: string;
  onPaste?: (event: ClipboardEvent) => void;
}) {
  return (
    <input
      {...VERBATIM}
      size={1}
      aria-label={props.label}
      aria-invalid={props.faulty}
      aria-describedby={props.faulty ? "model-fault" : undefined}
      placeholder={props.placeholder}
      style={{ minWidth: `${Math.min(Math.max(props.text.length, 3), 24) + 1.5}ch` }}
      value={props.text}
      onInput={typed(props.set)}
      onPaste={props.onPaste}
    />
  );
}

/** Up and down move within a column, and Enter goes on as a matrix is read. */
function move(event: KeyboardEvent): void {
  const input = event.target as HTMLInputElement;
  const [cell, row] = [input.closest<HTMLTableCellElement>("td, th"), input.closest("tr")];
  const cells = [...(row?.parentElement?.querySelectorAll("td input") ?? [])];
  const inRow = (other?: Element | null) =>
    other?.children[cell?.cellIndex ?? 0]?.querySelector("input");
  const next = {
    ArrowUp: inRow(row?.previousElementSibling),
    ArrowDown: inRow(row?.nextElementSibling),
    Enter: cells.includes(input) ? cells[cells.indexOf(input) + 1] : inRow(row?.nextElementSibling),
  }[event.key];
  if (next instanceof HTMLInputElement) {
    event.preventDefault();
    next.focus();
    next.select();
  }
}

function MatrixEditor({
  grid,
  fault,
  set,
  replace,
  matrix,
  k,
}: Props & { matrix: Matrix; k: number }) {
  const withMatrix = (changed: Matrix, base = grid): Grid => ({
    ...base,
    matrices: base.matrices.with(k, changed),
  });
  const decides = grid.kind === "decision";
  const of = decides ? ` by ${matrix.action}` : "";

  const places = fault?.places ?? [];
  const names = (kind: string, name: string) => places.includes(`${kind} '${name.trim()}'`);
  const isHere = !decides || names("action", matrix.action);
  const isFaulty = (from: string, to: string) =>
    isHere &&
    !places.includes("rewards") &&
    (names("row", from) || fault?.state === from.trim()) &&
    (names("entry", to) ||
      fault?.entry === to.trim() ||
      (!fault?.entry && !places.some((place) => place.startsWith("entry "))));
  const isFaultyReward = (state: string) =>
    isHere && places.includes("rewards") && places.some((x) => x.endsWith(` '${state.trim()}'`));

  async function paste(event: ClipboardEvent, i: number, j: number) {
    const text = event.clipboardData?.getData("text/plain").replace(/[\r\n]+$/, "") ?? "";
    if (!/[\t\n;[&]/.test(text)) return;
    event.preventDefault();
    const { value, fault } = await call("outline", { model: text, at: {} });
    const whole = value?.data && gridOf(value.data);
    if (value?.notes.length) notify(value.notes.join(" "));
    const cells = text.split(/\r?\n/).map((line) => line.split("\t"));
    const size = Math.max(grid.states.length, i + cells.length, ...cells.map((c) => j + c.length));
    if (whole && whole.kind === "chain" && paysRewards(grid)) {
      const isNamed = whole.states.some((state, n) => state !== String(n));
      const rows = whole.matrices[0]?.rows ?? [];
      const fitted = isNamed ? { ...grid, states: whole.states } : withStates(grid, rows.length);
      if (decides && grid.matrices.length > 1 && String(fitted.states) !== String(grid.states)) {
        notify("The pasted matrix has other states; check the other actions against them.");
      }
      replace(withMatrix({ ...matrix, rows }, fitted));
    } else if (whole) {
      const isNumbered = whole.states.every((state, n) => state === String(n));
      const keepsNames = isNumbered && whole.states.length === grid.states.length;
      replace(keepsNames ? { ...whole, states: grid.states } : whole);
    } else if (!value && text.includes("\t") && size <= MAX_STATES) {
      let filled = matrix;
      for (const [di, row] of cells.entries()) {
        for (const [dj, cell] of row.entries()) filled = withCell(filled, i + di, j + dj, cell);
      }
      replace(withMatrix(filled, withStates(grid, size)));
    } else if (fault?.passing) {
      notify(fault.message);
    } else {
      replace(text);
    }
  }

  return (
    <div class="matrix">
      {decides && (
        <div class="controls">
          <label>
            Action{" "}
            <input
              {...VERBATIM}
              class="medium"
              value={matrix.action}
              onInput={typed((action) => set(withMatrix({ ...matrix, action })))}
            />
          </label>
          {grid.matrices.length > 1 && (
            <button
              type="button"
              aria-label={`Remove the action ${matrix.action}`}
              onClick={() => replace({ ...grid, matrices: grid.matrices.toSpliced(k, 1) })}
            >
              Remove
            </button>
          )}
        </div>
      )}
      <div class="scrolls">
        <table
          onKeyDown={move}
          aria-label={`${grid.kind === "rates" ? "Rates" : "Transitions"}${of}`}
        >
          <thead>
            <tr>
              <th scope="col" class="corner">
                from \ to
              </th>
              {grid.states.map((state, j) => (
                <th scope="col" key={j}>
                  {state}
                </th>
              ))}
              {paysRewards(grid) && (
                <th scope="col" class="reward">
                  reward
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {grid.states.map((from, i) => (
              <tr key={i}>
                <th scope="row">
                  <Cell
                    label={`Name of state ${i + 1}`}
                    text={from}
                    faulty={places[0] === "states"}
                    set={(name) => set({ ...grid, states: grid.states.with(i, name) })}
                  />
                </th>
                {grid.states.map((to, j) => (
                  <td key={j}>
                    <Cell
                      label={`From ${from} to ${to}${of}`}
                      text={matrix.rows[i]?.[j] ?? ""}
                      placeholder={grid.kind === "rates" && i === j ? "·" : "0"}
                      faulty={isFaulty(from, to)}
                      set={(text) => set(withMatrix(withCell(matrix, i, j, text)))}
                      onPaste={(event) => paste(event, i, j)}
                    />
                  </td>
                ))}
                {paysRewards(grid) && (
                  <td class="reward">
                    <Cell
                      label={`Reward in ${from}${of}`}
                      text={matrix.rewards[i] ?? ""}
                      placeholder="0"
                      faulty={isFaultyReward(from)}
                      set={(text) =>
                        set(
                          withMatrix({ ...matrix, rewards: withItem(matrix.rewards, i, text, "") }),
                        )
                      }
                    />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

const TIPS = {
  chain: "Type numbers, fractions or formulas, such as 1 - p. Or paste a whole matrix in any cell.",
  rates: "Type the rates; the diagonal may stay empty. Or paste a whole generator in any cell.",
  rewards: "A reward is paid on leaving its state.",
  decision: "Leave a row empty where the action is not allowed.",
};

export function GridEditor(props: Props) {
  const { grid, fault, set } = props;
  const count = grid.states.length;
  const addAction = () => {
    const action = nextName(grid.matrices.map((matrix) => matrix.action));
    set({ ...grid, matrices: [...grid.matrices, { action, rows: [], rewards: [] }] });
  };
  return (
    <>
      <div class="controls spread">
        <select
          aria-label="Kind of model"
          value={grid.kind}
          onChange={typed((kind) =>
            set({ ...grid, kind: kind as Grid["kind"], discount: grid.discount || "γ" }),
          )}
        >
          {Object.entries(KINDS).map(([kind, title]) => (
            <option key={kind} value={kind}>
              {title}
            </option>
          ))}
        </select>
        <div class="stepper">
          <button
            type="button"
            aria-label="One state fewer"
            onClick={() => set(withStates(grid, Math.max(count - 1, 1)))}
          >
            −
          </button>
          <output>{count === 1 ? "1 state" : `${count} states`}</output>
          <button
            type="button"
            aria-label="One state more"
            onClick={() =>
              count < MAX_STATES
                ? set(withStates(grid, count + 1))
                : notify(`A grid holds ${MAX_STATES} states; write a larger model as text.`)
            }
          >
            +
          </button>
        </div>
      </div>
      {inUse(grid).map((matrix, k) => (
        <MatrixEditor key={k} {...props} matrix={matrix} k={k} />
      ))}
      {paysRewards(grid) && (
        <div class="controls spread">
          <label>
            Discount{" "}
            <input
              {...VERBATIM}
              class="short"
              aria-invalid={fault?.places?.[0] === "discount"}
              value={grid.discount}
              onInput={typed((discount) => set({ ...grid, discount }))}
            />
          </label>
          {grid.kind === "decision" && (
            <button type="button" onClick={addAction}>
              Add an action
            </button>
          )}
        </div>
      )}
      <p class="tip">{TIPS[grid.kind]}</p>
    </>
  );
}
