// Shorter polls would only burn CPU.
const SHORTEST = 50;

export const shortened = (delay) => Math.min(delay, Math.max(SHORTEST, delay / 10));
