import { execa } from "execa";

/** A detached signature, and the public key that a registry hands out with it. */
export interface Signed {
  readonly signature: Uint8Array;
  readonly keyId: string;
  readonly publicKey: string;
}

/** Signs with a key in the user's GnuPG keyring, which asks for its passphrase itself. */
export async function sign(input: string, key: string, env: NodeJS.ProcessEnv): Promise<Signed> {
  const gpg = (args: string[]): Promise<Uint8Array> =>
    execa("gpg", ["--batch", "--no-auto-key-locate", ...args], {
      input,
      env,
      encoding: "buffer",
      stripFinalNewline: false,
    }).then(
      ({ stdout }) => stdout,
      (error: { code?: string; stderr?: Uint8Array }) => {
        const cause =
          error.code === "ENOENT"
            ? "gpg is not on PATH"
            : Buffer.from(error.stderr ?? [])
                .toString()
                .trim();
        const advice = "signingKey must name a secret key that `gpg --list-secret-keys` shows.";
        throw new Error(`The release was not signed: ${cause}\n${advice}`);
      },
    );
  const text = async (...args: string[]): Promise<string> => Buffer.from(await gpg(args)).toString();
  const listed = await text("--with-colons", "--list-secret-keys", "--", key);
  const ids = Array.from(listed.matchAll(/^sec:(?:[^:]*:){3}(\w+):/gm), ([, id]) => id!);
  if (ids.length !== 1) throw new Error(`signingKey matches ${ids.length} keys. Give one of these: ${ids.join(", ")}.`);
  const keyId = ids[0]!;
  const signature = await gpg(["--local-user", keyId, "--no-armor", "--detach-sign"]);
  return { signature, keyId, publicKey: await text("--armor", "--export", keyId) };
}
