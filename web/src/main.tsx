/** The page. Its address always holds the problem, so a reload keeps it and Back undoes a change. */

import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ExerciseView } from "./ExerciseView";
import { call, running, site } from "./engine";
import { Gallery } from "./Gallery";
import { emptyGrid, type Grid, gridOf } from "./grid";
import { modelOf } from "./ModelCard";
import { SheetView } from "./SheetView";
import { StatusBar } from "./StatusBar";
import { copyLink, notify } from "./widgets";
import { base64, digest, type Exercise, keep, kept, linkTo, type Work, workIn } from "./work";

const MAX_FILE_BYTES = 20 * 2 ** 20;
const OFFLINE_AFTER_MS = 4000; // so that what is needed now has the connection to itself

const exerciseOn = (model: Grid | string): Exercise => ({
  ...modelOf(model),
  quantity: "",
  args: {},
  at: {},
});
const starter = (): Work => ({
  ...exerciseOn(gridOf(site.outline.data ?? {}) ?? emptyGrid()),
  quantity: site.outline.usual,
});
const attemptKey = (work: Work) =>
  `attempt ${"model" in work && digest(JSON.stringify([work.model, work.quantity, work.args, work.at]))}`;

/** `opening` counts the things opened, so that each starts with its answer hidden. */
interface Page {
  work: Work;
  attempt: string;
  opening: number;
}

function usePage() {
  const [page, setPage] = useState<Page>();
  const latest = useRef(page);
  const writing = useRef(Promise.resolve());

  function show(next: Page, step: "pushState" | "replaceState") {
    latest.current = next;
    setPage(next);
    if ("model" in next.work) keep(attemptKey(next.work), next.attempt);
    writing.current = writing.current.then(async () => {
      const link = await linkTo(next.work);
      keep("last", link);
      try {
        history[step](null, "", link);
      } catch {} // Safari limits how often; the next change catches up
    });
  }

  function open(work: Work, step: "pushState" | "replaceState" = "pushState") {
    const opening = (latest.current?.opening ?? 0) + 1;
    show({ work, attempt: kept(attemptKey(work)) ?? "", opening }, step);
  }

  function change(work: Partial<Exercise>, undoable = false, attempt?: string) {
    const now = latest.current;
    if (!now) return;
    if (!undoable) keep(attemptKey(now.work), "");
    const next = { ...now, work: { ...now.work, ...work }, attempt: attempt ?? now.attempt };
    show(next, undoable ? "pushState" : "replaceState");
  }

  useEffect(() => {
    async function follow() {
      const link = location.hash || kept<string>("last");
      try {
        open(link ? await workIn(link) : starter(), "replaceState");
      } catch {
        notify("This link is damaged or cut short. Ask for it again, and copy the whole of it.");
        if (!latest.current) open(await workIn(kept("last") ?? "").catch(starter), "replaceState");
      }
    }
    addEventListener("hashchange", follow);
    follow();
  }, []);

  return { page, open, change };
}

function App() {
  const { page, open, change } = usePage();
  const picker = useRef<HTMLInputElement>(null);

  async function openFile(file: File | undefined) {
    if (!file) return;
    if (file.size > MAX_FILE_BYTES) return notify(`${file.name} is too large for this page.`);
    const content = base64(new Uint8Array(await file.arrayBuffer()));
    const { value, fault } = await call("opened", { name: file.name, base64: content });
    if (value) open(value.is_sheet ? { sheet: value.text } : exerciseOn(value.text));
    else notify(fault?.message ?? "");
  }

  return (
    <>
      <header>
        <div>
          <h1>markov-exact</h1>
          <p class="tip">Solve a Markov chain exactly, and check your working.</p>
        </div>
        <div class="controls">
          <Gallery choose={(x) => open(x?.work ?? exerciseOn(emptyGrid()))} />
          <button type="button" onClick={() => picker.current?.click()}>
            Open a file
          </button>
          <input
            type="file"
            hidden
            ref={picker}
            onChange={({ currentTarget }) => {
              openFile(currentTarget.files?.[0]);
              currentTarget.value = "";
            }}
          />
          <button type="button" onClick={() => page && copyLink(page.work)}>
            Copy link
          </button>
        </div>
      </header>
      {page &&
        ("sheet" in page.work ? (
          <SheetView key={page.opening} work={page.work} />
        ) : (
          <ExerciseView
            key={page.opening}
            exercise={page.work}
            attempt={page.attempt}
            change={change}
            setAttempt={(text) => change({}, false, text)}
          />
        ))}
      <footer class="tip">
        All of it runs in this browser, and nothing that you type is sent anywhere.{" "}
        <a href={site.files["licences.txt"]?.url}>Licences</a>
      </footer>
      <StatusBar />
    </>
  );
}

running().started.then(() =>
  setTimeout(() => navigator.serviceWorker?.register("offline.js"), OFFLINE_AFTER_MS),
);
render(<App />, document.getElementById("app") as HTMLElement);
