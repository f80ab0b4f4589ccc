/** The functions of bridge.py: what each takes, and what it gives. */

export type Texts = Record<string, string>;

export interface Field {
  name: string;
  help: string;
  required: boolean;
  default: string;
  choices: string[];
  several: boolean;
}

export interface Offer {
  name: string;
  title: string;
  topic: string;
  convention: string;
  fields: Field[];
  methods: string[];
}

/** The keys of a model file, as `to_data` gives them. */
export type ModelData = Record<string, unknown>;

export interface Outline {
  offers: Offer[];
  usual: string;
  notes: string[];
  symbols: string[];
  data: ModelData | null;
}

export interface Problem {
  model: string;
  quantity: string;
  args: Texts;
  at: Texts;
}

export interface Style {
  detail: string;
  method: string | null;
}

export interface Part {
  label: string;
  points: number;
  question: string;
  by_hand: boolean;
}

export interface Copy {
  title: string;
  student: string;
  code: string;
  introduction: string;
  problems: { title: string; setting: string; parts: Part[] }[];
}

export interface Variant {
  sheet: string;
  variant: string;
}

/** What an attempt answers: a problem, or a part of a sheet with the answers before it. */
export type Subject = { problem: Problem } | (Variant & { label: string; answers: Texts });

interface Call<Args, Value> {
  args: Args;
  value: Value;
}

export interface Calls {
  outline: Call<{ model: string; at: Texts }, Outline>;
  diagram: Call<{ model: string; at: Texts }, string>;
  opened: Call<{ name: string; base64: string }, { text: string; is_sheet: boolean }>;
  symbols: Call<{ problem: Problem }, string[]>;
  statement: Call<{ problem: Problem }, string>;
  answer: Call<{ problem: Problem }, { html: string; latex: string }>;
  solution: Call<{ problem: Problem } & Style, { html: string; latex: string }>;
  solution_file: Call<{ problem: Problem; format: string } & Style, string>;
  reading: Call<Subject & { text: string }, string>;
  check: Call<Subject & { text: string; hint: boolean }, { html: string; status: string }>;
  copy: Call<Variant, Copy>;
  part_solution: Call<Variant & { label: string }, string>;
  hand_in: Call<Variant & { answers: Texts; student: string }, [name: string, text: string]>;
}

/** Why a call gave nothing. `places`, `state` and `entry` say where in the input the fault is. */
export interface Fault {
  message: string;
  places?: string[];
  state?: string | null;
  entry?: string | null;
  /** The input may be fine, so it is worth another try. */
  passing?: boolean;
}

/** The built files by their plain names. */
export type Files = Record<string, { url: string; bytes: number }>;

export interface Example {
  title: string;
  about: string;
  work: Problem | { sheet: string };
}

/** What build.py writes into index.html. */
export interface Site {
  files: Files;
  gallery: Example[];
  outline: Outline;
}

export type Request = { start: Files } | { load: string } | { call: string; args: unknown };
export type Reply = { value?: unknown; fault?: Fault; needs?: string; broken?: boolean };
export type Report = { id: number; reply: Reply } | { share: number };
