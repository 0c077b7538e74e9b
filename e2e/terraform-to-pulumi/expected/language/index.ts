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

const vars = tf.variables({
  revision: t.number().default(1),
  regions: t.set(t.string()).default(["north", "south"]),
  launched: t.string().default("2024-02-29T12:00:00Z"),
  /** The file that the provisioners write to. */
  log: t.nullable(t.string()),
});
if (vars.revision <= 0) {
  throw new pulumi.RunError(`The revision must be positive, and is ${tf.string(vars.revision)}.`);
}

const byRegionProviders = tf.forEach(tf.toset(["north", "south", "west"]), (key) =>
  new random.Provider(`random.by_region[${tf.key(key)}]`, {}),
);

const revisionData = new terraform.Data("revision", {
  input: vars.revision,
}, { provider: terraformProvider });

const tokenPassword = tf.sensitive(
  random.getEphemeralPasswordOutput({
    length: 12,
  }, { provider: randomProvider }),
);

tf.forEach(vars.regions, (region) => {
  const serverOnCreate = tf.localExec([`server[${tf.key(region)}]`, "random_pet", 0], (self) => ({
    command: tf.interpolate`echo "made $NAME at ${revisionData.output} with \${#TOKEN}" >> "$LOG"`,
    environment: { NAME: tf.tostring(self.id ?? null), LOG: vars.log, TOKEN: tokenPassword.result },
  }));
  const self2 = new random.Pet(`server[${tf.key(region)}]`, {
    prefix: `${region}-${tf.string((tf.providerFunction(time.providerId, "rfc3339_parse", vars.launched) as Rfc3339Parse).year)}`,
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
  command: tf.interpolate`echo 'released ${key}' >> '${self.input ?? null}'`,
}));
tf.forEach(vars.regions, (region) =>
  new terraform.Data(`lease[${tf.key(region)}]`, {
    input: tf.typed(vars.log, t.string()),
  }, { provider: terraformProvider, hooks: { beforeDelete: [leaseOnDestroy] } }),
);

new terraform.Data("frozen", {
  input: { revision: vars.revision, regions: vars.regions },
}, { provider: terraformProvider, ignoreChanges: ["*"] });

// It runs before the workers, and they wait for all of it.
const first = workerModule("first", {
  size: null,
  spareProvider: tf.get(byRegionProviders, "north"),
}, { providers: [tf.get(byRegionProviders, "west")] });

const workers = tf.forEach(vars.regions, (region) =>
  workerModule(`workers[${tf.key(region)}]`, {
    size: tf.add(tf.length(region), vars.revision),
    spareProvider: tf.get(byRegionProviders, "west"),
  }, { providers: [tf.get(byRegionProviders, region)], dependsOn: [first.component] }),
);

tf.check(vars.revision < 2, "A newer revision is unproven.");

new terraform.Data("badge", {
  input: {
    pin: tf.apply(tf.get(first.pins, "front"), (front: random.Integer) => front.max),
    size: workers.north.wholeSpare.byteLength,
  },
}, { provider: terraformProvider });

export const weekday: string | null = tf.try(
  () => (tf.providerFunction(time.providerId, "rfc3339_parse", "not a time") as Rfc3339Parse).weekday_name,
  () => (tf.providerFunction(time.providerId, "rfc3339_parse", vars.launched) as Rfc3339Parse).weekday_name,
);

const workersOutput = tf.output(
  tf.sensitive(
    tf.mapValues(workers, (worker) => ({
      id: worker.id,
      pins: worker.pins.apply((pins) => tf.attributesOfEach(pins)),
      whole_spare: tf.attributes(worker.wholeSpare),
    })),
  ),
);
export { workersOutput as workers };
