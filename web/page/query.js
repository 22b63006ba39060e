// The options in the page's address.

/**
 * Reads `?input=FILE&ticks=N&level=NAME`. A host may add others of its own, which are ignored.
 * @param {string} address
 * @returns {{ input: string | null, ticks: number | null, level: string | null }} `input` is a whole address.
 */
export function readQuery(address) {
  const page = new URL(address);
  const [input, ticks, level] = ["input", "ticks", "level"].map((name) => page.searchParams.get(name) || null);
  if (ticks !== null && !/^\d{1,15}$/.test(ticks)) {
    throw new Error(`In the address, ticks must be a whole number, and is “${ticks}”.`);
  }
  if (input !== null && !isOnSite(input, page)) {
    throw new Error(`In the address, input must be a file on this site, and is “${input}”.`);
  }
  return { input: input && new URL(input, page).href, ticks: ticks === null ? null : Number(ticks), level };
}

/**
 * @param {string} address
 * @param {URL} page
 */
function isOnSite(address, page) {
  try {
    const { protocol, host } = new URL(address, page);
    return protocol === page.protocol && host === page.host;
  } catch {
    return false;
  }
}
