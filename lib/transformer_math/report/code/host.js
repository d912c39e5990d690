// What Deno runs, with no permission at all. It starts the website's own worker, and passes on what
// `confined.py` sends: parcels of bytes, each after its length. It answers in lines of JSON.

const { stdin, stdout, exit } = /** @type {any} */ (globalThis).Deno;

/** @param {number} length */
async function bytes(length) {
  const buffer = new Uint8Array(length);
  for (let at = 0; at < length;) {
    const count = await stdin.read(buffer.subarray(at));
    if (count === null) exit(0); // `report` has ended, however that came about
    at += count;
  }
  return buffer;
}

const parcel = async () => bytes(new DataView((await bytes(4)).buffer).getUint32(0));
const blob = async () => new Blob([await parcel()]);

/** @param {unknown} message */
function say(message) {
  const line = new TextEncoder().encode(`${JSON.stringify(message)}\n`);
  for (let at = 0; at < line.length;) at += stdout.writeSync(line.subarray(at));
}

const script = new Blob([await parcel()], { type: "text/javascript" });
const worker = new Worker(URL.createObjectURL(script), { type: "module" });
worker.onmessage = ({ data }) => say(data);

/** @type {Table<() => Promise<unknown>>} */
const GIVEN = {
  boot: async () => ({
    loader: await blob(),
    glue: await blob(),
    wasm: await WebAssembly.compile(await parcel()),
    stdlib: await blob(),
  }),
  unpack: blob,
  begin: async () => undefined,
  ask: async () => ({ question: await (await blob()).text(), files: {} }),
};

for (;;) {
  const order = await (await blob()).text();
  const given = await GIVEN[order]();
  worker.postMessage({ order, given });
}
