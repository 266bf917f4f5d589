import type { components } from "./schema";

type Schemas = components["schemas"];

export type Account = Schemas["Account"];
export type Catalog = Schemas["Catalog"];
export type CatalogProtocol = Schemas["CatalogProtocol"];
export type Circuit = Schemas["Circuit"];
export type Deployment = Schemas["Deployment"];
export type DeploymentEstimate = Schemas["DeploymentEstimate"];
export type Engine = Schemas["UploadedEngine"];
export type ErrorReply = Schemas["ErrorReply"];
export type Experiment = Schemas["Experiment"];
export type Invitation = Schemas["Invitation"];
export type LeftOut = Schemas["LeftOut"];
export type Plan = Schemas["Plan"];
export type Problem = Schemas["Problem"];
export type Progress = Schemas["Progress"];
export type Run = Schemas["Run"];
export type SharedKind = Schemas["SharedThing"]["kind"];
export type Site = Schemas["SiteOffer"];
export type Summary = Schemas["Summary"];
export type Token = Schemas["Token"];
export type TrialResult = Schemas["TrialResult"];
export type Zone = Schemas["Zone"];

/** The files that workloads take. */
export type UploadedFile = Circuit | Zone;
export type FileKind = Schemas["UserFile"]["kind"];
export type UploadKind = FileKind | "engine";
