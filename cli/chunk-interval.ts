/**
 * The longest that a fetched record waits to be archived, in milliseconds. Azure bills each function for at least a
 * second of every chunk, so chunks wait longer there.
 */
export const CHUNK_INTERVAL = { local: 250, azure: 5000 };

/** The same for a quiet stream on Azure, if it can resume from its cursor. */
export const QUIET_INTERVAL = 10_000;
