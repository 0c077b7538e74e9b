import {
  asString,
  boolType,
  boolValue,
  listType,
  listValue,
  numberType,
  stringType,
  stringValue,
} from "@iac-interop/core-values/internal";
import { bigInteger, fail, integer, param, refuse, textFunction, type Definitions } from "./define.ts";
import { library } from "./lazy.ts";

/** An address, or the first of a network. `size` is 32 or 128. */
interface Network {
  readonly address: bigint;
  readonly size: number;
  readonly length: number;
}

const span = ({ size, length }: Network): bigint => 1n << BigInt(size - length);
const join = (parts: readonly number[], bits: bigint): bigint =>
  parts.reduce((sum, part) => (sum << bits) | BigInt(part), 0n);

/** Leading zeros are decimal in Terraform, where libraries read them as octal. */
function parseOctets(text: string): number[] | undefined {
  const octets = /^\d+(\.\d+){3}$/.test(text) ? text.split(".").map(Number) : undefined;
  return octets?.every((octet) => octet < 256) ? octets : undefined;
}

function parseAddress(text: string): Network | undefined {
  const octets = parseOctets(text);
  if (octets) return { address: join(octets, 8n), size: 32, length: 32 };
  const groups = text.replace(/(?<=:)[\d.]+$/, (tail) => {
    const hex = parseOctets(tail)?.map((octet) => octet.toString(16).padStart(2, "0"));
    return hex ? `${hex[0]}${hex[1]}:${hex[2]}${hex[3]}` : tail;
  });
  const { IPv6 } = library("ipaddr.js");
  if (!/^[\da-f:]+$/i.test(groups) || !IPv6.isValid(groups)) return undefined;
  return { address: join(IPv6.parse(groups).parts, 16n), size: 128, length: 128 };
}

function parseNetwork(text: string): Network {
  const [, head = "", length] = /^(.*)\/(\d+)$/.exec(text) ?? [];
  const host = parseAddress(head);
  if (!host || Number(length) > host.size) fail('the prefix is not in CIDR notation, such as "10.0.0.0/16"');
  const network = { ...host, length: Number(length) };
  return { ...network, address: host.address - (host.address % span(network)) };
}

/** Terraform treats an IPv4 address that is mapped into IPv6 as IPv4. */
function unmapped(network: Network): Network {
  const { address, size, length } = network;
  return size === 128 && address >> 32n === 0xffffn
    ? { address: BigInt.asUintN(32, address), size: 32, length: length - 96 }
    : network;
}

function formatAddress(network: Network): string {
  const { address, size } = unmapped(network);
  const bytes = [...Buffer.from(address.toString(16).padStart(size / 4, "0"), "hex")];
  return size === 32 ? bytes.join(".") : new (library("ipaddr.js").IPv6)(bytes).toRFC5952String();
}

const formatNetwork = (network: Network): string => `${formatAddress(network)}/${unmapped(network).length}`;

function extend(network: Network, bits: number): Network {
  if (network.length + bits > network.size) fail(`the prefix would be longer than the address's ${network.size} bits`);
  return { ...network, length: network.length + bits };
}

const prefix = param("prefix", stringType);

export const cidrFunctions: Definitions = {
  cidrcontains: {
    parameters: [param("containing_prefix", stringType), param("contained_ip_or_prefix", stringType)],
    returns: boolType,
    run([outerText, innerText]) {
      const outer = unmapped(parseNetwork(asString(outerText!)));
      const inner = unmapped(parseAddress(asString(innerText!)) ?? parseNetwork(asString(innerText!)));
      if (outer.size !== inner.size) fail("one argument is IPv4 and the other IPv6");
      return boolValue(inner.address >= outer.address && inner.address + span(inner) <= outer.address + span(outer));
    },
  },
  cidrhost: {
    parameters: [prefix, param("hostnum", numberType)],
    returns: stringType,
    run([text, number]) {
      const network = parseNetwork(asString(text!));
      const host = bigInteger(number!, "the host number");
      if (host >= span(network) || host < -span(network)) fail("the prefix has no room for that host number");
      return stringValue(
        formatAddress({ ...network, address: network.address + (host < 0n ? span(network) + host : host) }),
      );
    },
  },
  cidrnetmask: textFunction(["prefix"], (text) => {
    const network = parseNetwork(text);
    if (network.size !== 32) fail("only an IPv4 prefix has a netmask");
    return formatAddress({ ...network, address: (1n << 32n) - span(network) });
  }),
  cidrsubnet: {
    parameters: [prefix, param("newbits", numberType), param("netnum", numberType)],
    returns: stringType,
    run([text, bitsValue, number]) {
      const bits = integer(bitsValue!, "newbits");
      const subnet = extend(parseNetwork(asString(text!)), bits);
      const index = bigInteger(number!, "netnum");
      if (index < 0n) refuse("netnum is negative, and Terraform gives a meaningless prefix for that");
      if (subnet.length < 0 || index >> BigInt(Math.max(bits, 0)) > 0n) fail("netnum does not fit in newbits");
      return stringValue(formatNetwork({ ...subnet, address: subnet.address + index * span(subnet) }));
    },
  },
  cidrsubnets: {
    parameters: [prefix],
    variadic: param("newbits", numberType),
    returns: listType(stringType),
    run([text, ...sizes]) {
      const network = parseNetwork(asString(text!));
      let used = 0n;
      const subnets = sizes.map((size) => {
        const bits = integer(size, "newbits");
        if (bits < 1 || bits > 32) fail("newbits must be between 1 and 32");
        const subnet = extend(network, bits);
        const offset = ((used + span(subnet) - 1n) / span(subnet)) * span(subnet);
        used = offset + span(subnet);
        if (used > span(network)) fail("the prefix has no room left for all of the subnets");
        return stringValue(formatNetwork({ ...subnet, address: network.address + offset }));
      });
      return listValue(subnets, stringType);
    },
  },
};
