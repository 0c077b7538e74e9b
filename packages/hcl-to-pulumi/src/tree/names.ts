import type { Origin, Sym } from "./nodes.ts";

const RESERVED = new Set(
  `abstract any arguments as async await boolean break case catch class const constructor continue debugger declare default
  delete do else enum eval export exports extends false finally for function if implements import in instanceof interface
  let new null number of package private protected public require return static string super switch symbol this throw true
  try typeof undefined var void while with yield Array Boolean String Math Infinity NaN Object Promise Record ReturnType Awaited Module Date Error Map Set
  pulumi t tf _ _key`.split(/\s+/),
);

const RESERVED_KEYS = new Set([...Object.getOwnPropertyNames(Object.prototype), "then"]);

export const upperFirst = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Joins the words of a Terraform name. Letters that a plain identifier cannot hold lose their accents, or are left out. */
export function camel(...names: string[]): string {
  const words = names
    .flatMap((name) =>
      name
        .normalize("NFKD")
        .replace(/\p{M}/gu, "")
        .split(/[^A-Za-z0-9]+/),
    )
    .filter(Boolean);
  const lowered = words.map((word) => (word === word.toUpperCase() ? word.toLowerCase() : word));
  const text = lowered
    .map((word, i) => (i === 0 ? word.charAt(0).toLowerCase() + word.slice(1) : upperFirst(word)))
    .join("");
  return /^[a-z]/.test(text) ? text : `_${text}`;
}

export const pascal = (name: string): string => upperFirst(camel(name));

export function plural(name: string): string {
  if (/[^aeiou]y$/.test(name)) return `${name.slice(0, -1)}ies`;
  if (/(ss|as|us|x|ch|sh)$/.test(name)) return `${name}es`;
  return /(s|[dD]ata)$/.test(name) ? name : `${name}s`;
}

export function singular(name: string): string {
  if (name.endsWith("ies")) return `${name.slice(0, -3)}y`;
  if (/(ss|x|ch|sh|ias)es$/.test(name)) return name.slice(0, -2);
  return /[^su]s$/.test(name) ? name.slice(0, -1) : name;
}

export const isIdentifier = (name: string): boolean => /^[A-Za-z_$][\w$]*$/.test(name);

/** The first candidate that is free, or else the last with a number. */
export function firstFree(candidates: readonly string[], isTaken: (name: string) => boolean): string {
  let name = candidates.find((candidate) => !isTaken(candidate));
  for (let n = 2; name === undefined; n++) if (!isTaken(`${candidates.at(-1)}${n}`)) name = `${candidates.at(-1)}${n}`;
  return name;
}

/** Gives out symbols, each with a name of its own. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #byOwner = new Map<string, Sym>();
  readonly #outer: Names | undefined;
  readonly #reserved: ReadonlySet<string>;

  /** Names in an inner set never hide those of the outer one. The keys of an object need not avoid keywords. */
  constructor(outer?: Names, areVariables = true) {
    this.#reserved = areVariables ? RESERVED : RESERVED_KEYS;
    this.#outer = outer;
  }

  has(name: string): boolean {
    return this.#reserved.has(name) || this.#taken.has(name) || (this.#outer?.has(name) ?? false);
  }

  /** The symbol of an owner, which is any text that tells one thing from another. The first call chooses its name. */
  take(owner: string, ...candidates: string[]): Sym {
    return this.#byOwner.get(owner) ?? this.#add(owner, candidates);
  }

  /** The same for something that is imported. */
  takeImport(owner: string, origin: (name: string) => Origin, ...candidates: string[]): Sym {
    return this.#byOwner.get(owner) ?? this.#add(owner, candidates, origin);
  }

  #add(owner: string, candidates: string[], origin?: (name: string) => Origin): Sym {
    const name = firstFree(candidates, (each) => this.has(each));
    const symbol = origin ? { name, origin: origin(name) } : { name, candidates };
    this.#taken.add(name);
    this.#byOwner.set(owner, symbol);
    return symbol;
  }
}

/** First words of resource types that name a service, and that people leave out of a variable's name. */
const SERVICE =
  /^(s3|iam|sns|sqs|kms|ssm|ec2|ecs|ecr|eks|rds|acm|cloudwatch|cloudfront|route53|secretsmanager|lambda|dynamodb|compute|storage|container)$/;
const SAYS_NOTHING = /^(this|current|default|available|selected)$/;

/** Names for a resource's constant, shortest first: `aws_s3_bucket.logs` is `logsBucket`, then `logsS3Bucket`. */
export function instanceNames(type: string, name: string, many: boolean): string[] {
  const [provider, ...words] = type.split("_");
  const short = words.length > 1 && SERVICE.test(words[0]!) ? words.slice(1) : words;
  const own = name.split(/[_-]/);
  const joined = (noun: readonly string[]): string => {
    if (noun.every((word) => own.includes(word))) return camel(name);
    return camel(name, ...(own.at(-1) === noun[0] ? noun.slice(1) : noun));
  };
  const bare = SAYS_NOTHING.test(name) && short.length > 0 ? [camel(...short)] : [];
  return [...bare, joined(short), joined(words), camel(name, provider!, ...words)].map((each) =>
    many ? plural(each) : each,
  );
}
