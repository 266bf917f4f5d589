import type { Catalog, CatalogProtocol, Site } from "../api/types";
import { costsMoney, siteParameters } from "../sites/offers";
import { type Parameter, parametersOf } from "./schema";
import { type Fields, typedFrom } from "./values";

export const SPEC_AXES = ["protocols", "workloads", "transports", "networks"] as const;
export type SpecAxis = (typeof SPEC_AXES)[number];

/** Something that can be chosen on an axis. */
export interface Option {
  key: string;
  /** Other words by which a spec may name it. */
  aliases?: string[];
  title: string;
  description: string;
  /** What an entry of the spec says to mean it. */
  identity: { name?: string; site?: string };
  parameters: Parameter[];
  /** It makes little sense until some parameter is set. */
  needsParameters: boolean;
  unavailable?: string | null;
  costsMoney?: boolean;
  protocol?: CatalogProtocol;
  uploaded?: boolean;
  /** For a network whose links are emulated. */
  emulation?: { preset: Fields; maxParties: number };
}

export type Options = Record<SpecAxis, Option[]>;

// The site that a network entry means when it names none.
export const DEFAULT_SITE = "emulator";
export const CUSTOM_NETWORK = `site:${DEFAULT_SITE}`;
const BUILT_IN_ENGINE = "mpcbed";
const OWN_WORKLOAD = "own";

export function optionsOf(catalog: Catalog): Options {
  return {
    protocols: protocols(catalog),
    workloads: catalog.workloads.map((offer) => ({
      ...named(offer),
      // Without its expected output, no run of it is verified.
      ...(offer.name === OWN_WORKLOAD && { needsParameters: true }),
    })),
    transports: catalog.transports.map((offer) => ({ ...named(offer), aliases: offer.aliases })),
    networks: [...presets(catalog), ...customNetworks(catalog)],
  };
}

/** Named as the server names them: the built-in ones keep their bare names. */
function protocols(catalog: Catalog): Option[] {
  const uses = Map.groupBy(catalog.protocols, ({ name }) => name.toLowerCase());
  return catalog.protocols.map((protocol) => {
    const { engine, name, unavailable } = protocol;
    const bare = engine === BUILT_IN_ENGINE || uses.get(name.toLowerCase())?.length === 1;
    const fullName = `${engine}/${name}`;
    return {
      ...named({ ...protocol, name: bare ? name : fullName }),
      aliases: [fullName],
      protocol,
      unavailable,
      uploaded: catalog.engines.some((each) => each.name === engine && each.form !== "installed"),
    };
  });
}

export function partiesText({ min_parties: least, max_parties: most }: CatalogProtocol): string {
  return least === most ? `${least} parties` : `${least} to ${most} parties`;
}

function named(offer: Catalog["workloads"][number], preset?: Record<string, unknown>): Option {
  const parameters = parametersOf(offer.parameters, preset);
  return {
    key: offer.name,
    title: offer.name,
    description: offer.description,
    identity: { name: offer.name },
    parameters,
    needsParameters: parameters.some((parameter) => parameter.required),
  };
}

function presets(catalog: Catalog): Option[] {
  return catalog.presets.map((preset) => {
    const site = catalog.sites.find(({ name }) => name === preset.site);
    const offer = { ...preset, parameters: site?.parameters ?? {} };
    const emulation = {
      preset: typedFrom(preset.parameters) as Fields,
      maxParties: preset.max_parties,
    };
    return {
      ...named(offer, preset.parameters),
      unavailable: site?.unavailable,
      ...(preset.site === DEFAULT_SITE && { emulation }),
    };
  });
}

function customNetworks(catalog: Catalog): Option[] {
  const sameAsItsPreset = (site: Site): boolean =>
    parametersOf(site.parameters).length === 0 &&
    catalog.presets.some((preset) => preset.site === site.name);
  return catalog.sites
    .filter((site) => !sameAsItsPreset(site))
    .map((site) => ({
      ...named(site),
      key: `site:${site.name}`,
      title: site.name === DEFAULT_SITE ? "custom" : site.name,
      identity: site.name === DEFAULT_SITE ? {} : { site: site.name },
      parameters: siteParameters(site),
      needsParameters: parametersOf(site.parameters).length > 0,
      unavailable: site.unavailable,
      costsMoney: costsMoney(site),
      ...(site.name === DEFAULT_SITE && { emulation: { preset: {}, maxParties: Infinity } }),
    }));
}
