export interface Filter {
  pattern: string;
  filterId: string;
}

/** A webhook as the API returns it. */
export interface Hook {
  id: string;
  url: string;
  region: "eu" | "us";
  events: string[];
  retry: { times: number; waitSeconds: number };
  filter: Filter[];
  header: { name: string; value: string }[];
  note?: string;
}

/** The API's client. A request gives null if there is no such object. */
export class Client {
  readonly #url: string;
  readonly #headers: Record<string, string>;

  constructor(url: string, headers: Record<string, string>) {
    this.#url = url;
    this.#headers = headers;
  }

  async send<T = Hook>(method: string, path: string, signal: AbortSignal, body?: object): Promise<T | null> {
    const response = await fetch(this.#url + path, {
      method,
      signal,
      headers: this.#headers,
      body: JSON.stringify(body),
    });
    if (response.status === 404) return null;
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }
}
