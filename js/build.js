// Bundles src/ into the Python package. With --check it writes nothing, and fails if a bundle is
// out of date.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const onlyCheck = process.argv.includes("--check");

const COMMON = {
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  outdir: "../boardwidgets/board/static",
  write: !onlyCheck,
  bundle: true,
  minify: true,
  target: "es2022",
  // An export holds its script inline, in a page of any encoding.
  charset: "ascii",
  supported: { "inline-script": true },
};

const BUNDLES = [
  { format: "esm", entryPoints: { widget: "src/widget.ts", worker: "src/standalone/worker.ts" } },
  // A classic script, since a page opened from a file may not load a module.
  {
    format: "iife",
    globalName: "boardwidgets",
    entryPoints: { standalone: "src/standalone/mount.ts" },
  },
  { format: "esm", entryPoints: { hall: "src/hall/page.ts", desk: "src/hall/widget.ts" } },
  { entryPoints: ["widget", "standalone", "hall", "desk"].map((name) => `src/styles/${name}.css`) },
];

for (const options of BUNDLES) {
  const { outputFiles = [] } = await build({ ...COMMON, ...options });
  for (const { path, text } of outputFiles) {
    if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
    console.error(`The bundle ${basename(path)} is out of date. Run: make bundle`);
    process.exitCode = 1;
  }
}
