// The bridge's plurals are part of its field names, so these must agree with it even where English would not.

const irregular = new Map(
  `atlas:atlases beef:beefs brother:brothers cafe:cafes child:children cookie:cookies corpus:corpuses cow:cows
  foot:feet ganglion:ganglions genie:genies genus:genera goose:geese graffito:graffiti hero:heroes hoof:hoofs
  loaf:loaves man:men money:monies mongoose:mongooses move:moves mythos:mythoi niche:niches numen:numina
  occiput:occiputs octopus:octopuses opus:opuses ox:oxen penis:penises person:people potato:potatoes sex:sexes
  soliloquy:soliloquies testis:testes tooth:teeth trilby:trilbys turf:turfs`
    .split(/\s+/)
    .map((pair) => pair.split(":") as [string, string]),
);

const invariable = new Set(
  `amoyese bison borghese bream buffalo cantus carp chassis cod coitus congoese djinn eland elk equipment faroese
  flounder foochowese genevese genoese gilbertese graffiti hottentotese information kiplingese kongoese lucchese
  mackerel maltese moose nankingese nexus niasese pekingese piedmontese pistoiese people portuguese rice salmon
  sarawakese shavese swine trout tuna vermontese wenchowese whiting wildebeest yengeese`.split(/\s+/),
);
const invariableEnding = /(?:media|[lmnr]ese|deer|fish|pox|sheep)$/;

/** An ending and what takes its place. The first that matches wins. */
const endings: readonly (readonly [RegExp, string])[] = [
  [/(?<=quiz)$/, "zes"],
  [/(?<=[lm])ouse$/, "ice"],
  [/(?<=matr|vert|ind)[ie]x$/, "ices"],
  [/(?<=x|ch|ss|sh|alias|buffalo|tomato)$/, "es"],
  [/(?<=[^aeiouy]|qu)y$/, "ies"],
  // The bridge's rule for this ending deletes it.
  [/hive$/, ""],
  [/(?<=[^f])fe$|(?<=[elr])f$/, "ves"],
  [/(?<=s|ax|test|cris)is$/, "es"],
  [/(?<=[it])um$/, "a"],
  [/person$/, "people"],
  [/man$/, "men"],
  [/child$/, "children"],
  [/(?<=alumn|bacill|cact|foc|fung|nucle|radi|stimul|syllab|termin|vir)us$/, "i"],
  [/(?<=us)$/, "es"],
  [/(?<!s)$/, "s"],
];

/** The plural of a snake_case name. Irregular and invariable words count only as the whole name. */
export function pluralize(name: string): string {
  const known = irregular.get(name);
  if (known) return known;
  if (invariable.has(name) || invariableEnding.test(name)) return name;
  const rule = endings.find(([ending]) => ending.test(name));
  return rule ? name.replace(...rule) : name;
}
