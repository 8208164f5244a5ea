/**
 * The messages between the page and the engine, which `semigraphoid.workbench` implements.
 *
 * Requests are stateless: each carries the whole script, and the engine caches its results.
 * Offsets count UTF-16 code units in a script with "\n" line endings, as in CodeMirror.
 */

/** Escaped markup from the engine's writer, with no script, link or inline style. */
export type Html = string;

export interface Range {
  from: number;
  to: number;
}

/** A list of these is a CodeMirror `ChangeSpec`: all offsets refer to the original script. */
export interface TextEdit extends Range {
  insert: string;
}

export interface Download {
  filename: string;
  mediaType: string;
  text: string;
}

// ---- Static data, generated at build time ----

export interface CommandHelp {
  /** The first word of `usage`, in lower case. */
  keyword: string;
  topic: string;
  usage: string;
  summary: string;
  example: string;
  html: Html;
}

export interface Choice {
  value: string;
  label: string;
}

export interface Catalog {
  /** The words that start a command, in lower case. */
  commandWords: string[];
  keywords: string[];
  /** A regular expression (flags "uy") for one token. Groups: comment, string, sign. */
  tokenPattern: string;
  commands: CommandHelp[];
  helpPages: { name: string; html: Html }[];
  symbols: { symbol: string; label: string; ascii: string }[];
  /** The symbol of each LaTeX command, for completion. */
  latexSymbols: Record<string, string>;
  ruleNames: string[];
  examples: { name: string; title: string; summary: string; script: string }[];
  practiceKinds: Choice[];
  scriptFormats: Choice[];
  graphFormats: Choice[];
  /** What cannot run in the browser, each with its command line equivalent. */
  unsupportedFeatures: { feature: string; commandLine: string }[];
  /** Longer scripts and larger files are rejected. */
  maxScriptLength: number;
  maxFileBytes: number;
  timeoutSeconds: number;
}

// ---- Scripts ----

export type CommandStatus = "done" | "unmet" | "error" | "limit" | "stopped" | "unsupported";

/** The result of the command at this range. */
export interface CommandResult extends Range {
  /** The grammar rule, such as "prove"; "unreadable" for a syntax error. */
  name: string;
  status: CommandStatus;
  /** Whether the command asks a question, as opposed to defining something. */
  isQuestion: boolean;
  /** The tone of the headline. */
  tone: "yes" | "no" | "open" | "plain";
  /** Without an echo of the command; empty if there is no output. */
  html: Html;
  error: (Range & { message: string }) | null;
  /** The files that `save` or `draw … to` wrote. */
  downloads: Download[];
}

export interface RunSummary {
  /** The names for completion, quoted where necessary. */
  variables: string[];
  models: string[];
  /** Whether the script sets questions, so that `getSheet` applies. */
  isSheet: boolean;
}

// ---- Graphs ----

export type NodeMark = "latent" | "selected" | "exposure" | "outcome" | "deterministic";
export type EdgeKind = "->" | "--" | "<->";

export interface GraphEdge {
  source: string;
  target: string;
  kind: EdgeKind;
}

/** Coordinates are those of `pos="x,y"`: y grows downward, and 1 is a typical edge length. */
export interface NodePosition {
  name: string;
  x: number;
  y: number;
}

export interface LabelPart {
  text: string;
  position: "baseline" | "sub" | "sup";
}

/** The range is that of the defining command. */
export interface GraphData extends Range {
  name: string;
  /** The defining keyword, such as "dag" or "graph". */
  kind: string;
  edgeKinds: EdgeKind[];
  /** Why the graph cannot be drawn, such as its size. If set, `nodes` and `edges` are empty. */
  error: string | null;
  /** False for a derived or loaded graph, which has no block to edit. */
  isEditable: boolean;
  /** Nodes without `pos` are laid out automatically. */
  nodes: (NodePosition & { marks: NodeMark[]; label: LabelPart[] })[];
  edges: GraphEdge[];
}

export type GraphOperation =
  | { type: "addNode"; name?: string; x: number; y: number }
  | { type: "moveNodes"; positions: NodePosition[] }
  | { type: "renameNode"; name: string; newName: string }
  | { type: "deleteNode"; name: string }
  | { type: "setMark"; name: string; mark: NodeMark; isSet: boolean }
  | { type: "addEdge"; edge: GraphEdge }
  | { type: "deleteEdge"; edge: GraphEdge }
  | { type: "replaceEdge"; edge: GraphEdge; newEdge: GraphEdge }
  | { type: "clearPositions" };

export interface GraphQueryResult {
  /** Null unless `x` and `y` are both non-empty. */
  separation: {
    /** The equivalent command, for insertion into the script. */
    command: string;
    holds: boolean;
    html: Html;
    /** The nodes and edges of an open path, in order; empty if `holds`. */
    openPath: string[];
    openEdges: GraphEdge[];
    /** The nodes at which paths are blocked; empty unless `holds`. */
    blockers: string[];
  } | null;
  independencesHtml: Html;
  /** For `x` and `y`, or else the marked exposure and outcome; empty if not applicable. */
  adjustmentHtml: Html;
}

// ---- Proofs ----

export interface ProofRequest {
  /** Supplies the assumptions and axioms. Its questions are not run. */
  script: string;
  goal: string;
  /** Step n is `steps[n - 1]`. A reason, such as "contraction 1, 2", may be empty. */
  steps: { statement: string; reason: string }[];
}

export interface ProofCheck {
  /** One for each step of the request. A blank step is "unchecked". */
  steps: { status: "right" | "wrong" | "unchecked"; html: Html }[];
  isComplete: boolean;
  html: Html;
  /** The assumptions, as statements that a step accepts. */
  premises: string[];
  /** The proof as a `proof` command. */
  command: string;
}

// ---- Practice ----

export interface SheetQuestion {
  type: "question";
  label: string;
  points: number;
  html: Html;
  /** The possible answers, if there are few; otherwise empty. */
  choices: string[];
  placeholder: string;
}

export interface Sheet {
  items: ({ type: "content"; html: Html } | SheetQuestion)[];
  /** Says that a sheet in the browser is for practice. */
  notice: string;
}

export interface SheetRequest {
  script: string;
  /** Selects the student's variant of `random` questions, and names the submission. */
  student: string;
}

export interface AnswerMark {
  status: "right" | "wrong" | "error";
  html: Html;
}

// ---- Methods ----

/** The parameters and result of each method. Bad input rejects with an `EngineError`. */
export interface Methods {
  getGraphs(parameters: { script: string }): GraphData[];
  createGraph(parameters: { script: string; kind: string }): { name: string; edits: TextEdit[] };
  editGraph(parameters: { script: string; graph: string; operation: GraphOperation }): TextEdit[];
  queryGraph(parameters: {
    script: string;
    graph: string;
    x: string[];
    y: string[];
    given: string[];
  }): GraphQueryResult;

  checkProof(parameters: ProofRequest): ProofCheck;
  getHint(parameters: ProofRequest): { html: Html };

  /** Returns a sheet with one generated question, for the four methods below. */
  createPractice(parameters: { kind: string; seed: number }): SheetRequest;
  getSheet(parameters: SheetRequest): Sheet;
  markAnswer(parameters: SheetRequest & { label: string; answer: string }): AnswerMark;
  getSolution(parameters: SheetRequest & { label: string }): { html: Html };
  exportSubmission(parameters: SheetRequest & { answers: Record<string, string> }): Download;

  /** Converts a file to script text. Use `EngineClient.openFile`, which encodes it. */
  openFile(parameters: { filename: string; base64: string }): {
    kind: "script" | "model";
    script: string;
  };
  /** `format` is a value of `Catalog.scriptFormats`. */
  exportScript(parameters: { script: string; format: string }): Download;
  /** `format` is a value of `Catalog.graphFormats`. */
  exportGraph(parameters: { script: string; graph: string; format: string }): Download;
}

export type MethodName = keyof Methods;
export type ParametersOf<Name extends MethodName> = Parameters<Methods[Name]>[0];
export type ResultOf<Name extends MethodName> = ReturnType<Methods[Name]>;

export type ErrorKind = "input" | "limit" | "unsupported" | "stopped" | "superseded" | "internal";

export type EngineStatus =
  | { state: "loading"; label: string; loadedBytes: number; totalBytes: number }
  | { state: "ready" }
  | { state: "busy" }
  | { state: "failed"; message: string };
