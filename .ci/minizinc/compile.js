// Compiles models with MiniZinc 2.10, which its makers publish as WebAssembly.
//
//   node compile.js SOLVER_FOLDER MODEL.mzn...
//
// The folder is one that `csp minizinc install` has written. Each model leaves its warnings and
// errors in MODEL.log and, if it compiles, its FlatZinc in MODEL.fzn.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Files The compiler's own file system, which is in memory.
 * @property {(input: () => null, out: (byte: number) => void, err: (byte: number) => void) => void} init
 * @property {(folder: string) => void} mkdirTree
 * @property {(file: string, bytes: Uint8Array) => void} writeFile
 * @property {(file: string) => Uint8Array} readFile
 * @typedef {{ FS: Files, callMain: (words: string[]) => number }} Compiler
 */

const DIST = fileURLToPath(new URL("node_modules/minizinc/dist", import.meta.url));

/**
 * The package runs its WebAssembly only in a web worker, so this takes the factory out of that.
 * @param {(byte: number) => void} print
 * @returns {Promise<Compiler>}
 */
async function load(print) {
  const worker = fs.readFileSync(path.join(DIST, "minizinc-worker.js"), "utf8");
  const listener = "let s=null;addEventListener(";
  if (!worker.includes(listener)) throw new Error("the minizinc package has changed its worker");
  /** @type {((options: object) => Promise<Compiler>)[]} */
  const factories = [];
  const body = worker.replace(listener, `return factories.push(i);${listener}`);
  const run = new Function("require", "__dirname", "__filename", "factories", body);
  run(createRequire(import.meta.url), DIST, DIST, factories);
  const code = await WebAssembly.compile(fs.readFileSync(path.join(DIST, "minizinc.wasm")));
  return factories[0]({
    noInitialRun: true,
    noExitRuntime: true,
    getPreloadedPackage: () => new Uint8Array(fs.readFileSync(path.join(DIST, "minizinc.data"))).buffer,
    /** @type {(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => void} */
    instantiateWasm: (imports, done) => void WebAssembly.instantiate(code, imports).then(done),
    preRun: [(/** @type {Compiler} */ { FS }) => FS.init(() => null, print, print)],
  });
}

/**
 * @param {Files} files
 * @param {string} from
 * @param {string} to
 */
function copyIn(files, from, to) {
  if (!fs.statSync(from).isDirectory()) return files.writeFile(to, fs.readFileSync(from));
  files.mkdirTree(to);
  for (const name of fs.readdirSync(from)) copyIn(files, path.join(from, name), `${to}/${name}`);
}

const [solver, ...models] = process.argv.slice(2);
/** @type {number[]} */
const printed = [];
const { FS, callMain } = await load((byte) => printed.push(byte));
copyIn(FS, solver, "/solver");
for (const model of models) {
  copyIn(FS, model, "/model.mzn");
  const flags = ["--solver", "/solver/csp.msc", "-c", "-O-", "--warn-non-authoritative-names"];
  const status = callMain([...flags, "/model.mzn"]);
  const stem = model.replace(/\.mzn$/, "");
  fs.writeFileSync(`${stem}.log`, Buffer.from(printed.splice(0)));
  if (status === 0) fs.writeFileSync(`${stem}.fzn`, FS.readFile("/model.fzn"));
}
// The compiler has set it to the last model's status.
process.exitCode = 0;
