import { expect, test } from "vitest";

import type { Catalog, CatalogProtocol } from "../api/types";
import { type Draft, emptyAxes, firstDraft, specOf, withCopy, withEntry } from "./draft";
import { optionsOf } from "./options";
import { problemAt } from "./problems";
import { settingsOf } from "./settings";

function offer(name: string, properties = {}, required: string[] = []) {
  return { name, description: "", parameters: { properties, required }, no_sandbox: null };
}

function protocol(engine: string, name: string, model: CatalogProtocol["security_model"]) {
  const limits = { min_parties: 2, max_parties: 2, workloads: ["upload", "sort"] };
  return { ...offer(name), ...limits, engine, security_model: model, assumption: "" };
}

function catalog(unavailable: string | null = null): Catalog {
  return {
    engines: [],
    protocols: [
      protocol("ours", "clear", "none"),
      protocol("ours", "secret", "malicious"),
      protocol("theirs", "secret", "malicious"),
    ],
    workloads: [
      offer("echo"),
      offer("upload", { file: { type: "string", format: "circuit-file" } }, ["file"]),
      offer("sort", { items: { type: "integer", default: 8 } }),
    ],
    transports: ["pigeon", "tcp"].map((name) => ({ ...offer(name), aliases: [] })),
    presets: [
      { name: "here", description: "", site: "loopback", parameters: {}, max_parties: 9 },
      { name: "far", description: "", site: "emulator", parameters: { rtt_ms: 9 }, max_parties: 9 },
    ],
    sites: [
      offer("loopback"),
      { ...offer("emulator", { rtt_ms: { type: "number", default: 0 } }), unavailable },
      offer("lab", { hosts: { type: "array" } }),
    ],
  };
}

const settings = settingsOf({
  properties: { transports: { default: ["tcp"] }, connections: { default: ["cold"] } },
});
const options = optionsOf(catalog());
const first = firstDraft(options, settings);
const sent = (draft: Draft): unknown => JSON.parse(JSON.stringify(specOf(draft, options)));

test("the first draft can run, whatever the catalog's names", () => {
  expect(sent(first)).toEqual({
    protocols: [{ name: "ours/secret" }],
    workloads: [{ name: "sort" }],
    transports: [{ name: "tcp" }],
    networks: [{ name: "far" }],
    connections: ["cold"],
  });
});

test("the first draft avoids a site that is unavailable", () => {
  const limited = optionsOf(catalog("no namespaces"));
  expect(firstDraft(limited, settings).networks).toMatchObject([{ option: "here" }]);
  expect(limited.networks.filter((it) => it.unavailable).map((it) => it.title)).toEqual([
    "far",
    "custom",
  ]);
});

test("a preset's values are its parameters' defaults", () => {
  expect(options.networks[1]?.parameters[0]?.schema.default).toBe(9);
});

test("a custom network names its site, unless that is the emulator", () => {
  const networks = withEntry(withEntry([], "site:emulator"), "site:lab");
  expect(sent({ ...first, networks })).toHaveProperty("networks", [{}, { site: "lab" }]);
});

test("a site's list goes in party order, with its repeats", () => {
  const networks = [{ id: 1, option: "site:lab", label: "", sweeps: { hosts: [["b", "a", "b"]] } }];
  expect(sent({ ...first, networks })).toHaveProperty("networks", [
    { site: "lab", hosts: ["b", "a", "b"] },
  ]);
});

test("a circuit goes under the key id", () => {
  const workloads = [{ id: 1, option: "upload", label: " mine ", sweeps: { id: ["abc"] } }];
  expect(sent({ ...first, workloads })).toHaveProperty("workloads", [
    { name: "upload", id: "abc", label: "mine" },
  ]);
});

test("a copy stands after its original, under an id of its own", () => {
  const entries = withEntry(withEntry([], "sort"), "echo");
  expect(withCopy(entries, entries[0]!).map(({ id, option }) => [id, option])).toEqual([
    [1, "sort"],
    [3, "sort"],
    [2, "echo"],
  ]);
});

test("a kept draft drops what the catalog no longer offers", () => {
  const draft = { ...first, workloads: withEntry([], "gone"), connections: [] };
  expect(emptyAxes(draft, options)).toEqual(["workloads", "connections"]);
});

test("a problem is found only along its own place", () => {
  const problem = { place: "workloads[10].items[1]", message: "bad" };
  expect(problemAt(problemAt(problem, "workloads", 10), "items")?.message).toBe("bad");
  expect(problemAt(problem, "workloads", 1)).toBeUndefined();
  expect(problemAt({ place: "", message: "bad" }, "name")).toBeUndefined();
});
