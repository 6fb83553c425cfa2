import { expect, test } from "vitest";
import { CLI_SETTINGS } from "../../shared/adapters/azure/config.ts";
import { startDeployment } from "../host/deployment.ts";
import { json, scratch, tattletale } from "../support/cli.ts";
import { fileOf } from "../support/pipeline.ts";
import { tweet } from "../support/tweets.ts";
import { folderOf, modelFiles } from "./tiny-model.ts";

const deployment = await startDeployment({ timerSpeed: 0 });

test("with --azure, classify runs here, and a transformer for mood is refused", async () => {
  const env = { ...deployment.env, [CLI_SETTINGS.cache]: scratch() };
  const posts = fileOf([tweet(1, "The ferry is late again this morning")]);
  const settings = fileOf('{ "services": { "sentiment": "transformer" } }', "settings.json");
  const refused = await tattletale(["ingest", posts, "--settings", settings, "--azure"], { env });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("only on your own machine") });

  await json(["ingest", posts, "--azure"], { env });
  const model = folderOf(modelFiles(["refund", "delay"], { late: [0, 2] }));
  const { classes } = await json(["classify", "--model", model, "--as", "reason", "--azure"], { env });
  expect(classes[0]).toEqual({ name: "delay", posts: 1 });
});
