import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { azureBus } from "../../shared/adapters/azure/bus.ts";
import * as config from "../../shared/adapters/azure/config.ts";
import { REQUESTS_AT_ONCE } from "../../shared/adapters/azure/post-store.ts";
import { azureLanguage } from "../../shared/adapters/services/azure-language.ts";
import { azureMaps } from "../../shared/adapters/services/azure-maps.ts";
import { CHUNK_RECORDS } from "../../shared/model/chunk.ts";
import { LOCK_SECONDS, MAX_DELIVERIES, QUEUES } from "../../shared/model/queues.ts";
import { TIMERS } from "../../shared/operations/timers.ts";
import { BLOBS_AHEAD, POSTS_AHEAD } from "../../shared/pipeline/backlog.ts";
import { systemClock } from "../../shared/ports/clock.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { REQUEST_UNITS } from "../adapters/azure/request-units.ts";
import { bicep, compileTemplate, parameterOf } from "./compile.ts";

const ROLE_NAMES = new Map([
  ["b7e6dc6d-f1e8-4753-8033-0f276bb0955b", "Storage Blob Data Owner"],
  ["ba92f5b4-2d11-453d-a403-e96b0029c9fe", "Storage Blob Data Contributor"],
  ["974c5e8b-45b9-4653-ba55-5f855dd0fb88", "Storage Queue Data Contributor"],
  ["19e7f393-937e-4f77-808e-94535e297925", "Storage Queue Data Reader"],
  ["0a9a7e1f-b9d0-4cc4-a60d-0319b160aaa3", "Storage Table Data Contributor"],
  ["090c5cfd-751d-490a-894a-3ce6f1109419", "Azure Service Bus Data Owner"],
  ["3913510d-42f4-4e42-8a64-420c390055eb", "Monitoring Metrics Publisher"],
  ["4633458b-17de-408a-b874-0445c86b69e6", "Key Vault Secrets User"],
]);

const compiled = bicep && (await compileTemplate());
const main = compiled && JSON.parse(compiled.stdout);

/** A template's resources and those of its modules, each with the variables that it sees. */
const within = ({ resources, variables }) =>
  Object.values(resources).flatMap((resource) => [
    { ...resource, variables },
    ...(resource.properties?.template ? within(resource.properties.template) : []),
  ]);

describe.skipIf(!bicep)("the deployment template (needs Bicep: run .ci/install-bicep)", () => {
  const all = (type) => within(main).filter((resource) => resource.type.endsWith(type));
  const one = (type) => {
    expect(all(type)).toHaveLength(1);
    return all(type)[0];
  };
  const ownName = ({ name }) => /'([^']+)'\)\]$/.exec(name)[1];
  const loopedOver = ({ copy, variables }) => variables[/variables\('(\w+)'\)/.exec(copy.count)[1]];
  const appSettings = () =>
    all("/deployments").find(({ name }) => name.includes("-app")).properties.parameters.settings.value;

  /** Each role that a principal is given, and on what. */
  function rolesOf(principal) {
    const ids = JSON.parse(readFileSync(packageFile("infra/roles.json"), "utf8"));
    return all("Authorization/roleAssignments")
      .filter(({ properties }) => properties.principalId === `[parameters('${principal}')]`)
      .flatMap((assignment) => {
        const expressions = assignment.copy ? loopedOver(assignment) : [assignment.properties.roleDefinitionId];
        const [, kind, name] = /\/(\w+)\/\{\d\}', .*?(?:, '([a-z]+)')?\)\]$/.exec(assignment.scope);
        const scope = name ? `${kind}/${name}` : kind;
        return expressions.map((text) => `${ROLE_NAMES.get(ids[/'roles'\)\.(\w+)/.exec(text)[1]])} on ${scope}`);
      })
      .sort();
  }

  test("compiles and lints with no warning", () => {
    expect(compiled.stderr).not.toMatch(/ : (Warning|Error) /);
  });

  test("has the topology's queues, with its locks and deliveries", () => {
    const queues = one("namespaces/queues");
    expect(loopedOver(queues)).toEqual(QUEUES);
    expect(queues.properties).toMatchObject({
      lockDuration: `PT${LOCK_SECONDS / 60}M`,
      maxDeliveryCount: MAX_DELIVERIES,
      requiresDuplicateDetection: false,
    });
  });

  test("has the mood topic only when asked", () => {
    const { name, subscriptions, timeToLive, maxSizeInMegabytes, maxDeliveryCount } = config.MOOD_TOPIC;
    const [topic, subscription, rule] = ["/topics", "/subscriptions", "/rules"].map(one);
    expect(main.parameters.routeByMood.defaultValue).toBe(false);
    for (const { condition } of [topic, subscription, rule]) expect(condition).toBe("[parameters('routeByMood')]");
    expect(ownName(topic)).toBe(name);
    expect(topic.properties).toEqual({ defaultMessageTimeToLive: timeToLive, maxSizeInMegabytes });
    expect(loopedOver(subscription)).toEqual(subscriptions);
    expect(subscription.properties).toMatchObject({ maxDeliveryCount, deadLetteringOnMessageExpiration: false });
    expect(rule.properties.correlationFilter).toEqual({ label: "[variables('moods')[copyIndex()]]" });
  });

  test("has the container, tables and post store that the adapters open", () => {
    const { database, container, partitionKey, indexedPaths } = config.COSMOS;
    expect(all("blobServices/containers").map(ownName)).toContain(config.CONTAINER);
    expect(all("/tables").map(ownName)).toEqual(Object.values(config.TABLES));
    expect(ownName(one("/sqlDatabases"))).toBe(database);
    expect(one("sqlDatabases/containers").properties.resource).toMatchObject({
      id: container,
      partitionKey: { paths: [partitionKey] },
      indexingPolicy: { includedPaths: indexedPaths.map((path) => ({ path })), excludedPaths: [{ path: "/*" }] },
    });
  });

  test("gives the app the settings that the code and the triggers read, and no others", () => {
    const identityOf = (connection) => [`${connection}__credential`, `${connection}__clientId`];
    const expected = [
      ...Object.values(config.ENDPOINTS),
      ...Object.values(config.APP_SETTINGS),
      ...identityOf(config.BUS_CONNECTION),
      ...identityOf("AzureWebJobsStorage"),
      ...["blob", "queue", "table"].map((service) => `AzureWebJobsStorage__${service}ServiceUri`),
      ...["APPLICATIONINSIGHTS_CONNECTION_STRING", "APPLICATIONINSIGHTS_AUTHENTICATION_STRING"],
    ];
    expect(Object.keys(appSettings()).sort()).toEqual(expected.sort());
  });

  test("gives the outside services their keys by reference to the vault", () => {
    const { languageSettings, mapsSettings } = main.variables;
    const settings = Object.entries({ ...languageSettings, ...mapsSettings });
    const env = Object.fromEntries(settings.map(([name]) => [name, "https://example.org"]));
    for (const service of [azureLanguage, azureMaps]) {
      expect(() => service({}, systemClock)).toThrow("in the environment");
      expect(() => service(env, systemClock)).not.toThrow();
    }
    const secrets = settings.flatMap(
      ([, value]) => /@Microsoft\.KeyVault\(.*SecretName=([\w-]+)/.exec(value)?.[1] ?? [],
    );
    expect(secrets).toEqual(all("/secrets").map(ownName));
    for (const key of ["languageKey", "mapsKey"]) expect(main.parameters[key].type).toBe("securestring");
  });

  test("gives the command line the app's own addresses", () => {
    for (const [output, setting] of Object.entries(config.ENDPOINTS)) {
      expect(main.outputs[output].value).toBe(appSettings()[setting]);
    }
    expect(main.outputs.routeByMood.value).toBe("[parameters('routeByMood')]");
  });

  test("gives the app and the operator the roles that they need, and no more", () => {
    expect(rolesOf("appId")).toEqual([
      "Azure Service Bus Data Owner on namespaces",
      "Key Vault Secrets User on vaults",
      "Monitoring Metrics Publisher on components",
      "Storage Blob Data Owner on storageAccounts",
      "Storage Queue Data Contributor on storageAccounts",
      "Storage Table Data Contributor on storageAccounts",
    ]);
    expect(rolesOf("operatorId")).toEqual([
      "Azure Service Bus Data Owner on namespaces",
      `Storage Blob Data Contributor on containers/${config.CONTAINER}`,
      "Storage Queue Data Reader on storageAccounts",
      `Storage Table Data Contributor on tables/${config.TABLES.board}`,
      `Storage Table Data Contributor on tables/${config.TABLES.rows}`,
    ]);
    const { variables, properties } = one("/sqlRoleAssignments");
    expect(variables.principals).toContain("createArray(parameters('appId'), parameters('operatorId'))");
    expect(properties.roleDefinitionId).toContain("cosmosDataContributor");
  });

  test("uses no key, and makes nothing public", () => {
    expect(compiled.stdout).not.toMatch(/list(Keys|ConnectionStrings|AccountSas)\(/i);
    expect(main.parameters.allowStorageKeys.defaultValue).toBe(false);
    expect(one("/storageAccounts").properties).toMatchObject({
      allowBlobPublicAccess: false,
      allowSharedKeyAccess: "[parameters('allowKeys')]",
    });
    for (const type of ["/namespaces", "/databaseAccounts"]) expect(one(type).properties.disableLocalAuth).toBe(true);
    expect(one("/components").properties.DisableLocalAuth).toBe(true);
    expect(one("/sites").properties.httpsOnly).toBe(true);
  });

  test("keeps no copy of a deleted blob", () => {
    expect(one("/blobServices").properties).toEqual({
      isVersioningEnabled: false,
      deleteRetentionPolicy: { enabled: false },
      containerDeleteRetentionPolicy: { enabled: false },
    });
  });

  test("alerts on the first dead letter", () => {
    const { condition, properties } = one("/metricAlerts");
    expect(condition).toBeUndefined();
    expect(properties.criteria.allOf).toMatchObject([
      { metricName: "DeadletteredMessages", operator: "GreaterThan", threshold: 0 },
    ]);
  });

  test("alerts on a failed run of the timer that compacts", () => {
    const { condition, properties } = one("/scheduledQueryRules");
    expect(condition).toBeUndefined();
    const [{ query, ...test }] = properties.criteria.allOf;
    expect(test).toMatchObject({ timeAggregation: "Count", operator: "GreaterThan", threshold: 0 });
    expect(TIMERS).toHaveProperty(/name == "(\w+)" and success == false/.exec(query)[1]);
    expect(properties.actions.actionGroups).toContain("Microsoft.Insights/actionGroups");
  });

  describe("its defaults fit each other", () => {
    const SERVERLESS = 5000;
    const REGION_CORES = 250;
    /** Real posts take up to about 1.5 KB. */
    const write = 1.5 * REQUEST_UNITS.writeOfKilobyte;
    const unitsOfPost = REQUEST_UNITS.read + write;
    const { maxConcurrentCalls } = JSON.parse(readFileSync(packageFile("host.json"), "utf8")).extensions.serviceBus;
    const batchPosts = azureBus(undefined, undefined, {}).batchLimit.posts;

    test.each([0, 1000, 4000, 10_000, 50_000, 1_000_000])("with cosmosThroughput=%i", (cosmosThroughput) => {
      const perSecond = cosmosThroughput || SERVERLESS;
      const instances = parameterOf(main, "maximumInstances", { cosmosThroughput });
      const postsInHand = instances * maxConcurrentCalls * batchPosts;
      expect(instances).toBeGreaterThanOrEqual(main.parameters.maximumInstances.minValue);
      expect(
        (instances * REQUESTS_AT_ONCE * write) / perSecond,
        "seconds to serve every request that is out",
      ).toBeLessThan(0.25);
      expect((postsInHand * unitsOfPost) / perSecond, "seconds to store every batch in hand").toBeLessThan(10);
      expect(POSTS_AHEAD, "the backlog of ingest feeds every instance").toBeGreaterThanOrEqual(postsInHand);
      expect(instances * (QUEUES.length + 1), "cores of the stages and the entities").toBeLessThanOrEqual(REGION_CORES);
    });

    test("serverless Cosmos DB works off the largest backlog of ingest in six minutes", () => {
      expect(parameterOf(main, "cosmosThroughput")).toBe(0);
      expect(((POSTS_AHEAD + BLOBS_AHEAD * CHUNK_RECORDS) * unitsOfPost) / SERVERLESS).toBeLessThan(360);
    });

    test("the ceiling may be 1, and by default is never below the ready instances", () => {
      expect(main.parameters.maximumInstances.minValue).toBe(1);
      expect(parameterOf(main, "maximumInstances")).toBe(4);
      expect(parameterOf(main, "maximumInstances", { readyEntityInstances: 16 })).toBe(16);
    });
  });

  test("has every parameter, output and app setting in the manual", () => {
    const manual = readFileSync(packageFile("docs/azure.md"), "utf8");
    const { languageSettings, mapsSettings } = main.variables;
    const names = [main.parameters, main.outputs, appSettings(), languageSettings, mapsSettings].flatMap(Object.keys);
    expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
  });
});
