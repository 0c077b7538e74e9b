// Graphs as the files of one root module.

const REQUIRED = 'terraform {\n  required_providers {\n    ledger = { source = "example.com/acme/ledger" }\n  }\n}\n';

const addressOf = ({ inModule, kind, name }) => (inModule ? `module.${name}` : `ledger_${kind}.${name}`);
const keysOf = ({ items, renamed }) => items.map((item, i) => (i === 1 ? `${item}${renamed}` : item));

/** One instance of a block. A counted block takes each in turn from another. */
function instanceOf(block, from) {
  const address = addressOf(block);
  if (!block.repeat) return address;
  if (block.repeat === "keys") return `${address}["a"]`;
  return from?.repeat === "count" ? `element(${address}, count.index)` : `${address}[0]`;
}

function blockText(graph, block, files, isBroken) {
  const find = (name) => graph.blocks.find((other) => other.name === name);
  const fault = isBroken ? block.fault : undefined;
  let locals = "";
  function valueOf(role, { to, attribute, form }) {
    const read = `${instanceOf(find(to), form === "local" ? undefined : block)}.${attribute}`;
    if (form === "local") locals += `locals {\n  ${block.name}_${role} = ${read}\n}\n`;
    return {
      direct: read,
      template: `"in \${${read}}/x"`,
      upper: `upper(${read})`,
      json: `jsonencode({ of = ${read} })`,
      local: `local.${block.name}_${role}`,
      // Terraform knows the result, although the value is not known.
      choice: `${read} != "" && length("off") == 0 ? "on" : "off"`,
    }[form];
  }
  const items = JSON.stringify(block.items);
  const [meta, item] = {
    undefined: ["", "one"],
    count: [`count = ${block.items.length}`, "${count.index}"],
    list: [`count = length(${items})`, `\${${items}[count.index]}`],
    keys: [`for_each = { ${keysOf(block).map((key, i) => `${key} = "${block.items[i]}"`)} }`, "${each.value}"],
  }[block.repeat];
  const given = {
    name: `"${block.name.replace("_", "-")}-${item}-v${block.version}"`,
    note: `"note ${block.note}"`,
    parent: block.parent ? valueOf("parent", block.parent) : "null",
    link: block.link ? valueOf("link", block.link) : "null",
  };
  const guard = block.precondition && `${instanceOf(find(block.precondition))}.serial`;
  const lines = (values) => Object.entries(values).map(([name, value]) => `${name} = ${value}`);
  const condition = (kind, value) =>
    `${kind} {\ncondition = length(${value}) ${fault === kind ? "==" : ">"} 0\nerror_message = "The ${kind} failed."\n}`;
  const provisioner = (when, test) =>
    `provisioner "local-exec" {\nwhen = ${when}\nquiet = true\ncommand = "${test}echo ${when} \${self.name} >> $LEDGER/commands"\n}`;
  const { to, attribute } = block.trigger ?? {};
  const watched = to && (attribute ? `${instanceOf(find(to))}.${attribute}` : addressOf(find(to)));
  const body = (values, guarded) => [
    ...lines({ ...values, block: `"${block.name}"`, fragile: block.fault === "provider" }),
    "lifecycle {",
    block.createsFirst && "create_before_destroy = true",
    block.ignores && `ignore_changes = ${block.ignores}`,
    watched && `replace_triggered_by = [${watched}]`,
    guard && condition("precondition", guarded),
    block.postcondition && condition("postcondition", "self.serial"),
    "}",
    block.onCreate && provisioner("create", block.fault === "provisioner" ? "test ! -e $LEDGER/broken && " : ""),
    block.onDestroy && provisioner("destroy", ""),
  ];
  const text = (head, inside) => `${head} {\n${inside.filter(Boolean).join("\n")}\n}\n`;
  const dependsOn = block.dependsOn && `depends_on = [${addressOf(find(block.dependsOn))}]`;
  if (!block.inModule) {
    const provider = block.otherProvider && "provider = ledger.other";
    return (
      locals +
      text(`resource "ledger_${block.kind}" "${block.name}"`, [meta, provider, dependsOn, ...body(given, guard)])
    );
  }
  const passed = { ...given, ...(guard && { guard }) };
  files[`${block.name}/main.tf`] = [
    REQUIRED,
    ...Object.keys(passed).map((name) => `variable "${name}" {\n  type = string\n}\n`),
    text(
      `resource "ledger_${block.kind}" "this"`,
      body(Object.fromEntries(Object.keys(given).map((name) => [name, `var.${name}`])), "var.guard"),
    ),
    ...["id", "serial", "label", "echo", "revision"].map(
      (name) => `output "${name}" {\n  value = ledger_${block.kind}.this.${name}\n}\n`,
    ),
  ].join("");
  const provider = block.otherProvider && "providers = { ledger = ledger.other }";
  return (
    locals + text(`module "${block.name}"`, [`source = "./${block.name}"`, meta, provider, dependsOn, ...lines(passed)])
  );
}

/** With `isBroken`, each condition that is a planted fault fails. */
export function filesOf(graphs, isBroken = false) {
  const files = {};
  const kept = ({ name }) =>
    `resource "ledger_thing" "${name}_kept" {\nname = "${name}-kept"\nblock = "kept"\nlifecycle {\nprevent_destroy = true\n}\n}\n`;
  const blocks = graphs.flatMap((graph) => [
    ...graph.blocks.map((block) => blockText(graph, block, files, isBroken)),
    graph.protects ? kept(graph) : "",
  ]);
  const providers = 'provider "ledger" {}\nprovider "ledger" {\n  alias  = "other"\n  region = "far"\n}\n';
  return { ...files, "main.tf": [REQUIRED, providers, ...blocks].join("") };
}
