// A hash of a text. `crypto.subtle` is missing from a site on plain HTTP.

/** 64 bits of FNV-1a, in hexadecimal. @param {string} text */
export function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}
