import * as pulumi from "@pulumi/pulumi";
import { t, tf } from "@iac-interop/pulumi-tf-host/tf";
import * as random from "./sdks/random/index.ts";
import * as terraform from "./sdks/terraform/index.ts";
import * as time from "./sdks/time/index.ts";
import { workerModule } from "./modules/worker.ts";

type Rfc3339Parse = {
  day: number | null;
  hour: number | null;
  iso_week: number | null;
  iso_year: number | null;
  minute: number | null;
  month: number | null;
  month_name: string | null;
  second: number | null;
  unix: number | null;
  weekday: number | null;
  weekday_name: string | null;
  year: number | null;
  year_day: number | null;
};

const randomProvider = new random.Provider("random", {});
const terraformProvider = new terraform.Provider("terraform", {});

const revision = tf.variable("revision", t.number().default(1));
tf.assert(revision > 0, () => `The revision must be positive, and is ${tf.string(revision)}.`);

const regions = tf.variable("regions", t.set(t.string()).default(["north", "south"]));

const launched = tf.variable("launched", t.string().default("2024-02-29T12:00:00Z"));

/** The file that the provisioners write to. */
const log = tf.variable("log", t.nullable(t.string()));

const byRegionProviders = tf.forEach(tf.toset(["north", "south", "west"]), (key) =>
  new random.Provider(`random.by_region[${tf.key(key)}]`, {}),
);

const revisionData = new terraform.Data("revision", {
  input: revision,
}, { provider: terraformProvider });

const tokenPassword = tf.sensitive(
  random.getEphemeralPasswordOutput({
    length: 12,
  }, { provider: randomProvider }),
);

tf.forEach(regions, (region) => {
  const serverOnCreate = tf.localExec([`server[${tf.key(region)}]`, "random_pet", 0], (self) => ({
    command: tf.interpolate`echo "made $NAME at ${tf.string(revisionData.output)} with \${#TOKEN}" >> "$LOG"`,
    environment: { NAME: tf.tostring(self.id ?? null), LOG: log, TOKEN: tokenPassword.result },
  }));
  const self2 = new random.Pet(`server[${tf.key(region)}]`, {
    prefix: `${region}-${tf.string((tf.providerFunction(time.providerId, "rfc3339_parse", launched) as Rfc3339Parse).year)}`,
  }, {
    provider: tf.get(byRegionProviders, region),
    dependsOn: [revisionData],
    replacementTrigger: tf.changeOf(revisionData),
    hooks: { afterCreate: [serverOnCreate] },
  });
  tf.ensure(self2, tf.startswith(self2.id, region), "The name must start with its region.");
  return self2;
});

const leaseOnDestroy = tf.localExec(["lease", "terraform_data", 0], (self, key) => ({
  command: tf.interpolate`echo 'released ${key}' >> '${tf.string(self.input ?? null)}'`,
}));
tf.forEach(regions, (region) =>
  new terraform.Data(`lease[${tf.key(region)}]`, {
    input: tf.typed(log, t.string()),
  }, { provider: terraformProvider, hooks: { beforeDelete: [leaseOnDestroy] } }),
);

new terraform.Data("frozen", {
  input: { revision, regions },
}, { provider: terraformProvider, ignoreChanges: ["*"] });

// It runs before the workers, and they wait for all of it.
const first = workerModule("first", {
  size: null,
  spareProvider: tf.get(byRegionProviders, "north"),
}, { providers: [tf.get(byRegionProviders, "west")] });

const workers = tf.forEach(regions, (region) =>
  workerModule(`workers[${tf.key(region)}]`, {
    size: tf.add(tf.length(region), revision),
    spareProvider: tf.get(byRegionProviders, "west"),
  }, { providers: [tf.get(byRegionProviders, region)], dependsOn: [first.component] }),
);

tf.check(revision < 2, "A newer revision is unproven.");

new terraform.Data("badge", {
  input: {
    pin: tf.apply(tf.get(first.pins, "front") as pulumi.Input<random.Integer>, (front) => front.max),
    size: workers.north.wholeSpare.byteLength,
  },
}, { provider: terraformProvider });

export const weekday: string | null = tf.try(
  () => (tf.providerFunction(time.providerId, "rfc3339_parse", "not a time") as Rfc3339Parse).weekday_name,
  () => (tf.providerFunction(time.providerId, "rfc3339_parse", launched) as Rfc3339Parse).weekday_name,
);

const workersOutput = tf.output(
  tf.sensitive(
    tf.mapValues(workers, (worker) => ({
      id: worker.id,
      pins: worker.pins.apply((pins) => tf.mapValues(pins, (pin) => tf.attributes(pin))),
      whole_spare: tf.attributes(worker.wholeSpare),
    })),
  ),
);
export { workersOutput as workers };
