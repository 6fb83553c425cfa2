import { createHash } from "node:crypto";
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { InputError, messageOf } from "../../util/errors.ts";
import { fetchModel, type LoadOptions } from "./hub.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { needTransformers } from "./library.ts";

/** What is read of a model's `config.json`. */
export interface Config {
  architectures?: string[];
  model_type?: string;
  max_position_embeddings?: number;
  id2label?: Record<string, string>;
  problem_type?: string | null;
}

export interface ModelFiles extends Layout {
  /** Its name on Hugging Face, or a folder's full path. */
  name: string;
  /** Its name on Hugging Face, or a folder's own name. This is what is stored, since a path can name its owner. */
  shortName: string;
  /** Its commit on Hugging Face, or a hash of a folder's files. */
  revision: string;
  folder: string;
  config: Config;
}

/** `OWNER/NAME`, `OWNER/NAME@REVISION`, or the address of the model's page. */
const HUB_NAME = /^(?:https:\/\/huggingface\.co\/)?(\w[\w.-]*(?:\/\w[\w.-]*)?)\/?(?:@(\S+))?$/;

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

const pathsIn = (folder: string): string[] =>
  ["", "onnx/", "1_Pooling/"].flatMap((inner) =>
    isFolder(join(folder, inner)) ? readdirSync(join(folder, inner)).map((name) => inner + name) : [],
  );

async function hashOf(folder: string, files: readonly string[]): Promise<string> {
  const hash = createHash("sha256");
  for (const file of files) for await (const chunk of createReadStream(join(folder, file))) hash.update(chunk);
  return hash.digest("hex").slice(0, 40);
}

export function readJson<Content>({ name, folder }: { name: string; folder: string }, file: string): Content {
  try {
    return { ...JSON.parse(new TextDecoder().decode(readFileSync(join(folder, file)))) };
  } catch (cause) {
    throw new InputError(`The ${file} of ${name} could not be read (${messageOf(cause)}).`, { cause });
  }
}

function describe(name: string, folder: string): Omit<ModelFiles, "shortName" | "revision"> {
  return { name, folder, ...layoutOf(name, pathsIn(folder)), config: readJson({ name, folder }, "config.json") };
}

/** The files of a model in a folder or on Hugging Face, downloaded if need be. A folder of that name comes first. */
export async function findModel(given: string, options: LoadOptions = {}): Promise<ModelFiles> {
  needTransformers();
  const path = resolve(given.replace(/^~(?=[\\/])/, homedir));
  if (given !== "" && isFolder(path)) {
    const model = describe(path, path);
    return { ...model, shortName: basename(path), revision: await hashOf(path, model.files) };
  }
  if (existsSync(path) && given !== "") {
    throw new InputError(`${given} is a file. Give the folder that holds the model's config.json.`);
  }
  const [, name, revision = "main"] = HUB_NAME.exec(given) ?? [];
  if (!name) throw new InputError(`There is no folder ${path}. A model is a folder, or OWNER/NAME on Hugging Face.`);
  const { folder, commit } = await fetchModel(name, revision, options);
  return { ...describe(name, folder), shortName: name, revision: commit };
}
