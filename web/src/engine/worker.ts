/** The web worker that runs `semigraphoid.workbench` under Pyodide, one request at a time. */

import { loadPyodide, type Lockfile, type PyodideAPI, type PyodideConfig } from "pyodide";
import lockFile from "pyodide/pyodide-lock.json" with { type: "json" };
import { DownloadError, downloadAssets, importModule, manifest } from "./assets.ts";
import { LIBRARY_LOADERS, type Library } from "./libraries.ts";
import type { EngineRequest, EngineResponse, WorkerMessage } from "./messages.ts";

type PythonResponse = EngineResponse | { type: "missingAsset"; asset: string };

const SITE_PACKAGES_DIRECTORY = "/lib/python3.15/site-packages";
const ARCHIVE_PATH = "/tmp/archive.zip.zst";
// These large packages hold only bytecode, and importing from the archive is faster than extracting.
const ZIP_IMPORTED_ASSETS = new Set(["networkx", "sympy", "utilities"]);
// `importlib.invalidate_caches` would import `email`, which is itself loaded on demand.
const DECOMPRESS_PROGRAM = `
import compression.zstd, io, pathlib, sys, zipfile
path = pathlib.Path("${ARCHIVE_PATH}")
content = compression.zstd.decompress(path.read_bytes())
path.unlink()
sys.path_importer_cache.clear()
`;
const libraries = new Map<string, Library>();

function sendMessage(message: WorkerMessage): void {
  postMessage(message);
}

async function startInterpreter(): Promise<PyodideAPI> {
  const [loaderSource, interpreter, standardLibrary, core] = await downloadAssets(
    ["interpreterLoader", "interpreter", "stdlib", "core"],
    "Loading the reasoner",
  );
  // Pyodide has no option for the content of these files, only for their location.
  const fetchFromNetwork = fetch;
  const responses: Record<string, Response> = {
    "pyodide.asm.wasm": new Response(interpreter, {
      headers: { "Content-Type": "application/wasm" },
    }),
    "python_stdlib.zip": new Response(standardLibrary),
  };
  globalThis.fetch = async (url) => responses[String(url).split("/").at(-1)!]!;
  type LoaderModule = { default: PyodideConfig["createPyodideModule"] };
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location.href).href,
    lockFileContents: { ...lockFile, packages: {} } as Lockfile,
    createPyodideModule: (await importModule<LoaderModule>(loaderSource)).default,
    env: { XDG_CACHE_HOME: `${SITE_PACKAGES_DIRECTORY}/cache` },
  });
  globalThis.fetch = fetchFromNetwork;
  installArchive(pyodide, "core", core);
  return pyodide;
}

function installArchive(pyodide: PyodideAPI, name: string, archive: ArrayBuffer): void {
  pyodide.FS.writeFile(ARCHIVE_PATH, new Uint8Array(archive));
  const zipPath = `/lib/${name}.zip`;
  const installStatement = ZIP_IMPORTED_ASSETS.has(name)
    ? `pathlib.Path("${zipPath}").write_bytes(content); sys.path.append("${zipPath}")`
    : `zipfile.ZipFile(io.BytesIO(content)).extractall("${SITE_PACKAGES_DIRECTORY}")`;
  pyodide.runPython(`${DECOMPRESS_PROGRAM}${installStatement}\ndel content`);
}

async function loadAsset(pyodide: PyodideAPI, name: string): Promise<void> {
  const loadLibrary = LIBRARY_LOADERS[name];
  if (loadLibrary) libraries.set(name, await loadLibrary());
  else installArchive(pyodide, name, ...(await downloadAssets([name], `Loading ${name}`)));
}

function createRequestHandler(pyodide: PyodideAPI): (requestText: string) => string {
  pyodide.registerJsModule("workbench_host", {
    callLibrary(name: string, argumentText: string): string | undefined {
      const library = libraries.get(name);
      return library && JSON.stringify(library(JSON.parse(argumentText) as never));
    },
  });
  return pyodide
    .pyimport("semigraphoid.workbench.browser.startup")
    .create_request_handler(JSON.stringify(manifest.assetByModule), (eventText: string) =>
      sendMessage(JSON.parse(eventText)),
    );
}

async function serveRequests(): Promise<void> {
  const pyodide = await startInterpreter();
  const handleRequest = createRequestHandler(pyodide);

  /** Repeats `request` until it needs no further asset. */
  async function computeResponse(request: EngineRequest): Promise<EngineResponse> {
    for (;;) {
      sendMessage({ type: "requestStart" });
      const response: PythonResponse = JSON.parse(handleRequest(JSON.stringify(request)));
      if (response.type !== "missingAsset") return response;
      try {
        await loadAsset(pyodide, response.asset);
      } catch (error) {
        if (!(error instanceof DownloadError)) throw error;
        request.unavailableAssets = [...(request.unavailableAssets ?? []), response.asset];
      }
    }
  }

  addEventListener("message", (event: MessageEvent<EngineRequest>) => {
    computeResponse(event.data).then(sendMessage, reportFailure);
  });
  sendMessage({ type: "ready" });
}

/** Reports an error after which the interpreter is unusable. */
function reportFailure(error: unknown): void {
  console.error(error);
  // The last line of a Python traceback has the exception.
  const message = (error instanceof Error ? error.message : String(error)).trim().split("\n").at(-1);
  sendMessage({ type: "failed", message: message ?? "" });
}

serveRequests().catch(reportFailure);
