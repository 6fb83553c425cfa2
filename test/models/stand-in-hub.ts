import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, vi } from "vitest";
import { scratch } from "../support/cli.ts";

export const COMMIT = "c0ffee".padEnd(40, "0");

/**
 * Serves `models`, each as its files by path, in place of Hugging Face, and gives this test an empty cache.
 * While `cutsDownloads` is set, an ONNX file's download breaks off halfway.
 */
export async function standInHub(models) {
  const hub = { requests: [], cache: scratch(), cutsDownloads: false, close };
  const server = createServer(({ url, method }, response) => {
    hub.requests.push(`${method} ${url}`);
    const [, listed, revision] = /^\/api\/models\/(.+)\/revision\/(.+)$/.exec(url) ?? [];
    if (models[listed]) {
      const siblings = Object.keys(models[listed]).map((rfilename) => ({ rfilename }));
      return response.end(JSON.stringify({ sha: revision === "main" ? COMMIT : revision, siblings }));
    }
    const [, name, path] = /^\/(.+)\/resolve\/\w+\/(.+)$/.exec(url) ?? [];
    const content = models[name]?.[path];
    if (content === undefined) return response.writeHead(404).end();
    response.writeHead(200, { "content-length": Buffer.byteLength(content) });
    if (!hub.cutsDownloads || !path.endsWith(".onnx")) return response.end(content);
    response.write(content.subarray(0, content.length >> 1), () => response.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  function close() {
    server.close();
    server.closeAllConnections();
  }
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("HF_TOKEN", "");
  vi.stubEnv("TATTLETALE_MODELS", hub.cache);
  onTestFinished(() => {
    close();
    vi.unstubAllEnvs();
  });
  return hub;
}
