// Terraform's functions, under their own names and with their own rules. A number that a double cannot hold comes back
// as a bigint or an ExactNumber, though it is typed as a number.
import { plainFunction, type Dynamic, type Plain, type Primitive } from "./plain.ts";

type List<T> = readonly T[] | null;

// The built-in provider's.
export const decode_tfvars: (text: Primitive) => Dynamic = plainFunction("provider::terraform::decode_tfvars");
export const encode_expr: (value: Plain) => string = plainFunction("provider::terraform::encode_expr");
export const encode_tfvars: (value: Plain) => string = plainFunction("provider::terraform::encode_tfvars");

// Networks.
export const cidrcontains: (containingPrefix: Primitive, containedIpOrPrefix: Primitive) => boolean =
  plainFunction("cidrcontains");
export const cidrhost: (prefix: Primitive, hostnum: Primitive) => string = plainFunction("cidrhost");
export const cidrnetmask: (prefix: Primitive) => string = plainFunction("cidrnetmask");
export const cidrsubnet: (prefix: Primitive, newbits: Primitive, netnum: Primitive) => string =
  plainFunction("cidrsubnet");
export const cidrsubnets: (prefix: Primitive, ...newbits: Primitive[]) => string[] = plainFunction("cidrsubnets");

// Conversions.
export const tobool: { (value: NonNullable<Primitive>): boolean; (value: Primitive): boolean | null } =
  plainFunction("tobool");
export const tolist: <T extends Plain = Dynamic>(list: readonly T[]) => T[] = plainFunction("tolist");
export const tomap: (value: Plain) => Dynamic = plainFunction("tomap");
export const tonumber: { (value: NonNullable<Primitive>): number; (value: Primitive): number | null } =
  plainFunction("tonumber");
export const toset: <T extends Plain = Dynamic>(list: readonly T[]) => T[] = plainFunction("toset");
export const tostring: { (value: NonNullable<Primitive>): string; (value: Primitive): string | null } =
  plainFunction("tostring");
export const ephemeralasnull: (value: Plain) => Dynamic = plainFunction("ephemeralasnull");

// Hashes and identifiers.
export const md5: (text: Primitive) => string = plainFunction("md5");
export const sha1: (text: Primitive) => string = plainFunction("sha1");
export const sha256: (text: Primitive) => string = plainFunction("sha256");
export const sha512: (text: Primitive) => string = plainFunction("sha512");
export const base64sha256: (text: Primitive) => string = plainFunction("base64sha256");
export const base64sha512: (text: Primitive) => string = plainFunction("base64sha512");
export const bcrypt: (text: Primitive, ...cost: Primitive[]) => string = plainFunction("bcrypt");
export const rsadecrypt: (ciphertext: Primitive, privatekey: Primitive) => string = plainFunction("rsadecrypt");
export const uuid: () => string = plainFunction("uuid");
export const uuidv5: (namespace: Primitive, name: Primitive) => string = plainFunction("uuidv5");

// Encodings.
export const base64decode: (text: Primitive) => string = plainFunction("base64decode");
export const base64encode: (text: Primitive) => string = plainFunction("base64encode");
export const base64gunzip: (text: Primitive) => string = plainFunction("base64gunzip");
export const base64gzip: (text: Primitive) => string = plainFunction("base64gzip");
export const textdecodebase64: (source: Primitive, encoding: Primitive) => string = plainFunction("textdecodebase64");
export const textencodebase64: (text: Primitive, encoding: Primitive) => string = plainFunction("textencodebase64");
export const urldecode: (text: Primitive) => string = plainFunction("urldecode");
export const urlencode: (text: Primitive) => string = plainFunction("urlencode");

// Files.
export const filemd5: (path: Primitive) => string = plainFunction("filemd5");
export const filesha1: (path: Primitive) => string = plainFunction("filesha1");
export const filesha256: (path: Primitive) => string = plainFunction("filesha256");
export const filesha512: (path: Primitive) => string = plainFunction("filesha512");
export const filebase64sha256: (path: Primitive) => string = plainFunction("filebase64sha256");
export const filebase64sha512: (path: Primitive) => string = plainFunction("filebase64sha512");
export const abspath: (path: Primitive) => string = plainFunction("abspath");
export const basename: (path: Primitive) => string = plainFunction("basename");
export const dirname: (path: Primitive) => string = plainFunction("dirname");
export const file: (path: Primitive) => string = plainFunction("file");
export const filebase64: (path: Primitive) => string = plainFunction("filebase64");
export const fileexists: (path: Primitive) => boolean = plainFunction("fileexists");
export const fileset: (path: Primitive, pattern: Primitive) => string[] = plainFunction("fileset");
export const pathexpand: (path: Primitive) => string = plainFunction("pathexpand");

// Formatting.
export const format: (format: Primitive, ...args: Plain[]) => string = plainFunction("format");
export const formatlist: (format: Primitive, ...args: Plain[]) => string[] = plainFunction("formatlist");

// Maps.
export const keys: (map: Plain) => string[] = plainFunction("keys");
export const lookup: (map: Plain, key: Primitive, ...fallback: Plain[]) => Dynamic = plainFunction("lookup");
export const merge: (...maps: Plain[]) => Dynamic = plainFunction("merge");
export const transpose: (values: Readonly<Record<string, List<Primitive>>> | null) => Record<string, string[]> =
  plainFunction("transpose");
export const values: <T extends Plain = Dynamic>(map: Readonly<Record<string, T>> | null) => T[] =
  plainFunction("values");
export const zipmap: (keys: List<Primitive>, values: Plain) => Dynamic = plainFunction("zipmap");

// Numbers.
export const abs: (n: Primitive) => number = plainFunction("abs");
export const ceil: (n: Primitive) => number = plainFunction("ceil");
export const floor: (n: Primitive) => number = plainFunction("floor");
export const log: (n: Primitive, base: Primitive) => number = plainFunction("log");
export const max: (...numbers: Primitive[]) => number = plainFunction("max");
export const min: (...numbers: Primitive[]) => number = plainFunction("min");
export const parseint: (text: Plain, base: Primitive) => number = plainFunction("parseint");
export const pow: (n: Primitive, power: Primitive) => number = plainFunction("pow");
export const range: (...params: Primitive[]) => number[] = plainFunction("range");
export const signum: (n: Primitive) => number = plainFunction("signum");
export const sum: (list: Plain) => number = plainFunction("sum");

// Regular expressions.
export const regex: (pattern: Primitive, text: Primitive) => Dynamic = plainFunction("regex");
export const regexall: (pattern: Primitive, text: Primitive) => Dynamic = plainFunction("regexall");
export const replace: (text: Primitive, substr: Primitive, replace: Primitive) => string = plainFunction("replace");

// Searching.
export const alltrue: (list: List<Primitive>) => boolean = plainFunction("alltrue");
export const anytrue: (list: List<Primitive>) => boolean = plainFunction("anytrue");
export const coalesce: <T extends Plain = Dynamic>(...values: T[]) => NonNullable<T> = plainFunction("coalesce");
export const contains: (list: Plain, value: Plain) => boolean = plainFunction("contains");
export const index: (list: Plain, value: Plain) => number = plainFunction("index");
export const length: (value: Plain) => number = plainFunction("length");
export const matchkeys: (values: List<Plain>, keys: List<Plain>, searchset: List<Plain>) => Dynamic =
  plainFunction("matchkeys");

// Lists.
export const chunklist: (list: List<Plain>, size: Primitive) => Dynamic = plainFunction("chunklist");
export const coalescelist: (...values: Plain[]) => Dynamic = plainFunction("coalescelist");
export const compact: (list: List<Primitive>) => string[] = plainFunction("compact");
export const concat: (...lists: Plain[]) => Dynamic = plainFunction("concat");
export const distinct: <T extends Plain = Dynamic>(list: List<T>) => T[] = plainFunction("distinct");
export const element: <T extends Plain = Dynamic>(list: List<T>, index: Primitive) => T = plainFunction("element");
export const flatten: (list: Plain) => Dynamic = plainFunction("flatten");
export const one: (list: Plain) => Dynamic = plainFunction("one");
export const reverse: <T extends Plain = Dynamic>(list: List<T>) => T[] = plainFunction("reverse");
export const slice: <T extends Plain = Dynamic>(list: List<T>, start: Primitive, end: Primitive) => T[] =
  plainFunction("slice");
export const sort: (list: List<Primitive>) => string[] = plainFunction("sort");

// Sets.
export const setintersection: <T extends Plain = Dynamic>(first: List<T>, ...others: List<T>[]) => T[] =
  plainFunction("setintersection");
export const setsubtract: <T extends Plain = Dynamic>(a: List<T>, b: List<T>) => T[] = plainFunction("setsubtract");
export const setunion: <T extends Plain = Dynamic>(first: List<T>, ...others: List<T>[]) => T[] =
  plainFunction("setunion");
export const setproduct: (...sets: Plain[]) => Dynamic = plainFunction("setproduct");

// Strings.
export const chomp: (text: Primitive) => string = plainFunction("chomp");
export const endswith: (text: Primitive, suffix: Primitive) => boolean = plainFunction("endswith");
export const indent: (spaces: Primitive, text: Primitive) => string = plainFunction("indent");
export const join: (separator: Primitive, ...lists: List<Primitive>[]) => string = plainFunction("join");
export const lower: (text: Primitive) => string = plainFunction("lower");
export const split: (separator: Primitive, text: Primitive) => string[] = plainFunction("split");
export const startswith: (text: Primitive, prefix: Primitive) => boolean = plainFunction("startswith");
export const strcontains: (text: Primitive, substr: Primitive) => boolean = plainFunction("strcontains");
export const strrev: (text: Primitive) => string = plainFunction("strrev");
export const substr: (text: Primitive, offset: Primitive, length: Primitive) => string = plainFunction("substr");
export const title: (text: Primitive) => string = plainFunction("title");
export const trim: (text: Primitive, cutset: Primitive) => string = plainFunction("trim");
export const trimprefix: (text: Primitive, prefix: Primitive) => string = plainFunction("trimprefix");
export const trimspace: (text: Primitive) => string = plainFunction("trimspace");
export const trimsuffix: (text: Primitive, suffix: Primitive) => string = plainFunction("trimsuffix");
export const upper: (text: Primitive) => string = plainFunction("upper");

// Structured text.
export const csvdecode: (text: Primitive) => Dynamic = plainFunction("csvdecode");
export const jsondecode: (text: Primitive) => Dynamic = plainFunction("jsondecode");
export const jsonencode: (value: Plain) => string = plainFunction("jsonencode");
export const yamldecode: (text: Primitive) => Dynamic = plainFunction("yamldecode");
export const yamlencode: (value: Plain) => string = plainFunction("yamlencode");

// Templates.
export const templatefile: (path: Primitive, vars: Plain) => Dynamic = plainFunction("templatefile");
export const templatestring: (data: Primitive, vars: Plain) => Dynamic = plainFunction("templatestring");

// Time.
export const formatdate: (format: Primitive, time: Primitive) => string = plainFunction("formatdate");
export const plantimestamp: () => string = plainFunction("plantimestamp");
export const timeadd: (timestamp: Primitive, duration: Primitive) => string = plainFunction("timeadd");
export const timecmp: (timestampA: Primitive, timestampB: Primitive) => number = plainFunction("timecmp");
export const timestamp: () => string = plainFunction("timestamp");
