/** Small pieces that several parts of the page share. */

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fault } from "./calls";
import { linkTo, type Work } from "./work";

const SMALLEST_FORMULA = 0.8;
const SMALLEST_DIAGRAM = 0.55;

/** A phone must not capitalise or correct a formula. */
export const VERBATIM = {
  autocapitalize: "off",
  autocomplete: "off",
  autocorrect: "off",
  spellcheck: false,
} as const;

export const typed = (set: (text: string) => void) => (event: Event) =>
  set((event.currentTarget as HTMLInputElement).value);

export function notify(message: string): void {
  dispatchEvent(new CustomEvent("notice", { detail: message }));
}

export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} is copied.`);
  } catch {
    prompt(`${what}, to copy:`, text); // a page on plain http has no clipboard
  }
}

export async function copyLink(work: Work): Promise<void> {
  await copy(new URL(await linkTo(work), location.href).href, "The link");
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The only way in for markup. It takes what the package wrote, which escapes users' text. */
export function Typeset({ html }: { html: string }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const root = box.current as HTMLElement;
    for (const svg of root.querySelectorAll("svg")) {
      svg.style.minWidth = `${SMALLEST_DIAGRAM * svg.width.baseVal.value}px`;
      svg.parentElement?.classList.add("display");
    }
    // What is too wide shrinks a little, and beyond that it scrolls, by keys too.
    const parts = [root, ...root.querySelectorAll<HTMLElement>(".display")];
    const shares = parts.map((part) => part.clientWidth / part.scrollWidth);
    for (const [i, share] of shares.entries()) {
      const part = parts[i] as HTMLElement;
      if (share < 1 && part !== root)
        part.style.fontSize = `${Math.max(share - 0.02, SMALLEST_FORMULA)}em`;
      const scrolls = share < 1 || part.localName === "pre";
      scrolls ? part.setAttribute("tabindex", "0") : part.removeAttribute("tabindex");
    }
  }, [html]);
  return <div class="typeset" ref={box} dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Complaint(props: { fault: Fault; id?: string; retry?: () => void }) {
  const parts = props.fault.message.split(/`([^`]+)`/);
  return (
    <p class="complaint" id={props.id}>
      {parts.map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}{" "}
      {props.fault.passing && props.retry && (
        <button type="button" onClick={props.retry}>
          Try again
        </button>
      )}
    </p>
  );
}

/** The place where the outcome of a call appears. Unless it is `quiet`, it is read aloud. */
export function Output<T>(props: {
  of: { value?: T; fault?: Fault; stale: boolean; retry: () => void };
  name: string;
  quiet?: boolean;
  children: (value: T) => ComponentChildren;
}) {
  const { value, fault, stale, retry } = props.of;
  return (
    <div
      class={`output ${props.name}`}
      aria-busy={stale}
      aria-live={props.quiet ? "off" : "polite"}
    >
      {fault && <Complaint fault={fault} retry={retry} />}
      {value !== undefined && props.children(value)}
    </div>
  );
}

export function Toggle(props: { on: boolean } & JSX.IntrinsicElements["button"]) {
  const { on, ...rest } = props;
  return <button type="button" aria-pressed={on} {...rest} />;
}
