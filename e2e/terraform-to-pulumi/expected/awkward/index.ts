import { t, tf } from "@iac-interop/pulumi-tf-host/tf";
import * as random from "./sdks/random/index.ts";
import * as terraform from "./sdks/terraform/index.ts";
import { leftModule } from "./modules/left.ts";
import { rightModule } from "./modules/right.ts";
import { terraformWorkspace } from "./workspace.ts";

const randomProvider = new random.Provider("random", {});
const terraformProvider = new terraform.Provider("terraform", {});

const vars = tf.variables({
  class: t.string().default("a keyword in JavaScript"),
  serial: t.number().default(tf.number("9007199254740993")),
  keys: t
    .set(t.string())
    .default(["plain", 'with "quotes"', "a::b", "${not_code}", "back`tick\\slash", "__proto__", "10", "9", "日本 🚀"]),
  nothing: t.string().optional(),
});

const token = tf.secretVariable("token", t.nullable(t.string()));

const localFunction = `\${HOME} and %{if} stay text in ${terraformWorkspace}`;
const localTf = ["shadows", "nothing"];
const script = `#!/bin/sh
echo "\`date\` \${1} \\n" */ ${vars.class}
`;

const pets = tf.forEach(vars.keys, (key) =>
  new random.Pet(`this[${tf.key(key)}]`, {
    keepers: { [key]: localFunction },
  }, { provider: randomProvider, deleteBeforeReplace: false }),
);

const newInteger = new random.Integer("new", {
  min: tf.number("7227701560655103597"),
  max: tf.number("7227701560655103599"),
}, { provider: randomProvider });

new terraform.Data("default", {
  input: tf.typed(
    {
      next: tf.add(vars.serial, 1),
      drawn: newInteger.result,
      third: tf.divide(1, 3),
      list: tf.tolist(localTf),
      set: vars.keys,
      empty: [],
      null: vars.nothing,
      mixed: [1, "two", true, null, { "a.b": {} }],
      script,
      CamelKey: { snake_key: 0.1, toString: "x" },
    },
    t.object({ null: t.string() }),
  ),
}, { provider: terraformProvider, protect: true });

// Terraform leaves `output` unmarked, so the token would come out in clear.
const carrierData = new terraform.Data("carrier", {
  input: tf.typed(token, t.string()),
}, { provider: terraformProvider, deleteBeforeReplace: false });

new terraform.Data("await", {
  input: tf.base64encode(carrierData.output),
  triggersReplace: [vars.class],
}, { provider: terraformProvider, dependsOn: Object.values(pets), deleteBeforeReplace: false });

new random.Password("left", {
  length: 16,
}, { provider: randomProvider });

// Each of these takes an output of the other.
const [leftPartner, resolveLeftPartner] = tf.deferred<string | null>();
const left = leftModule("left", {
  partner: leftPartner,
}, { providers: [randomProvider, terraformProvider] });

const right = rightModule("right", {
  partner: left.name,
}, { providers: [randomProvider, terraformProvider] });

resolveLeftPartner(right.name);

const classOutput = vars.class;
export { classOutput as class };

const withDash = tf.output(
  Object.fromEntries(
    Object.entries(pets)
      .filter(([key]) => key !== "__proto__")
      .map(([key, pet]) => [key, pet.id]),
  ),
);
export { withDash as "with-dash" };

export const drawn = tf.output(newInteger.result);

export const carried = tf.output(carrierData.output);

export const greetings = tf.output([left.greeting, right.greeting]);
