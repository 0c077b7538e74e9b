import { Readable } from "node:stream";
import { EnvHttpProxyAgent, fetch, type Response, RetryAgent } from "undici";
import type { CliConfig } from "./cli-config.ts";
import { netrcAuthorization } from "./netrc.ts";

export interface Http {
  /** A document of a registry or a mirror, asked for with the token of `host`. Undefined if there is none. */
  json(url: URL, host: string): Promise<{ document: unknown; url: string } | undefined>;
  /** An archive. As in Terraform, this request gets the login in `.netrc`, and no token. */
  bytes(url: URL): Promise<Readable>;
  close(): Promise<void>;
}

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** A query, or a name before the host, can hold a credential. */
export const shown = ({ origin, pathname }: URL): string => origin + pathname;

export function openHttp(
  config: Pick<CliConfig, "tokenOf">,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal | undefined,
): Http {
  const setting = (name: string): string => env[name.toLowerCase()] || env[name] || "";
  const noProxy = setting("NO_PROXY");
  // Go takes a proxy that has no scheme for an http one.
  const proxy = (name: string): string => setting(name).replace(/^(?!\w+:\/\/)(?=.)/, "http://");
  const agent = new EnvHttpProxyAgent({
    httpProxy: proxy("HTTP_PROXY"),
    httpsProxy: proxy("HTTPS_PROXY"),
    noProxy: noProxy === "*" ? noProxy : [noProxy, ...LOOPBACK].join(),
  });
  // Like the CLIs, ask again after a server's error.
  const dispatcher = new RetryAgent(agent, {
    maxRetries: 2,
    minTimeout: 250,
    throwOnError: false,
    errorCodes: ["ECONNRESET"],
  });

  async function get(url: URL, authorization?: string): Promise<Response> {
    const headers: Record<string, string> = authorization ? { authorization } : {};
    try {
      return await fetch(url, { dispatcher, headers, signal });
    } catch (error) {
      signal?.throwIfAborted();
      // Only a fault of the network has a cause. Any other message quotes the URL or the token.
      const reason = ((error as Error).cause as Error | undefined)?.message ?? "its address or its token is not valid";
      throw new Error(`${shown(url)} could not be reached: ${reason}`);
    }
  }

  return {
    async json(url, host) {
      if (url.protocol !== "https:" && !LOOPBACK.includes(url.hostname))
        throw new Error(`${shown(url)} is not an https address`);
      const token = await config.tokenOf(host);
      const response = await get(url, token && `Bearer ${token}`);
      if (response.status === 404) return undefined;
      if (response.status === 401 || response.status === 403) {
        const variable = `TF_TOKEN_${host.replaceAll("-", "__").replaceAll(".", "_")}`;
        throw new Error(`${shown(url)} answered ${response.status}. Put a valid token in ${variable}`);
      }
      if (!response.ok) throw new Error(`${shown(url)} answered ${response.status}`);
      const document = await response.json().catch(() => Promise.reject(new Error(`${shown(url)} gave no JSON`)));
      return { document, url: response.url };
    },
    async bytes(url) {
      const response = await get(url, await netrcAuthorization(url, env));
      if (!response.ok || !response.body) throw new Error(`${shown(url)} answered ${response.status}`);
      return Readable.fromWeb(response.body);
    },
    close: () => agent.destroy(),
  };
}
