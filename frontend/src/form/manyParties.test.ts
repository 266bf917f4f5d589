import { expect, test } from "vitest";

import type { Catalog } from "../api/types";
import { cloud } from "../sites/samples";
import { chosen, type Draft, partiesOf, specOf } from "./draft";
import { draftOf } from "./draftOf";
import { asCustomNetwork, inheritance } from "./emulation";
import { optionsOf } from "./options";
import { countsFor, countsIn, numbersText } from "./parties";
import { networksSetAside, withSetAside } from "./setAside";
import { settingsOf } from "./settings";
import { readYaml, setAsideComment, yamlOf } from "./specYaml";

const number = { type: "number" };
const shaping = { rtt_ms: { ...number, default: 0 }, bandwidth_mbit: { type: ["number", "null"] } };
const link = { type: "object", properties: { from: number, to: number, ...shaping } };
const offer = { description: "", parameters: {}, no_sandbox: null };
const protocol = { ...offer, engine: "ours", security_model: null, assumption: "", workloads: [] };
const catalog: Catalog = {
  engines: [],
  protocols: [
    { ...protocol, name: "few", min_parties: 2, max_parties: 5 },
    { ...protocol, name: "many", min_parties: 3, max_parties: 9 },
  ],
  workloads: [],
  transports: [],
  presets: [
    {
      ...{ name: "world", description: "", site: "emulator", max_parties: 3 },
      parameters: { rtt_ms: 240, bandwidth_mbit: 1000, links: [{ from: 0, to: 2, rtt_ms: 71 }] },
    },
  ],
  sites: [
    {
      ...offer,
      name: "emulator",
      parameters: { properties: { ...shaping, links: { type: "array", items: link } } },
    },
    { ...cloud(), name: "cloud" },
  ],
};
const options = optionsOf(catalog);
const settings = settingsOf({ properties: { connections: { default: ["cold"] } } });

const inForm = (yaml: string): Draft => draftOf(readYaml(yaml).spec!, options, settings);
const sent = (draft: Draft): unknown => specOf(draft, options).networks;
const networks = (yaml: string): unknown => readYaml(`networks: ${yaml}`).spec!.networks;
const onlyNetwork = (yaml: string) => chosen(inForm(yaml).networks, options.networks)[0]!;

function withParties(draft: Draft, text: string): Draft {
  return { ...draft, parties: [text], mostPartiesSoFar: partiesOf(draft, options).mostSoFar };
}

const FOUR = `[{links: [{from: 3, to: 0, rtt_ms: 9}, {from: 0, to: 1, rtt_ms: 5}]},
  {site: cloud, regions: [n-1, s-1, s-1, n-1]}]`;
const TWO = "[{links: [{from: 0, to: 1, rtt_ms: 5}]}, {site: cloud, regions: [n-1, s-1]}]";
const shrunk = withParties(inForm(`parties: 4\nnetworks: ${FOUR}`), "2");

test("the largest trial decides, or else the protocols' least", () => {
  const most = (yaml: string): number => partiesOf(inForm(yaml), options).most;
  expect(most("protocols: [few, many]")).toBe(3);
  expect(most("protocols: [few]\nparties: [5, 3]")).toBe(5);
  expect(countsIn(["4, 2..3, 1e9, five, 2.5", "4"])).toEqual([2, 3, 4]);
});

test("a protocol runs with the numbers that it allows", () => {
  const many = catalog.protocols[1]!;
  expect(countsFor(many, [2, 3, 9, 10])).toEqual({ taken: [3, 9], leftOut: [2, 10] });
  expect(countsFor(many, [])).toEqual({ taken: [3], leftOut: [] });
  expect(numbersText([2, 4, 5, 6, 8, 9])).toBe("2, 4 to 6, 8 and 9");
});

test("fewer parties set links and regions aside, and more bring them back", () => {
  expect(sent(shrunk)).toEqual(networks(TWO));
  expect(sent(withParties(shrunk, "2, 4"))).toEqual(networks(FOUR));
});

test("what a spec says of a party that it never had is sent, for the server to judge", () => {
  expect(sent(withParties(inForm(`networks: ${FOUR}`), "3"))).toEqual(networks(FOUR));
});

test("what is set aside is a comment in the YAML, and outlasts an edit elsewhere", () => {
  const comment = setAsideComment(networksSetAside(shrunk, options));
  const yaml = yamlOf(specOf(shrunk, options)) + comment;
  expect(comment).toContain("#   - {site: cloud, regions: [n-1, s-1, s-1, n-1]}");
  const edited = withSetAside(inForm(`name: New\n${yaml}`), shrunk, options);
  expect([edited.name, sent(edited)]).toEqual(["New", networks(TWO)]);
  expect(sent(withParties(edited, "4"))).toEqual(networks(FOUR));
});

test("nothing comes back that would make the form differ from the YAML", () => {
  const read = inForm(`parties: 4\nnetworks: ${TWO}`);
  expect(sent(withSetAside(read, shrunk, options))).toEqual(networks(TWO));
});

test("a sweep of links keeps its empty matrix", () => {
  const yaml = "[{links: [[], [{from: 0, to: 1, rtt_ms: 5}]]}]";
  const draft = inForm(`networks: ${yaml}`);
  expect(draft.networks[0]?.kept).toEqual({});
  expect(sent(draft)).toEqual(networks(yaml));
});

test.each([
  ["world", "rtt_ms", ["240", "71"]],
  ["{name: world, rtt_ms: 10}", "rtt_ms", ["10", "71"]],
  ["{name: world, rtt_ms: [10, 20]}", "rtt_ms", ["swept", "71"]],
  ["{name: world, bandwidth_mbit: null}", "bandwidth_mbit", ["unlimited", "unlimited"]],
  ["{label: mine}", "rtt_ms", ["0", "0"]],
])("the empty cells of %s show its %s", (network, setting, expected) => {
  const inherited = inheritance(...onlyNetwork(`networks: [${network}]`), setting);
  expect([1, 2].map((from) => inherited({ from, to: 0, setting }))).toEqual(expected);
});

test("an extended preset has the preset's links under the user's", () => {
  const mine = "{name: world, bandwidth_mbit: 10, links: [{from: 2, to: 1, rtt_ms: 3}]}";
  const extended = asCustomNetwork(...onlyNetwork(`networks: [${mine}]`));
  expect(sent({ ...inForm("parties: 5"), networks: [extended] })).toEqual(
    networks(`[{rtt_ms: 240, bandwidth_mbit: 10, label: "world, extended", links: [
      {from: 0, to: 1, rtt_ms: 240}, {from: 0, to: 2, rtt_ms: 71}, {from: 1, to: 2, rtt_ms: 3}]}]`),
  );
});
