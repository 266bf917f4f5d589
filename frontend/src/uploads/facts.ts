/** What is told of an upload, to its owner and to those it is shared with. */

import type { Circuit, Engine, UploadedFile, Zone } from "../api/types";
import { counted, formatBytes, formatInstant, formatNumber } from "../format";

const VERSION_DIGITS = 12;
const FORMS: Record<Engine["form"], string> = {
  scripts: "scripts",
  manifest: "manifest",
  contract: "engine contract",
};

/** As a spec names this very version. */
export function versionedName({ name, digest }: Engine): string {
  return `${name}@${digest.slice(0, VERSION_DIGITS)}`;
}

function storageFacts({ size_bytes, created_at }: Engine | UploadedFile): [string, string][] {
  return [
    ["Size", formatBytes(size_bytes)],
    ["Uploaded", formatInstant(created_at)],
  ];
}

export function engineFacts(engine: Engine): [string, string][] {
  const facts: [string, string][] = [
    ["Version", engine.version],
    ["Form", FORMS[engine.form]],
    ["Transports", engine.transports?.join(", ") ?? "all built-in ones"],
    ...storageFacts(engine),
  ];
  return facts.filter(([, value]) => value);
}

const NO_ORIGIN = "the spec must give it";

export function fileFacts(file: UploadedFile): [string, string][] {
  const { info } = file;
  return [...("origin" in info ? zoneFacts(info) : circuitFacts(info)), ...storageFacts(file)];
}

/** On one line, for the form. */
export function fileInBrief({ info }: UploadedFile): string {
  return ("origin" in info ? zoneInBrief(info) : circuitInBrief(info)).join(" · ");
}

function zoneFacts(info: Zone["info"]): [string, string][] {
  return [
    ["Origin", info.origin ?? NO_ORIGIN],
    ["Names", formatNumber(info.names)],
    ["Records", formatNumber(info.records)],
    ["Signatures to make", formatNumber(info.signatures)],
  ];
}

function zoneInBrief(info: Zone["info"]): string[] {
  return [
    info.origin ?? `origin: ${NO_ORIGIN}`,
    counted(info.names, "name"),
    counted(info.records, "record"),
    `${counted(info.signatures, "signature")} to make`,
  ];
}

function circuitInBrief(info: Circuit["info"]): string[] {
  const [and, xor, not] = [info.and_gates, info.xor_gates, info.not_gates].map(formatNumber);
  return [
    `${and} AND, ${xor} XOR and ${not} NOT gates`,
    `AND depth ${formatNumber(info.and_depth)}`,
    `input bits ${info.input_bits.join(" + ")}`,
    `output bits ${info.output_bits.join(" + ")}`,
    info.format,
  ];
}

function circuitFacts(info: Circuit["info"]): [string, string][] {
  return [
    ["AND gates", formatNumber(info.and_gates)],
    ["XOR gates", formatNumber(info.xor_gates)],
    ["NOT gates", formatNumber(info.not_gates)],
    ["AND depth", formatNumber(info.and_depth)],
    ["Input bits", info.input_bits.join(" + ")],
    ["Output bits", info.output_bits.join(" + ")],
    ["Format", info.format],
  ];
}
