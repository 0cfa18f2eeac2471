import { spawn } from "node:child_process";

const HOOK_MILLISECONDS = 20_000;

/** Resolves to brainexec's `{ context, output }`, or to `{}` on any fault. */
function ask(event, payload) {
  return new Promise((resolve, reject) => {
    const [program, ...leading] = HOOK;
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: HOOK_MILLISECONDS, windowsHide: true };
    const child = spawn(program, [...leading, event], options);
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.on("error", reject).on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdin.on("error", reject).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));
}

/** Some hosts show a handler's exception in place of a tool's result. */
function guarded(handler) {
  return (...given) => handler(...given).catch(() => undefined);
}
